/* Rate, low and limit, for terminals with no room for a box each. */
#include "output/run/limit_wording.h"
#include "output/run/section_wording.h"
#include "tui/panes/panes.h"

pane_painter paint_brief, paint_summary;

void paint_brief(struct area area, const struct render_context *context)
{
    const struct figures *window = &context->snapshot.window;
    const struct short_text title = format_short("Last %s", pane_window_name(context).text);
    struct area inside =
        area_box(area, (struct captions){title.text, low_kind_names[context->snapshot.display.lows],
                                         NULL, NULL});
    const bool is_tall = inside.rect.height >= 5;
    const int last = is_tall ? 4 : 2;
    const int x = area_text(inside, 0, last, pane_verdict_style(context),
                            wording_verdict_within(&context->snapshot.present, inside.rect.width));
    const char *advice = wording_present_advice(&context->snapshot);

    if (x + 2 + text_width(advice) <= inside.rect.width)
        area_text(inside, x + 2, last, STYLE_PLAIN, advice);
    inside.rect.width = MIN(inside.rect.width, 24);
    for (enum figure figure = 0; (int)figure < last; figure++)
        pane_row(inside, (int)figure, figure_labels[figure],
                 pane_figure(&context->snapshot, window, figure).text);
}

void paint_summary(struct area area, const struct render_context *context)
{
    const struct figures *window = &context->snapshot.window;
    const bool is_narrow = area.rect.width < 28;
    const double low_fps = window->low_fps[LOW_1][context->snapshot.display.lows];
    const struct short_text low =
        format_short("%s%-3.0f", context->snapshot.sampled ? "~" : "", low_fps);
    const int y = area.rect.height - 1;
    int x = area_text(area, 1, 0, STYLE_VALUE,
                      format_short("%3s", format_number(pane_current_fps(context), 0).text).text);

    x = area_text(area, x, 0, STYLE_LABEL, is_narrow ? " FPS  1% " : " FPS  1% low ");
    x = area_text(area, x, 0, STYLE_VALUE, low_fps > 0 ? low.text : "?  ");
    x = y > 0 ? 1 : x + 2;
    x = area_text(area, x, y, pane_verdict_style(context),
                  wording_verdict_within(&context->snapshot.present, MIN(area.rect.width - x, 16)));

    const struct short_text worst = format_short("worst %s", format_length(window->max_ms).text);
    if (x + 3 + text_width(worst.text) <= area.rect.width)
        area_right(area, area.rect.width - 1, y, STYLE_LABEL, worst.text);
}
