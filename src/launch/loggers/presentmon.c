/* PresentMon: finding its console program, and starting it. */
#include "launch/loggers/presentmon.h"

#include <stdlib.h>
#include <string.h>

#include "launch/diagnosis.h"
#include "os/debug_log.h"
#include "os/directory.h"
#include "os/file.h"
#include "os/system.h"

#define HELP_PATIENCE_MS 10000 /* a virus scanner may hold a new program up */
#define HELP_SIZE (16 << 10)
#define INSTALL_ADVICE                                                     \
    "Install it with \"winget install Intel.PresentMon.Console\", or put " \
    "PresentMon-VERSION-x64.exe "                                          \
    "beside frametail.exe, or name it with --presentmon."

enum ability {
    TRACKS_FRAME_TYPE,
    STAMPS_BY_COUNTER,
    STAYS_UNELEVATED,
    HAS_LONG_STOP_OPTION,
    ABILITY_COUNT
};

static const char *const ability_options[ABILITY_COUNT] = {
    [TRACKS_FRAME_TYPE] = "-track_frame_type",
    [STAMPS_BY_COUNTER] = "-qpc_time",
    [STAYS_UNELEVATED] = "-dont_restart_as_admin",
    [HAS_LONG_STOP_OPTION] = "-terminate_existing_session",
};

static bool has(const struct logger_install *install, enum ability ability)
{
    return (install->abilities >> ability & 1) != 0;
}

void presentmon_read_messages(const struct tracer *tracer, int wait_ms, char *text, size_t size)
{
    char piece[4096];

    for (int64_t got; (got = file_read(tracer->errors, piece, sizeof piece, wait_ms)) > 0;)
        text_append(text, size, "%.*s", (int)got, piece);
}

/* The group's name is translated, and an administrator's window may be another user's. So both are
 * given by their identifiers, which also need no quotes in either shell. */
struct error presentmon_rights_advice(void)
{
    struct error advice;
    char user[200];

    trace_user_id(user, sizeof user);
    error_set(
        &advice,
        "Join the Performance Log Users group: in an administrator's terminal, run \"powershell "
        "Add-LocalGroupMember -SID S-1-5-32-559 -Member %s\", and then sign out and in. Or run "
        "frametail as an administrator.",
        user[0] != '\0' ? user : "YOUR-USER-NAME");
    return advice;
}

static const char *stop_option(const struct logger_install *install)
{
    return has(install, HAS_LONG_STOP_OPTION) ? ability_options[HAS_LONG_STOP_OPTION]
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
    presentmon_read_messages(&tracer, HELP_PATIENCE_MS, help, sizeof help);
    tracer_close(&tracer);

    const char *version = strstr(help, title);
    if (version != NULL && is_digit(version[strlen(title)]))
        text_clean(
            install->version, sizeof install->version,
            (struct span){version + strlen(title), strcspn(version + strlen(title), " \r\n")});
    install->abilities = 0;
    for (enum ability ability = 0; ability < ABILITY_COUNT; ability++)
        if (strstr(help, ability_options[ability]) != NULL)
            install->abilities |= 1U << ability;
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
        diagnosis_advise(diagnosis, "%s", presentmon_rights_advice().message);
    else
        diagnosis_advise(diagnosis, "Run \"frametail\", and start a game.");
}

const struct logger logger_presentmon = {
    .name = "presentmon",
    .title = "PresentMon",
    .traces = true,
    .unfit_characters = "",
    .log_shapes = {PRESENTMON_LOG_NAME},
    .find = find,
    .diagnose = diagnose,
};

/* Every version takes one dash before an option. Up to 1.6 it would start again as an
 * administrator, and that copy would not have the pipe. */
bool presentmon_start(struct tracer *tracer, const struct logger_install *install,
                      const char *session, enum presentmon_job job, struct error *error)
{
    struct strings arguments = {0};

    strings_add(&arguments, install->path);
    strings_add(&arguments, "-session_name");
    strings_add(&arguments, session);
    if (job == PRESENTMON_TRACE) {
        strings_add(&arguments, "-output_stdout");
        strings_add(&arguments, "-stop_existing_session");
    } else {
        strings_add(&arguments, stop_option(install));
    }
    for (enum ability ability = 0; ability < ABILITY_COUNT; ability++)
        if (has(install, ability) && ability != HAS_LONG_STOP_OPTION &&
            (job == PRESENTMON_TRACE || ability == STAYS_UNELEVATED))
            strings_add(&arguments, ability_options[ability]);

    const bool has_started = tracer_start(tracer, strings_as_arguments(&arguments), error);
    strings_free(&arguments);
    return has_started || error_about(error, install->path);
}
