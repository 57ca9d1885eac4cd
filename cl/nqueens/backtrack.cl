/* Backtracking, a board per work-item.

   The ways to fill the first few rows are numbered. A work-item takes a number from an atomic
   counter, searches everything below that prefix, and takes another, so any G and L share the work
   evenly. Rows with squares still to try wait on a stack in local memory, interleaved by work-item
   so that neighbours use different banks.

   Plain steps come in short bursts, which a group makes together; whatever needs an atomic waits
   for the gap between two bursts. A launch makes a bounded number of them, then saves its stacks
   for the next. With LIST each solution claims a place in a buffer; a work-item that finds it full
   keeps its solution until the next launch. */
#include "nqueens/counters.cl"
#include "nqueens/rows.cl"

#if defined(LIST) || defined(HALF_TURN)
#define KEEPS_BOARDS 1
#else
#define KEEPS_BOARDS 0
#endif
#define BOARD_WORDS(n) (KEEPS_BOARDS ? ((n) + 3) / 4 : 0)

#define BURST_STEPS 16

/* In place of a stack's height, once the prefixes have run out. */
#define RETIRED UINT_MAX
/* A prime, so multiplying by it shuffles the prefixes. Progress is then even over time. */
#define SHUFFLE 2654435761ul
/* Some drivers end all loops after 65,535 turns, shared among as many as 16 work-items. */
#define MAX_INNER_TURNS 1200

typedef struct searcher {
    row at;
    __local uint4 *stack; /* Entries are a group's size apart. */
    uint top;             /* Where the next entry goes. */
    __local uint *board;  /* A byte a row. */
    uint inner_turns;
    uint solutions;
    bool paused; /* For the rest of this launch. */
    bool retired;
} searcher;

void push(searcher *self)
{
    row at = self->at;
    self->stack[self->top] = (uint4)(at.columns, at.left, at.right, at.open);
    self->top += (uint)get_local_size(0);
}

void pop(searcher *self)
{
    self->top -= (uint)get_local_size(0);
    uint4 entry = self->stack[self->top];
    self->at = (row){entry.x, entry.y, entry.z, entry.w};
}

void charge_inner_loop(searcher *self, uint turns)
{
    self->inner_turns += turns;
    if (self->inner_turns > MAX_INNER_TURNS) {
        self->paused = true;
    }
}

void take_prefix(searcher *self, __global counters *shared, uint prefixes, uint moves, uint n)
{
    uint ticket = atomic_inc(&shared->tickets);
    if (ticket < prefixes) {
        self->at = play_prefix(ticket * SHUFFLE % prefixes, moves, n, (__local uchar *)self->board);
        charge_inner_loop(self, moves * n);
    } else {
        self->retired = true;
        self->paused = true;
    }
}

/* Always starting at the left edge crowds the first queens into a corner, and on a large board
   millions of steps then pass before any solution. A list starts each row somewhere else. */
uint next_queen(row at)
{
#ifdef LIST
    uint turn = 13 * free_columns(at);
    return rotate(lowest_bit(rotate(at.open, turn)), -turn);
#else
    return lowest_bit(at.open);
#endif
}

bool survives_quarter_turn(__local const uchar *board, uint n)
{
    uint r = 0;
    while (r < n && board[board[r]] == n - 1 - r) {
        r++;
    }
    return r == n;
}

bool holds_solution(const searcher *self)
{
    return KEEPS_BOARDS && is_solved(self->at);
}

void hand_in_solution(searcher *self, __global counters *shared, __global uint *found, uint room,
                      uint n)
{
#if defined(LIST)
    uint slot = atomic_inc(&shared->claimed);
    if (slot >= room) {
        self->paused = true;
        return;
    }
    for (uint i = 0; i < BOARD_WORDS(n); i++) {
        found[slot * BOARD_WORDS(n) + i] = self->board[i];
    }
    charge_inner_loop(self, BOARD_WORDS(n));
#elif defined(HALF_TURN)
    if (survives_quarter_turn((__local uchar *)self->board, n)) {
        atomic_inc(&shared->quarter_turn_solutions);
    }
    charge_inner_loop(self, n);
#endif
    self->solutions++;
    self->at.columns = 0;
}

void try_square(searcher *self, uint n)
{
    uint queen = next_queen(self->at);
    row next = place(self->at, queen, n, (__local uchar *)self->board);
    self->at.open ^= queen;
    self->solutions += !KEEPS_BOARDS && is_solved(next);
    bool descends = next.open || (KEEPS_BOARDS && is_solved(next));
    if (descends && self->at.open) {
        push(self);
    }
    if (descends) {
        self->at = next;
    }
}

void burst(searcher *self, uint n)
{
    for (uint i = 0; i < BURST_STEPS; i++) {
        if (!self->at.open && self->top > 0 && !holds_solution(self)) {
            pop(self);
        }
        if (self->at.open) {
            try_square(self, n);
        }
    }
}

/* Saved entries are `searchers` apart, so that neighbouring work-items move them together. */
void resume(searcher *self, uint height, __global const uint4 *stack, __global const uint *board,
            uint searchers, uint n)
{
    for (uint i = 0; i < height; i++) {
        self->stack[self->top] = stack[i * searchers];
        self->top += (uint)get_local_size(0);
    }
    for (uint i = 0; i < BOARD_WORDS(n); i++) {
        self->board[i] = height > 0 ? board[i * searchers] : 0;
    }
}

/* Returns the stack's height. */
uint suspend(searcher *self, __global uint4 *stack, __global uint *board, uint searchers, uint n)
{
    if (self->at.open || holds_solution(self)) {
        push(self);
    }
    uint height = self->top / (uint)get_local_size(0);
    for (uint i = 0; i < height; i++) {
        stack[i * searchers] = self->stack[i * get_local_size(0)];
    }
    for (uint i = 0; i < BOARD_WORDS(n); i++) {
        board[i * searchers] = self->board[i];
    }
    return height;
}

void add_to_counters(const searcher *self, __global counters *shared)
{
    uint solutions = self->solutions;
    if (solutions > 0 && atomic_add(&shared->solutions_low, solutions) > UINT_MAX - solutions) {
        atomic_inc(&shared->solutions_high);
    }
    if (self->retired) {
        atomic_inc(&shared->retired);
    }
}

__kernel void backtrack(uint n, uint prefixes, uint prefix_moves, uint searchers, uint steps,
                        __global counters *shared, __global uint *heights,
                        __global uint4 *saved_stacks, __global uint *saved_boards,
                        __global uint *found, uint room, __local uint4 *stacks,
                        __local uint *boards)
{
    size_t id = get_global_id(0);
    bool takes_part = id < searchers && heights[id] != RETIRED;
    /* An odd distance between boards spreads them over the banks. */
    searcher self = {.stack = stacks + get_local_id(0),
                     .board = boards + get_local_id(0) * (BOARD_WORDS(n) | 1),
                     .paused = !takes_part};
    if (takes_part) {
        resume(&self, heights[id], saved_stacks + id, saved_boards + id, searchers, n);
    }
    for (uint done = 0; done < steps; done += BURST_STEPS) {
        if (!self.paused) {
            burst(&self, n);
            if (holds_solution(&self)) {
                hand_in_solution(&self, shared, found, room, n);
            } else if (!self.at.open && self.top == 0) {
                take_prefix(&self, shared, prefixes, prefix_moves, n);
            }
        }
#ifndef CPU_VARIANT
        /* Nothing is shared: this brings work-items that took different branches back in step. */
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
    }
#ifndef CPU_VARIANT
    /* Without this, PoCL 7 lets work-items that take no part into the branch below. */
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    if (takes_part) {
        uint height = suspend(&self, saved_stacks + id, saved_boards + id, searchers, n);
        heights[id] = self.retired ? RETIRED : height;
        add_to_counters(&self, shared);
    }
}
