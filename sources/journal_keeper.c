#include "sources/journal_keeper.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/debug_log.h"
#include "os/directory.h"
#include "os/file.h"
#include "sources/journal.h"
#include "sources/launch_folder.h"

struct followed_log {
    char origin[ORIGIN_SIZE];
    char *folder;                  /* of its launch */
    struct journal_reader *reader; /* both are NULL for a log of no launch */
    uint64_t load_row;             /* of the last load that was kept */
    enum game_state load_state;
};

struct journal_keeper {
    struct sink sink;
    struct followed_log *logs;
    size_t count, capacity;
    size_t latest; /* the one that had the last frame */
    uint64_t latest_key;
    const char *open_folder; /* whose journal `fd` is; NULL for none */
    int fd;
    bool has_lock, follows_causes;
};

struct journal_keeper *journal_keeper_new(struct sink sink, bool follows_causes)
{
    struct journal_keeper *keeper = memory_new(1, sizeof *keeper);

    *keeper = (struct journal_keeper){.sink = sink, .fd = -1, .follows_causes = follows_causes};
    return keeper;
}

/* The count of logs for none. */
static size_t find_log(const struct journal_keeper *keeper, const char *origin)
{
    size_t i = 0;

    while (i < keeper->count && strcmp(keeper->logs[i].origin, origin) != 0)
        i++;
    return i;
}

static void add_log(struct journal_keeper *keeper, const struct source *source, const char *origin)
{
    const struct source_log *listed = source_find_log(source, origin);
    const char *path = listed != NULL ? listed->path : source->label;
    struct followed_log log = {0};
    char folder[PATH_SIZE];

    text_format(log.origin, sizeof log.origin, "%s", origin);
    if (launch_folder_of(path, folder) && !launch_file_is_recording(path)) {
        log.folder = text_copy(folder);
        log.reader = journal_reader_open(folder, path, !directory_is_in_use(folder));
        if (keeper->follows_causes)
            journal_reader_follow(log.reader, folder);
    }
    keeper->logs = memory_grow(keeper->logs, keeper->count, &keeper->capacity, sizeof log);
    keeper->logs[keeper->count++] = log;
}

void journal_keeper_add_frame(struct journal_keeper *keeper, const struct source *source,
                              const struct stream_id *id, const struct frame *frame)
{
    if (source->log_count == 0 && source->transport != &transport_file)
        return;
    if (keeper->count == 0 || id->key != keeper->latest_key) {
        keeper->latest_key = id->key;
        keeper->latest = find_log(keeper, id->origin);
        if (keeper->latest == keeper->count)
            add_log(keeper, source, id->origin);
    }
    if (keeper->logs[keeper->latest].reader != NULL)
        journal_reader_add(keeper->logs[keeper->latest].reader, id, frame, &keeper->sink);
}

static void close_journal(struct journal_keeper *keeper)
{
    if (keeper->fd >= 0)
        file_close(keeper->fd);
    keeper->fd = -1;
    keeper->has_lock = false;
}

static bool open_journal(struct journal_keeper *keeper, const char *folder)
{
    if (keeper->open_folder == NULL || strcmp(keeper->open_folder, folder) != 0) {
        close_journal(keeper);
        keeper->open_folder = folder;
        keeper->fd = journal_open(folder);
    }
    return keeper->fd >= 0;
}

/* While no frames come, only a change of the game's state is worth a line. */
static bool is_news(struct followed_log *log, const struct load_report *load)
{
    const uint64_t row = journal_reader_place(log->reader).row;
    const bool is_new = row != log->load_row || load->state != log->load_state;

    log->load_row = row;
    log->load_state = load->state;
    return is_new;
}

void journal_keeper_catch_up(struct journal_keeper *keeper)
{
    for (size_t i = 0; i < keeper->count; i++)
        if (keeper->logs[i].reader != NULL)
            journal_reader_catch_up(keeper->logs[i].reader, keeper->logs[i].origin, &keeper->sink);
}

/* False while another process keeps the open journal's causes and loads. */
static bool take_over(struct journal_keeper *keeper)
{
    keeper->has_lock = keeper->has_lock || file_try_lock(keeper->fd);
    for (size_t i = 0; keeper->has_lock && i < keeper->count; i++) {
        const struct followed_log *log = &keeper->logs[i];

        if (log->reader == NULL || strcmp(log->folder, keeper->open_folder) != 0)
            continue;
        journal_reader_catch_up(log->reader, log->origin, &keeper->sink);
        journal_reader_stop_following(log->reader);
    }
    return keeper->has_lock;
}

static bool is_of_probe(const struct log_event *event)
{
    return event->kind == EVENT_CAUSE ||
           (event->kind == EVENT_LOAD && !load_is_only_readings(event->load));
}

bool journal_keeper_add_event(struct journal_keeper *keeper, const struct log_event *event)
{
    const size_t index = find_log(keeper, event->origin);

    if (index == keeper->count || keeper->logs[index].reader == NULL)
        return true;

    struct followed_log *log = &keeper->logs[index];
    if (!open_journal(keeper, log->folder))
        return true;
    if (is_of_probe(event) && !take_over(keeper))
        return event->kind != EVENT_CAUSE || !journal_reader_is_following(log->reader);
    if ((event->kind != EVENT_LOAD || is_news(log, event->load)) &&
        !journal_add(keeper->fd, journal_reader_place(log->reader), event))
        debug_log("journal: %s: %s", log->folder, strerror(errno));
    return true;
}

bool journal_keeper_is_given_causes(const struct journal_keeper *keeper)
{
    return keeper->fd >= 0 && !keeper->has_lock && keeper->logs[keeper->latest].reader != NULL &&
           journal_reader_is_following(keeper->logs[keeper->latest].reader);
}

const char *journal_keeper_launch_of(const struct journal_keeper *keeper, const char *origin)
{
    const size_t index = find_log(keeper, origin);

    return index < keeper->count ? keeper->logs[index].folder : NULL;
}

bool journal_keeper_add_mark(struct journal_keeper *keeper, const struct log_event *mark)
{
    const size_t index = find_log(keeper, mark->origin);

    ASSERT(index < keeper->count && keeper->logs[index].reader != NULL);
    return open_journal(keeper, keeper->logs[index].folder) &&
           journal_add(keeper->fd, journal_reader_place(keeper->logs[index].reader), mark);
}

void journal_keeper_leave(struct journal_keeper *keeper, const char *folder)
{
    if (keeper->open_folder != NULL && strcmp(keeper->open_folder, folder) == 0) {
        close_journal(keeper);
        keeper->open_folder = NULL;
    }
    for (size_t i = 0; i < keeper->count; i++) {
        struct followed_log *log = &keeper->logs[i];

        if (log->folder == NULL || strcmp(log->folder, folder) != 0)
            continue;
        journal_reader_close(log->reader);
        free(log->folder);
        log->reader = NULL;
        log->folder = NULL;
    }
}

void journal_keeper_free(struct journal_keeper *keeper)
{
    if (keeper == NULL)
        return;
    close_journal(keeper);
    for (size_t i = 0; i < keeper->count; i++) {
        journal_reader_close(keeper->logs[i].reader);
        free(keeper->logs[i].folder);
    }
    free(keeper->logs);
    free(keeper);
}
