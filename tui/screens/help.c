/* What the figures on the screen mean, and the keys. Where both do not fit, each is a page. */
#include "tui/panes/panes.h"
#include "tui/screens/screen.h"

#define KEY_COLUMNS 11
#define HELP_COLUMNS 38
#define TERM_COLUMNS 13

enum page { PAGE_FIGURES, PAGE_KEYS, PAGE_BOTH };

static const struct term {
    const char *panes; /* the names of those that show it, each with a blank after it */
    const char *name, *meaning;
} terms[] = {
    {"rate glance summary ", "FPS", "frames in the last second; ms is the time that each took"},
    {"lows brief pair mark ", "average", "frames a second, over the last stretch and in total"},
    {"lows brief glance summary pair mark ", "1% low",
     "the rate of the slowest frames; near the average is smooth"},
    {"lows brief ", "0.1% low", "the same for the slowest frame in a thousand"},
    {"lows brief summary pair ", "worst", "the longest single frame"},
    {"lows ", "low/avg", "the 1% low as a share of the average; frame is the mean time"},
    {"lows ", "set aside", "time that is not counted: start-up, the game out of view"},
    {"lows hitches glance pair ", "hitch",
     "a frame far longer than those around it, felt as a jerk"},
    {"hitches glance ", "its cause", "what the game or the PC was doing then; ? is not known"},
    {"limit brief glance summary pair mark ", "limit",
     "what holds the rate back: the GPU, the CPU or a frame cap"},
    {"limit ", "GPU, thread", "how busy the graphics card and the busiest game thread are"},
    {"limit ", "GPU ceiling", "the rate that the graphics card alone would allow"},
    {"limit ", "spread", "how much frame times differ; so far is each limit's share"},
    {"graph glance ", "graph", "frame times; spikes are hitches, dots the cap or a usual rate"},
    {"mark ", "before/since", "play on either side of your last mark, without the change"},
    {"mark ", "hitch ms/s", "time lost to long frames, judged by the slower side"},
    {"mark ", "rate swing", "how much the rate moves by itself; a change must beat that"},
    {"trends ", "trends", "the rate and the sensors, over the same time as the graph"},
    {"distribution ", "distribution",
     "how often each frame time occurs; one narrow peak is smooth"},
    {"threads ", "threads", "the game's busiest tasks; one near 100% can hold the rate back"},
    {"details ", "details", "each way to count frames, and what the log says of the PC"},
    {"sections ", "sections", "stretches of the run, cut at loads, marks and changes"},
    {"timeline ", "whole run", "all of it in one line; the taller, the slower"},
};

static bool is_on_screen(const struct term *term, const struct view *view)
{
    for (const char *rest = term->panes; *rest != '\0'; rest += strcspn(rest, " ") + 1) {
        const struct pane *pane = pane_named((struct span){rest, strcspn(rest, " ")});

        if (pane != NULL && (view->shown_panes & pane_bit(pane)) != 0)
            return true;
    }
    return false;
}

static bool is_listed(const struct binding *binding, const struct render_context *context)
{
    return binding->name != NULL && (binding->scopes & pane_key_scopes(context)) != 0;
}

static int count_terms(const struct view *view)
{
    int count = 0;

    for (size_t i = 0; i < COUNT_OF(terms); i++)
        count += is_on_screen(&terms[i], view);
    return count;
}

static int count_key_lines(const struct render_context *context, int width)
{
    const int columns = width >= 2 * HELP_COLUMNS - POPUP_BORDER_COLUMNS ? 2 : 1;
    int count = 0;

    for (size_t i = 0; i < binding_count; i++)
        count += is_listed(&bindings[i], context);
    return (count + columns - 1) / columns;
}

static void lay_out(struct screen *screen, struct area area, const struct render_context *context,
                    struct view *view)
{
    const int width = MIN(2 * HELP_COLUMNS, area.rect.width - POPUP_BORDER_COLUMNS);
    const int term_lines = count_terms(view), key_lines = count_key_lines(context, width);
    const int lines[] = {[PAGE_FIGURES] = term_lines,
                         [PAGE_KEYS] = key_lines,
                         [PAGE_BOTH] = term_lines + 1 + key_lines};

    if (term_lines == 0)
        screen->order = PAGE_KEYS;
    else if (lines[PAGE_BOTH] + POPUP_BORDER_ROWS <= area.rect.height)
        screen->order = PAGE_BOTH;
    else if (screen->order == PAGE_BOTH)
        screen->order = PAGE_FIGURES;
    popup_place(screen, area, width, lines[screen->order]);
}

/* Returns the row after them. */
static int put_terms(struct area inside, int y, const struct view *view)
{
    for (const struct term *term = terms; term < terms + COUNT_OF(terms); term++) {
        if (!is_on_screen(term, view))
            continue;
        area_text(inside, 0, y, STYLE_ACCENT, term->name);
        area_text(inside, TERM_COLUMNS, y++, STYLE_PLAIN, term->meaning);
    }
    return y;
}

static void put_keys(struct area inside, int top, const struct render_context *context)
{
    const int lines = MAX(count_key_lines(context, inside.rect.width), 1);
    int place = 0;

    for (const struct binding *binding = bindings; binding < bindings + binding_count; binding++) {
        const int x = place / lines * HELP_COLUMNS, y = top + place % lines;

        if (!is_listed(binding, context))
            continue;
        const int end = area_text(inside, x, y, STYLE_ACCENT, binding->name);
        area_text(inside, inside.rect.width >= HELP_COLUMNS ? x + KEY_COLUMNS : end + 1, y,
                  STYLE_PLAIN, binding->help);
        place++;
    }
}

static void paint(const struct screen *screen, struct area area,
                  const struct render_context *context)
{
    static const char *const titles[] = {[PAGE_FIGURES] = "Figures (? again for the keys)",
                                         [PAGE_KEYS] = "Keys",
                                         [PAGE_BOTH] = "Figures and keys"};
    const struct area inside = popup_box(screen, area, titles[screen->order]);
    int y = -screen->scroll;

    if (screen->order != PAGE_KEYS)
        y = put_terms(inside, y, context->view) + 1;
    if (screen->order != PAGE_FIGURES)
        put_keys(inside, y, context);
}

static bool act(struct screen_stack *stack, struct screen *screen, enum action action)
{
    if (action != ACTION_HELP || screen->order != PAGE_FIGURES)
        return popup_act(stack, screen, action);
    screen->order = PAGE_KEYS;
    screen->scroll = 0;
    return true;
}

const struct screen_type help_screen = {.opener = ACTION_HELP,
                                        .is_popup = true,
                                        .lay_out = lay_out,
                                        .paint = paint,
                                        .act = act,
                                        .mouse = popup_mouse};
