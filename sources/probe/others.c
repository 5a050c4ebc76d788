#include "sources/probe/others.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "os/proc.h"

#define SWEEP_EVERY_NS NS_PER_S
#define HOT_FOR_NS (10 * NS_PER_S)
#define BUSY_LEAST_NS (2 * NS_PER_MS)
#define NAMES_MAX 32

static void list_processes(struct others *others)
{
    const struct proc_ids pids = proc_list("/proc");
    struct other_process *items = memory_new(pids.count, sizeof *items);
    size_t known = 0;

    for (size_t i = 0; i < pids.count; i++) {
        while (known < others->count && others->items[known].pid < pids.items[i])
            known++;
        if (known < others->count && others->items[known].pid == pids.items[i])
            items[i] = others->items[known];
        else /* All that a new process has run, it has run since the last sweep. */
            items[i] = (struct other_process){.pid = pids.items[i], .read_ns = others->sweep_ns};
    }
    free(others->items);
    others->items = items;
    others->count = pids.count;
    free(pids.items);
}

/* False unless it has been busy since it was last read. */
static bool read_process(struct other_process *process, int64_t now_ns, bool reads_name,
                         struct process_sample *sample)
{
    const int64_t run_ns = proc_run_ns(process->pid);
    const bool is_first = process->read_ns == 0;
    struct proc_text text;

    *sample = (struct process_sample){.run_ns = run_ns - process->run_ns,
                                      .span_ns = now_ns - process->read_ns};
    process->run_ns = MAX(run_ns, 0);
    process->read_ns = now_ns;
    if (is_first || sample->run_ns < BUSY_LEAST_NS)
        return false;
    process->active_ns = now_ns;

    const struct span name = reads_name || process->name[0] == '\0'
                                 ? proc_read_path(&text, "/proc/%" PRId32 "/comm", process->pid)
                                 : span_of("");
    if (name.length > 0)
        text_clean(process->name, sizeof process->name, (struct span){name.text, name.length - 1});
    memcpy(sample->name, process->name, sizeof sample->name);
    return sample->name[0] != '\0';
}

static int busiest_first(const void *left, const void *right)
{
    const struct process_sample *a = left, *b = right;

    return (a->run_ns < b->run_ns) - (a->run_ns > b->run_ns);
}

static bool wait_has_jumped(struct others *others, const struct probe_sample *sample)
{
    const int64_t usual_ns = others->usual_wait_ns;
    int64_t wait_ns = 0;

    for (size_t i = 0; i < sample->thread_count; i++)
        wait_ns = MAX(wait_ns, sample->threads[i].wait_ns);
    others->usual_wait_ns += (wait_ns - usual_ns) / 4;
    return 2 * wait_ns > 3 * usual_ns;
}

void others_sample(struct others *others, const int32_t game_pids[2], bool is_starved,
                   struct probe_sample *sample)
{
    const int64_t now_ns = sample->at_ns;
    const bool sweeps = (wait_has_jumped(others, sample) && is_starved) ||
                        now_ns - others->sweep_ns >= SWEEP_EVERY_NS;
    struct process_sample busy[NAMES_MAX], own;
    size_t count = 0;

    if (sweeps) {
        list_processes(others);
        others->sweep_ns = now_ns;
    }
    for (struct other_process *process = others->items; process < others->items + others->count;
         process++) {
        size_t place = 0;

        if (process->pid == game_pids[0] || process->pid == game_pids[1] ||
            !(sweeps || (process->active_ns > 0 && now_ns - process->active_ns < HOT_FOR_NS)) ||
            !read_process(process, now_ns, sweeps, &own))
            continue;
        /* A program's processes count together. */
        while (place < count && strcmp(busy[place].name, own.name) != 0)
            place++;
        if (place < count) {
            busy[place].run_ns += own.run_ns;
            busy[place].span_ns = MAX(busy[place].span_ns, own.span_ns);
        } else if (count < NAMES_MAX) {
            busy[count++] = own;
        }
    }
    qsort(busy, count, sizeof *busy, busiest_first);
    sample->other_count = MIN(count, SAMPLE_OTHERS_MAX);
    memcpy(sample->others, busy, sample->other_count * sizeof *busy);
}

void others_free(struct others *others)
{
    free(others->items);
    *others = (struct others){0};
}
