#include "output/chart/traces.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "output/chart/flags.h"
#include "output/format.h"
#include "output/run/cause_wording.h"
#include "output/run/section_wording.h"

#define SVG_WIDTH 900
#define SVG_LEFT 52
#define SVG_RIGHT 880
#define SVG_TOP 24
#define AXIS_ROOM 26
#define TIME_COLUMNS (SVG_RIGHT - SVG_LEFT)
#define CURVE_POINTS 150
#define CURVE_NINES 3.0
#define BINS 92
#define LETTER_WIDTH 8
#define CLIP_LABEL_SPACING 56
#define SECTION_STRIP_HEIGHT 18
#define FLAG_LANES_ALONE 4
#define FLAG_LANES_AMONG_OTHERS 2
#define READINGS_HEIGHT 160
#define READING_WIDTH 2
#define READING_COLUMNS ((SVG_RIGHT - SVG_LEFT) / READING_WIDTH)
#define LINES_MAX 3
/* A line does not cross a longer time in which no frame ended. */
#define BRIDGED_S 3.0

/* A plot area, and the values at its edges. */
struct svg_area {
    FILE *out;
    double bottom;
    double from_x, to_x, top_y;
};

static double svg_x(const struct svg_area *area, double value)
{
    return SVG_LEFT + (value - area->from_x) / (area->to_x - area->from_x) * (SVG_RIGHT - SVG_LEFT);
}

static double svg_y(const struct svg_area *area, double value)
{
    return area->bottom - fmin(value / area->top_y, 1) * (area->bottom - SVG_TOP);
}

/* A chart's height with its axes, and the room for labels beyond those. */
struct svg_size {
    int height, above, below;
};

/* With the grid and the labels of its vertical axis. The caller closes the element. */
static struct svg_area svg_open_area(const struct page *page, struct svg_size size,
                                     const char *description, double from_x, double to_x,
                                     double top_y, const char *unit)
{
    const struct svg_area area = {page->out, size.height - AXIS_ROOM, from_x, to_x, top_y};
    const double step = plot_round_step(top_y, size.height / 40);

    fprintf(page->out, "<svg viewBox=\"0 %d %d %d\" role=\"img\"", -size.above, SVG_WIDTH,
            size.above + size.height + size.below);
    page_enclose(page, " aria-label=\"", description, "\">\n");
    for (int i = 0; i * step <= top_y * 1.0001; i++) {
        fprintf(page->out, "<path class=\"grid\" d=\"M%d %.1fH%d\"/>", SVG_LEFT,
                svg_y(&area, i * step), SVG_RIGHT);
        svg_label(page, SVG_LEFT - 8, svg_y(&area, i * step) + 4, "text-anchor=\"end\"",
                  format_short("%g", i * step).text);
    }
    svg_label(page, SVG_LEFT - 8, SVG_TOP - 13, "text-anchor=\"end\"", unit);
    return area;
}

static void svg_tick(const struct page *page, const struct svg_area *area, double value,
                     const char *label)
{
    fprintf(page->out, "<path class=\"grid\" d=\"M%.1f %.0fv5\"/>", svg_x(area, value),
            area->bottom);
    svg_label(page, svg_x(area, value), area->bottom + 19, "text-anchor=\"middle\"", label);
}

static double time_step_s(double length_s)
{
    static const double steps_s[] = {10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600};

    for (size_t i = 0; length_s > 50 && i < COUNT_OF(steps_s); i++)
        if (length_s / steps_s[i] <= 10)
            return steps_s[i];
    return length_s > 50 ? 3600 * plot_round_step(length_s / 3600, 10)
                         : plot_round_step(length_s, 10);
}

/* With a time axis too, in seconds. */
static struct svg_area svg_open_time_area(const struct page *page, struct svg_size size,
                                          const char *description, int64_t from_ns, int64_t to_ns,
                                          double top_y, const char *unit)
{
    const double from_s = ns_to_s(from_ns), to_s = fmax(ns_to_s(to_ns), from_s + 1e-6);
    const struct svg_area area = svg_open_area(page, size, description, from_s, to_s, top_y, unit);
    const double step_s = time_step_s(to_s - from_s);

    for (long i = lround(ceil(from_s / step_s)); (double)i * step_s <= to_s; i++)
        svg_tick(page, &area, (double)i * step_s,
                 (step_s < 1 ? format_short("%g s", (double)i * step_s)
                             : format_clock((double)i * step_s, 0))
                     .text);
    return area;
}

/* A dash tells the second group from the first without colour. */
static void open_path(FILE *out, const char *kind, unsigned group)
{
    fprintf(out, "<path class=\"%s c%u%s\" d=\"M", kind, group % PAGE_COLOURS,
            group % 2 == 1 ? " dashed" : "");
}

static int by_length(const void *left, const void *right)
{
    const struct hitch *a = left, *b = right;

    if (a->length_ns != b->length_ns)
        return a->length_ns < b->length_ns ? 1 : -1;
    return (a->start_ns > b->start_ns) - (a->start_ns < b->start_ns);
}

static void flag_hitch(struct flags *flags, const struct svg_area *area, const struct hitch *hitch)
{
    const bool is_probed = hitch->cause.kind != CAUSE_NOT_PROBED;
    const double worst_ms = ns_to_ms(hitch->worst_ns);
    const struct short_text length = format_length(ns_to_ms(hitch->length_ns));
    struct short_text label = format_short("%s%s", worst_ms > area->top_y ? "▲" : "", length.text);
    struct sentence details = {""};

    if (is_probed || hitch->slow_processor != PROCESSOR_UNKNOWN)
        SAY(label, " %s",
            is_probed ? cause_info[hitch->cause.kind].label
                      : processor_names[hitch->slow_processor]);
    SAY(details, "Hitch of %s at %s%s%s", length.text,
        format_clock(ns_to_s(hitch->start_ns), 1).text, is_probed ? ", " : "",
        is_probed ? wording_cause(&hitch->cause).text : "");
    flags_add(flags, svg_x(area, ns_to_s(hitch->worst_end_ns - hitch->worst_ns / 2)),
              svg_y(area, worst_ms), label.text, details.text);
}

/* A list that has only the latest would put all labels at the end, so the longest stand in. */
static void flag_hitches(struct flags *flags, const struct svg_area *area,
                         const struct snapshot *snapshot)
{
    const struct hitch_list *list = snapshot->hitch_list;
    const bool has_all = list->count == snapshot->hitches->count;
    const size_t count = has_all ? list->count : MIN(snapshot->hitches->count, HITCHES_WORST);

    if (count == 0)
        return;

    struct hitch *hitches =
        memory_copy(has_all ? list->items : snapshot->hitches->worst, count, sizeof *hitches);
    qsort(hitches, count, sizeof *hitches, by_length);
    for (size_t i = 0; i < count; i++)
        flag_hitch(flags, area, &hitches[i]);
    free(hitches);
}

/* Name the longest frames that the scale cuts off and that are no hitch's, as when set aside. */
static void flag_clipped(struct flags *flags, const struct svg_area *area,
                         const struct snapshot *snapshot, const struct slice *columns)
{
    const struct run_outline outline = snapshot_outline(snapshot, NULL);
    const int64_t column_ns = (snapshot->to_ns - snapshot->from_ns) / TIME_COLUMNS;

    for (int i = 0; i < TIME_COLUMNS; i++) {
        const int64_t from_ns = snapshot->from_ns + i * column_ns;
        const double x = SVG_LEFT + i + 0.5;
        bool is_peak = ns_to_ms(columns[i].worst_ns) > area->top_y &&
                       (i == 0 || columns[i - 1].worst_ns != columns[i].worst_ns);

        for (int near = MAX(i - CLIP_LABEL_SPACING, 0);
             is_peak && near < MIN(i + CLIP_LABEL_SPACING, TIME_COLUMNS); near++)
            is_peak = columns[near].worst_ns < columns[i].worst_ns + (near >= i);
        if (is_peak && !outline_has_hitch(&outline, from_ns - column_ns, from_ns + 2 * column_ns))
            flags_add(flags, x, SVG_TOP,
                      format_short("▲%s", format_length(ns_to_ms(columns[i].worst_ns)).text).text,
                      "The longest frame here");
    }
}

/* Sections are shaded by turns, and one that does not count is grey. Names go under the axis. */
static void put_sections(const struct page *page, const struct svg_area *area,
                         const struct snapshot *snapshot)
{
    const double strip_y = area->bottom + AXIS_ROOM;

    for (size_t i = 0; snapshot->account->count > 1 && i < snapshot->account->count; i++) {
        const struct section *section = account_section(snapshot->account, i);
        const double x = svg_x(area, ns_to_s(section->from_ns)),
                     width = svg_x(area, ns_to_s(section->to_ns)) - x;
        const char *shade = i % 2 == 1 ? "section even" : "section";
        struct sentence name, label = {""};

        page_prepare(page, name.text, sizeof name.text, wording_section(section).text);
        SAY(label, "%" PRIu64 "%s%s", section->number, name.text[0] != '\0' ? " " : "", name.text);
        fprintf(page->out,
                "<path class=\"%s\" d=\"M%.1f %dh%.1fV%.0fH%.1fzM%.1f %.0fh%.1fv%dH%.1fz\">",
                section_counts(section) ? shade : "section aside", x, SVG_TOP, width, area->bottom,
                x, x, strip_y, width, SECTION_STRIP_HEIGHT, x);
        page_enclose(page, "<title>", label.text, section_counts(section) ? "" : ": ");
        page_enclose(page, "", section_omission_word(section), "</title></path>");
        if (text_width(label.text) * LETTER_WIDTH > width - 3)
            text_format(label.text, sizeof label.text, "%" PRIu64, section->number);
        if (text_width(label.text) * LETTER_WIDTH <= width - 3)
            svg_label(page, x + 3, strip_y + 13, "", label.text);
    }
}

static void put_timeline(const struct page *page, const struct trace *trace, bool is_alone,
                         double top_ms)
{
    const struct snapshot *snapshot = trace->snapshot;
    const double from_s = ns_to_s(snapshot->from_ns);
    struct svg_size size = {.height = is_alone ? 280 : 140,
                            .below = snapshot->account->count > 1 ? SECTION_STRIP_HEIGHT : 0};
    const struct svg_area area = {page->out, size.height - AXIS_ROOM, from_s,
                                  fmax(ns_to_s(snapshot->to_ns), from_s + 1e-6), top_ms};
    struct flags flags = {.left = SVG_LEFT - 1,
                          .right = SVG_WIDTH,
                          .lanes_most = is_alone ? FLAG_LANES_ALONE : FLAG_LANES_AMONG_OTHERS};
    struct slice columns[TIME_COLUMNS];

    timeline_columns(&snapshot->series->timeline, snapshot->from_ns, snapshot->to_ns, columns,
                     TIME_COLUMNS);
    flag_hitches(&flags, &area, snapshot);
    flag_clipped(&flags, &area, snapshot, columns);
    size.above = MAX(flags.lanes - 1, 0) * FLAG_LANE_HEIGHT;
    svg_open_time_area(page, size, "Frame time over time", snapshot->from_ns, snapshot->to_ns,
                       top_ms, "ms");
    put_sections(page, &area, snapshot);
    fprintf(page->out, "<g class=\"c%u\"><path class=\"wash\" d=\"M%d %.0f",
            trace->group % PAGE_COLOURS, SVG_LEFT, area.bottom);
    for (int i = 0; i < TIME_COLUMNS; i++)
        fprintf(page->out, "V%.1fh1", svg_y(&area, ns_to_ms(columns[i].worst_ns)));
    fprintf(page->out, "V%.0fz\"/>\n<path class=\"line\" d=\"M", area.bottom);
    for (int i = 0; i < TIME_COLUMNS; i++)
        if (columns[i].frames > 0)
            fprintf(page->out, " %d %.1f", SVG_LEFT + i, svg_y(&area, slice_mean_ms(&columns[i])));
    fputs("\"/></g>\n", page->out);
    flags_put(page, &flags, SVG_TOP - 6);
    fputs("</svg>\n", page->out);
}

static void put_legend(const struct page *page, const struct trace *traces, size_t count)
{
    fputs("<p class=\"legend\">", page->out);
    for (size_t i = 0; count > 1 && i < count; i++) {
        if (i > 0 && traces[i].group == traces[i - 1].group)
            continue;
        fprintf(page->out, "<span><b class=\"c%u\">%s</b>", traces[i].group % PAGE_COLOURS,
                traces[i].group % 2 == 1 ? "╍╍" : "━━");
        page_enclose(page, " ", traces[i].group_name, "</span>");
    }
    fputs("</p>\n", page->out);
}

static void put_percentiles(const struct page *page, const struct trace *traces, size_t count,
                            double top_ms)
{
    static const double percentiles[] = {0, 50, 75, 90, 95, 99, 99.5, 99.9};
    const struct svg_area area =
        svg_open_area(page, (struct svg_size){.height = 280}, "Frame time by percentile", 0,
                      CURVE_NINES, top_ms, "ms");

    for (size_t i = 0; i < COUNT_OF(percentiles); i++)
        svg_tick(page, &area, -log10(1 - percentiles[i] / 100),
                 format_short("%g%%", percentiles[i]).text);
    for (const struct trace *trace = traces; trace < traces + count; trace++) {
        const struct histogram *histogram = trace->snapshot->histogram;

        open_path(page->out, "line", trace->group);
        for (int i = 0; i <= CURVE_POINTS; i++) {
            const double nines = CURVE_NINES * i / CURVE_POINTS;

            /* A curve ends where there are too few frames to say more. */
            if (pow(10, nines) <= (double)histogram->total.count)
                fprintf(page->out, " %.1f %.1f", svg_x(&area, nines),
                        svg_y(&area, histogram_quantile_ms(histogram, 1 - pow(10, -nines))));
        }
        fputs("\"/>\n", page->out);
    }
    fputs("</svg>\n", page->out);
}

static void put_distribution(const struct page *page, const struct trace *traces, size_t count)
{
    double(*bins)[BINS] = memory_new(count, sizeof *bins);
    double from_ms = INFINITY, to_ms = 0, most_pct = 0;

    for (size_t t = 0; t < count; t++) {
        const struct plot_range range = plot_range_of(traces[t].snapshot->histogram, 10);

        from_ms = fmin(from_ms, range.from_ms);
        to_ms = fmax(to_ms, range.to_ms);
    }
    for (size_t t = 0; t < count; t++) {
        const struct histogram *histogram = traces[t].snapshot->histogram;

        histogram_bins(histogram, from_ms, to_ms, bins[t], BINS);
        for (size_t i = 0; i < BINS; i++) {
            bins[t][i] *= 100 / (double)histogram->total.count;
            most_pct = fmax(most_pct, bins[t][i]);
        }
    }

    const struct svg_area area =
        svg_open_area(page, (struct svg_size){.height = 240}, "Distribution of frame times",
                      from_ms, to_ms, plot_round_top(most_pct), "%");
    const double step_ms = plot_round_step(to_ms - from_ms, 10);
    for (long i = lround(ceil(from_ms / step_ms - 1e-9)); (double)i * step_ms <= to_ms * 1.0001;
         i++)
        svg_tick(page, &area, (double)i * step_ms, format_short("%g ms", (double)i * step_ms).text);
    for (size_t t = 0; t < count; t++) {
        open_path(page->out, count == 1 ? "solid" : "line", traces[t].group);
        fprintf(page->out, "%d %.0f", SVG_LEFT, area.bottom);
        for (size_t i = 0; i < BINS; i++)
            fprintf(page->out, "V%.1fh%d", svg_y(&area, bins[t][i]), (SVG_RIGHT - SVG_LEFT) / BINS);
        fprintf(page->out, "V%.0f\"/>\n", area.bottom);
    }
    free(bins);
    fputs("</svg>\n", page->out);
}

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

static void put_readings_legend(const struct page *page, const struct snapshot *snapshot,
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
                format_unit(snapshot->means[kind], info->decimals, info->unit).text,
                format_unit(snapshot_max_reading(snapshot, kind), info->decimals, info->unit).text);
    }
    fputs("</p>\n", page->out);
}

static void put_reading(const struct svg_area *area, const struct reading_column *columns,
                        const char *classes)
{
    const double column_s = (area->to_x - area->from_x) / (SVG_RIGHT - SVG_LEFT) * READING_WIDTH;
    int last = -1; /* the column that the line has come to, or -1 after a gap */

    fprintf(area->out, "<path class=\"line reading %s\" d=\"", classes);
    for (int i = 0; i < READING_COLUMNS; i++) {
        const bool goes_on = last >= 0 && (i - last - 1) * column_s <= BRIDGED_S;

        if (!columns[i].has_frames)
            continue;
        last = isnan(columns[i].mean) ? -1 : i;
        /* A step of no length shows a reading that stands alone as a dot. */
        if (last >= 0)
            fprintf(area->out, "%s%d %.1f%s", goes_on ? "L" : "M", SVG_LEFT + i * READING_WIDTH + 1,
                    svg_y(area, columns[i].mean), goes_on ? "" : "h0");
    }
    fputs("\"/>\n", area->out);
}

static void put_readings(const struct page *page, const struct snapshot *snapshot,
                         const struct chart *chart)
{
    struct reading_column columns[LINES_MAX][READING_COLUMNS] = {0};
    double top = 0;

    for (size_t i = 0; i < chart->count; i++) {
        reading_timeline_columns(snapshot->sensors->timeline, chart->kinds[i], snapshot->from_ns,
                                 snapshot->to_ns, columns[i], READING_COLUMNS);
        for (int column = 0; column < READING_COLUMNS; column++)
            top = fmax(top, columns[i][column].mean);
    }
    put_readings_legend(page, snapshot, chart);

    const struct svg_area area = svg_open_time_area(
        page, (struct svg_size){.height = READINGS_HEIGHT}, chart->title, snapshot->from_ns,
        snapshot->to_ns, plot_round_top(fmax(top, 1)), value_info[chart->kinds[0]].unit);
    for (size_t i = 0; i < chart->count; i++)
        if (has_reading(snapshot, chart->kinds[i]))
            put_reading(&area, columns[i], strokes[i].classes);
    fputs("</svg>\n", page->out);
}

/* Nothing, unless readings were kept for the whole run. */
static void put_all_readings(struct page *page, const struct snapshot *snapshot)
{
    bool has_heading = false;

    if (snapshot->sensors == NULL || snapshot->sensors->timeline == NULL)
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
        put_readings(page, snapshot, chart);
    }
}

void chart_svg_traces(struct page *page, const struct trace *traces, size_t count)
{
    double top_ms = 0, curve_top_ms = 0;

    if (page->format != PAGE_HTML || count == 0)
        return;
    for (const struct trace *trace = traces; trace < traces + count; trace++) {
        const struct histogram *histogram = trace->snapshot->histogram;
        const double usual_ms = histogram_quantile_ms(histogram, 0.9);

        top_ms = fmax(top_ms, fmax(fmin(snapshot_total(trace->snapshot)->max_ms, 5 * usual_ms),
                                   1.5 * usual_ms));
        curve_top_ms =
            fmax(curve_top_ms,
                 1.05 * histogram_quantile_ms(histogram,
                                              1 - 1 / fmin((double)histogram->total.count, 1000)));
    }
    page_heading(page, "Frame time over time");
    page_paragraph(
        page, "The line is the average, and the shaded area the slowest frame, so every "
              "spike is kept. Lower is faster. The longest hitches are labelled, with their "
              "cause where it is known; ▲ goes beyond the scale. A grey section does not count.");
    for (size_t i = 0; i < count; i++) {
        if (count > 1)
            page_paragraph(page, "%s", traces[i].name);
        put_timeline(page, &traces[i], count == 1, plot_round_top(top_ms));
    }
    if (count == 1)
        put_all_readings(page, traces[0].snapshot);
    page_heading(page, "Frame time by percentile");
    page_paragraph(page, "How long frames take, from the fastest to the slowest one in a thousand. "
                         "Flatter is smoother.");
    put_legend(page, traces, count);
    put_percentiles(page, traces, count, plot_round_top(curve_top_ms));
    page_heading(page, "Distribution");
    page_paragraph(page, "The share of frames by frame time. The first and the last bar take in "
                         "whatever lies beyond them.");
    put_legend(page, traces, count);
    put_distribution(page, traces, count);
}

/* Colours come round again after eight, each time with another dash. */
static void put_stroke(FILE *out, unsigned group)
{
    static const char *const dashes[] = {"none", "7 3", "2 2", "9 3 2 3"};

    fprintf(out, " class=\"line c%u\" stroke-dasharray=\"%s\"", group % PAGE_COLOURS,
            dashes[group / PAGE_COLOURS % COUNT_OF(dashes)]);
}

static void put_overlaid(FILE *out, const struct svg_area *area, const struct trace *trace)
{
    const struct snapshot *snapshot = trace->snapshot;
    const double length_s = ns_to_s(snapshot->to_ns - snapshot->from_ns);
    struct slice columns[CURVE_POINTS];

    timeline_columns(&snapshot->series->timeline, snapshot->from_ns, snapshot->to_ns, columns,
                     CURVE_POINTS);
    fputs("<path", out);
    put_stroke(out, trace->group);
    fputs(" d=\"M", out);
    for (int i = 0; i < CURVE_POINTS; i++)
        if (columns[i].frames > 0)
            fprintf(out, " %.1f %.1f", svg_x(area, length_s * (i + 0.5) / CURVE_POINTS),
                    svg_y(area, slice_mean_ms(&columns[i])));
    fputs("\"/>\n", out);
}

void chart_svg_overlay(struct page *page, const struct trace *traces, size_t count)
{
    double length_s = 1e-6, top_ms = 0;

    if (page->format != PAGE_HTML || count == 0)
        return;
    fputs("<p class=\"legend\">", page->out);
    for (const struct trace *trace = traces; trace < traces + count; trace++) {
        length_s = fmax(length_s, ns_to_s(trace->snapshot->to_ns - trace->snapshot->from_ns));
        top_ms = fmax(top_ms, 1.1 * histogram_quantile_ms(trace->snapshot->histogram, 0.99));
        if (trace > traces && trace->group == trace[-1].group)
            continue;
        fputs("<span><svg style=\"display:inline;width:26px;height:10px;margin:0 5px 0 0\"><path",
              page->out);
        put_stroke(page->out, trace->group);
        page_enclose(page, " style=\"stroke-width:3\" d=\"M0 5h26\"/></svg>", trace->group_name,
                     "</span>");
    }
    fputs("</p>\n", page->out);

    const struct svg_area area =
        svg_open_time_area(page, (struct svg_size){.height = 320}, "Frame times over each other", 0,
                           round_to_int64(length_s * NS_PER_S), plot_round_top(top_ms), "ms");
    for (size_t i = 0; i < count; i++)
        put_overlaid(page->out, &area, &traces[i]);
    fputs("</svg>\n", page->out);
}
