/* The transports for when no source is named: a piped standard input, or the usual folders. */
#include <stdlib.h>

#include "sources/folder.h"
#include "sources/tail.h"
#include "sources/usual_folders.h"

static struct log_index usual_places(const struct source *source)
{
    struct log_index logs = {0};
    struct strings folders = {0};

    usual_folders(source->options.run_folder, &folders);
    for (size_t i = 0; i < folders.count; i++)
        log_index_add_root(&logs, folders.items[i], i > 0);
    strings_free(&folders);
    return logs;
}

static bool places_open(struct source *source, const char *name)
{
    (void)name;
    text_format(source->label, sizeof source->label, "the usual log folders");
    return true;
}

static const struct transport transport_places = {
    .name = "the usual folders",
    .open = places_open,
    .read = folder_read,
    .finish = folder_finish,
    .close = folder_close,
};

/* The index goes along, since it knows what was there at the start. */
static void become_places(struct source *source)
{
    struct log_index *kept = source->state;
    const struct log_index logs = *kept;

    *kept = (struct log_index){0};
    source_become(source, &transport_places, NULL);
    folder_start(source, &logs,
                 "Waiting for a game's log. Start a game with \"frametail run -- GAME\". In Steam, "
                 "set the launch option \"frametail run -- %command%\". MangoHud's own logs are "
                 "found too; if none comes, try \"frametail doctor\". To look around, try "
                 "\"frametail demo\".");
}

static bool automatic_matches(const char *name)
{
    return name == NULL;
}

static bool automatic_open(struct source *source, const char *name)
{
    const struct log_index logs = usual_places(source);

    (void)name;
    source->state = memory_copy(&logs, 1, sizeof logs);
    text_format(source->label, sizeof source->label, "standard input");
    text_format(source->waiting, sizeof source->waiting,
                "Waiting for frames on standard input, or for a game's log in the usual folders.");
    return true;
}

/* Yesterday's log must not stand in for a pipe that is slow to start. */
static bool has_live_log(const struct source *source)
{
    struct log_index *logs = source->state;
    const bool was_rescanned = log_index_update(logs, false);

    if (!log_index_refresh_newest(logs) && !was_rescanned)
        return false;
    for (const struct log_index_entry *entry = logs->entries;
         logs->count > 0 && entry < logs->entries + logs->count; entry++)
        if (!entry->is_run_folder && entry->size_bytes != entry->first_bytes &&
            (entry->first_bytes > 0 || !tail_date_is_old(source, entry->written_ns)))
            return true;
    return false;
}

static struct read_progress automatic_read(struct source *source)
{
    const enum pipe_state input = file_pipe_state(STANDARD_INPUT);
    struct file_status status;
    const bool is_piped =
        file_status_of_open(STANDARD_INPUT, &status) && status.kind != FILE_DEVICE;

    if (!is_piped || (input != PIPE_HAS_BYTES && has_live_log(source)))
        become_places(source);
    else if (input != PIPE_EMPTY)
        source_become(source, &transport_pipe, "-");
    else
        return (struct read_progress){0};
    return source->status == SOURCE_OPEN ? source->transport->read(source)
                                         : (struct read_progress){0};
}

static void automatic_close(struct source *source)
{
    log_index_free(source->state);
    free(source->state);
}

const struct transport transport_automatic = {
    .name = "a pipe or the usual folders",
    .matches = automatic_matches,
    .open = automatic_open,
    .read = automatic_read,
    .close = automatic_close,
};
