#include "layer/writer.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "layer/drawing.h"
#include "layer/files.h"
#include "layer/lines.h"
#include "layer/log_file.h"
#include "layer/ring.h"
#include "layer/settings.h"
#include "layer/twins.h"

#define THREAD_NAME "frametail-log"
#define FLUSH_EVERY_NS (125 * NS_PER_MS)
/* The log's first lines wait this long at most for a twin to show, which is looked for so often. */
#define TWIN_WAIT_NS (100 * NS_PER_MS)
#define TWIN_LOOK_EVERY_NS (5 * NS_PER_MS)
#define LONGEST_WAIT_NS (500 * NS_PER_MS)
#define START_AGAIN_NS NS_PER_S
#define IDLE_FLUSHES_TO_LOOK 4
#define STAT_THREADS_FIELD 18 /* of /proc/self/stat, counted from the state */

static cpu_set_t cores_at_load;
USED_EACH_FRAME static _Atomic pid_t running_in; /* 0 until the thread has started */
static _Atomic int64_t next_start_ns;
static _Atomic uint32_t flushes_asked, flushes_done;
static atomic_bool is_exit_asked, has_ended_log;

static void wait_for_change(_Atomic uint32_t *word, uint32_t value, int64_t at_most_ns)
{
    /* The system call's own type, whatever the size of time_t is. */
    const struct {
        long s, ns;
    } timeout = {(long)(at_most_ns / NS_PER_S), (long)(at_most_ns % NS_PER_S)};

    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, &timeout, NULL, 0);
}

static void announce_change(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

/* False if there was nothing to write. */
static bool write_ring(void)
{
    struct record record;
    int count = 0;

    /* At most one ring and its losses, so that a game that outruns this cannot hold up an exit. */
    for (; count <= RING_RECORDS && ring_take(&record); count++)
        lines_add(&record);
    lines_write();
    return count > 0;
}

/* A game whose threads all leave by pthread_exit ends only when this one does too. */
static bool is_last_thread(void)
{
    char text[512];

    read_start_of_file("/proc/self/stat", text, sizeof text);

    const char *field = strrchr(text, ')');
    if (field == NULL || strncmp(field, ") Z", strlen(") Z")) != 0)
        return false;
    for (int i = 0; field != NULL && i < STAT_THREADS_FIELD; i++)
        field = strchr(field + 1, ' ');
    /* The first thread is still counted. */
    return field != NULL && strncmp(field, " 2 ", strlen(" 2 ")) == 0;
}

/* Whoever finds the log should find the markers of the twins that began with it. */
static bool awaits_twin(const struct drawing *drawing)
{
    return drawing->turns == 1 && twins_has_unmarked() && !ring_is_half_full() &&
           now_ns() - drawing->began_ns < TWIN_WAIT_NS;
}

static void *run(void *unused)
{
    unsigned idle_flushes = 0;
    bool has_log = false;

    prctl(PR_SET_NAME, THREAD_NAME);
    /* It must not inherit the core or the real-time priority of the thread that presents. */
    sched_setaffinity(0, sizeof cores_at_load, &cores_at_load);
    if (sched_getscheduler(0) == SCHED_FIFO || sched_getscheduler(0) == SCHED_RR)
        sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){0});
    for (;;) {
        const uint32_t asked = flushes_asked;
        const bool is_exiting =
            is_exit_asked ||
            (idle_flushes % IDLE_FLUSHES_TO_LOOK == IDLE_FLUSHES_TO_LOOK - 1 && is_last_thread());
        const struct drawing drawing = drawing_now();

        twins_mark();
        if (!has_log && !is_exiting && awaits_twin(&drawing)) {
            wait_for_change(&flushes_asked, asked, TWIN_LOOK_EVERY_NS);
            continue;
        }
        /* Only a process that has presented gets a log. */
        if (!has_log && drawing.turns > 0) {
            has_log = true;
            ring_touch();
        }
        idle_flushes = has_log && write_ring() ? 0 : idle_flushes + 1;
        if (is_exiting) {
            if (has_log)
                lines_end(now_ns());
            has_ended_log = true;
            flushes_done++;
            announce_change(&flushes_done);
            return unused;
        }
        if (atomic_exchange(&flushes_done, asked) != asked)
            announce_change(&flushes_done);
        wait_for_change(&flushes_asked, asked, FLUSH_EVERY_NS);
    }
}

/* The thread takes none of the game's signals, and a signal that it causes stays pending. */
static bool start_thread(void)
{
    sigset_t all, before;
    pthread_t thread;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);

    const bool is_started = pthread_create(&thread, NULL, run, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (is_started)
        pthread_detach(thread);
    return is_started;
}

void writer_set_up(void)
{
    sched_getaffinity(0, sizeof cores_at_load, &cores_at_load);
}

void writer_start(int64_t at_ns)
{
    if (running_in != 0) {
        writer_wake();
        return;
    }

    int64_t start_ns = next_start_ns;
    if (at_ns < start_ns || !atomic_compare_exchange_strong(&next_start_ns, &start_ns, INT64_MAX))
        return;
    if (start_thread())
        running_in = getpid();
    else
        next_start_ns = at_ns + START_AGAIN_NS;
}

void writer_note_present(int64_t at_ns)
{
    if (running_in == 0 || (ring_is_half_full() && flushes_asked == flushes_done))
        writer_start(at_ns);
}

void writer_wake(void)
{
    flushes_asked++;
    announce_change(&flushes_asked);
}

void writer_flush(void)
{
    /* A child that was made without fork(3) has not been told to forget its parent's thread. */
    if (running_in != getpid())
        return;

    const int64_t deadline_ns = now_ns() + LONGEST_WAIT_NS;
    const uint32_t wanted = ++flushes_asked;
    announce_change(&flushes_asked);
    for (;;) {
        const uint32_t done = flushes_done;
        const int64_t left_ns = deadline_ns - now_ns();

        if ((int32_t)(done - wanted) >= 0 || has_ended_log || left_ns <= 0)
            return;
        wait_for_change(&flushes_done, done, left_ns);
    }
}

void writer_exit(void)
{
    if (running_in != getpid())
        return;
    is_exit_asked = true;
    writer_flush();
}

void writer_forget(void)
{
    running_in = 0;
    next_start_ns = 0;
    flushes_done = flushes_asked;
    is_exit_asked = false;
    has_ended_log = false;
    ring_forget();
    lines_forget();
    log_file_forget();
    twins_forget();
}
