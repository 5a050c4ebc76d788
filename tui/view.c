#include "tui/view.h"

#include "core/monitor.h"

const char *const glyphs_names[GLYPHS_AUTOMATIC] = {
    [GLYPHS_BRAILLE] = "braille", [GLYPHS_BLOCKS] = "blocks", [GLYPHS_ASCII] = "ascii"};
const char *const graph_unit_names[GRAPH_UNIT_COUNT] = {[GRAPH_MS] = "ms", [GRAPH_FPS] = "fps"};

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
        view->options.alone =
            view->options.alone == &panes[PANE_GLANCE] ? NULL : &panes[PANE_GLANCE];
        break;
    case ACTION_ZOOM_PANE:
        view->options.alone =
            pane_next_zoomed(view->options.alone, is_probed(monitor) ? IF_PROBED : 0);
        break;
    case ACTION_BACK:
        view->options.alone = NULL;
        view->span_ns = 0;
        break;
    default:
        break;
    }
}
