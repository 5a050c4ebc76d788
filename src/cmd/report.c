/* frametail report: figures for recorded logs. */

#include "output/run/report.h"
#include "batch/bench_folder.h"
#include "batch/log_reading.h"
#include "batch/logs.h"
#include "cmd/commands.h"
#include "output/export/csv.h"
#include "output/export/json.h"
#include "output/export/junit.h"
#include "output/export/prometheus.h"
#include "output/run/charts.h"
#include "output/run/labels.h"
#include "output/run/table.h"
#include "output/run/test_system.h"
#include "output/wording.h"
#include "sources/dates.h"

#define CHARTED_MAX 64

/* All that is kept of the logs as they are read. Only the first few keep their frames' figures. */
struct report {
    const struct common_options *common;
    struct loaded_runs first_runs;
    size_t count;
    struct log_labels labels;
    json_t *logs, *errors;
    struct run_table table;
    struct messages warnings, findings;
    struct junit junit;
    struct prometheus_runs prometheus;
    struct test_system system;
    enum status status;
};

static void note_failure(struct report *report, const char *path, const struct error *error)
{
    report->status = complain_unusable(error);
    junit_add(&report->junit, path, "input", STATUS_UNUSABLE, error->message);
    json_array_append_new(report->errors, json_pack("{so so}", "file", to_json_text(path),
                                                    "message", to_json_text(error->message)));
}

/* The runs that remain of a bench may be its good ones only. */
static void note_lack(struct report *report, const char *path)
{
    const char *message = bench_folder_lack_words(path);

    complain("%s: %s", path, message);
    if (report->common->session.gate.count == 0)
        return;
    report->status = status_graver(report->status, STATUS_INCONCLUSIVE);
    junit_add(&report->junit, path, "input", STATUS_INCONCLUSIVE, message);
}

static void add_run(struct report *report, const char *path, struct loaded_run *run, bool is_alone)
{
    const bool lists_hitches = run->snapshot.measure.keeps_hitches;
    const struct gate_result result = gate_judge(&report->common->session.gate, &run->snapshot);
    const struct run_traits traits = run_traits_of(&run->snapshot);
    const struct run_figures figures = run_figures_of(&run->snapshot);

    if (!is_alone)
        log_label(run->name, sizeof run->name, path, &report->labels);
    if (report->common->session.json) {
        json_t *log = to_json_log(path, &run->snapshot);

        json_object_set_new(log, "gate", to_json_gate(&result));
        json_array_append_new(report->logs, log);
    }
    if (report->common->csv && report->count == 0 && lists_hitches)
        csv_hitch_header(stdout);
    else if (report->common->csv && report->count == 0)
        csv_log_header(stdout, &run->snapshot.measure.percentiles);
    if (report->common->csv)
        (lists_hitches ? csv_hitch_rows : csv_log_row)(stdout, path, &run->snapshot);
    if (report->common->prometheus)
        prometheus_runs_add(&report->prometheus, is_alone ? text_base_name(run->name) : run->name,
                            &run->snapshot, date_of_run_s(&run->snapshot, path), &result);
    test_system_add(&report->system, &run->snapshot);
    run_table_add(&report->table, run->name, &traits, &figures);
    wording_run_warnings(&run->snapshot, run->name, &report->warnings);
    if (wording_coverage(&result).text[0] != '\0')
        messages_add(&report->findings, "coverage", "%s%s%s", is_alone ? "" : run->name,
                     is_alone ? "" : ": ", wording_coverage(&result).text);
    for (size_t i = 0; i < result.count; i++)
        messages_add(&report->findings, "gate", "%s%s%s", is_alone ? "" : run->name,
                     is_alone ? "" : ": ", wording_finding(&result.findings[i]).text);
    junit_add_gate(&report->junit, path, &result);
    report->status = status_graver(report->status, result.status);
    report->count++;
}

static void read_all(struct report *report, const struct strings *paths, bool has_charts)
{
    const struct session_options *options = &report->common->session;
    struct loaded_runs *runs = &report->first_runs;
    struct log_options reading = options->log;
    struct error error;

    reading.measure.keeps_readings = has_charts;
    report->labels = log_labels_of(paths);

    struct log_queue *queue = log_queue_start(paths, &reading, RUNS_JOINED);
    for (size_t i = 0; i < paths->count; i++) {
        const enum load_state state = log_queue_next(queue, runs, &error);

        if (state == LOAD_DONE)
            add_run(report, paths->items[i], &runs->items[runs->count - 1], paths->count == 1);
        else if (state == LOAD_FOUND_SUMMARY && paths->count > 1)
            complain("passed over %s", error.message);
        else
            note_failure(report, paths->items[i], &error);
        if (!options->log.measure.keeps_hitches)
            loaded_runs_truncate(runs, has_charts ? CHARTED_MAX : 1);
    }
    log_queue_end(queue);
}

static void put_page(struct page *page, const void *subject)
{
    const struct report *report = subject;
    const struct loaded_runs *runs = &report->first_runs;
    const size_t charted = MIN(runs->count, CHARTED_MAX);

    if (report->count == 1) {
        report_run(page, runs->items[0].name, &runs->items[0].snapshot);
        return;
    }
    test_system_give(&report->system, page);
    if (page->format == PAGE_HTML)
        page_headline(page, format_short("Frame times of %zu logs", report->count).text);
    report_table(page, &report->table);
    page_messages(page, "Warning", &report->warnings);
    if (page->format == PAGE_HTML && charted < report->count)
        page_paragraph(page, "The charts show %zu of the logs.", charted);
    run_charts_put(page, runs, charted, report->count);
    for (size_t i = 0; report->common->session.log.measure.keeps_hitches && i < runs->count; i++)
        hitch_table_put(page, runs->items[i].name, &runs->items[i].snapshot);
}

static enum status run(const struct common_options *common, void *own)
{
    const struct exports exports = common_exports(common);
    struct strings paths = {0}, lacks = {0};
    struct error error;

    (void)own;
    if (common->operand_count == 0)
        return command_misused(&command_report,
                               "report needs a log to read, or - for standard input");

    struct report report = {.common = common, .logs = json_array(), .errors = json_array()};
    for (size_t i = 0; i < common->operand_count; i++)
        if (!logs_find(&paths, common->operands[i],
                       (struct log_search){.column = common->session.log.column,
                                           .is_for_gate = common->session.gate.count > 0,
                                           .lacks = &lacks},
                       &error))
            note_failure(&report, common->operands[i], &error);
    for (size_t i = 0; i < lacks.count; i++)
        note_lack(&report, lacks.items[i]);
    if (exports_check(&exports, &paths, &error))
        read_all(&report, &paths, exports_have_charts(&exports));
    else
        note_failure(&report, common->html_path != NULL ? common->html_path : common->charts_folder,
                     &error);
    if (common->session.json)
        json_print(stdout,
                   json_pack("{si sO sO}", "schema", JSON_SCHEMA, "logs", report.logs, "errors",
                             report.errors),
                   JSON_INDENTED);
    if (common->prometheus)
        prometheus_runs_finish(&report.prometheus, stdout);

    const char *title =
        report.count == 1 ? text_base_name(report.first_runs.items[0].name) : "Frame times";
    if (report.count == 0)
        report.status = STATUS_UNUSABLE;
    else
        report.status =
            exports_write(&exports, &(struct document){title, put_page, &report, &report.findings},
                          report.status);

    if (!junit_finish(&report.junit, exports.junit_path, exports_may_replace(&exports), &error))
        report.status = complain_unusable(&error);
    loaded_runs_free(&report.first_runs);
    log_labels_free(&report.labels);
    run_table_free(&report.table);
    messages_free(&report.warnings);
    messages_free(&report.findings);
    json_decref(report.logs);
    json_decref(report.errors);
    strings_free(&paths);
    strings_free(&lacks);
    return report.status;
}

const struct command command_report = {
    .name = "report",
    .synopsis = "FILE...",
    .summary = "give the figures of recorded logs",
    .common_options = {options_measure, options_percentile, options_column, options_hitches,
                       options_gate, options_each_section, options_json, options_prometheus,
                       options_export},
    .run = run,
};
