/* Mirrors cl/clkit/random.cl. */
#include <clkit/random.h>

#include "workloads/random/philox.h"
#include <string.h>

_Static_assert(sizeof(clkit_random) == 56, "kernels share this layout");

static void load_block(clkit_random *random)
{
    philox4x32_block(random->seed, random->stream, random->position / 4, random->words);
}

static void draw_words(clkit_random *random, uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        words[i] = clkit_random_uint32(random);
    }
}

clkit_random clkit_random_start(uint64_t seed, uint64_t stream)
{
    return (clkit_random){.seed = seed, .stream = stream};
}

void clkit_random_skip(clkit_random *random, uint64_t words)
{
    random->position += words;
    random->spare_bytes = 0;
    load_block(random);
}

uint32_t clkit_random_uint32(clkit_random *random)
{
    if (random->position % 4 == 0) {
        load_block(random);
    }
    return random->words[random->position++ % 4];
}

uint64_t clkit_random_uint64(clkit_random *random)
{
    uint32_t words[2];
    draw_words(random, words, 2);
    return words_to_uint64(words);
}

uint64_t clkit_random_below(clkit_random *random, uint64_t bound)
{
    uint32_t words[4];
    draw_words(random, words, words_for_bound(bound));
    return words_below(words, bound);
}

float clkit_random_float(clkit_random *random)
{
    return word_to_float(clkit_random_uint32(random));
}

double clkit_random_double(clkit_random *random)
{
    uint32_t words[2];
    draw_words(random, words, 2);
    return words_to_double(words);
}

float clkit_random_normal(clkit_random *random)
{
    union {
        float value;
        uint32_t bits;
    } spare = {.bits = (uint32_t)random->spare};
    if (random->spare_bytes == sizeof(float)) {
        random->spare_bytes = 0;
        return spare.value;
    }
    uint32_t words[2];
    double pair[2];
    draw_words(random, words, 2);
    words_to_normals(words, pair);
    spare.value = (float)pair[1];
    random->spare = spare.bits;
    random->spare_bytes = sizeof(float);
    return (float)pair[0];
}

double clkit_random_normal_double(clkit_random *random)
{
    double pair[2];
    if (random->spare_bytes == sizeof(double)) {
        random->spare_bytes = 0;
        memcpy(&pair[1], &random->spare, sizeof(double));
        return pair[1];
    }
    uint32_t words[4];
    draw_words(random, words, 4);
    words_to_normal_doubles(words, pair);
    memcpy(&random->spare, &pair[1], sizeof(double));
    random->spare_bytes = sizeof(double);
    return pair[0];
}
