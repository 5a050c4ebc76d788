/* The part of os/socket.h that differs on Windows. */
#include "os/socket.h"

#include "os/windows/win32.h"

bool socket_count_dropped(evutil_socket_t socket, uint32_t *datagrams)
{
    (void)socket;
    *datagrams = 0;
    return false;
}

/* Windows has no abstract socket names, so no program listens under one. */
evutil_socket_t socket_send_locally(const char *name, struct span text)
{
    (void)name, (void)text;
    return NO_SOCKET;
}

bool socket_has_answer(evutil_socket_t socket)
{
    return WSAPoll(&(WSAPOLLFD){.fd = (SOCKET)socket, .events = POLLRDNORM}, 1, 0) > 0;
}
