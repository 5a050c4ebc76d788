/* Makes samples of one game from successive lists of Windows's tasks. */
#ifndef FRAMETAIL_SOURCES_PROBE_LIST_SAMPLER_H
#define FRAMETAIL_SOURCES_PROBE_LIST_SAMPLER_H

#include "core/cause/probe_sample.h"
#include "os/task_list.h"

struct list_sampler;

/* Counters count from this list, which has the game's threads. NULL if it lacks the game. */
struct list_sampler *list_sampler_open(int32_t pid, const struct task_list *list, int64_t now_ns);
void list_sampler_take(struct list_sampler *sampler, const struct task_list *list, int64_t now_ns,
                       struct probe_sample *sample);
/* Reading a list took so long. */
void list_sampler_add_cost(struct list_sampler *sampler, int64_t cost_ns);
/* How far apart lists must be read, to cost under 1% of a core. */
int64_t list_sampler_spacing_ns(const struct list_sampler *sampler);
void list_sampler_close(struct list_sampler *sampler);

#endif
