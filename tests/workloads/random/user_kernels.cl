/* Kernels as a user would write them over <clkit/random.cl>: a work-item for each walker. */
#include <clkit/random.cl>

typedef struct walker {
    uint launches;
    clkit_random random;
} walker;

typedef struct draws {
    ulong wide, small_integer, large_integer;
    ulong uniform_double_bits, normal_double_bits[3];
    uint word;
    float uniform, normals[3];
    uint after_skip;
} draws;

kernel void start(global walker *walkers, ulong seed)
{
    size_t id = get_global_id(0);
    walkers[id].launches = 0;
    walkers[id].random = clkit_random_start(seed, id);
}

/* Odd counts of words and of normals leave a part-used block and a spare for the next launch. */
kernel void draw(global walker *walkers, global draws *all)
{
    walker self = walkers[get_global_id(0)];
    global draws *drawn = &all[get_global_id(0)];
    drawn->normals[0] = clkit_random_normal(&self.random);
    drawn->word = clkit_random_uint32(&self.random);
    drawn->wide = clkit_random_uint64(&self.random);
    drawn->small_integer = clkit_random_below(&self.random, 0x100000000ul);
    drawn->large_integer = clkit_random_below(&self.random, 0xF000000000000001ul);
    drawn->uniform = clkit_random_float(&self.random);
#ifdef cl_khr_fp64
    drawn->uniform_double_bits = as_ulong(clkit_random_double(&self.random));
    for (int i = 0; i < 3; i++) {
        drawn->normal_double_bits[i] = as_ulong(clkit_random_normal_double(&self.random));
    }
#endif
    drawn->normals[1] = clkit_random_normal(&self.random);
    clkit_random_skip(&self.random, 0x400000002ul);
    drawn->after_skip = clkit_random_uint32(&self.random);
    drawn->normals[2] = clkit_random_normal(&self.random);
    self.launches++;
    walkers[get_global_id(0)] = self;
}

kernel void make_normals(global const uint2 *words, global float2 *normals)
{
    uint given[2] = {words[get_global_id(0)].x, words[get_global_id(0)].y};
    float pair[2];
    clkit_words_to_normals(given, pair);
    normals[get_global_id(0)] = (float2)(pair[0], pair[1]);
}
