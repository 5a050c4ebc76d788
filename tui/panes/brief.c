/* Rate, low and limit, for terminals with no room for a box each. */
#include "tui/panes/panes.h"

void paint_brief(struct area area, const struct scene *scene)
{
    const struct figures *window = &scene->snapshot.window;
    const struct word title = word_format("Last %s", pane_window_name(scene).text);
    struct area inside =
        area_box(area, (struct captions){title.text, low_kind_names[scene->snapshot.reading.lows],
                                         NULL, NULL});
    const bool is_tall = inside.rect.height >= 5;
    const int last = is_tall ? 4 : 2;
    const int x = area_text(inside, 0, last, pane_verdict_style(scene),
                            pane_verdict(scene, inside.rect.width).text);
    const char *advice = phrase_advice(&scene->snapshot.present);

    if (x + 2 + text_width(advice) <= inside.rect.width)
        area_text(inside, x + 2, last, STYLE_PLAIN, advice);
    inside.rect.width = MIN(inside.rect.width, 24);
    pane_row(inside, 0, "average", word_fps(window->avg_fps).text);
    pane_row(inside, 1, "1% low", pane_low(scene, window, LOW_1).text);
    if (is_tall) {
        pane_row(inside, 2, "0.1% low", pane_low(scene, window, LOW_01).text);
        pane_row(inside, 3, "worst", word_length(window->max_ms).text);
    }
}

void paint_summary(struct area area, const struct scene *scene)
{
    const struct figures *window = &scene->snapshot.window;
    const bool is_narrow = area.rect.width < 28;
    const double low_fps = window->low_fps[LOW_1][scene->snapshot.reading.lows];
    const int y = area.rect.height - 1;
    int x = area_text(area, 1, 0, STYLE_VALUE,
                      word_format("%3s", word_number(pane_current_fps(scene), 0).text).text);

    x = area_text(area, x, 0, STYLE_LABEL, is_narrow ? " FPS  1% " : " FPS  1% low ");
    x = area_text(area, x, 0, STYLE_VALUE,
                  low_fps > 0
                      ? word_format("%s%-3.0f", scene->snapshot.sampled ? "~" : "", low_fps).text
                      : "?  ");
    x = y > 0 ? 1 : x + 2;
    x = area_text(area, x, y, pane_verdict_style(scene),
                  pane_verdict(scene, MIN(area.rect.width - x, 16)).text);

    const struct word worst = word_format("worst %s", word_length(window->max_ms).text);
    if (x + 3 + text_width(worst.text) <= area.rect.width)
        area_right(area, area.rect.width - 1, y, STYLE_LABEL, worst.text);
}
