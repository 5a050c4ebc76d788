/* Readings counted in few enough buckets that every part of a run can keep its own, and any parts
 * together still give their median. */
#ifndef FRAMETAIL_CORE_MEDIAN_H
#define FRAMETAIL_CORE_MEDIAN_H

#include "core/histogram.h"

#define MEDIAN_FINE_BITS 5 /* 32 buckets to a doubling */

/* It has only the buckets from its least reading to its greatest. All zeros is an empty one. */
struct median_tally {
    struct bucket *buckets;
    uint16_t first, count;
};

static inline unsigned median_bucket_of(uint32_t thousandths)
{
    const unsigned shift =
        (unsigned)(31 - __builtin_clz(thousandths | 1U << MEDIAN_FINE_BITS)) - MEDIAN_FINE_BITS;

    return (shift << MEDIAN_FINE_BITS) + (thousandths >> shift);
}

/* Make room for the buckets from one up to, and without, another. */
void median_tally_cover(struct median_tally *tally, unsigned first, unsigned end);

static inline void median_tally_add(struct median_tally *tally, uint32_t thousandths)
{
    const unsigned index = median_bucket_of(thousandths);

    if (index - tally->first >= tally->count)
        median_tally_cover(tally, index, index + 1);
    tally->buckets[index - tally->first].count++;
    tally->buckets[index - tally->first].sum_ns += (uint64_t)thousandths * NS_PER_US;
}

void median_tally_merge(struct median_tally *tally, const struct median_tally *more);
/* NAN when it is empty. */
double median_tally_ms(const struct median_tally *tally);

#endif
