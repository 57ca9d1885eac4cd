#include "workloads/run/type_probe.h"

#include "core/arithmetic.h"
#include "core/program.h"
#include <string.h>

static const size_t LANES[] = {1, 2, 3, 4, 8, 16};

/* Candidates are numbered from 0 through every scalar type at every width. */
static void append_candidate(text *into, size_t candidate)
{
    size_t lanes = LANES[candidate % COUNT_OF(LANES)];
    text_printf(into, "%s", type_cl_name((clkit_type)(candidate / COUNT_OF(LANES))));
    if (lanes > 1) {
        text_printf(into, "%zu", lanes);
    }
}

/* The comparison is Clang's, on which nearly every driver is built; others tell only the size. */
static void append_probe(text *source, const char *type_name, size_t candidates)
{
    text_printf(source,
                "\nkernel void clkit_probe(global uint *clkit_answer) {\n"
                "clkit_answer[0] = sizeof(%s); clkit_answer[1] = %zu;\n#ifdef __clang__\n",
                type_name, candidates);
    for (size_t i = 0; i < candidates; i++) {
        text_printf(source, "if (__builtin_types_compatible_p(%s, ", type_name);
        append_candidate(source, i);
        text_printf(source, ")) clkit_answer[1] = %zu;\n", i);
    }
    text_printf(source, "#endif\n}\n");
}

static clkit_status launch_probe(program *built, buffer *memory, cl_uint answer[2])
{
    const geometry single = {1, {1, 1, 1}, {1, 1, 1}};
    kernel *probe = NULL;
    TRY(program_get_kernel(built, "clkit_probe", &probe));
    TRY(buffer_reserve(built->context, 2 * sizeof *answer, memory));
    TRY(KERNEL_SET_ARGUMENTS(probe, ARG_BUFFER(*memory)));
    TRY(kernel_launch(probe, &single));
    kernels_take_profile(built->context, NULL);
    return buffer_read(built->context, memory, 0, 2 * sizeof *answer, answer);
}

static clkit_status read_answer(program *built, size_t candidates, probed_type *found)
{
    cl_uint answer[2] = {0};
    buffer memory = {0};
    clkit_status status = launch_probe(built, &memory, answer);
    buffer_release(&memory);
    TRY(status);
    found->bytes = answer[0];
    if (answer[1] < candidates) {
        text name = {0};
        append_candidate(&name, answer[1]);
        TRY(text_status(&name));
        found->known = element_of_kernel_type(name.chars, &found->type);
        text_release(&name);
    }
    return CLKIT_OK;
}

clkit_status type_probe(clkit_context *context, const char *source, const char *options,
                        const char *type_name, probed_type *found)
{
    *found = (probed_type){0};
    if (strcmp(type_name, "void") == 0 || strpbrk(type_name, "([")) {
        return CLKIT_OK;
    }
    /* Double is the last type. */
    size_t candidates = (TYPE_COUNT - !context->device->fp64) * COUNT_OF(LANES);
    text probe = {0};
    text_printf(&probe, "%s", source);
    append_probe(&probe, type_name, candidates);
    program *built = NULL;
    clkit_status status = text_status(&probe);
    if (status == CLKIT_OK) {
        status = program_get(context, type_name, probe.chars, options, &built);
    }
    text_release(&probe);
    if (status == CLKIT_OK) {
        return read_answer(built, candidates, found);
    }
    return status == CLKIT_COMPILE_ERROR ? CLKIT_OK : status;
}
