/* What a long count is of, and how far it has come: the content of a checkpoint. */
#ifndef SCHEDULE_RECORD_H
#define SCHEDULE_RECORD_H

#include "core/text.h"
#include "schedule/unit_set.h"

enum { RECORD_NAME_BYTES = 32, MAX_SHARDS = 1000000 };

typedef struct count_record {
    char workload[RECORD_NAME_BYTES];
    uint64_t size;                  /* Of the problem, such as N. */
    char scheme[RECORD_NAME_BYTES]; /* Names the numbering of the units. */
    uint64_t units;                 /* Of the whole problem. */
    uint64_t shard, shards;         /* The whole is shard 0 of 1. */
    unit_set finished;
    uint64_t total; /* Over the finished units. */
} count_record;

/* The units of the record's shard. */
unit_range record_range(const count_record *self);
uint64_t record_units_left(const count_record *self);
/* "the whole count", "shard 3/16". */
phrase describe_shard(const count_record *self);
/* Fails unless both count the same problem in the same units. The names are for the message. */
clkit_status record_match(const count_record *self, const char *name, const count_record *other,
                          const char *other_name);

/* Reads and checks the checkpoint that is open as `descriptor`. On success, the caller releases
   self->finished. */
clkit_status record_read(int descriptor, const char *path, count_record *self);
/* The caller passes *chars to free(). */
clkit_status record_new_text(const count_record *self, char **chars);

#endif
