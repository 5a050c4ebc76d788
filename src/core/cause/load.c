#include "core/cause/load.h"

#include <string.h>

const char *const silent_game_names[GAME_STATE_COUNT] = {
    [GAME_RUNNING] = "frozen", [GAME_SUSPENDED] = "suspended", [GAME_EXITED] = "exited"};

/* A new name takes the last place, if it outweighs what is there. */
static void add_total(struct task_total totals[LOAD_NAMES_KEPT], const struct task_load *load)
{
    size_t place = 0;

    while (place < LOAD_NAMES_KEPT - 1 && strcmp(totals[place].name, load->name) != 0)
        place++;

    struct task_total total = totals[place];
    if (strcmp(total.name, load->name) != 0) {
        if (load->run_pct <= total.run_pct / LOAD_NAMES_KEPT)
            return;
        total = (struct task_total){0};
        memcpy(total.name, load->name, sizeof total.name);
    }
    total.run_pct += load->run_pct;
    total.wait_pct += load->wait_pct;
    for (; place > 0 && totals[place - 1].run_pct < total.run_pct; place--)
        totals[place] = totals[place - 1];
    totals[place] = total;
}

size_t load_report_namesakes(const struct load_report *report, size_t thread)
{
    size_t count = 0;

    for (size_t i = 0; i < thread; i++)
        count += strcmp(report->threads[i].name, report->threads[thread].name) == 0;
    return count;
}

void load_history_add(struct load_history *history, const struct load_report *report, int64_t at_ns,
                      bool counts)
{
    history->reports[history->count++ % LOAD_REPORTS_KEPT] = *report;
    history->latest_ns = at_ns;
    if (!counts || report->state != GAME_RUNNING)
        return;
    history->counted++;
    for (size_t i = 0; i < report->thread_count; i++)
        if (report->threads[i].name[0] != '\0' && load_report_namesakes(report, i) == 0)
            add_total(history->threads, &report->threads[i]);
    if (report->other.name[0] != '\0')
        add_total(history->others, &report->other);
}

const struct load_report *load_history_at(const struct load_history *history, size_t age)
{
    if (history == NULL || age >= MIN(history->count, LOAD_REPORTS_KEPT))
        return NULL;
    return &history->reports[(history->count - 1 - age) % LOAD_REPORTS_KEPT];
}
