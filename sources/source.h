/* A live source of frames: whichever transport its name calls for, and when to read it next. */
#ifndef FRAMETAIL_SOURCES_SOURCE_H
#define FRAMETAIL_SOURCES_SOURCE_H

#include <event2/event.h>

#include "os/file.h"
#include "sources/decode/decoder.h"
#include "sources/launch_logs.h"
#include "sources/net/address.h"

#define SOURCE_SOCKETS 2
#define SOURCE_FINISHING_NS NS_PER_S /* how long the last read may go on */

struct source_options {
    struct event_base *base;
    struct sink sink;
    struct sink twin_sink; /* for a log that repeats the frames of the Vulkan layer's */
    const struct allow_list *allowed;
    struct column_choice column;
    const char *own_output; /* a file that this program writes, never to be taken for a log; "-" for
                               standard output */
    const char *run_folder; /* where `run` keeps logs, for a source with no name */
    bool keeps_erased_logs; /* for the one process that looks after a launch */
    int64_t head_start_ns;  /* how much of the demo has been played when it opens */
};

enum source_state { SOURCE_OPEN, SOURCE_ENDED, SOURCE_FAILED };

/* What one read of a transport came to. */
struct read_progress {
    size_t bytes;  /* of the kernel's buffer that had been filled */
    bool has_more; /* it stopped so as not to hold up the event loop */
};

struct source;

struct transport {
    const char *name; /* for the debug log */
    bool (*matches)(const char *name);
    bool (*open)(struct source *source, const char *name);
    struct read_progress (*read)(struct source *source);
    /* Watching is over: let go of what was held back. Optional. */
    void (*finish)(struct source *source);
    /* Optional. */
    void (*close)(struct source *source);
};

extern const struct transport transport_automatic, transport_udp, transport_pipe, transport_folder,
    transport_file, transport_missing, transport_demo;

/* One of the logs that a folder has had. A file that is rewritten is another log. */
struct source_log {
    char origin[ORIGIN_SIZE];
    char *path;
    int64_t written_ns; /* when it was last written, if it has not grown since; else INT64_MAX */
};

struct source {
    struct source_options options;
    const struct transport *transport;
    void *state; /* the transport's own */

    /* The transport keeps these up to date. */
    enum source_state status;
    struct error error;    /* why it failed, or the last log that was passed over */
    char label[PATH_SIZE]; /* what is being read */
    char waiting[600];     /* what is awaited, and how to bring it about */
    bool in_backlog;       /* the frames now coming were written before the source was opened */
    bool sender_finished;  /* a relay has said that it has sent everything */
    int64_t
        written_ns; /* when the log was last written, if it has not grown since; else INT64_MAX */
    evutil_socket_t fds[SOURCE_SOCKETS]; /* those that can be waited on; else NO_SOCKET */
    size_t buffer_bytes;                 /* what the kernel holds for them */
    bool is_eager;                       /* bursts may come that the buffer cannot hold */

    bool looks_everywhere; /* set it, and a folder's next read puts off no log and no scan */
    bool is_finishing;
    bool launch_goes_on;       /* set it before finishing, to leave the copies to another process */
    bool came_late;            /* the file or folder was missing at first */
    bool ended_without_frames; /* it failed for that reason alone */

    int64_t opened_ns;
    unsigned logs_started;
    struct source_log *logs; /* none unless it follows folders */
    size_t log_count, log_capacity;
    struct log_turn turn; /* which of those gave frames last, and how far it has been read */
    bool notes_turns;     /* in the launch's folder, for later readers */
    struct event *readable[SOURCE_SOCKETS], *timer;
    size_t tick_bytes;
    int64_t tick_ns;
    int64_t read_every_ns; /* between ticks: 0 when readable, -1 not at all */
};

/* A NULL transport is chosen by the name, which is NULL for the first usual source to give a frame.
 */
struct source *source_open(const struct transport *transport, const char *name,
                           struct source_options options);

/* Read what has come. Call it several times a second; it reads in between when it must. */
void source_tick(struct source *source);

/* Read what has come one last time. */
void source_finish(struct source *source);

void source_close(struct source *source);

/* For transports: go on as another one, chosen as by source_open. */
void source_become(struct source *source, const struct transport *transport, const char *name);

/* For transports: a decoder for the next log, which takes the place of any before it. */
struct decoder *source_start_log(struct source *source, const char *process, const char *path);

/* For transports: list a log that goes on beside any before it, and return its place in `logs`. */
size_t source_add_log(struct source *source, const char *path);

/* For transports: one of those logs has given frames, up to this offset. */
void source_take_turn(struct source *source, struct log_turn turn);

/* The log in a folder that a stream with this origin comes from, or NULL. */
const struct source_log *source_find_log(const struct source *source, const char *origin);

/* For transports: give up, because of the error, which this prefixes with the label. */
void source_fail(struct source *source);

#endif
