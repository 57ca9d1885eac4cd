/* Turns a half's fillings into a list of signatures: the diagonals that reach the other half.

   Two halves fit when their signatures share no bit. Up to N=18 a signature fits one word. Past
   that, its central diagonals, where clashes are likeliest, become a key by which the list is
   sorted into buckets. Buckets with clashing keys are never compared. */
#include "join_cpu_halves.cl"

#define HALF_WORD_BITS 16
#define MAX_KEYS 64
/* Neighbours often have the same key, and would wait for each other at a single counter. */
#define COUNTERS_PER_KEY 4

typedef struct list {
    global const uint *words;
    global const uint *starts; /* Of each bucket, and then the end. */
    uint count;
} list;

/* Where the key lies in the signature of each direction. */
typedef struct key_field {
    uint width; /* Of the signature. */
    uint bits;
    uint first;
} key_field;

uint low_bits(uint count)
{
    return (1u << count) - 1;
}

/* A longer key than the word needs costs more to sort by than it saves. */
key_field choose_key(uint rows)
{
    uint width = max(2 * rows, 1u) - 1;
    uint bits = sub_sat(width, (uint)HALF_WORD_BITS);
    return (key_field){width, bits, (width - bits) / 2};
}

uint key_count(key_field key)
{
    return 1u << 2 * key.bits;
}

uint16 key_part(key_field key, uint16 diagonals)
{
    return diagonals >> key.first & low_bits(key.bits);
}

uint16 word_part(key_field key, uint16 diagonals)
{
    uint below = low_bits(key.first);
    return (diagonals & below) | (diagonals >> key.bits & (low_bits(key.width - key.bits) ^ below));
}

/* A diagonal that runs upward from one half runs downward from the other. */
void write_signatures(const half_board *board, uint side, uint middle_rows, key_field key,
                      global const node *fillings, uint count, global uint *words,
                      global uint *keys)
{
    for (uint i = 0; i < whole_vectors(count); i++) {
        shadow cast = shadow_of(board, ((global const ulong16 *)fillings)[i]);
        uint16 downward = cast.downward >> (middle_rows + 1);
        uint16 rising = side == TOP ? downward : cast.upward;
        uint16 falling = side == TOP ? cast.upward : downward;
        ((global uint16 *)words)[i] =
            word_part(key, rising) << HALF_WORD_BITS | word_part(key, falling);
        if (key.bits > 0) {
            ((global uint16 *)keys)[i] = key_part(key, rising) << key.bits | key_part(key, falling);
        }
    }
}

uint counter_of(global const uint *keys, uint i)
{
    return keys[i] * COUNTERS_PER_KEY + i % COUNTERS_PER_KEY;
}

/* A counting sort. Each counter runs down from the end of its share to the start. */
list sort_by_key(global const uint *words, global const uint *keys, uint count, uint buckets,
                 global uint *sorted, global uint *counters)
{
    for (uint i = 0; i <= buckets * COUNTERS_PER_KEY; i++) {
        counters[i] = 0;
    }
    for (uint i = 0; i < count; i++) {
        counters[counter_of(keys, i)]++;
    }
    for (uint i = 1; i <= buckets * COUNTERS_PER_KEY; i++) {
        counters[i] += counters[i - 1];
    }
    for (uint i = 0; i < count; i++) {
        sorted[--counters[counter_of(keys, i)]] = words[i];
    }
    for (uint key = 1; key <= buckets; key++) {
        counters[key] = counters[key * COUNTERS_PER_KEY];
    }
    return (list){sorted, counters, count};
}

list as_one_bucket(global const uint *words, uint count, global uint *starts)
{
    starts[0] = 0;
    starts[1] = count;
    return (list){words, starts, count};
}
