#include "sources/log_index.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "core/run/log_name.h"
#include "os/clock.h"
#include "os/directory.h"
#include "os/file.h"
#include "sources/tail.h"

#define RECHECK_NS (2100 * NS_PER_MS) /* a second change can hide within a folder's coarse date */
#define FULL_SCAN_NS NS_PER_S
#define NEWEST_REFRESHED 8
#define SCAN_SPACING 20       /* times its own cost, after a change */
#define FULL_SCAN_SPACING 500 /* likewise, with no change */

void log_index_add_root(struct log_index *logs, const char *path, bool mangohud_names_only)
{
    for (size_t i = 0; i < logs->root_count; i++)
        if (strcmp(logs->roots[i].path, path) == 0)
            return;
    if (logs->root_count < COUNT_OF(logs->roots))
        logs->roots[logs->root_count++] =
            (struct log_index_root){text_copy(path), mangohud_names_only, 0};
}

/* Read an entry's size and date again. False if it is gone. */
static bool refresh(struct log_index_entry *entry)
{
    struct file_status status;

    if (!file_status_of(entry->path, &status) ||
        status.kind != (entry->is_run_folder ? FILE_FOLDER : FILE_REGULAR))
        return false;
    entry->written_ns = status.written_ns;
    entry->size_bytes = status.size_bytes;
    return true;
}

static int by_key(const void *left, const void *right)
{
    const struct log_index_entry *a = left, *b = right;

    return (a->key > b->key) - (a->key < b->key);
}

static int newest_first(const void *left, const void *right)
{
    const struct log_index_entry *a = left, *b = right;

    if (a->written_ns != b->written_ns)
        return a->written_ns < b->written_ns ? 1 : -1;
    return strcmp(b->path, a->path);
}

static void sort(struct log_index *logs, int (*order)(const void *, const void *))
{
    if (logs->count > 0)
        qsort(logs->entries, logs->count, sizeof *logs->entries, order);
}

/* One folder being read into an index, with what `old`, sorted by key, knows of its files. */
struct scan {
    struct log_index *logs;
    const struct log_index *old;
    const struct log_index_root *root;
    bool wants_dates;
};

static void add_entry(void *context, const char *name, uint64_t number)
{
    const struct scan *scan = context;
    const struct log_index *old = scan->old;
    struct log_index *logs = scan->logs;
    struct log_index_entry entry = {.is_run_folder =
                                        span_ends_with(span_of(name), RUN_FOLDER_SUFFIX),
                                    .is_packed = log_name_is_packed(name)};
    char path[PATH_SIZE], program[NAME_SIZE];

    if (scan->root->mangohud_names_only
            ? !log_name_program(name, program) && !log_name_launched(name, program)
            : !entry.is_run_folder && !log_name_is_plausible(name))
        return;
    text_join_path(path, sizeof path, scan->root->path, name);
    entry.key = span_hash(span_of(path), number);

    const struct log_index_entry *known =
        old->count > 0 ? bsearch(&entry, old->entries, old->count, sizeof entry, by_key) : NULL;
    if (known != NULL)
        entry = *known;
    entry.path = path;
    if ((known == NULL || scan->wants_dates) && !refresh(&entry))
        return;
    if (known == NULL && !old->was_scanned)
        entry.first_bytes = entry.handled_bytes = entry.size_bytes;
    entry.path = text_copy(path);
    logs->entries = memory_grow(logs->entries, logs->count, &logs->capacity, sizeof entry);
    logs->entries[logs->count++] = entry;
}

static void free_entries(struct log_index *logs)
{
    for (size_t i = 0; i < logs->count; i++)
        free(logs->entries[i].path);
    free(logs->entries);
}

/* Note each root's date, and say whether any differs from the last time. */
static bool look_at_roots(struct log_index *logs)
{
    bool changed = false;

    for (struct log_index_root *root = logs->roots; root < logs->roots + logs->root_count; root++) {
        struct file_status status;
        const int64_t changed_ns = file_status_of(root->path, &status) ? status.changed_ns : 0;
        changed |= changed_ns != root->changed_ns;
        root->changed_ns = changed_ns;
    }
    return changed;
}

static void scan(struct log_index *logs, bool wants_dates)
{
    struct log_index old = *logs;

    sort(&old, by_key);
    logs->entries = NULL;
    logs->count = logs->capacity = 0;
    if (logs->own_roots == 0)
        logs->own_roots = logs->root_count;
    while (logs->root_count > logs->own_roots)
        free(logs->roots[--logs->root_count].path);
    for (size_t i = 0; i < logs->own_roots; i++)
        directory_visit(logs->roots[i].path, add_entry,
                        &(struct scan){logs, &old, &logs->roots[i], wants_dates});
    sort(logs, newest_first);
    for (size_t i = 0;
         i < logs->count && logs->root_count < logs->own_roots + LOG_INDEX_RUN_FOLDERS; i++)
        if (logs->entries[i].is_run_folder)
            log_index_add_root(logs, logs->entries[i].path, false);
    for (size_t i = logs->own_roots; i < logs->root_count; i++) {
        struct file_status status;
        if (file_status_of(logs->roots[i].path, &status))
            logs->roots[i].changed_ns = status.changed_ns;
        directory_visit(logs->roots[i].path, add_entry,
                        &(struct scan){logs, &old, &logs->roots[i], wants_dates});
    }
    sort(logs, newest_first);
    free_entries(&old);
    logs->was_scanned = true;
}

bool log_index_update(struct log_index *logs, bool is_urgent)
{
    const int64_t now_ns = clock_now_ns();

    if (!is_urgent && now_ns < logs->not_before_ns)
        return false;
    const bool changed = look_at_roots(logs);
    const bool is_full = is_urgent || now_ns >= logs->full_scan_ns;
    if (!changed && !is_full && now_ns < logs->recheck_ns)
        return false;
    scan(logs, is_full);
    const int64_t cost_ns = clock_now_ns() - now_ns;
    logs->not_before_ns = now_ns + MIN(SCAN_SPACING * cost_ns, NS_PER_S);
    if (changed || now_ns >= logs->recheck_ns)
        logs->recheck_ns = changed ? now_ns + RECHECK_NS : INT64_MAX;
    if (is_full)
        logs->full_scan_ns = now_ns + MAX(FULL_SCAN_NS, FULL_SCAN_SPACING * cost_ns);
    return true;
}

bool log_index_refresh_newest(struct log_index *logs)
{
    size_t past = 0, ahead = 0;
    bool has_news = false;

    for (size_t i = 0; i < logs->count && past < NEWEST_REFRESHED; i++) {
        struct log_index_entry *entry = &logs->entries[i];
        if (entry->is_run_folder || entry->is_packed)
            continue;
        size_t *refreshed = tail_date_is_ahead(entry->written_ns) ? &ahead : &past;
        if ((*refreshed)++ < NEWEST_REFRESHED && refresh(entry))
            has_news |= entry->size_bytes != entry->handled_bytes;
    }
    return has_news;
}

void log_index_free(struct log_index *logs)
{
    free_entries(logs);
    for (size_t i = 0; i < logs->root_count; i++)
        free(logs->roots[i].path);
}
