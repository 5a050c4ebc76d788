/* The frame-time graph. Each column shows the worst frame of a fixed span of time. */
#include <math.h>
#include <stdlib.h>

#include "tui/panes/panes.h"

#define AXIS_COLUMNS 5
#define BOXED_ROWS 4
#define OVER_CAP 1.05   /* a game that is faster than this has lost its cap */
#define TIME_SPACING 12 /* the least cells from one time to the next */

pane_preparer prepare_graph;
pane_painter paint_graph;

struct graph {
    struct area inside; /* of the box */
    struct area area;   /* right of the axis */
    int across;         /* dots in a cell */
    int64_t dot_ns;
    int64_t first_cell; /* counted from the start of the stream */
    bool sweeps, shows_fps;
    bool warns;                 /* what is over the line is coloured as too slow */
    int cursor_from, cursor_to; /* the cells of the frame under the cursor */
    double top;
    const double *worst_ms; /* of each dot */
    const struct run_outline *run;
};

/* The values of those dots in which a frame ended, so that a long one counts once. */
struct ended_dots {
    double values[GRAPH_DOTS_MAX];
    size_t count;
    bool skips_uncounted; /* so that a menu or a background limit does not set the scale */
};

static double shown_value(const struct graph *graph, double ms)
{
    return graph->shows_fps ? 1000 / ms : ms;
}

/* Whether the worst frame of so many dots, from one on, may be one that does not count. */
static bool is_uncounted(const struct graph *graph, int dot, int count)
{
    const int64_t from_ns = (graph->first_cell * graph->across + dot) * graph->dot_ns;

    return !outline_counts_worst(graph->run, from_ns, from_ns + count * graph->dot_ns);
}

/* The frames are drawn so much later than their own time. */
static void gather(const struct graph *graph, const struct window *window, int64_t later_ns,
                   double *worst_ms, struct ended_dots *ended)
{
    const int dots = graph->area.rect.width * graph->across;
    const int64_t from_ns = graph->first_cell * graph->across * graph->dot_ns - later_ns;
    size_t next = window_find(window, from_ns);

    ASSERT(dots <= GRAPH_DOTS_MAX);
    for (int dot = 0; dot < dots; dot++) {
        const int64_t end_ns = from_ns + (dot + 1) * graph->dot_ns;
        uint64_t worst_ns = window_longest_until(window, &next, end_ns);

        if (worst_ns > 0 && !(ended->skips_uncounted && is_uncounted(graph, dot, 1)))
            ended->values[ended->count++] = shown_value(graph, ns_to_ms((int64_t)worst_ns));
        /* A dot in which no frame ended lies inside the next one. */
        if (worst_ns == 0 && next < window->count &&
            (next > 0 ||
             window_at(window, 0)->end_ns - (int64_t)window_at(window, 0)->interval_ns < end_ns))
            worst_ns = window_at(window, next)->interval_ns;
        worst_ms[dot] = worst_ns > 0 ? ns_to_ms((int64_t)worst_ns) : NAN;
    }
}

/* Keep the scale until the frames outgrow it, or use well under half of it. */
static double steady_top(const struct graph *graph, struct ended_dots *ended, double top,
                         double cap_fps)
{
    if (ended->count == 0)
        return top > 0 ? top : 20;

    const double median = median_of(ended->values, ended->count);
    const double high = ended->values[ended->count * (graph->shows_fps ? 98 : 90) / 100];
    double wanted =
        graph->shows_fps ? 1.15 * high : fmax(2.4 * median, 1.15 * fmin(high, 20 * median));

    if (cap_fps > 0)
        wanted = fmax(wanted, fmin(1.1 * shown_value(graph, 1000 / cap_fps), 4 * wanted));
    if (wanted * (graph->shows_fps ? 0.92 : 0.8) > top || wanted < 0.5 * top)
        return plot_round_top(wanted);
    return top;
}

/* Sweeping, a moment keeps its column until it is drawn over. */
static int column_of(const struct graph *graph, int cell)
{
    const int width = graph->area.rect.width;

    return graph->sweeps ? (int)(((graph->first_cell + cell) % width + width) % width) : cell;
}

/* The cell that holds a moment; -1 outside the graph. */
static int cell_at(const struct graph *graph, int64_t at_ns)
{
    const int64_t cell = (at_ns - 1) / (graph->dot_ns * graph->across) - graph->first_cell;

    return cell >= 0 && cell < graph->area.rect.width ? (int)cell : -1;
}

/* The cap that was given, or else the one that holds the game; 0 for neither. */
static double cap_fps_of(const struct snapshot *snapshot)
{
    const struct evidence *evidence = &snapshot->present;

    if (snapshot->measure.cap_fps > 0)
        return snapshot->measure.cap_fps;
    /* A game that drops under its cap for a while still has it. */
    if (evidence->verdict != VERDICT_CAPPED &&
        snapshot->current_fps[snapshot->basis] <= OVER_CAP * snapshot->run.evidence.rate_fps)
        evidence = &snapshot->run.evidence;
    return evidence->verdict == VERDICT_CAPPED ? round(evidence->rate_fps) : 0;
}

/* The cap, or else the first common rate whose line lies well within the scale. */
static double budget_fps(const struct graph *graph, double cap_fps)
{
    static const double common_fps[] = {60, 120, 30, 240, 500, 1000, 2000, 15};

    for (size_t i = 0; cap_fps == 0 && i < COUNT_OF(common_fps); i++) {
        const double share = shown_value(graph, 1000 / common_fps[i]) / graph->top;

        if (share < 0.95 && share > 0.25)
            return common_fps[i];
    }
    return cap_fps > 0 ? cap_fps : NAN;
}

static int row_of(const struct graph *graph, double value)
{
    return (int)ceil(value / graph->top * graph->area.rect.height - 1e-9) - 1;
}

static uint32_t budget_character(const struct graph *graph, double value)
{
    static const uint32_t dots[] = {U'⡀', U'⠄', U'⠂', U'⠁'};

    return graph->across == 2
               ? dots[((int)ceil(value / graph->top * graph->area.rect.height * 4) + 3) % 4]
               : U'╌';
}

static void put_cells(const struct graph *graph, double budget)
{
    const struct area area = graph->area;
    const int rows = area.rect.height;
    const int budget_row = budget <= graph->top ? row_of(graph, budget) : INT32_MAX;

    /* A capped game jitters around its budget, and that is no cause for alarm. */
    const int last_good_row =
        graph->warns && budget <= graph->top ? row_of(graph, 1.12 * budget) : INT32_MAX;

    for (int cell = graph->sweeps; cell < area.rect.width; cell++) {
        const double *ms = &graph->worst_ms[cell * graph->across];
        const double left = shown_value(graph, ms[0]) / graph->top,
                     right = shown_value(graph, ms[graph->across - 1]) / graph->top;
        const int x = column_of(graph, cell);
        const bool is_dim = is_uncounted(graph, cell * graph->across, graph->across);

        for (int row = 0; row < rows; row++) {
            const uint32_t character = plot_graph_cell(area.canvas->glyphs, row, rows, left, right);
            const enum style style = row > last_good_row ? STYLE_WARN : graph_shade(row, rows);

            if (cell >= graph->cursor_from && cell <= graph->cursor_to &&
                (character != ' ' || cell == graph->cursor_to))
                area_put(area, x, rows - 1 - row, STYLE_VALUE, character != ' ' ? character : U'┊');
            else if (character != ' ')
                area_put(area, x, rows - 1 - row, is_dim ? STYLE_BORDER : style, character);
            else if (row == budget_row && rows >= 3)
                area_put(area, x, rows - 1 - row, STYLE_LABEL, budget_character(graph, budget));
        }
    }
}

static double cell_worst_ms(const struct graph *graph, const double *worst_ms, int cell)
{
    return fmax(worst_ms[cell * graph->across], worst_ms[(cell + 1) * graph->across - 1]);
}

/* The hitch with a cause that ends in a cell, or NULL. */
static const struct hitch *explained_hitch(const struct graph *graph,
                                           const struct hitch_list *hitches, int cell)
{
    const struct hitch *hitch = NULL, *longest = NULL;

    for (size_t age = 0; (hitch = hitch_list_recent(hitches, age)) != NULL; age++) {
        const int at = cell_at(graph, hitch->end_ns);

        if (at >= 0 && at < cell)
            break;
        if (at == cell && hitch->cause.kind != CAUSE_NOT_PROBED &&
            (longest == NULL || hitch->length_ns > longest->length_ns))
            longest = hitch;
    }
    return longest;
}

/* Flags that touch have room for one label, at their end, so that gives the worst of them. */
static double flagged_worst_ms(const struct graph *graph, int cell)
{
    double worst_ms = cell_worst_ms(graph, graph->worst_ms, cell);

    while (!graph->shows_fps && --cell >= (int)graph->sweeps &&
           cell_worst_ms(graph, graph->worst_ms, cell) > graph->top &&
           !is_uncounted(graph, cell * graph->across, graph->across))
        worst_ms = fmax(worst_ms, cell_worst_ms(graph, graph->worst_ms, cell));
    return worst_ms;
}

/* A frame that the scale cuts off is flagged, and so is a hitch with a cause. Both are named where
 * there is room. Time that does not count is shaded instead. */
static void flag_long_frames(const struct graph *graph, const struct snapshot *snapshot,
                             bool is_labelled[CANVAS_COLUMNS_MAX])
{
    const int width = graph->area.rect.width;

    for (int cell = width - 1, room = 0; cell >= (int)graph->sweeps; cell--, room++) {
        const struct hitch *hitch = snapshot_has_causes(snapshot)
                                        ? explained_hitch(graph, snapshot->hitch_list, cell)
                                        : NULL;
        const double ms = cell_worst_ms(graph, graph->worst_ms, cell);
        const bool is_clipped = !graph->shows_fps && ms > graph->top;
        const enum style style = is_clipped ? STYLE_BAD : STYLE_WARN;
        const int x = column_of(graph, cell);

        if (hitch == NULL && is_uncounted(graph, cell * graph->across, graph->across)) {
            area_put(graph->area, x, 0, STYLE_BORDER, PLOT_SHADE);
            continue;
        }
        if (!is_clipped && hitch == NULL)
            continue;

        const double worst_ms = is_clipped && room > 0 ? flagged_worst_ms(graph, cell) : ms;
        const struct short_text length =
            worst_ms >= 999.5 ? format_length(worst_ms) : format_number(worst_ms, worst_ms < 9.95);
        const struct short_text both = format_short(
            "%s %s", length.text, hitch != NULL ? cause_info[hitch->cause.kind].label : "");
        room = graph->area.rect.height >= 3 ? MIN(room, width - x - 1) : 0;
        area_put(graph->area, x, 0, style, is_clipped ? U'▲' : U'▼');

        int end = x + 1;
        if (hitch != NULL && text_width(both.text) < room + (x + room + 1 == width))
            end = area_text(graph->area, x + 1, 0, style, both.text);
        else if (text_width(length.text) <= room)
            end = area_text(graph->area, x + 1, 0, style, length.text);
        for (int i = x; i < end; i++)
            is_labelled[i] = true;
        room = -1;
    }
}

static struct short_text tick_label(double value)
{
    if (value >= 1e4)
        return format_short("%.0fk", value / 1000);
    if (value >= 100)
        return format_short("%.0f", value);
    return format_short("%.*g", value >= 1 ? 3 : 2, value);
}

static void put_tick(struct area axis, int row, enum style style, double value)
{
    const int y = axis.rect.height - 1 - row;

    area_text(
        axis, 0, y, style,
        format_short("%*.*s", AXIS_COLUMNS - 1, AXIS_COLUMNS - 1, tick_label(value).text).text);
    area_put(axis, AXIS_COLUMNS - 1, y, STYLE_BORDER, U'┤');
}

static void put_axis(const struct graph *graph, struct area axis, double budget)
{
    const int rows = axis.rect.height;
    const int budget_row = budget <= graph->top ? row_of(graph, budget) : -1;
    const double step = rows >= 10 ? plot_round_step(graph->top, rows / 3) : graph->top / 2;

    for (int y = 0; y < rows; y++)
        area_put(axis, AXIS_COLUMNS - 1, y, STYLE_BORDER, U'│');
    for (int i = 1; rows >= 5 && i * step < graph->top; i++) {
        const int row = row_of(graph, i * step);

        if (abs(row - budget_row) > (rows < 10) && row < rows - 2)
            put_tick(axis, row, STYLE_LABEL, i * step);
    }
    put_tick(axis, 0, STYLE_LABEL, 0);
    put_tick(axis, rows - 1, STYLE_LABEL, graph->top);
    if (budget_row > 0 && budget_row < rows - 1)
        put_tick(axis, budget_row, STYLE_PLAIN, budget);
}

static int64_t step_ns_for(int64_t cell_ns)
{
    static const int64_t steps_ms[] = {1,     2,     5,      10,     20,    50,    100,
                                       200,   500,   1000,   2000,   5000,  10000, 15000,
                                       30000, 60000, 120000, 300000, 600000};
    size_t i = 0;

    while (i < COUNT_OF(steps_ms) - 1 && steps_ms[i] * NS_PER_MS < TIME_SPACING * cell_ns)
        i++;
    return steps_ms[i] * NS_PER_MS;
}

/* Write round times into the border under the graph. A range that is not NULL is drawn heavier. */
static void put_times(struct area line, const struct time_scale *scale, const struct range *range)
{
    const int width = scale->rect.width;
    const int64_t cell_ns = MAX((scale->to_ns - scale->from_ns) / MAX(width, 1), 1);
    const int64_t step_ns = step_ns_for(cell_ns);
    const int decimals =
        (step_ns < NS_PER_S) + (step_ns < 100 * NS_PER_MS) + (step_ns < 10 * NS_PER_MS);

    for (int x = 0; range != NULL && x < width; x++) {
        const int64_t at_ns = time_scale_at(scale, scale->rect.x + x);

        if (at_ns + cell_ns > range->from_ns + NS_PER_MS * (cell_ns > NS_PER_MS) &&
            at_ns < range->to_ns)
            area_put(line, x, 0, STYLE_VALUE, U'━');
    }
    for (int x = 0; x < width; x++) {
        const int64_t at_ns = time_scale_at(scale, scale->rect.x + x);
        const int64_t tick_ns = (MAX(at_ns, 0) + step_ns - 1) / step_ns * step_ns;

        if (tick_ns >= at_ns + cell_ns)
            continue;

        const struct short_text time = format_clock(ns_to_s(tick_ns), decimals);
        area_put(line, x, 0, STYLE_BORDER, U'┴');
        if (x + 1 + text_width(time.text) <= width)
            area_text(line, x + 1, 0, STYLE_LABEL, time.text);
    }
}

static void put_box(struct area area, const struct render_context *context,
                    const struct graph *graph, double line_fps)
{
    const struct snapshot *snapshot = &context->snapshot;
    const struct playback *playback = context->input->playback;
    const char *title = graph->shows_fps ? "Frame rate, FPS" : "Frame time, ms";
    /* From the right, as many as fit. */
    const struct short_text parts[] = {
        pane_span_name(context),
        isnan(line_fps) ? (struct short_text){""} : format_short("line: %g FPS", line_fps),
        isnan(snapshot->dropped_share)
            ? (struct short_text){""}
            : format_short("%s dropped", format_share(snapshot->dropped_share).text),
        format_short("%s", present_mode_names[snapshot->latest_mode])};
    struct sentence caption = {""};

    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        struct sentence longer = {""};

        SAY(longer, "%s%s%s", parts[i].text, i > 0 ? " · " : "", caption.text);
        if (parts[i].text[0] != '\0' &&
            text_width(title) + text_width(longer.text) + 7 <= area.rect.width)
            caption = longer;
    }
    area_box(area, (struct captions){.title = title, .top_right = caption.text});
    put_times(area_cut(area, 1 + AXIS_COLUMNS, area.rect.height - 1, graph->area.rect.width, 1),
              &context->view->graph.scale, playback != NULL ? playback->range : NULL);
}

/* The second log is a dot in each column, over the first one's area. A spike gets a stem, and an
 * arrow if it is cut off. */
static void put_second_log(const struct graph *graph, const double *worst_ms)
{
    const int rows = graph->area.rect.height;

    for (int cell = graph->sweeps, before = rows; cell < graph->area.rect.width; cell++) {
        const double value = shown_value(graph, cell_worst_ms(graph, worst_ms, cell));

        if (isnan(value))
            continue;

        const int row = MAX(row_of(graph, fmin(value, graph->top)), 0);
        for (int stem = before + 1; stem < row; stem++)
            area_put(graph->area, column_of(graph, cell), rows - 1 - stem, STYLE_WARN, U'│');
        area_put(graph->area, column_of(graph, cell), rows - 1 - row, STYLE_WARN,
                 value > graph->top ? U'▲' : U'●');
        before = row;
    }
}

/* A mark goes under a label that is in its place. */
static void put_marks(const struct graph *graph, const struct render_context *context,
                      const bool is_labelled[CANVAS_COLUMNS_MAX])
{
    for (const struct mark *mark = NULL;
         (mark = marks_next(context->marks, context->snapshot.mark_key, mark)) != NULL;) {
        const int cell = cell_at(graph, mark->at_ns);

        if (cell >= 0 && mark->at_ns <= context->snapshot.to_ns + NS_PER_MS)
            area_put(graph->area, column_of(graph, cell), is_labelled[column_of(graph, cell)],
                     STYLE_VALUE, U'◆');
    }
}

static struct graph place_graph(struct area area, const struct render_context *context)
{
    const struct view *view = context->view;
    const int border = area.rect.height >= BOXED_ROWS;
    struct graph graph = {
        .inside = area_cut(area, border, border, area.rect.width - 2 * border,
                           area.rect.height - 2 * border),
        .across = plot_dots_across(area.canvas->glyphs),
        .sweeps = view->options.low_bandwidth && context->cursor == NULL,
        .shows_fps = view->options.graph_unit == GRAPH_FPS,
        .top = view->graph.top,
        .worst_ms = view->graph.worst_ms,
        .run = &context->outline,
    };

    graph.area =
        area_cut(graph.inside, AXIS_COLUMNS, 0, CANVAS_COLUMNS_MAX, graph.inside.rect.height);
    graph.dot_ns = MAX(context->span_ns / MAX(graph.area.rect.width * graph.across, 1), 1);
    graph.first_cell =
        (context->end_ns - 1) / (graph.dot_ns * graph.across) + 1 - graph.area.rect.width;
    return graph;
}

void prepare_graph(struct area area, const struct render_context *context, struct view *view)
{
    const struct snapshot *snapshot = &context->snapshot, *second = &context->second;
    const struct graph graph = place_graph(area, context);
    const int64_t cell_ns = graph.dot_ns * graph.across;
    struct ended_dots ended = {.count = 0};

    if (graph.area.rect.width == 0)
        return;
    if (snapshot_has_intervals(snapshot)) {
        ended.skips_uncounted =
            account_counted_share(graph.run->account, context->end_ns - 1, context->end_ns) == 1;
        gather(&graph, &snapshot->series->window, 0, view->graph.worst_ms, &ended);
    }
    view->graph.top = steady_top(&graph, &ended, graph.top, snapshot->measure.cap_fps);
    if (snapshot_has_intervals(second)) {
        ended.count = 0;
        ended.skips_uncounted = false;
        gather(&graph, &second->series->window,
               snapshot->from_ns - second->from_ns + context->input->playback->overlay->shift_ns,
               view->graph.second_ms, &ended);
        view->graph.top =
            fmax(view->graph.top, ended.count > 0 ? steady_top(&graph, &ended, graph.top, 0) : 0);
    }
    view->graph.scale =
        (struct time_scale){.rect = graph.area.rect,
                            .from_ns = graph.first_cell * cell_ns,
                            .to_ns = (graph.first_cell + graph.area.rect.width) * cell_ns,
                            .turn = graph.sweeps ? column_of(&graph, 0) : 0};
}

void paint_graph(struct area area, const struct render_context *context)
{
    const struct snapshot *snapshot = &context->snapshot;
    const double cap_fps = cap_fps_of(snapshot);
    struct graph graph = place_graph(area, context);
    const struct area inside = graph.inside;

    if (graph.area.rect.width == 0)
        return;
    ASSERT(graph.top > 0);

    const double line_fps = budget_fps(&graph, cap_fps);
    const double budget = shown_value(&graph, 1000 / line_fps);
    graph.warns =
        !graph.shows_fps && !context->second.has_frames && (cap_fps > 0 || line_fps <= 60);
    if (area.rect.height >= BOXED_ROWS)
        put_box(area, context, &graph,
                budget <= graph.top && inside.rect.height >= 3 ? line_fps : NAN);
    if (!snapshot_has_intervals(snapshot)) {
        area_centre(inside, inside.rect.height / 2, STYLE_LABEL,
                    "The log's display times are faulty");
        return;
    }
    put_axis(&graph, inside, budget);
    graph.cursor_to = -1;
    if (context->cursor != NULL) {
        const int64_t end_ns = context->input->playback->cursor_ns;
        const int64_t start_ns = end_ns - context->cursor->interval_ns[snapshot->basis];

        graph.cursor_to = cell_at(&graph, end_ns);
        graph.cursor_from = MIN(cell_at(&graph, start_ns) + 1, graph.cursor_to);
    }
    put_cells(&graph, budget);
    if (snapshot_has_intervals(&context->second))
        put_second_log(&graph, context->view->graph.second_ms);

    bool is_labelled[CANVAS_COLUMNS_MAX] = {false};
    flag_long_frames(&graph, snapshot, is_labelled);
    put_marks(&graph, context, is_labelled);
}
