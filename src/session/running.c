#include "session/running.h"

#include <math.h>
#include <string.h>

#include "os/clock.h"

int64_t running_read_clock(const struct session *session)
{
    session->monitor->now_ns = clock_now_ns();
    if (session->unreset != NULL)
        session->unreset->now_ns = session->monitor->now_ns;
    return session->monitor->now_ns;
}

struct input_state running_input_state(const struct session *session)
{
    return session->input.hooks->state(session->input.self);
}

bool running_time_is_up(const struct session *session)
{
    return session->options->duration_ns > 0 &&
           session->monitor->now_ns - session->started_ns >= session->options->duration_ns;
}

const struct monitor *running_whole_monitor(const struct session *session)
{
    return session->unreset != NULL ? session->unreset : session->monitor;
}

bool running_is_over(const struct session *session)
{
    const struct stream *game = monitor_game(running_whole_monitor(session));
    const int64_t until_ns = session->monitor->measure.until_ns;
    const struct input_state state = running_input_state(session);

    if (state.has_ended)
        return true;
    return state.is_live && game != NULL && until_ns > 0 && game->run->axis.now_ns >= until_ns &&
           (!game->is_background || session->options->log.process != NULL ||
            !session_is_judged(session->options));
}

struct input_status running_status_of(const struct session *session, const struct stream *stream)
{
    const struct input_state state = running_input_state(session);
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
    if (running_is_over(session))
        status.state = STATE_ENDED;
    return status;
}

struct input_status running_status(const struct session *session)
{
    return running_status_of(session, monitor_followed(session->monitor));
}

struct snapshot running_snapshot(const struct session *session)
{
    return snapshot_of_followed(session->monitor, session->options->log.display);
}

static bool is_on_disk(const char *path)
{
    return strcmp(path, "-") != 0 && (file_is(path, FILE_REGULAR) || file_is(path, FILE_FOLDER));
}

bool running_is_local(const struct session *session)
{
    const struct input_state state = running_input_state(session);

    return !state.is_demo && (is_on_disk(session->input.path) || is_on_disk(state.label));
}
