/* The input that traces every program, and gives each game a launch of its own. */
#include <stdlib.h>

#include "core/run/process_name.h"
#include "history/launches.h"
#include "launch/capture/capture.h"
#include "launch/capture/game_sorter.h"
#include "os/clock.h"
#include "os/thread.h"
#include "os/trace.h"
#include "session/console.h"
#include "session/input.h"
#include "session/launch_keeper.h"

/* It has the windows of the Store's games. */
#define WINDOW_HOST "ApplicationFrameHost"

struct game_launch {
    char folder[PATH_SIZE];
    char program[NAME_SIZE], local_name[NAME_SIZE]; /* as the rows and as the system call it */
    struct directory_use use;
    struct capture_log log;
    int64_t silent_ns; /* for which its game was seen to run after its last row */
    bool has_ended;    /* the capture's thread has let go of it */
    /* The loop's own: */
    bool is_followed, is_closed;
    struct launch_keeper keeper;
};

struct tracing_input {
    struct tracing_plan plan;
    const struct input_wiring *wiring;
    struct input logs;
    struct capture capture;
    struct messages pruned;  /* they wait until the dashboard has closed */
    struct strings programs; /* that have had a launch */
    const char *full_disk;
    char waiting[300 + 2 * NAME_SIZE];

    /* The capture's thread's own: */
    struct game_sorter sorter;
    struct local_names names;
    int64_t front_pid, looked_ns;

    /* Held only for a moment, so that the capture never waits for the loop. */
    struct mutex *mutex;
    struct game_launch **launches;
    size_t count, capacity;
    char passed_over[NAME_SIZE];
};

static struct game_launch *begin_launch(struct tracing_input *tracing,
                                        const struct sorted_program *program, struct error *error)
{
    struct game_launch *launch = memory_new(1, sizeof *launch);

    if (!tracing->plan.begin_launch(tracing->plan.context, program->name, launch->folder,
                                    &launch->use, error)) {
        free(launch);
        return NULL;
    }
    if (!capture_log_create(&launch->log, launch->folder, error)) {
        launches_remove(launch->folder);
        free(launch);
        return NULL;
    }
    text_format(launch->program, NAME_SIZE, "%s", program->name);
    text_format(launch->local_name, NAME_SIZE, "%s",
                local_name_of(&tracing->names, program->pid, clock_now_ns()));
    launch->keeper.folder = launch->folder;
    launch_keeper_begin(launch->folder, &tracing->wiring->options->log.measure);
    mutex_lock(tracing->mutex);
    tracing->launches = memory_grow(tracing->launches, tracing->count, &tracing->capacity,
                                    sizeof(struct game_launch *));
    tracing->launches[tracing->count++] = launch;
    mutex_unlock(tracing->mutex);
    return launch;
}

/* A game that is minimised or loading presents nothing, and keeps its launch. */
static void end_launches_of_exited_games(struct tracing_input *tracing, int64_t now_ns)
{
    if (now_ns - tracing->looked_ns < STALE_AFTER_NS)
        return;
    tracing->looked_ns = now_ns;
    for (size_t i = tracing->sorter.count; i-- > 0;) {
        struct sorted_program *program = &tracing->sorter.programs[i];
        struct game_launch *launch = program->launch;

        if (launch == NULL || now_ns - program->row_ns < STALE_AFTER_NS)
            continue;
        if (local_process_runs(program->pid, launch->local_name)) {
            launch->silent_ns = now_ns - program->row_ns;
            continue;
        }
        game_sorter_forget(&tracing->sorter, program);
        mutex_lock(tracing->mutex);
        launch->has_ended = true;
        mutex_unlock(tracing->mutex);
    }
}

/* For a moment between two windows, none is in front. */
static int64_t find_front(struct tracing_input *tracing, int64_t now_ns)
{
    const int64_t pid = trace_front_process();

    if (pid != 0)
        tracing->front_pid =
            process_name_is(local_name_of(&tracing->names, pid, now_ns), WINDOW_HOST) ? 0 : pid;
    return tracing->front_pid;
}

/* On the capture's thread. */
static bool keep_rows(void *self, struct span lines, struct error *error)
{
    struct tracing_input *tracing = self;
    const int64_t now_ns = clock_now_ns();

    game_sorter_add(&tracing->sorter, lines, find_front(tracing, now_ns), now_ns);
    for (size_t i = 0; i < tracing->sorter.count; i++) {
        struct sorted_program *program = &tracing->sorter.programs[i];

        if (!program->is_game)
            continue;
        if (program->launch == NULL)
            program->launch = begin_launch(tracing, program, error);

        struct game_launch *launch = program->launch;
        if (launch != NULL && program->rows.length > 0)
            launch->silent_ns = 0;
        if (launch == NULL || !capture_log_write(&launch->log, &program->rows, error))
            return false;
    }
    end_launches_of_exited_games(tracing, now_ns);

    const char *passed_over = game_sorter_passed_over(&tracing->sorter, now_ns);
    mutex_lock(tracing->mutex);
    text_format(tracing->passed_over, sizeof tracing->passed_over, "%s",
                passed_over != NULL ? passed_over : "");
    mutex_unlock(tracing->mutex);
    return true;
}

/* NULL past the last. */
static struct game_launch *launch_at(const struct tracing_input *tracing, size_t index,
                                     bool *has_ended)
{
    mutex_lock(tracing->mutex);

    struct game_launch *launch = index < tracing->count ? tracing->launches[index] : NULL;
    *has_ended = launch != NULL && launch->has_ended;
    mutex_unlock(tracing->mutex);
    return launch;
}

static bool open_input(void *self, const struct input_wiring *wiring, struct error *error)
{
    struct tracing_input *tracing = self;

    tracing->wiring = wiring;
    tracing->sorter.wanted = wiring->options->log.process;
    tracing->sorter.takes_all =
        session_is_test(wiring->options) || session_is_judged(wiring->options);
    return tracing->logs.hooks->open(tracing->logs.self, wiring, error) &&
           capture_start(&tracing->capture, tracing->plan.install, error);
}

/* No log shows that its game hung, so a later gate needs a note of it. */
static void close_launch(struct game_launch *launch)
{
    char doubt[NOTE_TEXT_SIZE];

    text_format(doubt, sizeof doubt,
                "the game went on for at least %.1f s after its last frame, as when it hangs",
                ns_to_s(launch->silent_ns));
    if (launch->has_ended && launch->silent_ns > 0)
        launch_keeper_note(&launch->keeper, doubt_info[DOUBT_SILENT_END].note_key, doubt);
    file_close(launch->log.fd);
    launch_keeper_close(&launch->keeper);
    directory_end_use(launch->use);
    launch->is_closed = true;
}

/* A session joins a game's launches into one run, and nobody has seen how the first one ended. */
static void follow(struct tracing_input *tracing, struct game_launch *launch)
{
    if (launch->is_followed)
        return;
    launch->is_followed = true;
    input_add_log(tracing->logs, launch->log.path);
    if (strings_find(&tracing->programs, launch->program) == tracing->programs.count)
        strings_add(&tracing->programs, launch->program);
    else if (session_is_judged(tracing->wiring->options))
        sink_event(&tracing->wiring->sink,
                   doubt_event(DOUBT_GAME_FAILURE,
                               "a program began again during the test, as after a crash",
                               ORIGIN_ANY));
}

static void look_after(struct tracing_input *tracing, struct game_launch *launch, bool has_ended,
                       int64_t now_ns)
{
    if (has_ended && launch->is_followed && input_end_log(tracing->logs, launch->log.path)) {
        close_launch(launch);
        launches_prune(tracing->plan.log_dir, tracing->plan.keep_bytes, &tracing->pruned);
        return;
    }
    follow(tracing, launch);
    launch_keeper_tick(&launch->keeper, now_ns);
    if (launch->keeper.full_disk[0] != '\0')
        tracing->full_disk = launch->keeper.full_disk;
}

static void describe_waiting(struct tracing_input *tracing)
{
    text_format(tracing->waiting, sizeof tracing->waiting,
                "%s is running. Start a game, and its frames are shown here.",
                tracing->plan.install->logger->title);
    mutex_lock(tracing->mutex);
    if (tracing->passed_over[0] != '\0' && tracing->sorter.wanted == NULL)
        text_append(tracing->waiting, sizeof tracing->waiting,
                    " If %s is the game, bring its window to the front, or name it with --process.",
                    tracing->passed_over);
    mutex_unlock(tracing->mutex);
}

static void tick(void *self, int64_t now_ns)
{
    struct tracing_input *tracing = self;
    struct game_launch *launch = NULL;
    bool has_ended = false;

    capture_tick(&tracing->capture, (struct row_keeper){tracing, keep_rows},
                 &tracing->wiring->sink);
    for (size_t i = 0; (launch = launch_at(tracing, i, &has_ended)) != NULL; i++)
        if (!launch->is_closed)
            look_after(tracing, launch, has_ended, now_ns);
    tracing->logs.hooks->tick(tracing->logs.self, now_ns);
    describe_waiting(tracing);
}

static void mark(void *self, const struct log_event *event)
{
    const struct tracing_input *tracing = self;

    tracing->logs.hooks->mark(tracing->logs.self, event);
}

static struct input_state state(const void *self)
{
    const struct tracing_input *tracing = self;
    struct input_state now = tracing->logs.hooks->state(tracing->logs.self);

    now.waiting = tracing->waiting;
    now.full_disk = tracing->full_disk;
    if (tracing->capture.has_failed)
        now.failure = &tracing->capture.failure;
    return now;
}

/* A doubt at the end of a session is of its game, whose log is the one on show. */
static void keep_note(void *self, const struct log_event *note)
{
    const struct tracing_input *tracing = self;

    for (size_t i = 0; i < tracing->count; i++)
        if (strcmp(tracing->launches[i]->log.path, state(tracing).label) == 0)
            launch_keeper_note(&tracing->launches[i]->keeper, note->key, note->text);
}

/* PresentMon tells of lost frames only when it stops, and does not say whose they were. */
static void finish(void *self, bool goes_on)
{
    struct tracing_input *tracing = self;

    capture_stop(&tracing->capture);
    for (size_t i = 0; i < tracing->count; i++)
        follow(tracing, tracing->launches[i]);
    tracing->logs.hooks->finish(tracing->logs.self, goes_on);
    if (!tracing->capture.is_doubtful)
        return;

    const struct log_event note =
        doubt_event(DOUBT_INCOMPLETE, tracing->capture.doubt.message, ORIGIN_ANY);
    sink_event(&tracing->wiring->sink, note);
    for (size_t i = 0; i < tracing->count; i++)
        launch_keeper_note(&tracing->launches[i]->keeper, note.key, note.text);
}

static void close_input(void *self, bool can_print)
{
    struct tracing_input *tracing = self;

    capture_stop(&tracing->capture);
    if (tracing->capture.is_doubtful && can_print)
        complain("%s", tracing->capture.doubt.message);
    tracing->logs.hooks->close(tracing->logs.self, can_print);
    for (size_t i = 0; i < tracing->count; i++) {
        if (!tracing->launches[i]->is_closed)
            close_launch(tracing->launches[i]);
        free(tracing->launches[i]);
    }
    for (size_t i = 0; can_print && i < tracing->pruned.count; i++)
        complain("%s", tracing->pruned.items[i].text);
    messages_free(&tracing->pruned);
    strings_free(&tracing->programs);
    game_sorter_free(&tracing->sorter);
    mutex_free(tracing->mutex);
    free(tracing->launches);
    free(tracing);
}

struct input input_of_tracing(struct tracing_plan plan)
{
    static const struct input_hooks hooks = {.open = open_input,
                                             .tick = tick,
                                             .mark = mark,
                                             .state = state,
                                             .finish = finish,
                                             .keep_note = keep_note,
                                             .close = close_input};
    struct tracing_input *tracing = memory_new(1, sizeof *tracing);

    tracing->plan = plan;
    tracing->logs = input_of_listed_logs(plan.install->logger->title);
    tracing->mutex = mutex_new();
    describe_waiting(tracing);
    return (struct input){&hooks, tracing, plan.log_dir};
}
