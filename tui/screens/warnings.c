/* The warnings in full. */
#include "tui/screens/screen.h"

static void lay_out(struct screen *screen, struct area area, const struct render_context *context,
                    struct view *view)
{
    const struct messages *notices = &context->notices;
    int lines = notices->count > 0 ? -1 : popup_lines(area, POPUP_TEXT_COLUMNS, "none");

    (void)view;
    for (size_t i = 0; i < notices->count; i++)
        lines += 1 + popup_lines(area, POPUP_TEXT_COLUMNS, notices->items[i].text);
    popup_place(screen, area, POPUP_TEXT_COLUMNS, lines);
}

static void paint(const struct screen *screen, struct area area,
                  const struct render_context *context)
{
    const struct area inside = popup_box(screen, area, "Warnings");
    int y = -screen->scroll;

    if (context->notices.count == 0)
        area_wrap(inside, y, STYLE_LABEL, "none");
    for (size_t i = 0; i < context->notices.count; i++)
        y = area_wrap(inside, y, STYLE_PLAIN, context->notices.items[i].text) + 1;
}

const struct screen_type warnings_screen = {.opener = ACTION_WARNINGS,
                                            .is_popup = true,
                                            .lay_out = lay_out,
                                            .paint = paint,
                                            .act = popup_act,
                                            .mouse = popup_mouse};
