/* The program as its own worker: how it starts one, and the hidden command that it starts. */
#include "cli/command.h"
#include "cli/console.h"
#include <limits.h>
#include <stdlib.h>

static const char *started_as;

void worker_remember_program(const char *name)
{
    started_as = name;
}

const char *worker_program(void)
{
    static char path[PATH_MAX];
    return realpath("/proc/self/exe", path) ? path : started_as;
}

bool worker_cancelled(void *user)
{
    (void)user;
    return console_interrupted();
}

int worker_serve(const char *argument)
{
    return console_report(clkit_worker_serve(argument));
}
