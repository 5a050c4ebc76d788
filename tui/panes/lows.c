/* Average, lows and worst frame, over the window and in total. */
#include "tui/panes/panes.h"

#define FIGURE_ROWS 8

pane_painter paint_lows;

static void put_figures(struct area area, int end, const struct render_context *context,
                        const char *heading, const struct figures *figures)
{
    const struct short_text values[FIGURE_ROWS] = {
        format_fps(figures->avg_fps),
        pane_low(context, figures, LOW_1),
        pane_low(context, figures, LOW_01),
        format_length(figures->max_ms),
        format_number(figures->hitches, 0),
        format_unit(snapshot_smoothness_pct(&context->snapshot, figures), 0, "%"),
        format_length(figures->avg_ms),
        format_count(figures->frames),
    };

    area_right(area, end, 0, STYLE_LABEL, heading);
    for (int row = 0; row < FIGURE_ROWS; row++)
        area_right(area, end, row + 1, row < 4 ? pane_value_style(values[row].text) : STYLE_PLAIN,
                   values[row].text);
}

void paint_lows(struct area area, const struct render_context *context)
{
    static const char *const labels[FIGURE_ROWS] = {"average", "1% low", "0.1% low", "worst",
                                                    "hitches", "smooth", "frame",    "frames"};
    const struct short_text title =
        format_short("%s (%s)", area.title, low_kind_names[context->snapshot.display.lows]);
    const struct area inside = area_box(area, (struct captions){.title = title.text});
    const int column = clamp_int((inside.rect.width - 7) / 2, 8, 14);

    for (int row = 0; row < FIGURE_ROWS; row++)
        area_text(inside, 0, row + 1, STYLE_LABEL,
                  row == 2 && inside.rect.width < 24 ? "0.1%" : labels[row]);
    put_figures(inside, inside.rect.width - column, context, pane_window_name(context).text,
                &context->snapshot.window);
    put_figures(inside, inside.rect.width, context, "total", snapshot_total(&context->snapshot));
}
