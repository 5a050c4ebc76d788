#include "os/tty.h"

#include <errno.h>
#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <termios.h>
#include <unistd.h>

#include <event2/buffer.h>

#include "base/base.h"
#include "base/text.h"
#include "os/clock.h"

static const struct {
    int number;
    enum tty_event event;
} screen_signals[] = {
    {.number = SIGWINCH, .event = TTY_RESIZED},
    {.number = SIGTSTP, .event = TTY_SUSPEND_ASKED},
    {.number = SIGCONT, .event = TTY_CONTINUED},
};

struct tty {
    int fd, spool_fd;
    struct evbuffer *queue;
    struct event *readable, *writable, *signals[COUNT_OF(screen_signals)];
    tty_listener *listener;
    void *context;
    struct termios saved;
    char rescue[TTY_RESCUE_SIZE];
    bool is_raw, is_lost;
    bool is_shared; /* with the shell, so it does not block only while it is raw */
};

static const struct tty *volatile raw_tty;

static void set_blocking(const struct tty *tty, bool blocks)
{
    if (tty->is_shared)
        fcntl(tty->fd, F_SETFL,
              (fcntl(tty->fd, F_GETFL) & ~O_NONBLOCK) | (blocks ? 0 : O_NONBLOCK));
}

static void rescue_terminal(void)
{
    const struct tty *tty = raw_tty;

    if (tty == NULL)
        return;
    tcsetattr(tty->fd, TCSANOW, &tty->saved);
    while (write(tty->fd, tty->rescue, strlen(tty->rescue)) < 0 && errno == EINTR)
        continue;
    set_blocking(tty, true);
}

static void on_fatal_signal(int number)
{
    rescue_terminal();
    raise(number);
}

static void arm_rescue(void)
{
    static const int fatal[] = {SIGSEGV, SIGBUS,  SIGFPE,  SIGILL, SIGABRT,
                                SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};
    const struct sigaction action = {.sa_handler = on_fatal_signal, .sa_flags = (int)SA_RESETHAND};

    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction before;

        if (sigaction(fatal[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(fatal[i], &action, NULL);
    }
    atexit(rescue_terminal);
}

static void write_queue(struct tty *tty)
{
    while (evbuffer_get_length(tty->queue) > 0 && !tty->is_lost) {
        if (evbuffer_write(tty->queue, tty->fd) > 0 || errno == EINTR)
            continue;
        if (errno == EAGAIN)
            return;
        tty->is_lost = true;
    }
}

void tty_send(struct tty *tty)
{
    write_queue(tty);
    if (evbuffer_get_length(tty->queue) > 0 && !tty->is_lost)
        event_add(tty->writable, NULL);
}

static void on_writable(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what;
    tty_send(context);
}

static void on_readable(evutil_socket_t fd, short what, void *context)
{
    struct tty *tty = context;
    const bool has_hung_up = tty_has_hung_up(tty);

    (void)fd, (void)what;
    if (has_hung_up)
        event_del(tty->readable);
    tty->listener(tty->context, has_hung_up ? TTY_HUNG_UP : TTY_INPUT);
}

static void on_signal(evutil_socket_t number, short what, void *context)
{
    const struct tty *tty = context;

    (void)what;
    for (size_t i = 0; i < COUNT_OF(screen_signals); i++)
        if (screen_signals[i].number == number)
            tty->listener(tty->context, screen_signals[i].event);
}

bool tty_locale_is_utf8(void)
{
    /* musl takes every locale but C for UTF-8, even one whose name says ".ISO-8859-1". */
    const char *named = strchr(setlocale(LC_CTYPE, NULL), '.');

    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0 &&
           (named == NULL || strncasecmp(named, ".UTF", strlen(".UTF")) == 0);
}

static int open_terminal(void)
{
    const int flags = O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    const char *name = ttyname(STDOUT_FILENO);
    const int fd = name != NULL ? open(name, flags) : -1;
    const int own_fd = fd >= 0 ? fd : open("/dev/tty", flags);

    /* A root without /dev has no name by which to open it again. */
    return own_fd >= 0 ? own_fd : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
}

struct tty *tty_open(struct event_base *base, tty_listener *listener, void *context,
                     struct error *error)
{
    const int fd = open_terminal();

    if (fd < 0) {
        error_set(error, "cannot open the terminal: %s", strerror(errno));
        return NULL;
    }
    const int spool_fd = memfd_create("frametail", MFD_CLOEXEC);
    if (spool_fd < 0) {
        error_set(error, "cannot make a buffer for the terminal: %s", strerror(errno));
        close(fd);
        return NULL;
    }

    struct tty *tty = memory_new(1, sizeof *tty);
    *tty = (struct tty){.fd = fd,
                        .spool_fd = spool_fd,
                        .is_shared = (fcntl(fd, F_GETFL) & O_NONBLOCK) == 0,
                        .queue = evbuffer_new(),
                        .readable = event_new(base, fd, EV_READ | EV_PERSIST, on_readable, tty),
                        .writable = event_new(base, fd, EV_WRITE, on_writable, tty),
                        .listener = listener,
                        .context = context};
    event_add(tty->readable, NULL);
    for (size_t i = 0; i < COUNT_OF(screen_signals); i++) {
        tty->signals[i] = evsignal_new(base, screen_signals[i].number, on_signal, tty);
        event_add(tty->signals[i], NULL);
    }
    arm_rescue();
    return tty;
}

void tty_close(struct tty *tty)
{
    ASSERT(!tty->is_raw);
    for (size_t i = 0; i < COUNT_OF(screen_signals); i++)
        event_free(tty->signals[i]);
    event_free(tty->readable);
    event_free(tty->writable);
    evbuffer_free(tty->queue);
    close(tty->spool_fd);
    close(tty->fd);
    free(tty);
}

struct tty_size tty_measure(const struct tty *tty)
{
    struct winsize size = {0};

    ioctl(tty->fd, TIOCGWINSZ, &size);
    return (struct tty_size){.columns = size.ws_col, .rows = size.ws_row};
}

void tty_make_raw(struct tty *tty, const char *rescue)
{
    /* In the background this stops the program, until the shell has handed the terminal over. */
    tcdrain(tty->fd);
    if (!tty->is_raw)
        tcgetattr(tty->fd, &tty->saved);

    struct termios modes = tty->saved;
    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    modes.c_oflag &= ~(tcflag_t)ONLCR;
    modes.c_cc[VMIN] = 1;
    modes.c_cc[VTIME] = 0;
    tcsetattr(tty->fd, TCSANOW, &modes);
    set_blocking(tty, false);
    tty->is_raw = true;
    text_format(tty->rescue, sizeof tty->rescue, "%s", rescue);
    raw_tty = tty;
}

void tty_restore(struct tty *tty)
{
    tcsetattr(tty->fd, TCSANOW, &tty->saved);
    set_blocking(tty, true);
    tty->is_raw = false;
    raw_tty = NULL;
}

void tty_suspend(void)
{
    struct sigaction handler;

    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &handler);
    raise(SIGTSTP);
    sigaction(SIGTSTP, &handler, NULL);
}

FILE *tty_open_input(const struct tty *tty)
{
    return fdopen(fcntl(tty->fd, F_DUPFD_CLOEXEC, 3), "r");
}

FILE *tty_open_spool(const struct tty *tty)
{
    return fdopen(fcntl(tty->spool_fd, F_DUPFD_CLOEXEC, 3), "w");
}

void tty_queue(struct tty *tty, const char *text)
{
    evbuffer_add(tty->queue, text, strlen(text));
}

void tty_queue_spool(struct tty *tty)
{
    const off_t end = lseek(tty->spool_fd, 0, SEEK_CUR);
    char bytes[8192];

    for (off_t at = 0; at < end;) {
        const ssize_t got =
            pread(tty->spool_fd, bytes, (size_t)MIN(end - at, (off_t)sizeof bytes), at);

        if (got <= 0)
            break;
        evbuffer_add(tty->queue, bytes, (size_t)got);
        at += got;
    }
    tty_drop_spool(tty);
}

void tty_drop_spool(struct tty *tty)
{
    lseek(tty->spool_fd, 0, SEEK_SET);
}

static bool wait_for(const struct tty *tty, short events, int64_t deadline_ns)
{
    struct pollfd watched = {tty->fd, events, 0};
    const int64_t left_ns = deadline_ns - clock_now_ns();

    return left_ns > 0 && poll(&watched, 1, (int)(left_ns / NS_PER_MS) + 1) != 0 &&
           !(watched.revents & (POLLHUP | POLLERR));
}

bool tty_drain(struct tty *tty, int64_t deadline_ns)
{
    event_del(tty->writable);
    do
        write_queue(tty);
    while (evbuffer_get_length(tty->queue) > 0 && !tty->is_lost &&
           wait_for(tty, POLLOUT, deadline_ns));
    return evbuffer_get_length(tty->queue) == 0;
}

void tty_discard(struct tty *tty)
{
    tcflush(tty->fd, TCOFLUSH);
    evbuffer_drain(tty->queue, evbuffer_get_length(tty->queue));
}

bool tty_is_idle(const struct tty *tty)
{
    return evbuffer_get_length(tty->queue) == 0 && !tty->is_lost;
}

bool tty_read_byte(const struct tty *tty, int64_t deadline_ns, char *byte)
{
    while (wait_for(tty, POLLIN, deadline_ns))
        if (read(tty->fd, byte, 1) == 1)
            return true;
    return false;
}

bool tty_has_hung_up(struct tty *tty)
{
    struct pollfd watched = {tty->fd, POLLIN, 0};

    tty->is_lost |=
        poll(&watched, 1, 0) > 0 && (watched.revents & (POLLHUP | POLLERR | POLLNVAL)) != 0;
    return tty->is_lost;
}
