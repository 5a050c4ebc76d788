/* The figures, the limit and the causes of the range that is selected in a replay. */
#include "output/run/cause_wording.h"
#include "output/run/limit_wording.h"
#include "tui/panes/panes.h"

pane_painter paint_range;

static int put_figure(struct area line, int x, const struct snapshot *part, enum figure figure)
{
    const struct short_text value = pane_figure(part, snapshot_total(part), figure);

    return area_labelled(line, x, STYLE_LABEL, figure_labels[figure], pane_value_style(value.text),
                         value.text);
}

static void put_figures(struct area line, int x, const struct snapshot *part)
{
    x = put_figure(line, x, part, FIGURE_AVERAGE);
    x = put_figure(line, x, part, FIGURE_LOW_1);
    x = put_figure(line, x, part, FIGURE_WORST);

    const char *verdict = wording_verdict_within(&part->run.evidence, line.rect.width - x - 1);
    x = area_labelled(line, x, STYLE_LABEL, "", pane_value_style(verdict), verdict);
    x = put_figure(line, x, part, FIGURE_LOW_01);
    put_figure(line, x, part, FIGURE_FRAMES);
}

static struct sentence hitches_of(const struct snapshot *part)
{
    const struct hitches *hitches = part->hitches;
    struct sentence sentence = wording_cause_summary(hitches);

    if (sentence.text[0] == '\0')
        SAY(sentence, "%s hitch%s", format_count(hitches->count).text,
            hitches->count == 1 ? "" : "es");
    return sentence;
}

void paint_range(struct area area, const struct render_context *context)
{
    const struct range *range = context->input->playback->range;
    const struct snapshot *part = &context->range;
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

    const struct area line = area_line(area, is_tall);
    if (!part->has_frames)
        area_text(line, is_tall ? 1 : x, 0, STYLE_LABEL, "no frame starts in it");
    else
        put_figures(line, is_tall ? 1 : x, part);
    if (snapshot_has_intervals(part))
        area_text(area, 1, 2, STYLE_PLAIN, hitches_of(part).text);
}
