/* The figures, the limit and the causes of the range that is selected in a replay. */
#include "core/monitor.h"
#include "output/run/cause_wording.h"
#include "output/run/limit_wording.h"
#include "tui/panes/panes.h"

pane_painter paint_range;

static int put_figure(struct area area, int x, const char *label, const char *value)
{
    if (x + text_width(label) + 1 + text_width(value) > area.rect.width)
        return area.rect.width;
    x = area_text(area, x, 0, STYLE_LABEL, label) + (label[0] != '\0');
    return area_text(area, x, 0, pane_value_style(value), value) + 2;
}

static void put_figures(struct area line, int x, const struct render_context *context,
                        const struct snapshot *part)
{
    const struct figures *total = snapshot_total(part);

    x = put_figure(line, x, "average", format_fps(total->avg_fps).text);
    x = put_figure(line, x, "1% low", pane_low(context, total, LOW_1).text);
    x = put_figure(line, x, "worst", format_length(total->max_ms).text);
    x = put_figure(line, x, "",
                   wording_verdict_within(&part->run.evidence, line.rect.width - x - 1));
    x = put_figure(line, x, "0.1% low", pane_low(context, total, LOW_01).text);
    put_figure(line, x, "frames", format_count(total->frames).text);
}

static struct sentence hitches_of(const struct snapshot *part)
{
    const struct hitches *hitches = &part->series->hitches;
    struct sentence sentence = wording_cause_summary(hitches);

    if (sentence.text[0] == '\0')
        SAY(sentence, "%s hitch%s", format_count(hitches->count).text,
            hitches->count == 1 ? "" : "es");
    return sentence;
}

void paint_range(struct area area, const struct render_context *context)
{
    const struct range *range = context->input->playback->range;
    const struct display_options display = {context->snapshot.basis,
                                            context->snapshot.display.lows};
    const struct snapshot part = snapshot_take(
        range->monitor, stream_table_find(&range->monitor->stream_table, context->snapshot.id->key),
        display);
    const bool is_tall = area.rect.height > 1;
    char outcome[sizeof range->outcome];
    int x = area_text(area, 1, 0, STYLE_ACCENT, "range ");

    text_clean(outcome, sizeof outcome, span_of(range->outcome));
    x = area_text(area, x, 0, STYLE_VALUE,
                  format_short("%s to %s", format_clock(ns_to_s(range->from_ns), 3).text,
                               format_clock(ns_to_s(range->to_ns), 3).text)
                      .text) +
        2;
    if (outcome[0] != '\0')
        area_text(area, x, 0, STYLE_WARN, outcome);
    else if (is_tall)
        area_text(area, x, 0, STYLE_LABEL, "s saves it, Esc drops it");
    if (outcome[0] != '\0' && !is_tall)
        return;

    const struct area line = area_part(area, (struct rect){0, is_tall, area.rect.width, 1});
    if (!part.has_frames)
        area_text(line, is_tall ? 1 : x, 0, STYLE_LABEL, "no frame starts in it");
    else
        put_figures(line, is_tall ? 1 : x, context, &part);
    if (snapshot_has_intervals(&part))
        area_text(area, 1, 2, STYLE_PLAIN, hitches_of(&part).text);
}
