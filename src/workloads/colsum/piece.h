/* A matrix passes through the device a piece at a time: some whole rows, in one or more planes. */
#ifndef WORKLOADS_COLSUM_PIECE_H
#define WORKLOADS_COLSUM_PIECE_H

#include "base/array.h"
#include "io/input_file.h"

/* Binary data is one plane. Text is cut into groups of decimal digits, a plane for each. */
enum { MAX_PLANES = 84, MAX_COLUMNS = 1 << 28 };

typedef struct matrix_shape {
    clkit_type type;
    uint64_t columns;
    uint64_t piece_rows; /* Of every piece but the last; those of text may have fewer. */
    uint64_t fold;       /* See choose_fold. */
    bool busies_cores;   /* They read later pieces while the device sums this one. */
} matrix_shape;

/* Starts zeroed. */
typedef struct piece {
    uint64_t rows;
    bool last;
    const void *cells[MAX_PLANES];      /* NULL for a plane of zeros. */
    void *memory[MAX_PLANES];           /* What the piece owns, kept for reuse. */
    size_t lowest_plane, highest_plane; /* Of those that text has filled. */
    file_view view;                     /* Where `cells[0]` may lie. */
} piece;

/* Narrow rows leave a device little to do side by side, and odd ones start off its cache lines. So
   `fold` rows are summed as one long row, and the `fold` sums of each column are added last. This
   power of two shapes the tree of float additions, so it depends on the matrix alone. */
uint64_t choose_fold(uint64_t rows, uint64_t columns);

/* Pieces take about `piece_bytes`, and a power of two of long rows unless one holds them all. */
matrix_shape shape_in_pieces(clkit_type type, uint64_t rows, uint64_t columns,
                             uint64_t piece_bytes);

static inline size_t shape_bytes(const matrix_shape *shape, uint64_t rows)
{
    return rows * shape->columns * clkit_type_size(shape->type);
}

/* Makes sure of `memory[plane]`, and points `cells[plane]` to it. */
clkit_status piece_use_plane(piece *self, const matrix_shape *shape, size_t plane);
void piece_release(piece *self);

#endif
