/* The input that follows a new launch's folder. */
#include <inttypes.h>
#include <stdlib.h>

#include "history/launches.h"
#include "launch/capture/capture.h"
#include "launch/capture/rows.h"
#include "launch/game.h"
#include "launch/log_dir.h"
#include "os/file.h"
#include "os/trace.h"
#include "session/console.h"
#include "session/input.h"
#include "session/launch_keeper.h"
#include "sources/launch_folder.h"

#define QUIET_START_NS (5 * NS_PER_S)

struct launch_input {
    struct launch_plan plan;
    char output_path[PATH_SIZE];
    char advice[800], waiting[900];

    struct launch_keeper keeper;
    struct input folder;
    struct input_wiring wiring; /* of the folder; its sink is the tee */
    struct tee tee;
    bool has_ticked, has_new_frames;

    struct game game;
    bool has_game, game_has_failed; /* it has been started; it has ended badly */
    struct error game_failure;

    struct capture capture; /* it is never started for a logger that does not trace */
    struct capture_log log;
    struct row_buffer rows;
};

static void note_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct launch_input *launch = context;

    (void)id, (void)frame;
    launch->has_new_frames = true;
}

static bool open_input(void *self, const struct input_wiring *wiring, struct error *error)
{
    struct launch_input *launch = self;

    tee_add(&launch->tee, wiring->sink);
    tee_add(&launch->tee, (struct sink){launch, note_frame, sink_nowhere().event});
    launch->wiring = *wiring;
    launch->wiring.sink = tee_sink(&launch->tee);
    if (!launch->folder.hooks->open(launch->folder.self, &launch->wiring, error))
        return false;
    launch_keeper_begin(launch->plan.folder, &wiring->options->log.measure);
    return !launch->plan.install->logger->traces ||
           (capture_log_create(&launch->log, launch->plan.folder, error) &&
            capture_start(&launch->capture, launch->plan.install, error));
}

static bool start(void *self, struct error *error)
{
    struct launch_input *launch = self;

    launch->has_game = game_start(&launch->game, launch->plan.command, launch->plan.folder,
                                  session_is_test(launch->wiring.options), error);
    return launch->has_game;
}

static bool is_of_game(const void *processes, int64_t pid)
{
    return trace_is_frame_of(processes, pid);
}

/* On the capture's thread. */
static bool keep_rows(void *self, struct span lines, struct error *error)
{
    struct launch_input *launch = self;

    trace_update_group(&launch->game.processes);
    row_buffer_add_of_game(&launch->rows, lines, is_of_game, &launch->game.processes);
    return capture_log_write(&launch->log, &launch->rows, error);
}

static void tick(void *self, int64_t now_ns)
{
    struct launch_input *launch = self;

    if (!launch->has_ticked)
        metadata_send(launch->plan.notes, &launch->wiring.sink);
    if (launch->capture.running != NULL)
        capture_tick(&launch->capture, (struct row_keeper){launch, keep_rows},
                     &launch->wiring.sink);
    launch->has_ticked = true;
    /* Frames that were found late would seem to have outlived the process that wrote them. */
    if (game_poll(&launch->game, now_ns))
        launch->folder.hooks->look_everywhere(launch->folder.self);
    launch->folder.hooks->tick(launch->folder.self, now_ns);
    launch_keeper_tick(&launch->keeper, now_ns);
    if (launch->has_new_frames)
        game_add_frames(&launch->game,
                        now_ns - (launch->capture.running != NULL ? CAPTURE_DELAY_NS : 0));
    launch->has_new_frames = false;
    launch->game_has_failed = !game_is_well(&launch->game, now_ns, &launch->game_failure);
}

static void mark(void *self, const struct log_event *event)
{
    const struct launch_input *launch = self;

    launch->folder.hooks->mark(launch->folder.self, event);
}

static struct input_state state(const void *self)
{
    const struct launch_input *launch = self;
    struct input_state now = launch->folder.hooks->state(launch->folder.self);

    now.waiting = launch->waiting;
    if (launch->has_game) {
        now.quiet_start_ns = QUIET_START_NS;
        now.advice = launch->advice;
        now.ends_session = launch->game.is_over;
        now.ended_in_order |= launch->game.is_over;
        now.ended_ns = launch->game.is_over ? launch->game.ended_ns : 0;
        now.ended_pid = launch->game.is_over ? launch->game.processes.pid : 0;
        now.game_goes_on = !launch->game.is_over;
    }
    if (launch->capture.has_failed)
        now.failure = &launch->capture.failure;
    now.full_disk = launch->keeper.full_disk[0] != '\0' ? launch->keeper.full_disk : NULL;
    return now;
}

/* Whether the launch's helper will look after it from here on. PresentMon ends with the session. */
static bool goes_on(const struct launch_input *launch)
{
    return launch->has_game && !launch->game.is_over && !session_is_test(launch->wiring.options) &&
           !launch->plan.install->logger->traces;
}

static void keep_note(void *self, const struct log_event *note)
{
    const struct launch_input *launch = self;
    const bool is_of_end = note->key == doubt_info[DOUBT_SILENT_END].note_key ||
                           note->key == doubt_info[DOUBT_UNFINISHED].note_key;

    if (!is_of_end || !goes_on(launch))
        launch_keeper_note(&launch->keeper, note->key, note->text);
}

static void add_doubt(struct launch_input *launch, enum doubt_kind kind, const char *text)
{
    const struct log_event note = doubt_event(kind, text, ORIGIN_ANY);

    sink_event(&launch->wiring.sink, note);
    keep_note(launch, &note);
}

static void stop_capture(struct launch_input *launch)
{
    capture_stop(&launch->capture);
    file_close(launch->log.fd);
    launch->log.fd = -1;
}

static void finish(void *self, bool is_left)
{
    struct launch_input *launch = self;

    stop_capture(launch);
    launch->folder.hooks->finish(launch->folder.self, is_left || goes_on(launch));
    launch_keeper_try_disk(&launch->keeper);
    if (launch->game_has_failed)
        add_doubt(launch, DOUBT_GAME_FAILURE, launch->game_failure.message);
    else if (launch->capture.is_doubtful)
        add_doubt(launch, DOUBT_INCOMPLETE, launch->capture.doubt.message);
}

/* End the game, or leave it running, and say what became of it. */
static void leave_game(struct launch_input *launch, bool can_print)
{
    if (can_print && launch->game_has_failed)
        complain("%s; its output is in %s", launch->game_failure.message, launch->output_path);
    if (session_is_test(launch->wiring.options))
        game_end(&launch->game);
    else if (can_print && !launch->game.is_over)
        complain("the game goes on, as process group %" PRId64 "; \"frametail\" watches it again",
                 launch->game.processes.pid);
    game_close(&launch->game);
}

static void close_input(void *self, bool can_print)
{
    struct launch_input *launch = self;

    stop_capture(launch);
    if (launch->capture.is_doubtful && can_print)
        complain("%s", launch->capture.doubt.message);
    launch->folder.hooks->close(launch->folder.self, can_print);
    if (launch->has_game)
        leave_game(launch, can_print);
    if (goes_on(launch))
        *launch->plan.running_pid = launch->game.processes.pid;
    else if (!launch->has_game)
        launches_remove(launch->plan.folder);
    else
        launch_keeper_close(&launch->keeper);
    free(launch->rows.bytes);
    free(launch);
}

struct input input_of_launch(struct launch_plan plan)
{
    static const struct input_hooks hooks = {.open = open_input,
                                             .start = start,
                                             .tick = tick,
                                             .mark = mark,
                                             .state = state,
                                             .finish = finish,
                                             .keep_note = keep_note,
                                             .close = close_input};
    struct launch_input *launch = memory_new(1, sizeof *launch);

    launch->log.fd = -1;
    launch->plan = plan;
    launch->folder = input_of_launch_folder(plan.folder, !plan.install->logger->traces);
    launch->keeper.folder = plan.folder;
    text_join_path(launch->output_path, sizeof launch->output_path, plan.folder, GAME_OUTPUT_NAME);
    text_format(launch->advice, sizeof launch->advice,
                "Check that the game starts (its output is in %s), and %s. \"frametail doctor\" "
                "says what is in the way.",
                launch->output_path, plan.install->advice);
    text_format(launch->waiting, sizeof launch->waiting, "Waiting for the game's first frames. %s",
                launch->advice);
    return (struct input){&hooks, launch, plan.folder};
}
