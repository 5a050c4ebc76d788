/* What makes a comparison less than fair, or less than it seems. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "compare/comparison.h"
#include "compare/same_runs.h"

#define ADVISED_RUNS 3
#define ADVISED_LENGTH_S 59.5 /* a capture timed at 60 s ends a frame or two early */
#define OUTLIER_SHARE 0.03
#define DURATION_SHARE 0.2
#define SUSPICIOUS_SPREAD 1e-4

static double average_fps(const struct recorded_run *run)
{
    return run_value(run, METRIC_AVG_FPS);
}

/* The runs of both sides in one sequence; NULL past the last. */
static const struct recorded_run *run_at(const struct comparison *pair, size_t index)
{
    for (const struct side *side = pair->sides; side < pair->sides + 2; side++) {
        if (index < side->runs.count)
            return &side->runs.items[index];
        index -= side->runs.count;
    }
    return NULL;
}

static void check_few_runs(const struct side *side, const char *code, struct messages *warnings)
{
    const size_t runs = side_sample(side, METRIC_AVG_FPS).runs;

    if (runs < ADVISED_RUNS)
        messages_add(warnings, code, "%s has only %zu run%s; make at least %d.", side->name, runs,
                     text_plural(runs), ADVISED_RUNS);
}

static void check_spread(const struct side *side, const char *code, struct messages *warnings)
{
    const struct sample average = side_sample(side, METRIC_AVG_FPS);

    if (average.sd < SUSPICIOUS_SPREAD * average.mean)
        messages_add(
            warnings, code,
            "The runs of %s have almost no spread, which real runs show only under a frame cap.",
            side->name);
}

static void check_outliers(const struct side *side, const char *code, struct messages *warnings)
{
    const double median_fps = side->runs.count > 0 ? side_median(side, average_fps) : NAN;

    for (size_t i = 0; i < side->runs.count; i++) {
        const double off = average_fps(&side->runs.items[i]) / median_fps - 1;

        if (fabs(off) > OUTLIER_SHARE)
            messages_add(warnings, code,
                         "%s is %.1f%% %s the median of %s. It was kept; repeat it if something "
                         "disturbed it.",
                         text_base_name(side->runs.items[i].record->name), 100 * fabs(off),
                         off > 0 ? "above" : "below", side->name);
    }
}

static void check_short_runs(const struct side *side, const char *code, struct messages *warnings)
{
    size_t short_runs = 0;

    for (size_t i = 0; i < side->runs.count; i++)
        short_runs += run_duration_s(&side->runs.items[i]) < ADVISED_LENGTH_S;
    if (short_runs > 0)
        messages_add(warnings, code, "%s has %zu run%s under 60 s, which makes lows unsteady.",
                     side->name, short_runs, text_plural(short_runs));
}

static void check_drops(const struct side *side, const char *code, struct messages *warnings)
{
    const double displayed_fps = side_sample(side, METRIC_DISPLAYED_FPS).mean;
    char rates[80] = "";

    if (!isnan(displayed_fps))
        text_format(rates, sizeof rates, ": it averages %.1f FPS, and %.1f are displayed",
                    side_sample(side, METRIC_AVG_FPS).mean, displayed_fps);
    if (side_drops_frames(side))
        messages_add(warnings, code, "%.0f%% of the frames of %s never reached the screen%s.",
                     side_dropped_pct(side), side->name, rates);
}

/* When a side's first and last runs were recorded. False unless it has several, each with a date.
 */
static bool find_dates(const struct side *side, int64_t *first_s, int64_t *last_s)
{
    *first_s = INT64_MAX;
    *last_s = 0;
    for (size_t i = 0; i < side->runs.count; i++) {
        *first_s = MIN(*first_s, side->runs.items[i].record->date_s);
        *last_s = MAX(*last_s, side->runs.items[i].record->date_s);
    }
    return side->runs.count > 1 && *first_s > 0;
}

static void check_interleaving(const struct comparison *pair, const char *code,
                               struct messages *warnings)
{
    static const struct {
        const char *name;
        int64_t length_s;
    } units[] = {{"day", 86400}, {"hour", 3600}, {"minute", 60}, {"second", 1}};
    int64_t first_s[2], last_s[2];

    if (!find_dates(&pair->sides[0], &first_s[0], &last_s[0]) ||
        !find_dates(&pair->sides[1], &first_s[1], &last_s[1]))
        return;

    const size_t later = first_s[1] > first_s[0], earlier = 1 - later;
    const int64_t apart_s = first_s[later] - first_s[earlier];
    size_t unit = 0;

    if (first_s[later] <= last_s[earlier])
        return;
    while (apart_s < units[unit].length_s)
        unit++;

    const int64_t count = (apart_s + units[unit].length_s / 2) / units[unit].length_s;
    messages_add(warnings, code,
                 "The sides were not interleaved: %s was recorded %" PRId64 " %s%s after %s. The "
                 "interval cannot see what else changed in between, so alternate the runs, or "
                 "follow builds with frametail trend.",
                 pair->sides[later].name, count, units[unit].name, text_plural((uint64_t)count),
                 pair->sides[earlier].name);
}

void comparison_warn_of_order(const struct comparison *pair, struct messages *warnings)
{
    check_interleaving(pair, "not-interleaved", warnings);
}

static void check_repeats(const struct comparison *pair, const char *code,
                          struct messages *warnings)
{
    struct run_list runs = {0};

    for (size_t i = 0; run_at(pair, i) != NULL; i++)
        run_list_append(&runs, run_at(pair, i));

    size_t *firsts = same_runs_find(pair->terms, &runs, &runs);
    for (size_t i = 0; i < runs.count; i++)
        if (firsts[i] < i)
            messages_add(warnings, code,
                         "The same run is given twice, as %s and %s, and counts twice.",
                         runs.items[firsts[i]].record->name, runs.items[i].record->name);
    free(firsts);
    run_list_free(&runs);
}

/* A trait of a run in words, or NULL where the log does not tell. */
typedef const char *trait_reader(const struct run_record *record, const char *key);

static const char *process_of(const struct run_record *record, const char *key)
{
    (void)key;
    return record->traits.process[0] != '\0' ? record->traits.process : NULL;
}

static const char *basis_of(const struct run_record *record, const char *key)
{
    (void)key;
    return series_names[record->traits.basis];
}

static const char *sampling_of(const struct run_record *record, const char *key)
{
    (void)key;
    return record->traits.is_sampled ? "samples" : "every frame";
}

static const char *generation_of(const struct run_record *record, const char *key)
{
    (void)key;
    if (record->traits.marks_generated)
        return "on";
    return record->traits.has_uneven_presents ? "possibly on" : "not seen";
}

static const char *note_of(const struct run_record *record, const char *key)
{
    return run_note_if_telling(key, run_notes_find(&record->notes, key));
}

static void check_trait(const struct comparison *pair, trait_reader *read, const char *code,
                        const char *key, struct messages *warnings)
{
    const char *first = NULL;
    size_t first_index = 0;

    for (size_t i = 0; run_at(pair, i) != NULL; i++) {
        const char *text = read(run_at(pair, i)->record, key);

        if (first == NULL) {
            first = text;
            first_index = i;
        } else if (text != NULL && !span_equals_ignoring_case(span_of(text), first)) {
            const size_t a_runs = pair->sides[0].runs.count;

            messages_add(warnings, code, "The runs differ in %s: %s (%s) against %s (%s).", key,
                         first, pair->sides[first_index >= a_runs].name, text,
                         pair->sides[i >= a_runs].name);
            return;
        }
    }
}

static bool is_expected_to_differ(const struct comparison *pair, struct span key)
{
    return span_equals_ignoring_case(key, DATE_NOTE) || span_equals_ignoring_case(key, "Command") ||
           span_equals_ignoring_case(key, "Arguments") ||
           span_equals_ignoring_case(key, "Comment") ||
           (pair->terms->varied_note != NULL &&
            span_equals_ignoring_case(key, pair->terms->varied_note)) ||
           (pair->terms->changed[CHANGED_RESOLUTION] &&
            span_equals_ignoring_case(key, "Resolution")) ||
           (pair->terms->changed[CHANGED_TEXTURES] && span_equals_ignoring_case(key, "Textures"));
}

static void check_context(const struct comparison *pair, const char *code,
                          struct messages *warnings)
{
    struct strings seen = {0}; /* the first note of each key */

    for (size_t i = 0; run_at(pair, i) != NULL; i++) {
        const struct strings *notes = &run_at(pair, i)->record->notes;

        for (size_t k = 0; k < notes->count; k += 2) {
            const char *key = notes->items[k];
            const size_t before = warnings->count;

            if (run_notes_find(&seen, key) != NULL || is_expected_to_differ(pair, span_of(key)))
                continue;
            strings_add(&seen, key);
            strings_add(&seen, notes->items[k + 1]);
            check_trait(pair, note_of, code, key, warnings);
            messages_set_subject(warnings, before, "%s", key);
        }
    }
    strings_free(&seen);
}

static bool hides_gpu(const struct side *side)
{
    double share = 0;

    return verdict_info[side_verdict(side, &share)].hides_gpu;
}

static void check_durations(const struct comparison *pair, const char *code,
                            struct messages *warnings)
{
    const struct side *a = &pair->sides[0], *b = &pair->sides[1];
    const double a_s = side_median(a, run_duration_s), b_s = side_median(b, run_duration_s);

    if (fmax(a_s, b_s) > (1 + DURATION_SHARE) * fmin(a_s, b_s))
        messages_add(warnings, code,
                     "The runs differ in duration: %.1f s (%s) against %.1f s (%s). They may not "
                     "show the same scene.",
                     a_s, a->name, b_s, b->name);
}

static void check_generation(const struct comparison *pair, const char *code,
                             struct messages *warnings)
{
    const struct side *side = side_alone_generating(pair->sides);

    if (pair->terms->is_ranking)
        return;
    if (side == NULL && pair->sides[0].generation == GENERATION_UNDECLARED)
        check_trait(pair, generation_of, code, "frame generation", warnings);
    else if (side != NULL && side->generation == GENERATION_ON)
        messages_add(warnings, code, "Only %s uses frame generation. " GENERATION_CAUTION,
                     side->name);
    else if (side != NULL)
        messages_add(
            warnings, code,
            "Only %s seems to use frame generation (in %zu of its %zu run%s). " GENERATION_CAUTION,
            side->name, side_generating_runs(side), side->runs.count,
            text_plural(side->runs.count));
}

static void check_limits(const struct comparison *pair, const char *code, struct messages *warnings)
{
    if (hides_gpu(&pair->sides[0]) && hides_gpu(&pair->sides[1]))
        messages_add(
            warnings, code,
            "Both sides are capped or seem CPU-bound, which hides any difference on the GPU.");
}

static void check_cap(const struct comparison *pair, const char *code, struct messages *warnings)
{
    const double slower_fps = fmin(side_sample(&pair->sides[0], METRIC_AVG_FPS).mean,
                                   side_sample(&pair->sides[1], METRIC_AVG_FPS).mean);

    if (pair->terms->cap_fps > 0 && slower_fps > pair->terms->cap_fps)
        messages_add(warnings, code,
                     "Both sides average above the cap of %g FPS, so under that cap only the lows "
                     "would differ.",
                     pair->terms->cap_fps);
}

static const struct {
    const char *code;
    void (*check)(const struct side *side, const char *code, struct messages *warnings);
} side_warnings[] = {
    {.code = "dropped-frames", .check = check_drops},
    {.code = "few-runs", .check = check_few_runs},
    {.code = "no-spread", .check = check_spread},
    {.code = "outlier", .check = check_outliers},
    {.code = "short-runs", .check = check_short_runs},
};

/* Each has a check of its own, or else a trait in which all runs should agree. */
static const struct pair_warning {
    const char *code;
    void (*check)(const struct comparison *pair, const char *code, struct messages *warnings);
    trait_reader *read;
    const char *trait;
    bool needs_no_logs;
} pair_warnings[] = {
    {.code = "duplicate-run", .check = check_repeats},
    {.code = "different-process", .read = process_of, .trait = "process"},
    {.code = "different-basis",
     .read = basis_of,
     .trait = "the frames that are counted (the basis)"},
    {.code = "different-sampling", .read = sampling_of, .trait = "sampling"},
    {.code = "different-frame-generation", .check = check_generation},
    {.code = "different-context", .check = check_context},
    {.code = "different-duration", .check = check_durations},
    {.code = "not-interleaved", .check = check_interleaving},
    {.code = "not-gpu-bound", .check = check_limits},
    {.code = "above-cap", .check = check_cap, .needs_no_logs = true},
};

void side_find_warnings(const struct side *side, struct messages *warnings)
{
    for (size_t i = 0; i < COUNT_OF(side_warnings); i++)
        side_warnings[i].check(side, side_warnings[i].code, warnings);
}

void comparison_find_warnings(const struct comparison *pair, struct messages *warnings)
{
    for (size_t i = 0; i < COUNT_OF(pair_warnings); i++) {
        const struct pair_warning *row = &pair_warnings[i];

        if (!comparison_has_logs(pair) && !row->needs_no_logs)
            continue;
        if (row->check != NULL)
            row->check(pair, row->code, warnings);
        else
            check_trait(pair, row->read, row->code, row->trait, warnings);
    }
}
