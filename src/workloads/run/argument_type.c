/* An argument's element type: the kernel's own, or the one that the user names for a typedef. */
#include "workloads/run/run.h"

#include <inttypes.h>
#include <string.h>

/* What the compiler says of a type that the driver names but does not resolve. */
static clkit_status ask_compiler_for_size(run_state *self, const char *type_name, uint64_t *bytes)
{
    /* The answer comes back as a required group size, so nothing needs to be launched. */
    const char *source =
        run_keep(self,
                 "%s\nkernel __attribute__((reqd_work_group_size(sizeof(%s), 1, 1)))"
                 " void clkit_size_of_type(void) {}\n",
                 self->source.chars, type_name);
    const char *asked = settings_option(&self->job->settings, "build-options");
    const char *options = run_keep(self, "-w %s", asked ? asked : "");
    REQUIRE_MEMORY(source && options);
    program *built = NULL;
    kernel *probe = NULL;
    TRY(program_get(self->job->context, self->path, source, options, &built));
    TRY(program_get_kernel(built, "clkit_size_of_type", &probe));
    *bytes = probe->limits.required_local[0];
    return CLKIT_OK;
}

/* 0 where the type has no size, as void has none. */
static uint64_t size_of_type(run_state *self, const char *type_name)
{
    uint64_t bytes = 0;
    bool nameable = strcmp(type_name, "void") != 0 && !strpbrk(type_name, "([");
    return nameable && ask_compiler_for_size(self, type_name, &bytes) == CLKIT_OK ? bytes : 0;
}

static clkit_status refuse_unnamed(const argument *of, uint64_t bytes)
{
    const char *name = of->value->positional ? "" : of->name;
    const char *chars = of->value->chars;
    REQUIRE(bytes > 0, CLKIT_BAD_INPUT,
            "%s has the type %s, which the driver does not spell out: name it, as in %s:float32=%s",
            of->name, of->type_name, name, chars);
    const char *example = bytes == 8   ? "float64"
                          : bytes == 2 ? "int16"
                          : bytes == 1 ? "uint8"
                                       : "float32";
    phrase lanes = {""};
    if (bytes > 8 && bytes % 4 == 0) {
        lanes = quantity_describe(quantity_of_integer(bytes / 4));
    }
    return FAIL(CLKIT_BAD_INPUT,
                "%s has the type %s, of %" PRIu64 " bytes, which the driver does not spell out: "
                "name it, as in %s:%s%s%s=%s, or %s:bytes%" PRIu64 "=%s for a struct",
                of->name, of->type_name, bytes, name, example, *lanes.chars ? "x" : "", lanes.chars,
                chars, name, bytes, chars);
}

static clkit_status choose_for_typedef(run_state *self, argument *of)
{
    const given *value = of->value;
    uint64_t bytes = size_of_type(self, of->type_name);
    if (!value->type_name) {
        return refuse_unnamed(of, bytes);
    }
    element_of_named_type(value->type_name, &of->type);
    size_t named = element_bytes(&of->type);
    /* A buffer of structs may also be seen as their members, one after another. */
    bool as_members =
        of->space != SPACE_PRIVATE && bytes > 8 && bytes % named == 0 && !of->type.opaque;
    REQUIRE(bytes == 0 || bytes == named || as_members, CLKIT_BAD_INPUT,
            "%s: %s takes %zu bytes, but the kernel's %s takes %" PRIu64
            ": name a type of that size",
            value->word, value->type_name, named, of->type_name, bytes);
    return CLKIT_OK;
}

static clkit_status check_named_type(const argument *of)
{
    const given *value = of->value;
    element_type named = {0};
    element_of_named_type(value->type_name, &named);
    bool agrees = named.opaque ? element_bytes(&named) == element_bytes(&of->type)
                               : named.scalar == of->type.scalar && named.half == of->type.half &&
                                     (named.lanes == 1 || named.lanes == of->type.lanes);
    REQUIRE(agrees, CLKIT_BAD_INPUT, "%s: the kernel declares %s as %s: leave out \":%s\"",
            value->word, of->name, of->type_name, value->type_name);
    return CLKIT_OK;
}

clkit_status run_choose_type(run_state *self, argument *of)
{
    const clkit_device *device = self->job->context->device;
    const char *name = of->type_name;
    if (strcmp(name, "size_t") == 0) {
        name = device->address_bits == 32 ? "uint" : "ulong";
    }
    if (!element_of_kernel_type(name, &of->type)) {
        TRY(choose_for_typedef(self, of));
    } else if (of->value->type_name) {
        TRY(check_named_type(of));
    }
    REQUIRE(device->fp64 || of->type.scalar != CLKIT_FLOAT64, CLKIT_UNSUPPORTED,
            "%s is a double, but %s has no double precision (cl_khr_fp64): use float, or another "
            "--device",
            of->name, device->name);
    return CLKIT_OK;
}
