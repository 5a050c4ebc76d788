/* Average, lows and worst frame, over the window and in total. */
#include "tui/panes/panes.h"

#define FIGURE_ROWS 8

static void put_figures(struct area area, int end, const struct scene *scene, const char *heading,
                        const struct figures *figures)
{
    const struct word values[FIGURE_ROWS] = {
        word_fps(figures->avg_fps),
        pane_low(scene, figures, LOW_1),
        pane_low(scene, figures, LOW_01),
        word_length(figures->max_ms),
        word_number(figures->hitches, 0),
        word_unit(snapshot_smoothness_pct(&scene->snapshot, figures), 0, "%"),
        word_length(figures->avg_ms),
        word_count(figures->frames),
    };

    area_right(area, end, 0, STYLE_LABEL, heading);
    for (int row = 0; row < FIGURE_ROWS; row++)
        area_right(area, end, row + 1, row < 4 ? pane_value_style(values[row].text) : STYLE_PLAIN,
                   values[row].text);
}

void paint_lows(struct area area, const struct scene *scene)
{
    static const char *const labels[FIGURE_ROWS] = {"average", "1% low", "0.1% low", "worst",
                                                    "hitches", "smooth", "frame",    "frames"};
    const struct word title =
        word_format("Lows (%s)", low_kind_names[scene->snapshot.reading.lows]);
    const struct area inside = area_box(area, (struct captions){.title = title.text});
    const int column = clamp_int((inside.rect.width - 7) / 2, 8, 14);

    for (int row = 0; row < FIGURE_ROWS; row++)
        area_text(inside, 0, row + 1, STYLE_LABEL,
                  row == 2 && inside.rect.width < 24 ? "0.1%" : labels[row]);
    put_figures(inside, inside.rect.width - column, scene, pane_window_name(scene).text,
                &scene->snapshot.window);
    put_figures(inside, inside.rect.width, scene, "total", snapshot_total(&scene->snapshot));
}
