/* Rate, 1% low and limit, as large as the terminal allows. */
#include <math.h>

#include "tui/digits.h"
#include "tui/panes/panes.h"

#define BANNER_ROWS 5

pane_painter paint_glance;

/* Three pixels across and five down, an octal digit a row. */
static uint16_t letter_shape(char letter)
{
    static const struct {
        char letter;
        uint16_t shape;
    } letters[] = {{'G', 074557}, {'P', 075744}, {'U', 055557}, {'C', 074447}, {'A', 075755},
                   {'M', 057755}, {'I', 072227}, {'X', 055255}, {'?', 071302}};

    for (size_t i = 0; i < COUNT_OF(letters); i++)
        if (letters[i].letter == letter)
            return letters[i].shape;
    return 0;
}

/* The verdict in three large letters. Each pixel is `scale` half rows high and as many columns
 * wide. */
static void put_banner(struct area area, enum style style, enum verdict verdict)
{
    const char *word = verdict_info[verdict].banner;
    static const uint32_t halves[] = {' ', U'▀', U'▄', U'█'};
    const int scale = MIN(2 * area.rect.height / BANNER_ROWS, area.rect.width / 11) &
                      (area.canvas->glyphs == GLYPHS_ASCII ? ~1 : ~0);
    const int left = (area.rect.width - 11 * scale) / 2;

    for (int y = 0; y < area.rect.height; y++) {
        for (int x = 0; x < 11 * scale; x++) {
            const int column = x / scale % 4;
            const uint16_t shape = column < 3 ? letter_shape(word[x / scale / 4]) : 0;
            unsigned inked = 0;

            for (int half = 0; half < 2 && (2 * y + half) / scale < BANNER_ROWS; half++)
                inked |= (shape >> (3 * (4 - (2 * y + half) / scale) + 2 - column % 3) & 1U)
                         << half;
            area_put(area, left + x, y, style, halves[inked]);
        }
    }
}

static void put_figure(struct area area, const char *label, enum style style, double value)
{
    const struct area room =
        area_part(area, (struct rect){1, 0, area.rect.width - 2, area.rect.height - 1});
    const int rows = digits_rows(room, 3), top = (area.rect.height - rows - 1) / 2;

    digits_draw(area_part(room, (struct rect){0, top, room.rect.width, rows}), style, value);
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
    const struct short_text verdict = pane_verdict(context, height >= 18 ? width / 2 : width);

    if (height < 18) {
        put_figure(area_part(area, (struct rect){0, 0, width * 11 / 20, height - 1}),
                   rate_label.text, STYLE_VALUE, pane_current_fps(context));
        put_figure(area_part(area, (struct rect){width * 11 / 20, 0, width, height - 1}), low_label,
                   STYLE_ACCENT, low_fps);
        area_centre(area, height - 1, pane_verdict_style(context), verdict.text);
        return;
    }

    const int lower = height * 2 / 5;
    const struct area left =
        area_part(area, (struct rect){0, height - lower, width / 2, lower - 1});
    const struct area right =
        area_part(area, (struct rect){width / 2, height - lower, width, lower - 1});
    const int rows = digits_rows(
                  area_part(left, (struct rect){1, 0, left.rect.width - 2, lower - 2}), 3),
              top = (lower - rows - 2) / 2;

    put_figure(area_part(area, (struct rect){0, 1, width, height - lower - 2}), rate_label.text,
               STYLE_VALUE, pane_current_fps(context));
    put_figure(left, low_label, STYLE_ACCENT, low_fps);
    put_banner(area_part(right, (struct rect){1, top, right.rect.width - 2, rows}),
               pane_verdict_style(context), snapshot->present.verdict);
    area_centre(right, top + rows, pane_verdict_style(context), verdict.text);
}
