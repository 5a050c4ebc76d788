/* The full-screen view of a monitor: it takes keys, and draws when something has changed. */
#ifndef FRAMETAIL_TUI_DASHBOARD_H
#define FRAMETAIL_TUI_DASHBOARD_H

#include <event2/event.h>

#include "tui/render.h"
#include "tui/request.h"

struct dashboard;

struct dashboard_options {
    struct display_options display;
    struct view_options view;
    struct history_list *history; /* it is the first screen if it `is_alone` */
    /* Asks for the frames that have come since the last picture, before a mark is made. */
    void (*catch_up)(void *context);
    /* Takes each EVENT_MARK of the user's, and passes it on to the monitor. */
    void (*mark)(void *context, const struct log_event *mark);
    /* Called for each key once the view has done its part, and for a hang-up with ACTION_QUIT. */
    void (*act)(void *context, enum action action);
    void (*request)(void *context, const struct request *request);
    /* Keep the view for the next start, and say what came of that. */
    struct sentence (*save_view)(void *context, const struct view_options *view);
    /* Asks for a call of dashboard_show. */
    void (*refresh)(void *context);
    void *context;
};

struct dashboard *dashboard_open(struct event_base *base, struct monitor *monitor,
                                 struct dashboard_options options, struct error *error);
/* Show this monitor from now on. The playback is NULL when live. */
void dashboard_turn_to(struct dashboard *dashboard, struct monitor *monitor,
                       const struct playback *playback);
void dashboard_ring(struct dashboard *dashboard);
void dashboard_show(struct dashboard *dashboard, const struct input_status *input);
/* The series and the kind of low that are on the screen. */
struct display_options dashboard_display(const struct dashboard *dashboard);
/* False if the terminal is gone or stalled, so that nothing more should be written to it. */
bool dashboard_close(struct dashboard *dashboard);

#endif
