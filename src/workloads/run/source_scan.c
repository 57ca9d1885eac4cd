#include "workloads/run/source_scan.h"

#include "core/arithmetic.h"
#include "workloads/run/expression.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct token {
    const char *chars;
    size_t length; /* 0 at the end of the source. */
} token;

/* A function or a macro. */
typedef struct unit {
    token name;
    const char *start, *end;
    enum { UNREACHED, REACHED, READ } state;
} unit;

typedef struct unit_list {
    unit *units;
    size_t count;
} unit_list;

static const char *end_of_line(const char *at)
{
    while (*at && *at != '\n') {
        at += at[0] == '\\' && at[1] ? 2 : 1;
    }
    return at;
}

static const char *skip_blanks_and_comments(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\n\f\v\\");
        if (strncmp(at, "//", 2) == 0) {
            at = end_of_line(at);
        } else if (strncmp(at, "/*", 2) == 0) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

static token token_at(const char *at)
{
    at = skip_blanks_and_comments(at);
    const char *end = at;
    if (*at == '"' || *at == '\'') {
        for (end++; *end && *end != *at && *end != '\n';) {
            end += end[0] == '\\' && end[1] ? 2 : 1;
        }
        end += *end == *at;
    } else {
        while (isalnum((unsigned char)*end) || *end == '_') {
            end++;
        }
        end += end == at && *at;
    }
    return (token){at, (size_t)(end - at)};
}

static token next(token self)
{
    return token_at(self.chars + self.length);
}

static bool is(token self, const char *word)
{
    return is_same_name(self.chars, self.length, word);
}

static clkit_status add_unit(unit_list *list, token name, const char *start, const char *end)
{
    unit *grown = realloc(list->units, (list->count + 1) * sizeof *grown);
    REQUIRE_MEMORY(grown);
    list->units = grown;
    grown[list->count++] = (unit){name, start, end, UNREACHED};
    return CLKIT_OK;
}

/* Lists a #define, and moves to the directive's last token. */
static clkit_status read_directive(unit_list *list, token *at)
{
    const char *end = end_of_line(at->chars);
    token word = next(*at);
    while (next(*at).length && next(*at).chars < end) {
        *at = next(*at);
    }
    return is(word, "define") ? add_unit(list, next(word), next(word).chars, end) : CLKIT_OK;
}

static clkit_status list_units(const char *source, unit_list *list)
{
    size_t depth = 0;
    token name = {source, 0};
    for (token at = token_at(source); at.length; at = next(at)) {
        if (is(at, "#")) {
            TRY(read_directive(list, &at));
        } else if (is(at, "(") || is(at, "{")) {
            depth++;
        } else if (is(at, ")") || is(at, "}")) {
            depth -= depth > 0;
            if (depth == 0 && is(at, "}") && name.length) {
                TRY(add_unit(list, name, name.chars, at.chars));
                name.length = 0;
            }
        } else if (depth == 0 && is(next(at), "(") && !is(at, "__attribute__")) {
            name = at;
        } else if (depth == 0 && is(at, ";")) {
            name.length = 0;
        }
    }
    return CLKIT_OK;
}

static bool reach(const unit_list *list, token name)
{
    bool found = false;
    for (unit *each = list->units; each && each < list->units + list->count; each++) {
        if (each->name.length == name.length &&
            memcmp(each->name.chars, name.chars, name.length) == 0) {
            each->state = each->state == UNREACHED ? REACHED : each->state;
            found = true;
        }
    }
    return found;
}

static size_t dimensions_asked(token function)
{
    static const char *const queries[] = {"get_global_id",   "get_local_id",   "get_group_id",
                                          "get_global_size", "get_local_size", "get_num_groups"};
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        if (is(function, queries[i])) {
            token dimension = next(next(function));
            bool plain =
                dimension.length && strchr("012", *dimension.chars) && is(next(dimension), ")");
            return plain ? (size_t)(*dimension.chars - '0') + 1 : 2;
        }
    }
    return 0;
}

static size_t read_unit(const unit_list *list, const char *start, const char *end)
{
    size_t dimensions = 0;
    for (token at = token_at(start); at.length && at.chars < end; at = next(at)) {
        dimensions = max_u64(dimensions, dimensions_asked(at));
        reach(list, at);
    }
    return dimensions;
}

static size_t read_reached_units(const unit_list *list)
{
    size_t dimensions = 0;
    for (size_t i = 0; i < list->count;) {
        unit *each = &list->units[i++];
        if (each->state == REACHED) {
            each->state = READ;
            dimensions = max_u64(dimensions, read_unit(list, each->start, each->end));
            i = 0;
        }
    }
    return dimensions;
}

clkit_status source_dimensions_read(const char *source, const char *kernel_name, size_t *dimensions)
{
    unit_list list = {0};
    clkit_status status = list_units(source, &list);
    /* Where a macro wrote the kernel, any part of the source may belong to it. */
    *dimensions = reach(&list, (token){kernel_name, strlen(kernel_name)})
                      ? read_reached_units(&list)
                      : read_unit(&list, source, source + strlen(source));
    free(list.units);
    return status;
}

bool source_mentions(const char *source, const char *word)
{
    token at = token_at(source);
    while (at.length && !is(at, word)) {
        at = next(at);
    }
    return at.length > 0;
}

bool source_has_parameter(const char *source, const char *name)
{
    size_t braces = 0;
    token before = {source, 0};
    for (token at = token_at(source); at.length; before = at, at = next(at)) {
        braces += is(at, "{");
        braces -= is(at, "}") && braces > 0;
        bool declared = is(before, "*") || (before.length && identifier_length(before.chars));
        if (braces == 0 && declared && is(at, name) && (is(next(at), ",") || is(next(at), ")"))) {
            return true;
        }
    }
    return false;
}

void source_plain_spaces(char *source)
{
    for (token at = token_at(source); at.length; at = next(at)) {
        if (strncmp(at.chars, "\xC2\xA0", 2) == 0) {
            memset(source + (at.chars - source), ' ', 2);
        }
    }
}
