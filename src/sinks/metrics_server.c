/*
 * libevent 2.1's own HTTP server can limit neither the number of connections nor their age, and
 * reads request bodies. This one answers one request a connection, from its head alone.
 */
#include "sinks/metrics_server.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/http.h>
#include <event2/listener.h>
#include <stdlib.h>
#include <string.h>

#include "os/events.h"
#include "os/file.h"
#include "sources/net/address.h"

#define HEAD_MAX_BYTES 8192
#define CONNECTIONS_MAX 32
#define LIFETIME_NS (10 * NS_PER_S)
#define ACCEPT_AGAIN_NS NS_PER_S

struct connection {
    struct metrics_server *server;
    struct bufferevent *socket; /* NULL for a free place */
    struct event *deadline;
    uint64_t number;
};

struct metrics_server {
    struct event_base *base;
    void (*write_metrics)(void *context, FILE *out);
    void *context;
    struct evconnlistener *listeners[ENDPOINTS_MAX];
    size_t listener_count;
    struct event *resume;
    struct connection connections[CONNECTIONS_MAX];
    uint64_t accepted;
};

static void hang_up(struct connection *connection)
{
    if (connection->socket == NULL)
        return;

    const evutil_socket_t socket = bufferevent_getfd(connection->socket);
    bufferevent_disable(connection->socket, EV_READ | EV_WRITE);
    bufferevent_free(connection->socket);
    evutil_closesocket(socket);
    event_free(connection->deadline);
    *connection = (struct connection){0};
}

static void on_sent(struct bufferevent *socket, void *connection)
{
    (void)socket;
    hang_up(connection);
}

static void on_broken(struct bufferevent *socket, short what, void *connection)
{
    (void)socket, (void)what;
    hang_up(connection);
}

static void on_deadline(evutil_socket_t fd, short what, void *connection)
{
    (void)fd, (void)what;
    hang_up(connection);
}

static void reply(struct connection *connection, const char *status, struct span body,
                  bool sends_body)
{
    struct evbuffer *output = bufferevent_get_output(connection->socket);

    bufferevent_disable(connection->socket, EV_READ);
    bufferevent_setcb(connection->socket, NULL, on_sent, on_broken, connection);
    evbuffer_add_printf(output,
                        "HTTP/1.1 %s\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\n"
                        "Content-Length: %u\r\nConnection: close\r\n\r\n",
                        status, (unsigned)body.length);
    if (sends_body)
        evbuffer_add(output, body.text, body.length);
}

static void refuse(struct connection *connection, const char *status)
{
    reply(connection, status, span_of(""), false);
}

static void send_metrics(struct connection *connection, bool sends_body)
{
    const struct metrics_server *server = connection->server;
    size_t length = 0;
    char *text = file_capture(server->write_metrics, server->context, &length);

    if (text != NULL)
        reply(connection, "200 OK", (struct span){text, length}, sends_body);
    else
        refuse(connection, "503 Service Unavailable");
    free(text);
}

/* The line is "METHOD TARGET HTTP/1.x", and is cut up. */
static void answer(struct connection *connection, char *line)
{
    char *rest = NULL;
    const char *method = strtok_r(line, " ", &rest);
    const char *target = strtok_r(NULL, " ", &rest);
    const char *version = strtok_r(NULL, " ", &rest);
    struct evhttp_uri *uri = version != NULL && span_starts_with(span_of(version), "HTTP/1.")
                                 ? evhttp_uri_parse_with_flags(target, EVHTTP_URI_NONCONFORMANT)
                                 : NULL;

    if (uri == NULL) {
        refuse(connection, "400 Bad Request");
        return;
    }
    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
        refuse(connection, "501 Not Implemented");
    else if (strcmp(evhttp_uri_get_path(uri), "/metrics") != 0)
        refuse(connection, "404 Not Found");
    else
        send_metrics(connection, strcmp(method, "GET") == 0);
    evhttp_uri_free(uri);
}

static void on_readable(struct bufferevent *socket, void *connection)
{
    char head[HEAD_MAX_BYTES + 1];
    const ev_ssize_t length = evbuffer_copyout(bufferevent_get_input(socket), head, HEAD_MAX_BYTES);

    head[MAX(length, 0)] = '\0';
    if (strstr(head, "\n\r\n") != NULL || strstr(head, "\n\n") != NULL) {
        head[strcspn(head, "\r\n")] = '\0';
        answer(connection, head);
    } else if (length == HEAD_MAX_BYTES) {
        refuse(connection, "400 Bad Request");
    }
}

static void on_resume(evutil_socket_t fd, short what, void *context)
{
    const struct metrics_server *server = context;

    (void)fd, (void)what;
    for (size_t i = 0; i < server->listener_count; i++)
        evconnlistener_enable(server->listeners[i]);
}

/* A free place, or else that of the oldest connection: a real scrape is over in moments. */
static struct connection *make_room(struct metrics_server *server)
{
    struct connection *oldest = &server->connections[0];

    for (size_t i = 1; i < CONNECTIONS_MAX; i++)
        if (server->connections[i].number < oldest->number)
            oldest = &server->connections[i];
    hang_up(oldest);
    return oldest;
}

static void on_accept(struct evconnlistener *listener, evutil_socket_t fd, struct sockaddr *from,
                      int from_length, void *context)
{
    struct metrics_server *server = context;
    struct connection *connection = make_room(server);
    struct bufferevent *socket = bufferevent_socket_new(server->base, fd, 0);

    (void)from, (void)from_length;
    /* One a turn of the loop, so that a request is read before a crowd behind it pushes it out. */
    evconnlistener_disable(listener);
    events_set_timer(server->resume, 0);
    if (socket == NULL) {
        evutil_closesocket(fd);
        return;
    }
    *connection = (struct connection){
        server, socket, evtimer_new(server->base, on_deadline, connection), ++server->accepted};
    events_set_timer(connection->deadline, LIFETIME_NS);
    bufferevent_setwatermark(socket, EV_READ, 0, HEAD_MAX_BYTES);
    bufferevent_setcb(socket, on_readable, NULL, on_broken, connection);
    bufferevent_enable(socket, EV_READ);
}

/* Out of descriptors, the listener would stay readable and spin. */
static void on_accept_error(struct evconnlistener *listener, void *context)
{
    const struct metrics_server *server = context;

    evconnlistener_disable(listener);
    events_set_timer(server->resume, ACCEPT_AGAIN_NS);
}

struct metrics_server *metrics_server_open(struct event_base *base, const char *address,
                                           void (*write_metrics)(void *context, FILE *out),
                                           void *context, struct error *error)
{
    struct endpoints endpoints;
    struct error cause;

    if (!address_resolve(address, &endpoints, error)) {
        error_about(error, "--metrics");
        return NULL;
    }

    struct metrics_server *server = memory_new(1, sizeof *server);
    *server = (struct metrics_server){.base = base,
                                      .write_metrics = write_metrics,
                                      .context = context,
                                      .resume = evtimer_new(base, on_resume, server)};
    for (size_t i = 0; i < endpoints.count; i++) {
        struct evconnlistener *listener =
            socket_listen_for_connections(base, &endpoints.items[i], &cause);

        if (listener != NULL) {
            evconnlistener_set_error_cb(listener, on_accept_error);
            evconnlistener_set_cb(listener, on_accept, server);
            server->listeners[server->listener_count++] = listener;
        } else if (i == 0) { /* The second address may fail: the machine may have no IPv6. */
            error_set(error, "--metrics %s: cannot listen: %s; choose another port or address",
                      address, cause.message);
            metrics_server_free(server);
            return NULL;
        }
    }
    return server;
}

void metrics_server_free(struct metrics_server *server)
{
    if (server == NULL)
        return;
    for (size_t i = 0; i < CONNECTIONS_MAX; i++)
        hang_up(&server->connections[i]);
    for (size_t i = 0; i < server->listener_count; i++)
        evconnlistener_free(server->listeners[i]);
    event_free(server->resume);
    free(server);
}
