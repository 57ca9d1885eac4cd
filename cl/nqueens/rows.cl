/* A partly filled board as four bit masks, and the moves that a backtracking search makes on it.

   Bit c of a mask stands for column c of the row that is filled next. Moving on a row shifts the
   diagonals by one, so a queen's attacks are never worked out again.

   With HALF_TURN the search meets only boards that look the same upside down. It then fills rows
   from the middle downwards, and each move also places the queen's twin in the upper half. */
#ifndef NQUEENS_ROWS_CL
#define NQUEENS_ROWS_CL

typedef struct row {
    uint columns;     /* Taken, or off the board. */
    uint left, right; /* Attacked along a diagonal. */
    uint open;        /* Safe, and not yet tried. */
} row;

uint lowest_bit(uint mask)
{
    return mask & -mask;
}

uint column_of(uint queen)
{
    return 31 - clz(queen);
}

uint free_columns(row at)
{
    return popcount(~at.columns);
}

bool is_solved(row at)
{
    return at.columns == UINT_MAX;
}

uint off_board(uint n)
{
    return ~(UINT_MAX >> (32 - n));
}

row row_below(uint columns, uint left, uint right)
{
    row next = {columns, left << 1, right >> 1, 0};
    next.open = ~(next.columns | next.left | next.right);
    return next;
}

#ifdef HALF_TURN

/* A queen on one of the two long diagonals would attack its twin. */
row without_long_diagonals(row at, uint n)
{
    uint rows_left = free_columns(at) / 2;
    at.open &= ~(1u << (rows_left - 1) | 1u << (n - rows_left));
    return at;
}

row first_row(uint n, __local uchar *board)
{
    uint centre = n % 2 << n / 2;
    board[n / 2] = n / 2;
    return without_long_diagonals(row_below(off_board(n) | centre, centre, centre), n);
}

row place(row at, uint queen, uint n, __local uchar *board)
{
    uint upper = free_columns(at) / 2 - 1;
    uint lower = n - 1 - upper;
    uint twin_column = n - 1 - column_of(queen);
    uint twin = 1u << twin_column;
    board[lower] = column_of(queen);
    board[upper] = twin_column;
    row next = row_below(at.columns | queen | twin, at.left | queen | twin << (lower - upper),
                         at.right | queen | twin >> (lower - upper));
    return without_long_diagonals(next, n);
}

#else

row first_row(uint n, __local uchar *board)
{
    return row_below(off_board(n), 0, 0);
}

row place(row at, uint queen, uint n, __local uchar *board)
{
#ifdef LIST
    board[n - free_columns(at)] = column_of(queen);
#endif
    return row_below(at.columns | queen, at.left | queen, at.right | queen);
}

#endif

/* Of a board and its mirror image, keeps the one whose first queen off the middle column is on
   the left. That halves the search. */
row without_mirror_images(row at, uint n)
{
    uint middle = n % 2 << n / 2;
    if ((at.columns & ~middle) == off_board(n)) {
        at.open &= (1u << (n + 1) / 2) - 1;
    }
    return at;
}

/* Plays the first `moves` moves that `number` spells. Each of its digits says how many open
   squares to pass over; where there are too few, the row returned has nothing open. */
row play_prefix(uint number, uint moves, uint n, __local uchar *board)
{
    row at = without_mirror_images(first_row(n, board), n);
    for (uint move = 0; move < moves && at.open; move++) {
        uint base = move == 0 ? (n + 1) / 2 : free_columns(at);
        for (uint digit = number % base; digit > 0; digit--) {
            at.open &= at.open - 1;
        }
        number /= base;
        if (at.open) {
            at = without_mirror_images(place(at, lowest_bit(at.open), n, board), n);
        }
    }
    return at;
}

#endif
