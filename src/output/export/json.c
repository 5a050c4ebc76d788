#include "output/export/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "core/mark/effect.h"
#include "output/compare/wording.h"
#include "output/run/cause_wording.h"
#include "output/run/history_columns.h"
#include "output/run/limit_wording.h"
#include "output/wording.h"

#define SIGNIFICANT_DIGITS 12

json_t *to_json_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *to_json_text(const char *text)
{
    char clean[8192];

    if (text == NULL || text[0] == '\0')
        return json_null();
    text_clean(clean, sizeof clean, span_of(text));
    return json_string(clean);
}

static json_t *whole_of(double value)
{
    return isfinite(value) ? json_integer((json_int_t)value) : json_null();
}

static void set(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, value);
}

json_t *to_json_messages(const struct messages *messages)
{
    json_t *array = json_array();

    for (size_t i = 0; i < messages->count; i++)
        json_array_append_new(array, json_pack("{ss so}", "code", messages->items[i].code,
                                               "message", to_json_text(messages->items[i].text)));
    return array;
}

json_t *to_json_gate(const struct gate_result *result)
{
    if (result->count == 0)
        return json_null();

    json_t *findings = json_array();
    for (const struct finding *finding = result->findings;
         finding < result->findings + result->count; finding++) {
        json_t *object = json_object();

        set(object, "key", json_string(metric_key(finding->requirement.metric).text));
        set(object, finding->requirement.is_maximum ? "max" : "min",
            json_real(finding->requirement.limit));
        set(object, "measured", to_json_number(finding->measured));
        set(object, "result", json_string(wording_status(finding->status)));
        set(object, "reason", to_json_text(finding->reason));
        set(object, "scope", to_json_text(finding->scope));
        json_array_append_new(findings, object);
    }
    return json_pack("{ss so so so}", "result", wording_status(result->status), "requirements",
                     findings, "coverage", to_json_number(gate_coverage(result)), "source",
                     to_json_text(result->source));
}

static json_t *lows_of(const double fps[LOW_KIND_COUNT])
{
    json_t *object = isnan(fps[0]) ? json_null() : json_object();

    for (enum low_kind kind = 0; json_is_object(object) && kind < LOW_KIND_COUNT; kind++)
        set(object, low_kind_names[kind], to_json_number(fps[kind]));
    return object;
}

static json_t *series_of(const struct snapshot *snapshot, const struct figures *figures)
{
    if (figures->frames == 0)
        return json_null();

    json_t *object = json_object();
    set(object, "frames", json_integer((json_int_t)figures->frames));
    set(object, "duration_s", to_json_number(figures->duration_s));
    set(object, "avg_fps", to_json_number(figures->avg_fps));
    set(object, "avg_ms", to_json_number(figures->avg_ms));
    set(object, "max_ms", to_json_number(figures->max_ms));
    set(object, "hitches", whole_of(figures->hitches));
    set(object, "hitches_per_min", to_json_number(figures->hitches_per_min));
    set(object, "hitch_ms_per_s", to_json_number(figures->hitch_ms_per_s));
    set(object, "low_1", lows_of(figures->low_fps[LOW_1]));
    set(object, "low_01", lows_of(figures->low_fps[LOW_01]));
    set(object, "smoothness_pct", to_json_number(figures_low_pct(figures, snapshot->display.lows)));
    set(object, "feel", to_json_text(feel_info[figures_feel(figures)].name));
    return object;
}

static json_t *cause_of(const struct cause *cause)
{
    if (cause->kind == CAUSE_NOT_PROBED)
        return json_null();
    return json_pack("{ss so so}", "kind", cause_info[cause->kind].key, "name",
                     to_json_text(cause->name), "evidence",
                     to_json_text(wording_clues(cause).text));
}

/* So many, or up to the first that has no frames. */
static json_t *hitches_of(const struct hitch *hitches, size_t count)
{
    json_t *array = json_array();

    for (size_t i = 0; i < count && hitches[i].frames > 0; i++) {
        const struct hitch *hitch = &hitches[i];

        json_array_append_new(
            array,
            json_pack("{sf sf sI ss? so}", "at_s", ns_to_s(hitch->start_ns), "length_ms",
                      ns_to_ms(hitch->length_ns), "frames", (json_int_t)hitch->frames, "side",
                      processor_keys[hitch->slow_processor], "cause", cause_of(&hitch->cause)));
    }
    return array;
}

/* Only the kinds that have hitches. */
static json_t *causes_of(const struct hitches *hitches)
{
    json_t *object = json_object();

    for (enum cause_kind kind = CAUSE_FIRST; kind < CAUSE_COUNT; kind++)
        if (hitches->causes[kind].count > 0)
            set(object, cause_info[kind].key,
                json_pack("{sI sf}", "count", (json_int_t)hitches->causes[kind].count, "total_ms",
                          ns_to_ms(hitches->causes[kind].total_ns)));
    return object;
}

static json_t *bad_pacing_as_json(const struct bad_pacing *pacing)
{
    if (!bad_pacing_is_seen(pacing))
        return json_null();
    return json_pack("{sf sf sf}", "early_share", pacing->early_share, "late_share",
                     pacing->late_share, "refresh_hz", pacing->refresh_hz);
}

static json_t *pacing_of(const struct snapshot *snapshot)
{
    json_t *object = json_object(), *percentiles = json_object(), *below = json_object();
    double rates_fps[SLOW_RATES_MAX];

    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        set(percentiles, format_short("%g", usual_percentiles[i]).text,
            to_json_number(histogram_percentile_ms(snapshot->histogram, usual_percentiles[i])));
    for (size_t i = 0, count = snapshot_slow_rates(snapshot, rates_fps); i < count; i++)
        set(below, format_short("%g", rates_fps[i]).text,
            to_json_number(snapshot_share_below(snapshot, rates_fps[i])));
    set(object, "percentiles_ms", percentiles);
    set(object, "variation_ms", to_json_number(snapshot_total(snapshot)->variation_ms));
    set(object, "time_share_below_fps", below);
    set(object, "time_share_in_hitches", to_json_number(snapshot_total(snapshot)->hitch_share));
    set(object, "hitch_period_s", to_json_number(hitch_list_period_s(snapshot->hitch_list)));
    set(object, "bad_pacing", bad_pacing_as_json(&snapshot_total(snapshot)->bad_pacing));
    set(object, "worst_hitches", hitches_of(snapshot->hitches->worst, HITCHES_WORST));
    set(object, "causes", causes_of(snapshot->hitches));
    return object;
}

static json_t *thread_of(const char *name, double run_share, double wait_share)
{
    return json_pack("{so so so}", "name", to_json_text(name), "busy_share",
                     to_json_number(run_share), "waiting_share", to_json_number(wait_share));
}

/* The mean loads over the run; null if the game was not probed. */
static json_t *threads_of(const struct snapshot *snapshot)
{
    const struct load_history *loads = snapshot->loads;

    if (loads == NULL || loads->counted == 0)
        return json_null();

    json_t *array = json_array();
    for (const struct task_total *total = loads->threads;
         total < loads->threads + LOAD_NAMES_KEPT && total->run_pct > 0; total++)
        json_array_append_new(array,
                              thread_of(total->name, load_history_share(loads, total->run_pct),
                                        load_history_share(loads, total->wait_pct)));
    return array;
}

static json_t *evidence_of(const struct evidence *evidence)
{
    const struct thread_shares *threads = &evidence->threads;
    const char *share_from = evidence->gpu_from_busy_time ? "busy-time" : "load";
    json_t *object = json_object();

    set(object, "verdict", json_string(verdict_info[evidence->verdict].key));
    set(object, "gpu_share", to_json_number(evidence->gpu_share));
    set(object, "gpu_share_from", to_json_text(isnan(evidence->gpu_share) ? NULL : share_from));
    set(object, "gpu_ceiling_fps", to_json_number(evidence->gpu_ceiling_fps));
    set(object, "spread", to_json_number(evidence->spread));
    set(object, "advice", json_string(wording_advice(evidence)));
    set(object, "measured", json_boolean(threads->is_probed));
    set(object, "thread",
        threads->name[0] != '\0' ? thread_of(threads->name, threads->run_share, threads->wait_share)
                                 : json_null());
    return object;
}

static json_t *bottleneck_of(const struct snapshot *snapshot)
{
    json_t *object = evidence_of(&snapshot->run.evidence), *shares = json_object();
    struct messages strain = {0};

    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        set(shares, verdict_info[verdict].key, to_json_number(snapshot->run.shares[verdict]));
    wording_limit_notes(snapshot, &strain);
    wording_strain(&snapshot->strain, &strain);
    set(object, "shares", shares);
    set(object, "notes", to_json_messages(&strain));
    messages_free(&strain);
    return object;
}

static json_t *streams_of(const struct snapshot *snapshot)
{
    const struct log_summary *log = &snapshot->log;
    json_t *array = json_array();

    for (size_t i = 0; i < log->stream_count; i++) {
        const struct stream_id *id = log->streams[i].id;
        json_t *object = json_object();

        set(object, "process", to_json_text(id->process));
        set(object, "pid", id->pid != PID_UNKNOWN ? json_integer(id->pid) : json_null());
        set(object, "swap_chain",
            to_json_text(id->has_swap_chain ? format_short("0x%" PRIX64, id->swap_chain).text
                                            : NULL));
        set(object, "frames", json_integer((json_int_t)log->streams[i].kept_rows));
        set(object, "origin", to_json_text(id->origin));
        set(object, "selected", json_boolean(log->streams[i].is_counted));
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *limit_of(int64_t limit_ns)
{
    return limit_ns > 0 ? json_real(ns_to_s(limit_ns)) : json_null();
}

static json_t *effect_side_of(const struct effect_side *side)
{
    if (isnan(side->avg_fps))
        return json_null();
    return json_pack("{sf sf sf so so so so ss si}", "from_s", ns_to_s(side->from_ns), "to_s",
                     ns_to_s(side->to_ns), "duration_s", side->length_s, "avg_fps",
                     to_json_number(side->avg_fps), "low_1", to_json_number(side->low_1_fps),
                     "hitch_ms_per_s", to_json_number(side->hitch_ms_per_s), "swing_pct",
                     to_json_number(side->swing_pct), "limit", verdict_info[side->limit].key,
                     "stalls_left_out", (int)side->stalls);
}

static json_t *effect_of(const struct snapshot *snapshot)
{
    struct mark_effect effect;

    if (!mark_effect_of(snapshot, &effect))
        return json_null();
    return json_pack("{sf so ss so so}", "at_s", ns_to_s(effect.mark_ns), "name",
                     to_json_text(effect.name), "outcome", effect_outcome_keys[effect.outcome],
                     "before", effect_side_of(&effect.before), "since",
                     effect_side_of(&effect.since));
}

/* What only a recording or a live session has. */
static void add_recording(json_t *log, const struct snapshot *snapshot)
{
    const struct time_limits limits = snapshot->log.recorded_limits;
    json_t *marks = json_array();

    for (const struct mark *mark = NULL; (mark = snapshot_next_mark(snapshot, mark)) != NULL;)
        json_array_append_new(marks, json_pack("{sf}", "at_s", ns_to_s(mark->at_ns)));
    set(log, "marks", marks);
    set(log, "last_mark", effect_of(snapshot));
    set(log, "recorded_with",
        json_pack("{so so}", "skip_s", limit_of(limits.skip_ns), "until_s",
                  limit_of(limits.until_ns)));
}

/* Its figures are null if the log's readings cannot be trusted. */
static json_t *reading_of(const struct snapshot *snapshot, enum value_kind kind)
{
    json_t *object = json_pack("{so so}", "mean", to_json_number(snapshot->means[kind]), "max",
                               to_json_number(snapshot_max_reading(snapshot, kind)));

    if (value_is_latency(kind)) {
        set(object, "median", to_json_number(snapshot_latency(snapshot, kind).median_ms));
        set(object, "samples", json_integer((json_int_t)snapshot_latency(snapshot, kind).samples));
    }
    return object;
}

static void add_present_modes(json_t *log, const struct snapshot *snapshot)
{
    struct mode_share shares[MODE_COUNT];
    struct mode_change changes[PICTURE_CHANGES_MAX];
    json_t *object = json_object(), *array = json_array();

    for (size_t i = 0, count = snapshot_mode_shares(snapshot, shares); i < count; i++)
        set(object, shares[i].name, to_json_number(shares[i].share));
    for (size_t i = 0, count = snapshot_mode_changes(snapshot, changes); i < count; i++)
        json_array_append_new(array, json_pack("{sf so so}", "at_s", ns_to_s(changes[i].at_ns),
                                               "from", to_json_text(changes[i].from), "to",
                                               to_json_text(changes[i].to)));
    set(log, "present_mode", to_json_text(present_mode_names[snapshot->usual_mode]));
    set(log, "present_modes", object);
    set(log, "present_mode_changes", array);
}

static void add_readings(json_t *log, const struct snapshot *snapshot)
{
    json_t *sensors = json_object(), *notes = json_object();

    for (enum value_kind kind = 0; snapshot->has_frames && kind < VALUE_COUNT; kind++)
        if (readings_total(&snapshot->account->counted_sums.readings, kind).weight > 0)
            set(sensors, value_info[kind].key, reading_of(snapshot, kind));
    for (const struct note *note = NULL; (note = snapshot_next_note(snapshot, note)) != NULL;)
        set(notes, note->key, to_json_text(note->text));
    set(log, "generated_frames",
        snapshot->generated ? json_integer((json_int_t)snapshot->generated_rows) : json_null());
    set(log, "dropped_frames",
        !isnan(snapshot->dropped_share) ? json_integer((json_int_t)snapshot->dropped_rows)
                                        : json_null());
    add_present_modes(log, snapshot);
    set(log, "sensors", sensors);
    set(log, "notes", notes);
    add_recording(log, snapshot);
}

static json_t *metrics_of(const struct snapshot *snapshot)
{
    json_t *object = json_object();

    for (size_t slot = 0; slot < metric_slot_count(&snapshot->measure.percentiles); slot++) {
        const enum metric metric = metric_in_slot(&snapshot->measure.percentiles, slot);

        set(object, metric_key(metric).text,
            to_json_number(snapshot->has_frames ? metric_value(snapshot, metric) : NAN));
    }
    return object;
}

static json_t *sections_of(const struct snapshot *snapshot)
{
    json_t *array = json_array();

    for (size_t i = 0; i < snapshot_section_count(snapshot); i++) {
        const struct section *section = account_section(snapshot->account, i);
        const struct snapshot own = snapshot_of_section(snapshot, i);

        json_array_append_new(
            array,
            json_pack("{sI so ss sf sf sb so ss}", "number", (json_int_t)section->number, "name",
                      to_json_text(section->name), "kind", section_kind_info[section->kind].key,
                      "from_s", ns_to_s(section->from_ns), "to_s", ns_to_s(section->to_ns),
                      "counted", section_counts(section), "metrics", metrics_of(&own), "limit",
                      verdict_info[own.run.evidence.verdict].key));
    }
    return array;
}

json_t *to_json_log(const char *file, const struct snapshot *snapshot)
{
    json_t *log = json_object(), *series = json_object();
    struct messages warnings = {0};

    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        set(series, series_names[kind], series_of(snapshot, &snapshot->totals[kind]));
    wording_warnings(snapshot, &warnings);
    set(log, "file", to_json_text(file));
    set(log, "format", to_json_text(snapshot->id->format));
    set(log, "process", to_json_text(snapshot->id->process));
    set(log, "streams", streams_of(snapshot));
    set(log, "basis", to_json_text(snapshot->has_frames ? series_names[snapshot->basis] : NULL));
    set(log, "lows", json_string(low_kind_names[snapshot->display.lows]));
    set(log, "sampled", json_boolean(snapshot->sampled));
    set(log, "duration_s", to_json_number(snapshot->duration_s));
    set(log, "skipped_rows", json_integer((json_int_t)snapshot->log.damage.skipped_rows));
    set(log, "lost_datagrams", json_integer((json_int_t)snapshot->log.damage.lost_datagrams));
    set(log, "series", series);
    set(log, "pacing", snapshot_has_intervals(snapshot) ? pacing_of(snapshot) : json_null());
    set(log, "bottleneck", bottleneck_of(snapshot));
    set(log, "metrics", metrics_of(snapshot));
    set(log, "latency_kind", to_json_text(value_key(metric_latency_kind(snapshot))));
    set(log, "set_aside_s", json_real(snapshot_set_aside_s(snapshot)));
    set(log, "sections", sections_of(snapshot));
    set(log, "threads", threads_of(snapshot));
    if (snapshot->measure.keeps_hitches)
        set(log, "hitches",
            snapshot_has_intervals(snapshot)
                ? hitches_of(snapshot->hitch_list->items, snapshot->hitch_list->count)
                : json_null());
    add_readings(log, snapshot);
    set(log, "warnings", to_json_messages(&warnings));
    messages_free(&warnings);
    return log;
}

json_t *to_json_live(const char *file, const struct snapshot *snapshot, enum live_state state,
                     double age_s)
{
    json_t *line = json_pack("{si ss}", "schema", JSON_SCHEMA, "state", live_state_names[state]);
    json_t *log = to_json_log(file, snapshot);

    set(line, "silence", to_json_text(state == STATE_STALE ? snapshot_silence(snapshot) : NULL));
    set(line, "age_s", to_json_number(round(age_s * 1000) / 1000));
    set(line, "current_fps",
        to_json_number(state == STATE_STALE ? NAN : snapshot->current_fps[snapshot->basis]));
    set(line, "current_bottleneck", evidence_of(&snapshot->present));
    set(line, "window", series_of(snapshot, &snapshot->window));
    json_object_update(line, log);
    json_decref(log);
    return line;
}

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

    set(object, "a", sample_with_values(test->a, &comparison->sides[0], metric));
    set(object, "b", sample_with_values(test->b, &comparison->sides[1], metric));
    set(object, "difference", to_json_number(test->difference));
    set(object, "change_pct", to_json_number(test->change_pct));
    set(object, "frame_time_change_ms",
        to_json_number(comparison_frame_time_change_ms(comparison, slot)));
    set(object, "standard_error", to_json_number(test->standard_error));
    set(object, "score", to_json_number(test->score));
    set(object, "df", to_json_number(test->df));
    set(object, "p", to_json_number(test->p));
    set(object, "interval", interval_of(test->interval));
    set(object, "interval_pct", interval_of(test->interval_pct));
    set(object, "verdict", json_string(outcome_names[test->outcome]));
    set(object, "runs_needed", whole_of(test->runs_needed));
    set(object, "gate",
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
            set(metrics, metric_key(terms_metric(two.terms, slot)).text, metric_of(&two, slot));
    set(root, "diagnosis", to_json_text(review_words_diagnosis(review).text));
    set(root, "metrics", metrics);
    set(root, "sides",
        json_pack("{so so}", "a", side_of(&two.sides[0]), "b", side_of(&two.sides[1])));
}

static json_t *standing_of(const struct review *review, const struct review_game *game,
                           size_t configuration, size_t slot)
{
    const struct standing *standing = &game->standings[configuration];
    const struct welch_test *test = &standing->contrast.tests[slot];
    const bool is_tested = configuration != review->baseline;
    const bool is_gated = is_tested && game == &review->overall && review->terms.gates[slot];
    json_t *object = json_object();

    set(object, "mean", to_json_number(test->b.mean));
    set(object, "runs", json_integer((json_int_t)test->b.runs));
    set(object, "change_pct", to_json_number(test->change_pct));
    set(object, "interval_pct", interval_of(test->interval_pct));
    set(object, "p", to_json_number(standing->corrected_p[slot]));
    set(object, "uncorrected_p", to_json_number(test->p));
    set(object, "verdict", to_json_text(is_tested ? outcome_names[test->outcome] : NULL));
    set(object, "gate",
        to_json_text(is_gated ? wording_status(standing->contrast.gate_statuses[slot]) : NULL));
    return object;
}

static json_t *times_by_cause(const struct run_list *runs)
{
    if (isnan(run_list_cause_ms_per_s(runs, CAUSE_FIRST)))
        return json_null();

    json_t *object = json_object();
    for (enum cause_kind kind = CAUSE_FIRST; kind < CAUSE_COUNT; kind++)
        set(object, cause_info[kind].key, to_json_number(run_list_cause_ms_per_s(runs, kind)));
    return object;
}

static json_t *configurations_of(const struct review *review, const struct review_game *game)
{
    json_t *array = json_array();

    for (size_t i = 0; i < review->names.count; i++) {
        const struct standing *standing = &game->standings[i];

        if (game != &review->overall && !standing_has_runs(standing))
            continue;

        json_t *metrics = json_object(), *files = json_array();
        for (size_t slot = 0; slot < terms_slot_count(&review->terms); slot++)
            if (metric_row(terms_metric(&review->terms, slot))->is_compared)
                set(metrics, metric_key(terms_metric(&review->terms, slot)).text,
                    standing_of(review, game, i, slot));
        for (size_t k = 0; k < standing->side.runs.count; k++)
            json_array_append_new(files, to_json_text(standing->side.runs.items[k].name));
        json_array_append_new(
            array, json_pack("{so sb so so so}", "name", to_json_text(review->names.items[i]),
                             "baseline", i == review->baseline, "metrics", metrics, "files", files,
                             "hitch_ms_per_s_by_cause", times_by_cause(&standing->side.runs)));
    }
    return array;
}

static json_t *shared_sections_of(const struct review *review)
{
    json_t *array = json_array();

    for (const struct review_part *part = review->parts; part < review->parts + review->part_count;
         part++)
        if (part->game != NULL)
            json_array_append_new(array, json_pack("{so so so}", "name",
                                                   to_json_text(part->tests.name), "game",
                                                   to_json_text(part->game->name), "configurations",
                                                   configurations_of(review, &part->tests)));
    return array;
}

json_t *to_json_review(const struct review *review)
{
    const bool has_gate = !isnan(review->terms.allowed_pct);
    json_t *root = json_pack("{si}", "schema", JSON_SCHEMA), *games = json_array();
    struct messages warnings = {0};

    review_words_warnings(review, &warnings);
    for (const struct review_game *game = review->games; game < review->games + review->game_count;
         game++)
        json_array_append_new(games, json_pack("{so sb so}", "name", to_json_text(game->name),
                                               "shared", game->is_shared, "configurations",
                                               configurations_of(review, game)));
    set(root, "headline", to_json_text(review_words_headline(review).text));
    set(root, "gate", to_json_text(has_gate ? wording_status(review->status) : NULL));
    set(root, "latency_kind", to_json_text(value_key(review->latency_kind)));
    set(root, "configurations", configurations_of(review, &review->overall));
    set(root, "games", games);
    set(root, "sections", shared_sections_of(review));
    set(root, "warnings", to_json_messages(&warnings));
    if (review_is_two_sided(review))
        add_two_sides(root, review);
    messages_free(&warnings);
    return root;
}

/* RFC 3339, whose offset has a colon in it. */
json_t *to_json_date(int64_t date_s)
{
    const struct short_text offset = format_date(date_s, "%z");

    return strlen(offset.text) < 3
               ? json_null()
               : json_sprintf("%s%.3s:%s", format_date(date_s, "%Y-%m-%dT%H:%M:%S").text,
                              offset.text, offset.text + 3);
}

static json_t *row_as_json(const struct history_row *row)
{
    static const char *const date_sources[] = {
        [DATE_OF_NAME] = "name", [DATE_OF_FILE] = "file", [DATE_OF_LAUNCH] = "launch"};
    struct short_text space;

    return json_pack(
        "{s:o, s:o, s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:s?, s:b, s:o, s:b}", "id",
        to_json_text(history_cell(row, HISTORY_NUMBER, &space)), "path", to_json_text(row->path),
        "started", to_json_date(row->date_s), "started_from", date_sources[row->date_source],
        "process", to_json_text(row->process), "duration_s", to_json_number(row->duration_s),
        "avg_fps", to_json_number(row->avg_fps), "low_1", to_json_number(row->low_1_fps), "hitches",
        whole_of(row->hitches), "limit",
        row->state == HISTORY_READ ? verdict_info[row->limit].key : NULL, "sampled",
        row->is_sampled, "error", to_json_text(row->reason), "protected", row->is_protected);
}

json_t *to_json_history(const struct history *history)
{
    size_t count = 0;
    size_t *places = history_arrange(history, HISTORY_NEWEST_FIRST, "", &count);
    json_t *runs = json_array();

    for (size_t i = 0; i < count; i++)
        json_array_append_new(runs, row_as_json(&history->rows[places[i]]));
    free(places);
    return json_pack("{s:i, s:o}", "schema", JSON_SCHEMA, "runs", runs);
}

void json_print(FILE *out, json_t *value, enum json_layout layout)
{
    json_dumpf(value, out,
               JSON_REAL_PRECISION(SIGNIFICANT_DIGITS) |
                   (layout == JSON_INDENTED ? JSON_INDENT(2) : JSON_COMPACT));
    fputc('\n', out);
    json_decref(value);
}
