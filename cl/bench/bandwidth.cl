/* Kernels that do nothing but read or write memory, to find the device's ceilings.

   The buffer is a row of tiles, a tile for each work-group. Its work-items sweep the tile side by
   side, STEPS times: a GPU likes wide groups and few steps, a CPU one work-item and many steps.
   VECTOR and STEPS come from the host, which tries several shapes and keeps the fastest. */

size_t first_index(void)
{
    return get_group_id(0) * get_local_size(0) * STEPS + get_local_id(0);
}

/* The values vary, so that memory which compresses gains nothing. */
kernel void write_all(global VECTOR *data)
{
    size_t index = first_index();
    for (uint step = 0; step < STEPS; step++, index += get_local_size(0)) {
        data[index] = (VECTOR)((uint)index * 0x9E3779B9u | 1u);
    }
}

/* Nothing that write_all stores is zero, but the compiler cannot know, so it keeps the loads. */
kernel void read_all(global VECTOR *data)
{
    size_t index = first_index();
    VECTOR seen = 0;
    for (uint step = 0; step < STEPS; step++, index += get_local_size(0)) {
        seen |= data[index];
    }
    if (any(seen == (VECTOR)(0))) {
        data[0] = seen;
    }
}
