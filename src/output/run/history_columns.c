#include "output/run/history_columns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WORD_SIZE 256

/* What a column that has no text sorts by; NAN when unknown. */
static double value_of(const struct history_row *row, enum history_column column)
{
    const double values[HISTORY_COLUMN_COUNT] = {
        [HISTORY_NUMBER] = row->number > 0 ? (double)row->number : NAN,
        [HISTORY_DATE] = (double)row->place_s,
        [HISTORY_LENGTH] = row->duration_s,
        [HISTORY_AVERAGE] = row->avg_fps,
        [HISTORY_LOW] = row->low_1_fps,
        [HISTORY_HITCHES] = row->hitches,
        [HISTORY_WORST] = row->max_ms,
    };

    return values[column];
}

static const char *limit_of(const struct history_row *row)
{
    return row->limit != VERDICT_UNKNOWN ? verdict_info[row->limit].label : NULL;
}

static const char *name_of(const struct history_row *row)
{
    return row->name;
}

static struct short_text write_number(double number)
{
    return format_short("@%.0f", number);
}

static struct short_text write_date(double date_s)
{
    return format_date((int64_t)date_s, "%Y-%m-%d %H:%M");
}

static struct short_text write_length(double seconds)
{
    return format_clock(seconds, 0);
}

static struct short_text write_count(double count)
{
    return format_count((uint64_t)count);
}

const struct history_column_info history_columns[HISTORY_COLUMN_COUNT] = {
    [HISTORY_NUMBER] = {.heading = "id", .format = write_number, .is_left_aligned = true},
    [HISTORY_DATE] = {.heading = "date",
                      .format = write_date,
                      .starts_descending = true,
                      .is_left_aligned = true},
    [HISTORY_GAME] = {.heading = "game", .text = history_row_game, .is_left_aligned = true},
    [HISTORY_LENGTH] = {.heading = "length",
                        .format = write_length,
                        .starts_descending = true,
                        .is_figure = true},
    [HISTORY_AVERAGE] = {.heading = "average",
                         .format = format_fps,
                         .starts_descending = true,
                         .is_figure = true},
    [HISTORY_LOW] = {.heading = "1% low",
                     .format = format_fps,
                     .starts_descending = true,
                     .is_figure = true},
    [HISTORY_HITCHES] = {.heading = "hitches",
                         .format = write_count,
                         .starts_descending = true,
                         .is_figure = true},
    [HISTORY_LIMIT] = {.heading = "limit",
                       .text = limit_of,
                       .is_left_aligned = true,
                       .is_figure = true},
    [HISTORY_WORST] = {.heading = "worst",
                       .format = format_length,
                       .starts_descending = true,
                       .is_left_aligned = true,
                       .is_figure = true},
    [HISTORY_NAME] = {.heading = "log", .text = name_of, .is_left_aligned = true},
};

const char *history_cell(const struct history_row *row, enum history_column column,
                         struct short_text *space)
{
    const struct history_column_info *info = &history_columns[column];

    if (info->text != NULL)
        return info->text(row);

    const double value = column == HISTORY_DATE ? (double)row->date_s : value_of(row, column);
    if (isnan(value))
        return NULL;
    *space = format_short("%s%s", column == HISTORY_LOW && row->is_sampled ? "~" : "",
                          info->format(value).text);
    return space->text;
}

static bool has_word(const struct history_row *row, const char *word)
{
    static const enum history_column searched[] = {HISTORY_GAME, HISTORY_NAME, HISTORY_LIMIT,
                                                   HISTORY_NUMBER, HISTORY_DATE};
    struct short_text space;

    for (size_t i = 0; i < COUNT_OF(searched); i++) {
        const char *cell = history_cell(row, searched[i], &space);

        if (cell != NULL && span_contains(span_of(cell), word))
            return true;
    }
    return span_contains(span_of(format_date(row->date_s, "%b %d").text), word) ||
           (row->is_protected && span_equals_ignoring_case(span_of(word), HISTORY_PROTECTED));
}

static bool passes(const struct history_row *row, const char *filter)
{
    char word[WORD_SIZE];

    while (*(filter += strspn(filter, " ")) != '\0') {
        const size_t length = strcspn(filter, " ");

        text_format(word, sizeof word, "%.*s", (int)length, filter);
        if (!has_word(row, word))
            return false;
        filter += length;
    }
    return true;
}

/* A row with what it sorts by, since qsort passes nothing else. */
struct sort_key {
    const struct history_row *row;
    const char *text;
    double value;
    bool is_unknown;
    int direction;
};

static int compare_texts(const char *a, const char *b)
{
    while (*a != '\0' && to_lower(*a) == to_lower(*b))
        a++, b++;
    return (unsigned char)to_lower(*a) - (unsigned char)to_lower(*b);
}

static int compare_keys(const void *left, const void *right)
{
    const struct sort_key *a = left, *b = right;

    if (a->is_unknown != b->is_unknown)
        return a->is_unknown - b->is_unknown;

    const int order =
        a->text != NULL ? compare_texts(a->text, b->text) : compare_doubles(&a->value, &b->value);
    if (!a->is_unknown && order != 0)
        return order * a->direction;
    if (a->row->place_s != b->row->place_s)
        return a->row->place_s < b->row->place_s ? 1 : -1;
    if (a->row->number != b->row->number)
        return a->row->number > b->row->number ? 1 : -1;
    return (a->row > b->row) - (a->row < b->row);
}

size_t *history_arrange(const struct history *history, struct history_order order,
                        const char *filter, size_t *count)
{
    const struct history_column_info *info = &history_columns[order.column];
    struct sort_key *keys = memory_new(history->count, sizeof *keys);
    size_t *places = memory_new(history->count, sizeof *places);

    *count = 0;
    for (size_t i = 0; i < history->count; i++) {
        const struct history_row *row = &history->rows[i];
        const char *text = info->text != NULL ? info->text(row) : NULL;
        const double value = info->text == NULL ? value_of(row, order.column) : NAN;

        if (!row->is_removed && passes(row, filter))
            keys[(*count)++] = (struct sort_key){row, text, value, text == NULL && isnan(value),
                                                 order.is_descending ? -1 : 1};
    }
    qsort(keys, *count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < *count; i++)
        places[i] = (size_t)(keys[i].row - history->rows);
    free(keys);
    return places;
}

/* Launches go by their numbers, and what is under a folder by its name. */
static bool is_shown(const struct history *history, enum history_column column)
{
    return column != HISTORY_WORST &&
           column != (history->folder != NULL ? HISTORY_NUMBER : HISTORY_NAME);
}

static const char *cell_of(const struct history_row *row, enum history_column column,
                           struct short_text *space)
{
    const char *cell = history_cell(row, column, space);

    return cell != NULL ? cell : UNKNOWN_TEXT;
}

/* A run stays on one line however long that is, so that lines can be searched. */
void history_put_table(struct page *page, const struct history *history)
{
    size_t count = 0;
    size_t *places = history_arrange(history, HISTORY_NEWEST_FIRST, "", &count);
    struct table table = {.is_unbounded = true};
    struct messages reasons = {0};
    struct short_text space;
    bool has_protected = false;

    for (size_t i = 0; i < count; i++)
        has_protected |= history->rows[places[i]].is_protected;
    for (enum history_column column = 0; column < HISTORY_COLUMN_COUNT; column++) {
        if (!is_shown(history, column))
            continue;
        table.left_columns |= (unsigned)history_columns[column].is_left_aligned << table.columns;
        table_add_column(&table, history_columns[column].heading);
    }
    if (has_protected)
        table_add_column(&table, HISTORY_PROTECTED);
    for (size_t i = 0; i < count; i++) {
        const struct history_row *row = &history->rows[places[i]];

        for (enum history_column column = 0; column < HISTORY_COLUMN_COUNT; column++)
            if (is_shown(history, column))
                table_add(&table, cell_of(row, column, &space));
        if (has_protected)
            table_add(&table, row->is_protected ? "yes" : "no");
        if (row->state == HISTORY_UNREADABLE)
            messages_add(
                &reasons, "unreadable", "%s: %s",
                cell_of(row, history->folder != NULL ? HISTORY_NAME : HISTORY_NUMBER, &space),
                row->reason);
    }
    page_table(page, &table);
    page_messages(page, "Unreadable", &reasons);
    messages_free(&reasons);
    free(places);
}
