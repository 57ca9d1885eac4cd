#include "support/support.h"

#include "workloads/words.h"
#include <stdlib.h>

enum { TIMEOUT_SECONDS = 300 };

clkit_context *new_test_context(void)
{
    clkit_context *context = NULL;
    assert_ok(clkit_context_new(NULL, &context));
    return context;
}

clkit_job *new_test_job(const char *words)
{
    clkit_job *job = NULL;
    assert_ok(job_new_from_words(words, &job));
    return job;
}

clkit_job *new_finished_job(clkit_context *context, const char *words)
{
    clkit_job *job = new_test_job(words);
    ck_assert_msg(clkit_job_run(job, context, NULL) == CLKIT_OK, "%s: %s", words,
                  clkit_error_message());
    return job;
}

int main(int argc, char **argv)
{
    Suite *suite = suite_create(argc > 0 ? argv[0] : "clkit");
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
