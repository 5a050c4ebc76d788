#include "output/chart/readings.h"

#include <math.h>

#include "output/chart/svg.h"
#include "output/format.h"

#define CHART_HEIGHT 160
#define COLUMN_WIDTH 2
#define COLUMNS ((SVG_RIGHT - SVG_LEFT) / COLUMN_WIDTH)
#define LINES_MAX 3
/* A line does not cross a longer time in which no frame ended. */
#define BRIDGED_S 3.0

/* The readings of one chart have one unit. */
static const struct chart {
    const char *title;
    size_t count;
    enum value_kind kinds[LINES_MAX];
} charts[] = {
    {.title = "Load", .count = 2, .kinds = {VALUE_GPU_LOAD_PCT, VALUE_CPU_LOAD_PCT}},
    {.title = "Busy time", .count = 2, .kinds = {VALUE_GPU_BUSY_MS, VALUE_CPU_BUSY_MS}},
    {.title = "Temperature", .count = 2, .kinds = {VALUE_GPU_TEMP_C, VALUE_CPU_TEMP_C}},
    {.title = "Clock", .count = 2, .kinds = {VALUE_GPU_CLOCK_MHZ, VALUE_CPU_CLOCK_MHZ}},
    {.title = "Memory clock", .count = 1, .kinds = {VALUE_VRAM_CLOCK_MHZ}},
    {.title = "Power", .count = 2, .kinds = {VALUE_GPU_POWER_W, VALUE_CPU_POWER_W}},
    {.title = "Memory",
     .count = 3,
     .kinds = {VALUE_VRAM_USED_GIB, VALUE_RAM_USED_GIB, VALUE_GAME_RAM_GIB}},
    {.title = "Latency",
     .count = 3,
     .kinds = {VALUE_PC_LATENCY_MS, VALUE_DISPLAY_LATENCY_MS, VALUE_INPUT_LATENCY_MS}},
    {.title = "The game's CPU use, of one core", .count = 1, .kinds = {VALUE_GAME_CPU_PCT}},
    {.title = "Pressure",
     .count = 3,
     .kinds = {VALUE_IO_PRESSURE_PCT, VALUE_CPU_PRESSURE_PCT, VALUE_MEMORY_PRESSURE_PCT}},
};

/* The lines of a chart differ without colour too. */
static const struct {
    const char *classes, *sample;
} strokes[LINES_MAX] = {{"c0", "━━"}, {"c1 dashed", "╍╍"}, {"c2 dotted", "┈┈"}};

static bool has_reading(const struct snapshot *snapshot, enum value_kind kind)
{
    return snapshot->sensors->timeline->slices[kind] != NULL;
}

static bool has_lines(const struct snapshot *snapshot, const struct chart *chart)
{
    for (size_t i = 0; i < chart->count; i++)
        if (has_reading(snapshot, chart->kinds[i]))
            return true;
    return false;
}

static void put_legend(const struct page *page, const struct snapshot *snapshot,
                       const struct chart *chart)
{
    page_enclose(page, "<p class=\"legend\"><span><strong>", chart->title, "</strong></span>");
    for (size_t i = 0; i < chart->count; i++) {
        const enum value_kind kind = chart->kinds[i];
        const struct value_info *info = &value_info[kind];

        if (!has_reading(snapshot, kind))
            continue;
        fprintf(page->out, "<span><b class=\"c%zu\">%s</b>", i, strokes[i].sample);
        page_enclose(page, " ", info->label, ": ");
        fprintf(page->out, "mean %s, highest %s</span>",
                format_unit(sensors_mean(snapshot->sensors, kind), info->decimals, info->unit).text,
                format_unit(sensors_max(snapshot->sensors, kind), info->decimals, info->unit).text);
    }
    fputs("</p>\n", page->out);
}

static void put_line(const struct svg_area *area, const struct reading_column *columns,
                     const char *classes)
{
    const double column_s = (area->to_x - area->from_x) / (SVG_RIGHT - SVG_LEFT) * COLUMN_WIDTH;
    int last = -1; /* the column that the line has come to, or -1 after a gap */

    fprintf(area->out, "<path class=\"line reading %s\" d=\"", classes);
    for (int i = 0; i < COLUMNS; i++) {
        const bool goes_on = last >= 0 && (i - last - 1) * column_s <= BRIDGED_S;

        if (!columns[i].has_frames)
            continue;
        last = isnan(columns[i].mean) ? -1 : i;
        /* A step of no length shows a reading that stands alone as a dot. */
        if (last >= 0)
            fprintf(area->out, "%s%d %.1f%s", goes_on ? "L" : "M", SVG_LEFT + i * COLUMN_WIDTH + 1,
                    svg_y(area, columns[i].mean), goes_on ? "" : "h0");
    }
    fputs("\"/>\n", area->out);
}

static void put_chart(const struct page *page, const struct snapshot *snapshot,
                      const struct chart *chart)
{
    struct reading_column columns[LINES_MAX][COLUMNS] = {0};
    double top = 0;

    for (size_t i = 0; i < chart->count; i++) {
        reading_timeline_columns(snapshot->sensors->timeline, chart->kinds[i], snapshot->from_ns,
                                 snapshot->to_ns, columns[i], COLUMNS);
        for (int column = 0; column < COLUMNS; column++)
            top = fmax(top, columns[i][column].mean);
    }
    put_legend(page, snapshot, chart);

    const struct svg_area area =
        svg_open_time_area(page, CHART_HEIGHT, chart->title, snapshot->from_ns, snapshot->to_ns,
                           plot_round_top(fmax(top, 1)), value_info[chart->kinds[0]].unit);
    for (size_t i = 0; i < chart->count; i++)
        if (has_reading(snapshot, chart->kinds[i]))
            put_line(&area, columns[i], strokes[i].classes);
    fputs("</svg>\n", page->out);
}

void chart_readings(struct page *page, const struct snapshot *snapshot)
{
    bool has_heading = false;

    if (page->format != PAGE_HTML || snapshot->sensors == NULL ||
        snapshot->sensors->timeline == NULL)
        return;
    for (const struct chart *chart = charts; chart < charts + COUNT_OF(charts); chart++) {
        if (!has_lines(snapshot, chart))
            continue;
        if (!has_heading) {
            page_heading(page, "Readings over time");
            page_paragraph(page, "Each line is a reading's average. It has a gap where the log has "
                                 "no reading.");
        }
        has_heading = true;
        put_chart(page, snapshot, chart);
    }
}
