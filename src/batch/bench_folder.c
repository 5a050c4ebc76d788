#include "batch/bench_folder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "launch/log_dir.h"
#include "os/clock.h"
#include "os/directory.h"
#include "os/file.h"
#include "os/process.h"
#include "os/system.h"
#include "sources/loader.h"

/*
 * Format 2 of the plan has the lines "key", "digest" and "finished_runs", which is 0 until the
 * bench has ended, and then a "folder" for each configuration. Format 1 has the commands
 * themselves, and does not say whether it ended.
 */
#define PLAN_NAME ".bench"
#define FORMAT_1 "frametail-bench 1\n"
#define FORMAT_2 "frametail-bench 2\n"
#define PLAN_MAX_BYTES (32 << 20)
#define VALUE_SIZE 64

/* What a folder's plan says. */
struct stored_plan {
    struct strings configurations;
    size_t finished_runs;
    bool is_same;       /* as the one that is asked for */
    bool has_other_key; /* so whether it is the same is not known */
};

/* The caller frees it. NULL if it cannot be read. */
static char *read_plan(const char *path)
{
    struct file_status status;
    const int fd = file_open(path);
    char *text = NULL;

    if (fd >= 0 && file_status_of_open(fd, &status) && status.size_bytes <= PLAN_MAX_BYTES) {
        text = memory_new((size_t)status.size_bytes + 1, 1);
        file_read_at(fd, text, (size_t)status.size_bytes, 0);
    }
    file_close(fd);
    return text;
}

/* Each of these moves on past what it has found. */

static bool take_text(const char **rest, const char *text)
{
    const bool is_found = strncmp(*rest, text, strlen(text)) == 0;

    *rest += is_found ? strlen(text) : 0;
    return is_found;
}

static bool take_line(const char **rest, const char *start, const char *text)
{
    return take_text(rest, start) && take_text(rest, text) && take_text(rest, "\n");
}

/* A value is safe as the name of a folder. */
static bool take_value(const char **rest, const char *start, char value[VALUE_SIZE])
{
    if (!take_text(rest, start))
        return false;
    text_format(value, VALUE_SIZE, "%.*s", (int)strspn(*rest, BENCH_NAME_CHARACTERS), *rest);
    return value[0] != '\0' && take_line(rest, "", value);
}

static bool take_configuration(const char **rest, struct stored_plan *stored)
{
    char name[VALUE_SIZE];
    const bool is_found = take_value(rest, "folder ", name);

    if (is_found)
        strings_add(&stored->configurations, name);
    return is_found;
}

static bool take_head_2(const char **rest, char key[VALUE_SIZE], char digest[VALUE_SIZE],
                        size_t *finished_runs)
{
    char runs[VALUE_SIZE];

    if (!take_text(rest, FORMAT_2) || !take_value(rest, "key ", key) ||
        !take_value(rest, "digest ", digest) || !take_value(rest, "finished_runs ", runs))
        return false;
    *finished_runs = (size_t)strtoull(runs, NULL, 10);
    return true;
}

static void write_length(char *out, size_t size, const struct session_options *options)
{
    text_format(out, size, "duration_ns %" PRId64 "\nuntil_ns %" PRId64 "\n", options->duration_ns,
                options->log.measure.until_ns);
}

static bool has_file(const struct bench_folder *folder, size_t configuration, size_t run,
                     const char *suffix)
{
    char path[PATH_SIZE];
    struct file_status status;

    bench_folder_path(path, folder, configuration, run, suffix);
    return file_status_of_entry(path, &status);
}

bool bench_folder_has_run(const struct bench_folder *folder, size_t configuration, size_t run)
{
    return has_file(folder, configuration, run, NULL);
}

/* A bench of format 1 has ended if each round that it began is complete. */
static size_t count_finished_rounds(const struct bench_folder *folder)
{
    for (size_t run = 1;; run++) {
        size_t begun = 0, ended = 0;

        for (size_t i = 0; i < folder->configurations.count; i++) {
            const bool has_ended = bench_folder_has_run(folder, i, run) ||
                                   has_file(folder, i, run, BENCH_SECOND_ATTEMPT ".log");

            ended += has_ended;
            begun += has_ended || has_file(folder, i, run, BENCH_FIRST_ATTEMPT ".log");
        }
        if (ended == 0 || ended < folder->configurations.count)
            return begun == 0 ? run - 1 : 0;
    }
}

static struct stored_plan parse_format_1(const char *rest, const struct bench_folder *folder,
                                         const struct bench_request *request)
{
    const struct bench_plan *plan = request->plan;
    struct bench_folder old = *folder;
    struct stored_plan stored = {0};
    char length[2 * VALUE_SIZE];

    write_length(length, sizeof length, request->options);
    stored.is_same = take_text(&rest, length);
    for (size_t i = 0; stored.is_same && i < plan->names.count; i++)
        stored.is_same = take_configuration(&rest, &stored) &&
                         take_line(&rest, "prepare ", plan->unquoted_preparations.items[i]) &&
                         take_line(&rest, "command ", plan->unquoted_commands.items[i]);
    stored.is_same &= *rest == '\0';
    old.configurations = stored.configurations;
    stored.finished_runs = count_finished_rounds(&old);
    return stored;
}

static struct stored_plan parse_plan(const char *rest, const struct bench_folder *folder,
                                     const struct bench_request *request)
{
    struct stored_plan stored = {0};
    char key[VALUE_SIZE], digest[VALUE_SIZE];

    if (take_text(&rest, FORMAT_1))
        return parse_format_1(rest, folder, request);
    if (!take_head_2(&rest, key, digest, &stored.finished_runs))
        return stored;
    while (take_configuration(&rest, &stored))
        continue;
    if (stored.configurations.count == request->plan->names.count) {
        stored.is_same = strcmp(digest, folder->digest) == 0;
        stored.has_other_key = strcmp(key, folder->key) != 0;
    }
    return stored;
}

/* Of all that decides what a recording holds. */
static bool make_digests(struct bench_folder *folder, const struct bench_request *request,
                         struct error *error)
{
    const struct bench_plan *plan = request->plan;
    const struct strings *const lists[] = {&plan->commands, &plan->preparations, &plan->variables};
    struct strings words = {0};
    char length[2 * VALUE_SIZE];

    write_length(length, sizeof length, request->options);
    strings_add(&words, length);
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            strings_add(&words, lists[list]->items[i]);

    const bool is_made = command_digest((char *const[]){NULL}, folder->key, error) &&
                         command_digest(strings_as_arguments(&words), folder->digest, error);
    strings_free(&words);
    return is_made;
}

static void name_new_folder(char folder[PATH_SIZE])
{
    char date[32] = "";
    struct tm local;

    if (clock_local_date(clock_date_before(0), &local))
        strftime(date, sizeof date, "%Y-%m-%d_%H-%M-%S", &local);
    system_user_folder(USER_STATE, folder);
    text_append(folder, PATH_SIZE, "/frametail/bench/%s", date);
    while (file_is(folder, FILE_FOLDER))
        text_append(folder, PATH_SIZE, "+");
}

static bool check_new(struct bench_folder *folder, const struct bench_plan *plan,
                      struct error *error)
{
    char path[PATH_SIZE];
    struct file_status status;

    for (size_t i = 0; i < plan->folders.count; i++) {
        text_join_path(path, sizeof path, folder->path, plan->folders.items[i]);
        if (file_status_of_entry(path, &status))
            return error_set(
                error, "%s: it exists, and is not from a bench; give --out a new folder", path);
        strings_add(&folder->configurations, plan->folders.items[i]);
    }
    return true;
}

static bool has_all_runs(const struct bench_folder *folder, size_t runs)
{
    for (size_t i = 0; i < folder->configurations.count * runs; i++)
        if (!bench_folder_has_run(folder, i / runs, i % runs + 1))
            return false;
    return true;
}

static bool has_any_run(const struct bench_folder *folder, size_t runs)
{
    for (size_t i = 0; i < folder->configurations.count * runs; i++)
        if (bench_folder_has_run(folder, i / runs, i % runs + 1))
            return true;
    return false;
}

static bool has_folders_of(const struct bench_folder *folder, const struct bench_plan *plan)
{
    ASSERT(folder->configurations.count == plan->folders.count);
    for (size_t i = 0; i < folder->configurations.count; i++)
        if (strcmp(folder->configurations.items[i], plan->folders.items[i]) != 0)
            return false;
    return true;
}

/* The first of the programs whose file has changed since the plan was stored, or NULL. */
static const char *find_changed_program(const struct bench_folder *folder,
                                        const struct strings *programs)
{
    char path[PATH_SIZE];
    struct file_status plan, program;
    struct error error;

    text_join_path(path, sizeof path, folder->path, PLAN_NAME);
    if (!file_status_of(path, &plan))
        return NULL;
    for (size_t i = 0; i < programs->count; i++)
        if (process_resolve_command(programs->items[i], path, &error) &&
            file_status_of(path, &program) && program.changed_ns > plan.written_ns)
            return programs->items[i];
    return NULL;
}

/* A bench that would start no game would only repeat an old result. */
static enum status check_stored(struct bench_folder *folder, const struct stored_plan *stored,
                                const struct bench_request *request, struct error *error)
{
    /* Such a bench's runs are never used, but they may be replaced. */
    const bool is_namesake = stored->has_other_key && has_folders_of(folder, request->plan);

    if (!stored->is_same && !is_namesake) {
        error_set(error,
                  "%s: it holds a bench of other commands or another length; give --out a new "
                  "folder",
                  folder->path);
        return STATUS_UNUSABLE;
    }

    const bool is_done =
        request->runs <= stored->finished_runs || has_all_runs(folder, request->runs);
    folder->must_be_cleared = request->options->force && (is_done || stored->finished_runs > 0);

    const bool adds_runs =
        !folder->must_be_cleared && !is_done && has_any_run(folder, request->runs);
    const char *changed = adds_runs ? find_changed_program(folder, &request->plan->programs) : NULL;
    if (changed != NULL) {
        error_set(error,
                  "%s: %s has changed since its runs were made, so no runs can be added; give "
                  "%s--out a new folder",
                  folder->path, changed,
                  stored->finished_runs > 0 ? "--force to replace them, or " : "");
        return STATUS_USAGE;
    }
    if (folder->must_be_cleared || (stored->is_same && !is_done))
        return STATUS_OK;
    if (!is_done) {
        error_set(error,
                  "%s: its bench was made by another user or on another machine, so it cannot be "
                  "resumed; give --out a new folder",
                  folder->path);
        return STATUS_UNUSABLE;
    }
    error_set(error,
              "%s: its bench is finished; give --force to replace its runs with new ones, or "
              "--out a new folder. \"frametail compare FOLDER --by " BENCH_NOTE
              "\" reads them again",
              folder->path);
    return STATUS_USAGE;
}

enum status bench_folder_check(struct bench_folder *folder, const struct bench_request *request,
                               struct error *error)
{
    char plan_path[PATH_SIZE];
    struct file_status status;

    *folder = (struct bench_folder){0};
    if (!make_digests(folder, request, error))
        return STATUS_UNUSABLE;
    if (request->path != NULL)
        text_format(folder->path, sizeof folder->path, "%s", request->path);
    else
        name_new_folder(folder->path);
    text_join_path(plan_path, sizeof plan_path, folder->path, PLAN_NAME);
    if (!file_status_of_entry(plan_path, &status))
        return check_new(folder, request->plan, error) ? STATUS_OK : STATUS_UNUSABLE;

    char *text = read_plan(plan_path);
    const struct stored_plan stored = parse_plan(text != NULL ? text : "", folder, request);
    free(text);
    folder->configurations = stored.configurations;
    return check_stored(folder, &stored, request, error);
}

static bool store_plan(const struct bench_folder *folder, size_t finished_runs, struct error *error)
{
    char path[PATH_SIZE], text[(BENCH_CONFIGURATIONS_MAX + 2) * 2 * VALUE_SIZE];

    text_join_path(path, sizeof path, folder->path, PLAN_NAME);
    text_format(text, sizeof text, FORMAT_2 "key %s\ndigest %s\nfinished_runs %zu\n", folder->key,
                folder->digest, finished_runs);
    for (size_t i = 0; i < folder->configurations.count; i++)
        text_append(text, sizeof text, "folder %s\n", folder->configurations.items[i]);
    return file_replace(path, text, strlen(text)) ||
           error_set(error, "%s: cannot be written: %s", path, strerror(errno));
}

/* Whether a name is that of a recording, or of an attempt's recording or log. */
static bool is_own_name(const char *name)
{
    static const char *const attempts[] = {"." BENCH_FIRST_ATTEMPT, "." BENCH_SECOND_ATTEMPT,
                                           "." BENCH_WARM_UP};
    const bool is_hidden = take_text(&name, ".");

    if (!take_text(&name, "run-") || !is_digit(*name) || *name == '0')
        return false;
    name += strspn(name, "0123456789");
    for (size_t i = 0; is_hidden && i < COUNT_OF(attempts); i++)
        if (take_text(&name, attempts[i]))
            return *name == '\0' || strcmp(name, ".log") == 0;
    return !is_hidden && strcmp(name, ".csv") == 0;
}

static bool clear(const struct bench_folder *folder, size_t configuration, struct error *error)
{
    struct strings files = {0};
    char path[PATH_SIZE];
    bool is_clear = true;

    text_join_path(path, sizeof path, folder->path, folder->configurations.items[configuration]);
    if (file_is(path, FILE_FOLDER) && !directory_list(path, &files))
        return path_error(error, path);
    for (size_t i = 0; is_clear && i < files.count; i++)
        is_clear = !is_own_name(text_base_name(files.items[i])) || file_remove(files.items[i]) ||
                   error_set(error, "%s: cannot be removed: %s", files.items[i], strerror(errno));
    strings_free(&files);
    return is_clear;
}

bool bench_folder_begin(const struct bench_folder *folder, struct error *error)
{
    char path[PATH_SIZE];

    /* The plan changes only afterwards, so that no old run is ever resumed from. */
    for (size_t i = 0; folder->must_be_cleared && i < folder->configurations.count; i++)
        if (!clear(folder, i, error))
            return false;

    bool is_open = store_plan(folder, 0, error);
    for (size_t i = 0; is_open && i < folder->configurations.count; i++) {
        text_join_path(path, sizeof path, folder->path, folder->configurations.items[i]);
        is_open = log_dir_make(path, error);
    }
    return is_open;
}

bool bench_folder_finish(const struct bench_folder *folder, size_t runs, struct error *error)
{
    return store_plan(folder, runs, error);
}

void bench_folder_free(struct bench_folder *folder)
{
    strings_free(&folder->configurations);
}

void bench_folder_path(char path[PATH_SIZE], const struct bench_folder *folder,
                       size_t configuration, size_t run, const char *suffix)
{
    ASSERT(configuration < folder->configurations.count);
    text_join_path(path, PATH_SIZE, folder->path, folder->configurations.items[configuration]);
    text_append(path, PATH_SIZE, "/%srun-%zu.%s", suffix != NULL ? "." : "", run,
                suffix != NULL ? suffix : "csv");
}

bool bench_folder_is(const char *path)
{
    char plan_path[PATH_SIZE];

    text_join_path(plan_path, sizeof plan_path, path, PLAN_NAME);
    return file_is(plan_path, FILE_REGULAR);
}

bool bench_folder_is_of_first(const char *recording)
{
    const char *name = text_base_name(recording);
    char folder[PATH_SIZE];

    text_format(folder, sizeof folder, "%.*s", MAX((int)(name - recording) - 1, 0), recording);
    return span_starts_with(span_of(text_base_name(folder)), "1-");
}

bool bench_folder_is_lost_run(const char *path)
{
    static const char start[] = ".run-", end[] = "." BENCH_SECOND_ATTEMPT ".log";
    const char *name = text_base_name(path);
    char recording[PATH_SIZE];

    if (strncmp(name, start, strlen(start)) != 0 || !span_ends_with(span_of(name), end))
        return false;
    text_format(recording, sizeof recording, "%.*s%.*s.csv", (int)(name - path), path,
                (int)strcspn(name + 1, "."), name + 1);
    return !file_is(recording, FILE_REGULAR);
}

bool bench_folder_is_unfinished(const char *path)
{
    char *text = strcmp(text_base_name(path), PLAN_NAME) == 0 ? read_plan(path) : NULL;
    const char *rest = text;
    char key[VALUE_SIZE], digest[VALUE_SIZE];
    size_t finished_runs = 0;
    const bool is_known = text != NULL && take_head_2(&rest, key, digest, &finished_runs);

    free(text);
    return is_known && finished_runs == 0;
}

const char *bench_folder_lack_words(const char *path)
{
    return bench_folder_is_lost_run(path) ? "this run of a bench crashed twice, and is left out"
                                          : "this bench was not finished, so it lacks runs";
}
