/* `clkit labs` and `clkit kernels` */
#include "cli/command.h"
#include "cli/console.h"
#include <jansson.h>
#include <stdio.h>
#include <string.h>

enum { NOTICE_BYTES = 4200 };

static const char *const OUTCOME_KEYS[] = {
    [CLKIT_COPY_WRITTEN] = "written", [CLKIT_COPY_SAME] = "same", [CLKIT_COPY_KEPT] = "kept"};

/* `user` is the JSON object, or NULL. */
static void hear_outcome(void *user, const char *path, clkit_copy_outcome outcome)
{
    if (user) {
        json_array_append_new(json_object_get(user, OUTCOME_KEYS[outcome]), json_string(path));
    } else if (outcome == CLKIT_COPY_WRITTEN) {
        console_write(NULL, path, strlen(path));
        console_write(NULL, "\n", 1);
    } else {
        char notice[NOTICE_BYTES];
        snprintf(notice, sizeof notice,
                 outcome == CLKIT_COPY_SAME
                     ? "%s is there already"
                     : "%s exists and differs, so it was kept: remove it to get the original",
                 path);
        console_notice(NULL, notice);
    }
}

static int copy_sources(const command *self, const command_line *line)
{
    const char *folder = command_line_argument(line, 0);
    if (!folder || command_line_argument(line, 1)) {
        return console_refuse("%s takes one folder, as in `%s`", self->about.name,
                              self->about.example);
    }
    clkit_copy_options options = CLKIT_COPY_OPTIONS;
    options.outcome = hear_outcome;
    if (command_line_has(line, &JSON_OPTION)) {
        options.user =
            json_pack("{s[] s[] s[]}", OUTCOME_KEYS[0], OUTCOME_KEYS[1], OUTCOME_KEYS[2]);
    }
    bool labs = strcmp(self->about.name, labs_command.about.name) == 0;
    clkit_status status =
        clkit_sources_copy(labs ? CLKIT_SOURCES_LABS : CLKIT_SOURCES_KERNELS, folder, &options);
    if (options.user && status == CLKIT_OK) {
        console_print_json(json_dumps(options.user, 0));
    }
    json_decref(options.user);
    return console_report(status);
}

static const clkit_option *const OPTIONS[] = {&JSON_OPTION, NULL};

const command labs_command = {
    .about = {"labs", "DIR", "Copy the lab exercises into a folder", "clkit labs my-labs"},
    .options = OPTIONS,
    .run = copy_sources,
};

const command kernels_command = {
    .about = {"kernels", "DIR", "Copy the built-in kernels into a folder, for --kernel-dir",
              "clkit kernels my-kernels"},
    .options = OPTIONS,
    .run = copy_sources,
};
