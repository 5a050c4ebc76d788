#include "batch/trend_reading.h"

#include <stdlib.h>
#include <string.h>

#include "batch/bench_folder.h"
#include "batch/build_filter.h"
#include "batch/build_order.h"
#include "batch/log_reading.h"
#include "batch/logs.h"
#include "history/launches.h"
#include "os/directory.h"
#include "output/format.h"
#include "output/wording.h"
#include "session/console.h"
#include "sources/dates.h"
#include "sources/launch_folder.h"

/* The logs to read. Each has the name of its build, its folder under the build's, and the path of
 * the build itself. With --by those are empty. */
struct found_logs {
    struct strings paths, builds, folders, tops;
};

struct reading {
    const struct trend_request *request;
    struct trend *trend;
    struct found_logs found;
    int64_t latest_stray_s; /* the date of the latest log that belongs to no build */
    struct strings endings; /* of the names of the logs that were read */
};

static const char *ending_of(const char *path)
{
    const char *dot = strrchr(text_base_name(path), '.');

    return dot != NULL ? dot : "";
}

static void warn_of_failure(struct trend *trend, const char *subject, const char *reason)
{
    messages_add(&trend->warnings, "unreadable-run", "%s.", reason);
    messages_set_subject(&trend->warnings, trend->warnings.count - 1, "%s", subject);
}

static void add_failure(struct trend *trend, const char *name, const char *path, const char *folder,
                        const char *reason)
{
    char clean[REASON_SIZE];

    text_clean_words(clean, sizeof clean, reason);
    build_add_failure(builds_named(&trend->builds, name), path, folder, clean);
}

static void add_found(struct found_logs *found, const char *top, const char *name)
{
    for (size_t i = found->builds.count; i < found->paths.count; i++) {
        const char *path = found->paths.items[i], *base = text_base_name(path);
        const char *under = path + MIN(strlen(top), strlen(path));
        char folder[RUN_NAME_SIZE] = "";

        under += strspn(under, "/");
        if (name[0] != '\0' && base > under)
            text_clean(folder, sizeof folder, (struct span){under, (size_t)(base - under) - 1});
        strings_add(&found->builds, name);
        strings_add(&found->folders, folder);
        strings_add(&found->tops, top);
    }
}

/* A log's build is named after it, without its ending. */
static void name_build(const char *path, char name[RUN_NAME_SIZE])
{
    char whole[PATH_SIZE];
    size_t length = strlen(path);

    while (length > 1 && path[length - 1] == '/')
        length--;
    text_format(whole, sizeof whole, "%.*s", (int)length, path);

    struct span base = span_of(text_base_name(whole));
    if (!file_is(path, FILE_FOLDER) || launch_folder_is(path))
        base.length -= strlen(ending_of(whole));
    text_clean(name, RUN_NAME_SIZE, base.length > 0 ? base : span_of(whole));
}

static void find_build(struct reading *reading, const char *path)
{
    struct strings lacks = {0};
    char name[RUN_NAME_SIZE], reason[PATH_SIZE];
    struct error error;

    name_build(path, name);
    if (!logs_find(&reading->found.paths, path,
                   (struct log_search){.column = reading->request->log->column,
                                       .is_for_gate = true,
                                       .lacks = &lacks},
                   &error))
        add_failure(reading->trend, name, path, "", error.message);
    add_found(&reading->found, path, name);
    for (size_t i = 0; i < lacks.count; i++) {
        text_format(reason, sizeof reason, "%s: %s", lacks.items[i],
                    bench_folder_lack_words(lacks.items[i]));
        add_failure(reading->trend, name, lacks.items[i], "", reason);
    }
    strings_free(&lacks);
}

/* A log or a launch is one build, and any other folder holds builds. */
static bool find_builds(struct reading *reading, const char *operand, struct error *error)
{
    struct strings entries = {0};
    struct file_status status;
    char top[PATH_SIZE];

    if (!launches_resolve(operand, top, error))
        return false;
    if (!file_status_of(top, &status))
        return path_error(error, top);
    if (status.kind != FILE_FOLDER || launch_folder_is(top)) {
        find_build(reading, top);
        return true;
    }
    if (!directory_list(top, &entries))
        return path_error(error, top);
    for (size_t i = 0; i < entries.count; i++) {
        const char *path = entries.items[i];

        if (loader_may_be_log(path, reading->request->log->column) ||
            (text_base_name(path)[0] != '.' && file_is(path, FILE_FOLDER) &&
             !export_is_same(path, reading->request->exports->charts_folder)))
            find_build(reading, path);
    }
    strings_free(&entries);
    return true;
}

static bool find_logs(struct reading *reading, const char *operand, struct error *error)
{
    struct strings lacks = {0};
    const bool is_found = logs_find(&reading->found.paths, operand,
                                    (struct log_search){.column = reading->request->log->column,
                                                        .is_for_gate = true,
                                                        .lacks = &lacks,
                                                        .least_depth = SIZE_MAX},
                                    error);

    add_found(&reading->found, "", "");
    strings_free(&lacks);
    return is_found;
}

/* Runs of one game from two places would be averaged as if they were one build's. */
static bool check_one_source(const struct found_logs *found, size_t index,
                             const struct build *build, const struct build_run *run,
                             struct error *error)
{
    const char *top = found->tops.items[index];

    for (const struct build_run *other = build->runs; other < run; other++)
        if (other->part_count > 0 && strncmp(other->file, top, strlen(top)) != 0 &&
            strcmp(other->program, run->program) == 0 && strcmp(other->folder, run->folder) == 0)
            return error_set(error,
                             "%s and %s would both be build %s. If each folder is a build, "
                             "name the folder that holds them",
                             other->file, run->file, build->name);
    return true;
}

static void note_stray(struct reading *reading, const char *path, int64_t date_s,
                       const char *reason)
{
    date_s = date_s > 0 ? date_s : build_order_guess_date_s(path);
    if (date_s < reading->latest_stray_s)
        return;
    reading->latest_stray_s = date_s;
    text_clean_words(reading->trend->lack, sizeof reading->trend->lack, reason);
}

static bool take_run(struct reading *reading, size_t index, struct recorded_run *run,
                     struct error *error)
{
    struct trend *trend = reading->trend;
    const char *path = reading->found.paths.items[index], *key = reading->request->note_key;
    const char *name =
        key != NULL ? snapshot_note(&run->snapshot, key) : reading->found.builds.items[index];
    const size_t first = trend->warnings.count;

    run->date_s = date_of_run_s(&run->snapshot, path);
    if (name == NULL) {
        messages_add(&trend->warnings, "unmatched-logs", "%s is left out: it has no note %s.",
                     run->name, key);
        messages_set_subject(&trend->warnings, first, "%s", text_base_name(run->name));
        text_format(error->message, sizeof error->message,
                    "%s has no note %s, and may be the newest run", run->name, key);
        note_stray(reading, path, run->date_s, error->message);
        return true;
    }

    struct build *build = builds_named(&trend->builds, name);
    if (!isnan(trend->terms.allowed_pct))
        comparison_check_run(run, &trend->terms);
    build_add_run(build, run, reading->found.folders.items[index], &trend->terms, &trend->limits);
    strings_add_once(&reading->endings, ending_of(path));
    wording_run_warnings(&run->snapshot, run->name, &trend->warnings);
    messages_set_subject(&trend->warnings, first, "%s", build->name);
    return check_one_source(&reading->found, index, build, &build->runs[build->run_count - 1],
                            error);
}

/* A file of another kind than the logs, such as a note or an earlier result, is no failed run. */
static void take_failure(struct reading *reading, size_t index, const char *reason)
{
    const struct found_logs *found = &reading->found;
    const char *path = found->paths.items[index];

    if (file_is(path, FILE_REGULAR) && reading->endings.count > 0 &&
        strings_find(&reading->endings, ending_of(path)) == reading->endings.count &&
        !logs_proves_to_be_log(path, reading->request->log->column)) {
        complain("passed over %s: it is no log of frames", path);
    } else if (reading->request->note_key == NULL) {
        add_failure(reading->trend, found->builds.items[index], path, found->folders.items[index],
                    reason);
    } else {
        warn_of_failure(reading->trend, text_base_name(path), reason);
        note_stray(reading, path, 0, reason);
    }
}

static bool read_logs(struct reading *reading, struct error *error)
{
    const struct strings *paths = &reading->found.paths;
    struct log_options options = *reading->request->log;
    struct strings reasons = {0}; /* one for each log; empty unless it failed */
    struct run_list runs = {0};
    bool is_sound = true;

    options.measure.keeps_sections = true;

    struct log_queue *queue = log_queue_start(paths, &options, RUNS_APART);
    for (size_t i = 0; is_sound && i < paths->count; i++) {
        const enum load_state state = log_queue_next(queue, &runs, error);

        strings_add(&reasons, state == LOAD_FAILED ? error->message : "");
        if (state == LOAD_FOUND_SUMMARY)
            complain("passed over %s", error->message);
        for (size_t k = 0; is_sound && k < runs.count; k++)
            is_sound = take_run(reading, i, &runs.items[k], error);
        run_list_truncate(&runs, 0);
    }
    log_queue_end(queue);
    for (size_t i = 0; is_sound && i < reasons.count; i++)
        if (reasons.items[i][0] != '\0')
            take_failure(reading, i, reasons.items[i]);
    strings_free(&reasons);
    run_list_free(&runs);
    return is_sound;
}

/* A build that held nothing but summaries or other files has gone wrong like one without logs. */
static void add_empty_builds(struct reading *reading)
{
    const struct found_logs *found = &reading->found;
    char reason[PATH_SIZE];

    for (size_t i = 0; reading->request->note_key == NULL && i < found->paths.count; i++) {
        if (strcmp(found->paths.items[i], found->tops.items[i]) == 0 ||
            builds_named(&reading->trend->builds, found->builds.items[i])->run_count > 0)
            continue;
        text_format(reason, sizeof reason, "%s: the folder has no log of frames",
                    found->tops.items[i]);
        add_failure(reading->trend, found->builds.items[i], found->tops.items[i], "", reason);
    }
}

static enum status find_accepted(const char *name, struct trend *trend, struct error *error)
{
    for (; name != NULL && trend->accepted < trend->builds.count; trend->accepted++)
        if (strcmp(trend->builds.items[trend->accepted].name, name) == 0)
            return STATUS_OK;
    if (name == NULL)
        return STATUS_OK;
    error_set(error, "--accept %s: no such build; the newest is \"%s\"", name,
              trend->builds.items[trend->builds.count - 1].name);
    return STATUS_USAGE;
}

/* Of the builds that are left. False if none of their runs has figures. */
static bool warn_of_failures(struct trend *trend, const char *note_key, struct error *error)
{
    bool has_figures = false;

    for (const struct build *build = trend->builds.items;
         build < trend->builds.items + trend->builds.count; build++) {
        has_figures |= build_first_run(build) != NULL;
        for (size_t i = 0; i < build->run_count; i++)
            if (build->runs[i].part_count == 0)
                warn_of_failure(trend, build->name, build->runs[i].flaw);
    }
    if (has_figures)
        return true;
    if (trend->warnings.count > 0 && strcmp(trend->warnings.items[0].code, "unmatched-logs") == 0)
        return error_set(error, "no log has the note %s", note_key);
    return error_set(error, "no build has a log that can be read%s%s",
                     trend->warnings.count > 0 ? ": " : "",
                     trend->warnings.count > 0 ? trend->warnings.items[0].text : "");
}

static enum status arrange(struct reading *reading, struct error *error)
{
    const struct trend_request *request = reading->request;
    struct trend *trend = reading->trend;

    add_empty_builds(reading);
    build_order_sort(&trend->builds, &trend->warnings);
    builds_name_games(&trend->builds);
    if (!build_filter_apply(request->filter, &trend->builds, &trend->warnings, error))
        return STATUS_USAGE;
    if (!warn_of_failures(trend, request->note_key, error))
        return STATUS_UNUSABLE;

    const struct build *newest = &trend->builds.items[trend->builds.count - 1];
    if (reading->latest_stray_s <
        (newest->date_s > 0 ? newest->date_s : build_order_guess_date_s(newest->runs[0].file)))
        trend->lack[0] = '\0';
    return find_accepted(request->accepted, trend, error);
}

enum status trend_read(const struct trend_request *request, struct trend *trend,
                       struct error *error)
{
    struct reading reading = {.request = request, .trend = trend};
    struct strings *const lists[] = {&reading.found.paths, &reading.found.builds,
                                     &reading.found.folders, &reading.found.tops, &reading.endings};
    enum status status = STATUS_UNUSABLE;
    bool is_found = true;

    for (size_t i = 0; is_found && i < request->operand_count; i++)
        is_found = (request->note_key != NULL ? find_logs
                                              : find_builds)(&reading, request->operands[i], error);
    if (is_found && exports_check(request->exports, &reading.found.paths, error) &&
        read_logs(&reading, error))
        status = arrange(&reading, error);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        strings_free(lists[i]);
    return status;
}
