/* A Vulkan game that is bound by the processor, and times its own frames. */
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../layer/graphics.h"

#define JOBS_A_WORKER 64
#define MOST_WORKERS 256
#define MOST_IDLE_THREADS 1000
#define MOST_FRAMES 100000
#define WORK_SPREAD 0.1
#define LONGEST_STEP_MS 0.0005

static const char usage[] =
    "usage: busy_game [NAME=VALUE...]\n"
    "  workers=1        threads that share the jobs of each frame\n"
    "  work=4           milliseconds of work for each of them in a frame, give or take a tenth\n"
    "  rest=0           milliseconds of each frame in which all of them sleep\n"
    "  idle=0           threads that have no part in a frame\n"
    "  skip=1 seconds=3 before the frames that are timed, and of those\n"
    "  headless=1       needs no window\n"
    "  times=FILE       gets the frame times, in milliseconds, at the end\n";

static struct {
    atomic_int unclaimed, unfinished;
    _Atomic double each_ms;
    sem_t woken;
    bool rests;
} jobs;

/* Work is time on a core, so the processor's changing speed adds no noise. */
static void spend(double work_ms)
{
    for (double last_ms = now_ms(); work_ms > 0;) {
        const double step_ms = now_ms() - last_ms;

        last_ms += step_ms;
        work_ms -= step_ms < LONGEST_STEP_MS ? step_ms : LONGEST_STEP_MS;
    }
}

static void do_jobs(void)
{
    for (int left = jobs.unclaimed; left > 0; left = jobs.unclaimed) {
        if (!atomic_compare_exchange_weak(&jobs.unclaimed, &left, left - 1))
            continue;
        spend(jobs.each_ms);
        jobs.unfinished--;
    }
}

static void *work(void *unused)
{
    for (;;)
        if (!jobs.rests || sem_wait(&jobs.woken) == 0)
            do_jobs();
    return unused;
}

static void *idle(void *unused)
{
    for (;;)
        pause();
    return unused;
}

static void start_threads(void *(*job)(void *), unsigned count)
{
    pthread_t thread;

    for (unsigned i = 0; i < count; i++)
        if (pthread_create(&thread, NULL, job, NULL) != 0)
            fail("pthread_create");
}

/* A worker that loses its core holds the frame up, since its job must be finished. */
static void simulate(unsigned workers, double work_ms)
{
    jobs.each_ms = work_ms / JOBS_A_WORKER;
    jobs.unfinished = (int)(workers * JOBS_A_WORKER);
    jobs.unclaimed = jobs.unfinished;
    for (unsigned i = 1; i < workers && jobs.rests; i++)
        sem_post(&jobs.woken);
    while (jobs.unfinished > 0)
        do_jobs();
}

static void write_times(const double *times_ms, size_t count)
{
    FILE *out = fopen(option_text("times", "/dev/stdout"), "we");

    for (size_t i = 0; out != NULL && i < count; i++)
        fprintf(out, "%.4f\n", times_ms[i]);
    if (out == NULL || fclose(out) != 0)
        fail("the times");
}

int main(int argc, char **argv)
{
    static struct graphics graphics;
    static double times_ms[MOST_FRAMES];
    unsigned short seed[3] = {1};
    size_t count = 0;

    if (argc < 2 || !options_set(argv + 1, usage)) {
        fputs(usage, stderr);
        return 2;
    }

    const unsigned workers = option_count("workers", 1, MOST_WORKERS);
    const double work_ms = option_number("work", 4), rest_ms = option_number("rest", 0);
    jobs.rests = rest_ms > 0;
    sem_init(&jobs.woken, 0, 0);
    graphics_open(&graphics);
    start_threads(work, workers - 1);
    start_threads(idle, option_count("idle", 0, MOST_IDLE_THREADS));

    const double from_ms = now_ms() + 1e3 * option_number("skip", 1);
    const double to_ms = from_ms + 1e3 * option_number("seconds", 3);
    for (double last_ms = now_ms(); last_ms < to_ms && count < MOST_FRAMES;) {
        /* Every run times the same series of frames. */
        const double share = last_ms < from_ms ? 0 : 2 * erand48(seed) - 1;

        simulate(workers, work_ms * (1 + WORK_SPREAD * share));
        window_draw(&graphics.windows[0]);
        windows_present(&graphics.windows[0], 1);
        if (jobs.rests)
            sleep_until(now_ms() + rest_ms);

        const double end_ms = now_ms();
        if (last_ms >= from_ms)
            times_ms[count++] = end_ms - last_ms;
        last_ms = end_ms;
    }
    write_times(times_ms, count);
    graphics_destroy_swap_chains(&graphics);
    graphics_close(&graphics);
    return 0;
}
