/* DEPTH Jacobi iterations a launch, shaped for a GPU.
 *
 * A group streams down a strip of the grid, and each work-item keeps COLUMNS adjacent columns.
 * The iterations form a pipeline in registers. Each stage remembers the last two rows that it was
 * given; handed a third, it relaxes the middle one and hands the result to the next stage. So a
 * row is read once, comes out DEPTH iterations later, and is written once. Only a work-item's
 * outermost columns pass through local memory, with one barrier a row for all the stages.
 *
 * Wrong values creep in from a tile's rim by one cell an iteration. Tiles therefore overlap: each
 * reads DEPTH more rows and HALO more columns on every side than it writes. */

#include "stencil.cl"

#ifndef AHEAD
#define AHEAD 2 /* Rows being loaded while one is worked on, to hide memory's latency. */
#endif
#ifndef UNROLL
#define UNROLL 2 /* Rows a turn of the main loop: even, and a multiple of AHEAD. */
#endif
#define FIELDS (EQUATION == FLOW ? 2 : 1)

typedef VECTOR(REAL, 2) pair;

typedef struct {
    cell at[COLUMNS];
} piece;

typedef struct {
    piece up[DEPTH], middle[DEPTH];
    real change[DEPTH];
} pipeline;

/* Each stage's outermost columns, by work-item, with a spare place at both ends. */
typedef struct {
    real first[DEPTH][FIELDS][ITEMS + 2], last[DEPTH][FIELDS][ITEMS + 2];
} edges;

/* What a work-item knows of its place. */
typedef struct {
    launch job;
    tile owned;
    int column;
    real drift;
} place;

INLINE piece load_piece(global const real *psi, global const real *zeta, place my, int row)
{
    /* Whatever is read beyond a wall never crosses it. */
    long at = offset_of(my.job, clamp(row, -1, my.job.rows), min(my.column, my.job.columns) & ~1);
    piece loaded;
#pragma unroll
    for (int c = 0; c < COLUMNS; c += 2) {
        pair psis = *(global const pair *)(psi + at + c);
        pair zetas = EQUATION == LAPLACE ? (pair)0 : *(global const pair *)(zeta + at + c);
        cell even = {psis.x, zetas.x}, odd = {psis.y, zetas.y};
        loaded.at[c] = even;
        loaded.at[c + 1] = odd;
    }
    return loaded;
}

/* Ownership goes by pairs. Half of the last pair may be wall, which is written back unchanged. */
INLINE bool owns(place my, int row, int c)
{
    return is_below(row - my.owned.top, my.owned.bottom - my.owned.top) &
           is_below(my.column + (c & ~1) - my.owned.left, my.owned.right - my.owned.left);
}

INLINE void store_piece(global real *psi, global real *zeta, place my, int row, piece done)
{
    long at = offset_of(my.job, row, my.column);
#pragma unroll
    for (int c = 0; c < COLUMNS; c += 2) {
        if (owns(my, row, c)) {
            *(global pair *)(psi + at + c) = (pair)(done.at[c].psi, done.at[c + 1].psi);
            if (EQUATION == FLOW) {
                *(global pair *)(zeta + at + c) = (pair)(done.at[c].zeta, done.at[c + 1].zeta);
            }
        }
    }
}

INLINE void share(local real (*list)[ITEMS + 2], cell edge)
{
    list[0][get_local_id(0) + 1] = edge.psi;
    if (EQUATION == FLOW) {
        list[FIELDS - 1][get_local_id(0) + 1] = edge.zeta;
    }
}

/* `side` is -1 for the work-item on the left and 1 for the one on the right. */
INLINE cell shared_by(local real (*list)[ITEMS + 2], int side)
{
    size_t item = get_local_id(0) + 1 + side;
    cell edge = {list[0][item], list[FIELDS - 1][item]};
    return edge;
}

/* Which walls the code looks out for. Always a constant, so the other tests are compiled away. */
typedef enum { NO_WALLS, SIDE_WALLS, ALL_WALLS } caution;

/* Tiles start at multiples of PERIOD, so a given column of the grid can only ever be one or two of
   a work-item's columns. The compiler drops the tests for the others. */
INLINE bool is_column(place my, int c, int column, int remainder)
{
    return (c - HALO - remainder) % PERIOD == 0 && my.column + c == column;
}

/* Walls keep their values, and so does everything in the stages that a short launch leaves idle. */
INLINE cell relax_with(caution care, place my, int stage, int row, int c, cell here, neighbours by)
{
    if (care == NO_WALLS) {
        return relax(here, by, my.drift);
    }
    bool all = care == ALL_WALLS;
    int last = my.job.columns - 1;
    walls beside = {all && row == 0, all && row == my.job.rows - 1, is_column(my, c, 0, 0),
                    is_column(my, c, last, LAST_REMAINDER)};
    bool still = is_column(my, c, -1, -1) | is_column(my, c, last + 1, LAST_REMAINDER + 1);
    if (all) {
        still |= !is_below(row, my.job.rows) | (stage >= my.job.steps);
    }
    return either(still, here, relax_by_walls(here, by, beside, my.drift));
}

/* Feeds in `down`, which is `row`, and returns the row DEPTH above it, DEPTH iterations on. */
INLINE piece feed(caution care, pipeline *line, place my, int row, piece down, local edges *earlier,
                  local edges *later)
{
#pragma unroll
    for (int stage = 0; stage < DEPTH; stage++) {
        piece up = line->up[stage], middle = line->middle[stage], next;
        cell left = shared_by(earlier->last[stage], -1);
        cell right = shared_by(earlier->first[stage], 1);
        share(later->first[stage], down.at[0]);
        share(later->last[stage], down.at[COLUMNS - 1]);
        row--;
#pragma unroll
        for (int c = 0; c < COLUMNS; c++) {
            neighbours by = {up.at[c], down.at[c], left, right};
            if (c + 1 < COLUMNS) {
                by.right = middle.at[c + 1];
            }
            left = middle.at[c];
            next.at[c] = relax_with(care, my, stage, row, c, middle.at[c], by);
            if (TRACK && owns(my, row, c)) {
                line->change[stage] =
                    add_squared_change(line->change[stage], middle.at[c], next.at[c]);
            }
        }
        line->up[stage] = middle;
        line->middle[stage] = down;
        down = next;
    }
    return down;
}

/* Takes the cheapest code that is right for this row. The whole group takes the same. */
INLINE piece feed_row(pipeline *line, place my, int row, piece down, local edges *earlier,
                      local edges *later)
{
    bool sides = my.owned.left <= HALO || my.owned.right + HALO >= my.job.columns;
    if (row <= DEPTH || row >= my.job.rows || my.job.steps < DEPTH) {
        return feed(ALL_WALLS, line, my, row, down, earlier, later);
    }
    if (sides) {
        return feed(SIDE_WALLS, line, my, row, down, earlier, later);
    }
    return feed(NO_WALLS, line, my, row, down, earlier, later);
}

INLINE void empty_pipeline(pipeline *line)
{
    cell zero = {0, 0};
#pragma unroll
    for (int stage = 0; stage < DEPTH; stage++) {
        line->change[stage] = 0;
#pragma unroll
        for (int c = 0; c < COLUMNS; c++) {
            line->up[stage].at[c] = line->middle[stage].at[c] = zero;
        }
    }
}

/* A group takes one tile, so the host launches again if there are more tiles than groups. */
kernel void relax_blocked_gpu(global const real *restrict psi, global const real *restrict zeta,
                              global real *restrict next_psi, global real *restrict next_zeta,
                              global real *restrict tallies, launch job, real drift)
{
    /* Two sets, used in turn: one is read while the other is written. */
    local edges shared[2];
    if (get_group_id(0) >= job.tiles) {
        return;
    }
    tile owned = tile_at(job, get_group_id(0));
    place my = {job, owned, owned.left - HALO + (int)get_local_id(0) * COLUMNS, drift};
    int first_row = owned.top - DEPTH;
    int end_row = owned.bottom + DEPTH;

    pipeline line;
    empty_pipeline(&line);
    piece coming[AHEAD];
#pragma unroll
    for (int i = 0; i < AHEAD; i++) {
        coming[i] = load_piece(psi, zeta, my, first_row + i);
    }
    for (int row = first_row; row < end_row; row += UNROLL) {
#pragma unroll
        for (int i = 0; i < UNROLL; i++) {
            piece down = coming[i % AHEAD];
            coming[i % AHEAD] = load_piece(psi, zeta, my, row + i + AHEAD);
            piece done = feed_row(&line, my, row + i, down, &shared[i % 2], &shared[1 - i % 2]);
            store_piece(next_psi, next_zeta, my, row + i - DEPTH, done);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
#pragma unroll
    for (int stage = 0; stage < DEPTH; stage++) {
        if (stage < job.steps) {
            add_tally(tallies, job, stage, get_global_id(0), line.change[stage]);
        }
    }
}
