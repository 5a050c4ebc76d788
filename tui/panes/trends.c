/* A sparkline, over the graph's span of time, for each thing that the log has. */
#include <math.h>

#include "tui/panes/panes.h"

#define TRENDS_MAX (VALUE_COUNT + SERIES_COUNT + 1)
#define LABEL_COLUMNS 9
#define VALUE_COLUMNS 9
#define NARROW_COLUMNS 26
#define LEAST_COLUMN_WIDTH 46
#define TALLEST_SHARE 0.875 /* leaves a gap under the line above */

pane_painter paint_trends;

struct trend {
    const char *label, *unit;
    int decimals;
    size_t offset; /* of a float in a trend_point */
};

static double value_at(const struct sensors *sensors, const struct trend *trend, size_t age)
{
    const struct trend_point *point = sensors_point(sensors, age);

    return point != NULL ? *(const float *)(const void *)((const char *)point + trend->offset)
                         : NAN;
}

/* The mean of the seconds that a cell covers. Cells keep their spans, so the line does not shimmer.
 */
static double cell_value(const struct render_context *context, const struct trend *trend, int cells,
                         int x)
{
    const struct sensors *sensors = context->snapshot.sensors;
    const int64_t cell_ns = MAX(context->span_ns / cells, 1);
    const int64_t closed_ns =
        sensors->open_until_ns - NS_PER_S; /* the end of the last whole second */
    const int64_t end_ns = MIN(context->end_ns, closed_ns);
    const int64_t to_ns =
        (cell_ns > NS_PER_S ? end_ns / cell_ns * cell_ns : end_ns) - (cells - 1 - x) * cell_ns;
    double sum = 0;
    int count = 0;

    for (int64_t age = MAX(closed_ns - to_ns, 0) / NS_PER_S;
         age * NS_PER_S < closed_ns - to_ns + cell_ns; age++) {
        const double value = value_at(sensors, trend, (size_t)age);

        sum += known_or(value, 0);
        count += !isnan(value);
    }
    return count > 0 ? sum / count : NAN;
}

static struct trend rate_trend(const char *label, enum series_kind kind)
{
    return (struct trend){label, "FPS", 0,
                          offsetof(struct trend_point, fps) + kind * sizeof(float)};
}

/* VALUE_COUNT if none has that rank. */
static enum value_kind value_of_rank(int rank)
{
    enum value_kind kind = 0;

    while (kind < VALUE_COUNT && value_info[kind].trend_rank != rank)
        kind++;
    return kind;
}

/* When room is short, the last is hidden first. */
static size_t list_trends(const struct snapshot *snapshot, struct trend *trends)
{
    const struct measures *every = &snapshot->account->every;
    const bool has_busy_time = !isnan(every->means[VALUE_GPU_BUSY_MS]);
    size_t count = 0;

    if (snapshot_has_intervals(snapshot))
        trends[count++] = rate_trend(snapshot->generated && snapshot->basis != SERIES_PRESENTED
                                         ? series_names[snapshot->basis]
                                         : "rate",
                                     snapshot->basis);
    if (snapshot->generated && snapshot->basis != SERIES_DISPLAYED &&
        every->totals[SERIES_DISPLAYED].max_ms > 0)
        trends[count++] = rate_trend("displayed", SERIES_DISPLAYED);
    if (has_busy_time)
        trends[count++] =
            (struct trend){"GPU busy", "%", 0, offsetof(struct trend_point, gpu_busy_pct)};
    for (int rank = 1; rank <= VALUE_COUNT; rank++) {
        const enum value_kind kind = value_of_rank(rank);

        /* The busy share takes the place of the load. */
        if (kind == VALUE_COUNT || (kind == VALUE_GPU_LOAD_PCT && has_busy_time) ||
            isnan(every->means[kind]))
            continue;
        trends[count++] = (struct trend){
            value_info[kind].trend_label, value_info[kind].unit, MIN(value_info[kind].decimals, 1),
            offsetof(struct trend_point, values) + kind * sizeof(float)};
    }
    ASSERT(count <= TRENDS_MAX);
    return count;
}

/* A narrow pane gives up a column on either side of the line. */
static int label_columns(int width)
{
    return LABEL_COLUMNS - (width < NARROW_COLUMNS);
}

static int plot_columns(int width)
{
    return width - label_columns(width) - 1 - VALUE_COLUMNS + (width < NARROW_COLUMNS);
}

static void put_trend(struct area area, const struct render_context *context,
                      const struct trend *trend)
{
    const int middle = (area.rect.height - 1) / 2 + (area.rect.height == 2);
    const struct area plot = area_cut(area, label_columns(area.rect.width) + 1, 0,
                                      plot_columns(area.rect.width), area.rect.height);
    const int width = plot.rect.width;
    double heights[CANVAS_COLUMNS_MAX];
    double least = INFINITY, most = 0, latest = NAN;

    for (int x = 0; x < width; x++) {
        heights[x] = cell_value(context, trend, width, x);
        least = fmin(least, heights[x]);
        most = fmax(most, heights[x]);
        latest = known_or(heights[x], latest);
    }
    if (context->end_ns == context->snapshot.to_ns)
        latest = known_or(value_at(context->snapshot.sensors, trend, 0), latest);
    /* The floor is well below the least, so that noise does not look like a trend. */
    const bool is_percentage = trend->unit[0] == '%' && most <= 110;
    const double top = is_percentage ? 100 : most,
                 floor = is_percentage ? 0 : fmin(0.6 * most, 0.8 * least);
    for (int x = 0; x < width; x++)
        heights[x] = (heights[x] - floor) / (top - floor) *
                     (area.rect.height > 2 ? 1 - 0.6 / area.rect.height : TALLEST_SHARE);
    area_columns(plot, heights, STYLE_GRAPH + 1);
    area_text(area_cut(area, 0, 0, label_columns(area.rect.width), area.rect.height), 0, middle,
              STYLE_LABEL, trend->label);

    const bool is_mib = format_is_in_mib(latest, trend->unit);
    if (isnan(latest))
        area_right(area, area.rect.width - 4, middle, STYLE_LABEL, "?");
    else if (is_mib)
        area_right(area, area.rect.width - 4, middle, STYLE_VALUE,
                   format_number(latest * MIB_PER_GIB, 0).text);
    else
        area_right(area, area.rect.width - 4, middle, STYLE_VALUE,
                   format_number(latest, latest < 99.95 ? trend->decimals : 0).text);
    area_text(area, area.rect.width - 3, middle, STYLE_LABEL, is_mib ? "MiB" : trend->unit);
}

void paint_trends(struct area area, const struct render_context *context)
{
    struct trend trends[TRENDS_MAX];
    const int count = (int)list_trends(&context->snapshot, trends);
    const int rows = MAX(area.rect.height - 2, 1), room = area.rect.width - 4;
    const int columns = clamp_int((2 * count + rows - 1) / rows, 1,
                                  clamp_int(room / LEAST_COLUMN_WIDTH, 1, MIN(MAX(count, 1), 2)));
    const int down = clamp_int((count + columns - 1) / columns, 1, rows), height = rows / down,
              width = (room + 3) / columns - 3;
    const struct short_text more = format_short("%d more: z", count - down * columns);
    const struct short_text when = pane_span_name(context);
    const struct area inside =
        area_box(area, (struct captions){"Trends", when.text, NULL,
                                         count > down * columns ? more.text : NULL});

    for (int i = 0; i < MIN(count, down * columns); i++)
        put_trend(area_cut(inside, i / down * (width + 3), i % down * rows / down, width, height),
                  context, &trends[i]);
}
