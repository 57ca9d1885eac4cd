/* Conditions stay the compiler's business: every include is pasted in, even under `#if 0`, and
   the compiler skips what it must. */
#include "core/source.h"

#include "core/source_file.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { MAX_INCLUDE_DEPTH = 100 };

static const char BLANKS[] = " \t\f\v";

/* A file that is being pasted into the source. */
typedef struct expansion {
    const struct expansion *includer;
    const char *kernel_dir;
    const source_file *file;
    text *source;
    size_t depth;
    size_t open_conditions; /* The includers' too. */
    size_t line;
    bool has_pasted;
} expansion;

static clkit_status expand(expansion *self);

static size_t count_lines(const char *chars, size_t length)
{
    size_t lines = 0;
    for (size_t at = 0; at < length; at++) {
        lines += chars[at] == '\n';
    }
    return lines;
}

/* An unclosed quote, such as an apostrophe under `#if 0`, ends with its line. */
static char *skip_literal(char *at)
{
    char quote = *at++;
    while (*at && *at != quote && *at != '\n') {
        if (at[0] == '\\' && at[1] == '\n') {
            memset(at, ' ', 2);
        }
        at += at[0] == '\\' ? 2 : 1;
    }
    return at + (*at == quote);
}

static size_t line_comment_length(const char *comment)
{
    const char *end = comment;
    while (*end && (*end != '\n' || end[-1] == '\\')) {
        end++;
    }
    return (size_t)(end - comment);
}

/* Turns comments and line continuations into spaces, so that a directive is one plain line. */
static clkit_status blank_comments(const source_file *file, char *code)
{
    for (char *at = code; *at;) {
        size_t length = 0;
        if (strncmp(at, "/*", 2) == 0) {
            const char *end = strstr(at + 2, "*/");
            REQUIRE(end, CLKIT_COMPILE_ERROR, "%s:%zu: this comment never ends: close it with */",
                    file->path.chars, 1 + count_lines(file->contents.chars, (size_t)(at - code)));
            length = (size_t)(end - at) + 2;
        } else if (strncmp(at, "//", 2) == 0) {
            length = line_comment_length(at);
        } else if (strncmp(at, "\\\n", 2) == 0) {
            length = 2;
        } else {
            at = *at == '"' || *at == '\'' ? skip_literal(at) : at + 1;
        }
        memset(at, ' ', length);
        at += length;
    }
    return CLKIT_OK;
}

/* What follows `word`, if `chars` starts with that whole word; otherwise NULL. */
static const char *after_word(const char *chars, const char *word)
{
    if (!chars) {
        return NULL;
    }
    chars += strspn(chars, BLANKS);
    size_t length = strspn(chars, "abcdefghijklmnopqrstuvwxyz_");
    if (length != strlen(word) || strncmp(chars, word, length) != 0) {
        return NULL;
    }
    return chars + length + strspn(chars + length, BLANKS);
}

static const char *after_directive(const char *line, const char *name)
{
    line += strspn(line, BLANKS);
    return *line == '#' ? after_word(line + 1, name) : NULL;
}

static bool is_pragma_once(const char *line)
{
    return after_word(after_directive(line, "pragma"), "once") != NULL;
}

static size_t line_length(const char *line)
{
    size_t length = strcspn(line, "\n");
    return length + (line[length] == '\n');
}

static bool has_pragma_once(const char *code)
{
    while (*code && !is_pragma_once(code)) {
        code += line_length(code);
    }
    return *code != '\0';
}

/* Names the guard that stands in for `#pragma once`, by whatever path a file comes. */
static uint64_t contents_hash(const source_file *file)
{
    const text *all = &file->contents;
    return (uint64_t)all->length << 32 | crc32(0, (const Bytef *)all->chars, (uInt)all->length);
}

static void append_quoted(text *source, const char *chars)
{
    text_printf(source, "\"");
    for (; *chars; chars++) {
        if ((unsigned char)*chars < ' ' || strchr("\"\\?", *chars)) {
            text_printf(source, "\\%03o", (unsigned)*chars);
        } else {
            text_append(source, chars, 1);
        }
    }
    text_printf(source, "\"");
}

static void mark_line(const expansion *self)
{
    text_printf(self->source, "#line %zu ", self->line);
    append_quoted(self->source, self->file->path.chars);
    text_printf(self->source, "\n");
}

static clkit_status find_include(const expansion *self, const char *name, bool angled,
                                 source_file *file)
{
    if (angled) {
        TRY(source_file_read_built_in(file, self->kernel_dir, name));
    }
    if (!file->found) {
        TRY(source_file_read_beside(file, self->kernel_dir, self->file, name));
    }
    if (!file->found && !angled) {
        TRY(source_file_read_built_in(file, self->kernel_dir, name));
    }
    return CLKIT_OK;
}

static clkit_status report_missing(const expansion *self, const char *name)
{
    static const char advice[] =
        "beside this file or among the built-in ones: check its name and folder";
    REQUIRE(self->open_conditions > 0, CLKIT_COMPILE_ERROR,
            "%s:%zu: cannot find the include \"%s\" %s", self->file->path.chars, self->line, name,
            advice);
    mark_line(self);
    text_printf(self->source, "#error cannot find the include ");
    append_quoted(self->source, name);
    text_printf(self->source, " %s\n", advice);
    return CLKIT_OK;
}

/* Compares contents, since one file can have many paths. */
static bool is_being_expanded(const expansion *self, const source_file *file)
{
    while (self && strcmp(self->file->contents.chars, file->contents.chars) != 0) {
        self = self->includer;
    }
    return self != NULL;
}

static clkit_status paste_file(const expansion *self, const source_file *file)
{
    if (is_being_expanded(self, file)) {
        return CLKIT_OK; /* A cycle, which an include guard would end in the same way. */
    }
    REQUIRE(self->depth < MAX_INCLUDE_DEPTH && self->source->length < MAX_SOURCE_BYTES,
            CLKIT_COMPILE_ERROR,
            "%s:%zu: the includes nest over %d deep or add up to over %s: include fewer files",
            self->file->path.chars, self->line, MAX_INCLUDE_DEPTH,
            describe_bytes(MAX_SOURCE_BYTES).chars);
    expansion inner = {self,         self->kernel_dir, file,
                       self->source, self->depth + 1,  self->open_conditions};
    return expand(&inner);
}

/* The length of the name in `"name"` or `<name>`; 0 for anything else, such as a macro. */
static size_t include_name_length(const char *operand)
{
    if (!operand || (*operand != '"' && *operand != '<')) {
        return 0;
    }
    size_t length = strcspn(operand + 1, *operand == '<' ? ">\n" : "\"\n");
    return operand[1 + length] == '\n' ? 0 : length;
}

static clkit_status paste_include(const expansion *self, const char *operand)
{
    char *name = strndup(operand + 1, include_name_length(operand));
    REQUIRE_MEMORY(name);
    source_file file = {0};
    clkit_status status = find_include(self, name, *operand == '<', &file);
    if (status == CLKIT_OK) {
        status = file.found ? paste_file(self, &file) : report_missing(self, name);
    }
    source_file_release(&file);
    free(name);
    return status;
}

/* Returns whether the line ends a branch that the compiler may have skipped. */
static bool track_conditions(expansion *self, const char *code)
{
    if (after_directive(code, "if") || after_directive(code, "ifdef") ||
        after_directive(code, "ifndef")) {
        self->open_conditions++;
    } else if (after_directive(code, "endif")) {
        self->open_conditions -= self->open_conditions > 0;
        return true;
    }
    return after_directive(code, "else") || after_directive(code, "elif");
}

/* `code` is `line` with its comments blanked. */
static clkit_status expand_line(expansion *self, const char *line, const char *code, size_t length)
{
    const char *operand = after_directive(code, "include");
    bool lines_shifted = true;
    if (include_name_length(operand) > 0) {
        TRY(paste_include(self, operand));
        self->has_pasted = true;
    } else if (is_pragma_once(code)) {
        text_printf(self->source, "#define CLKIT_ONCE_%" PRIx64 "\n", contents_hash(self->file));
    } else {
        text_append(self->source, line, length);
        /* A skipped branch takes its #line marks with it, but its pasted lines still count. */
        lines_shifted = track_conditions(self, code) && self->has_pasted;
    }
    self->line += count_lines(line, length);
    if (lines_shifted) {
        mark_line(self);
    }
    return text_status(self->source);
}

static clkit_status expand_code(expansion *self, char *code)
{
    TRY(blank_comments(self->file, code));
    bool once = has_pragma_once(code);
    if (once) {
        text_printf(self->source, "#ifndef CLKIT_ONCE_%" PRIx64 "\n", contents_hash(self->file));
    }
    self->line = 1;
    mark_line(self);
    for (size_t at = 0; code[at]; at += line_length(code + at)) {
        TRY(expand_line(self, self->file->contents.chars + at, code + at, line_length(code + at)));
    }
    if (once) {
        text_printf(self->source, "#endif\n");
    }
    return text_status(self->source);
}

static clkit_status expand(expansion *self)
{
    char *code = strdup(self->file->contents.chars);
    REQUIRE_MEMORY(code);
    clkit_status status = expand_code(self, code);
    free(code);
    return status;
}

clkit_status source_load_built_in(const char *kernel_dir, const char *name, text *source)
{
    TRY(source_file_check_folder(kernel_dir, name));
    source_file file = {0};
    clkit_status status = source_file_read_built_in(&file, kernel_dir, name);
    if (status == CLKIT_OK) {
        status = file.found ? expand(&(expansion){NULL, kernel_dir, &file, source})
                            : FAIL(CLKIT_BAD_INPUT, "clkit has no kernel file called %s", name);
    }
    source_file_release(&file);
    return status;
}

clkit_status source_load_file(const char *kernel_dir, const char *path, text *source)
{
    TRY(source_file_check_folder(kernel_dir, NULL));
    source_file file = {0};
    clkit_status status = source_file_read(&file, path);
    if (status == CLKIT_OK) {
        status = file.found ? expand(&(expansion){NULL, kernel_dir, &file, source})
                            : FAIL(CLKIT_BAD_INPUT, "there is no file %s: check the path", path);
    }
    source_file_release(&file);
    return status;
}
