/* The Philox generators of Salmon, Moraes, Dror and Shaw (2011), with ten rounds.

   They keep no state. Each scrambles a counter under a key, as a cipher does, so any work-item can
   make any part of a sequence without making what comes before it. */
#ifndef CLKIT_PHILOX_CL
#define CLKIT_PHILOX_CL

#include <clkit/lanes.cl>

/* Vector units multiply the low halves of 64-bit lanes. Words that stay in such lanes, with rubbish
   above them, need no shuffling between rounds. */
#if CLKIT_LANES == 1
#define CLKIT_PHILOX_WORD uint
#else
#define CLKIT_PHILOX_WORD ulong
#endif
typedef CLKIT_WIDE(CLKIT_PHILOX_WORD) clkit_philox_words;

static inline clkit_philox_words clkit_philox_low(clkit_ulongs value)
{
    return CLKIT_CONVERT(CLKIT_PHILOX_WORD, value);
}

static inline clkit_ulongs clkit_philox_multiply(clkit_philox_words word, ulong factor)
{
    return (CLKIT_CONVERT(ulong, word) & 0xFFFFFFFFul) * factor;
}

/* The four words of one block of a stream, as cuRAND numbers them. */
static inline void clkit_philox4x32(ulong seed, ulong stream, clkit_ulongs block,
                                    clkit_uints words[4])
{
    clkit_philox_words a = clkit_philox_low(block);
    clkit_philox_words b = clkit_philox_low(block >> 32);
    clkit_philox_words c = clkit_philox_low((clkit_ulongs)(stream));
    clkit_philox_words d = clkit_philox_low((clkit_ulongs)(stream >> 32));
    uint key_low = (uint)seed;
    uint key_high = (uint)(seed >> 32);
#pragma unroll
    for (int turn = 0; turn < 10; turn++) {
        clkit_ulongs from_a = clkit_philox_multiply(a, 0xD2511F53u);
        clkit_ulongs from_c = clkit_philox_multiply(c, 0xCD9E8D57u);
        a = clkit_philox_low(from_c >> 32) ^ b ^ (CLKIT_PHILOX_WORD)key_low;
        b = clkit_philox_low(from_c);
        c = clkit_philox_low(from_a >> 32) ^ d ^ (CLKIT_PHILOX_WORD)key_high;
        d = clkit_philox_low(from_a);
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
