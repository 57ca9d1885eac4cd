#include "io/csv_cell.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

void csv_cell_append(text *out, const char *chars)
{
    text cell = {0};
    text_printf(&cell, "%s%s", *chars && strchr("=+-@\t\r", *chars) ? "'" : "", chars);
    size_t size = csv_write(NULL, 0, cell.chars, cell.length);
    char *quoted = cell.failed ? NULL : malloc(size);
    out->failed |= !quoted;
    if (quoted && strpbrk(cell.chars, ",;\"\r\n")) {
        text_append(out, quoted, csv_write(quoted, size, cell.chars, cell.length));
    } else if (quoted) {
        text_append(out, cell.chars, cell.length);
    }
    free(quoted);
    text_release(&cell);
}
