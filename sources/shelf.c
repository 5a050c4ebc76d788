#include "sources/shelf.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "core/logname.h"
#include "core/text.h"
#include "os/clock.h"

#define RECHECK_NS (2100 * NS_PER_MS) /* a second change can hide within a folder's coarse date */
#define FULL_SCAN_NS NS_PER_S
#define SCAN_SPACING 20       /* times its own cost, after a change */
#define FULL_SCAN_SPACING 500 /* likewise, with no change */

void shelf_add_root(struct shelf *shelf, const char *path, bool mangohud_names_only)
{
    for (size_t i = 0; i < shelf->root_count; i++)
        if (strcmp(shelf->roots[i].path, path) == 0)
            return;
    if (shelf->root_count < COUNT_OF(shelf->roots))
        shelf->roots[shelf->root_count++] =
            (struct shelf_root){text_copy(path), mangohud_names_only, 0};
}

bool shelf_refresh(struct shelf_entry *entry)
{
    struct stat status;

    if (stat(entry->path, &status) != 0 ||
        !(entry->is_run_folder ? S_ISDIR(status.st_mode) : S_ISREG(status.st_mode)))
        return false;
    entry->written_ns = timespec_ns(status.st_mtim);
    entry->size_bytes = status.st_size;
    return true;
}

static int by_key(const void *left, const void *right)
{
    const struct shelf_entry *a = left, *b = right;

    return (a->key > b->key) - (a->key < b->key);
}

static int newest_first(const void *left, const void *right)
{
    const struct shelf_entry *a = left, *b = right;

    return a->written_ns != b->written_ns ? (a->written_ns < b->written_ns ? 1 : -1)
                                          : strcmp(b->path, a->path);
}

static void sort(struct shelf *shelf, int (*order)(const void *, const void *))
{
    if (shelf->count > 0)
        qsort(shelf->entries, shelf->count, sizeof *shelf->entries, order);
}

/* Add a folder's files to the shelf, with what `old`, sorted by key, knows of them. */
static void scan_root(struct shelf *shelf, const struct shelf_root *root, const struct shelf *old,
                      bool wants_dates)
{
    DIR *folder = opendir(root->path);
    char path[PATH_MAX], program[NAME_SIZE];

    for (const struct dirent *item; folder != NULL && (item = readdir(folder)) != NULL;) {
        struct shelf_entry entry = {.refused_bytes = -1,
                                    .is_run_folder =
                                        span_ends_with(span_of(item->d_name), RUN_FOLDER_SUFFIX)};
        if (root->mangohud_names_only ? !logname_program(item->d_name, program)
                                      : !entry.is_run_folder && !logname_is_plausible(item->d_name))
            continue;
        text_join_path(path, sizeof path, root->path, item->d_name);
        entry.key = span_hash(span_of(path), item->d_ino);
        const struct shelf_entry *known =
            old->count > 0 ? bsearch(&entry, old->entries, old->count, sizeof entry, by_key) : NULL;
        if (known != NULL)
            entry = *known;
        entry.path = path;
        if ((known == NULL || wants_dates) && !shelf_refresh(&entry))
            continue;
        if (known == NULL) {
            entry.is_new = old->was_scanned;
            entry.first_bytes = old->was_scanned ? 0 : entry.size_bytes;
        }
        entry.path = text_copy(path);
        shelf->entries = memory_grow(shelf->entries, shelf->count, &shelf->capacity, sizeof entry);
        shelf->entries[shelf->count++] = entry;
    }
    if (folder != NULL)
        closedir(folder);
}

static void free_entries(struct shelf *shelf)
{
    for (size_t i = 0; i < shelf->count; i++)
        free(shelf->entries[i].path);
    free(shelf->entries);
}

/* Note each root's date, and say whether any differs from the last time. */
static bool look_at_roots(struct shelf *shelf)
{
    bool changed = false;

    for (struct shelf_root *root = shelf->roots; root < shelf->roots + shelf->root_count; root++) {
        struct stat status;
        const int64_t changed_ns = stat(root->path, &status) == 0 ? timespec_ns(status.st_ctim) : 0;
        changed |= changed_ns != root->changed_ns;
        root->changed_ns = changed_ns;
    }
    return changed;
}

static void scan(struct shelf *shelf, bool wants_dates)
{
    struct shelf old = *shelf;

    sort(&old, by_key);
    shelf->entries = NULL;
    shelf->count = shelf->capacity = 0;
    if (shelf->own_roots == 0)
        shelf->own_roots = shelf->root_count;
    while (shelf->root_count > shelf->own_roots)
        free(shelf->roots[--shelf->root_count].path);
    for (size_t i = 0; i < shelf->own_roots; i++)
        scan_root(shelf, &shelf->roots[i], &old, wants_dates);
    sort(shelf, newest_first);
    for (size_t i = 0; i < shelf->count && shelf->root_count < shelf->own_roots + SHELF_RUN_FOLDERS;
         i++)
        if (shelf->entries[i].is_run_folder)
            shelf_add_root(shelf, shelf->entries[i].path, false);
    for (size_t i = shelf->own_roots; i < shelf->root_count; i++) {
        struct stat status;
        if (stat(shelf->roots[i].path, &status) == 0)
            shelf->roots[i].changed_ns = timespec_ns(status.st_ctim);
        scan_root(shelf, &shelf->roots[i], &old, wants_dates);
    }
    sort(shelf, newest_first);
    free_entries(&old);
    shelf->was_scanned = true;
}

bool shelf_update(struct shelf *shelf, bool wants_dates)
{
    const int64_t now_ns = clock_now_ns();

    if (now_ns < shelf->not_before_ns)
        return false;
    const bool changed = look_at_roots(shelf);
    const bool is_full = wants_dates && now_ns >= shelf->full_scan_ns;
    if (!changed && !is_full && now_ns < shelf->recheck_ns)
        return false;
    scan(shelf, is_full);
    const int64_t cost_ns = clock_now_ns() - now_ns;
    shelf->not_before_ns = now_ns + MIN(SCAN_SPACING * cost_ns, NS_PER_S);
    if (changed || now_ns >= shelf->recheck_ns)
        shelf->recheck_ns = changed ? now_ns + RECHECK_NS : INT64_MAX;
    if (is_full)
        shelf->full_scan_ns = now_ns + MAX(FULL_SCAN_NS, FULL_SCAN_SPACING * cost_ns);
    return true;
}

void shelf_free(struct shelf *shelf)
{
    free_entries(shelf);
    for (size_t i = 0; i < shelf->root_count; i++)
        free(shelf->roots[i].path);
}
