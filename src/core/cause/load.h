/* What the game's threads and the machine have been doing, half a second at a time. */
#ifndef FRAMETAIL_CORE_CAUSE_LOAD_H
#define FRAMETAIL_CORE_CAUSE_LOAD_H

#include "core/cause/cause.h"
#include "core/frame.h"

#define LOAD_REPORT_NS (500 * NS_PER_MS)
/* Without a report for so long, the link or the probe has stopped, and the game may be well. */
#define LOAD_REPORT_HOLDS_NS (2 * NS_PER_S)
#define LOAD_THREADS_MAX 6
#define LOAD_REPORTS_KEPT 64
#define LOAD_NAMES_KEPT 16
/* Windows tells a thread's name only to whoever opens it. The later ones are numbered from 2. */
#define MAIN_THREAD_NAME "main thread"
#define NUMBERED_THREAD_PREFIX "thread #"

enum game_state { GAME_UNKNOWN, GAME_RUNNING, GAME_SUSPENDED, GAME_EXITED, GAME_STATE_COUNT };

/* What each state is called once frames have stopped coming; NULL for unknown. */
extern const char *const silent_game_names[GAME_STATE_COUNT];

/* Shares are of one core, in whole percent. */
struct task_load {
    char name[TASK_NAME_SIZE];
    uint16_t run_pct;
    uint16_t wait_pct; /* it was ready to run, and had no core */
    bool presents;
};

struct load_report {
    enum game_state state;
    struct task_load threads[LOAD_THREADS_MAX]; /* most running and waiting first */
    size_t thread_count;
    struct task_load other; /* the busiest other process; it has no name if there is none */
    uint16_t software_pct;  /* all threads of a software renderer together */
    uint16_t
        timer_pct;    /* of the samples of the presenting thread that found it asleep on a timer */
    bool lacks_waits; /* the system does not count them, so each wait_pct is 0 */
    /* Only its values and limit flags count. They stand in for those that a log lacks. */
    struct frame readings;
};

/* Whether it only passes on another logger's sensors, and says nothing of the game. */
static inline bool load_is_only_readings(const struct load_report *report)
{
    return report->state == GAME_UNKNOWN && report->thread_count == 0 &&
           report->readings.known != 0;
}

struct task_total {
    char name[TASK_NAME_SIZE];
    uint64_t run_pct, wait_pct; /* summed over the reports */
};

/* All zeros has had no report. */
struct load_history {
    struct load_report reports[LOAD_REPORTS_KEPT];
    uint64_t count;
    int64_t latest_ns;  /* on the stream's time axis */
    int64_t arrived_ns; /* the same by the caller's clock */
    /* Of the reports that count towards the run. Only the busiest thread of each name is added. */
    uint64_t counted;
    bool lacks_waits;
    struct task_total threads[LOAD_NAMES_KEPT], others[LOAD_NAMES_KEPT]; /* busiest first */
};

void load_history_add(struct load_history *history, const struct load_report *report, int64_t at_ns,
                      bool counts);
/* The latest report for age 0, and so on back; NULL past those kept, and for a NULL history. */
const struct load_report *load_history_at(const struct load_history *history, size_t age);
/* How many busier threads in a report have the name of this one. */
size_t load_report_namesakes(const struct load_report *report, size_t thread);

static inline double load_history_share(const struct load_history *history, uint64_t summed_pct)
{
    return (double)summed_pct / 100 / (double)history->counted;
}

bool thread_name_compiles_shaders(const char *name);
bool thread_name_caches_shaders(const char *name);
bool thread_name_renders_in_software(const char *name);
/* Whether one of these threads is of a job system. Those spin while they wait, so their load proves
 * nothing. */
bool thread_is_of_a_pool(const struct task_load *thread, const struct task_load *threads,
                         size_t count);

/* Another program's load as it is stored. Its name says only whether it works for the game. */
struct task_load load_without_name(const struct task_load *other);

/* The name of the program that got in the way of a run with these starved hitches, or NULL. */
const char *load_history_disturber(const struct load_history *history,
                                   const struct cause_tally *starved, double duration_s);

#endif
