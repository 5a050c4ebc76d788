/* The transport that plays the simulated game, through the real PresentMon decoder. */
#include <stdlib.h>

#include "os/clock.h"
#include "sources/simulation.h"
#include "sources/source.h"

struct demo {
    struct simulation game;
    struct decoder *decoder;
    double next_load_ms;
};

static bool demo_open(struct source *source, const char *name)
{
    struct demo *demo = memory_new(1, sizeof *demo);

    (void)name;
    demo->decoder = source_start_log(source, NULL, NULL);
    source->state = demo;
    return decoder_feed(demo->decoder, span_of(simulation_header), &source->error);
}

static void report_probed(struct demo *demo, const struct sink *sink)
{
    if (demo->game.hitch.cause.kind != CAUSE_NOT_PROBED)
        sink_event(sink, (struct log_event){
                             .kind = EVENT_CAUSE, .origin = "", .cause = &demo->game.hitch});
    if (demo->game.time_ms >= demo->next_load_ms) {
        const struct load_report load = simulation_load(&demo->game);

        demo->next_load_ms += ns_to_ms(LOAD_REPORT_NS);
        sink_event(sink, (struct log_event){.kind = EVENT_LOAD, .origin = "", .load = &load});
    }
}

static struct read_progress demo_read(struct source *source)
{
    struct demo *demo = source->state;
    const double due_ms =
        ns_to_ms(source->options.head_start_ns + clock_now_ns() - source->opened_ns);
    char line[SIMULATION_LINE_SIZE];

    while (demo->game.time_ms < due_ms && source->status == SOURCE_OPEN) {
        const size_t length = simulation_next(&demo->game, line);
        if (!decoder_feed(demo->decoder, (struct span){line, length}, &source->error))
            source_fail(source);
        report_probed(demo, &source->options.sink);
    }
    return (struct read_progress){0};
}

static void demo_close(struct source *source)
{
    struct demo *demo = source->state;

    decoder_free(demo->decoder);
    free(demo);
}

const struct transport transport_demo = {
    .name = "the demo",
    .open = demo_open,
    .read = demo_read,
    .close = demo_close,
};
