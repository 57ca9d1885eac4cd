/* Decides which calls fail. A Check suite sets a chooser. A whole program, its workers included,
   takes the name of a call from $OPENCL_REFUSE or $OPENCL_ABORT and fails every call of it. */
#include "watchers/watchers.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t choosing = PTHREAD_MUTEX_INITIALIZER;
static fault_chooser *choose;
static bool lost;

static bool is_named_in(const char *variable, const char *call)
{
    const char *named = getenv(variable);
    return named && strcmp(named, call) == 0;
}

static fault choose_by_environment(const char *call, bool queued)
{
    if (queued && is_named_in("OPENCL_ABORT", call)) {
        return FAULT_ABORTED;
    }
    return is_named_in("OPENCL_REFUSE", call) ? FAULT_REFUSED : FAULT_NONE;
}

void faults_choose_with(fault_chooser *chooser)
{
    choose = chooser;
    lost = false;
}

fault faults_next(const char *call, bool queued)
{
    if (!choose) {
        return choose_by_environment(call, queued);
    }
    pthread_mutex_lock(&choosing);
    fault next = lost ? FAULT_LOST : choose(call, queued);
    lost = next == FAULT_LOST;
    pthread_mutex_unlock(&choosing);
    return next;
}
