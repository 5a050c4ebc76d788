/* The large figure: the rate over the last second. */
#include <math.h>

#include "tui/digits.h"
#include "tui/panes/panes.h"

pane_painter paint_rate;

static enum style band_style(const struct smoothness_band *band)
{
    if (band->from_pct >= 75)
        return STYLE_GOOD;
    return band->from_pct >= 65 ? STYLE_PLAIN : STYLE_WARN;
}

void paint_rate(struct area area, const struct render_context *context)
{
    const struct snapshot *snapshot = &context->snapshot;
    const enum series_kind other =
        snapshot->basis == SERIES_DISPLAYED ? SERIES_RENDERED : SERIES_DISPLAYED;
    const bool shows_other =
        snapshot_may_have_generated(snapshot) && !isnan(snapshot->current_fps[other]);
    const struct short_text beside =
        format_short("%s %.0f", series_names[other], snapshot->current_fps[other]);
    const struct short_text title = format_short("FPS %s", series_names[snapshot->basis]);
    const double smooth_pct = snapshot_smoothness_pct(snapshot, &snapshot->window);
    const struct smoothness_band *band = snapshot_smoothness(snapshot, &snapshot->window);
    const struct short_text frame_time =
        format_short("%s ms", format_ms(1000 / pane_current_fps(context)).text);
    const struct area inside =
        area_box(area, (struct captions){shows_other ? title.text : "FPS",
                                         isnan(pane_current_fps(context)) ? NULL : frame_time.text,
                                         shows_other ? beside.text : NULL, NULL});
    /* ASCII figures need all of five rows. */
    const bool has_line = inside.rect.height >= (area.canvas->glyphs == GLYPHS_ASCII ? 6 : 5);

    digits_draw(area_cut(inside, 0, 0, inside.rect.width, inside.rect.height - has_line),
                STYLE_VALUE, pane_current_fps(context));
    if (has_line && band != NULL)
        area_centre(inside, inside.rect.height - 1, band_style(band),
                    band == smoothness_band(smooth_pct)
                        ? format_short("%s %3.0f%%", band->short_name, smooth_pct).text
                        : band->short_name);
}
