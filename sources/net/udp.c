/* The transport that listens for datagrams. It never sends. */

#include <stdlib.h>
#include <string.h>

#include "os/clock.h"
#include "sources/net/senders.h"
#include "sources/source.h"

#define WANTED_BUFFER_BYTES (4 << 20)
#define TURN_DATAGRAMS 2048
#define KERNEL_OVERHEAD_BYTES 1100 /* roughly, for each datagram that it holds */

struct udp {
    struct senders senders;
    uint32_t kernel_drops[SOURCE_SOCKETS];
    bool has_refused;
};

static bool udp_matches(const char *name)
{
    return span_starts_with(span_of(name), UDP_SCHEME);
}

static bool udp_open(struct source *source, const char *name)
{
    struct endpoints endpoints;

    if (!address_resolve(name + strlen(UDP_SCHEME), &endpoints, &source->error))
        return error_about(&source->error, name);
    /* The second address is a courtesy: the machine may have no IPv6. */
    for (size_t i = 0; i < endpoints.count; i++) {
        size_t buffer_bytes = WANTED_BUFFER_BYTES;
        struct error cause;

        source->fds[i] = socket_listen_for_datagrams(&endpoints.items[i], &buffer_bytes, &cause);
        if (source->fds[i] != NO_SOCKET)
            source->buffer_bytes = buffer_bytes;
        else if (i == 0)
            return error_set(&source->error,
                             "%s: cannot listen: %s; choose another port or address", name,
                             cause.message);
    }

    struct udp *udp = memory_new(1, sizeof *udp);
    udp->senders = (struct senders){.sink = source->options.sink,
                                    .column = source->options.column,
                                    .opened_ns = clock_now_ns()};
    source->state = udp;
    text_format(
        source->waiting, sizeof source->waiting,
        "Waiting for datagrams on %s%s. Send some with \"frametail send SOURCE udp://HOST:%u\".",
        name,
        name[strlen(UDP_SCHEME)] == ':' ? ", from this machine only (give an address for others)"
                                        : "",
        endpoints.items[0].port);
    return true;
}

/* Plain lines are not numbered, but the kernel knows how many datagrams it had no room for. */
static void count_kernel_drops(struct udp *udp, evutil_socket_t socket, uint32_t *counted)
{
    uint32_t drops = 0;

    if (!socket_count_dropped(socket, &drops) || drops == *counted)
        return;
    if (!udp->senders.has_relay)
        sink_event(&udp->senders.sink,
                   (struct log_event){.kind = EVENT_LOST, .count = drops - *counted});
    *counted = drops;
}

static void note_refusal(struct udp *udp, struct source *source, struct ip_address host)
{
    char name[ORIGIN_SIZE];

    if (udp->has_refused)
        return;
    udp->has_refused = true;
    socket_name_host(host, name, sizeof name);
    text_append(source->waiting, sizeof source->waiting,
                " Datagrams from %s were turned away by --allow.", name);
}

static void drain(struct source *source, size_t socket, int64_t now_ns,
                  struct read_progress *progress)
{
    static char buffer[1 << 16];
    struct udp *udp = source->state;
    size_t datagrams = 0;

    for (; datagrams < TURN_DATAGRAMS; datagrams++) {
        struct endpoint from;
        const int64_t got = socket_receive(source->fds[socket], buffer, sizeof buffer, &from);

        if (got < 0)
            break;

        progress->bytes += (size_t)got + KERNEL_OVERHEAD_BYTES;
        if (allow_list_admits(source->options.allowed, from.host))
            senders_receive(&udp->senders, from.host, from.port, (struct span){buffer, (size_t)got},
                            now_ns);
        else
            note_refusal(udp, source, from.host);
    }
    progress->has_more |= datagrams == TURN_DATAGRAMS;
    if (datagrams > 0)
        count_kernel_drops(udp, source->fds[socket], &udp->kernel_drops[socket]);
}

static struct read_progress udp_read(struct source *source)
{
    struct udp *udp = source->state;
    const int64_t now_ns = clock_now_ns();
    struct read_progress progress = {0};

    for (size_t i = 0; i < SOURCE_SOCKETS; i++)
        if (source->fds[i] != NO_SOCKET)
            drain(source, i, now_ns, &progress);
    senders_expire(&udp->senders, now_ns);
    /* A relay sends few datagrams, except for a backlog, which comes without warning. */
    source->is_eager = udp->senders.has_relay && source->buffer_bytes < WANTED_BUFFER_BYTES;
    source->sender_finished = senders_are_done(&udp->senders);
    return progress;
}

static void udp_finish(struct source *source)
{
    struct udp *udp = source->state;

    senders_expire(&udp->senders, INT64_MAX);
    source->sender_finished = senders_are_done(&udp->senders);
}

static void udp_close(struct source *source)
{
    struct udp *udp = source->state;

    for (size_t i = 0; i < SOURCE_SOCKETS; i++)
        if (source->fds[i] != NO_SOCKET)
            evutil_closesocket(source->fds[i]);
    senders_free(&udp->senders);
    free(udp);
}

const struct transport transport_udp = {
    .name = "a UDP port",
    .matches = udp_matches,
    .open = udp_open,
    .read = udp_read,
    .finish = udp_finish,
    .close = udp_close,
};
