/* Turns random 32-bit words into uniform, normal and integer values.

   Each takes a fixed number of words and never rejects one, so that a value's place in the sequence
   says which words it needs. Uniform and integer values have the same bits on every device. */
#ifndef CLKIT_VARIATES_CL
#define CLKIT_VARIATES_CL

#include <clkit/lanes.cl>

static inline clkit_ulongs clkit_words_to_ulong(clkit_uints low, clkit_uints high)
{
    return CLKIT_CONVERT(ulong, high) << 32 | CLKIT_CONVERT(ulong, low);
}

/* In (0, 1], as in cuRAND. The product is exact, so fusing it with the sum changes nothing. */
static inline clkit_floats clkit_word_to_float(clkit_uints word)
{
    return CLKIT_CONVERT(float, word) * 0x1p-32f + 0x1p-33f;
}

/* Below `bound`, which is at most 2^32: the whole part of `bound` times a 64-bit fraction. */
static inline clkit_ulongs clkit_words_below(const clkit_uints words[2], ulong bound)
{
    clkit_ulongs carried = CLKIT_CONVERT(ulong, words[0]) * bound >> 32;
    return (CLKIT_CONVERT(ulong, words[1]) * bound + carried) >> 32;
}

/* The same for any bound, with a 128-bit fraction. */
static inline clkit_ulongs clkit_words_below_wide(const clkit_uints words[4], ulong bound)
{
    clkit_ulongs factor = bound;
    clkit_ulongs low = clkit_words_to_ulong(words[0], words[1]);
    clkit_ulongs high = clkit_words_to_ulong(words[2], words[3]);
    clkit_ulongs carried = hadd(high * factor, mul_hi(low, factor)) >> 63;
    return mul_hi(high, factor) + carried;
}

/* The built-in log and sincos spend most of their time on arguments that cannot occur here, and
   the native_ ones promise no accuracy. These minimax polynomials are good to 4e-7. */
static inline clkit_floats clkit_polynomial(clkit_floats x, const float *coefficients, int count)
{
    clkit_floats sum = coefficients[0];
    for (int i = 1; i < count; i++) {
        sum = fma(sum, x, (clkit_floats)(coefficients[i]));
    }
    return sum;
}

/* sqrt(-2 ln u), by splitting u into a power of two and a factor between 0.707 and 1.414. */
static inline clkit_floats clkit_normal_radius(clkit_floats u)
{
    const float log_over_x[] = {0.20757413f, -0.32676286f, 0.34424856f, -0.39768472f,
                                0.4994312f,  -0.66671216f, 1.0000069f,  -1.9999999f};
    clkit_ints exponent_bits = (CLKIT_AS(int, u) - as_int(M_SQRT1_2_F)) & ~0x7FFFFF;
    clkit_floats x = CLKIT_AS(float, CLKIT_AS(int, u) - exponent_bits) - 1.0f;
    clkit_floats from_power = CLKIT_CONVERT(float, exponent_bits) * (-0x1p-22f * M_LN2_F);
    return sqrt(fma(clkit_polynomial(x, log_over_x, 8), x, from_power));
}

/* Two independent standard normals, by Box and Muller: a random point's y and x. */
static inline void clkit_words_to_normals(const clkit_uints words[2], clkit_floats pair[2])
{
    const float sine_over_x[] = {0.077659406f, -0.5982922f, 2.5500777f, -5.1677103f, 3.1415927f};
    const float cosine[] = {0.2196968f, -1.3318802f, 4.058412f, -4.934793f, 0.99999994f};
    /* The word is a fraction of a turn. Its nearest half turn gives a sign, and the rest an angle
       of pi x, with x between -0.5 and 0.5. */
    clkit_uints doubled = words[1] << 1;
    clkit_uints sign_bit = (words[1] ^ doubled) & 0x80000000u;
    clkit_floats x = CLKIT_CONVERT(float, CLKIT_AS(int, doubled)) * 0x1p-32f + 0x1p-32f;
    clkit_floats radius = clkit_normal_radius(clkit_word_to_float(words[0]));
    radius = CLKIT_AS(float, CLKIT_AS(uint, radius) ^ sign_bit);
    pair[0] = radius * x * clkit_polynomial(x * x, sine_over_x, 5);
    pair[1] = radius * clkit_polynomial(x * x, cosine, 5);
}

#ifdef cl_khr_fp64

/* In (0, 1], as in cuRAND's curand_uniform2_double. */
static inline clkit_doubles clkit_words_to_double(const clkit_uints words[2])
{
    clkit_ulongs bits = CLKIT_CONVERT(ulong, words[0]) ^ CLKIT_CONVERT(ulong, words[1]) << 21;
    return CLKIT_CONVERT(double, bits) * 0x1p-53 + 0x1p-54;
}

static inline void clkit_words_to_normal_doubles(const clkit_uints words[4], clkit_doubles pair[2])
{
    clkit_doubles radius = sqrt(-2.0 * log(clkit_words_to_double(words)));
    clkit_doubles cosine;
    pair[0] = radius * sincos(2.0 * M_PI * clkit_words_to_double(words + 2), &cosine);
    pair[1] = radius * cosine;
}

#endif

#endif
