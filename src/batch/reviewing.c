#include "batch/reviewing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "batch/log_reading.h"
#include "compare/review_judging.h"
#include "compare/review_limits.h"
#include "compare/review_parts.h"
#include "output/chart/traces.h"
#include "output/compare/report.h"
#include "output/compare/wording.h"
#include "output/export/csv.h"
#include "output/export/json_review.h"
#include "output/export/junit.h"
#include "session/console.h"
#include "sources/dates.h"

#define FULL_SKETCHES_A_SIDE CHART_TRACES_MAX
#define FULL_SKETCHES_MOST 512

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
                              const struct measure_options *measure, const struct gate *limits,
                              const struct exports *exports)
{
    return (struct review){.needs = {.has_charts = exports_have_charts(exports),
                                     .has_json = exports->json,
                                     .declares_generation = options->generated.count > 0},
                           .terms = reviewing_terms(options, measure),
                           .limits = *limits};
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

/* Until the runs have been grouped by a note, a review has no configurations. */
static bool may_be_two_sided(const struct review *review)
{
    return review->names.count <= 2;
}

/* The side and the program, as a hash, of each run that has been sketched in full. A program may be
 * left out later. */
struct full_sketches {
    size_t count;
    uint64_t sides[FULL_SKETCHES_MOST];
};

/* Only the first runs of two sides of one game are charted in full. Some more are provided for,
 * since repeats of a run are left out later. */
static enum sketch_extent sketch_extent_of(const struct review *review,
                                           const struct recorded_run *run,
                                           struct full_sketches *full)
{
    const char *key = review->needs.grouping_note;
    const char *note = key != NULL ? run_notes_find(&run->record->notes, key) : NULL;
    const char *program = run->record->program != NULL ? run->record->program : "";
    const uint64_t side = span_hash(span_of(program), note != NULL ? span_hash(span_of(note), 0)
                                                                   : run->configuration);
    const bool is_further_game =
        review->names.count > 0 &&
        !span_equals_ignoring_case(span_of(run->game), review->runs.items[0].game);
    size_t of_side = 0;

    if (!review->needs.has_charts)
        return SKETCH_NONE;
    for (size_t i = 0; i < full->count; i++)
        of_side += full->sides[i] == side;
    if (!may_be_two_sided(review) || is_further_game || of_side == FULL_SKETCHES_A_SIDE ||
        full->count == FULL_SKETCHES_MOST)
        return SKETCH_LINE;
    full->sides[full->count++] = side;
    return SKETCH_FULL;
}

/* A list that grows has room for many more than a run ever has. */
static struct messages warnings_of(const struct snapshot *snapshot)
{
    struct messages all = {0};

    wording_listed_warnings(snapshot, &all);

    const struct messages kept = {memory_copy(all.items, all.count, sizeof *all.items), all.count,
                                  all.count};
    messages_free(&all);
    return kept;
}

/* Which runs --generated is about is known only once all have been read. */
static void foresee_generation(const struct review *review, const struct loaded_run *run,
                               struct run_record *record)
{
    struct snapshot declared = run->snapshot;

    snapshot_declare_generation(&declared);
    run_record_foresee_generation(record, &declared, &review->limits);
    if (record->json != NULL)
        record->declared->json_changes = json_to_text(json_changes(
            to_json_log(run->name, &run->snapshot), to_json_log(run->name, &declared)));
}

static struct run_record *new_record(const struct review *review, const struct loaded_run *run)
{
    struct run_record *record =
        run_record_new(run->name, &run->snapshot, &review->terms, &review->limits);

    record->warnings = warnings_of(&run->snapshot);
    if (review->needs.has_json && may_be_two_sided(review))
        record->json = json_to_text(to_json_log(run->name, &run->snapshot));
    if (review->needs.declares_generation)
        foresee_generation(review, run, record);
    return record;
}

bool reviewing_read(const struct log_options *options, struct review *review,
                    const struct review_logs *logs, struct error *error)
{
    struct log_options reading = *options;
    struct loaded_runs runs = {0};
    struct full_sketches full = {0};
    enum load_state state = LOAD_DONE;

    reading.measure.keeps_sections = true;

    struct log_queue *queue = log_queue_start(&logs->paths, &reading, RUNS_APART);
    for (size_t i = 0; state != LOAD_FAILED && i < logs->paths.count; i++) {
        const char *path = logs->paths.items[i], *game = logs->games.items[i];

        state = log_queue_next(queue, &runs, error);
        for (size_t k = 0; k < runs.count; k++) {
            struct run_record *record = new_record(review, &runs.items[k]);

            record->identity = identity_of(path, k);
            record->date_s = date_of_run_s(&runs.items[k].snapshot, path);
            review_add_run(review, record, logs->configurations[i], game);
            record->sketch = run_sketch_new(
                &runs.items[k].snapshot,
                sketch_extent_of(review, &review->runs.items[review->runs.count - 1], &full));
        }
        loaded_runs_truncate(&runs, 0);
        if (state == LOAD_FOUND_SUMMARY)
            complain("passed over %s", error->message);
    }
    log_queue_end(queue);
    loaded_runs_free(&runs);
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
        json_print_review(stdout, review);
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
