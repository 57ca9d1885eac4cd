#include "schedule/record.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* units * shard / shards, without the product's overflow. */
static uint64_t shard_start(const count_record *self, uint64_t shard)
{
    return self->units / self->shards * shard + self->units % self->shards * shard / self->shards;
}

unit_range record_range(const count_record *self)
{
    return (unit_range){shard_start(self, self->shard), shard_start(self, self->shard + 1)};
}

uint64_t record_units_left(const count_record *self)
{
    return range_size(record_range(self)) - self->finished.size;
}

phrase describe_shard(const count_record *self)
{
    phrase words = {"the whole count"};
    if (self->shards > 1) {
        snprintf(words.chars, sizeof words.chars, "shard %" PRIu64 "/%" PRIu64, self->shard,
                 self->shards);
    }
    return words;
}

clkit_status record_match(const count_record *self, const char *name, const count_record *other,
                          const char *other_name)
{
    REQUIRE(strcmp(self->workload, other->workload) == 0 && self->size == other->size,
            CLKIT_BAD_INPUT,
            "%s is for %s %" PRIu64 ", but %s is for %s %" PRIu64 ": name another file", name,
            self->workload, self->size, other_name, other->workload, other->size);
    REQUIRE(strcmp(self->scheme, other->scheme) == 0 && self->units == other->units,
            CLKIT_BAD_INPUT,
            "%s has %" PRIu64 " units of the scheme %s, but %s has %" PRIu64
            " of %s: use one release of clkit throughout a count",
            name, self->units, self->scheme, other_name, other->units, other->scheme);
    return CLKIT_OK;
}
