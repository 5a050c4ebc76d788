#include "session/session.h"

#include <math.h>
#include <string.h>

#include "core/run/log_name.h"
#include "core/sink.h"
#include "history/last_run.h"
#include "os/clock.h"
#include "output/export/prometheus.h"
#include "session/console.h"
#include "session/loop.h"
#include "session/progress.h"
#include "session/result.h"
#include "sinks/annotator.h"
#include "sinks/metrics_server.h"
#include "sinks/recorder.h"
#include "sources/loader.h"
#include "tui/dashboard.h"
#include "tui/terminal.h"

#define TICK_NS (100 * NS_PER_MS)
#define IDLE_TICK_NS (135 * NS_PER_MS)

struct session {
    const struct session_options *options;
    struct input input;
    struct browser *browser;
    struct input_wiring wiring;
    char launched[NAME_SIZE]; /* the program whose launch's folder is read, or empty */
    struct last_run *last_run;
    struct loop loop;
    int64_t started_ns;
    int64_t ended_ns; /* when the input ended in order; 0 while it goes on */

    struct tee tee;
    struct debug_sink debug;
    struct annotator annotator; /* leads to the recorder */
    struct monitor *monitor;
    /* These four are NULL when not in use. The first goes on with a test whose picture is reset. */
    struct monitor *unreset;
    struct recorder *recorder;
    struct metrics_server *metrics_server;
    struct dashboard *dashboard;
    struct progress progress; /* in place of a dashboard */
};

static struct input_state input_state(const struct session *session)
{
    return session->input.hooks->state(session->input.self);
}

static bool time_is_up(const struct session *session)
{
    return session->options->duration_ns > 0 &&
           session->monitor->now_ns - session->started_ns >= session->options->duration_ns;
}

/* The monitor that has had every frame that counts in the end. */
static const struct monitor *whole_monitor(const struct session *session)
{
    return session->unreset != NULL ? session->unreset : session->monitor;
}

/* Whether no more frames can count. A test goes on waiting for a game beside a compositor. */
static bool input_is_over(const struct session *session)
{
    const struct stream *game = monitor_game(whole_monitor(session));
    const int64_t until_ns = session->monitor->measure.until_ns;
    const struct input_state state = input_state(session);

    if (state.has_ended)
        return true;
    return state.is_live && game != NULL && until_ns > 0 && game->run->axis.now_ns >= until_ns &&
           (!game->is_background || session->options->log.process != NULL ||
            !session_is_judged(session->options));
}

/* How the frames of a stream's run, or of none, are coming in. */
static struct input_status status_of(const struct session *session, const struct stream *stream)
{
    const struct input_state state = input_state(session);
    const bool has_frames = stream != NULL && stream->run->kept_rows > 0;
    struct input_status status = {
        .state = has_frames ? STATE_LIVE : STATE_WAITING,
        .age_s = NAN,
        .label = state.label,
        .waiting = state.waiting,
        .trouble = session->recorder != NULL ? recorder_failure(session->recorder) : NULL,
        .probe_notice = state.probe_notice,
        .is_demo = state.is_demo,
        .playback = state.playback,
    };

    status.is_recording = session->recorder != NULL && status.trouble == NULL;
    if (has_frames) {
        const int64_t age_ns =
            MAX(session->monitor->now_ns - MIN(stream->activity.arrived_ns, state.written_ns), 0);

        status.age_s = ns_to_s(age_ns);
        status.last_frame_date_s = clock_date_before(age_ns);
        if (state.is_live && age_ns > STALE_AFTER_NS)
            status.state = STATE_STALE;
    }
    if (input_is_over(session))
        status.state = STATE_ENDED;
    return status;
}

static struct input_status followed_status(const struct session *session)
{
    return status_of(session, monitor_followed(session->monitor));
}

static struct snapshot followed_snapshot(const struct session *session)
{
    return snapshot_of_followed(session->monitor, session->options->log.display);
}

static void show(void *context)
{
    const struct session *session = context;
    const struct input_status status = followed_status(session);

    dashboard_show(session->dashboard, &status);
}

static void reset_figures(struct session *session)
{
    if (session_is_judged(session->options) && session->unreset == NULL) {
        session->unreset = monitor_copy(session->monitor);
        tee_add(&session->tee, monitor_sink(session->unreset));
    }
    monitor_reset(session->monitor);
}

static void on_action(void *context, enum action action)
{
    struct session *session = context;

    session->browser->was_quit |= action == ACTION_QUIT;
    if (action == ACTION_QUIT)
        loop_stop(&session->loop);
    else if (action == ACTION_RESET && input_state(session).is_live)
        reset_figures(session);
    else if (session->input.hooks->act != NULL)
        session->input.hooks->act(session->input.self, action,
                                  dashboard_display(session->dashboard));
}

static void on_mark(void *context, const struct log_event *mark)
{
    const struct session *session = context;

    session->input.hooks->mark(session->input.self, mark);
}

static void on_request(void *context, const struct request *request)
{
    struct session *session = context;

    if (browser_obey(session->browser, request))
        loop_stop(&session->loop);
    else if (request->kind != REQUEST_NONE && session->input.hooks->obey != NULL)
        session->input.hooks->obey(session->input.self, request,
                                   dashboard_display(session->dashboard));
}

static void write_metrics(void *context, FILE *out)
{
    const struct snapshot snapshot = followed_snapshot(context);
    const struct input_status status = followed_status(context);

    prometheus_write(out, &snapshot, status.state, status.age_s);
}

static int64_t read_clock(struct session *session)
{
    session->monitor->now_ns = clock_now_ns();
    if (session->unreset != NULL)
        session->unreset->now_ns = session->monitor->now_ns;
    return session->monitor->now_ns;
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

    const struct input_state state = input_state(session);
    if (state.is_live && input_is_over(session))
        monitor_follow_game(session->monitor);
    else if (state.is_live)
        monitor_tick(session->monitor);
    read_last_run(session, &state);
    if (!state.ended_in_order && !input_is_over(session))
        session->ended_ns = 0;
    else if (session->ended_ns == 0)
        session->ended_ns = session->monitor->now_ns;
    if (state.ends_session || state.failure != NULL || time_is_up(session))
        return false;
    /* The last picture stays up, if there is one. */
    return !input_is_over(session) ||
           (session->dashboard != NULL && session->monitor->streams.count > 0);
}

static void print_progress(struct session *session, const struct input_status *status)
{
    const int64_t elapsed_ns = session->monitor->now_ns - session->started_ns;

    progress_print_news(&session->progress, status,
                        session->monitor->streams.count == 0 &&
                            elapsed_ns >= input_state(session).quiet_start_ns);
    if (elapsed_ns >= session->progress.next_line_ns) {
        const struct snapshot snapshot = followed_snapshot(session);

        progress_print_line(&session->progress, &snapshot, status, elapsed_ns);
    }
    if (!console_flush())
        loop_stop(&session->loop);
}

static void on_tick(void *context)
{
    struct session *session = context;
    const int64_t now_ns = read_clock(session);

    if (!poll_input(session)) {
        loop_stop(&session->loop);
        return;
    }

    const struct input_status status = followed_status(session);
    int64_t next_ns = now_ns + (status.state == STATE_LIVE ? TICK_NS : IDLE_TICK_NS);
    if (browser_tick(session->browser))
        next_ns = now_ns;
    if (session->dashboard != NULL) {
        dashboard_show(session->dashboard, &status);
    } else {
        print_progress(session, &status);
        next_ns = MIN(next_ns, session->started_ns + session->progress.next_line_ns);
    }
    if (session->options->duration_ns > 0)
        next_ns = MIN(next_ns, session->started_ns + session->options->duration_ns);
    loop_tick_in(&session->loop, input_state(session).is_busy ? 0 : next_ns - now_ns);
}

static bool start_metrics_server(struct session *session, struct error *error)
{
    if (session->options->metrics_address == NULL)
        return true;
    session->metrics_server = metrics_server_open(
        session->loop.base, session->options->metrics_address, write_metrics, session, error);
    return session->metrics_server != NULL;
}

static bool is_on_disk(const char *path)
{
    return strcmp(path, "-") != 0 && (file_is(path, FILE_REGULAR) || file_is(path, FILE_FOLDER));
}

static bool input_is_local(void *context)
{
    const struct session *session = context;
    const struct input_state state = input_state(session);

    return !state.is_demo && (is_on_disk(session->input.path) || is_on_disk(state.label));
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

static bool start_dashboard(struct session *session, struct error *error)
{
    const struct session_options *options = session->options;

    if (options->json || !terminal_can_draw())
        return true;
    session->dashboard =
        dashboard_open(session->loop.base, session->monitor,
                       (struct dashboard_options){.display = options->log.display,
                                                  .view = options->view,
                                                  .playback = input_state(session).playback,
                                                  .history = &session->browser->list,
                                                  .mark = on_mark,
                                                  .act = on_action,
                                                  .request = on_request,
                                                  .refresh = show,
                                                  .context = session},
                       error);
    return session->dashboard != NULL;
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
    if (!input->hooks->open(input->self, &session->wiring, error) ||
        !start_metrics_server(session, error) || !start_recorder(session, error))
        return false;
    session->monitor->following.is_live = input_state(session).is_live;
    metadata_send(&session->options->notes, &session->wiring.sink);
    return (input->hooks->start == NULL || input->hooks->start(input->self, error)) &&
           start_dashboard(session, error);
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

    if (time_is_up(session))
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
    const struct monitor *monitor = whole_monitor(session);
    struct session_end end = {
        .options = session->options,
        .snapshot = snapshot_of_game(monitor, display),
        .last_run = session->last_run,
        .status = status_of(session, monitor_game(monitor)),
        .input = input_state(session),
        .can_print = can_print,
    };

    end.snapshot.course = (struct course){
        .duration_ns = session->options->duration_ns,
        .is_live = end.input.is_live,
        .had_new_frames = end.input.had_new_frames,
        .time_is_up = time_is_up(session),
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
    session.started_ns = read_clock(&session);

    const bool has_started = start(&session, &error);
    if (has_started) {
        loop_run(&session.loop);
        read_clock(&session);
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
    if (has_started && (!browser->is_in_charge || input_state(&session).failure != NULL))
        console_finish(print_conclusion, &conclusion);

    enum status status = has_started ? conclusion.status : complain_unusable(&error);
    if (!is_recorded)
        status = can_print && !session.progress.said_trouble ? complain_unusable(&recording_error)
                                                             : STATUS_UNUSABLE;
    input.hooks->close(input.self, can_print);
    last_run_free(session.last_run);
    metrics_server_free(session.metrics_server);
    monitor_free(session.unreset);
    annotator_free(&session.annotator);
    monitor_free(session.monitor);
    loop_close(&session.loop);
    return status;
}
