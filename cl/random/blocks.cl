/* Random fill for a GPU: TILE_ITEMS neighbouring work-items share a tile of TILE_BLOCKS blocks.

   They sweep it side by side, each writing a Philox block's values with one vector store, so memory
   sees long unbroken runs. A work-item makes several blocks because the round keys and addresses
   cost nearly as much as one block; shared out, the arithmetic hides behind the writing. */
#include "values.cl"

#if BLOCK_VALUES == 1
typedef VALUE block_values;
#define PACK(made) (made)[0]
#else
typedef CLKIT_JOIN(VALUE, BLOCK_VALUES) block_values;
#define PACK(made) CLKIT_JOIN(vload, BLOCK_VALUES)(0, (made))
#endif

static void fill_lane(sequence from, ulong first_block, global block_values *out)
{
#pragma unroll
    for (uint block = 0; block < TILE_BLOCKS; block += TILE_ITEMS) {
        VALUE made[BLOCK_VALUES];
        make_block(from, first_block + block, made);
        out[block] = PACK(made);
    }
}

kernel void fill(global block_values *out, uint items, ulong first_tile, ulong seed, ulong stream,
                 parameter shift, parameter scale, parameter ceiling)
{
    sequence from = {seed, stream, shift, scale, ceiling};
    for (size_t item = get_global_id(0); item < items; item += get_global_size(0)) {
        uint tile = (uint)item / TILE_ITEMS;
        uint lane = (uint)item % TILE_ITEMS;
        fill_lane(from, (first_tile + tile) * TILE_BLOCKS + lane,
                  out + (size_t)tile * TILE_BLOCKS + lane);
    }
}
