/* The part of os/socket.h that differs on Linux. */
#include "os/socket.h"

#include <linux/sock_diag.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

bool socket_count_dropped(evutil_socket_t socket, uint32_t *datagrams)
{
    uint32_t memory[SK_MEMINFO_VARS] = {0};
    socklen_t length = sizeof memory;
    const bool is_known = getsockopt(socket, SOL_SOCKET, SO_MEMINFO, memory, &length) == 0;

    *datagrams = memory[SK_MEMINFO_DROPS];
    return is_known;
}

evutil_socket_t socket_send_locally(const char *name, struct span text)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

    if (fd < 0)
        return NO_SOCKET;
    /* A name that starts with a NUL is an abstract one, which has no file. */
    text_format(address.sun_path + 1, sizeof address.sun_path - 1, "%s", name);

    const socklen_t length =
        (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + strlen(address.sun_path + 1));
    if (connect(fd, (const struct sockaddr *)&address, length) == 0 &&
        send(fd, text.text, text.length, MSG_NOSIGNAL) > 0)
        return fd;
    evutil_closesocket(fd);
    return NO_SOCKET;
}

bool socket_has_answer(evutil_socket_t socket)
{
    return poll(&(struct pollfd){socket, POLLIN, 0}, 1, 0) > 0;
}
