/* One work-item counts the pairs from two lists that share no bit, a whole vector of pairs at once.

   One list is cut into tiles, with an entry for each bit of a vector. For each field of the word, a
   table gives, for every value of that field, the set of the tile's entries that do not clash with
   it. A word of the other list, a probe, then costs six look-ups and ANDs. Fields are short because
   lists are: the tables must be quick to build, and stay in the first-level cache. */
#include "join_cpu_lists.cl"

#define WORD_BITS 32
#define TILE_ENTRIES (WORD_BITS * LANES)
#define FIELDS 6
#define PROBE_BYTES (FIELDS * sizeof(uint16))
#define TABLE_ROWS 256
#define ROW_SHIFT 6 /* A row has 2^this bytes. */
/* Making a tile's tables takes about as long as this many probes. */
#define TILE_COST 100

constant uint FIELD_START[FIELDS + 1] = {0, 5, 10, 16, 21, 26, 32};
constant uint TABLE_START[FIELDS] = {0, 32, 64, 128, 160, 192};

/* Entry e of a tile is bit e / LANES of lane e % LANES. */
typedef uint16 entry_set;

typedef struct tile {
    entry_set tables[TABLE_ROWS];
    entry_set having_bit[WORD_BITS];
} tile;

/* Counts the members of many sets. Bitwise adders keep the ones and twos of each bit's sum, so that
   only one set in four needs a popcount, which is slow on vectors. */
typedef struct tally {
    entry_set ones;
    entry_set twos;
    uint16 counted; /* By lane. */
} tally;

/* Exchanges the high `span` bits of each block of a with the low ones of b. */
void exchange_blocks(entry_set *a, entry_set *b, uint span)
{
    uint low = UINT_MAX / ((1u << span) + 1);
    entry_set moved = (*a >> span ^ *b) & low;
    *a ^= moved << span;
    *b ^= moved;
}

/* Transposes a square of 32 by 32 bits in every lane. */
void transpose_tile(global tile *self, global const uint *words)
{
    for (uint i = 0; i < 8; i++) {
        entry_set rows[4];
#pragma unroll
        for (uint k = 0; k < 4; k++) {
            rows[k] = ((global const entry_set *)words)[i + 8 * k];
        }
#pragma unroll
        for (uint k = 0; k < 2; k++) {
            exchange_blocks(&rows[k], &rows[k + 2], 16);
        }
#pragma unroll
        for (uint k = 0; k < 4; k += 2) {
            exchange_blocks(&rows[k], &rows[k + 1], 8);
            self->having_bit[i + 8 * k] = rows[k];
            self->having_bit[i + 8 * k + 8] = rows[k + 1];
        }
    }
    for (uint first = 0; first < WORD_BITS; first += 8) {
        entry_set rows[8];
#pragma unroll
        for (uint k = 0; k < 8; k++) {
            rows[k] = self->having_bit[first + k];
        }
#pragma unroll
        for (uint k = 0; k < 3 * 8; k++) {
            uint span = 4 >> k / 8;
            if (!(k % 8 & span)) {
                exchange_blocks(&rows[k % 8], &rows[k % 8 + span], span);
            }
        }
#pragma unroll
        for (uint k = 0; k < 8; k++) {
            self->having_bit[first + k] = rows[k];
        }
    }
}

uint field_bits(uint field)
{
    return FIELD_START[field + 1] - FIELD_START[field];
}

/* The entries that have none of the bits of `value`, which has three. */
entry_set lacking(const entry_set having_bit[3], uint value)
{
    entry_set none = 0;
    return ~((value & 1 ? having_bit[0] : none) | (value & 2 ? having_bit[1] : none) |
             (value & 4 ? having_bit[2] : none));
}

void build_table(global tile *self, uint field)
{
    global const entry_set *bits = self->having_bit + FIELD_START[field];
    global entry_set *table = self->tables + TABLE_START[field];
    entry_set low[3] = {bits[0], bits[1], bits[2]};
    entry_set high[3] = {bits[3], bits[4], bits[field_bits(field) - 1]};
#pragma unroll
    for (uint value = 0; value < 32; value++) {
        table[value] = lacking(low, value % 8) & lacking(high, value / 8);
    }
    if (field_bits(field) == 6) {
#pragma unroll
        for (uint value = 32; value < 64; value++) {
            table[value] = lacking(low, value % 8) & lacking(high, value / 8);
        }
    }
}

/* The tile's first `count` entries, for any `count`. */
entry_set first_entries(int count)
{
    const uint16 lane = (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    uint16 bits = ((uint)max(count, 0) + LANES - 1 - lane) / LANES;
    return bits < WORD_BITS ? ((entry_set)1 << bits) - 1 : UINT_MAX;
}

entry_set partners_of(global const tile *self, entry_set fitting, uint word)
{
#pragma unroll
    for (uint field = 0; field < FIELDS; field++) {
        uint offset = rotate(word, ROW_SHIFT - FIELD_START[field]) & low_bits(field_bits(field))
                                                                         << ROW_SHIFT;
        global const uchar *table = (global const uchar *)(self->tables + TABLE_START[field]);
        fitting &= *(global const entry_set *)(table + offset);
    }
    return fitting;
}

/* Adds a and b to *sum, bit by bit, and returns the carries. */
entry_set add_bits(entry_set *sum, entry_set a, entry_set b)
{
    entry_set differing = a ^ b;
    entry_set carries = (differing & *sum) | (~differing & a);
    *sum ^= differing;
    return carries;
}

/* Written out because PoCL splits its popcount into narrow vectors. */
uint16 count_bits(entry_set bits)
{
    bits -= bits >> 1 & 0x55555555u;
    bits = (bits & 0x33333333u) + (bits >> 2 & 0x33333333u);
    return ((bits + (bits >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24;
}

void tally_four(tally *self, entry_set a, entry_set b, entry_set c, entry_set d)
{
    entry_set first = add_bits(&self->ones, a, b);
    entry_set second = add_bits(&self->ones, c, d);
    self->counted += 4 * count_bits(add_bits(&self->twos, first, second));
}

uint tally_total(tally self)
{
    uint16 sums = self.counted + 2 * count_bits(self.twos) + count_bits(self.ones);
    uint8 eight = sums.lo + sums.hi;
    uint4 four = eight.lo + eight.hi;
    return four.x + four.y + four.z + four.w;
}

tally probe_tile(global const tile *self, entry_set fitting, global const uint *probes, uint count,
                 tally found)
{
    for (; count >= 4; count -= 4, probes += 4) {
        tally_four(&found, partners_of(self, fitting, probes[0]),
                   partners_of(self, fitting, probes[1]), partners_of(self, fitting, probes[2]),
                   partners_of(self, fitting, probes[3]));
    }
    for (uint i = 0; i < count; i++) {
        found.counted += count_bits(partners_of(self, fitting, probes[i]));
    }
    return found;
}

/* Finds the entries of the tile at `start` whose keys fit `key`. False if there are none. */
bool find_fitting(list tiled, uint start, uint first_bucket, uint key, entry_set *fitting)
{
    bool found = false;
    uint end = min(start + TILE_ENTRIES, tiled.count);
    *fitting = 0;
    for (uint bucket = first_bucket; tiled.starts[bucket] < end; bucket++) {
        int first = tiled.starts[bucket] - start;
        int last = tiled.starts[bucket + 1] - start;
        if (!(bucket & key) && first < last) {
            *fitting |= first_entries(last) & ~first_entries(first);
            found = true;
        }
    }
    return found;
}

/* What it costs to tile one list and probe with the other, in probes. */
uint pairing_cost(list tiled, list probes)
{
    return (tiled.count + TILE_ENTRIES - 1) / TILE_ENTRIES * (probes.count + TILE_COST);
}

/* Reads up to a tile past the end of either list. */
uint count_pairs(global tile *self, list top, list bottom, uint keys, ulong *probes_made)
{
    bool tile_top = pairing_cost(top, bottom) < pairing_cost(bottom, top);
    list tiled = tile_top ? top : bottom;
    list probes = tile_top ? bottom : top;
    tally found = {(entry_set)0, (entry_set)0, (uint16)0};
    uint first_bucket = 0;
    for (uint start = 0; start < tiled.count; start += TILE_ENTRIES) {
        transpose_tile(self, tiled.words + start);
        for (uint field = 0; field < FIELDS; field++) {
            build_table(self, field);
        }
        while (tiled.starts[first_bucket + 1] <= start) {
            first_bucket++;
        }
        for (uint key = 0; key < keys; key++) {
            uint first = probes.starts[key];
            uint count = probes.starts[key + 1] - first;
            entry_set fitting;
            if (count > 0 && find_fitting(tiled, start, first_bucket, key, &fitting)) {
                found = probe_tile(self, fitting, probes.words + first, count, found);
                *probes_made += count;
            }
        }
    }
    return tally_total(found);
}
