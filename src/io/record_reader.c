#include "io/record_reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    LENIENT = CSV_EMPTY_IS_NULL | CSV_REPALL_NL,
    STRICT = LENIENT | CSV_STRICT,
    FIELD_GROWTH_BYTES = 1 << 16,
    SHORT_FIELD_BYTES = 32
};

void record_reader_start(record_reader *self, line_reader *lines, char delimiter)
{
    *self = (record_reader){.lines = lines, .delimiter = delimiter};
    csv_init(&self->parser, STRICT);
    csv_set_delim(&self->parser, (unsigned char)delimiter);
    csv_set_blk_size(&self->parser, FIELD_GROWTH_BYTES);
}

void record_reader_release(record_reader *self)
{
    if (self->lines) {
        csv_free(&self->parser);
    }
    text_release(&self->chars);
    free(self->ends);
    *self = (record_reader){0};
}

static bool grow_ends(record_reader *self)
{
    size_t capacity = 2 * self->ends_capacity + 64;
    size_t *grown = realloc(self->ends, capacity * sizeof *grown);
    if (!grown) {
        self->out_of_memory = true;
        return false;
    }
    self->ends = grown;
    self->ends_capacity = capacity;
    return true;
}

/* A copy of fixed size takes no call and no branch on the length, and libcsv's buffer is always
   long enough for it. */
static void append_chars(text *to, const char *chars, size_t length)
{
    if (length <= SHORT_FIELD_BYTES && to->length + SHORT_FIELD_BYTES < to->capacity) {
        memcpy(to->chars + to->length, chars, SHORT_FIELD_BYTES);
        to->length += length;
    } else {
        text_append(to, chars, length);
    }
}

static void on_field(void *chars, size_t length, void *user)
{
    record_reader *self = user;
    bool between_spaces = !chars && self->delimiter == ' ';
    if (between_spaces || self->count > TABLE_MAX_COLUMNS ||
        (self->count == self->ends_capacity && !grow_ends(self))) {
        return;
    }
    if (chars && length > 0) {
        append_chars(&self->chars, chars, length);
        self->filled = self->count + 1;
    }
    self->ends[self->count++] = self->chars.length;
}

static void on_record(int terminator, void *user)
{
    (void)terminator;
    ((record_reader *)user)->complete = true;
}

static size_t parse(record_reader *self, const char *chars, size_t length)
{
    return csv_parse(&self->parser, chars, length, on_field, on_record, self);
}

static clkit_status quote_failure(record_reader *self, const char *fault)
{
    self->misquoted = true;
    return FAIL(CLKIT_BAD_INPUT,
                "%s, line %" PRIu64 ", column %zu: %s. Close the quote at the end of the cell, "
                "and double any quotes inside",
                self->lines->file->name, self->line, self->count + 1, fault);
}

/* A quote inside an unquoted field, as in 3.5" disk, is harmless. One after a closing quote may
   mean that rows have been swallowed. */
static clkit_status feed(record_reader *self, const char *chars, size_t length)
{
    for (size_t done = parse(self, chars, length); done < length;) {
        REQUIRE_MEMORY(csv_error(&self->parser) == CSV_EPARSE);
        if (self->parser.quoted) {
            return quote_failure(self, "text follows a closing quote");
        }
        csv_set_opts(&self->parser, LENIENT);
        done += parse(self, chars + done, 1);
        csv_set_opts(&self->parser, STRICT);
        done += parse(self, chars + done, length - done);
    }
    return CLKIT_OK;
}

static clkit_status feed_line(record_reader *self, const char *chars, size_t length)
{
    const char *end = chars + length;
    while (self->delimiter == ' ') {
        const char *tab = memchr(chars, '\t', (size_t)(end - chars));
        if (!tab) {
            break;
        }
        TRY(feed(self, chars, (size_t)(tab - chars)));
        TRY(feed(self, " ", 1));
        chars = tab + 1;
    }
    TRY(feed(self, chars, (size_t)(end - chars)));
    return feed(self, "\n", 1);
}

/* Leaves `complete` false at the end of the file. */
static clkit_status read_record(record_reader *self)
{
    self->line = self->lines->line + 1;
    self->count = self->filled = self->chars.length = 0;
    self->complete = false;
    for (size_t bytes = 0; !self->complete;) {
        const char *chars = NULL;
        size_t length = 0;
        TRY(line_reader_next(self->lines, &chars, &length));
        if (bytes > 0 && (!chars || bytes > TABLE_MAX_ROW_BYTES)) {
            return quote_failure(self, "a quote opens and never closes");
        }
        if (!chars) {
            break;
        }
        TRY(feed_line(self, chars, length));
        bytes += length + 1;
    }
    return CLKIT_OK;
}

clkit_status record_reader_next(record_reader *self)
{
    do {
        TRY(read_record(self));
        REQUIRE_MEMORY(!self->out_of_memory && !self->chars.failed);
        REQUIRE(self->count <= TABLE_MAX_COLUMNS, CLKIT_BAD_INPUT,
                "%s, line %" PRIu64 " is over the limit of %d columns: save such wide data as .npy",
                self->lines->file->name, self->line, TABLE_MAX_COLUMNS);
    } while (self->complete && self->filled == 0);
    return CLKIT_OK;
}

bool record_is_comment(const record_reader *self)
{
    field first = record_field(self, 0);
    if (first.length == 0 || first.chars[0] != '#') {
        return false;
    }
    if (first.length == 1) {
        return self->delimiter == ' ' || self->count == 1;
    }
    char second = first.chars[1];
    return second == ' ' || second == '#' || (self->count == 1 && second >= 'a' && second <= 'z');
}
