#include "output/compare/wording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/review_order.h"
#include "compare/review_sorting.h"
#include "output/run/section_wording.h"

#define STRONG_RISE_PCT 15
#define WEAK_RISE_PCT 5
#define FAR_FEWER_HITCHES_PCT (-50)
#define NOTABLE_LATENCY_PCT 10
#define SCOPE_COLUMNS_MAX 120
#define WORSE_GAMES_NAMED 5

/* A few long samples can move a mean by themselves, so the median must have gone the same way. */
struct short_text review_words_latency(const struct review *review, const struct comparison *pair)
{
    const struct welch_test *test = &pair->contrast.tests[METRIC_LATENCY_MS];

    if (!(fabs(test->change_pct) >= NOTABLE_LATENCY_PCT))
        return (struct short_text){""};

    const double median_pct =
        100 * (side_latency(&pair->sides[1], review->latency_kind).median_ms /
                   side_latency(&pair->sides[0], review->latency_kind).median_ms -
               1);
    if (copysign(1, test->change_pct) * median_pct < NOTABLE_LATENCY_PCT / 2.0)
        return (struct short_text){""};
    return format_short("%s %s from %.0f to %.0f ms", value_info[review->latency_kind].label,
                        test->difference > 0 ? "rose" : "fell", test->a.mean, test->b.mean);
}

struct short_text review_words_dropped(const struct standing *standing)
{
    return wording_dropped(side_dropped_pct(&standing->side),
                           standing_mean(standing, METRIC_DISPLAYED_FPS));
}

struct short_text review_words_cell(double value, struct short_text text)
{
    return isnan(value) ? (struct short_text){"?"} : text;
}

struct short_text review_words_p(double p)
{
    return p < 0.001 ? (struct short_text){"<.001"} : format_number(p, 3);
}

static struct short_text write_interval(const double ends[2], const char *between, const char *unit)
{
    if (isnan(ends[0]))
        return (struct short_text){UNKNOWN_TEXT};
    return format_short("%s%s%s%s", format_signed(ends[0], fabs(ends[0]) < 100).text, between,
                        format_signed(ends[1], fabs(ends[1]) < 100).text, unit);
}

/* In percent, unless A is 0. */
static struct short_text relative_interval(const struct welch_test *test, const char *between)
{
    return isnan(test->interval_pct[0]) ? write_interval(test->interval, between, "")
                                        : write_interval(test->interval_pct, between, "%");
}

struct short_text review_words_interval(const struct welch_test *test, const char *between)
{
    return test->lower_is_better ? write_interval(test->interval, between, "")
                                 : relative_interval(test, between);
}

struct short_text review_words_interval_cell(const struct page *page, const struct welch_test *test)
{
    return review_words_interval(test, page->format == PAGE_TEXT ? ".." : " to ");
}

static bool is_sure(const struct welch_test *test)
{
    return test->outcome == OUTCOME_BETTER || test->outcome == OUTCOME_WORSE;
}

/* "12.5% faster" */
static struct short_text speed_of(const struct welch_test *average)
{
    return format_short("%.1f%% %s", fabs(average->change_pct),
                        average->difference < 0 ? "slower" : "faster");
}

/* Two sides of one game, whose runs are what was tested. */
static void say_of_runs(struct sentence *line, const struct comparison *pair)
{
    const struct welch_test *average = &pair->contrast.tests[METRIC_AVG_FPS];
    const char *b_name = pair->sides[1].name;
    const double *ends = average->interval_pct;
    const bool is_worse = average->outcome == OUTCOME_WORSE;

    if (is_sure(average))
        SAY(*line, "%s is %s (95%%: %.1f%% to %.1f%%)", b_name, speed_of(average).text,
            fabs(ends[is_worse]), fabs(ends[!is_worse]));
    else if (average->outcome == OUTCOME_SAME)
        SAY(*line, "%s is the same as %s, within %g%% (95%%: %s to %s)", b_name,
            pair->sides[0].name, pair->terms->tolerance_pct, format_change(ends[0]).text,
            format_change(ends[1]).text);
    else if (!isnan(average->runs_needed))
        SAY(*line, "Cannot tell yet: about %.0f runs a side would settle it; so far %s is %s",
            average->runs_needed, b_name, speed_of(average).text);
    else if (!isnan(average->score))
        SAY(*line, "Cannot tell: the runs vary too much for a difference this small");
    else if (isnan(average->standard_error))
        SAY(*line, "%s was %s %s", b_name, speed_of(average).text,
            average->a.runs == average->b.runs ? "in one run each" : "with only one run on a side");
    else
        SAY(*line, "Cannot tell: %s is %s, but the runs have no spread to judge it by", b_name,
            format_change(average->change_pct).text);
}

static const char *why_it_leads(const struct review *review, size_t best)
{
    const struct standing *standings = review->overall.standings;
    bool has_other_kind = false;

    if (standings[best].contrast.tests[METRIC_AVG_FPS].difference < 0)
        return "the best of the others";
    for (size_t i = 0; i < review->names.count; i++)
        has_other_kind |=
            standings[i].generates != standings[best].generates && i != review->baseline;
    if (!has_other_kind)
        return review_has_holes(review) ? "the fastest" : "with the highest average";
    return standings[best].generates ? "the fastest with frame generation"
                                     : "the fastest without frame generation";
}

/* That the best beats the second best is not tested, so it is compared only with the baseline. */
static void say_of_best(struct sentence *line, const struct review *review, size_t best)
{
    const struct standing *standing = &review->overall.standings[best];
    const struct welch_test *average = &standing->contrast.tests[METRIC_AVG_FPS];

    SAY(*line, "%s", standing->side.name);
    if (!review_is_two_sided(review))
        SAY(*line, ", %s,", why_it_leads(review, best));
    SAY(*line, " %s %s than %s", is_sure(average) ? "is" : "was", speed_of(average).text,
        review->overall.standings[review->baseline].side.name);
    if (standing->games < review->compared_count)
        SAY(*line, " in %zu of %zu games", standing->games, review->compared_count);
    else if (standing->games > 1 && average->outcome == OUTCOME_UNCLEAR)
        SAY(*line, " over %zu games", standing->games);
    if (is_sure(average))
        SAY(*line, " (95%%: %s)", review_words_interval(average, "% to ").text);
    else if (average->outcome == OUTCOME_SAME)
        SAY(*line, ", which is the same within %g%%", review->terms.tolerance_pct);
    else if (average->a.runs == 1 && average->b.runs == 1)
        SAY(*line, "%s in one run each", standing->games < review->compared_count ? "," : "");
}

/* The metrics that went the other way than the average. */
static void say_contrary(struct sentence *line, const struct review *review,
                         const struct contrast *contrast)
{
    const enum outcome average = contrast->tests[METRIC_AVG_FPS].outcome;
    const enum outcome contrary = average == OUTCOME_WORSE ? OUTCOME_BETTER : OUTCOME_WORSE;
    const char *opening = average == OUTCOME_UNCLEAR ? ", but the second side's" : ", but its";
    const char *phrases[METRIC_COUNT];
    size_t count = 0;

    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (contrast->tests[metric].outcome == contrary && !metric_info[metric].needs_readings &&
            review_has_slot(review, &review->overall, metric))
            phrases[count++] = metric_info[metric].phrase;
    if (count == 0)
        return;
    SAY(*line, "%s %s", opening, phrases[0]);
    for (size_t i = 1; i < count; i++)
        SAY(*line, "%s %s", i + 1 < count ? "," : " and", phrases[i]);
    SAY(*line, " %s %s", count > 1 ? "are" : "is", outcome_names[contrary]);
}

/* The best of the others, and of those that are like the baseline in frame generation if any is. */
static size_t find_leader(const struct review *review)
{
    const struct standing *standings = review->overall.standings;
    size_t count = 0, *order = review_ranking(review, &review->overall, METRIC_AVG_FPS, &count);
    size_t best = review->baseline == 0; /* in case none has an average */

    for (int must_be_alike = 0; must_be_alike < 2; must_be_alike++)
        for (size_t place = count; place-- > 0;)
            if (order[place] != review->baseline &&
                (!must_be_alike ||
                 standings[order[place]].generates == standings[review->baseline].generates))
                best = order[place];
    free(order);
    return review_find_overtaker(review, best);
}

struct sentence review_words_overtaker(const struct review *review, size_t configuration)
{
    const size_t overtaker = review_find_overtaker(review, configuration);
    struct sentence line = {""};

    if (overtaker != configuration)
        SAY(line,
            "%s ranks above %s only because their games differ: in those that both have, %s is "
            "%.1f%% faster.",
            review->names.items[configuration], review->names.items[overtaker],
            review->names.items[overtaker], review_lead_pct(review, overtaker, configuration));
    return line;
}

/* What makes the leader's average, or the baseline's, more than the player gets. */
static void say_inflation(struct sentence *line, const struct review *review, size_t best)
{
    const struct standing *baseline = &review->overall.standings[review->baseline],
                          *leader = &review->overall.standings[best];
    const struct standing *generating = leader->generates ? leader : baseline;
    const bool leader_drops = review_drops_matter(review, &review->overall, best),
               baseline_drops = review_drops_matter(review, &review->overall, review->baseline);
    const struct standing *dropping = leader_drops ? leader : baseline;
    const char *verb = review_guesses_generation(review) ? "seems to use" : "uses";

    if (leader->generates != baseline->generates && review_is_two_sided(review))
        SAY(*line, "; only %s %s frame generation", generating->side.name, verb);
    else if (leader->generates != baseline->generates)
        SAY(*line, "; %s %s frame generation", generating == leader ? "it" : "the baseline", verb);
    if (leader_drops != baseline_drops)
        SAY(*line, "; but %s does not get all its frames to the screen (%s)", dropping->side.name,
            review_words_dropped(dropping).text);
    else if (leader_drops)
        SAY(*line, "; both drop frames, and %s FPS are displayed against %s",
            wording_metric(METRIC_DISPLAYED_FPS,
                           leader->contrast.tests[METRIC_DISPLAYED_FPS].b.mean)
                .text,
            wording_metric(METRIC_DISPLAYED_FPS,
                           leader->contrast.tests[METRIC_DISPLAYED_FPS].a.mean)
                .text);
}

/* Whether the answer rests on two sides' runs alone. It then says itself what they cannot prove. */
static bool answers_from_runs(const struct review *review)
{
    return review_is_two_sided(review) && !review_is_paired(review, &review->overall);
}

struct sentence review_words_answer(const struct review *review)
{
    if (review->compared_count == 0)
        return (struct sentence){
            "No game has runs of both the baseline and another, so there is no overall ranking"};

    const size_t best = find_leader(review);
    const struct comparison pair = review_pair(review, &review->overall, best);
    const struct short_text latency = review_words_latency(review, &pair);
    struct sentence line = {""};

    if (answers_from_runs(review))
        say_of_runs(&line, &pair);
    else
        say_of_best(&line, review, best);
    if (review_is_two_sided(review))
        say_contrary(&line, review, &pair.contrast);
    if (latency.text[0] != '\0')
        SAY(line, "; %s", latency.text);
    say_inflation(&line, review, best);
    if (answers_from_runs(review) && isnan(pair.contrast.tests[METRIC_AVG_FPS].standard_error))
        SAY(line, ". One run cannot tell that from chance");
    return line;
}

const char *review_words_caution(const struct review *review)
{
    const struct standing *leader = &review->overall.standings[find_leader(review)];

    if (review->compared_count == 0 || answers_from_runs(review) ||
        leader->contrast.tests[METRIC_AVG_FPS].outcome != OUTCOME_UNCLEAR)
        return NULL;
    return leader->games > 1
               ? "The games are too few, or differ too much, to prove that for other games"
               : "The runs cannot tell that from chance";
}

struct sentence review_words_headline(const struct review *review)
{
    struct sentence line = review_words_answer(review);

    if (review_words_caution(review) != NULL)
        SAY(line, ". %s", review_words_caution(review));
    return line;
}

static const char *resolution_finding(double rise_pct)
{
    if (rise_pct >= STRONG_RISE_PCT)
        return "the GPU was the limit";
    return rise_pct < WEAK_RISE_PCT ? "the limit was the CPU or a frame cap"
                                    : "the GPU was the limit only part of the time";
}

struct sentence review_words_diagnosis(const struct review *review)
{
    struct sentence line = {""};

    /* With both lowered, the result does not show which one mattered. */
    if (review->terms.changed[CHANGED_RESOLUTION] == review->terms.changed[CHANGED_TEXTURES] ||
        !review_is_two_sided(review) || review->compared_count == 0)
        return line;

    const struct contrast contrast = review_two_sides(review, &review->overall).contrast;
    const struct welch_test *average = &contrast.tests[METRIC_AVG_FPS];
    const struct welch_test *hitches = &contrast.tests[METRIC_HITCHES_PER_MIN];
    const bool is_resolution = review->terms.changed[CHANGED_RESOLUTION];

    SAY(line, "Lowering the %s changed the average by %s",
        is_resolution ? "resolution" : "textures", format_change(average->change_pct).text);
    if (is_resolution)
        SAY(line, ": %s.", resolution_finding(average->change_pct));
    else if (isnan(hitches->difference))
        SAY(line, ". Telling memory pressure needs the hitch rate, and so logs.");
    else if (hitches->change_pct <= FAR_FEWER_HITCHES_PCT && average->change_pct < WEAK_RISE_PCT)
        SAY(line, ", with far fewer hitches: that points to memory pressure.");
    else if (hitches->change_pct <= FAR_FEWER_HITCHES_PCT)
        SAY(line,
            ", with far fewer hitches: video memory was probably short enough to cost speed too.");
    else
        SAY(line, ", and did not remove the hitches: no sign of a shortage of video memory.");
    if (average->outcome == OUTCOME_UNCLEAR && !(average->interval_pct[1] < WEAK_RISE_PCT))
        SAY(line, " The runs do not establish that change yet.");
    return line;
}

struct sentence review_words_scope(const struct review *review, const struct review_game *game,
                                   enum metric metric)
{
    struct sentence names = {""}, line = {""};

    for (const struct review_game *each = review->games; each < review->games + review->game_count;
         each++)
        if (game == &review->overall ? each->is_compared : each == game)
            SAY(names, "%s%s", names.text[0] != '\0' ? ", " : "", each->name);
    if (!review_is_paired(review, game))
        return names;
    SAY(line, "%s of %s%zu games", metric_row(metric)->can_be_zero ? "Mean" : "Geometric mean",
        review_has_holes(review) ? "up to " : "", review->compared_count);
    if (text_width(line.text) + 2 + text_width(names.text) <= SCOPE_COLUMNS_MAX)
        SAY(line, ": %s", names.text);
    return line;
}

/* Uneven presents are expected of a configuration that is ranked apart for them. */
static void add_run_warnings(const struct review *review, const struct recorded_run *run,
                             struct messages *warnings)
{
    const struct standing *standing = &review->overall.standings[run->configuration];
    const size_t first = warnings->count;
    const struct messages *own = &run->record->warnings;
    const bool is_ranked_apart = standing->generates && review->terms.is_ranking;
    struct sentence name = {""};

    SAY(name, "%s%s%s: %s", review->game_count > 1 ? run->game : "",
        review->game_count > 1 ? ": " : "", standing->side.name, text_base_name(run->record->name));
    for (size_t i = 0; i < own->count; i++)
        if (!is_ranked_apart || strcmp(own->items[i].code, WORDING_UNEVEN_PRESENTS) != 0)
            messages_add(warnings, own->items[i].code, "%s: %s", name.text, own->items[i].text);
    review_set_subject(review, run->game, run->configuration, warnings, first);
}

void review_words_warnings(const struct review *review, struct messages *warnings)
{
    for (size_t i = 0; i < review->warnings.count; i++)
        messages_append(warnings, &review->warnings.items[i]);
    for (size_t i = 0; i < review->runs.count; i++)
        if (review->runs.items[i].exclusion == EXCLUSION_NONE)
            add_run_warnings(review, &review->runs.items[i], warnings);
}

static void say_change(struct sentence *line, const struct welch_test *test)
{
    SAY(*line, " %s (95%%: %s)",
        isnan(test->change_pct) ? format_signed(test->difference, 1).text
                                : format_change(test->change_pct).text,
        relative_interval(test, " to ").text);
}

/* Those that are surely worse come first. */
static void say_worse_games(struct sentence *line, const struct review *review,
                            size_t configuration, size_t slot)
{
    static const enum status statuses[] = {STATUS_FAILED, STATUS_INCONCLUSIVE};
    size_t count = 0;

    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        for (const struct review_game *game = review->games;
             game < review->games + review->game_count; game++) {
            if (review_gate_in_game(review, game, configuration, slot) != statuses[i] ||
                count++ >= WORSE_GAMES_NAMED)
                continue;
            SAY(*line, "; in %s alone", game->name);
            say_change(line, &game->standings[configuration].contrast.tests[slot]);
        }
    }
    if (count > WORSE_GAMES_NAMED)
        SAY(*line, "; and in %zu more", count - WORSE_GAMES_NAMED);
}

/* Every frame is always given, and a section only where it stands in the way. */
static void say_parts(struct sentence *line, const struct review *review, size_t configuration,
                      size_t slot)
{
    static const enum status statuses[] = {STATUS_FAILED, STATUS_INCONCLUSIVE, STATUS_OK};
    size_t count = 0;

    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        for (const struct review_part *part = review->parts;
             part < review->parts + review->part_count; part++) {
            const struct contrast *contrast = &part->tests.standings[configuration].contrast;

            if (!review_part_is_gated(review, part) ||
                !standing_has_runs(&part->tests.standings[configuration]) ||
                contrast->gate_statuses[slot] != statuses[i] ||
                (part->game != NULL && (statuses[i] == STATUS_OK || count++ >= WORSE_GAMES_NAMED)))
                continue;
            if (part->game == NULL)
                SAY(*line, "; on every frame");
            else
                SAY(*line, "; in section %s", review_words_part(review, part).text);
            say_change(line, &contrast->tests[slot]);
            if (part->game != NULL && contrast->unlikeness.text[0] != '\0')
                SAY(*line, ", not comparable");
        }
    }
    if (count > WORSE_GAMES_NAMED)
        SAY(*line, "; and in %zu more", count - WORSE_GAMES_NAMED);
}

struct sentence review_words_part(const struct review *review, const struct review_part *part)
{
    struct sentence name = {""};

    if (review->game_count > 1 && part->game != NULL)
        SAY(name, "%s: ", part->game->name);
    SAY(name, "%s", part->tests.name);
    return name;
}

struct sentence review_words_set_aside(const struct review *review)
{
    struct set_aside all = {0};
    struct sentence line = {""};
    size_t count = 0;

    for (const struct recorded_run *run = review->runs.items;
         run < review->runs.items + review->runs.count; run++) {
        set_aside_merge(&all, &run->record->traits.set_aside);
        count += run->record->traits.set_aside.total_ns > 0;
    }
    if (review->terms.is_of_sections && review->part_count > 0 && review->parts[0].game == NULL)
        SAY(line,
            "Loads, stalls and what is set aside are left out of the sections. With them, the "
            "average changes by %s.",
            format_change(
                review->parts[0].tests.standings[1].contrast.tests[METRIC_AVG_FPS].change_pct)
                .text);
    else if (count > 0 && !review->terms.is_of_sections)
        SAY(line, "Set aside in %zu of %zu runs: %s. --section all counts every frame.", count,
            review->runs.count, wording_set_aside(&all).text);
    return line;
}

struct sentence review_words_finding(const struct review *review, size_t configuration, size_t slot)
{
    const struct comparison pair = review_pair(review, &review->overall, configuration);
    struct sentence line = {""};

    SAY(line, "%s: %s, measured", wording_status(pair.contrast.gate_statuses[slot]),
        wording_allowance(terms_metric(pair.terms, slot), pair.terms->allowed_pct).text);
    say_change(&line, &pair.contrast.tests[slot]);
    if (slot == METRIC_LATENCY_MS && review->latency_kind != VALUE_COUNT)
        SAY(line, " in %s", value_info[review->latency_kind].label);
    if (review->part_count > 0 && review->parts[0].game == NULL)
        SAY(line, " on what is counted");
    say_parts(&line, review, configuration, slot);
    if (pair.contrast.unlikeness.text[0] != '\0')
        SAY(line, "; not comparable: %s", pair.contrast.unlikeness.text);
    if (pair.contrast.gate_doubts[slot] != NULL)
        SAY(line, "; %s", pair.contrast.gate_doubts[slot]);
    say_worse_games(&line, review, configuration, slot);
    if (!review->is_lettered && review->runs.count > 0)
        SAY(line, " [%s against %s]", pair.sides[1].name, pair.sides[0].name);
    return line;
}

struct sentence review_words_limit(const struct review *review, const struct limit_finding *limit)
{
    struct sentence line =
        wording_finding_tally(&limit->worst, limit->run != NULL ? limit->run->record->name : "");

    SAY(line, " [%s]", review->overall.standings[limit->configuration].side.name);
    return line;
}
