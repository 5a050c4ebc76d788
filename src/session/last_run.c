#include "session/last_run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/run/log_name.h"
#include "launch/launch_figures.h"
#include "launch/log_dir.h"
#include "os/clock.h"
#include "os/process.h"
#include "output/format.h"
#include "sources/launch_folder.h"

#define CANDIDATES_MAX 4
#define PATIENCE_NS (300 * NS_PER_MS)
#define LOOK_EVERY_NS (10 * NS_PER_MS)

/* The latest launches of the same program before a log's own that logged anything, newest first. */
static struct past_launches earlier_launches(const char *log_path, char folder[PATH_SIZE])
{
    char log_dir[PATH_SIZE], program[NAME_SIZE];

    if (!launch_folder_of(log_path, folder) || !log_name_launched(folder, program))
        return (struct past_launches){0};
    launch_folder_of(folder, log_dir);

    struct past_launches launches = log_dir_list(log_dir);
    const size_t listed = launches.count;
    bool is_earlier = false;

    launches.count = 0;
    for (size_t i = 0; i < listed; i++) {
        struct past_launch launch = launches.items[i];
        const bool is_own = strcmp(text_base_name(launch.folder), text_base_name(folder)) == 0;

        if (is_earlier && launches.count < CANDIDATES_MAX && strcmp(launch.program, program) == 0 &&
            launch_folder_bytes(launch.folder) > 0)
            launches.items[launches.count++] = launch;
        else
            free(launch.folder);
        is_earlier |= is_own;
    }
    return launches;
}

/* It holds its own texts, since it may outlast the session. */
struct reading {
    char folder[PATH_SIZE], process[PATH_SIZE];
    struct figures_wanted wanted;
};

static struct figures_wanted wanted_by(const struct log_options *options)
{
    return (struct figures_wanted){.process = options->process,
                                   .skip_ns = options->measure.skip_ns,
                                   .until_ns = options->measure.until_ns,
                                   .frames = options->display.frames};
}

static void read_apart(const void *context, int64_t owner)
{
    const struct reading *reading = context;
    struct figures_wanted wanted = reading->wanted;

    (void)owner;
    if (wanted.process != NULL)
        wanted.process = reading->process;
    launch_figures_store(reading->folder, wanted);
}

/* False if they are of a long run, and have not been stored. */
static bool has_figures(const char *folder, const struct log_options *options,
                        struct launch_figures *figures)
{
    return launch_figures_at_once(folder, wanted_by(options), figures);
}

void last_run_prepare(const char *log_path, const struct log_options *options)
{
    char folder[PATH_SIZE];
    struct past_launches launches = earlier_launches(log_path, folder);

    for (size_t i = 0; i < launches.count; i++) {
        const char *earlier = launches.items[i].folder;

        if (!launch_figures_take_long(earlier, wanted_by(options)))
            continue;

        struct reading reading = {.wanted = wanted_by(options)};
        text_format(reading.folder, sizeof reading.folder, "%s", earlier);
        if (options->process != NULL)
            text_format(reading.process, sizeof reading.process, "%s", options->process);
        process_run_apart(read_apart, &reading, sizeof reading);
        break;
    }
    past_launches_free(&launches);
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

static void put_changes(struct page *page, const struct past_launch *launch,
                        const struct launch_figures *last, const struct snapshot *snapshot)
{
    const struct figures *total = snapshot_total(snapshot);
    const enum low_kind lows = snapshot->display.lows;
    const uint64_t command = launch_figures_command(snapshot);
    const bool has_lows = !last->sampled && !snapshot->sampled;
    char date[32] = UNKNOWN_TEXT;
    struct tm local;

    if (clock_local_date(launch->started, &local))
        strftime(date, sizeof date, "%Y-%m-%d %H:%M", &local);
    page_paragraph(
        page,
        "Since the last run of %s (%s, %s%s): %s%s%s. That is one run each, so a small change may "
        "be chance.",
        launch->program, date, format_duration(last->duration_s).text,
        command != 0 && last->command != 0 && command != last->command ? ", another command" : "",
        describe_change("average", total->avg_fps, last->avg_fps).text, has_lows ? ", " : "",
        has_lows
            ? describe_change("1% low", total->low_fps[LOW_1][lows], last->low_1_fps[lows]).text
            : "");
}

void last_run_put(struct page *page, const char *log_path, const struct log_options *options,
                  const struct snapshot *snapshot)
{
    const int64_t deadline_ns = clock_now_ns() + PATIENCE_NS;
    char folder[PATH_SIZE];
    struct past_launches launches = earlier_launches(log_path, folder);

    for (size_t i = 0; i < launches.count; i++) {
        const struct past_launch *launch = &launches.items[i];
        struct launch_figures last;
        bool is_read = false;

        while (!(is_read = has_figures(launch->folder, options, &last)) &&
               clock_now_ns() < deadline_ns)
            clock_sleep(LOOK_EVERY_NS);
        /* One wrapper may start different games. */
        if (is_read &&
            (isnan(last.avg_fps) || last.process != span_hash(span_of(snapshot->id->process), 0)))
            continue;
        if (!is_read)
            page_paragraph(page,
                           "The last run of %s has not been read yet; see \"frametail compare %s "
                           "--vs %s\".",
                           launch->program, launch->folder, folder);
        else if (last.basis == snapshot->basis)
            put_changes(page, launch, &last, snapshot);
        break;
    }
    past_launches_free(&launches);
}
