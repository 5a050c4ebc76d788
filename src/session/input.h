/* Where a session's frames come from: a live source, a replay, or a game that it starts. */
#ifndef FRAMETAIL_SESSION_INPUT_H
#define FRAMETAIL_SESSION_INPUT_H

#include <event2/event.h>

#include "core/input_status.h"
#include "launch/loggers/logger.h"
#include "os/directory.h"
#include "session/options.h"
#include "tui/keys.h"
#include "tui/request.h"

/* What an input is joined to. All of it outlives the input. */
struct input_wiring {
    const struct session_options *options;
    struct event_base *base;
    struct sink sink;
    struct monitor *monitor; /* the sink leads to it; only a replay, to seek, writes into it */
};

/* How an input stands. Its texts hold until the next call of a hook. Most may be NULL or false. */
struct input_state {
    const char *label;      /* what is being read */
    const char *waiting;    /* what is awaited, and how to bring it about */
    int64_t quiet_start_ns; /* how long that goes without saying */
    const char *advice;     /* what to check if it ends without frames, which is then a fault */
    const struct error *failure;
    bool failed_for_no_frames; /* and for no other reason */
    bool has_ended;            /* no more frames can come; the last picture may stay up */
    bool ends_session;
    bool ended_in_order;   /* and not because something hung */
    bool is_busy;          /* it wants the next tick at once */
    bool is_live;          /* frames come as they are made, so silence means something */
    int64_t written_ns;    /* no frame is newer than this; INT64_MAX if that is not known */
    int64_t ended_ns;      /* when its game ended, if it knows that; else 0 */
    int64_t ended_pid;     /* that game's first process then */
    bool had_new_frames;   /* and not only those that a log held before */
    bool game_goes_on;     /* the one that it started */
    const char *full_disk; /* what is said of a disk that filled under its logs */
    const char *why_no_frames;
    const char *probe_notice;
    bool is_given_causes; /* by the helper of a launch, so its own probe may sample less often */
    bool is_demo;
    const struct playback *playback;
};

struct input_hooks {
    /* No frame comes before the first tick. `close` is called even after a failure. */
    bool (*open)(void *self, const struct input_wiring *wiring, struct error *error);
    /* Do what cannot be undone, now that everything else is ready. Optional. */
    bool (*start)(void *self, struct error *error);
    void (*tick)(void *self, int64_t now_ns);
    /* Make the next tick look at every log, idle or new. Only a launch's folder needs this. */
    void (*look_everywhere)(void *self);
    /* A key's action, and the series and kind of low on the screen. Optional. */
    void (*act)(void *self, enum action action, struct display_options display);
    /* Pass on an EVENT_MARK of the user's, and keep it if that can be done. An input that has
     * frames needs it. */
    void (*mark)(void *self, const struct log_event *mark);
    /* Optional. */
    void (*obey)(void *self, const struct request *request, struct display_options display);
    struct input_state (*state)(const void *self);
    /* Take in the last frames. A launch that `goes_on` is left to another process. Optional. */
    void (*finish)(void *self, bool goes_on);
    /* Store a note with the input's own logs. Optional. */
    void (*keep_note)(void *self, const struct log_event *note);
    /* Free it. It cannot print if the terminal has gone. */
    void (*close)(void *self, bool can_print);
};

struct input {
    const struct input_hooks *hooks;
    void *self;
    const char *path; /* what it reads, which must not be written to; "-" for standard input */
};

/* A NULL name is standard input or the usual folders. */
struct input input_of_source(const char *name);
struct input input_of_demo(void);
/* The folder of a launch that this process looks after. */
struct input input_of_launch_folder(const char *folder, bool keeps_erased_logs);
/* The logs that are named to it once it is open, under a label until there is one. */
struct input input_of_listed_logs(const char *label);
void input_add_log(struct input input, const char *path);
/* Let go of one that will not grow again, and of its launch. False until all of it has been read.
 */
bool input_end_log(struct input input, const char *path);

/* A launch that starts its game, and a logger that traces. All of it outlives the input. */
struct launch_plan {
    char *const *command;
    const char *folder;           /* where the logs go; it is removed if the game is not started */
    const struct metadata *notes; /* its date, command and logger, and the user's own */
    const struct logger_install *install;
    int64_t *running_pid; /* is set at the close, if the game goes on */
};

struct input input_of_launch(struct launch_plan plan);

/* A logger that traces, and a launch for each game that it sees. All of it outlives the input. */
struct tracing_plan {
    const char *log_dir;
    uint64_t keep_bytes; /* of past launches */
    const struct logger_install *install;
    /* Make a launch's folder and begin its journal. Another thread calls it. */
    bool (*begin_launch)(const void *context, const char *program, char folder[PATH_SIZE],
                         struct directory_use *use, struct error *error);
    const void *context;
};

struct input input_of_tracing(struct tracing_plan plan);
/* The second log is played beside the first, and may be NULL. */
struct input input_of_replay(const char *path, const char *second_path);

#endif
