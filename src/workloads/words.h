/* A job written on one line. */
#ifndef WORKLOADS_WORDS_H
#define WORKLOADS_WORDS_H

#include <clkit/job.h>

/* From words separated by spaces, with no quoting: "nqueens 8 --local=4 --verify". */
clkit_status job_new_from_words(const char *words, clkit_job **job);

#endif
