/* frametail trend: figures of successive builds, and where they changed. */
#include <math.h>

#include "batch/trend_reading.h"
#include "cli/option_values.h"
#include "cmd/commands.h"
#include "compare/trend_gate.h"
#include "compare/trend_notes.h"
#include "output/export/csv.h"
#include "output/export/json_trend.h"
#include "output/export/junit.h"
#include "output/trend/report.h"
#include "output/trend/wording.h"

struct trend_options {
    const char *note_key, *accepted;
};

static const struct trend_options defaults = {0};

static const struct option options[] = {
    {.name = "by",
     .value = "KEY",
     .example = "build",
     .help = "the note that names a run's build",
     .parse = parse_text,
     .offset = offsetof(struct trend_options, note_key)},
    {.name = "accept",
     .value = "BUILD",
     .example = "37",
     .help = "a new level is meant to begin with this build",
     .parse = parse_text,
     .offset = offsetof(struct trend_options, accepted)},
    {0},
};

static void put_page(struct page *page, const void *trend)
{
    trend_report_page(page, trend);
}

/* Each finding is a test case too, under a name that is the same every night. */
static void list_findings(const struct trend *trend, struct messages *findings, struct junit *junit)
{
    for (const struct trend_finding *finding = trend->findings;
         finding < trend->findings + trend->finding_count; finding++) {
        const struct sentence text = trend_words_finding(trend, finding),
                              series = trend_words_series(trend, finding->series);

        messages_add(findings, finding->is_advice ? "advice" : FINDING_RESULT, "%s", text.text);
        if (!finding->is_advice)
            junit_add(junit, series.text[0] != '\0' ? series.text : "trend",
                      trend_words_requirement(trend, finding).text, finding->status, text.text);
    }
}

static enum status finish(const struct exports *exports, const struct trend *trend,
                          struct junit *junit)
{
    struct messages findings = {0};

    list_findings(trend, &findings, junit);
    if (exports->json)
        json_print_trend(stdout, trend);
    if (exports->csv) {
        csv_trend(stdout, trend);
        exports_complain_of(&trend->warnings);
    }

    const enum status status = exports_write(
        exports, &(struct document){trend_words_headline(trend).text, put_page, trend, &findings},
        trend->status);
    messages_free(&findings);
    return status;
}

static enum status run(const struct common_options *common, void *own_options)
{
    const struct trend_options *own = own_options;
    const struct exports exports = common_exports(common);
    const struct log_options *log = &common->session.log;
    struct trend trend = {.terms = reviewing_terms(&common->review, &log->measure),
                          .limits = common->session.gate,
                          .lows = log->display.lows};
    struct junit junit = {0};
    struct error error;

    if (common->operand_count == 0)
        return command_misused(&command_trend,
                               "trend needs a folder of builds, as in: frametail trend nightly");
    trend.terms.varied_note = own->note_key;

    enum status status =
        trend_read(&(struct trend_request){common->operands, common->operand_count, own->note_key,
                                           own->accepted, &common->review.filter, log, &exports},
                   &trend, &error);
    if (status == STATUS_OK) {
        trend_find_series(&trend);
        trend_find_routine_notes(&trend);
        trend_warn_of_notes(&trend);
        trend_gate_judge(&trend);
        status = finish(&exports, &trend, &junit);
    } else if (status == STATUS_USAGE) {
        command_misused(&command_trend, "%s", error.message);
    } else {
        complain_unusable(&error);
        junit_add(&junit, "trend", "input", status, error.message);
    }
    if (status != STATUS_USAGE && !junit_finish(&junit, exports.junit_path, exports.force, &error))
        status = complain_unusable(&error);
    trend_free(&trend);
    return status;
}

const struct command command_trend = {
    .name = "trend",
    .synopsis = "FOLDER...",
    .summary = "follow successive builds, and find where they changed",
    .examples = "  frametail trend nightly --fail-if-worse 3% --max max_ms=200\n"
                "  frametail trend logs --by build --html trend.html\n",
    .own_options = options,
    .own_defaults = &defaults,
    .own_size = sizeof defaults,
    .common_options = {options_filter, options_regression, options_gate, options_each_section,
                       options_percentile, options_measure, options_column, options_json,
                       options_export},
    .run = run,
};
