#include "batch/bench_runs.h"

#include <math.h>
#include <string.h>

#include "batch/log_reading.h"
#include "core/cause/load.h"
#include "launch/log_dir.h"
#include "os/child.h"
#include "os/clock.h"
#include "os/process.h"
#include "os/shell.h"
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
    bool gave_frames;
};

static int play(const void *context)
{
    const struct attempt *attempt = context;
    const struct bench *bench = attempt->bench;
    const char *command = bench->plan.commands.items[attempt->configuration];
    struct session_options session = *bench->options;
    struct launch_options launch = *bench->launch;
    struct strings arguments = {0};

    process_shell_arguments(command, &arguments);
    /* The bench prunes, since what is said here is not seen. */
    launch.keep_bytes = LAUNCH_KEEP_ALL;
    session.requires_whole_run = true;
    session.record_path = attempt->recording;
    session.force = true;
    session.junit_path = NULL;
    /* A run that misses a limit is a result, and is not repeated. */
    session.gate = (struct gate){0};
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
                                             bench->plan.programs.items[attempt->configuration]);
    metadata_free(&session.notes);
    strings_free(&arguments);
    return (int)status;
}

static enum attempt_end judge(struct attempt *attempt, const struct snapshot *run,
                              bool has_succeeded)
{
    const struct finding whole = gate_judge_whole(run);
    const char *culprit = NULL;

    attempt->gave_frames = true;
    if (whole.status != STATUS_OK)
        text_format(attempt->trouble, sizeof attempt->trouble, "was not whole (%s; see %s)",
                    whole.reason, attempt->log);
    if (whole.status != STATUS_OK || !has_succeeded)
        return ATTEMPT_CRASHED;
    if (snapshot_has_intervals(run))
        culprit = load_history_disturber(run->loads, &run->hitches->causes[CAUSE_STARVED],
                                         run->duration_s);
    if (culprit == NULL)
        return ATTEMPT_GOOD;
    text_format(attempt->trouble, sizeof attempt->trouble, "was disturbed by %s", culprit);
    return ATTEMPT_DISTURBED;
}

static enum attempt_end examine(struct attempt *attempt, bool has_succeeded)
{
    enum attempt_end end = ATTEMPT_CRASHED;
    struct loaded_runs runs = {0};
    struct error error;

    text_format(attempt->trouble, sizeof attempt->trouble,
                "crashed, or did not give frames to its end (see %s)", attempt->log);
    if (log_read(attempt->recording, &attempt->bench->options->log, &runs, &error) == LOAD_DONE)
        end = judge(attempt, &runs.items[0].snapshot, has_succeeded);
    else if (has_succeeded)
        text_format(attempt->trouble, sizeof attempt->trouble, "has no figures (%s)",
                    error.message);
    loaded_runs_free(&runs);
    return end;
}

static enum attempt_end try_once(struct attempt *attempt)
{
    const char *preparation = attempt->bench->plan.preparations.items[attempt->configuration];
    struct child_end end = preparation[0] != '\0' ? child_run_shell(preparation)
                                                  : (struct child_end){.has_succeeded = true};

    if (end.was_stopped)
        return ATTEMPT_STOPPED;
    if (!end.has_succeeded)
        return ATTEMPT_UNPREPARED;
    /* A game without frames makes no recording, and must not be judged by an earlier one. */
    file_remove(attempt->recording);
    end = child_run(play, attempt, attempt->log);

    char log_dir[PATH_SIZE];
    log_dir_path(log_dir);
    launching_prune(log_dir, attempt->bench->launch->keep_bytes);
    if (!end.was_stopped)
        return examine(attempt, end.has_succeeded);
    /* It would show that the run went wrong. */
    file_remove(attempt->log);
    return ATTEMPT_STOPPED;
}

static struct attempt attempt_of(const struct bench *bench, size_t configuration, size_t run,
                                 const char *suffix)
{
    struct attempt attempt = {.bench = bench, .configuration = configuration};

    bench_folder_path(attempt.recording, &bench->folder, configuration, run, suffix);
    bench_folder_path(attempt.log, &bench->folder, configuration, run,
                      format_short("%s.log", suffix).text);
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

static enum status status_after(const struct attempt *attempt, enum attempt_end end,
                                struct error *error)
{
    const struct bench *bench = attempt->bench;

    if (end == ATTEMPT_UNPREPARED) {
        error_set(error, "--prepare failed for %s",
                  bench->plan.names.items[attempt->configuration]);
        return STATUS_UNUSABLE;
    }
    if (end != ATTEMPT_STOPPED)
        return STATUS_OK;
    error_set(error, "stopped; the same command with --out %s goes on from here",
              bench->folder.path);
    return STATUS_INCONCLUSIVE;
}

static enum status warm_up(struct bench *bench, size_t configuration, size_t number,
                           struct error *error)
{
    struct attempt attempt = attempt_of(bench, configuration, number, BENCH_WARM_UP);

    announce(bench, configuration, "warm-up", number);

    const enum attempt_end end = try_once(&attempt);
    if (end == ATTEMPT_CRASHED)
        complain("the warm-up %s", attempt.trouble);
    return status_after(&attempt, end, error);
}

/* A recording gets its name only once it is whole. One that is disturbed twice is kept, and named.
 */
static enum status make_run(struct bench *bench, size_t configuration, size_t run,
                            struct error *error)
{
    const char *name = bench->plan.names.items[configuration];
    struct attempt attempt = attempt_of(bench, configuration, run, BENCH_FIRST_ATTEMPT);
    char path[PATH_SIZE];

    announce(bench, configuration, "run", run);

    enum attempt_end end = try_once(&attempt);
    if (end == ATTEMPT_DISTURBED || end == ATTEMPT_CRASHED) {
        complain("%s, run %zu %s; repeating it", name, run, attempt.trouble);
        messages_add(&bench->warnings, "repeated-run", "%s: run %zu %s, and was repeated.", name,
                     run, attempt.trouble);
        bench->gave_frames[configuration] |= attempt.gave_frames;
        attempt = attempt_of(bench, configuration, run, BENCH_SECOND_ATTEMPT);
        end = try_once(&attempt);
    }
    if (end == ATTEMPT_DISTURBED || end == ATTEMPT_CRASHED)
        messages_add(&bench->warnings, end == ATTEMPT_CRASHED ? "crashed-run" : "disturbed-run",
                     "%s: the repeat of run %zu %s, and is %s.", name, run, attempt.trouble,
                     end == ATTEMPT_CRASHED ? "left out" : "kept");
    if (end == ATTEMPT_CRASHED) {
        bench->gave_frames[configuration] |= attempt.gave_frames;
        messages_add(&bench->losses, "crashed-run", "%s, run %zu went wrong twice: it %s", name,
                     run, attempt.trouble);
        complain("%s", bench->losses.items[bench->losses.count - 1].text);
    }
    bench_folder_path(path, &bench->folder, configuration, run, NULL);
    if ((end == ATTEMPT_GOOD || end == ATTEMPT_DISTURBED) &&
        !file_rename(attempt.recording, path)) {
        path_error(error, path);
        return STATUS_UNUSABLE;
    }
    return status_after(&attempt, end, error);
}

static size_t missing_runs(const struct bench *bench, size_t configuration)
{
    size_t count = 0;

    for (size_t run = 1; run <= bench->runs; run++)
        count += !bench_folder_has_run(&bench->folder, configuration, run);
    return count;
}

enum status bench_make_runs(struct bench *bench, struct error *error)
{
    const size_t count = bench->plan.names.count;
    enum status status = STATUS_OK;

    shell_set_variables(&bench->plan.variables);
    bench->started_ns = clock_now_ns();
    for (size_t i = 0; i < count; i++)
        bench->planned += missing_runs(bench, i) > 0 ? bench->warmups + missing_runs(bench, i) : 0;
    for (size_t turn = 0; status == STATUS_OK && turn < bench->warmups * count; turn++)
        if (missing_runs(bench, turn % count) > 0)
            status = warm_up(bench, turn % count, turn / count + 1, error);
    for (size_t turn = 0; status == STATUS_OK && turn < bench->runs * count; turn++) {
        /* Each round starts one configuration further on. */
        const size_t configuration = (turn / count + turn) % count;

        if (!bench_folder_has_run(&bench->folder, configuration, turn / count + 1))
            status = make_run(bench, configuration, turn / count + 1, error);
    }
    if (status == STATUS_OK && !bench_folder_finish(&bench->folder, bench->runs, error))
        return STATUS_UNUSABLE;
    return status;
}
