#include "core/series.h"

#include <stdlib.h>

/* Bring the window and the timeline up to date. True if the latest frame is a hitch frame. */
SELDOM_CALLED static bool show_verdicts(struct series *series, int64_t end_ns)
{
    const struct hitch_finder *finder = &series->finder;
    bool is_hitch = false;

    for (const struct open_frame *frame = finder->open; frame < finder->open + finder->open_count;
         frame++) {
        timeline_count_hitch(&series->timeline, frame->end_ns,
                             frame->begins_hitch - frame->began_hitch);
        window_set_hitch(&series->window, frame->end_ns, frame->own_ns, frame->excess_ns,
                         frame->begins_hitch);
        is_hitch = frame->end_ns == end_ns && frame->excess_ns > 0;
    }
    return is_hitch;
}

bool series_add(struct series *series, int64_t interval_ns, int64_t end_ns,
                const struct busy_growth *growth)
{
    histogram_add(&series->histogram, interval_ns);
    timeline_add(&series->timeline, interval_ns, end_ns);
    trails_add(&series->trails, interval_ns, end_ns);
    if (series->keeps_window)
        window_push(&series->window, interval_ns, end_ns);
    return hitch_finder_add(&series->finder, interval_ns, end_ns, growth) &&
           show_verdicts(series, end_ns);
}

struct series *series_copy(const struct series *series)
{
    struct series *copy = memory_copy(series, 1, sizeof *series);

    if (copy != NULL) {
        histogram_unshare(&copy->histogram);
        hitch_finder_unshare(&copy->finder);
        window_unshare(&copy->window);
        trails_unshare(&copy->trails);
    }
    return copy;
}

size_t series_bytes(const struct series *series)
{
    return sizeof *series + series->histogram.bytes + series->window.histogram.bytes +
           trails_bytes(&series->trails) +
           series->window.capacity * sizeof *series->window.entries +
           series->window.capacity / WINDOW_BLOCK_FRAMES * sizeof *series->window.blocks +
           series->finder.list.capacity * sizeof *series->finder.list.items;
}

void series_free(struct series *series)
{
    if (series == NULL)
        return;
    histogram_free(&series->histogram);
    hitch_finder_free(&series->finder);
    window_free(&series->window);
    trails_free(&series->trails);
    free(series);
}
