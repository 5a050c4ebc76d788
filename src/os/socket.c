/* The part of os/socket.h that is the same on every system. libevent includes the system's headers.
 */
#include "os/socket.h"

#include <errno.h>
#include <event2/listener.h>
#include <string.h>

#define MAPPED_PREFIX_BYTES 12

static const struct ip_address mapped_prefix = {{[10] = 0xFF, [11] = 0xFF}};

union socket_address {
    struct sockaddr any;
    struct sockaddr_in ipv4;
    struct sockaddr_in6 ipv6;
};

static struct endpoint endpoint_of(const union socket_address *address)
{
    struct endpoint endpoint = {.host = mapped_prefix,
                                .is_ipv6 = address->any.sa_family == AF_INET6};

    if (endpoint.is_ipv6) {
        memcpy(endpoint.host.bytes, &address->ipv6.sin6_addr, sizeof endpoint.host.bytes);
        endpoint.port = ntohs(address->ipv6.sin6_port);
        endpoint.scope = address->ipv6.sin6_scope_id;
    } else {
        memcpy(endpoint.host.bytes + MAPPED_PREFIX_BYTES, &address->ipv4.sin_addr, 4);
        endpoint.port = ntohs(address->ipv4.sin_port);
    }
    return endpoint;
}

/* Returns the address's length. */
static socklen_t address_of(const struct endpoint *endpoint, union socket_address *address)
{
    if (endpoint->is_ipv6) {
        address->ipv6 = (struct sockaddr_in6){.sin6_family = AF_INET6,
                                              .sin6_port = htons(endpoint->port),
                                              .sin6_scope_id = endpoint->scope};
        memcpy(&address->ipv6.sin6_addr, endpoint->host.bytes, sizeof endpoint->host.bytes);
        return sizeof address->ipv6;
    }
    address->ipv4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(endpoint->port)};
    memcpy(&address->ipv4.sin_addr, endpoint->host.bytes + MAPPED_PREFIX_BYTES, 4);
    return sizeof address->ipv4;
}

static bool note_failure(struct error *error)
{
    return error_set(error, "%s", evutil_socket_error_to_string(EVUTIL_SOCKET_ERROR()));
}

bool socket_look_up(const char *host, const char *port, struct endpoints *endpoints,
                    struct error *error)
{
    static const int families[ENDPOINTS_MAX] = {AF_INET, AF_INET6};
    const struct evutil_addrinfo hints = {.ai_socktype = SOCK_DGRAM,
                                          .ai_flags = EVUTIL_AI_NUMERICSERV};
    struct evutil_addrinfo *found = NULL;
    const int fault = evutil_getaddrinfo(host[0] != '\0' ? host : NULL, port, &hints, &found);

    *endpoints = (struct endpoints){0};
    if (fault != 0)
        return error_set(error, "cannot look up \"%s\": %s", host, evutil_gai_strerror(fault));
    for (size_t i = 0; i < ENDPOINTS_MAX; i++) {
        const struct evutil_addrinfo *item = found;
        union socket_address address = {0};

        while (item != NULL && item->ai_family != families[i])
            item = item->ai_next;
        if (item == NULL)
            continue;
        memcpy(&address, item->ai_addr, MIN(item->ai_addrlen, sizeof address));
        endpoints->items[endpoints->count++] = endpoint_of(&address);
    }
    evutil_freeaddrinfo(found);
    return endpoints->count > 0 || error_set(error, "\"%s\" has no IP address", host);
}

void socket_name_host(struct ip_address host, char *out, size_t size)
{
    char text[INET6_ADDRSTRLEN];

    if (memcmp(host.bytes, mapped_prefix.bytes, MAPPED_PREFIX_BYTES) == 0)
        text_format(out, size, "%s",
                    evutil_inet_ntop(AF_INET, host.bytes + MAPPED_PREFIX_BYTES, text, sizeof text));
    else
        text_format(out, size, "[%s]", evutil_inet_ntop(AF_INET6, host.bytes, text, sizeof text));
}

evutil_socket_t socket_open_to_send(const struct endpoint *to, struct error *error)
{
    const evutil_socket_t fd =
        (evutil_socket_t)socket(to->is_ipv6 ? AF_INET6 : AF_INET, SOCK_DGRAM, 0);

    if (fd == NO_SOCKET)
        note_failure(error);
    else
        evutil_make_socket_closeonexec(fd);
    return fd;
}

evutil_socket_t socket_listen_for_datagrams(const struct endpoint *endpoint, size_t *buffer_bytes,
                                            struct error *error)
{
    const evutil_socket_t fd = socket_open_to_send(endpoint, error);
    union socket_address address;
    const socklen_t address_length = address_of(endpoint, &address);
    int bytes = (int)*buffer_bytes;
    socklen_t length = sizeof bytes;

    if (fd == NO_SOCKET)
        return NO_SOCKET;
    evutil_make_socket_nonblocking(fd);
    setsockopt(fd, SOL_SOCKET, SO_RCVBUF, (char *)&bytes, length);
    getsockopt(fd, SOL_SOCKET, SO_RCVBUF, (char *)&bytes, &length);
    if (bind(fd, &address.any, address_length) != 0) {
        note_failure(error);
        evutil_closesocket(fd);
        return NO_SOCKET;
    }
    *buffer_bytes = (size_t)bytes;
    return fd;
}

int64_t socket_receive(evutil_socket_t socket, char *bytes, size_t size, struct endpoint *from)
{
    union socket_address address = {0};
    socklen_t length = sizeof address;
    const int64_t got = recvfrom(socket, bytes, size, 0, &address.any, &length);

    *from = endpoint_of(&address);
    return got;
}

bool socket_send(evutil_socket_t socket, const struct endpoint *to, struct span datagram,
                 struct error *error)
{
    union socket_address address;
    const socklen_t length = address_of(to, &address);

    while (sendto(socket, datagram.text, datagram.length, 0, &address.any, length) < 0)
        if (EVUTIL_SOCKET_ERROR() != EINTR)
            return note_failure(error);
    return true;
}

struct evconnlistener *socket_listen_for_connections(struct event_base *base,
                                                     const struct endpoint *endpoint,
                                                     struct error *error)
{
    union socket_address address;
    const socklen_t length = address_of(endpoint, &address);
    struct evconnlistener *listener = evconnlistener_new_bind(
        base, NULL, NULL, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE, -1,
        &address.any, (int)length);

    if (listener == NULL)
        note_failure(error);
    return listener;
}
