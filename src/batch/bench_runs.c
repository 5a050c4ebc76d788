#include "batch/bench_runs.h"

#include <math.h>
#include <string.h>

#include "batch/bench_folder.h"
#include "batch/log_reading.h"
#include "core/cause/load.h"
#include "os/child.h"
#include "os/clock.h"
#include "os/process.h"
#include "session/console.h"

enum attempt_end {
    ATTEMPT_GOOD,
    ATTEMPT_DISTURBED,
    ATTEMPT_CRASHED,
    ATTEMPT_STOPPED,
    ATTEMPT_UNPREPARED
};

struct attempt {
    const struct bench *bench;
    size_t configuration;
    char recording[PATH_SIZE], log[PATH_SIZE];
    char trouble[MESSAGE_SIZE];
};

/* The first word of a shell command that sets no variable. */
static void name_game(char game[PATH_SIZE], const char *command)
{
    do {
        command += strspn(command, " \t\n'\"");
        text_format(game, PATH_SIZE, "%.*s", (int)strcspn(command, " \t\n'\";"), command);
        command += strlen(game);
    } while (strchr(game, '=') != NULL || strcmp(game, "exec") == 0 || strcmp(game, "env") == 0);
}

static int play(const void *context)
{
    const struct attempt *attempt = context;
    const struct bench *bench = attempt->bench;
    const char *command = bench->plan.commands.items[attempt->configuration];
    struct session_options session = *bench->options;
    struct launch_options launch = *bench->launch;
    struct strings arguments = {0};
    char game[PATH_SIZE];

    name_game(game, command);
    process_shell_arguments(command, &arguments);
    launch.keep_bytes = LAUNCH_KEEP_ALL;
    session.requires_whole_run = true;
    session.record_path = attempt->recording;
    session.force = true;
    session.junit_path = NULL;
    /* Standard output is dropped. With JSON there, what went wrong goes to the attempt's log. */
    session.json = true;
    session.interval_ns = 3600 * NS_PER_S;
    session.notes = metadata_copy(&bench->options->notes);
    metadata_set(&session.notes,
                 &(struct log_event){.kind = EVENT_NOTE,
                                     .key = BENCH_NOTE,
                                     .text = bench->plan.names.items[attempt->configuration],
                                     .origin = ORIGIN_ANY});

    const enum status status = launching_run(&session, &launch, strings_as_arguments(&arguments),
                                             game[0] != '\0' ? game : "game");
    metadata_free(&session.notes);
    strings_free(&arguments);
    return (int)status;
}

static enum attempt_end examine(struct attempt *attempt)
{
    struct run_list runs = {0};
    struct error error;

    if (log_read(attempt->recording, &attempt->bench->options->log, &runs, &error) != LOAD_DONE) {
        text_format(attempt->trouble, sizeof attempt->trouble, "has no figures (%s)",
                    error.message);
        run_list_free(&runs);
        return ATTEMPT_CRASHED;
    }

    const struct snapshot *run = &runs.items[0].snapshot;
    const char *culprit = NULL;
    if (snapshot_has_intervals(run))
        culprit = load_history_disturber(run->loads, &run->series->hitches.causes[CAUSE_STARVED],
                                         run->duration_s);
    const enum attempt_end end = culprit != NULL ? ATTEMPT_DISTURBED : ATTEMPT_GOOD;
    text_format(attempt->trouble, sizeof attempt->trouble, "was disturbed by %s",
                culprit != NULL ? culprit : "");
    run_list_free(&runs);
    return end;
}

static enum attempt_end try_once(struct attempt *attempt)
{
    const char *preparation = attempt->bench->plan.preparations.items[attempt->configuration];
    struct child_end end = preparation[0] != '\0' ? child_run_shell(preparation)
                                                  : (struct child_end){.has_succeeded = true};

    if (!end.was_stopped && !end.has_succeeded) {
        complain("--prepare failed: %s", preparation);
        return ATTEMPT_UNPREPARED;
    }
    if (!end.was_stopped)
        end = child_run(play, attempt, attempt->log);
    if (end.was_stopped)
        return ATTEMPT_STOPPED;
    if (end.has_succeeded)
        return examine(attempt);
    text_format(attempt->trouble, sizeof attempt->trouble,
                "crashed, or did not give frames to its end (see %s)", attempt->log);
    return ATTEMPT_CRASHED;
}

static struct attempt attempt_of(const struct bench *bench, size_t configuration, size_t run,
                                 const char *suffix)
{
    struct attempt attempt = {.bench = bench, .configuration = configuration};
    const char *name = bench->plan.folders.items[configuration];

    bench_folder_path(attempt.recording, bench->folder, name, run, suffix);
    bench_folder_path(attempt.log, bench->folder, name, run, format_short("%s.log", suffix).text);
    return attempt;
}

static void announce(struct bench *bench, size_t configuration, const char *what, size_t number)
{
    const double each_s = bench->made > 0
                              ? ns_to_s(clock_now_ns() - bench->started_ns) / (double)bench->made
                              : ns_to_s(bench->options->duration_ns);
    const double left_s = ceil(each_s * (double)(bench->planned - bench->made));
    const struct short_text left = format_short("; about %s left", format_clock(left_s, 0).text);

    complain("[%zu/%zu] %s, %s %zu%s", bench->made + 1, bench->planned,
             bench->plan.names.items[configuration], what, number, each_s > 0 ? left.text : "");
    bench->made++;
}

static enum status status_after(const struct bench *bench, enum attempt_end end)
{
    if (end != ATTEMPT_STOPPED)
        return end == ATTEMPT_UNPREPARED ? STATUS_UNUSABLE : STATUS_OK;
    complain("stopped; the same command with --out %s goes on from here", bench->folder);
    return STATUS_INCONCLUSIVE;
}

static enum status warm_up(struct bench *bench, size_t configuration, size_t number)
{
    struct attempt attempt = attempt_of(bench, configuration, number, "warm-up");

    announce(bench, configuration, "warm-up", number);

    const enum attempt_end end = try_once(&attempt);
    if (end == ATTEMPT_CRASHED)
        complain("the warm-up %s", attempt.trouble);
    return status_after(bench, end);
}

/* A recording gets its name only once it is whole. One that is disturbed twice is kept, and named.
 */
static enum status make_run(struct bench *bench, size_t configuration, size_t run, const char *path)
{
    const char *name = bench->plan.names.items[configuration];
    struct attempt attempt = attempt_of(bench, configuration, run, BENCH_FIRST_ATTEMPT);
    struct error error;

    announce(bench, configuration, "run", run);

    enum attempt_end end = try_once(&attempt);
    if (end == ATTEMPT_DISTURBED || end == ATTEMPT_CRASHED) {
        complain("%s, run %zu %s; repeating it", name, run, attempt.trouble);
        messages_add(&bench->warnings, "repeated-run", "%s: run %zu %s, and was repeated.", name,
                     run, attempt.trouble);
        attempt = attempt_of(bench, configuration, run, BENCH_SECOND_ATTEMPT);
        end = try_once(&attempt);
    }
    if (end == ATTEMPT_DISTURBED || end == ATTEMPT_CRASHED)
        messages_add(&bench->warnings, end == ATTEMPT_CRASHED ? "crashed-run" : "disturbed-run",
                     "%s: the repeat of run %zu %s, and is %s.", name, run, attempt.trouble,
                     end == ATTEMPT_CRASHED ? "left out" : "kept");
    if ((end == ATTEMPT_GOOD || end == ATTEMPT_DISTURBED) &&
        !file_rename(attempt.recording, path)) {
        path_error(&error, path);
        return complain_unusable(&error);
    }
    return status_after(bench, end);
}

static bool is_missing(const struct bench *bench, size_t configuration, size_t run,
                       char path[PATH_SIZE])
{
    struct file_status status;

    bench_folder_path(path, bench->folder, bench->plan.folders.items[configuration], run, NULL);
    return !file_status_of_entry(path, &status);
}

static size_t missing_runs(const struct bench *bench, size_t configuration)
{
    char path[PATH_SIZE];
    size_t count = 0;

    for (size_t run = 1; run <= bench->runs; run++)
        count += is_missing(bench, configuration, run, path);
    return count;
}

enum status bench_make_runs(struct bench *bench)
{
    const size_t count = bench->plan.names.count;
    enum status status = STATUS_OK;
    char path[PATH_SIZE];

    bench->started_ns = clock_now_ns();
    for (size_t i = 0; i < count; i++)
        bench->planned += missing_runs(bench, i) > 0 ? bench->warmups + missing_runs(bench, i) : 0;
    for (size_t turn = 0; status == STATUS_OK && turn < bench->warmups * count; turn++)
        if (missing_runs(bench, turn % count) > 0)
            status = warm_up(bench, turn % count, turn / count + 1);
    for (size_t turn = 0; status == STATUS_OK && turn < bench->runs * count; turn++) {
        /* Each round starts one configuration further on. */
        const size_t configuration = (turn / count + turn) % count;

        if (is_missing(bench, configuration, turn / count + 1, path))
            status = make_run(bench, configuration, turn / count + 1, path);
    }
    return status;
}
