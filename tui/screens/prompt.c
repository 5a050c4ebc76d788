/* The questions that take a typed answer: a time to go to, a file for the range, a mark's name. */
#include <math.h>

#include "base/text.h"
#include "tui/screens/screen.h"

#define PROMPT_COLUMNS 48

static const struct question {
    const struct screen_type *type;
    enum request_kind request;
    const char *title, *advice;
} questions[] = {
    {&time_prompt_screen, REQUEST_GO_TO, "Go to", "Type a time such as 1:11.8 or 90, then Enter."},
    {&save_prompt_screen, REQUEST_SAVE, "Save the range as a recording",
     "Type the name of a new file, then Enter."},
    {&name_prompt_screen, REQUEST_NAME_MARK, "Name the last mark",
     "Type what you changed, then Enter."},
};

static const struct question *question_of(const struct screen *screen)
{
    const struct question *question = questions;

    while (question->type != screen->type)
        question++;
    return question;
}

static void lay_out(struct screen *screen, struct area area, const struct render_context *context,
                    struct view *view)
{
    (void)context, (void)view;
    popup_place(screen, area, PROMPT_COLUMNS, 2);
}

static void paint(const struct screen *screen, struct area area,
                  const struct render_context *context)
{
    const struct area inside = popup_box(screen, area, question_of(screen)->title);

    (void)context;
    typing_paint(area_line(inside, 0), screen->typed);
    area_text(inside, 0, 1, screen->is_refused ? STYLE_WARN : STYLE_LABEL,
              question_of(screen)->advice);
}

static bool key(struct screen_stack *stack, struct screen *screen, int pressed)
{
    const enum request_kind kind = question_of(screen)->request;
    const double seconds = kind == REQUEST_GO_TO ? clock_text_seconds(screen->typed) : 0;
    const bool is_answered = pressed == INPUT_ENTER && screen->typed[0] != '\0' && !isnan(seconds);

    typing_key(screen->typed, sizeof screen->typed, pressed);
    screen->is_refused = pressed == INPUT_ENTER;
    if (is_answered)
        stack->request = (struct request){kind, .from_ns = round_to_int64(seconds * NS_PER_S),
                                          .text = screen->typed};
    if (is_answered || pressed == INPUT_ESCAPE)
        screen_stack_close(stack, screen);
    return true;
}

#define PROMPT(action)                                                            \
    {                                                                             \
        .opener = (action), .is_popup = true, .lay_out = lay_out, .paint = paint, \
        .act = popup_act, .key = key, .mouse = popup_mouse                        \
    }

const struct screen_type time_prompt_screen = PROMPT(ACTION_GO_TO);
const struct screen_type save_prompt_screen = PROMPT(ACTION_SAVE);
const struct screen_type name_prompt_screen = PROMPT(ACTION_NAME_MARK);
