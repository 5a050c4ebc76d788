#include "core/cause/probe_sample.h"

#include <stdlib.h>
#include <string.h>

static int64_t weight_of(const struct thread_sample *sample)
{
    if (sample->presents || sample->id == THREAD_ID_WHOLE)
        return INT64_MAX;
    return sample->run_ns + sample->wait_ns + (sample->rest == REST_FOR_CORE);
}

void probe_sample_add_thread(struct probe_sample *sample, const struct thread_sample *thread)
{
    size_t place = MIN(sample->thread_count, SAMPLE_THREADS_MAX - 1);

    if (weight_of(thread) == 0 || (sample->thread_count == SAMPLE_THREADS_MAX &&
                                   weight_of(thread) <= weight_of(&sample->threads[place])))
        return;
    sample->thread_count = place + 1;
    for (; place > 0 && weight_of(&sample->threads[place - 1]) < weight_of(thread); place--)
        sample->threads[place] = sample->threads[place - 1];
    sample->threads[place] = *thread;
}

static int by_name(const void *left, const void *right)
{
    const struct process_sample *a = left, *b = right;

    return strcmp(a->name, b->name);
}

static int busiest_first(const void *left, const void *right)
{
    const struct process_sample *a = left, *b = right;

    return (a->run_ns < b->run_ns) - (a->run_ns > b->run_ns);
}

void probe_sample_keep_busiest(struct probe_sample *sample, struct process_sample *processes,
                               size_t count)
{
    size_t programs = 1;

    sample->other_count = 0;
    if (count == 0)
        return;
    qsort(processes, count, sizeof *processes, by_name);
    for (size_t i = 1; i < count; i++) {
        struct process_sample *last = &processes[programs - 1];

        if (by_name(last, &processes[i]) != 0) {
            processes[programs++] = processes[i];
        } else {
            last->run_ns += processes[i].run_ns;
            last->span_ns = MAX(last->span_ns, processes[i].span_ns);
        }
    }
    qsort(processes, programs, sizeof *processes, busiest_first);
    sample->other_count = MIN(programs, SAMPLE_OTHERS_MAX);
    memcpy(sample->others, processes, sample->other_count * sizeof *processes);
}
