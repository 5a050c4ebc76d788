/* Drawing the history. */
#include <math.h>

#include "tui/screens/history.h"
#include "tui/screens/screen.h"

#define WIDE_COLUMNS 110
#define FULL_DATE_WIDTH 16
#define GAME_WIDTH_MAX 32
#define HALF_YEAR_S (182 * 24 * 3600)
#define FULL_HEIGHT_RATIO 16 /* of a frame to the run's average, in a sparkline */
#define QUESTION_COLUMNS 60

/* The least width of each column, in the order in which they get room. */
static const struct {
    enum history_column column;
    int width;
} needs[HISTORY_COLUMN_COUNT] = {
    {HISTORY_GAME, 10},  {HISTORY_AVERAGE, 7}, {HISTORY_DATE, 12},   {HISTORY_LOW, 6},
    {HISTORY_NUMBER, 3}, {HISTORY_LENGTH, 6},  {HISTORY_HITCHES, 7}, {HISTORY_LIMIT, 6},
    {HISTORY_WORST, 6},  {HISTORY_NAME, 24},
};

/* What it takes to show a column of every row in full; 0 if no row has it. */
static int widest_cell(const struct history *history, enum history_column column)
{
    struct short_text space;
    int width = 0;

    for (size_t i = 0; i < history->count; i++) {
        const char *cell = history_cell(&history->rows[i], column, &space);

        width = MAX(width, cell != NULL ? text_width(cell) : 0);
    }
    return width;
}

static int least_width(const struct history *history, enum history_column column, int usual)
{
    if (column == HISTORY_NAME)
        return history->folder != NULL ? usual : 0;
    if (column != HISTORY_NUMBER && column != HISTORY_LENGTH)
        return usual;

    const int widest = widest_cell(history, column);
    return column == HISTORY_NUMBER && widest == 0 ? 0 : MAX(usual, widest);
}

/* Widen a column that has a place by at most so much, and no further than `most`. */
static void widen(struct history_plan *plan, enum history_column column, int most, int share,
                  int *spare)
{
    int *width = &plan->columns[column].width;
    const int more = *width > 0 ? MAX(MIN(most - *width, share), 0) : 0;

    *width += more;
    *spare -= more;
}

struct history_plan history_plan(const struct history *history, int screen_width)
{
    const int game_width = MIN(widest_cell(history, HISTORY_GAME), GAME_WIDTH_MAX);
    struct history_plan plan = {.has_full_dates = screen_width >= WIDE_COLUMNS};
    const int gap = plan.has_full_dates ? 2 : 1;
    int spare = screen_width - HISTORY_MARGIN - 2 + gap;

    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        const enum history_column column = needs[i].column;
        int width = least_width(history, column, needs[i].width);

        if (i == 0)
            width = clamp_int(spare - gap, 0, width);
        else if (column == HISTORY_DATE && plan.has_full_dates)
            width = FULL_DATE_WIDTH;
        if (width + gap > spare)
            break;
        plan.columns[column].width = width;
        spare -= width > 0 ? width + gap : 0;
    }
    widen(&plan, HISTORY_GAME, game_width, (spare + 1) / 2, &spare);
    widen(&plan, HISTORY_NAME, widest_cell(history, HISTORY_NAME), spare / 2, &spare);
    widen(&plan, HISTORY_WORST, HISTORY_SLICES, spare, &spare);
    widen(&plan, HISTORY_NAME, screen_width, spare, &spare);
    widen(&plan, HISTORY_GAME, game_width, spare, &spare);
    for (int column = 0, x = HISTORY_MARGIN; column < HISTORY_COLUMN_COUNT; column++) {
        plan.columns[column].x = x;
        x += plan.columns[column].width > 0 ? plan.columns[column].width + gap : 0;
    }
    return plan;
}

static struct area cell_area(struct area line, const struct history_plan *plan,
                             enum history_column column)
{
    return area_cut(line, plan->columns[column].x, 0, plan->columns[column].width, 1);
}

/* Returns where the text starts. */
static int put_cell(struct area cell, enum history_column column, enum style style,
                    const char *text)
{
    char shortened[PATH_SIZE];

    if (!history_columns[column].is_left_aligned)
        return area_right(cell, cell.rect.width, 0, style, text);
    if (column == HISTORY_NAME && cell.rect.width > 0) {
        text_shorten(shortened, sizeof shortened, text, cell.rect.width);
        text = shortened;
    }
    area_text(cell, 0, 0, style, text);
    return 0;
}

/* Each cell is as tall as its longest frame, on one logarithmic scale for all runs. */
static void put_sparkline(struct area cell, const struct history_row *row)
{
    const int width = cell.rect.width;

    for (int x = 0; x < width; x++) {
        double ms = NAN;
        bool has_hitch = false;

        for (int i = x * HISTORY_SLICES / width; i < (x + 1) * HISTORY_SLICES / width; i++) {
            ms = fmax(ms, row->worst_ms[i]);
            has_hitch |= (row->hitch_slices >> i & 1) != 0;
        }

        const double height = log(ms * row->avg_fps / 1000) / log(FULL_HEIGHT_RATIO);
        /* The tallest leaves a gap under the line above. */
        area_put(cell, x, 0, has_hitch ? STYLE_WARN : STYLE_GRAPH + 1,
                 plot_column_cell(cell.canvas->glyphs, 0, 1,
                                  isnan(height) ? NAN : 0.125 + 0.75 * fmin(fmax(height, 0), 1)));
    }
}

/* What stands in place of the figures of a row that has none. */
static void put_state(struct area line, const struct history_plan *plan,
                      const struct history_row *row, bool is_chosen)
{
    const int x = plan->columns[HISTORY_LENGTH].x;
    const int end = plan->columns[HISTORY_NAME].width > 0 ? plan->columns[HISTORY_NAME].x - 1
                                                          : line.rect.width - 2;
    const struct area rest = area_cut(line, x, 0, end - x, 1);
    const enum style style = is_chosen ? STYLE_SELECTED : STYLE_LABEL;

    if (row->state == HISTORY_UNREADABLE)
        area_text(rest, 0, 0, is_chosen ? style : STYLE_WARN, row->reason);
    else if (row->state == HISTORY_READING)
        area_text(rest, 0, 0, style, format_short("reading, %.0f%%", 100 * row->read_share).text);
    else
        area_text(rest, 0, 0, style, "…");
}

static void put_row(struct area line, const struct history_plan *plan,
                    const struct history_list *list, size_t place, bool is_chosen)
{
    static const enum style styles[HISTORY_COLUMN_COUNT] = {[HISTORY_NUMBER] = STYLE_LABEL,
                                                            [HISTORY_AVERAGE] = STYLE_VALUE,
                                                            [HISTORY_LOW] = STYLE_VALUE,
                                                            [HISTORY_NAME] = STYLE_LABEL};
    const struct history_row *row = &list->history->rows[place];
    const int64_t age_s = list->history->listed_s - row->date_s;
    const bool is_recent = age_s < HALF_YEAR_S && age_s > -HALF_YEAR_S;
    const bool has_sparkline = plan->columns[HISTORY_WORST].width > 0 && row->state == HISTORY_READ;
    const int bar_end = has_sparkline ? plan->columns[HISTORY_WORST].x : line.rect.width - 1;
    struct short_text space;

    if (is_chosen)
        area_fill(area_cut(line, 1, 0, bar_end - 1, 1), STYLE_SELECTED, ' ');
    for (size_t i = 0; i < COUNT_OF(list->selected) && line.rect.width > 2; i++)
        if (list->selected[i] == place)
            area_put(line, 1, 0, is_chosen ? STYLE_SELECTED : STYLE_ACCENT, 'A' + (uint32_t)i);
    if (row->is_protected && line.rect.width > HISTORY_MARGIN)
        area_put(line, HISTORY_MARGIN - 1, 0, is_chosen ? STYLE_SELECTED : STYLE_ACCENT, '*');
    for (enum history_column column = 0; column < HISTORY_COLUMN_COUNT; column++) {
        const struct area cell = cell_area(line, plan, column);
        const char *text = history_cell(row, column, &space);
        enum style style = text == NULL ? STYLE_LABEL : styles[column];

        if (is_chosen && plan->columns[column].x < bar_end)
            style = STYLE_SELECTED;
        if (column == HISTORY_DATE && !plan->has_full_dates)
            space = format_date(row->date_s, is_recent ? "%b %d %H:%M" : "%b %d  %Y");
        if (history_columns[column].is_figure && row->state != HISTORY_READ)
            continue;
        if (column == HISTORY_WORST)
            put_sparkline(cell, row);
        else
            put_cell(cell, column, style, text != NULL ? text : "–");
    }
    if (row->state != HISTORY_READ)
        put_state(line, plan, row, is_chosen);
}

static void put_headings(struct area line, const struct history_plan *plan,
                         struct history_order order)
{
    for (enum history_column column = 0; column < HISTORY_COLUMN_COUNT; column++) {
        const struct area cell = cell_area(line, plan, column);
        const int x = put_cell(cell, column, column == order.column ? STYLE_ACCENT : STYLE_LABEL,
                               column == HISTORY_WORST && cell.rect.width >= 12
                                   ? "worst frames"
                                   : history_columns[column].heading);

        if (column == order.column && cell.rect.width > 0)
            area_put(line, plan->columns[column].x + x - 1, 0, STYLE_ACCENT,
                     order.is_descending ? U'▼' : U'▲');
    }
}

static struct short_text progress_of(const struct history *history)
{
    size_t total = 0, done = 0;

    for (size_t i = 0; i < history->count; i++) {
        total += !history->rows[i].is_removed;
        done += !history->rows[i].is_removed && history->rows[i].state >= HISTORY_READ;
    }
    if (!history->is_listed)
        return format_short("looking, %s found", format_count(total).text);
    if (done < total)
        return format_short("%s of %s read", format_count(done).text, format_count(total).text);
    if (history->folder != NULL)
        return format_short("%s run%s", format_count(total).text, text_plural(total));
    return format_short("%s launch%s", format_count(total).text, total == 1 ? "" : "es");
}

static void put_emptiness(struct area inside, const struct history_list *list)
{
    const int width = MIN(inside.rect.width, QUESTION_COLUMNS);
    const struct area text = area_cut(inside, (inside.rect.width - width) / 2,
                                      inside.rect.height / 3, width, inside.rect.height);

    if (!list->history->is_listed)
        return;
    if (list->filter[0] != '\0')
        area_centre(text, 0, STYLE_LABEL, "Nothing passes the filter. Esc clears it.");
    else if (list->history->folder != NULL)
        area_centre(text, 0, STYLE_VALUE, "There are no logs under this folder.");
    else
        area_wrap(text, area_wrap(text, 0, STYLE_VALUE, "There are no launches yet.") + 1,
                  STYLE_PLAIN, HISTORY_EMPTY_ADVICE);
}

/* A box in the middle, for a question or for what came of a key. */
static void put_message(struct area area, const char *title, const char *text, const char *keys)
{
    const int lines = popup_lines(area, QUESTION_COLUMNS, text);
    const struct area box = area_part(area, popup_rect(area, QUESTION_COLUMNS, lines));

    area_fill(box, STYLE_PLAIN, ' ');

    const struct area inside =
        area_box(box, (struct captions){.title = title, .bottom_right = keys});
    if (inside.rect.width >= 2)
        area_wrap(inside, 0, STYLE_PLAIN, text);
}

static void put_question(struct area area, const struct history_list *list)
{
    char text[MESSAGE_SIZE];

    if (list->mode == HISTORY_ASKS_DELETE) {
        ASSERT(list->chosen < list->history->count);

        const struct history_row *row = &list->history->rows[list->chosen];
        text_format(text, sizeof text, "The logs of %s from %s will be gone for good.",
                    history_row_game(row), format_date(row->date_s, "%Y-%m-%d %H:%M:%S").text);
        put_message(area, "Delete this launch?", text, "y deletes, any other key keeps it");
    } else if (list->mode == HISTORY_ASKS_LEAVE) {
        put_message(area, "Stop watching?",
                    "A replay ends this session, and leaves its summary on the terminal.",
                    "y replays, any other key goes on");
    } else if (list->notice[0] != '\0') {
        put_message(area, NULL, list->notice, "Esc closes");
    }
}

static void put_last_line(struct area line, const struct history_list *list)
{
    if (list->mode == HISTORY_FILTERING) {
        const int x = area_text(line, 1, 0, STYLE_ACCENT, "/");

        typing_paint(area_cut(line, x, 0, line.rect.width, 1), list->filter);
        return;
    }

    int x = area_hint(line, 1, "q", list->is_alone ? "quit" : "back");
    x = area_hint(line, x, "Enter", list->selected[1] != NO_ROW ? "overlay" : "replay");
    x = area_hint(line, x, "space", "select");
    x = area_hint(line, x, "/", "filter");
    x = area_hint(line, x, "s", "sort");
    x = area_hint(line, x, "d", "delete");
    x = area_hint(line, x, "p", history_list_is_on_protected(list) ? "unprotect" : "protect");
    area_hint(line, x, "r", "reverse");
}

void history_paint(struct area area, const struct history_list *list)
{
    const struct history *history = list->history;
    const struct history_plan plan = history_plan(history, area.rect.width);
    const struct short_text place = format_short(
        "%s%d of %d", history_list_is_on_protected(list) ? HISTORY_PROTECTED " · " : "",
        list->line + 1, list->count);
    char title[PATH_SIZE] = "History", filter[3 * HISTORY_FILTER_SIZE], part[PATH_SIZE] = "";

    if (history->folder != NULL) {
        text_shorten(part, sizeof part, history->folder, MAX(area.rect.width / 2 - 8, 8));
        text_append(title, sizeof title, " of %s", part);
    }
    text_clean(filter, sizeof filter, span_of(list->filter));
    if (filter[0] != '\0')
        text_append(title, sizeof title, " · /%s", filter);
    if (list->count > 0)
        text_shorten(part, sizeof part, history->rows[history_list_row(list)].name,
                     MAX(area.rect.width - text_width(place.text) - 7, 8));

    const struct area inside =
        area_box(area_cut(area, 0, 0, area.rect.width, area.rect.height - 1),
                 (struct captions){title, progress_of(history).text, list->count > 0 ? part : NULL,
                                   list->count > 0 ? place.text : NULL});
    if (list->count == 0)
        put_emptiness(inside, list);
    else if (inside.rect.height > 0)
        put_headings(area_line(area, LIST_FIRST_ROW - 1), &plan, list->order);
    for (int y = 0; y < MIN(list->lines_in_sight, list->count - list->scroll); y++)
        put_row(area_line(area, LIST_FIRST_ROW + y), &plan, list, list->lines[list->scroll + y],
                list->scroll + y == list->line);
    put_last_line(area_line(area, area.rect.height - 1), list);
    put_question(area, list);
}
