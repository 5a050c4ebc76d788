#include "sources/probe/sampler.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "os/proc.h"
#include "os/process_table.h"
#include "sources/probe/machine.h"
#include "sources/probe/others.h"
#include "sources/probe/threads.h"

#define STARVED_LEAST_NS (10 * NS_PER_MS)
#define WINESERVER_SEARCH_EVERY_NS (10 * NS_PER_S)

enum { GAME, WINESERVER, PROCESS_COUNT };

struct sampler {
    int32_t pids[PROCESS_COUNT];
    struct threads *threads[PROCESS_COUNT];
    int64_t wineserver_search_ns;
    struct others others;
    struct machine *machine;
    int64_t last_sample_ns;
};

struct sampler *sampler_open(int32_t pid, int64_t now_ns)
{
    struct threads *threads = threads_open(pid);

    if (threads == NULL)
        return NULL;

    struct sampler *sampler = memory_new(1, sizeof *sampler);
    *sampler =
        (struct sampler){.pids = {pid}, .threads = {threads}, .machine = machine_open("", pid)};
    /* Counters count from here. */
    sampler_take(sampler, now_ns, &(struct probe_sample){0});
    return sampler;
}

/* Each user has one wineserver for each prefix. */
struct wine_home {
    int64_t user;
    char prefix[PATH_SIZE]; /* empty if unknown */
};

static struct wine_home wine_home_of(int32_t pid)
{
    struct proc_text text;
    struct strings variables = {0};
    struct wine_home home = {
        .user = proc_parse_field(proc_read_path(&text, "/proc/%" PRId32 "/status", pid), "Uid:")};

    process_environment(pid, &variables);
    for (size_t i = 0; i < variables.count; i++) {
        const char *at = variables.items[i];

        if (strncmp(at, "WINEPREFIX=", strlen("WINEPREFIX=")) == 0)
            text_format(home.prefix, sizeof home.prefix, "%s", strchr(at, '=') + 1);
        else if (strncmp(at, "HOME=", strlen("HOME=")) == 0 && home.prefix[0] == '\0')
            text_join_path(home.prefix, sizeof home.prefix, strchr(at, '=') + 1, ".wine");
    }
    for (size_t end = strlen(home.prefix); end > 1 && home.prefix[end - 1] == '/'; end--)
        home.prefix[end - 1] = '\0';
    strings_free(&variables);
    return home;
}

/* The one with the game's user and prefix; 0 if there is none or the game is not run by Wine. */
static int32_t find_wineserver(int32_t game_pid)
{
    char program[PATH_SIZE];
    struct proc_text text;
    int32_t found = 0;

    process_executable(game_pid, program);
    if (!span_starts_with(span_of(text_base_name(program)), "wine"))
        return 0;

    const struct wine_home game = wine_home_of(game_pid);
    const struct proc_ids pids = proc_list("/proc");
    for (size_t i = 0; i < pids.count && found == 0 && game.prefix[0] != '\0'; i++) {
        if (!span_starts_with(proc_read_path(&text, "/proc/%" PRId32 "/comm", pids.items[i]),
                              "wineserver"))
            continue;

        const struct wine_home home = wine_home_of(pids.items[i]);
        if (home.user == game.user && strcmp(home.prefix, game.prefix) == 0)
            found = pids.items[i];
    }
    free(pids.items);
    return found != game_pid ? found : 0;
}

/* Under Wine a game's system calls are worked by wineserver, so that is part of the game. */
static void sample_wineserver(struct sampler *sampler, struct probe_sample *sample)
{
    struct threads **threads = &sampler->threads[WINESERVER];

    if (*threads == NULL && sample->at_ns >= sampler->wineserver_search_ns) {
        const int32_t pid = find_wineserver(sampler->pids[GAME]);

        sampler->wineserver_search_ns = sample->at_ns + WINESERVER_SEARCH_EVERY_NS;
        *threads = pid != 0 ? threads_open(pid) : NULL;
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
    others_sample(&sampler->others, sampler->pids, is_starved, sample);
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
