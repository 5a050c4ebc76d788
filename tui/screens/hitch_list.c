/* Every hitch of a run, sorted by time, length or cause. */
#include <stdlib.h>
#include <string.h>

#include "output/run/cause_wording.h"
#include "tui/screens/screen.h"

#define MARGIN 2
#define FRAMES_END 29
#define CAUSE_COLUMNS 42

enum order { BY_TIME, BY_LENGTH, BY_CAUSE, ORDER_COUNT };

/* Live, hitches are forgotten with their frames. */
struct listing {
    const struct hitch *items; /* in any order */
    int count;
    uint64_t total;
};

static int by_time(const void *left, const void *right)
{
    const struct hitch *a = left, *b = right;

    return (a->start_ns > b->start_ns) - (a->start_ns < b->start_ns);
}

static int by_length(const void *left, const void *right)
{
    const struct hitch *a = left, *b = right;

    if (a->length_ns != b->length_ns)
        return a->length_ns < b->length_ns ? 1 : -1;
    return by_time(a, b);
}

/* Those that were not probed come last. */
static int rank_of(const struct hitch *hitch)
{
    return hitch->cause.kind != CAUSE_NOT_PROBED
               ? (int)hitch->cause.kind
               : CAUSE_COUNT + PROCESSOR_GPU - (int)hitch->slow_processor;
}

static int by_cause(const void *left, const void *right)
{
    const struct hitch *a = left, *b = right;
    const int by_name = strcmp(a->cause.name, b->cause.name);

    if (rank_of(a) != rank_of(b))
        return rank_of(a) - rank_of(b);
    return by_name != 0 ? by_name : by_length(a, b);
}

static const struct {
    const char *name;
    int (*compare)(const void *left, const void *right);
    int x, end; /* of its column */
} orders[ORDER_COUNT] = {
    [BY_TIME] = {"time", by_time, 0, 10},
    [BY_LENGTH] = {"length", by_length, 11, 20},
    [BY_CAUSE] = {"cause", by_cause, FRAMES_END + 2, FRAMES_END + 2 + CAUSE_COLUMNS},
};

static struct listing list_hitches(const struct snapshot *shown, const struct monitor *whole)
{
    if (!snapshot_has_intervals(shown))
        return (struct listing){0};

    const struct run_outline run = snapshot_outline(shown, whole);
    return (struct listing){run.hitch_list->items, (int)MIN(run.hitch_list->count, INT32_MAX / 2),
                            run.hitch_count};
}

static struct listing list_shown(const struct screen_stack *stack)
{
    const struct snapshot snapshot = snapshot_of_followed(stack->monitor, stack->view.display);

    return list_hitches(&snapshot, stack->whole);
}

/* A copy, which the caller frees. */
static struct hitch *sorted_copy(struct listing listing, int order)
{
    struct hitch *items = memory_new((size_t)listing.count, sizeof *items);

    for (int i = 0; i < listing.count; i++)
        items[i] = listing.items[i];
    qsort(items, (size_t)listing.count, sizeof *items, orders[order].compare);
    return items;
}

static int rows_of(const struct screen *screen)
{
    return MAX(screen->rect.height - LIST_OTHER_ROWS, 1);
}

static void lay_out(struct screen *screen, struct area area, const struct render_context *context,
                    struct view *view)
{
    const int count = list_hitches(&context->snapshot, context->input->whole).count;

    (void)area, (void)view;
    screen->chosen = clamp_int(screen->chosen, 0, count - 1);
    screen->scroll = list_scroll(screen->scroll, screen->chosen, count, rows_of(screen));
}

static void put_hitch(struct area line, const struct hitch *hitch, bool is_chosen)
{
    const enum style plain = is_chosen ? STYLE_SELECTED : STYLE_PLAIN,
                     dim = is_chosen ? STYLE_SELECTED : STYLE_LABEL;
    const bool is_probed = hitch->cause.kind != CAUSE_NOT_PROBED;

    area_fill(line, plain, ' ');
    area_right(line, orders[BY_TIME].end, 0, plain, format_clock(ns_to_s(hitch->start_ns), 2).text);
    area_right(line, orders[BY_LENGTH].end, 0, is_chosen ? plain : STYLE_VALUE,
               format_length(ns_to_ms(hitch->length_ns)).text);
    area_right(line, FRAMES_END, 0, dim, format_count(hitch->frames).text);
    area_text(line, orders[BY_CAUSE].x, 0, is_probed ? plain : dim,
              is_probed || hitch->slow_processor == PROCESSOR_UNKNOWN
                  ? wording_cause(&hitch->cause).text
                  : format_short("the %s was slow", processor_names[hitch->slow_processor]).text);
    if (line.rect.width >= orders[BY_CAUSE].end + 20)
        area_text(line, orders[BY_CAUSE].end + 2, 0, dim, wording_clues(&hitch->cause).text);
}

static void put_headings(struct area inside, int sorted)
{
    for (int order = 0; order < ORDER_COUNT; order++) {
        const enum style style = order == sorted ? STYLE_ACCENT : STYLE_LABEL;
        const struct short_text name =
            format_short("%s%s", order == sorted ? "▼" : "", orders[order].name);

        if (order == BY_CAUSE)
            area_text(inside, orders[order].x, 0, style, name.text);
        else
            area_right(inside, orders[order].end, 0, style, name.text);
    }
    area_right(inside, FRAMES_END, 0, STYLE_LABEL, "frames");
    if (inside.rect.width >= orders[BY_CAUSE].end + 20)
        area_text(inside, orders[BY_CAUSE].end + 2, 0, STYLE_LABEL, "evidence");
}

static void paint(const struct screen *screen, struct area area,
                  const struct render_context *context)
{
    const struct area hints = area_line(area, area.rect.height - 1);
    const struct listing listing = list_hitches(&context->snapshot, context->input->whole);
    struct hitch *items = sorted_copy(listing, screen->order);
    const struct short_text title =
        listing.total > (uint64_t)listing.count
            ? format_short("The latest %s of %s hitches",
                           format_count((uint64_t)listing.count).text,
                           format_count(listing.total).text)
            : format_short("Every hitch (%s)", format_count(listing.total).text);
    const struct short_text place = format_short("%d of %d", screen->chosen + 1, listing.count);
    const struct sentence clues =
        listing.count > 0 ? wording_clues(&items[screen->chosen].cause) : (struct sentence){""};
    const struct area inside =
        area_box(area_cut(area, 0, 0, area.rect.width, area.rect.height - 1),
                 (struct captions){title.text, context->snapshot.id->process, clues.text,
                                   listing.count > 0 ? place.text : NULL});

    put_headings(inside, screen->order);
    if (listing.count == 0)
        area_centre(inside, inside.rect.height / 2, STYLE_LABEL, "none");
    for (int line = screen->scroll; line < MIN(listing.count, screen->scroll + rows_of(screen));
         line++)
        put_hitch(area_line(inside, line - screen->scroll + 1), &items[line],
                  line == screen->chosen);
    int x = area_hint(hints, 1, "Enter", "go there");
    x = area_hint(hints, x, "s", "sort");
    x = area_hint(hints, x, "Up/Down", "choose");
    area_hint(hints, x, "q", "back");
    free(items);
}

static void go_to_chosen(struct screen_stack *stack, const struct screen *screen)
{
    struct hitch *items = sorted_copy(list_shown(stack), screen->order);
    const int64_t end_ns = items[screen->chosen].first_end_ns;

    free(items);
    stack->request = (struct request){REQUEST_CURSOR, .from_ns = end_ns, .to_ns = end_ns};
    screen_stack_close(stack, screen);
}

static void sort_by(struct screen *screen, int order)
{
    screen->order = order;
    screen->chosen = 0;
}

static bool key(struct screen_stack *stack, struct screen *screen, int pressed)
{
    const int count = list_shown(stack).count;

    screen->chosen = clamp_int(screen->chosen, 0, count - 1);

    const int moved = list_move(screen->chosen, count, rows_of(screen), pressed);
    if (moved >= 0)
        screen->chosen = moved;
    else if (pressed == 's')
        sort_by(screen, (screen->order + 1) % ORDER_COUNT);
    else if (pressed == INPUT_ENTER && screen->chosen < count)
        go_to_chosen(stack, screen);
    else
        return pressed == INPUT_ENTER;
    return true;
}

static bool act(struct screen_stack *stack, struct screen *screen, enum action action)
{
    if (action == ACTION_QUIT || action == ACTION_BACK || action == ACTION_HITCH_LIST)
        screen_stack_close(stack, screen);
    return action != ACTION_REDRAW && action != ACTION_MOUSE;
}

/* A click on a heading sorts, one on a line chooses it, and one on the chosen line goes there. */
static enum action mouse(struct screen_stack *stack, struct screen *screen, struct mouse event)
{
    const int count = list_shown(stack).count, moved = list_wheel(screen->chosen, count, event);
    const int row = event.y - LIST_FIRST_ROW, line = screen->scroll + row;
    const bool is_on_line =
        event.kind == MOUSE_PRESS && row >= 0 && row < rows_of(screen) && line < count;

    if (moved >= 0)
        screen->chosen = moved;
    else if (is_on_line && line == screen->chosen)
        go_to_chosen(stack, screen);
    else if (is_on_line)
        screen->chosen = line;
    for (int order = 0; event.kind == MOUSE_PRESS && row == -1 && order < ORDER_COUNT; order++)
        if (event.x - MARGIN >= orders[order].x && event.x - MARGIN < orders[order].end)
            sort_by(screen, order);
    return ACTION_NONE;
}

const struct screen_type hitch_list_screen = {.opener = ACTION_HITCH_LIST,
                                              .lay_out = lay_out,
                                              .paint = paint,
                                              .act = act,
                                              .key = key,
                                              .mouse = mouse};
