#include "output/chart/bars.h"

#include <math.h>
#include <stdlib.h>

#include "output/wording.h"

#define NAME_MOST_WIDTH 290
#define NAME_PX (1.1 * FIGURE_TEXT_PX) /* a baseline's is bold */
#define NAME_LINE_HEIGHT 15
#define VALUE_ROOM 62
#define CHANGE_ROOM 62
#define BAR_HEIGHT 18
#define ROW_GAP 10
#define DIVIDER_HEIGHT 28
#define AXIS_HEIGHT 44
#define NEAR_WIDTH \
    30 /* a value stands after a whisker that ends so near its bar, and else above it */
#define WHISKER_ROOM 1.15 /* a longer one is cut, so that it does not shrink the bars */

struct drawing {
    struct page *page;
    const struct bar_chart *chart;
    struct label {
        struct strings lines; /* of its name, and then of its detail */
        size_t name_lines;
    } * labels; /* one for each row */
    double left, right, top_value, step;
    int height; /* of the rows */
    bool has_intervals, has_cut_interval, has_cut_bar, has_dots, has_changes, has_generation;
    bool lacks[BAR_PARTS_MAX]; /* some row does */
};

struct bar_chart bar_chart_new(enum metric metric, size_t most_rows)
{
    return (struct bar_chart){.metrics = {metric, METRIC_LOW_1, METRIC_LOW_01},
                              .part_count = metric == METRIC_AVG_FPS ? BAR_PARTS_MAX : 1,
                              .game = "",
                              .rows = memory_new(most_rows, sizeof(struct bar_row))};
}

struct bar_row *bar_chart_add(struct bar_chart *chart, const char *name, struct pen pen)
{
    struct bar_row *row = &chart->rows[chart->count++];

    SAY(row->name, "%s", name);
    row->pen = pen;
    for (size_t part = 0; part < BAR_PARTS_MAX; part++)
        row->bars[part] = (struct bar){.value = NAN, .change_pct = NAN, .interval = {NAN, NAN}};
    return row;
}

void bar_row_add_detail(struct bar_row *row, const char *text)
{
    SAY(row->detail, "%s%s", row->detail.text[0] != '\0' ? "; " : "", text);
}

/* A low that no row has gets no bar. */
static void drop_unknown_parts(struct bar_chart *chart)
{
    for (; chart->part_count > 1; chart->part_count--)
        for (size_t i = 0; i < chart->count; i++)
            if (!isnan(chart->rows[i].bars[chart->part_count - 1].value))
                return;
}

static bool begins_generation(const struct bar_chart *chart, size_t row)
{
    return chart->rows[row].generates && (row == 0 || !chart->rows[row - 1].generates);
}

static int row_height(const struct drawing *drawing, size_t row)
{
    return MAX(BAR_HEIGHT * (int)drawing->chart->part_count,
               NAME_LINE_HEIGHT * (int)drawing->labels[row].lines.count);
}

static void measure_names(struct drawing *drawing)
{
    const struct bar_chart *chart = drawing->chart;
    double width = 0;

    drawing->labels = memory_new(chart->count, sizeof *drawing->labels);
    for (size_t i = 0; i < chart->count; i++) {
        struct strings details =
            svg_wrap(drawing->page, chart->rows[i].detail.text, NAME_PX, NAME_MOST_WIDTH);
        struct label *label = &drawing->labels[i];
        struct sentence name = {""};

        page_prepare(drawing->page, name.text, sizeof name.text, chart->rows[i].name.text);
        SAY(name, "%s", chart->rows[i].is_baseline ? " (baseline)" : "");
        label->lines = svg_wrap(drawing->page, name.text, NAME_PX, NAME_MOST_WIDTH);
        label->name_lines = label->lines.count;
        for (size_t k = 0; k < details.count; k++)
            strings_add(&label->lines, details.items[k]);
        for (size_t k = 0; k < label->lines.count; k++)
            width = fmax(width, svg_text_width(label->lines.items[k], NAME_PX));
        strings_free(&details);
        drawing->height +=
            row_height(drawing, i) + ROW_GAP + DIVIDER_HEIGHT * begins_generation(chart, i);
        drawing->has_generation |= chart->rows[i].generates;
    }
    drawing->left = FIGURE_MARGIN + width + 10;
}

/* How far its whisker and its dots go. */
static double spread_end(const struct bar *bar)
{
    double end = fmax(bar->value, bar->interval[1]);

    for (size_t i = 0; i < bar->dot_count; i++)
        end = fmax(end, bar->dots[i]);
    return end;
}

static double longest_bar(const struct bar_chart *chart)
{
    double *longest = memory_new(chart->count, sizeof *longest);

    for (size_t i = 0; i < chart->count; i++)
        for (size_t part = 0; part < chart->part_count; part++)
            longest[i] = fmax(longest[i], chart->rows[i].bars[part].value);

    const double top = figure_top_of(longest, chart->count);
    free(longest);
    return top;
}

static void measure_values(struct drawing *drawing)
{
    const struct bar_chart *chart = drawing->chart;
    const double top = longest_bar(chart);
    double furthest = 0, greatest = 0;

    for (size_t i = 0; i < chart->count * chart->part_count; i++) {
        const struct bar *bar = &chart->rows[i / chart->part_count].bars[i % chart->part_count];

        greatest = fmax(greatest, bar->value);
        furthest = bar->value <= top ? fmax(furthest, spread_end(bar)) : furthest;
        drawing->has_intervals |= !isnan(bar->interval[0]);
        drawing->has_dots |= bar->dot_count > 0;
        drawing->has_changes |= !isnan(bar->change_pct);
        drawing->lacks[i % chart->part_count] |= isnan(bar->value);
    }

    const double reach = top > 0 ? fmax(top, fmin(furthest, WHISKER_ROOM * top)) : 1;
    drawing->right = FIGURE_WIDTH - FIGURE_MARGIN - VALUE_ROOM - CHANGE_ROOM * drawing->has_changes;
    drawing->step = plot_round_step(reach, (int)(drawing->right - drawing->left) / 55);
    drawing->top_value = drawing->step * ceil(reach / drawing->step - 1e-9);
    drawing->has_cut_interval = furthest > drawing->top_value;
    drawing->has_cut_bar = greatest > drawing->top_value;
}

static double x_of(const struct drawing *drawing, double value)
{
    return drawing->left +
           fmin(fmax(value, 0) / drawing->top_value, 1) * (drawing->right - drawing->left);
}

static struct short_text value_text(const struct bar_chart *chart, size_t part, double value)
{
    if (isnan(value))
        return (struct short_text){UNKNOWN_TEXT};
    return chart->is_relative ? format_short("%.1f%%", value)
                              : wording_metric(chart->metrics[part], value);
}

/* The whisker and the dots run along the bar's lower edge, where they cross no figure. */
static void put_spread(const struct drawing *drawing, const struct bar *bar, double y)
{
    FILE *out = drawing->page->out;

    if (bar->value > drawing->top_value)
        return;
    if (!isnan(bar->interval[0]))
        fprintf(out, "<path class=\"range\" d=\"M%.1f %.1fv5m0-2.5H%.1f%s\"/>\n",
                x_of(drawing, bar->interval[0]), y - 2.5, x_of(drawing, bar->interval[1]),
                bar->interval[1] > drawing->top_value ? "m-4-2.5l4 2.5l-4 2.5" : "m0-2.5v5");
    for (size_t i = 0; i < bar->dot_count; i++)
        fprintf(out, "<circle class=\"run\" cx=\"%.1f\" cy=\"%.1f\" r=\"2\"/>\n",
                x_of(drawing, bar->dots[i]), y);
}

static void put_bar(const struct drawing *drawing, const struct bar_row *row, size_t part, double y)
{
    const struct bar *bar = &row->bars[part];
    const double end =
        isnan(bar->value) ? drawing->left : fmax(x_of(drawing, bar->value), drawing->left + 1);
    const double inked = x_of(drawing, spread_end(bar));
    FILE *out = drawing->page->out;

    if (!isnan(bar->value))
        fprintf(
            out,
            "<rect class=\"solid %s t%zu\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\"/>\n",
            row->pen.is_grey ? "grey" : format_short("c%u", row->pen.colour).text, part,
            drawing->left, y, end - drawing->left, BAR_HEIGHT - 1);
    if (!isnan(bar->value) && row->generates)
        figure_hatch(drawing->page, drawing->left, y, end - drawing->left, BAR_HEIGHT - 1);
    if (bar->value > drawing->top_value)
        fprintf(out, "<path class=\"gap\" d=\"M%.1f %.1fl6-%dm0 %dl6-%d\"/>\n", end - 28,
                y + BAR_HEIGHT, BAR_HEIGHT + 1, BAR_HEIGHT + 1, BAR_HEIGHT + 1);
    svg_label(drawing->page, (inked - end < NEAR_WIDTH ? fmax(inked, end) : end) + 6, y + 11.5,
              part == 0 ? "class=\"strong\"" : "class=\"ink\"",
              value_text(drawing->chart, part, bar->value).text);
    if (!isnan(bar->change_pct))
        svg_label(drawing->page, FIGURE_WIDTH - FIGURE_MARGIN, y + 11.5, "text-anchor=\"end\"",
                  format_change(bar->change_pct).text);
}

/* As one element, so that it can be searched for and edited as a whole. */
static void put_lines(const struct drawing *drawing, const struct strings *lines, size_t first,
                      size_t end, double top, const char *class)
{
    for (size_t i = first; i < end; i++) {
        const struct short_text place = format_short("x=\"%.1f\" y=\"%.1f\"", drawing->left - 10,
                                                     top + NAME_LINE_HEIGHT * (double)i + 11);

        if (i == first)
            fprintf(drawing->page->out, "<text %s text-anchor=\"end\" class=\"%s\"", place.text,
                    class);
        else
            fprintf(drawing->page->out, "<tspan %s", place.text);
        page_enclose(drawing->page, ">", lines->items[i], i > first ? "</tspan>" : "");
    }
    if (end > first)
        fputs("</text>\n", drawing->page->out);
}

static void put_row(const struct drawing *drawing, size_t index, int y)
{
    const struct bar_chart *chart = drawing->chart;
    const struct bar_row *row = &chart->rows[index];
    const struct strings *lines = &drawing->labels[index].lines;
    const size_t name_lines = drawing->labels[index].name_lines;
    const double middle = y + row_height(drawing, index) / 2.0;
    const double top = middle - NAME_LINE_HEIGHT * (double)lines->count / 2;
    const double bars_y = middle - BAR_HEIGHT * (double)chart->part_count / 2;

    put_lines(drawing, lines, 0, name_lines, top, row->is_baseline ? "strong" : "ink");
    put_lines(drawing, lines, name_lines, lines->count, top, "detail");
    for (size_t part = 0; part < chart->part_count; part++)
        put_bar(drawing, row, part, bars_y + BAR_HEIGHT * (double)part);
    for (size_t part = 0; part < chart->part_count; part++)
        put_spread(drawing, &row->bars[part], bars_y + BAR_HEIGHT * (double)part + BAR_HEIGHT - 3);
}

static struct sentence axis_name(const struct bar_chart *chart)
{
    static const char *const units[] = {[METRIC_UNIT_FPS] = "frames per second",
                                        [METRIC_UNIT_MS] = "milliseconds",
                                        [METRIC_UNIT_WATTS] = "watts",
                                        [METRIC_UNIT_PERCENT] = "percent"};
    const char *unit = units[metric_row(chart->metrics[0])->unit];
    struct sentence name = {""};

    if (chart->is_relative)
        SAY(name, "percent of the baseline's %s",
            metric_name(chart->metrics[0], metric_row(chart->metrics[0])->phrase).text);
    else
        SAY(name, "%s", unit != NULL ? unit : metric_label(chart->metrics[0]).text);
    return name;
}

static void put_axis(const struct drawing *drawing)
{
    for (int i = 0; i * drawing->step <= drawing->top_value * 1.0001; i++) {
        fprintf(drawing->page->out, "<path class=\"%s\" d=\"M%.1f 0V%d\"/>",
                i == 0 ? "axis" : "grid", x_of(drawing, i * drawing->step),
                drawing->height + ROW_GAP / 2 + 4);
        svg_label(drawing->page, x_of(drawing, i * drawing->step), drawing->height + 22,
                  "text-anchor=\"middle\"", format_short("%g", i * drawing->step).text);
    }
    svg_label(drawing->page, (drawing->left + drawing->right) / 2, drawing->height + 38,
              "text-anchor=\"middle\"", axis_name(drawing->chart).text);
}

static struct sentence footnote_of(const struct drawing *drawing)
{
    const struct bar_chart *chart = drawing->chart;
    struct sentence note = {""};

    if (chart->part_count > 1)
        SAY(note, "Lows are of the %s kind. ", low_kind_names[chart->lows]);
    for (size_t part = 1; part < chart->part_count; part++)
        if (drawing->lacks[part])
            SAY(note, "Unknown: %s. ", metric_row(chart->metrics[part])->why_unknown);
    if (drawing->has_changes)
        SAY(note, "On the right is the change against the baseline. ");
    if (drawing->has_intervals)
        SAY(note, "Whiskers: the 95%% interval of the %s%s. ", chart->whiskers,
            drawing->has_cut_interval ? "; an arrow goes on beyond the chart" : "");
    if (drawing->has_dots)
        SAY(note, "A dot is one run. ");
    if (drawing->has_cut_bar)
        SAY(note, "A broken bar goes beyond the scale. ");
    return note;
}

static void open_figure(const struct drawing *drawing)
{
    static const char *const tints[BAR_PARTS_MAX] = {"grey", "grey t1", "grey t2"};
    const struct bar_chart *chart = drawing->chart;
    struct legend_entry legend[BAR_PARTS_MAX + 1];
    struct sentence title = {""};
    char footnote[2 * MESSAGE_SIZE];
    size_t count = 0;

    for (; chart->part_count > 1 && count < chart->part_count; count++)
        legend[count] = (struct legend_entry){metric_row(chart->metrics[count])->label,
                                              tints[count], SAMPLE_BOX};
    if (drawing->has_generation)
        legend[count++] = (struct legend_entry){"frame generation", "grey", SAMPLE_HATCHED_BOX};
    SAY(title, "%s%s",
        chart->metrics[0] == METRIC_AVG_FPS
            ? "Frames per second (higher is better)"
            : metric_name(chart->metrics[0], metric_row(chart->metrics[0])->chart_title).text,
        chart->is_relative ? ", drawn as a percentage of the baseline" : "");
    text_format(footnote, sizeof footnote, "%s%s", footnote_of(drawing).text, chart->remarks.text);
    figure_open(drawing->page, &(struct figure){.subject = chart->game,
                                                .name = metric_key(chart->metrics[0]).text,
                                                .title = title.text,
                                                .scope = chart->scope,
                                                .footnote = footnote,
                                                .legend = legend,
                                                .legend_count = count,
                                                .height = drawing->height + AXIS_HEIGHT});
}

void bar_chart_put(struct page *page, struct bar_chart *chart)
{
    struct drawing drawing = {.page = page, .chart = chart};

    drop_unknown_parts(chart);
    measure_names(&drawing);
    measure_values(&drawing);
    open_figure(&drawing);
    put_axis(&drawing);

    int y = ROW_GAP / 2;
    for (size_t i = 0; i < chart->count; i++) {
        if (begins_generation(chart, i)) {
            fprintf(page->out, "<path class=\"axis d1\" d=\"M%d %dH%d\"/>", FIGURE_MARGIN, y + 2,
                    FIGURE_WIDTH - FIGURE_MARGIN);
            svg_label(page, drawing.left + 6, y + 19, "class=\"strong\"",
                      chart->is_generation_guessed ? "Seems to use frame generation"
                                                   : "With frame generation");
            y += DIVIDER_HEIGHT;
        }
        put_row(&drawing, i, y);
        y += row_height(&drawing, i) + ROW_GAP;
        strings_free(&drawing.labels[i].lines);
        for (size_t part = 0; part < BAR_PARTS_MAX; part++)
            free(chart->rows[i].bars[part].dots);
    }
    figure_close(page);
    free(drawing.labels);
    free(chart->rows);
}
