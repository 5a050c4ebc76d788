/* frametail bench: run each command repeatedly, and compare them. */
#include <math.h>

#include "batch/bench_folder.h"
#include "batch/bench_runs.h"
#include "batch/reviewing.h"
#include "cli/option_values.h"
#include "cmd/commands.h"
#include "os/file.h"

#define RUNS_MOST 10000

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
     .help = "where the recordings go; a bench there is resumed",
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
    if (common->operand_count == 0)
        return error_set(error, "bench needs a command, as in: frametail bench --duration 60s "
                                "'./game --vulkan' './game --gl'");
    for (size_t i = 0; i < common->operand_count; i++)
        if (common->operands[i][0] == '-')
            return error_set(error,
                             "\"%s\" is not a command; put each command in quotes, with its "
                             "arguments, as in './game --vulkan'",
                             common->operands[i]);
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
    return reviewing_name(&common->review, review, error);
}

/* With nothing to compare them with, the runs are reported. */
static enum status report_runs(struct common_options common, const struct bench *bench,
                               const struct strings *paths)
{
    for (size_t i = 0; i < bench->warnings.count; i++)
        complain("warning: %s", bench->warnings.items[i].text);
    common.operands = paths->items;
    common.operand_count = paths->count;
    return command_report.run(&common, NULL);
}

/* A configuration without a run is taken out. False if that leaves nothing to conclude from. */
static bool find_runs(const struct bench *bench, struct review *review, struct review_logs *logs,
                      struct error *error)
{
    struct strings planned = review->names;
    const size_t baseline = review->baseline;
    bool has_baseline = false;

    review->names = (struct strings){0};
    for (size_t i = 0; i < planned.count; i++) {
        const size_t place = review->names.count;
        char path[PATH_SIZE];

        for (size_t run = 1; run <= bench->runs; run++) {
            bench_folder_path(path, bench->folder, bench->plan.folders.items[i], run, NULL);
            if (file_is(path, FILE_REGULAR))
                review_logs_add(logs, path, review_configuration(review, planned.items[i]), "");
        }
        if (review->names.count == place) {
            error_set(error, "%s: no run of it succeeded; any other runs are in %s",
                      planned.items[i], bench->folder);
        } else if (i == baseline) {
            review->baseline = place;
            has_baseline = true;
        }
    }
    review->lacks_runs = logs->paths.count < bench->runs * planned.count;

    const bool is_enough = has_baseline && review->names.count >= MIN(planned.count, 2);
    strings_free(&planned);
    return is_enough;
}

static enum status conclude(const struct common_options *common, const struct bench *bench,
                            struct review *review)
{
    const struct exports exports = common_exports(common);
    const bool compares = review->names.count > 1;
    struct review_logs logs = {0};
    struct error error;
    const bool is_usable =
        find_runs(bench, review, &logs, &error) &&
        (!compares || reviewing_read(&common->session.log, review, &logs, &error));

    review->terms.varied_note = BENCH_NOTE;
    review->has_named_games = true;
    for (size_t i = 0; i < bench->warnings.count; i++)
        messages_add(&review->warnings, bench->warnings.items[i].code, "%s",
                     bench->warnings.items[i].text);

    enum status status;
    if (!is_usable)
        status = complain_unusable(&error);
    else if (compares)
        status = reviewing_finish(&exports, review);
    else
        status = report_runs(*common, bench, &logs.paths);
    review_logs_free(&logs);
    return review->lacks_runs ? status_graver(status, STATUS_INCONCLUSIVE) : status;
}

static enum status run(const struct common_options *common, void *own_options)
{
    const struct bench_options *own = own_options;
    struct bench bench = {.options = &common->session,
                          .launch = &common->launch,
                          .runs = own->runs,
                          .warmups = own->warmups};
    const struct exports exports = common_exports(common);
    struct review review = reviewing_start(&common->review, &common->session.log.measure);
    enum status status = STATUS_OK;
    struct error error;

    if (!check_usage(common, own, &bench, &review, &error))
        status = command_misused(&command_bench, "%s", error.message);
    else if (!bench_folder_open(bench.folder, own->folder, &bench.plan, &common->session, &error) ||
             !exports_check(&exports, &(struct strings){0}, &error))
        status = complain_unusable(&error);
    if (status == STATUS_OK) {
        complain("the recordings go to %s", bench.folder);
        status = bench_make_runs(&bench);
    }
    if (status == STATUS_OK)
        status = conclude(common, &bench, &review);
    review_free(&review);
    bench_plan_free(&bench.plan);
    messages_free(&bench.warnings);
    return status;
}

const struct command command_bench = {
    .name = "bench",
    .synopsis = "COMMAND...",
    .summary = "run each shell command repeatedly, and compare them",
    .examples = "  frametail bench --duration 70s --vary api=vulkan,gl './game --{api}'\n",
    .operands_are = OPERANDS_SHELL_COMMANDS,
    .own_options = options,
    .own_defaults = &defaults,
    .own_size = sizeof defaults,
    .common_options = {options_vary, options_following, options_review, options_percentile,
                       options_measure, options_probe, options_json, options_export,
                       options_presentmon},
    .run = run,
};
