#include "sources/formats/recording_probe.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/text.h"

/* A line stays well within a datagram, and two a second within 2 kB. */
#define LOAD_LINE_BYTES 800
#define TASK_CELLS 4
#define PCT_MOST 60000

static const char *const state_keys[GAME_STATE_COUNT] = {[GAME_UNKNOWN] = "unknown",
                                                         [GAME_RUNNING] = "running",
                                                         [GAME_SUSPENDED] = "suspended",
                                                         [GAME_EXITED] = "exited"};

static void put_text(char *out, size_t size, const char *text)
{
    char cell[CSV_CELL_SIZE(ORIGIN_SIZE)];

    csv_cell(cell, sizeof cell, text);
    text_append(out, size, "%s,", cell);
}

static void put_cause(char *out, size_t size, const struct cause_report *report)
{
    put_text(out, size, cause_info[report->cause.kind].key);
    put_text(out, size, report->cause.name);
    text_append(out, size, "%" PRId64 ",%" PRId64 ",", report->frame_ns / NS_PER_US,
                report->ago_ns / NS_PER_US);
    for (enum clue clue = 0; clue < CLUE_COUNT; clue++)
        text_append(out, size, "%" PRIu32 ",", report->cause.clues[clue]);
}

static void put_task(char *out, size_t size, const char *role, const struct task_load *task)
{
    put_text(out, size, role);
    put_text(out, size, task->name);
    text_append(out, size, "%u,%u,", task->run_pct, task->wait_pct);
}

static void put_load(char *out, size_t size, const struct load_report *report)
{
    text_append(out, size, "%s,%u,%u,", state_keys[report->state], report->software_pct,
                report->timer_pct);
    for (size_t i = 0; i < report->thread_count && strlen(out) < LOAD_LINE_BYTES / 2; i++)
        put_task(out, size, report->threads[i].presents ? "presenter" : "thread",
                 &report->threads[i]);
    if (report->other.name[0] != '\0')
        put_task(out, size, "other", &report->other);
    for (enum value_kind kind = 0; kind < VALUE_COUNT && strlen(out) < LOAD_LINE_BYTES; kind++)
        if (frame_has(&report->readings, kind))
            text_append(out, size, "%s,%" PRId32 ",", value_info[kind].key,
                        report->readings.thousandths[kind]);
}

size_t recording_write_probe(char *out, size_t size, const struct log_event *event)
{
    out[0] = '\0';
    put_text(out, size, event->origin);
    if (event->kind == EVENT_CAUSE)
        put_cause(out, size, event->cause);
    else
        put_load(out, size, event->load);
    return strlen(out);
}

static bool cell_is(const struct row *row, int column, const char *word)
{
    return span_equals_ignoring_case(span_trim(row_cell(row, column)), word);
}

static void read_name(const struct row *row, int column, char name[TASK_NAME_SIZE])
{
    text_clean(name, TASK_NAME_SIZE, csv_unguard(span_trim(row_cell(row, column))));
}

/* 0 for anything that is no number. */
static int64_t read_whole(const struct row *row, int column, double most)
{
    const double value = row_number(row, column);

    return value > 0 ? (int64_t)fmin(value, most) : 0;
}

bool recording_read_cause(const struct row *row, struct cause_report *report)
{
    enum { KIND = PROBE_ORIGIN_COLUMN + 1, NAME, FRAME_US, AGO_US, FIRST_CLUE };
    const double most_us = (double)INTERVAL_MAX_NS / NS_PER_US;

    *report = (struct cause_report){.frame_ns = read_whole(row, FRAME_US, most_us) * NS_PER_US,
                                    .ago_ns = read_whole(row, AGO_US, most_us) * NS_PER_US};
    for (enum cause_kind kind = CAUSE_FIRST; kind < CAUSE_COUNT; kind++)
        if (cell_is(row, KIND, cause_info[kind].key))
            report->cause.kind = kind;
    read_name(row, NAME, report->cause.name);
    for (enum clue clue = 0; clue < CLUE_COUNT; clue++)
        report->cause.clues[clue] = (uint32_t)read_whole(row, FIRST_CLUE + (int)clue, UINT32_MAX);
    return report->cause.kind != CAUSE_NOT_PROBED && report->frame_ns > 0;
}

static struct task_load read_task(const struct row *row, int column)
{
    /* A thread has one core at most, and a process many. */
    const double most_pct = cell_is(row, column, "other") ? PCT_MOST : 100;
    struct task_load task = {.run_pct = (uint16_t)read_whole(row, column + 2, most_pct),
                             .wait_pct = (uint16_t)read_whole(row, column + 3, 100),
                             .presents = cell_is(row, column, "presenter")};

    read_name(row, column + 1, task.name);
    return task;
}

bool recording_read_load(const struct row *row, struct load_report *report)
{
    enum { STATE = PROBE_ORIGIN_COLUMN + 1, SOFTWARE_PCT, TIMER_PCT, FIRST_ITEM };

    *report =
        (struct load_report){.software_pct = (uint16_t)read_whole(row, SOFTWARE_PCT, PCT_MOST),
                             .timer_pct = (uint16_t)read_whole(row, TIMER_PCT, 100)};
    while (report->state < GAME_STATE_COUNT && !cell_is(row, STATE, state_keys[report->state]))
        report->state++;
    for (int column = FIRST_ITEM; column < MIN(row->count, ROW_MAX_CELLS);) {
        if (cell_is(row, column, "other")) {
            report->other = read_task(row, column);
            column += TASK_CELLS;
        } else if (cell_is(row, column, "thread") || cell_is(row, column, "presenter")) {
            if (report->thread_count < LOAD_THREADS_MAX)
                report->threads[report->thread_count++] = read_task(row, column);
            column += TASK_CELLS;
        } else {
            for (enum value_kind kind = 0; kind < VALUE_COUNT; kind++)
                if (cell_is(row, column, value_info[kind].key))
                    frame_set(&report->readings, kind, row_number(row, column + 1) / 1000);
            column += 2;
        }
    }
    return report->state < GAME_STATE_COUNT;
}
