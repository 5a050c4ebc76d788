#include "history/last_run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/run/command_note.h"
#include "core/run/log_name.h"
#include "history/launches.h"
#include "os/clock.h"
#include "output/format.h"
#include "sources/launch_folder.h"
#include "sources/launch_logs.h"

#define EARLIER_MAX 4
#define PATIENCE_NS (300 * NS_PER_MS)

/* An earlier launch of the same program. The figures hold once it is read. */
struct earlier {
    const struct past_launch *launch;
    bool is_read;
    char process[NAME_SIZE];
    char command[NOTE_TEXT_SIZE]; /* its digest; empty if that is not known */
    double avg_fps;               /* NAN if it has no figures */
    double duration_s, low_1_fps[LOW_KIND_COUNT];
    enum series_kind basis;
    bool is_sampled;
};

struct last_run {
    struct log_options options;
    char log_path[PATH_SIZE], folder[PATH_SIZE]; /* of the present launch */
    struct past_launches launches;
    struct earlier earlier[EARLIER_MAX]; /* newest first */
    size_t count;
    struct log_figures log; /* of the first that is unread */
};

struct last_run *last_run_new(const struct log_options *options)
{
    struct last_run *last = memory_new(1, sizeof *last);

    last->options = *options;
    last->options.column = (struct column_choice){0};
    return last;
}

static void forget(struct last_run *last)
{
    log_figures_close(&last->log);
    past_launches_free(&last->launches);
    last->count = 0;
}

void last_run_free(struct last_run *last)
{
    forget(last);
    free(last);
}

/* List the latest launches of the same program before a log's own that logged anything. */
static void list_earlier(struct last_run *last, const char *log_path)
{
    char folder[PATH_SIZE], log_dir[PATH_SIZE], program[NAME_SIZE];
    const bool is_launch = launch_folder_of(log_path, folder) && log_name_launched(folder, program);
    bool is_earlier = false;

    text_format(last->log_path, sizeof last->log_path, "%s", log_path);
    if (strcmp(folder, last->folder) == 0)
        return;
    forget(last);
    text_format(last->folder, sizeof last->folder, "%s", folder);
    if (!is_launch)
        return;
    launch_folder_of(folder, log_dir);
    last->launches = launches_in(log_dir);
    for (size_t i = 0; i < last->launches.count && last->count < EARLIER_MAX; i++) {
        const struct past_launch *launch = &last->launches.items[i];

        if (is_earlier && strcmp(launch->program, program) == 0 &&
            launch_logs_bytes(launch->folder) > 0)
            last->earlier[last->count++] = (struct earlier){.launch = launch, .avg_fps = NAN};
        is_earlier |= strcmp(text_base_name(launch->folder), text_base_name(folder)) == 0;
    }
}

/* The newest that is of this process or may yet prove so: one wrapper may start different games. */
static struct earlier *find_earlier(struct last_run *last, const char *process)
{
    for (struct earlier *run = last->earlier; run < last->earlier + last->count; run++)
        if (!run->is_read || (!isnan(run->avg_fps) && strcmp(run->process, process) == 0))
            return run;
    return NULL;
}

static void take_figures(struct earlier *run, const struct snapshot *snapshot)
{
    const struct figures *total = snapshot_total(snapshot);
    const char *command = snapshot_note(snapshot, ARGUMENTS_NOTE);

    text_format(run->process, sizeof run->process, "%s", snapshot->id->process);
    text_format(run->command, sizeof run->command, "%s", command != NULL ? command : "");
    run->avg_fps = total->avg_fps;
    run->duration_s = snapshot->duration_s;
    memcpy(run->low_1_fps, total->low_fps[LOW_1], sizeof run->low_1_fps);
    run->basis = snapshot->basis;
    run->is_sampled = snapshot->sampled;
}

bool last_run_read_on(struct last_run *last, const char *log_path, const char *process)
{
    struct snapshot snapshot;
    struct error error;

    if (strcmp(log_path, last->log_path) != 0)
        list_earlier(last, log_path);

    struct earlier *run = find_earlier(last, process);
    if (run == NULL || run->is_read)
        return false;

    const enum load_state state =
        log_figures_step(&last->log, run->launch->folder, &last->options, &snapshot, &error);
    if (state == LOAD_DONE)
        take_figures(run, &snapshot);
    run->is_read = state != LOAD_GOING;
    if (run->is_read)
        log_figures_close(&last->log);
    return true;
}

static struct short_text describe_change(const char *label, double now_fps, double last_fps)
{
    if (isnan(now_fps) || isnan(last_fps))
        return format_short("%s %s to %s", label, format_fps(last_fps).text,
                            format_fps(now_fps).text);
    return format_short("%s %s to %s FPS (%s%%)", label, format_fps(last_fps).text,
                        format_fps(now_fps).text,
                        format_signed(100 * (now_fps / last_fps - 1), 1).text);
}

static void put_changes(struct page *page, const struct earlier *run,
                        const struct snapshot *snapshot)
{
    const struct figures *total = snapshot_total(snapshot);
    const enum low_kind lows = snapshot->display.lows;
    const char *command = snapshot_note(snapshot, ARGUMENTS_NOTE);
    const bool is_other_command =
        command != NULL && run->command[0] != '\0' && strcmp(command, run->command) != 0;
    const bool has_lows = !run->is_sampled && !snapshot->sampled;
    const struct short_text low =
        describe_change(", 1% low", total->low_fps[LOW_1][lows], run->low_1_fps[lows]);
    char date[32] = UNKNOWN_TEXT;
    struct tm local;

    if (clock_local_date(run->launch->started, &local))
        strftime(date, sizeof date, "%Y-%m-%d %H:%M", &local);
    page_paragraph(
        page,
        "Since the last run of %s (%s, %s%s): %s%s. That is one run each, so a small change may "
        "be chance.",
        run->launch->program, date, format_duration(run->duration_s).text,
        is_other_command ? ", another command" : "",
        describe_change("average", total->avg_fps, run->avg_fps).text, has_lows ? low.text : "");
}

void last_run_put(struct last_run *last, struct page *page, const char *log_path,
                  const struct snapshot *snapshot)
{
    const int64_t deadline_ns = clock_now_ns() + PATIENCE_NS;

    ASSERT(snapshot->has_frames);
    while (last_run_read_on(last, log_path, snapshot->id->process) && clock_now_ns() < deadline_ns)
        continue;

    const struct earlier *run = find_earlier(last, snapshot->id->process);
    if (run != NULL && !run->is_read)
        page_paragraph(page,
                       "The last run of %s has not been read yet; see \"frametail compare %s "
                       "--vs %s\".",
                       run->launch->program, run->launch->folder, last->folder);
    else if (run != NULL && run->basis == snapshot->basis)
        put_changes(page, run, snapshot);
}
