#include "sources/net/senders.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sources/net/reorder.h"

#define REORDER_WAIT_NS (500 * NS_PER_MS)
#define EXPIRE_EVERY_NS (50 * NS_PER_MS)

struct sender {
    struct ip_address host;
    bool is_relay;
    uint64_t identity; /* a relay's session, or else the port */
    uint64_t last_turn;
    char origin[ORIGIN_SIZE];
    const struct senders *senders;
    struct decoder *decoder;
    struct reorder_buffer reorder;
};

static void count_skipped(const struct sink *sink, const char *cause)
{
    sink_event(sink, (struct log_event){.kind = EVENT_SKIPPED, .text = cause, .count = 1});
}

static void deliver(void *context, struct span body)
{
    struct sender *sender = context;
    struct error error;

    if (sender->decoder == NULL)
        sender->decoder = decoder_new(sender->senders->sink,
                                      (struct decoder_options){.origin = sender->origin,
                                                               .column = sender->senders->column,
                                                               .is_datagrams = true});
    if (decoder_feed(sender->decoder, body, &error) && decoder_end_line(sender->decoder, &error))
        return;
    count_skipped(&sender->senders->sink, error.message);
    decoder_free(sender->decoder);
    sender->decoder = NULL;
}

static void lose(void *context, uint64_t datagrams)
{
    const struct sender *sender = context;

    sink_event(&sender->senders->sink, (struct log_event){.kind = EVENT_LOST, .count = datagrams});
}

static void sender_free(struct sender *sender)
{
    reorder_free(&sender->reorder);
    decoder_free(sender->decoder);
    free(sender);
}

static void evict(struct senders *senders)
{
    size_t idlest = 0;

    for (size_t i = 1; i < senders->count; i++)
        if (senders->items[i]->last_turn < senders->items[idlest]->last_turn)
            idlest = i;
    reorder_expire(&senders->items[idlest]->reorder, INT64_MAX);
    sender_free(senders->items[idlest]);
    senders->items[idlest] = senders->items[--senders->count];
}

static struct sender *find(struct senders *senders, struct ip_address host, bool is_relay,
                           uint64_t identity)
{
    for (size_t i = 0; i < senders->count; i++) {
        struct sender *sender = senders->items[i];
        if (sender->identity == identity && sender->is_relay == is_relay &&
            memcmp(&sender->host, &host, sizeof host) == 0)
            return sender;
    }
    if (senders->count == SENDERS_MAX)
        evict(senders);
    struct sender *sender = memory_new(1, sizeof *sender);
    *sender = (struct sender){
        .host = host, .is_relay = is_relay, .identity = identity, .senders = senders};
    sender->reorder = (struct reorder_buffer){.deliver = deliver, .lose = lose, .context = sender};
    socket_name_host(host, sender->origin, sizeof sender->origin);
    text_append(sender->origin, sizeof sender->origin, "%c%" PRIu64, is_relay ? '/' : ':',
                identity);
    senders->items[senders->count++] = sender;
    return sender;
}

void senders_receive(struct senders *senders, struct ip_address host, uint16_t port,
                     struct span datagram, int64_t now_ns)
{
    struct envelope envelope = {0};
    const enum envelope_kind kind = envelope_open(datagram, &envelope);

    if (kind == ENVELOPE_DAMAGED || kind == ENVELOPE_TOO_NEW) {
        count_skipped(&senders->sink,
                      kind == ENVELOPE_DAMAGED
                          ? "a relayed datagram has a damaged first line"
                          : "a datagram is of a later format version; use a newer frametail");
        return;
    }
    struct sender *sender =
        find(senders, host, kind == ENVELOPE_GOOD, kind == ENVELOPE_GOOD ? envelope.session : port);
    /* What a sender sent before anyone was listening was not lost. */
    if (sender->last_turn == 0 && envelope.age_ns > now_ns - senders->opened_ns)
        sender->reorder.next = envelope.number;
    sender->last_turn = ++senders->turns;
    senders->has_relay |= sender->is_relay;
    if (sender->is_relay)
        reorder_add(&sender->reorder, &envelope, now_ns);
    else
        deliver(sender, datagram);
}

void senders_expire(struct senders *senders, int64_t now_ns)
{
    if (now_ns - senders->expired_ns < EXPIRE_EVERY_NS)
        return;
    senders->expired_ns = now_ns;
    for (size_t i = 0; i < senders->count; i++)
        reorder_expire(&senders->items[i]->reorder, now_ns - REORDER_WAIT_NS);
}

bool senders_are_done(const struct senders *senders)
{
    for (size_t i = 0; i < senders->count; i++)
        if (!reorder_is_done(&senders->items[i]->reorder))
            return false;
    return senders->count > 0;
}

void senders_free(struct senders *senders)
{
    for (size_t i = 0; i < senders->count; i++)
        sender_free(senders->items[i]);
}
