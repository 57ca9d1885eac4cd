/* Splits lines into fields with libcsv. A record is a line, or several if a quote spans them. */
#ifndef IO_RECORD_READER_H
#define IO_RECORD_READER_H

#include "core/text.h"
#include "io/line_reader.h"
#include <csv.h>

typedef struct field {
    const char *chars; /* Not NUL-terminated. */
    size_t length;
} field;

typedef struct record_reader {
    line_reader *lines;
    char delimiter;
    struct csv_parser parser;
    bool misquoted; /* The latest failure was a quote's, which another delimiter may cure. */
    bool out_of_memory;
    bool complete;

    /* The latest record. */
    uint64_t line;
    size_t count;  /* Of fields; 0 after the last record. */
    size_t filled; /* The same, without the empty ones at the end. */
    text chars;    /* The fields end to end, with no NUL after them. */
    size_t *ends;
    size_t ends_capacity;
} record_reader;

void record_reader_start(record_reader *self, line_reader *lines, char delimiter);
void record_reader_release(record_reader *self);

/* Passes over records whose fields are all empty. */
clkit_status record_reader_next(record_reader *self);

static inline field record_field(const record_reader *self, size_t index)
{
    size_t start = index > 0 ? self->ends[index - 1] : 0;
    return (field){self->chars.chars + start, self->ends[index] - start};
}

/* Whether it starts with a # that no spreadsheet error, label or colour would. */
bool record_is_comment(const record_reader *self);

#endif
