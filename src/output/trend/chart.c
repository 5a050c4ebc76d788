#include "output/trend/chart.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "output/chart/area.h"
#include "output/chart/flags.h"
#include "output/trend/wording.h"

#define TEXT_ROWS 11
#define LABEL_COLUMNS 7
#define TEXT_COLUMNS 70
#define WIDEST_BUILD_COLUMNS 4
#define NAME_MOST_COLUMNS 24
#define SVG_HEIGHT 300
#define FLAG_LANES 3
#define TICK_GAP 14
#define LEAST_RANGE_SHARE 0.04 /* so that the noise of a steady figure does not look large */

struct view {
    const struct trend *trend;
    const struct trend_series *series;
    const struct track *track;
    double bottom, top;
};

/* A bad night widens the scale only while the levels keep a third of it. */
static void find_range(struct view *view)
{
    const struct track *track = view->track;
    double least = INFINITY, most = -INFINITY;

    for (size_t i = 0; i < track->count; i++) {
        const double value =
            track->levels.is_outlier[i] ? track_level_at(track, i) : track->values[i];

        least = fmin(least, value);
        most = fmax(most, value);
    }

    const double middle = (least + most) / 2;
    const double range = fmax(most - least, middle > 0 ? LEAST_RANGE_SHARE * middle : 1);
    view->bottom = fmax(middle - range / 2, 0);
    view->top = view->bottom + range;
    least = view->bottom - range;
    most = view->top + range;
    for (size_t i = 0; i < track->count; i++) {
        if (track->values[i] < least || track->values[i] > most)
            continue;
        view->bottom = fmin(view->bottom, track->values[i]);
        view->top = fmax(view->top, track->values[i]);
    }
}

static struct sentence short_name(const struct page *page, const struct view *view, size_t index)
{
    struct sentence whole, name;

    page_prepare(page, whole.text, sizeof whole.text,
                 view->trend->builds.items[view->track->points[index]->build].name);
    text_shorten(name.text, sizeof name.text, whole.text, NAME_MOST_COLUMNS);
    return name;
}

/* The builds whose names go under the axis as far as there is room: the steps, the newest, the
 * oldest, and then every so many. Returns false after the last. */
static bool named_build(const struct track *track, size_t turn, size_t *index)
{
    const size_t steps = track->levels.count - 1,
                 stride = (size_t)fmax(plot_round_step((double)track->count, 9), 1);

    if (turn < steps)
        *index = track->levels.items[steps - turn].first;
    else if (turn < steps + 2)
        *index = turn == steps ? track->count - 1 : 0;
    else
        *index = (turn - steps - 1) * stride - 1;
    return *index < track->count;
}

/* Stretches of an axis that labels have taken. */
struct claims {
    struct claim {
        double from, to;
    } items[TEXT_COLUMNS];
    size_t count;
};

static bool claim(struct claims *claims, double from, double to)
{
    for (size_t i = 0; i < claims->count; i++)
        if (from < claims->items[i].to && claims->items[i].from < to)
            return false;
    if (claims->count == COUNT_OF(claims->items))
        return false;
    claims->items[claims->count++] = (struct claim){from, to};
    return true;
}

static int text_columns(const struct track *track)
{
    return track->count > TEXT_COLUMNS
               ? TEXT_COLUMNS
               : (int)track->count * MIN(TEXT_COLUMNS / (int)track->count, WIDEST_BUILD_COLUMNS);
}

/* The first column of a build; for the count, that after the last. */
static int column_of(const struct track *track, size_t index)
{
    return (int)(index * (size_t)text_columns(track) / track->count);
}

static int dot_column(const struct track *track, size_t index)
{
    return column_of(track, index) + (int)((size_t)text_columns(track) / track->count / 2);
}

static int row_of(const struct view *view, double value)
{
    const double share = fmin(fmax((view->top - value) / (view->top - view->bottom), 0), 1);

    return (int)lround(share * (TEXT_ROWS - 1));
}

/* The levels lie over the builds, so that they can be followed, and the bad nights over both. */
static void draw_cells(const struct view *view, uint32_t cells[TEXT_ROWS][TEXT_COLUMNS])
{
    const struct track *track = view->track;
    const struct level *levels = track->levels.items;

    for (size_t i = 0; i < track->count; i++)
        cells[row_of(view, track->values[i])][dot_column(track, i)] = U'●';
    for (size_t i = 0; track->count >= HISTORY_LEAST_BUILDS && i < track->levels.count; i++) {
        const int row = row_of(view, levels[i].median), first = column_of(track, levels[i].first);
        const int end =
            column_of(track, i + 1 < track->levels.count ? levels[i + 1].first : track->count);
        const int row_before = row_of(view, levels[i - (i > 0)].median);

        for (int column = first; column < end; column++)
            if (cells[row][column] == 0 || track->count > TEXT_COLUMNS)
                cells[row][column] = U'━';
        for (int between = MIN(row, row_before); i > 0 && between <= MAX(row, row_before);
             between++)
            if (between != row && (cells[between][first] == 0 || track->count > TEXT_COLUMNS))
                cells[between][first] = U'│';
    }
    for (size_t i = 0; i < track->count; i++) {
        uint32_t *cell = &cells[row_of(view, track->values[i])][dot_column(track, i)];

        if (track->values[i] < view->bottom || track->values[i] > view->top)
            *cell = track->values[i] < view->bottom ? U'▼' : U'▲';
        else if (track->levels.is_outlier[i])
            *cell = U'×';
    }
}

static void draw_names(const struct page *page, const struct view *view, char *text, size_t size)
{
    struct sentence *names = memory_new(TEXT_COLUMNS, sizeof *names); /* by their first columns */
    struct claims claims = {0};
    size_t index = 0;

    for (size_t turn = 0; named_build(view->track, turn, &index); turn++) {
        const struct sentence name = short_name(page, view, index);
        const int width = text_width(name.text);
        const int column = clamp_int(dot_column(view->track, index) - (width - 1) / 2, 0,
                                     TEXT_COLUMNS - MAX(width, 1));

        if (claim(&claims, column - 1, column + width + 1))
            names[column] = name;
    }
    text_append(text, size, "%*s", LABEL_COLUMNS + 2, "");
    for (int column = 0; column < TEXT_COLUMNS; column += MAX(text_width(names[column].text), 1))
        text_append(text, size, "%s", names[column].text[0] != '\0' ? names[column].text : " ");
    free(names);
}

static void put_text(struct page *page, const struct view *view)
{
    const int decimals = view->top - view->bottom < 1 ? 2 : view->top < 1000;
    uint32_t cells[TEXT_ROWS][TEXT_COLUMNS] = {0};
    char text[(TEXT_ROWS + 3) * 4 * PAGE_COLUMNS] = "";

    draw_cells(view, cells);
    for (int row = 0; row <= TEXT_ROWS; row++) {
        const bool has_label = row < TEXT_ROWS && row % (TEXT_ROWS / 2) == 0;
        const double value = view->top - (view->top - view->bottom) * row / (TEXT_ROWS - 1);

        text_append(text, sizeof text, "%*s %s", LABEL_COLUMNS,
                    has_label ? format_number(value, decimals).text : "",
                    row == TEXT_ROWS ? "╰" : (const char *[]){"│", "┤"}[has_label]);
        for (int column = 0; column < text_columns(view->track); column++) {
            uint32_t cell = row < TEXT_ROWS ? cells[row][column] : U'─';
            char bytes[5] = "";

            for (size_t i = 1; row == TEXT_ROWS && i < view->track->levels.count; i++)
                cell = dot_column(view->track, view->track->levels.items[i].first) == column ? U'┴'
                                                                                             : cell;
            text_encode(bytes, cell != 0 ? cell : ' ');
            text_append(text, sizeof text, "%s", bytes);
        }
        text_append(text, sizeof text, "\n");
    }
    draw_names(page, view, text, sizeof text);
    page_drawing(page, text);
}

static void put_svg_levels(FILE *out, const struct area *area, const struct track *track)
{
    fputs("<path class=\"line thick c0\" d=\"", out);
    for (size_t i = 0; track->count >= HISTORY_LEAST_BUILDS && i < track->levels.count; i++) {
        const size_t end =
            i + 1 < track->levels.count ? track->levels.items[i + 1].first : track->count;

        fprintf(out, i == 0 ? "M%.1f %.1f" : "L%.1f %.1f",
                area_x(area, (double)track->levels.items[i].first - 0.5),
                area_y(area, track->levels.items[i].median));
        fprintf(out, "H%.1f", area_x(area, (double)end - 0.5));
    }
    fputs("\"/>\n", out);
}

static void put_svg_points(const struct page *page, const struct area *area,
                           const struct view *view)
{
    const struct track *track = view->track;
    const double radius = fmin(fmax(300 / (double)track->count, 1.2), 3.5);

    for (size_t i = 0; i < track->count; i++) {
        const double value = track->values[i], x = area_x(area, (double)i), y = area_y(area, value);
        const bool is_beyond = value < area->bottom_y || value > area->top_y;
        struct sentence tip = {""};

        SAY(tip, "%s: %s", view->trend->builds.items[track->points[i]->build].name,
            wording_metric(terms_metric(&view->trend->terms, track->slot), value).text);
        if (is_beyond)
            fprintf(page->out, "<path class=\"solid c1\" d=\"M%.1f %.1fl-4.5 %dh9z\">", x, y,
                    value < area->bottom_y ? -8 : 8);
        else
            fprintf(page->out, "<circle class=\"solid %s\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\">",
                    track->levels.is_outlier[i] ? "c1" : "grey", x, y,
                    track->levels.is_outlier[i] ? fmax(radius, 2.5) : radius);
        page_enclose(page, "<title>", tip.text,
                     is_beyond ? "</title></path>\n" : "</title></circle>\n");
    }
}

static void flag_steps(struct flags *flags, const struct area *area, const struct view *view)
{
    for (size_t level = view->track->levels.count; level-- > 1;) {
        const struct step step = {view->series, view->track, level};
        const double before = step_level(step)[-1].median, after = step_level(step)->median;

        flags_add(flags, area_x(area, (double)step_level(step)->first - 0.5),
                  area_y(area, fmax(before, after)), trend_words_change(before, after).text,
                  trend_words_step(view->trend, step).text);
    }
}

/* The latest steps in words, since a chart that stands by itself has no table beside it. */
static void write_footnote(const struct view *view, char *text, size_t size)
{
    const struct track *track = view->track;

    if (track->slot == METRIC_LOW_1 || track->slot == METRIC_LOW_01)
        text_append(text, size, "Lows are of the %s kind. ", low_kind_names[view->trend->lows]);
    for (size_t level = MAX(track->levels.count, FLAG_LANES + 1) - FLAG_LANES;
         level < track->levels.count; level++)
        text_append(text, size, "%s. ",
                    trend_words_step(view->trend, (struct step){view->series, track, level}).text);
    if (view->bottom > 0)
        text_append(text, size, "The axis does not start at zero.");
}

static void put_svg(struct page *page, const struct view *view, const char *title)
{
    static const struct legend_entry legend[] = {
        {"build", "grey", SAMPLE_DOT},
        {"level", "c0", SAMPLE_LINE},
        {"far from its level; a triangle is beyond the scale", "c1", SAMPLE_DOT}};
    const struct track *track = view->track;
    const enum metric metric = terms_metric(&view->trend->terms, track->slot);
    const double margin = 0.08 * (view->top - view->bottom);
    const struct area area = {-0.5, (double)track->count - 0.5, fmax(view->bottom - margin, 0),
                              view->top + margin, SVG_HEIGHT};
    struct flags flags = {.left = AREA_LEFT, .right = FIGURE_WIDTH, .lanes_most = FLAG_LANES};
    const struct sentence name = trend_words_series(view->trend, view->series);
    struct claims claims = {0};
    char footnote[2 * MESSAGE_SIZE] = "";
    size_t index = 0;

    flag_steps(&flags, &area, view);
    write_footnote(view, footnote, sizeof footnote);

    const int above = MAX(flags.lanes - 1, 0) * FLAG_LANE_HEIGHT;
    figure_open(page,
                &(struct figure){.subject = name.text,
                                 .name = metric_key(metric).text,
                                 .title = title,
                                 .scope = view->trend->game_count == 1 ? view->series->game : NULL,
                                 .footnote = footnote,
                                 .legend = legend,
                                 .legend_count = COUNT_OF(legend),
                                 .height = above + SVG_HEIGHT});
    fprintf(page->out, "<g transform=\"translate(0 %d)\">\n", above);
    area_put_grid(page, &area, metric_row(metric)->unit == METRIC_UNIT_FPS ? "FPS" : "");
    for (size_t turn = 0; named_build(track, turn, &index); turn++) {
        const struct sentence label = short_name(page, view, index);
        const double x = area_tick_x(&area, (double)index, label.text),
                     reach = (svg_text_width(label.text, FIGURE_TEXT_PX) + TICK_GAP) / 2;

        if (claim(&claims, x - reach, x + reach))
            area_put_tick(page, &area, (double)index, label.text);
    }
    put_svg_levels(page->out, &area, track);
    put_svg_points(page, &area, view);
    flags_put(page, &flags, AREA_TOP - 6);
    fputs("</g>", page->out);
    figure_close(page);
}

void trend_chart_put(struct page *page, const struct trend *trend,
                     const struct trend_series *series, const struct track *track)
{
    const enum metric metric = terms_metric(&trend->terms, track->slot);
    struct view view = {.trend = trend, .series = series, .track = track};
    struct sentence title = trend_words_series(trend, series);

    find_range(&view);
    SAY(title, "%s%s", title.text[0] != '\0' ? ": " : "",
        metric_name(metric, metric_row(metric)->chart_title).text);
    if (metric == METRIC_LATENCY_MS)
        SAY(title, ", as %s", trend_words_metric(trend, series, track->slot).text);
    SAY(title, ", by build");
    if (page->format == PAGE_HTML) {
        put_svg(page, &view, title.text);
        return;
    }
    page_paragraph(page, "%s", title.text);
    put_text(page, &view);
}
