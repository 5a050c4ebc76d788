#include "tui/view.h"

#include "core/monitor.h"

static const int64_t ladder_ms[] = {10,   20,    50,    100,   200,    500,    1000,  2000,
                                    5000, 10000, 30000, 60000, 120000, 300000, 600000};

static int64_t step_up(int64_t ns)
{
    size_t i = 0;

    while (i < COUNT_OF(ladder_ms) - 1 && ladder_ms[i] * NS_PER_MS <= ns)
        i++;
    return ladder_ms[i] * NS_PER_MS;
}

static int64_t step_down(int64_t ns)
{
    size_t i = COUNT_OF(ladder_ms) - 1;

    while (i > 0 && ladder_ms[i] * NS_PER_MS >= ns)
        i--;
    return ladder_ms[i] * NS_PER_MS;
}

static void next_series(struct view *view, const struct monitor *monitor)
{
    const struct snapshot snapshot = snapshot_of_followed(monitor, view->display);

    for (int step = SERIES_COUNT - 1; snapshot.has_frames && step > 0; step--) {
        const enum series_kind kind =
            (enum series_kind)((snapshot.basis + (unsigned)step) % SERIES_COUNT);

        if (snapshot.has_series[kind])
            view->display.frames = kind;
    }
}

/* With none chosen, either way starts at the latest. Going on past the latest chooses none. */
static void choose_hitch(struct view *view, const struct monitor *monitor, bool goes_back)
{
    const struct snapshot snapshot = snapshot_of_followed(monitor, view->display);

    if (!snapshot_has_intervals(&snapshot))
        return;

    const struct hitch_list *hitches = snapshot.hitch_list;
    const struct hitch *chosen =
        view->hitch_run == snapshot.key ? hitch_list_at(hitches, view->hitch_ns) : NULL;
    size_t age = 0;
    while (chosen != NULL && hitch_list_recent(hitches, age) != chosen)
        age++;
    if (chosen != NULL && goes_back)
        age += hitch_list_recent(hitches, age + 1) != NULL;
    else if (chosen != NULL)
        age = age > 0 ? age - 1 : hitches->count;
    chosen = hitch_list_recent(hitches, age);
    view->hitch_run = chosen != NULL ? snapshot.key : 0;
    view->hitch_ns = chosen != NULL ? chosen->first_end_ns : 0;
}

void view_choose_hitch(struct view *view, const struct monitor *monitor, int64_t first_end_ns)
{
    const struct stream *stream = monitor_followed(monitor);

    view->hitch_run = stream != NULL ? stream_run_key(stream) : 0;
    view->hitch_ns = first_end_ns;
}

static bool is_probed(const struct monitor *monitor)
{
    const struct stream *stream = monitor_followed(monitor);

    return stream != NULL && stream->run->loads != NULL;
}

void view_act(struct view *view, struct monitor *monitor, enum action action)
{
    const int64_t window_ns = monitor->measure.window_ns, span_ns = view_span_ns(view, window_ns);

    switch (action) {
    case ACTION_WIDEN:
    case ACTION_NARROW:
        monitor_set_window(monitor, action == ACTION_WIDEN
                                        ? step_up(window_ns)
                                        : MAX(step_down(window_ns), WINDOW_MIN_NS));
        break;
    case ACTION_ZOOM_IN:
        view->span_ns = step_down(span_ns);
        break;
    case ACTION_ZOOM_OUT:
        view->span_ns = step_up(span_ns) < window_ns ? step_up(span_ns) : 0;
        break;
    case ACTION_LOWS:
        view->display.lows = (view->display.lows + 1) % LOW_KIND_COUNT;
        break;
    case ACTION_SERIES:
        next_series(view, monitor);
        break;
    case ACTION_UNIT:
        view->options.graph_unit = (view->options.graph_unit + 1) % GRAPH_UNIT_COUNT;
        view->graph.top = 0;
        break;
    case ACTION_GLANCE:
        view->alone = view->alone == &panes[PANE_GLANCE] ? NULL : &panes[PANE_GLANCE];
        break;
    case ACTION_ZOOM_PANE:
        view->alone = pane_next_zoomed(view->alone, is_probed(monitor) ? IF_PROBED : 0);
        break;
    case ACTION_BACK:
        view->alone = NULL;
        view->span_ns = 0;
        view->hitch_run = 0;
        break;
    case ACTION_HITCH_BACK:
    case ACTION_HITCH_ON:
        choose_hitch(view, monitor, action == ACTION_HITCH_BACK);
        break;
    default:
        break;
    }
}
