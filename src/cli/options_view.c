/* The options that say what is watched, and how it is shown. */
#include <string.h>

#include "cli/common_options.h"
#include "cli/option_values.h"
#include "tui/panes/table.h"

#define INTERVAL_LEAST_NS (10 * NS_PER_MS)

static const char *glyphs_name(unsigned glyphs)
{
    return glyphs_names[glyphs];
}

static bool parse_window(const struct argument *argument, struct error *error)
{
    const int64_t *window_ns = argument->target;

    return parse_time_ns(argument, error) &&
           ((*window_ns >= WINDOW_MIN_NS && *window_ns <= WINDOW_MAX_NS) ||
            error_set(error, "must be from 1 s to 10 min"));
}

static bool parse_interval(const struct argument *argument, struct error *error)
{
    return parse_time_ns(argument, error) &&
           (*(const int64_t *)argument->target >= INTERVAL_LEAST_NS ||
            error_set(error, "must be at least 10 ms"));
}

static bool parse_listener(const struct argument *argument, struct error *error)
{
    return address_check(argument->text, error) && parse_text(argument, error);
}

static const char *graph_unit_name(unsigned unit)
{
    return graph_unit_names[unit];
}

static bool refuse_pane(struct error *error)
{
    struct sentence names = {""};

    for (size_t i = 0; i < pane_count; i++)
        if (panes[i].place == PLACE_LOWER)
            SAY(names, "%s, ", panes[i].name);
    return error_set(error, "give any of %sor none", names.text);
}

static bool parse_hidden(const struct argument *argument, struct error *error)
{
    unsigned *hidden = argument->target;

    *hidden = 0;
    if (span_equals_ignoring_case(span_of(argument->text), "none"))
        return true;
    for (const char *rest = argument->text; *rest != '\0'; rest += strspn(rest, ", ")) {
        const struct span name = {rest, strcspn(rest, ", ")};
        const struct pane *pane = pane_named(name);

        if (pane == NULL || pane->place != PLACE_LOWER)
            return refuse_pane(error);
        *hidden |= pane_bit(pane);
        rest += name.length;
    }
    return true;
}

static bool parse_pane(const struct argument *argument, struct error *error)
{
    const struct pane **alone = argument->target;
    struct sentence names = {""};

    *alone = pane_named(span_of(argument->text));
    if (*alone != NULL ? pane_can_be_alone(*alone)
                       : span_equals_ignoring_case(span_of(argument->text), ALL_PANES))
        return true;
    for (size_t i = 0; i < pane_count; i++)
        if (pane_can_be_alone(&panes[i]))
            SAY(names, "%s, ", panes[i].name);
    return error_set(error, "give one of %sor " ALL_PANES, names.text);
}

static bool parse_source(const struct argument *argument, struct error *error)
{
    const char *text = argument->text;

    *(const char **)argument->target = strcmp(text, "auto") != 0 ? text : NULL;
    return !span_starts_with(span_of(text), UDP_SCHEME) ||
           address_check(text + sizeof UDP_SCHEME - 1, error);
}

const struct option options_view[] = {
    {.name = "window",
     .value = "TIME",
     .example = "30s",
     .help = "the rolling window, 1 s to 10 min (30 s)",
     .parse = parse_window,
     .offset = COMMON(session.log.measure.window_ns),
     .role = ROLE_FIGURE_PREFERENCE},
    {.name = "interval",
     .value = "TIME",
     .example = "1s",
     .help = "time between lines, without a dashboard (1 s)",
     .parse = parse_interval,
     .offset = COMMON(session.interval_ns)},
    {.name = "metrics",
     .value = "[ADDR:]PORT",
     .example = "9713",
     .help = "serve Prometheus metrics",
     .parse = parse_listener,
     .offset = COMMON(session.metrics_address),
     .role = ROLE_SCRIPT_OUTPUT},
    {.name = "glyphs",
     .help = "what the graphs are drawn with",
     .parse = parse_choice,
     .offset = COMMON(session.view.glyphs),
     .role = ROLE_PREFERENCE,
     .choice_name = glyphs_name,
     .choice_count = GLYPHS_AUTOMATIC},
    {.name = "low-bandwidth",
     .help = "sweep the graph, and redraw less often",
     .parse = parse_flag,
     .offset = COMMON(session.view.low_bandwidth),
     .role = ROLE_PREFERENCE},
    {.name = "no-low-bandwidth",
     .help = "scroll the graph, and redraw as usual",
     .parse = parse_flag_off,
     .offset = COMMON(session.view.low_bandwidth),
     .role = ROLE_PREFERENCE},
    {.name = "graph",
     .help = "the graph's unit (ms)",
     .parse = parse_choice,
     .offset = COMMON(session.view.graph_unit),
     .role = ROLE_PREFERENCE,
     .choice_name = graph_unit_name,
     .choice_count = GRAPH_UNIT_COUNT},
    {.name = "hide",
     .value = "PANE,...",
     .example = "trends,distribution",
     .help = "leave out these panes under the graph",
     .parse = parse_hidden,
     .offset = COMMON(session.view.hidden_panes),
     .role = ROLE_PREFERENCE},
    {.name = "pane",
     .value = "PANE",
     .example = "glance",
     .help = "start with only this pane, such as glance (all)",
     .parse = parse_pane,
     .offset = COMMON(session.view.alone),
     .role = ROLE_PREFERENCE},
    {.name = "bell",
     .help = "ring on a hitch, at most every 5 s",
     .parse = parse_flag,
     .offset = COMMON(session.view.rings_bell),
     .role = ROLE_PREFERENCE},
    {.name = "no-bell",
     .help = "do not ring, as usual",
     .parse = parse_flag_off,
     .offset = COMMON(session.view.rings_bell),
     .role = ROLE_PREFERENCE},
    {.name = "no-mouse",
     .help = "leave the mouse to the terminal",
     .parse = parse_flag,
     .offset = COMMON(session.view.ignores_mouse),
     .role = ROLE_PREFERENCE},
    {.name = "mouse",
     .help = "take the mouse, as usual",
     .parse = parse_flag_off,
     .offset = COMMON(session.view.ignores_mouse),
     .role = ROLE_PREFERENCE},
    {0},
};

const struct option options_source[] = {
    {.name = "source",
     .value = "SOURCE",
     .example = "udp://:7777",
     .help = "what to watch if nothing is named or piped in",
     .parse = parse_source,
     .offset = COMMON(source),
     .role = ROLE_FIGURE_PREFERENCE,
     .is_path = true},
    {0},
};
