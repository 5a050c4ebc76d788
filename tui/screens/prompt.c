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

static bool key(struct screen_stack *stack, struct screen *screen, int pressed)
{
    const double seconds = clock_text_seconds(screen->typed);
    const bool asks_time = screen->type == &time_prompt_screen;
    const bool is_usable = asks_time ? !isnan(seconds) : screen->typed[0] != '\0';
    const bool is_answered = pressed == INPUT_ENTER && is_usable;

    typing_key(screen->typed, sizeof screen->typed, pressed);
    screen->is_refused = pressed == INPUT_ENTER;
    if (is_answered && asks_time)
        stack->request =
            (struct request){REQUEST_GO_TO, .from_ns = round_to_int64(seconds * NS_PER_S)};
    else if (is_answered)
        stack->request = (struct request){REQUEST_SAVE, .text = screen->typed};
    if (is_answered || pressed == INPUT_ESCAPE)
        screen_stack_close(stack, screen);
    return true;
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
