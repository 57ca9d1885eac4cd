/* Checks boards as they stream past, because the whole list need not fit in memory. */
#ifndef WORKLOADS_NQUEENS_AUDIT_H
#define WORKLOADS_NQUEENS_AUDIT_H

#include "workloads/nqueens/reference.h"

/* Starts zeroed. */
typedef struct board_audit {
    unsigned n;
    bool unique;
    board_tally tally;
    uint64_t first_wrong; /* Counted from 1; 0 while all are right. */
    uint64_t *hashes;     /* Of the first few million, to find repeats in part of a list. */
} board_audit;

clkit_status board_audit_start(board_audit *self, unsigned n, bool unique);
void board_audit_add(board_audit *self, const uint8_t *board);
/* Fails with CLKIT_WRONG_RESULT unless the boards were distinct solutions and, where `whole` is
   given, the set that it tallies. */
clkit_status board_audit_finish(board_audit *self, const board_tally *whole);
void board_audit_release(board_audit *self);

#endif
