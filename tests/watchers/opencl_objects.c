/* Counts the references to OpenCL objects that the program holds. If any is left at exit, it names
   the kind and exits with 99, as the sanitizers do. */
#include "watchers/watchers.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static const char *const kind_names[] = {"context", "queue",  "buffer",
                                         "program", "kernel", "event"};
static atomic_int held[OBJECT_KIND_COUNT];

void objects_count(object_kind kind, int change)
{
    /* Relaxed, so that counting hides no race from ThreadSanitizer. */
    atomic_fetch_add_explicit(&held[kind], change, memory_order_relaxed);
}

const char *objects_held(void)
{
    for (int kind = OBJECT_KIND_COUNT - 1; kind >= 0; kind--) {
        if (held[kind] != 0) {
            return kind_names[kind];
        }
    }
    return NULL;
}

__attribute__((destructor)) static void report_leaks(void)
{
    for (int kind = 0; kind < OBJECT_KIND_COUNT; kind++) {
        if (held[kind] != 0) {
            fprintf(stderr, "OpenCL objects leaked: %d %s\n", (int)held[kind], kind_names[kind]);
        }
    }
    if (objects_held()) {
        _exit(99);
    }
}
