#include "sources/listed_logs.h"

#include <stdlib.h>

#include "sources/tail.h"

struct listed_logs {
    struct tail **tails;
    size_t count, capacity;
};

static bool listed_open(struct source *source, const char *name)
{
    (void)name;
    source->state = memory_new(1, sizeof(struct listed_logs));
    return true;
}

void listed_logs_add(struct source *source, const char *path)
{
    struct listed_logs *logs = source->state;
    struct tail *tail = tail_open(source, path, 0, TAIL_IN_FOLDER);

    if (tail == NULL) {
        source->status = SOURCE_FAILED;
        return;
    }
    logs->tails = memory_grow(logs->tails, logs->count, &logs->capacity, sizeof(struct tail *));
    logs->tails[logs->count++] = tail;
}

static struct read_progress listed_read(struct source *source)
{
    const struct listed_logs *logs = source->state;
    struct read_progress progress = {0};

    for (size_t i = 0; i < logs->count && !progress.has_more; i++)
        if (!tail_read(logs->tails[i], source, &progress))
            source->status = SOURCE_FAILED;
    return progress;
}

static void finish_log(struct source *source, struct tail *tail)
{
    if (!tail_finish(tail, source))
        source->status = SOURCE_FAILED;
}

bool listed_logs_end(struct source *source, const char *path)
{
    struct listed_logs *logs = source->state;

    for (size_t i = 0; i < logs->count; i++) {
        if (strcmp(logs->tails[i]->path, path) != 0)
            continue;
        if (listed_read(source).has_more)
            return false;
        finish_log(source, logs->tails[i]);
        tail_close(logs->tails[i]);
        logs->tails[i] = logs->tails[--logs->count];
    }
    return true;
}

static void listed_finish(struct source *source)
{
    const struct listed_logs *logs = source->state;

    for (size_t i = 0; i < logs->count; i++)
        finish_log(source, logs->tails[i]);
}

static void listed_close(struct source *source)
{
    struct listed_logs *logs = source->state;

    for (size_t i = 0; i < logs->count; i++)
        tail_close(logs->tails[i]);
    free(logs->tails);
    free(logs);
}

const struct transport transport_listed = {
    .name = "listed logs",
    .open = listed_open,
    .read = listed_read,
    .finish = listed_finish,
    .close = listed_close,
};
