/* A program that calls the library may have chosen a locale with a decimal comma. */
#include "core/parse.h"
#include "support/scratch.h"
#include "support/support.h"
#include "workloads/run/quantity.h"
#include <locale.h>
#include <stdlib.h>

static void use_a_decimal_comma(void)
{
    write_file("characters", "CHARMAP\n<U002C> \\x2c\nEND CHARMAP\n");
    write_file("numbers", "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"\"\n"
                          "grouping -1\nEND LC_NUMERIC\n");
    /* It objects to the categories that are left out, but makes this one. */
    ck_assert_int_ne(system("localedef -c -f ./characters -i ./numbers ./comma 2>/dev/null"), -1);
    setenv("LOCPATH", ".", 1);
    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "comma"));
    unsetenv("LOCPATH");
    ck_assert_str_eq(localeconv()->decimal_point, ",");
}

START_TEST(options_and_values_keep_their_decimal_point)
{
    use_a_decimal_comma();
    double real = 0;
    assert_ok(parse_real("--omega", "0.25", &real));
    ck_assert_double_eq(real, 0.25);

    const char *chars = "1.5,2";
    quantity value;
    ck_assert(quantity_read(&chars, false, &value));
    ck_assert_double_eq(value.real, 1.5);
    ck_assert_str_eq(localeconv()->decimal_point, ",");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_test(tests, options_and_values_keep_their_decimal_point);
}
