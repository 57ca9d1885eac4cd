/* Compiles the user's file and finds the kernels that the command names. */
#include "workloads/run/run.h"

#include "core/cl_error.h"
#include "core/source.h"
#include "workloads/run/source_scan.h"
#include <string.h>

/* A value that is just a name from --let stands for its number, so that one name can steer both
   the kernel and its sizes. */
static clkit_status append_macro_value(run_state *self, const char *chars)
{
    for (setting_cursor at = {0}; run_next_setting(self, "let", &at);) {
        if (is_same_name(at.value, identifier_length(at.value), chars)) {
            scope names = run_scope(self, 0);
            quantity value = {0};
            TRY(expression_number("-D", chars, &names, &value));
            text_printf(&self->source, " %s\n", quantity_describe(value).chars);
            return CLKIT_OK;
        }
    }
    text_printf(&self->source, " %s\n", chars);
    return CLKIT_OK;
}

/* They go into the source, since drivers split their options at spaces, each in its own way. */
static clkit_status append_macros(run_state *self)
{
    for (setting_cursor at = {0}; run_next_setting(self, "define", &at);) {
        const char *word = at.value;
        int length = (int)identifier_length(word);
        REQUIRE(length > 0 && (!word[length] || strchr("=(", word[length])) &&
                    !strpbrk(word, "\r\n") && word[strlen(word) - 1] != '\\',
                CLKIT_BAD_INPUT, "-D is \"%s\", but takes NAME or NAME=VALUE, on one line", word);
        const char *equals = strchr(word, '=');
        text_printf(&self->source, "#undef %.*s\n#line 1 \"-D\"\n#define %.*s", length, word,
                    (int)strcspn(word, "="), word);
        TRY(append_macro_value(self, equals ? equals + 1 : "1"));
    }
    return text_status(&self->source);
}

static clkit_status explain_compile_error(run_state *self)
{
    for (setting_cursor at = {0}; run_next_setting(self, "define", &at);) {
        const char *name = run_keep(self, "%.*s", (int)identifier_length(at.value), at.value);
        REQUIRE_MEMORY(name);
        REQUIRE(!source_has_parameter(self->source.chars, name), CLKIT_COMPILE_ERROR,
                "-D %s also replaces the argument called %s in %s, which then does not compile: "
                "-D is for the compiler, so use --let %s",
                at.value, name, self->path, at.value);
    }
    const clkit_device *device = self->job->context->device;
    const char *log = clkit_error_message();
    REQUIRE(device->fp64 || !(strstr(log, "'double") || strstr(log, "fp64")), CLKIT_UNSUPPORTED,
            "%s has no double precision (cl_khr_fp64): use float, or another --device\n%s",
            device->name, log);
    return CLKIT_COMPILE_ERROR;
}

static clkit_status pass_on_warnings(const run_state *self, const program *built)
{
    text log = {0};
    program_append_log(built, self->source.chars, &log);
    clkit_status status = text_status(&log);
    if (log.chars && strstr(log.chars, "warning: ")) {
        context_notice(self->job->context, "%s compiles with warnings:\n%s", self->path, log.chars);
    }
    text_release(&log);
    return status;
}

static clkit_status compile(run_state *self, program **built)
{
    clkit_context *context = self->job->context;
    TRY(append_macros(self));
    TRY(source_load_file(context->kernel_dir, self->path, &self->source));
    source_plain_spaces(self->source.chars);
    const char *asked = settings_option(&self->job->settings, "build-options");
    asked = asked ? asked : "";
    /* The standard's default. NVIDIA's own is a dialect that refuses some of OpenCL C 1.2. */
    const char *version = strstr(asked, "-cl-std") ? "" : "-cl-std=CL1.2 ";
    const char *options = run_keep(self, "%s-cl-kernel-arg-info %s", version, asked);
    REQUIRE_MEMORY(options);
    TRY(job_enter_phase(self->job, PHASE_BUILD));
    clkit_status status = program_get(context, self->path, self->source.chars, options, built);
    TRY(status == CLKIT_COMPILE_ERROR ? explain_compile_error(self) : status);
    return pass_on_warnings(self, *built);
}

typedef struct kernel_list {
    char **names; /* As the driver has them. */
    size_t count;
    const char *shown; /* "a, b, c" */
} kernel_list;

static clkit_status split_names(run_state *self, char *joined, size_t most, kernel_list *list)
{
    REQUIRE_MEMORY(list->names = run_allocate(self, most, sizeof *list->names));
    text shown = {0};
    char *rest = NULL;
    for (char *name = strtok_r(joined, ";", &rest); name && list->count < most;
         name = strtok_r(NULL, ";", &rest)) {
        text_printf(&shown, "%s%s", list->count ? ", " : "", name_as_written(name));
        list->names[list->count++] = name;
    }
    list->shown = shown.chars ? run_keep(self, "%s", shown.chars) : NULL;
    text_release(&shown);
    REQUIRE_MEMORY(list->shown);
    return CLKIT_OK;
}

static clkit_status list_kernels(run_state *self, const program *built, kernel_list *list)
{
    size_t count = 0;
    size_t bytes = 0;
    TRY(cl_check(
        clGetProgramInfo(built->handle, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL),
        "count the kernels"));
    REQUIRE(count > 0, CLKIT_BAD_INPUT,
            "%s holds no kernel: start one with `kernel void NAME(...)`", self->path);
    TRY(cl_check(clGetProgramInfo(built->handle, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &bytes),
                 "list the kernels"));
    char *joined = run_allocate(self, bytes + 1, 1);
    REQUIRE_MEMORY(joined);
    TRY(cl_check(clGetProgramInfo(built->handle, CL_PROGRAM_KERNEL_NAMES, bytes, joined, NULL),
                 "list the kernels"));
    return split_names(self, joined, count, list);
}

static clkit_status find_kernel(run_state *self, program *built, const kernel_list *list, stage *of)
{
    REQUIRE(of->kernel_name || list->count == 1, CLKIT_BAD_INPUT,
            "%s holds several kernels (%s): choose one with --kernel NAME", self->path,
            list->shown);
    of->kernel_name = of->kernel_name ? of->kernel_name : list->shown;
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(name_as_written(list->names[i]), of->kernel_name) == 0) {
            TRY(program_get_kernel(built, list->names[i], &of->kernel));
            TRY(source_dimensions_read(self->source.chars, of->kernel_name, &of->dimensions_read));
            return run_read_signature(self, of);
        }
    }
    return FAIL(CLKIT_BAD_INPUT, "%s has no kernel called \"%s\": choose from %s", self->path,
                of->kernel_name, list->shown);
}

clkit_status run_build(run_state *self)
{
    program *built = NULL;
    kernel_list list = {0};
    TRY(compile(self, &built));
    TRY(list_kernels(self, built, &list));
    self->prints = source_mentions(self->source.chars, "printf");
    for (size_t i = 0; i < self->stage_count; i++) {
        TRY(find_kernel(self, built, &list, &self->stages[i]));
    }
    return CLKIT_OK;
}
