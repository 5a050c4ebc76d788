/* PresentMon: finding its console program, running it, and choosing which of its rows are kept. */
#include "launch/loggers/presentmon.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/frame.h"
#include "core/run/process_name.h"
#include "launch/diagnosis.h"
#include "os/debug_log.h"
#include "os/directory.h"
#include "os/file.h"
#include "os/system.h"
#include "os/thread.h"
#include "os/trace.h"

#define LOG_NAME "presentmon-frames.csv"
#define SESSIONS_MAX 16
#define EARLY_END_MS 300 /* time for it to fail, or to start its trace before the game starts */
#define STOP_PATIENCE_MS 5000 /* for the copy that ends the trace, and again for the first */
#define READ_WAIT_MS 1000
#define COPY_BYTES (256 << 10)
#define STATUS_NO_TRACE 6
#define PID_DIGITS_MAX 10
#define HELP_PATIENCE_MS 10000 /* a virus scanner may hold a new program up */
#define HELP_SIZE (16 << 10)
#define INSTALL_ADVICE                                                                             \
    "Install it with  winget install Intel.PresentMon.Console  or put PresentMon-VERSION-x64.exe " \
    "beside frametail.exe, or name it with --presentmon."
#define RIGHTS_ADVICE                                                                         \
    "Join the Performance Log Users group: in an administrator's Command Prompt, run  net "   \
    "localgroup \"Performance Log Users\" %USERNAME% /add  and then sign out and in. Or run " \
    "frametail as an administrator."

enum ability { TRACKS_FRAME_TYPE = 1, HAS_LONG_STOP_OPTION = 2 };

/* Add what a pipe holds to a text, waiting at most so long for each piece. The excess is dropped.
 */
static void read_pipe(int fd, int wait_ms, char *text, size_t size)
{
    char piece[4096];

    for (int64_t got; (got = file_read(fd, piece, sizeof piece, wait_ms)) > 0;)
        text_append(text, size, "%.*s", (int)got, piece);
}

static const char *stop_option(const struct logger_install *install)
{
    return install->abilities & HAS_LONG_STOP_OPTION ? "-terminate_existing_session"
                                                     : "-terminate_existing";
}

/* Its help names its version and its options. Running the one with windows would open them. */
static bool inspect(struct logger_install *install, const char *path, struct error *error)
{
    static const char title[] = "PresentMon ";
    char help[HELP_SIZE] = "";
    struct tracer tracer;

    install->version[0] = '\0';
    text_format(install->path, sizeof install->path, "%s", path);
    if (!trace_is_console_program(path))
        return error_set(error, "it is not a console program");
    if (!tracer_start(&tracer, (char *const[]){install->path, (char[]){"--help"}, NULL}, error))
        return false;
    read_pipe(tracer.errors, HELP_PATIENCE_MS, help, sizeof help);
    tracer_close(&tracer);

    const char *version = strstr(help, title);
    if (version != NULL && is_digit(version[strlen(title)]))
        text_clean(
            install->version, sizeof install->version,
            (struct span){version + strlen(title), strcspn(version + strlen(title), " \r\n")});
    install->abilities = 0;
    if (strstr(help, "-track_frame_type") != NULL)
        install->abilities |= TRACKS_FRAME_TYPE;
    if (strstr(help, "-terminate_existing_session") != NULL)
        install->abilities |= HAS_LONG_STOP_OPTION;
    return (strstr(help, "-output_stdout") != NULL && strstr(help, stop_option(install)) != NULL) ||
           error_set(error, "its help lacks --output_stdout or --terminate_existing_session");
}

/* The highest version first. */
static bool find_in(struct logger_install *install, const char *folder)
{
    static const char *const names[] = {"PresentMon-*x64.exe", "PresentMon*.exe"};
    char pattern[PATH_SIZE];
    struct error error;
    bool is_found = false;

    for (size_t name = 0; name < COUNT_OF(names) && !is_found; name++) {
        struct strings matches = {0};

        text_join_path(pattern, sizeof pattern, folder, names[name]);
        directory_match(pattern, &matches);
        for (size_t i = matches.count; i-- > 0 && !is_found;) {
            /* PresentMonService.exe is a console program too, and is not to be started. */
            if (!span_starts_with(span_of(text_base_name(matches.items[i])), "PresentMon-") &&
                !span_equals_ignoring_case(span_of(text_base_name(matches.items[i])),
                                           "PresentMon.exe"))
                continue;
            is_found = inspect(install, matches.items[i], &error);
            debug_log("PresentMon: %s: %s", matches.items[i], is_found ? "taken" : error.message);
        }
        strings_free(&matches);
    }
    return is_found;
}

/* A PATH that an installer has changed reaches only the programs that start afterwards. */
static void add_installers_folders(struct strings *folders)
{
    static const char *const places[][2] = {
        {"ProgramFiles", "Intel/PresentMon/PresentMonConsoleApplication"},
        {"LOCALAPPDATA", "Microsoft/WinGet/Packages/Intel.PresentMon*"},
        {"ProgramFiles", "WinGet/Packages/Intel.PresentMon*"},
        {"USERPROFILE", "scoop/apps/presentmon/current"},
    };
    char folder[PATH_SIZE];

    for (size_t i = 0; i < COUNT_OF(places); i++) {
        text_join_path(folder, sizeof folder, system_variable(places[i][0]), places[i][1]);
        system_take_path(folder);
        if (system_variable(places[i][0])[0] != '\0')
            strings_add(folders, folder);
    }
}

static bool take_asked(struct logger_install *install, const char *asked, struct error *error)
{
    struct error cause = {"no such file or folder"};

    if (file_is(asked, FILE_FOLDER))
        return find_in(install, asked) ||
               error_set(error, "--presentmon %s: PresentMon's console program is not there",
                         asked);
    return (file_is(asked, FILE_REGULAR) && inspect(install, asked, &cause)) ||
           error_set(error,
                     "--presentmon %s: %s. PresentMon's console program is named "
                     "PresentMon-VERSION-x64.exe; the installer's PresentMon.exe is another.",
                     asked, cause.message);
}

static bool search(struct logger_install *install, struct error *error)
{
    struct strings folders = {0};
    bool is_found = false;

    trace_search_folders(&folders);
    add_installers_folders(&folders);
    for (size_t i = 0; i < folders.count && !is_found; i++)
        is_found = find_in(install, folders.items[i]);
    strings_free(&folders);
    return is_found ||
           error_set(error,
                     "PresentMon, which captures the frames, was not found. " INSTALL_ADVICE);
}

static bool find(struct logger_install *install, const char *asked_path, struct error *error)
{
    if (asked_path != NULL ? !take_asked(install, asked_path, error) : !search(install, error)) {
        install->path[0] = install->version[0] = '\0';
        text_format(install->summary, sizeof install->summary, "PresentMon: not found");
        return false;
    }
    install->timing = LOG_TIMING_LIVE;
    text_format(install->summary, sizeof install->summary, "PresentMon %s: %s", install->version,
                install->path);
    install->advice =
        "that it does not start again through Steam or another store; for such a game, "
        "run \"frametail\" alone, and start the game as usual";
    return true;
}

static void diagnose(const struct logger_install *install, struct diagnosis *diagnosis)
{
    if (!install->is_usable)
        diagnosis_advise(diagnosis, "%s", install->trouble.message);
    else if (!trace_is_allowed())
        diagnosis_advise(diagnosis, "%s", RIGHTS_ADVICE);
    else
        diagnosis_advise(diagnosis, "Run \"frametail\", and start a game.");
}

const struct logger logger_presentmon = {
    .name = "presentmon",
    .title = "PresentMon",
    .traces = true,
    .unfit_characters = "",
    .log_shapes = {LOG_NAME},
    .find = find,
    .diagnose = diagnose,
};

/* A row starts "NAME,PID,0x". The name is not quoted, and may have commas. */
static bool read_process(struct span line, char name[NAME_SIZE], int64_t *pid)
{
    for (size_t comma = 0; comma < line.length; comma++) {
        size_t end = comma + 1;

        if (line.text[comma] != ',')
            continue;
        for (*pid = 0;
             end < line.length && end - comma <= PID_DIGITS_MAX && is_digit(line.text[end]); end++)
            *pid = 10 * *pid + (line.text[end] - '0');
        if (end > comma + 1 &&
            span_starts_with((struct span){line.text + end, line.length - end}, ",0x")) {
            text_clean(name, NAME_SIZE, (struct span){line.text, comma});
            return true;
        }
    }
    return false;
}

size_t presentmon_rows_keep(char *lines, size_t length,
                            bool (*is_of_game)(const void *context, int64_t pid),
                            const void *context)
{
    size_t kept = 0;

    for (size_t at = 0; at < length;) {
        const char *end = memchr(lines + at, '\n', length - at);
        const struct span line = {lines + at,
                                  end != NULL ? (size_t)(end + 1 - lines) - at : length - at};
        char name[NAME_SIZE];
        int64_t pid = 0;

        at += line.length;
        if (read_process(line, name, &pid) && !is_of_game(context, pid) &&
            !process_name_is_scaler(name))
            continue;
        memmove(lines + kept, line.text, line.length);
        kept += line.length;
    }
    return kept;
}

struct capture {
    const struct logger_install *install;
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
static bool start_presentmon(struct tracer *tracer, const struct logger_install *install,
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
    read_pipe(capture->tracer.errors, wait_ms, capture->messages, sizeof capture->messages);
}

static bool is_running(struct capture *capture, int wait_ms, struct error *error)
{
    int status = 0;

    if (!tracer_wait(&capture->tracer, wait_ms, &status))
        return true;
    read_messages(capture, READ_WAIT_MS);
    debug_log("PresentMon: ended with status %d: %s", status, capture->messages);
    if (status == STATUS_NO_TRACE && message_with(capture, "access denied").length > 0)
        return error_set(error, "PresentMon lacks the right to trace frames. %s", RIGHTS_ADVICE);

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
                          (const char *const[]){stop_option(capture->install), NULL}, &error))
        return false;
    tracer_wait(&stopper, STOP_PATIENCE_MS, &status);

    const bool has_ended = tracer_wait(&capture->tracer, STOP_PATIENCE_MS, &status);
    tracer_close(&stopper);
    return has_ended;
}

struct capture *capture_start(const struct logger_install *install, const char *folder,
                              struct error *error)
{
    const char *const options[] = {
        "-output_stdout", "-stop_existing_session",
        install->abilities & TRACKS_FRAME_TYPE ? "-track_frame_type" : NULL, NULL};

    if (session_name()[0] == '\0') {
        error_set(error, "%d copies of frametail are running PresentMon already", SESSIONS_MAX);
        return NULL;
    }

    struct capture *capture = memory_new(1, sizeof *capture);
    capture->install = install;
    text_join_path(capture->log_path, sizeof capture->log_path, folder, LOG_NAME);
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
    ASSERT(capture->copier == NULL);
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
    ASSERT(capture->copier == NULL);
    tracer_close(&capture->tracer);
    file_close(capture->log);
    free(capture);
}
