#include "batch/trend_reading.h"

#include <stdlib.h>
#include <string.h>

#include "base/text_index.h"
#include "batch/build_filter.h"
#include "batch/build_finding.h"
#include "batch/build_order.h"
#include "batch/log_reading.h"
#include "batch/logs.h"
#include "compare/build_games.h"
#include "core/run/log_name.h"
#include "output/wording.h"
#include "session/console.h"
#include "sources/dates.h"

struct reading {
    const struct trend_request *request;
    struct trend *trend;
    struct found_builds found;
    struct text_index names;       /* of the builds, until those are filtered and sorted */
    int64_t latest_stray_s;        /* the date of the latest log that belongs to no build */
    struct strings reasons;        /* one for each log; empty unless it could not be read */
    struct text_index passed_over; /* names of files */
};

/* It is added if it is new, and moves when another is added. */
static struct build *build_named(struct reading *reading, const char *name)
{
    struct builds *builds = &reading->trend->builds;
    char clean[RUN_NAME_SIZE];

    text_clean(clean, sizeof clean, span_of(name));

    const size_t index = text_index_add(&reading->names, clean);
    if (index == builds->count)
        builds_add(builds, clean);
    return &builds->items[index];
}

static void warn_of_failure(struct trend *trend, const char *subject, const char *reason)
{
    messages_add(&trend->warnings, "unreadable-run", "%s: %s.", subject, reason);
    messages_set_subject(&trend->warnings, trend->warnings.count - 1, "%s", subject);
}

/* Runs of one game from two places would be averaged as if they were one build's. */
static bool check_one_source(const struct found_run *found, const struct build *build,
                             struct error *error)
{
    const struct build_run *run = &build->runs[build->run_count - 1];

    for (const struct build_run *other = build->runs; other < run; other++)
        if (other->part_count > 0 && strncmp(other->file, found->top, strlen(found->top)) != 0 &&
            strcmp(other->program, run->program) == 0 && strcmp(other->place, run->place) == 0)
            return error_set(error,
                             "%s and %s would both be build %s. If each folder is a build, name "
                             "the folder that holds them",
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

static bool take_run(struct reading *reading, const struct found_run *found,
                     const struct loaded_run *run, struct error *error)
{
    struct trend *trend = reading->trend;
    const char *key = reading->request->note_key;
    const char *name = key != NULL ? snapshot_note(&run->snapshot, key) : found->build;
    const size_t first = trend->warnings.count;
    const int64_t date_s = date_of_run_s(&run->snapshot, found->path);
    struct sentence text = {""};

    if (name == NULL) {
        messages_add(&trend->warnings, "unmatched-logs", "%s is left out: it has no note %s.",
                     run->name, key);
        messages_set_subject(&trend->warnings, first, "%s", text_base_name(run->name));
        SAY(text, "%s has no note %s, and may be the newest run", run->name, key);
        note_stray(reading, found->path, date_s, text.text);
        return true;
    }

    struct build *build = build_named(reading, name);
    struct run_record *record =
        run_record_new(run->name, &run->snapshot, &trend->terms, &trend->limits);
    record->date_s = date_s;
    build_add_run(build, record, found->place, gate_judge_whole(&run->snapshot).reason,
                  &trend->terms, trend->limits.count);
    run_record_free(record);
    SAY(text, "%s: %s", build->name, run->name);
    wording_run_warnings(&run->snapshot, text.text, &trend->warnings);
    messages_set_subject(&trend->warnings, first, "%s", build->name);
    return check_one_source(found, build, error);
}

struct name_part {
    char text[PATH_SIZE];
};

static struct name_part part_of(struct span span)
{
    struct name_part part;

    text_format(part.text, sizeof part.text, "%.*s", (int)span.length, span.text);
    return part;
}

static struct name_part name_of(const struct found_run *found)
{
    return part_of(log_name_unpacked(text_base_name(found->path)));
}

/* The names of the files that were found, as they are unpacked. */
struct file_names {
    struct text_index of_logs, log_endings;
    struct text_index of_others, recurring; /* the second has those of several others */
};

static struct file_names file_names_of(const struct reading *reading)
{
    struct file_names names = {0};

    for (size_t i = 0; i < reading->found.count; i++) {
        const struct found_run *found = &reading->found.items[i];
        const struct name_part name = name_of(found);

        if (reading->reasons.items[i][0] == '\0') {
            text_index_add(&names.of_logs, name.text);
            text_index_add(&names.log_endings, part_of(path_ending(found->path)).text);
        } else {
            text_index_add(text_index_has(&names.of_others, name.text) ? &names.recurring
                                                                       : &names.of_others,
                           name.text);
        }
    }
    return names;
}

static void file_names_free(struct file_names *names)
{
    text_index_free(&names->of_logs);
    text_index_free(&names->log_endings);
    text_index_free(&names->of_others);
    text_index_free(&names->recurring);
}

/* A file that is no log is no failed run if no log has its ending, or if it lies in several builds
 * and is a log in none. */
static bool is_other_file(const struct reading *reading, const struct file_names *names,
                          const struct found_run *found)
{
    const struct name_part name = name_of(found);

    return file_is(found->path, FILE_REGULAR) && names->of_logs.texts.count > 0 &&
           !text_index_has(&names->of_logs, name.text) &&
           (text_index_has(&names->recurring, name.text) ||
            !text_index_has(&names->log_endings, part_of(path_ending(found->path)).text)) &&
           !logs_proves_to_be_log(found->path, reading->request->log->column);
}

static void add_failure(struct reading *reading, const struct found_run *found, const char *reason)
{
    char clean[REASON_SIZE];

    text_clean_words(clean, sizeof clean, reason);
    build_add_failure(build_named(reading, found->build), found->path, found->place, clean);
}

static void take_failure(struct reading *reading, const struct file_names *names,
                         const struct found_run *found, const char *reason)
{
    const size_t named = reading->passed_over.texts.count;

    if (found->fault == NULL && is_other_file(reading, names, found)) {
        if (text_index_add(&reading->passed_over, text_base_name(found->path)) == named)
            complain("passed over %s, and any like it: it is no log of frames", found->path);
    } else if (reading->request->note_key == NULL) {
        add_failure(reading, found, reason);
    } else {
        warn_of_failure(reading->trend, "No build", reason);
        note_stray(reading, found->path, 0, reason);
    }
}

static bool read_logs(struct reading *reading, struct error *error)
{
    const struct found_builds *found = &reading->found;
    struct log_options options = *reading->request->log;
    struct loaded_runs runs = {0};
    bool is_sound = true;

    options.measure.keeps_sections = true;

    struct log_queue *queue = log_queue_start(&found->paths, &options, RUNS_APART);
    for (const struct found_run *each = found->items;
         is_sound && each < found->items + found->count; each++) {
        if (each->fault != NULL) {
            strings_add(&reading->reasons, each->fault);
            continue;
        }

        const enum load_state state = log_queue_next(queue, &runs, error);
        strings_add(&reading->reasons, state == LOAD_FAILED ? error->message : "");
        if (state == LOAD_FOUND_SUMMARY)
            complain("passed over %s", error->message);
        for (size_t i = 0; is_sound && i < runs.count; i++)
            is_sound = take_run(reading, each, &runs.items[i], error);
        loaded_runs_truncate(&runs, 0);
    }
    log_queue_end(queue);
    loaded_runs_free(&runs);
    return is_sound;
}

/* A build that held nothing but summaries or other files has gone wrong like one without logs. */
static void take_failures(struct reading *reading)
{
    const struct found_builds *found = &reading->found;
    struct file_names names = file_names_of(reading);
    char reason[PATH_SIZE];

    for (size_t i = 0; i < found->count; i++)
        if (reading->reasons.items[i][0] != '\0')
            take_failure(reading, &names, &found->items[i], reading->reasons.items[i]);
    file_names_free(&names);
    for (const struct found_run *each = found->items; each < found->items + found->count; each++) {
        if (each->top[0] == '\0' || strcmp(each->path, each->top) == 0 ||
            build_named(reading, each->build)->run_count > 0)
            continue;
        text_format(reason, sizeof reason, "%s: the folder has no log of frames", each->top);
        add_failure(reading, each, reason);
    }
}

static enum status find_accepted(const char *name, struct trend *trend, struct error *error)
{
    const struct builds *builds = &trend->builds;

    if (name == NULL)
        return STATUS_OK;
    while (trend->accepted < builds->count &&
           strcmp(builds->items[trend->accepted].name, name) != 0)
        trend->accepted++;
    if (trend->accepted < builds->count)
        return STATUS_OK;
    error_set(error, "--accept %s: no such build; the newest is \"%s\"", name,
              builds->items[builds->count - 1].name);
    return STATUS_USAGE;
}

static bool has_figures(const struct builds *builds)
{
    for (size_t i = 0; i < builds->count; i++)
        if (build_first_run(&builds->items[i]) != NULL)
            return true;
    return false;
}

static bool check_figures(const struct trend *trend, const char *note_key, struct error *error)
{
    const struct messages *warnings = &trend->warnings;
    const char *first = trend->builds.count > 0 ? trend->builds.items[0].runs[0].flaw : "";

    if (has_figures(&trend->builds))
        return true;
    for (size_t i = 0; i < warnings->count; i++)
        if (strcmp(warnings->items[i].code, "unmatched-logs") == 0)
            return error_set(error, "no log has the note %s", note_key);
    if (warnings->count > 0)
        first = trend->lack;
    return error_set(error, "no build has a log that can be read%s%s", first[0] != '\0' ? ": " : "",
                     first);
}

static enum status arrange(struct reading *reading, struct error *error)
{
    const struct trend_request *request = reading->request;
    struct trend *trend = reading->trend;

    take_failures(reading);
    if (!check_figures(trend, request->note_key, error))
        return STATUS_UNUSABLE;
    build_games_name(&trend->builds);
    if (!build_filter_apply(request->filter, trend, error) ||
        !(has_figures(&trend->builds) || error_set(error, "--only and --exclude leave no run")))
        return STATUS_USAGE;
    build_order_sort(trend);
    for (const struct build *build = trend->builds.items;
         build < trend->builds.items + trend->builds.count; build++)
        for (size_t i = 0; i < build->run_count; i++)
            if (build->runs[i].part_count == 0)
                warn_of_failure(trend, build->name, build->runs[i].flaw);

    const struct build *newest = &trend->builds.items[trend->builds.count - 1];
    if (reading->latest_stray_s <
        (newest->date_s > 0 ? newest->date_s : build_order_guess_date_s(newest->runs[0].file)))
        trend->lack[0] = '\0';
    return find_accepted(request->accepted, trend, error);
}

enum status trend_read(const struct trend_request *request, struct trend *trend,
                       struct error *error)
{
    const struct build_search search = {request->log->column, request->note_key != NULL,
                                        request->exports->charts_folder};
    struct reading reading = {.request = request, .trend = trend};
    enum status status = STATUS_UNUSABLE;
    bool is_found = true;

    for (size_t i = 0; is_found && i < request->operand_count; i++)
        is_found = builds_find(&reading.found, request->operands[i], search, error);
    if (is_found && exports_check(request->exports, &reading.found.paths, error) &&
        read_logs(&reading, error))
        status = arrange(&reading, error);
    found_builds_free(&reading.found);
    text_index_free(&reading.names);
    strings_free(&reading.reasons);
    text_index_free(&reading.passed_over);
    return status;
}
