#include "session/launching.h"

#include <errno.h>
#include <string.h>

#include "core/run/command_note.h"
#include "history/launches.h"
#include "launch/command_digest.h"
#include "launch/game.h"
#include "launch/log_dir.h"
#include "os/clock.h"
#include "os/system.h"
#include "session/console.h"
#include "session/session.h"
#include "sources/journal.h"

static void add_note(struct metadata *notes, const char *key, const char *text)
{
    char clean[NOTE_TEXT_SIZE];

    text_clean(clean, sizeof clean, span_of(text));
    if (clean[0] != '\0')
        metadata_set(notes, &(struct log_event){.key = key, .text = clean, .origin = ORIGIN_ANY});
}

/* The caller frees the notes. One of the user's takes the place of one with the same key. */
static struct metadata begin_journal(const struct logger_request *request,
                                     const struct logger_install *install,
                                     const struct metadata *users)
{
    char program[NOTE_TEXT_SIZE] = "", digest[COMMAND_DIGEST_SIZE] = "", date[32] = "";
    struct metadata notes = {0};
    struct error error;

    clock_write_now(date, sizeof date);
    if (request->command[0] != NULL) {
        command_note_write(program, request->game);
        if (!command_digest(request->command, digest, &error))
            complain("%s; the launch gets no note " ARGUMENTS_NOTE, error.message);
    }
    add_note(&notes, "Date", date);
    add_note(&notes, COMMAND_NOTE, program);
    add_note(&notes, ARGUMENTS_NOTE, digest);
    add_note(&notes, "Logger",
             format_short("%s%s%s", install->logger->title, install->version[0] != '\0' ? " " : "",
                          install->version)
                 .text);
    for (size_t i = 0; i < users->count; i++)
        add_note(&notes, users->items[i].key, users->items[i].text);
    if (!journal_begin(request->folder, &notes))
        complain("%s: the launch's notes cannot be kept: %s", request->folder, strerror(errno));
    return notes;
}

/* Set the environment that the game will inherit, and give the command that starts it. */
static bool turn_logger_on(const struct logger_request *request,
                           const struct logger_install *install, struct strings *command,
                           struct error *error)
{
    struct logger_setup setup;
    const bool is_on = logger_set_up(&setup, install, request, error);

    for (size_t i = 0; is_on && i < setup.count; i++)
        system_set_variable(setup.variables[i].name, setup.variables[i].value);
    if (setup.wrapper != NULL)
        strings_add(command, setup.wrapper);
    for (size_t i = 0; request->command[i] != NULL; i++)
        strings_add(command, request->command[i]);
    logger_setup_free(&setup);
    return is_on;
}

static bool wants_watching(const struct session_options *session)
{
    return file_is_terminal(STANDARD_OUTPUT) || session->json || session->gate.count > 0 ||
           session->requires_whole_run || session->duration_ns > 0 ||
           session->record_path != NULL || session->metrics_address != NULL;
}

static void prune(const char *log_dir, uint64_t keep_bytes)
{
    struct messages messages = {0};

    if (keep_bytes == LAUNCH_KEEP_ALL)
        return;
    launches_prune(log_dir, keep_bytes, &messages);
    for (size_t i = 0; i < messages.count; i++)
        complain("%s", messages.items[i].text);
    messages_free(&messages);
}

static enum status play(const struct session_options *session, const struct logger_request *request,
                        const struct logger_install *install)
{
    struct metadata notes = begin_journal(request, install, &session->notes);
    struct strings command = {0};
    int64_t running_pid = 0;
    enum status status;
    struct error error;

    const bool is_on = turn_logger_on(request, install, &command, &error);
    if (is_on && (install->logger->traces || wants_watching(session))) {
        status = session_run(session, input_of_launch((struct launch_plan){
                                          strings_as_arguments(&command), request->folder, &notes,
                                          install, &running_pid}));
        if (running_pid != 0)
            unwatched_start(request->folder, session, running_pid);
    } else {
        if (is_on) {
            unwatched_start(request->folder, session, 0);
            game_become(strings_as_arguments(&command), &error);
        }
        launches_remove(request->folder);
        status = complain_unusable(&error);
    }
    strings_free(&command);
    metadata_free(&notes);
    return status;
}

enum status launching_run(const struct session_options *session,
                          const struct launch_options *options, char *const *command,
                          const char *game)
{
    char executable[PATH_SIZE], log_dir[PATH_SIZE], name[PATH_SIZE], folder[PATH_SIZE];
    struct logger_install install;
    struct error error;

    /* A logger's wrapper would start well, and only then fail to find the game. */
    if (command[0] != NULL && !game_find(command[0], executable, &error))
        return complain_unusable(&error);
    logger_find(&install, options->logger, options->presentmon_path);
    if (!install.is_usable)
        return complain_unusable(&install.trouble);
    log_dir_path(log_dir);
    if (!log_dir_suits(log_dir, install.logger, &error) || !log_dir_make(log_dir, &error))
        return complain_unusable(&error);
    /* The last launch stays while this one is watched, so that the two can be compared. */
    if (wants_watching(session))
        prune(log_dir, options->keep_bytes);
    text_format(name, sizeof name, "%s", game);
    system_take_path(name);
    if (!log_dir_add_launch(log_dir, text_base_name(name), launches_latest_place(log_dir), folder,
                            &error))
        return complain_unusable(&error);
    if (!wants_watching(session))
        prune(log_dir, options->keep_bytes);

    const enum status status = play(
        session, &(struct logger_request){folder, command, game, session->duration_ns}, &install);
    prune(log_dir, options->keep_bytes);
    return status;
}
