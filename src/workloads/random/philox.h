/* Philox with ten rounds, and the values made from its words, in plain serial C. */
#ifndef WORKLOADS_RANDOM_PHILOX_H
#define WORKLOADS_RANDOM_PHILOX_H

#include <stddef.h>
#include <stdint.h>

/* Both scramble `counter` in place. */
void philox4x32(const uint32_t key[2], uint32_t counter[4]);
void philox4x64(const uint64_t key[2], uint64_t counter[4]);

/* One block of a stream as 32-bit words, numbered as in cuRAND and in NumPy. */
void philox4x32_block(uint64_t seed, uint64_t stream, uint64_t block, uint32_t words[4]);
void philox4x64_block(uint64_t seed, uint64_t stream, uint64_t block, uint32_t words[8]);

uint64_t words_to_uint64(const uint32_t words[2]);
/* In (0, 1], as in cuRAND. */
float word_to_float(uint32_t word);
double words_to_double(const uint32_t words[2]);
/* Box-Muller pairs, the sine first, to the precision of a float and of a double. */
void words_to_normals(const uint32_t words[2], double pair[2]);
void words_to_normal_doubles(const uint32_t words[4], double pair[2]);

/* How many words an integer below `bound` takes: at least 32 bits more than the bound has. */
size_t words_for_bound(uint64_t bound);
uint64_t words_below(const uint32_t *words, uint64_t bound);

#endif
