/* A session while it runs, and how its input stands. */
#ifndef FRAMETAIL_SESSION_RUNNING_H
#define FRAMETAIL_SESSION_RUNNING_H

#include "core/bell.h"
#include "session/browser.h"
#include "session/guidance.h"
#include "session/input.h"
#include "session/loop.h"
#include "session/progress.h"
#include "sinks/annotator.h"
#include "sinks/recorder.h"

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
    struct past *past; /* NULL unless the dashboard is of a live input */
    struct guidance guidance;
    struct bell bell;
    struct progress progress; /* in place of a dashboard */
};

/* Tell its monitors the time, and return that. */
int64_t running_read_clock(const struct session *session);
struct input_state running_input_state(const struct session *session);
bool running_time_is_up(const struct session *session);
/* The monitor that has had every frame that counts in the end. */
const struct monitor *running_whole_monitor(const struct session *session);
/* Whether no more frames can count. A test goes on waiting for a game beside a compositor. */
bool running_is_over(const struct session *session);
/* How the frames of a stream's run, or of none, are coming in. */
struct input_status running_status_of(const struct session *session, const struct stream *stream);
struct input_status running_status(const struct session *session);
struct snapshot running_snapshot(const struct session *session);
/* Whether its frames come from files of this machine. */
bool running_is_local(const struct session *session);

#endif
