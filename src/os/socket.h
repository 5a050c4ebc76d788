/* IP addresses and sockets. Errors give only the cause. */
#ifndef FRAMETAIL_OS_SOCKET_H
#define FRAMETAIL_OS_SOCKET_H

#include <event2/event.h>

#include "base/text.h"

#define ENDPOINTS_MAX 2
#define NO_SOCKET ((evutil_socket_t)-1)

/* An IPv6 address, or an IPv4 one mapped into IPv6's. */
struct ip_address {
    uint8_t bytes[16];
};

struct endpoint {
    struct ip_address host;
    uint16_t port;
    uint32_t scope; /* the interface of a link-local address */
    bool is_ipv6;
};

/* At most one for each of IPv4 and IPv6, in that order. */
struct endpoints {
    struct endpoint items[ENDPOINTS_MAX];
    size_t count;
};

/* An empty host is the loopback addresses. */
bool socket_look_up(const char *host, const char *port, struct endpoints *endpoints,
                    struct error *error);
/* The address as text; an IPv6 one in brackets. */
void socket_name_host(struct ip_address host, char *out, size_t size);

/* A datagram socket that never blocks. `buffer_bytes` is what is wanted, and then what it got. */
evutil_socket_t socket_listen_for_datagrams(const struct endpoint *endpoint, size_t *buffer_bytes,
                                            struct error *error);
/* The datagram's length, or -1 when none is waiting. */
int64_t socket_receive(evutil_socket_t socket, char *bytes, size_t size, struct endpoint *from);
/* How many datagrams the system has had no room for so far. False where it does not say. */
bool socket_count_dropped(evutil_socket_t socket, uint32_t *datagrams);

evutil_socket_t socket_open_to_send(const struct endpoint *to, struct error *error);
bool socket_send(evutil_socket_t socket, const struct endpoint *to, struct span datagram,
                 struct error *error);

/* A TCP listener that has no callback yet; NULL on failure. */
struct evconnlistener *socket_listen_for_connections(struct event_base *base,
                                                     const struct endpoint *endpoint,
                                                     struct error *error);

/* Send text to the program on this machine that listens under a name. Returns the connection. */
evutil_socket_t socket_send_locally(const char *name, struct span text);
bool socket_has_answer(evutil_socket_t socket);

#endif
