#include "sources/probe/list_sampler.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"

/* Times a list's cost. The rest of the 1% is for judging, storing, and lists that cost more. */
#define SPACING 170
#define COSTS_KEPT 9
#define IDLE_AFTER_NS NS_PER_S
#define READINGS_EVERY_NS NS_PER_S

struct known_thread {
    struct listed_thread last;
    uint32_t number;   /* from 1, by age */
    int64_t active_ns; /* when it was last seen scheduled, other than for a suspension */
};

struct known_process {
    int32_t pid;
    int64_t started, run_ns;
};

struct list_sampler {
    struct listed_process game;
    struct known_thread *threads; /* by id */
    size_t thread_count;
    uint32_t numbered;
    struct known_process *processes; /* by PID */
    size_t process_count;
    int64_t at_ns, idle_ns, total_ns;
    bool was_suspended;
    struct coarse_sample since_readings;
    int64_t readings_ns;
    struct frame readings;
    double costs_ns[COSTS_KEPT];
    size_t cost_count;
};

static int by_id(const void *left, const void *right)
{
    const struct known_thread *a = left, *b = right;

    return (a->last.id > b->last.id) - (a->last.id < b->last.id);
}

static int oldest_first(const void *left, const void *right)
{
    const struct known_thread *a = left, *b = right;

    if (a->last.started != b->last.started)
        return a->last.started > b->last.started ? 1 : -1;
    return by_id(left, right);
}

static int by_pid(const void *left, const void *right)
{
    const struct known_process *a = left, *b = right;

    return (a->pid > b->pid) - (a->pid < b->pid);
}

/* All that a new one has done is new. Windows soon gives an id to another. */
static struct known_thread thread_before(const struct list_sampler *sampler,
                                         const struct listed_thread *thread)
{
    const struct known_thread key = {.last = {.id = thread->id}};
    const struct known_thread *known =
        sampler->thread_count > 0
            ? bsearch(&key, sampler->threads, sampler->thread_count, sizeof key, by_id)
            : NULL;

    return known != NULL && known->last.started == thread->started ? *known : key;
}

static int64_t run_ns_before(const struct list_sampler *sampler,
                             const struct listed_process *process)
{
    const struct known_process key = {.pid = process->pid};
    const struct known_process *known =
        sampler->process_count > 0
            ? bsearch(&key, sampler->processes, sampler->process_count, sizeof key, by_pid)
            : NULL;

    return known != NULL && known->started == process->started ? known->run_ns : 0;
}

/* A suspension schedules every thread twice, to stop and to go on, and gives it nothing to do. */
static void look_for_suspension(const struct list_sampler *sampler, const struct task_list *list,
                                struct probe_sample *sample)
{
    bool is_suspended = true, has_woken_idle = false;

    for (size_t i = 0; i < list->thread_count; i++) {
        const struct listed_thread *thread = &list->threads[i];
        const struct known_thread before = thread_before(sampler, thread);
        const uint32_t times = thread->times_scheduled - before.last.times_scheduled;

        is_suspended &= thread->state == LISTED_SUSPENDED;
        sample->has_unwoken_thread |= times == 0 && thread->state != LISTED_SUSPENDED;
        has_woken_idle |=
            before.number > 0 && times >= 2 && sample->at_ns - before.active_ns >= IDLE_AFTER_NS;
    }
    sample->state = is_suspended ? GAME_SUSPENDED : GAME_RUNNING;
    sample->was_woken_whole =
        has_woken_idle && !sample->has_unwoken_thread && !is_suspended && !sampler->was_suspended;
}

static struct thread_sample sample_of(const struct known_thread *thread, int64_t before_ns)
{
    static const enum thread_rest rests[] = {
        [LISTED_UNKNOWN] = REST_UNSEEN, [LISTED_RUNNING] = REST_NONE,
        [LISTED_READY] = REST_FOR_CORE, [LISTED_SUSPENDED] = REST_UNSEEN,
        [LISTED_PAGING] = REST_ON_DISK, [LISTED_SLEEPING] = REST_ON_TIMER,
        [LISTED_WAITING] = REST_OTHER};
    struct thread_sample sample = {.id = thread->last.id,
                                   .inner_id = thread->last.id,
                                   .run_ns = MAX(thread->last.run_ns - before_ns, 0),
                                   .rest = rests[thread->last.state]};

    if (thread->number == 1)
        text_format(sample.name, sizeof sample.name, MAIN_THREAD_NAME);
    else
        text_format(sample.name, sizeof sample.name, NUMBERED_THREAD_PREFIX "%" PRIu32,
                    thread->number);
    return sample;
}

/* Idle threads stay idle through a suspension, so that they show the next one too. */
static void sample_threads(struct list_sampler *sampler, const struct task_list *list,
                           struct probe_sample *sample)
{
    const bool follows_suspension =
        sample->state == GAME_SUSPENDED || sampler->was_suspended || sample->was_woken_whole;
    struct known_thread *threads = memory_new(list->thread_count, sizeof *threads);

    for (size_t i = 0; i < list->thread_count; i++)
        threads[i].last = list->threads[i];
    qsort(threads, list->thread_count, sizeof *threads, oldest_first);
    for (struct known_thread *thread = threads; thread < threads + list->thread_count; thread++) {
        const struct known_thread before = thread_before(sampler, &thread->last);

        thread->number = before.number > 0 ? before.number : ++sampler->numbered;
        thread->active_ns = before.active_ns;
        if (before.number == 0 ||
            (!follows_suspension && thread->last.times_scheduled != before.last.times_scheduled))
            thread->active_ns = sample->at_ns;

        const struct thread_sample own = sample_of(thread, before.last.run_ns);
        probe_sample_add_thread(sample, &own);
    }
    qsort(threads, list->thread_count, sizeof *threads, by_id);
    free(sampler->threads);
    sampler->threads = threads;
    sampler->thread_count = list->thread_count;
    sampler->was_suspended = sample->state == GAME_SUSPENDED;
}

static void sample_others(struct list_sampler *sampler, const struct task_list *list,
                          struct probe_sample *sample)
{
    struct known_process *processes = memory_new(list->process_count, sizeof *processes);
    struct process_sample *busy = memory_new(list->process_count, sizeof *busy);
    size_t count = 0;

    for (size_t i = 0; i < list->process_count; i++) {
        const struct listed_process *process = &list->processes[i];

        processes[i] = (struct known_process){process->pid, process->started, process->run_ns};
        busy[count].run_ns = process->run_ns - run_ns_before(sampler, process);
        if (busy[count].run_ns > 0 && process->pid != sampler->game.pid)
            text_format(busy[count++].name, sizeof busy->name, "%s", process->name);
    }
    probe_sample_keep_busiest(sample, busy, count);
    qsort(processes, list->process_count, sizeof *processes, by_pid);
    free(busy);
    free(sampler->processes);
    sampler->processes = processes;
    sampler->process_count = list->process_count;
}

static void sample_machine(struct list_sampler *sampler, const struct task_list *list,
                           struct probe_sample *sample)
{
    struct coarse_sample *since = &sampler->since_readings;

    sample->coarse = (struct coarse_sample){list->step_ns, list->idle_ns - sampler->idle_ns,
                                            list->total_ns - sampler->total_ns};
    sampler->idle_ns = list->idle_ns;
    sampler->total_ns = list->total_ns;
    since->idle_ns += sample->coarse.idle_ns;
    since->total_ns += sample->coarse.total_ns;
    if (sample->at_ns - sampler->readings_ns >= READINGS_EVERY_NS && since->total_ns > 0) {
        frame_set(&sampler->readings, VALUE_CPU_LOAD_PCT,
                  100 - 100 * (double)since->idle_ns / (double)since->total_ns);
        *since = (struct coarse_sample){0};
        sampler->readings_ns = sample->at_ns;
    }
    frame_set(&sampler->readings, VALUE_RAM_USED_GIB, (double)list->used_bytes / 0x1p30);
    frame_set(&sampler->readings, VALUE_GAME_RAM_GIB,
              (double)sampler->game.resident_bytes / 0x1p30);
    sample->readings = sampler->readings;
}

void list_sampler_take(struct list_sampler *sampler, const struct task_list *list, int64_t now_ns,
                       struct probe_sample *sample)
{
    const struct listed_process *game = task_list_find(list, sampler->game.pid);

    *sample = (struct probe_sample){.at_ns = now_ns,
                                    .span_ns = now_ns - sampler->at_ns,
                                    .state = list->process_count > 0 ? GAME_EXITED : GAME_UNKNOWN,
                                    .memory_stall_ns = -1,
                                    .gpu_busy_ns = -1};
    sampler->at_ns = now_ns;
    if (game == NULL || game->started != sampler->game.started)
        return;
    probe_sample_add_thread(
        sample,
        &(struct thread_sample){
            .id = THREAD_ID_WHOLE,
            .read_kib = (uint32_t)((game->read_bytes >> 10) - (sampler->game.read_bytes >> 10)),
            .major_faults = game->major_faults - sampler->game.major_faults});
    sampler->game = *game;
    look_for_suspension(sampler, list, sample);
    sample_threads(sampler, list, sample);
    sample_others(sampler, list, sample);
    sample_machine(sampler, list, sample);
}

struct list_sampler *list_sampler_open(int32_t pid, const struct task_list *list, int64_t now_ns)
{
    const struct listed_process *game = task_list_find(list, pid);

    if (game == NULL)
        return NULL;

    struct list_sampler *sampler = memory_new(1, sizeof *sampler);
    *sampler = (struct list_sampler){
        .game = *game, .idle_ns = list->idle_ns, .total_ns = list->total_ns, .readings_ns = now_ns};
    list_sampler_take(sampler, list, now_ns, &(struct probe_sample){0});
    return sampler;
}

void list_sampler_add_cost(struct list_sampler *sampler, int64_t cost_ns)
{
    sampler->costs_ns[sampler->cost_count++ % COSTS_KEPT] = (double)cost_ns;
}

/* A reading that lost its core seems to cost far more, so the median counts. */
int64_t list_sampler_spacing_ns(const struct list_sampler *sampler)
{
    double costs_ns[COSTS_KEPT];

    if (sampler->cost_count < 3)
        return 0;
    memcpy(costs_ns, sampler->costs_ns, sizeof costs_ns);
    return SPACING * (int64_t)median_of(costs_ns, MIN(sampler->cost_count, COSTS_KEPT));
}

void list_sampler_close(struct list_sampler *sampler)
{
    if (sampler == NULL)
        return;
    free(sampler->threads);
    free(sampler->processes);
    free(sampler);
}
