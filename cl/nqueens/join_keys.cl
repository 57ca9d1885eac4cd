/* Splits a signature into a key and a word.

   A filled half matters only through its signature: the diagonals that reach the other half. Two
   halves fit when their signatures share no bit. The key takes the bits on which this task's halves
   are likeliest to clash, since whole buckets with clashing keys are then never compared. */
#include "join_task.cl"

#ifndef MAX_KEY_BITS
#define MAX_KEY_BITS 6
#endif
/* A key gets another bit for each doubling of the task's partial halves past this. */
#ifndef PARTIALS_PER_KEY
#define PARTIALS_PER_KEY 24
#endif

#define MAX_KEYS (1 << MAX_KEY_BITS)
#define MAX_SIGNATURE_WIDTH (2 * MAX_HALF_ROWS - 1)
#define FOR_EACH_OF_GROUP(i, count)                                                                \
    for (uint i = get_local_id(0); i < (count); i += (uint)get_local_size(0))
/* For small jobs: the group's last work-items are the likeliest to be idle. */
#define FOR_EACH_FROM_LAST(i, count)                                                               \
    for (uint i = get_local_size(0) - 1 - get_local_id(0); i < (count); i += get_local_size(0))

/* Key bits come from the rising and the falling diagonals in turn. */
typedef struct key_choice {
    uint clash_odds[2][MAX_SIGNATURE_WIDTH]; /* The low bits break ties. */
    uint picks[MAX_KEY_BITS + 1]; /* Each a bit of its direction, once earlier picks are cut out. */
} key_choice;

uint low_bits(uint count)
{
    return (1u << count) - 1;
}

/* In each direction, this many diagonals cross both halves. */
uint signature_width(uint rows)
{
    return max(2 * rows, 1u) - 1;
}

/* How many queens of a half to expect on a diagonal, if each row chose among its cells at random.
 */
float expected_queens(global const join_unit *unit, uint columns, uint side, uint direction,
                      uint diagonal)
{
    float queens = 0;
#pragma unroll
    for (uint step = 0; step < MAX_HALF_ROWS; step++) {
        uint cells = unit->allowed[side][step] & columns;
        uint along = side == TOP ? diagonal + unit->n - 2 * unit->rows + 1 + step : diagonal - step;
        uint column = direction == 0 ? along : unit->n - 1 - along;
        if (column < unit->n && (cells >> column & 1)) {
            queens += native_recip((float)popcount(cells));
        }
    }
    return queens;
}

void estimate_clashes(local key_choice *self, global const join_unit *unit, task current)
{
    FOR_EACH_FROM_LAST (i, 2 * signature_width(unit->rows)) {
        uint direction = i % 2;
        uint diagonal = i / 2;
        float odds = expected_queens(unit, current.columns[TOP], TOP, direction, diagonal) *
                     expected_queens(unit, current.columns[BOTTOM], BOTTOM, direction, diagonal);
        self->clash_odds[direction][diagonal] = (uint)(1024 * odds) << 5 | diagonal;
    }
}

/* Each diagonal finds its own place in the order of odds. */
void pick_key_bits(local key_choice *self, uint rows)
{
    uint width = signature_width(rows);
    FOR_EACH_FROM_LAST (i, 2 * width) {
        uint direction = i % 2;
        uint diagonal = i / 2;
        local const uint *odds = self->clash_odds[direction];
        uint ahead = 0;
#pragma unroll
        for (uint other = 0; other < MAX_SIGNATURE_WIDTH; other++) {
            ahead |= (odds[other] > odds[diagonal]) << other;
        }
        ahead &= low_bits(width);
        uint pick = 2 * popcount(ahead) + direction;
        if (pick < MAX_KEY_BITS) {
            self->picks[pick] = 1u << (diagonal - popcount(ahead & low_bits(diagonal)));
        }
    }
}

/* At least enough for the rest of the signature to fit one word. */
uint choose_key_length(uint rows, uint partial_count)
{
    int signature_bits = 2 * signature_width(rows);
    int wanted = 31 - clz(partial_count / PARTIALS_PER_KEY | 1);
    return clamp(wanted, max(signature_bits - 32, 0), min(signature_bits, MAX_KEY_BITS));
}

/* The choice as each work-item holds it. Picks past the key's length are zero, and cut nothing. */
typedef struct key_cutter {
    uint picks[MAX_KEY_BITS];
    uint key_bits;
    uint width;
} key_cutter;

key_cutter make_cutter(local const key_choice *choice, uint rows, uint key_bits)
{
    key_cutter cutter = {.key_bits = key_bits, .width = signature_width(rows)};
#pragma unroll
    for (uint i = 0; i < MAX_KEY_BITS; i++) {
        cutter.picks[i] = i < key_bits ? choice->picks[i] : 0;
    }
    return cutter;
}

/* Gives the word in x and the key in y. */
uint2 cut_signature(const key_cutter *self, uint rising, uint falling)
{
    uint rest[2] = {rising & low_bits(self->width), falling & low_bits(self->width)};
    uint key = 0;
#pragma unroll
    for (uint i = 0; i < MAX_KEY_BITS; i++) {
        key |= rest[i % 2] & self->picks[i] ? 1u << (MAX_KEY_BITS - 1 - i) : 0;
        rest[i % 2] = bitselect(rest[i % 2] >> 1, rest[i % 2], self->picks[i] - 1);
    }
    return (uint2)(rest[0] << (self->width - self->key_bits / 2) | rest[1],
                   key >> (MAX_KEY_BITS - self->key_bits));
}
