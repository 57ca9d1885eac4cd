/* Hands out a launch's tasks through an atomic counter, to whoever is free. Consecutive tasks
   belong to different units, so that every launch is a fair sample and takes a foreseeable time. */
#ifndef JOIN_TASK_CL
#define JOIN_TASK_CL

#include "join_unit.cl"

typedef struct task {
    uint unit;
    uint columns[2]; /* Of each half. */
} task;

typedef struct task_range {
    global const join_unit *units;
    uint unit_count;
    uint first;
    uint count;
} task_range;

uint highest_index(uint bits)
{
    return 31 - clz(bits);
}

/* The `rank`-th way to pick `count` of `columns`. */
uint pick_columns(global const join_tables *tables, uint columns, uint count, uint rank)
{
    uint picked = 0;
    for (uint below = popcount(columns); below-- > 0;) {
        uint column = 1u << highest_index(columns);
        uint ways_without = tables->choose[below][count];
        columns ^= column;
        if (rank >= ways_without) {
            rank -= ways_without;
            picked |= column;
            count--;
        }
    }
    return picked;
}

/* False where the task is past its unit's end, or gives a half a column that it cannot use. */
bool read_task(task_range range, global const join_tables *tables, uint index, task *read)
{
    read->unit = index % range.unit_count;
    global const join_unit *unit = &range.units[read->unit];
    uint rank = unit->first_rank + index / range.unit_count * unit->rank_stride;
    if (rank >= tables->choose[2 * unit->rows][unit->rows]) {
        return false;
    }
    read->columns[TOP] = pick_columns(tables, unit->free_columns, unit->rows, rank);
    read->columns[BOTTOM] = unit->free_columns ^ read->columns[TOP];
    return !(read->columns[TOP] & ~unit->open[TOP][0]) &&
           !(read->columns[BOTTOM] & ~unit->open[BOTTOM][0]);
}

/* False once the launch has no task left. */
bool claim_task(task_range range, global const join_tables *tables, global join_ledger *ledger,
                task *claimed)
{
    for (uint i; (i = atomic_inc(&ledger->tasks_claimed)) < range.count;) {
        if (read_task(range, tables, range.first + i, claimed)) {
            return true;
        }
    }
    return false;
}

/* Leaves a task whose lists did not fit to the host, which sends it again in smaller pieces. */
void report_overflow(global join_ledger *ledger, uint unit, uint top_columns)
{
    uint slot = atomic_inc(&ledger->overflow_count);
    if (slot < MAX_OVERFLOWS) {
        ledger->overflows[slot].unit = unit;
        ledger->overflows[slot].top_columns = top_columns;
    }
}

void report_look_ups(global join_ledger *ledger, ulong bytes)
{
    atomic_add(&ledger->look_up_blocks, (uint)(bytes / LOOK_UP_BLOCK_BYTES));
}

/* Some drivers allow a work-item only so many turns of its loops, then leave every loop after one
   turn without a word. A last loop that must make `turns` turns finds that out. It starts from a
   zero that the compiler cannot see, and is not tested by its own condition, which the compiler
   would know to be false. */
#define CLKIT_HANDLES_LOOP_LIMIT
void report_if_cut_short(global join_ledger *ledger, uint turns)
{
    volatile uint made = get_global_offset(0);
    while (made < turns) {
        made++;
    }
    if (made == 1) {
        atomic_inc(&ledger->cut_short);
    }
}

#endif
