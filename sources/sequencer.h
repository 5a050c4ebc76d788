/* Puts one relay's numbered datagrams back in order, drops repeats, and counts what never came. */
#ifndef FRAMETAIL_SOURCES_SEQUENCER_H
#define FRAMETAIL_SOURCES_SEQUENCER_H

#include "core/text.h"

#define SEQUENCER_SLOTS 1024

/* The first line of a relayed datagram. */
struct envelope {
    uint64_t version;
    uint64_t session;
    uint64_t number; /* from 0 */
    int64_t age_ns;  /* of the sender, when it sent this */
    bool is_last;
    struct span body;
};

enum envelope_kind { ENVELOPE_NONE, ENVELOPE_GOOD, ENVELOPE_DAMAGED, ENVELOPE_TOO_NEW };

enum envelope_kind envelope_open(struct span datagram, struct envelope *envelope);

struct held_datagram {
    char *text; /* NULL for an empty slot */
    size_t length;
    int64_t arrived_ns;
};

struct sequencer {
    void (*deliver)(void *context, struct span body);
    void (*lose)(void *context, uint64_t datagrams);
    void *context;
    uint64_t next; /* where to start, for a new sequencer */
    uint64_t end;  /* past the last datagram, once that has been seen; else 0 */
    struct held_datagram *slots;
    size_t held;
};

void sequencer_add(struct sequencer *sequencer, const struct envelope *envelope, int64_t now_ns);

/* Stop waiting for the gaps in front of datagrams that arrived before this time. */
void sequencer_expire(struct sequencer *sequencer, int64_t before_ns);

bool sequencer_is_done(const struct sequencer *sequencer);

void sequencer_free(struct sequencer *sequencer);

#endif
