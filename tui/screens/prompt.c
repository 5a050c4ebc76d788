/* The questions that take a typed answer: a time to go to, and a file for the range. */
#include <math.h>

#include "base/text.h"
#include "tui/screens/screen.h"

#define PROMPT_COLUMNS 48

static void lay_out(struct screen *screen, struct area area, const struct render_context *context,
                    struct view *view)
{
    (void)context, (void)view;
    popup_place(screen, area, PROMPT_COLUMNS, 2);
}

static void paint(const struct screen *screen, struct area area,
                  const struct render_context *context)
{
    const bool asks_time = screen->type == &time_prompt_screen;
    const struct area inside =
        popup_box(screen, area, asks_time ? "Go to" : "Save the range as a recording");

    (void)context;
    typing_paint(area_line(inside, 0), screen->typed);
    area_text(inside, 0, 1, screen->is_refused ? STYLE_WARN : STYLE_LABEL,
              asks_time ? "Type a time such as 1:11.8 or 90, then Enter."
                        : "Type the name of a new file, then Enter.");
}

static struct request request_of(const struct screen *screen)
{
    const double seconds = clock_text_seconds(screen->typed);

    if (screen->type == &save_prompt_screen)
        return (struct request){screen->typed[0] != '\0' ? REQUEST_SAVE : REQUEST_NONE,
                                .text = screen->typed};
    return isnan(seconds)
               ? (struct request){0}
               : (struct request){REQUEST_GO_TO, .from_ns = round_to_int64(seconds * NS_PER_S)};
}

static struct screen_reply key(struct screen *screen, struct screen_subject subject, int pressed)
{
    struct screen_reply reply = {.is_used_up = true, .closes = pressed == INPUT_ESCAPE};

    (void)subject;
    typing_key(screen->typed, sizeof screen->typed, pressed);
    if (pressed == INPUT_ENTER) {
        reply.request = request_of(screen);
        reply.closes = reply.request.kind != REQUEST_NONE;
    }
    screen->is_refused = pressed == INPUT_ENTER;
    return reply;
}

const struct screen_type time_prompt_screen = {.opener = ACTION_GO_TO,
                                               .is_popup = true,
                                               .lay_out = lay_out,
                                               .paint = paint,
                                               .act = popup_act,
                                               .key = key,
                                               .mouse = popup_mouse};
const struct screen_type save_prompt_screen = {.opener = ACTION_SAVE,
                                               .is_popup = true,
                                               .lay_out = lay_out,
                                               .paint = paint,
                                               .act = popup_act,
                                               .key = key,
                                               .mouse = popup_mouse};
