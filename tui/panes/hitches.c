/* The latest hitches: when, how long, and why. */
#include <math.h>

#include "output/run/cause_wording.h"
#include "tui/panes/panes.h"

pane_preparer prepare_hitches;
pane_painter paint_hitches;

static enum style cause_style(const struct hitch *hitch)
{
    if (hitch->cause.kind != CAUSE_NOT_PROBED)
        return hitch->cause.kind == CAUSE_UNCLEAR ? STYLE_LABEL : STYLE_PLAIN;
    if (hitch->slow_processor == PROCESSOR_UNKNOWN)
        return STYLE_LABEL;
    return hitch->slow_processor == PROCESSOR_CPU ? STYLE_WARN : STYLE_ACCENT;
}

static void put_hitch(struct area area, int y, const struct render_context *context,
                      const struct hitch *hitch)
{
    const struct hitch_age age = pane_hitch_age(context, hitch);
    const struct short_text place =
        format_short("at %s", format_clock(ns_to_s(hitch->start_ns), 1).text);
    const bool has_causes = snapshot_has_causes(&context->snapshot);
    const int spare = clamp_int(area.rect.width - (has_causes ? 36 : 22), 0, 4);
    const bool is_tight = has_causes && area.rect.width < 36;
    const int when_end = is_tight ? MAX(text_width(age.brief.text), 4) : 10,
              end = when_end + (has_causes ? 7 : 8) + spare / 2;
    const int cause_x = end + 1 + spare - spare / 2, rest_x = has_causes ? 62 : 29;

    area_right(area, when_end, y, hitch == context->hitch ? STYLE_SELECTED : STYLE_PLAIN,
               is_tight ? age.brief.text : age.in_full.text);
    area_right(area, end, y, age.is_fresh ? STYLE_BAD : STYLE_VALUE,
               format_length(ns_to_ms(hitch->length_ns)).text);

    /* A length of several frames must not be taken for that of one. */
    const bool has_frames = area.rect.width >= rest_x + 21;
    int x = cause_x;
    if (hitch->frames > 1 && !has_frames)
        x = 1 + area_text(area, end + 1, y, STYLE_LABEL,
                          (area.rect.width - end > 12 ? format_short("in %u frames", hitch->frames)
                                                      : format_short("%u fr", hitch->frames))
                              .text);
    area_text(area, x, y, cause_style(hitch),
              area.rect.width >= rest_x && hitch->cause.kind != CAUSE_NOT_PROBED
                  ? wording_cause(&hitch->cause).text
                  : wording_cause_label(hitch).text);
    if (has_frames)
        area_text(area, rest_x, y, STYLE_LABEL,
                  format_short("%u frame%s %s", hitch->frames, text_plural(hitch->frames),
                               age.is_time ? "" : place.text)
                      .text);
}

/* The age of the first hitch in the list, which scrolls to keep the selected one in sight. */
static size_t first_shown(const struct hitch_list *hitches, const struct hitch *selected, int rows)
{
    size_t age = 0;

    while (selected != NULL && hitch_list_recent(hitches, age) != selected)
        age++;
    return age >= (size_t)rows ? age + 1 - (size_t)rows : 0;
}

void prepare_hitches(struct area area, const struct render_context *context, struct view *view)
{
    view->hitch_list = area.rect;
    memset(view->listed_ns, 0, sizeof view->listed_ns);
    if (!snapshot_has_intervals(&context->snapshot))
        return;

    const struct hitch_list *hitches = context->snapshot.hitch_list;
    const int rows = MAX(area.rect.height - 2, 0);
    const size_t first = first_shown(hitches, context->hitch, rows);
    const struct hitch *hitch = NULL;

    for (int y = 0; y < rows && (hitch = hitch_list_recent(hitches, first + (size_t)y)) != NULL;
         y++)
        view->listed_ns[y + 1] = hitch->first_end_ns;
}

static struct short_text cause_or_rate(const struct snapshot *snapshot)
{
    const struct hitches *hitches = snapshot->hitches;

    for (enum cause_kind kind = CAUSE_FIRST; kind < CAUSE_COUNT; kind++)
        if (2 * hitches->causes[kind].count > hitches->count)
            return format_short("mostly %s", cause_info[kind].label);
    return format_short("%.1f/min", snapshot_total(snapshot)->hitches_per_min);
}

void paint_hitches(struct area area, const struct render_context *context)
{
    const struct snapshot *snapshot = &context->snapshot;
    const struct hitch_list *hitches = snapshot->hitch_list;
    const bool is_known = snapshot_has_intervals(snapshot);
    const double period_s = is_known ? hitch_list_period_s(hitches) : NAN;
    const struct short_text title =
        format_short("Hitches (%s)", format_count(snapshot->hitches->count).text);
    const struct short_text rate = cause_or_rate(snapshot);
    const struct short_text period = format_short("recur every %.1f s", period_s);
    const struct area inside = area_box(
        area, (struct captions){is_known ? title.text : "Hitches",
                                is_known && snapshot->hitches->count > 0 ? rate.text : NULL,
                                isnan(period_s) ? NULL : period.text, NULL});
    const size_t first = first_shown(hitches, context->hitch, inside.rect.height);
    const struct hitch *hitch = NULL;

    if (!is_known)
        pane_say(inside, UNKNOWN_TEXT);
    else if (snapshot->hitches->count == 0)
        pane_say(inside, snapshot->sampled ? "none in the samples" : "none so far");
    for (int y = 0; is_known && y < inside.rect.height &&
                    (hitch = hitch_list_recent(hitches, first + (size_t)y)) != NULL;
         y++)
        put_hitch(inside, y, context, hitch);
}
