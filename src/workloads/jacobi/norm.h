/* Sums of squares on the device, by the fixed tree of cl/jacobi/norm.cl. */
#ifndef WORKLOADS_JACOBI_NORM_H
#define WORKLOADS_JACOBI_NORM_H

#include "workloads/jacobi/device_fields.h"

enum { NORM_FAN_IN = 64, MAX_NORM_LISTS = 1024 };

/* Starts zeroed. */
typedef struct norms {
    clkit_context *context;
    clkit_type type;
    kernel *sum_squares, *fold;
    geometry sum_sizes, fold_sizes;
    buffer sums[2];
} norms;

/* The most sums that the tree's first level holds. */
size_t norm_sum_count(const problem *task);

clkit_status norms_plan(norms *self, clkit_context *context, const problem *task, clkit_type type);
/* Plans only what the functions on lists need. */
clkit_status norms_plan_lists(norms *self, clkit_context *context, clkit_type type);
void norms_release(norms *self);

/* Of the current fields, boundary included, leaving out a fixed source. */
clkit_status norm_of_fields(norms *self, const device_fields *on, double *norm);
clkit_status norm_of_source(norms *self, const device_fields *on, double *norm);
/* Of the current fields less the previous ones. */
clkit_status norm_of_change(norms *self, const device_fields *on, double *norm);

/* Makes room in `sums[0]` for a kernel to write `lists` lists of squares, each `length` long. */
clkit_status norms_reserve_lists(norms *self, size_t lists, size_t length);
/* The same, zeroed, for a kernel that adds to them. */
clkit_status norms_clear_lists(norms *self, size_t lists, size_t length);
/* The root of each list's total. */
clkit_status norms_of_lists(norms *self, size_t lists, size_t length, double *roots);

#endif
