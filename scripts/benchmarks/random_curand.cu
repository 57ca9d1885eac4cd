/* cuRAND's Philox, for random_fill.py to time and to compare with.

   random_curand time KIND COUNT REPEATS    the seconds of each fill by the host API, one a line
   random_curand values KIND COUNT SEED STREAM WORDS
                                            the bare values of the device API, after WORDS words
   KIND is bits, uniform or normal, a hyphen, and a type: uniform-float32. */
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <curand.h>
#include <curand_kernel.h>
#include <string>
#include <vector>

enum kind { BITS, UNIFORM, NORMAL, UNIFORM_DOUBLE, NORMAL_DOUBLE, KIND_COUNT };
static const char *const kind_names[] = {"bits-uint32", "uniform-float32", "normal-float32",
                                         "uniform-float64", "normal-float64"};

static void check(int code, const char *action)
{
    if (code != 0) {
        fprintf(stderr, "random_curand: could not %s (error %d)\n", action, code);
        exit(EXIT_FAILURE);
    }
}

/* One thread draws everything in order, so that no indexing of ours can hide a difference. */
__global__ void draw(kind wanted, size_t count, size_t seed, size_t stream, size_t words, void *out)
{
    curandStatePhilox4_32_10_t state;
    curand_init(seed, stream, words, &state);
    for (size_t i = 0; i < count; i++) {
        if (wanted == BITS) {
            static_cast<unsigned *>(out)[i] = curand(&state);
        } else if (wanted == UNIFORM) {
            static_cast<float *>(out)[i] = curand_uniform(&state);
        } else if (wanted == NORMAL) {
            static_cast<float *>(out)[i] = curand_normal(&state);
        } else if (wanted == NORMAL_DOUBLE) {
            static_cast<double *>(out)[i] = curand_normal_double(&state);
        } else if (i % 2 == 1) {
            static_cast<double2 *>(out)[i / 2] = curand_uniform2_double(&state);
        }
    }
}

static curandStatus_t fill(curandGenerator_t generator, kind wanted, void *out, size_t count)
{
    switch (wanted) {
    case BITS:
        return curandGenerate(generator, static_cast<unsigned *>(out), count);
    case UNIFORM:
        return curandGenerateUniform(generator, static_cast<float *>(out), count);
    case NORMAL:
        return curandGenerateNormal(generator, static_cast<float *>(out), count, 0, 1);
    case UNIFORM_DOUBLE:
        return curandGenerateUniformDouble(generator, static_cast<double *>(out), count);
    default:
        return curandGenerateNormalDouble(generator, static_cast<double *>(out), count, 0, 1);
    }
}

static void print_times(kind wanted, void *out, size_t count, size_t repeats)
{
    curandGenerator_t generator;
    check(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10), "start cuRAND");
    for (size_t i = 0; i <= repeats; i++) {
        auto start = std::chrono::steady_clock::now();
        check(fill(generator, wanted, out, count), "start a fill");
        check(cudaDeviceSynchronize(), "finish a fill");
        std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        if (i > 0) { /* The first warms up. */
            printf("%.9f\n", taken.count());
        }
    }
    curandDestroyGenerator(generator);
}

int main(int argc, char **argv)
{
    std::vector<std::string> words(argv, argv + argc);
    bool timing = argc == 5 && words[1] == "time";
    check(!timing && !(argc == 7 && words[1] == "values"), "read the arguments");
    int index = 0;
    while (index < KIND_COUNT && words[2] != kind_names[index]) {
        index++;
    }
    check(index == KIND_COUNT, "read the kind");
    kind wanted = static_cast<kind>(index);
    size_t count = std::stoull(words[3]);
    size_t bytes = count * (wanted < UNIFORM_DOUBLE ? sizeof(float) : sizeof(double));
    void *out = nullptr;
    check(cudaMalloc(&out, bytes), "allocate device memory");

    if (timing) {
        print_times(wanted, out, count, std::stoull(words[4]));
    } else {
        draw<<<1, 1>>>(wanted, count, std::stoull(words[4]), std::stoull(words[5]),
                       std::stoull(words[6]), out);
        check(cudaGetLastError(), "launch the kernel");
        std::vector<char> values(bytes);
        check(cudaMemcpy(values.data(), out, bytes, cudaMemcpyDeviceToHost), "read the values");
        check(fwrite(values.data(), 1, bytes, stdout) != bytes, "write the values");
    }
    cudaFree(out);
    return EXIT_SUCCESS;
}
