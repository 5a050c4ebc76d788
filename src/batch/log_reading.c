#include "batch/log_reading.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "batch/handover.h"
#include "os/clock.h"
#include "os/system.h"
#include "os/thread.h"
#include "output/format.h"
#include "sources/journal.h"
#include "sources/launch_folder.h"

#define PROGRESS_EVERY_NS (200 * NS_PER_MS)
/* Enough to keep a thread busy beside a longer log, and few enough to bound the memory. */
#define PLACES_PER_THREAD 8

/* What is wanted of a log. Only an awaited one shows its progress. */
enum log_demand { LOG_READ_AHEAD, LOG_AWAITED, LOG_ABANDONED };

/* The demand is NULL for a log that is read by itself. */
static enum load_state decode(const char *path, struct column_choice column, struct sink sink,
                              const _Atomic enum log_demand *demand, struct error *error)
{
    const bool has_terminal = file_is_terminal(STANDARD_ERROR);
    int64_t shown_ns = clock_now_ns();
    enum load_state state = LOAD_GOING;
    struct loader loader;
    char folder[PATH_SIZE];
    int width = 0;

    if (launch_folder_is(path))
        journal_await_closing(path);
    else if (launch_folder_of(path, folder))
        journal_await_closing(folder);
    if (!loader_open(&loader, path, column, sink, error))
        return LOAD_FAILED;
    while ((state = loader_step(&loader, error)) == LOAD_GOING) {
        const enum log_demand wanted = demand != NULL ? *demand : LOG_AWAITED;

        if (wanted == LOG_ABANDONED)
            break;
        if (!has_terminal || wanted != LOG_AWAITED || loader.read_bytes == 0 ||
            clock_now_ns() - shown_ns < PROGRESS_EVERY_NS)
            continue;
        shown_ns = clock_now_ns();
        width =
            fprintf(stderr, "\rReading: %s MB%s", format_count(loader.read_bytes / 1000000).text,
                    isnan(loader_progress(&loader))
                        ? ""
                        : format_short(", %.0f%%", 100 * loader_progress(&loader)).text);
        fflush(stderr);
    }
    if (width > 0 && fprintf(stderr, "\r%*s\r", width, "") > 0)
        fflush(stderr);
    loader_close(&loader);
    return state;
}

static enum load_state load(const char *path, struct column_choice column, struct sink sink,
                            const _Atomic enum log_demand *demand, struct error *error)
{
    /* Logs that are read side by side have a core each, and no second one. */
    struct handover *handover = demand == NULL && system_cores() > 1 ? handover_new(sink) : NULL;
    const enum load_state state =
        decode(path, column, handover != NULL ? handover_sink(handover) : sink, demand, error);

    handover_finish(handover);
    return state;
}

enum load_state log_load(const char *path, struct column_choice column, struct sink sink,
                         struct error *error)
{
    return load(path, column, sink, NULL, error);
}

/* The runs of one log, as they are read. */
struct splitter {
    const struct log_options *options;
    struct loaded_runs *runs;
    struct monitor *monitor; /* of the latest */
};

static void start_run(struct splitter *splitter)
{
    struct measure_options measure = splitter->options->measure;

    measure.window_ns = 0;
    splitter->monitor = monitor_new(&measure, splitter->options->process);
    loaded_runs_add(splitter->runs, splitter->monitor);
}

static void split_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    const struct splitter *splitter = context;

    monitor_add(splitter->monitor, id, frame);
}

static void split_event(void *context, const struct log_event *event)
{
    struct splitter *splitter = context;
    struct monitor *last = splitter->monitor;

    if (event->kind != EVENT_RUN) {
        monitor_event(last, event);
    } else if (monitor_rows(last) > 0) {
        start_run(splitter);

        const struct sink next = monitor_sink(splitter->monitor);
        metadata_send(&last->notes, &next);
    }
}

/* LOAD_GOING if the log was abandoned. */
static enum load_state read_runs(const char *path, const struct log_options *options,
                                 enum splitting splitting, const _Atomic enum log_demand *demand,
                                 struct loaded_runs *runs, struct error *error)
{
    const size_t first = runs->count;
    struct splitter splitter = {.options = options, .runs = runs};

    start_run(&splitter);

    const struct sink sink = splitting == RUNS_APART
                                 ? (struct sink){&splitter, split_frame, split_event}
                                 : monitor_sink(splitter.monitor);
    enum load_state state = load(path, options->column, sink, demand, error);
    for (size_t i = first; i < runs->count && state == LOAD_DONE; i++) {
        struct loaded_run *run = &runs->items[i];

        text_clean(run->name, sizeof run->name, span_of(path_label(path)));
        if (runs->count > first + 1)
            text_append(run->name, sizeof run->name, " #%zu", i - first + 1);
        run->snapshot = snapshot_of_game(run->monitor, options->display);
        if (!log_has_figures(&run->snapshot, run->name, error))
            state = LOAD_FAILED;
    }
    if (state != LOAD_DONE)
        loaded_runs_truncate(runs, first);
    return state;
}

enum load_state log_read(const char *path, const struct log_options *options,
                         struct loaded_runs *runs, struct error *error)
{
    return read_runs(path, options, RUNS_JOINED, NULL, runs, error);
}

struct queued_log {
    _Atomic enum log_demand demand;
    bool is_read;
    enum load_state state;
    struct error error;
    struct loaded_runs runs;
};

struct log_queue {
    const struct strings *paths;
    struct log_options options;
    enum splitting splitting;
    struct thread *threads[THREADS_MAX];
    size_t thread_count;
    struct queued_log *places; /* a ring */
    size_t place_count;

    struct mutex *mutex; /* for these, and for each place's is_read */
    size_t started, handed_over;
    bool is_ending;
};

static void read_log(const struct log_queue *queue, size_t index)
{
    struct queued_log *log = &queue->places[index % queue->place_count];

    log->state = read_runs(queue->paths->items[index], &queue->options, queue->splitting,
                           queue->thread_count > 0 ? &log->demand : NULL, &log->runs, &log->error);
}

static void read_ahead(void *context)
{
    struct log_queue *queue = context;

    mutex_lock(queue->mutex);
    while (!queue->is_ending && queue->started < queue->paths->count) {
        if (queue->started == queue->handed_over + queue->place_count) {
            mutex_wait(queue->mutex);
            continue;
        }

        const size_t index = queue->started++;
        mutex_unlock(queue->mutex);
        read_log(queue, index);
        mutex_lock(queue->mutex);
        queue->places[index % queue->place_count].is_read = true;
        mutex_wake(queue->mutex);
    }
    mutex_unlock(queue->mutex);
}

/* A pipe is read only when its turn has come: what is taken from it cannot be put back. */
static bool has_pipe(const struct strings *paths)
{
    struct file_status status;

    for (size_t i = 0; i < paths->count; i++)
        if (strcmp(paths->items[i], "-") == 0 ||
            (file_status_of(paths->items[i], &status) && status.kind != FILE_REGULAR &&
             status.kind != FILE_FOLDER))
            return true;
    return false;
}

struct log_queue *log_queue_start(const struct strings *paths, const struct log_options *options,
                                  enum splitting splitting)
{
    struct log_queue *queue = memory_new(1, sizeof *queue);
    const size_t cores = system_cores();
    const size_t useful = has_pipe(paths) ? 1 : MIN(MIN(cores, paths->count), THREADS_MAX);

    *queue = (struct log_queue){.paths = paths,
                                .options = *options,
                                .splitting = splitting,
                                .place_count = MAX(useful, 1) * PLACES_PER_THREAD,
                                .mutex = mutex_new()};
    queue->places = memory_new(queue->place_count, sizeof *queue->places);
    for (size_t i = 0; useful > 1 && i < useful; i++) {
        queue->threads[queue->thread_count] = thread_start(read_ahead, queue);
        queue->thread_count += queue->threads[queue->thread_count] != NULL;
    }
    return queue;
}

enum load_state log_queue_next(struct log_queue *queue, struct loaded_runs *runs,
                               struct error *error)
{
    struct queued_log *log = &queue->places[queue->handed_over % queue->place_count];

    ASSERT(queue->handed_over < queue->paths->count);
    log->demand = LOG_AWAITED;
    if (queue->thread_count == 0)
        read_log(queue, queue->handed_over);
    mutex_lock(queue->mutex);
    while (queue->thread_count > 0 && !log->is_read)
        mutex_wait(queue->mutex);

    const enum load_state state = log->state;
    *error = log->error;
    loaded_runs_move(runs, &log->runs);
    log->is_read = false;
    log->demand = LOG_READ_AHEAD;
    queue->handed_over++;
    mutex_wake(queue->mutex);
    mutex_unlock(queue->mutex);
    return state;
}

void log_queue_end(struct log_queue *queue)
{
    mutex_lock(queue->mutex);
    queue->is_ending = true;
    for (size_t i = 0; i < queue->place_count; i++)
        queue->places[i].demand = LOG_ABANDONED;
    mutex_wake(queue->mutex);
    mutex_unlock(queue->mutex);
    for (size_t i = 0; i < queue->thread_count; i++)
        thread_join(queue->threads[i]);
    for (size_t i = 0; i < queue->place_count; i++)
        loaded_runs_free(&queue->places[i].runs);
    mutex_free(queue->mutex);
    free(queue->places);
    free(queue);
}
