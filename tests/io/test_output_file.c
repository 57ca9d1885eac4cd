#include "io/output_file.h"
#include "support/scratch.h"
#include "support/support.h"
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static output_file *new_output(const char *path, const char *contents)
{
    output_file *file = NULL;
    assert_ok(output_file_open(path, &file));
    assert_ok(sink_write(output_file_sink(file), contents, strlen(contents)));
    return file;
}

static mode_t mode_of(const char *path)
{
    struct stat about;
    ck_assert_int_eq(lstat(path, &about), 0);
    return about.st_mode;
}

START_TEST(a_file_appears_only_when_committed)
{
    output_file *file = new_output("résultat 1.txt", "new");
    ck_assert_int_ne(access("résultat 1.txt", F_OK), 0);
    assert_ok(output_file_commit(file));
    assert_file_holds("résultat 1.txt", "new");
    ck_assert_uint_eq(count_files(), 1);
}
END_TEST

START_TEST(discarding_leaves_the_old_file_and_nothing_else)
{
    write_file("out", "old");
    output_file_discard(new_output("out", "new"));
    assert_file_holds("out", "old");
    ck_assert_uint_eq(count_files(), 1);
}
END_TEST

START_TEST(two_outputs_can_be_open_in_one_folder)
{
    output_file *first = new_output("a", "first");
    assert_ok(output_file_commit(new_output("b", "second")));
    assert_ok(output_file_commit(first));
    assert_file_holds("a", "first");
    assert_file_holds("b", "second");
}
END_TEST

START_TEST(a_replaced_file_keeps_its_permissions)
{
    write_file("out", "old and longer");
    ck_assert_int_eq(chmod("out", 0640), 0);
    assert_ok(output_file_commit(new_output("out", "new")));
    assert_file_holds("out", "new");
    ck_assert_uint_eq(mode_of("out") & 0777, 0640);
}
END_TEST

START_TEST(links_are_followed_even_to_a_file_yet_to_be)
{
    ck_assert_int_eq(mkdir("folder", 0700), 0);
    ck_assert_int_eq(symlink("folder/second", "first"), 0);
    ck_assert_int_eq(symlink("target", "folder/second"), 0);
    assert_ok(output_file_commit(new_output("first", "new")));
    assert_file_holds("folder/target", "new");
    ck_assert(S_ISLNK(mode_of("first")) && S_ISLNK(mode_of("folder/second")));
}
END_TEST

START_TEST(a_pipe_is_written_directly)
{
    char seen[8] = "";
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_ok(output_file_commit(new_output("pipe", "new")));
    ck_assert_int_eq(read(reader, seen, sizeof seen), 3);
    ck_assert_str_eq(seen, "new");
    ck_assert(S_ISFIFO(mode_of("pipe")));
    close(reader);
}
END_TEST

START_TEST(running_out_of_room_leaves_the_old_file)
{
    write_file("out", "old");
    output_file *file = new_output("out", "longer than the limit");
    struct rlimit usual;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    /* Check writes a file of its own, so nothing is asserted while the limit is low. */
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    clkit_status status = output_file_commit(file);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_fails(status, CLKIT_FAILED, "free some space");
    assert_file_holds("out", "old");
    ck_assert_uint_eq(count_files(), 1);
}
END_TEST

START_TEST(a_bad_path_fails_at_opening)
{
    output_file *file = NULL;
    ck_assert_int_eq(symlink("loop", "loop"), 0);
    assert_fails(output_file_open("absent/out", &file), CLKIT_BAD_INPUT, "make its folder");
    assert_fails(output_file_open(".", &file), CLKIT_BAD_INPUT, "Is a directory");
    assert_fails(output_file_open("loop", &file), CLKIT_BAD_INPUT, "cannot write loop");
    assert_fails(output_file_open("", &file), CLKIT_BAD_INPUT, "empty");
    ck_assert_ptr_null(file);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_test(tests, a_file_appears_only_when_committed);
    tcase_add_test(tests, discarding_leaves_the_old_file_and_nothing_else);
    tcase_add_test(tests, two_outputs_can_be_open_in_one_folder);
    tcase_add_test(tests, a_replaced_file_keeps_its_permissions);
    tcase_add_test(tests, links_are_followed_even_to_a_file_yet_to_be);
    tcase_add_test(tests, a_pipe_is_written_directly);
    tcase_add_test(tests, running_out_of_room_leaves_the_old_file);
    tcase_add_test(tests, a_bad_path_fails_at_opening);
}
