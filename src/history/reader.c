#include "history/reader.h"

#include "os/clock.h"
#include "os/system.h"

void history_reader_open(struct history_reader *reader, const char *folder,
                         const struct log_options *options)
{
    *reader = (struct history_reader){.options = *options};
    history_finder_open(&reader->finder, &reader->history, folder, options->column);
}

static void stop_reading(struct history_reading *reading)
{
    log_figures_close(&reading->log);
    *reading = (struct history_reading){0};
}

/* What the threads share during one history_reader_work. The mutex is for the reader. */
struct shift {
    struct history_reader *reader;
    struct history_work work;
    size_t thread_count;
    struct mutex *mutex;
    bool has_worked;
};

/* NULL unless the row is unread and there is room to read it. */
static struct history_reading *start_reading(const struct shift *shift, size_t place)
{
    struct history_reader *reader = shift->reader;
    struct history_row *row = &reader->history.rows[place];

    if (row->state != HISTORY_UNREAD || row->is_removed)
        return NULL;
    for (size_t i = 0; i < shift->thread_count + HISTORY_SPARE_READINGS; i++) {
        struct history_reading *reading = &reader->readings[i];

        if (reading->is_in_use)
            continue;
        row->state = HISTORY_READING;
        reading->row = place;
        reading->is_in_use = true;
        return reading;
    }
    return NULL;
}

/* The next in turn of the readings that no thread has. NULL stands for any row. */
static struct history_reading *next_reading(struct history_reader *reader, const size_t *wanted,
                                            size_t count)
{
    for (size_t tries = 0; tries < COUNT_OF(reader->readings); tries++) {
        struct history_reading *reading =
            &reader->readings[++reader->turn % COUNT_OF(reader->readings)];
        bool is_wanted = wanted == NULL;

        if (!reading->is_in_use || reading->is_taken)
            continue;
        for (size_t i = 0; !is_wanted && i < count; i++)
            is_wanted = wanted[i] == reading->row;
        if (is_wanted)
            return reading;
    }
    return NULL;
}

static struct history_reading *choose_reading(const struct shift *shift)
{
    struct history_reader *reader = shift->reader;
    struct history_reading *reading = NULL;

    for (size_t i = 0; reading == NULL && i < shift->work.wanted_count; i++)
        reading = start_reading(shift, shift->work.wanted[i]);
    if (reading == NULL)
        reading = next_reading(reader, shift->work.wanted, shift->work.wanted_count);
    if (reading == NULL)
        reading = next_reading(reader, NULL, 0);
    /* All that are open are taken, so there is room for one more. */
    while (reading == NULL && reader->first_unread < reader->history.count)
        reading = start_reading(shift, reader->first_unread++);
    return reading;
}

/* Take one step through a log. The mutex is held before and after, and not meanwhile. */
static void read_on(const struct shift *shift, struct history_reading *reading)
{
    struct history_row *row = &shift->reader->history.rows[reading->row];
    struct snapshot snapshot;
    struct error error;

    reading->is_taken = true;
    mutex_unlock(shift->mutex);

    const enum load_state state =
        log_figures_step(&reading->log, row->path, &shift->reader->options, &snapshot, &error);
    mutex_lock(shift->mutex);
    reading->is_taken = false;
    row->read_share = known_or(loader_progress(&reading->log.loader), 0);
    if (state == LOAD_GOING)
        return;
    if (state == LOAD_DONE)
        history_row_measure(row, &snapshot);
    else
        history_row_refuse(row, error.message);
    stop_reading(reading);
}

static void read_logs(void *context)
{
    struct shift *shift = context;

    mutex_lock(shift->mutex);
    while (!shift->has_worked || clock_now_ns() < shift->work.until_ns) {
        struct history_reading *reading = choose_reading(shift);

        if (reading == NULL)
            break;
        shift->has_worked = true;
        read_on(shift, reading);
    }
    mutex_unlock(shift->mutex);
}

static bool has_unread(const struct history_reader *reader)
{
    for (size_t i = 0; i < COUNT_OF(reader->readings); i++)
        if (reader->readings[i].is_in_use)
            return true;
    return reader->first_unread < reader->history.count;
}

bool history_reader_work(struct history_reader *reader, struct history_work work)
{
    if (!reader->history.is_listed) {
        history_finder_work(&reader->finder, work.until_ns);
        return true;
    }
    if (!has_unread(reader))
        return false;

    const size_t cores = work.uses_all_cores ? system_cores() : 1;
    struct shift shift = {.reader = reader,
                          .work = work,
                          .thread_count = MIN(cores, THREADS_MAX),
                          .mutex = mutex_new()};
    struct thread *helpers[THREADS_MAX];

    for (size_t i = 1; i < shift.thread_count; i++)
        helpers[i] = thread_start(read_logs, &shift);
    read_logs(&shift);
    for (size_t i = 1; i < shift.thread_count; i++)
        thread_join(helpers[i]);
    mutex_free(shift.mutex);
    return shift.has_worked;
}

void history_reader_forget(struct history_reader *reader, size_t row)
{
    for (size_t i = 0; i < COUNT_OF(reader->readings); i++)
        if (reader->readings[i].row == row)
            stop_reading(&reader->readings[i]);
    history_row_forget(&reader->history.rows[row]);
    reader->first_unread = MIN(reader->first_unread, row);
}

bool history_reader_delete(struct history_reader *reader, size_t row, struct error *error)
{
    const char *path = reader->history.rows[row].path;

    /* A log that is open here would count as a sign that the launch goes on. */
    if (reader->history.rows[row].state == HISTORY_READING)
        history_reader_forget(reader, row);
    if (!launches_remove_finished(path, error))
        return false;
    history_reader_forget(reader, row);
    history_remove(&reader->history, row);
    return !file_is(path, FILE_FOLDER) ||
           error_set(error, "Its logs are deleted. Other files keep its folder there: %s", path);
}

void history_reader_close(struct history_reader *reader)
{
    for (size_t i = 0; i < COUNT_OF(reader->readings); i++)
        stop_reading(&reader->readings[i]);
    history_free(&reader->history);
    history_finder_close(&reader->finder);
}
