#include "tui/link.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "os/clock.h"

#define QUESTION "\033[5n"
#define UNANSWERED_MAX 2
#define QUESTIONS_TO_A_MUTE_MAX 30
#define ANSWER_LOST_NS (10 * NS_PER_S)
#define QUICK_ANSWER_NS (10 * NS_PER_MS)
#define PICTURES_AFTER_QUICK_ANSWER 4
#define RELEASE_WAIT_NS NS_PER_S
#define FIRST_ANSWER_WAIT_NS (150 * NS_PER_MS)

static const struct link *volatile taken_link;

static void rescue(void)
{
    const struct link *link = taken_link;

    if (link == NULL)
        return;
    tcsetattr(link->fd, TCSANOW, &link->saved);
    while (write(link->fd, link->rescue, strlen(link->rescue)) < 0 && errno == EINTR)
        continue;
}

static void on_fatal_signal(int number)
{
    rescue();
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
    atexit(rescue);
}

static void write_pending(struct link *link)
{
    while (evbuffer_get_length(link->pending) > 0 && !link->is_lost) {
        if (evbuffer_write(link->pending, link->fd) > 0 || errno == EINTR)
            continue;
        if (errno == EAGAIN)
            return;
        link->is_lost = true;
    }
}

static void on_writable(evutil_socket_t fd, short what, void *context)
{
    struct link *link = context;

    (void)fd, (void)what;
    write_pending(link);
    if (evbuffer_get_length(link->pending) > 0 && !link->is_lost)
        event_add(link->writable, NULL);
}

static int open_spool(void)
{
#ifdef MFD_CLOEXEC
    return memfd_create("frametail", MFD_CLOEXEC);
#else
    FILE *file = tmpfile();

    return file != NULL ? fileno(file) : -1;
#endif
}

bool link_open(struct link *link, struct event_base *base, struct error *error)
{
    const int flags = O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    const char *name = ttyname(STDOUT_FILENO);

    *link = (struct link){.fd = name != NULL ? open(name, flags) : -1};
    if (link->fd < 0)
        link->fd = open("/dev/tty", flags);
    if (link->fd < 0)
        return error_set(error, "cannot open the terminal: %s", strerror(errno));
    link->spool_fd = open_spool();
    if (link->spool_fd < 0) {
        close(link->fd);
        return error_set(error, "cannot make a buffer for the terminal: %s", strerror(errno));
    }
    link->pending = evbuffer_new();
    link->writable = event_new(base, link->fd, EV_WRITE, on_writable, link);
    arm_rescue();
    return true;
}

void link_take(struct link *link)
{
    /* In the background this stops the program, until the shell has handed the terminal over. */
    tcdrain(link->fd);
    if (!link->is_taken)
        tcgetattr(link->fd, &link->saved);

    struct termios modes = link->saved;
    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    modes.c_oflag &= ~(tcflag_t)ONLCR;
    modes.c_cc[VMIN] = 1;
    modes.c_cc[VTIME] = 0;
    tcsetattr(link->fd, TCSANOW, &modes);
    link->is_taken = true;
    link->unanswered = 0;
    taken_link = link;
}

static void take_spool(struct link *link)
{
    const off_t end = lseek(link->spool_fd, 0, SEEK_CUR);
    char bytes[8192];

    for (off_t at = 0; at < end;) {
        const ssize_t got =
            pread(link->spool_fd, bytes, (size_t)MIN(end - at, (off_t)sizeof bytes), at);

        if (got <= 0)
            break;
        evbuffer_add(link->pending, bytes, (size_t)got);
        at += got;
    }
    lseek(link->spool_fd, 0, SEEK_SET);
}

static bool wait_for(const struct link *link, short events, int64_t deadline_ns)
{
    struct pollfd watched = {link->fd, events, 0};
    const int64_t left_ns = deadline_ns - clock_now_ns();

    return left_ns > 0 && poll(&watched, 1, (int)(left_ns / NS_PER_MS) + 1) != 0 &&
           !(watched.revents & (POLLHUP | POLLERR));
}

static bool drain(struct link *link, int64_t deadline_ns)
{
    do
        write_pending(link);
    while (evbuffer_get_length(link->pending) > 0 && !link->is_lost &&
           wait_for(link, POLLOUT, deadline_ns));
    return evbuffer_get_length(link->pending) == 0;
}

/* An answer that came after the program had gone would be typed into the shell. */
static void swallow_answers(struct link *link)
{
    const int64_t deadline_ns =
        clock_now_ns() + (link->has_answered ? 2 * RELEASE_WAIT_NS : FIRST_ANSWER_WAIT_NS);
    char byte = 0;

    while (link->unanswered > 0 && wait_for(link, POLLIN, deadline_ns))
        link->unanswered -= read(link->fd, &byte, 1) == 1 && byte == 'n';
}

bool link_release(struct link *link)
{
    take_spool(link);
    event_del(link->writable);
    bool is_flowing = drain(link, clock_now_ns() + RELEASE_WAIT_NS);

    if (is_flowing) {
        swallow_answers(link);
    } else {
        /* Make room by dropping the pictures that the kernel still holds. */
        tcflush(link->fd, TCOFLUSH);
        evbuffer_drain(link->pending, evbuffer_get_length(link->pending));
        evbuffer_add(link->pending, link->rescue, strlen(link->rescue));
        is_flowing = drain(link, 0);
    }
    tcsetattr(link->fd, TCSANOW, &link->saved);
    link->is_taken = false;
    taken_link = NULL;
    return is_flowing && !link_is_lost(link);
}

void link_close(struct link *link)
{
    event_free(link->writable);
    evbuffer_free(link->pending);
    close(link->spool_fd);
    close(link->fd);
}

bool link_is_ready(struct link *link)
{
    if (link->has_answered && link->unanswered >= UNANSWERED_MAX &&
        clock_now_ns() - link->heard_ns > ANSWER_LOST_NS)
        link->unanswered--;
    return evbuffer_get_length(link->pending) == 0 && !link->is_lost &&
           (!link->has_answered || link->unanswered < UNANSWERED_MAX);
}

void link_send_picture(struct link *link)
{
    take_spool(link);
    if (link->free_pictures > 0) {
        link->free_pictures--;
    } else if (link->unanswered < QUESTIONS_TO_A_MUTE_MAX) {
        evbuffer_add(link->pending, QUESTION, strlen(QUESTION));
        link->unanswered++;
    }
    link->heard_ns = clock_now_ns();
    on_writable(link->fd, EV_WRITE, link);
}

void link_note_answer(struct link *link)
{
    link->has_answered = true;
    link->unanswered = MAX(link->unanswered - 1, 0);
    /* Each answer costs a wake-up, and a terminal that keeps up need not be asked so often. */
    if (link->unanswered == 0 && clock_now_ns() - link->heard_ns < QUICK_ANSWER_NS)
        link->free_pictures = PICTURES_AFTER_QUICK_ANSWER;
    link->heard_ns = clock_now_ns();
}

bool link_is_lost(struct link *link)
{
    struct pollfd watched = {link->fd, POLLIN, 0};

    link->is_lost |=
        poll(&watched, 1, 0) > 0 && (watched.revents & (POLLHUP | POLLERR | POLLNVAL)) != 0;
    return link->is_lost;
}
