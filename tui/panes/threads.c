/* The game's busiest threads, and the busiest other process. */
#include <math.h>
#include <string.h>

#include "tui/panes/panes.h"

#define NAME_COLUMNS 15
#define OTHER_PREFIX "other: "
#define SHARE_COLUMNS 5
#define REPORTS_PER_CELL 2
#define NOTABLE_WAIT_PCT 10

pane_painter paint_threads;

/* A row: the thread at a place in the latest report, or the other process for a place past them. */
static double share_at(const struct load_history *loads, size_t place, size_t age)
{
    const struct load_report *latest = load_history_at(loads, 0),
                             *report = load_history_at(loads, age);

    if (report == NULL)
        return NAN;
    if (place == latest->thread_count)
        return strcmp(report->other.name, latest->other.name) == 0 ? report->other.run_pct / 100.0
                                                                   : NAN;
    for (size_t i = 0; i < report->thread_count; i++)
        if (strcmp(report->threads[i].name, latest->threads[place].name) == 0 &&
            load_report_namesakes(report, i) == load_report_namesakes(latest, place))
            return report->threads[i].run_pct / 100.0;
    return NAN;
}

static void put_row(struct area line, const struct load_history *loads, size_t place)
{
    const struct load_report *latest = load_history_at(loads, 0);
    const bool is_other = place == latest->thread_count;
    const struct task_load *task = is_other ? &latest->other : &latest->threads[place];
    const int width = line.rect.width, name_columns = MIN(NAME_COLUMNS, width - SHARE_COLUMNS);
    const bool shows_wait = width >= 44;
    const struct area plot =
        area_cut(line, name_columns + 1, 0,
                 width - name_columns - 1 - SHARE_COLUMNS - (shows_wait ? 9 : 0), 1);
    /* The line moves once a second. */
    const size_t newest = loads->count % REPORTS_PER_CELL;
    double heights[CANVAS_COLUMNS_MAX];

    for (int x = 0; x < plot.rect.width; x++)
        heights[x] =
            0.875 *
            share_at(loads, place, newest + (size_t)(plot.rect.width - 1 - x) * REPORTS_PER_CELL);
    area_columns(plot, heights, is_other ? STYLE_BORDER : STYLE_GRAPH + 1);
    area_text(area_cut(line, 0, 0, name_columns + 1, 1), 0, 0, is_other ? STYLE_LABEL : STYLE_PLAIN,
              format_short("%s%s", is_other ? OTHER_PREFIX : "", task->name).text);
    area_right(line, width, 0, task->wait_pct >= NOTABLE_WAIT_PCT ? STYLE_WARN : STYLE_VALUE,
               format_short("%u%%", task->run_pct).text);
    if (shows_wait && task->wait_pct >= NOTABLE_WAIT_PCT)
        area_right(line, width - SHARE_COLUMNS, 0, STYLE_WARN,
                   format_short("wait %u%%", task->wait_pct).text);
}

static const char *why_no_threads(const struct load_report *latest)
{
    if (latest == NULL)
        return "not looked at";
    if (latest->state == GAME_RUNNING)
        return "all idle";
    return latest->state == GAME_UNKNOWN ? UNKNOWN_TEXT : silent_game_names[latest->state];
}

void paint_threads(struct area area, const struct render_context *context)
{
    const struct load_history *loads = context->snapshot.loads;
    const struct load_report *latest = load_history_at(loads, 0);
    const bool has_threads = latest != NULL && latest->thread_count > 0;
    const unsigned wait_pct = has_threads ? latest->threads[0].wait_pct : 0;
    const struct short_text wait = format_short("%u%% without a core", wait_pct);
    const struct area inside =
        area_box(area, (struct captions){"Threads", "% of a core",
                                         wait_pct >= NOTABLE_WAIT_PCT ? wait.text : NULL, NULL});

    if (!has_threads) {
        pane_say(inside, why_no_threads(latest));
        return;
    }

    const bool has_other = latest->other.name[0] != '\0' && inside.rect.height > 1;
    const int threads = MIN((int)latest->thread_count, inside.rect.height - has_other);
    for (int y = 0; y < threads + has_other; y++)
        put_row(area_line(inside, y), loads, y < threads ? (size_t)y : latest->thread_count);
}
