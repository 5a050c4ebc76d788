#include "launch/capture/capture.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "launch/capture/rows.h"
#include "launch/loggers/presentmon.h"
#include "os/clock.h"
#include "os/debug_log.h"
#include "os/file.h"
#include "os/thread.h"

#define SESSIONS_MAX 16
#define EARLY_END_MS 300 /* time for it to fail, or to start its trace before the game starts */
#define STOP_PATIENCE_MS 5000 /* for the copy that ends the trace, and again for the first */
#define READ_WAIT_MS 1000
#define COPY_BYTES (256 << 10)
#define STATUS_NO_TRACE 6

struct running_capture {
    const struct logger_install *install;
    struct tracer tracer;
    char messages[4096];
    struct row_keeper keeper;
    struct thread *copier;
    atomic_bool keeper_has_failed; /* the copier writes the error first */
    struct error keeper_failure;
    /* The copier's own: */
    struct local_names names;
    struct row_buffer named;
    char rows[COPY_BYTES];
};

/* The first name that no other frametail uses. A trace left under it is stopped at the start. */
static const char *session_name(void)
{
    static char name[32];

    for (int number = 1; name[0] == '\0' && number <= SESSIONS_MAX; number++) {
        text_format(name, sizeof name, "frametail-%d", number);
        if (!trace_claim_name(name))
            name[0] = '\0';
    }
    return name;
}

/* The first line of its messages that has a word; empty if none has. */
static struct span message_with(const struct running_capture *capture, const char *word)
{
    for (const char *rest = capture->messages; *rest != '\0'; rest += strspn(rest, "\r\n")) {
        const struct span line = {rest, strcspn(rest, "\r\n")};

        if (span_contains(line, word))
            return line;
        rest += line.length;
    }
    return span_of("");
}

static void read_messages(struct running_capture *capture, int wait_ms)
{
    presentmon_read_messages(&capture->tracer, wait_ms, capture->messages,
                             sizeof capture->messages);
}

static bool is_running(struct running_capture *capture, int wait_ms, struct error *error)
{
    int status = 0;

    if (!tracer_wait(&capture->tracer, wait_ms, &status))
        return true;
    read_messages(capture, READ_WAIT_MS);
    debug_log("PresentMon: ended with status %d: %s", status, capture->messages);
    if (status == STATUS_NO_TRACE && message_with(capture, "access denied").length > 0)
        return error_set(error, "PresentMon lacks the right to trace frames. %s",
                         presentmon_rights_advice().message);

    const struct span said = message_with(capture, "error");
    return error_set(error, "PresentMon ended by itself, with status %d%s%.*s", status,
                     said.length > 0 ? ": " : "", (int)said.length, said.text);
}

/* A second copy of PresentMon ends the trace, even one whose own copy has crashed. */
static bool end_trace(const struct running_capture *capture)
{
    struct tracer stopper;
    struct error error;
    int status = 0;

    if (!presentmon_start(&stopper, capture->install, session_name(), PRESENTMON_END_TRACE, &error))
        return false;
    tracer_wait(&stopper, STOP_PATIENCE_MS, &status);

    const bool has_ended = tracer_wait(&capture->tracer, STOP_PATIENCE_MS, &status);
    tracer_close(&stopper);
    return has_ended;
}

bool capture_start(struct capture *capture, const struct logger_install *install,
                   struct error *error)
{
    if (session_name()[0] == '\0')
        return error_set(error, "%d copies of frametail are running PresentMon already",
                         SESSIONS_MAX);

    struct running_capture *running = memory_new(1, sizeof *running);
    running->install = install;
    if (presentmon_start(&running->tracer, install, session_name(), PRESENTMON_TRACE, error)) {
        if (is_running(running, EARLY_END_MS, error)) {
            capture->running = running;
            return true;
        }
        end_trace(running);
        tracer_close(&running->tracer);
    }
    free(running);
    return false;
}

static void hand_on(struct running_capture *capture, size_t length)
{
    struct row_buffer *named = &capture->named;

    named->length = 0;
    row_buffer_add_named(named, (struct span){capture->rows, length}, &capture->names,
                         clock_now_ns());
    if (!capture->keeper_has_failed)
        capture->keeper_has_failed = !capture->keeper.keep(
            capture->keeper.context, (struct span){named->bytes, named->length},
            &capture->keeper_failure);
}

/* It goes on reading after the keeper has failed, so that PresentMon can still be stopped. */
static void copy_rows(void *context)
{
    struct running_capture *capture = context;
    size_t held = 0;

    for (int64_t got; (got = file_read(capture->tracer.output, capture->rows + held,
                                       COPY_BYTES - held, READ_WAIT_MS)) != 0 &&
                      got != FILE_FAILED;) {
        held += (size_t)MAX(got, 0);

        size_t whole = held;
        while (whole > 0 && capture->rows[whole - 1] != '\n')
            whole--;
        if (whole == 0 && held == COPY_BYTES)
            whole = held;
        hand_on(capture, whole);
        memmove(capture->rows, capture->rows + whole, held - whole);
        held -= whole;
    }
    hand_on(capture, held);
}

static bool keeper_is_well(const struct running_capture *capture, struct error *error)
{
    if (!capture->keeper_has_failed)
        return true;
    *error = capture->keeper_failure;
    return false;
}

void capture_tick(struct capture *capture, struct row_keeper keeper, const struct sink *sink)
{
    struct running_capture *running = capture->running;
    const int64_t front_pid = trace_front_process();

    if (running->keeper.keep == NULL) {
        running->keeper = keeper;
        running->copier = thread_start(copy_rows, running);
        if (running->copier == NULL)
            running->keeper_has_failed = !error_set(
                &running->keeper_failure, "cannot start a thread; memory may have run out");
    }
    read_messages(running, 0);
    capture->has_failed =
        !keeper_is_well(running, &capture->failure) || !is_running(running, 0, &capture->failure);
    if (front_pid != capture->front_pid)
        sink_event(sink, (struct log_event){.kind = EVENT_FRONT, .count = (uint64_t)front_pid});
    capture->front_pid = front_pid;
}

/* False if it may have lost frames, or is still running. */
static bool stop(struct running_capture *capture, struct error *error)
{
    const bool has_ended = end_trace(capture);

    tracer_kill(&capture->tracer);
    thread_join(capture->copier);
    read_messages(capture, READ_WAIT_MS);
    debug_log("PresentMon: stopped: %s", capture->messages);
    if (!has_ended)
        return error_set(error,
                         "PresentMon did not stop when asked, so its last frames may be missing. "
                         "The next start ends its trace, as does  logman stop %s -ets",
                         session_name());

    struct span loss = message_with(capture, "were lost");
    if (loss.length == 0)
        loss = message_with(capture, "overflowed");
    return keeper_is_well(capture, error) &&
           (loss.length == 0 || error_set(error, "PresentMon may have missed frames (%.*s)",
                                          (int)loss.length, loss.text));
}

void capture_stop(struct capture *capture)
{
    struct running_capture *running = capture->running;

    if (running == NULL)
        return;
    capture->is_doubtful = !stop(running, &capture->doubt) && !capture->has_failed;
    tracer_close(&running->tracer);
    free(running->named.bytes);
    free(running);
    capture->running = NULL;
}
