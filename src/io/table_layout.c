#include "io/table_layout.h"

#include "io/table_sample.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* How well a delimiter splits the sample. The first three are compared, in this order. */
typedef struct split_score {
    bool splits;    /* Into two or more columns. */
    size_t fitting; /* Records of the table's width. */
    int64_t surplus_of_numbers;
    bool has_comma_in_number;
} split_score;

static split_score score_sample(const table_sample *sample)
{
    size_t width = table_sample_width(sample);
    split_score score = {.splits = width >= 2};
    for (size_t i = 0; i < sample->count; i++) {
        const sample_record *record = &sample->records[i];
        if (record->comment) {
            continue;
        }
        score.fitting += record_fits(record, width) && record->count >= 2;
        if (record->numbers > 0) {
            score.has_comma_in_number |= record->has_comma_in_number;
            score.splits = score.splits || (record->count >= 2 && record->words == 0);
            score.surplus_of_numbers +=
                (int64_t)record->numbers - (int64_t)(record->words + 2 * record->spaced_numbers);
        }
    }
    return score;
}

static bool is_better(split_score score, split_score best)
{
    if (!score.splits || !best.splits) {
        return score.splits;
    }
    if (score.fitting != best.fitting) {
        return score.fitting > best.fitting;
    }
    return score.surplus_of_numbers > best.surplus_of_numbers;
}

static clkit_status score_delimiter(line_reader *lines, char delimiter, split_score *score)
{
    table_sample sample;
    clkit_status status = table_sample_read(&sample, lines, delimiter);
    if (status == CLKIT_OK || sample.misquoted) {
        *score = score_sample(&sample);
        status = CLKIT_OK;
    }
    table_sample_release(&sample);
    return status;
}

static clkit_status choose_delimiter(line_reader *lines, char *delimiter)
{
    /* Commas can be both the delimiter and the decimal mark only where numbers are quoted. */
    bool commas_split = lines->options->decimal != ',' || strstr(lines->chars, "\",") ||
                        strstr(lines->chars, ",\"");
    *delimiter = commas_split ? ',' : ';';
    split_score best = {0};
    /* A tie goes to the one that is rarer inside cells. */
    for (const char *candidate = commas_split ? "\t;|, " : "\t;| "; *candidate; candidate++) {
        split_score score = {0};
        TRY(score_delimiter(lines, *candidate, &score));
        /* Such as "Room 101,5". */
        bool tied = *candidate == ' ' && *delimiter == ',' && score.splits &&
                    score.has_comma_in_number && !is_better(score, best) && !is_better(best, score);
        REQUIRE(!tied || lines->options->decimal == '.', CLKIT_BAD_INPUT,
                "%s may be split at its commas, or at its spaces with decimal commas. "
                "Add a header line%s",
                lines->file->name,
                option_hint(lines->options, ", or pass --delimiter , or --delimiter space"));
        if (is_better(score, best)) {
            best = score;
            *delimiter = *candidate;
        }
    }
    return CLKIT_OK;
}

static bool is_table_row(const sample_record *record, size_t width)
{
    return record_has_data(record) && record_fits(record, width);
}

/* A column is text if it starts with a word and words outnumber its numbers. In any other, a word
   is a fault to report. */
static bool column_is_text(const table_sample *sample, size_t width, size_t column)
{
    size_t words = 0;
    size_t numbers = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const sample_record *record = &sample->records[i];
        if (is_table_row(record, width)) {
            words += record->looks[column] == LOOKS_WORD;
            numbers += record->looks[column] >= LOOKS_NUMBER;
        }
        if (numbers > 0 && words == 0) {
            return false;
        }
    }
    return words > numbers;
}

static bool has_word_over_numbers(const sample_record *record, const table_layout *layout)
{
    for (size_t column = 0; column < record->count && column < layout->width; column++) {
        if (record->looks[column] == LOOKS_WORD && !layout->is_text[column]) {
            return true;
        }
    }
    return false;
}

/* Whether it can be nothing but a row of data, sound or not. */
static bool starts_data(const sample_record *record, const table_layout *layout)
{
    if (record->comment) {
        return false;
    }
    bool is_padded_title = record->filled == 1 && record->numbers == 0;
    return record->words == 0 || (record_fits(record, layout->width) && !is_padded_title &&
                                  !has_word_over_numbers(record, layout));
}

static bool is_header(const sample_record *record, const table_layout *layout)
{
    /* numpy.savetxt writes its header as a comment, but with spaces any remark might fit. */
    if (record->comment && (layout->delimiter == ' ' || layout->width == 1)) {
        return false;
    }
    return record_fits(record, layout->width) && record->numbers == 0 &&
           (record->filled > 1 || layout->width == 1);
}

/* The header among the records above `first`, or NULL. A comment serves only if nothing else does.
 */
static const sample_record *find_header(const table_sample *sample, const sample_record *first,
                                        const table_layout *layout)
{
    for (size_t i = (size_t)(first - sample->records); i-- > 0;) {
        const sample_record *above = &sample->records[i];
        if (!above->comment) {
            if (is_header(above, layout)) {
                return above;
            }
            break;
        }
    }
    return first > sample->records && is_header(first - 1, layout) ? first - 1 : NULL;
}

/* With no header between them, a line above the data must be plainly a title. */
static clkit_status check_title(const line_reader *lines, const sample_record *title,
                                const table_layout *layout)
{
    const table_options *options = lines->options;
    bool adjoins = title->line + 1 == layout->first_line;
    REQUIRE(!adjoins || layout->delimiter != ',' || layout->width != 2 || title->count != 1 ||
                options->delimiter || options->decimal,
            CLKIT_BAD_INPUT,
            "%s, line %" PRIu64 " names one column, so the commas below may be decimal marks or "
            "delimiters. Name every column%s",
            lines->file->name, title->line,
            option_hint(options, ", or pass --decimal , or --delimiter ,"));
    bool is_prose = layout->delimiter == ' ' && has_word_over_numbers(title, layout);
    REQUIRE(!adjoins || title->filled == 1 || is_prose, CLKIT_BAD_INPUT,
            "%s, line %" PRIu64 " has %zu cells, but the rows below have %zu. Make them match%s",
            lines->file->name, title->line, title->filled, layout->width,
            option_hint(options, ", or pass over a title with --skip"));
    return CLKIT_OK;
}

/* With no header to end the title, any line with numbers that may be a row is read as one. */
static const sample_record *first_possible_row(const table_sample *sample,
                                               const sample_record *first,
                                               const table_layout *layout)
{
    for (const sample_record *record = sample->records; record < first; record++) {
        bool is_prose = record->looks[0] == LOOKS_WORD && !layout->is_text[0] &&
                        !record_fits(record, layout->width);
        if (record_has_data(record) && !is_prose) {
            return record;
        }
    }
    return first;
}

/* Two full lines of words may be names and units, a title and names, or names and a broken row. */
static clkit_status check_lone_header(const line_reader *lines, const sample_record *above,
                                      const table_layout *layout)
{
    bool may_be_header = layout->delimiter != ' ' && layout->width > 1 && !above->comment &&
                         above->line + 1 == layout->header_line && is_header(above, layout) &&
                         above->filled == layout->width;
    REQUIRE(!may_be_header, CLKIT_BAD_INPUT,
            "%s, line %" PRIu64 " has words where numbers belong, and line %" PRIu64
            " above it looks like the header. Keep one header line%s",
            lines->file->name, layout->header_line, above->line,
            option_hint(lines->options, ", or pass over the upper one with --skip"));
    return CLKIT_OK;
}

/* A title may hold numbers, but a row that starts like data is data, however broken. */
static bool has_row_above(const table_sample *sample, const sample_record *header,
                          const table_layout *layout)
{
    for (const sample_record *above = sample->records; above < header; above++) {
        bool follows_closely = above->line + 1 == header->line && above->filled == layout->width;
        if (is_table_row(above, layout->width) &&
            (above->looks[0] != LOOKS_WORD || (follows_closely && layout->is_text[0]))) {
            return true;
        }
    }
    return false;
}

/* Years above other years are data. */
static bool is_numbered_alone(const table_sample *sample, const sample_record *first)
{
    const sample_record *second = first + 1;
    return first->numbered && second < sample->records + sample->count && !second->numbered;
}

static clkit_status place_rows_unasked(const line_reader *lines, const table_sample *sample,
                                       table_layout *layout)
{
    const sample_record *first = sample->records;
    while (first + 1 < sample->records + sample->count && !starts_data(first, layout)) {
        first++;
    }
    const sample_record *header = find_header(sample, first, layout);
    if (!header || has_row_above(sample, header, layout)) {
        first = first_possible_row(sample, first, layout);
        header = find_header(sample, first, layout);
    }
    layout->header_line = header ? header->line : 0;
    layout->first_line = first->line;
    if (header) {
        return header > sample->records ? check_lone_header(lines, header - 1, layout) : CLKIT_OK;
    }
    REQUIRE(!is_numbered_alone(sample, first), CLKIT_BAD_INPUT,
            "%s, line %" PRIu64 " may be a header of years or positions, or a row of data. "
            "Name the columns with words%s",
            lines->file->name, first->line,
            option_hint(lines->options, ", or pass --header yes or --header no"));
    bool has_title = first > sample->records && !first[-1].comment;
    return has_title ? check_title(lines, first - 1, layout) : CLKIT_OK;
}

/* The user has said whether the table's first line is a header. */
static void place_rows_as_told(const table_sample *sample, bool has_header, table_layout *layout)
{
    const sample_record *last = sample->records + sample->count - 1;
    const sample_record *top = sample->records;
    while (top < last &&
           (top->comment || (top->filled == 1 && top->words == 1 && layout->width > 1))) {
        top++;
    }
    bool commented = has_header && top > sample->records && top->numbers > 0 && top[-1].comment &&
                     is_header(top - 1, layout);
    layout->header_line = has_header ? top[-commented].line : 0;
    layout->first_line = has_header ? layout->header_line + 1 : top->line;
}

/* The mark of the first number that can be read in only one way. */
static char find_decimal_mark(const table_sample *sample, const table_layout *layout)
{
    for (size_t i = 0; i < sample->count; i++) {
        const sample_record *record = &sample->records[i];
        if (record->line < layout->first_line || !is_table_row(record, layout->width)) {
            continue;
        }
        for (size_t column = 0; column < layout->width; column++) {
            if (!layout->is_text[column] && record->looks[column] > LOOKS_NUMBER) {
                return record->looks[column] == LOOKS_POINT_NUMBER ? '.' : ',';
            }
        }
    }
    return 0;
}

static clkit_status lay_out(const line_reader *lines, const table_sample *sample,
                            table_layout *layout)
{
    const table_options *options = lines->options;
    REQUIRE(sample->count > 0, CLKIT_BAD_INPUT, "%s is empty: it needs rows of numbers",
            lines->file->name);
    layout->last_sampled_line = lines->line;
    layout->width = table_sample_width(sample);
    REQUIRE(layout->width > 0, CLKIT_BAD_INPUT,
            "%s has no numbers up to line %" PRIu64
            ". Write them without units or currency signs%s",
            lines->file->name, lines->line, option_hint(options, ", and check --delimiter"));
    layout->is_text = calloc(layout->width, sizeof(bool));
    REQUIRE_MEMORY(layout->is_text);
    for (size_t column = 0; column < layout->width; column++) {
        layout->is_text[column] = column_is_text(sample, layout->width, column);
    }
    if (options->header == HEADER_AUTO) {
        TRY(place_rows_unasked(lines, sample, layout));
    } else {
        place_rows_as_told(sample, options->header == HEADER_YES, layout);
    }
    layout->decimal = options->decimal;
    if (!layout->decimal) {
        layout->decimal = find_decimal_mark(sample, layout);
    }
    return CLKIT_OK;
}

/* Passes over the lines that the user asked to skip, and Excel's "sep=;", which it obeys. */
static clkit_status skip_preamble(line_reader *lines, char *delimiter)
{
    const char *chars = "";
    size_t length = 0;
    while (chars && lines->line < lines->options->skip_lines) {
        TRY(line_reader_next(lines, &chars, &length));
    }
    line_reader_hold(lines);
    TRY(line_reader_next(lines, &chars, &length));
    if (chars && length == strlen("sep=;") && strncmp(chars, "sep=", length - 1) == 0) {
        if (!*delimiter) {
            *delimiter = chars[length - 1];
        }
        line_reader_hold(lines);
    }
    return CLKIT_OK;
}

clkit_status table_layout_find(line_reader *lines, table_layout *layout)
{
    *layout = (table_layout){.delimiter = lines->options->delimiter};
    TRY(skip_preamble(lines, &layout->delimiter));
    if (!layout->delimiter) {
        TRY(choose_delimiter(lines, &layout->delimiter));
    }
    table_sample sample;
    clkit_status status = table_sample_read(&sample, lines, layout->delimiter);
    if (status == CLKIT_OK) {
        status = lay_out(lines, &sample, layout);
    }
    table_sample_release(&sample);
    line_reader_rewind(lines, false);
    return status;
}
