/* A sample of the join's work for a device too slow to count many units in a few seconds. */
#ifndef WORKLOADS_NQUEENS_JOIN_SAMPLE_H
#define WORKLOADS_NQUEENS_JOIN_SAMPLE_H

#include "workloads/nqueens/join.h"

/* Works until the job's progress callback stops it, or the board is counted. It reports how many
   units its work is worth. */
clkit_status join_sample(clkit_job *job, join *self);

#endif
