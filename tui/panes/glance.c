/* Rate, 1% low and limit, as large as the terminal allows. */
#include "output/run/limit_wording.h"
#include "tui/digits.h"
#include "tui/panes/panes.h"

pane_painter paint_glance;

static void put_figure(struct area area, const char *label, enum style style, double value)
{
    const struct area room = area_cut(area, 1, 0, area.rect.width - 2, area.rect.height - 1);
    const int rows = digits_rows(room, 3), top = (area.rect.height - rows - 1) / 2;

    digits_draw(area_cut(room, 0, top, room.rect.width, rows), style, value);
    area_centre(area, top + rows, STYLE_LABEL, label);
}

void paint_glance(struct area area, const struct render_context *context)
{
    const struct snapshot *snapshot = &context->snapshot;
    const int width = area.rect.width, height = area.rect.height;
    const double low_fps = snapshot->window.low_fps[LOW_1][snapshot->display.lows];
    const struct short_text rate_label =
        format_short("FPS %s", snapshot->generated ? series_names[snapshot->basis] : "");
    const char *low_label = snapshot->sampled ? "~1% low" : "1% low";
    const char *verdict =
        wording_verdict_within(&snapshot->present, height >= 18 ? width / 2 : width);

    if (height < 18) {
        put_figure(area_cut(area, 0, 0, width * 11 / 20, height - 1), rate_label.text, STYLE_VALUE,
                   pane_current_fps(context));
        put_figure(area_cut(area, width * 11 / 20, 0, width, height - 1), low_label, STYLE_ACCENT,
                   low_fps);
        area_centre(area, height - 1, pane_verdict_style(context), verdict);
        return;
    }

    const int lower = height * 2 / 5;
    const struct area left = area_cut(area, 0, height - lower, width / 2, lower - 1);
    const struct area right = area_cut(area, width / 2, height - lower, width, lower - 1);
    const int rows = digits_rows(area_cut(left, 1, 0, left.rect.width - 2, lower - 2), 3),
              top = (lower - rows - 2) / 2;

    put_figure(area_cut(area, 0, 1, width, height - lower - 2), rate_label.text, STYLE_VALUE,
               pane_current_fps(context));
    put_figure(left, low_label, STYLE_ACCENT, low_fps);
    digits_draw_word(area_cut(right, 1, top, right.rect.width - 2, rows),
                     pane_verdict_style(context), verdict_info[snapshot->present.verdict].banner);
    area_centre(right, top + rows, pane_verdict_style(context), verdict);
}
