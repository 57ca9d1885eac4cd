#include "job/worker/protocol.h"

#include "job/job_own.h"

/* Only the fields that these tables name cross, so a struct's new field needs an entry. */
// clang-format off
#define F(member) WIRE_FIELD(RECORD, member)
#define RECORD request
static const wire_field REQUEST[] = {
    F(device), F(kernel_dir), F(workload), F(prints), F(fingerprinting), F(allows_rounding),
    F(mutes_kernels), F(follows_unset_values), {0}};
#undef RECORD
#define RECORD event
static const wire_field EVENT[] = {
    F(kind), F(text), F(done), F(total), F(size), F(reached), F(status), {0}};
#undef RECORD
#define RECORD clkit_device
static const wire_field DEVICE[] = {
    F(index), F(name), F(type), F(platform), F(driver), F(version), F(compute_units), F(clock_mhz),
    F(address_bits), F(max_work_group_size), F(max_work_item_sizes), F(local_memory_bytes),
    F(global_memory_bytes), F(max_buffer_bytes), F(max_constant_buffer_bytes),
    F(printf_buffer_bytes), F(fp64), F(int64_atomics), F(shares_host_memory), F(pci_address),
    F(vendor_id), F(execution_units), {0}};
#undef RECORD
#define RECORD clkit_report
static const wire_field REPORT[] = {
    F(method), F(dimensions), F(global), F(local), F(explanation), F(build_seconds),
    F(transfer_seconds), F(compute_seconds), F(total_seconds), F(work), F(work_unit), F(verified),
    F(reference_seconds), F(reference_note), F(profile), F(kernel), F(tuned), F(flops), F(bytes),
    F(device_seconds), {0}};
#undef RECORD
#define RECORD clkit_job
static const wire_field JOB[] = {
    F(division), F(verifying), F(leaves_state), F(local_facts), F(spared_seconds), {0}};
#undef RECORD
#define RECORD result
static const wire_field RESULT[] = {
    F(name), F(kind), F(text), F(text_count), {0}};
#undef RECORD
#define RECORD number
static const wire_field NUMBER[] = {
    F(kind), F(as_unsigned), {0}};
#undef RECORD
#define RECORD clkit_array
static const wire_field ARRAY[] = {
    F(type), F(rank), F(shape), {0}};
#undef RECORD
// clang-format on

void wire_request(wire *message, request *self)
{
    wire_fields(message, self, REQUEST);
}

void wire_event(wire *message, event *self)
{
    wire_fields(message, self, EVENT);
    wire_bytes(message, &self->bytes, self->size);
}

void wire_device(wire *message, clkit_device *self)
{
    wire_fields(message, self, DEVICE);
}

void wire_put_settings(wire *message, const settings *from)
{
    size_t count = wire_count(message, from->count);
    for (size_t i = 0; i < count; i++) {
        const char *name = from->entries[i].option ? from->entries[i].option->name : NULL;
        const char *value = from->entries[i].value;
        wire_string(message, &name);
        wire_string(message, &value);
    }
}

clkit_status wire_take_settings(wire *message, const workload *of, settings *to)
{
    size_t count = wire_count(message, 0);
    for (size_t i = 0; i < count && !message->bytes.failed; i++) {
        const char *name = NULL;
        const char *value = NULL;
        wire_string(message, &name);
        wire_string(message, &value);
        const clkit_option *option = name ? workload_find_option(of, name) : NULL;
        REQUIRE(option || !name, CLKIT_BAD_INPUT,
                "the worker knows no option --%s: name a clkit program of this release", name);
        TRY(settings_append(to, option, value));
    }
    return text_status(&message->bytes);
}

/* Carries whether a part is there. Returns the sender's, the room for it, or NULL. */
static void *wire_part(wire *message, const void *part, size_t count, size_t size)
{
    bool present = wire_count(message, part != NULL);
    return present && message->reading ? wire_allocate(message, count, size) : (void *)part;
}

static void wire_result(wire *message, result *self)
{
    wire_fields(message, self, RESULT);
    wire_fields(message, &self->number, NUMBER);
    const char **texts = wire_part(message, self->texts, self->text_count, sizeof *texts);
    for (size_t i = 0; texts && i < self->text_count; i++) {
        wire_string(message, &texts[i]);
    }
    clkit_array *array = wire_part(message, self->array, 1, sizeof *array);
    if (array) {
        wire_fields(message, array, ARRAY);
        wire_bytes(message, (const void **)&array->data, array_bytes(array));
    }
    size_t count = array ? clkit_array_count(array) : 0;
    number *numbers = wire_part(message, self->numbers, count, sizeof *numbers);
    for (size_t i = 0; numbers && i < count; i++) {
        wire_fields(message, &numbers[i], NUMBER);
    }
    self->texts = texts;
    self->array = array;
    self->numbers = numbers;
}

/* A 1 goes before each, and a 0 after the last. */
static void put_results(wire *message, results *from)
{
    for (size_t i = 0; i < from->count; i++) {
        if (from->entries[i].kind != RESULT_BULK) {
            wire_count(message, 1);
            wire_result(message, &from->entries[i]);
        }
    }
    wire_count(message, 0);
}

void wire_put_outcome(wire *message, clkit_job *from)
{
    clkit_report report = from->report;
    report.explanation = from->explanation.chars;
    clkit_device device = from->own->device ? *from->own->device : (clkit_device){0};
    wire_fields(message, &report, REPORT);
    wire_fields(message, &device, DEVICE);
    wire_fields(message, from, JOB);
    put_results(message, &from->results);
    put_results(message, &from->own->fingerprints);
}

static void take_results(wire *message, results *to)
{
    while (wire_count(message, 0)) {
        result entry = {0};
        wire_result(message, &entry);
        results_add(to, entry);
    }
    message->bytes.failed |= to->failed;
}

clkit_status wire_take_outcome(wire *message, clkit_job *to)
{
    job_forget_run(to);
    wire *kept = &to->own->remote;
    *kept = *message;
    *message = (wire){0};
    wire_fields(kept, &to->report, REPORT);
    wire_fields(kept, &to->own->remote_device, DEVICE);
    to->own->device = &to->own->remote_device;
    wire_fields(kept, to, JOB);
    take_results(kept, &to->results);
    take_results(kept, &to->own->fingerprints);
    clkit_status status = text_status(&kept->bytes);
    if (status != CLKIT_OK) {
        job_forget_run(to);
    }
    return status;
}
