#include "launch/loggers/capture.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "launch/log_dir.h"
#include "launch/loggers/presentmon_rows.h"
#include "os/debug_log.h"
#include "os/file.h"
#include "os/thread.h"
#include "os/trace.h"

#define SESSIONS_MAX 16
#define EARLY_END_MS 300 /* time for it to fail, or to start its trace before the game starts */
#define STOP_PATIENCE_MS 5000 /* for the copy that ends the trace, and again for the first */
#define READ_WAIT_MS 1000
#define COPY_BYTES (256 << 10)
#define STATUS_NO_TRACE 6

struct capture {
    const struct presentmon_install *install;
    struct tracer tracer;
    char messages[4096];
    char log_path[PATH_SIZE];
    int log;
    const struct process_group *game;
    struct thread *copier;
    atomic_int write_fault; /* errno, once the log has failed */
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

/* Every version takes one dash before an option. */
static bool start_presentmon(struct tracer *tracer, const struct presentmon_install *install,
                             const char *const *options, struct error *error)
{
    struct strings arguments = {0};

    strings_add(&arguments, install->path);
    strings_add(&arguments, "-session_name");
    strings_add(&arguments, session_name());
    for (; *options != NULL; options++)
        strings_add(&arguments, *options);

    const bool has_started = tracer_start(tracer, strings_as_arguments(&arguments), error);
    strings_free(&arguments);
    return has_started || error_about(error, install->path);
}

/* The first line of its messages that has a word; empty if none has. */
static struct span message_with(const struct capture *capture, const char *word)
{
    for (const char *rest = capture->messages; *rest != '\0'; rest += strspn(rest, "\r\n")) {
        const struct span line = {rest, strcspn(rest, "\r\n")};

        if (span_contains(line, word))
            return line;
        rest += line.length;
    }
    return span_of("");
}

static void read_messages(struct capture *capture, int wait_ms)
{
    presentmon_read_messages(capture->tracer.errors, wait_ms, capture->messages,
                             sizeof capture->messages);
}

static bool is_running(struct capture *capture, int wait_ms, struct error *error)
{
    int status = 0;

    if (!tracer_wait(&capture->tracer, wait_ms, &status))
        return true;
    read_messages(capture, READ_WAIT_MS);
    debug_log("PresentMon: ended with status %d: %s", status, capture->messages);
    if (status == STATUS_NO_TRACE && message_with(capture, "access denied").length > 0)
        return error_set(error, "PresentMon lacks the right to trace frames. %s",
                         PRESENTMON_RIGHTS_ADVICE);

    const struct span said = message_with(capture, "error");
    return error_set(error, "PresentMon ended by itself, with status %d%s%.*s", status,
                     said.length > 0 ? ": " : "", (int)said.length, said.text);
}

/* A second copy of PresentMon ends the trace, even one whose own copy has crashed. */
static bool end_trace(const struct capture *capture)
{
    struct tracer stopper;
    struct error error;
    int status = 0;

    if (!start_presentmon(&stopper, capture->install,
                          (const char *const[]){capture->install->stop_option, NULL}, &error))
        return false;
    tracer_wait(&stopper, STOP_PATIENCE_MS, &status);

    const bool has_ended = tracer_wait(&capture->tracer, STOP_PATIENCE_MS, &status);
    tracer_close(&stopper);
    return has_ended;
}

struct capture *capture_start(const struct presentmon_install *install, const char *folder,
                              struct error *error)
{
    const char *const options[] = {"-output_stdout", "-stop_existing_session",
                                   install->tracks_frame_type ? "-track_frame_type" : NULL, NULL};

    if (session_name()[0] == '\0') {
        error_set(error, "%d copies of frametail are running PresentMon already", SESSIONS_MAX);
        return NULL;
    }

    struct capture *capture = memory_new(1, sizeof *capture);
    capture->install = install;
    text_join_path(capture->log_path, sizeof capture->log_path, folder, PRESENTMON_LOG_NAME);
    capture->log = file_create(capture->log_path, false, error);
    if (capture->log >= 0 && start_presentmon(&capture->tracer, install, options, error)) {
        if (is_running(capture, EARLY_END_MS, error))
            return capture;
        end_trace(capture);
        tracer_close(&capture->tracer);
    }
    if (capture->log >= 0)
        file_close(capture->log);
    free(capture);
    return NULL;
}

static bool is_of_game(const void *game, int64_t pid)
{
    return trace_is_frame_of(game, pid);
}

static void write_rows(struct capture *capture, size_t length)
{
    if (capture->game != NULL) {
        trace_update_group(capture->game);
        length = presentmon_rows_keep(capture->rows, length, is_of_game, capture->game);
    }
    if (capture->write_fault == 0 && !file_write(capture->log, capture->rows, length))
        capture->write_fault = errno;
}

/* It goes on reading after a failure to write, so that PresentMon can still be stopped. */
static void copy_rows(void *context)
{
    struct capture *capture = context;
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
        write_rows(capture, whole);
        memmove(capture->rows, capture->rows + whole, held - whole);
        held -= whole;
    }
    write_rows(capture, held);
}

void capture_copy(struct capture *capture, const struct process_group *game)
{
    capture->game = game;
    capture->copier = thread_start(copy_rows, capture);
    if (capture->copier == NULL)
        capture->write_fault = ENOMEM;
}

static bool log_is_whole(const struct capture *capture, struct error *error)
{
    return capture->write_fault == 0 ||
           error_set(error, "%s: cannot be written: %s", capture->log_path,
                     strerror(capture->write_fault));
}

bool capture_is_well(struct capture *capture, struct error *error)
{
    read_messages(capture, 0);
    return log_is_whole(capture, error) && is_running(capture, 0, error);
}

bool capture_stop(struct capture *capture, struct error *error)
{
    const bool has_ended = end_trace(capture);

    tracer_kill(&capture->tracer);
    thread_join(capture->copier);
    capture->copier = NULL;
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
    return log_is_whole(capture, error) &&
           (loss.length == 0 || error_set(error, "PresentMon may have missed frames (%.*s)",
                                          (int)loss.length, loss.text));
}

void capture_free(struct capture *capture)
{
    tracer_close(&capture->tracer);
    file_close(capture->log);
    free(capture);
}
