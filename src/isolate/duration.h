/* Lengths of time as users type them. */
#ifndef ISOLATE_DURATION_H
#define ISOLATE_DURATION_H

#include <clkit/error.h>

/* More than zero seconds, written as 2.5, 2.5s, 300ms, 40us or 2min. */
clkit_status parse_duration(const char *what, const char *chars, double *seconds);

#endif
