#include "output/run/history_columns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WORD_SIZE 256

static double number_of(const struct history_row *row)
{
    return row->number > 0 ? (double)row->number : NAN;
}

static double date_of(const struct history_row *row)
{
    return (double)row->date_s;
}

static double length_of(const struct history_row *row)
{
    return row->duration_s;
}

static double average_of(const struct history_row *row)
{
    return row->avg_fps;
}

static double low_of(const struct history_row *row)
{
    return row->low_1_fps;
}

static double hitches_of(const struct history_row *row)
{
    return row->hitches;
}

static double worst_of(const struct history_row *row)
{
    return row->max_ms;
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
    [HISTORY_NUMBER] = {.heading = "id",
                        .value = number_of,
                        .format = write_number,
                        .is_left_aligned = true},
    [HISTORY_DATE] = {.heading = "date",
                      .value = date_of,
                      .format = write_date,
                      .starts_descending = true,
                      .is_left_aligned = true},
    [HISTORY_GAME] = {.heading = "game", .text = history_row_game, .is_left_aligned = true},
    [HISTORY_LENGTH] = {.heading = "length",
                        .value = length_of,
                        .format = write_length,
                        .starts_descending = true,
                        .is_figure = true},
    [HISTORY_AVERAGE] = {.heading = "average",
                         .value = average_of,
                         .format = format_fps,
                         .starts_descending = true,
                         .is_figure = true},
    [HISTORY_LOW] = {.heading = "1% low",
                     .value = low_of,
                     .format = format_fps,
                     .starts_descending = true,
                     .is_figure = true},
    [HISTORY_HITCHES] = {.heading = "hitches",
                         .value = hitches_of,
                         .format = write_count,
                         .starts_descending = true,
                         .is_figure = true},
    [HISTORY_LIMIT] = {.heading = "limit",
                       .text = limit_of,
                       .is_left_aligned = true,
                       .is_figure = true},
    [HISTORY_WORST] = {.heading = "worst",
                       .value = worst_of,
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
    if (isnan(info->value(row)))
        return NULL;
    *space = format_short("%s%s", column == HISTORY_LOW && row->is_sampled ? "~" : "",
                          info->format(info->value(row)).text);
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
    return span_contains(span_of(format_date(row->date_s, "%b %d").text), word);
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
    if (a->row->date_s != b->row->date_s)
        return a->row->date_s < b->row->date_s ? 1 : -1;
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
        const double value = info->value != NULL ? info->value(row) : NAN;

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
