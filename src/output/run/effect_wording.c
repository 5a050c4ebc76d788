#include "output/run/effect_wording.h"

#include <math.h>

#include "output/wording.h"

static struct short_text change_of(double before, double since)
{
    const double change_pct = effect_change_pct(before, since);

    if (isnan(change_pct))
        return (struct short_text){""};
    return format_short("%s%%", format_signed(change_pct, fabs(change_pct) < 9.95).text);
}

static struct short_text hitch_time_of(double ms_per_s)
{
    return format_number(ms_per_s, ms_per_s < 99.95);
}

/* Hitch time is often 0, so its change is a difference. */
static struct short_text difference_of(double before, double since)
{
    if (isnan(since - before))
        return (struct short_text){""};
    return format_signed(since - before, fabs(since - before) < 99.95);
}

struct effect_row wording_effect_row(const struct snapshot *snapshot,
                                     const struct mark_effect *effect, enum effect_figure figure)
{
    const struct effect_side *a = &effect->before, *b = &effect->since;
    const struct effect_row rows[EFFECT_FIGURE_COUNT] = {
        {"average", format_fps(a->avg_fps), format_fps(b->avg_fps),
         change_of(a->avg_fps, b->avg_fps)},
        {"1% low", wording_low(snapshot, a->low_1_fps), wording_low(snapshot, b->low_1_fps),
         change_of(a->low_1_fps, b->low_1_fps)},
        {"hitch ms/s", hitch_time_of(a->hitch_ms_per_s), hitch_time_of(b->hitch_ms_per_s),
         difference_of(a->hitch_ms_per_s, b->hitch_ms_per_s)},
        {"limit",
         format_short("%s", verdict_info[a->limit].label),
         format_short("%s", verdict_info[b->limit].label),
         {""}},
        {"worst", format_length(a->max_ms), format_length(b->max_ms), {""}},
        {"rate swing", format_unit(a->swing_pct, 0, "%"), format_unit(b->swing_pct, 0, "%"), {""}},
    };

    return rows[figure];
}

const char *wording_effect_outcome(const struct mark_effect *effect)
{
    static const char *const words[EFFECT_OUTCOME_COUNT] = {
        [EFFECT_TOO_SHORT] = "too short to tell",
        [EFFECT_TOO_VARIED] = "too varied to tell",
        [EFFECT_SAME] = "same average",
        [EFFECT_FASTER] = "faster",
        [EFFECT_SLOWER] = "slower"};

    return words[effect->outcome];
}

struct short_text wording_effect_reason(const struct mark_effect *effect, bool goes_on)
{
    if (effect->outcome != EFFECT_TOO_SHORT)
        return format_short("the rate swings %.0f%% by itself",
                            fmax(effect->before.swing_pct, effect->since.swing_pct));
    if (effect->is_late)
        return format_short("marked too long afterwards");
    if (effect->before.length_s < EFFECT_LEAST_S)
        return format_short("under %d s of play before", EFFECT_LEAST_S);
    if (goes_on)
        return format_short("needs %.0f s more", ceil(EFFECT_LEAST_S - effect->since.length_s));
    return format_short("under %d s of play since", EFFECT_LEAST_S);
}

static void add_period(struct table *table, const struct effect_side *side)
{
    table_addf(table, "%s-%s", format_clock(ns_to_s(side->from_ns), 0).text,
               format_clock(ns_to_s(side->to_ns), 0).text);
}

static void put_table(struct page *page, const struct snapshot *snapshot,
                      const struct mark_effect *effect)
{
    struct table table = table_with_header("|before|since|change");

    for (enum effect_figure figure = 0; figure <= EFFECT_LIMIT; figure++) {
        const struct effect_row row = wording_effect_row(snapshot, effect, figure);

        table_add(&table, row.label);
        table_add(&table, row.before.text);
        table_add(&table, row.since.text);
        table_add(&table, row.change.text);
    }
    table_add(&table, "stretch");
    add_period(&table, &effect->before);
    add_period(&table, &effect->since);
    table_add(&table, "");
    page_table(page, &table);
}

void effect_put(struct page *page, const struct snapshot *snapshot)
{
    struct sentence subject = {"Since the mark"};
    struct mark_effect effect;

    if (!mark_effect_of(snapshot, &effect))
        return;
    if (effect.name[0] != '\0')
        SAY(subject, " \"%s\"", effect.name);
    page_gap(page);
    page_paragraph(page, "%s at %s: %s; %s.", subject.text,
                   format_clock(ns_to_s(effect.mark_ns), 0).text, wording_effect_outcome(&effect),
                   wording_effect_reason(&effect, false).text);
    if (effect.before.length_s > 0 && effect.since.length_s > 0) {
        put_table(page, snapshot, &effect);
        if (effect.before.stalls + effect.since.stalls > 0)
            page_paragraph(page, "Loads or stalls that are left out: %u before, %u since.",
                           effect.before.stalls, effect.since.stalls);
        page_paragraph(page,
                       "One stretch against one is no proof: the scene may have changed too.");
    }
    page_gap(page);
}
