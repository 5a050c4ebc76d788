/* frametail bench: run each command repeatedly, and compare them. */
#include <math.h>
#include <string.h>

#include "batch/bench_runs.h"
#include "batch/reviewing.h"
#include "cli/option_values.h"
#include "cmd/commands.h"
#include "launch/log_dir.h"
#include "os/file.h"
#include "output/export/junit.h"

#define RUNS_MOST 10000
/* The only test case in the JUnit file of a bench that has not come to its end. */
#define UNFINISHED_CASE "the bench is finished"

struct bench_options {
    size_t runs, warmups;
    const char *preparation, *folder;
};

static const struct bench_options defaults = {.runs = 5, .warmups = 1, .preparation = ""};

static bool read_runs(const struct argument *argument, enum zero zero, struct error *error)
{
    double count = 0;

    if (!quantity_read(argument->text, units_none, zero, &count, error))
        return false;
    if (count != floor(count) || count > RUNS_MOST)
        return error_set(error, "must be a whole number, up to %d", RUNS_MOST);
    *(size_t *)argument->target = (size_t)count;
    return true;
}

static bool parse_runs(const struct argument *argument, struct error *error)
{
    return read_runs(argument, ZERO_REFUSED, error);
}

static bool parse_warmups(const struct argument *argument, struct error *error)
{
    return read_runs(argument, ZERO_ALLOWED, error);
}

static bool parse_variation(const struct argument *argument, struct error *error)
{
    struct common_options *common = argument->target;

    strings_add(&common->variations, argument->text);
    return bench_plan_check_variation(argument->text, error);
}

#define OWN(member) offsetof(struct bench_options, member)

static const struct option options[] = {
    {.name = "runs",
     .value = "N",
     .example = "5",
     .help = "counted runs of each configuration (5)",
     .parse = parse_runs,
     .offset = OWN(runs)},
    {.name = "warmup",
     .value = "N",
     .example = "1",
     .help = "uncounted runs before them (1)",
     .parse = parse_warmups,
     .offset = OWN(warmups)},
    {.name = "prepare",
     .value = "COMMAND",
     .example = "sync",
     .help = "a shell command to run before each",
     .parse = parse_text,
     .offset = OWN(preparation)},
    {.name = "out",
     .value = "FOLDER",
     .example = "results",
     .help = "where the recordings go; a stopped bench resumes",
     .parse = parse_text,
     .offset = OWN(folder),
     .is_path = true},
    {0},
};

static const struct option options_vary[] = {
    {.name = "vary",
     .value = "KEY=A,B",
     .example = "api=vulkan,gl",
     .help = "values for {KEY} in the commands; may repeat",
     .parse = parse_variation},
    {0},
};

static bool check_usage(const struct common_options *common, const struct bench_options *own,
                        struct bench *bench, struct review *review, struct error *error)
{
    if (!reviewing_check(&common->review, error))
        return false;
    if (common->operand_count == 0)
        return error_set(error, "bench needs a command, as in: frametail bench --duration 60s "
                                "'./game --vulkan' './game --gl'");
    for (size_t i = 0; i < common->operand_count; i++)
        if (common->operands[i][0] == '-')
            return error_set(error,
                             "\"%.*s\" is not a command; put each command in quotes, with its "
                             "arguments, as in './game --vulkan'",
                             (int)strcspn(common->operands[i], "= "), common->operands[i]);
    if (common->session.duration_ns > 0 &&
        common->session.duration_ns <= common->session.log.measure.skip_ns)
        return error_set(error, "--duration must be longer than --skip: both count from the start");
    if (!bench_plan_make(&bench->plan, common->operands, own->preparation, &common->variations,
                         error))
        return false;
    for (size_t i = 0; i < bench->plan.names.count; i++)
        review_configuration(review, bench->plan.names.items[i]);
    if (review->names.count == 1 && (!isnan(review->terms.allowed_pct) || common->svg_path != NULL))
        return error_set(error, "--fail-if-worse and --svg need two configurations");

    struct review_options naming = common->review;
    if (naming.baseline != NULL &&
        bench_plan_find_command(&bench->plan, naming.baseline) < review->names.count) {
        review->baseline = bench_plan_find_command(&bench->plan, naming.baseline);
        naming.baseline = NULL;
    }
    return reviewing_name(&naming, review, error) && reviewing_declare(&naming, review, error);
}

/* With nothing to compare them with, the runs are reported. */
static enum status report_runs(struct common_options common, const struct bench *bench,
                               const struct strings *paths)
{
    exports_complain_of(&bench->warnings);
    common.are_files_checked = true;
    common.operands = paths->items;
    common.operand_count = paths->count;
    return command_report.run(&common, NULL);
}

/* A configuration without a run is taken out. If that leaves nothing to conclude from, the status
 * is STATUS_UNUSABLE where a game gave no frames at all, and else STATUS_INCONCLUSIVE. */
static enum status find_runs(const struct bench *bench, struct review *review,
                             struct review_logs *logs, struct error *error)
{
    struct strings planned = review->names;
    const size_t baseline = review->baseline;
    enum status status = STATUS_OK;
    bool has_baseline = false;

    review->names = (struct strings){0};
    for (size_t i = 0; i < planned.count; i++) {
        const size_t place = review->names.count;
        char path[PATH_SIZE];

        for (size_t run = 1; run <= bench->runs; run++) {
            bench_folder_path(path, &bench->folder, i, run, NULL);
            if (file_is(path, FILE_REGULAR))
                review_logs_add(logs, path, review_configuration(review, planned.items[i]), "");
        }
        if (review->names.count == place) {
            error_set(error, "%s: no run of it succeeded; any other runs are in %s",
                      planned.items[i], bench->folder.path);
            status = status_graver(status,
                                   bench->gave_frames[i] ? STATUS_INCONCLUSIVE : STATUS_UNUSABLE);
        } else if (i == baseline) {
            review->baseline = place;
            has_baseline = true;
        }
    }
    if (logs->paths.count < bench->runs * planned.count)
        text_format(review->lack, sizeof review->lack, "%s",
                    bench->losses.count > 0 ? bench->losses.items[0].text : "a run is missing");

    const bool is_enough = has_baseline && review->names.count >= MIN(planned.count, 2);
    strings_free(&planned);
    return is_enough ? STATUS_OK : status;
}

/* Say why there is no result, in the JUnit file too, and return the status. */
static enum status end_without_result(const struct exports *exports, const struct bench *bench,
                                      const char *test_case, enum status status,
                                      const struct error *reason)
{
    struct junit junit = {0};
    struct sentence finding = {""};
    struct error error;

    complain("%s", reason->message);
    SAY(finding, "%s", reason->message);
    for (size_t i = 0; i < bench->losses.count; i++)
        SAY(finding, ". %s", bench->losses.items[i].text);
    junit_add(&junit, "frametail", test_case, status, finding.text);
    return junit_finish(&junit, exports->junit_path, true, &error) ? status
                                                                   : complain_unusable(&error);
}

static enum status conclude(const struct common_options *common, const struct bench *bench,
                            struct review *review)
{
    struct exports exports = common_exports(common);
    const bool compares = review->names.count > 1;
    struct review_logs logs = {0};
    struct error error;

    /* The files were checked at the start, and the JUnit file has been there since. */
    exports.are_files_checked = true;
    review->terms.varied_note = BENCH_NOTE;
    review->terms.is_bench = true;
    review->has_named_games = true;
    for (size_t i = 0; i < bench->warnings.count; i++)
        messages_append(&review->warnings, &bench->warnings.items[i]);

    /* A bench that was resumed may hold recordings with another --skip of their own. */
    struct common_options reading = *common;
    reading.session.log.measure.has_skip = true;

    enum status status = find_runs(bench, review, &logs, &error);
    if (status == STATUS_OK && compares &&
        !reviewing_read(&reading.session.log, review, &logs, &error))
        status = STATUS_UNUSABLE;
    if (status != STATUS_OK)
        status = end_without_result(&exports, bench, "runs", status, &error);
    else if (compares)
        status = reviewing_finish(&exports, review);
    else
        status = report_runs(reading, bench, &logs.paths);
    review_logs_free(&logs);
    return review->lack[0] != '\0' ? status_graver(status, STATUS_INCONCLUSIVE) : status;
}

/* The file of an unfinished bench holds no result, so it needs no --force. */
static bool may_write_junit(const struct exports *exports, struct error *error)
{
    char start[512] = "";

    if (exports->junit_path == NULL)
        return true;

    const int fd = file_is(exports->junit_path, FILE_REGULAR) ? file_open(exports->junit_path) : -1;
    if (fd >= 0)
        file_read_at(fd, start, sizeof start - 1, 0);
    file_close(fd);
    return file_may_create(exports->junit_path,
                           exports->force || strstr(start, " name=\"" UNFINISHED_CASE "\"") != NULL,
                           error);
}

/* It is written before the first run, so that even a bench that is killed leaves no old pass. */
static bool begin_junit(const char *path, struct error *error)
{
    struct junit junit = {0};

    if (path == NULL || file_is(path, FILE_PIPE) || file_is(path, FILE_DEVICE))
        return true;
    junit_add(&junit, "frametail", UNFINISHED_CASE, STATUS_INCONCLUSIVE,
              "the bench was stopped before its end, or still goes on");
    return junit_finish(&junit, path, true, error);
}

/* Nothing is changed until all checks have passed. */
static enum status begin(const struct common_options *common, const struct bench_options *own,
                         struct bench *bench, struct review *review, struct error *error)
{
    const struct exports exports = common_exports(common);

    if (!check_usage(common, own, bench, review, error))
        return STATUS_USAGE;

    const enum status status = bench_folder_check(
        &bench->folder,
        &(struct bench_request){own->folder, &bench->plan, &common->session, own->runs}, error);
    if (status != STATUS_OK)
        return status;
    if (!may_write_junit(&exports, error))
        return STATUS_USAGE;
    /* The exports may be meant to go into the folder. */
    if (!log_dir_make(bench->folder.path, error) ||
        !exports_check(&exports, &(struct strings){0}, error) ||
        !exports_check_chart(&exports, "avg-fps", error) ||
        !begin_junit(exports.junit_path, error) || !bench_folder_begin(&bench->folder, error))
        return STATUS_UNUSABLE;
    return STATUS_OK;
}

static enum status run(const struct common_options *common, void *own_options)
{
    const struct bench_options *own = own_options;
    struct bench bench = {.options = &common->session,
                          .launch = &common->launch,
                          .runs = own->runs,
                          .warmups = own->warmups};
    const struct exports exports = common_exports(common);
    struct review review = reviewing_start(&common->review, &common->session.log.measure,
                                           &common->session.gate, &exports);
    struct error error;
    enum status status = begin(common, own, &bench, &review, &error);

    if (status == STATUS_USAGE) {
        command_misused(&command_bench, "%s", error.message);
    } else if (status != STATUS_OK) {
        complain_unusable(&error);
    } else {
        complain("the recordings go to %s", bench.folder.path);
        status = bench_make_runs(&bench, &error);
        status = status == STATUS_OK
                     ? conclude(common, &bench, &review)
                     : end_without_result(&exports, &bench, UNFINISHED_CASE, status, &error);
    }
    review_free(&review);
    bench_plan_free(&bench.plan);
    bench_folder_free(&bench.folder);
    messages_free(&bench.warnings);
    messages_free(&bench.losses);
    return status;
}

const struct command command_bench = {
    .name = "bench",
    .synopsis = "COMMAND...",
    .summary = "run each shell command repeatedly, and compare them",
    .examples = "  frametail bench --duration 70s --vary api=vulkan,gl './game --{api}'\n",
    .operands_are = OPERANDS_SHELL_COMMANDS,
    .checks_junit_file = true,
    .own_options = options,
    .own_defaults = &defaults,
    .own_size = sizeof defaults,
    .common_options = {options_vary, options_following, options_review, options_regression,
                       options_gate, options_each_section, options_percentile, options_measure,
                       options_probe, options_json, options_export, options_launching,
                       options_presentmon},
    .run = run,
};
