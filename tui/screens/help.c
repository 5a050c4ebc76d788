/* The list of keys. */
#include "tui/screens/screen.h"

#define KEY_COLUMNS 11
#define HELP_COLUMNS 35

static void lay_out(struct screen *screen, struct area area, const struct render_context *context,
                    struct view *view)
{
    const int columns = area.rect.width >= 2 * HELP_COLUMNS + POPUP_BORDER_COLUMNS ? 2 : 1;
    int count = 0;

    (void)view;
    for (size_t i = 0; i < binding_count; i++)
        count +=
            bindings[i].name != NULL && bindings[i].scope <= keys_scope(context->input->playback);
    popup_place(screen, area, columns * HELP_COLUMNS, MAX((count + columns - 1) / columns, 1));
}

static void paint(const struct screen *screen, struct area area,
                  const struct render_context *context)
{
    const enum key_scope scope = keys_scope(context->input->playback);
    const struct area inside = popup_box(screen, area, "Keys");
    int place = 0;

    for (const struct binding *binding = bindings; binding < bindings + binding_count; binding++) {
        const int x = place / screen->lines * HELP_COLUMNS,
                  y = place % screen->lines - screen->scroll;

        if (binding->name == NULL || binding->scope > scope)
            continue;
        const int end = area_text(inside, x, y, STYLE_ACCENT, binding->name);
        area_text(inside, inside.rect.width >= HELP_COLUMNS ? x + KEY_COLUMNS : end + 1, y,
                  STYLE_PLAIN, binding->help);
        place++;
    }
}

const struct screen_type help_screen = {.opener = ACTION_HELP,
                                        .is_popup = true,
                                        .lay_out = lay_out,
                                        .paint = paint,
                                        .act = popup_act,
                                        .mouse = popup_mouse};
