/* Random fill, the simple way: work-item i makes values i, i + G, i + 2G and so on.

   Philox makes several values at once, so each work-item throws most of its block away, and its
   neighbours compute the same block again. blocks.cl keeps them all. */
#include "values.cl"

kernel void fill(global VALUE *out, uint count, ulong first_block, ulong seed, ulong stream,
                 parameter shift, parameter scale, parameter ceiling)
{
    sequence from = {seed, stream, shift, scale, ceiling};
    for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) {
        VALUE made[BLOCK_VALUES];
        make_block(from, first_block + i / BLOCK_VALUES, made);
        out[i] = made[i % BLOCK_VALUES];
    }
}
