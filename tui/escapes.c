#include "tui/escapes.h"

static void add_style(struct write_queue *out, enum style style, bool has_colour)
{
    const struct style_info *info = &style_info[style];
    char text[32];

    text_format(text, sizeof text, "\033[0%s%s%s", info->is_bold ? ";1" : "",
                info->is_dim && !has_colour ? ";2" : "", info->is_reversed ? ";7" : "");
    if (has_colour && info->of_256 != OWN_COLOUR)
        text_append(text, sizeof text, ";38;5;%d", info->of_256);
    text_append(text, sizeof text, "m");
    write_queue_add(out, span_of(text));
}

void escapes_add_changes(struct write_queue *out, struct canvas *shown, const struct canvas *next,
                         bool has_colour)
{
    enum style style = STYLE_COUNT;
    int cursor = -1;
    char text[32];

    if (canvas_match_size(shown, next))
        write_queue_add(out, span_of("\033[m\033[H\033[J"));
    for (int i = 0; (i = canvas_next_change(shown, next, i)) >= 0; i++) {
        const struct cell cell = next->cells[i];

        /* The cursor is placed again after a wide character, whose width the console may doubt. */
        if (i != cursor || i % next->columns == 0) {
            text_format(text, sizeof text, "\033[%d;%dH", i / next->columns + 1,
                        i % next->columns + 1);
            write_queue_add(out, span_of(text));
        }
        if (cell.style != style)
            add_style(out, cell.style, has_colour);
        write_queue_add(out, (struct span){text, text_encode(text, cell.character)});
        style = cell.style;
        cursor = i + 1;
    }
}
