/* What every module needs: units, allocation, errors as messages, and assertions. */
#ifndef FRAMETAIL_BASE_BASE_H
#define FRAMETAIL_BASE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#ifdef __clang__
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#else /* Plain "printf" is Microsoft's when gcc builds for Windows. */
#define PRINTF_LIKE(string, first) __attribute__((format(gnu_printf, string, first)))
#endif

/* For a function that few frames need. Kept out of its caller, it costs the others nothing. */
#define SELDOM_CALLED __attribute__((noinline))

/* For a function that every frame passes. All that it calls is compiled into it, unless that is
 * SELDOM_CALLED.
 */
#define CALLED_EACH_FRAME __attribute__((flatten))

#define PATH_SIZE 4096

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)

/* A block of memory this large is taken from the system, and given back, by itself. */
#define LARGE_BLOCK_BYTES (120 << 10)

enum status {
    STATUS_OK = 0,
    STATUS_FAILED = 1,
    STATUS_USAGE = 2,
    STATUS_UNUSABLE = 3,
    STATUS_INCONCLUSIVE = 4,
};

/* A mistake in the input or the options, in words for the user. */
struct error {
    char message[1024];
};

/* Fill in an error. Always false, so that a caller can return the result. */
bool error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Put "subject: " in front of an error's message. Always false. */
bool error_about(struct error *error, const char *subject);

/* Zeroed memory. These three end the program with STATUS_UNUSABLE when there is none left. */
void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
/* A copy of a block; NULL for NULL. */
void *memory_copy(const void *block, size_t count, size_t size);

/* Make room for item number `count` in a doubling array. */
void *memory_grow(void *block, size_t count, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));

static inline double ns_to_ms(int64_t ns)
{
    return (double)ns / (double)NS_PER_MS;
}
static inline double ns_to_s(int64_t ns)
{
    return (double)ns / (double)NS_PER_S;
}

static inline int clamp_int(int value, int low, int high)
{
    return MAX(low, MIN(value, high));
}

/* The value, unless it is NAN. */
static inline double known_or(double value, double otherwise)
{
    return __builtin_isnan(value) ? otherwise : value;
}

/* The nearest integer, without the library call that llround costs on a hot path. */
static inline int64_t round_to_int64(double value)
{
    return (int64_t)(value + __builtin_copysign(0.5, value));
}

/* Ascending order of doubles, for qsort. */
int compare_doubles(const void *left, const void *right);

/* The median of at least one value. Sorts them. */
double median_of(double *values, size_t count);

/* An invariant, never a mistake of the user's. It is checked in every build, since stopping is
 * better than a wrong figure. */
#define ASSERT(condition) ((condition) ? (void)0 : assert_failed(#condition, __FILE__, __LINE__))

_Noreturn void assert_failed(const char *condition, const char *file, int line);

/* Seeded random numbers (SplitMix64), the same on every machine. */
struct random {
    uint64_t state;
};

uint64_t random_next(struct random *random);

/* Uniform in [0, 1). */
double random_uniform(struct random *random);

double random_normal(struct random *random, double mean, double deviation);

#endif
