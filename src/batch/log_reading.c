#include "batch/log_reading.h"

#include <math.h>
#include <stdio.h>

#include "core/sink.h"
#include "os/clock.h"
#include "output/format.h"

#define PROGRESS_EVERY_NS (200 * NS_PER_MS)

static enum load_state load(const char *path, struct column_choice column, struct sink sink,
                            const _Atomic enum log_demand *demand, struct error *error)
{
    const bool has_terminal = file_is_terminal(STANDARD_ERROR);
    int64_t shown_ns = clock_now_ns();
    enum load_state state = LOAD_GOING;
    struct loader loader;
    int width = 0;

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

enum load_state log_load(const char *path, struct column_choice column, struct sink sink,
                         struct error *error)
{
    return load(path, column, sink, NULL, error);
}

/* The runs of one log, as they are read. */
struct splitter {
    const struct log_options *options;
    struct run_list *runs;
    struct monitor *monitor; /* of the latest */
};

static void start_run(struct splitter *splitter)
{
    struct measure_options measure = splitter->options->measure;

    measure.window_ns = 0;
    splitter->monitor = monitor_new(&measure, splitter->options->process);
    run_list_add(splitter->runs, splitter->monitor);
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

enum load_state log_read(const char *path, const struct log_request *request, struct run_list *runs,
                         struct error *error)
{
    const struct log_options *options = request->options;
    const size_t first = runs->count;
    struct splitter splitter = {.options = options, .runs = runs};

    start_run(&splitter);

    const struct sink sink = request->splitting == RUNS_APART
                                 ? (struct sink){&splitter, split_frame, split_event}
                                 : monitor_sink(splitter.monitor);
    enum load_state state = load(path, options->column, sink, request->demand, error);
    for (size_t i = first; i < runs->count && state == LOAD_DONE; i++) {
        struct recorded_run *run = &runs->items[i];

        text_clean(run->name, sizeof run->name, span_of(path_label(path)));
        if (runs->count > first + 1)
            text_append(run->name, sizeof run->name, " #%zu", i - first + 1);
        run->snapshot = snapshot_of_game(run->monitor, options->display);
        if (!log_has_figures(&run->snapshot, run->name, error))
            state = LOAD_FAILED;
    }
    if (state != LOAD_DONE)
        run_list_truncate(runs, first);
    return state;
}
