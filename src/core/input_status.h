/* How the frames are coming in, for whatever shows or prints them. */
#ifndef FRAMETAIL_CORE_INPUT_STATUS_H
#define FRAMETAIL_CORE_INPUT_STATUS_H

#include "base/lists.h"
#include "core/snapshot.h"

/* A part of a replay that the user has selected, in whole milliseconds of its run's clock. */
struct range {
    int64_t from_ns, to_ns;
    struct monitor *monitor; /* has measured only that part; NULL when there is no range */
    char outcome[sizeof(struct error)]; /* of saving it; empty before */
};

/* A second log that is played beside the first. */
struct overlay {
    const char *label;
    const struct monitor *monitor, *whole;
    int64_t shift_ns; /* how much later it is drawn */
};

/* Where a replay is, or a live view that has gone back. */
struct playback {
    bool is_loading;
    double loaded_share; /* NAN for a pipe */
    bool is_of_live;     /* so its end is the present */
    int64_t position_ns, length_ns;
    int64_t earliest_ns; /* what lies before it is forgotten */
    double speed;
    bool is_paused, loops;
    const struct monitor *whole;   /* has seen all of the log */
    const struct frame *cursor;    /* or NULL */
    int64_t cursor_ns;             /* its end, on its run's clock */
    const char *feedback;          /* on the last key, or NULL */
    const struct range *range;     /* or NULL */
    const struct overlay *overlay; /* or NULL */
};

/* The moment under the cursor, or else the position, on the clock of a run that starts then. */
static inline int64_t playback_moment_ns(const struct playback *playback, int64_t from_ns)
{
    return playback->cursor != NULL ? playback->cursor_ns : from_ns + playback->position_ns;
}

struct input_status {
    enum live_state state;
    double age_s;                  /* of the last frame; NAN before the first */
    int64_t last_frame_date_s;     /* since 1970 */
    const char *label;             /* what is being read */
    const char *waiting;           /* what is awaited, and how to bring it about */
    const struct strings *loggers; /* a line on each, in place of that; or NULL */
    const char *next_step;         /* with those */
    const char *unlogged_game;     /* how to start a game that runs without a log; or NULL */
    const char *trouble;           /* such as a full disk, or NULL */
    const char *probe_notice;      /* why the game's threads cannot be seen, for a while; or NULL */
    bool is_demo, is_recording;
    bool is_remote;   /* frames come through a pipe or a socket, which may be what stalls */
    bool offers_demo; /* the session may be left for it */
    const struct playback *playback; /* NULL when live */
    const struct monitor *whole;     /* lists every hitch that can be gone to; or NULL */
};

#endif
