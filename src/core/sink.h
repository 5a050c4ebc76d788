/* Where a decoder sends what it reads: a monitor, a recorder, a relay or a replay buffer. */
#ifndef FRAMETAIL_CORE_SINK_H
#define FRAMETAIL_CORE_SINK_H

#include "base/base.h"
#include "core/cause/load.h"

enum log_event_kind {
    EVENT_NOTE,    /* key and text: the test's context, such as the GPU's name */
    EVENT_SKIPPED, /* count damaged rows, the first at line, because of text */
    EVENT_LOST,    /* count datagrams never arrived */
    EVENT_GAP,     /* by the log's clock, no frame covers count ms before the frame just sent */
    EVENT_PAUSE,   /* before the frame just sent, its program had presented nothing for count ms
                      between two swap chains */
    EVENT_HOLE,    /* another program truncated the log here */
    EVENT_RUN,     /* a further run starts inside one capture */
    EVENT_MARK,    /* the user marked process text of origin, count ms before its latest frame. It
                      begins a section called key, or names that of a mark that is there */
    EVENT_SCENE,   /* the log of origin begins a section called key */
    EVENT_FOCUS,  /* process text of origin is now in the background for a count of 1, else in front
                   */
    EVENT_CHOICE, /* count, an enum section_choice, holds for process text between limits; before
                     the first frame */
    EVENT_LIMITS, /* limits: those of a recording or a launch, before its first frame */
    EVENT_CAUSE,  /* cause: of a recent hitch in a stream of origin; of process text, if set */
    EVENT_LOAD,   /* load: of the game whose streams have origin */
    EVENT_FRONT,  /* the window of process count, or 0, now has the keyboard; it is never stored */
    EVENT_PRESENTER, /* thread count, as the game numbers it, presents in origin; never stored */
    EVENT_BYSTANDER, /* thread count compiled in origin's latest frame but one, and the game did not
                        wait for it; never stored */
    EVENT_NEW_PICTURE, /* the latest stream of origin goes on in another size or present mode */
    EVENT_END_AWAITED, /* the log of origin will say when its game stops drawing; never stored */
    EVENT_END,         /* it does: count ms after its latest frame */
    EVENT_COUNT
};

/* The origin of a note that holds for every stream. */
#define ORIGIN_ANY "*"

/* --skip and --until; 0 for one that was not given. */
struct time_limits {
    int64_t skip_ns, until_ns;
};

/* Strings are clean UTF-8; those that a kind does not use are NULL. An empty process is any. */
struct log_event {
    enum log_event_kind kind;
    const char *key;
    const char *text;
    const char *origin;
    uint64_t line;
    uint64_t count;
    struct time_limits limits;
    const struct cause_report *cause;
    const struct load_report *load;
};

/* A copy that owns all that it points to. */
struct log_event log_event_copy(const struct log_event *event);
void log_event_free(const struct log_event *copy);

struct sink {
    void *context;
    void (*frame)(void *context, const struct stream_id *id, const struct frame *frame);
    void (*event)(void *context, const struct log_event *event);
};

/* A sink that drops everything. */
struct sink sink_nowhere(void);

static inline void sink_frame(const struct sink *sink, const struct stream_id *id,
                              const struct frame *frame)
{
    sink->frame(sink->context, id, frame);
}

static inline void sink_event(const struct sink *sink, struct log_event event)
{
    sink->event(sink->context, &event);
}

#define TEE_SINKS_MAX 6

/* A sink that passes everything on to several others. All zeros has none. */
struct tee {
    struct sink sinks[TEE_SINKS_MAX];
    size_t count;
};

/* Sinks are served in the order in which they were added. */
void tee_add(struct tee *tee, struct sink sink);
struct sink tee_sink(struct tee *tee);

/* What went missing on the way in. */
struct damage {
    uint64_t skipped_rows;
    uint64_t first_skipped_line;
    char first_skipped_reason[200];
    uint64_t lost_datagrams;
    uint64_t holes;
};

#endif
