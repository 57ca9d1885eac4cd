/* One cell of a table in text, read as an exact decimal number. No locale affects this. */
#ifndef IO_CELL_H
#define IO_CELL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    LIMB_DIGITS = 18,         /* The most decimal digits that always fit 63 bits. */
    CELL_MIN_EXPONENT = -378, /* Far below the least float64; smaller numbers read as zero. */
    CELL_MAX_EXPONENT = 308
};

extern const uint64_t powers_of_ten[LIMB_DIGITS + 1];

typedef enum cell_kind {
    CELL_MISSING, /* Empty, or NA and its kin. */
    CELL_INTEGER,
    CELL_REAL, /* Written with a decimal mark or an exponent. */
    CELL_INFINITE,
    CELL_NAN,
    CELL_TOO_LARGE,
    CELL_WORD
} cell_kind;

/* The value is (high * 10^18 + low) * 10^exponent: the first 36 significant digits. */
typedef struct cell {
    uint64_t high, low;
    int exponent;
    cell_kind kind;
    bool negative;
    bool marked; /* It holds a point or a comma, so its value depends on the decimal mark. */
} cell;

/* `mark` is '.' or ','. The other of the two, a space or an apostrophe may group thousands. */
void cell_parse(const char *chars, size_t length, char mark, cell *parsed);

static inline bool cell_is_number(const cell *self)
{
    return self->kind >= CELL_INTEGER && self->kind <= CELL_NAN;
}

/* The nearest float64. */
double cell_to_real(const cell *self);
/* False unless it is a CELL_INTEGER whose magnitude fits 64 bits. */
bool cell_to_magnitude(const cell *self, uint64_t *magnitude);

#endif
