#include "core/limit/thread_signal.h"

#include <string.h>

#include "core/cause/thread_names.h"

#define FULL_PCT 85

static int busy_pct(const struct task_load *thread)
{
    return thread->run_pct + thread->wait_pct;
}

static bool could_limit(const struct load_report *report, const struct task_load *thread)
{
    if (thread->presents)
        return true;
    for (const struct task_load *other = report->threads;
         other < report->threads + report->thread_count; other++)
        if (other != thread && busy_pct(other) >= FULL_PCT &&
            thread_names_are_alike(thread->name, other->name) && busy_pct(thread) >= FULL_PCT)
            return false;
    return !thread_name_is_of_a_pool(thread->name) && !thread_name_compiles_shaders(thread->name) &&
           !thread_name_renders_in_software(thread->name);
}

static struct thread_signal signal_of(const struct load_report *report)
{
    struct thread_signal signal = {.is_probed = true,
                                   .software_share = report->software_pct / 100.0};
    const struct task_load *busiest = NULL;

    for (const struct task_load *thread = report->threads;
         thread < report->threads + report->thread_count; thread++) {
        if (!could_limit(report, thread))
            continue;
        signal.chain_share += busy_pct(thread) / 100.0;
        /* Every frame passes through the thread that presents, so it wins among full ones. */
        if (busiest == NULL || (thread->presents && busy_pct(thread) >= FULL_PCT))
            busiest = thread;
        if (thread->presents && busy_pct(thread) < FULL_PCT)
            signal.timer_share = report->timer_pct / (100.0 - busy_pct(thread));
    }
    if (busiest != NULL) {
        memcpy(signal.name, busiest->name, sizeof signal.name);
        signal.run_share = busiest->run_pct / 100.0;
        signal.wait_share = busiest->wait_pct / 100.0;
    }
    return signal;
}

void thread_total_add(struct thread_total *total, const struct thread_signal *signal)
{
    struct thread_signal *sum = &total->sum;

    if (!signal->is_probed)
        return;
    if (total->lead == 0)
        memcpy(sum->name, signal->name, sizeof sum->name);
    total->lead = strcmp(sum->name, signal->name) == 0 ? total->lead + 1 : total->lead - 1;
    total->count++;
    sum->run_share += signal->run_share;
    sum->wait_share += signal->wait_share;
    sum->chain_share += signal->chain_share;
    sum->software_share += signal->software_share;
    sum->timer_share += signal->timer_share;
}

struct thread_signal thread_total_mean(const struct thread_total *total)
{
    struct thread_signal mean = total->sum;
    const double count = (double)MAX(total->count, 1);

    mean.is_probed = total->count > 0;
    mean.run_share /= count;
    mean.wait_share /= count;
    mean.chain_share /= count;
    mean.software_share /= count;
    mean.timer_share /= count;
    return mean;
}

void thread_looks_add(struct thread_looks *looks, const struct load_report *report, int64_t at_ns)
{
    if (report->state != GAME_RUNNING)
        return;
    looks->signals[looks->count % THREAD_LOOKS_KEPT] = signal_of(report);
    looks->at_ns[looks->count++ % THREAD_LOOKS_KEPT] = at_ns;
}

struct thread_signal thread_looks_since(const struct thread_looks *looks, int64_t from_ns)
{
    struct thread_total total = {0};

    for (size_t i = 0; i < MIN(looks->count, THREAD_LOOKS_KEPT); i++)
        if (looks->at_ns[i] > from_ns)
            thread_total_add(&total, &looks->signals[i]);
    return thread_total_mean(&total);
}
