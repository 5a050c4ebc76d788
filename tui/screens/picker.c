/* The choice of the run to follow. */
#include <inttypes.h>

#include "core/monitor.h"
#include "output/wording.h"
#include "tui/screens/screen.h"

/* The lines are "whichever is drawing", and then the runs. */
static int picked_line(const struct log_summary *log)
{
    for (int i = 0; i < (int)log->choice_count; i++)
        if (log->choices[i].key == log->picked_key)
            return i + 1;
    return 0;
}

static void pick_line(struct monitor *monitor, const struct log_summary *log, int line)
{
    monitor_pick(monitor, line > 0 ? log->choices[line - 1].key : 0);
}

static void lay_out(struct screen *screen, struct area area, const struct render_context *context,
                    struct view *view)
{
    const struct log_summary *log = &context->snapshot.log;

    (void)view;
    screen->scroll = picked_line(log) + 1 - (area.rect.height - POPUP_BORDER_ROWS);
    popup_place(screen, area, POPUP_TEXT_COLUMNS, (int)log->choice_count + 1);
}

static struct sentence describe(const struct run_summary *run)
{
    struct sentence text =
        wording_stream_summary(&(struct stream_summary){.id = run->id, .rows = run->rows});

    if (run->id->has_swap_chain)
        SAY(text, " window 0x%" PRIX64, run->id->swap_chain);
    return text;
}

static void paint(const struct screen *screen, struct area area,
                  const struct render_context *context)
{
    const struct log_summary *log = &context->snapshot.log;
    const int picked = picked_line(log);
    const struct area inside = popup_box(screen, area, "Process (p or Up/Down picks)");

    for (int line = 0; line < screen->lines; line++) {
        struct sentence text = {""};

        SAY(text, "%s %s", line == picked ? "▶" : " ",
            line == 0 ? "whichever is drawing" : describe(&log->choices[line - 1]).text);
        area_text(inside, 0, line - screen->scroll, line == picked ? STYLE_SELECTED : STYLE_PLAIN,
                  text.text);
    }
}

static bool act(struct screen_stack *stack, struct screen *screen, enum action action)
{
    const struct log_summary log = snapshot_of_followed(stack->monitor, stack->view.display).log;
    const int step = action == ACTION_PICK ? 1 : popup_step(action);
    const int lines = (int)log.choice_count + 1;

    if (step == 0)
        return popup_act(stack, screen, action);
    pick_line(stack->monitor, &log, (picked_line(&log) + step + lines) % lines);
    return true;
}

static enum action mouse(struct screen_stack *stack, struct screen *screen, struct mouse event)
{
    const struct log_summary log = snapshot_of_followed(stack->monitor, stack->view.display).log;
    const int line = event.y - screen->rect.y - 1 + screen->scroll;

    if (event.kind == MOUSE_PRESS && rect_contains(screen->rect, event.x, event.y) && line >= 0 &&
        line <= (int)log.choice_count)
        pick_line(stack->monitor, &log, line);
    return popup_mouse(stack, screen, event);
}

const struct screen_type picker_screen = {.opener = ACTION_PICK,
                                          .is_popup = true,
                                          .lay_out = lay_out,
                                          .paint = paint,
                                          .act = act,
                                          .mouse = mouse};
