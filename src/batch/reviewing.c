#include "batch/reviewing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "batch/log_reading.h"
#include "compare/review_judging.h"
#include "compare/review_limits.h"
#include "compare/review_parts.h"
#include "output/compare/report.h"
#include "output/compare/wording.h"
#include "output/export/csv.h"
#include "output/export/json_review.h"
#include "output/export/junit.h"
#include "session/console.h"
#include "sources/dates.h"

bool reviewing_check(const struct review_options *options, struct error *error)
{
    return !terms_name_metrics(&options->terms) || !isnan(options->terms.allowed_pct) ||
           error_set(error, "--metric says what --fail-if-worse is on; give that too, as in "
                            "--fail-if-worse 3%%");
}

struct comparison_terms reviewing_terms(const struct review_options *options,
                                        const struct measure_options *measure)
{
    struct comparison_terms terms = options->terms;

    terms.cap_fps = measure->cap_fps;
    terms.percentiles = measure->percentiles;
    if (!isnan(terms.allowed_pct) && !terms_name_metrics(&terms))
        terms.gates[METRIC_AVG_FPS] = true;
    return terms;
}

struct review reviewing_start(const struct review_options *options,
                              const struct measure_options *measure, const struct gate *limits)
{
    return (struct review){.terms = reviewing_terms(options, measure), .limits = *limits};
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

static uint64_t identity_of(const char *path, size_t place_in_file)
{
    struct file_status status;

    if (strcmp(path, "-") == 0 || !file_status_of(path, &status) || status.id.number == 0 ||
        (status.kind != FILE_REGULAR && status.kind != FILE_FOLDER))
        return 0;

    const uint64_t parts[] = {status.id.device, status.id.number, place_in_file};
    return span_hash((struct span){(const char *)parts, sizeof parts}, 0);
}

bool reviewing_read(const struct log_options *options, struct review *review,
                    const struct review_logs *logs, struct error *error)
{
    struct log_options reading = *options;
    enum load_state state = LOAD_DONE;

    reading.measure.keeps_sections = true;

    struct log_queue *queue = log_queue_start(&logs->paths, &reading, RUNS_APART);
    for (size_t i = 0; state != LOAD_FAILED && i < logs->paths.count; i++) {
        const size_t first = review->runs.count;

        state = log_queue_next(queue, &review->runs, error);
        for (size_t added = first; added < review->runs.count; added++) {
            struct recorded_run *run = &review->runs.items[added];

            run->identity = identity_of(logs->paths.items[i], added - first);
            run->date_s = date_of_run_s(&run->snapshot, logs->paths.items[i]);
            run->configuration = logs->configurations[i];
            text_format(run->game, sizeof run->game, "%s", logs->games.items[i]);
            comparison_check_run(run, &review->terms);
        }
        if (state == LOAD_FOUND_SUMMARY)
            complain("passed over %s", error->message);
    }
    log_queue_end(queue);
    return state != LOAD_FAILED;
}

bool reviewing_list_names(const struct review *review, struct error *error)
{
    for (size_t i = 0; i < review->names.count; i++)
        text_append(error->message, sizeof error->message, "%s \"%s\"", i > 0 ? "," : "; there are",
                    review->names.items[i]);
    return false;
}

static bool find_baseline(const char *name, struct review *review, struct error *error)
{
    for (int pass = 0; pass < 2; pass++)
        for (review->baseline = 0; review->baseline < review->names.count; review->baseline++)
            if (pass == 0 ? strcmp(name, review->names.items[review->baseline]) == 0
                          : span_equals_ignoring_case(span_of(name),
                                                      review->names.items[review->baseline]))
                return true;
    error_set(error, "--baseline %s: no such configuration", name);
    return reviewing_list_names(review, error);
}

bool reviewing_name(const struct review_options *options, struct review *review,
                    struct error *error)
{
    const struct strings *given = &options->names;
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
    return are_distinct &&
           (options->baseline == NULL || find_baseline(options->baseline, review, error));
}

static bool declare_matches(const char *pattern, const struct strings *names, struct review *review)
{
    bool has_matched = false;

    for (size_t i = 0; i < names->count; i++) {
        if (!pattern_takes(pattern, names->items[i]))
            continue;
        strings_add_once(&review->generating, names->items[i]);
        has_matched = true;
    }
    return has_matched;
}

bool reviewing_declare(const struct review_options *options, struct review *review,
                       struct error *error)
{
    for (size_t i = 0; i < options->generated.count; i++) {
        const char *pattern = options->generated.items[i];

        if (!declare_matches(pattern, &review->names, review) &&
            !declare_matches(pattern, &review->left_out, review)) {
            error_set(error, "--generated %s matches no configuration", pattern);
            return reviewing_list_names(review, error);
        }
    }
    return true;
}

/* Each finding is a test case too. */
static void list_findings(const struct review *review, struct messages *findings,
                          struct junit *junit)
{
    for (size_t i = 0; i < review->names.count; i++) {
        for (size_t slot = 0; i != review->baseline && slot < terms_slot_count(&review->terms);
             slot++) {
            if (!review->terms.gates[slot])
                continue;

            const struct sentence finding = review_words_finding(review, i, slot);
            messages_add(findings, FINDING_RESULT, "%s", finding.text);
            junit_add(
                junit, review->names.items[i],
                wording_allowance(terms_metric(&review->terms, slot), review->terms.allowed_pct)
                    .text,
                review->overall.standings[i].contrast.gate_statuses[slot], finding.text);
        }
    }
    for (size_t i = 0; i < review->limit_finding_count; i++) {
        const struct limit_finding *limit = &review->limit_findings[i];
        const struct sentence finding = review_words_limit(review, limit);

        messages_add(findings, FINDING_RESULT, "%s", finding.text);
        junit_add(junit, review->names.items[limit->configuration],
                  wording_requirement(limit->worst.finding.requirement).text,
                  limit->worst.finding.status, finding.text);
    }
}

static void put_page(struct page *page, const void *review)
{
    review_report_page(page, review);
}

/* CSV has no place for the warnings. */
static void print_csv(const struct review *review)
{
    struct messages warnings = {0};

    csv_review(stdout, review);
    review_words_warnings(review, &warnings);
    exports_complain_of(&warnings);
    messages_free(&warnings);
}

enum status reviewing_finish(const struct exports *exports, struct review *review)
{
    struct messages findings = {0};
    struct junit junit = {0};
    struct error error;

    review_judge(review);
    review_judge_parts(review);
    review_judge_limits(review);
    list_findings(review, &findings, &junit);
    if (exports->json)
        json_print(stdout, to_json_review(review), JSON_INDENTED);
    if (exports->csv)
        print_csv(review);

    enum status status = exports_write(
        exports,
        &(struct document){review_words_headline(review).text, put_page, review, &findings},
        review->status);
    if (!junit_finish(&junit, exports->junit_path, exports_may_replace(exports), &error))
        status = complain_unusable(&error);
    messages_free(&findings);
    return status;
}
