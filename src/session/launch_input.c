/* The input that follows a new launch's folder. */
#include <inttypes.h>
#include <stdlib.h>

#include "history/launches.h"
#include "launch/game.h"
#include "launch/log_dir.h"
#include "launch/loggers/presentmon.h"
#include "os/file.h"
#include "os/trace.h"
#include "session/console.h"
#include "session/input.h"
#include "session/launch_keeper.h"
#include "sources/launch_folder.h"
#include "sources/launch_logs.h"

#define QUIET_START_NS (5 * NS_PER_S)

struct launch_input {
    struct input_hooks hooks;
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

    struct capture *capture; /* NULL unless a logger that traces is running */
    int64_t front_pid;
    bool capture_has_failed, capture_is_doubtful;
    struct error capture_failure, capture_doubt;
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
    if (!launch->plan.install->logger->traces)
        return true;
    launch->capture = capture_start(launch->plan.install, launch->plan.folder, error);
    return launch->capture != NULL;
}

static bool start(void *self, struct error *error)
{
    struct launch_input *launch = self;

    launch->has_game = game_start(&launch->game, launch->plan.command, launch->plan.folder,
                                  session_is_test(launch->wiring.options), error);
    return launch->has_game;
}

static void tick_capture(struct launch_input *launch)
{
    const int64_t front_pid = trace_front_process();

    if (!launch->has_ticked)
        capture_copy(launch->capture, launch->has_game ? &launch->game.processes : NULL);
    launch->capture_has_failed = !capture_is_well(launch->capture, &launch->capture_failure);
    if (front_pid != launch->front_pid)
        sink_event(&launch->wiring.sink,
                   (struct log_event){.kind = EVENT_FRONT, .count = (uint64_t)front_pid});
    launch->front_pid = front_pid;
}

static void tick(void *self, int64_t now_ns)
{
    struct launch_input *launch = self;

    if (!launch->has_ticked)
        metadata_send(launch->plan.notes, &launch->wiring.sink);
    if (launch->capture != NULL)
        tick_capture(launch);
    launch->has_ticked = true;
    /* Frames that were found late would seem to have outlived the process that wrote them. */
    if (launch->has_game && game_poll(&launch->game, now_ns))
        launch->folder.hooks->look_everywhere(launch->folder.self);
    launch->folder.hooks->tick(launch->folder.self, now_ns);
    launch_keeper_tick(&launch->keeper, now_ns);
    if (launch->has_new_frames)
        game_add_frames(&launch->game, now_ns - (launch->capture != NULL ? CAPTURE_DELAY_NS : 0));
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
    if (launch->capture_has_failed)
        now.failure = &launch->capture_failure;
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
    if (launch->capture == NULL)
        return;
    launch->capture_is_doubtful =
        !capture_stop(launch->capture, &launch->capture_doubt) && !launch->capture_has_failed;
    capture_free(launch->capture);
    launch->capture = NULL;
}

static void finish(void *self, bool is_left)
{
    struct launch_input *launch = self;

    stop_capture(launch);
    launch->folder.hooks->finish(launch->folder.self, is_left || goes_on(launch));
    launch_keeper_try_disk(&launch->keeper);
    if (launch->game_has_failed)
        add_doubt(launch, DOUBT_GAME_FAILURE, launch->game_failure.message);
    else if (launch->capture_is_doubtful)
        add_doubt(launch, DOUBT_INCOMPLETE, launch->capture_doubt.message);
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
    if (launch->capture_is_doubtful && can_print)
        complain("%s", launch->capture_doubt.message);
    launch->folder.hooks->close(launch->folder.self, can_print);
    if (launch->has_game)
        leave_game(launch, can_print);
    if (goes_on(launch))
        *launch->plan.running_pid = launch->game.processes.pid;
    else if (!launch->has_game && launch_logs_bytes(launch->plan.folder) == 0)
        launches_remove(launch->plan.folder);
    else
        launch_keeper_close(&launch->keeper);
    free(launch);
}

struct input input_of_launch(struct launch_plan plan)
{
    const bool starts_game = plan.command[0] != NULL;
    struct launch_input *launch = memory_new(1, sizeof *launch);

    ASSERT(starts_game || plan.install->logger->traces);
    launch->hooks = (struct input_hooks){.open = open_input,
                                         .start = starts_game ? start : NULL,
                                         .tick = tick,
                                         .mark = mark,
                                         .state = state,
                                         .finish = finish,
                                         .keep_note = keep_note,
                                         .close = close_input};
    launch->plan = plan;
    launch->folder = input_of_launch_folder(plan.folder, !plan.install->logger->traces);
    launch->keeper.folder = plan.folder;
    text_join_path(launch->output_path, sizeof launch->output_path, plan.folder, GAME_OUTPUT_NAME);
    text_format(launch->advice, sizeof launch->advice,
                "Check that the game starts (its output is in %s), and %s. \"frametail doctor\" "
                "says what is in the way.",
                launch->output_path, plan.install->advice);
    if (starts_game)
        text_format(launch->waiting, sizeof launch->waiting,
                    "Waiting for the game's first frames. %s", launch->advice);
    else
        text_format(launch->waiting, sizeof launch->waiting,
                    "%s is running. Start a game, and its frames are shown here.",
                    plan.install->logger->title);
    return (struct input){&launch->hooks, launch, plan.folder};
}
