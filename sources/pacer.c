#include "sources/pacer.h"

struct pacer pacer_start(const struct tape *tape, struct sink sink, double speed)
{
    return (struct pacer){.tape = tape,
                          .sink = sink,
                          .speed = speed,
                          .position_ns = MIN(tape->start_ns, tape->end_ns)};
}

static void feed_events(struct pacer *pacer)
{
    const struct tape *tape = pacer->tape;

    while (pacer->events_fed < tape->event_count &&
           tape->events[pacer->events_fed].before_frame <= pacer->frames_fed)
        sink_event(&pacer->sink, tape->events[pacer->events_fed++].event);
}

static size_t frames_due(const struct pacer *pacer)
{
    return pacer_is_at_end(pacer) ? pacer->tape->count
                                  : tape_count_until(pacer->tape, pacer->position_ns);
}

static void feed(struct pacer *pacer)
{
    const size_t due = frames_due(pacer);

    for (feed_events(pacer); pacer->frames_fed < due; feed_events(pacer)) {
        const struct tape_frame *item = &pacer->tape->frames[pacer->frames_fed++];
        sink_frame(&pacer->sink, &pacer->tape->ids[item->stream], &item->frame);
    }
}

void pacer_refeed(struct pacer *pacer)
{
    pacer->frames_fed = pacer->events_fed = 0;
    sink_event(&pacer->sink, (struct log_event){.kind = EVENT_RESTART});
    feed(pacer);
}

void pacer_seek(struct pacer *pacer, int64_t position_ns)
{
    pacer->position_ns = MIN(MAX(position_ns, pacer->tape->start_ns), pacer->tape->end_ns);
    if (frames_due(pacer) < pacer->frames_fed)
        pacer_refeed(pacer);
    else
        feed(pacer);
}

void pacer_run(struct pacer *pacer, int64_t clock_step_ns)
{
    const double step_ns = MIN((double)clock_step_ns * pacer->speed,
                               (double)(pacer->tape->end_ns - pacer->position_ns));

    pacer_seek(pacer, pacer->position_ns + round_to_int64(step_ns));
}
