#include "core/median.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SPARE_BUCKETS 8 /* on each side, so that a tally seldom grows twice */

SELDOM_CALLED void median_tally_cover(struct median_tally *tally, unsigned first, unsigned end)
{
    const unsigned own_first = tally->count > 0 ? tally->first : first;
    const unsigned own_end = own_first + tally->count;

    if (first >= own_first && end <= own_end)
        return;
    first = MIN(first - MIN(first, SPARE_BUCKETS), own_first);
    end = MAX(end + SPARE_BUCKETS, own_end);

    struct bucket *buckets = memory_new(end - first, sizeof *buckets);
    if (tally->count > 0)
        memcpy(buckets + (own_first - first), tally->buckets, tally->count * sizeof *buckets);
    free(tally->buckets);
    *tally = (struct median_tally){buckets, (uint16_t)first, (uint16_t)(end - first)};
}

void median_tally_merge(struct median_tally *tally, const struct median_tally *more)
{
    for (unsigned i = 0; i < more->count; i++) {
        const unsigned index = more->first + i;

        if (more->buckets[i].count == 0)
            continue;
        if (index - tally->first >= tally->count)
            median_tally_cover(tally, index, index + 1);
        tally->buckets[index - tally->first].count += more->buckets[i].count;
        tally->buckets[index - tally->first].sum_ns += more->buckets[i].sum_ns;
    }
}

static double bucket_start_ms(unsigned index)
{
    const unsigned shift = MAX(index >> MEDIAN_FINE_BITS, 1) - 1;

    return ldexp(index - (shift << MEDIAN_FINE_BITS), (int)shift) / 1000;
}

/* A bucket's readings are taken to lie evenly around their mean. */
static double reading_at_ms(const struct median_tally *tally, uint64_t rank)
{
    unsigned i = 0;

    for (; rank >= tally->buckets[i].count; i++)
        rank -= tally->buckets[i].count;

    const double count = (double)tally->buckets[i].count;
    const double mean_ms = (double)tally->buckets[i].sum_ns / NS_PER_MS / count;
    const double reach_ms = fmin(mean_ms - bucket_start_ms(tally->first + i),
                                 bucket_start_ms(tally->first + i + 1) - mean_ms);
    return mean_ms + reach_ms * ((2 * (double)rank + 1) / count - 1);
}

double median_tally_ms(const struct median_tally *tally)
{
    uint64_t count = 0;

    for (unsigned i = 0; i < tally->count; i++)
        count += tally->buckets[i].count;
    if (count == 0)
        return NAN;
    return (reading_at_ms(tally, (count - 1) / 2) + reading_at_ms(tally, count / 2)) / 2;
}
