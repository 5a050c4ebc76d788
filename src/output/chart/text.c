#include "output/chart/text.h"

#include <math.h>
#include <string.h>

#include "output/format.h"

#define LABEL_COLUMNS 14
#define PLOT_COLUMNS 64
#define HISTOGRAM_ROWS 3
#define AXIS_LABELS 8

struct drawing {
    char text[4096];
};

static void draw_character(struct drawing *drawing, uint32_t character)
{
    char bytes[5] = "";

    text_encode(bytes, character);
    SAY(*drawing, "%s", bytes);
}

static void start_line(struct drawing *drawing, const char *label)
{
    char shown[NAME_SIZE];

    text_shorten(shown, sizeof shown, label, LABEL_COLUMNS - 2);
    SAY(*drawing, "%s%s%*s", drawing->text[0] != '\0' ? "\n" : "", shown,
        LABEL_COLUMNS - text_width(shown), "");
}

static int column_of(double value, double from, double to)
{
    return clamp_int((int)((value - from) / (to - from) * PLOT_COLUMNS), 0, PLOT_COLUMNS - 1);
}

static void draw_axis(struct drawing *drawing, const char *label, double from, double to,
                      double step, const char *last_suffix)
{
    const long steps = lround((to - from) / step);
    int used = 0;

    start_line(drawing, label);
    for (long i = 0; i <= steps; i++) {
        const double value = from + (double)i * step;
        const struct short_text word = format_short("%g%s", value, i == steps ? last_suffix : "");
        const int length = (int)strlen(word.text);
        const int column = MIN(column_of(value, from, to), PLOT_COLUMNS - length);

        if (i == 0 || column > used) {
            SAY(*drawing, "%*s%s", column - used, "", word.text);
            used = column + length;
        }
    }
}

static void draw_timeline(struct drawing *drawing, enum glyphs glyphs,
                          const struct snapshot *snapshot)
{
    const struct short_text start = format_clock(ns_to_s(snapshot->from_ns), 0),
                            end = format_clock(round(ns_to_s(snapshot->to_ns)), 0);
    struct slice columns[PLOT_COLUMNS];
    double fps[PLOT_COLUMNS]; /* negative where the time does not count */
    double least_fps = INFINITY, most_fps = 0;

    timeline_columns(&snapshot->series->timeline, snapshot->from_ns, snapshot->to_ns, columns,
                     PLOT_COLUMNS);
    for (size_t i = 0; i < PLOT_COLUMNS; i++) {
        const int64_t column_ns = (snapshot->to_ns - snapshot->from_ns) / PLOT_COLUMNS;
        const int64_t from_ns = snapshot->from_ns + (int64_t)i * column_ns;
        const double share = account_counted_share(snapshot->account, from_ns, from_ns + column_ns);

        fps[i] = share >= 0.5 ? 1000 / slice_mean_ms(&columns[i]) : -1;
        if (share == 1) {
            least_fps = fmin(least_fps, fps[i]);
            most_fps = fmax(most_fps, fps[i]);
        }
    }
    if (most_fps == 0)
        least_fps = most_fps = snapshot_total(snapshot)->avg_fps;
    start_line(drawing, "FPS by time");
    for (size_t i = 0; i < PLOT_COLUMNS; i++)
        draw_character(drawing, fps[i] < 0 ? plot_plain_character(glyphs, PLOT_SHADE)
                                           : plot_column_cell(glyphs, 0, 1, fps[i] / most_fps));

    const struct short_text range = format_short("%.0f to %.0f FPS", least_fps, most_fps);
    const int spare =
        PLOT_COLUMNS - (int)(strlen(start.text) + strlen(range.text) + strlen(end.text));
    start_line(drawing, "");
    SAY(*drawing, "%s%*s%s%*s%s", start.text, spare / 2, "", range.text, spare - spare / 2, "",
        end.text);
}

static void draw_histogram(struct drawing *drawing, enum glyphs glyphs,
                           const struct snapshot *snapshot)
{
    const struct plot_range range = plot_range_of(snapshot->histogram, AXIS_LABELS);
    double bins[PLOT_COLUMNS];

    histogram_bins(snapshot->histogram, range.from_ms, range.to_ms, bins, PLOT_COLUMNS);
    plot_scale_bins(bins, PLOT_COLUMNS);
    for (int row = HISTOGRAM_ROWS - 1; row >= 0; row--) {
        start_line(drawing, row == HISTOGRAM_ROWS - 1 ? "Distribution" : "");
        for (size_t i = 0; i < PLOT_COLUMNS; i++)
            draw_character(drawing, plot_column_cell(glyphs, row, HISTOGRAM_ROWS, bins[i]));
    }
    draw_axis(drawing, "", range.from_ms, range.to_ms, range.step_ms,
              snapshot_total(snapshot)->max_ms > range.to_ms ? "+ ms" : " ms");
}

void chart_text_run(struct page *page, const struct snapshot *snapshot)
{
    struct drawing drawing = {""};

    draw_timeline(&drawing, page->glyphs, snapshot);
    draw_histogram(&drawing, page->glyphs, snapshot);
    page_drawing(page, drawing.text);
}

void chart_text_sides(struct page *page, const struct comparison *comparison)
{
    const struct side *const end = comparison->sides + 2;
    struct drawing drawing = {""};
    double least_fps = INFINITY, most_fps = 0;

    for (const struct side *side = comparison->sides; side < end; side++) {
        for (size_t i = 0; i < side->runs.count; i++) {
            least_fps = fmin(least_fps, run_value(&side->runs.items[i], METRIC_AVG_FPS));
            most_fps = fmax(most_fps, run_value(&side->runs.items[i], METRIC_AVG_FPS));
        }
    }
    const double step =
        plot_round_step(fmax(most_fps - least_fps, most_fps / 100), AXIS_LABELS - 3);
    const double from = floor(least_fps / step) * step, to = (floor(most_fps / step) + 1) * step;

    for (const struct side *side = comparison->sides; side < end; side++) {
        unsigned runs[PLOT_COLUMNS] = {0};
        char name[MESSAGE_SIZE];

        for (size_t i = 0; i < side->runs.count; i++)
            runs[column_of(run_value(&side->runs.items[i], METRIC_AVG_FPS), from, to)]++;
        page_prepare(page, name, sizeof name, side->name);
        start_line(&drawing, name);
        for (size_t i = 0; i < PLOT_COLUMNS; i++)
            draw_character(&drawing, U"·●23456789"[MIN(runs[i], 9)]);
    }
    draw_axis(&drawing, "average FPS", from, to, step, "");
    page_drawing(page, drawing.text);
}
