#include "workloads/random/philox.h"

#include <math.h>

enum { ROUNDS = 10 };

static uint64_t multiply_high(uint64_t a, uint64_t b)
{
    __extension__ typedef unsigned __int128 product;
    return (uint64_t)((product)a * b >> 64);
}

void philox4x32(const uint32_t key[2], uint32_t counter[4])
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        uint64_t first = counter[0] * UINT64_C(0xD2511F53);
        uint64_t third = counter[2] * UINT64_C(0xCD9E8D57);
        counter[0] = (uint32_t)(third >> 32) ^ counter[1] ^ (key[0] + round * 0x9E3779B9U);
        counter[1] = (uint32_t)third;
        counter[2] = (uint32_t)(first >> 32) ^ counter[3] ^ (key[1] + round * 0xBB67AE85U);
        counter[3] = (uint32_t)first;
    }
}

void philox4x64(const uint64_t key[2], uint64_t counter[4])
{
    const uint64_t first_factor = UINT64_C(0xD2E7470EE14C6C93);
    const uint64_t third_factor = UINT64_C(0xCA5A826395121157);
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t first = counter[0];
        uint64_t third = counter[2];
        counter[0] = multiply_high(third, third_factor) ^ counter[1] ^
                     (key[0] + round * UINT64_C(0x9E3779B97F4A7C15));
        counter[1] = third * third_factor;
        counter[2] = multiply_high(first, first_factor) ^ counter[3] ^
                     (key[1] + round * UINT64_C(0xBB67AE8584CAA73B));
        counter[3] = first * first_factor;
    }
}

static void split(uint64_t value, uint32_t words[2])
{
    words[0] = (uint32_t)value;
    words[1] = (uint32_t)(value >> 32);
}

void philox4x32_block(uint64_t seed, uint64_t stream, uint64_t block, uint32_t words[4])
{
    uint32_t key[2];
    split(seed, key);
    split(block, words);
    split(stream, words + 2);
    philox4x32(key, words);
}

void philox4x64_block(uint64_t seed, uint64_t stream, uint64_t block, uint32_t words[8])
{
    uint64_t counter[4] = {block + 1, 0, stream, 0};
    philox4x64((uint64_t[]){seed, 0}, counter);
    for (size_t i = 0; i < 4; i++) {
        split(counter[i], words + 2 * i);
    }
}

uint64_t words_to_uint64(const uint32_t words[2])
{
    return (uint64_t)words[1] << 32 | words[0];
}

float word_to_float(uint32_t word)
{
    return (float)word * 0x1p-32F + 0x1p-33F;
}

double words_to_double(const uint32_t words[2])
{
    return (double)(words[0] ^ (uint64_t)words[1] << 21) * 0x1p-53 + 0x1p-54;
}

static void box_muller(double uniform, double turns, double pair[2])
{
    double radius = sqrt(-2 * log(uniform));
    pair[0] = radius * sin(2 * M_PI * turns);
    pair[1] = radius * cos(2 * M_PI * turns);
}

void words_to_normals(const uint32_t words[2], double pair[2])
{
    box_muller(word_to_float(words[0]), (words[1] + 0.5) * 0x1p-32, pair);
}

void words_to_normal_doubles(const uint32_t words[4], double pair[2])
{
    box_muller(words_to_double(words), words_to_double(words + 2), pair);
}

size_t words_for_bound(uint64_t bound)
{
    return bound <= UINT64_C(1) << 32 ? 2 : 4;
}

/* The words are a fraction between 0 and 1; this is the whole part of `bound` times that. */
uint64_t words_below(const uint32_t *words, uint64_t bound)
{
    uint64_t from_low = multiply_high(words_to_uint64(words), bound);
    if (words_for_bound(bound) == 2) {
        return from_low;
    }
    uint64_t high = words_to_uint64(words + 2);
    uint64_t carried = high * bound + from_low < from_low;
    return multiply_high(high, bound) + carried;
}
