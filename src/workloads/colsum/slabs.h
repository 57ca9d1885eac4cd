/* Builds and launches the kernels of cl/colsum that sum the columns of each slab of rows. */
#ifndef WORKLOADS_COLSUM_SLABS_H
#define WORKLOADS_COLSUM_SLABS_H

#include "job/job.h"
#include "workloads/colsum/piece.h"

/* Each is a file there. Branches serve only for partial sums. */
typedef enum slab_style { STYLE_SIMPLE, STYLE_LANES, STYLE_TILES, STYLE_BRANCHES } slab_style;

/* `count` cells as rows of `length`; the last row may be short. */
typedef struct flat_matrix {
    const clkit_buffer *cells;
    uint64_t count, length;
} flat_matrix;

typedef struct slab_kernel {
    clkit_job *job;
    slab_style style;
    bool is_main; /* It reads the user's matrix, with the user's G and L. */
    uint64_t lowest_slab;
    bool sums_floats;
    clkit_kernel *sum_slabs;
    clkit_kernel *add_row;
    clkit_kernel *join_halves; /* NULL for floats. */
    clkit_kernel *fold_row;    /* NULL but for integers in tiles. */
    uint64_t width;            /* Cells in one load. */
    geometry sizes;
} slab_kernel;

/* A 64-bit integer counts as two cells, which are summed apart. */
uint64_t cells_per_element(clkit_type type);
/* "-DCELL=... -DFLOAT_BITS=..." */
phrase cell_options(clkit_type type);

/* The kernel for pieces of the user's matrix, of which `largest` gives the size. */
clkit_status slab_kernel_plan_main(slab_kernel *self, clkit_job *job, slab_style style,
                                   const matrix_shape *shape, const flat_matrix *largest);
/* The kernel for the partial sums of such a matrix. */
clkit_status slab_kernel_plan_helper(slab_kernel *self, clkit_job *job, slab_style style,
                                     clkit_type type);

/* How many rows of sums a launch over `matrix` stores. */
uint64_t slab_count(const slab_kernel *self, const flat_matrix *matrix);
/* Whether one slab's tasks are enough to keep the device busy. */
bool slab_fills_device(const slab_kernel *self, const flat_matrix *matrix);
/* Stores each slab's sums as a row of `sums`, or adds them all to its first row. */
clkit_status slab_kernel_launch(const slab_kernel *self, const flat_matrix *matrix,
                                const clkit_buffer *sums, bool atomically);
/* Adds `more` to `sums`. */
clkit_status slab_kernel_add_row(const slab_kernel *self, const clkit_buffer *sums,
                                 const clkit_buffer *more, uint64_t length);
/* Sums the `fold` rows of `length` in `long_row`. */
clkit_status slab_kernel_fold_row(const slab_kernel *self, const clkit_buffer *sums,
                                  const clkit_buffer *long_row, uint64_t length, uint64_t fold);

#endif
