/* Random fill for a CPU: a work-item takes whole tiles of TILE_BLOCKS neighbouring Philox blocks.

   A core is fast when it writes memory in order and keeps its vector registers full. So it makes
   sixteen blocks at once, a block in each lane, and then shuffles the values into their order. */
#define CLKIT_LANES 16
#include "values.cl"

#define RIFFLES ((BLOCK_VALUES > 1) + (BLOCK_VALUES > 2) + (BLOCK_VALUES > 4))

/* Interleaves two vectors as a riffle shuffle does the halves of a pack of cards. */
static void riffle(values a, values b, values shuffled[2])
{
    shuffled[0] = (values)(a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3, a.s4, b.s4, a.s5, b.s5,
                           a.s6, b.s6, a.s7, b.s7);
    shuffled[1] = (values)(a.s8, b.s8, a.s9, b.s9, a.sa, b.sa, a.sb, b.sb, a.sc, b.sc, a.sd, b.sd,
                           a.se, b.se, a.sf, b.sf);
}

/* made[k] comes holding value k of every block; log2(BLOCK_VALUES) riffles transpose that. */
static void put_in_order(values made[BLOCK_VALUES])
{
#pragma unroll
    for (int turn = 0; turn < RIFFLES; turn++) {
        values shuffled[BLOCK_VALUES];
#pragma unroll
        for (int k = 0; k < BLOCK_VALUES / 2; k++) {
            riffle(made[k], made[k + BLOCK_VALUES / 2], shuffled + 2 * k);
        }
#pragma unroll
        for (int k = 0; k < BLOCK_VALUES; k++) {
            made[k] = shuffled[k];
        }
    }
}

static void fill_tile(sequence from, ulong first_block, global values *out)
{
    const ulong16 lanes = (ulong16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    for (uint block = 0; block < TILE_BLOCKS; block += CLKIT_LANES) {
        values made[BLOCK_VALUES];
        make_block(from, first_block + block + lanes, made);
        put_in_order(made);
#pragma unroll
        for (int k = 0; k < BLOCK_VALUES; k++) {
            *out++ = made[k];
        }
    }
}

kernel void fill(global values *out, uint tiles, ulong first_tile, ulong seed, ulong stream,
                 parameter shift, parameter scale, parameter ceiling)
{
    sequence from = {seed, stream, shift, scale, ceiling};
    for (size_t tile = get_global_id(0); tile < tiles; tile += get_global_size(0)) {
        fill_tile(from, (first_tile + tile) * TILE_BLOCKS,
                  out + tile * (TILE_BLOCKS * BLOCK_VALUES / CLKIT_LANES));
    }
}
