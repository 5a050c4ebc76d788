#include "launch/loggers/presentmon_install.h"

#include <string.h>

#include "base/text.h"
#include "os/debug_log.h"
#include "os/directory.h"
#include "os/file.h"
#include "os/system.h"
#include "os/trace.h"

#define HELP_PATIENCE_MS 10000 /* a virus scanner may hold a new program up */
#define HELP_SIZE (16 << 10)
#define INSTALL_ADVICE                                                                             \
    "Install it with  winget install Intel.PresentMon.Console  or put PresentMon-VERSION-x64.exe " \
    "beside frametail.exe, or name it with --presentmon."

void presentmon_read_messages(int fd, int wait_ms, char *text, size_t size)
{
    char piece[4096];

    for (int64_t got; (got = file_read(fd, piece, sizeof piece, wait_ms)) > 0;)
        text_append(text, size, "%.*s", (int)got, piece);
}

/* Its help names its version and its options. Running the one with windows would open them. */
static bool inspect(struct presentmon_install *install, const char *path, struct error *error)
{
    static const char title[] = "PresentMon ";
    char help[HELP_SIZE] = "";
    struct tracer tracer;

    *install = (struct presentmon_install){0};
    text_format(install->path, sizeof install->path, "%s", path);
    if (!trace_is_console_program(path))
        return error_set(error, "it is not a console program");
    if (!tracer_start(&tracer, (char *const[]){install->path, (char[]){"--help"}, NULL}, error))
        return false;
    presentmon_read_messages(tracer.errors, HELP_PATIENCE_MS, help, sizeof help);
    tracer_close(&tracer);

    const char *version = strstr(help, title);
    if (version != NULL && is_digit(version[strlen(title)]))
        text_clean(
            install->version, sizeof install->version,
            (struct span){version + strlen(title), strcspn(version + strlen(title), " \r\n")});
    install->tracks_frame_type = strstr(help, "-track_frame_type") != NULL;
    install->stop_option = strstr(help, "-terminate_existing_session") != NULL
                               ? "-terminate_existing_session"
                               : "-terminate_existing";
    return (strstr(help, "-output_stdout") != NULL && strstr(help, install->stop_option) != NULL) ||
           error_set(error, "its help lacks --output_stdout or --terminate_existing_session");
}

/* The highest version first. */
static bool find_in(struct presentmon_install *install, const char *folder)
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

static bool take_asked(struct presentmon_install *install, const char *asked, struct error *error)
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

bool presentmon_find(struct presentmon_install *install, const char *asked, struct error *error)
{
    struct strings folders = {0};
    bool is_found = false;

    if (asked != NULL)
        return take_asked(install, asked, error);
    trace_search_folders(&folders);
    add_installers_folders(&folders);
    for (size_t i = 0; i < folders.count && !is_found; i++)
        is_found = find_in(install, folders.items[i]);
    strings_free(&folders);
    return is_found ||
           error_set(error,
                     "PresentMon, which captures the frames, was not found. " INSTALL_ADVICE);
}
