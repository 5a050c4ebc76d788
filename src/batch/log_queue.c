#include "batch/log_queue.h"

#include <stdlib.h>
#include <string.h>

#include "base/base.h"
#include "os/system.h"
#include "os/thread.h"

/* Enough to keep a thread busy beside a longer log, and few enough to bound the memory. */
#define PLACES_PER_THREAD 8

struct queued_log {
    _Atomic enum log_demand demand;
    bool is_read;
    enum load_state state;
    struct error error;
    struct run_list runs;
};

struct log_queue {
    const struct strings *paths;
    struct log_queue_options options;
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
    const struct log_request request = {.options = &queue->options.log,
                                        .splitting = queue->options.splitting,
                                        .demand = &log->demand};

    log->state = log_read(queue->paths->items[index], &request, &log->runs, &log->error);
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

struct log_queue *log_queue_start(const struct strings *paths, struct log_queue_options options)
{
    struct log_queue *queue = memory_new(1, sizeof *queue);
    const size_t cores = system_cores();
    const size_t useful = has_pipe(paths) ? 1 : MIN(MIN(cores, paths->count), THREADS_MAX);

    *queue = (struct log_queue){.paths = paths,
                                .options = options,
                                .place_count = MAX(useful, 1) * PLACES_PER_THREAD,
                                .mutex = mutex_new()};
    queue->places = memory_new(queue->place_count, sizeof *queue->places);
    for (size_t i = 0; useful > 1 && i < useful; i++) {
        queue->threads[queue->thread_count] = thread_start(read_ahead, queue);
        queue->thread_count += queue->threads[queue->thread_count] != NULL;
    }
    return queue;
}

enum load_state log_queue_next(struct log_queue *queue, struct run_list *runs, struct error *error)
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
    run_list_move(runs, &log->runs);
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
        run_list_free(&queue->places[i].runs);
    mutex_free(queue->mutex);
    free(queue->places);
    free(queue);
}
