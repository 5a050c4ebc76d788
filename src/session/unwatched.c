#include "session/unwatched.h"

#include "launch/log_dir.h"
#include "os/clock.h"
#include "os/debug_log.h"
#include "os/proc.h"
#include "os/process.h"
#include "os/system.h"
#include "session/loop.h"
#include "sources/journal.h"
#include "sources/journal_keeper.h"

#define TICK_NS (100 * NS_PER_MS)
#define SEARCH_EVERY_NS NS_PER_S

struct unwatched {
    const char *folder;
    const struct session_options *options;
    int64_t owner; /* the process that became the game */
    struct loop loop;
    struct source *source;
    struct probe *probe;
    struct journal_keeper *keeper;
    bool has_new_frames;
    int64_t search_ns; /* when to look next for processes of the launch */
};

static void on_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct unwatched *unwatched = context;

    unwatched->has_new_frames = true;
    journal_keeper_add_frame(unwatched->keeper, unwatched->source, id, frame);
    if (!unwatched->source->in_backlog)
        probe_add_frame(unwatched->probe, id, frame);
}

static void on_source_event(void *context, const struct log_event *event)
{
    const struct unwatched *unwatched = context;

    probe_add_event(unwatched->probe, event);
}

static void on_probe_event(void *context, const struct log_event *event)
{
    const struct unwatched *unwatched = context;

    journal_keeper_add_event(unwatched->keeper, event);
}

/* Looking through all processes is costly, so it is left for when nothing else shows life. */
static bool launch_goes_on(struct unwatched *unwatched)
{
    const int64_t now_ns = clock_now_ns();

    if (unwatched->has_new_frames || now_ns < unwatched->search_ns)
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

    source_tick(unwatched->source);
    probe_tick(unwatched->probe, unwatched->source, NULL);
    if (unwatched->source->status == SOURCE_OPEN && launch_goes_on(unwatched))
        loop_tick_in(&unwatched->loop, TICK_NS);
    else
        loop_stop(&unwatched->loop);
    unwatched->has_new_frames = false;
}

static void follow(const void *context, int64_t owner)
{
    struct unwatched unwatched = *(const struct unwatched *)context;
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
    loop_open(&unwatched.loop, on_tick, &unwatched);
    unwatched.keeper = journal_keeper_new(sink_nowhere());
    unwatched.probe = probe_open(unwatched.options->probe,
                                 (struct sink){&unwatched, sink_nowhere().frame, on_probe_event});
    unwatched.source =
        source_open(&transport_folder, unwatched.folder,
                    (struct source_options){.base = unwatched.loop.base,
                                            .sink = {&unwatched, on_frame, on_source_event},
                                            .column = unwatched.options->log.column});
    loop_run(&unwatched.loop);
    source_finish(unwatched.source);
    probe_finish(unwatched.probe);
    probe_close(unwatched.probe);
    source_close(unwatched.source);
    journal_keeper_free(unwatched.keeper);
    loop_close(&unwatched.loop);
    file_close(journal);
}

void unwatched_start(const char *folder, const struct session_options *options)
{
    if (!options->probe.is_off && proc_exists())
        process_run_apart(follow, &(struct unwatched){.folder = folder, .options = options},
                          sizeof(struct unwatched));
}
