/* Reads the numbers of a CSV or spaced text file a row at a time. */
#ifndef IO_TABLE_READER_H
#define IO_TABLE_READER_H

#include "io/cell.h"
#include "io/record_reader.h"
#include "io/table_layout.h"

typedef enum column_use {
    COLUMN_NUMBERS, /* Becomes COLUMN_TEXT if a word comes before any number. */
    COLUMN_TEXT,
    COLUMN_DEMANDED, /* The caller may set these two before reading. */
    COLUMN_IGNORED
} column_use;

typedef struct table_column {
    char *name; /* Valid UTF-8 on one line; NULL without a header. */
    column_use use;
    uint64_t numbers;
    bool has_reals;
    bool has_na; /* A missing cell that is not just empty. */
    uint64_t first_missing_line;
} table_column;

/* Lines of one kind that a user should hear about. */
typedef struct line_tally {
    uint64_t count, first;
} line_tally;

/* Starts zeroed, and must not move once started. */
typedef struct table_reader {
    table_options options;
    line_reader lines;
    record_reader records;
    table_layout layout;
    bool row_waiting;
    table_column *columns; /* As many as layout.width. */
    cell *cells;
    uint64_t rows;
    line_tally titles, comments, skipped_total, kept_totals;
} table_reader;

/* Reads as far as the header. Release the reader even after a failure. */
clkit_status table_reader_start(table_reader *self, input_file *file, const table_options *options);
void table_reader_release(table_reader *self);

/* The next row, or NULL after the last. Each cell is a number or CELL_MISSING, as those of text
   and ignored columns are. */
clkit_status table_reader_next(table_reader *self, const cell **row);

/* The columns from `*first` up to `*end`: those outside are unnamed and have been empty so far. */
void table_reader_trim(const table_reader *self, size_t *first, size_t *end);

/* "column 3 (price)", counted from 1. */
phrase table_describe_column(const table_reader *self, size_t column);

#endif
