#include "sources/formats/recording.h"

#include <string.h>

#include "core/section/section.h"

#define KEY_CELL_SIZE 100
#define TEXT_CELL_SIZE 410
/* A line stays well within a datagram, and two a second within 2 kB. */
#define LOAD_LINE_BYTES 800

const struct directive recording_directives[EVENT_COUNT] = {
    [EVENT_NOTE] = {"#note", {CELL_KEY, CELL_TEXT, CELL_ORIGIN, CELL_COUNT_IF_ANY}},
    [EVENT_SKIPPED] = {"#skipped", {CELL_COUNT, CELL_LINE, CELL_TEXT}},
    [EVENT_LOST] = {"#lost", {CELL_COUNT}},
    [EVENT_GAP] = {"#gap", {CELL_COUNT}},
    [EVENT_PAUSE] = {"#pause", {CELL_COUNT}},
    [EVENT_HOLE] = {"#truncated", {CELL_NONE}},
    [EVENT_RUN] = {"#run", {CELL_NONE}},
    [EVENT_MARK] = {"#mark", {CELL_TEXT, CELL_ORIGIN, CELL_COUNT, CELL_NAME}},
    [EVENT_SCENE] = {"#scene", {CELL_ORIGIN, CELL_NAME}},
    [EVENT_FOCUS] = {"#background", {CELL_TEXT, CELL_ORIGIN, CELL_COUNT}},
    [EVENT_CHOICE] = {"#choice", {CELL_TEXT, CELL_COUNT, CELL_SKIP_MS, CELL_UNTIL_MS}},
    [EVENT_NEW_PICTURE] = {"#picture", {CELL_ORIGIN}},
    [EVENT_END] = {"#ended", {CELL_ORIGIN, CELL_COUNT}},
    [EVENT_LIMITS] = {"#limits", {CELL_SKIP_MS, CELL_UNTIL_MS}},
    [EVENT_CAUSE] = {"#cause", {CELL_ORIGIN, CELL_CAUSE}},
    [EVENT_LOAD] = {"#load", {CELL_ORIGIN, CELL_LOAD}},
};

const char *const recording_game_states[GAME_STATE_COUNT] = {
    [GAME_UNKNOWN] = "unknown",
    [GAME_RUNNING] = "running",
    [GAME_SUSPENDED] = "suspended",
    [GAME_EXITED] = "exited",
};

static char *put_raw(char *out, const char *text)
{
    const size_t length = strlen(text);

    memcpy(out, text, length + 1);
    return out + length;
}

const char *recording_column_name(enum recording_column column)
{
    static const char *const names[RECORDING_FIRST_VALUE] = {
        "process",      "pid",          "swap_chain", "source", "format",      "rendered_ms",
        "presented_ms", "displayed_ms", "elapsed_ms", "flags",  "present_mode"};

    return column < RECORDING_FIRST_VALUE ? names[column]
                                          : value_info[column - RECORDING_FIRST_VALUE].key;
}

uint64_t recording_columns_of(const struct frame *frame)
{
    uint64_t columns = (uint64_t)frame->known << RECORDING_FIRST_VALUE & RECORDING_ALL_COLUMNS;

    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        columns |= (uint64_t)(frame->interval_ns[kind] > 0) << (RECORDING_FIRST_INTERVAL + kind);
    columns |= (uint64_t)((frame->flags & FRAME_HAS_ELAPSED) != 0) << RECORDING_ELAPSED;
    columns |= (uint64_t)((frame->flags & ~FRAME_HAS_ELAPSED) != 0) << RECORDING_FLAGS;
    return columns | (uint64_t)(frame->mode != MODE_UNKNOWN) << RECORDING_MODE;
}

/* An integer with so many of its digits after the point, less any trailing zeros. */
static char *put_fixed(char *out, int64_t scaled, int decimals)
{
    uint64_t size = scaled < 0 ? -(uint64_t)scaled : (uint64_t)scaled;
    char reversed[32];
    int count = 0;

    for (; decimals > 0 && size % 10 == 0; decimals--)
        size /= 10;
    for (; size > 0 || count <= decimals; size /= 10)
        reversed[count++] = (char)('0' + size % 10);
    if (scaled < 0)
        *out++ = '-';
    while (count > 0) {
        if (count == decimals)
            *out++ = '.';
        *out++ = reversed[--count];
    }
    return out;
}

static char *put_address(char *out, uint64_t address)
{
    out = put_raw(out, "0x");
    for (int shift = (63 - __builtin_clzll(address | 1)) & ~3; shift >= 0; shift -= 4)
        *out++ = "0123456789ABCDEF"[address >> shift & 15];
    return out;
}

static char *put_text(char *out, const char *text, size_t size)
{
    return out + csv_cell(out, size, text);
}

static char *put_stream_cell(char *out, enum recording_column column, const struct stream_id *id)
{
    if (column == RECORDING_PID)
        return id->pid != PID_UNKNOWN ? put_fixed(out, id->pid, 0) : out;
    if (column == RECORDING_SWAP_CHAIN)
        return id->has_swap_chain ? put_address(out, id->swap_chain) : out;
    if (column == RECORDING_PROCESS)
        return put_text(out, id->process, CSV_CELL_SIZE(sizeof id->process));
    return put_text(out, column == RECORDING_ORIGIN ? id->origin : id->format,
                    CSV_CELL_SIZE(sizeof id->origin));
}

static char *put_frame_cell(char *out, enum recording_column column, const struct frame *frame)
{
    if (column >= RECORDING_FIRST_VALUE)
        return put_fixed(out, frame->thousandths[column - RECORDING_FIRST_VALUE], 3);
    if (column == RECORDING_MODE)
        return put_fixed(out, frame->mode, 0);
    if (column == RECORDING_ELAPSED)
        return put_fixed(out, frame->elapsed_ns, 6);
    if (column != RECORDING_FLAGS)
        return put_fixed(out, frame->interval_ns[column - RECORDING_FIRST_INTERVAL], 6);
    for (size_t bit = 0; bit < sizeof RECORDING_FLAG_LETTERS - 1; bit++)
        if ((frame->flags >> bit & 1) && RECORDING_FLAG_LETTERS[bit] != ' ')
            *out++ = RECORDING_FLAG_LETTERS[bit];
    return out;
}

/* Every cell was followed by a comma; the last one becomes the line end. */
static size_t end_line(const char *line, char *end)
{
    end[-1] = '\n';
    return (size_t)(end - line);
}

size_t recording_write_header(char *out, uint64_t columns)
{
    char *at = out;

    for (; columns != 0; columns &= columns - 1)
        at = put_raw(
            put_raw(at, recording_column_name((enum recording_column)__builtin_ctzll(columns))),
            ",");
    return end_line(out, at);
}

size_t recording_write_row(char *out, uint64_t columns, const struct stream_id *id,
                           const struct frame *frame)
{
    const uint64_t filled = recording_columns_of(frame);
    char *at = out;

    for (; columns != 0; columns &= columns - 1) {
        const enum recording_column column = (enum recording_column)__builtin_ctzll(columns);
        if (column < RECORDING_FIRST_INTERVAL)
            at = put_stream_cell(at, column, id);
        else if (filled >> column & 1)
            at = put_frame_cell(at, column, frame);
        *at++ = ',';
    }
    return end_line(out, at);
}

size_t recording_write_stream(char *out, const struct stream_id *id)
{
    char *at = put_raw(out, STREAM_DIRECTIVE ",");

    for (enum recording_column column = 0; column < RECORDING_FIRST_INTERVAL; column++)
        at = put_raw(put_stream_cell(at, column, id), ",");
    return end_line(out, at);
}

/* These put a comma in front of each cell. */
static char *add_text(char *out, const char *text, size_t size)
{
    return put_text(put_raw(out, ","), text, size);
}

static char *add_name(char *out, const char *name)
{
    return add_text(out, name, CSV_CELL_SIZE(ORIGIN_SIZE));
}

static char *add_number(char *out, int64_t number)
{
    return put_fixed(put_raw(out, ","), number, 0);
}

static char *add_cause(char *out, const struct cause_report *report)
{
    out = add_name(add_name(out, cause_info[report->cause.kind].key), report->cause.name);
    out = add_number(add_number(out, report->frame_ns / NS_PER_US), report->ago_ns / NS_PER_US);
    for (enum clue clue = 0; clue < CLUE_COUNT; clue++)
        out = add_number(out, report->cause.clues[clue]);
    return out;
}

static char *add_task(char *out, const char *role, const struct task_load *task)
{
    out = add_name(add_name(out, role), task->name);
    return add_number(add_number(out, task->run_pct), task->wait_pct);
}

static char *add_load(char *out, const struct load_report *report)
{
    char *at = add_name(out, recording_game_states[report->state]);

    at = add_number(add_number(at, report->software_pct), report->timer_pct);
    for (size_t i = 0; i < report->thread_count && at - out < LOAD_LINE_BYTES / 2; i++)
        at =
            add_task(at, report->threads[i].presents ? "presenter" : "thread", &report->threads[i]);
    if (report->other.name[0] != '\0') {
        const struct task_load other = load_without_name(&report->other);

        at = add_task(at, "other", &other);
    }
    if (report->lacks_waits)
        at = add_number(add_name(at, RECORDING_WAITS_UNKNOWN), 1000);
    if (report->readings.flags & FRAME_POWER_LIMITED)
        at = add_number(add_name(at, RECORDING_POWER_LIMITED), 1000);
    if (report->readings.flags & FRAME_HEAT_LIMITED)
        at = add_number(add_name(at, RECORDING_HEAT_LIMITED), 1000);
    for (enum value_kind kind = 0; kind < VALUE_COUNT && at - out < LOAD_LINE_BYTES; kind++)
        if (frame_has(&report->readings, kind))
            at = add_number(add_name(at, value_info[kind].key), report->readings.thousandths[kind]);
    return at;
}

static char *add_event_cell(char *out, enum event_cell cell, const struct log_event *event)
{
    switch (cell) {
    case CELL_KEY:
        return add_text(out, event->key, KEY_CELL_SIZE);
    case CELL_NAME:
        return event->key != NULL ? add_text(out, event->key, CSV_CELL_SIZE(SECTION_NAME_SIZE))
                                  : out;
    case CELL_TEXT:
        return add_text(out, event->text, TEXT_CELL_SIZE);
    case CELL_ORIGIN:
        return add_name(out, event->origin);
    case CELL_COUNT:
        return add_number(out, (int64_t)event->count);
    case CELL_COUNT_IF_ANY:
        return event->count > 0 ? add_number(out, (int64_t)event->count) : out;
    case CELL_LINE:
        return add_number(out, (int64_t)event->line);
    case CELL_SKIP_MS:
        return put_fixed(put_raw(out, ","), event->limits.skip_ns, 6);
    case CELL_UNTIL_MS:
        return put_fixed(put_raw(out, ","), event->limits.until_ns, 6);
    case CELL_CAUSE:
        return add_cause(out, event->cause);
    case CELL_LOAD:
        return add_load(out, event->load);
    case CELL_NONE:
        break;
    }
    return out;
}

size_t recording_write_event(char *out, const struct log_event *event)
{
    const struct directive *directive = &recording_directives[event->kind];

    if (directive->name == NULL)
        return 0;

    char *at = put_raw(out, directive->name);
    for (size_t i = 0; i < COUNT_OF(directive->cells); i++)
        at = add_event_cell(at, directive->cells[i], event);
    ASSERT(at - out < RECORDING_LINE_SIZE);
    return end_line(out, at + 1);
}
