#include "core/cause/probe_sample.h"

#include <stdlib.h>
#include <string.h>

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
