#include "core/arithmetic.h"
#include "support/support.h"
#include "workloads/run/source_scan.h"

static const struct {
    const char *source;
    size_t dimensions;
} KERNELS[] = {
    {"kernel void k() {}", 0},
    {"kernel void k() { get_global_id(0); }", 1},
    {"kernel void k() { get_global_id ( 1u ); }", 2},
    {"kernel void k() { if (1) { } get_group_id(2); }", 3},
    {"kernel void k(int d) { get_local_id(d); }", 2},
    {"kernel void k() { /* get_global_id(1) */ f(\"\\\"get_global_id(1)\"); // get_local_id(1)\n}",
     0},
    {"kernel void j() { get_global_id(1); } kernel void k() { get_global_id(0); }", 1},
    {"int row(void); kernel void k() { row(); } int row(void) { return get_global_id(1); }", 2},
    {"#define ROW \\\n get_global_id(1)\n#define DEPTH get_global_id(2)\nkernel void k() { ROW; }",
     2},
    {"void j() { get_global_id(2); }\n"
     "kernel void k() __attribute__((reqd_work_group_size(1, 1, 1))) { char c = '}'; "
     "get_local_id(0); }",
     1},
    {"#define MAKE(name) kernel void name() { get_global_id(1); }\nMAKE(k)", 2},
};

START_TEST(only_what_the_kernel_reaches_counts)
{
    for (size_t i = 0; i < COUNT_OF(KERNELS); i++) {
        size_t dimensions = 0;
        assert_ok(source_dimensions_read(KERNELS[i].source, "k", &dimensions));
        ck_assert_msg(dimensions == KERNELS[i].dimensions, "%zu in %s", dimensions,
                      KERNELS[i].source);
    }
}
END_TEST

START_TEST(a_parameter_differs_from_a_use)
{
    const char *source = "kernel void k(int N, global int *M) { f(2 * T, U); } // printf";
    ck_assert(source_has_parameter(source, "N") && source_has_parameter(source, "M"));
    ck_assert(!source_has_parameter(source, "T") && !source_has_parameter(source, "U"));
    ck_assert(source_mentions(source, "f") && !source_mentions(source, "printf"));
}
END_TEST

START_TEST(no_break_spaces_become_plain_outside_strings)
{
    char source[] = "int\u00A0\u00A0x = f(\"\u00A0\");";
    source_plain_spaces(source);
    ck_assert_str_eq(source, "int    x = f(\"\u00A0\");");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, no_break_spaces_become_plain_outside_strings);
    tcase_add_test(tests, only_what_the_kernel_reaches_counts);
    tcase_add_test(tests, a_parameter_differs_from_a_use);
}
