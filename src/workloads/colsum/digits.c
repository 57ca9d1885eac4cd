#include "workloads/colsum/digits.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    GROUP_DIGITS = 9,
    GROUP = 1000000000,
    UNITS_PLANE = -CELL_MIN_EXPONENT / GROUP_DIGITS,
    /* Two more than any cell needs, for the carries. */
    DIGIT_PLANES = UNITS_PLANE + CELL_MAX_EXPONENT / GROUP_DIGITS + 3,
    /* These count the cells that have no digits. */
    PLUS_INFINITY_PLANE = DIGIT_PLANES,
    MINUS_INFINITY_PLANE,
    NAN_PLANE
};
_Static_assert((int)NAN_PLANE < (int)MAX_PLANES, "a piece has room for every plane");
_Static_assert(CELL_MIN_EXPONENT % GROUP_DIGITS == 0, "the lowest digit starts a group");

/* Keeps each plane's sum, with a carry, inside 63 bits. */
static const uint64_t MAX_ROWS = UINT64_C(1) << 33;

static clkit_status open_plane(piece *into, const matrix_shape *shape, size_t plane)
{
    TRY(piece_use_plane(into, shape, plane));
    memset(into->memory[plane], 0, shape_bytes(shape, shape->piece_rows));
    return CLKIT_OK;
}

static inline clkit_status put(piece *into, const matrix_shape *shape, size_t plane, size_t index,
                               int32_t value)
{
    if (!into->cells[plane]) {
        TRY(open_plane(into, shape, plane));
    }
    ((int32_t *)into->memory[plane])[index] = value;
    return CLKIT_OK;
}

static clkit_status put_digits(piece *into, const matrix_shape *shape, size_t index,
                               const cell *value)
{
    unsigned position = (unsigned)(value->exponent - CELL_MIN_EXPONENT);
    uint64_t scale = powers_of_ten[position % GROUP_DIGITS];
    uint64_t low = value->low;
    uint64_t high = value->high;
    uint64_t carry = 0;
    for (size_t plane = position / GROUP_DIGITS; (low | high | carry) != 0; plane++) {
        uint64_t scaled = low % GROUP * scale + carry;
        int32_t group = (int32_t)(scaled % GROUP);
        TRY(put(into, shape, plane, index, value->negative ? -group : group));
        carry = scaled / GROUP;
        low /= GROUP;
        if (high != 0) {
            low += high % GROUP * GROUP;
            high /= GROUP;
        }
    }
    return CLKIT_OK;
}

/* The usual number, of up to nine digits, needs no loop. */
static clkit_status put_short(piece *into, const matrix_shape *shape, size_t index,
                              const cell *value)
{
    int32_t sign = 1 - 2 * value->negative;
    if (value->exponent == 0) {
        return put(into, shape, UNITS_PLANE, index, sign * (int32_t)value->low);
    }
    uint64_t scaled = value->low * powers_of_ten[GROUP_DIGITS + value->exponent];
    TRY(put(into, shape, UNITS_PLANE - 1, index, sign * (int32_t)(scaled % GROUP)));
    return put(into, shape, UNITS_PLANE, index, sign * (int32_t)(scaled / GROUP));
}

static bool is_short(const cell *value)
{
    return value->high == 0 && value->low < GROUP && value->exponent <= 0 &&
           value->exponent >= -GROUP_DIGITS;
}

static clkit_status put_cell(piece *into, const matrix_shape *shape, size_t index,
                             const cell *value)
{
    switch (value->kind) {
    case CELL_INTEGER:
    case CELL_REAL:
        return is_short(value) ? put_short(into, shape, index, value)
                               : put_digits(into, shape, index, value);
    case CELL_INFINITE:
        return put(into, shape, value->negative ? MINUS_INFINITY_PLANE : PLUS_INFINITY_PLANE, index,
                   1);
    case CELL_NAN:
        return put(into, shape, NAN_PLANE, index, 1);
    default:
        return CLKIT_OK;
    }
}

clkit_status digits_read_piece(table_reader *table, const matrix_shape *shape, piece *into)
{
    memset(into->cells, 0, sizeof into->cells);
    TRY(open_plane(into, shape, UNITS_PLANE));
    for (into->rows = 0; into->rows < shape->piece_rows; into->rows++) {
        const cell *row = NULL;
        TRY(table_reader_next(table, &row));
        if (!row) {
            break;
        }
        for (size_t column = 0; column < shape->columns; column++) {
            TRY(put_cell(into, shape, into->rows * shape->columns + column, &row[column]));
        }
    }
    into->last = into->rows < shape->piece_rows;
    REQUIRE(table->rows <= MAX_ROWS, CLKIT_BAD_INPUT,
            "%s is over the limit of 2^33 rows of text: split it, or save it as .npy",
            table->lines.file->name);
    return CLKIT_OK;
}

/* Brings each group of sign * sums into 0..GROUP-1. False if that number is negative. */
static bool carry_through(const int64_t *sums, int64_t sign, int64_t *groups)
{
    int64_t carry = 0;
    for (size_t plane = 0; plane < DIGIT_PLANES; plane++) {
        int64_t value = sign * sums[plane] + carry;
        groups[plane] = (value % GROUP + GROUP) % GROUP;
        carry = (value - groups[plane]) / GROUP;
    }
    return carry == 0;
}

/* Written without a decimal mark, which strtod would take from the locale. */
static double nearest_real(const int64_t *groups)
{
    size_t top = DIGIT_PLANES - 1;
    size_t bottom = 0;
    while (top > 0 && groups[top] == 0) {
        top--;
    }
    while (bottom < top && groups[bottom] == 0) {
        bottom++;
    }
    char digits[DIGIT_PLANES * GROUP_DIGITS + 16];
    size_t length = 0;
    for (size_t plane = top + 1; plane-- > bottom; length += GROUP_DIGITS) {
        snprintf(digits + length, sizeof digits - length, "%09" PRId64, groups[plane]);
    }
    snprintf(digits + length, sizeof digits - length, "e%d",
             ((int)bottom - UNITS_PLANE) * GROUP_DIGITS);
    return strtod(digits, NULL);
}

static bool whole_number(const int64_t *groups, bool negative, number *sum)
{
    uint64_t magnitude = 0;
    for (size_t plane = DIGIT_PLANES; plane-- > UNITS_PLANE;) {
        if (magnitude > (UINT64_MAX - (uint64_t)groups[plane]) / GROUP) {
            return false;
        }
        magnitude = magnitude * GROUP + (uint64_t)groups[plane];
    }
    bool is_signed = negative || magnitude <= INT64_MAX;
    *sum = (number){is_signed ? NUMBER_SIGNED : NUMBER_UNSIGNED,
                    .as_unsigned = negative ? 0 - magnitude : magnitude};
    return !negative || magnitude - 1 <= INT64_MAX;
}

bool digits_join(const int64_t plane_sums[MAX_PLANES], bool as_real, number *sum)
{
    int64_t groups[DIGIT_PLANES];
    bool negative = !carry_through(plane_sums, 1, groups);
    if (negative) {
        carry_through(plane_sums, -1, groups);
    }
    if (!as_real) {
        return whole_number(groups, negative, sum);
    }
    bool above = plane_sums[PLUS_INFINITY_PLANE] > 0;
    bool below = plane_sums[MINUS_INFINITY_PLANE] > 0;
    *sum = (number){.kind = NUMBER_REAL};
    if (plane_sums[NAN_PLANE] > 0 || (above && below)) {
        sum->as_real = NAN;
    } else if (above || below) {
        sum->as_real = above ? INFINITY : -INFINITY;
    } else {
        sum->as_real = negative ? -nearest_real(groups) : nearest_real(groups);
    }
    return true;
}
