/* `clkit check` */
#include "cli/command.h"
#include "cli/console.h"
#include <jansson.h>
#include <stdio.h>

static const clkit_option QUICK_OPTION = {"quick", 0, NULL,
                                          "run only the cases small enough for a simulator"};

static const char *const VERDICTS[] = {[CLKIT_CHECK_PASSED] = "ok",
                                       [CLKIT_CHECK_FAILED] = "FAILED",
                                       [CLKIT_CHECK_SKIPPED] = "skipped"};

typedef struct tally {
    int counts[CLKIT_CHECK_SKIPPED + 1];
    FILE *log;
} tally;

static bool hear_verdict(void *user, const char *words, clkit_check_verdict verdict,
                         const char *reason)
{
    tally *self = user;
    self->counts[verdict]++;
    fprintf(self->log, "%-8s%s\n", VERDICTS[verdict], words);
    if (reason) {
        fprintf(self->log, "%8s%s\n", "", reason);
    }
    console_flush();
    return !console_interrupted();
}

static void print_tally(const tally *self, const char *error, bool as_json)
{
    int passed = self->counts[CLKIT_CHECK_PASSED];
    int failed = self->counts[CLKIT_CHECK_FAILED];
    int skipped = self->counts[CLKIT_CHECK_SKIPPED];
    fprintf(self->log, "%d passed, %d failed, %d skipped\n", passed, failed, skipped);
    if (as_json) {
        json_t *object = json_pack("{si si si ss*}", "passed", passed, "failed", failed, "skipped",
                                   skipped, "error", error);
        console_print_json(json_dumps(object, 0));
        json_decref(object);
    }
}

static int check_device(const command *self, const command_line *line)
{
    if (command_line_argument(line, 1)) {
        return console_refuse("%s takes one workload, or none for all", self->about.name);
    }
    bool as_json = command_line_has(line, &JSON_OPTION);
    tally verdicts = {.log = as_json ? stderr : stdout};
    clkit_check_options options = CLKIT_CHECK_OPTIONS;
    options.workload = command_line_argument(line, 0);
    options.quick = command_line_has(line, &QUICK_OPTION);
    options.verdict = hear_verdict;
    options.user = &verdicts;

    clkit_context *context = NULL;
    clkit_status status = open_context(line, &context);
    if (status == CLKIT_OK) {
        fprintf(stderr, "device   %s\n", clkit_context_device(context)->name);
        status = clkit_check(context, &options);
    }
    if (status == CLKIT_OK || status == CLKIT_WRONG_RESULT) {
        print_tally(&verdicts, status == CLKIT_OK ? NULL : clkit_error_message(), as_json);
    }
    clkit_context_free(context);
    return console_report(status);
}

const command check_command = {
    .about = {"check", "[WORKLOAD]", "Compare every method with its serial reference on a device",
              "clkit check jacobi"},
    .options = (const clkit_option *const[]){&QUICK_OPTION, &DEVICE_OPTION, &KERNEL_DIR_OPTION,
                                             &JSON_OPTION, NULL},
    .run = check_device,
};
