#include "batch/reviewing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "batch/log_queue.h"
#include "cli/command.h"
#include "cli/html_file.h"
#include "cli/output_file.h"
#include "compare/review.h"
#include "output/chart/bars.h"
#include "output/compare/report.h"
#include "output/compare/wording.h"
#include "output/export/csv.h"
#include "output/export/json.h"
#include "output/export/json_review.h"
#include "output/export/junit.h"

static bool has_gate(const struct comparison_terms *terms)
{
    return memchr(terms->gates, true, sizeof terms->gates) != NULL;
}

bool reviewing_check_usage(const struct common_options *common, struct error *error)
{
    const char *svg_path = common->review.svg_path;

    if (output_file_is_same(svg_path, common->html_path))
        return error_set(error, "--svg and --html name the same file");
    if (output_file_is_standard(svg_path) && (common->session.json || common->csv))
        return error_set(error,
                         "--svg - takes standard output, as --json and --csv do; give it a file");
    return !has_gate(&common->review.terms) || !isnan(common->review.terms.allowed_pct) ||
           error_set(error, "--metric says what --fail-if-worse is on; give that too, as in "
                            "--fail-if-worse 3%%");
}

bool reviewing_check_outputs(const struct common_options *common, const struct strings *inputs,
                             struct error *error)
{
    return html_file_check(common, inputs, error) &&
           output_file_check(common->review.svg_path, "svg", common->session.force, inputs, error);
}

struct review reviewing_start(const struct common_options *common)
{
    struct review review = {.terms = common->review.terms};

    review.terms.cap_fps = common->session.log.measure.cap_fps;
    review.terms.percentiles = common->session.log.measure.percentiles;
    if (!isnan(review.terms.allowed_pct) && !has_gate(&review.terms))
        review.terms.gates[METRIC_AVG_FPS] = true;
    return review;
}

void review_logs_add(struct review_logs *logs, const char *path, size_t configuration,
                     const char *game)
{
    logs->configurations = memory_grow(logs->configurations, logs->paths.count, &logs->capacity,
                                       sizeof *logs->configurations);
    logs->configurations[logs->paths.count] = configuration;
    strings_add(&logs->paths, path);
    strings_add(&logs->games, game);
}

void review_logs_free(struct review_logs *logs)
{
    strings_free(&logs->paths);
    strings_free(&logs->games);
    free(logs->configurations);
}

bool reviewing_read(const struct common_options *common, struct review *review,
                    const struct review_logs *logs, struct error *error)
{
    struct log_queue *queue = log_queue_start(
        &logs->paths, (struct log_queue_options){.log = common->session.log,
                                                 .splitting = RUNS_APART,
                                                 .has_gate = has_gate(&review->terms)});
    enum load_state state = LOAD_DONE;

    for (size_t i = 0; state != LOAD_FAILED && i < logs->paths.count; i++) {
        const size_t first = review->runs.count;

        state = log_queue_next(queue, &review->runs, error);
        for (size_t added = first; added < review->runs.count; added++) {
            struct recorded_run *run = &review->runs.items[added];

            run->configuration = logs->configurations[i];
            text_format(run->game, sizeof run->game, "%s", logs->games.items[i]);
        }
        /* A capture of several runs has one stream. */
        if (has_gate(&review->terms) && review->runs.count == first + 1)
            comparison_check_run(&review->runs.items[first], &review->terms,
                                 log_queue_gate_sink(queue));
        if (state == LOAD_FOUND_SUMMARY)
            complain("passed over %s", error->message);
    }
    log_queue_end(queue);
    return state != LOAD_FAILED;
}

static bool find_baseline(const char *name, struct review *review, struct error *error)
{
    for (int pass = 0; pass < 2; pass++)
        for (review->baseline = 0; review->baseline < review->names.count; review->baseline++)
            if (pass == 0 ? strcmp(name, review->names.items[review->baseline]) == 0
                          : span_equals_ignoring_case(span_of(name),
                                                      review->names.items[review->baseline]))
                return true;
    error_set(error, "--baseline %s: no such configuration; there are", name);
    for (size_t i = 0; i < review->names.count; i++)
        text_append(error->message, sizeof error->message, "%s \"%s\"", i > 0 ? "," : "",
                    review->names.items[i]);
    return false;
}

bool reviewing_name(const struct common_options *common, struct review *review, struct error *error)
{
    const struct strings *given = &common->review.names;
    struct strings before = review->names;
    bool are_distinct = true;

    if (given->count > before.count)
        return error_set(error, "--name is given %zu times, for %zu configurations", given->count,
                         before.count);
    review->names = (struct strings){0};
    for (size_t i = 0; are_distinct && i < before.count; i++) {
        const char *name = i < given->count ? given->items[i] : before.items[i];

        are_distinct = review_configuration(review, name) == i ||
                       error_set(error, "two configurations are called \"%s\"", name);
    }
    strings_free(&before);
    return are_distinct && (common->review.baseline == NULL ||
                            find_baseline(common->review.baseline, review, error));
}

static void list_findings(const struct review *review, struct messages *findings)
{
    for (size_t i = 0; i < review->names.count; i++)
        for (size_t slot = 0; i != review->baseline && slot < terms_slot_count(&review->terms);
             slot++)
            if (review->terms.gates[slot])
                messages_add(findings, "gate", "%s", review_words_finding(review, i, slot).text);
}

static bool write_junit(const struct common_options *common, const struct review *review,
                        struct error *error)
{
    struct junit junit = {0};

    for (size_t i = 0; i < review->names.count; i++)
        for (size_t slot = 0; i != review->baseline && slot < terms_slot_count(&review->terms);
             slot++)
            if (review->terms.gates[slot])
                junit_add(&junit, review->names.items[i],
                          format_short("%s at most %g%% worse",
                                       metric_key(terms_metric(&review->terms, slot)).text,
                                       review->terms.allowed_pct)
                              .text,
                          review->overall.standings[i].contrast.gate_statuses[slot],
                          review_words_finding(review, i, slot).text);
    return junit_finish(&junit, common->session.junit_path, common->session.force, error);
}

static void write_page(struct page *page, const struct review *review,
                       const struct messages *findings)
{
    review_report_page(page, review);
    page_gap(page);
    for (size_t i = 0; i < findings->count; i++)
        page_paragraph(page, "%s", findings->items[i].text);
}

static void print(const struct common_options *common, const struct review *review,
                  const struct messages *findings)
{
    struct page page = command_page(common);
    struct messages warnings = {0};

    if (common->session.json)
        json_print(stdout, to_json_review(review), JSON_INDENTED);
    if (common->csv) {
        csv_review(stdout, review);
        review_words_warnings(review, &warnings);
    }
    for (size_t i = 0; i < warnings.count; i++)
        complain("warning: %s", warnings.items[i].text);
    messages_free(&warnings);
    if (html_file_leaves_page(common))
        write_page(&page, review, findings);
    else
        for (size_t i = 0; i < findings->count; i++)
            complain("%s", findings->items[i].text);
}

static bool write_html(const struct common_options *common, const struct review *review,
                       const struct messages *findings, struct error *error)
{
    struct page page;

    if (!html_file_open(common, &page, review_words_headline(review).text, error))
        return false;
    write_page(&page, review, findings);
    return html_file_close(common, &page, error);
}

static bool write_svg(const struct common_options *common, const struct review *review,
                      struct error *error)
{
    FILE *file = output_file_open(common->review.svg_path, common->session.force, error);

    if (file == NULL)
        return false;
    chart_bars_write_file(file, review);
    return output_file_close(file, common->review.svg_path, error);
}

enum status reviewing_finish(const struct common_options *common, struct review *review)
{
    struct messages findings = {0};
    struct error error;

    review_judge(review);
    list_findings(review, &findings);
    print(common, review, &findings);

    enum status status = review->status;
    if (common->html_path != NULL && !write_html(common, review, &findings, &error))
        status = complain_unusable(&error);
    if (common->review.svg_path != NULL && !write_svg(common, review, &error))
        status = complain_unusable(&error);
    if (!write_junit(common, review, &error))
        status = complain_unusable(&error);
    messages_free(&findings);
    return status;
}
