/* Datagrams in, frames out: each sender has its own decoder, so that no two ever mix. */
#ifndef FRAMETAIL_SOURCES_NET_SENDERS_H
#define FRAMETAIL_SOURCES_NET_SENDERS_H

#include "sources/decode/decoder.h"
#include "sources/net/address.h"

#define SENDERS_MAX 64

struct sender;

struct senders {
    struct sink sink;
    struct column_choice column;
    int64_t opened_ns;
    struct sender *items[SENDERS_MAX];
    size_t count;
    uint64_t turns;
    bool has_relay;
    int64_t expired_ns;
};

void senders_receive(struct senders *senders, struct ip_address host, uint16_t port,
                     struct span datagram, int64_t now_ns);

/* Give up on datagrams that are long overdue; with INT64_MAX, on all that are missing. */
void senders_expire(struct senders *senders, int64_t now_ns);

/* Whether there were senders, and each has said that it is done. */
bool senders_are_done(const struct senders *senders);

void senders_free(struct senders *senders);

#endif
