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

    for (enum history_column column = 0; column < HISTORY_COLUMN_COUNT; column++) {
        if (!is_shown(history, column))
            continue;
        table.left_columns |= (unsigned)history_columns[column].is_left_aligned << table.columns;
        table_add_column(&table, history_columns[column].heading);
    }
    for (size_t i = 0; i < count; i++) {
        const struct history_row *row = &history->rows[places[i]];

        for (enum history_column column = 0; column < HISTORY_COLUMN_COUNT; column++)
            if (is_shown(history, column))
                table_add(&table, cell_of(row, column, &space));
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

/* RFC 3339, whose offset has a colon in it. */
static json_t *date_as_json(int64_t date_s)
{
    const struct short_text offset = format_date(date_s, "%z");

    return strlen(offset.text) < 3
               ? json_null()
               : json_sprintf("%s%.3s:%s", format_date(date_s, "%Y-%m-%dT%H:%M:%S").text,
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
                     "hitches", to_json_whole(row->hitches), "limit",
                     row->state == HISTORY_READ ? verdict_info[row->limit].key : NULL, "sampled",
                     row->is_sampled, "error", to_json_text(row->reason));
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
