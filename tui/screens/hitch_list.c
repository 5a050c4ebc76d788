/* Every hitch of a run, sorted by time, length or cause. */
#include <stdlib.h>
#include <string.h>

#include "core/monitor.h"
#include "output/run/cause_wording.h"
#include "tui/screens/screen.h"

#define MARGIN 2
#define FRAMES_END 29
#define CAUSE_COLUMNS 42

enum order { BY_TIME, BY_LENGTH, BY_CAUSE, ORDER_COUNT };

/* A copy, which is freed. Live, only the latest hitches are kept. */
struct listing {
    struct hitch *items;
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

static struct listing list_hitches(const struct snapshot *shown, const struct playback *playback,
                                   int order)
{
    struct listing listing = {0};

    if (!snapshot_has_intervals(shown))
        return listing;

    const struct hitches *hitches =
        snapshot_outline(shown, playback != NULL ? playback->whole : NULL).hitches;
    if (hitches->count == 0)
        return listing;
    listing.total = hitches->count;
    listing.count = (int)MIN(hitches->count, hitches->keeps_all ? INT32_MAX / 2 : HITCHES_RECENT);
    listing.items = memory_copy(hitches->keeps_all ? hitches->all : hitches->recent,
                                (size_t)listing.count, sizeof *listing.items);
    qsort(listing.items, (size_t)listing.count, sizeof *listing.items, orders[order].compare);
    return listing;
}

static struct listing list_subject(const struct screen *screen, struct screen_subject subject)
{
    const struct snapshot snapshot = snapshot_of_followed(subject.monitor, subject.view->display);

    return list_hitches(&snapshot, subject.playback, screen->order);
}

static int rows_of(const struct screen *screen)
{
    return MAX(screen->rect.height - LIST_OTHER_ROWS, 1);
}

static void lay_out(struct screen *screen, struct area area, const struct render_context *context,
                    struct view *view)
{
    const struct listing listing =
        list_hitches(&context->snapshot, context->input->playback, BY_TIME);

    (void)view;
    screen->rect = area.rect;
    screen->chosen = MAX(MIN(screen->chosen, listing.count - 1), 0);
    screen->scroll = list_scroll(screen->scroll, screen->chosen, listing.count, rows_of(screen));
    free(listing.items);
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
                  : format_short("on the %s's side", processor_name(hitch->slow_processor)).text);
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
        area_text(inside, orders[BY_CAUSE].end + 2, 0, STYLE_LABEL, "more than usual");
}

static void paint(const struct screen *screen, struct area area,
                  const struct render_context *context)
{
    const struct area hints = area_line(area, area.rect.height - 1);
    const struct listing listing =
        list_hitches(&context->snapshot, context->input->playback, screen->order);
    const struct short_text title =
        listing.total > (uint64_t)listing.count
            ? format_short("The latest %d of %s hitches", listing.count,
                           format_count(listing.total).text)
            : format_short("Every hitch (%s)", format_count(listing.total).text);
    const struct short_text place = format_short("%d of %d", screen->chosen + 1, listing.count);
    const struct sentence clues = listing.count > 0
                                      ? wording_clues(&listing.items[screen->chosen].cause)
                                      : (struct sentence){""};
    const struct area inside =
        area_box(area_cut(area, 0, 0, area.rect.width, area.rect.height - 1),
                 (struct captions){title.text, context->snapshot.id->process, clues.text,
                                   listing.count > 0 ? place.text : NULL});

    put_headings(inside, screen->order);
    if (listing.count == 0)
        area_centre(inside, inside.rect.height / 2, STYLE_LABEL, "none");
    for (int line = screen->scroll;
         listing.items != NULL && line < MIN(listing.count, screen->scroll + rows_of(screen));
         line++)
        put_hitch(area_line(inside, line - screen->scroll + 1), &listing.items[line],
                  line == screen->chosen);
    int x = area_hint(hints, 1, "Enter", "go there");
    x = area_hint(hints, x, "s", "sort");
    x = area_hint(hints, x, "Up/Down", "choose");
    area_hint(hints, x, "q", "back");
    free(listing.items);
}

static struct screen_reply go_to_chosen(const struct screen *screen, struct screen_subject subject,
                                        const struct listing *listing)
{
    if (listing->items == NULL || screen->chosen >= listing->count)
        return (struct screen_reply){.is_used_up = true};

    const int64_t end_ns = listing->items[screen->chosen].first_end_ns;
    view_choose_hitch(subject.view, subject.monitor, end_ns);
    return (struct screen_reply){.is_used_up = true,
                                 .closes = true,
                                 .request = {REQUEST_CURSOR, .from_ns = end_ns, .to_ns = end_ns}};
}

static void sort_by(struct screen *screen, int order)
{
    screen->order = order;
    screen->chosen = 0;
}

static struct screen_reply key(struct screen *screen, struct screen_subject subject, int pressed)
{
    const struct listing listing = list_subject(screen, subject);
    const int moved = list_move(screen->chosen, listing.count, rows_of(screen), pressed);
    struct screen_reply reply = {.is_used_up = true};

    if (moved >= 0)
        screen->chosen = moved;
    else if (pressed == 's')
        sort_by(screen, (screen->order + 1) % ORDER_COUNT);
    else if (pressed == INPUT_ENTER)
        reply = go_to_chosen(screen, subject, &listing);
    else
        reply.is_used_up = false;
    free(listing.items);
    return reply;
}

static struct screen_reply act(struct screen *screen, struct screen_subject subject,
                               enum action action)
{
    (void)screen, (void)subject;
    return (struct screen_reply){.is_used_up = action != ACTION_REDRAW && action != ACTION_MOUSE,
                                 .closes = action == ACTION_QUIT || action == ACTION_BACK ||
                                           action == ACTION_HITCH_LIST};
}

/* A click on a heading sorts, one on a line chooses it, and one on the chosen line goes there. */
static struct screen_reply mouse(struct screen *screen, struct screen_subject subject,
                                 struct mouse event)
{
    const struct listing listing = list_subject(screen, subject);
    const int row = event.y - LIST_FIRST_ROW, line = screen->scroll + row;
    const bool is_on_line =
        event.kind == MOUSE_PRESS && row >= 0 && row < rows_of(screen) && line < listing.count;
    struct screen_reply reply = {0};

    if (mouse_is_wheel(event))
        screen->chosen = list_wheel(screen->chosen, listing.count, event);
    else if (is_on_line && line == screen->chosen)
        reply = go_to_chosen(screen, subject, &listing);
    else if (is_on_line)
        screen->chosen = line;
    for (int order = 0; event.kind == MOUSE_PRESS && row == -1 && order < ORDER_COUNT; order++)
        if (event.x - MARGIN >= orders[order].x && event.x - MARGIN < orders[order].end)
            sort_by(screen, order);
    free(listing.items);
    return reply;
}

const struct screen_type hitch_list_screen = {.opener = ACTION_HITCH_LIST,
                                              .lay_out = lay_out,
                                              .paint = paint,
                                              .act = act,
                                              .key = key,
                                              .mouse = mouse};
