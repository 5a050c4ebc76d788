/* The event loop, with its one timer and the requests that end it. */
#ifndef FRAMETAIL_SESSION_LOOP_H
#define FRAMETAIL_SESSION_LOOP_H

#include "os/events.h"

struct loop {
    struct event_base *base;
    struct event *timer;
    struct stop_watch *stop_watch;
    void (*tick)(void *context);
    void *context;
    bool was_interrupted; /* by a signal */
    bool was_killed;      /* by one that no key sends */
};

void loop_open(struct loop *loop, void (*tick)(void *context), void *context);
/* Set the time of the next tick. */
void loop_tick_in(struct loop *loop, int64_t delay_ns);
/* Tick at once, and go on until loop_stop or a request to stop. */
void loop_run(struct loop *loop);
void loop_stop(struct loop *loop);
void loop_close(struct loop *loop);

#endif
