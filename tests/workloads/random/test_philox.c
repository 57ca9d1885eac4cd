/* The known answers are those that Random123 publishes in its kat_vectors. */
#include "support/support.h"
#include "workloads/random/philox.h"

START_TEST(philox4x32_gives_the_known_answers)
{
    struct {
        uint32_t counter[4], key[2], answer[4];
    } known[] = {{{0, 0, 0, 0}, {0, 0}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
                 {{UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX},
                  {UINT32_MAX, UINT32_MAX},
                  {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
                 {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
                  {0xa4093822, 0x299f31d0},
                  {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}}};
    philox4x32(known[_i].key, known[_i].counter);
    ck_assert_mem_eq(known[_i].counter, known[_i].answer, sizeof known[_i].answer);
}
END_TEST

START_TEST(philox4x64_gives_the_known_answers)
{
    struct {
        uint64_t counter[4], key[2], answer[4];
    } known[] = {
        {{0, 0, 0, 0},
         {0, 0},
         {0x16554d9eca36314c, 0xdb20fe9d672d0fdc, 0xd7e772cee186176b, 0x7e68b68aec7ba23b}},
        {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX},
         {UINT64_MAX, UINT64_MAX},
         {0x87b092c3013fe90b, 0x438c3c67be8d0224, 0x9cc7d7c69cd777b6, 0xa09caebf594f0ba0}},
        {{0x243f6a8885a308d3, 0x13198a2e03707344, 0xa4093822299f31d0, 0x082efa98ec4e6c89},
         {0x452821e638d01377, 0xbe5466cf34e90c6c},
         {0xa528f45403e61d95, 0x38c72dbd566e9788, 0xa5a1610e72fd18b5, 0x57bd43b5e52b7fe6}}};
    philox4x64(known[_i].key, known[_i].counter);
    ck_assert_mem_eq(known[_i].counter, known[_i].answer, sizeof known[_i].answer);
}
END_TEST

static const uint32_t least[4] = {0};
static const uint32_t most[4] = {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX};

START_TEST(uniform_values_exclude_zero_and_include_one)
{
    ck_assert(word_to_float(0) > 0);
    ck_assert(word_to_float(UINT32_MAX) == 1);
    ck_assert(words_to_double(least) > 0);
    ck_assert(words_to_double(most) <= 1);
}
END_TEST

START_TEST(integers_reach_both_ends_of_their_range)
{
    const uint64_t bounds[] = {1, 6, UINT64_C(1) << 32, (UINT64_C(1) << 32) + 1, UINT64_MAX};
    ck_assert_uint_eq(words_below(least, bounds[_i]), 0);
    ck_assert_uint_eq(words_below(most, bounds[_i]), bounds[_i] - 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, philox4x32_gives_the_known_answers, 0, 3);
    tcase_add_loop_test(tests, philox4x64_gives_the_known_answers, 0, 3);
    tcase_add_test(tests, uniform_values_exclude_zero_and_include_one);
    tcase_add_loop_test(tests, integers_reach_both_ends_of_their_range, 0, 5);
}
