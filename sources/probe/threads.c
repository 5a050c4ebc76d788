#include "sources/probe/threads.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/cause/presenter.h"
#include "os/file.h"
#include "os/giving_way.h"
#include "os/proc.h"

#define TASK_FILE "/proc/%" PRId32 "/task/%" PRId32 "/%s"
/* The rest are opened for each look, to stay under the limit on files. */
#define OPEN_THREADS_MAX 256
#define OPEN_DETAILS_MAX 48
#define SWEEP_EVERY_NS NS_PER_S
#define HOT_FOR_NS NS_PER_S
#define UNEXPLAINED_MOST_NS (5 * NS_PER_MS)
#define SENTINELS 3
#define THREADS_A_PIECE 16
#define WAKING_MOST_NS (NS_PER_MS / 2)
#define WRITERS_MAX 32
#define WRITES_FOR_NS (3 * NS_PER_S)
#define DETAILED_MAX 3
#define DETAILED_LEAST_NS (3 * NS_PER_MS)

_Static_assert(PROC_NAME_SIZE == TASK_NAME_SIZE, "names are copied whole");

enum task_file { SCHEDSTAT, STAT, IO, WCHAN, SYSCALL, TASK_FILE_COUNT };

struct thread {
    int32_t id, inner_id;
    int fds[TASK_FILE_COUNT]; /* -1 unless it is kept open */
    char name[TASK_NAME_SIZE];
    struct schedstat counts, change;
    int64_t read_bytes, major_faults, writes;
    struct sample_counts recent_writes;
    int64_t wrote_ns;        /* when it was last seen to have written; 0 for never */
    int64_t active_ns;       /* when it was last seen to have run, other than for a suspension */
    int64_t detailed_run_ns; /* its run time when its reads and faults were last read */
    bool is_read, is_gone;
};

struct threads {
    int32_t pid, presenter;
    int32_t named_presenter; /* the inner id that the log gives; 0 if it gives none */
    bool is_nested;          /* in a PID namespace below this program's */
    struct sample_counts recent_rows;
    uint64_t new_rows, sample_count;
    int leader_fd;
    struct thread *items; /* by id */
    size_t count, capacity;
    int64_t sweep_ns, run_ns, unexplained_ns;
    size_t open_counts, open_details;
    bool has_been_read, was_suspended;
    bool hides_calls; /* reading a thread's system call needs the right to trace it */
};

static int by_id(const void *left, const void *right)
{
    const struct thread *a = left, *b = right;

    return (a->id > b->id) - (a->id < b->id);
}

/* Among the first `count`, which are sorted. */
static struct thread *find_thread(const struct threads *threads, size_t count, int32_t id)
{
    const struct thread key = {.id = id};

    return count > 0 ? bsearch(&key, threads->items, count, sizeof key, by_id) : NULL;
}

static struct span read_task(struct threads *threads, struct thread *thread, enum task_file file,
                             struct proc_text *text)
{
    static const char *const names[TASK_FILE_COUNT] = {[SCHEDSTAT] = "schedstat",
                                                       [STAT] = "stat",
                                                       [IO] = "io",
                                                       [WCHAN] = "wchan",
                                                       [SYSCALL] = "syscall"};
    size_t *open = file == SCHEDSTAT ? &threads->open_counts : &threads->open_details;

    if (thread->fds[file] >= 0)
        return proc_read(text, thread->fds[file]);
    /* The first look takes in every thread, and most are never looked at closely again. */
    if (file == SCHEDSTAT ? *open == OPEN_THREADS_MAX
                          : *open == OPEN_DETAILS_MAX || !threads->has_been_read)
        return proc_read_path(text, TASK_FILE, threads->pid, thread->id, names[file]);
    thread->fds[file] = proc_open(TASK_FILE, threads->pid, thread->id, names[file]);
    *open += thread->fds[file] >= 0;
    return proc_read(text, thread->fds[file]);
}

static void close_files(struct threads *threads, struct thread *thread, enum task_file first)
{
    for (enum task_file file = first; file < TASK_FILE_COUNT; file++) {
        if (thread->fds[file] < 0)
            continue;
        file_close(thread->fds[file]);
        thread->fds[file] = -1;
        --*(file == SCHEDSTAT ? &threads->open_counts : &threads->open_details);
    }
}

static bool is_idle(const struct thread *thread, int64_t now_ns)
{
    return now_ns - thread->active_ns >= HOT_FOR_NS;
}

/* Returns how much it has run since it was last read. */
static int64_t read_counts(struct threads *threads, struct thread *thread)
{
    struct proc_text text;
    struct schedstat counts;

    if (thread->is_read || thread->is_gone)
        return 0;
    thread->is_read = true;
    thread->is_gone = !proc_parse_schedstat(read_task(threads, thread, SCHEDSTAT, &text), &counts);
    if (thread->is_gone)
        return 0;
    thread->change =
        (struct schedstat){MAX(counts.run_ns - thread->counts.run_ns, 0),
                           MAX(counts.wait_ns - thread->counts.wait_ns, 0),
                           MAX(counts.times_scheduled - thread->counts.times_scheduled, 0)};
    thread->counts = counts;
    return thread->change.run_ns;
}

/*
 * Wine's Sleep and some engines' limiters wait in select, while waits for a GPU or a display use
 * poll. Many kernels give both one wchan, and then the call's arguments tell them apart. Yama
 * can forbid reading those, and such a sleep then goes unseen.
 */
static bool sleeps_in_select(struct threads *threads, struct thread *thread, struct span wchan)
{
    struct proc_text text;

    if (span_contains(wchan, "select"))
        return true;
    if (threads->hides_calls || !span_starts_with(wchan, "poll_schedule_timeout"))
        return false;

    const struct span call = read_task(threads, thread, SYSCALL, &text);
    /* The kernel logs each refusal. */
    threads->hides_calls = call.length == 0;
    return proc_parse_is_select(call);
}

static enum thread_rest rest_of(struct threads *threads, struct thread *thread, char state,
                                bool presents)
{
    struct proc_text text;

    if (state == 'R')
        return REST_NONE;
    if (state == 'D')
        return REST_ON_DISK;
    if (state != 'S' || !presents)
        return REST_UNSEEN;

    const struct span wchan = read_task(threads, thread, WCHAN, &text);
    if (span_contains(wchan, "nanosleep") || sleeps_in_select(threads, thread, wchan))
        return REST_ON_TIMER;
    return wchan.length > 1 ? REST_OTHER : REST_UNSEEN;
}

/* Its name, its state, and what it has read. If it ran in samples that did not ask, this sample
 * gets only its share of that. */
static void read_details(struct threads *threads, struct thread *thread,
                         struct thread_sample *sample)
{
    const int64_t since_ns = thread->counts.run_ns - thread->detailed_run_ns;
    const double share = since_ns > sample->run_ns ? (double)sample->run_ns / (double)since_ns : 1;
    struct proc_text text;
    struct task_stat stat;

    if (!proc_parse_stat(read_task(threads, thread, STAT, &text), &stat))
        return;
    memcpy(thread->name, stat.name, sizeof thread->name);
    memcpy(sample->name, stat.name, sizeof sample->name);
    sample->major_faults =
        (uint32_t)(share * (double)MAX(stat.major_faults - thread->major_faults, 0));
    thread->major_faults = stat.major_faults;
    sample->rest = rest_of(threads, thread, stat.state, sample->presents);

    const int64_t read_bytes =
        proc_parse_field(read_task(threads, thread, IO, &text), "read_bytes:");
    sample->read_kib = (uint32_t)(share * (double)(MAX(read_bytes - thread->read_bytes, 0) >> 10));
    thread->read_bytes = MAX(read_bytes, thread->read_bytes);
    thread->detailed_run_ns = thread->counts.run_ns;
}

/* NSpid has one id for each namespace, from the reader's to the thread's own. */
static struct span read_namespace_ids(struct proc_text *text, int32_t pid, int32_t id)
{
    return proc_parse_line(proc_read_path(text, TASK_FILE, pid, id, "status"), "NSpid:");
}

static int32_t inner_id_of(const struct threads *threads, int32_t id)
{
    struct proc_text text;
    struct span ids =
        threads->is_nested ? read_namespace_ids(&text, threads->pid, id) : span_of("");

    for (int64_t next; (next = proc_take_number(&ids)) > 0;)
        id = (int32_t)next;
    return id;
}

static void add_thread(struct threads *threads, int32_t id)
{
    struct thread thread = {
        .id = id, .inner_id = inner_id_of(threads, id), .fds = {-1, -1, -1, -1, -1}};

    /* All that a new thread has done is new, but not what the first ones had done. */
    if (!threads->has_been_read) {
        read_counts(threads, &thread);
        read_details(threads, &thread, &(struct thread_sample){0});
    }
    threads->items = memory_grow(threads->items, threads->count, &threads->capacity, sizeof thread);
    threads->items[threads->count++] = thread;
}

/* The folder is listed only if the process has threads that are not known. */
static void list_threads(struct threads *threads, int64_t expected)
{
    size_t kept = 0;

    for (size_t i = 0; i < threads->count; i++) {
        if (!threads->items[i].is_gone)
            threads->items[kept++] = threads->items[i];
        else
            close_files(threads, &threads->items[i], SCHEDSTAT);
    }
    threads->count = kept;
    if ((int64_t)kept == expected)
        return;

    const struct proc_ids ids = proc_list("/proc/%" PRId32 "/task", threads->pid);
    for (size_t i = 0; i < ids.count; i++)
        if (find_thread(threads, kept, ids.items[i]) == NULL)
            add_thread(threads, ids.items[i]);
    free(ids.items);
    if (threads->count > kept)
        qsort(threads->items, threads->count, sizeof *threads->items, by_id);
}

struct threads *threads_open(int32_t pid)
{
    struct threads *threads = memory_new(1, sizeof *threads);
    struct proc_text text;
    struct schedstat counts;

    *threads =
        (struct threads){.pid = pid,
                         .presenter = pid,
                         .is_nested = span_contains(read_namespace_ids(&text, pid, pid), "\t"),
                         .leader_fd = proc_open(TASK_FILE, pid, pid, "stat")};
    if (threads->leader_fd >= 0 &&
        proc_parse_schedstat(proc_read_path(&text, TASK_FILE, pid, pid, "schedstat"), &counts))
        return threads;
    threads_close(threads);
    return NULL;
}

void threads_count_rows(struct threads *threads, uint64_t rows)
{
    threads->new_rows += rows;
}

static bool find_named_presenter(struct threads *threads)
{
    for (const struct thread *thread = threads->items; thread < threads->items + threads->count;
         thread++) {
        if (thread->inner_id == threads->named_presenter && !thread->is_gone) {
            threads->presenter = thread->id;
            return true;
        }
    }
    return false;
}

void threads_name_presenter(struct threads *threads, int32_t inner_id)
{
    if (inner_id == threads->named_presenter)
        return;
    threads->named_presenter = inner_id;
    /* The next sweep lists a thread that is new. */
    if (!find_named_presenter(threads))
        threads->sweep_ns = 0;
}

static int64_t read_all(struct threads *threads)
{
    int64_t run_ns = 0;

    for (size_t i = 0; i < threads->count; i++)
        run_ns += read_counts(threads, &threads->items[i]);
    return run_ns;
}

/* Those that have not been read were idle, so it does not matter just when they are. */
static void read_idle_threads(struct threads *threads)
{
    for (size_t i = 0; i < threads->count; i++) {
        if (i % THREADS_A_PIECE == 0)
            give_way();
        read_counts(threads, &threads->items[i]);
    }
}

static bool is_watched_cache(const struct threads *threads, const struct thread *thread)
{
    return threads->named_presenter == 0 && thread_name_caches_shaders(thread->name);
}

/* Only threads that ran lately are read, and a few idle ones, unless the process as a whole ran for
 * longer than they did. */
static void read_threads(struct threads *threads, int64_t now_ns, bool sweeps, int64_t expected)
{
    const int64_t run_ns = proc_run_ns(threads->pid);
    size_t sentinels = 0;

    threads->unexplained_ns += run_ns - threads->run_ns;
    threads->run_ns = run_ns;
    for (struct thread *thread = threads->items; thread < threads->items + threads->count;
         thread++) {
        thread->is_read = false;
        thread->change = (struct schedstat){0};
        if (!is_idle(thread, now_ns) || thread->id == threads->presenter ||
            is_watched_cache(threads, thread) || sentinels++ < SENTINELS)
            threads->unexplained_ns -= read_counts(threads, thread);
    }
    sweeps |= run_ns < 0;
    if (threads->unexplained_ns > UNEXPLAINED_MOST_NS)
        threads->unexplained_ns -= read_all(threads);
    else if (sweeps)
        read_idle_threads(threads);
    if (sweeps || threads->unexplained_ns > UNEXPLAINED_MOST_NS) {
        list_threads(threads, expected);
        read_all(threads);
        threads->unexplained_ns = 0;
    }
}

static bool has_unwoken_thread(const struct threads *threads)
{
    for (const struct thread *thread = threads->items; thread < threads->items + threads->count;
         thread++)
        if (thread->is_read && !thread->is_gone && thread->change.times_scheduled == 0)
            return true;
    return false;
}

/* A suspension wakes every thread twice, to stop and to go on, and gives it nothing to do. */
static void look_for_suspension(struct threads *threads, struct probe_sample *sample)
{
    if (!has_unwoken_thread(threads))
        threads->unexplained_ns -= read_all(threads);
    sample->has_unwoken_thread = has_unwoken_thread(threads);
    for (const struct thread *thread = threads->items;
         !sample->has_unwoken_thread && thread < threads->items + threads->count; thread++)
        sample->was_woken_whole |= is_idle(thread, sample->at_ns) &&
                                   thread->change.times_scheduled >= 2 &&
                                   thread->change.run_ns < WAKING_MOST_NS;
}

/* Idle threads stay idle through a suspension, so that they show the next one too. */
static void note_activity(struct threads *threads, int64_t now_ns, bool follows_suspension)
{
    for (struct thread *thread = threads->items; thread < threads->items + threads->count; thread++)
        if (thread->change.run_ns >= WAKING_MOST_NS ||
            (!follows_suspension && thread->change.times_scheduled > 0))
            thread->active_ns = now_ns;
}

/* Names are read again, since Wine sets them late. */
static void look_at_hot_threads(struct threads *threads, int64_t now_ns)
{
    for (struct thread *thread = threads->items; thread < threads->items + threads->count;
         thread++) {
        struct proc_text text;
        struct task_stat stat;

        if (is_idle(thread, now_ns) && thread->id != threads->presenter)
            close_files(threads, thread, STAT);
        else if (proc_parse_stat(read_task(threads, thread, STAT, &text), &stat))
            memcpy(thread->name, stat.name, sizeof thread->name);
    }
}

static bool has_written_lately(const struct thread *thread, int64_t now_ns)
{
    return thread->wrote_ns != 0 && now_ns - thread->wrote_ns < WRITES_FOR_NS;
}

/* Since the last sample. Threads that do not write are read only in a sweep. */
static int64_t count_writes(struct threads *threads, struct thread *thread, int64_t now_ns,
                            bool sweeps)
{
    const bool is_watched = has_written_lately(thread, now_ns);
    const int64_t before = thread->writes;
    struct proc_text text;

    if (!is_watched && threads->has_been_read && (!sweeps || is_idle(thread, now_ns)))
        return 0;
    thread->writes = MAX(proc_parse_field(read_task(threads, thread, IO, &text), "syscw:"), before);
    if (thread->writes > before)
        thread->wrote_ns = now_ns;
    return is_watched ? thread->writes - before : 0;
}

static void guess_presenter(struct threads *threads, int64_t now_ns, bool sweeps)
{
    const size_t place = threads->sample_count++ % PRESENTER_SAMPLES;
    struct writing_thread writers[WRITERS_MAX];
    size_t count = 0;

    threads->recent_rows.items[place] = (uint16_t)MIN(threads->new_rows, UINT16_MAX);
    threads->new_rows = 0;
    for (struct thread *thread = threads->items; thread < threads->items + threads->count;
         thread++) {
        const int64_t writes = count_writes(threads, thread, now_ns, sweeps);

        thread->recent_writes.items[place] = (uint16_t)MIN(writes, UINT16_MAX);
        if (has_written_lately(thread, now_ns) && !thread->is_gone && count < WRITERS_MAX)
            writers[count++] =
                (struct writing_thread){thread->id, thread->counts.run_ns, thread->recent_writes};
    }
    if (sweeps || threads->sample_count < PRESENTER_SAMPLES)
        threads->presenter =
            presenter_choose(writers, count, &threads->recent_rows, threads->presenter);
}

static void fill_sample(struct threads *threads, struct probe_sample *sample, bool presents)
{
    for (const struct thread *thread = threads->items; thread < threads->items + threads->count;
         thread++) {
        struct thread_sample own = {.id = thread->id,
                                    .inner_id = thread->inner_id,
                                    .run_ns = thread->change.run_ns,
                                    .wait_ns = thread->change.wait_ns,
                                    .presents = presents && thread->id == threads->presenter};

        memcpy(own.name, thread->name, sizeof own.name);
        probe_sample_add_thread(sample, &own);
    }
    for (size_t i = 0; i < sample->thread_count; i++) {
        struct thread_sample *own = &sample->threads[i];
        struct thread *thread = find_thread(threads, threads->count, own->id);

        if (thread != NULL && (own->presents || own->name[0] == '\0' ||
                               (i <= DETAILED_MAX && own->run_ns >= DETAILED_LEAST_NS)))
            read_details(threads, thread, own);
    }
}

/* A suspension wakes the cache's threads too. */
static enum shader_cache cache_of(const struct threads *threads, bool follows_suspension)
{
    enum shader_cache cache = CACHE_UNWATCHED;

    for (const struct thread *thread = threads->items; thread < threads->items + threads->count;
         thread++) {
        if (!is_watched_cache(threads, thread))
            continue;
        if (thread->change.run_ns > 0 && !follows_suspension)
            return CACHE_AT_WORK;
        cache = CACHE_IDLE;
    }
    return cache;
}

enum game_state threads_sample(struct threads *threads, struct probe_sample *sample, bool presents)
{
    const int64_t now_ns = sample->at_ns;
    const bool sweeps = now_ns >= threads->sweep_ns;
    struct proc_text text;
    struct task_stat leader;

    if (!proc_parse_stat(proc_read(&text, threads->leader_fd), &leader) ||
        (leader.state == 'Z' && leader.threads <= 1))
        return GAME_EXITED;

    const bool is_suspended = leader.state == 'T' || leader.state == 't';
    const bool was_seen_suspended = is_suspended || threads->was_suspended;
    read_threads(threads, now_ns, sweeps || is_suspended != threads->was_suspended, leader.threads);
    if (threads->has_been_read && presents && !was_seen_suspended)
        look_for_suspension(threads, sample);
    note_activity(threads, now_ns,
                  !threads->has_been_read || was_seen_suspended || sample->was_woken_whole);
    if (sweeps) {
        threads->sweep_ns = now_ns + SWEEP_EVERY_NS;
        find_named_presenter(threads);
        look_at_hot_threads(threads, now_ns);
    }
    if (presents && threads->named_presenter == 0)
        guess_presenter(threads, now_ns, sweeps);
    if (threads->has_been_read)
        fill_sample(threads, sample, presents);
    if (presents)
        sample->cache = cache_of(threads, was_seen_suspended || sample->was_woken_whole);
    threads->has_been_read = true;
    threads->was_suspended = is_suspended;
    return is_suspended ? GAME_SUSPENDED : GAME_RUNNING;
}

void threads_close(struct threads *threads)
{
    if (threads == NULL)
        return;
    for (size_t i = 0; i < threads->count; i++)
        close_files(threads, &threads->items[i], SCHEDSTAT);
    file_close(threads->leader_fd);
    free(threads->items);
    free(threads);
}
