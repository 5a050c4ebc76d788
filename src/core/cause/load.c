#include "core/cause/load.h"

#include <string.h>

#include "base/text.h"

/* What shows that another program got in the way of a run. */
#define STARVED_SHARE 0.01 /* of the run, in hitches */
#define WAITING_SHARE 0.15
#define OTHER_SHARE 0.30

#define SPINNING_PCT 90
#define POOL_LEAST_NAMESAKES 2

#define UNNAMED_PROGRAM "another program"
#define UNNAMED_SERVICE "the desktop or frametail"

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
    history->lacks_waits |= report->lacks_waits;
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

static struct span without_number(const char *name)
{
    struct span span = span_of(name);

    while (span.length > 0 && is_digit(name[span.length - 1]))
        span.length--;
    return span;
}

bool thread_name_compiles_shaders(const char *name)
{
    static const char *const prefixes[] = {"dxvk-shader", "dxvk-pcompiler", "PSOPrecompile"};
    /* Mesa calls a queue's threads "PROGRAM:QUEUE0". */
    static const char *const queues[] = {":sh", ":shlo", ":sh_opt", ":zcfq"};

    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (span_starts_with(span_of(name), prefixes[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(queues); i++)
        if (span_ends_with(without_number(name), queues[i]))
            return true;
    return false;
}

bool thread_name_caches_shaders(const char *name)
{
    return span_ends_with(without_number(name), ":disk$");
}

bool thread_name_renders_in_software(const char *name)
{
    return span_starts_with(span_of(name), "llvmpipe") ||
           span_starts_with(span_of(name), "SwiftShader");
}

static bool differ_at_most_in_digits(const char *left, const char *right)
{
    for (;; left++, right++) {
        left += strspn(left, "0123456789");
        right += strspn(right, "0123456789");
        if (*left != *right || *left == '\0')
            return *left == *right;
    }
}

static int busy_pct(const struct task_load *thread)
{
    return thread->run_pct + thread->wait_pct;
}

/*
 * A pool numbers its threads. Where the kernel has cut the number off, they have one name, but so
 * do all threads that were given none. Those must then be about as busy as each other too. The
 * numbers that the probe gives say nothing, and a game's own thread and its renderer may both be
 * full, so there it takes three.
 */
bool thread_is_of_a_pool(const struct task_load *thread, const struct task_load *threads,
                         size_t count)
{
    const bool is_numbered = span_starts_with(span_of(thread->name), NUMBERED_THREAD_PREFIX);
    size_t namesakes = 0;

    for (const struct task_load *other = threads; other < threads + count; other++) {
        if (other == thread || other->presents ||
            !differ_at_most_in_digits(thread->name, other->name))
            continue;

        const bool both_spin = MIN(busy_pct(thread), busy_pct(other)) >= SPINNING_PCT;
        if (is_numbered)
            namesakes += both_spin;
        else if (both_spin || strcmp(thread->name, other->name) != 0)
            return true;
        else
            namesakes += 2 * busy_pct(other) >= busy_pct(thread);
    }
    return namesakes >= POOL_LEAST_NAMESAKES;
}

/* These work for the game, and would be there in any run. */
static bool is_in_the_way(const char *name)
{
    static const char *const serving[] = {
        "Xorg",     "Xvfb",    "Xwayland",    "gamescope",  "gnome-shell", "kwin",
        "mangoapp", "dwm.exe", "audiodg.exe", "PresentMon", "frametail",   UNNAMED_SERVICE};

    for (size_t i = 0; name != NULL && i < COUNT_OF(serving); i++)
        if (span_starts_with(span_of(name), serving[i]))
            return false;
    return name != NULL;
}

struct task_load load_without_name(const struct task_load *other)
{
    struct task_load load = {.run_pct = other->run_pct, .wait_pct = other->wait_pct};

    text_format(load.name, sizeof load.name, "%s",
                is_in_the_way(other->name) ? UNNAMED_PROGRAM : UNNAMED_SERVICE);
    return load;
}

const char *load_history_disturber(const struct load_history *history,
                                   const struct cause_tally *starved, double duration_s)
{
    uint64_t named = 0;

    if (history == NULL || history->counted == 0)
        return NULL;

    const char *name = cause_tally_name(starved, &named);
    if (is_in_the_way(name) && ns_to_s(starved->total_ns) >= STARVED_SHARE * duration_s)
        return name;
    if (load_history_share(history, history->threads[0].wait_pct) < WAITING_SHARE)
        return NULL;
    for (const struct task_total *other = history->others;
         other < history->others + LOAD_NAMES_KEPT; other++)
        if (load_history_share(history, other->run_pct) >= OTHER_SHARE &&
            is_in_the_way(other->name))
            return other->name;
    return NULL;
}
