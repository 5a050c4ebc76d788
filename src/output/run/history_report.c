#include "output/run/history_report.h"

#include <stdlib.h>
#include <string.h>

#include "output/export/json.h"
#include "output/run/history_columns.h"

/* Launches go by their numbers, and what is under a folder by its name. */
static bool is_shown(const struct history *history, enum history_column column)
{
    return column != HISTORY_WORST &&
           column != (history->folder != NULL ? HISTORY_NUMBER : HISTORY_NAME);
}

/* The heading, for no row. */
static const char *cell_of(const struct history_row *row, enum history_column column,
                           struct short_text *space)
{
    const char *cell =
        row != NULL ? history_cell(row, column, space) : history_columns[column].heading;

    return cell != NULL ? cell : UNKNOWN_TEXT;
}

/* A run stays on one line however long that is, so that lines can be searched. */
static void put_line(const struct page *page, const struct history *history,
                     const struct history_row *row, const int widths[HISTORY_COLUMN_COUNT])
{
    struct short_text space;
    int blanks = 0;

    for (enum history_column column = 0; column < HISTORY_COLUMN_COUNT; column++) {
        const char *cell = cell_of(row, column, &space);
        const int padding = MAX(widths[column] - text_width(cell), 0);
        const bool is_left = history_columns[column].is_left_aligned;

        if (!is_shown(history, column))
            continue;
        fprintf(page->out, "%*s", blanks + (is_left ? 0 : padding), "");
        page_escape(page, cell);
        blanks = 2 + (is_left ? padding : 0);
    }
    fputc('\n', page->out);
}

void history_put_table(struct page *page, const struct history *history)
{
    size_t count = 0;
    size_t *places = history_arrange(history, HISTORY_NEWEST_FIRST, "", &count);
    int widths[HISTORY_COLUMN_COUNT] = {0};
    struct messages reasons = {0};
    struct short_text space;

    for (size_t i = 0; i <= count; i++) {
        const struct history_row *row = i < count ? &history->rows[places[i]] : NULL;

        for (enum history_column column = 0; column < HISTORY_COLUMN_COUNT; column++) {
            const int width = text_width(cell_of(row, column, &space));

            widths[column] = MAX(widths[column], width);
        }
    }
    put_line(page, history, NULL, widths);
    for (size_t i = 0; i < count; i++) {
        const struct history_row *row = &history->rows[places[i]];

        put_line(page, history, row, widths);
        if (row->state == HISTORY_UNREADABLE)
            messages_add(
                &reasons, "unreadable", "%s: %s",
                cell_of(row, history->folder != NULL ? HISTORY_NAME : HISTORY_NUMBER, &space),
                row->reason);
    }
    page_gap(page);
    page_messages(page, "Unreadable", &reasons);
    messages_free(&reasons);
    free(places);
}

/* RFC 3339, whose offset has a colon in it. */
static json_t *date_as_json(int64_t date_s)
{
    const struct short_text offset = history_date(date_s, "%z");

    return strlen(offset.text) < 3
               ? json_null()
               : json_sprintf("%s%.3s:%s", history_date(date_s, "%Y-%m-%dT%H:%M:%S").text,
                              offset.text, offset.text + 3);
}

static json_t *row_as_json(const struct history_row *row)
{
    struct short_text space;

    return json_pack("{s:o, s:o, s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:s?, s:b, s:o}", "id",
                     to_json_text(history_cell(row, HISTORY_NUMBER, &space)), "path",
                     to_json_text(row->path), "started", date_as_json(row->date_s), "started_from",
                     row->is_date_of_file ? "file" : "name", "process", to_json_text(row->process),
                     "duration_s", to_json_number(row->duration_s), "avg_fps",
                     to_json_number(row->avg_fps), "low_1", to_json_number(row->low_1_fps),
                     "hitches",
                     row->hitches >= 0 ? json_integer((json_int_t)row->hitches) : json_null(),
                     "limit", row->state == HISTORY_READ ? verdict_info[row->limit].key : NULL,
                     "sampled", row->is_sampled, "error", to_json_text(row->reason));
}

json_t *to_json_history(const struct history *history)
{
    size_t count = 0;
    size_t *places = history_arrange(history, HISTORY_NEWEST_FIRST, "", &count);
    json_t *runs = json_array();

    for (size_t i = 0; i < count; i++)
        json_array_append_new(runs, row_as_json(&history->rows[places[i]]));
    free(places);
    return json_pack("{s:i, s:o}", "schema", JSON_SCHEMA, "runs", runs);
}
