#include "session/launching.h"

#include <errno.h>
#include <string.h>

#include "core/run/command_note.h"
#include "history/launches.h"
#include "launch/command_digest.h"
#include "launch/game.h"
#include "launch/log_dir.h"
#include "launch/machine_notes.h"
#include "launch/unlogged.h"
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
static struct metadata notes_of(const struct logger_request *request,
                                const struct logger_install *install, const struct metadata *users)
{
    char program[NOTE_TEXT_SIZE] = "", digest[COMMAND_DIGEST_SIZE] = "", date[32] = "";
    char logger[NOTE_TEXT_SIZE];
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
    logger_describe(install, logger, sizeof logger);
    add_note(&notes, LOGGER_NOTE, logger);
    for (size_t i = 0; i < users->count; i++)
        add_note(&notes, users->items[i].key, users->items[i].text);
    return notes;
}

static bool wants_watching(const struct session_options *session)
{
    return file_is_terminal(STANDARD_OUTPUT) || session->json || session->gate.count > 0 ||
           session->requires_whole_run || session->duration_ns > 0 ||
           session->record_path != NULL || session->metrics_address != NULL;
}

void launching_prune(const char *log_dir, uint64_t keep_bytes)
{
    struct messages messages = {0};

    if (keep_bytes == LAUNCH_KEEP_ALL)
        return;
    launches_prune(log_dir, keep_bytes, &messages);
    for (size_t i = 0; i < messages.count; i++)
        complain("%s", messages.items[i].text);
    messages_free(&messages);
}

struct launch {
    const struct session_options *session;
    bool is_watched;
    struct logger_install install;
    char log_dir[PATH_SIZE], folder[PATH_SIZE];
    struct logger_request request;
    struct metadata notes;
    struct logger_setup setup;
    struct strings command; /* with the logger's wrapper */
};

static bool prepare(struct launch *launch, const struct launch_options *options,
                    struct error *error)
{
    logger_find(&launch->install, options->logger, options->presentmon_path);
    if (!launch->install.is_usable) {
        *error = launch->install.trouble;
        return false;
    }
    if (options->times_gpu && !launch->install.has_layer && launch->install.logger != &logger_layer)
        return error_set(error, "--gpu-timing needs frametail's Vulkan layer, which is not in use; "
                                "\"frametail doctor\" says why");
    if (!log_dir_find(launch->log_dir, launch->install.logger, error) ||
        !log_dir_make(launch->log_dir, error))
        return false;
    /* The last launch stays while this one is watched, so that the two can be compared. */
    if (launch->is_watched)
        launching_prune(launch->log_dir, options->keep_bytes);
    return true;
}

static bool make_folder(const struct launch *launch, const char *program, char folder[PATH_SIZE],
                        struct directory_use *use, struct error *error)
{
    char name[PATH_SIZE];

    text_format(name, sizeof name, "%s", program);
    system_take_path(name);
    return log_dir_add_launch(launch->log_dir, text_base_name(name),
                              launches_latest_place(launch->log_dir), folder, use, error);
}

/* Exchange the values of the logger's variables with those in the environment. */
static void swap_environment(struct logger_setup *setup)
{
    for (struct variable *at = setup->variables; at < setup->variables + setup->count; at++) {
        char *before = text_copy(getenv(at->name));

        system_set_variable(at->name, at->value);
        free(at->value);
        at->value = before;
    }
}

/* The journal gives them to each log at its first frame. They yield to the log's own. */
static void note_machine(const struct launch *launch, const char *folder)
{
    struct metadata machine = machine_notes(launch->request.command);
    const int journal = journal_open(folder);

    for (size_t i = 0; journal >= 0 && i < machine.count; i++)
        journal_add(journal, (struct journal_place){0},
                    &(struct log_event){.kind = EVENT_NOTE,
                                        .key = machine.items[i].key,
                                        .text = machine.items[i].text,
                                        .origin = ORIGIN_ANY,
                                        .count = NOTE_YIELDS});
    file_close(journal);
    metadata_free(&machine);
}

static bool begin_journal(const struct launch *launch, const char *folder,
                          const struct metadata *notes, struct error *error)
{
    if (!journal_begin(folder, notes))
        return error_set(error, "%s: the launch's notes cannot be kept: %s", folder,
                         strerror(errno));
    note_machine(launch, folder);
    return true;
}

/* Begin the journal, set the environment that the game will inherit, and make its command. */
static bool turn_logger_on(struct launch *launch, struct error *error)
{
    launch->notes = notes_of(&launch->request, &launch->install, &launch->session->notes);
    if (!begin_journal(launch, launch->folder, &launch->notes, error)) {
        if (!launch->is_watched)
            return false;
        complain("%s", error->message);
    }
    if (!logger_set_up(&launch->setup, &launch->install, &launch->request, error))
        return false;
    swap_environment(&launch->setup);
    if (launch->setup.wrapper != NULL)
        strings_add(&launch->command, launch->setup.wrapper);
    for (size_t i = 0; launch->request.command[i] != NULL; i++)
        strings_add(&launch->command, launch->request.command[i]);
    unlogged_forget();
    return true;
}

static enum status watch(struct launch *launch)
{
    int64_t running_pid = 0;
    const enum status status = session_run(
        launch->session,
        input_of_launch((struct launch_plan){strings_as_arguments(&launch->command), launch->folder,
                                             &launch->notes, &launch->install, &running_pid}));

    if (running_pid != 0 && !unwatched_start(launch->folder, launch->session, running_pid))
        complain("the launch's helper cannot be started: %s", strerror(errno));
    return status;
}

/* It returns only on failure. */
static void become_game(struct launch *launch, struct error *error)
{
    if (unwatched_start(launch->folder, launch->session, 0))
        game_become(strings_as_arguments(&launch->command), error);
    else
        error_set(error, "the launch's helper cannot be started: %s", strerror(errno));
}

/* False if the game has not been started, and the reason has yet to be given. */
static bool play(struct launch *launch, const struct launch_options *options, enum status *status,
                 struct error *error)
{
    if (!turn_logger_on(launch, error))
        return false;
    if (!launch->is_watched && !launch->install.logger->traces) {
        launching_prune(launch->log_dir, options->keep_bytes);
        become_game(launch, error);
    } else {
        *status = watch(launch);
        launching_prune(launch->log_dir, options->keep_bytes);
        /* A session that ends before it has started the game removes the folder. */
        if (launch->is_watched || *status != STATUS_UNUSABLE ||
            file_is(launch->folder, FILE_FOLDER))
            return true;
        error_set(error, "%s could not be started", launch->install.logger->title);
    }
    swap_environment(&launch->setup);
    return false;
}

/* Nobody is there to read an error and try again, and the game matters more than its log. */
static enum status play_unlogged(char *const *command, const struct error *reason)
{
    struct error error;

    complain("starting the game without logging: %s", reason->message);
    unlogged_remember(reason);
    game_become(command, &error);
    unlogged_forget();
    return complain_unusable(&error);
}

enum status launching_run(const struct session_options *session,
                          const struct launch_options *options, char *const *command,
                          const char *game)
{
    struct launch launch = {
        .session = session,
        .is_watched = wants_watching(session),
        .request = {launch.folder, command, game, session->duration_ns, options->times_gpu}};
    enum status status = STATUS_UNUSABLE;
    char executable[PATH_SIZE];
    struct directory_use use;
    struct error error;

    /* A logger's wrapper would start well, and only then fail to find the game. */
    if (!game_find(command[0], executable, &error))
        return complain_unusable(&error);

    const bool has_folder = prepare(&launch, options, &error) &&
                            make_folder(&launch, game, launch.folder, &use, &error);
    const bool has_played = has_folder && play(&launch, options, &status, &error);
    if (has_folder && !has_played)
        launches_remove(launch.folder);
    strings_free(&launch.command);
    logger_setup_free(&launch.setup);
    metadata_free(&launch.notes);
    if (has_played)
        return status;
    if (launch.is_watched)
        return complain_unusable(&error);
    return play_unlogged(command, &error);
}

static bool begin_traced_launch(const void *context, const char *program, char folder[PATH_SIZE],
                                struct directory_use *use, struct error *error)
{
    const struct launch *launch = context;

    if (!make_folder(launch, program, folder, use, error))
        return false;

    struct metadata notes = notes_of(&launch->request, &launch->install, &launch->session->notes);
    const bool has_begun = begin_journal(launch, folder, &notes, error);
    metadata_free(&notes);
    if (!has_begun)
        launches_remove(folder);
    return has_begun;
}

enum status launching_trace(const struct session_options *session,
                            const struct launch_options *options)
{
    struct launch launch = {
        .session = session, .is_watched = true, .request = {.command = (char *const[]){NULL}}};
    struct error error;

    if (!prepare(&launch, options, &error) || !log_dir_is_writable(launch.log_dir, &error))
        return complain_unusable(&error);

    const enum status status = session_run(
        session,
        input_of_tracing((struct tracing_plan){launch.log_dir, options->keep_bytes, &launch.install,
                                               begin_traced_launch, &launch}));
    launching_prune(launch.log_dir, options->keep_bytes);
    return status;
}
