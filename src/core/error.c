#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Room for a compiler's log. Fixed, so that running out of memory can be reported too. */
enum { MESSAGE_BYTES = 8192 };

static _Thread_local char message[MESSAGE_BYTES];

void error_set(const char *format, ...)
{
    char worded[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(worded, sizeof worded, format, arguments);
    va_end(arguments);
    memcpy(message, worded, strlen(worded) + 1);
}

const char *clkit_error_message(void)
{
    return message;
}
