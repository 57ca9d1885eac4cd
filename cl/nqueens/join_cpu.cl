/* Counts N-Queens solutions by joining half boards: the variant shaped for a CPU.

   A work-item owns one task at a time, so there are no barriers, and a task's data stays in one
   core's cache. It fills both halves (join_cpu_halves.cl), lists their signatures
   (join_cpu_lists.cl) and counts the pairs that fit (join_cpu_pairs.cl), all in wide vectors. */
#include "join_cpu_pairs.cl"
#include "join_task.cl"

/* Tasks can take a microsecond, so cores would queue for the counter if they took one at a time. */
#define MOST_CLAIMED 32
#define CLAIMS_PER_WORKER 16
/* Padding, which also keeps the two arrays of nodes from lying a multiple of 4 KiB apart: a CPU
   would take loads from one for reloads of what it has just stored in the other. */
#define SPARE_NODES 768
#define COUNTERS_PER_HALF (2 * COUNTERS_PER_KEY * MAX_KEYS)

/* A work-item's own part of the scratch buffer. cpu_slot_bytes in join.c knows its size. */
typedef struct workspace {
    global tile *pairs;
    global uint *counters;
    global node *parents; /* Later the words, and then the keys, of both halves. */
    global node *nodes;   /* Later the sorted words. */
    uint room;            /* For the nodes of both halves together. */
} workspace;

uint padded(uint count)
{
    return whole_vectors(count) * LANES;
}

workspace lay_out(global uchar *slot, uint max_entries)
{
    workspace space = {.pairs = (global tile *)slot, .room = max_entries};
    space.counters = (global uint *)(space.pairs + 1);
    space.parents = (global node *)(space.counters + 2 * COUNTERS_PER_HALF);
    space.nodes = space.parents + padded(max_entries) + SPARE_NODES;
    return space;
}

/* The bottom's nodes follow the top's. False if they outgrew their room. */
bool fill_halves(workspace space, global const join_unit *unit, task current, uint counts[2])
{
    uint used = 0;
    for (uint side = TOP; side <= BOTTOM; side++) {
        half_board board;
        describe_half(&board, unit, side, current.columns[side]);
        counts[side] =
            fill_half(&board, space.nodes + padded(used), space.parents, space.room - used);
        used += counts[side];
        if (used > space.room) {
            return false;
        }
    }
    return true;
}

uint join_halves(workspace space, global const join_unit *unit, task current, const uint counts[2],
                 ulong *probes)
{
    key_field key = choose_key(unit->rows);
    global uint *words = (global uint *)space.parents;
    global uint *keys = words + padded(counts[TOP]) + padded(counts[BOTTOM]);
    list lists[2];
    for (uint side = TOP; side <= BOTTOM; side++) {
        uint at = side == TOP ? 0 : padded(counts[TOP]);
        global uint *starts = space.counters + side * COUNTERS_PER_HALF;
        half_board board;
        describe_half(&board, unit, side, current.columns[side]);
        write_signatures(&board, side, unit->n - 2 * unit->rows, key, space.nodes + at,
                         counts[side], words + at, keys + at);
        lists[side] = key.bits == 0
                          ? as_one_bucket(words + at, counts[side], starts)
                          : sort_by_key(words + at, keys + at, counts[side], key_count(key),
                                        (global uint *)space.nodes + at, starts);
    }
    return count_pairs(space.pairs, lists[TOP], lists[BOTTOM], key_count(key), probes);
}

ulong count_task(workspace space, global const join_unit *unit, task current,
                 global join_ledger *ledger, ulong *probes)
{
    uint counts[2];
    if (!fill_halves(space, unit, current, counts)) {
        report_overflow(ledger, current.unit, current.columns[TOP]);
        return 0;
    }
    return (ulong)unit->weight * join_halves(space, unit, current, counts, probes);
}

/* Only the first `slots` work-items have scratch memory. Each leaves its count in `totals`. The
   arguments are those of join.cl; partial halves share the entries' room here. */
kernel void join(global const join_unit *restrict units, uint unit_count, uint first_task,
                 uint task_count, global const join_tables *restrict tables,
                 global join_ledger *ledger, global ulong *totals, uint slots,
                 global uchar *scratch, ulong slot_bytes, uint max_partials, uint max_entries)
{
    size_t worker = get_global_id(0);
    if (worker >= slots) {
        return;
    }
    task_range range = {units, unit_count, first_task, task_count};
    workspace space = lay_out(scratch + worker * slot_bytes, max_entries);
    uint claim = clamp(task_count / slots / CLAIMS_PER_WORKER, 1u, (uint)MOST_CLAIMED);
    ulong total = 0;
    ulong probes = 0;
    for (uint first; (first = atomic_add(&ledger->tasks_claimed, claim)) < task_count;) {
        for (uint i = first; i < min(first + claim, task_count); i++) {
            task current;
            if (read_task(range, tables, first_task + i, &current)) {
                total += count_task(space, &units[current.unit], current, ledger, &probes);
            }
        }
    }
    totals[worker] = total;
    report_look_ups(ledger, probes * PROBE_BYTES);
    report_if_cut_short(ledger, 3);
}
