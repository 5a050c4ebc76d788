#include "core/histogram.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const low_kind_names[LOW_KIND_COUNT] = {"percentile", "average", "time"};

static size_t index_of(int64_t interval_ns)
{
    const uint64_t ns = (uint64_t)interval_ns;
    const int shift = 63 - __builtin_clzll(ns | 1U << HISTOGRAM_FINE_BITS) - HISTOGRAM_FINE_BITS;

    return ((size_t)shift << HISTOGRAM_FINE_BITS) + (size_t)(ns >> shift);
}

static void bucket_add(struct bucket *bucket, struct bucket more)
{
    bucket->count += more.count;
    bucket->sum_ns += more.sum_ns;
}

static double bucket_mean_ms(struct bucket bucket)
{
    return (double)bucket.sum_ns / (double)bucket.count / (double)NS_PER_MS;
}

static struct histogram_page **page_of(struct histogram *histogram, size_t index)
{
    ASSERT(index / HISTOGRAM_PAGE_BUCKETS < HISTOGRAM_PAGES);
    return &histogram->pages[index / HISTOGRAM_PAGE_BUCKETS];
}

/* Apply a change, which may be a wrapped negative one, at all three levels. */
static void change(struct histogram *histogram, struct histogram_page *page, size_t index,
                   struct bucket by)
{
    bucket_add(&page->buckets[index % HISTOGRAM_PAGE_BUCKETS], by);
    bucket_add(&page->total, by);
    bucket_add(&histogram->total, by);
}

void histogram_add(struct histogram *histogram, int64_t interval_ns)
{
    const size_t index = index_of(interval_ns);
    struct histogram_page **page = page_of(histogram, index);

    if (*page == NULL)
        *page = memory_new(1, sizeof **page);
    change(histogram, *page, index, (struct bucket){1, (uint64_t)interval_ns});
}

void histogram_remove(struct histogram *histogram, int64_t interval_ns)
{
    const size_t index = index_of(interval_ns);
    struct histogram_page **page = page_of(histogram, index);

    ASSERT(*page != NULL && (*page)->buckets[index % HISTOGRAM_PAGE_BUCKETS].count > 0);
    change(histogram, *page, index, (struct bucket){UINT64_MAX, (uint64_t)-interval_ns});
    if ((*page)->total.count == 0) {
        free(*page);
        *page = NULL;
    }
}

/* A place in the intervals, counted from the slowest. */
struct position {
    struct bucket slower; /* everything before the bucket */
    struct bucket bucket;
};

static bool reaches(struct bucket so_far, struct bucket next, struct bucket goal)
{
    return next.count > 0 && so_far.count + next.count >= goal.count &&
           so_far.sum_ns + next.sum_ns >= goal.sum_ns;
}

/* Go down from the slowest interval to the bucket in which both parts of the goal are reached. */
static struct position descend(const struct histogram *histogram, struct bucket goal)
{
    struct position at = {0};

    for (size_t p = HISTOGRAM_PAGES; p-- > 0;) {
        const struct histogram_page *page = histogram->pages[p];
        if (page == NULL)
            continue;
        if (!reaches(at.slower, page->total, goal)) {
            bucket_add(&at.slower, page->total);
            continue;
        }
        for (size_t b = HISTOGRAM_PAGE_BUCKETS; b-- > 0;) {
            at.bucket = page->buckets[b];
            if (reaches(at.slower, at.bucket, goal))
                return at;
            bucket_add(&at.slower, at.bucket);
        }
    }
    return at;
}

struct bucket histogram_slowest(const struct histogram *histogram)
{
    return descend(histogram, (struct bucket){.count = 1}).bucket;
}

static double at_rank_ms(const struct histogram *histogram, uint64_t rank)
{
    return bucket_mean_ms(
        descend(histogram, (struct bucket){.count = histogram->total.count - rank}).bucket);
}

double histogram_quantile_ms(const struct histogram *histogram, double fraction)
{
    if (histogram->total.count == 0)
        return NAN;
    const uint64_t last = histogram->total.count - 1;
    const double rank = (double)last * fraction;
    const uint64_t below = (uint64_t)rank;
    const double below_ms = at_rank_ms(histogram, below);

    return below_ms +
           (at_rank_ms(histogram, MIN(below + 1, last)) - below_ms) * (rank - (double)below);
}

double histogram_low_fps(const struct histogram *histogram, enum low_kind kind, uint64_t one_in)
{
    const struct bucket total = histogram->total;

    if (total.count < one_in)
        return NAN;
    if (kind == LOW_PERCENTILE)
        return 1000 / histogram_quantile_ms(histogram, 1 - 1 / (double)one_in);
    if (kind == LOW_TIME) {
        const struct bucket goal = {.sum_ns = (total.sum_ns + one_in - 1) / one_in};
        return 1000 / bucket_mean_ms(descend(histogram, goal).bucket);
    }
    const uint64_t slowest = (total.count + one_in - 1) / one_in;
    const struct position at = descend(histogram, (struct bucket){.count = slowest});
    const double sum_ms = (double)at.slower.sum_ns / (double)NS_PER_MS +
                          (double)(slowest - at.slower.count) * bucket_mean_ms(at.bucket);
    return 1000 * (double)slowest / sum_ms;
}

struct bucket histogram_above(const struct histogram *histogram, double limit_ms)
{
    const size_t first_page =
        index_of((int64_t)fmin(limit_ms * NS_PER_MS, 0x1p41)) / HISTOGRAM_PAGE_BUCKETS;
    const struct histogram_page *edge = histogram->pages[first_page];
    struct bucket above = {0};

    for (size_t b = 0; edge != NULL && b < HISTOGRAM_PAGE_BUCKETS; b++)
        if (edge->buckets[b].count > 0 && bucket_mean_ms(edge->buckets[b]) > limit_ms)
            bucket_add(&above, edge->buckets[b]);
    for (size_t p = first_page + 1; p < HISTOGRAM_PAGES; p++)
        if (histogram->pages[p] != NULL)
            bucket_add(&above, histogram->pages[p]->total);
    return above;
}

void histogram_bins(const struct histogram *histogram, double from_ms, double to_ms, double *bins,
                    size_t count)
{
    const double bins_per_ms = (double)count / (to_ms - from_ms);

    memset(bins, 0, count * sizeof *bins);
    for (size_t p = 0; p < HISTOGRAM_PAGES; p++) {
        const struct histogram_page *page = histogram->pages[p];
        for (size_t b = 0; page != NULL && b < HISTOGRAM_PAGE_BUCKETS; b++) {
            if (page->buckets[b].count == 0)
                continue;
            const double place = (bucket_mean_ms(page->buckets[b]) - from_ms) * bins_per_ms;
            bins[place > 0 ? (size_t)MIN(place, (double)(count - 1)) : 0] +=
                (double)page->buckets[b].count;
        }
    }
}

void histogram_unshare(struct histogram *histogram)
{
    for (size_t p = 0; p < HISTOGRAM_PAGES; p++)
        histogram->pages[p] = memory_copy(histogram->pages[p], 1, sizeof *histogram->pages[p]);
}

void histogram_free(struct histogram *histogram)
{
    for (size_t p = 0, left = histogram->total.count; left > 0 && p < HISTOGRAM_PAGES; p++) {
        if (histogram->pages[p] != NULL) {
            left -= histogram->pages[p]->total.count;
            free(histogram->pages[p]);
        }
    }
}
