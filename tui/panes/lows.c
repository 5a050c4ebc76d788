/* Average, lows and worst frame, over the window and in total. */
#include "tui/panes/panes.h"

pane_painter paint_lows;

static void put_figures(struct area area, int end, const struct render_context *context,
                        const char *heading, const struct figures *figures)
{
    area_right(area, end, 0, STYLE_LABEL, heading);
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        const struct short_text value = pane_figure(&context->snapshot, figures, figure);

        area_right(area, end, (int)figure + 1,
                   figure <= FIGURE_WORST ? pane_value_style(value.text) : STYLE_PLAIN, value.text);
    }
}

void paint_lows(struct area area, const struct render_context *context)
{
    const struct short_text title =
        format_short("Lows (%s)", low_kind_names[context->snapshot.display.lows]);
    const double aside_s = snapshot_set_aside_s(&context->snapshot);
    const struct short_text aside = format_short("%s set aside", format_duration(aside_s).text);
    const struct area inside =
        area_box(area, (struct captions){.title = title.text,
                                         .bottom_right = aside_s > 0 ? aside.text : NULL});
    const int column = clamp_int((inside.rect.width - 7) / 2, 8, 14);

    for (int row = 0; row < FIGURE_COUNT; row++)
        area_text(inside, 0, row + 1, STYLE_LABEL,
                  row == FIGURE_LOW_01 && inside.rect.width < 24 ? "0.1%" : figure_labels[row]);
    put_figures(inside, inside.rect.width - column, context, pane_window_name(context).text,
                &context->snapshot.window);
    put_figures(inside, inside.rect.width, context, "total", snapshot_total(&context->snapshot));
}
