#include "output/export/csv.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "output/format.h"
#include "output/run/cause_wording.h"

/* NULL is an empty cell. */
static void put_text(FILE *out, const char *separator, const char *text)
{
    char clean[4096], cell[CSV_CELL_SIZE(sizeof clean)];

    text_clean(clean, sizeof clean, span_of(text != NULL ? text : ""));
    csv_cell(cell, sizeof cell, clean);
    fprintf(out, "%s%s", separator, cell);
}

static void put_number(FILE *out, double value)
{
    fputc(',', out);
    if (isfinite(value))
        fprintf(out, "%.10g", value);
}

static void put_numbers(FILE *out, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_number(out, values[i]);
}

/* The metrics that stand together after latency_kind. Later ones come last, since a column never
 * moves. */
static size_t list_metrics(const struct percentiles *chosen, enum metric metrics[METRIC_SLOTS_MAX])
{
    size_t count = 0;

    for (enum metric metric = METRIC_FIRST_LISTED; metric < METRIC_FIRST_LATER; metric++)
        metrics[count++] = metric;
    for (size_t slot = METRIC_COUNT; slot < metric_slot_count(chosen); slot++)
        metrics[count++] = metric_in_slot(chosen, slot);
    return count;
}

/* Its column stands with the rates of the other series. */
static bool is_among_series(enum metric metric)
{
    return metric == METRIC_DISPLAYED_FPS;
}

void csv_log_header(FILE *out, const struct percentiles *chosen)
{
    enum metric metrics[METRIC_SLOTS_MAX];

    fputs("file,process,format,basis,frames,duration_s,avg_fps,avg_ms,max_ms,hitches,hitches_per_"
          "min,smoothness_pct,skipped_rows",
          out);
    for (enum low_depth depth = 0; depth < LOW_DEPTH_COUNT; depth++)
        for (enum low_kind kind = 0; kind < LOW_KIND_COUNT; kind++)
            fprintf(out, ",%s_%s", metric_info[depth == LOW_1 ? METRIC_LOW_1 : METRIC_LOW_01].key,
                    low_kind_names[kind]);
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        fprintf(out, ",%s_fps", series_names[kind]);
    fputs(",bottleneck,warnings", out);
    for (enum cause_kind kind = CAUSE_FIRST; kind < CAUSE_COUNT; kind++)
        fprintf(out, ",hitches_%s", cause_info[kind].key);
    fputs(",latency_kind", out);
    for (size_t i = 0, count = list_metrics(chosen, metrics); i < count; i++)
        fprintf(out, ",%s", metric_key(metrics[i]).text);
    fputs(",sections,set_aside_s", out);
    for (enum metric metric = METRIC_FIRST_LATER; metric < METRIC_COUNT; metric++)
        if (!is_among_series(metric))
            fprintf(out, ",%s", metric_key(metric).text);
    fputc('\n', out);
}

void csv_log_row(FILE *out, const char *file, const struct snapshot *snapshot)
{
    const struct percentiles *chosen = &snapshot->measure.percentiles;
    const struct figures *total = snapshot_total(snapshot);
    const double figures[] = {(double)total->frames,
                              snapshot->duration_s,
                              total->avg_fps,
                              total->avg_ms,
                              total->max_ms,
                              total->hitches,
                              total->hitches_per_min,
                              figures_low_pct(total, snapshot->display.lows),
                              (double)snapshot->log.damage.skipped_rows};
    struct messages warnings = {0};
    enum metric metrics[METRIC_SLOTS_MAX];

    put_text(out, "", file);
    put_text(out, ",", snapshot->id->process);
    put_text(out, ",", snapshot->id->format);
    put_text(out, ",", series_names[snapshot->basis]);
    put_numbers(out, figures, COUNT_OF(figures));
    for (enum low_depth depth = 0; depth < LOW_DEPTH_COUNT; depth++)
        put_numbers(out, total->low_fps[depth], LOW_KIND_COUNT);
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        put_number(out, kind == SERIES_DISPLAYED ? metric_value(snapshot, METRIC_DISPLAYED_FPS)
                                                 : snapshot->totals[kind].avg_fps);
    fprintf(out, ",%s,", verdict_info[snapshot->run.evidence.verdict].key);
    wording_warnings(snapshot, &warnings);
    for (size_t i = 0; i < warnings.count; i++)
        fprintf(out, "%s%s", i > 0 ? " " : "", warnings.items[i].code);
    for (enum cause_kind kind = CAUSE_FIRST; kind < CAUSE_COUNT; kind++)
        put_number(out, snapshot_has_causes(snapshot)
                            ? (double)snapshot->hitches->causes[kind].count
                            : NAN);
    put_text(out, ",", value_key(metric_latency_kind(snapshot)));
    for (size_t i = 0, count = list_metrics(chosen, metrics); i < count; i++)
        put_number(out, metric_value(snapshot, metrics[i]));
    put_number(out, (double)snapshot_last_section(snapshot)->number);
    put_number(out, snapshot_set_aside_s(snapshot));
    for (enum metric metric = METRIC_FIRST_LATER; metric < METRIC_COUNT; metric++)
        if (!is_among_series(metric))
            put_number(out, metric_value(snapshot, metric));
    fputc('\n', out);
    messages_free(&warnings);
}

void csv_hitch_header(FILE *out)
{
    fputs("file,at_s,length_ms,frames,side,cause,name,evidence,section\n", out);
}

void csv_hitch_rows(FILE *out, const char *file, const struct snapshot *snapshot)
{
    for (size_t i = 0; snapshot_has_intervals(snapshot) && i < snapshot->hitch_list->count; i++) {
        const struct hitch *hitch = &snapshot->hitch_list->items[i];
        const struct section *section = account_section_at(snapshot->account, hitch->worst_end_ns);

        put_text(out, "", file);
        put_number(out, ns_to_s(hitch->start_ns));
        put_number(out, ns_to_ms(hitch->length_ns));
        put_number(out, hitch->frames);
        put_text(out, ",", processor_keys[hitch->slow_processor]);
        put_text(out, ",", cause_info[hitch->cause.kind].key);
        put_text(out, ",", hitch->cause.name);
        put_text(out, ",", wording_clues(&hitch->cause).text);
        put_number(out, section != NULL ? (double)section->number : NAN);
        fputc('\n', out);
    }
}

/* The tests are those of the game, or of one of its sections. */
static void put_tests(FILE *out, const struct review *review, const struct review_game *game,
                      const struct review_game *tests)
{
    const struct comparison pair = review_two_sides(review, tests);

    for (size_t slot = 0; slot < terms_slot_count(pair.terms); slot++) {
        const struct welch_test *test = &pair.contrast.tests[slot];

        if (!review_has_slot(review, game, slot))
            continue;
        put_text(out, "", metric_key(terms_metric(pair.terms, slot)).text);
        put_text(out, ",", pair.sides[0].name);
        put_text(out, ",", pair.sides[1].name);
        put_numbers(out, (const double[]){test->a.mean, test->a.sd, (double)test->a.runs}, 3);
        put_numbers(out, (const double[]){test->b.mean, test->b.sd, (double)test->b.runs}, 3);
        put_number(out, test->difference);
        put_number(out, test->change_pct);
        put_number(out, comparison_frame_time_change_ms(&pair, slot));
        put_numbers(out, (const double[]){test->standard_error, test->score, test->df, test->p}, 4);
        put_numbers(out, test->interval, 2);
        put_text(out, ",", outcome_names[test->outcome]);
        put_text(out, ",", game->name);
        put_text(out, ",", tests != game ? tests->name : NULL);
        fputc('\n', out);
    }
}

static void put_standing(FILE *out, const struct review *review, const struct review_game *game,
                         const struct review_game *tests, size_t configuration)
{
    const struct standing *standing = &tests->standings[configuration];
    const bool is_baseline = configuration == review->baseline;

    for (size_t slot = 0; standing_has_runs(standing) && slot < terms_slot_count(&review->terms);
         slot++) {
        const struct welch_test *test = &standing->contrast.tests[slot];

        if (!review_has_slot(review, game, slot))
            continue;
        put_text(out, "", game->name);
        put_text(out, ",", review->names.items[configuration]);
        fprintf(out, ",%s,%s", is_baseline ? "true" : "false",
                metric_key(terms_metric(&review->terms, slot)).text);
        put_numbers(out, (const double[]){test->b.mean, (double)test->b.runs, test->change_pct}, 3);
        put_numbers(out, test->interval_pct, 2);
        put_number(out, standing->corrected_p[slot]);
        put_text(out, ",", is_baseline ? NULL : outcome_names[test->outcome]);
        put_text(out, ",", tests != game ? tests->name : NULL);
        put_number(out, tests == &review->overall ? (double)standing->games : 1);
        fputs(standing->generates ? ",true" : ",false", out);
        fputc('\n', out);
    }
}

static void put_game(FILE *out, const struct review *review, const struct review_game *game,
                     const struct review_game *tests)
{
    if (review_is_two_sided(review))
        put_tests(out, review, game, tests);
    else
        for (size_t i = 0; i < review->names.count; i++)
            put_standing(out, review, game, tests, i);
}

void csv_review(FILE *out, const struct review *review)
{
    if (review_is_two_sided(review))
        fputs("metric,a_name,b_name,a_mean,a_sd,a_runs,b_mean,b_sd,b_runs,difference,change_pct,"
              "frame_time_change_ms,standard_error,score,df,p,interval_low,interval_high,verdict,"
              "game,section\n",
              out);
    else
        fputs("game,configuration,baseline,metric,mean,runs,change_pct,interval_low_pct,"
              "interval_high_pct,p,verdict,section,games,generated\n",
              out);
    put_game(out, review, &review->overall, &review->overall);
    for (size_t i = 0; review->game_count > 1 && i < review->game_count; i++)
        put_game(out, review, &review->games[i], &review->games[i]);
    for (const struct review_part *part = review->parts; part < review->parts + review->part_count;
         part++)
        if (part->game != NULL)
            put_game(out, review, part->game, &part->tests);
}

static void put_point(FILE *out, const struct trend *trend, const struct trend_series *series,
                      size_t index, const struct step *steps, size_t step_count)
{
    const struct point *point = &series->points[index];
    const struct build *build = &trend->builds.items[point->build];
    const char *between = "";

    put_text(out, "", build->name);
    put_text(out, ",",
             build->date_s > 0 ? format_date(build->date_s, "%Y-%m-%d %H:%M:%S").text : NULL);
    put_text(out, ",", series->game);
    put_text(out, ",", series->section);
    put_number(out, (double)point->runs);
    fputs(series->tracks->levels.is_outlier[index] ? ",true," : ",false,", out);
    for (const struct step *step = steps; step < steps + step_count; step++) {
        if (step_point(*step) != point)
            continue;
        fprintf(out, "%s%s", between,
                metric_key(terms_metric(&trend->terms, step->track->slot)).text);
        between = " ";
    }
    put_number(out, track_level_at(series->tracks, index));
    put_text(out, ",", value_key(point->run->latency_kind));
    put_numbers(out, point->values, terms_slot_count(&trend->terms));
    fputc('\n', out);
}

void csv_trend(FILE *out, const struct trend *trend)
{
    size_t step_count = 0;
    struct step *steps = trend_steps(trend, &step_count);

    fputs("build,date,game,section,runs,outlier,steps,level_fps,latency_kind", out);
    for (size_t slot = 0; slot < terms_slot_count(&trend->terms); slot++)
        fprintf(out, ",%s", metric_key(terms_metric(&trend->terms, slot)).text);
    fputc('\n', out);
    for (const struct trend_series *series = trend->series;
         series < trend->series + trend->series_count; series++)
        for (size_t i = 0; series->kind != FRAMES_EVERY && i < series->count; i++)
            put_point(out, trend, series, i, steps, step_count);
    free(steps);
}
