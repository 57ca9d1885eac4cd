#include "io/table_sample.h"

#include "io/cell.h"
#include <stdlib.h>
#include <string.h>

enum { ENOUGH_BYTES = 1 << 18, ENOUGH_DATA_RECORDS = 3, FIRST_YEAR = 1900, LAST_YEAR = 2100 };

static cell_look look_at(field chars)
{
    cell with_point;
    cell with_comma;
    cell_parse(chars.chars, chars.length, '.', &with_point);
    cell_parse(chars.chars, chars.length, ',', &with_comma);
    if (with_point.kind == CELL_MISSING) {
        return LOOKS_MISSING;
    }
    if (with_point.kind == CELL_WORD) {
        return with_comma.kind == CELL_WORD ? LOOKS_WORD : LOOKS_COMMA_NUMBER;
    }
    return with_comma.kind == CELL_WORD ? LOOKS_POINT_NUMBER : LOOKS_NUMBER;
}

/* Whether the fields from `first` on are integers from `low` to `high`, each `rising` by one. */
static bool are_integers(const record_reader *reader, size_t first, uint64_t low, uint64_t high,
                         bool rising)
{
    uint64_t previous = 0;
    for (size_t i = first; i < reader->filled; i++) {
        field chars = record_field(reader, i);
        cell parsed;
        cell_parse(chars.chars, chars.length, '.', &parsed);
        uint64_t value = 0;
        if (!cell_to_magnitude(&parsed, &value) || parsed.negative || value < low || value > high ||
            (rising && i > first && value != previous + 1)) {
            return false;
        }
        previous = value;
    }
    return first < reader->filled;
}

static bool is_numbered(const record_reader *reader, const sample_record *record)
{
    size_t labels = record->filled - record->numbers;
    if (labels == 0) {
        return record->numbers >= 3 && are_integers(reader, 0, FIRST_YEAR, LAST_YEAR, true);
    }
    bool is_pandas = labels == 1 && record->numbers >= 2 && record_field(reader, 0).length == 0 &&
                     are_integers(reader, 1, 0, record->numbers - 1, true);
    return is_pandas || are_integers(reader, labels, FIRST_YEAR, LAST_YEAR, false);
}

static clkit_status summarise(const record_reader *reader, sample_record *record)
{
    *record = (sample_record){.line = reader->line,
                              .count = reader->count,
                              .filled = reader->filled,
                              .comment = record_is_comment(reader),
                              .looks = malloc(reader->count)};
    REQUIRE_MEMORY(record->looks);
    for (size_t i = 0; i < reader->count; i++) {
        field chars = record_field(reader, i);
        cell_look look = look_at(chars);
        record->looks[i] = (unsigned char)look;
        record->words += look == LOOKS_WORD;
        record->numbers += look >= LOOKS_NUMBER;
        record->spaced_numbers += look >= LOOKS_NUMBER && memchr(chars.chars, ' ', chars.length);
        record->has_comma_in_number |=
            look >= LOOKS_NUMBER && memchr(chars.chars, ',', chars.length);
    }
    record->numbered = is_numbered(reader, record);
    return CLKIT_OK;
}

static clkit_status read_records(table_sample *self, record_reader *reader)
{
    size_t data_records = 0;
    while (self->count < SAMPLE_RECORDS) {
        size_t bytes = reader->lines->next - reader->lines->held;
        if (bytes > (data_records >= ENOUGH_DATA_RECORDS ? ENOUGH_BYTES : TABLE_MAX_ROW_BYTES)) {
            break;
        }
        TRY(record_reader_next(reader));
        if (reader->count == 0) {
            break;
        }
        sample_record *record = &self->records[self->count++];
        TRY(summarise(reader, record));
        data_records += record_has_data(record) || reader->chars.length > ENOUGH_BYTES;
    }
    return CLKIT_OK;
}

clkit_status table_sample_read(table_sample *self, line_reader *lines, char delimiter)
{
    *self = (table_sample){delimiter, calloc(SAMPLE_RECORDS, sizeof(sample_record))};
    REQUIRE_MEMORY(self->records);
    line_reader_rewind(lines, true);
    record_reader reader;
    record_reader_start(&reader, lines, delimiter);
    clkit_status status = read_records(self, &reader);
    self->misquoted = reader.misquoted;
    record_reader_release(&reader);
    return status;
}

void table_sample_release(table_sample *self)
{
    for (size_t i = 0; i < self->count; i++) {
        free(self->records[i].looks);
    }
    free(self->records);
    *self = (table_sample){0};
}

/* Rows of numbers vote. Other lines, such as a header, and rows of nothing else break ties. */
static size_t votes_for(const table_sample *self, size_t width)
{
    size_t votes = 0;
    for (size_t i = 0; i < self->count; i++) {
        const sample_record *record = &self->records[i];
        if (record_fits(record, width)) {
            votes += record_has_data(record) ? SAMPLE_RECORDS + (record->words == 0) : 1;
        }
    }
    return votes;
}

size_t table_sample_width(const table_sample *self)
{
    size_t best = 0;
    size_t most_votes = SAMPLE_RECORDS - 1;
    for (size_t i = 0; i < self->count; i++) {
        size_t width = self->records[i].filled;
        size_t votes = width == best ? 0 : votes_for(self, width);
        if (votes > most_votes) {
            best = width;
            most_votes = votes;
        }
    }
    return best;
}
