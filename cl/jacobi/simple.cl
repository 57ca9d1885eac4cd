/* One Jacobi iteration a launch, for any G and L in one or two dimensions.
 *
 * The grid is cut into tiles as wide as a group, and the groups take them in turn. A work-item
 * walks down one column of its tile, so neighbouring work-items read neighbouring addresses.
 * Every iteration reads and writes the whole field, so memory sets the speed. */

#include "stencil.cl"

INLINE cell load(global const real *psi, global const real *zeta, long at)
{
    cell loaded = {psi[at], EQUATION == LAPLACE ? 0 : zeta[at]};
    return loaded;
}

kernel void relax_simple(global const real *restrict psi, global const real *restrict zeta,
                         global real *restrict next_psi, global real *restrict next_zeta,
                         global real *restrict tallies, launch job, real drift)
{
    uint group = get_group_id(1) * get_num_groups(0) + get_group_id(0);
    uint groups = get_num_groups(1) * get_num_groups(0);
    real change = 0;

    for (uint index = group; index < job.tiles; index += groups) {
        tile mine = tile_at(job, index);
        int column = mine.left + get_local_id(0);
        if (column >= mine.right) {
            continue;
        }
        for (int row = mine.top + get_local_id(1); row < mine.bottom; row += get_local_size(1)) {
            long at = offset_of(job, row, column);
            cell here = load(psi, zeta, at);
            neighbours by = {load(psi, zeta, at - job.pitch), load(psi, zeta, at + job.pitch),
                             load(psi, zeta, at - 1), load(psi, zeta, at + 1)};
            cell next = relax_by_walls(here, by, walls_around(job, row, column), drift);
            next_psi[at] = next.psi;
            if (EQUATION == FLOW) {
                next_zeta[at] = next.zeta;
            }
            change = add_squared_change(change, here, next);
        }
    }
    size_t in_group = get_local_id(1) * get_local_size(0) + get_local_id(0);
    add_tally(tallies, job, 0, group * get_local_size(0) * get_local_size(1) + in_group, change);
}
