#include "batch/build_finding.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text_index.h"
#include "batch/bench_folder.h"
#include "batch/build_order.h"
#include "batch/exports.h"
#include "batch/logs.h"
#include "core/run/log_name.h"
#include "history/launches.h"
#include "os/directory.h"
#include "sources/launch_folder.h"

struct span path_ending(const char *path)
{
    const struct span name = log_name_unpacked(text_base_name(path));

    for (size_t at = name.length; at-- > 0;)
        if (name.text[at] == '.')
            return span_after(name, at);
    return span_of("");
}

/* Without slashes at its end, nor the ending of a log or of a launch. */
static struct span without_ending(const char *path)
{
    struct span span = span_of(path);

    while (span.length > 1 && path[span.length - 1] == '/')
        span.length--;
    if (!file_is(path, FILE_FOLDER))
        span.length = MIN(span.length, log_name_unpacked(path).length - path_ending(path).length);
    else if (span_ends_with(span, RUN_FOLDER_SUFFIX))
        span.length -= strlen(RUN_FOLDER_SUFFIX);
    return span;
}

static void add_run(struct found_builds *found, const char *path, const char *top,
                    const char *fault)
{
    const struct span whole = without_ending(path);
    char clean_top[PATH_SIZE], place[PATH_SIZE];

    text_clean(clean_top, sizeof clean_top, without_ending(top));
    text_clean(place, sizeof place, span_after(whole, MIN(strlen(top), whole.length)));
    found->items = memory_grow(found->items, found->count, &found->capacity, sizeof *found->items);
    found->items[found->count++] =
        (struct found_run){text_copy(path), text_copy(top), text_copy(text_base_name(clean_top)),
                           text_copy(place + strspn(place, "/")), text_copy(fault)};
    if (fault == NULL)
        strings_add(&found->paths, path);
}

/* Every log under a path, at any depth. False if there is none. */
static bool add_logs(struct found_builds *found, const char *path, const char *top,
                     struct build_search search, struct error *error)
{
    struct strings paths = {0}, lacks = {0};
    const bool has_logs = logs_find(
        &paths, path,
        (struct log_search){
            .column = search.column, .is_for_gate = true, .lacks = &lacks, .least_depth = SIZE_MAX},
        error);
    char fault[PATH_SIZE];

    for (size_t i = 0; i < paths.count; i++)
        add_run(found, paths.items[i], top, NULL);
    for (size_t i = 0; i < lacks.count; i++) {
        text_format(fault, sizeof fault, "%s: %s", lacks.items[i],
                    bench_folder_lack_words(lacks.items[i]));
        add_run(found, lacks.items[i], top, fault);
    }
    strings_free(&paths);
    strings_free(&lacks);
    return has_logs;
}

static void add_build(struct found_builds *found, const char *path, struct build_search search)
{
    const char *top = search.is_by_note ? "" : path;
    struct error error;

    if (!add_logs(found, path, top, search, &error))
        add_run(found, path, top, error.message);
}

static bool holds_only_charts(const char *folder)
{
    struct strings entries = {0};
    bool has_only_charts = directory_list(folder, &entries) && entries.count > 0;

    for (size_t i = 0; i < entries.count; i++)
        has_only_charts &= span_ends_with(span_of(entries.items[i]), ".svg");
    strings_free(&entries);
    return has_only_charts;
}

/* The entries of a folder of builds, and what has been found out about them. */
struct listing {
    struct strings entries;
    struct text_index ids;
    struct text_index logged_forms, other_forms; /* of names; see form_of */
};

struct key {
    char text[PATH_SIZE];
};

static struct key key_of_id(struct file_id id)
{
    struct key key;

    text_format(key.text, sizeof key.text, "%" PRIu64 " %" PRIu64, id.device, id.number);
    return key;
}

static void find_ids(struct listing *listing)
{
    struct file_status entry;

    for (size_t i = 0; i < listing->entries.count; i++)
        if (file_status_of_entry(listing->entries.items[i], &entry))
            text_index_add(&listing->ids, key_of_id(entry.id).text);
}

/* Such as "latest". */
static bool is_link_to_another(const char *path, const struct listing *listing)
{
    struct file_status entry, target;

    return file_status_of_entry(path, &entry) && entry.kind == FILE_OTHER &&
           file_status_of(path, &target) &&
           text_index_has(&listing->ids, key_of_id(target.id).text);
}

/* What stands before the number in its name, and its ending. */
static struct key form_of(const char *path)
{
    const char *name = text_base_name(path);
    const struct span ending = path_ending(path);
    struct key key;

    text_format(key.text, sizeof key.text, "%.*s/%.*s", (int)strcspn(name, "0123456789"), name,
                (int)ending.length, ending.text);
    return key;
}

static bool is_named_like_a_log(const char *path, const struct strings *entries,
                                struct column_choice column)
{
    for (size_t i = 0; i < entries->count; i++)
        if (span_equals(path_ending(path), path_ending(entries->items[i])) &&
            build_names_are_numbered_alike(text_base_name(path),
                                           text_base_name(entries->items[i])) &&
            loader_may_be_log(entries->items[i], column))
            return true;
    return false;
}

/* A file that is named like the logs beside it is one, whatever it holds. */
static bool is_log(const char *path, struct listing *listing, struct column_choice column)
{
    if (loader_may_be_log(path, column))
        return true;
    if (!file_is(path, FILE_REGULAR) || strpbrk(text_base_name(path), "0123456789") == NULL)
        return false;

    const struct key form = form_of(path);
    if (!text_index_has(&listing->logged_forms, form.text) &&
        !text_index_has(&listing->other_forms, form.text))
        text_index_add(is_named_like_a_log(path, &listing->entries, column) ? &listing->logged_forms
                                                                            : &listing->other_forms,
                       form.text);
    return text_index_has(&listing->logged_forms, form.text);
}

static bool is_build(const char *path, struct listing *listing, struct build_search search)
{
    if (text_base_name(path)[0] == '.' || is_link_to_another(path, listing) ||
        loader_is_packed_copy(path))
        return false;
    if (file_is(path, FILE_FOLDER))
        return !export_is_same(path, search.charts_folder) && !holds_only_charts(path);
    return is_log(path, listing, search.column) && !path_is_file("-", STANDARD_OUTPUT, path);
}

bool builds_find(struct found_builds *found, const char *operand, struct build_search search,
                 struct error *error)
{
    struct listing listing = {0};
    struct file_status status;
    char top[PATH_SIZE];

    if (!launches_resolve(operand, top, error))
        return false;
    if (!file_status_of(top, &status))
        return path_error(error, top);
    if (status.kind != FILE_FOLDER || launch_folder_is(top)) {
        add_build(found, top, search);
        return true;
    }
    if (!directory_list(top, &listing.entries))
        return path_error(error, top);
    find_ids(&listing);
    for (size_t i = 0; i < listing.entries.count; i++)
        if (is_build(listing.entries.items[i], &listing, search))
            add_build(found, listing.entries.items[i], search);
    strings_free(&listing.entries);
    text_index_free(&listing.ids);
    text_index_free(&listing.logged_forms);
    text_index_free(&listing.other_forms);
    return true;
}

void found_builds_free(struct found_builds *found)
{
    for (const struct found_run *run = found->items; run < found->items + found->count; run++) {
        free(run->path);
        free(run->top);
        free(run->build);
        free(run->place);
        free(run->fault);
    }
    free(found->items);
    strings_free(&found->paths);
}
