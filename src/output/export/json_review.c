#include "output/export/json_review.h"

#include <math.h>

#include "output/compare/wording.h"
#include "output/export/json.h"

static json_t *pair(const double ends[2])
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

    json_object_set_new(object, "a", sample_with_values(test->a, &comparison->sides[0], metric));
    json_object_set_new(object, "b", sample_with_values(test->b, &comparison->sides[1], metric));
    json_object_set_new(object, "difference", to_json_number(test->difference));
    json_object_set_new(object, "change_pct", to_json_number(test->change_pct));
    json_object_set_new(object, "frame_time_change_ms",
                        to_json_number(comparison_frame_time_change_ms(comparison, slot)));
    json_object_set_new(object, "standard_error", to_json_number(test->standard_error));
    json_object_set_new(object, "score", to_json_number(test->score));
    json_object_set_new(object, "df", to_json_number(test->df));
    json_object_set_new(object, "p", to_json_number(test->p));
    json_object_set_new(object, "interval", pair(test->interval));
    json_object_set_new(object, "interval_pct", pair(test->interval_pct));
    json_object_set_new(object, "verdict", json_string(outcome_names[test->outcome]));
    json_object_set_new(object, "runs_needed", to_json_whole(test->runs_needed));
    json_object_set_new(object, "gate",
                        to_json_text(comparison->terms->gates[slot]
                                         ? wording_status(comparison->contrast.gate_statuses[slot])
                                         : NULL));
    return object;
}

static json_t *side_of(const struct side *side)
{
    json_t *logs = json_array();
    double share = 0;

    for (size_t i = 0; i < side->runs.count; i++)
        json_array_append_new(logs,
                              to_json_log(side->runs.items[i].name, &side->runs.items[i].snapshot));
    return json_pack("{so ss so}", "name", to_json_text(side->name), "bottleneck",
                     verdict_info[side_verdict(side, &share)].key, "logs", logs);
}

static void add_two_sides(json_t *root, const struct review *review)
{
    const struct comparison two = review_two_sides(review, &review->overall);
    json_t *metrics = json_object();

    for (size_t slot = 0; slot < terms_slot_count(two.terms); slot++)
        if (review_has_slot(review, &review->overall, slot))
            json_object_set_new(metrics, metric_key(terms_metric(two.terms, slot)).text,
                                metric_of(&two, slot));
    json_object_set_new(root, "diagnosis", to_json_text(review_words_diagnosis(review).text));
    json_object_set_new(root, "metrics", metrics);
    json_object_set_new(
        root, "sides",
        json_pack("{so so}", "a", side_of(&two.sides[0]), "b", side_of(&two.sides[1])));
}

static json_t *figure_of(const struct standing *standing, size_t slot, bool is_baseline,
                         bool is_gated)
{
    const struct welch_test *test = &standing->contrast.tests[slot];

    return json_pack("{so sI so so so so so so}", "mean", to_json_number(test->b.mean), "runs",
                     (json_int_t)test->b.runs, "change_pct",
                     to_json_number(is_baseline ? NAN : test->change_pct), "interval_pct",
                     is_baseline ? json_null() : pair(test->interval_pct), "p",
                     to_json_number(standing->corrected_p[slot]), "uncorrected_p",
                     to_json_number(is_baseline ? NAN : test->p), "verdict",
                     to_json_text(is_baseline ? NULL : outcome_names[test->outcome]), "gate",
                     to_json_text(is_gated && !is_baseline
                                      ? wording_status(standing->contrast.gate_statuses[slot])
                                      : NULL));
}

static json_t *configurations_of(const struct review *review, const struct review_game *game)
{
    const bool is_overall = game == &review->overall;
    json_t *array = json_array();

    for (size_t i = 0; i < review->names.count; i++) {
        const struct standing *standing = &game->standings[i];

        if (!is_overall && !standing_has_runs(standing))
            continue;

        json_t *metrics = json_object(), *files = json_array();
        for (size_t slot = 0; slot < terms_slot_count(&review->terms); slot++)
            if (metric_row(terms_metric(&review->terms, slot))->is_compared)
                json_object_set_new(metrics, metric_key(terms_metric(&review->terms, slot)).text,
                                    figure_of(standing, slot, i == review->baseline,
                                              is_overall && review->terms.gates[slot]));
        for (size_t k = 0; k < standing->side.runs.count; k++)
            json_array_append_new(files, to_json_text(standing->side.runs.items[k].name));
        json_array_append_new(array,
                              json_pack("{so sb so so}", "name",
                                        to_json_text(review->names.items[i]), "baseline",
                                        i == review->baseline, "metrics", metrics, "files", files));
    }
    return array;
}

json_t *to_json_review(const struct review *review)
{
    json_t *games = json_array();
    struct messages warnings = {0};

    review_words_warnings(review, &warnings);
    for (const struct review_game *game = review->games; game < review->games + review->game_count;
         game++)
        json_array_append_new(games, json_pack("{so sb so}", "name", to_json_text(game->name),
                                               "shared", game->is_shared, "configurations",
                                               configurations_of(review, game)));

    json_t *root = json_pack(
        "{si so so so so so so}", "schema", JSON_SCHEMA, "headline",
        to_json_text(review_words_headline(review).text), "gate",
        to_json_text(isnan(review->terms.allowed_pct) ? NULL : wording_status(review->status)),
        "latency_kind", to_json_text(value_key(review->latency_kind)), "configurations",
        configurations_of(review, &review->overall), "games", games, "warnings",
        to_json_messages(&warnings));
    if (review_is_two_sided(review))
        add_two_sides(root, review);
    messages_free(&warnings);
    return root;
}
