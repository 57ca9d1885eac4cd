/* The Philox generators of Salmon, Moraes, Dror and Shaw (2011), with ten rounds.

   They keep no state. Each scrambles a counter under a key, as a cipher does, so any work-item can
   make any part of a sequence without making what comes before it. */
#ifndef CLKIT_PHILOX_CL
#define CLKIT_PHILOX_CL

#include <clkit/lanes.cl>

#if CLKIT_LANES == 1

#define CLKIT_PHILOX_WORD uint

/* A GPU's compiler joins these into one instruction; it does worse with a product of ulongs. */
static inline uint clkit_philox_multiply(uint word, uint factor, uint *high)
{
    *high = mul_hi(word, factor);
    return word * factor;
}

#else

/* Vector units multiply the low halves of 64-bit lanes. Words that stay in such lanes, with rubbish
   above them, need no shuffling between rounds. */
#define CLKIT_PHILOX_WORD ulong

static inline clkit_ulongs clkit_philox_multiply(clkit_ulongs word, ulong factor,
                                                 clkit_ulongs *high)
{
    clkit_ulongs product = (word & 0xFFFFFFFFul) * factor;
    *high = product >> 32;
    return product;
}

#endif

typedef CLKIT_WIDE(CLKIT_PHILOX_WORD) clkit_philox_words;

/* The four words of one block of a stream, as cuRAND numbers them. */
static inline void clkit_philox4x32(ulong seed, ulong stream, clkit_ulongs block,
                                    clkit_uints words[4])
{
    clkit_philox_words a = CLKIT_CONVERT(CLKIT_PHILOX_WORD, block);
    clkit_philox_words b = CLKIT_CONVERT(CLKIT_PHILOX_WORD, block >> 32);
    clkit_philox_words c = (CLKIT_PHILOX_WORD)stream;
    clkit_philox_words d = (CLKIT_PHILOX_WORD)(stream >> 32);
    CLKIT_PHILOX_WORD key_low = (CLKIT_PHILOX_WORD)seed;
    CLKIT_PHILOX_WORD key_high = (CLKIT_PHILOX_WORD)(seed >> 32);
#pragma unroll
    for (int turn = 0; turn < 10; turn++) {
        clkit_philox_words high_a, high_c;
        clkit_philox_words low_a = clkit_philox_multiply(a, 0xD2511F53u, &high_a);
        clkit_philox_words low_c = clkit_philox_multiply(c, 0xCD9E8D57u, &high_c);
        a = high_c ^ b ^ key_low;
        b = low_c;
        c = high_a ^ d ^ key_high;
        d = low_a;
        key_low += 0x9E3779B9u;
        key_high += 0xBB67AE85u;
    }
    words[0] = CLKIT_CONVERT(uint, a);
    words[1] = CLKIT_CONVERT(uint, b);
    words[2] = CLKIT_CONVERT(uint, c);
    words[3] = CLKIT_CONVERT(uint, d);
}

/* One block of a stream as NumPy numbers them, from 1, in eight 32-bit words, low halves first. */
static inline void clkit_philox4x64(ulong seed, ulong stream, clkit_ulongs block,
                                    clkit_uints words[8])
{
    const clkit_ulongs factor_a = 0xD2E7470EE14C6C93ul;
    const clkit_ulongs factor_c = 0xCA5A826395121157ul;
    clkit_ulongs counter[4] = {block + 1ul, (clkit_ulongs)(0), (clkit_ulongs)(stream),
                               (clkit_ulongs)(0)};
    ulong key_low = seed;
    ulong key_high = 0;
#pragma unroll
    for (int turn = 0; turn < 10; turn++) {
        clkit_ulongs a = counter[0];
        clkit_ulongs c = counter[2];
        counter[0] = mul_hi(c, factor_c) ^ counter[1] ^ key_low;
        counter[1] = c * factor_c;
        counter[2] = mul_hi(a, factor_a) ^ counter[3] ^ key_high;
        counter[3] = a * factor_a;
        key_low += 0x9E3779B97F4A7C15ul;
        key_high += 0xBB67AE8584CAA73Bul;
    }
#pragma unroll
    for (int i = 0; i < 4; i++) {
        words[2 * i] = CLKIT_CONVERT(uint, counter[i]);
        words[2 * i + 1] = CLKIT_CONVERT(uint, counter[i] >> 32);
    }
}

#endif
