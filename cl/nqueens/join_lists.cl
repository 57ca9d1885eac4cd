/* A group lists every way to fill the halves of a task, and sorts the lists into buckets.

   Partial halves grow breadth first, so that each step has work for every work-item. They differ
   widely in how many ways they can go on, so a work-item only notes each way in local memory, and
   the notes are then shared out evenly. Scattered writes to global memory cost more than all the
   arithmetic, so the large lists leave local memory only in order. */
#include "join_halves.cl"
#include "join_keys.cl"

/* A loop that stays rolled is only slower, yet Oclgrind says so on stderr, even under -w. */
#pragma clang diagnostic ignored "-Wpass-failed"

/* The local memory to use, in units of about 16 KiB. */
#ifndef LOCAL_SCALE
#define LOCAL_SCALE 2
#endif

#define ROUND_PARENTS (512 * LOCAL_SCALE)
#define ROUND_STEMS (256 * LOCAL_SCALE)
#define ROUND_FILLINGS (14 * ROUND_STEMS)
#define WINDOW_WORDS (4096 * LOCAL_SCALE)
#define COLUMN_BITS 5
#define ORDER_BITS 7
#define PLACE_BITS 24
#define ALL_MEMORY (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

/* A group's own part of the scratch buffer. */
typedef struct workspace {
    global stored_partial *partials; /* Two runs of `max_partials`, read and written in turn. */
    global uint2 *entries;           /* Each a word, then its bucket and its place there. */
    global uint *words;              /* Sorted. */
    uint max_partials;
    uint max_entries;
} workspace;

typedef struct lists {
    uint partial_counts[TAIL_ROWS]; /* By step. These and the next two only grow during a task. */
    uint stem_count;
    uint entry_count;
    uint overflowed;
    key_choice keys;
    uint bucket_sizes[2 * MAX_KEYS]; /* The top's, then the bottom's. */
    uint2 buckets[2 * MAX_KEYS];     /* Where each starts and ends in `words`. */
} lists;

typedef union staging {
    struct {
        ushort stem_notes[ROUND_PARENTS * (TAIL_ROWS + 1)]; /* A parent and a column. */
        stem stems[ROUND_STEMS];
        ushort filling_notes[ROUND_FILLINGS]; /* A stem and an order. */
    } round;
    uint4 window[WINDOW_WORDS / 4];
} staging;

/* All that the steps below work with. */
typedef struct lister {
    local lists *lists;
    local staging *staged;
    workspace space;
    global const join_tables *tables;
    global const join_unit *unit;
    uint n;
    uint rows;
} lister;

uint sum_of_four(uint4 parts)
{
    return parts.x + parts.y + parts.z + parts.w;
}

global stored_partial *partials_at(workspace space, uint step)
{
    return space.partials + step % 2 * space.max_partials;
}

/* For one work-item to call. */
void start_lists(local lists *self, workspace space, task claimed)
{
    for (uint step = 0; step < TAIL_ROWS; step++) {
        self->partial_counts[step] = step == 0 ? 2 : 0;
    }
    self->stem_count = self->entry_count = self->overflowed = 0;
    space.partials[TOP] = (stored_partial)(0, 0, claimed.columns[TOP], TOP);
    space.partials[BOTTOM] = (stored_partial)(0, 0, claimed.columns[BOTTOM], BOTTOM);
}

uint partials_held(lister self, uint step)
{
    uint count = self.lists->partial_counts[step];
    return count <= self.space.max_partials ? count : 0;
}

void grow_partials(lister self, uint step)
{
    global const stored_partial *parents = partials_at(self.space, step);
    global stored_partial *children = partials_at(self.space, step + 1);
    uint count = partials_held(self, step);
    FOR_EACH_OF_GROUP (i, count) {
        partial parent = unpack_partial(parents[i]);
        uint columns = next_columns(self.unit, parent, step);
        uint at = atomic_add(&self.lists->partial_counts[step + 1], popcount(columns));
        if (at + popcount(columns) > self.space.max_partials) {
            atomic_or(&self.lists->overflowed, 1);
            columns = 0;
        }
        while (columns) {
            uint column = highest_index(columns);
            columns ^= 1u << column;
            children[at++] = pack_partial(with_queen(parent, self.n, self.rows, step, column));
        }
    }
}

local ushort *note_each_bit(local ushort *notes, uint first_note, uint bits)
{
    while (bits) {
        uint index = highest_index(bits);
        bits ^= 1u << index;
        *notes++ = (ushort)(first_note + index);
    }
    return notes;
}

void note_stems(lister self, global const stored_partial *parents, uint count, uint stems_before)
{
    FOR_EACH_OF_GROUP (i, count) {
        uint columns = next_columns(self.unit, unpack_partial(parents[i]), last_step(self.rows));
        uint at = atomic_add(&self.lists->stem_count, popcount(columns)) - stems_before;
        note_each_bit(self.staged->round.stem_notes + at, i << COLUMN_BITS, columns);
    }
}

void note_fillings(lister self, global const stored_partial *parents, uint first_note, uint count,
                   uint entries_before)
{
    FOR_EACH_OF_GROUP (i, count) {
        uint note = self.staged->round.stem_notes[first_note + i];
        partial grown = with_queen(unpack_partial(parents[note >> COLUMN_BITS]), self.n, self.rows,
                                   last_step(self.rows), note & low_bits(COLUMN_BITS));
        stem made;
        uint4 orders = tail_orders(self.tables, self.unit, grown, &made);
        self.staged->round.stems[i] = made;
        uint found = sum_of_four(popcount(orders));
        uint at = atomic_add(&self.lists->entry_count, found) - entries_before;
        if (at + found <= ROUND_FILLINGS) {
            local ushort *notes = self.staged->round.filling_notes + at;
            notes = note_each_bit(notes, i << ORDER_BITS, orders.x);
            notes = note_each_bit(notes, (i << ORDER_BITS) + 32, orders.y);
            notes = note_each_bit(notes, (i << ORDER_BITS) + 64, orders.z);
            note_each_bit(notes, (i << ORDER_BITS) + 96, orders.w);
        }
    }
}

/* Turns each noted filling into an entry, and gives it a place in its bucket. */
void make_entries(lister self, uint first_entry, uint count, uint key_bits)
{
    if (count > ROUND_FILLINGS || first_entry + count > self.space.max_entries) {
        atomic_or(&self.lists->overflowed, 1);
        count = 0;
    }
    key_cutter cutter = make_cutter(&self.lists->keys, self.rows, key_bits);
    FOR_EACH_OF_GROUP (i, count) {
        uint note = self.staged->round.filling_notes[i];
        stem from = self.staged->round.stems[note >> ORDER_BITS];
        uint2 signature =
            signature_of(self.tables, self.n, self.rows, from, note & low_bits(ORDER_BITS));
        uint2 cut = cut_signature(&cutter, signature.x, signature.y);
        uint bucket = from.numbers >> SIDE_BIT << key_bits | cut.y;
        uint place = atomic_inc(&self.lists->bucket_sizes[bucket]);
        self.space.entries[first_entry + i] = (uint2)(cut.x, bucket << PLACE_BITS | place);
    }
}

/* Takes the last step and fills the tails, in rounds that fit local memory. */
void finish_halves(lister self, uint key_bits)
{
    uint parent_count = partials_held(self, last_step(self.rows));
    uint stems_before = 0;
    uint entries_before = 0;
    for (uint first = 0; first < parent_count; first += ROUND_PARENTS) {
        global const stored_partial *parents =
            partials_at(self.space, last_step(self.rows)) + first;
        note_stems(self, parents, min(parent_count - first, (uint)ROUND_PARENTS), stems_before);
        barrier(CLK_LOCAL_MEM_FENCE);
        uint stems = self.lists->stem_count - stems_before;
        stems_before += stems;
        uint done = 0;
        do {
            uint count = min(stems - done, (uint)ROUND_STEMS);
            note_fillings(self, parents, done, count, entries_before);
            barrier(CLK_LOCAL_MEM_FENCE);
            uint entries = self.lists->entry_count - entries_before;
            make_entries(self, entries_before, entries, key_bits);
            barrier(ALL_MEMORY);
            entries_before += entries;
            done += count;
        } while (done < stems);
    }
}

/* Buckets start at multiples of four, so that words can be read four at a time. After an overflow
   they are all empty, so the task counts nothing. */
void lay_out_buckets(local lists *self, uint key_bits)
{
    FOR_EACH_OF_GROUP (bucket, 2u << key_bits) {
        uint start = 0;
        for (uint before = 0; before < bucket; before++) {
            start += (self->bucket_sizes[before] + 3) & ~3u;
        }
        uint2 bounds = (uint2)(start, start + self->bucket_sizes[bucket]);
        self->buckets[bucket] = self->overflowed ? (uint2)0 : bounds;
    }
}

/* Sorts one window of the output at a time. */
void fill_buckets(lister self, uint key_bits)
{
    uint end = self.lists->buckets[(2u << key_bits) - 1].y;
    uint entry_count = self.lists->entry_count;
    for (uint start = 0; start < end; start += WINDOW_WORDS) {
#pragma unroll 4
        FOR_EACH_OF_GROUP (i, entry_count) {
            uint2 entry = self.space.entries[i];
            uint at = self.lists->buckets[entry.y >> PLACE_BITS].x - start +
                      (entry.y & low_bits(PLACE_BITS));
            if (at < WINDOW_WORDS) {
                ((local uint *)self.staged->window)[at] = entry.x;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_EACH_OF_GROUP (i, min(end - start + 3, (uint)WINDOW_WORDS) / 4) {
            ((global uint4 *)(self.space.words + start))[i] = self.staged->window[i];
        }
        barrier(ALL_MEMORY);
    }
}

/* For the whole group to call, after start_lists and a barrier. Returns the key's length. */
uint make_lists(lister self, task current)
{
    FOR_EACH_OF_GROUP (bucket, 2 * MAX_KEYS) {
        self.lists->bucket_sizes[bucket] = 0;
    }
    estimate_clashes(&self.lists->keys, self.unit, current);
    uint step = 0;
    do {
        if (step < last_step(self.rows)) {
            grow_partials(self, step);
        }
        barrier(ALL_MEMORY);
    } while (++step < last_step(self.rows));
    pick_key_bits(&self.lists->keys, self.rows);
    uint key_bits = choose_key_length(self.rows, partials_held(self, last_step(self.rows)));
    finish_halves(self, key_bits);
    lay_out_buckets(self.lists, key_bits);
    barrier(CLK_LOCAL_MEM_FENCE);
    fill_buckets(self, key_bits);
    return key_bits;
}
