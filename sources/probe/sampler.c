#include "sources/probe/sampler.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "os/giving_way.h"
#include "os/proc.h"
#include "os/process_table.h"
#include "sources/probe/machine.h"
#include "sources/probe/threads.h"

#define SWEEP_EVERY_NS NS_PER_S
#define HOT_FOR_NS (10 * NS_PER_S)
#define BUSY_LEAST_NS (2 * NS_PER_MS)
#define STARVED_LEAST_NS (10 * NS_PER_MS)
#define STARVED_LEAST_SHARE 0.04 /* of a long time between two samples */
#define PROCESSES_A_PIECE 32
#define WINESERVER_SEARCH_EVERY_NS (10 * NS_PER_S)

enum { GAME, WINESERVER, PROCESS_COUNT };

struct other_process {
    int32_t pid;
    char name[TASK_NAME_SIZE]; /* empty until it has been busy */
    int64_t run_ns, read_ns, active_ns;
};

/* The processes beside the game. All zeros knows none. */
struct others {
    struct other_process *items; /* by PID */
    size_t count;
    int64_t sweep_ns;
    int64_t usual_wait_ns; /* in a sample, of the game's thread that waits longest for a core */
};

struct sampler {
    int32_t pids[PROCESS_COUNT];
    struct threads *threads[PROCESS_COUNT];
    int64_t wineserver_search_ns;
    struct others others;
    struct machine *machine;
    int64_t last_sample_ns;
};

bool sampler_identify(int32_t pid, struct process_identity *identity)
{
    struct task_stat stat;

    if (!proc_read_process(pid, &stat))
        return false;
    text_format(identity->name, sizeof identity->name, "%s", stat.name);
    identity->started = stat.start_ticks;
    return true;
}

struct sampler *sampler_open(int32_t pid, int64_t now_ns)
{
    struct threads *threads = threads_open(pid);

    if (threads == NULL)
        return NULL;

    struct sampler *sampler = memory_new(1, sizeof *sampler);
    *sampler =
        (struct sampler){.pids = {pid}, .threads = {threads}, .machine = machine_open("", pid)};
    /* Counters count from here. */
    sampler_take(sampler, now_ns, 0, &(struct probe_sample){0});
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

static bool is_newly_starved(struct others *others, const struct probe_sample *sample)
{
    const int64_t usual_ns = others->usual_wait_ns;
    int64_t wait_ns = 0;

    for (size_t i = 0; i < sample->thread_count; i++)
        wait_ns = MAX(wait_ns, sample->threads[i].wait_ns);
    others->usual_wait_ns += (wait_ns - usual_ns) / 4;
    return wait_ns >= STARVED_LEAST_NS &&
           (double)wait_ns >= STARVED_LEAST_SHARE * (double)sample->span_ns &&
           2 * wait_ns > 3 * usual_ns;
}

struct busy_processes {
    struct process_sample *items;
    size_t count, capacity;
};

static void read_other(const struct sampler *sampler, struct other_process *process, bool sweeps,
                       struct busy_processes *busy)
{
    struct process_sample own;

    if (process->pid == sampler->pids[GAME] || process->pid == sampler->pids[WINESERVER] ||
        !read_process(process, sampler->last_sample_ns, sweeps, &own))
        return;
    busy->items = memory_grow(busy->items, busy->count, &busy->capacity, sizeof own);
    busy->items[busy->count++] = own;
}

/* Those that were busy lately are read. All are read once a second, and at once when the game is
 * starved more than it has been. Only the first kind of sweep can take its time. */
static void sample_others(struct sampler *sampler, struct probe_sample *sample)
{
    struct others *others = &sampler->others;
    const int64_t now_ns = sample->at_ns;
    const bool is_urgent = is_newly_starved(others, sample);
    const bool sweeps = is_urgent || now_ns - others->sweep_ns >= SWEEP_EVERY_NS;
    struct busy_processes busy = {0};

    for (size_t i = 0; i < others->count; i++)
        if (others->items[i].active_ns > 0 && now_ns - others->items[i].active_ns < HOT_FOR_NS)
            read_other(sampler, &others->items[i], sweeps, &busy);
    if (sweeps && !is_urgent)
        give_way();
    if (sweeps) {
        list_processes(others);
        others->sweep_ns = now_ns;
    }
    for (size_t i = 0; sweeps && i < others->count; i++) {
        if (!is_urgent && i % PROCESSES_A_PIECE == 0)
            give_way();
        if (others->items[i].read_ns != now_ns)
            read_other(sampler, &others->items[i], true, &busy);
    }
    probe_sample_keep_busiest(sample, busy.items, busy.count);
    free(busy.items);
}

void sampler_name_presenter(struct sampler *sampler, int32_t inner_id)
{
    threads_name_presenter(sampler->threads[GAME], inner_id);
}

void sampler_take(struct sampler *sampler, int64_t now_ns, uint64_t rows,
                  struct probe_sample *sample)
{
    *sample = (struct probe_sample){.at_ns = now_ns, .span_ns = now_ns - sampler->last_sample_ns};
    sampler->last_sample_ns = now_ns;
    threads_count_rows(sampler->threads[GAME], rows);
    sample->state = threads_sample(sampler->threads[GAME], sample, true);
    sample_wineserver(sampler, sample);
    give_way();
    machine_sample(sampler->machine, sample);
    sample_others(sampler, sample);
}

/* Only what was busy lately is read, so any pace of ticks is cheap enough. */
int64_t sampler_spacing_ns(const struct sampler *sampler)
{
    (void)sampler;
    return 0;
}

void sampler_close(struct sampler *sampler)
{
    if (sampler == NULL)
        return;
    for (size_t i = 0; i < PROCESS_COUNT; i++)
        threads_close(sampler->threads[i]);
    free(sampler->others.items);
    machine_close(sampler->machine);
    free(sampler);
}
