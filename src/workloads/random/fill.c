#include "workloads/random/fill.h"

#include "core/arithmetic.h"
#include "core/device.h"
#include <stdio.h>

enum {
    CPU_RUN_BLOCKS = 256,
    CPU_LANES = 16,
    MAX_LOOP_TURNS = 4096, /* For a work-item in one launch; some drivers end longer loops. */
    GPU_GROUPS_PER_COMPUTE_UNIT = 1 << 14
};

#define STREAMED_PIECE_BYTES (16 * MIB)
#define SHARED_PIECE_BYTES (256 * MIB)
#define DEVICE_PIECE_BYTES (4 * GIB)
/* Words of plain philox4x32 that a slow compute unit makes in about 100 ms. */
#define CPU_UNIT_LAUNCH_WORDS (32 * MIB)
#define GPU_UNIT_LAUNCH_WORDS (10 * MIB)
/* Keeps the kernels' counts within a uint, and their ids below 2^31. */
#define MAX_LAUNCH_ITEMS (UINT64_C(1) << 30)

/* How one kernel divides the work. */
typedef struct kernel_shape {
    const char *file;
    uint64_t item_values;
    uint64_t item_loop_turns;
    uint64_t repeats; /* How many work-items compute each block. */
    uint64_t preferred_local;
} kernel_shape;

static kernel_shape shape_of(const random_sequence *sequence, random_method method, bool for_cpu)
{
    uint64_t block_values = random_block_values(sequence);
    if (method == METHOD_SIMPLE) {
        return (kernel_shape){"random/simple.cl", 1, 1, block_values, 0};
    }
    if (for_cpu) {
        return (kernel_shape){"random/blocks_cpu.cl", CPU_RUN_BLOCKS * block_values,
                              CPU_RUN_BLOCKS / CPU_LANES, 1, 1};
    }
    return (kernel_shape){"random/blocks.cl", block_values, 1, 1, 0};
}

static clkit_status build(random_fill *self, clkit_context *context, const char *file)
{
    static const char *const distribution_macros[] = {"UNIFORM", "NORMAL", "INTEGERS", "BITS"};
    const random_sequence *sequence = self->sequence;
    REQUIRE(sequence->type != CLKIT_FLOAT64 || context->device->fp64, CLKIT_UNSUPPORTED,
            "%s has no double precision: use --type float32, or another --device",
            context->device->name);
    char options[160];
    snprintf(options, sizeof options,
             "-DVALUE=%s -DVALUE_BITS=%zu -DBLOCK_WORDS=%zu -DVALUE_WORDS=%zu -DRUN_BLOCKS=%d "
             "-D%s%s",
             type_cl_name(sequence->type), 8 * clkit_type_size(sequence->type),
             random_block_words(sequence), random_value_words(sequence), CPU_RUN_BLOCKS,
             distribution_macros[sequence->distribution],
             random_is_scaled(sequence) ? " -DSCALED" : "");
    return kernel_get(context, file, options, "fill", &self->kernel);
}

static uint64_t values_that_fit(const clkit_device *device, clkit_type type, bool streamed)
{
    uint64_t bytes = device->shares_host_memory ? SHARED_PIECE_BYTES : DEVICE_PIECE_BYTES;
    bytes = min_u64(streamed ? STREAMED_PIECE_BYTES : bytes, device->max_buffer_bytes);
    return min_u64(bytes, device->global_memory_bytes / 8) / clkit_type_size(type);
}

/* Keeps a launch short enough for a display's watchdog, and for an interrupt to be heard. */
static uint64_t values_in_time(const clkit_device *device, const random_sequence *sequence,
                               const kernel_shape *shape)
{
    uint64_t cost = random_value_words(sequence) * shape->repeats;
    if (sequence->engine == ENGINE_PHILOX4X64) {
        cost *= 2;
    }
    if (sequence->distribution == DISTRIBUTION_NORMAL && sequence->type == CLKIT_FLOAT64) {
        cost *= 8;
    }
    uint64_t words = device_is_cpu(device) ? CPU_UNIT_LAUNCH_WORDS : GPU_UNIT_LAUNCH_WORDS;
    return max_u64(device->compute_units, 1) * words / cost;
}

static clkit_status set_arguments(random_fill *self, uint64_t items, uint64_t first_block)
{
    const random_sequence *sequence = self->sequence;
    const double as_doubles[] = {sequence->shift, sequence->scale, sequence->ceiling};
    const uint64_t as_integers[] = {sequence->lowest, sequence->span, 0};
    float as_floats[COUNT_OF(as_doubles)];
    kernel_argument parameters[COUNT_OF(as_doubles)];
    for (size_t i = 0; i < COUNT_OF(parameters); i++) {
        if (sequence->type == CLKIT_FLOAT32) {
            as_floats[i] = (float)as_doubles[i];
            parameters[i] = (kernel_argument){sizeof(cl_float), &as_floats[i]};
        } else if (sequence->type == CLKIT_FLOAT64) {
            parameters[i] = (kernel_argument){sizeof(cl_double), &as_doubles[i]};
        } else {
            parameters[i] = (kernel_argument){sizeof(cl_ulong), &as_integers[i]};
        }
    }
    return KERNEL_SET_ARGUMENTS(self->kernel, ARG_BUFFER(self->piece), ARG(cl_uint, items),
                                ARG(cl_ulong, first_block), ARG(cl_ulong, sequence->seed),
                                ARG(cl_ulong, sequence->stream), parameters[0], parameters[1],
                                parameters[2]);
}

clkit_status random_fill_plan(random_fill *self, clkit_job *job, const random_sequence *sequence,
                              random_method method, uint64_t first, uint64_t count, bool streamed)
{
    const clkit_device *device = job->context->device;
    kernel_shape shape = shape_of(sequence, method, job->cpu_variant);
    self->sequence = sequence;
    self->item_values = shape.item_values;
    TRY(build(self, job->context, shape.file));

    uint64_t block_values = random_block_values(sequence);
    uint64_t wanted = round_up(first % block_values + max_u64(count, 1), block_values);
    uint64_t allowed = min_u64(values_that_fit(device, sequence->type, streamed),
                               values_in_time(device, sequence, &shape));
    uint64_t items = min_u64(divide_up(wanted, shape.item_values), allowed / shape.item_values);
    work_shape work = {.dimensions = 1,
                       .items = {min_u64(items, MAX_LAUNCH_ITEMS)},
                       .division = WORK_ITEMS_STRIDE,
                       .preferred_local = {shape.preferred_local},
                       .groups_per_compute_unit = GPU_GROUPS_PER_COMPUTE_UNIT};
    TRY(job_choose_geometry(job, &self->kernel->limits, &work, &self->sizes));

    uint64_t launched = min_u64(geometry_items(&self->sizes), work.items[0]);
    items = min_u64(work.items[0], launched * (MAX_LOOP_TURNS / shape.item_loop_turns));
    self->piece_values = items * shape.item_values;
    TRY(buffer_reserve(job->context, 1, &self->piece));
    TRY(set_arguments(self, 0, 0));
    return kernel_warm_up(self->kernel, &self->sizes);
}

clkit_status random_fill_reserve(random_fill *self)
{
    size_t bytes = self->piece_values * clkit_type_size(self->sequence->type);
    TRY(buffer_reserve(self->kernel->context, bytes, &self->piece));
    return buffer_zero(self->kernel->context, &self->piece, 0, bytes);
}

clkit_status random_fill_launch(random_fill *self, uint64_t first, uint64_t wanted, uint64_t *start,
                                uint64_t *made)
{
    uint64_t block_values = random_block_values(self->sequence);
    *start = first % block_values;
    *made = min_u64(wanted, self->piece_values - *start);
    TRY(set_arguments(self, divide_up(*start + *made, self->item_values), first / block_values));
    return kernel_launch(self->kernel, &self->sizes);
}

void random_fill_release(random_fill *self)
{
    buffer_release(&self->piece);
}
