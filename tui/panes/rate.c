/* The large figure: the rate over the last second. */
#include <math.h>

#include "output/run/section_wording.h"
#include "tui/digits.h"
#include "tui/panes/panes.h"

pane_painter paint_rate;

/* Hitches in time that does not count are not listed, so there it says what that time is. */
static void put_word(struct area line, const struct render_context *context)
{
    const struct section *section = snapshot_last_section(&context->snapshot);
    const struct feel_info *feel = &feel_info[context->feel];

    if (section->omission == OMISSION_BY_KIND)
        area_centre(line, 0, STYLE_LABEL, section_kind_info[section->kind].label);
    else if (!section_counts(section))
        area_centre(line, 0, STYLE_LABEL, section_omission_word(section));
    else if (feel->name != NULL)
        area_centre(line, 0, pane_tone_style(feel->tone), feel->name);
}

void paint_rate(struct area area, const struct render_context *context)
{
    const struct snapshot *snapshot = &context->snapshot;
    const enum series_kind other =
        snapshot->basis == SERIES_DISPLAYED ? SERIES_RENDERED : SERIES_DISPLAYED;
    const bool shows_other =
        snapshot_may_have_generated(snapshot) && !isnan(snapshot->current_fps[other]);
    const struct short_text beside =
        format_short("%s %.0f", pane_series_words[other], snapshot->current_fps[other]);
    const struct short_text title = format_short("FPS %s", pane_series_words[snapshot->basis]);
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
    if (has_line)
        put_word(area_line(inside, inside.rect.height - 1), context);
}
