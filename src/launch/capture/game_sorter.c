#include "launch/capture/game_sorter.h"

#include <stdlib.h>

#include "core/run/process_name.h"

/* Longer than a desktop program's animations, and faster than typing repaints one. Rows come once a
 * second, so this spans three deliveries. */
#define TRIAL_NS (1500 * NS_PER_MS)
#define TRIAL_LEAST_ROWS 20
#define PAUSE_NS (2500 * NS_PER_MS)
#define HELD_MOST_BYTES (4 << 20) /* a minute and a half at 144 FPS */
/* A game may show a window, and then load for a long time without a frame. */
#define HELD_FOR_NS (120 * NS_PER_S)

static struct sorted_program *program_of(struct game_sorter *sorter, const struct capture_row *row)
{
    for (size_t i = 0; i < sorter->count; i++)
        if (sorter->programs[i].pid == row->pid && strcmp(sorter->programs[i].name, row->name) == 0)
            return &sorter->programs[i];
    sorter->programs =
        memory_grow(sorter->programs, sorter->count, &sorter->capacity, sizeof *sorter->programs);

    struct sorted_program *program = &sorter->programs[sorter->count++];
    *program = (struct sorted_program){.pid = row->pid};
    text_format(program->name, sizeof program->name, "%s", row->name);
    return program;
}

static struct sorted_program *latest_of(const struct game_sorter *sorter, bool is_game,
                                        int64_t now_ns)
{
    struct sorted_program *latest = NULL;

    for (size_t i = 0; i < sorter->count; i++) {
        struct sorted_program *each = &sorter->programs[i];

        if (each->is_game == is_game && now_ns - each->row_ns < STALE_AFTER_NS &&
            (latest == NULL || each->row_ns > latest->row_ns))
            latest = each;
    }
    return latest;
}

static bool passes_trial(struct sorted_program *program, bool is_in_front, int64_t now_ns)
{
    const bool goes_on = is_in_front && now_ns - program->row_ns < PAUSE_NS;
    const bool is_over = now_ns - program->trial_ns >= TRIAL_NS;

    if (goes_on && is_over && program->trial_rows >= TRIAL_LEAST_ROWS)
        return true;
    if (!goes_on || is_over || program->trial_rows == 0) {
        program->trial_ns = now_ns;
        program->trial_rows = 0;
    }
    program->trial_rows += is_in_front;
    return false;
}

static void become_game(const struct game_sorter *sorter, struct sorted_program *program)
{
    const struct row_buffer held = program->rows;

    program->is_game = true;
    program->rows = (struct row_buffer){0};
    row_buffer_add(&program->rows, (struct span){sorter->header.bytes, sorter->header.length});
    row_buffer_add(&program->rows, (struct span){held.bytes, held.length});
    free(held.bytes);
}

static void drop_older_half(struct row_buffer *rows)
{
    struct span kept = {rows->bytes + rows->length / 2, rows->length - rows->length / 2};
    struct capture_row part;

    capture_row_take(&kept, &part);
    memmove(rows->bytes, kept.text, kept.length);
    rows->length = kept.length;
}

static bool may_be_game(const struct game_sorter *sorter, const struct capture_row *row)
{
    if (sorter->wanted != NULL)
        return process_is_named(row->name, row->pid, sorter->wanted);
    return !process_name_is_background(row->name) && !process_name_is_unknown(row->name);
}

static void add_row(struct game_sorter *sorter, const struct capture_row *row, int64_t front_pid,
                    int64_t now_ns)
{
    struct sorted_program *program = program_of(sorter, row);
    const bool is_game = program->is_game || sorter->takes_all || sorter->wanted != NULL ||
                         passes_trial(program, front_pid == 0 || front_pid == row->pid, now_ns);

    program->row_ns = now_ns;
    row_buffer_add(&program->rows, row->line);
    if (is_game && !program->is_game)
        become_game(sorter, program);
    else if (!is_game && program->rows.length > HELD_MOST_BYTES)
        drop_older_half(&program->rows);
}

/* A scaler's rows go with the game that it scales, and so does a damaged row, to be counted. */
static void add_to_latest_game(const struct game_sorter *sorter, struct span line, int64_t now_ns)
{
    struct sorted_program *game = latest_of(sorter, true, now_ns);

    if (game != NULL)
        row_buffer_add(&game->rows, line);
}

void game_sorter_add(struct game_sorter *sorter, struct span lines, int64_t front_pid,
                     int64_t now_ns)
{
    for (struct capture_row row; capture_row_take(&lines, &row);) {
        const bool is_row = row.pid != PID_UNKNOWN;

        if (!is_row && sorter->header.length == 0 && span_starts_with(row.line, "Application,"))
            row_buffer_add(&sorter->header, row.line);
        else if (is_row && may_be_game(sorter, &row))
            add_row(sorter, &row, front_pid, now_ns);
        else if (!is_row || process_name_is_scaler(row.name))
            add_to_latest_game(sorter, row.line, now_ns);
    }
    for (size_t i = sorter->count; i-- > 0;)
        if (!sorter->programs[i].is_game && now_ns - sorter->programs[i].row_ns >= HELD_FOR_NS)
            game_sorter_forget(sorter, &sorter->programs[i]);
}

const char *game_sorter_passed_over(const struct game_sorter *sorter, int64_t now_ns)
{
    const struct sorted_program *latest = latest_of(sorter, false, now_ns);

    return latest != NULL ? latest->name : NULL;
}

void game_sorter_forget(struct game_sorter *sorter, struct sorted_program *program)
{
    free(program->rows.bytes);
    *program = sorter->programs[--sorter->count];
}

void game_sorter_free(struct game_sorter *sorter)
{
    for (size_t i = 0; i < sorter->count; i++)
        free(sorter->programs[i].rows.bytes);
    free(sorter->programs);
    free(sorter->header.bytes);
}
