#include "core/window.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void grow(struct window *window)
{
    const size_t old = window->capacity;

    window->capacity = MAX(old * 2, 256);
    window->entries = memory_resize(window->entries, window->capacity, sizeof *window->entries);
    memcpy(window->entries + old, window->entries, window->first * sizeof *window->entries);
}

static void count_hitch(struct window *window, struct window_entry entry, int by)
{
    window->hitches += (uint64_t)(int64_t)(by * (int)entry.begins_hitch);
    window->hitch_ns += entry.is_hitch ? by * (int64_t)entry.interval_ns : 0;
}

void window_push(struct window *window, struct window_entry entry)
{
    if (window->count == window->capacity)
        grow(window);
    window->entries[(window->first + window->count++) & (window->capacity - 1)] = entry;
    count_hitch(window, entry, 1);
    if (entry.interval_ns > 0)
        histogram_add(&window->histogram, (int64_t)entry.interval_ns);
}

void window_set_hitch(struct window *window, int64_t end_ns, bool is_hitch, bool begins_hitch)
{
    const size_t index = window_find(window, end_ns - 1);

    if (index == window->count || window_at(window, index)->end_ns != end_ns)
        return;

    struct window_entry *entry = &window->entries[(window->first + index) & (window->capacity - 1)];
    count_hitch(window, *entry, -1);
    entry->is_hitch = is_hitch;
    entry->begins_hitch = begins_hitch;
    count_hitch(window, *entry, 1);
}

void window_pop(struct window *window)
{
    ASSERT(window->count > 0);
    const struct window_entry oldest = *window_at(window, 0);

    ASSERT(window->hitches >= oldest.begins_hitch);
    count_hitch(window, oldest, -1);
    if (oldest.interval_ns > 0)
        histogram_remove(&window->histogram, (int64_t)oldest.interval_ns);
    window->first = (window->first + 1) & (window->capacity - 1);
    window->count--;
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

int64_t window_max_ns(const struct window *window)
{
    const struct bucket slowest = histogram_slowest(&window->histogram);
    int64_t max_ns = 0;

    /* Alone in its bucket, as it nearly always is, the longest interval is known exactly. */
    if (slowest.count == 1)
        return (int64_t)slowest.sum_ns;

    for (size_t i = 0; i < window->count; i++)
        max_ns = MAX(max_ns, (int64_t)window_at(window, i)->interval_ns);
    return max_ns;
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
    histogram_unshare(&window->histogram);
}

void window_free(struct window *window)
{
    free(window->entries);
    histogram_free(&window->histogram);
}
