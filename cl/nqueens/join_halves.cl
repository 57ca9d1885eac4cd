/* Fills one half of the board: row by row from the middle, then the last five rows by table. */
#include "join_task.cl"

#define FIELD_BITS 6
#define EVERY_FIELD 0x01041041u
#define SIDE_BIT 31

/* In its half, the queen at `row` and `column` sets bit row + column of `rising`, and bit
   row + n - 1 - column of `falling`. */
#ifdef WIDE_BOARD
typedef ulong diagonals;
typedef ulong4 stored_partial;
#else
typedef uint diagonals;
typedef uint4 stored_partial;
#endif

typedef struct partial {
    diagonals rising;
    diagonals falling;
    uint columns; /* Still free. */
    uint side;
} partial;

/* A half with only its tail left to fill. */
typedef struct stem {
    diagonals rising;
    diagonals falling;
    uint numbers; /* Of the free columns, a field each, and the side in the top bit. */
} stem;

/* As a vector it moves in one access; and copying a struct to global memory crashes rusticl. */
stored_partial pack_partial(partial self)
{
    return (stored_partial)(self.rising, self.falling, self.columns, self.side);
}

partial unpack_partial(stored_partial stored)
{
    return (partial){stored.x, stored.y, (uint)stored.z, (uint)stored.w};
}

bool has_tail(uint rows)
{
    return rows > TAIL_ROWS;
}

/* The step that leaves only the tail. */
uint last_step(uint rows)
{
    return max(has_tail(rows) ? rows - TAIL_ROWS : rows, 1u) - 1;
}

uint row_of_step(uint rows, uint side, uint step)
{
    return side == TOP ? rows - 1 - step : step;
}

uint first_tail_row(uint rows, uint side)
{
    return side == TOP ? 0 : rows - TAIL_ROWS;
}

uint reverse_bits(uint bits)
{
    bits = bitselect(bits >> 1, bits << 1, 0xaaaaaaaau);
    bits = bitselect(bits >> 2, bits << 2, 0xccccccccu);
    bits = bitselect(bits >> 4, bits << 4, 0xf0f0f0f0u);
    return as_uint(as_uchar4(bits).wzyx);
}

/* Where the next queen can go. A half of no rows is filled in exactly one way. */
uint next_columns(global const join_unit *unit, partial from, uint step)
{
    uint row = row_of_step(unit->rows, from.side, step);
    uint attacked =
        (uint)(from.rising >> row) | reverse_bits((uint)(from.falling >> row)) >> (32 - unit->n);
    uint choices = from.columns & unit->allowed[from.side][step] & ~attacked;
    /* A column that no later row may take must be taken now. */
    uint due = from.columns & ~unit->open[from.side][step + 1];
    if (due) {
        choices &= popcount(due) == 1 ? due : 0;
    }
    return unit->rows == 0 ? 1 : choices;
}

partial with_queen(partial from, uint n, uint rows, uint step, uint column)
{
    uint row = row_of_step(rows, from.side, step);
    return (partial){from.rising | (diagonals)1 << (row + column),
                     from.falling | (diagonals)1 << (row + n - 1 - column),
                     from.columns ^ 1u << column, from.side};
}

uint4 load_orders(global const uint *set)
{
    return *(global const uint4 *)set;
}

/* The orders that complete `from`. */
uint4 tail_orders(global const join_tables *tables, global const join_unit *unit, partial from,
                  stem *made)
{
    *made = (stem){from.rising, from.falling, from.side << SIDE_BIT};
    if (!has_tail(unit->rows)) {
        return (uint4)(1, 0, 0, 0);
    }
    uint first_row = first_tail_row(unit->rows, from.side);
    diagonals rising = from.rising >> first_row;
    diagonals falling = from.falling >> first_row;
    uint last_column = unit->n - 1;
    uint4 orders = ~(uint4)0;
    uint shape = 0;
    uint previous = 0;
#pragma unroll
    for (uint i = 0; i < TAIL_ROWS; i++) {
        uint column = highest_index(from.columns);
        from.columns ^= 1u << column;
        made->numbers |= column << (FIELD_BITS * i);
        uint barred = (uint)(rising >> column | falling >> (last_column - column)) |
                      unit->barred_tail_rows[from.side][column];
        orders &= load_orders(tables->avoiding[i][barred % (1 << TAIL_ROWS)]);
        shape = i ? shape * TAIL_ROWS + min(previous - column - 1, TAIL_ROWS - 1u) : 0;
        previous = column;
    }
    return orders & load_orders(tables->peaceful[shape]);
}

diagonals bits_at_fields(uint fields)
{
    diagonals bits = 0;
#pragma unroll
    for (uint i = 0; i < TAIL_ROWS; i++) {
        bits |= (diagonals)1 << (fields >> (FIELD_BITS * i)) % (8 * sizeof(diagonals));
    }
    return bits;
}

/* The rising and falling diagonals of a filled half, numbered alike for both halves. */
uint2 signature_of(global const join_tables *tables, uint n, uint rows, stem from, uint order)
{
    uint side = from.numbers >> SIDE_BIT;
    if (has_tail(rows)) {
        uint tail_rows = tables->rows_of_order[order] + first_tail_row(rows, side) * EVERY_FIELD;
        from.rising |= bits_at_fields(tail_rows + from.numbers);
        from.falling |= bits_at_fields(tail_rows + (n - 1) * EVERY_FIELD - from.numbers);
    }
    uint shift = side == TOP ? n - rows : 0;
    return (uint2)((uint)(from.rising >> shift), (uint)(from.falling >> shift));
}
