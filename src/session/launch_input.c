#include "session/launch_input.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/gate/gate.h"
#include "history/launches.h"
#include "launch/game.h"
#include "launch/log_dir.h"
#include "os/file.h"
#include "session/capture_input.h"
#include "session/console.h"
#include "sources/journal.h"

#define QUIET_START_NS (5 * NS_PER_S)

struct launch_input {
    struct launch_plan plan;
    char output_path[PATH_SIZE];
    char advice[800], waiting[900];

    struct input folder;
    struct input_wiring folder_wiring;
    struct sink sink;

    struct game game;
    bool has_started, has_failed, has_new_frames;
    struct error failure; /* of the game */
};

static void on_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct launch_input *launch = context;

    launch->has_new_frames = true;
    sink_frame(&launch->sink, id, frame);
}

static void on_event(void *context, const struct log_event *event)
{
    const struct launch_input *launch = context;

    sink_event(&launch->sink, *event);
}

static bool open_input(void *self, const struct input_wiring *wiring, struct error *error)
{
    struct launch_input *launch = self;

    launch->sink = wiring->sink;
    launch->folder_wiring = *wiring;
    launch->folder_wiring.sink = (struct sink){launch, on_frame, on_event};
    return launch->folder.hooks->open(launch->folder.self, &launch->folder_wiring, error);
}

static bool start(void *self, struct error *error)
{
    struct launch_input *launch = self;
    const bool is_test = session_is_test(launch->folder_wiring.options);

    launch->has_started =
        game_start(&launch->game, launch->plan.arguments, launch->plan.folder, is_test, error);
    if (!launch->has_started)
        return false;
    metadata_send(launch->plan.notes, &launch->sink);
    return true;
}

static void tick(void *self, int64_t now_ns)
{
    struct launch_input *launch = self;

    /* Frames that were found late would seem to have outlived the process that wrote them. */
    if (game_poll(&launch->game, now_ns))
        launch->folder.hooks->look_everywhere(launch->folder.self);
    launch->folder.hooks->tick(launch->folder.self, now_ns);
    if (launch->has_new_frames)
        game_outcome_add_frames(&launch->game.outcome,
                                now_ns - (launch->plan.presentmon != NULL ? CAPTURE_DELAY_NS : 0));
    launch->has_new_frames = false;
    launch->has_failed = !game_outcome_is_good(&launch->game.outcome, launch->game.is_over, now_ns,
                                               &launch->failure);
}

static void act(void *self, enum action action, struct display_options display)
{
    const struct launch_input *launch = self;

    launch->folder.hooks->act(launch->folder.self, action, display);
}

static struct input_state state(const void *self)
{
    const struct launch_input *launch = self;
    struct input_state now = launch->folder.hooks->state(launch->folder.self);

    now.waiting = launch->waiting;
    now.quiet_start_ns = QUIET_START_NS;
    now.advice = launch->advice;
    now.ends_session = launch->game.is_over;
    now.ended_in_order |= launch->game.is_over;
    if (launch->has_failed)
        now.doubt = launch->failure.message;
    return now;
}

static void keep_note(void *self, const struct log_event *note)
{
    const struct launch_input *launch = self;
    const int journal = journal_open(launch->plan.folder);

    if (journal >= 0) {
        journal_add(journal, (struct journal_place){0}, note);
        file_close(journal);
    }
}

static void finish(void *self)
{
    const struct launch_input *launch = self;

    launch->folder.hooks->finish(launch->folder.self);
    if (!launch->has_failed)
        return;

    /* So that the launch and its recording pass no later test either. */
    const struct log_event note = {.kind = EVENT_NOTE,
                                   .key = GAME_FAILURE_NOTE,
                                   .text = launch->failure.message,
                                   .origin = ORIGIN_ANY};
    sink_event(&launch->sink, note);
    keep_note(self, &note);
}

/* End the game, or leave it running, and say what became of it. */
static void leave_game(struct launch_input *launch, bool can_print)
{
    if (can_print && launch->has_failed)
        complain("%s; its output is in %s", launch->failure.message, launch->output_path);
    if (session_is_test(launch->folder_wiring.options))
        game_end(&launch->game);
    else if (can_print && !launch->game.is_over)
        complain("the game goes on, as process group %" PRId64 "; \"frametail\" watches it again",
                 launch->game.processes.pid);
    game_close(&launch->game);
}

static void close_input(void *self, bool can_print)
{
    struct launch_input *launch = self;

    launch->folder.hooks->close(launch->folder.self, can_print);
    if (launch->has_started)
        leave_game(launch, can_print);
    else
        launches_remove(launch->plan.folder);
    free(launch);
}

struct input input_of_launch(struct launch_plan plan)
{
    static const struct input_hooks hooks = {.open = open_input,
                                             .start = start,
                                             .tick = tick,
                                             .act = act,
                                             .state = state,
                                             .finish = finish,
                                             .keep_note = keep_note,
                                             .close = close_input};
    struct launch_input *launch = memory_new(1, sizeof *launch);

    launch->plan = plan;
    launch->folder = plan.presentmon == NULL
                         ? input_of_launch_folder(plan.folder)
                         : input_of_capture((struct capture_plan){.install = plan.presentmon,
                                                                  .folder = plan.folder,
                                                                  .game = &launch->game.processes});
    text_join_path(launch->output_path, sizeof launch->output_path, plan.folder, GAME_OUTPUT_NAME);
    text_format(launch->advice, sizeof launch->advice,
                "Check that the game starts (its output is in %s), and %s. \"frametail doctor\" "
                "says what is in the way.",
                launch->output_path, plan.advice);
    text_format(launch->waiting, sizeof launch->waiting, "Waiting for the game's first frames. %s",
                launch->advice);
    return (struct input){&hooks, launch, plan.folder};
}
