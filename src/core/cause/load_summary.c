#include "core/cause/load_summary.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "core/cause/thread_names.h"

#define TASKS_MAX 64

struct task_sum {
    int32_t id;
    const char *name;
    int64_t run_ns, wait_ns;
    bool presents;
};

struct task_sums {
    struct task_sum items[TASKS_MAX];
    size_t count;
};

/* Threads are told apart by id, and processes, which have the id 0, by name. */
static void add(struct task_sums *sums, struct task_sum more)
{
    size_t i = 0;

    while (i < sums->count && (sums->items[i].id != more.id ||
                               (more.id == 0 && strcmp(sums->items[i].name, more.name) != 0)))
        i++;
    if (i == TASKS_MAX)
        return;
    if (i == sums->count)
        sums->items[sums->count++] = (struct task_sum){0};
    more.run_ns += sums->items[i].run_ns;
    more.wait_ns += sums->items[i].wait_ns;
    sums->items[i] = more;
}

static int busiest_first(const void *left, const void *right)
{
    const struct task_sum *a = left, *b = right;
    const int64_t a_ns = a->run_ns + a->wait_ns, b_ns = b->run_ns + b->wait_ns;

    return a_ns != b_ns ? (a_ns < b_ns) - (a_ns > b_ns) : (a->id > b->id) - (a->id < b->id);
}

static uint16_t pct_of(int64_t ns, int64_t span_ns, int64_t most)
{
    return (uint16_t)MIN((100 * ns + span_ns / 2) / span_ns, most);
}

static struct task_load load_of(const struct task_sum *sum, int64_t span_ns)
{
    struct task_load load = {.run_pct =
                                 pct_of(sum->run_ns, span_ns, sum->id != 0 ? 100 : UINT16_MAX),
                             .presents = sum->presents};

    load.wait_pct = pct_of(sum->wait_ns, span_ns, MAX(100 - load.run_pct, 0));
    text_format(load.name, sizeof load.name, "%s", sum->name);
    return load;
}

struct load_report load_summary(const struct probe_sample *const *samples, size_t count)
{
    struct load_report report = {.state = samples[count - 1]->state,
                                 .readings = samples[count - 1]->readings};
    struct task_sums threads = {0}, others = {0};
    int64_t span_ns = 1, software_ns = 0, game_ns = 0, looks = 0, on_timer = 0;

    for (const struct probe_sample *const *each = samples; each < samples + count; each++) {
        const struct probe_sample *sample = *each;

        span_ns += sample->span_ns;
        for (const struct thread_sample *thread = sample->threads;
             thread < sample->threads + sample->thread_count; thread++) {
            add(&threads, (struct task_sum){thread->id, thread->name, thread->run_ns,
                                            thread->wait_ns, thread->presents});
            game_ns += thread->run_ns;
            software_ns += thread_name_renders_in_software(thread->name) ? thread->run_ns : 0;
            looks += thread->presents && thread->rest != REST_UNSEEN;
            on_timer += thread->presents && thread->rest == REST_ON_TIMER;
        }
        for (const struct process_sample *other = sample->others;
             other < sample->others + sample->other_count; other++)
            add(&others,
                (struct task_sum){
                    .name = other->name,
                    .run_ns = (int64_t)((double)other->run_ns * (double)sample->span_ns /
                                        (double)MAX(MAX(other->span_ns, sample->span_ns), 1))});
    }
    qsort(threads.items, threads.count, sizeof *threads.items, busiest_first);
    qsort(others.items, others.count, sizeof *others.items, busiest_first);
    for (size_t i = 0; i < threads.count; i++) {
        const struct task_load load = load_of(&threads.items[i], span_ns);

        /* The thread that presents is always listed. */
        if (load.presents ||
            (report.thread_count < LOAD_THREADS_MAX && load.run_pct + load.wait_pct > 0)) {
            report.thread_count = MIN(report.thread_count + 1, LOAD_THREADS_MAX);
            report.threads[report.thread_count - 1] = load;
        }
    }
    if (others.count > 0 && pct_of(others.items[0].run_ns, span_ns, 100) > 0)
        report.other = load_of(&others.items[0], span_ns);
    report.software_pct = pct_of(software_ns, span_ns, UINT16_MAX);
    report.timer_pct = pct_of(on_timer, MAX(looks, 1), 100);
    if (report.state == GAME_RUNNING)
        frame_set(&report.readings, VALUE_GAME_CPU_PCT, 100 * (double)game_ns / (double)span_ns);
    return report;
}
