#include "output/export/json_trend.h"

#include <math.h>
#include <stdlib.h>

#include "compare/trend_notes.h"
#include "output/trend/wording.h"

static json_t *name_of(const struct trend *trend, size_t build)
{
    return to_json_text(trend->builds.items[build].name);
}

static void set_metric(json_t *object, const struct trend *trend, size_t slot, json_t *value)
{
    json_put(object, metric_key(terms_metric(&trend->terms, slot)).text, value);
}

static json_t *metrics_of(const struct trend *trend, const double *values)
{
    json_t *object = json_object();

    for (size_t slot = 0; slot < terms_slot_count(&trend->terms); slot++)
        set_metric(object, trend, slot, to_json_number(values[slot]));
    return object;
}

/* One build over the games that it has. */
struct summary {
    double sums[METRIC_SLOTS_MAX]; /* of logarithms, unless the metric can be zero */
    size_t games, runs;
    bool is_outlier;
};

static bool is_geometric(const struct trend *trend, size_t slot)
{
    const enum metric metric = terms_metric(&trend->terms, slot);

    return !metric_row(metric)->can_be_zero && metric != METRIC_HITCHES;
}

static void add_to_summaries(const struct trend *trend, const struct trend_series *series,
                             struct summary *summaries)
{
    for (size_t i = 0; i < series->count; i++) {
        const struct point *point = &series->points[i];
        struct summary *summary = &summaries[point->build];

        summary->games++;
        summary->runs += point->runs;
        summary->is_outlier |= series->tracks->levels.is_outlier[i];
        for (size_t slot = 0; slot < terms_slot_count(&trend->terms); slot++)
            summary->sums[slot] +=
                is_geometric(trend, slot) ? log(point->values[slot]) : point->values[slot];
    }
}

static json_t *build_of(const struct trend *trend, size_t index, const struct summary *summary)
{
    const struct build *build = &trend->builds.items[index];
    const struct build_run *first = build_first_run(build);
    json_t *notes = json_object(), *files = json_array();
    double values[METRIC_SLOTS_MAX] = {0};

    for (size_t slot = 0; slot < terms_slot_count(&trend->terms); slot++) {
        const double mean = summary->games > 0 ? summary->sums[slot] / (double)summary->games : NAN;

        values[slot] = is_geometric(trend, slot) ? exp(mean) : mean;
    }
    for (size_t i = 0; first != NULL && i < first->notes.count; i += 2)
        json_put(notes, first->notes.items[i], to_json_text(first->notes.items[i + 1]));
    for (size_t i = 0; i < build->run_count; i++)
        json_array_append_new(files, to_json_text(build->runs[i].file));
    return json_pack("{so so sI sI so so sb so}", "name", name_of(trend, index), "date",
                     build->date_s > 0 && first != NULL ? to_json_date(build->date_s) : json_null(),
                     "runs", (json_int_t)summary->runs, "games", (json_int_t)summary->games,
                     "notes", notes, "metrics", metrics_of(trend, values), "outlier",
                     summary->is_outlier, "files", files);
}

static void write_builds(struct json_writer *writer, const struct trend *trend)
{
    struct summary *summaries = memory_new(trend->builds.count, sizeof *summaries);

    for (size_t i = 0; i < trend->series_count; i++)
        if (trend->series[i].kind == FRAMES_COUNTED)
            add_to_summaries(trend, &trend->series[i], summaries);
    json_open_array(writer, "builds");
    for (size_t i = 0; i < trend->builds.count; i++)
        json_write(writer, NULL, build_of(trend, i, &summaries[i]));
    json_close_array(writer);
    free(summaries);
}

static void add_place(json_t *object, const struct trend_series *series)
{
    json_put(object, "game", to_json_text(series->game));
    json_put(object, "section", to_json_text(series->section));
}

static json_t *change_of(const struct trend *trend, struct step step)
{
    const struct level *level = step_level(step);
    struct note_change changes[NOTE_CHANGES_MAX];
    json_t *notes = json_object();

    for (size_t i = 0, count = step_find_notes(trend, step, changes); i < count; i++)
        if (changes[i].build == step_point(step)->build)
            json_put(
                notes, changes[i].key,
                json_pack("[oo]", to_json_text(changes[i].before), to_json_text(changes[i].after)));

    json_t *object = json_pack(
        "{so ss so so ss so so so}", "build", name_of(trend, step_point(step)->build), "metric",
        metric_key(terms_metric(&trend->terms, step.track->slot)).text, "change_pct",
        to_json_number(step_change_pct(step)), "p", to_json_number(level->p), "verdict",
        outcome_names[step_is_worse(step) ? OUTCOME_WORSE : OUTCOME_BETTER], "notes", notes,
        "before", to_json_number(level[-1].median), "after", to_json_number(level->median));
    add_place(object, step.series);
    return object;
}

/* Oldest first, as the builds are. Within one build the average comes first. */
static json_t *changes_of(const struct trend *trend)
{
    size_t count = 0, place = 0;
    struct step *steps = trend_steps(trend, &count);
    json_t *array = json_array();

    for (size_t i = 0; i < count; i++) {
        place =
            i > 0 && step_point(steps[i])->build == step_point(steps[i - 1])->build ? place + 1 : 0;
        json_array_insert_new(array, place, change_of(trend, steps[i]));
    }
    free(steps);
    return array;
}

/* Keep the greater of what is there and of a series' own. */
static void add_noise(json_t *object, const struct trend *trend, const struct trend_series *series)
{
    for (const struct track *track = series->tracks; track < series->tracks + series->track_count;
         track++) {
        const json_t *known =
            json_object_get(object, metric_key(terms_metric(&trend->terms, track->slot)).text);
        const double noise_pct =
            track->count >= HISTORY_LEAST_BUILDS ? track_noise_pct(track) : NAN;

        set_metric(
            object, trend, track->slot,
            to_json_number(fmax(noise_pct, json_is_real(known) ? json_real_value(known) : NAN)));
    }
}

static json_t *levels_of(const struct trend *trend, const struct trend_series *series)
{
    json_t *levels = json_object();

    for (const struct track *track = series->tracks; track < series->tracks + series->track_count;
         track++) {
        json_t *own = json_array();

        for (const struct level *level = track->levels.items;
             level < track->levels.items + track->levels.count; level++)
            json_array_append_new(own, json_pack("{so so}", "build",
                                                 name_of(trend, track->points[level->first]->build),
                                                 "median", to_json_number(level->median)));
        set_metric(levels, trend, track->slot, own);
    }
    return levels;
}

static void write_series(struct json_writer *writer, const struct trend *trend,
                         const struct trend_series *series)
{
    json_t *noise = json_object();

    add_noise(noise, trend, series);
    json_open_object(writer, NULL);
    json_write(writer, "game", to_json_text(series->game));
    json_write(writer, "section", to_json_text(series->section));
    json_open_array(writer, "builds");
    for (size_t i = 0; i < series->count; i++)
        json_write(writer, NULL,
                   json_pack("{so sI so sb}", "name", name_of(trend, series->points[i].build),
                             "runs", (json_int_t)series->points[i].runs, "metrics",
                             metrics_of(trend, series->points[i].values), "outlier",
                             series->tracks->levels.is_outlier[i]));
    json_close_array(writer);
    json_write(writer, "levels", levels_of(trend, series));
    json_write(writer, "noise_pct", noise);
    json_close_object(writer);
}

static json_t *requirement_of(const struct trend *trend, const struct trend_finding *finding)
{
    const double level = isnan(finding->value) ? NAN : finding->check.level.median;
    json_t *object =
        finding->is_limit
            ? to_json_finding_tally(&finding->worst, finding->file)
            : json_pack(
                  "{ss sf so so so ss so so}", "key",
                  metric_key(terms_metric(&trend->terms, finding->slot)).text, "worse_pct",
                  trend->terms.allowed_pct, "measured", to_json_number(finding->value), "level",
                  to_json_number(level), "change_pct",
                  to_json_number(change_pct_of(level, finding->value)), "result",
                  wording_status(finding->status), "reason", to_json_text(finding->reason), "scope",
                  to_json_text(finding->series->kind == FRAMES_EVERY ? "on every frame" : NULL));

    json_put(object, "build", name_of(trend, finding->build));
    add_place(object, finding->series);
    return object;
}

void json_print_trend(FILE *out, const struct trend *trend)
{
    struct json_writer writer = {.out = out};
    json_t *noise = json_object(), *requirements = json_array();

    for (size_t i = 0; i < trend->series_count; i++)
        if (trend->series[i].kind == FRAMES_COUNTED)
            add_noise(noise, trend, &trend->series[i]);
    for (size_t i = 0; i < trend->finding_count; i++)
        if (!trend->findings[i].is_advice)
            json_array_append_new(requirements, requirement_of(trend, &trend->findings[i]));
    json_open_object(&writer, NULL);
    json_write(&writer, "schema", json_integer(JSON_SCHEMA));
    json_write(&writer, "headline", to_json_text(trend_words_headline(trend).text));
    write_builds(&writer, trend);
    json_write(&writer, "changes", changes_of(trend));
    json_write(&writer, "noise_pct", noise);
    json_open_array(&writer, "series");
    for (size_t i = 0; i < trend->series_count; i++)
        if (trend->series[i].kind != FRAMES_EVERY)
            write_series(&writer, trend, &trend->series[i]);
    json_close_array(&writer);
    json_write(&writer, "gate",
               to_json_text(trend_has_gate(trend) ? wording_status(trend->status) : NULL));
    json_write(&writer, "requirements", requirements);
    json_write_messages(&writer, "warnings", &trend->warnings);
    json_close_object(&writer);
}
