#include "sources/probe/sampler.h"

#include <stdlib.h>

#include "sources/probe/machine.h"
#include "sources/probe/others.h"
#include "sources/probe/threads.h"
#include "sources/probe/wineserver.h"

#define STARVED_LEAST_NS (10 * NS_PER_MS)
#define WINESERVER_SEARCH_EVERY_NS (10 * NS_PER_S)

enum { GAME, WINESERVER, PROCESS_COUNT };

struct sampler {
    const char *root;
    int32_t pids[PROCESS_COUNT];
    struct threads *threads[PROCESS_COUNT];
    int64_t wineserver_search_ns;
    struct others others;
    struct machine *machine;
    int64_t last_sample_ns;
};

struct sampler *sampler_open(const char *root, int32_t pid, int64_t now_ns)
{
    struct threads *threads = threads_open(root, pid);

    if (threads == NULL)
        return NULL;

    struct sampler *sampler = memory_new(1, sizeof *sampler);
    *sampler = (struct sampler){
        .root = root, .pids = {pid}, .threads = {threads}, .machine = machine_open(root, pid)};
    /* Counters count from here. */
    sampler_take(sampler, now_ns, &(struct probe_sample){0});
    return sampler;
}

/* Under Wine a game's system calls are worked by wineserver, so that is part of the game. */
static void sample_wineserver(struct sampler *sampler, struct probe_sample *sample)
{
    struct threads **threads = &sampler->threads[WINESERVER];

    if (*threads == NULL && sample->at_ns >= sampler->wineserver_search_ns) {
        const int32_t pid = wineserver_find(sampler->root, sampler->pids[GAME]);

        sampler->wineserver_search_ns = sample->at_ns + WINESERVER_SEARCH_EVERY_NS;
        *threads = pid != 0 ? threads_open(sampler->root, pid) : NULL;
        sampler->pids[WINESERVER] = *threads != NULL ? pid : 0;
    }
    if (*threads != NULL && threads_sample(*threads, sample, false) == GAME_EXITED) {
        threads_close(*threads);
        *threads = NULL;
        sampler->pids[WINESERVER] = 0;
    }
}

void sampler_take(struct sampler *sampler, int64_t now_ns, struct probe_sample *sample)
{
    bool is_starved = false;

    *sample = (struct probe_sample){.at_ns = now_ns, .span_ns = now_ns - sampler->last_sample_ns};
    sampler->last_sample_ns = now_ns;
    sample->state = threads_sample(sampler->threads[GAME], sample, true);
    sample_wineserver(sampler, sample);
    for (size_t i = 0; i < sample->thread_count; i++)
        is_starved |= sample->threads[i].wait_ns >= STARVED_LEAST_NS;
    others_sample(&sampler->others, sampler->root, sampler->pids, is_starved, sample);
    machine_sample(sampler->machine, sample);
}

void sampler_close(struct sampler *sampler)
{
    if (sampler == NULL)
        return;
    for (size_t i = 0; i < PROCESS_COUNT; i++)
        threads_close(sampler->threads[i]);
    others_free(&sampler->others);
    machine_close(sampler->machine);
    free(sampler);
}
