/* Reads a whole file of numbers into an array. */
#ifndef IO_ARRAY_READER_H
#define IO_ARRAY_READER_H

#include "io/input_file.h"
#include <clkit/array.h>

/* Reads `path`, "-" being standard input; the caller frees the array.

   .npy    keeps its type and shape, and comes out row-major.
   .bin    holds bare little-endian elements of `*binary_type`, and has rank 1. Pass NULL to refuse
           such files.
   others  are CSV or spaced text, and have rank 2. The type is int64 if that holds every cell, else
           uint64 if that does, else float64. A title and a header are passed over; a text column
           or a missing cell is an error. */
clkit_status array_read(const char *path, const clkit_type *binary_type, clkit_array **array);
/* The same from a file that was just opened. */
clkit_status array_read_file(input_file *file, const clkit_type *binary_type, clkit_array **array);

#endif
