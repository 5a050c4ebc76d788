/* The helper that looks after a launch that nobody watches: its frames, its causes and its end. */
#include "core/gate/completeness.h"
#include "launch/game.h"
#include "launch/log_dir.h"
#include "launch/sandbox.h"
#include "os/clock.h"
#include "os/debug_log.h"
#include "os/directory.h"
#include "os/proc.h"
#include "os/process.h"
#include "os/system.h"
#include "session/input.h"
#include "session/launch_keeper.h"
#include "session/launching.h"
#include "session/loop.h"
#include "sources/journal.h"

#define TICK_NS (100 * NS_PER_MS)
#define SEARCH_EVERY_NS NS_PER_S

struct unwatched {
    struct launch_keeper keeper;
    struct session_options options;
    int64_t owner;  /* the game's first process */
    int owner_fd;   /* from process_follow */
    bool has_owner; /* it still runs */
    struct loop loop;
    struct monitor *monitor;
    struct input input;
    uint64_t rows;          /* at the last tick */
    int64_t search_ns;      /* when to look next for processes of the launch */
    int64_t folder_look_ns; /* the same for whether its folder has been removed */
    int64_t alive_ns;       /* when the game was last known to run */
    bool has_logger;        /* at the last search, a process had a log of the launch open */
    bool is_closed;         /* the journal says so, though services of the game may remain */
    bool has_ended;
};

static struct completeness judge(const struct unwatched *unwatched)
{
    struct snapshot snapshot = snapshot_of_game(unwatched->monitor, unwatched->options.log.display);
    const struct input *input = &unwatched->input;

    snapshot.course = (struct course){.is_live = true,
                                      .had_new_frames = true,
                                      .ended_in_order = true,
                                      .game_is_gone = true,
                                      .ended_ns = unwatched->alive_ns,
                                      .written_ns = input->hooks->state(input->self).written_ns};
    return completeness_of(&snapshot);
}

static bool has_doubts_to_store(const struct completeness *completeness)
{
    for (size_t i = 0; i < completeness->count; i++)
        if (completeness->doubts[i].note_key != NULL)
            return true;
    return false;
}

/* Its failure says nothing of the frames before --until, so it is a doubt of the end. */
static void follow_owner(struct unwatched *unwatched)
{
    struct process_end end;
    struct error failure;

    if (!unwatched->has_owner || process_followed_runs(unwatched->owner_fd, unwatched->owner))
        return;
    unwatched->has_owner = false;
    if (process_followed_end(unwatched->owner_fd, unwatched->owner, &end) &&
        !game_end_is_clean(end, &failure))
        launch_keeper_note(&unwatched->keeper, doubt_info[DOUBT_ABRUPT_END].note_key,
                           failure.message);
}

/*
 * The game runs while its first process does, frames come, or a process has a log open. Any others
 * are services. Looking through all processes is costly, so it waits until nothing else shows life.
 */
static void follow_game(struct unwatched *unwatched, int64_t now_ns)
{
    const char *folder = unwatched->keeper.folder;
    const bool has_new_rows = monitor_rows(unwatched->monitor) != unwatched->rows;
    const bool has_owner = unwatched->has_owner;

    unwatched->rows = monitor_rows(unwatched->monitor);
    if (has_new_rows && unwatched->is_closed)
        journal_reopen(folder);
    unwatched->is_closed &= !has_new_rows;
    if (now_ns >= unwatched->folder_look_ns) {
        unwatched->folder_look_ns = now_ns + SEARCH_EVERY_NS;
        unwatched->has_ended = !file_is(folder, FILE_FOLDER);
    }
    if (!unwatched->has_ended && !has_owner && !has_new_rows && now_ns >= unwatched->search_ns) {
        unwatched->search_ns = now_ns + SEARCH_EVERY_NS;
        unwatched->has_ended = !log_dir_has_processes(folder);
        unwatched->has_logger = !unwatched->has_ended && log_dir_has_loggers(folder);
    }
    if (has_owner || has_new_rows || unwatched->has_logger) {
        unwatched->alive_ns = now_ns;
        return;
    }
    if (unwatched->is_closed || unwatched->has_ended || unwatched->rows == 0)
        return;

    const struct completeness completeness = judge(unwatched);
    unwatched->is_closed = !has_doubts_to_store(&completeness);
    if (unwatched->is_closed)
        journal_close(folder);
}

static void on_tick(void *context)
{
    struct unwatched *unwatched = context;
    const struct input *input = &unwatched->input;
    const int64_t now_ns = clock_now_ns();

    unwatched->monitor->now_ns = now_ns;
    input->hooks->tick(input->self, now_ns);
    launch_keeper_tick(&unwatched->keeper, now_ns);
    follow_owner(unwatched);
    follow_game(unwatched, now_ns);
    if (input->hooks->state(input->self).has_ended || unwatched->has_ended)
        loop_stop(&unwatched->loop);
    else
        loop_tick_in(&unwatched->loop, MAX(now_ns + TICK_NS - clock_now_ns(), 0));
}

/* A helper that is told to stop leaves the launch unfinished. */
static void conclude(struct unwatched *unwatched)
{
    struct launch_keeper *keeper = &unwatched->keeper;

    unwatched->input.hooks->finish(unwatched->input.self, !unwatched->has_ended);
    if (!unwatched->has_ended)
        return;

    const struct completeness completeness = judge(unwatched);
    launch_keeper_try_disk(keeper);
    for (size_t i = 0; i < completeness.count; i++)
        if (completeness.doubts[i].note_key != NULL)
            launch_keeper_note(keeper, completeness.doubts[i].note_key,
                               completeness.doubts[i].text);
    launch_keeper_close(keeper);
}

static void follow(const void *context, int64_t parent)
{
    struct unwatched unwatched = *(const struct unwatched *)context;
    const struct log_options *log = &unwatched.options.log;
    /* With the journal open, this process is not taken for one of the game's. */
    const int journal = journal_open(unwatched.keeper.folder);
    const char *debug_path = system_variable("FRAMETAIL_DEBUG");
    struct error error;

    if (journal < 0)
        return;
    /* The game may close its own lock, and one sandbox cannot see the processes of another. */
    if (sandbox_around_us() != STEAM_NATIVE)
        directory_keep_in_use(unwatched.keeper.folder, &(struct directory_use){0});
    /* Its descriptor was closed with all the others. */
    if (debug_path[0] != '\0')
        debug_log_open(debug_path, &error);
    unwatched.owner = unwatched.owner != 0 ? unwatched.owner : parent;
    unwatched.owner_fd = process_follow(unwatched.owner);
    unwatched.has_owner = true;
    unwatched.options.gate.count = 0;
    unwatched.options.log.measure.window_ns = 0;
    unwatched.alive_ns = clock_now_ns();
    unwatched.monitor = monitor_new(&log->measure, log->process);
    unwatched.input = input_of_launch_folder(unwatched.keeper.folder, true);
    loop_open(&unwatched.loop, on_tick, &unwatched);

    const struct input *input = &unwatched.input;
    const struct input_wiring wiring = {&unwatched.options, unwatched.loop.base,
                                        monitor_sink(unwatched.monitor), unwatched.monitor};
    if (input->hooks->open(input->self, &wiring, &error)) {
        loop_run(&unwatched.loop);
        conclude(&unwatched);
    }
    input->hooks->close(input->self, false);
    monitor_free(unwatched.monitor);
    loop_close(&unwatched.loop);
    file_close(unwatched.owner_fd);
    file_close(journal);
}

bool unwatched_start(const char *folder, const struct session_options *options, int64_t game_pid)
{
    const struct unwatched unwatched = {
        .keeper.folder = folder, .options = *options, .owner = game_pid};

    if (game_pid == 0)
        launch_keeper_begin(folder, &options->log.measure);
    if (proc_exists())
        return process_run_apart(follow, &unwatched, sizeof unwatched);
    launch_keeper_close(&(struct launch_keeper){.folder = folder});
    return true;
}
