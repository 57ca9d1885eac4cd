#include "workloads/jacobi/norm.h"

#include "core/arithmetic.h"
#include <math.h>
#include <stdio.h>

/* Room made along with the kernels, whatever the problem. A larger problem pays for more. */
enum { FIRST_SUMS = 1 << 18 };

static size_t sums_for(size_t rows, size_t columns)
{
    return (size_t)divide_up(rows, NORM_FAN_IN) * columns;
}

size_t norm_sum_count(const problem *task)
{
    return sums_for(task->rows + 2, task->columns + 2) * (task->equation == EQUATION_FLOW ? 2 : 1);
}

/* The cells of a field that are summed. */
typedef struct region {
    size_t first, rows, columns, pitch;
} region;

static clkit_status set_sum_arguments(norms *self, const buffer *a, const buffer *b, region over,
                                      size_t first_sum)
{
    return KERNEL_SET_ARGUMENTS(
        self->sum_squares, ARG_BUFFER(*a), ARG_BUFFER(*(b ? b : a)), ARG(cl_int, b != NULL),
        ARG(cl_ulong, over.first), ARG(cl_uint, over.rows), ARG(cl_uint, over.columns),
        ARG(cl_uint, over.pitch), ARG_BUFFER(self->sums[0]), ARG(cl_ulong, first_sum));
}

static clkit_status set_fold_arguments(norms *self, size_t from, size_t lists, size_t length)
{
    return KERNEL_SET_ARGUMENTS(self->fold, ARG_BUFFER(self->sums[from]),
                                ARG_BUFFER(self->sums[1 - from]), ARG(cl_uint, lists),
                                ARG(cl_uint, length), ARG(cl_uint, divide_up(length, NORM_FAN_IN)));
}

clkit_status norms_reserve_lists(norms *self, size_t lists, size_t length)
{
    size_t size = clkit_type_size(self->type);
    size_t shorter = (size_t)divide_up(length, NORM_FAN_IN);
    TRY(buffer_reserve(self->context, lists * length * size, &self->sums[0]));
    return buffer_reserve(self->context, lists * shorter * size, &self->sums[1]);
}

static clkit_status get_kernel(norms *self, const char *name, kernel **found)
{
    char options[64];
    snprintf(options, sizeof options, "-DREAL=%s -DFAN_IN=%d", type_cl_name(self->type),
             NORM_FAN_IN);
    return kernel_get(self->context, "jacobi/norm.cl", options, name, found);
}

clkit_status norms_plan_lists(norms *self, clkit_context *context, clkit_type type)
{
    self->context = context;
    self->type = type;
    TRY(get_kernel(self, "fold", &self->fold));
    work_shape folds = {1,
                        {UINT32_MAX},
                        WORK_ITEMS_STRIDE,
                        .preferred_local = {NORM_FAN_IN},
                        .groups_per_compute_unit = 8};
    TRY(kernel_choose_geometry(self->fold, &folds, &self->fold_sizes));
    TRY(norms_reserve_lists(self, 1, FIRST_SUMS));
    TRY(set_fold_arguments(self, 0, 0, 1));
    TRY(kernel_warm_up(self->fold, &self->fold_sizes));
    /* A driver sets up its path back to the host at the first read. */
    return buffer_read(context, &self->sums[0], 0, sizeof(double), &(double){0});
}

clkit_status norms_plan(norms *self, clkit_context *context, const problem *task, clkit_type type)
{
    TRY(norms_plan_lists(self, context, type));
    TRY(get_kernel(self, "sum_squares", &self->sum_squares));
    /* One L for every grid, since a driver may compile again for each. */
    work_shape sums = {1,
                       {sums_for(task->rows + 2, task->columns + 2)},
                       WORK_ITEM_EACH,
                       .preferred_local = {NORM_FAN_IN}};
    TRY(kernel_choose_geometry(self->sum_squares, &sums, &self->sum_sizes));
    TRY(set_sum_arguments(self, &self->sums[1], NULL, (region){.columns = 1}, 0));
    return kernel_warm_up(self->sum_squares, &self->sum_sizes);
}

void norms_release(norms *self)
{
    buffer_release(&self->sums[0]);
    buffer_release(&self->sums[1]);
}

clkit_status norms_clear_lists(norms *self, size_t lists, size_t length)
{
    TRY(norms_reserve_lists(self, lists, length));
    return buffer_zero(self->context, &self->sums[0], 0,
                       lists * length * clkit_type_size(self->type));
}

clkit_status norms_of_lists(norms *self, size_t lists, size_t length, double *roots)
{
    size_t from = 0;
    for (; length > 1; length = (size_t)divide_up(length, NORM_FAN_IN), from = 1 - from) {
        TRY(set_fold_arguments(self, from, lists, length));
        TRY(kernel_launch(self->fold, &self->fold_sizes));
    }
    union {
        float as_float[MAX_NORM_LISTS];
        double as_double[MAX_NORM_LISTS];
    } totals;
    TRY(buffer_read(self->context, &self->sums[from], 0, lists * clkit_type_size(self->type),
                    &totals));
    for (size_t i = 0; i < lists; i++) {
        roots[i] = sqrt(self->type == CLKIT_FLOAT32 ? totals.as_float[i] : totals.as_double[i]);
    }
    return CLKIT_OK;
}

/* Each of `terms` is the size of one buffer, or the difference of two. */
typedef struct term {
    const buffer *a, *b;
} term;

static clkit_status norm_of(norms *self, const device_fields *on, const term *terms, size_t count,
                            double *norm)
{
    const problem *task = on->task;
    region whole = {FIELD_MARGIN - 1, task->rows + 2, task->columns + 2, on->pitch};
    region interior = {on->pitch + FIELD_MARGIN, task->rows, task->columns, on->pitch};
    region over = terms[0].b ? interior : whole;
    size_t each = sums_for(over.rows, over.columns);
    TRY(norms_reserve_lists(self, 1, norm_sum_count(task)));
    for (size_t i = 0; i < count; i++) {
        TRY(set_sum_arguments(self, terms[i].a, terms[i].b, over, i * each));
        TRY(kernel_launch(self->sum_squares, &self->sum_sizes));
    }
    return norms_of_lists(self, 1, count * each, norm);
}

clkit_status norm_of_fields(norms *self, const device_fields *on, double *norm)
{
    const term terms[] = {{&on->psi[on->current]}, {&on->zeta[on->current]}};
    return norm_of(self, on, terms, on->task->equation == EQUATION_FLOW ? 2 : 1, norm);
}

clkit_status norm_of_source(norms *self, const device_fields *on, double *norm)
{
    return norm_of(self, on, &(term){&on->zeta[0]}, 1, norm);
}

clkit_status norm_of_change(norms *self, const device_fields *on, double *norm)
{
    const term terms[] = {{&on->psi[on->current], &on->psi[on->previous]},
                          {&on->zeta[on->current], &on->zeta[on->previous]}};
    return norm_of(self, on, terms, on->task->equation == EQUATION_FLOW ? 2 : 1, norm);
}
