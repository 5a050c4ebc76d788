/* The choice of the run to follow. */
#include <inttypes.h>

#include "core/monitor.h"
#include "output/wording.h"
#include "tui/screens/screen.h"

/* The lines are "whichever is presenting", and then the runs. */
static int picked_line(const struct log_summary *log)
{
    for (int i = 0; i < (int)log->choice_count; i++)
        if (log->choices[i].key == log->picked_key)
            return i + 1;
    return 0;
}

static void move_pick(struct monitor *monitor, struct display_options display, int by)
{
    const struct snapshot snapshot = snapshot_of_followed(monitor, display);
    const int lines = (int)snapshot.log.choice_count + 1;
    const int line = (picked_line(&snapshot.log) + by + lines) % lines;

    monitor_pick(monitor, line > 0 ? snapshot.log.choices[line - 1].key : 0);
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
        SAY(text, " 0x%" PRIX64, run->id->swap_chain);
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
            line == 0 ? "whichever is presenting" : describe(&log->choices[line - 1]).text);
        area_text(inside, 0, line - screen->scroll, line == picked ? STYLE_SELECTED : STYLE_PLAIN,
                  text.text);
    }
}

static struct screen_reply act(struct screen *screen, struct screen_subject subject,
                               enum action action)
{
    const int step = action == ACTION_PICK ? 1 : popup_step(action);

    if (step == 0)
        return popup_act(screen, subject, action);
    move_pick(subject.monitor, subject.view->display, step);
    return (struct screen_reply){.is_used_up = true};
}

static struct screen_reply mouse(struct screen *screen, struct screen_subject subject,
                                 struct mouse event)
{
    const struct snapshot snapshot = snapshot_of_followed(subject.monitor, subject.view->display);
    const int line = event.y - screen->rect.y - 1 + screen->scroll;

    if (event.kind == MOUSE_PRESS && rect_holds(screen->rect, event.x, event.y) && line >= 0 &&
        line <= (int)snapshot.log.choice_count)
        move_pick(subject.monitor, subject.view->display, line - picked_line(&snapshot.log));
    return popup_mouse(screen, subject, event);
}

const struct screen_type picker_screen = {.opener = ACTION_PICK,
                                          .is_popup = true,
                                          .lay_out = lay_out,
                                          .paint = paint,
                                          .act = act,
                                          .mouse = mouse};
