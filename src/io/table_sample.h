/* What the first records of a table look like when split at one delimiter. */
#ifndef IO_TABLE_SAMPLE_H
#define IO_TABLE_SAMPLE_H

#include "io/record_reader.h"

enum { SAMPLE_RECORDS = 1000 };

typedef enum cell_look {
    LOOKS_MISSING,
    LOOKS_WORD,
    LOOKS_NUMBER,       /* With either decimal mark. */
    LOOKS_POINT_NUMBER, /* Only with a decimal point. */
    LOOKS_COMMA_NUMBER
} cell_look;

typedef struct sample_record {
    uint64_t line;
    size_t count, filled; /* As in record_reader. */
    size_t numbers, words;
    size_t spaced_numbers; /* Such as 1 234, which may as well be two. */
    bool has_comma_in_number;
    bool comment;
    bool numbered; /* Its numbers could be names: years, or pandas' ,0,1,2. */
    unsigned char *looks;
} sample_record;

typedef struct table_sample {
    char delimiter;
    sample_record *records;
    size_t count;
    bool misquoted; /* A quote ended the sample early. */
} table_sample;

/* Rewinds `lines`, which must be holding, and reads from there. Release it even after a failure. */
clkit_status table_sample_read(table_sample *self, line_reader *lines, char delimiter);
void table_sample_release(table_sample *self);

/* Empty cells at the end may be cells or trailing separators. */
static inline bool record_fits(const sample_record *record, size_t width)
{
    return record->filled <= width && width <= record->count;
}

static inline bool record_has_data(const sample_record *record)
{
    return record->numbers > 0 && !record->comment;
}

/* The width that most rows of numbers fit; 0 if there are no numbers. */
size_t table_sample_width(const table_sample *self);

#endif
