#include "output/export/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "core/mark/effect.h"
#include "output/run/cause_wording.h"
#include "output/run/history_columns.h"
#include "output/run/limit_wording.h"
#include "output/wording.h"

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

json_t *to_json_whole(double value)
{
    return isfinite(value) ? json_integer((json_int_t)value) : json_null();
}

json_t *to_json_message(const struct message *message)
{
    return json_pack("{ss so}", "code", message->code, "message", to_json_text(message->text));
}

json_t *to_json_messages(const struct messages *messages)
{
    json_t *array = json_array();

    for (size_t i = 0; i < messages->count; i++)
        json_array_append_new(array, to_json_message(&messages->items[i]));
    return array;
}

json_t *to_json_finding(const struct finding *finding)
{
    json_t *object = json_object();

    json_put(object, "key", json_string(metric_key(finding->requirement.metric).text));
    json_put(object, finding->requirement.is_maximum ? "max" : "min",
             json_real(finding->requirement.limit));
    json_put(object, "measured", to_json_number(finding->measured));
    json_put(object, "result", json_string(wording_status(finding->status)));
    json_put(object, "reason", to_json_text(finding->reason));
    json_put(object, "scope", to_json_text(finding->scope));
    return object;
}

json_t *to_json_finding_tally(const struct finding_tally *tally, const char *file)
{
    json_t *object = to_json_finding(&tally->finding);

    json_put(object, "file", to_json_text(file));
    json_put(object, "runs", json_integer((json_int_t)tally->runs));
    json_put(object, "failed_runs", json_integer((json_int_t)tally->failed));
    return object;
}

json_t *to_json_gate(const struct gate_result *result)
{
    if (result->count == 0)
        return json_null();

    json_t *findings = json_array();
    for (size_t i = 0; i < result->count; i++)
        json_array_append_new(findings, to_json_finding(&result->findings[i]));
    return json_pack("{ss so so so}", "result", wording_status(result->status), "requirements",
                     findings, "coverage", to_json_number(gate_coverage(result)), "source",
                     to_json_text(result->source));
}

static json_t *lows_of(const double fps[LOW_KIND_COUNT])
{
    json_t *object = isnan(fps[0]) ? json_null() : json_object();

    for (enum low_kind kind = 0; json_is_object(object) && kind < LOW_KIND_COUNT; kind++)
        json_put(object, low_kind_names[kind], to_json_number(fps[kind]));
    return object;
}

static json_t *series_of(const struct snapshot *snapshot, const struct figures *figures)
{
    if (figures->frames == 0)
        return json_null();

    json_t *object = json_object();
    json_put(object, "frames", json_integer((json_int_t)figures->frames));
    json_put(object, "duration_s", to_json_number(figures->duration_s));
    json_put(object, "avg_fps", to_json_number(figures->avg_fps));
    json_put(object, "avg_ms", to_json_number(figures->avg_ms));
    json_put(object, "max_ms", to_json_number(figures->max_ms));
    json_put(object, "hitches", to_json_whole(figures->hitches));
    json_put(object, "hitches_per_min", to_json_number(figures->hitches_per_min));
    json_put(object, "hitch_ms_per_s", to_json_number(figures->hitch_ms_per_s));
    json_put(object, "low_1", lows_of(figures->low_fps[LOW_1]));
    json_put(object, "low_01", lows_of(figures->low_fps[LOW_01]));
    json_put(object, "smoothness_pct",
             to_json_number(figures_low_pct(figures, snapshot->display.lows)));
    json_put(object, "feel", to_json_text(feel_info[figures_feel(figures)].name));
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
            json_put(object, cause_info[kind].key,
                     json_pack("{sI sf}", "count", (json_int_t)hitches->causes[kind].count,
                               "total_ms", ns_to_ms(hitches->causes[kind].total_ns)));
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
        json_put(
            percentiles, format_short("%g", usual_percentiles[i]).text,
            to_json_number(histogram_percentile_ms(snapshot->histogram, usual_percentiles[i])));
    for (size_t i = 0, count = snapshot_slow_rates(snapshot, rates_fps); i < count; i++)
        json_put(below, format_short("%g", rates_fps[i]).text,
                 to_json_number(snapshot_share_below(snapshot, rates_fps[i])));
    json_put(object, "percentiles_ms", percentiles);
    json_put(object, "variation_ms", to_json_number(snapshot_total(snapshot)->variation_ms));
    json_put(object, "time_share_below_fps", below);
    json_put(object, "time_share_in_hitches",
             to_json_number(snapshot_total(snapshot)->hitch_share));
    json_put(object, "hitch_period_s", to_json_number(hitch_list_period_s(snapshot->hitch_list)));
    json_put(object, "bad_pacing", bad_pacing_as_json(&snapshot_total(snapshot)->bad_pacing));
    json_put(object, "worst_hitches", hitches_of(snapshot->hitches->worst, HITCHES_WORST));
    json_put(object, "causes", causes_of(snapshot->hitches));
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
        json_array_append_new(
            array,
            thread_of(total->name, load_history_share(loads, total->run_pct),
                      loads->lacks_waits ? NAN : load_history_share(loads, total->wait_pct)));
    return array;
}

static json_t *evidence_of(const struct evidence *evidence)
{
    const struct thread_shares *threads = &evidence->threads;
    const char *share_from = evidence->gpu_from_busy_time ? "busy-time" : "load";
    json_t *object = json_object();

    json_put(object, "verdict", json_string(verdict_info[evidence->verdict].key));
    json_put(object, "gpu_share", to_json_number(evidence->gpu_share));
    json_put(object, "gpu_share_from",
             to_json_text(isnan(evidence->gpu_share) ? NULL : share_from));
    json_put(object, "gpu_ceiling_fps", to_json_number(evidence->gpu_ceiling_fps));
    json_put(object, "spread", to_json_number(evidence->spread));
    json_put(object, "advice", json_string(wording_advice(evidence)));
    json_put(object, "measured", json_boolean(threads->is_probed));
    json_put(object, "thread",
             threads->name[0] != '\0' ? thread_of(threads->name, threads->run_share,
                                                  threads->lacks_waits ? NAN : threads->wait_share)
                                      : json_null());
    return object;
}

static json_t *bottleneck_of(const struct snapshot *snapshot)
{
    json_t *object = evidence_of(&snapshot->run.evidence), *shares = json_object();
    struct messages strain = {0};

    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        json_put(shares, verdict_info[verdict].key, to_json_number(snapshot->run.shares[verdict]));
    wording_limit_notes(snapshot, &strain);
    wording_strain(&snapshot->strain, &strain);
    json_put(object, "shares", shares);
    json_put(object, "notes", to_json_messages(&strain));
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

        json_put(object, "process", to_json_text(id->process));
        json_put(object, "pid", id->pid != PID_UNKNOWN ? json_integer(id->pid) : json_null());
        json_put(object, "swap_chain",
                 to_json_text(id->has_swap_chain ? format_short("0x%" PRIX64, id->swap_chain).text
                                                 : NULL));
        json_put(object, "frames", json_integer((json_int_t)log->streams[i].kept_rows));
        json_put(object, "origin", to_json_text(id->origin));
        json_put(object, "selected", json_boolean(log->streams[i].is_counted));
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
    json_put(log, "marks", marks);
    json_put(log, "last_mark", effect_of(snapshot));
    json_put(log, "recorded_with",
             json_pack("{so so}", "skip_s", limit_of(limits.skip_ns), "until_s",
                       limit_of(limits.until_ns)));
}

/* Its figures are null if the log's readings cannot be trusted. */
static json_t *reading_of(const struct snapshot *snapshot, enum value_kind kind)
{
    json_t *object = json_pack("{so so}", "mean", to_json_number(snapshot->means[kind]), "max",
                               to_json_number(snapshot_max_reading(snapshot, kind)));

    if (value_is_latency(kind)) {
        json_put(object, "median", to_json_number(snapshot_latency(snapshot, kind).median_ms));
        json_put(object, "samples",
                 json_integer((json_int_t)snapshot_latency(snapshot, kind).samples));
    }
    return object;
}

static void add_present_modes(json_t *log, const struct snapshot *snapshot)
{
    struct mode_share shares[MODE_COUNT];
    struct mode_change changes[PICTURE_CHANGES_MAX];
    json_t *object = json_object(), *array = json_array();

    for (size_t i = 0, count = snapshot_mode_shares(snapshot, shares); i < count; i++)
        json_put(object, shares[i].name, to_json_number(shares[i].share));
    for (size_t i = 0, count = snapshot_mode_changes(snapshot, changes); i < count; i++)
        json_array_append_new(array, json_pack("{sf so so}", "at_s", ns_to_s(changes[i].at_ns),
                                               "from", to_json_text(changes[i].from), "to",
                                               to_json_text(changes[i].to)));
    json_put(log, "present_mode", to_json_text(present_mode_names[snapshot->usual_mode]));
    json_put(log, "present_modes", object);
    json_put(log, "present_mode_changes", array);
}

static void add_readings(json_t *log, const struct snapshot *snapshot)
{
    json_t *sensors = json_object(), *notes = json_object();

    for (enum value_kind kind = 0; snapshot->has_frames && kind < VALUE_COUNT; kind++)
        if (readings_total(&snapshot->account->counted_sums.readings, kind).weight > 0)
            json_put(sensors, value_info[kind].key, reading_of(snapshot, kind));
    for (const struct note *note = NULL; (note = snapshot_next_note(snapshot, note)) != NULL;)
        json_put(notes, note->key, to_json_text(note->text));
    json_put(log, "generated_frames",
             snapshot->generated ? json_integer((json_int_t)snapshot->generated_rows)
                                 : json_null());
    json_put(log, "dropped_frames",
             !isnan(snapshot->dropped_share) ? json_integer((json_int_t)snapshot->dropped_rows)
                                             : json_null());
    add_present_modes(log, snapshot);
    json_put(log, "sensors", sensors);
    json_put(log, "notes", notes);
    add_recording(log, snapshot);
}

static json_t *metrics_of(const struct snapshot *snapshot)
{
    json_t *object = json_object();

    for (size_t slot = 0; slot < metric_slot_count(&snapshot->measure.percentiles); slot++) {
        const enum metric metric = metric_in_slot(&snapshot->measure.percentiles, slot);

        json_put(object, metric_key(metric).text,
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
        json_put(series, series_names[kind], series_of(snapshot, &snapshot->totals[kind]));
    wording_warnings(snapshot, &warnings);
    json_put(log, "file", to_json_text(file));
    json_put(log, "format", to_json_text(snapshot->id->format));
    json_put(log, "process", to_json_text(snapshot->id->process));
    json_put(log, "streams", streams_of(snapshot));
    json_put(log, "basis",
             to_json_text(snapshot->has_frames ? series_names[snapshot->basis] : NULL));
    json_put(log, "lows", json_string(low_kind_names[snapshot->display.lows]));
    json_put(log, "sampled", json_boolean(snapshot->sampled));
    json_put(log, "duration_s", to_json_number(snapshot->duration_s));
    json_put(log, "skipped_rows", json_integer((json_int_t)snapshot->log.damage.skipped_rows));
    json_put(log, "lost_datagrams", json_integer((json_int_t)snapshot->log.damage.lost_datagrams));
    json_put(log, "longest_pause_ms",
             snapshot->longest_pause_ms > 0 ? json_real(snapshot->longest_pause_ms) : json_null());
    json_put(log, "series", series);
    json_put(log, "pacing", snapshot_has_intervals(snapshot) ? pacing_of(snapshot) : json_null());
    json_put(log, "bottleneck", bottleneck_of(snapshot));
    json_put(log, "metrics", metrics_of(snapshot));
    json_put(log, "latency_kind", to_json_text(value_key(metric_latency_kind(snapshot))));
    json_put(log, "set_aside_s", json_real(snapshot_set_aside_s(snapshot)));
    json_put(log, "sections", sections_of(snapshot));
    json_put(log, "threads", threads_of(snapshot));
    if (snapshot->measure.keeps_hitches)
        json_put(log, "hitches",
                 snapshot_has_intervals(snapshot)
                     ? hitches_of(snapshot->hitch_list->items, snapshot->hitch_list->count)
                     : json_null());
    add_readings(log, snapshot);
    json_put(log, "warnings", to_json_messages(&warnings));
    messages_free(&warnings);
    return log;
}

json_t *to_json_live(const char *file, const struct snapshot *snapshot, enum live_state state,
                     double age_s)
{
    json_t *line = json_pack("{si ss}", "schema", JSON_SCHEMA, "state", live_state_names[state]);
    json_t *log = to_json_log(file, snapshot);

    json_put(line, "silence",
             to_json_text(state == STATE_STALE ? snapshot_silence(snapshot) : NULL));
    json_put(line, "age_s", to_json_number(round(age_s * 1000) / 1000));
    json_put(line, "current_fps",
             to_json_number(state == STATE_STALE ? NAN : snapshot->current_fps[snapshot->basis]));
    json_put(line, "current_bottleneck", evidence_of(&snapshot->present));
    json_put(line, "window", series_of(snapshot, &snapshot->window));
    json_object_update(line, log);
    json_decref(log);
    return line;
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
        to_json_whole(row->hitches), "limit",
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
               JSON_REAL_PRECISION(JSON_DIGITS) |
                   (layout == JSON_INDENTED ? JSON_INDENT(2) : JSON_COMPACT));
    fputc('\n', out);
    json_decref(value);
}
