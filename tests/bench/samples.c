/* Writes a game's frames and the probe's samples as text, for tests/unit/test_cause_rule.c. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "os/clock.h"
#include "sources/probe/sampler.h"

/* Times are in microseconds. */
static void print_sample(const struct probe_sample *sample)
{
    printf("sample %" PRId64 " %d %d %d\n", sample->span_ns / 1000, sample->state,
           sample->was_woken_whole, sample->has_unwoken_thread);
    for (const struct thread_sample *thread = sample->threads;
         thread < sample->threads + sample->thread_count; thread++)
        printf("thread %" PRId32 " %" PRId64 " %" PRId64 " %" PRIu32 " %" PRIu32 " %d %d %s\n",
               thread->id, thread->run_ns / 1000, thread->wait_ns / 1000, thread->read_kib,
               thread->major_faults, thread->rest, thread->presents, thread->name);
    for (size_t i = 0; i < sample->other_count; i++)
        printf("other %" PRId64 " %s\n", sample->others[i].run_ns / 1000, sample->others[i].name);
    puts("end");
}

int main(int argc, char **argv)
{
    FILE *log = argc == 3 ? fopen(argv[1], "re") : NULL;
    struct sampler *sampler =
        log != NULL ? sampler_open((int32_t)strtol(argv[2], NULL, 10), clock_now_ns()) : NULL;
    struct probe_sample sample;
    char line[64];

    if (sampler == NULL) {
        fputs("usage: samples LOG PID\nThe log holds one frame time in ms on each line.\n", stderr);
        return 2;
    }
    do {
        uint64_t rows = 0;

        nanosleep(&(struct timespec){.tv_nsec = 100 * NS_PER_MS}, NULL);
        fputs("frames", stdout);
        for (clearerr(log); fgets(line, sizeof line, log) != NULL; rows++)
            printf(" %.0f", 1000 * strtod(line, NULL));
        putchar('\n');
        sampler_take(sampler, clock_now_ns(), rows, &sample);
        print_sample(&sample);
    } while (sample.state != GAME_EXITED);
    sampler_close(sampler);
    fclose(log);
    return fflush(stdout) != 0;
}
