/* A group counts the pairs from two sorted lists that share no bit, 128 pairs at a time.

   The shorter list is cut into tiles of 128 entries. For each byte of the word, a table in local
   memory gives, for every value of that byte, the set of the tile's entries that do not clash with
   it. A word of the other list, a probe, then costs four look-ups, some ANDs and a popcount.
   Probes whose key clashes with every key in the tile are never read. */
#include "join_lists.cl"

/* With two copies of the four tables side by side, and neighbouring work-items starting on
   different ones, eight neighbours always read eight different sets of memory banks. */
#define TABLE_COPIES LOCAL_SCALE
/* Probes are handed out in chunks of at least 2^this fours. */
#ifndef SMALLEST_CHUNK_SHIFT
#define SMALLEST_CHUNK_SHIFT 2
#endif

#define TILE_ENTRIES 128
#define PROBE_BYTES (4 * sizeof(uint4))
#define TABLE_SLOTS (4 * TABLE_COPIES)
#define ROW_SHIFT (5 + TABLE_COPIES) /* A row of the tables has 2^this bytes. */
#define TABLE_BUILDERS (16 * TABLE_SLOTS)
#ifndef MAX_WHOLE_CHUNKS
#define MAX_WHOLE_CHUNKS 512
#endif

/* A set of a tile's entries is a uint4. */
typedef struct tile {
    uint4 tables[256][TABLE_SLOTS];
    uint4 having_bit[8][4]; /* By bit and byte of the word. */
    uint4 fitting_key[MAX_KEYS];
    uint chunks[MAX_WHOLE_CHUNKS + MAX_KEYS]; /* Each a key, and above it a start in `words`. */
    uint chunks_made;                         /* Reset only between tasks: that saves a barrier. */
    uint probes_made;
} tile;

typedef struct pairing {
    local const uint2 *tile_buckets;
    local const uint2 *probe_buckets;
    global const uint *words;
    uint keys;
    uint chunk_shift;
} pairing;

/* Moves bit `bit` of each byte of `word` to bit `place` of that byte. */
uint gather_bit(uint word, uint bit, uint place)
{
    return rotate(word, place - bit) & 0x01010101u << place;
}

/* Turns 128 words into 32 sets. A work-item takes eight words and one bit of each byte. */
void transpose_tile(local tile *self, global const uint *words)
{
    FOR_EACH_OF_GROUP (i, TILE_ENTRIES) {
        uint octet = i % 16;
        uint bit = i / 16;
        uint4 low = ((global const uint4 *)words)[2 * octet];
        uint4 high = ((global const uint4 *)words)[2 * octet + 1];
        uint bytes = gather_bit(low.x, bit, 0) | gather_bit(low.y, bit, 1) |
                     gather_bit(low.z, bit, 2) | gather_bit(low.w, bit, 3) |
                     gather_bit(high.x, bit, 4) | gather_bit(high.y, bit, 5) |
                     gather_bit(high.z, bit, 6) | gather_bit(high.w, bit, 7);
#pragma unroll
        for (uint byte = 0; byte < 4; byte++) {
            ((local uchar *)&self->having_bit[bit][byte])[octet] = (uchar)(bytes >> 8 * byte);
        }
    }
}

uint4 without_if(uint4 set, uint4 removed, uint condition)
{
    return set & ~(removed & (condition ? ~0u : 0));
}

/* Each builder writes sixteen rows of one table. */
void build_table_rows(local tile *self, uint builder)
{
    uint slot = builder % TABLE_SLOTS;
    uint high_nibble = builder / TABLE_SLOTS;
    uint4 low_sets[4];
    uint4 common = ~(uint4)0;
#pragma unroll
    for (uint bit = 0; bit < 4; bit++) {
        low_sets[bit] = self->having_bit[bit][slot % 4];
        common = without_if(common, self->having_bit[4 + bit][slot % 4], high_nibble >> bit & 1);
    }
#pragma unroll
    for (uint low_nibble = 0; low_nibble < 16; low_nibble++) {
        uint4 set = common;
#pragma unroll
        for (uint bit = 0; bit < 4; bit++) {
            set = without_if(set, low_sets[bit], low_nibble >> bit & 1);
        }
        self->tables[16 * high_nibble + low_nibble][slot] = set;
    }
}

/* The tile's first `count` entries, for any `count`. */
uint4 first_entries(int count)
{
    int4 counts = clamp(count - (int4)(0, 32, 64, 96), 0, 32);
    return convert_uint4(((ulong4)1 << convert_ulong4(counts)) - 1);
}

/* Finds the entries that fit one probe key, and lists that key's probes if there are any. */
void admit_key(local tile *self, pairing pairs, uint key, uint start, uint first_bucket,
               uint chunks_before)
{
    uint4 fitting = 0;
    for (uint other = first_bucket; other < pairs.keys; other++) {
        int2 bucket = as_int2(pairs.tile_buckets[other] - start);
        if (bucket.x >= TILE_ENTRIES) {
            break;
        }
        if (!(key & other)) {
            fitting |= first_entries(bucket.y) & ~first_entries(bucket.x);
        }
    }
    self->fitting_key[key] = fitting;
    uint2 probes = pairs.probe_buckets[key];
    uint chunk_words = 4 << pairs.chunk_shift;
    uint count = fitting.x | fitting.y | fitting.z | fitting.w
                     ? (probes.y - probes.x + chunk_words - 1) >> (pairs.chunk_shift + 2)
                     : 0;
    atomic_add(&self->probes_made, count ? probes.y - probes.x : 0);
    uint at = atomic_add(&self->chunks_made, count) - chunks_before;
    for (uint i = 0; i < count; i++) {
        self->chunks[at + i] = (probes.x + i * chunk_words) << MAX_KEY_BITS | key;
    }
}

uint4 look_up(local const tile *self, uint word, uint turn)
{
    uint lane = get_local_id(0);
    uint byte = (lane + turn) % 4;
    uint slot = (lane % TABLE_SLOTS & ~3u) | byte;
    uint offset = (rotate(word, ROW_SHIFT - 8 * byte) & 255u << ROW_SHIFT) | 16 * slot;
    return *(local const uint4 *)((local const uchar *)self->tables + offset);
}

uint count_partners(local const tile *self, uint4 fitting, uint word)
{
    return sum_of_four(popcount(fitting & look_up(self, word, 0) & look_up(self, word, 1) &
                                look_up(self, word, 2) & look_up(self, word, 3)));
}

/* Each work-item takes four probes at a time. */
uint probe_tile(local const tile *self, pairing pairs, uint chunk_count)
{
    uint found = 0;
    FOR_EACH_OF_GROUP (i, chunk_count << pairs.chunk_shift) {
        uint chunk = self->chunks[i >> pairs.chunk_shift];
        uint key = chunk % MAX_KEYS;
        uint at = (chunk >> MAX_KEY_BITS) + 4 * (i & low_bits(pairs.chunk_shift));
        int left = pairs.probe_buckets[key].y - at;
        if (left > 0) {
            uint4 probes = *(global const uint4 *)(pairs.words + at);
            uint4 fitting = self->fitting_key[key];
            found += count_partners(self, fitting, probes.x) +
                     count_partners(self, fitting, probes.y) * (left > 1) +
                     count_partners(self, fitting, probes.z) * (left > 2) +
                     count_partners(self, fitting, probes.w) * (left > 3);
        }
    }
    return found;
}

uint span_of(local const uint2 *buckets, uint keys)
{
    return buckets[keys - 1].y - buckets[0].x;
}

pairing pair_lists(local const lists *sorted, global const uint *words, uint key_bits)
{
    uint keys = 1 << key_bits;
    local const uint2 *top = sorted->buckets;
    local const uint2 *bottom = top + keys;
    bool tile_top = span_of(top, keys) < span_of(bottom, keys);
    pairing pairs = {tile_top ? top : bottom, tile_top ? bottom : top, words, keys};
    uint smallest_fitting = 32 - clz(span_of(pairs.probe_buckets, keys) / (4 * MAX_WHOLE_CHUNKS));
    pairs.chunk_shift = max(smallest_fitting, (uint)SMALLEST_CHUNK_SHIFT);
    return pairs;
}

/* For the whole group to call. Returns this work-item's share of the count. */
uint count_pairs(local tile *self, local const lists *sorted, global const uint *words,
                 uint key_bits)
{
    pairing pairs = pair_lists(sorted, words, key_bits);
    uint end = pairs.tile_buckets[pairs.keys - 1].y;
    uint chunks_before = 0;
    uint first_bucket = 0;
    uint found = 0;
    if (get_local_id(0) == 0) {
        self->chunks_made = self->probes_made = 0;
    }
    for (uint start = pairs.tile_buckets[0].x; start < end; start += TILE_ENTRIES) {
        transpose_tile(self, words + start);
        while (pairs.tile_buckets[first_bucket].y <= start) {
            first_bucket++;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_EACH_OF_GROUP (i, TABLE_BUILDERS + pairs.keys) {
            if (i < TABLE_BUILDERS) {
                build_table_rows(self, i);
            } else {
                admit_key(self, pairs, i - TABLE_BUILDERS, start, first_bucket, chunks_before);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        uint chunks_made = self->chunks_made;
        found += probe_tile(self, pairs, chunks_made - chunks_before);
        chunks_before = chunks_made;
    }
    return found;
}
