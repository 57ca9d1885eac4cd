/* A working folder of its own for each test. */
#ifndef TESTS_SCRATCH_H
#define TESTS_SCRATCH_H

#include <check.h>

/* Each test then starts in an empty folder, which is removed if the test passes. */
void use_scratch_folder(TCase *tests);

void write_bytes(const char *path, const void *bytes, size_t size);
void write_file(const char *path, const char *contents);
/* The file, which must be short, holds exactly `expected`. */
void assert_file_holds(const char *path, const char *expected);
/* In the working folder, hidden ones included. */
size_t count_files(void);

#endif
