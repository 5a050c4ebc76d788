#include "base/base.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool error_set(struct error *error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool error_about(struct error *error, const char *subject)
{
    const struct error cause = *error;

    return error_set(error, "%s: %s", subject, cause.message);
}

static _Noreturn void out_of_memory(void)
{
    static char held[64];

    /* Held back until exit has given the terminal its normal screen. */
    setvbuf(stderr, held, _IOFBF, sizeof held);
    fputs("frametail: out of memory\n", stderr);
    exit(STATUS_UNUSABLE);
}

void *memory_new(size_t count, size_t size)
{
    void *block = calloc(MAX(count, 1), size);

    if (block == NULL)
        out_of_memory();
    return block;
}

void *memory_resize(void *block, size_t count, size_t size)
{
    if (count > SIZE_MAX / size)
        out_of_memory();
    void *resized = realloc(block, MAX(count * size, 1));
    if (resized == NULL)
        out_of_memory();
    return resized;
}

void *memory_copy(const void *block, size_t count, size_t size)
{
    return block == NULL ? NULL : memcpy(memory_new(count, size), block, count * size);
}

void *memory_grow(void *block, size_t count, size_t *capacity, size_t size)
{
    if (block != NULL && count < *capacity)
        return block;
    *capacity = MAX(MAX(*capacity * 2, count + 1), 16);
    return memory_resize(block, *capacity, size);
}

int compare_doubles(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;

    return (a > b) - (a < b);
}

double median_of(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

void assert_failed(const char *condition, const char *file, int line)
{
    fprintf(stderr, "frametail: internal error at %s:%d: expected %s; please report this\n", file,
            line, condition);
    abort();
}

uint64_t random_next(struct random *random)
{
    uint64_t bits = random->state += UINT64_C(0x9E3779B97F4A7C15);

    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

double random_uniform(struct random *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

double random_normal(struct random *random, double mean, double deviation)
{
    const double radius = sqrt(-2 * log(1 - random_uniform(random)));

    return mean + deviation * radius * cos(2 * M_PI * random_uniform(random));
}
