/* Up to DEPTH Jacobi iterations a launch, shaped for a CPU.
 *
 * A work-item streams down a tile on its own, with no barriers, eight columns to a vector. Each
 * iteration runs one row behind the one before it and keeps only its last three rows, in a ring
 * that stays in the core's cache. So the field crosses the memory bus once a launch.
 *
 * Tiles overlap: an iteration covers one more cell on every side than the next one needs. */

#define LANES 8
#include "stencil.cl"

#define LANE_NUMBERS ((truth)(0, 1, 2, 3, 4, 5, 6, 7))
#define RING_ROWS 3

typedef REAL_SIZED_INTEGER lane_integer;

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
    global value *rings;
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
    if (step == 0 || !is_below(row, my->job.rows)) {
        return view;
    }
    if (step == my->job.steps) {
        return field_row(my, my->to, row);
    }
    int slot = (step - 1) * RING_ROWS + (uint)row % RING_ROWS;
    view.psi = my->rings + (slot * (EQUATION == FLOW ? 2 : 1) * RING_PITCH + RING_MARGIN) / LANES;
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

/* Relaxes the vectors from `first` up to `end`, and returns their squared change. `careful` is a
   constant: without it, they must be clear of the walls. */
INLINE value relax_span(const place *my, const row_task *task, int first, int end, bool careful)
{
    value change = 0;
    cell before = load(task->middle, first - 1), here = load(task->middle, first);
    for (int v = first; v < end; v++) {
        cell after = load(task->middle, v + 1), next;
        cell left = {shifted_right(before.psi, here.psi), shifted_right(before.zeta, here.zeta)};
        cell right = {shifted_left(here.psi, after.psi), shifted_left(here.zeta, after.zeta)};
        neighbours by = {load(task->up, v), load(task->down, v), left, right};
        if (careful) {
            truth column = LANE_NUMBERS + (lane_integer)(my->owned.left + v * LANES);
            truth row = (truth)((lane_integer)task->row);
            truth last = (truth)((lane_integer)my->job.columns - 1);
            walls beside = {row == 0, row == (lane_integer)my->job.rows - 1, column == 0,
                            column == last};
            next = either(column == clamp(column, (truth)0, last),
                          relax_by_walls(here, by, beside, my->drift), here);
        } else {
            next = relax(here, by, my->drift);
        }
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

INLINE real total_of(value lanes)
{
    VECTOR(REAL, 4) half_sum = lanes.lo + lanes.hi;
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
    place my = {job, owned, {psi, zeta}, {next_psi, next_zeta}, rings + worker * (RINGS / LANES),
                drift};

    for (int lead = owned.top - job.steps + 1; lead < owned.bottom + job.steps - 1; lead++) {
        for (int step = 0; step < job.steps; step++) {
            int row = lead - step, extra = job.steps - 1 - step;
            if (row < max(owned.top - extra, 0) || row >= job.rows) {
                continue;
            }
            row_task task = {row_after(&my, step, row - 1), row_after(&my, step, row),
                             row_after(&my, step, row + 1), row_after(&my, step + 1, row), row};
            value change = relax_row(&my, &task, extra);
            if (row >= owned.top && row < owned.bottom) {
                add_tally(tallies, job, step, worker, total_of(change));
            }
        }
    }
}
