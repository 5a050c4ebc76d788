#include "session/session.h"

#include "core/run/log_name.h"
#include "history/last_run.h"
#include "os/clock.h"
#include "os/giving_way.h"
#include "output/export/prometheus.h"
#include "session/console.h"
#include "session/result.h"
#include "session/viewing.h"
#include "sinks/metrics_server.h"
#include "sinks/recorder.h"
#include "sources/loader.h"
#include "tui/dashboard.h"

#define TICK_NS (100 * NS_PER_MS)
#define SPARING_TICK_NS NS_PER_S /* too seldom for causes, but not for the loads */
#define IDLE_TICK_NS (135 * NS_PER_MS)

static void write_metrics(void *context, FILE *out)
{
    const struct snapshot snapshot = running_snapshot(context);
    const struct input_status status = running_status(context);

    prometheus_write(out, &snapshot, status.state, status.age_s);
}

static void read_last_run(const struct session *session, const struct input_state *state)
{
    const struct stream *followed = monitor_followed(session->monitor);

    if (state->is_live && !session->options->json && followed != NULL)
        last_run_read_on(session->last_run, state->label, followed->id.process);
}

/* Take in what has come, and say whether the session goes on. */
static bool poll_input(struct session *session)
{
    session->input.hooks->tick(session->input.self, session->monitor->now_ns);
    if (session->recorder != NULL)
        recorder_flush(session->recorder);

    const struct input_state state = running_input_state(session);
    if (state.is_live && running_is_over(session))
        monitor_follow_game(session->monitor);
    else if (state.is_live)
        monitor_tick(session->monitor);
    read_last_run(session, &state);
    if (!state.ended_in_order && !running_is_over(session))
        session->ended_ns = 0;
    else if (session->ended_ns == 0)
        session->ended_ns = session->monitor->now_ns;
    if (state.ends_session || state.failure != NULL || running_time_is_up(session))
        return false;
    /* The last picture stays up, if there is one. */
    return !running_is_over(session) ||
           (session->dashboard != NULL && session->monitor->streams.count > 0);
}

static void print_progress(struct session *session, const struct input_status *status)
{
    const int64_t elapsed_ns = session->monitor->now_ns - session->started_ns;

    progress_print_news(&session->progress, status,
                        session->monitor->streams.count == 0 &&
                            elapsed_ns >= running_input_state(session).quiet_start_ns);
    if (elapsed_ns >= session->progress.next_line_ns) {
        const struct snapshot snapshot = running_snapshot(session);

        progress_print_line(&session->progress, &snapshot, status, elapsed_ns);
    }
    if (!console_flush())
        loop_stop(&session->loop);
}

static int64_t tick_ns(const struct session *session, enum live_state state)
{
    if (state != STATE_LIVE)
        return IDLE_TICK_NS;
    /* A test goes by when its frames arrive. */
    if (!giving_way_is_on() || session_is_judged(session->options))
        return TICK_NS;
    return running_input_state(session).is_given_causes ? SPARING_TICK_NS : TICK_NS;
}

static void on_tick(void *context)
{
    struct session *session = context;
    const int64_t now_ns = running_read_clock(session);

    if (!poll_input(session)) {
        loop_stop(&session->loop);
        return;
    }

    const struct input_status status = running_status(session);
    int64_t next_ns = now_ns + tick_ns(session, status.state);
    if (browser_tick(session->browser))
        next_ns = now_ns;
    viewing_tick(session);
    if (session->dashboard == NULL) {
        print_progress(session, &status);
        next_ns = MIN(next_ns, session->started_ns + session->progress.next_line_ns);
    }
    if (session->options->duration_ns > 0)
        next_ns = MIN(next_ns, session->started_ns + session->options->duration_ns);
    if (running_input_state(session).is_busy)
        next_ns = now_ns;
    loop_tick_in(&session->loop, MAX(next_ns - clock_now_ns(), 0));
}

static bool start_metrics_server(struct session *session, struct error *error)
{
    if (session->options->metrics_address == NULL)
        return true;
    session->metrics_server = metrics_server_open(
        session->loop.base, session->options->metrics_address, write_metrics, session, error);
    return session->metrics_server != NULL;
}

static bool input_is_local(void *session)
{
    return running_is_local(session);
}

static bool start_recorder(struct session *session, struct error *error)
{
    const char *path = session->options->record_path;

    if (path == NULL)
        return true;
    if (path_is_file(session->input.path, STANDARD_INPUT, path))
        return error_set(
            error,
            "%s: --record names the log that is being read; give the recording a name of its own",
            path);

    session->recorder = recorder_open(session->loop.base, path, session->options->force, error);
    if (session->recorder == NULL)
        return false;
    session->annotator = (struct annotator){.out = recorder_sink(session->recorder),
                                            .measure = &session->monitor->measure,
                                            .is_local = input_is_local,
                                            .context = session};
    tee_add(&session->tee, annotator_sink(&session->annotator));
    return true;
}

/* What is likeliest to fail comes first, so that a failure leaves no file and no game behind. */
static bool start(struct session *session, struct error *error)
{
    const struct input *input = &session->input;
    char inside[PATH_SIZE];

    text_join_path(inside, sizeof inside, input->path, "log");
    log_name_program(inside, session->launched);
    session->monitor->launched = session->launched[0] != '\0' ? session->launched : NULL;
    session->wiring = (struct input_wiring){session->options, session->loop.base,
                                            tee_sink(&session->tee), session->monitor};
    tee_add(&session->tee, monitor_sink(session->monitor));
    tee_add(&session->tee, debug_sink_of(&session->debug));
    viewing_prepare(session);
    if (!input->hooks->open(input->self, &session->wiring, error) ||
        !start_metrics_server(session, error) || !start_recorder(session, error))
        return false;
    session->monitor->following.is_live = running_input_state(session).is_live;
    metadata_send(&session->options->notes, &session->wiring.sink);
    return (input->hooks->start == NULL || input->hooks->start(input->self, error)) &&
           viewing_start(session, error);
}

/*
 * When the frames were due to stop. Someone who only watches a log may stay long after the game has
 * ended, so there the silence counts only if the probe still sees the game.
 */
static int64_t find_end_ns(const struct session *session, const struct session_end *end)
{
    const struct session_options *options = session->options;
    const struct load_history *loads = end->snapshot.loads;
    const enum game_state game = loads != NULL ? load_history_at(loads, 0)->state : GAME_UNKNOWN;

    if (running_time_is_up(session))
        return session->monitor->now_ns;
    if (session->ended_ns > 0)
        return end->input.ended_ns > 0 ? end->input.ended_ns : session->ended_ns;
    if (session_is_judged(options) || options->duration_ns > 0 || game == GAME_RUNNING ||
        game == GAME_SUSPENDED)
        return session->monitor->now_ns;
    return end->snapshot.activity.arrived_ns;
}

static struct session_end end_of(const struct session *session, struct display_options display,
                                 bool can_print)
{
    const struct monitor *monitor = running_whole_monitor(session);
    struct session_end end = {
        .options = session->options,
        .snapshot = snapshot_of_game(monitor, display),
        .last_run = session->last_run,
        .status = running_status_of(session, monitor_game(monitor)),
        .input = running_input_state(session),
        .can_print = can_print,
    };

    end.snapshot.course = (struct course){
        .duration_ns = session->options->duration_ns,
        .is_live = end.input.is_live,
        .had_new_frames = end.input.had_new_frames,
        .time_is_up = running_time_is_up(session),
        .was_interrupted = session->loop.was_interrupted && end.input.game_goes_on &&
                           (session->loop.was_killed || session_is_judged(session->options)),
        .ended_in_order = end.status.state == STATE_ENDED || end.input.ended_in_order,
        .game_is_gone = end.input.ended_pid != 0,
        .seen_pid = end.input.ended_pid,
        .ended_ns = find_end_ns(session, &end),
        .written_ns = end.input.written_ns,
        .why_no_frames = end.input.why_no_frames,
    };
    return end;
}

/* No log shows that its game hung or left early, so a later gate on the run needs notes of it. */
static void store_doubts(const struct session *session)
{
    const struct session_end end = end_of(session, session->options->log.display, false);
    const struct completeness completeness = completeness_of(&end.snapshot);

    if (end.input.full_disk != NULL)
        sink_event(&session->wiring.sink,
                   doubt_event(DOUBT_FULL_DISK, end.input.full_disk, ORIGIN_ANY));
    for (size_t i = 0; end.input.is_live && i < completeness.count; i++) {
        const struct doubt *doubt = &completeness.doubts[i];
        const struct log_event note = {
            .kind = EVENT_NOTE, .key = doubt->note_key, .text = doubt->text, .origin = ORIGIN_ANY};

        /* Of several doubts under one key, the first is stored. */
        if (note.key == NULL || metadata_find(end.snapshot.log.notes, ORIGIN_ANY, note.key) != NULL)
            continue;
        sink_event(&session->wiring.sink, note);
        if (session->input.hooks->keep_note != NULL)
            session->input.hooks->keep_note(session->input.self, &note);
    }
}

/* The last words of a session that has started. */
struct conclusion {
    const struct session *session;
    struct display_options display;
    bool can_print;
    enum status status;
};

static void print_conclusion(void *context)
{
    struct conclusion *conclusion = context;
    struct session_end end =
        end_of(conclusion->session, conclusion->display, conclusion->can_print);

    conclusion->status = result_conclude(&end);
}

enum status session_run_one(const struct session_options *options, struct input input,
                            struct browser *browser)
{
    struct session session = {.options = options,
                              .input = input,
                              .browser = browser,
                              .last_run = last_run_new(&options->log),
                              .monitor = monitor_new(&options->log.measure, options->log.process),
                              .progress = progress_start(options->interval_ns, options->json)};
    struct error error, recording_error;

    loop_open(&session.loop, on_tick, &session);
    console_stop_waiting();
    session.started_ns = running_read_clock(&session);

    const bool has_started = start(&session, &error);
    if (has_started) {
        loop_run(&session.loop);
        running_read_clock(&session);
        if (input.hooks->finish != NULL)
            input.hooks->finish(input.self, false);
        store_doubts(&session);
    }

    /* Files are finished before the terminal is touched, since that may be stalled. */
    const bool is_recorded =
        session.recorder == NULL || recorder_close(session.recorder, &recording_error);
    session.recorder = NULL;

    const struct display_options display = session.dashboard != NULL && options->gate.count == 0
                                               ? dashboard_display(session.dashboard)
                                               : options->log.display;
    const bool can_print = session.dashboard == NULL || dashboard_close(session.dashboard);
    struct conclusion conclusion = {&session, display, can_print, STATUS_OK};
    if (has_started && (!browser->is_in_charge || running_input_state(&session).failure != NULL))
        console_finish(print_conclusion, &conclusion);

    enum status status = has_started ? conclusion.status : complain_unusable(&error);
    if (!is_recorded)
        status = can_print && !session.progress.said_trouble ? complain_unusable(&recording_error)
                                                             : STATUS_UNUSABLE;
    input.hooks->close(input.self, can_print);
    viewing_free(&session);
    last_run_free(session.last_run);
    metrics_server_free(session.metrics_server);
    monitor_free(session.unreset);
    annotator_free(&session.annotator);
    monitor_free(session.monitor);
    loop_close(&session.loop);
    return status;
}
