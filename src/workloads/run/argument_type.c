/* An argument's element type: the kernel's own, or the one that the user names for a struct. */
#include "workloads/run/run.h"

#include <inttypes.h>
#include <string.h>

clkit_status run_declared_type(run_state *self, const argument *of, probed_type *declared)
{
    *declared = (probed_type){0};
    declared->known = element_of_kernel_type(of->type_name, &declared->type);
    if (declared->known) {
        declared->bytes = element_bytes(&declared->type);
        return CLKIT_OK;
    }
    const char *asked = settings_option(&self->job->settings, "build-options");
    const char *options = run_keep(self, "-w %s", asked ? asked : "");
    REQUIRE_MEMORY(options);
    return type_probe(self->job->context, self->source.chars, options, of->type_name, declared);
}

static clkit_status refuse_unnamed(const argument *of, uint64_t bytes)
{
    const char *name = of->value->positional ? "" : of->name;
    const char *chars = of->value->chars;
    REQUIRE(bytes > 0, CLKIT_BAD_INPUT,
            "%s has the type %s, whose elements are not known: name them, as in %s:float32=%s",
            of->name, of->type_name, name, chars);
    return FAIL(CLKIT_BAD_INPUT,
                "%s has the type %s, whose members are not known: write %s:bytes%" PRIu64
                "=%s, or name their type if they are all alike, as in %s:float32=%s",
                of->name, of->type_name, name, bytes, chars, name, chars);
}

static clkit_status take_named_type(argument *of, uint64_t declared)
{
    const given *value = of->value;
    element_of_named_type(value->type_name, &of->type);
    size_t named = element_bytes(&of->type);
    bool as_members = !of->type.opaque && of->type.lanes == 1 && declared % named == 0;
    REQUIRE(declared == 0 || declared == named || as_members, CLKIT_BAD_INPUT,
            "%s: %s takes %zu bytes, but the kernel's %s takes %" PRIu64
            ": name a type of that size",
            value->word, value->type_name, named, of->type_name, declared);
    /* A struct of like members is a vector of them. */
    if (as_members && declared > 0) {
        of->type.lanes = of->type.stored_lanes = declared / named;
    }
    return CLKIT_OK;
}

static clkit_status check_named_type(const argument *of)
{
    const given *value = of->value;
    element_type named = {0};
    element_of_named_type(value->type_name, &named);
    bool same_size = element_bytes(&named) == element_bytes(&of->type);
    bool same_lanes = named.scalar == of->type.scalar && named.half == of->type.half &&
                      (named.lanes == 1 || named.lanes == of->type.lanes || same_size);
    REQUIRE(named.opaque ? same_size : same_lanes, CLKIT_BAD_INPUT,
            "%s: the kernel declares %s as %s, which holds %s: leave out \":%s\"", value->word,
            of->name, of->type_name, element_describe_lane(&of->type).chars, value->type_name);
    return CLKIT_OK;
}

clkit_status run_choose_type(run_state *self, argument *of)
{
    const clkit_device *device = self->job->context->device;
    probed_type declared;
    TRY(run_declared_type(self, of, &declared));
    of->type = declared.type;
    if (of->value->type_name) {
        TRY(declared.known ? check_named_type(of) : take_named_type(of, declared.bytes));
    } else if (!declared.known) {
        return refuse_unnamed(of, declared.bytes);
    }
    REQUIRE(device->fp64 || of->type.scalar != CLKIT_FLOAT64, CLKIT_UNSUPPORTED,
            "%s is a double, but %s has no double precision (cl_khr_fp64): use float, or another "
            "--device",
            of->name, device->name);
    return CLKIT_OK;
}
