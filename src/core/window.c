#include "core/window.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LOW_BITS(count) ((UINT64_C(1) << (count)) - 1)

static void add_to_block(struct window *window, size_t place)
{
    struct window_block *block = &window->blocks[place / WINDOW_BLOCK_FRAMES];
    const struct window_entry *entry = &window->entries[place];
    const uint64_t before_ns = place % WINDOW_BLOCK_FRAMES > 0 ? block->longest_ns : 0;

    *block = (struct window_block){entry->end_ns, MAX(before_ns, (uint64_t)entry->interval_ns)};
}

static void grow(struct window *window)
{
    const size_t old = window->capacity;

    window->capacity = MAX(old * 2, 256);
    window->entries = memory_resize(window->entries, window->capacity, sizeof *window->entries);
    memcpy(window->entries + old, window->entries, window->first * sizeof *window->entries);
    free(window->blocks);
    window->blocks = memory_new(window->capacity / WINDOW_BLOCK_FRAMES, sizeof *window->blocks);
    for (size_t i = 0; i < window->count; i++)
        add_to_block(window, window->first + i);
}

static void count_hitch(struct pacing_sums *sums, struct window_entry entry, int by)
{
    if (entry.excess_share == 0)
        return;
    sums->hitches += (uint64_t)(int64_t)(by * (int)entry.begins_hitch);
    sums->hitch_frames += (uint64_t)(int64_t)by;
    sums->hitch_ns += by * (int64_t)entry.interval_ns;
    sums->excess_ns +=
        by * (int64_t)((uint64_t)entry.interval_ns * entry.excess_share >> WINDOW_EXCESS_BITS);
}

/* The difference between a frame's time and that of the one before it. */
static int64_t change_at(const struct window *window, size_t index)
{
    if (index == 0 || index >= window->count)
        return 0;

    const int64_t before_ns = (int64_t)window_at(window, index - 1)->interval_ns,
                  own_ns = (int64_t)window_at(window, index)->interval_ns;
    return before_ns > 0 && own_ns > 0 ? llabs(own_ns - before_ns) : 0;
}

SELDOM_CALLED void window_push(struct window *window, int64_t interval_ns, int64_t end_ns)
{
    if (window->count == window->capacity)
        grow(window);

    const size_t place = (window->first + window->count++) & (window->capacity - 1);
    window->entries[place] =
        (struct window_entry){end_ns, (uint64_t)interval_ns & LOW_BITS(HISTOGRAM_RANGE_BITS), 0, 0};
    add_to_block(window, place);
    window->sums.change_ns += change_at(window, window->count - 1);
    if (interval_ns > 0)
        histogram_add(&window->histogram, interval_ns);
}

void window_set_hitch(struct window *window, int64_t end_ns, int64_t interval_ns, int64_t excess_ns,
                      bool begins_hitch)
{
    const uint64_t share =
        ((uint64_t)MIN(excess_ns, interval_ns - 1) << WINDOW_EXCESS_BITS) / (uint64_t)interval_ns;

    /* Several frames can end at one reading of a logger's clock. */
    for (size_t i = window_find(window, end_ns - 1);
         i < window->count && window_at(window, i)->end_ns == end_ns; i++) {
        struct window_entry *entry = &window->entries[(window->first + i) & (window->capacity - 1)];

        if ((int64_t)entry->interval_ns != interval_ns)
            continue;
        count_hitch(&window->sums, *entry, -1);
        entry->excess_share = MAX(share, (uint64_t)(excess_ns > 0)) & LOW_BITS(WINDOW_EXCESS_BITS);
        entry->begins_hitch = begins_hitch;
        count_hitch(&window->sums, *entry, 1);
        return;
    }
}

void window_pop(struct window *window)
{
    ASSERT(window->count > 0);
    const struct window_entry oldest = *window_at(window, 0);

    count_hitch(&window->sums, oldest, -1);
    window->sums.change_ns -= change_at(window, 1);
    if (oldest.interval_ns > 0)
        histogram_remove(&window->histogram, (int64_t)oldest.interval_ns);
    window->first = (window->first + 1) & (window->capacity - 1);
    window->count--;
    /* A hitch whose first frame has left is still a hitch. */
    if (oldest.begins_hitch && window->count > 0 && window_at(window, 0)->excess_share > 0 &&
        !window_at(window, 0)->begins_hitch) {
        window->entries[window->first].begins_hitch = true;
        window->sums.hitches++;
    }
}

void window_trim(struct window *window, int64_t before_ns)
{
    while (window->count > 0 && window_at(window, 0)->end_ns <= before_ns)
        window_pop(window);
}

size_t window_find(const struct window *window, int64_t after_ns)
{
    size_t low = 0;
    size_t high = window->count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (window_at(window, middle)->end_ns > after_ns)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

uint64_t window_longest_until(const struct window *window, size_t *next, int64_t end_ns)
{
    uint64_t longest_ns = 0;
    size_t at = *next;

    while (at < window->count) {
        const size_t place = (window->first + at) & (window->capacity - 1);
        const struct window_block *block = &window->blocks[place / WINDOW_BLOCK_FRAMES];

        if (place % WINDOW_BLOCK_FRAMES == 0 && at + WINDOW_BLOCK_FRAMES <= window->count &&
            block->end_ns <= end_ns) {
            longest_ns = MAX(longest_ns, block->longest_ns);
            at += WINDOW_BLOCK_FRAMES;
        } else if (window->entries[place].end_ns <= end_ns) {
            longest_ns = MAX(longest_ns, (uint64_t)window->entries[place].interval_ns);
            at++;
        } else {
            break;
        }
    }
    *next = at;
    return longest_ns;
}

static int64_t longest_of_all_ns(const struct window *window)
{
    const struct bucket slowest = histogram_slowest(&window->histogram);

    /* Alone in its bucket, as it nearly always is, the longest interval is known exactly. */
    if (slowest.count == 1)
        return (int64_t)slowest.sum_ns;
    return (int64_t)window_longest_until(window, &(size_t){0}, INT64_MAX);
}

struct figures window_figures(const struct window *window, const struct period *left_out,
                              size_t count)
{
    if (count == 0)
        return figures_of(&window->histogram, longest_of_all_ns(window), &window->sums);

    struct histogram rest = window->histogram;
    struct pacing_sums sums = window->sums;

    histogram_unshare(&rest);
    for (const struct period *period = left_out; period < left_out + count; period++) {
        const size_t first = window_find(window, period->from_ns),
                     end = window_find(window, period->to_ns);

        for (size_t i = first; i < end; i++) {
            count_hitch(&sums, *window_at(window, i), -1);
            sums.change_ns -= change_at(window, i);
            if (window_at(window, i)->interval_ns > 0)
                histogram_remove(&rest, (int64_t)window_at(window, i)->interval_ns);
        }
        sums.change_ns -= end > first ? change_at(window, end) : 0;
    }

    const struct bucket slowest = histogram_slowest(&rest);
    const struct figures figures =
        figures_of(&rest, (int64_t)(slowest.sum_ns / MAX(slowest.count, 1)), &sums);
    histogram_free(&rest);
    return figures;
}

double window_rate_fps(const struct window *window, int64_t after_ns)
{
    int64_t sum_ns = 0;
    size_t frames = 0;

    for (size_t i = window_find(window, after_ns); i < window->count; i++) {
        sum_ns += (int64_t)window_at(window, i)->interval_ns;
        frames += window_at(window, i)->interval_ns > 0;
    }
    return frames > 0 ? (double)frames / ns_to_s(sum_ns) : NAN;
}

void window_unshare(struct window *window)
{
    window->entries = memory_copy(window->entries, window->capacity, sizeof *window->entries);
    window->blocks =
        memory_copy(window->blocks, window->capacity / WINDOW_BLOCK_FRAMES, sizeof *window->blocks);
    histogram_unshare(&window->histogram);
}

void window_free(struct window *window)
{
    free(window->entries);
    free(window->blocks);
    histogram_free(&window->histogram);
}
