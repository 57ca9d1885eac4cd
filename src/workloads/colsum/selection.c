#include "workloads/colsum/selection.h"

#include <stdlib.h>
#include <string.h>

static clkit_status append_range(selection *self, size_t first, size_t count)
{
    size_t *grown = realloc(self->columns, (self->count + count) * sizeof *grown);
    REQUIRE_MEMORY(grown);
    self->columns = grown;
    for (size_t i = 0; i < count; i++) {
        grown[self->count++] = first + i;
    }
    return CLKIT_OK;
}

/* Names may hold commas, so this takes the longest that `list` starts with, and counts its uses. */
static size_t match_name(const char *list, size_t width, const table_column *named, size_t *column)
{
    size_t longest = 0;
    size_t uses = 0;
    for (size_t i = 0; named && i < width && named[i].name; i++) {
        size_t length = strlen(named[i].name);
        if (length > 0 && length >= longest && strncmp(list, named[i].name, length) == 0 &&
            (list[length] == ',' || list[length] == '\0')) {
            uses = length == longest ? uses + 1 : 1;
            longest = length;
            *column = i;
        }
    }
    return uses;
}

static clkit_status unknown_name(const char *item, size_t width, const table_column *named)
{
    enum { SHOWN_NAMES = 8 };
    int length = (int)strcspn(item, ",");
    REQUIRE(named && named[0].name, CLKIT_BAD_INPUT,
            "--columns: \"%.*s\" is no position, and the columns have no names: "
            "use positions from 1 to %zu",
            length, item, width);
    text names = {0};
    for (size_t i = 0; i < width && i < SHOWN_NAMES; i++) {
        text_printf(&names, "%s%s", i > 0 ? ", " : "", named[i].name);
    }
    error_set("--columns: no column is called \"%.*s\": choose from %s%s", length, item,
              names.chars ? names.chars : "the header", width > SHOWN_NAMES ? ", ..." : "");
    text_release(&names);
    return CLKIT_BAD_INPUT;
}

static bool starts_with_digit(const char *chars)
{
    return *chars >= '0' && *chars <= '9';
}

/* Takes a name, "3", "3-5" or "3-" from the start of `*list`. */
static clkit_status take_item(selection *self, const char **list, size_t width,
                              const table_column *named)
{
    const char *item = *list + strspn(*list, " ");
    size_t column = 0;
    size_t uses = match_name(item, width, named, &column);
    if (uses > 0) {
        REQUIRE(uses == 1, CLKIT_BAD_INPUT,
                "--columns: %zu columns are called \"%s\": choose by position, from 1", uses,
                named[column].name);
        *list = item + strlen(named[column].name);
        return append_range(self, column, 1);
    }
    char *end = NULL;
    uint64_t first = strtoull(item, &end, 10);
    uint64_t last = first;
    if (*end == '-') {
        end++;
        last = starts_with_digit(end) ? strtoull(end, &end, 10) : width;
    }
    if (!starts_with_digit(item) || (*end != ',' && *end != '\0')) {
        return unknown_name(item, width, named);
    }
    REQUIRE(first >= 1 && first <= last && last <= width, CLKIT_BAD_INPUT,
            "--columns: %.*s is out of range: positions go from 1 up to %zu", (int)(end - item),
            item, width);
    *list = end;
    return append_range(self, first - 1, last - first + 1);
}

clkit_status selection_parse(selection *self, const char *list, size_t width,
                             const table_column *named)
{
    selection_release(self);
    do {
        TRY(take_item(self, &list, width, named));
    } while (*list++ == ',');
    return CLKIT_OK;
}

void selection_release(selection *self)
{
    free(self->columns);
    *self = (selection){0};
}
