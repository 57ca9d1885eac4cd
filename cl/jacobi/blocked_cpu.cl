/* Several Jacobi iterations a launch, shaped for a CPU.
 *
 * A work-item streams down a tile on its own, with no barriers, eight columns to a vector. It takes
 * BATCH rows through all the iterations, each running one row behind the one before, and then the
 * next rows. Results on their way live in a small ring of rows that stays in the core's cache, so
 * the field crosses the memory bus once a launch.
 *
 * Tiles overlap: an iteration covers one more cell on every side than the next one needs. */

#define LANES 8
#include "stencil.cl"

#define LANE_NUMBERS ((test)(0, 1, 2, 3, 4, 5, 6, 7))
#define RING_LENGTH (RING_ROWS * FIELDS * RING_PITCH / LANES)
#define FETCH_INTO_L2(address) __builtin_prefetch(address, 0, 2)

/* A row, indexed by vectors from the tile's left edge. */
typedef struct {
    global value *psi, *zeta;
} row_view;

/* What one iteration reads and writes for one row. */
typedef struct {
    row_view up, middle, down, next;
    int row;
} row_task;

typedef struct {
    launch job;
    tile owned;
    row_view from, to; /* The first element of each buffer. */
    global value *ring;
    real drift;
} place;

INLINE row_view field_row(const place *my, row_view field, int row)
{
    long at = offset_of(my->job, row, my->owned.left) / LANES;
    row_view view = {field.psi + at, field.zeta + at};
    return view;
}

/* Where a row is after `step` iterations. */
INLINE row_view row_after(const place *my, int step, int row)
{
    row_view view = field_row(my, my->from, row);
    if (step == 0 || row < 0 || row >= my->job.rows) {
        return view;
    }
    if (step == my->job.steps) {
        return field_row(my, my->to, row);
    }
    /* A result replaces the row above it, which nothing needs any more and which is in cache. */
    uint slot = (uint)(row - step + RING_ROWS) % RING_ROWS;
    view.psi = my->ring + (slot * FIELDS * RING_PITCH + RING_MARGIN) / LANES;
    if (EQUATION == FLOW) {
        view.zeta = view.psi + RING_PITCH / LANES;
    }
    return view;
}

INLINE cell load(row_view row, int v)
{
    cell loaded = {row.psi[v], EQUATION == LAPLACE ? (value)0 : row.zeta[v]};
    return loaded;
}

INLINE value shifted_right(value before, value here)
{
    return (value)(before.s7, here.s012, here.s3456);
}

INLINE value shifted_left(value here, value after)
{
    return (value)(here.s1234, here.s567, after.s0);
}

/* Lanes outside the interior keep their values. */
INLINE cell relax_near_walls(const place *my, int row, int v, cell here, neighbours by)
{
    test column = LANE_NUMBERS + (my->owned.left + v * LANES);
    cell next = relax_by_walls(here, by, walls_around(my->job, (test)row, column), my->drift);
    return keep_if(column | (my->job.columns - 1 - column), here, next);
}

/* Relaxes the vectors from `first` up to `end`, and returns their squared change. `careful` is a
   constant: without it, they must be clear of the walls. */
INLINE value relax_span(const place *my, const row_task *task, int first, int end, bool careful)
{
    value change = 0;
    cell before = load(task->middle, first - 1), here = load(task->middle, first);
    for (int v = first; v < end; v++) {
        cell after = load(task->middle, v + 1);
        cell left = {shifted_right(before.psi, here.psi), shifted_right(before.zeta, here.zeta)};
        cell right = {shifted_left(here.psi, after.psi), shifted_left(here.zeta, after.zeta)};
        neighbours by = {load(task->up, v), load(task->down, v), left, right};
        cell next =
            careful ? relax_near_walls(my, task->row, v, here, by) : relax(here, by, my->drift);
        task->next.psi[v] = next.psi;
        if (EQUATION == FLOW) {
            task->next.zeta[v] = next.zeta;
        }
        change = add_squared_change(change, here, next);
        before = here;
        here = after;
    }
    return change;
}

/* Relaxes the tile's part of a row and `extra` cells on both sides. Returns the former's change. */
INLINE value relax_row(const place *my, const row_task *task, int extra)
{
    int left = my->owned.left / LANES;
    int owned = (my->owned.right - my->owned.left + LANES - 1) / LANES;
    int halo = (extra + LANES - 1) / LANES;
    int past_wall = my->job.columns / LANES + 1 - left;

    bool by_wall = EQUATION == FLOW && (task->row == 0 || task->row == my->job.rows - 1);
    int clear_first = left == 0;
    int clear_end = min(owned, (my->job.columns - 1) / LANES - left);
    clear_end = by_wall ? clear_first : max(clear_end, clear_first);

    relax_span(my, task, max(-halo, -1 - left), 0, true);
    value change = relax_span(my, task, 0, clear_first, true);
    change += relax_span(my, task, clear_first, clear_end, false);
    change += relax_span(my, task, clear_end, owned, true);
    relax_span(my, task, owned, min(owned + halo, past_wall), true);
    return change;
}

/* Asks for the rows that the next batch will read from the field and write to it. Only the first
   and last iterations touch the field, so they would wait for memory while the others leave it
   idle; here each fetches a share. PoCL ignores OpenCL's prefetch(), and others may lack the
   builtin. */
INLINE void fetch_ahead(const place *my, int step, int row)
{
#if defined(POCL_DEVICE_ADDRESS_BITS) && defined(__x86_64__)
    int next_read = row + step + BATCH + 1;
    int next_written = clamp(next_read - my->job.steps, my->owned.top, my->owned.bottom - 1);
    row_view from = field_row(my, my->from, min(next_read, my->job.rows));
    row_view to = field_row(my, my->to, next_written);

    int halo = (my->job.steps + LANES - 1) / LANES;
    int share = (RING_PITCH / LANES + my->job.steps - 1) / my->job.steps;
    int first = step * share - halo;
    int end = min(first + share, (my->owned.right - my->owned.left) / LANES + halo);
#pragma nounroll
    for (int v = first; v < end; v++) {
        FETCH_INTO_L2(from.psi + v);
        FETCH_INTO_L2(to.psi + v);
        if (EQUATION != LAPLACE) {
            FETCH_INTO_L2(from.zeta + v);
        }
        if (EQUATION == FLOW) {
            FETCH_INTO_L2(to.zeta + v);
        }
    }
#endif
}

/* Takes up to BATCH rows through one iteration, and returns the change of the tile's own. */
INLINE value relax_batch(const place *my, int step, int first)
{
    int extra = my->job.steps - 1 - step;
    int end = min(first + BATCH, min(my->owned.bottom + extra, my->job.rows));
    int row = max(first, max(my->owned.top - extra, 0));
    row_task task = {.middle = row_after(my, step, row - 1), .down = row_after(my, step, row)};
    value change = 0;
    for (; row < end; row++) {
        row_task following = {task.middle, task.down, row_after(my, step, row + 1),
                              row_after(my, step + 1, row), row};
        task = following;
        fetch_ahead(my, step, row);
        value row_change = relax_row(my, &task, extra);
        if (row >= my->owned.top && row < my->owned.bottom) {
            change += row_change;
        }
    }
    return change;
}

INLINE real total_of(value lanes)
{
    JOIN(REAL, 4) half_sum = lanes.lo + lanes.hi;
    return (half_sum.x + half_sum.y) + (half_sum.z + half_sum.w);
}

/* A work-item takes one tile, so the host launches again if there are more tiles than that. */
kernel void relax_blocked_cpu(global value *psi, global value *zeta, global value *next_psi,
                              global value *next_zeta, global real *tallies, launch job, real drift,
                              global value *rings)
{
    size_t worker = get_global_id(0);
    if (worker >= job.tiles) {
        return;
    }
    tile owned = tile_at(job, worker);
    place my = {job,  owned, {psi, zeta}, {next_psi, next_zeta}, rings + worker * RING_LENGTH,
                drift};

    for (int lead = owned.top - job.steps + 1; lead < owned.bottom + job.steps - 1; lead += BATCH) {
        for (int step = 0; step < job.steps; step++) {
            add_tally(tallies, job, step, worker, total_of(relax_batch(&my, step, lead - step)));
        }
    }
}
