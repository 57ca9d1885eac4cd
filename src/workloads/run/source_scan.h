/* What a driver does not tell about a kernel, read from its source before the preprocessor. */
#ifndef WORKLOADS_RUN_SOURCE_SCAN_H
#define WORKLOADS_RUN_SOURCE_SCAN_H

#include "core/error.h"
#include <stdbool.h>
#include <stddef.h>

/* How many dimensions the kernel, and the functions and macros it uses, ask OpenCL about: 0 to 3.
   A dimension that is not a plain digit counts as the second. */
clkit_status source_dimensions_read(const char *source, const char *kernel_name,
                                    size_t *dimensions);
/* Whether the word occurs outside comments and strings. */
bool source_mentions(const char *source, const char *word);
/* Whether a function declares a parameter of this name. */
bool source_has_parameter(const char *source, const char *name);

/* Code pasted from a web page or a handout has no-break spaces, which look like any other but which
   compilers reject. This makes them plain, except in strings. */
void source_plain_spaces(char *source);

#endif
