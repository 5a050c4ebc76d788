#include "session/viewing.h"

#include <string.h>

#include "os/giving_way.h"
#include "session/past.h"
#include "sources/decode/scenes.h"
#include "tui/dashboard.h"
#include "tui/terminal.h"

static bool draws(const struct session *session)
{
    return !session->options->json && terminal_can_draw();
}

void viewing_prepare(struct session *session)
{
    /* A replay moves about in its log by itself. */
    if (!draws(session) || session->input.hooks->obey != NULL)
        return;
    session->past = past_new(session->monitor, session->loop.base);
    tee_add(&session->tee, past_sink(session->past));
}

/* Files can be read again, but what comes through a pipe or a socket cannot. */
static bool may_lose_frames(const struct session *session)
{
    const char *path = session->input.path;
    struct file_status status;

    if (strcmp(path, "-") == 0)
        return !session->options->looks_for_games;
    return span_starts_with(span_of(path), UDP_SCHEME) ||
           (file_status_of(path, &status) && status.kind == FILE_PIPE);
}

static bool offers_demo(const struct session *session)
{
    return session->past != NULL && session->browser->list.refusal == NULL &&
           !session->browser->is_in_charge && session->monitor->streams.count == 0 &&
           !may_lose_frames(session);
}

/* After anything that may have moved the view between the present and the past. */
static const struct playback *turn_view(const struct session *session)
{
    const struct past *past = session->past;
    const struct playback *playback =
        past != NULL ? past_playback(past) : running_input_state(session).playback;

    dashboard_turn_to(session->dashboard, past != NULL ? past_shown(past) : session->monitor,
                      playback);
    return playback;
}

static void show(void *context)
{
    const struct session *session = context;
    struct input_status status = running_status(session);

    status.playback = turn_view(session);
    if (session->past != NULL)
        status.whole = past_whole(session->past);
    else if (status.playback != NULL)
        status.whole = status.playback->whole;
    status.is_remote = status.state == STATE_STALE && !status.is_demo && !running_is_local(session);
    status.offers_demo = offers_demo(session);
    guidance_put(&session->guidance, &status);
    dashboard_show(session->dashboard, &status);
}

static void reset_figures(struct session *session)
{
    if (session_is_judged(session->options) && session->unreset == NULL) {
        session->unreset = monitor_copy(session->monitor);
        tee_add(&session->tee, monitor_sink(session->unreset));
    }
    monitor_reset(session->monitor);
    past_reset(session->past);
}

static void on_action(void *context, enum action action)
{
    struct session *session = context;
    const struct display_options display = dashboard_display(session->dashboard);

    session->browser->was_quit |= action == ACTION_QUIT;
    if (action == ACTION_DEMO && offers_demo(session))
        session->browser->wants_demo = session->browser->is_in_charge = true;
    if (action == ACTION_QUIT || session->browser->wants_demo)
        loop_stop(&session->loop);
    else if (session->past == NULL)
        session->input.hooks->act(session->input.self, action, display);
    else if (action == ACTION_RESET)
        reset_figures(session);
    else
        past_act(session->past, action, display);
    turn_view(session);
}

/* On a full machine the last read may be a second old. */
static void catch_up(void *context)
{
    const struct session *session = context;

    if (giving_way_is_on())
        session->input.hooks->tick(session->input.self, running_read_clock(session));
}

static void on_mark(void *context, const struct log_event *mark)
{
    const struct session *session = context;
    struct log_event named = *mark;
    char name[SECTION_NAME_SIZE];

    if (mark->key != NULL) {
        scene_name(name, "mark", span_of(mark->key));
        named.key = name;
    }
    session->input.hooks->mark(session->input.self, &named);
}

static void on_request(void *context, const struct request *request)
{
    struct session *session = context;
    const struct display_options display = dashboard_display(session->dashboard);

    if (browser_obey(session->browser, request))
        loop_stop(&session->loop);
    else if (request->kind != REQUEST_NONE && session->past != NULL)
        past_obey(session->past, request, display);
    else if (request->kind != REQUEST_NONE)
        session->input.hooks->obey(session->input.self, request, display);
    turn_view(session);
}

static struct sentence save_view(void *context, const struct view_options *view)
{
    const struct session *session = context;
    const struct saved_view saved = {*view, session->monitor->measure.window_ns,
                                     dashboard_display(session->dashboard).lows,
                                     session->options->is_scripted};
    struct sentence outcome = {""}, shown;
    struct error error = {"--no-config was given"};
    char path[PATH_SIZE];

    if (session->options->save_view != NULL && session->options->save_view(&saved, path, &error))
        SAY(outcome, "View saved in %s", path);
    else
        SAY(outcome, "Not saved: %s", error.message);
    text_clean(shown.text, sizeof shown.text, span_of(outcome.text));
    return shown;
}

bool viewing_start(struct session *session, struct error *error)
{
    const struct session_options *options = session->options;

    if (!draws(session))
        return true;
    session->dashboard =
        dashboard_open(session->loop.base, session->monitor,
                       (struct dashboard_options){.display = options->log.display,
                                                  .view = options->view,
                                                  .history = &session->browser->list,
                                                  .catch_up = catch_up,
                                                  .mark = on_mark,
                                                  .act = on_action,
                                                  .request = on_request,
                                                  .save_view = save_view,
                                                  .refresh = show,
                                                  .context = session},
                       error);
    if (session->dashboard != NULL)
        turn_view(session);
    return session->dashboard != NULL;
}

/* Without a dashboard, standard output may be a program's. */
static void ring_for_hitch(struct session *session)
{
    const struct snapshot snapshot = running_snapshot(session);

    if (!bell_is_due(&session->bell, &snapshot, session->monitor->now_ns) ||
        !running_input_state(session).had_new_frames)
        return;
    if (session->dashboard != NULL)
        dashboard_ring(session->dashboard);
    else if (file_is_terminal(STANDARD_ERROR))
        file_write(STANDARD_ERROR, "\a", 1);
}

/* A game that has its log open needs no advice, even if it is frozen. */
static void guide(struct session *session)
{
    const enum live_state state = running_status(session).state;
    bool is_idle = state == STATE_WAITING;

    if (session->monitor->streams.count == 0)
        guidance_diagnose(&session->guidance);
    if (state == STATE_STALE) {
        const struct snapshot snapshot = running_snapshot(session);
        const char *silence = snapshot_silence(&snapshot);

        is_idle = silence == NULL || silence == silent_game_names[GAME_EXITED];
    }
    guidance_search(&session->guidance, is_idle && !session->options->probe.is_off,
                    session->monitor->now_ns);
}

void viewing_tick(struct session *session)
{
    if (session->options->view.rings_bell)
        ring_for_hitch(session);
    if (session->dashboard == NULL)
        return;
    if (session->past != NULL)
        past_tick(session->past, session->monitor->now_ns);
    if (session->options->looks_for_games)
        guide(session);
    show(session);
}

void viewing_free(struct session *session)
{
    past_free(session->past);
    guidance_free(&session->guidance);
}
