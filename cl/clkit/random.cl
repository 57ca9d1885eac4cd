/* Random numbers for your own kernels:

       clkit_random random = clkit_random_start(seed, get_global_id(0));
       float x = clkit_random_float(&random);

   Give every work-item the same seed and its own stream. Each stream is 2^64 words of Philox4x32-10
   that no other stream shares. To go on in a later launch, keep the state in global memory, copy it
   to a private variable, draw, and copy it back. The C API's clkit_random has the same layout. */
#ifndef CLKIT_RANDOM_CL
#define CLKIT_RANDOM_CL

#include <clkit/philox.cl>
#include <clkit/variates.cl>

#if CLKIT_LANES != 1
#error "clkit/random.cl draws one value at a time: leave CLKIT_LANES undefined"
#endif

/* 56 bytes. All zeros is the start of stream 0 of seed 0. */
typedef struct clkit_random {
    ulong seed;
    ulong stream;
    ulong position;   /* Words drawn so far. */
    ulong spare;      /* The bits of a normal pair's second value. */
    uint words[4];    /* The block that `position` lies inside. */
    uint spare_bytes; /* 4 for a float, 8 for a double, 0 for none. */
    uint reserved;
} clkit_random;

static inline clkit_random clkit_random_start(ulong seed, ulong stream)
{
    clkit_random random = {seed, stream, 0, 0, {0, 0, 0, 0}, 0, 0};
    return random;
}

/* Passes over `words` 32-bit words, in constant time. */
static inline void clkit_random_skip(clkit_random *random, ulong words)
{
    random->position += words;
    random->spare_bytes = 0;
    clkit_philox4x32(random->seed, random->stream, random->position / 4, random->words);
}

static inline uint clkit_random_uint32(clkit_random *random)
{
    uint index = (uint)random->position % 4;
    if (index == 0) {
        clkit_philox4x32(random->seed, random->stream, random->position / 4, random->words);
    }
    random->position++;
    /* Indexing by a variable would move the state out of a GPU's registers. */
    uint4 words = (uint4)(random->words[0], random->words[1], random->words[2], random->words[3]);
    uint2 half_block = index < 2 ? words.lo : words.hi;
    return index % 2 == 0 ? half_block.x : half_block.y;
}

static inline void clkit_random_two_words(clkit_random *random, uint words[2])
{
    words[0] = clkit_random_uint32(random);
    words[1] = clkit_random_uint32(random);
}

static inline ulong clkit_random_uint64(clkit_random *random)
{
    uint words[2];
    clkit_random_two_words(random, words);
    return clkit_words_to_ulong(words[0], words[1]);
}

/* From 0 to `bound` - 1. */
static inline ulong clkit_random_below(clkit_random *random, ulong bound)
{
    uint words[4];
    clkit_random_two_words(random, words);
    if (bound <= 0x100000000ul) {
        return clkit_words_below(words, bound);
    }
    clkit_random_two_words(random, words + 2);
    return clkit_words_below_wide(words, bound);
}

/* Uniform in (0, 1]: never 0, so its logarithm is safe, but sometimes 1. */
static inline float clkit_random_float(clkit_random *random)
{
    return clkit_word_to_float(clkit_random_uint32(random));
}

/* Mean 0, standard deviation 1. */
static inline float clkit_random_normal(clkit_random *random)
{
    if (random->spare_bytes == sizeof(float)) {
        random->spare_bytes = 0;
        return as_float((uint)random->spare);
    }
    uint words[2];
    float pair[2];
    clkit_random_two_words(random, words);
    clkit_words_to_normals(words, pair);
    random->spare = as_uint(pair[1]);
    random->spare_bytes = sizeof(float);
    return pair[0];
}

#ifdef cl_khr_fp64

static inline double clkit_random_double(clkit_random *random)
{
    uint words[2];
    clkit_random_two_words(random, words);
    return clkit_words_to_double(words);
}

static inline double clkit_random_normal_double(clkit_random *random)
{
    if (random->spare_bytes == sizeof(double)) {
        random->spare_bytes = 0;
        return as_double(random->spare);
    }
    uint words[4];
    double pair[2];
    clkit_random_two_words(random, words);
    clkit_random_two_words(random, words + 2);
    clkit_words_to_normal_doubles(words, pair);
    random->spare = as_ulong(pair[1]);
    random->spare_bytes = sizeof(double);
    return pair[0];
}

#endif

#endif
