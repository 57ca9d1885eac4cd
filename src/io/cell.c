#include "io/cell.h"

#include "core/arithmetic.h"
#include "core/text.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { KEPT_DIGITS = 2 * LIMB_DIGITS, EXPONENT_CAP = 200000000 };

const uint64_t powers_of_ten[LIMB_DIGITS + 1] = {1,
                                                 10,
                                                 100,
                                                 1000,
                                                 10000,
                                                 100000,
                                                 1000000,
                                                 10000000,
                                                 100000000,
                                                 1000000000,
                                                 10000000000,
                                                 100000000000,
                                                 1000000000000,
                                                 10000000000000,
                                                 100000000000000,
                                                 1000000000000000,
                                                 10000000000000000,
                                                 100000000000000000,
                                                 1000000000000000000};

#define NARROW_NO_BREAK_SPACE "\xE2\x80\xAF"
#define RIGHT_QUOTE "\xE2\x80\x99"
#define MINUS_SIGN "\xE2\x88\x92"

typedef struct scanner {
    const char *at, *end;
    int digits; /* Significant ones, kept so far. */
    cell *value;
} scanner;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool take(scanner *self, const char *chars)
{
    size_t length = strlen(chars);
    if ((size_t)(self->end - self->at) < length || memcmp(self->at, chars, length) != 0) {
        return false;
    }
    self->at += length;
    return true;
}

static bool take_last(scanner *self, const char *chars)
{
    size_t length = strlen(chars);
    if ((size_t)(self->end - self->at) < length || memcmp(self->end - length, chars, length) != 0) {
        return false;
    }
    self->end -= length;
    return true;
}

static bool rest_is(const scanner *self, const char *word)
{
    size_t length = strlen(word);
    return (size_t)(self->end - self->at) == length && strncasecmp(self->at, word, length) == 0;
}

static bool rest_is_missing(const scanner *self)
{
    static const char *const words[] = {"", "NA", "N/A", "#N/A", "<NA>", "null", "None", "\\N"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (rest_is(self, words[i])) {
            return true;
        }
    }
    return false;
}

static void trim(scanner *self)
{
    while (take(self, " ") || take(self, "\t") || take(self, NO_BREAK_SPACE)) {
    }
    while (take_last(self, " ") || take_last(self, "\t") || take_last(self, NO_BREAK_SPACE)) {
    }
}

static void append_digit(scanner *self, unsigned digit)
{
    cell *value = self->value;
    if (self->digits == KEPT_DIGITS) {
        value->exponent++;
        value->kind = CELL_REAL;
        return;
    }
    uint64_t shifted = value->low * 10 + digit;
    value->high = value->high * 10 + shifted / powers_of_ten[LIMB_DIGITS];
    value->low = shifted % powers_of_ten[LIMB_DIGITS];
    self->digits += self->digits > 0 || digit > 0;
}

static int take_digits(scanner *self)
{
    int count = 0;
    for (; self->at < self->end && is_digit(*self->at); self->at++, count++) {
        append_digit(self, (unsigned)(*self->at - '0'));
    }
    return count;
}

/* The groups of three digits after a first group of `leading` digits. */
static bool take_thousands(scanner *self, int leading, char mark)
{
    const char *const separators[] = {mark == '.' ? "," : ".", " ",        "'", NO_BREAK_SPACE,
                                      NARROW_NO_BREAK_SPACE,   RIGHT_QUOTE};
    bool may_lead = leading >= 1 && leading <= 3 && self->digits == leading;
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        if (!take(self, separators[i])) {
            continue;
        }
        self->value->marked = i == 0;
        do {
            if (take_digits(self) != 3) {
                return false;
            }
        } while (take(self, separators[i]));
        return may_lead;
    }
    return true;
}

static bool take_sign(scanner *self)
{
    return !take(self, "+") && (take(self, "-") || take(self, MINUS_SIGN));
}

static bool take_exponent(scanner *self)
{
    /* Fortran writes 1.0D+03. Without the mark, 1D3 is more likely a label. */
    bool fortran = self->value->marked && (take(self, "D") || take(self, "d"));
    if (!fortran && !take(self, "e") && !take(self, "E")) {
        return true;
    }
    bool negative = take_sign(self);
    const char *first = self->at;
    int exponent = 0;
    for (; self->at < self->end && is_digit(*self->at); self->at++) {
        exponent = exponent < EXPONENT_CAP / 10 ? exponent * 10 + (*self->at - '0') : EXPONENT_CAP;
    }
    self->value->exponent += negative ? -exponent : exponent;
    self->value->kind = CELL_REAL;
    return self->at > first;
}

static bool take_finite(scanner *self, char mark)
{
    int whole = take_digits(self);
    if (!take_thousands(self, whole, mark)) {
        return false;
    }
    int fraction = 0;
    if (take(self, mark == '.' ? "." : ",")) {
        fraction = take_digits(self);
        self->value->exponent -= fraction;
        self->value->kind = CELL_REAL;
        self->value->marked = true;
        /* .5 and 5. are numbers, but a comma at either end is more likely a delimiter. */
        if (mark == ',' && (whole == 0 || fraction == 0)) {
            return false;
        }
    }
    return whole + fraction > 0 && take_exponent(self) && self->at == self->end;
}

static void parse_any(const char *chars, size_t length, char mark, cell *parsed)
{
    *parsed = (cell){.kind = CELL_INTEGER};
    scanner scan = {chars, chars + length, 0, parsed};
    trim(&scan);
    const scanner whole_cell = scan;
    parsed->negative = take_sign(&scan);
    if (rest_is(&scan, "inf") || rest_is(&scan, "infinity")) {
        parsed->kind = CELL_INFINITE;
    } else if (rest_is(&scan, "nan")) {
        parsed->kind = CELL_NAN;
    } else if (!take_finite(&scan, mark)) {
        *parsed = (cell){.kind = rest_is_missing(&whole_cell) ? CELL_MISSING : CELL_WORD};
    } else if (scan.digits == 0 || parsed->exponent < CELL_MIN_EXPONENT) {
        parsed->high = parsed->low = 0;
        parsed->exponent = 0;
    } else if (parsed->exponent + scan.digits - 1 > CELL_MAX_EXPONENT) {
        *parsed = (cell){.kind = CELL_TOO_LARGE};
    }
}

/* Nearly every cell is a few digits with at most a sign and a mark; this takes only those. */
static bool parse_plain(const char *chars, size_t length, char mark, cell *parsed)
{
    if (length == 0) {
        return false;
    }
    bool negative = *chars == '-';
    const char *first = chars + negative;
    const char *end = chars + length;
    const char *found_mark = NULL;
    uint64_t digits = 0;
    for (const char *at = first; at < end; at++) {
        if (is_digit(*at)) {
            digits = digits * 10 + (uint64_t)(*at - '0');
        } else if (*at == mark && !found_mark) {
            found_mark = at;
        } else {
            return false;
        }
    }
    *parsed = (cell){.low = digits,
                     .exponent = found_mark ? (int)(found_mark + 1 - end) : 0,
                     .kind = found_mark ? CELL_REAL : CELL_INTEGER,
                     .negative = negative,
                     .marked = found_mark != NULL};
    ptrdiff_t count = end - first - parsed->marked;
    return count > 0 && count <= LIMB_DIGITS && found_mark != first && found_mark != end - 1;
}

void cell_parse(const char *chars, size_t length, char mark, cell *parsed)
{
    if (!parse_plain(chars, length, mark, parsed)) {
        parse_any(chars, length, mark, parsed);
    }
}

static double real_magnitude(const cell *self)
{
    if (self->kind == CELL_INFINITE) {
        return INFINITY;
    }
    /* Both operands are exact here, so the one rounding is the right one. */
    if (self->high == 0 && self->low < UINT64_C(1) << 53 && self->exponent <= 0 &&
        self->exponent >= -LIMB_DIGITS) {
        return (double)self->low / (double)powers_of_ten[-self->exponent];
    }
    char digits[64];
    snprintf(digits, sizeof digits, "%" PRIu64 "%018" PRIu64 "e%d", self->high, self->low,
             self->exponent);
    return strtod(digits, NULL);
}

double cell_to_real(const cell *self)
{
    if (self->kind == CELL_NAN) {
        return NAN;
    }
    return self->negative ? -real_magnitude(self) : real_magnitude(self);
}

bool cell_to_magnitude(const cell *self, uint64_t *magnitude)
{
    *magnitude = self->high * powers_of_ten[LIMB_DIGITS] + self->low;
    return self->kind == CELL_INTEGER &&
           self->high <= (UINT64_MAX - self->low) / powers_of_ten[LIMB_DIGITS];
}
