#include "batch/reviewing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "batch/log_reading.h"
#include "compare/review_parts.h"
#include "output/chart/bars.h"
#include "output/compare/report.h"
#include "output/compare/wording.h"
#include "output/export/csv.h"
#include "output/export/json.h"
#include "output/export/junit.h"
#include "session/console.h"

bool reviewing_has_gate(const struct comparison_terms *terms)
{
    return memchr(terms->gates, true, sizeof terms->gates) != NULL;
}

struct review reviewing_start(const struct review_options *options,
                              const struct measure_options *measure)
{
    struct review review = {.terms = options->terms};

    review.terms.cap_fps = measure->cap_fps;
    review.terms.percentiles = measure->percentiles;
    if (!isnan(review.terms.allowed_pct) && !reviewing_has_gate(&review.terms))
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

static void list_findings(const struct review *review, struct messages *findings)
{
    for (size_t i = 0; i < review->names.count; i++)
        for (size_t slot = 0; i != review->baseline && slot < terms_slot_count(&review->terms);
             slot++)
            if (review->terms.gates[slot])
                messages_add(findings, "gate", "%s", review_words_finding(review, i, slot).text);
}

static bool write_junit(const struct exports *exports, const struct review *review,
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
    return junit_finish(&junit, exports->junit_path, exports->force, error);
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
    for (size_t i = 0; i < warnings.count; i++)
        complain("warning: %s", warnings.items[i].text);
    messages_free(&warnings);
}

static void print_svg(void *review, FILE *out)
{
    chart_bars_write_file(out, review);
}

enum status reviewing_finish(const struct exports *exports, struct review *review)
{
    struct messages findings = {0};
    struct error error;

    review_judge(review);
    review_judge_parts(review);
    list_findings(review, &findings);
    if (exports->json)
        json_print(stdout, to_json_review(review), JSON_INDENTED);
    if (exports->csv)
        print_csv(review);

    enum status status = review->status;
    if (!exports_write(
            exports,
            &(struct document){review_words_headline(review).text, put_page, review, &findings},
            &error))
        status = complain_unusable(&error);
    if (exports->svg_path != NULL &&
        !file_export(exports->svg_path, exports->force, print_svg, review, &error))
        status = complain_unusable(&error);
    if (!write_junit(exports, review, &error))
        status = complain_unusable(&error);
    messages_free(&findings);
    return status;
}
