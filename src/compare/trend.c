#include "compare/trend.h"

#include <stdlib.h>
#include <string.h>

#define USUAL_LENGTH_RUNS 9
#define USUAL_LENGTH_LEAST_RUNS 3

/* A game's runs that have figures, oldest first. */
struct game_runs {
    struct build_run **runs;
    size_t *builds;
    size_t count;
};

static struct game_runs runs_of_game(const struct trend *trend, const char *game)
{
    struct game_runs own = {0};
    size_t most = 0;

    for (size_t i = 0; i < trend->builds.count; i++)
        most += trend->builds.items[i].run_count;
    own.runs = (struct build_run **)memory_new(most, sizeof(struct build_run *));
    own.builds = memory_new(most, sizeof *own.builds);
    for (size_t i = 0; i < trend->builds.count; i++) {
        const struct build *build = &trend->builds.items[i];

        for (struct build_run *run = build->runs; run < build->runs + build->run_count; run++) {
            if (run->part_count == 0 || strcmp(run->game, game) != 0)
                continue;
            own.builds[own.count] = i;
            own.runs[own.count++] = run;
        }
    }
    return own;
}

/* That of the whole runs before it, back to the accepted build. The first few go by those after
 * them too. */
static double usual_length_s(const struct trend *trend, const struct game_runs *game, size_t index)
{
    const size_t since = game->builds[index] >= trend->accepted ? trend->accepted : 0;
    double lengths_s[USUAL_LENGTH_RUNS];
    size_t count = 0;

    for (size_t i = index; i-- > 0 && game->builds[i] >= since && count < USUAL_LENGTH_RUNS;)
        if (game->runs[i]->flaw[0] == '\0')
            lengths_s[count++] = game->runs[i]->duration_s;
    for (size_t i = index; i < game->count && count < USUAL_LENGTH_LEAST_RUNS; i++)
        lengths_s[count++] = game->runs[i]->duration_s;
    return median_of(lengths_s, count);
}

static void find_aborted(const struct trend *trend, const struct game_runs *game, size_t index)
{
    const double usual_s = usual_length_s(trend, game, index);
    struct build_run *run = game->runs[index];
    char flaw[REASON_SIZE];

    if (run->flaw[0] != '\0' || run->duration_s >= ABORTED_SHARE * usual_s)
        return;
    text_format(flaw, sizeof flaw, "it lasts %.1f s, where %.1f s is usual", run->duration_s,
                usual_s);
    free(run->flaw);
    run->flaw = text_copy(flaw);
}

/* A flaw that most runs have is the logger's way, and leaving them out would leave no history. */
static void leave_flawed_runs_out(struct trend *trend, const struct game_runs *game)
{
    size_t flawed = 0;

    for (size_t i = 0; i < game->count; i++) {
        find_aborted(trend, game, i);
        flawed += game->runs[i]->flaw[0] != '\0';
    }
    for (size_t i = 0; i < game->count; i++) {
        struct build_run *run = game->runs[i];

        if (run->flaw[0] == '\0')
            continue;
        run->is_left_out = 2 * flawed <= game->count;
        messages_add(&trend->warnings, run->is_left_out ? "partial-run" : "unfinished",
                     "%s: %s is %s: %s.", trend->builds.items[game->builds[i]].name, run->file,
                     run->is_left_out ? "left out, since it is not whole"
                                      : "not whole, like most, and is kept",
                     run->flaw);
        messages_set_subject(&trend->warnings, trend->warnings.count - 1, "%s",
                             trend->builds.items[game->builds[i]].name);
    }
}

/* The series of a game begin at `first`. */
static struct trend_series *series_of(struct trend *trend, size_t first, const char *game,
                                      enum frames_kind kind, const char *section)
{
    for (size_t i = first; i < trend->series_count; i++)
        if (trend->series[i].kind == kind && strcmp(trend->series[i].section, section) == 0)
            return &trend->series[i];
    trend->series = memory_resize(trend->series, trend->series_count + 1, sizeof *trend->series);
    trend->series[trend->series_count] =
        (struct trend_series){.game = game, .section = section, .kind = kind};
    return &trend->series[trend->series_count++];
}

static void add_to_point(struct trend_series *series, size_t build, const struct build_run *run,
                         const double values[METRIC_SLOTS_MAX])
{
    if (series->count == 0 || series->points[series->count - 1].build != build) {
        series->points =
            memory_grow(series->points, series->count, &series->capacity, sizeof *series->points);
        series->points[series->count++] = (struct point){.build = build, .run = run};
    }

    struct point *point = &series->points[series->count - 1];
    point->runs++;
    for (size_t slot = 0; slot < METRIC_SLOTS_MAX; slot++)
        point->values[slot] += (values[slot] - point->values[slot]) / (double)point->runs;
}

static bool has_every_frame(const struct build_run *run)
{
    return run->part_count > 1 && run->parts[1].kind == FRAMES_EVERY;
}

/* A run that is all one named section would have the same series twice. */
static void drop_needless_section(struct trend *trend, size_t first)
{
    const struct trend_series *whole = &trend->series[first];
    struct trend_series *last = &trend->series[trend->series_count - 1];
    bool is_same = last->kind == FRAMES_SECTION && last[-1].kind != FRAMES_SECTION &&
                   last->count == whole->count;

    for (size_t i = 0; is_same && i < whole->count; i++)
        is_same = last->points[i].values[METRIC_AVG_FPS] == whole->points[i].values[METRIC_AVG_FPS];
    if (is_same) {
        free(last->points);
        trend->series_count--;
    }
}

static void add_game(struct trend *trend, const char *name)
{
    const struct game_runs game = runs_of_game(trend, name);
    const size_t first = trend->series_count;
    bool sets_time_aside = false;

    leave_flawed_runs_out(trend, &game);
    for (size_t i = 0; i < game.count; i++)
        sets_time_aside |= has_every_frame(game.runs[i]);
    for (size_t i = 0; i < game.count; i++) {
        const struct build_run *run = game.runs[i];

        for (size_t k = 0; !run->is_left_out && k < run->part_count; k++) {
            add_to_point(series_of(trend, first, name, run->parts[k].kind, run->parts[k].section),
                         game.builds[i], run, run->parts[k].values);
            if (k == 0 && sets_time_aside && !has_every_frame(run))
                add_to_point(series_of(trend, first, name, FRAMES_EVERY, ""), game.builds[i], run,
                             run->parts[k].values);
        }
    }
    ASSERT(trend->series_count > first);
    drop_needless_section(trend, first);
    trend->game_count++;
    free((void *)game.runs);
    free(game.builds);
}

static bool is_followed(const struct trend *trend, size_t slot)
{
    return slot == METRIC_AVG_FPS || slot == METRIC_LOW_1 || slot == METRIC_HITCH_MS_PER_S ||
           trend->terms.gates[slot] || slot >= METRIC_COUNT;
}

/* A latency is of the kind that the newest build has. */
static bool has_value(const struct trend_series *series, const struct point *point, size_t slot,
                      bool can_be_zero)
{
    if (slot == METRIC_LATENCY_MS &&
        point->run->latency_kind != series->points[series->count - 1].run->latency_kind)
        return false;
    return isfinite(point->values[slot]) && (can_be_zero || point->values[slot] > 0);
}

static void add_track(const struct trend *trend, struct trend_series *series, size_t slot)
{
    const struct metric_info *info = metric_row(terms_metric(&trend->terms, slot));
    struct track track = {
        .slot = slot,
        .points = (const struct point **)memory_new(series->count, sizeof(struct point *)),
        .values = memory_new(series->count, sizeof *track.values),
        .terms = {.can_be_zero = info->can_be_zero,
                  .lower_is_better = info->lower_is_better,
                  .most_p = slot == METRIC_AVG_FPS || trend->terms.gates[slot] ? AVERAGE_MOST_P
                                                                               : OTHERS_MOST_P}};

    for (const struct point *point = series->points; point < series->points + series->count;
         point++) {
        if (!has_value(series, point, slot, info->can_be_zero))
            continue;
        if (track.count > 0 && point->build >= trend->accepted &&
            track.points[track.count - 1]->build < trend->accepted)
            track.terms.accepted = track.count;
        track.points[track.count] = point;
        track.values[track.count++] = point->values[slot];
    }
    if (track.count == 0) {
        free((void *)track.points);
        free(track.values);
        return;
    }
    track.levels = levels_find(track.values, track.count, track.terms);
    series->tracks[series->track_count++] = track;
}

void trend_find_series(struct trend *trend)
{
    struct strings games = {0};

    for (const struct build *build = trend->builds.items;
         build < trend->builds.items + trend->builds.count; build++) {
        for (const struct build_run *run = build->runs; run < build->runs + build->run_count;
             run++) {
            if (run->part_count > 0 && strings_add_once(&games, run->game) == trend->game_count)
                add_game(trend, run->game);
        }
    }
    strings_free(&games);
    for (size_t i = 0; i < trend->series_count; i++) {
        for (size_t slot = 0; slot < terms_slot_count(&trend->terms); slot++)
            if (is_followed(trend, slot))
                add_track(trend, &trend->series[i], slot);
        ASSERT(trend->series[i].track_count > 0 &&
               trend->series[i].tracks[0].slot == METRIC_AVG_FPS);
    }
}

/* Within one build, in the order of the series and of their tracks. */
static int latest_first(const void *left, const void *right)
{
    const struct step *a = left, *b = right;

    if (step_point(*a)->build != step_point(*b)->build)
        return step_point(*a)->build < step_point(*b)->build ? 1 : -1;
    return (a->track > b->track) - (a->track < b->track);
}

struct step *trend_steps(const struct trend *trend, size_t *count)
{
    size_t capacity = 0;
    struct step *steps = memory_grow(NULL, 0, &capacity, sizeof *steps);

    *count = 0;
    for (const struct trend_series *series = trend->series;
         series < trend->series + trend->series_count; series++) {
        for (const struct track *track = series->tracks;
             series->kind != FRAMES_EVERY && track < series->tracks + series->track_count;
             track++) {
            for (size_t level = 1; level < track->levels.count; level++) {
                const struct step step = {series, track, level};

                /* An accepted build begins a level in every track, also where nothing changed. */
                if (isnan(step_level(step)->p) &&
                    !levels_differ(&track->levels, level, track->terms))
                    continue;
                steps = memory_grow(steps, *count, &capacity, sizeof *steps);
                steps[(*count)++] = step;
            }
        }
    }
    qsort(steps, *count, sizeof *steps, latest_first);
    return steps;
}

double track_noise_pct(const struct track *track)
{
    const double level = track->levels.items[track->levels.count - 1].median;

    if (!track->terms.can_be_zero)
        return 100 * track->levels.noise;
    return level > 0 ? 100 * track->levels.noise / level : NAN;
}

void trend_free(struct trend *trend)
{
    for (struct trend_series *series = trend->series; series < trend->series + trend->series_count;
         series++) {
        for (struct track *track = series->tracks; track < series->tracks + series->track_count;
             track++) {
            free((void *)track->points);
            free(track->values);
            levels_free(&track->levels);
            text_index_free(&track->routine_notes);
        }
        free(series->points);
    }
    free(trend->series);
    free(trend->findings);
    builds_free(&trend->builds);
    messages_free(&trend->warnings);
}
