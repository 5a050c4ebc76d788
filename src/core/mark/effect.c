#include "core/mark/effect.h"

#include <math.h>
#include <stdlib.h>

#define SIDE_MOST_SECONDS 60
/* A setting is taken to be changed within so many seconds of play from its mark. */
#define REACH_SECONDS 15
/* A second is unlike the others if it is off by so many deviations, and by more than SAME_PCT. */
#define UNLIKE_DEVIATIONS 3
#define MAD_TO_DEVIATION 1.4826
/* The change is taken to lie beyond as many usual seconds as these, for each such sign of it. */
#define UNLIKE_WEIGHT 2
#define BREAK_WEIGHT 6
#define STALL_LEAST_MS 100
/* A second that is so many times faster than its side is a menu that no section has set aside. */
#define MENU_RATIO 2.5
/* One stall is taken for a load. With so many on a side, they are how the game runs. */
#define RECURRING_STALLS 2
#define SAME_PCT 3
#define SWING_SHARE 0.1 /* of the seconds lie beyond each end of a swing */
/* Of 890 outcomes for marks at no change in 187 real captures, this calls none faster, and two
 * slower. With 1 it is six. */
#define SWINGS_NEEDED 1.5

const char *const effect_outcome_keys[EFFECT_OUTCOME_COUNT] = {"too-short", "too-varied", "same",
                                                               "faster", "slower"};

struct second {
    const struct trail_second *frames;
    double log_fps;
    bool has_stall;
};

/* Seconds of play, in their order away from a mark. */
struct stretch_of_play {
    const struct trail *trail;
    struct second *seconds;
    size_t count;
};

static const float *intervals_of(const struct trail *trail, const struct trail_second *second)
{
    return trail->intervals_ms + second->first;
}

static struct second second_of(const struct trail *trail, const struct trail_second *frames)
{
    const float *intervals_ms = intervals_of(trail, frames);
    double sum_ms = 0;
    float max_ms = 0;

    for (size_t i = 0; i < frames->frames; i++) {
        sum_ms += intervals_ms[i];
        max_ms = MAX(max_ms, intervals_ms[i]);
    }
    return (struct second){frames, log(1000 * (double)frames->frames / sum_ms),
                           max_ms >= STALL_LEAST_MS &&
                               max_ms > HITCH_FACTOR * sum_ms / frames->frames};
}

static bool is_play(const struct account *account, const struct trail_second *second,
                    bool with_stalls)
{
    for (size_t i = account_find(account, second->from_ns + 1);
         i < account->count && account_section(account, i)->from_ns < second->to_ns; i++) {
        const struct section *section = account_section(account, i);
        const bool is_of_play =
            section->kind == SECTION_PART || (with_stalls && section->kind == SECTION_STALL);

        if (section->choice != CHOICE_RESTORED &&
            (!is_of_play || section->choice == CHOICE_DROPPED))
            return false;
    }
    return true;
}

/* Oldest first. The seconds go into `room`, which holds all of the trail's. */
static struct stretch_of_play play_between(const struct snapshot *snapshot, struct period period,
                                           bool with_stalls, struct second *room)
{
    const struct trail *trail = &snapshot->series->trails.marked;
    struct stretch_of_play play = {trail, room, 0};

    for (size_t i = 0; i < trail->count; i++)
        if (trail->seconds[i].from_ns >= period.from_ns &&
            trail->seconds[i].to_ns <= period.to_ns &&
            is_play(snapshot->account, &trail->seconds[i], with_stalls))
            room[play.count++] = second_of(trail, &trail->seconds[i]);
    return play;
}

static void reverse(const struct stretch_of_play *play)
{
    for (size_t i = 0; i < play->count / 2; i++) {
        const struct second other = play->seconds[play->count - 1 - i];

        play->seconds[play->count - 1 - i] = play->seconds[i];
        play->seconds[i] = other;
    }
}

/* The logarithms of some seconds' rates, lowest first. */
static void sort_rates(const struct second *seconds, size_t count, double out[SIDE_MOST_SECONDS])
{
    ASSERT(count > 0 && count <= SIDE_MOST_SECONDS);
    for (size_t i = 0; i < count; i++)
        out[i] = seconds[i].log_fps;
    qsort(out, count, sizeof *out, compare_doubles);
}

/* Whether a load or a menu lies between a second and the next. */
static bool is_before_break(const struct stretch_of_play *play, size_t index)
{
    return index + 1 < play->count &&
           llabs(play->seconds[index + 1].frames - play->seconds[index].frames) > 1;
}

/* Drop the first seconds, as far as they show more signs of the change than of what follows it. */
static void drop_the_change(struct stretch_of_play *play)
{
    const size_t looked_at = MIN(play->count, 2 * (size_t)REACH_SECONDS);
    const size_t far = looked_at - looked_at / 2;
    double rates[SIDE_MOST_SECONDS];
    size_t dropped = 0;

    if (play->count == 0)
        return;
    sort_rates(play->seconds + looked_at / 2, far, rates);

    const double usual = rates[far / 2];
    for (size_t i = 0; i < far; i++)
        rates[i] = fabs(rates[i] - usual);

    const double unlike =
        fmax(UNLIKE_DEVIATIONS * MAD_TO_DEVIATION * median_of(rates, far), log1p(SAME_PCT / 100.0));
    for (int i = 0, signs = 0; i < (int)MIN(play->count, REACH_SECONDS); i++) {
        const struct second *second = &play->seconds[i];

        if (second->has_stall || is_before_break(play, (size_t)i))
            signs += BREAK_WEIGHT;
        else
            signs += fabs(second->log_fps - usual) > unlike ? UNLIKE_WEIGHT : -1;
        if (signs > 0) {
            dropped = (size_t)i + 1;
            signs = 0;
        }
    }
    play->seconds += dropped;
    play->count -= dropped;
}

/* Keep its first minute, without menus. */
static void keep_comparable(struct stretch_of_play *play)
{
    const size_t count = MIN(play->count, SIDE_MOST_SECONDS);
    double rates[SIDE_MOST_SECONDS];

    if (count == 0)
        return;
    sort_rates(play->seconds, count, rates);

    const double menu = rates[count / 2] + log(MENU_RATIO);
    bool follows_menu = false;
    play->count = 0;
    for (size_t i = 0; i < count; i++) {
        const bool is_menu = play->seconds[i].log_fps >= menu;

        /* The seconds beside a menu have some of it. */
        if (!is_menu && !follows_menu && !(i + 1 < count && play->seconds[i + 1].log_fps >= menu))
            play->seconds[play->count++] = play->seconds[i];
        follows_menu = is_menu;
    }
}

static double swing_pct_of(const struct stretch_of_play *play)
{
    const size_t outer = (size_t)(SWING_SHARE * (double)play->count);
    double rates[SIDE_MOST_SECONDS];

    sort_rates(play->seconds, play->count, rates);
    return 100 * expm1(rates[play->count - 1 - outer] - rates[outer]);
}

/* The one that most of the judged seconds have. */
static enum verdict limit_of(const struct stretch_of_play *play)
{
    size_t counts[VERDICT_AWAITED + 1] = {0};
    enum verdict most = VERDICT_UNKNOWN;

    for (size_t i = 0; i < play->count; i++)
        counts[play->seconds[i].frames->verdict]++;
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (counts[verdict] > counts[most])
            most = verdict;
    return most;
}

static unsigned count_stalls(const struct account *account, int64_t from_ns, int64_t to_ns)
{
    unsigned stalls = 0;

    for (size_t i = account_find(account, from_ns + 1);
         i < account->count && account_section(account, i)->from_ns < to_ns; i++)
        stalls += account_section(account, i)->kind == SECTION_STALL &&
                  account_section(account, i)->choice != CHOICE_DROPPED;
    return stalls;
}

/* All but its hitch time, which depends on the other side. */
static struct effect_side measure(const struct stretch_of_play *play,
                                  const struct snapshot *snapshot)
{
    struct effect_side side = {
        .avg_fps = NAN, .low_1_fps = NAN, .max_ms = NAN, .hitch_ms_per_s = NAN, .swing_pct = NAN};
    struct histogram histogram = {0};
    double frames = 0;

    if (play->count == 0)
        return side;
    side.from_ns = INT64_MAX;
    for (const struct second *second = play->seconds; second < play->seconds + play->count;
         second++) {
        const float *intervals_ms = intervals_of(play->trail, second->frames);
        const double length_s = ns_to_s(second->frames->to_ns - second->frames->from_ns);

        for (size_t i = 0; i < second->frames->frames; i++) {
            histogram_add(&histogram, round_to_int64((double)intervals_ms[i] * NS_PER_MS));
            side.max_ms = fmax(side.max_ms, intervals_ms[i]);
        }
        frames += exp(second->log_fps) * length_s;
        side.length_s += length_s;
        side.from_ns = MIN(side.from_ns, second->frames->from_ns);
        side.to_ns = MAX(side.to_ns, second->frames->to_ns);
    }
    /* Samples stand for the frames of their seconds. */
    side.avg_fps = snapshot->sampled && side.length_s > 0
                       ? frames / side.length_s
                       : (double)histogram.total.count * NS_PER_S / (double)histogram.total.sum_ns;
    side.low_1_fps = histogram_low_fps(&histogram, snapshot->display.lows, 100);
    side.swing_pct = swing_pct_of(play);
    side.limit = limit_of(play);
    histogram_free(&histogram);
    return side;
}

static double hitch_ms_per_s_of(const struct stretch_of_play *play, double baseline_ms,
                                const struct hitch_rule *rule)
{
    const double factor = rule->factor > 0 ? rule->factor : HITCH_FACTOR;
    const double floor_ms = ns_to_ms(rule->floor_ns > 0 ? rule->floor_ns : HITCH_FLOOR_NS);
    const double least_ms = fmax(factor * baseline_ms, baseline_ms + floor_ms);
    double excess_ms = 0, all_ms = 0;

    for (size_t s = 0; s < play->count; s++) {
        const float *intervals_ms = intervals_of(play->trail, play->seconds[s].frames);

        for (size_t i = 0; i < play->seconds[s].frames->frames; i++) {
            excess_ms += intervals_ms[i] > least_ms ? intervals_ms[i] - baseline_ms : 0;
            all_ms += intervals_ms[i];
        }
    }
    return all_ms > 0 ? 1000 * excess_ms / all_ms : NAN;
}

static enum effect_outcome judge(const struct effect_side *before, const struct effect_side *since)
{
    const double apart_pct = effect_change_pct(fmin(before->avg_fps, since->avg_fps),
                                               fmax(before->avg_fps, since->avg_fps));
    const double swing_pct = fmax(before->swing_pct, since->swing_pct);

    if (fmin(before->length_s, since->length_s) < EFFECT_LEAST_S)
        return EFFECT_TOO_SHORT;
    if (apart_pct > fmax(SAME_PCT, SWINGS_NEEDED * swing_pct))
        return since->avg_fps > before->avg_fps ? EFFECT_FASTER : EFFECT_SLOWER;
    return apart_pct <= SAME_PCT && swing_pct <= 2 * SAME_PCT ? EFFECT_SAME : EFFECT_TOO_VARIED;
}

static const char *name_at(const struct snapshot *snapshot, int64_t at_ns)
{
    for (const struct mark *mark = NULL; (mark = snapshot_next_mark(snapshot, mark)) != NULL;)
        if (mark->at_ns == at_ns)
            return mark->name;
    return "";
}

/* Whether stalls come again and again on a side, too far from a mark to be its change. */
static bool has_recurring_stalls(const struct snapshot *snapshot)
{
    const struct latest_marks marks = snapshot->latest_marks;
    const int64_t reach_ns = REACH_SECONDS * NS_PER_S, side_ns = SIDE_MOST_SECONDS * NS_PER_S;
    const struct period sides[] = {
        {MAX(marks.earlier_ns + reach_ns, marks.last_ns - side_ns), marks.last_ns - reach_ns},
        {marks.last_ns + reach_ns, marks.last_ns + side_ns}};

    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (count_stalls(snapshot->account, sides[i].from_ns, sides[i].to_ns) >= RECURRING_STALLS)
            return true;
    return false;
}

/* A mark that is put in the past finds only the frames that the trail still has. */
static bool is_late(const struct snapshot *snapshot)
{
    const struct trail *trail = &snapshot->series->trails.marked;

    return trail->count > 0 &&
           trail->seconds[0].from_ns >
               MAX(snapshot->from_ns + NS_PER_S,
                   snapshot->latest_marks.last_ns - (EFFECT_LEAST_S + REACH_SECONDS) * NS_PER_S);
}

bool mark_effect_of(const struct snapshot *snapshot, struct mark_effect *effect)
{
    const struct latest_marks marks = snapshot->latest_marks;

    if (!snapshot_has_intervals(snapshot) || marks.last_ns == 0)
        return false;

    const bool with_stalls = has_recurring_stalls(snapshot);
    struct second *room = memory_new(snapshot->series->trails.marked.count + 1, sizeof *room);
    struct stretch_of_play before =
        play_between(snapshot, (struct period){marks.earlier_ns, marks.last_ns}, with_stalls, room);
    struct stretch_of_play since = play_between(snapshot, (struct period){marks.last_ns, INT64_MAX},
                                                with_stalls, room + before.count);

    if (marks.earlier_ns > 0 && marks.last_ns - marks.earlier_ns < TRAIL_NS)
        drop_the_change(&before);
    reverse(&before);
    drop_the_change(&before);
    drop_the_change(&since);
    keep_comparable(&before);
    keep_comparable(&since);
    *effect = (struct mark_effect){.mark_ns = marks.last_ns,
                                   .name = name_at(snapshot, marks.last_ns),
                                   .before = measure(&before, snapshot),
                                   .since = measure(&since, snapshot),
                                   .is_late = is_late(snapshot)};
    effect->outcome = judge(&effect->before, &effect->since);
    if (!with_stalls) {
        effect->before.stalls =
            count_stalls(snapshot->account, effect->before.from_ns, effect->before.to_ns);
        effect->since.stalls =
            count_stalls(snapshot->account, effect->since.from_ns, effect->since.to_ns);
    }
    if (!snapshot->sampled) {
        const double baseline_ms = 1000 / fmin(effect->before.avg_fps, effect->since.avg_fps);
        const struct hitch_rule *rule = &snapshot->measure.hitch_rule;

        effect->before.hitch_ms_per_s = hitch_ms_per_s_of(&before, baseline_ms, rule);
        effect->since.hitch_ms_per_s = hitch_ms_per_s_of(&since, baseline_ms, rule);
    }
    free(room);
    return true;
}
