#include "workloads/run/witness.h"

#include "base/arithmetic.h"
#include "pipeline/reading.h"
#include "runtime/kernel.h"
#include "runtime/queue.h"
#include <stdlib.h>
#include <string.h>

enum { BYTES_PER_ITEM = 16, MEMORY_SHARE = 8 };
static const char HASH_CLAIM[] = "hash";

/* Of one buffer. */
typedef struct witness {
    text name;
    text claim; /* Empty unless `copy` holds a result that passed it. */
    clkit_buffer copy;
    element_type type; /* As another type, the same bytes are other numbers. */
    size_t bytes;
    uint64_t hash;
    double fetch_seconds;
    clkit_array *first_result;
    uint64_t first_hash;
    struct witness *next;
} witness;

void witnesses_release(witnesses *self)
{
    while (self->first) {
        witness *gone = self->first;
        self->first = gone->next;
        text_release(&gone->name);
        text_release(&gone->claim);
        buffer_release(&gone->copy);
        clkit_array_free(gone->first_result);
        free(gone);
    }
    buffer_release(&self->flag);
    text_release(&self->problem);
}

clkit_status witnesses_begin(witnesses *self, const char *problem)
{
    if (!self->problem.chars || strcmp(self->problem.chars, problem) != 0) {
        witnesses_release(self);
        text_printf(&self->problem, "%s", problem);
    }
    return text_status(&self->problem);
}

static clkit_status find(witnesses *self, const resource *of, witness **found)
{
    for (*found = self->first; *found; *found = (*found)->next) {
        if ((*found)->name.chars && strcmp((*found)->name.chars, of->name) == 0) {
            return CLKIT_OK;
        }
    }
    REQUIRE_MEMORY(*found = calloc(1, sizeof **found));
    (*found)->next = self->first;
    self->first = *found;
    text_printf(&(*found)->name, "%s", of->name);
    return text_status(&(*found)->name);
}

static clkit_status compare_on_device(witnesses *self, const witness *with,
                                      const clkit_buffer *buffer, bool *same)
{
    clkit_context *context = buffer->context;
    clkit_kernel *differ = NULL;
    TRY(kernel_get(context, "run/differ.cl", "", "differ", &differ));
    geometry sizes;
    TRY(kernel_choose_geometry(differ, &(work_shape){1, {divide_up(with->bytes, BYTES_PER_ITEM)}},
                               &sizes));
    cl_uint flag = 0;
    TRY(buffer_reserve(context, sizeof flag, &self->flag));
    TRY(buffer_zero(context, &self->flag, 0, sizeof flag));
    TRY(KERNEL_SET_ARGUMENTS(differ, ARG_BUFFER(*buffer), ARG_BUFFER(with->copy),
                             ARG(cl_ulong, with->bytes), ARG_BUFFER(self->flag)));
    TRY(kernel_launch(differ, &sizes));
    TRY(buffer_read(context, &self->flag, 0, sizeof flag, &flag));
    *same = flag == 0;
    return CLKIT_OK;
}

clkit_status witness_recall(witnesses *self, resource *of, const char *claim, bool *passed)
{
    *passed = false;
    if (!self->on_device || of->held->is_fetched) {
        return resource_fetch(of);
    }
    witness *known = NULL;
    TRY(find(self, of, &known));
    const clkit_buffer *buffer = of->held->buffer;
    if (known->claim.chars && strcmp(known->claim.chars, claim) == 0 &&
        element_same(&known->type, &of->type) && known->bytes == resource_bytes(of) &&
        !buffer->image) {
        TRY(compare_on_device(self, known, buffer, passed));
    }
    /* A real run would fetch it, and the speed-up with transfers must count that. */
    double *transferred = &buffer->context->watch.seconds[PHASE_TRANSFER];
    if (*passed) {
        *transferred += known->fetch_seconds;
        buffer->context->watch.spared_seconds += known->fetch_seconds;
        return CLKIT_OK;
    }
    double before = *transferred;
    TRY(resource_fetch(of));
    known->fetch_seconds = *transferred - before;
    return CLKIT_OK;
}

clkit_status witness_record(witnesses *self, const resource *of, const char *claim)
{
    clkit_context *context = of->held->buffer->context;
    size_t bytes = resource_bytes(of);
    if (!self->on_device || !element_is_plain(&of->type) ||
        bytes > context->device->global_memory_bytes / MEMORY_SHARE) {
        return CLKIT_OK;
    }
    witness *known = NULL;
    TRY(find(self, of, &known));
    text_release(&known->claim);
    TRY(buffer_reserve(context, bytes, &known->copy));
    TRY(buffer_write(context, &known->copy, 0, bytes, resource_array(of)->data));
    known->type = of->type;
    known->bytes = bytes;
    text_printf(&known->claim, "%s", claim);
    return text_status(&known->claim);
}

static clkit_status hash_on_host(witness *self, const clkit_array *found, tolerances allowed)
{
    if (self->first_result && compare_reals_are_near(found, self->first_result, allowed)) {
        self->hash = self->first_hash;
        return CLKIT_OK;
    }
    self->hash = reading_hash(found);
    if (!self->first_result && type_is_float(found->type)) {
        TRY(clkit_array_new(found->type, found->rank, found->shape, &self->first_result));
        memcpy(self->first_result->data, found->data, array_bytes(found));
        self->first_hash = self->hash;
    }
    return CLKIT_OK;
}

clkit_status witness_hash(witnesses *self, resource *of, tolerances allowed, uint64_t *hash)
{
    if (!self->allows_rounding) {
        TRY(resource_fetch(of));
        *hash = reading_hash(resource_array(of));
        return CLKIT_OK;
    }
    witness *known = NULL;
    bool passed = false;
    TRY(find(self, of, &known));
    TRY(witness_recall(self, of, HASH_CLAIM, &passed));
    if (!passed) {
        text_release(&known->claim);
        TRY(hash_on_host(known, resource_array(of), allowed));
        TRY(witness_record(self, of, HASH_CLAIM));
    }
    *hash = known->hash;
    return CLKIT_OK;
}
