/* Works out a table's delimiter, decimal mark, header and text columns from its first lines. */
#ifndef IO_TABLE_LAYOUT_H
#define IO_TABLE_LAYOUT_H

#include "io/line_reader.h"

typedef struct table_layout {
    char delimiter;
    char decimal; /* 0 if nothing shows it yet. */
    size_t width;
    uint64_t header_line; /* 0 if there is none. */
    uint64_t first_line;  /* Of the data. */
    uint64_t last_sampled_line;
    bool *is_text; /* For each column. The caller frees it, even after a failure. */
} table_layout;

/* Takes `lines` at the start of the file, and leaves it above the title and the header. */
clkit_status table_layout_find(line_reader *lines, table_layout *layout);

#endif
