#include "core/histogram.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_ROOM 4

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

static struct bucket bucket_at(const struct histogram_page *page, size_t index)
{
    return page->buckets[page->places[index]];
}

static size_t page_bytes(size_t room)
{
    return sizeof(struct histogram_page) + room * sizeof(struct bucket);
}

/* Give a bucket its place. Returns its page. */
SELDOM_CALLED static struct histogram_page *open_bucket(struct histogram *histogram, size_t index)
{
    struct histogram_page *page = histogram->pages[index / HISTOGRAM_PAGE_BUCKETS];

    if (page == NULL) {
        page = memory_new(1, page_bytes(FIRST_ROOM));
        page->used = 1;
        page->room = FIRST_ROOM;
        histogram->bytes += page_bytes(FIRST_ROOM);
    } else if (page->used == page->room) {
        const size_t room = MIN((size_t)4 * page->room, HISTOGRAM_PAGE_BUCKETS + 1);

        histogram->bytes += page_bytes(room) - page_bytes(page->room);
        page = memory_resize(page, 1, page_bytes(room));
        page->room = (uint8_t)room;
    }
    page->buckets[page->used] = (struct bucket){0};
    page->places[index % HISTOGRAM_PAGE_BUCKETS] = page->used++;
    return histogram->pages[index / HISTOGRAM_PAGE_BUCKETS] = page;
}

static inline void put_in_page(struct histogram *histogram, size_t index, struct bucket more)
{
    ASSERT(index / HISTOGRAM_PAGE_BUCKETS < HISTOGRAM_PAGES);

    struct histogram_page *page = histogram->pages[index / HISTOGRAM_PAGE_BUCKETS];
    if (page == NULL || page->places[index % HISTOGRAM_PAGE_BUCKETS] == 0)
        page = open_bucket(histogram, index);
    bucket_add(&page->buckets[page->places[index % HISTOGRAM_PAGE_BUCKETS]], more);
    bucket_add(&page->total, more);
}

static inline void put(struct histogram *histogram, size_t index, struct bucket more)
{
    put_in_page(histogram, index, more);
    bucket_add(&histogram->total, more);
}

static void take(struct histogram *histogram, size_t index, struct bucket part)
{
    struct histogram_page **page = &histogram->pages[index / HISTOGRAM_PAGE_BUCKETS];

    ASSERT(*page != NULL && bucket_at(*page, index % HISTOGRAM_PAGE_BUCKETS).count >= part.count);
    put(histogram, index, (struct bucket){-part.count, -part.sum_ns});
    if ((*page)->total.count == 0) {
        histogram->bytes -= page_bytes((*page)->room);
        free(*page);
        *page = NULL;
    }
}

void histogram_add(struct histogram *histogram, int64_t interval_ns)
{
    put(histogram, index_of(interval_ns), (struct bucket){1, (uint64_t)interval_ns});
}

void histogram_add_all(struct histogram *histogram, const int64_t *intervals_ns, size_t count)
{
    uint64_t sum_ns = 0;

    for (size_t i = 0; i < count; i++) {
        const int64_t interval_ns = intervals_ns[i];

        put_in_page(histogram, index_of(interval_ns), (struct bucket){1, (uint64_t)interval_ns});
        sum_ns += (uint64_t)interval_ns;
    }
    bucket_add(&histogram->total, (struct bucket){count, sum_ns});
}

void histogram_remove(struct histogram *histogram, int64_t interval_ns)
{
    take(histogram, index_of(interval_ns), (struct bucket){1, (uint64_t)interval_ns});
}

static void apply(struct histogram *histogram, const struct histogram *other,
                  void (*change)(struct histogram *histogram, size_t index, struct bucket by))
{
    for (size_t p = 0; p < HISTOGRAM_PAGES; p++)
        for (size_t b = 0; other->pages[p] != NULL && b < HISTOGRAM_PAGE_BUCKETS; b++)
            if (bucket_at(other->pages[p], b).count > 0)
                change(histogram, p * HISTOGRAM_PAGE_BUCKETS + b, bucket_at(other->pages[p], b));
}

void histogram_merge(struct histogram *histogram, const struct histogram *more)
{
    apply(histogram, more, put);
}

void histogram_subtract(struct histogram *histogram, const struct histogram *part)
{
    apply(histogram, part, take);
}

void histogram_multiply(struct histogram *histogram, double limit_ms, uint64_t times)
{
    for (size_t p = 0; p < HISTOGRAM_PAGES; p++) {
        for (size_t b = 0; histogram->pages[p] != NULL && b < HISTOGRAM_PAGE_BUCKETS; b++) {
            const struct bucket bucket = bucket_at(histogram->pages[p], b);

            if (bucket.count > 0 && bucket_mean_ms(bucket) <= limit_ms)
                put(histogram, p * HISTOGRAM_PAGE_BUCKETS + b,
                    (struct bucket){bucket.count * (times - 1), bucket.sum_ns * (times - 1)});
        }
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
            at.bucket = bucket_at(page, b);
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

double histogram_percentile_ms(const struct histogram *histogram, double percent)
{
    const bool has_enough = (double)histogram->total.count * (100 - percent) >= 100 - 1e-6;

    return has_enough ? histogram_quantile_ms(histogram, percent / 100) : NAN;
}

double histogram_time_low_ms(const struct histogram *histogram, uint64_t length_ns)
{
    return bucket_mean_ms(
        descend(histogram, (struct bucket){.sum_ns = MIN(length_ns, histogram->total.sum_ns)})
            .bucket);
}

double histogram_low_fps(const struct histogram *histogram, enum low_kind kind, uint64_t one_in)
{
    const struct bucket total = histogram->total;

    if (total.count < one_in)
        return NAN;
    if (kind == LOW_PERCENTILE)
        return 1000 / histogram_quantile_ms(histogram, 1 - 1 / (double)one_in);
    if (kind == LOW_TIME)
        return 1000 / histogram_time_low_ms(histogram, (total.sum_ns + one_in - 1) / one_in);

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
        if (bucket_at(edge, b).count > 0 && bucket_mean_ms(bucket_at(edge, b)) > limit_ms)
            bucket_add(&above, bucket_at(edge, b));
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
        for (size_t b = 0; page != NULL && b < page->used; b++) {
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
        if (histogram->pages[p] != NULL)
            histogram->pages[p] =
                memory_copy(histogram->pages[p], 1, page_bytes(histogram->pages[p]->room));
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

struct histogram *histogram_copy(const struct histogram *histogram)
{
    struct histogram *copy = memory_copy(histogram, 1, sizeof *histogram);

    if (copy != NULL)
        histogram_unshare(copy);
    return copy;
}

void histogram_delete(struct histogram *histogram)
{
    if (histogram != NULL)
        histogram_free(histogram);
    free(histogram);
}
