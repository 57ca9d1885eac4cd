/* Making a job and reading its settings. */
#include "job/job_own.h"

#include "base/parse.h"
#include "job/table_input.h"
#include <stdlib.h>
#include <string.h>

const char *const VARIANTS[] = {[GPU_VARIANT] = "gpu", [CPU_VARIANT] = "cpu", NULL};

clkit_status clkit_job_new(const char *workload_name, clkit_job **job)
{
    REQUIRE_GIVEN(job);
    *job = NULL;
    REQUIRE_GIVEN(workload_name);
    const workload *found = NULL;
    TRY(workload_find(workload_name, &found));
    struct {
        clkit_job shown;
        job_own own;
    } *made = calloc(1, sizeof *made);
    REQUIRE_MEMORY(made);
    made->shown = (clkit_job){found, .own = &made->own};
    *job = &made->shown;
    return CLKIT_OK;
}

void job_forget_run(clkit_job *job)
{
    results_release(&job->results);
    results_release(&job->own->fingerprints);
    text_release(&job->explanation);
    text_release(&job->own->profile);
    text_release(&job->own->rounding_notice);
    text_release(&job->own->failure);
    text_release(&job->shortfall);
    job->report = (clkit_report){0};
    job->demand = job->spared_seconds = 0;
    job->local_facts = (local_facts){0};
    wire_release(&job->own->remote);
}

void job_forget_state(clkit_job *job)
{
    job_forget_run(job);
    if (job->own->state && job->workload->release) {
        job->workload->release(job->own->state);
    }
    free(job->own->state);
    job->own->state = NULL;
    job->own->configured = job->own->prepared = job->own->launches_too_often = false;
    clkit_context_free(job->context);
    job->context = NULL;
}

void job_forget_settings(clkit_job *job)
{
    if (!job->own->state || !job->workload->forget_settings) {
        job_forget_state(job);
        return;
    }
    job_forget_run(job);
    job->workload->forget_settings(job->own->state);
    job->own->configured = job->own->prepared = false;
}

void clkit_job_free(clkit_job *job)
{
    if (!job) {
        return;
    }
    job_forget_state(job);
    settings_release(&job->settings);
    bound_arrays_free(job->own->arrays);
    free(job);
}

void job_take_settings(clkit_job *job, settings *wanted)
{
    if (!settings_take(&job->settings, wanted)) {
        job_forget_settings(job);
    }
}

/* Until the first run, the settings are a command line: every word of it is judged, and counts in
   a tuning's key. From then on a value replaces its forerunner, so a loop of runs piles none up. */
static clkit_status store(clkit_job *job, const clkit_option *option, const char *value)
{
    unsigned traits = option ? option_traits(option) : job->workload->argument_traits;
    if (!(traits & OPTION_HOW_TO_RUN)) {
        job_forget_settings(job);
    }
    return job->own->has_run ? settings_replace(&job->settings, option, traits, value)
                             : settings_append(&job->settings, option, value);
}

clkit_status clkit_job_add_argument(clkit_job *job, const char *chars)
{
    REQUIRE_GIVEN(job);
    REQUIRE_GIVEN(chars);
    return store(job, NULL, chars);
}

clkit_status clkit_job_set_option(clkit_job *job, const char *name, const char *value)
{
    REQUIRE_GIVEN(job);
    REQUIRE_GIVEN(name);
    const char *command = job->workload->about.name;
    const clkit_option *option = workload_find_option(job->workload, name);
    REQUIRE(option, CLKIT_BAD_INPUT, "%s has no option --%s: see `clkit %s --help-all`", command,
            name, command);
    REQUIRE(value || !option->value, CLKIT_BAD_INPUT, "--%s needs a value: --%s %s", name, name,
            option->value);
    REQUIRE(!value || option->value, CLKIT_BAD_INPUT, "--%s takes no value, but was given \"%s\"",
            name, value);
    return store(job, option, value);
}

clkit_status clkit_job_set_team(clkit_job *job, clkit_team *team)
{
    REQUIRE_GIVEN(job);
    REQUIRE(!team || job->workload->shares_work, CLKIT_BAD_INPUT,
            "%s cannot share its work among ranks: run it with clkit", job->workload->about.name);
    job->team = team;
    return CLKIT_OK;
}

clkit_status job_expect_arguments(const clkit_job *job, size_t least, size_t most)
{
    const clkit_workload *about = &job->workload->about;
    size_t count = settings_argument_count(&job->settings);
    REQUIRE(count >= least, CLKIT_BAD_INPUT,
            "an argument is missing: the usage is `clkit %s %s`, as in `%s`", about->name,
            about->arguments, about->example);
    REQUIRE(count <= most, CLKIT_BAD_INPUT,
            "\"%s\" is one argument too many: the usage is `clkit %s %s`",
            settings_argument(&job->settings, most), about->name, about->arguments);
    return CLKIT_OK;
}

static const char *tuning_value(const clkit_job *job, const char *name)
{
    const char *value = settings_option(&job->settings, name);
    bool is_open = strcmp(name, "local") == 0 && local_means_best(&job->settings, value);
    return value && !is_open && strcmp(value, "auto") != 0 ? value : NULL;
}

static clkit_status read_size(const char *what, const char *value, size_t *rank, uint64_t *sizes)
{
    REQUIRE(!value || (!strchr(value, ',') && !strstr(value, "..")), CLKIT_BAD_INPUT,
            "%s is \"%s\", which is not a size: write one, like 256 or 64x8; lists and ranges are "
            "for `clkit sweep`",
            what, value);
    return value ? parse_shape(what, value, MAX_DIMENSIONS, 1, rank, sizes) : CLKIT_OK;
}

static clkit_status read_sizes(clkit_job *job)
{
    size_request *asked = &job->request;
    *asked = (size_request){0};
    if (job->workload->reads_own_sizes) {
        return CLKIT_OK;
    }
    TRY(read_size("-G", tuning_value(job, "global"), &asked->global_dimensions, asked->global));
    TRY(read_size("-L", tuning_value(job, "local"), &asked->local_dimensions, asked->local));
    return read_size("--groups", tuning_value(job, "groups"), &asked->groups_dimensions,
                     asked->groups);
}

static clkit_status read_method_and_variant(clkit_job *job)
{
    const char *method = tuning_value(job, "method");
    const char *variant = tuning_value(job, "variant");
    job->method = ANY_METHOD;
    job->variant = ANY_VARIANT;
    if (method) {
        TRY(parse_choice("--method", method, job->workload->about.methods, &job->method));
    }
    if (variant) {
        size_t index = 0;
        TRY(parse_choice("--variant", variant, VARIANTS, &index));
        job->variant = (int)index;
    }
    return CLKIT_OK;
}

clkit_status clkit_job_validate(clkit_job *job)
{
    REQUIRE_GIVEN(job);
    TRY(read_sizes(job));
    TRY(read_method_and_variant(job));
    job->verifying = settings_flag(&job->settings, "verify");
    TRY(workload_check_verify(job->workload, &job->settings));
    if (job->own->configured) {
        return CLKIT_OK;
    }
    if (job->workload->reads_tables) {
        TRY(job_table_options(job, &(table_options){0}));
    }
    if (!job->own->state) {
        REQUIRE_MEMORY(job->own->state = calloc(1, job->workload->state_size));
    }
    job->own->configured = true;
    clkit_status status = job->workload->configure(job, job->own->state);
    if (status != CLKIT_OK) {
        job_forget_state(job);
    }
    return status;
}
