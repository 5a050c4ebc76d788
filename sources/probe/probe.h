/* The second input: it finds the game behind a live source, samples it, and reports causes and
 * loads. */
#ifndef FRAMETAIL_SOURCES_PROBE_PROBE_H
#define FRAMETAIL_SOURCES_PROBE_PROBE_H

#include "core/hitch_finder.h"
#include "sources/source.h"

struct probe_options {
    bool is_off;
    int32_t pid;        /* of the game, or 0 to go by who writes the log */
    const char *wanted; /* the program that the user has named, or NULL */
    struct hitch_rule hitch_rule;
};

struct probe;

/* NULL when it is off, which the other functions accept. Its events go to the sink. */
struct probe *probe_open(struct probe_options options, struct sink sink);
/* Show it each frame that is new, after the sink has had it. */
void probe_add_frame(struct probe *probe, const struct stream_id *id, const struct frame *frame);
/* Show it each new frame of a log that repeats those frames. Its sensors then come first. */
void probe_add_readings(struct probe *probe, const struct frame *frame);
/* Show it each event of the source. A stream that brings its own loads is left alone. */
void probe_add_event(struct probe *probe, const struct log_event *event);
/* Call it right after the source was read. With no stream given, it stays with one that presents.
 */
void probe_tick(struct probe *probe, const struct source *source, const struct stream_id *followed);
/* Call it after the source's last read, so that the last hitches are judged. */
void probe_finish(struct probe *probe);
/* Why it cannot look, for some seconds after the first time; else NULL. */
const char *probe_notice(const struct probe *probe);
void probe_close(struct probe *probe);

#endif
