/*
 * Frame intervals in log-linear buckets, 2,048 to a doubling. A bucket keeps a count and a sum,
 * so any interval read back is within 0.05% of the true one, and removal leaves no drift.
 */
#ifndef FRAMETAIL_CORE_HISTOGRAM_H
#define FRAMETAIL_CORE_HISTOGRAM_H

#include "base/base.h"

#define HISTOGRAM_FINE_BITS 11
#define HISTOGRAM_PAGE_BUCKETS 128
#define HISTOGRAM_RANGE_BITS 42 /* intervals are under 2^42 ns */
#define HISTOGRAM_PAGES                                                          \
    (((HISTOGRAM_RANGE_BITS - HISTOGRAM_FINE_BITS + 1) << HISTOGRAM_FINE_BITS) / \
     HISTOGRAM_PAGE_BUCKETS)

struct bucket {
    uint64_t count;
    uint64_t sum_ns;
};

/* It has room only for the buckets that have been used, so a few frames take little memory. */
struct histogram_page {
    struct bucket total;
    uint8_t used, room;
    uint8_t places[HISTOGRAM_PAGE_BUCKETS]; /* of each bucket below; the first stays empty */
    struct bucket buckets[];
};

/* All zeros is an empty histogram. */
struct histogram {
    struct bucket total;
    size_t bytes; /* in its pages */
    struct histogram_page *pages[HISTOGRAM_PAGES];
};

enum low_kind { LOW_PERCENTILE, LOW_AVERAGE, LOW_TIME, LOW_KIND_COUNT };

extern const char *const low_kind_names[LOW_KIND_COUNT];

void histogram_add(struct histogram *histogram, int64_t interval_ns);
void histogram_add_all(struct histogram *histogram, const int64_t *intervals_ns, size_t count);

/* Take out an interval that was added. */
void histogram_remove(struct histogram *histogram, int64_t interval_ns);

/* Add all the intervals of another, or take them out. */
void histogram_merge(struct histogram *histogram, const struct histogram *more);
void histogram_subtract(struct histogram *histogram, const struct histogram *part);
/* Let each interval that is shorter than a limit count so many times. */
void histogram_multiply(struct histogram *histogram, double limit_ms, uint64_t times);

/* The bucket that holds the longest interval. */
struct bucket histogram_slowest(const struct histogram *histogram);
/* The quantile, interpolated at rank (n - 1) * fraction. NAN when empty. */
double histogram_quantile_ms(const struct histogram *histogram, double fraction);
/* The same for a percentage. NAN with too few frames for one to lie beyond it. */
double histogram_percentile_ms(const struct histogram *histogram, double percent);

/* The low for the slowest one frame in `one_in`. NAN with fewer frames than that. */
double histogram_low_fps(const struct histogram *histogram, enum low_kind kind, uint64_t one_in);

/* Add intervals, slowest first, until they take this long: the last one added. */
double histogram_time_low_ms(const struct histogram *histogram, uint64_t length_ns);

/* The count and sum of the intervals that are longer than this. */
struct bucket histogram_above(const struct histogram *histogram, double limit_ms);

/* Count the intervals into equal bins. Those outside the range go to the first or the last. */
void histogram_bins(const struct histogram *histogram, double from_ms, double to_ms, double *bins,
                    size_t count);

/* Give a struct that was copied by assignment its own pages. */
void histogram_unshare(struct histogram *histogram);

void histogram_free(struct histogram *histogram);

/* The same two for one on the heap. They take NULL too. */
struct histogram *histogram_copy(const struct histogram *histogram);
void histogram_delete(struct histogram *histogram);

#endif
