/* Random fill for a GPU: work-item i makes Philox blocks i, i + G, i + 2G and so on.

   It writes each block's values with one vector store, and its neighbours write the blocks beside
   it, so memory sees long unbroken runs. The arithmetic hides behind the writing. */
#include "values.cl"

#if BLOCK_VALUES == 1
typedef VALUE block_values;
#define PACK(made) (made)[0]
#else
typedef CLKIT_JOIN(VALUE, BLOCK_VALUES) block_values;
#define PACK(made) CLKIT_JOIN(vload, BLOCK_VALUES)(0, (made))
#endif

kernel void fill(global block_values *out, uint blocks, ulong first_block, ulong seed, ulong stream,
                 parameter shift, parameter scale, parameter ceiling)
{
    sequence from = {seed, stream, shift, scale, ceiling};
    for (size_t i = get_global_id(0); i < blocks; i += get_global_size(0)) {
        VALUE made[BLOCK_VALUES];
        make_block(from, first_block + i, made);
        out[i] = PACK(made);
    }
}
