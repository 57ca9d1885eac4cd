/* What the host hands to the join's kernels. The host includes this file too, so it is plain C.

   A unit is a board whose middle rows already have their queens. The `rows` rows above them and
   the `rows` rows below are its halves. A task is a unit and one way to share out the free columns
   between the halves; the ways are numbered by their rank in the combinatorial number system. */
#ifndef JOIN_UNIT_CL
#define JOIN_UNIT_CL

enum {
    TOP = 0,
    BOTTOM = 1,
    MAX_HALF_ROWS = 10,
    MAX_COLUMNS = 32,
    TAIL_ROWS = 5, /* The outermost rows of a half, which are filled by table. */
    TAIL_ORDERS = 120,
    TAIL_SHAPES = 625,
    MAX_OVERFLOWS = 1024,
    LOOK_UP_BLOCK_BYTES = 16384,
};

typedef struct join_unit {
    unsigned int n;
    unsigned int rows;
    unsigned int weight;       /* How many solutions each one found stands for. */
    unsigned int free_columns; /* Those that the middle rows left. */
    unsigned int first_rank;
    unsigned int rank_stride;
    /* By half and by step outward from the middle: the columns that this row may take, and those
       that this row or a later one may take. */
    unsigned int allowed[2][MAX_HALF_ROWS];
    unsigned int open[2][MAX_HALF_ROWS + 1];
    /* By half and column: the tail's rows that may not take it, the highest row in bit 0. */
    unsigned char barred_tail_rows[2][MAX_COLUMNS];
} join_unit;

/* An order puts five queens in five given columns, one to a row. A set of orders has 128 bits. */
typedef struct join_tables {
    /* [i][rows]: the orders that keep the i-th column's queen out of `rows`. */
    unsigned int avoiding[TAIL_ROWS][1 << TAIL_ROWS][4];
    /* The orders in which no two queens attack, by the four gaps between the columns. */
    unsigned int peaceful[TAIL_SHAPES][4];
    /* Each order's rows, six bits a column. */
    unsigned int rows_of_order[TAIL_ORDERS];
    unsigned int choose[2 * MAX_HALF_ROWS + 1][MAX_HALF_ROWS + 1];
} join_tables;

typedef struct join_overflow {
    unsigned int unit;
    unsigned int top_columns;
} join_overflow;

/* The counters that a launch shares. The host zeroes them. */
typedef struct join_ledger {
    unsigned int tasks_claimed;
    unsigned int overflow_count; /* May pass MAX_OVERFLOWS. */
    unsigned int cut_short;      /* Set if the driver ended a loop early. */
    unsigned int look_up_blocks; /* What the probes read from their tables, for `clkit bench`. */
    join_overflow overflows[MAX_OVERFLOWS];
} join_ledger;

#endif
