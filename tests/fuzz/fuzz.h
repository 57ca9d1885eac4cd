/* What the libFuzzer targets share. tests/fuzz/run builds and runs them. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <clkit/error.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Writes `start` and `bytes` to a file in the working folder, and returns its path. */
static inline const char *fuzz_file(const char *start, const uint8_t *bytes, size_t size)
{
    static const char path[] = "input";
    remove(path); /* Truncating makes some file systems wait for the disk. */
    FILE *file = fopen(path, "wb");
    if (!file || fputs(start, file) < 0 || fwrite(bytes, 1, size, file) != size ||
        fclose(file) != 0) {
        abort();
    }
    return path;
}

static inline void expect_read_or_refused(clkit_status status)
{
    if (status != CLKIT_OK && status != CLKIT_BAD_INPUT) {
        fprintf(stderr, "%s\n", clkit_error_message());
        abort();
    }
}

#endif
