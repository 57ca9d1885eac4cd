#include "io/table_reader.h"

#include "core/arithmetic.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { SHOWN_BYTES = 36 };

static bool is_control(char c)
{
    return (unsigned char)c < ' ' || c == '\x7F';
}

/* The start of a cell, safe to show on a terminal and in JSON. */
static phrase excerpt(field chars)
{
    field shown = {chars.chars, min_u64(chars.length, SHOWN_BYTES)};
    while (shown.length > 0 && shown.length < chars.length &&
           (chars.chars[shown.length] & 0xC0) == 0x80) {
        shown.length--;
    }
    bool valid = is_utf8(shown.chars, shown.length);
    phrase result = {{0}};
    for (size_t i = 0; i < shown.length; i++) {
        result.chars[i] = shown.chars[i];
        if (is_control(shown.chars[i]) || (!valid && (shown.chars[i] & 0x80))) {
            result.chars[i] = '?';
        }
    }
    if (shown.length < chars.length) {
        memcpy(result.chars + shown.length, "...", sizeof "...");
    }
    return result;
}

phrase table_describe_column(const table_reader *self, size_t column)
{
    const char *name = self->columns[column].name;
    phrase result;
    if (name && *name) {
        snprintf(result.chars, sizeof result.chars, "column %zu (%.40s)", column + 1,
                 excerpt((field){name, strlen(name)}).chars);
    } else {
        snprintf(result.chars, sizeof result.chars, "column %zu", column + 1);
    }
    return result;
}

static void tally_line(line_tally *tally, uint64_t line)
{
    if (tally->count++ == 0) {
        tally->first = line;
    }
}

static const char *ragged_hint(const table_reader *self)
{
    if (self->layout.delimiter == ',' && self->layout.width <= 2 && self->records.count <= 2) {
        return ", or pass --decimal , if the commas are decimal marks";
    }
    return self->rows == 0 ? ", or pass over a title with --skip" : ", or check --delimiter";
}

static clkit_status check_width(const table_reader *self)
{
    const record_reader *record = &self->records;
    size_t width = self->layout.width;
    size_t count = record->count < width ? record->count : record->filled;
    REQUIRE(record->filled <= width && width <= record->count, CLKIT_BAD_INPUT,
            "%s, line %" PRIu64 " has %zu cell%s, but the table has %zu column%s. "
            "Give every row the same number of cells%s",
            self->lines.file->name, record->line, count, count == 1 ? "" : "s", width,
            width == 1 ? "" : "s", option_hint(&self->options, ragged_hint(self)));
    return CLKIT_OK;
}

static char *new_name(field chars)
{
    char *name = strndup(chars.chars, chars.length);
    if (!name) {
        return NULL;
    }
    size_t length = 0;
    for (size_t i = 0; i < chars.length; i++) {
        bool blank = is_control(name[i]) || name[i] == ' ';
        if (!blank) {
            name[length++] = name[i];
        } else if (length > 0) {
            name[length++] = ' ';
        }
    }
    while (length > 0 && name[length - 1] == ' ') {
        length--;
    }
    name[length] = '\0';
    return name;
}

static clkit_status read_names(table_reader *self)
{
    const record_reader *record = &self->records;
    TRY(check_width(self));
    for (size_t column = 0; column < self->layout.width; column++) {
        field name = record_field(record, column);
        if (column == 0 && record_is_comment(record)) {
            name = (field){name.chars + 1, name.length - 1};
        }
        REQUIRE(is_utf8(name.chars, name.length), CLKIT_BAD_INPUT,
                "%s, line %" PRIu64 " is not UTF-8: save the file as UTF-8%s",
                self->lines.file->name, record->line,
                option_hint(&self->options, ", or name its encoding, as in --encoding CP1252"));
        REQUIRE_MEMORY(self->columns[column].name = new_name(name));
    }
    return CLKIT_OK;
}

static clkit_status read_to_first_row(table_reader *self)
{
    for (;;) {
        TRY(record_reader_next(&self->records));
        uint64_t line = self->records.line;
        if (self->records.count == 0 || line >= self->layout.first_line) {
            self->row_waiting = true;
            return CLKIT_OK;
        }
        if (line == self->layout.header_line) {
            TRY(read_names(self));
        } else {
            tally_line(record_is_comment(&self->records) ? &self->comments : &self->titles, line);
        }
    }
}

clkit_status table_reader_start(table_reader *self, input_file *file, const table_options *options)
{
    *self = (table_reader){.options = *options};
    REQUIRE(
        !input_file_starts_with(file, "PK\3\4") && !input_file_starts_with(file, "\x1F\x8B"),
        CLKIT_BAD_INPUT,
        "%s is compressed, as .xlsx, .npz and .gz files are: unpack it, or save it as CSV or .npy",
        file->name);
    TRY(line_reader_start(&self->lines, file, &self->options));
    TRY(table_layout_find(&self->lines, &self->layout));
    self->columns = calloc(self->layout.width, sizeof *self->columns);
    self->cells = calloc(self->layout.width, sizeof *self->cells);
    REQUIRE_MEMORY(self->columns && self->cells);
    for (size_t column = 0; column < self->layout.width; column++) {
        self->columns[column].use = self->layout.is_text[column] ? COLUMN_TEXT : COLUMN_NUMBERS;
    }
    record_reader_start(&self->records, &self->lines, self->layout.delimiter);
    return read_to_first_row(self);
}

void table_reader_release(table_reader *self)
{
    for (size_t column = 0; self->columns && column < self->layout.width; column++) {
        free(self->columns[column].name);
    }
    free(self->columns);
    free(self->cells);
    free(self->layout.is_text);
    record_reader_release(&self->records);
    line_reader_release(&self->lines);
    *self = (table_reader){0};
}

static clkit_status cell_failure(const table_reader *self, size_t column, const char *fault,
                                 const char *hint)
{
    return FAIL(CLKIT_BAD_INPUT, "%s, line %" PRIu64 ", %s: '%s' %s%s", self->lines.file->name,
                self->records.line, table_describe_column(self, column).chars,
                excerpt(record_field(&self->records, column)).chars, fault,
                option_hint(&self->options, hint));
}

/* Reads a cell while the decimal mark is unknown, and learns the mark if the cell shows it. */
static clkit_status parse_and_learn_mark(table_reader *self, size_t column, field chars)
{
    cell *parsed = &self->cells[column];
    cell_parse(chars.chars, chars.length, '.', parsed);
    if (!parsed->marked && parsed->kind != CELL_WORD) {
        return CLKIT_OK;
    }
    cell with_comma;
    cell_parse(chars.chars, chars.length, ',', &with_comma);
    if (parsed->kind == CELL_WORD) {
        *parsed = with_comma;
        self->layout.decimal = with_comma.kind == CELL_WORD ? 0 : ',';
        return CLKIT_OK;
    }
    /* 1.234 is a fraction, except in the semicolon files of countries that group with points. */
    bool is_plain = parsed->kind == CELL_REAL && self->layout.delimiter != ';';
    if (with_comma.kind != CELL_WORD && !is_plain) {
        return cell_failure(self, column,
                            "may be a fraction or thousands. Save the file without grouping",
                            ", or pass --decimal . or --decimal ,");
    }
    self->layout.decimal = '.';
    return CLKIT_OK;
}

static clkit_status word_failure(const table_reader *self, size_t column, field chars)
{
    if (self->cells[column].kind == CELL_TOO_LARGE) {
        return cell_failure(self, column, "is too large even for float64. Correct it",
                            ", or choose other columns with --columns");
    }
    cell other;
    cell_parse(chars.chars, chars.length, self->layout.decimal == ',' ? '.' : ',', &other);
    if (cell_is_number(&other)) {
        return cell_failure(self, column,
                            self->layout.decimal == ','
                                ? "is not a number with a decimal comma. Use one mark throughout"
                                : "is not a number with a decimal point. Use one mark throughout",
                            ", and check --decimal");
    }
    bool may_be_header = self->rows == 0 && self->layout.header_line == 0;
    return cell_failure(self, column, "is not a number. Correct it",
                        may_be_header ? ", or pass --header yes if this line names the columns"
                                      : ", or choose other columns with --columns");
}

static bool is_total_label(field chars)
{
    static const char *const labels[] = {
        "total", "totals", "total:", "sum", "subtotal", "grand total"};
    for (size_t i = 0; chars.length > 0 && chars.chars[0] > '9' && i < COUNT_OF(labels); i++) {
        if (chars.length == strlen(labels[i]) &&
            strncasecmp(chars.chars, labels[i], chars.length) == 0) {
            return true;
        }
    }
    return false;
}

static clkit_status read_cell(table_reader *self, size_t index)
{
    table_column *column = &self->columns[index];
    cell *parsed = &self->cells[index];
    field chars = record_field(&self->records, index);
    if (column->use == COLUMN_TEXT || column->use == COLUMN_IGNORED) {
        return CLKIT_OK;
    }
    if (self->layout.decimal) {
        cell_parse(chars.chars, chars.length, self->layout.decimal, parsed);
    } else {
        TRY(parse_and_learn_mark(self, index, chars));
    }
    if (cell_is_number(parsed)) {
        column->numbers++;
        column->has_reals |= parsed->kind != CELL_INTEGER;
    } else if (parsed->kind == CELL_MISSING) {
        column->has_na |= chars.length > 0;
        if (column->first_missing_line == 0) {
            column->first_missing_line = self->records.line;
        }
    } else if (column->numbers == 0 && column->use == COLUMN_NUMBERS &&
               self->records.line > self->layout.last_sampled_line) {
        column->use = COLUMN_TEXT;
        *parsed = (cell){.kind = CELL_MISSING};
    } else {
        return word_failure(self, index, chars);
    }
    return CLKIT_OK;
}

/* Whether the lines that are left hold nothing but separators. */
static clkit_status is_last_record(table_reader *self, bool *last)
{
    const char blanks[] = {' ', '\t', '"', self->layout.delimiter, '\0'};
    const char *chars = NULL;
    size_t length = 0;
    line_reader_hold(&self->lines);
    do {
        TRY(line_reader_next(&self->lines, &chars, &length));
    } while (chars && strspn(chars, blanks) == length);
    line_reader_rewind(&self->lines, false);
    *last = !chars;
    return CLKIT_OK;
}

/* A last row labelled as a total would double every sum. Further up, the label may be data. */
static clkit_status is_to_skip(table_reader *self, bool *skip)
{
    const record_reader *record = &self->records;
    *skip = record_is_comment(record);
    if (*skip) {
        tally_line(&self->comments, record->line);
    } else if (self->rows > 0 && is_total_label(record_field(record, 0))) {
        TRY(is_last_record(self, skip));
        tally_line(*skip ? &self->skipped_total : &self->kept_totals, record->line);
    }
    return CLKIT_OK;
}

clkit_status table_reader_next(table_reader *self, const cell **row)
{
    *row = NULL;
    for (bool skip = true; skip;) {
        if (!self->row_waiting) {
            TRY(record_reader_next(&self->records));
        }
        self->row_waiting = self->records.count == 0;
        if (self->records.count == 0) {
            return CLKIT_OK;
        }
        TRY(is_to_skip(self, &skip));
    }
    TRY(check_width(self));
    for (size_t column = 0; column < self->layout.width; column++) {
        TRY(read_cell(self, column));
    }
    self->rows++;
    *row = self->cells;
    return CLKIT_OK;
}

static bool is_margin(const table_column *column)
{
    return column->use == COLUMN_NUMBERS && column->numbers == 0 && !column->has_na &&
           (!column->name || !*column->name);
}

void table_reader_trim(const table_reader *self, size_t *first, size_t *end)
{
    *first = 0;
    *end = self->layout.width;
    while (*first < *end && is_margin(&self->columns[*first])) {
        ++*first;
    }
    while (*first < *end && is_margin(&self->columns[*end - 1])) {
        --*end;
    }
}
