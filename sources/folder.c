/* The transports that follow every log that is being written in a folder, or in the usual ones. */
#include <stdlib.h>
#include <string.h>

#include "core/run/log_name.h"
#include "os/clock.h"
#include "os/debug_log.h"
#include "os/directory.h"
#include "sources/launch_folder.h"
#include "sources/loader.h"
#include "sources/log_index.h"
#include "sources/tail.h"
#include "sources/usual_folders.h"

#define OPEN_TAILS_MAX 16
#define IDLE_AFTER_NS (5 * NS_PER_S)
#define IDLE_LOOK_EVERY_NS (500 * NS_PER_MS)
#define TURNS_AT_ONCE 1000
#define EAGER_START_NS NS_PER_S
/* How long another log gets to grow when the newest is dated ahead. */
#define AHEAD_WAIT_NS (500 * NS_PER_MS)

struct folder {
    struct log_index logs;
    struct tail **tails; /* of every log that has been read, oldest first */
    size_t count, capacity;
    int64_t idle_look_ns;    /* when to look next at what is not growing */
    bool has_news;           /* some entries may have sizes that have not been handled */
    bool has_empty_log;      /* a new file has no rows yet */
    bool has_tried_newest;   /* of the logs that were there at the start */
    struct launch_logs past; /* all that a launch had at the start, until it has been read */
    struct log_turn turn;    /* of one of those; it ends at 0 if there is none */
    char waiting[400];
};

/* Start to follow the roots that the index has been given. */
static void start_following(struct folder *folder, struct source *source)
{
    text_format(source->waiting, sizeof source->waiting, "%s", folder->waiting);
    log_index_update(&folder->logs, false);
    folder->has_news = true;
}

static bool is_own_output(const struct source *source, const char *path)
{
    return source->options.own_output != NULL &&
           path_is_file(source->options.own_output, STANDARD_OUTPUT, path);
}

static void pass_over(const struct folder *folder, struct source *source)
{
    debug_log("source: passed over %s", source->error.message);
    text_format(source->waiting, sizeof source->waiting, "%s Passed over %s.", folder->waiting,
                source->error.message);
}

/* Keep to the limit on open files, at the cost of the one that has been idle longest. */
static void make_room(const struct folder *folder)
{
    struct tail *idlest = NULL;
    size_t open = 0;

    for (size_t i = 0; i < folder->count; i++) {
        struct tail *tail = folder->tails[i];
        if (tail->fd < 0)
            continue;
        open++;
        if (!tail_is_behind(tail) && (idlest == NULL || tail->grew_ns < idlest->grew_ns))
            idlest = tail;
    }
    if (open >= OPEN_TAILS_MAX && idlest != NULL)
        tail_rest(idlest);
}

/* A log that proves unusable keeps its tail, so that no part of it is ever read twice. */
static void read_tail(const struct folder *folder, struct source *source, struct tail *tail,
                      struct read_progress *progress)
{
    if (tail->fd < 0)
        make_room(folder);
    if (!tail_read(tail, source, progress)) {
        pass_over(folder, source);
        tail_rest(tail);
    }
}

static bool has_changed(const struct tail *tail)
{
    struct file_status status;

    return file_status_of(tail->path, &status) &&
           (status.changed_ns != tail->seen.changed_ns ||
            status.size_bytes != tail->seen.size_bytes || tail->shrunk_ns != 0);
}

/* Idle logs are looked at less often, and those that rest as well are left to the index. */
static void read_tails(const struct folder *folder, struct source *source, bool looks_at_idle,
                       struct read_progress *progress)
{
    const int64_t now_ns = clock_now_ns();

    for (size_t i = 0; i < folder->count && !progress->has_more; i++) {
        struct tail *tail = folder->tails[i];
        const bool is_active = now_ns - tail->grew_ns < IDLE_AFTER_NS;
        const bool is_due =
            is_active || looks_at_idle || i + 1 == folder->count || tail_is_behind(tail);

        if (tail->fd >= 0 ? is_due : is_active && has_changed(tail))
            read_tail(folder, source, tail, progress);
    }
}

/* The tail that has this file already, under this name or, while it is open, under another. */
static struct tail *find_tail(const struct folder *folder, const char *path)
{
    struct file_status status;

    for (size_t i = 0; i < folder->count; i++)
        if (strcmp(folder->tails[i]->path, path) == 0)
            return folder->tails[i];
    if (!file_status_of(path, &status))
        return NULL;
    for (size_t i = 0; i < folder->count; i++) {
        struct tail *tail = folder->tails[i];
        if (tail->fd < 0 || !file_id_equals(tail->seen.id, status.id))
            continue;
        if (!file_is(tail->path, FILE_REGULAR))
            text_format(tail->path, sizeof tail->path, "%s", path);
        return tail;
    }
    return NULL;
}

/* Start on an entry, if it has become a log. */
static struct tail *open_entry(struct folder *folder, struct source *source,
                               const struct log_index_entry *entry)
{
    if (entry->size_bytes == 0 || is_own_output(source, entry->path))
        return NULL;
    const enum sniff sniff = loader_sniff(entry->path, source->options.column, &source->error);
    if (sniff == SNIFF_TOO_EARLY)
        return NULL;
    make_room(folder);
    struct tail *tail = sniff == SNIFF_LOG
                            ? tail_open(source, entry->path, entry->first_bytes, TAIL_IN_FOLDER)
                            : NULL;
    if (tail == NULL) {
        pass_over(folder, source);
        return NULL;
    }
    folder->tails =
        memory_grow(folder->tails, folder->count, &folder->capacity, sizeof(struct tail *));
    folder->tails[folder->count++] = tail;
    return tail;
}

static void read_entry(struct folder *folder, struct source *source, struct log_index_entry *entry,
                       struct read_progress *progress)
{
    struct tail *tail = find_tail(folder, entry->path);

    /* A file that has shrunk no longer holds what was old in it. */
    if (entry->size_bytes < entry->first_bytes)
        entry->first_bytes = 0;
    entry->handled_bytes = entry->size_bytes;
    if (tail == NULL)
        tail = open_entry(folder, source, entry);
    if (tail != NULL)
        read_tail(folder, source, tail, progress);
}

/* Read the files that have appeared or grown, oldest first. */
static void read_news(struct folder *folder, struct source *source, struct read_progress *progress)
{
    folder->has_empty_log = false;
    for (size_t i = folder->logs.count; i-- > 0 && !progress->has_more;) {
        struct log_index_entry *entry = &folder->logs.entries[i];

        if (entry->is_run_folder || entry->is_packed)
            continue;
        if (entry->size_bytes == entry->handled_bytes) {
            folder->has_empty_log |=
                entry->size_bytes == 0 && !tail_date_is_old(source, entry->written_ns);
        } else if (i > 0 && entry->handled_bytes == 0 &&
                   tail_date_is_old(source, entry->written_ns)) {
            /* An old log that was moved here is not being written. */
            entry->first_bytes = entry->handled_bytes = entry->size_bytes;
            folder->has_tried_newest = false;
        } else {
            read_entry(folder, source, entry, progress);
        }
    }
    folder->has_news = progress->has_more;
}

/* With nothing growing, there is the newest log to show. */
static void read_newest(struct folder *folder, struct source *source, bool is_urgent,
                        struct read_progress *progress)
{
    for (size_t i = 0; i < folder->logs.count && folder->count == 0; i++) {
        struct log_index_entry *entry = &folder->logs.entries[i];

        if (entry->is_run_folder || twin_only_repeats(entry->path))
            continue;
        if (!is_urgent && tail_date_is_ahead(entry->written_ns) &&
            clock_now_ns() - source->opened_ns < AHEAD_WAIT_NS)
            return;
        read_entry(folder, source, entry, progress);
    }
    folder->has_tried_newest = true;
}

/* A launch is one run, so all that it had logged is read, in the order in which it was written. */
static void read_past(struct folder *folder, struct source *source, struct read_progress *progress)
{
    for (int turns = 0; turns < TURNS_AT_ONCE && !progress->has_more; turns++) {
        if (folder->turn.until_bytes <= 0 && !launch_logs_next_turn(&folder->past, &folder->turn)) {
            launch_logs_free(&folder->past);
            return;
        }

        const struct log_index_entry entry = {.path = folder->past.paths.items[folder->turn.log],
                                              .size_bytes = INT64_MAX,
                                              .first_bytes = INT64_MAX};
        struct tail *tail = find_tail(folder, entry.path);

        source->notes_turns =
            source->options.keeps_erased_logs && folder->turn.until_bytes == TURN_TO_END;
        if (tail == NULL)
            tail = open_entry(folder, source, &entry);
        if (tail != NULL) {
            tail->until_bytes = folder->turn.until_bytes;
            if (tail->until_bytes == TURN_TO_END)
                tail->until_bytes = launch_logs_find_end(
                    &folder->past, folder->past.origins.items[folder->turn.log]);
            read_tail(folder, source, tail, progress);
        }
        if (!progress->has_more)
            folder->turn.until_bytes = 0;
    }
    progress->has_more = true;
}

static struct read_progress read_logs(struct source *source, bool is_urgent)
{
    struct folder *folder = source->state;
    struct read_progress progress = {0};
    const int64_t now_ns = clock_now_ns();
    const bool looks_at_idle =
        is_urgent || now_ns >= folder->idle_look_ns || now_ns - source->opened_ns < EAGER_START_NS;

    if (looks_at_idle)
        folder->idle_look_ns = now_ns + IDLE_LOOK_EVERY_NS;
    if (folder->past.paths.count > 0)
        read_past(folder, source, &progress);
    else
        read_tails(folder, source, looks_at_idle, &progress);
    if (progress.has_more)
        return progress;
    folder->has_news |= log_index_update(&folder->logs, is_urgent);
    if (looks_at_idle || folder->has_empty_log)
        folder->has_news |= log_index_refresh_newest(&folder->logs);
    if (folder->has_news)
        read_news(folder, source, &progress);
    if (!folder->has_tried_newest)
        read_newest(folder, source, is_urgent, &progress);
    return progress;
}

static struct read_progress folder_read(struct source *source)
{
    if (source->fds[0] != NO_SOCKET)
        source->looks_everywhere |= directory_has_closed_files((int)source->fds[0]);

    const struct read_progress progress = read_logs(source, source->looks_everywhere);

    source->looks_everywhere &= progress.has_more;
    return progress;
}

static void folder_finish(struct source *source)
{
    const struct folder *folder = source->state;
    const int64_t deadline_ns = clock_now_ns() + SOURCE_FINISHING_NS;

    while (read_logs(source, true).has_more && clock_now_ns() < deadline_ns)
        continue;
    for (size_t i = 0; i < folder->count; i++)
        if (!tail_finish(folder->tails[i], source))
            pass_over(folder, source);
}

static void folder_close(struct source *source)
{
    struct folder *folder = source->state;

    for (size_t i = 0; i < folder->count; i++)
        tail_close(folder->tails[i]);
    free(folder->tails);
    launch_logs_free(&folder->past);
    file_close((int)source->fds[0]);
    log_index_free(&folder->logs);
    free(folder);
}

static bool folder_matches(const char *name)
{
    return file_is(name, FILE_FOLDER);
}

/* Following goes by a file's own offsets, and a launch's notes by those before compression. */
static bool launch_can_be_followed(const char *launch)
{
    struct strings logs = {0};
    bool can = !launch_notes_are_packed(launch);

    launch_logs_list(launch, &logs);
    for (size_t i = 0; i < logs.count; i++)
        can &= !log_name_is_packed(logs.items[i]);
    strings_free(&logs);
    return can;
}

static bool folder_open(struct source *source, const char *name)
{
    if (!directory_is_readable(name))
        return path_error(&source->error, name);
    if (launch_folder_is(name) && !launch_can_be_followed(name))
        return error_set(&source->error,
                         "%s: a launch with compressed files cannot be followed; use frametail "
                         "report or frametail replay",
                         name);

    struct folder *folder = source->state = memory_new(1, sizeof *folder);
    folder->logs.was_scanned = source->came_late;
    log_index_add_root(&folder->logs, name, false);
    text_format(folder->waiting, sizeof folder->waiting,
                "Waiting for a log in %s. Start the game with logging on; in MangoHud, Shift+F2 "
                "starts a log. If none comes, try \"frametail doctor\".",
                name);
    start_following(folder, source);
    if (launch_folder_is(name))
        folder->past = launch_logs_of(name);
    folder->has_tried_newest = folder->past.paths.count > 0;
    source->notes_turns = source->options.keeps_erased_logs;
    /* A logger closes its log a moment before it erases it, too soon for the next tick. */
    if (source->options.keeps_erased_logs)
        source->fds[0] = directory_watch_closing(name);
    return true;
}

const struct transport transport_folder = {
    .name = "a folder",
    .matches = folder_matches,
    .open = folder_open,
    .read = folder_read,
    .finish = folder_finish,
    .close = folder_close,
};

static bool automatic_matches(const char *name)
{
    return name == NULL;
}

static bool automatic_open(struct source *source, const char *name)
{
    struct folder *folder = source->state = memory_new(1, sizeof *folder);
    struct strings roots = {0};

    (void)name;
    usual_folders(source->options.run_folder, &roots);
    for (size_t i = 0; i < roots.count; i++)
        log_index_add_root(&folder->logs, roots.items[i], i > 0);
    strings_free(&roots);
    text_format(source->label, sizeof source->label, "standard input");
    text_format(source->waiting, sizeof source->waiting,
                "Waiting for frames on standard input, or for a game's log in the usual folders.");
    return true;
}

/* Yesterday's log must not stand in for a pipe that is slow to start. */
static bool has_live_log(struct log_index *logs, const struct source *source)
{
    const bool was_rescanned = log_index_update(logs, false);

    if (!log_index_refresh_newest(logs) && !was_rescanned)
        return false;
    for (const struct log_index_entry *entry = logs->entries;
         logs->count > 0 && entry < logs->entries + logs->count; entry++)
        if (!entry->is_run_folder && !entry->is_packed && entry->size_bytes != entry->first_bytes &&
            (entry->first_bytes > 0 || !tail_date_is_old(source, entry->written_ns)))
            return true;
    return false;
}

/* The index stays, since it knows what was there at the start. */
static void choose_usual_folders(struct folder *folder, struct source *source)
{
    source->transport = &transport_folder;
    text_format(source->label, sizeof source->label, "the usual log folders");
    debug_log("source: following %s", source->label);
    text_format(folder->waiting, sizeof folder->waiting, "%s",
                "Waiting for a game's log. Start a game with \"frametail run -- GAME\". In Steam, "
                "set the launch option that \"frametail doctor\" gives. MangoHud's own logs are "
                "found too; if none comes, try \"frametail doctor\". To look around, try "
                "\"frametail demo\".");
    start_following(folder, source);
}

/* With no source named, it is a piped standard input or else the usual folders. */
static struct read_progress automatic_read(struct source *source)
{
    struct folder *folder = source->state;
    const enum pipe_state input = file_pipe_state(STANDARD_INPUT);
    struct file_status status;
    const bool is_piped =
        file_status_of_open(STANDARD_INPUT, &status) && status.kind != FILE_DEVICE;

    if (!is_piped || (input != PIPE_HAS_BYTES && has_live_log(&folder->logs, source)))
        choose_usual_folders(folder, source);
    else if (input != PIPE_EMPTY)
        source_become(source, &transport_pipe, "-");
    else
        return (struct read_progress){0};
    return source->status == SOURCE_OPEN ? source->transport->read(source)
                                         : (struct read_progress){0};
}

const struct transport transport_automatic = {
    .name = "a pipe or the usual folders",
    .matches = automatic_matches,
    .open = automatic_open,
    .read = automatic_read,
    .close = folder_close,
};
