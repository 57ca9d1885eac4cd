/* The `nqueens` workload: counts the solutions. */
#include "core/parse.h"
#include "workloads/nqueens/join.h"
#include "workloads/nqueens/reference.h"
#include "workloads/nqueens/search.h"
#include <inttypes.h>

typedef struct nqueens_state {
    unsigned n;
    search search;
    uint64_t solutions;
    bool has_reference;
    board_tally reference;
} nqueens_state;

static clkit_status configure(clkit_job *job, void *state)
{
    nqueens_state *self = state;
    uint64_t n = 0;
    TRY(job_expect_arguments(job, 1, 1));
    TRY(parse_size("N", settings_argument(&job->settings, 0), 1, JOIN_MAX_N, &n));
    self->n = (unsigned)n;
    return CLKIT_OK;
}

static clkit_status plan(clkit_job *job, void *state, size_t method)
{
    (void)method;
    nqueens_state *self = state;
    return search_plan(&self->search, job, self->n, SEARCH_COUNT);
}

static clkit_status run(clkit_job *job, void *state)
{
    nqueens_state *self = state;
    TRY(search_count(&self->search, job, &self->solutions));
    results_add_count(&job->results, "n", self->n);
    results_add_count(&job->results, "solutions", self->solutions);
    TRY(job_enter_phase(job, PHASE_FILES));
    return sink_printf(&job->printed, "%" PRIu64 "\n", self->solutions);
}

static clkit_status verify(clkit_job *job, void *state)
{
    nqueens_state *self = state;
    if (!self->has_reference) {
        TRY(job_enter_phase(job, PHASE_REFERENCE));
        TRY(queens_reference(job, self->n, false, UINT64_MAX, &self->reference));
        self->has_reference = true;
    }
    REQUIRE(self->solutions == self->reference.count, CLKIT_WRONG_RESULT,
            "found %" PRIu64 " solutions, but the reference has %" PRIu64
            ": run `clkit check` to test the device",
            self->solutions, self->reference.count);
    return CLKIT_OK;
}

static void release(void *state)
{
    search_release(&((nqueens_state *)state)->search);
}

static const char *const methods[] = {"backtrack", NULL};
static const check_case checks[] = {{"7", true, NULL}, {NULL, false, NULL}};

const workload nqueens_workload = {
    .about = {.name = "nqueens",
              .arguments = "N",
              .summary = "Count or list the ways to place N queens that do not attack each other",
              .example = "clkit nqueens 12",
              .methods = methods},
    .checks = checks,
    .state_size = sizeof(nqueens_state),
    .configure = configure,
    .plan = plan,
    .run = run,
    .verify = verify,
    .release = release};
