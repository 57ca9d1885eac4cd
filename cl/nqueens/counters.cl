/* What the work-items of a backtracking search share. Only atomics change it during a launch.
   The host's copy is search_counters in search.h. */
#ifndef NQUEENS_COUNTERS_CL
#define NQUEENS_COUNTERS_CL

typedef struct counters {
    uint claimed; /* Places asked for in this launch's buffer; more than it has, once it is full. */
    uint kept;    /* Of those boards, how many stand for their class. */
    uint tickets; /* Prefixes handed out. */
    uint retired; /* Work-items that found no prefix left. */
    uint solutions_low, solutions_high;
    uint quarter_turn_solutions;
} counters;

#endif
