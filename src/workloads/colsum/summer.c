#include "workloads/colsum/summer.h"

#include "base/arithmetic.h"
#include "job/words.h"

/* Allocating can take a GPU as long as summing gigabytes, so this much is set aside beforehand. */
static const uint64_t WORKSPACE_BYTES = 32 * MIB;

static size_t total_bytes(const sum_plan *plan, uint64_t count)
{
    return count * clkit_type_size(total_type(plan->shape.type));
}

static uint64_t long_row_cells(const sum_plan *plan)
{
    return plan->shape.fold * plan->row_cells;
}

static flat_matrix as_long_rows(const sum_plan *plan, const clkit_buffer *cells, uint64_t rows)
{
    return (flat_matrix){cells, rows * plan->row_cells, long_row_cells(plan)};
}

/* Writing to it makes a lazy driver allocate. */
static clkit_status set_aside(clkit_context *context, size_t bytes, clkit_buffer *memory)
{
    if (memory->memory && memory->bytes >= bytes) {
        return CLKIT_OK;
    }
    TRY(buffer_reserve(context, bytes, memory));
    return buffer_zero(context, memory, 0, bytes);
}

static clkit_status set_aside_workspace(sum_plan *self, const flat_matrix *largest)
{
    clkit_context *context = self->job->context;
    flat_matrix partial = {NULL, slab_count(&self->main, largest) * largest->length,
                           largest->length};
    uint64_t first = self->atomic ? largest->length : partial.count;
    uint64_t second = slab_count(&self->helper, &partial) * largest->length;
    TRY(set_aside(context, min_u64(total_bytes(self, first), WORKSPACE_BYTES),
                  &self->partial_sums[0]));
    return set_aside(context, min_u64(total_bytes(self, second), WORKSPACE_BYTES),
                     &self->partial_sums[1]);
}

clkit_status sum_plan_make(sum_plan *self, clkit_job *job, const matrix_shape *shape,
                           sum_method method)
{
    const clkit_device *device = job->context->device;
    self->job = job;
    self->shape = *shape;
    self->atomic = method == SUM_ATOMIC;
    self->row_cells = shape->columns * cells_per_element(shape->type);
    REQUIRE(!self->atomic || job->method != ANY_METHOD || !type_is_float(shape->type),
            CLKIT_UNSUPPORTED, "atomic sums of floats drift, so they must be asked for by name");
    REQUIRE(!self->atomic || shape->type != CLKIT_FLOAT64 || device->int64_atomics,
            CLKIT_UNSUPPORTED, "%s has no 64-bit atomics to add float64 with: use --method ordered",
            device->name);
    slab_style tuned = job->cpu_variant ? STYLE_TILES : STYLE_LANES;
    slab_style style = method == SUM_SIMPLE ? STYLE_SIMPLE : tuned;
    flat_matrix largest = as_long_rows(self, NULL, shape->piece_rows);
    TRY(slab_kernel_plan_main(&self->main, job, style, shape, &largest));
    bool needs_helper = (shape->fold > 1 && !self->main.fold_row) ||
                        (!self->atomic && slab_count(&self->main, &largest) > 1);
    self->helper = self->main;
    if (needs_helper) {
        TRY(slab_kernel_plan_helper(&self->helper, job, style, shape->type));
    }
    return needs_helper ? set_aside_workspace(self, &largest) : CLKIT_OK;
}

/* The kernels' vectors follow from the remainders of the fold and of the row's length. */
clkit_status sum_plan_shrink(const sum_plan *self, clkit_job *small)
{
    const matrix_shape *shape = &self->shape;
    int fold = shape->fold < 8 ? (int)shape->fold : 8;
    return job_add_words(small, "--shape=%dx%d --type=%s --fill=random", 256 * fold - 1,
                         16 + (int)(shape->columns % 8), clkit_type_name(shape->type));
}

void sum_plan_release(sum_plan *self)
{
    RELEASE_BUFFERS(&self->partial_sums[0], &self->partial_sums[1], &self->folded);
}

/* Sums slabs, then the slabs of their sums, until one row is left in `row`. */
static clkit_status reduce(sum_plan *plan, const slab_kernel *summing, flat_matrix matrix,
                           clkit_buffer *row)
{
    for (size_t turn = 0;; turn ^= 1) {
        uint64_t slabs = slab_count(summing, &matrix);
        clkit_buffer *sums = slabs == 1 ? row : &plan->partial_sums[turn];
        TRY(buffer_reserve(plan->job->context, total_bytes(plan, slabs * matrix.length), sums));
        TRY(slab_kernel_launch(summing, &matrix, sums, false));
        if (slabs == 1) {
            return CLKIT_OK;
        }
        matrix = (flat_matrix){sums, slabs * matrix.length, matrix.length};
        summing = &plan->helper;
    }
}

static clkit_status add_in_order(summer *self, sum_plan *plan, const flat_matrix *matrix)
{
    size_t top = 0;
    while (self->pieces >> top & 1) {
        top++;
    }
    TRY(reduce(plan, &plan->main, *matrix, &self->levels[top]));
    for (size_t level = 0; level < top; level++) {
        TRY(slab_kernel_add_row(&plan->main, &self->levels[top], &self->levels[level],
                                matrix->length));
    }
    return CLKIT_OK;
}

static clkit_status add_atomically(summer *self, sum_plan *plan, const flat_matrix *matrix)
{
    const clkit_buffer *counters = &self->levels[0];
    if (self->pieces > 0) {
        return slab_kernel_launch(&plan->main, matrix, counters, true);
    }
    /* In a very wide matrix each counter gets one sum. Storing it saves two passes over them. */
    bool shared = slab_count(&plan->main, matrix) > 1 || !slab_fills_device(&plan->main, matrix);
    if (shared) {
        TRY(buffer_zero(plan->job->context, counters, 0, total_bytes(plan, matrix->length)));
    }
    return slab_kernel_launch(&plan->main, matrix, counters, shared);
}

static clkit_status fold(sum_plan *plan, const clkit_buffer *long_row)
{
    if (!plan->main.fold_row) {
        flat_matrix unfolded = {long_row, long_row_cells(plan), plan->row_cells};
        return reduce(plan, &plan->helper, unfolded, &plan->folded);
    }
    TRY(buffer_reserve(plan->job->context, total_bytes(plan, plan->row_cells), &plan->folded));
    return slab_kernel_fold_row(&plan->main, &plan->folded, long_row, plan->row_cells,
                                plan->shape.fold);
}

/* Leaves the sums of all pieces in one row on the device. */
static clkit_status gather(summer *self, sum_plan *plan, const clkit_buffer **row)
{
    *row = plan->atomic ? &self->levels[0] : NULL;
    for (size_t level = 0; !plan->atomic && level < MAX_PIECE_LEVELS; level++) {
        if (self->pieces >> level & 1) {
            if (*row) {
                TRY(slab_kernel_add_row(&plan->main, &self->levels[level], *row,
                                        long_row_cells(plan)));
            }
            *row = &self->levels[level];
        }
    }
    if (plan->shape.fold > 1) {
        TRY(fold(plan, *row));
        *row = &plan->folded;
    }
    return CLKIT_OK;
}

static void add_to_totals(totals *sums, const sum_plan *plan, const uint64_t *fetched)
{
    bool is_signed = !type_is_unsigned(plan->shape.type);
    bool in_halves = plan->row_cells > plan->shape.columns;
    for (size_t column = 0; column < plan->shape.columns; column++) {
        if (in_halves) {
            wide_count high = widen_bits(fetched[2 * column + 1], is_signed);
            totals_add(sums, column, widen_bits(fetched[2 * column], false));
            totals_add(sums, column,
                       (wide_count){high.low << 32, high.high << 32 | high.low >> 32});
        } else {
            totals_add(sums, column, widen_bits(fetched[column], is_signed));
        }
    }
}

static clkit_status fetch(summer *self, sum_plan *plan, const clkit_buffer *row)
{
    clkit_job *job = plan->job;
    size_t bytes = total_bytes(plan, plan->row_cells);
    TRY(job_enter_phase(job, PHASE_TRANSFER));
    if (!self->has_sums && plan->row_cells == plan->shape.columns) {
        TRY(buffer_read(job->context, row, 0, bytes, self->sums.values->data));
        return job_enter_phase(job, PHASE_COMPUTE);
    }
    TRY(totals_widen(&self->sums));
    void *fetched = NULL;
    TRY(buffer_map(job->context, row, CL_MAP_READ, 0, bytes, &fetched));
    stopwatch_enter(&job->context->watch, PHASE_COMPUTE);
    add_to_totals(&self->sums, plan, fetched);
    return buffer_unmap(job->context, row, fetched);
}

clkit_status summer_start(summer *self, sum_plan *plan)
{
    clkit_context *context = plan->job->context;
    self->pieces = self->rows = 0;
    self->has_sums = false;
    TRY(totals_reset(&self->sums, plan->shape.type, plan->shape.columns));
    TRY(set_aside(context, total_bytes(plan, long_row_cells(plan)), &self->levels[0]));
    return plan->shape.fold > 1
               ? set_aside(context, total_bytes(plan, plan->row_cells), &plan->folded)
               : CLKIT_OK;
}

clkit_status summer_add(summer *self, sum_plan *plan, const clkit_buffer *cells, uint64_t rows)
{
    if (!type_is_float(plan->shape.type) && self->rows + rows > SAFE_ROWS) {
        TRY(summer_finish(self, plan));
    }
    flat_matrix matrix = as_long_rows(plan, cells, rows);
    TRY(plan->atomic ? add_atomically(self, plan, &matrix) : add_in_order(self, plan, &matrix));
    self->pieces++;
    self->rows += rows;
    return CLKIT_OK;
}

clkit_status summer_finish(summer *self, sum_plan *plan)
{
    if (self->pieces == 0) {
        return CLKIT_OK;
    }
    const clkit_buffer *row = NULL;
    TRY(gather(self, plan, &row));
    TRY(fetch(self, plan, row));
    self->pieces = self->rows = 0;
    self->has_sums = true;
    return CLKIT_OK;
}

clkit_status summer_sum_whole(summer *self, sum_plan *plan, const clkit_buffer *cells,
                              const clkit_buffer **row)
{
    TRY(buffer_reserve(plan->job->context, total_bytes(plan, long_row_cells(plan)),
                       &self->levels[0]));
    TRY(summer_add(self, plan, cells, plan->shape.piece_rows));
    return gather(self, plan, row);
}

void summer_release(summer *self)
{
    for (size_t level = 0; level < MAX_PIECE_LEVELS; level++) {
        buffer_release(&self->levels[level]);
    }
    totals_release(&self->sums);
    self->pieces = 0;
}
