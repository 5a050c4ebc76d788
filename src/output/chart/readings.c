#include "output/chart/readings.h"

#include <math.h>
#include <stdlib.h>

#include "output/chart/area.h"
#include "output/wording.h"

#define READINGS_HEIGHT 160
#define ERROR_HEIGHT 240
#define READING_WIDTH 2
#define READING_COLUMNS ((AREA_RIGHT - AREA_LEFT) / READING_WIDTH)
#define LINES_MAX 3
/* A line does not cross a longer time in which no frame ended. */
#define BRIDGED_S 3.0
/* The scale ends at so many times what all but one column in twenty stay under. */
#define CLIPPED_RATIO 3

#define READING_WORDS "Each line is a reading's average. It has a gap where the log has no reading."
#define ERROR_WORDS                                                                               \
    "How far each frame's step in the game differed from its time on the screen. Nearer zero is " \
    "smoother. The points are the greatest errors each way at that moment."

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
static const char *const strokes[LINES_MAX] = {"c0", "c1 d1", "c2 d2"};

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

/* The top of a scale for some sizes, none of them negative. Sorts them. */
static double top_of(double *sizes, size_t count)
{
    if (count == 0)
        return 0;
    qsort(sizes, count, sizeof *sizes, compare_doubles);

    const double usual = sizes[(count - 1) * 19 / 20];
    return usual > 0 ? fmin(sizes[count - 1], CLIPPED_RATIO * usual) : sizes[count - 1];
}

static struct sentence legend_of(const struct snapshot *snapshot, enum value_kind kind)
{
    const struct value_info *info = &value_info[kind];
    struct sentence text = {""};

    SAY(text, "%s: mean %s, ", info->label, format_reading(snapshot->means[kind], kind).text);
    if (value_is_latency(kind) && snapshot_latency(snapshot, kind).samples > 0)
        SAY(text, "%s, ", wording_latency(snapshot_latency(snapshot, kind)).text);
    SAY(text, "highest %s", format_reading(snapshot_max_reading(snapshot, kind), kind).text);
    return text;
}

static void put_reading(FILE *out, const struct area *area, const struct reading_column *columns,
                        const char *classes)
{
    const double column_s = (area->to_x - area->from_x) / (AREA_RIGHT - AREA_LEFT) * READING_WIDTH;
    int last = -1; /* the column that the line has come to, or -1 after a gap */

    fprintf(out, "<path class=\"line reading %s\" d=\"", classes);
    for (int i = 0; i < READING_COLUMNS; i++) {
        const bool goes_on = last >= 0 && (i - last - 1) * column_s <= BRIDGED_S;

        if (!columns[i].has_frames)
            continue;
        last = isnan(columns[i].mean) ? -1 : i;
        /* A step of no length shows a reading that stands alone as a dot. */
        if (last >= 0)
            fprintf(out, "%s%d %.1f%s", goes_on ? "L" : "M", AREA_LEFT + i * READING_WIDTH + 1,
                    area_y(area, columns[i].mean), goes_on ? "" : "h0");
    }
    fputs("\"/>\n", out);
}

static void put_readings(struct page *page, const char *name, const struct snapshot *snapshot,
                         const struct chart *chart)
{
    struct reading_column columns[LINES_MAX][READING_COLUMNS] = {0};
    struct legend_entry legend[LINES_MAX];
    struct sentence labels[LINES_MAX];
    size_t lines = 0;
    double top = 1;

    for (size_t i = 0; i < chart->count; i++) {
        double means[READING_COLUMNS];
        size_t count = 0;

        if (!has_reading(snapshot, chart->kinds[i]))
            continue;
        reading_timeline_columns(snapshot->sensors->timeline, chart->kinds[i], snapshot->from_ns,
                                 snapshot->to_ns, columns[lines], READING_COLUMNS);
        for (int column = 0; column < READING_COLUMNS; column++)
            if (!isnan(columns[lines][column].mean))
                means[count++] = columns[lines][column].mean;
        top = fmax(top, top_of(means, count));
        labels[i] = legend_of(snapshot, chart->kinds[i]);
        legend[lines++] = (struct legend_entry){labels[i].text, strokes[i], SAMPLE_LINE};
    }

    const struct area area =
        area_of_time(snapshot->from_ns, snapshot->to_ns, plot_round_top(top), READINGS_HEIGHT);
    page_enclose(page, "<p><b>", chart->title, "</b></p>\n");
    figure_open(page, &(struct figure){.name = chart->title,
                                       .title = chart->title,
                                       .scope = name,
                                       .footnote = READING_WORDS,
                                       .is_titled_by_page = true,
                                       .legend = legend,
                                       .legend_count = lines,
                                       .height = area.height});
    area_put_grid(page, &area, value_info[chart->kinds[0]].unit);
    area_put_time_axis(page, &area);
    for (size_t i = 0; i < lines; i++)
        put_reading(page->out, &area, columns[i], legend[i].classes);
    figure_close(page);
}

static void put_animation_error(struct page *page, const char *name,
                                const struct snapshot *snapshot)
{
    const double mean_ms = snapshot->means[VALUE_ANIMATION_ERROR_MS];
    struct reading_column columns[READING_COLUMNS];
    double sizes_ms[READING_COLUMNS];
    struct sentence label = {""};
    size_t count = 0;

    reading_timeline_columns(snapshot->sensors->timeline, VALUE_ANIMATION_ERROR_MS,
                             snapshot->from_ns, snapshot->to_ns, columns, READING_COLUMNS);
    for (int i = 0; i < READING_COLUMNS; i++)
        if (!isnan(columns[i].mean))
            sizes_ms[count++] = fmax(-columns[i].least, columns[i].most);

    struct area area = area_of_time(snapshot->from_ns, snapshot->to_ns,
                                    plot_round_top(fmax(top_of(sizes_ms, count), 1)), ERROR_HEIGHT);
    area.bottom_y = -area.top_y;
    SAY(label, "mean without sign %.2f ms, or %s of a frame; greatest %s", mean_ms,
        format_share(mean_ms / snapshot_total(snapshot)->avg_ms).text,
        format_length(snapshot_max_reading(snapshot, VALUE_ANIMATION_ERROR_MS)).text);
    page_heading(page, "Animation error");
    page_paragraph(page, ERROR_WORDS);

    const struct legend_entry legend[] = {{label.text, "c0", SAMPLE_DOT},
                                          {"beyond the scale", "c1", SAMPLE_DOT}};
    figure_open(page, &(struct figure){.name = "animation error",
                                       .title = "Animation error",
                                       .scope = name,
                                       .footnote = ERROR_WORDS,
                                       .is_titled_by_page = true,
                                       .legend = legend,
                                       .legend_count =
                                           count > 0 && sizes_ms[count - 1] > area.top_y ? 2 : 1,
                                       .height = area.height});
    area_put_grid(page, &area, "ms");
    area_put_time_axis(page, &area);
    for (size_t kind = 0; kind < COUNT_OF(legend); kind++) {
        fprintf(page->out, "<path class=\"line reading thick %s\" d=\"", legend[kind].classes);
        for (int i = 0; i < 2 * READING_COLUMNS; i++) {
            const double ms = i % 2 == 0 ? columns[i / 2].least : columns[i / 2].most;

            if (!isnan(ms) && (fabs(ms) > area.top_y) == (kind == 1))
                fprintf(page->out, "M%d %.1fh0", AREA_LEFT + i / 2 * READING_WIDTH + 1,
                        area_y(&area, ms));
        }
        fputs("\"/>\n", page->out);
    }
    figure_close(page);
}

void chart_svg_readings(struct page *page, const char *name, const struct snapshot *snapshot)
{
    bool has_heading = false;

    if (snapshot->sensors == NULL || snapshot->sensors->timeline == NULL)
        return;
    if (!isnan(snapshot->means[VALUE_ANIMATION_ERROR_MS]))
        put_animation_error(page, name, snapshot);
    for (const struct chart *chart = charts; chart < charts + COUNT_OF(charts); chart++) {
        if (!has_lines(snapshot, chart))
            continue;
        if (!has_heading) {
            page_heading(page, "Readings over time");
            page_paragraph(page, READING_WORDS);
        }
        has_heading = true;
        put_readings(page, name, snapshot, chart);
    }
}
