/* Passing frames and events to another thread. */
#include <string.h>

#include "batch/handover.h"
#include "tests/unit/support.h"

/* It changes with all that a sink gets, and with its order. */
struct digest {
    uint64_t hash, count;
};

static void take_bytes(struct digest *digest, const void *bytes, size_t size)
{
    digest->hash = span_hash((struct span){bytes, size}, digest->hash);
}

static void take_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct digest *digest = context;

    digest->count++;
    take_bytes(digest, &id->pid, sizeof id->pid);
    take_bytes(digest, frame->interval_ns, sizeof frame->interval_ns);
}

static void take_event(void *context, const struct log_event *event)
{
    struct digest *digest = context;

    digest->count++;
    take_bytes(digest, event->text, strlen(event->text));
    take_bytes(digest, &event->load->timer_pct, sizeof event->load->timer_pct);
}

/* As a decoder does, it sends each id and text from the same place. */
static void send_all(struct sink sink, size_t count, uint64_t streams, double event_share)
{
    struct random random = {count};

    for (size_t i = 0; i < count; i++) {
        const struct stream_id id = id_of("game", (int64_t)(random_next(&random) % streams));
        const struct frame frame = frame_of(1 + random_uniform(&random), NAN);
        const struct load_report load = {.timer_pct = (uint16_t)i};
        char text[32];

        text_format(text, sizeof text, "%zu", i);
        if (random_uniform(&random) < event_share)
            sink_event(&sink, (struct log_event){.text = text, .load = &load});
        else
            sink_frame(&sink, &id, &frame);
    }
}

static void check_same(size_t count, uint64_t streams, double event_share)
{
    struct digest direct = {0}, handed = {0};
    struct handover *handover = handover_new((struct sink){&handed, take_frame, take_event});

    send_all((struct sink){&direct, take_frame, take_event}, count, streams, event_share);
    send_all(handover_sink(handover), count, streams, event_share);
    handover_finish(handover);
    assert_int_equal(handed.count, count);
    assert_int_equal(handed.hash, direct.hash);
}

static void any_number_of_frames_arrives(void **state)
{
    (void)state;
    for (size_t count = 0; count <= 2560; count += 64)
        check_same(count, 1, 0);
    check_same(100001, 3, 0);
}

static void events_and_many_streams_keep_their_order(void **state)
{
    (void)state;
    check_same(30000, 100, 0.01);
    check_same(30000, 2, 0.5);
    check_same(3000, 1, 1);
}

RUN_TESTS(cmocka_unit_test(any_number_of_frames_arrives),
          cmocka_unit_test(events_and_many_streams_keep_their_order))
