#include "isolate/duration.h"

#include "core/error.h"
#include "core/parse.h"
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    double seconds;
} UNITS[] = {{"ms", 1e-3}, {"us", 1e-6}, {"min", 60}, {"s", 1}, {"", 1}};

clkit_status parse_duration(const char *what, const char *chars, double *seconds)
{
    size_t length = strlen(chars);
    size_t unit = 0;
    while (length < strlen(UNITS[unit].name) ||
           strcmp(chars + length - strlen(UNITS[unit].name), UNITS[unit].name) != 0) {
        unit++;
    }
    char *digits = strndup(chars, length - strlen(UNITS[unit].name));
    REQUIRE_MEMORY(digits);
    clkit_status status = parse_real(what, digits, seconds);
    free(digits);
    REQUIRE(status == CLKIT_OK && *seconds > 0, CLKIT_BAD_INPUT,
            "%s must be a time above zero, such as 2.5, 11.5s, 300ms or 2min, not \"%s\"", what,
            chars);
    *seconds *= UNITS[unit].seconds;
    return CLKIT_OK;
}
