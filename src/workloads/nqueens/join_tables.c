/* The tables that the join's kernels read. They are the same for every board. */
#include "workloads/nqueens/join_engine.h"

#include <stdlib.h>

enum { FIELD_BITS = 6 };

static void add_order(unsigned int *set, unsigned order)
{
    set[order / 32] |= 1U << order % 32;
}

static void read_order(unsigned order, int rows[TAIL_ROWS])
{
    int unused[TAIL_ROWS] = {0, 1, 2, 3, 4};
    for (unsigned i = 0; i < TAIL_ROWS; i++) {
        unsigned left = TAIL_ROWS - i;
        rows[i] = unused[order % left];
        unused[order % left] = unused[left - 1];
        order /= left;
    }
}

/* A shape's digits are its gaps less one, the first gap highest. Gaps of five or more are alike,
   since no diagonal of the tail spans them. */
static bool is_peaceful(const int rows[TAIL_ROWS], unsigned shape)
{
    int columns[TAIL_ROWS] = {0};
    for (int i = TAIL_ROWS - 2; i >= 0; i--) {
        columns[i] = columns[i + 1] + 1 + (int)(shape % TAIL_ROWS);
        shape /= TAIL_ROWS;
        for (int j = i + 1; j < TAIL_ROWS; j++) {
            if (abs(rows[i] - rows[j]) == columns[i] - columns[j]) {
                return false;
            }
        }
    }
    return true;
}

static void enter_order(join_tables *tables, unsigned order)
{
    int rows[TAIL_ROWS];
    read_order(order, rows);
    for (unsigned i = 0; i < TAIL_ROWS; i++) {
        tables->rows_of_order[order] |= (unsigned)rows[i] << (FIELD_BITS * i);
        for (unsigned barred = 0; barred < 1U << TAIL_ROWS; barred++) {
            if (!(barred >> rows[i] & 1)) {
                add_order(tables->avoiding[i][barred], order);
            }
        }
    }
    for (unsigned shape = 0; shape < TAIL_SHAPES; shape++) {
        if (is_peaceful(rows, shape)) {
            add_order(tables->peaceful[shape], order);
        }
    }
}

void join_tables_fill(join_tables *tables)
{
    *tables = (join_tables){0};
    for (unsigned order = 0; order < TAIL_ORDERS; order++) {
        enter_order(tables, order);
    }
    for (unsigned n = 0; n <= 2 * MAX_HALF_ROWS; n++) {
        for (unsigned k = 0; k <= MAX_HALF_ROWS; k++) {
            tables->choose[n][k] = binomial(n, k);
        }
    }
}
