#include "core/history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "core/metric.h"

_Static_assert(HISTORY_SLICES <= 64, "hitch_slices has a bit for each slice");

static char *clean_copy(const char *text)
{
    /* A byte that is not UTF-8 becomes three. */
    const size_t size = 3 * strlen(text) + 4;
    char *copy = memory_new(size, 1);

    text_clean(copy, size, span_of(text));
    return copy;
}

struct history_row *history_add(struct history *history, const char *path, const char *name)
{
    history->rows =
        memory_grow(history->rows, history->count, &history->capacity, sizeof *history->rows);
    history->rows[history->count] =
        (struct history_row){.path = text_copy(path), .name = clean_copy(name)};
    history_row_forget(&history->rows[history->count]);
    return &history->rows[history->count++];
}

void history_row_measure(struct history_row *row, const struct snapshot *snapshot)
{
    struct slice slices[HISTORY_SLICES] = {0};

    row->state = HISTORY_READ;
    if (snapshot->id->process[0] != '\0')
        text_clean(row->process, sizeof row->process, span_of(snapshot->id->process));
    row->duration_s = snapshot->duration_s;
    row->avg_fps = metric_value(snapshot, METRIC_AVG_FPS);
    row->low_1_fps = metric_value(snapshot, METRIC_LOW_1);
    row->hitches = metric_value(snapshot, METRIC_HITCHES);
    row->max_ms = metric_value(snapshot, METRIC_MAX_MS);
    row->is_sampled = snapshot->sampled;
    row->limit = snapshot->run.evidence.verdict;
    if (snapshot_has_intervals(snapshot)) {
        const struct run_outline run = snapshot_outline(snapshot, NULL);

        timeline_columns(run.timeline, run.from_ns, run.to_ns, slices, HISTORY_SLICES);
    }
    row->hitch_slices = 0;
    for (size_t i = 0; i < HISTORY_SLICES; i++) {
        const int64_t slice_ns = (snapshot->to_ns - snapshot->from_ns) / HISTORY_SLICES;
        const int64_t from_ns = snapshot->from_ns + (int64_t)i * slice_ns;

        if (account_counted_share(snapshot->account, from_ns, from_ns + slice_ns) < 0.5)
            slices[i] = (struct slice){0};
        row->worst_ms[i] = slices[i].frames > 0 ? (float)ns_to_ms(slices[i].worst_ns) : NAN;
        row->hitch_slices |= (uint64_t)(slices[i].hitches > 0) << i;
    }
}

void history_row_forget(struct history_row *row)
{
    free(row->reason);
    row->reason = NULL;
    row->state = HISTORY_UNREAD;
    row->duration_s = row->avg_fps = row->low_1_fps = row->hitches = row->max_ms = NAN;
    row->limit = VERDICT_UNKNOWN;
}

void history_row_refuse(struct history_row *row, const char *reason)
{
    const size_t length = strlen(row->path);
    const bool names_it =
        strncmp(reason, row->path, length) == 0 && strncmp(reason + length, ": ", 2) == 0;

    history_row_forget(row);
    row->reason = clean_copy(names_it ? reason + length + 2 : reason);
    row->state = HISTORY_UNREADABLE;
}

void history_remove(struct history *history, size_t index)
{
    const unsigned number = history->rows[index].number;

    history->rows[index].is_removed = true;
    for (size_t i = 0; number > 0 && i < history->count; i++)
        history->rows[i].number -= history->rows[i].number > number;
}

void history_free(struct history *history)
{
    for (size_t i = 0; i < history->count; i++) {
        free(history->rows[i].path);
        free(history->rows[i].name);
        free(history->rows[i].reason);
    }
    free(history->rows);
    free(history->folder);
    *history = (struct history){0};
}

const char *history_row_game(const struct history_row *row)
{
    return row->process[0] != '\0' ? row->process : text_base_name(row->name);
}
