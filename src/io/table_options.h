/* What a user can say about a table in text. */
#ifndef IO_TABLE_OPTIONS_H
#define IO_TABLE_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

enum { TABLE_MAX_COLUMNS = 1 << 22, TABLE_MAX_ROW_BYTES = 64 << 20 };

typedef enum header_choice { HEADER_AUTO, HEADER_YES, HEADER_NO } header_choice;

/* Fields left at zero are worked out from the file. */
typedef struct table_options {
    char delimiter; /* ' ' stands for any run of spaces and tabs. */
    char decimal;
    const char *encoding; /* As iconv names it; NULL is UTF-8. */
    header_choice header;
    uint64_t skip_lines;
    bool on_command_line; /* The user has these options, so messages may suggest them. */
} table_options;

/* The end of a message, where it names an option. */
static inline const char *option_hint(const table_options *options, const char *hint)
{
    return options->on_command_line ? hint : "";
}

#endif
