/* A text as a file that appears whole or not at all. */
#ifndef MEASURE_WHOLE_FILE_H
#define MEASURE_WHOLE_FILE_H

#include "io/output_file.h"
#include <string.h>

static inline clkit_status write_whole_file(const char *path, const char *contents)
{
    output_file *file = NULL;
    TRY(output_file_open(path, &file));
    clkit_status status = sink_write(output_file_sink(file), contents, strlen(contents));
    if (status != CLKIT_OK) {
        output_file_discard(file);
        return status;
    }
    return output_file_commit(file);
}

#endif
