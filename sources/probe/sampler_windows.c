#include "sources/probe/sampler.h"

#include <stdlib.h>

#include "base/text.h"
#include "os/clock.h"
#include "sources/probe/list_sampler.h"
#include "sources/probe/nvml.h"

struct sampler {
    int32_t pid;
    struct task_list list;
    struct list_sampler *of_lists;
};

bool sampler_identify(int32_t pid, struct process_identity *identity)
{
    struct task_list list = {0};

    task_list_read(&list, 0);

    const struct listed_process *process = task_list_find(&list, pid);
    const bool is_found = process != NULL;
    if (is_found) {
        text_format(identity->name, sizeof identity->name, "%s", process->name);
        identity->started = process->started;
    }
    task_list_free(&list);
    return is_found;
}

struct sampler *sampler_open(int32_t pid, int64_t now_ns)
{
    struct sampler *sampler = memory_new(1, sizeof *sampler);

    sampler->pid = pid;
    task_list_read(&sampler->list, pid);
    sampler->of_lists = list_sampler_open(pid, &sampler->list, now_ns);
    if (sampler->of_lists != NULL)
        return sampler;
    sampler_close(sampler);
    return NULL;
}

/* No logger here says which thread presents. */
void sampler_name_presenter(struct sampler *sampler, int32_t inner_id)
{
    (void)sampler, (void)inner_id;
}

void sampler_take(struct sampler *sampler, int64_t now_ns, uint64_t rows,
                  struct probe_sample *sample)
{
    (void)rows;
    task_list_read(&sampler->list, sampler->pid);
    list_sampler_take(sampler->of_lists, &sampler->list, now_ns, sample);
    list_sampler_add_cost(sampler->of_lists, clock_now_ns() - now_ns);
    nvml_follow((struct nvml_target){NVML_NO_CARD, sampler->pid}, now_ns);
    nvml_add_readings(now_ns, &sample->readings);
}

int64_t sampler_spacing_ns(const struct sampler *sampler)
{
    return list_sampler_spacing_ns(sampler->of_lists);
}

void sampler_close(struct sampler *sampler)
{
    if (sampler == NULL)
        return;
    nvml_follow(NVML_NO_TARGET, 0);
    list_sampler_close(sampler->of_lists);
    task_list_free(&sampler->list);
    free(sampler);
}
