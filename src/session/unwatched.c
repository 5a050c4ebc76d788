/* Keeping the causes and loads of a launch that nobody watches. */
#include "launch/log_dir.h"
#include "os/clock.h"
#include "os/debug_log.h"
#include "os/proc.h"
#include "os/process.h"
#include "os/system.h"
#include "session/input.h"
#include "session/launching.h"
#include "session/loop.h"
#include "sources/journal.h"

#define TICK_NS (100 * NS_PER_MS)
#define SEARCH_EVERY_NS NS_PER_S

struct unwatched {
    const char *folder;
    const struct session_options *options;
    int64_t owner; /* the process that became the game */
    struct loop loop;
    struct monitor *monitor; /* it says which stream is the game's */
    struct input input;
    uint64_t rows;     /* at the last tick */
    int64_t search_ns; /* when to look next for processes of the launch */
};

/* Looking through all processes is costly, so it is left for when nothing else shows life. */
static bool launch_goes_on(struct unwatched *unwatched, int64_t now_ns)
{
    const uint64_t rows_before = unwatched->rows;

    unwatched->rows = monitor_rows(unwatched->monitor);
    if (unwatched->rows != rows_before || now_ns < unwatched->search_ns)
        return true;
    if (!file_is(unwatched->folder, FILE_FOLDER))
        return false;
    if (process_is_alive(unwatched->owner))
        return true;
    unwatched->search_ns = now_ns + SEARCH_EVERY_NS;
    return log_dir_has_processes(unwatched->folder);
}

static void on_tick(void *context)
{
    struct unwatched *unwatched = context;
    const struct input *input = &unwatched->input;
    const int64_t now_ns = clock_now_ns();

    unwatched->monitor->now_ns = now_ns;
    input->hooks->tick(input->self, now_ns);
    if (!input->hooks->state(input->self).has_ended && launch_goes_on(unwatched, now_ns))
        loop_tick_in(&unwatched->loop, TICK_NS);
    else
        loop_stop(&unwatched->loop);
}

static void follow(const void *context, int64_t owner)
{
    struct unwatched unwatched = *(const struct unwatched *)context;
    const struct log_options *log = &unwatched.options->log;
    /* With the journal open, this process is not taken for one of the game's. */
    const int journal = journal_open(unwatched.folder);
    const char *debug_path = system_variable("FRAMETAIL_DEBUG");
    struct error error;

    if (journal < 0)
        return;
    /* Its descriptor was closed with all the others. */
    if (debug_path[0] != '\0')
        debug_log_open(debug_path, &error);
    unwatched.owner = owner;
    unwatched.monitor = monitor_new(&log->measure, log->process);
    unwatched.input = input_of_launch_folder(unwatched.folder);
    loop_open(&unwatched.loop, on_tick, &unwatched);

    const struct input *input = &unwatched.input;
    const struct input_wiring wiring = {unwatched.options, unwatched.loop.base,
                                        monitor_sink(unwatched.monitor), unwatched.monitor};
    if (input->hooks->open(input->self, &wiring, &error)) {
        loop_run(&unwatched.loop);
        input->hooks->finish(input->self);
    }
    input->hooks->close(input->self, false);
    monitor_free(unwatched.monitor);
    loop_close(&unwatched.loop);
    file_close(journal);
}

void unwatched_start(const char *folder, const struct session_options *options)
{
    if (!options->probe.is_off && proc_exists())
        process_run_apart(follow, &(struct unwatched){.folder = folder, .options = options},
                          sizeof(struct unwatched));
}
