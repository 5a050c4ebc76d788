/* How the window's frame times are spread. */
#include <math.h>

#include "tui/panes/panes.h"

#define LABEL_SPACING 6

pane_painter paint_distribution;

static void put_axis(struct area area, int y, struct plot_range range)
{
    const long steps = lround((range.to_ms - range.from_ms) / range.step_ms);
    const int last =
        area_right(area, area.rect.width, y, STYLE_LABEL, format_short("%g ms", range.to_ms).text);
    int used = -1;

    for (long i = 0; i < steps; i++) {
        const struct short_text label =
            format_short("%g", range.from_ms + (double)i * range.step_ms);
        const int x = (int)(i * area.rect.width / steps);

        if (x > used && x + text_width(label.text) < last)
            used = area_text(area, x, y, STYLE_LABEL, label.text);
    }
}

void paint_distribution(struct area area, const struct render_context *context)
{
    const struct histogram *histogram = &context->snapshot.series->window.histogram;
    const bool has_frames =
        snapshot_has_intervals(&context->snapshot) && histogram->total.count > 0;
    const struct short_text median =
        format_short("median %s ms", format_ms(histogram_quantile_ms(histogram, 0.5)).text);
    const struct area inside = area_box(
        area, (struct captions){"Distribution", has_frames ? median.text : NULL, NULL, NULL});
    const int width = inside.rect.width;
    double bins[CANVAS_COLUMNS_MAX];

    if (!has_frames || width == 0) {
        area_text(inside, 0, 0, STYLE_LABEL, UNKNOWN_TEXT);
        return;
    }
    const struct plot_range range = plot_range_of(histogram, MAX(width / LABEL_SPACING, 5));
    histogram_bins(histogram, range.from_ms, range.to_ms, bins, (size_t)width);
    plot_scale_bins(bins, (size_t)width);
    area_columns(area_cut(inside, 0, 0, width, inside.rect.height - 1), bins, STYLE_GRAPH);
    put_axis(inside, inside.rect.height - 1, range);
}
