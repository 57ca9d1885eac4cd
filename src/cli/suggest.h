/* Finds the name that a mistyped word was meant to be. */
#ifndef CLI_SUGGEST_H
#define CLI_SUGGEST_H

#include <stdbool.h>
#include <stddef.h>

typedef struct suggestion {
    const char *typed;
    size_t length;
    const char *best; /* NULL while no name is near enough. */
    size_t distance;
} suggestion;

suggestion suggestion_for(const char *typed, size_t length);
void suggestion_consider(suggestion *self, const char *name);

/* Such a word in place of a command has lost the `run` before it. */
bool names_a_kernel_file(const char *typed);

#endif
