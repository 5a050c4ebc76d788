#include "sinks/relay.h"

#include <event2/util.h>
#include <inttypes.h>
#include <stdlib.h>

#include "core/metadata.h"
#include "os/clock.h"
#include "sources/formats/recording.h"
#include "sources/net/address.h"

/* 12,500 datagrams a second, in bursts that a default socket buffer holds several times over. */
#define DATAGRAM_SPACING_NS (80 * NS_PER_US)
#define BURST_DATAGRAMS 16
#define REMINDER_EVERY_NS NS_PER_S
#define LAST_DATAGRAM_COPIES 5
#define LAST_DATAGRAM_SPACING_NS (10 * NS_PER_MS)
#define ENVELOPE_BYTES 64
#define BODY_MAX_BYTES (DATAGRAM_MAX_BYTES - ENVELOPE_BYTES)

struct relay {
    evutil_socket_t socket;
    struct endpoint to;
    uint32_t session;
    uint64_t number;
    int64_t opened_ns, due_ns, reminded_ns;
    uint64_t unsent;
    struct error unsent_cause;
    struct metadata notes;
    uint64_t columns; /* all that any frame has needed so far */
    bool has_stream;  /* the body has named the stream of stream_key */
    uint64_t stream_key;
    size_t used;
    char body[BODY_MAX_BYTES + 3 * RECORDING_LINE_SIZE];
};

struct relay *relay_open(const char *address, struct error *error)
{
    struct endpoints endpoints;

    if (!address_resolve(address, &endpoints, error))
        return NULL;

    const evutil_socket_t socket = socket_open_to_send(&endpoints.items[0], error);
    if (socket == NO_SOCKET) {
        error_about(error, "cannot make a socket");
        return NULL;
    }

    struct relay *relay = memory_new(1, sizeof *relay);
    relay->socket = socket;
    relay->to = endpoints.items[0];
    evutil_secure_rng_get_bytes(&relay->session, sizeof relay->session);
    relay->opened_ns = relay->reminded_ns = clock_now_ns();
    relay->columns = UINT64_C(1) << (RECORDING_FIRST_INTERVAL + SERIES_PRESENTED);
    return relay;
}

static void transmit(struct relay *relay, bool is_last)
{
    char datagram[DATAGRAM_MAX_BYTES + 1];
    const int64_t now_ns = clock_now_ns();

    relay->due_ns = MAX(relay->due_ns, now_ns) + DATAGRAM_SPACING_NS;
    if (relay->due_ns - now_ns > BURST_DATAGRAMS * DATAGRAM_SPACING_NS)
        clock_sleep((relay->due_ns - now_ns) / 2);
    text_format(datagram, sizeof datagram, "%s,%d,%" PRIu32 ",%" PRIu64 ",%" PRId64 "%s\n%.*s",
                DATAGRAM_SIGNATURE, RECORDING_VERSION, relay->session, relay->number,
                (now_ns - relay->opened_ns) / NS_PER_MS, is_last ? ",end" : "", (int)relay->used,
                relay->body);
    relay->unsent +=
        !socket_send(relay->socket, &relay->to, span_of(datagram), &relay->unsent_cause);
}

static void send_body(struct relay *relay)
{
    transmit(relay, false);
    relay->number++;
    relay->used = 0;
    relay->has_stream = false;
}

/* Add a frame or an event. If it does not fit, take it out again, send the rest, and return false.
 */
static bool try_to_add(struct relay *relay, const struct stream_id *id, const struct frame *frame,
                       const struct log_event *event)
{
    const size_t before = relay->used;

    if (before == 0)
        relay->used = recording_write_header(relay->body, relay->columns);
    if (id == NULL) {
        relay->used += recording_write_event(relay->body + relay->used, event);
    } else {
        if (!relay->has_stream || relay->stream_key != id->key)
            relay->used += recording_write_stream(relay->body + relay->used, id);
        relay->has_stream = true;
        relay->stream_key = id->key;
        relay->used += recording_write_row(relay->body + relay->used, relay->columns, id, frame);
    }
    if (relay->used <= BODY_MAX_BYTES || before == 0)
        return true;
    relay->used = before;
    send_body(relay);
    return false;
}

static void on_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct relay *relay = context;
    const uint64_t columns = relay->columns | recording_columns_of(frame);

    if (columns != relay->columns && relay->used > 0)
        send_body(relay);
    relay->columns = columns;
    if (!try_to_add(relay, id, frame, NULL))
        try_to_add(relay, id, frame, NULL);
}

static void add_event(void *relay, const struct log_event *event)
{
    if (!try_to_add(relay, NULL, NULL, event))
        try_to_add(relay, NULL, NULL, event);
}

static void on_event(void *context, const struct log_event *event)
{
    struct relay *relay = context;

    if (event->kind == EVENT_NOTE)
        metadata_set(&relay->notes, event);
    add_event(relay, event);
}

struct sink relay_sink(struct relay *relay)
{
    return (struct sink){relay, on_frame, on_event};
}

void relay_flush(struct relay *relay)
{
    const int64_t now_ns = clock_now_ns();
    /* With nothing in it, a reminder still shows the receiver whether the last frames were lost. */
    const bool reminds = now_ns - relay->reminded_ns >= REMINDER_EVERY_NS;

    if (reminds) {
        metadata_send(&relay->notes, &(struct sink){.context = relay, .event = add_event});
        relay->reminded_ns = now_ns;
    }
    if (reminds || relay->used > 0)
        send_body(relay);
}

bool relay_close(struct relay *relay, struct error *error)
{
    if (relay->used > 0)
        send_body(relay);
    for (int i = 0; i < LAST_DATAGRAM_COPIES; i++) {
        clock_sleep(LAST_DATAGRAM_SPACING_NS);
        transmit(relay, true);
    }
    const bool all_sent = relay->unsent == 0;
    error_set(error, "%" PRIu64 " datagram%s could not be sent: %s", relay->unsent,
              text_plural(relay->unsent), relay->unsent_cause.message);
    evutil_closesocket(relay->socket);
    metadata_free(&relay->notes);
    free(relay);
    return all_sent;
}
