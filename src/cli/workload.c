/* The command of every workload: `clkit nqueens`, `clkit colsum` and the rest. */
#include "cli/command.h"
#include "cli/console.h"
#include "cli/progress.h"
#include "cli/units.h"
#include <stdio.h>

static const clkit_option EXPLAIN_OPTION = {"explain", 0, NULL,
                                            "show the device's limits, and how G and L followed"};
static const clkit_option *const PROGRAM_OPTIONS[] = {&DEVICE_OPTION, &EXPLAIN_OPTION,
                                                      &KERNEL_DIR_OPTION, &JSON_OPTION, NULL};

static bool is_program_option(const clkit_option *option)
{
    const clkit_option *const *each = PROGRAM_OPTIONS;
    while (*each && *each != option) {
        each++;
    }
    return *each != NULL;
}

static clkit_status make_job(const char *workload, const command_line *line, clkit_job **job)
{
    clkit_status status = clkit_job_new(workload, job);
    for (size_t i = 0; i < line->count && status == CLKIT_OK; i++) {
        const word *typed = &line->words[i];
        if (!typed->option) {
            status = clkit_job_add_argument(*job, typed->value);
        } else if (!is_program_option(typed->option)) {
            status = clkit_job_set_option(*job, typed->option->name, typed->value);
        }
    }
    return status == CLKIT_OK ? clkit_job_validate(*job) : status;
}

static void print_sizes(const char *label, size_t dimensions, const size_t *sizes)
{
    for (size_t i = 0; i < dimensions; i++) {
        fprintf(stderr, "%s%zu", i ? "x" : label, sizes[i]);
    }
}

static void print_summary(const clkit_report *report, const clkit_device *device)
{
    fprintf(stderr, "device   %s (%s)\nmethod   %s", device->name, device->type, report->method);
    print_sizes(", G=", report->dimensions, report->global);
    print_sizes(", L=", report->dimensions, report->local);
    fprintf(stderr, "\ncompute  %s", format_seconds(report->compute_seconds).chars);
    if (report->work_unit && report->work > 0) {
        fprintf(stderr, ", %s",
                format_rate(report->work / report->compute_seconds, report->work_unit).chars);
    }
    fprintf(stderr, " (build %s, transfer %s, total %s)\n",
            format_seconds(report->build_seconds).chars,
            format_seconds(report->transfer_seconds).chars,
            format_seconds(report->total_seconds).chars);
    if (report->verified) {
        double speed_up = report->reference_seconds / report->compute_seconds;
        fprintf(stderr, "verified against the serial reference (%s): speed-up %.*f\n",
                format_seconds(report->reference_seconds).chars, speed_up < 10 ? 2 : 1, speed_up);
    }
    if (report->verified && report->reference_note) {
        fprintf(stderr, "         %s\n", report->reference_note);
    }
    if (report->profile) {
        fputs(report->profile, stderr);
    }
}

static int run_job(clkit_job *job, clkit_context *context, const command_line *line)
{
    bool as_json = command_line_has(line, &JSON_OPTION);
    clkit_run_options options = CLKIT_RUN_OPTIONS;
    options.write = as_json ? NULL : console_write;
    options.progress = console_progress;
    clkit_status status = clkit_job_run(job, context, &options);
    progress_clear();
    console_flush();

    const clkit_report *report = clkit_job_report(job);
    if (command_line_has(line, &EXPLAIN_OPTION) && report->explanation) {
        fputs(report->explanation, stderr);
    }
    if (status == CLKIT_OK) {
        print_summary(report, clkit_context_device(context));
    }
    if (as_json) {
        char *json = NULL;
        clkit_status written = clkit_job_new_json(job, &json);
        status = written == CLKIT_OK ? status : written;
        console_print_json(json);
    }
    return console_report(status);
}

static int run_workload(const command *self, const command_line *line)
{
    clkit_job *job = NULL;
    clkit_context *context = NULL;
    clkit_status status = make_job(self->about.name, line, &job);
    if (status == CLKIT_OK) {
        status = open_context(line, &context);
    }
    int exit_status = status == CLKIT_OK ? run_job(job, context, line) : console_report(status);
    clkit_job_free(job);
    clkit_context_free(context);
    return exit_status;
}

command workload_command(const clkit_workload *workload)
{
    return (command){*workload, workload, PROGRAM_OPTIONS, run_workload};
}
