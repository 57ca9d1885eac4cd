/* One work-item lists every way to fill a half, sixteen partial halves to a vector.

   Halves grow breadth first, outward from the middle. A vector pass finds where each one's next
   queen can go; a scalar pass then spreads those choices into a dense list. Neither branches on the
   board, since a wrong guess costs a CPU as much as several halves do. The last four rows are a
   single step, whose choices are the 24 orders of the four columns that are left. */
#include "join_unit.cl"

#define LANES 16
#define COLUMN_BITS 5
#define LAST_ROWS 4
#define ALL_ORDERS 0xffffffu
#define SPREAD 3

/* [row][i]: the orders, numbered as in a dictionary, that give that row the i-th column. */
constant uint ORDERS_PLACING[LAST_ROWS][LAST_ROWS] = {
    {0x00003f, 0x000fc0, 0x03f000, 0xfc0000},
    {0x0c30c0, 0x30c003, 0xc0030c, 0x030c30},
    {0x514500, 0x861014, 0x280861, 0x00a28a},
    {0xa28a00, 0x492028, 0x140492, 0x005145},
};

/* The high word is a path: the columns of the queens so far, the latest lowest. The low word is a
   set of choices for the next step. Once spread, a node stands for its lowest choice alone. */
typedef ulong node;

typedef struct half_board {
    global const uint *allowed;
    global const uint *open;
    uint columns;
    uint single_steps; /* The rows before the last four; all of them if there are fewer. */
    bool has_last_rows;
} half_board;

/* What the queens of a path leave for the next row. */
typedef struct outlook {
    uint16 columns;
    uint16 attacked_upward; /* By diagonals that move to higher columns. */
    uint16 attacked_downward;
} outlook;

void describe_half(half_board *board, global const join_unit *unit, uint side, uint columns)
{
    board->allowed = unit->allowed[side];
    board->open = unit->open[side];
    board->columns = columns;
    board->has_last_rows = unit->rows >= LAST_ROWS;
    board->single_steps = unit->rows - (board->has_last_rows ? LAST_ROWS : 0);
}

uint whole_vectors(uint count)
{
    return (count + LANES - 1) / LANES;
}

uint16 lowest_bit(uint16 bits)
{
    return bits & -bits;
}

uint16 paths_of(ulong16 nodes)
{
    return convert_uint16(nodes >> 32);
}

uint16 choice_of(ulong16 nodes)
{
    return lowest_bit(convert_uint16(nodes));
}

/* A float's exponent tells which bit is set; few CPUs can count zeros in a vector. */
uint16 extended_paths(ulong16 nodes)
{
    uint16 column = (as_uint16(convert_float16(as_int16(choice_of(nodes)))) >> 23) - 127;
    return paths_of(nodes) << COLUMN_BITS | column;
}

/* A shift reads only the lowest five bits of its count. */
uint16 latest_queen(uint16 paths)
{
    return (uint16)1 << paths;
}

outlook look_ahead(uint columns, uint16 paths, uint queens)
{
    outlook next = {(uint16)columns, (uint16)0, (uint16)0};
    for (uint distance = 1; distance <= queens; distance++, paths >>= COLUMN_BITS) {
        uint16 queen = latest_queen(paths);
        next.columns ^= queen;
        next.attacked_upward |= queen << distance;
        next.attacked_downward |= queen >> distance;
    }
    return next;
}

uint16 safe_cells(outlook next, uint rows_on)
{
    return ~(next.attacked_upward << rows_on | next.attacked_downward >> rows_on);
}

/* A column that no later row may take must be taken now. */
uint16 column_choices(const half_board *board, outlook next, uint step)
{
    uint16 choices = next.columns & board->allowed[step] & safe_cells(next, 0);
    uint16 due = next.columns & ~board->open[step + 1];
    return due == 0 ? choices : choices & lowest_bit(due);
}

void separate_columns(uint16 columns, uint16 each[LAST_ROWS])
{
#pragma unroll
    for (uint i = 0; i < LAST_ROWS - 1; i++) {
        each[i] = lowest_bit(columns);
        columns ^= each[i];
    }
    each[LAST_ROWS - 1] = columns;
}

/* The orders that put the queens of two columns `distance` rows apart. */
uint orders_spacing(uint i, uint j, uint distance)
{
    uint orders = 0;
#pragma unroll
    for (uint row = 0; row < LAST_ROWS; row++) {
        if (row + distance < LAST_ROWS) {
            orders |= (ORDERS_PLACING[row][i] & ORDERS_PLACING[row + distance][j]) |
                      (ORDERS_PLACING[row][j] & ORDERS_PLACING[row + distance][i]);
        }
    }
    return orders;
}

/* The orders in which the last four queens do not attack each other. */
uint16 peaceful_orders(const uint16 columns[LAST_ROWS])
{
    uint16 orders = ALL_ORDERS;
#pragma unroll
    for (uint pair = 0; pair < LAST_ROWS * LAST_ROWS; pair++) {
        uint i = pair / LAST_ROWS;
        uint j = pair % LAST_ROWS;
#pragma unroll
        for (uint distance = 1; distance < LAST_ROWS; distance++) {
            if (i < j && j - i <= distance) {
                uint16 others = orders & ~orders_spacing(i, j, distance);
                orders = columns[i] << distance == columns[j] ? others : orders;
            }
        }
    }
    return orders;
}

uint16 order_choices(const half_board *board, outlook next)
{
    uint16 columns[LAST_ROWS];
    separate_columns(next.columns, columns);
    uint16 orders = peaceful_orders(columns);
#pragma unroll
    for (uint row = 0; row < LAST_ROWS; row++) {
        uint16 cells = board->allowed[board->single_steps + row] & safe_cells(next, row);
#pragma unroll
        for (uint i = 0; i < LAST_ROWS; i++) {
            orders = (cells & columns[i]) == 0 ? orders & ~ORDERS_PLACING[row][i] : orders;
        }
    }
    return orders;
}

void find_choices(const half_board *board, uint step, global const node *nodes, uint count,
                  global node *parents)
{
    for (uint i = 0; i < whole_vectors(count); i++) {
        uint16 paths = extended_paths(((global const ulong16 *)nodes)[i]);
        outlook next = look_ahead(board->columns, paths, step);
        uint16 choices = step < board->single_steps ? column_choices(board, next, step)
                         : board->has_last_rows     ? order_choices(board, next)
                                                    : (uint16)1;
        ((global ulong16 *)parents)[i] = convert_ulong16(paths) << 32 | convert_ulong16(choices);
    }
}

/* Returns how many nodes have a choice. Each is copied, and overwritten if it has none. */
uint drop_dead_ends(global node *nodes, uint count)
{
    size_t kept = 0;
#pragma unroll 4
    for (size_t i = 0; i < count; i++) {
        node next = nodes[i];
        nodes[kept] = next;
        kept += (uint)next != 0;
    }
    return kept;
}

/* Makes a node of each choice, and returns how many; past `room`, it gives up. A parent always
   writes SPREAD nodes, and the next overwrites the surplus. One with more waits for another round.
   `nodes` needs space for SPREAD + 1 times `room`. */
uint spread_choices(global node *parents, uint count, global node *nodes, uint room)
{
    size_t made = 0;
    while (count > 0 && made <= room) {
        size_t waiting = 0;
        for (size_t i = 0; i < count; i++) {
            node parent = parents[i];
            uint choices = popcount((uint)parent);
#pragma unroll
            for (uint k = 0; k < SPREAD; k++) {
                nodes[made + k] = parent;
                parent &= parent - 1;
            }
            made += min(choices, (uint)SPREAD);
            parents[waiting] = parent;
            waiting += choices > SPREAD;
        }
        count = waiting;
    }
    return made;
}

/* Leaves a node for each filling. Returns their number, or more than `room` if they did not fit. */
uint fill_half(const half_board *board, global node *nodes, global node *parents, uint room)
{
    uint count = 1;
    *(global ulong16 *)nodes = 1;
    for (uint step = 0; step <= board->single_steps && count <= room; step++) {
        find_choices(board, step, nodes, count, parents);
        count = spread_choices(parents, drop_dead_ends(parents, count), nodes, room);
    }
    return count;
}

/* A filled half's diagonals, as the columns where they cross its innermost row. Some run off the
   board before that, and so never reach the other half. */
typedef struct shadow {
    uint16 upward;
    uint16 downward;
} shadow;

shadow with_inner_queen(shadow outer, uint16 queen)
{
    return (shadow){outer.upward << 1 | queen, outer.downward >> 1 | queen};
}

shadow shadow_of_last_rows(uint16 free_columns, uint16 order)
{
    uint16 columns[LAST_ROWS];
    separate_columns(free_columns, columns);
    shadow cast = {(uint16)0, (uint16)0};
#pragma unroll
    for (uint row = LAST_ROWS - 1; row > 0; row--) {
        uint16 queen = columns[0];
#pragma unroll
        for (uint i = 1; i < LAST_ROWS; i++) {
            queen = (order & ORDERS_PLACING[row][i]) == 0 ? queen : columns[i];
        }
        cast = with_inner_queen(cast, queen);
        free_columns ^= queen;
    }
    return with_inner_queen(cast, free_columns);
}

shadow shadow_of(const half_board *board, ulong16 fillings)
{
    uint16 paths = paths_of(fillings);
    uint16 free_columns = board->columns;
    shadow cast = {(uint16)0, (uint16)0};
    for (uint step = 0; step < board->single_steps; step++, paths >>= COLUMN_BITS) {
        uint16 queen = latest_queen(paths);
        cast = with_inner_queen(cast, queen);
        free_columns ^= queen;
    }
    if (board->has_last_rows) {
        shadow outer = shadow_of_last_rows(free_columns, choice_of(fillings));
        cast.upward |= outer.upward << board->single_steps;
        cast.downward |= outer.downward >> board->single_steps;
    }
    return cast;
}
