/* What the random kernels share: the values that one Philox block yields.

   No work is divided here. A block depends only on the seed, the stream and its own number, so it
   does not matter which work-item makes it, and G and L cannot change the result. The host defines:

     VALUE            the element type, and VALUE_BITS its width
     BLOCK_WORDS      32-bit words in a block: 4 for philox4x32, 8 for philox4x64
     VALUE_WORDS      words that each value uses up
     UNIFORM, NORMAL, INTEGERS or BITS
     SCALED           if the range, mean or deviation is not the standard one */
#include <clkit/philox.cl>
#include <clkit/variates.cl>

/* A fused multiply and add would round differently from device to device. */
#pragma OPENCL FP_CONTRACT OFF

#if BLOCK_WORDS == VALUE_WORDS
#define BLOCK_VALUES 1
#elif BLOCK_WORDS == 2 * VALUE_WORDS
#define BLOCK_VALUES 2
#elif BLOCK_WORDS == 4 * VALUE_WORDS
#define BLOCK_VALUES 4
#else
#define BLOCK_VALUES 8
#endif

typedef CLKIT_WIDE(VALUE) values;

#if defined(UNIFORM) || defined(NORMAL)
typedef VALUE parameter;
#else
typedef ulong parameter;
#endif

typedef struct sequence {
    ulong seed, stream;
    parameter shift, scale, ceiling; /* A value is shift + scale * draw, and at most ceiling. */
} sequence;

#if defined(BITS)

static values value_of(sequence from, const clkit_uints *words)
{
#if VALUE_BITS == 32
    return CLKIT_AS(VALUE, words[0]);
#else
    return CLKIT_AS(VALUE, clkit_words_to_ulong(words[0], words[1]));
#endif
}

#elif defined(INTEGERS)

static values value_of(sequence from, const clkit_uints *words)
{
#if VALUE_WORDS == 2
    return CLKIT_CONVERT(VALUE, from.shift + clkit_words_below(words, from.scale));
#else
    return CLKIT_CONVERT(VALUE, from.shift + clkit_words_below_wide(words, from.scale));
#endif
}

#elif defined(UNIFORM)

/* Each engine follows the library that it matches: cuRAND gives (0, 1] and NumPy [0, 1). */
static values unit_value_of(const clkit_uints *words)
{
#if BLOCK_WORDS == 4 && VALUE_BITS == 32
    return clkit_word_to_float(words[0]);
#elif BLOCK_WORDS == 4
    return clkit_words_to_double(words);
#elif VALUE_BITS == 32
    return CLKIT_CONVERT(float, words[0] >> 8) * 0x1p-24f;
#else
    return CLKIT_CONVERT(double, clkit_words_to_ulong(words[0], words[1]) >> 11) * 0x1p-53;
#endif
}

static values value_of(sequence from, const clkit_uints *words)
{
#ifdef SCALED
    return min(from.shift + from.scale * unit_value_of(words), from.ceiling);
#else
    return unit_value_of(words);
#endif
}

#else

static void pair_of(sequence from, const clkit_uints *words, values pair[2])
{
#if VALUE_BITS == 32
    clkit_words_to_normals(words, pair);
#else
    clkit_words_to_normal_doubles(words, pair);
#endif
#ifdef SCALED
    pair[0] = from.shift + from.scale * pair[0];
    pair[1] = from.shift + from.scale * pair[1];
#endif
}

#endif

static void make_block(sequence from, clkit_ulongs block, values made[BLOCK_VALUES])
{
    clkit_uints words[BLOCK_WORDS];
#if BLOCK_WORDS == 4
    clkit_philox4x32(from.seed, from.stream, block, words);
#else
    clkit_philox4x64(from.seed, from.stream, block, words);
#endif

#ifdef NORMAL
#pragma unroll
    for (int i = 0; i < BLOCK_VALUES; i += 2) {
        pair_of(from, words + i * VALUE_WORDS, made + i);
    }
#else
#pragma unroll
    for (int i = 0; i < BLOCK_VALUES; i++) {
        made[i] = value_of(from, words + i * VALUE_WORDS);
    }
#endif
}
