#include "output/export/json_review.h"

#include <math.h>
#include <stdlib.h>

#include "compare/review_order.h"
#include "output/compare/wording.h"

static json_t *interval_of(const double ends[2])
{
    return isnan(ends[0]) ? json_null()
                          : json_pack("[oo]", to_json_number(ends[0]), to_json_number(ends[1]));
}

static json_t *sample_with_values(struct sample sample, const struct side *side, enum metric metric)
{
    json_t *values = json_array();

    for (size_t i = 0; i < side->runs.count; i++)
        json_array_append_new(values, to_json_number(run_value(&side->runs.items[i], metric)));
    return json_pack("{so so sI so}", "mean", to_json_number(sample.mean), "sd",
                     to_json_number(sample.sd), "runs", (json_int_t)sample.runs, "values", values);
}

static json_t *metric_of(const struct comparison *comparison, size_t slot)
{
    const enum metric metric = terms_metric(comparison->terms, slot);
    const struct welch_test *test = &comparison->contrast.tests[slot];
    json_t *object = json_object();

    json_put(object, "a", sample_with_values(test->a, &comparison->sides[0], metric));
    json_put(object, "b", sample_with_values(test->b, &comparison->sides[1], metric));
    json_put(object, "difference", to_json_number(test->difference));
    json_put(object, "change_pct", to_json_number(test->change_pct));
    json_put(object, "frame_time_change_ms",
             to_json_number(comparison_frame_time_change_ms(comparison, slot)));
    json_put(object, "standard_error", to_json_number(test->standard_error));
    json_put(object, "score", to_json_number(test->score));
    json_put(object, "df", to_json_number(test->df));
    json_put(object, "p", to_json_number(test->p));
    json_put(object, "interval", interval_of(test->interval));
    json_put(object, "interval_pct", interval_of(test->interval_pct));
    json_put(object, "verdict", json_string(outcome_names[test->outcome]));
    json_put(object, "runs_needed", to_json_whole(test->runs_needed));
    json_put(object, "gate",
             to_json_text(comparison->terms->gates[slot]
                              ? wording_status(comparison->contrast.gate_statuses[slot])
                              : NULL));
    return object;
}

static void write_side(struct json_writer *writer, const char *key, const struct side *side)
{
    double share = 0;

    json_open_object(writer, key);
    json_write(writer, "name", to_json_text(side->name));
    json_write(writer, "bottleneck", json_string(verdict_info[side_verdict(side, &share)].key));
    json_open_array(writer, "logs");
    for (size_t i = 0; i < side->runs.count; i++) {
        const struct run_record *record = side->runs.items[i].record;

        json_write_text(writer, NULL, record->json, record->statements.json_changes);
    }
    json_close_array(writer);
    json_close_object(writer);
}

static void write_two_sides(struct json_writer *writer, const struct review *review)
{
    const struct comparison two = review_two_sides(review, &review->overall);

    json_write(writer, "diagnosis", to_json_text(review_words_diagnosis(review).text));
    json_open_object(writer, "metrics");
    for (size_t slot = 0; slot < terms_slot_count(two.terms); slot++)
        if (review_has_slot(review, &review->overall, slot))
            json_write(writer, metric_key(terms_metric(two.terms, slot)).text,
                       metric_of(&two, slot));
    json_close_object(writer);
    json_open_object(writer, "sides");
    write_side(writer, "a", &two.sides[0]);
    write_side(writer, "b", &two.sides[1]);
    json_close_object(writer);
}

static json_t *standing_of(const struct review *review, const struct review_game *game,
                           size_t configuration, size_t slot)
{
    const struct standing *standing = &game->standings[configuration];
    const struct welch_test *test = &standing->contrast.tests[slot];
    const enum value_kind latency = standing->side.runs.count > 0
                                        ? metric_own_latency(terms_metric(&review->terms, slot))
                                        : VALUE_COUNT;
    const bool is_tested = configuration != review->baseline;
    const bool is_gated = is_tested && game == &review->overall && review->terms.gates[slot];
    json_t *object = json_object();

    json_put(object, "mean", to_json_number(test->b.mean));
    json_put(object, "runs", json_integer((json_int_t)test->b.runs));
    if (latency != VALUE_COUNT) {
        json_put(object, "median",
                 to_json_number(side_latency(&standing->side, latency).median_ms));
        json_put(object, "samples",
                 json_integer((json_int_t)side_latency(&standing->side, latency).samples));
    }
    json_put(object, "change_pct", to_json_number(test->change_pct));
    json_put(object, "interval_pct", interval_of(test->interval_pct));
    json_put(object, "p", to_json_number(standing->corrected_p[slot]));
    json_put(object, "uncorrected_p", to_json_number(test->p));
    json_put(object, "verdict", to_json_text(is_tested ? outcome_names[test->outcome] : NULL));
    json_put(
        object, "gate",
        to_json_text(is_gated ? wording_status(standing->contrast.gate_statuses[slot]) : NULL));
    return object;
}

static json_t *times_by_cause(const struct run_list *runs)
{
    if (isnan(run_list_cause_ms_per_s(runs, CAUSE_FIRST)))
        return json_null();

    json_t *object = json_object();
    for (enum cause_kind kind = CAUSE_FIRST; kind < CAUSE_COUNT; kind++)
        json_put(object, cause_info[kind].key, to_json_number(run_list_cause_ms_per_s(runs, kind)));
    return object;
}

static void add_overall(json_t *object, const struct review *review, size_t configuration)
{
    json_t *requirements = json_array();

    for (const struct limit_finding *limit = review->limit_findings;
         limit < review->limit_findings + review->limit_finding_count; limit++)
        if (limit->configuration == configuration)
            json_array_append_new(
                requirements,
                to_json_finding_tally(&limit->worst,
                                      limit->run != NULL ? limit->run->record->name : NULL));
    json_put(object, "games",
             json_integer((json_int_t)review->overall.standings[configuration].games));
    json_put(object, "requirements", requirements);
}

static json_t *ranking_of(const struct review *review, const struct review_game *game)
{
    size_t count = 0, *order = review_ranking(review, game, METRIC_AVG_FPS, &count);
    json_t *names = json_array();

    for (size_t i = 0; i < count; i++)
        json_array_append_new(names, to_json_text(review->names.items[order[i]]));
    free(order);
    return names;
}

static void write_configurations(struct json_writer *writer, const struct review *review,
                                 const struct review_game *game)
{
    json_open_array(writer, "configurations");
    for (size_t i = 0; i < review->names.count; i++) {
        const struct standing *standing = &game->standings[i];

        if (game != &review->overall && !standing_has_runs(standing))
            continue;

        json_t *metrics = json_object(), *files = json_array();
        for (size_t slot = 0; slot < terms_slot_count(&review->terms); slot++)
            if (metric_row(terms_metric(&review->terms, slot))->is_compared)
                json_put(metrics, metric_key(terms_metric(&review->terms, slot)).text,
                         standing_of(review, game, i, slot));
        for (size_t k = 0; k < standing->side.runs.count; k++)
            json_array_append_new(files, to_json_text(standing->side.runs.items[k].record->name));

        json_t *object = json_pack(
            "{so sb so so so sb}", "name", to_json_text(review->names.items[i]), "baseline",
            i == review->baseline, "metrics", metrics, "files", files, "hitch_ms_per_s_by_cause",
            times_by_cause(&standing->side.runs), "generated", standing->generates);
        if (game == &review->overall)
            add_overall(object, review, i);
        json_write(writer, NULL, object);
    }
    json_close_array(writer);
}

static void write_games(struct json_writer *writer, const struct review *review)
{
    json_open_array(writer, "games");
    for (const struct review_game *game = review->games; game < review->games + review->game_count;
         game++) {
        json_open_object(writer, NULL);
        json_write(writer, "name", to_json_text(game->name));
        json_write(writer, "shared", json_boolean(game->is_shared));
        write_configurations(writer, review, game);
        json_write(writer, "ranking", ranking_of(review, game));
        json_close_object(writer);
    }
    json_close_array(writer);
}

static void write_shared_sections(struct json_writer *writer, const struct review *review)
{
    json_open_array(writer, "sections");
    for (const struct review_part *part = review->parts; part < review->parts + review->part_count;
         part++) {
        if (part->game == NULL)
            continue;
        json_open_object(writer, NULL);
        json_write(writer, "name", to_json_text(part->tests.name));
        json_write(writer, "game", to_json_text(part->game->name));
        write_configurations(writer, review, &part->tests);
        json_close_object(writer);
    }
    json_close_array(writer);
}

void json_print_review(FILE *out, const struct review *review)
{
    struct json_writer writer = {.out = out};
    struct messages warnings = {0};

    review_words_warnings(review, &warnings);
    json_open_object(&writer, NULL);
    json_write(&writer, "schema", json_integer(JSON_SCHEMA));
    json_write(&writer, "headline", to_json_text(review_words_headline(review).text));
    json_write(&writer, "gate",
               to_json_text(review_has_gate(review) ? wording_status(review->status) : NULL));
    json_write(&writer, "latency_kind", to_json_text(value_key(review->latency_kind)));
    write_configurations(&writer, review, &review->overall);
    json_write(&writer, "ranking", ranking_of(review, &review->overall));
    write_games(&writer, review);
    write_shared_sections(&writer, review);
    json_write_messages(&writer, "warnings", &warnings);
    if (review_is_two_sided(review))
        write_two_sides(&writer, review);
    json_close_object(&writer);
    messages_free(&warnings);
}
