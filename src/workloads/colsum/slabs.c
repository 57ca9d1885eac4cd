#include "workloads/colsum/slabs.h"

#include "base/arithmetic.h"
#include <stdio.h>

enum {
    BATCH_ROWS = 8,             /* As in cells.cl. */
    HIGHEST_SLAB = 256,         /* What LEVELS there allows. */
    HIGHEST_INTEGER_LANE = 512, /* These need no tree, and half the atomic additions pays. */
    LOWEST_HELPER_SLAB = 64,    /* Partial sums are few, so launches cost more than idle lanes. */
    TILE_VECTORS = 64,
    GROUP_SUMS = 256,
    MOST_BRANCHES = 32,
    HIGHEST_BRANCH = 128,
    FLOAT_LANES_PER_GROUP = 256,
    INTEGER_LANES_PER_GROUP = 128,
    LANES_PER_UNIT = 2048,
    TILES_PER_UNIT = 16,
    SMALL_JOB_GROUPS_PER_UNIT = 4,
    ANY_GROUPS_PER_UNIT = 1 << 13, /* A task each: the device balances them better than a loop. */
    MOST_TURNS = 1 << 15           /* Of a work-item's loops; one driver cuts them off at 2^16. */
};

static const char *const FILES[] = {[STYLE_SIMPLE] = "colsum/simple.cl",
                                    [STYLE_LANES] = "colsum/lanes.cl",
                                    [STYLE_TILES] = "colsum/tiles.cl",
                                    [STYLE_BRANCHES] = "colsum/branches.cl"};

uint64_t cells_per_element(clkit_type type)
{
    return type == CLKIT_INT64 || type == CLKIT_UINT64 ? 2 : 1;
}

phrase cell_options(clkit_type type)
{
    phrase options;
    snprintf(options.chars, sizeof options.chars, "-DCELL=%s -DFLOAT_BITS=%zu", type_cl_name(type),
             type_is_float(type) ? 8 * clkit_type_size(type) : 0);
    return options;
}

static uint64_t vector_width(slab_style style, clkit_type cell, uint64_t length)
{
    if (style == STYLE_TILES) {
        return clkit_type_size(cell) == 8 ? 8 : 16;
    }
    /* The sums of integers are wider than their cells, and take more registers. */
    uint64_t load_bytes = type_is_float(cell) ? 16 : 8;
    uint64_t width = style == STYLE_LANES ? load_bytes / clkit_type_size(cell) : 1;
    while (length % width != 0) {
        width /= 2;
    }
    return width;
}

static clkit_status build(slab_kernel *self, clkit_type cell, bool signed_halves, uint64_t length)
{
    clkit_context *context = self->job->context;
    self->width = vector_width(self->style, cell, length);
    self->sums_floats = type_is_float(cell);
    char options[256];
    snprintf(options, sizeof options,
             "%s -DTOTAL=%s -DWIDTH=%u -DTILE_VECTORS=%d -DGROUP_SUMS=%d -DMOST_BRANCHES=%d%s%s",
             cell_options(cell).chars, type_is_float(cell) ? type_cl_name(cell) : "ulong",
             (unsigned)self->width, TILE_VECTORS, GROUP_SUMS, MOST_BRANCHES,
             signed_halves ? " -DHALVES" : "",
             context->device->int64_atomics ? "" : " -DCLKIT_NO_INT64_ATOMICS");
    TRY(kernel_get(context, FILES[self->style], options, "sum_slabs", &self->sum_slabs));
    if (!self->sums_floats) {
        TRY(kernel_get(context, FILES[self->style], options, "join_halves", &self->join_halves));
    }
    if (!self->sums_floats && self->style == STYLE_TILES) {
        TRY(kernel_get(context, FILES[self->style], options, "fold_row", &self->fold_row));
    }
    return kernel_get(context, FILES[self->style], options, "add_row", &self->add_row);
}

static uint64_t row_count(const flat_matrix *matrix)
{
    return divide_up(matrix->count, matrix->length);
}

static bool group_takes_task(const slab_kernel *self)
{
    return self->style == STYLE_TILES || self->style == STYLE_BRANCHES;
}

/* A slab of branches takes all the rows if it can. */
static uint64_t branched_slab_rows(const flat_matrix *matrix)
{
    uint64_t height = BATCH_ROWS;
    while (height < row_count(matrix) && height / MOST_BRANCHES < HIGHEST_BRANCH) {
        height *= 2;
    }
    return height;
}

static uint64_t tasks_per_slab(const slab_kernel *self, const flat_matrix *matrix)
{
    if (self->style == STYLE_BRANCHES) {
        uint64_t branches = min_u64(branched_slab_rows(matrix) / BATCH_ROWS, MOST_BRANCHES);
        return divide_up(matrix->length, GROUP_SUMS / branches);
    }
    return divide_up(matrix->length, self->width * (self->style == STYLE_TILES ? TILE_VECTORS : 1));
}

static uint64_t tasks_to_fill_device(const slab_kernel *self)
{
    return self->job->context->device->compute_units *
           (self->style == STYLE_TILES ? TILES_PER_UNIT : LANES_PER_UNIT);
}

bool slab_fills_device(const slab_kernel *self, const flat_matrix *matrix)
{
    return tasks_per_slab(self, matrix) >= tasks_to_fill_device(self);
}

/* An integer lane may be twice as high if it then takes every row, since no counter is shared. */
static uint64_t highest_slab(const slab_kernel *self, uint64_t rows)
{
    if (self->style != STYLE_LANES || self->sums_floats) {
        return HIGHEST_SLAB;
    }
    return rows <= 2 * (uint64_t)HIGHEST_INTEGER_LANE ? rows : HIGHEST_INTEGER_LANE;
}

/* High slabs leave few partial sums, and low ones make many tasks. */
static uint64_t slab_rows(const slab_kernel *self, const flat_matrix *matrix)
{
    if (self->style == STYLE_BRANCHES) {
        return branched_slab_rows(matrix);
    }
    uint64_t rows = row_count(matrix);
    uint64_t height = self->lowest_slab;
    while (height < min_u64(rows, highest_slab(self, rows)) &&
           divide_up(rows, 2 * height) * tasks_per_slab(self, matrix) >=
               tasks_to_fill_device(self)) {
        height *= 2;
    }
    return height;
}

uint64_t slab_count(const slab_kernel *self, const flat_matrix *matrix)
{
    return divide_up(row_count(matrix), slab_rows(self, matrix));
}

/* Measured: a CPU sums a matrix of few, low tiles sooner if each group takes several. */
static uint64_t main_groups_per_unit(const slab_kernel *self, uint64_t tasks)
{
    bool small = self->style == STYLE_TILES && tasks <= tasks_to_fill_device(self);
    return small ? SMALL_JOB_GROUPS_PER_UNIT : ANY_GROUPS_PER_UNIT;
}

static work_shape shape_of_work(const slab_kernel *self, uint64_t tasks)
{
    const uint64_t group_sizes[] = {[STYLE_LANES] = self->sums_floats ? FLOAT_LANES_PER_GROUP
                                                                      : INTEGER_LANES_PER_GROUP,
                                    [STYLE_TILES] = 1,
                                    [STYLE_BRANCHES] = GROUP_SUMS};
    return (work_shape){.dimensions = 1,
                        .items = {max_u64(tasks, 1)},
                        .division = group_takes_task(self) ? WORK_GROUPS_STRIDE : WORK_ITEMS_STRIDE,
                        .preferred_local = {group_sizes[self->style]},
                        .groups_per_compute_unit =
                            self->is_main ? main_groups_per_unit(self, tasks) : 0};
}

static clkit_status set_arguments(const slab_kernel *self, const flat_matrix *matrix,
                                  uint64_t first_task, uint64_t end_task, const clkit_buffer *sums,
                                  bool atomically)
{
    return KERNEL_SET_ARGUMENTS(
        self->sum_slabs, ARG_BUFFER(*matrix->cells), ARG(cl_ulong, matrix->count),
        ARG(cl_ulong, matrix->length), ARG(cl_ulong, row_count(matrix)),
        ARG(cl_uint, slab_rows(self, matrix)), ARG(cl_ulong, first_task), ARG(cl_ulong, end_task),
        ARG_BUFFER(*sums), ARG(cl_uint, atomically));
}

static clkit_status warm_up(const slab_kernel *self)
{
    const clkit_buffer none = {0};
    TRY(set_arguments(self, &(flat_matrix){&none, 0, self->width}, 0, 0, &none, false));
    return kernel_warm_up(self->sum_slabs, &self->sizes);
}

clkit_status slab_kernel_plan_main(slab_kernel *self, clkit_job *job, slab_style style,
                                   const matrix_shape *shape, const flat_matrix *largest)
{
    /* A CPU whose cores are busy anyway gains nothing from many tasks, and pays for their sums. */
    bool is_sparing = style == STYLE_TILES && shape->busies_cores;
    *self = (slab_kernel){job, style, true, is_sparing ? HIGHEST_SLAB : BATCH_ROWS};
    clkit_type type = shape->type;
    TRY(build(self, cells_per_element(type) == 2 ? CLKIT_UINT32 : type, type == CLKIT_INT64,
              largest->length));
    work_shape work =
        shape_of_work(self, slab_count(self, largest) * tasks_per_slab(self, largest));
    TRY(job_choose_geometry(job, &self->sum_slabs->limits, &work, &self->sizes));
    return warm_up(self);
}

clkit_status slab_kernel_plan_helper(slab_kernel *self, clkit_job *job, slab_style style,
                                     clkit_type type)
{
    *self = (slab_kernel){job, style == STYLE_LANES ? STYLE_BRANCHES : style, false,
                          LOWEST_HELPER_SLAB};
    TRY(build(self, type_is_float(type) ? type : CLKIT_UINT64, false, 1));
    work_shape work = shape_of_work(self, UINT32_MAX);
    TRY(kernel_choose_geometry(self->sum_slabs, &work, &self->sizes));
    return warm_up(self);
}

static uint64_t turns_per_task(const slab_kernel *self, const flat_matrix *matrix)
{
    enum { DELIVERY_TURNS = 24, TURNS_PER_BRANCH = 96 };
    if (self->style == STYLE_BRANCHES) {
        return TURNS_PER_BRANCH * divide_up(GROUP_SUMS, self->sizes.local[0]);
    }
    uint64_t rows = min_u64(slab_rows(self, matrix), row_count(matrix));
    uint64_t steps = self->style == STYLE_SIMPLE ? rows : divide_up(rows, BATCH_ROWS);
    return (3 * steps + DELIVERY_TURNS) * (self->style == STYLE_TILES ? TILE_VECTORS : 1);
}

clkit_status slab_kernel_launch(const slab_kernel *self, const flat_matrix *matrix,
                                const clkit_buffer *sums, bool atomically)
{
    uint64_t tasks = slab_count(self, matrix) * tasks_per_slab(self, matrix);
    uint64_t group_tasks = group_takes_task(self) ? 1 : self->sizes.local[0];
    geometry sizes = self->sizes;
    if (!self->is_main) {
        sizes.global[0] = min_u64(sizes.global[0], divide_up(tasks, group_tasks) * sizes.local[0]);
    }
    uint64_t step =
        geometry_groups(&sizes) * group_tasks * (MOST_TURNS / turns_per_task(self, matrix));
    for (uint64_t first = 0; first < tasks; first += step) {
        /* A small G takes many launches, and the user may want to stop between them. */
        if (first > 0 && self->is_main) {
            TRY(job_progress(self->job, (double)first, (double)tasks, "tasks"));
            TRY(queue_finish(self->job->context));
        }
        TRY(set_arguments(self, matrix, first, min_u64(first + step, tasks), sums, atomically));
        TRY(kernel_launch(self->sum_slabs, &sizes));
    }
    return CLKIT_OK;
}

clkit_status slab_kernel_add_row(const slab_kernel *self, const clkit_buffer *sums,
                                 const clkit_buffer *more, uint64_t length)
{
    geometry sizes;
    TRY(kernel_choose_geometry(self->add_row, &(work_shape){1, {length}}, &sizes));
    TRY(KERNEL_SET_ARGUMENTS(self->add_row, ARG_BUFFER(*sums), ARG_BUFFER(*more),
                             ARG(cl_ulong, 0)));
    TRY(kernel_warm_up(self->add_row, &sizes));
    TRY(KERNEL_SET_ARGUMENTS(self->add_row, ARG_BUFFER(*sums), ARG_BUFFER(*more),
                             ARG(cl_ulong, length)));
    return kernel_launch(self->add_row, &sizes);
}

clkit_status slab_kernel_fold_row(const slab_kernel *self, const clkit_buffer *sums,
                                  const clkit_buffer *long_row, uint64_t length, uint64_t fold)
{
    geometry sizes;
    TRY(kernel_choose_geometry(self->fold_row, &(work_shape){1, {length}}, &sizes));
    TRY(KERNEL_SET_ARGUMENTS(self->fold_row, ARG_BUFFER(*sums), ARG_BUFFER(*long_row),
                             ARG(cl_ulong, length), ARG(cl_uint, fold)));
    TRY(kernel_warm_up(self->fold_row, &sizes));
    return kernel_launch(self->fold_row, &sizes);
}
