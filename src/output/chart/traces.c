#include "output/chart/traces.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "output/chart/area.h"
#include "output/chart/flags.h"
#include "output/chart/readings.h"
#include "output/format.h"
#include "output/run/cause_wording.h"
#include "output/run/section_wording.h"

#define TIME_COLUMNS (AREA_RIGHT - AREA_LEFT)
#define CURVE_POINTS 150
#define CURVE_NINES 3.0
#define BINS 92
#define LETTER_WIDTH 8
#define CLIP_LABEL_SPACING 56
#define SECTION_STRIP_HEIGHT 18
#define FLAG_LANES_ALONE 4
#define FLAG_LANES_AMONG_OTHERS 2
#define CLIPPED_RATIO 5 /* of the usual frame time; the scale ends there */

/* A page says these above the chart, and a chart by itself below. */
#define TIMELINE_WORDS                                                                            \
    "The line is the average, and the shaded area the slowest frame, so every spike is kept. "    \
    "Lower is faster. The longest hitches are labelled, with their cause where it is known; ▲ " \
    "goes beyond the scale. A grey section does not count."
#define PERCENTILE_WORDS                                                                   \
    "How long frames take, from the fastest to the slowest one in a thousand. Flatter is " \
    "smoother."
#define DISTRIBUTION_WORDS                                                                        \
    "The share of frames by frame time. The first and the last bar take in whatever lies beyond " \
    "them."
#define OVERLAY_WORDS                                                                         \
    "The average frame time through each run. Lower is faster. A line along the top edge is " \
    "beyond the scale."

static void open_path(FILE *out, const char *kind, struct pen pen)
{
    fprintf(out, "<path class=\"%s c%u d%u\" d=\"M", kind, pen.colour, pen.dash);
}

static int by_length(const void *left, const void *right)
{
    const struct hitch *a = left, *b = right;

    if (a->length_ns != b->length_ns)
        return a->length_ns < b->length_ns ? 1 : -1;
    return (a->start_ns > b->start_ns) - (a->start_ns < b->start_ns);
}

static void flag_hitch(struct flags *flags, const struct area *area, const struct hitch *hitch)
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
    flags_add(flags, area_x(area, ns_to_s(hitch->worst_end_ns - hitch->worst_ns / 2)),
              area_y(area, worst_ms), label.text, details.text);
}

/* A list that has only the latest would put all labels at the end, so the longest stand in. */
static void flag_hitches(struct flags *flags, const struct area *area,
                         const struct run_sketch *sketch)
{
    const struct hitch_list *list = &sketch->detail->hitch_list;
    const bool has_all = list->count == sketch->detail->hitches.count;
    const size_t count = has_all ? list->count : MIN(sketch->detail->hitches.count, HITCHES_WORST);

    if (count == 0)
        return;

    struct hitch *hitches =
        memory_copy(has_all ? list->items : sketch->detail->hitches.worst, count, sizeof *hitches);
    qsort(hitches, count, sizeof *hitches, by_length);
    for (size_t i = 0; i < count; i++)
        flag_hitch(flags, area, &hitches[i]);
    free(hitches);
}

/* Name the longest frames that the scale cuts off and that are no hitch's, as when set aside. */
static void flag_clipped(struct flags *flags, const struct area *area,
                         const struct run_sketch *sketch, const struct slice *columns)
{
    const struct run_outline outline = {.hitch_list = &sketch->detail->hitch_list};
    const int64_t column_ns = (sketch->to_ns - sketch->from_ns) / TIME_COLUMNS;

    for (int i = 0; i < TIME_COLUMNS; i++) {
        const int64_t from_ns = sketch->from_ns + i * column_ns;
        const double x = AREA_LEFT + i + 0.5;
        bool is_peak = ns_to_ms(columns[i].worst_ns) > area->top_y &&
                       (i == 0 || columns[i - 1].worst_ns != columns[i].worst_ns);

        for (int near = MAX(i - CLIP_LABEL_SPACING, 0);
             is_peak && near < MIN(i + CLIP_LABEL_SPACING, TIME_COLUMNS); near++)
            is_peak = columns[near].worst_ns < columns[i].worst_ns + (near >= i);
        if (is_peak && !outline_has_hitch(&outline, from_ns - column_ns, from_ns + 2 * column_ns))
            flags_add(flags, x, AREA_TOP,
                      format_short("▲%s", format_length(ns_to_ms(columns[i].worst_ns)).text).text,
                      "The longest frame here");
    }
}

/* Sections are shaded by turns, and one that does not count is grey. Names go under the axis. */
static void put_sections(const struct page *page, const struct area *area,
                         const struct run_sketch *sketch)
{
    const double strip_y = area_bottom(area) + AREA_AXIS_ROOM;

    for (size_t i = 0; sketch->detail->section_count > 1 && i < sketch->detail->section_count;
         i++) {
        const struct section *section = &sketch->detail->sections[i];
        const double x = area_x(area, ns_to_s(section->from_ns)),
                     width = area_x(area, ns_to_s(section->to_ns)) - x;
        const char *shade = i % 2 == 1 ? "section even" : "section";
        struct sentence name, label = {""};

        page_prepare(page, name.text, sizeof name.text, wording_section(section).text);
        SAY(label, "%" PRIu64 "%s%s", section->number, name.text[0] != '\0' ? " " : "", name.text);
        fprintf(page->out,
                "<path class=\"%s\" d=\"M%.1f %dh%.1fV%.0fH%.1fzM%.1f %.0fh%.1fv%dH%.1fz\">",
                section_counts(section) ? shade : "section aside", x, AREA_TOP, width,
                area_bottom(area), x, x, strip_y, width, SECTION_STRIP_HEIGHT, x);
        page_enclose(page, "<title>", label.text, section_counts(section) ? "" : ": ");
        page_enclose(page, "", section_omission_word(section), "</title></path>");
        if (text_width(label.text) * LETTER_WIDTH > width - 3)
            text_format(label.text, sizeof label.text, "%" PRIu64, section->number);
        if (text_width(label.text) * LETTER_WIDTH <= width - 3)
            svg_label(page, x + 3, strip_y + 13, "", label.text);
    }
}

static void put_timeline(struct page *page, const struct trace *trace, bool is_alone, double top_ms)
{
    const struct run_sketch *sketch = trace->sketch;
    const struct area area =
        area_of_time(sketch->from_ns, sketch->to_ns, top_ms, is_alone ? 280 : 140);
    struct flags flags = {.left = AREA_LEFT - 1,
                          .right = FIGURE_WIDTH,
                          .lanes_most = is_alone ? FLAG_LANES_ALONE : FLAG_LANES_AMONG_OTHERS};
    struct slice columns[TIME_COLUMNS];

    run_sketch_columns(sketch, sketch->to_ns, columns, TIME_COLUMNS);
    flag_hitches(&flags, &area, sketch);
    flag_clipped(&flags, &area, sketch, columns);

    const int above = MAX(flags.lanes - 1, 0) * FLAG_LANE_HEIGHT;
    figure_open(page, &(struct figure){.subject = is_alone ? NULL : trace->name,
                                       .name = "frame time",
                                       .title = "Frame time over time",
                                       .scope = trace->name,
                                       .footnote = TIMELINE_WORDS,
                                       .is_titled_by_page = true,
                                       .height = above + area.height +
                                                 (sketch->detail->section_count > 1) *
                                                     SECTION_STRIP_HEIGHT});
    fprintf(page->out, "<g transform=\"translate(0 %d)\">\n", above);
    area_put_grid(page, &area, "ms");
    area_put_time_axis(page, &area);
    put_sections(page, &area, sketch);
    fprintf(page->out, "<g class=\"c%u\"><path class=\"wash\" d=\"M%d %.0f", trace->pen.colour,
            AREA_LEFT, area_bottom(&area));
    for (int i = 0; i < TIME_COLUMNS; i++)
        fprintf(page->out, "V%.1fh1", area_y(&area, ns_to_ms(columns[i].worst_ns)));
    fprintf(page->out, "V%.0fz\"/>\n<path class=\"line\" d=\"M", area_bottom(&area));
    for (int i = 0; i < TIME_COLUMNS; i++)
        if (columns[i].frames > 0)
            fprintf(page->out, " %d %.1f", AREA_LEFT + i,
                    area_y(&area, slice_mean_ms(&columns[i])));
    fputs("\"/></g>\n", page->out);
    flags_put(page, &flags, AREA_TOP - 6);
    fputs("</g>", page->out);
    figure_close(page);
}

/* A chart of several runs has an entry in its legend for each group. */
static void open_figure(struct page *page, const struct trace *traces, size_t count,
                        struct figure figure)
{
    struct legend_entry *legend = memory_new(count, sizeof *legend);
    struct short_text *classes = memory_new(count, sizeof *classes);

    for (size_t i = 0; count > 1 && i < count; i++) {
        if (i > 0 && traces[i].group_name == traces[i - 1].group_name)
            continue;
        classes[i] = format_short("c%u d%u", traces[i].pen.colour, traces[i].pen.dash);
        legend[figure.legend_count++] =
            (struct legend_entry){traces[i].group_name, classes[i].text, SAMPLE_LINE};
    }
    figure.legend = legend;
    figure.scope = count == 1 && figure.scope == NULL ? traces->name : figure.scope;
    figure.is_titled_by_page = true;
    figure_open(page, &figure);
    free(legend);
    free(classes);
}

/* The greatest of a figure of the runs, but for a single run that would flatten the others. */
static double top_of(const struct trace *traces, size_t count,
                     double (*figure)(const struct run_sketch *sketch))
{
    double *values = memory_new(count, sizeof *values);

    for (size_t i = 0; i < count; i++)
        values[i] = figure(traces[i].sketch);

    const double top = figure_top_of(values, count);
    free(values);
    return top;
}

static double timeline_top_ms(const struct run_sketch *sketch)
{
    return fmax(fmin(sketch->detail->max_ms, CLIPPED_RATIO * sketch->p90_ms), 1.5 * sketch->p90_ms);
}

/* A curve ends where there are too few frames to say more. */
static double curve_nines(const struct run_sketch *sketch)
{
    return fmin(log10((double)sketch->detail->histogram->total.count), CURVE_NINES);
}

static double curve_ms(const struct run_sketch *sketch, double nines)
{
    return histogram_quantile_ms(sketch->detail->histogram, 1 - pow(10, -nines));
}

static double curve_top_ms(const struct run_sketch *sketch)
{
    return fmin(1.05 * curve_ms(sketch, curve_nines(sketch)), CLIPPED_RATIO * sketch->p90_ms);
}

static void put_percentiles(struct page *page, const struct trace *traces, size_t count)
{
    static const double percentiles[] = {0, 50, 75, 90, 95, 99, 99.5, 99.9};
    const struct area area = {.to_x = CURVE_NINES,
                              .top_y = plot_round_top(top_of(traces, count, curve_top_ms)),
                              .height = 280};
    double longest_ms = 0;

    open_figure(page, traces, count,
                (struct figure){.name = "percentiles",
                                .title = "Frame time by percentile",
                                .footnote = PERCENTILE_WORDS,
                                .height = area.height});
    area_put_grid(page, &area, "ms");
    for (size_t i = 0; i < COUNT_OF(percentiles); i++)
        area_put_tick(page, &area, -log10(1 - percentiles[i] / 100),
                      format_short("%g%%", percentiles[i]).text);
    for (const struct trace *trace = traces; trace < traces + count; trace++) {
        open_path(page->out, "line", trace->pen);
        for (int i = 0; CURVE_NINES * i / CURVE_POINTS <= curve_nines(trace->sketch); i++) {
            const double nines = CURVE_NINES * i / CURVE_POINTS,
                         ms = curve_ms(trace->sketch, nines);

            fprintf(page->out, " %.1f %.1f", area_x(&area, nines), area_y(&area, ms));
            longest_ms = fmax(longest_ms, ms);
        }
        fputs("\"/>\n", page->out);
    }
    if (longest_ms > area.top_y)
        svg_label(page, AREA_RIGHT, AREA_TOP - 8, "text-anchor=\"end\" class=\"ink\"",
                  format_short("▲ up to %s", format_length(longest_ms).text).text);
    figure_close(page);
}

static double distribution_end_ms(const struct run_sketch *sketch)
{
    return plot_range_of(sketch->detail->histogram, 10).to_ms;
}

static void put_distribution(struct page *page, const struct trace *traces, size_t count)
{
    double(*bins)[BINS] = memory_new(count, sizeof *bins);
    double *peaks_pct = memory_new(count, sizeof *peaks_pct);
    struct area area = {
        .from_x = INFINITY, .to_x = top_of(traces, count, distribution_end_ms), .height = 240};

    for (size_t t = 0; t < count; t++)
        area.from_x =
            fmin(area.from_x, plot_range_of(traces[t].sketch->detail->histogram, 10).from_ms);
    for (size_t t = 0; t < count; t++) {
        const struct histogram *histogram = traces[t].sketch->detail->histogram;

        histogram_bins(histogram, area.from_x, area.to_x, bins[t], BINS);
        for (size_t i = 0; i < BINS; i++) {
            bins[t][i] *= 100 / (double)histogram->total.count;
            peaks_pct[t] = fmax(peaks_pct[t], bins[t][i]);
        }
    }
    area.top_y = plot_round_top(figure_top_of(peaks_pct, count));
    open_figure(page, traces, count,
                (struct figure){.name = "distribution",
                                .title = "Distribution of frame times",
                                .footnote = DISTRIBUTION_WORDS,
                                .height = area.height});
    area_put_grid(page, &area, "%");

    const double step_ms = plot_round_step(area.to_x - area.from_x, 10);
    for (long i = lround(ceil(area.from_x / step_ms - 1e-9));
         (double)i * step_ms <= area.to_x * 1.0001; i++)
        area_put_tick(page, &area, (double)i * step_ms,
                      format_short("%g ms", (double)i * step_ms).text);
    for (size_t t = 0; t < count; t++) {
        open_path(page->out, count == 1 ? "solid" : "line", traces[t].pen);
        fprintf(page->out, "%d %.0f", AREA_LEFT, area_bottom(&area));
        for (size_t i = 0; i < BINS; i++)
            fprintf(page->out, "V%.1fh%d", area_y(&area, bins[t][i]),
                    (AREA_RIGHT - AREA_LEFT) / BINS);
        fprintf(page->out, "V%.0f\"/>\n", area_bottom(&area));
    }
    if (peaks_pct[count - 1] > area.top_y)
        svg_label(page, AREA_RIGHT, AREA_TOP - 8, "text-anchor=\"end\" class=\"ink\"",
                  format_short("▲ up to %.0f%%", peaks_pct[count - 1]).text);
    free(bins);
    free(peaks_pct);
    figure_close(page);
}

void chart_svg_traces(struct page *page, const struct trace *traces, size_t count)
{
    if (page->format != PAGE_HTML || count == 0)
        return;

    const double top_ms = top_of(traces, count, timeline_top_ms);
    page_heading(page, "Frame time over time");
    page_paragraph(page, TIMELINE_WORDS);
    for (size_t i = 0; i < count; i++) {
        const double own_ms = timeline_top_ms(traces[i].sketch);

        if (count > 1)
            page_paragraph(page, "%s%s", traces[i].name,
                           own_ms > top_ms ? ", on a scale of its own" : "");
        put_timeline(page, &traces[i], count == 1, plot_round_top(fmax(top_ms, own_ms)));
    }
    if (count == 1 && traces[0].snapshot != NULL)
        chart_svg_readings(page, traces[0].name, traces[0].snapshot);
    page_heading(page, "Frame time by percentile");
    page_paragraph(page, PERCENTILE_WORDS);
    put_percentiles(page, traces, count);
    page_heading(page, "Distribution");
    page_paragraph(page, DISTRIBUTION_WORDS);
    put_distribution(page, traces, count);
}

void chart_svg_run(struct page *page, const char *name, const struct snapshot *snapshot)
{
    if (page->format != PAGE_HTML)
        return;

    struct run_sketch *sketch = run_sketch_new(snapshot, SKETCH_FULL);
    ASSERT(sketch != NULL);
    chart_svg_traces(page, &(struct trace){.sketch = sketch, .name = name, .snapshot = snapshot},
                     1);
    run_sketch_free(sketch);
}

static double length_s(const struct run_sketch *sketch)
{
    return ns_to_s(sketch->to_ns - sketch->from_ns);
}

static double overlay_top_ms(const struct run_sketch *sketch)
{
    return fmin(1.1 * sketch->p99_ms, CLIPPED_RATIO * sketch->p90_ms);
}

static void put_overlaid(FILE *out, const struct area *area, const struct trace *trace)
{
    const struct run_sketch *sketch = trace->sketch;
    const double shown_s = fmin(length_s(sketch), area->to_x);
    struct slice columns[CURVE_POINTS];

    run_sketch_columns(sketch, sketch->from_ns + round_to_int64(shown_s * NS_PER_S), columns,
                       CURVE_POINTS);
    open_path(out, "line", trace->pen);
    for (int i = 0; i < CURVE_POINTS; i++)
        if (columns[i].frames > 0)
            fprintf(out, " %.1f %.1f", area_x(area, shown_s * (i + 0.5) / CURVE_POINTS),
                    area_y(area, slice_mean_ms(&columns[i])));
    fputs("\"/>\n", out);
}

void chart_svg_overlay(struct page *page, const char *game, const struct trace *traces,
                       size_t count)
{

    if (page->format != PAGE_HTML || count == 0)
        return;

    const struct area area =
        area_of_time(0, round_to_int64(top_of(traces, count, length_s) * NS_PER_S),
                     plot_round_top(top_of(traces, count, overlay_top_ms)), 320);
    page_paragraph(page, OVERLAY_WORDS);
    open_figure(page, traces, count,
                (struct figure){.subject = game,
                                .name = "frame times",
                                .title = "Frame times over each other",
                                .scope = game,
                                .footnote = OVERLAY_WORDS,
                                .height = area.height});
    area_put_grid(page, &area, "ms");
    area_put_time_axis(page, &area);
    for (size_t i = 0; i < count; i++)
        put_overlaid(page->out, &area, &traces[i]);
    figure_close(page);
}
