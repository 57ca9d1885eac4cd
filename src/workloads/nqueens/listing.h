/* Passes a stream of boards to those who want them: the output, the caller and the audit. */
#ifndef WORKLOADS_NQUEENS_LISTING_H
#define WORKLOADS_NQUEENS_LISTING_H

#include "workloads/nqueens/audit.h"
#include "workloads/nqueens/stream.h"

/* Starts zeroed. */
typedef struct listing {
    board_stream stream;
    board_audit audit; /* Kept only while the job is verifying. */
    uint64_t count;
    bool cut_short; /* By the limit or by the caller, so there may be more. */
    clkit_job *job;
    const sink *output;
    uint8_t *batch;
} listing;

/* Whether the options ask for boards in place of the count. */
bool listing_is_asked_for(const settings *given);
clkit_status listing_plan(listing *self, clkit_job *job, const board_request *request);
clkit_status listing_run(listing *self, clkit_job *job);
void listing_release(listing *self);

#endif
