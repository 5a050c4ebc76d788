#include "output/chart/bars.h"

#include <math.h>
#include <stdlib.h>

#include "output/compare/wording.h"

#define CELL_WIDTH 8 /* generous for a character of a label, whose font is not known */
#define LEAST_WIDTH 900
#define LEAST_BAR_ROOM 420
#define FIGURE_ROOM 120
#define MARGIN 16
#define HEAD_HEIGHT 62
#define FOOT_LINE_HEIGHT 16
#define BAR_HEIGHT 17
#define ROW_GAP 11

/* It carries its own style, so that it looks the same in a page and alone. */
static const char style[] =
    "<style>.bars text{font:13px system-ui,sans-serif;fill:var(--ink,#1c2128)}"
    ".bars .title{font-size:16px;font-weight:600}.bars .bold{font-weight:600}"
    ".bars .small{font-size:11.5px;fill:var(--dim,#5d6672)}"
    ".bars .range{fill:none;stroke:var(--ink,#1c2128);stroke-width:1.2}"
    ".bars circle{fill:var(--paper,#fff);stroke:var(--ink,#1c2128)}</style>\n";
static const char *const colours[2][2] = {{"#0f7fc0", "#8cc4e8"}, {"#6b7480", "#b4bbc4"}};

struct bars {
    const struct page *page;
    const struct review *review;
    const struct review_game *game;
    size_t slots[2], slot_count;
    size_t *order, count;
    int left, width;
    double most;
    bool has_intervals, has_cut_interval, has_dots;
};

/* Over games it is the interval of the change, about the baseline. In one game it is that of the
 * mean. */
static bool interval_of(const struct bars *bars, size_t configuration, size_t slot, double ends[2])
{
    const struct welch_test *test = &bars->game->standings[configuration].contrast.tests[slot];

    if (review_is_paired(bars->review, bars->game)) {
        ends[0] = test->a.mean + test->interval[0];
        ends[1] = test->a.mean + test->interval[1];
    } else {
        ends[0] = test->b.mean - sample_margin(test->b);
        ends[1] = test->b.mean + sample_margin(test->b);
    }
    return !isnan(ends[0]);
}

/* The runs that get a dot: several of one game. */
static struct run_list dotted_runs(const struct bars *bars, size_t configuration, size_t slot)
{
    const struct standing *standing = &bars->game->standings[configuration];

    if (review_is_paired(bars->review, bars->game) || standing->side.runs.count < 2 ||
        isnan(standing_mean(standing, slot)))
        return (struct run_list){0};
    return standing->side.runs;
}

static struct sentence name_of(const struct bars *bars, size_t configuration)
{
    struct sentence name;

    page_prepare(bars->page, name.text, sizeof name.text, bars->review->names.items[configuration]);
    return name;
}

static struct sentence label_of(const struct bars *bars, size_t configuration)
{
    struct sentence label = name_of(bars, configuration);

    SAY(label, "%s", configuration == bars->review->baseline ? " (baseline)" : "");
    return label;
}

static void measure(struct bars *bars)
{
    double longest = 0, furthest = 0, ends[2];

    for (const size_t *each = bars->order; each < bars->order + bars->count; each++) {
        bars->left =
            MAX(bars->left, CELL_WIDTH * text_width(label_of(bars, *each).text) + 2 * MARGIN);
        for (const size_t *slot = bars->slots; slot < bars->slots + bars->slot_count; slot++) {
            const struct run_list runs = dotted_runs(bars, *each, *slot);

            longest = fmax(longest, standing_mean(&bars->game->standings[*each], *slot));
            for (size_t i = 0; i < runs.count; i++)
                longest = fmax(
                    longest, run_value(&runs.items[i], terms_metric(&bars->review->terms, *slot)));
            bars->has_dots |= runs.count > 0;
            bars->has_intervals |= interval_of(bars, *each, *slot, ends);
            furthest = fmax(furthest, ends[1]);
        }
    }
    /* A very wide interval is cut, so that it does not shrink the bars. */
    bars->most = fmax(fmax(longest, fmin(furthest, 1.2 * longest)), 1e-9);
    bars->has_cut_interval = furthest > bars->most;
    bars->width = MAX(LEAST_WIDTH, bars->left + LEAST_BAR_ROOM + FIGURE_ROOM + MARGIN);
}

static double x_of(const struct bars *bars, double value)
{
    return bars->left +
           fmin(fmax(value, 0) / bars->most, 1) * (bars->width - bars->left - FIGURE_ROOM - MARGIN);
}

static void put_box(const struct bars *bars, double x, int y, double width, int height,
                    const char *colour)
{
    fprintf(bars->page->out,
            "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n", x, y, width,
            height, colour);
}

/* The figures stand in a column of their own, where no whisker crosses them. */
static void put_bar(const struct bars *bars, size_t configuration, size_t part, int y)
{
    const size_t slot = bars->slots[part];
    const struct welch_test *test = &bars->game->standings[configuration].contrast.tests[slot];
    const enum metric metric = terms_metric(&bars->review->terms, slot);
    const struct run_list runs = dotted_runs(bars, configuration, slot);
    const bool is_baseline = configuration == bars->review->baseline;
    double ends[2];

    if (!isnan(test->b.mean))
        put_box(bars, bars->left, y, fmax(x_of(bars, test->b.mean) - bars->left, 1), BAR_HEIGHT - 1,
                colours[is_baseline][part > 0]);
    if (interval_of(bars, configuration, slot, ends))
        fprintf(bars->page->out, "<path class=\"range\" d=\"M%.1f %dv8m0-4H%.1f%s\"/>\n",
                x_of(bars, ends[0]), y + 4, x_of(bars, ends[1]),
                ends[1] > bars->most ? "m-5-4l5 4l-5 4" : "m0-4v8");
    for (size_t i = 0; i < runs.count; i++)
        fprintf(bars->page->out, "<circle cx=\"%.1f\" cy=\"%d\" r=\"2.5\"/>\n",
                x_of(bars, run_value(&runs.items[i], metric)), y + 4 + 4 * (int)(i % 3));
    svg_label(bars->page, bars->width - MARGIN - 62, y + 13,
              part == 0 ? "text-anchor=\"end\" class=\"bold\"" : "text-anchor=\"end\"",
              isnan(test->b.mean) ? UNKNOWN_TEXT : wording_metric(metric, test->b.mean).text);
    if (!isnan(test->change_pct))
        svg_label(bars->page, bars->width - MARGIN, y + 13, "text-anchor=\"end\" class=\"small\"",
                  format_change(test->change_pct).text);
}

static void put_head(const struct bars *bars, const char *title)
{
    svg_label(bars->page, MARGIN, 24, "class=\"title\"", title);
    svg_label(bars->page, MARGIN, 44, "class=\"small\"",
              review_words_scope(bars->review, bars->game,
                                 terms_metric(&bars->review->terms, bars->slots[0]))
                  .text);
    for (size_t part = 0; bars->slot_count > 1 && part < bars->slot_count; part++) {
        const int x = bars->width - MARGIN - 160 + 88 * (int)part;

        put_box(bars, x, 13, 12, 12, colours[0][part > 0]);
        svg_label(bars->page, x + 17, 24, "", metric_info[bars->slots[part]].label);
    }
}

/* Its lines, which the caller frees. */
static struct strings footnote_of(const struct bars *bars)
{
    const int columns = (bars->width - 2 * MARGIN) * 2 / 13;
    struct strings lines = {0};
    struct sentence note = {""};

    if (bars->has_intervals)
        SAY(note, "Whiskers: the 95%% interval of the %s%s. ",
            review_is_paired(bars->review, bars->game) ? "change against the baseline, across games"
                                                       : "mean of the runs",
            bars->has_cut_interval ? "; an arrow goes on beyond the chart" : "");
    if (bars->has_dots)
        SAY(note, "A dot is one run. ");
    for (size_t i = 0, said = 0; i < bars->review->names.count; i++)
        if (isnan(standing_mean(&bars->game->standings[i], bars->slots[0])))
            SAY(note, "%s%s", said++ == 0 ? "No figure for: " : ", ", name_of(bars, i).text);
    for (const char *rest = note.text; *rest != '\0'; rest += strspn(rest, " ")) {
        const size_t length = MAX(text_line_length(rest, columns), 1);
        struct sentence line = {""};

        SAY(line, "%.*s", (int)length, rest);
        strings_add(&lines, line.text);
        rest += length;
    }
    return lines;
}

static void put_chart(struct bars *bars, const char *title, bool is_file)
{
    const int row_height = BAR_HEIGHT * (int)bars->slot_count + ROW_GAP,
              foot = HEAD_HEIGHT + row_height * (int)bars->count;
    struct strings footnote = footnote_of(bars);
    const int height = foot + (int)footnote.count * FOOT_LINE_HEIGHT + 8;

    fprintf(bars->page->out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"bars\" viewBox=\"0 0 %d %d\" "
            "width=\"%d\" height=\"%d\" role=\"img\">",
            bars->width, height, bars->width, height);
    page_enclose(bars->page, "<title>", title, "</title>\n");
    fputs(style, bars->page->out);
    if (is_file)
        put_box(bars, 0, 0, bars->width, height, "#fff");
    put_head(bars, title);
    for (size_t i = 0; i < bars->count; i++) {
        const int y = HEAD_HEIGHT + row_height * (int)i;

        svg_label(bars->page, bars->left - 10, y + BAR_HEIGHT * (double)bars->slot_count / 2 + 4,
                  bars->order[i] == bars->review->baseline ? "text-anchor=\"end\" class=\"bold\""
                                                           : "text-anchor=\"end\"",
                  label_of(bars, bars->order[i]).text);
        for (size_t part = 0; part < bars->slot_count; part++)
            put_bar(bars, bars->order[i], part, y + BAR_HEIGHT * (int)part);
    }
    for (size_t i = 0; i < footnote.count; i++)
        svg_label(bars->page, MARGIN, foot + 12 + (int)i * FOOT_LINE_HEIGHT, "class=\"small\"",
                  footnote.items[i]);
    fputs("</svg>\n", bars->page->out);
    strings_free(&footnote);
}

static struct sentence title_of(const struct bars *bars)
{
    const enum metric metric = terms_metric(&bars->review->terms, bars->slots[0]);
    const struct metric_info *info = metric_row(metric);
    struct sentence title = {""};

    if (bars->slot_count == 2) {
        SAY(title, "Frames per second (higher is better)");
    } else if (info->reading_kind != NULL) {
        const struct recorded_run *run = bars->game->standings[bars->order[0]].side.runs.items;
        const struct value_info *reading = &value_info[info->reading_kind(&run->snapshot)];

        SAY(title, "Mean %s, %s (%s is better)", reading->label, reading->unit,
            info->lower_is_better ? "lower" : "higher");
    } else {
        SAY(title, "%s", metric_name(metric, info->chart_title).text);
    }
    return title;
}

static void put_metric(const struct page *page, const struct review *review,
                       const struct review_game *game, size_t slot, bool is_file)
{
    const bool has_low = slot == METRIC_AVG_FPS && review_has_slot(review, game, METRIC_LOW_1);
    struct bars bars = {.page = page,
                        .review = review,
                        .game = game,
                        .slots = {slot, METRIC_LOW_1},
                        .slot_count = has_low ? 2 : 1};

    bars.order = review_ranking(review, game, slot, &bars.count);
    measure(&bars);
    if (bars.count > 0 || is_file)
        put_chart(&bars, title_of(&bars).text, is_file);
    free(bars.order);
}

void chart_bars_put(struct page *page, const struct review *review, const struct review_game *game,
                    size_t slot)
{
    if (page->format == PAGE_HTML)
        put_metric(page, review, game, slot, false);
}

void chart_bars_write_file(FILE *out, const struct review *review)
{
    const struct page page = {.out = out, .format = PAGE_HTML};

    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
    put_metric(&page, review, &review->overall, METRIC_AVG_FPS, true);
}
