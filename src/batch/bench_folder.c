#include "batch/bench_folder.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "launch/log_dir.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/system.h"
#include "sources/loader.h"

#define PLAN_NAME ".bench"

struct description {
    const struct bench_plan *plan;
    const struct session_options *options;
};

/* All that decides what a recording holds. */
static void describe(void *context, FILE *out)
{
    const struct description *description = context;
    const struct bench_plan *plan = description->plan;

    fprintf(out, "frametail-bench 1\nduration_ns %" PRId64 "\nuntil_ns %" PRId64 "\n",
            description->options->duration_ns, description->options->log.measure.until_ns);
    for (size_t i = 0; i < plan->names.count; i++)
        fprintf(out, "folder %s\nprepare %s\ncommand %s\n", plan->folders.items[i],
                plan->preparations.items[i], plan->commands.items[i]);
}

static bool holds_text(const char *path, const char *text, size_t length)
{
    char *stored = memory_new(length + 1, 1);
    const int fd = file_open(path);
    const bool is_same = fd >= 0 && file_read_at(fd, stored, length + 1, 0) == (int64_t)length &&
                         memcmp(stored, text, length) == 0;

    if (fd >= 0)
        file_close(fd);
    free(stored);
    return is_same;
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

static bool claim(const char *folder, const struct bench_plan *plan, const char *text,
                  size_t length, struct error *error)
{
    char plan_path[PATH_SIZE], path[PATH_SIZE];
    struct file_status status;

    text_join_path(plan_path, sizeof plan_path, folder, PLAN_NAME);
    if (file_status_of_entry(plan_path, &status))
        return holds_text(plan_path, text, length) ||
               error_set(error,
                         "%s: it holds a bench of other commands or another length; give --out a "
                         "new folder",
                         folder);
    for (size_t i = 0; i < plan->folders.count; i++) {
        text_join_path(path, sizeof path, folder, plan->folders.items[i]);
        if (file_status_of_entry(path, &status))
            return error_set(
                error, "%s: it exists, and is not from a bench; give --out a new folder", path);
    }
    return file_replace(plan_path, text, length) || path_error(error, plan_path);
}

bool bench_folder_open(char folder[PATH_SIZE], const char *name, const struct bench_plan *plan,
                       const struct session_options *options, struct error *error)
{
    char path[PATH_SIZE];
    size_t length = 0;
    char *text = file_capture(describe, &(struct description){plan, options}, &length);

    if (name != NULL)
        text_format(folder, PATH_SIZE, "%s", name);
    else
        name_new_folder(folder);

    if (text == NULL)
        return path_error(error, folder);

    bool is_open = log_dir_make(folder, error) && claim(folder, plan, text, length, error);
    for (size_t i = 0; is_open && i < plan->folders.count; i++) {
        text_join_path(path, sizeof path, folder, plan->folders.items[i]);
        is_open = log_dir_make(path, error);
    }
    free(text);
    return is_open;
}

void bench_folder_path(char path[PATH_SIZE], const char *folder, const char *configuration,
                       size_t run, const char *suffix)
{
    text_join_path(path, PATH_SIZE, folder, configuration);
    text_append(path, PATH_SIZE, "/%srun-%zu.%s", suffix != NULL ? "." : "", run,
                suffix != NULL ? suffix : "csv");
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
