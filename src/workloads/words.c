#include "workloads/words.h"

#include "core/error.h"
#include <stdlib.h>
#include <string.h>

static clkit_status add_word(clkit_job *job, char *word)
{
    if (strncmp(word, "--", 2) != 0) {
        return clkit_job_add_argument(job, word);
    }
    char *value = strchr(word, '=');
    if (value) {
        *value++ = '\0';
    }
    return clkit_job_set_option(job, word + 2, value);
}

clkit_status job_new_from_words(const char *words, clkit_job **job)
{
    *job = NULL;
    char *copy = strdup(words);
    REQUIRE_MEMORY(copy);
    char *rest = NULL;
    char *word = strtok_r(copy, " ", &rest);
    clkit_status status = clkit_job_new(word ? word : "", job);
    while (status == CLKIT_OK && (word = strtok_r(NULL, " ", &rest))) {
        status = add_word(*job, word);
    }
    free(copy);
    if (status != CLKIT_OK) {
        clkit_job_free(*job);
        *job = NULL;
    }
    return status;
}
