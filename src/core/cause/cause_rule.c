#include "core/cause/cause_rule.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

#define DISK_LEAST_KIB 256
#define DISK_LEAST_FAULTS 16
#define ALWAYS_BUSY_SHARE 0.85
#define RESTS_LEAST_SHARE 0.02
/* A machine is full while less than this share of its cores is idle, or less than half a core. */
#define FULL_IDLE_SHARE 0.1
#define WORKING_LEAST_SHARE 0.05

static double busy_ms(const struct suspect *suspect)
{
    return suspect->extra[RUN_MS] + suspect->extra[WAIT_MS];
}

static struct cause cause_of(enum cause_kind kind, const char *name, const struct suspect *suspect)
{
    static const enum clue clues[IDLE_MS] = {
        [RUN_MS] = CLUE_RUN_MS, [WAIT_MS] = CLUE_WAIT_MS,     [READ_KIB] = CLUE_READ_KIB,
        [FAULTS] = CLUE_FAULTS, [MEMORY_MS] = CLUE_MEMORY_MS, [GPU_MS] = CLUE_GPU_MS};
    /* Run time moves in steps of a few milliseconds. */
    const double least = 5;
    struct cause cause = {.kind = kind};

    text_format(cause.name, sizeof cause.name, "%s", name);
    for (enum counter counter = 0; counter < IDLE_MS; counter++)
        if (suspect->extra[counter] >= least)
            cause.clues[clues[counter]] =
                (uint32_t)fmin(round(suspect->extra[counter]), UINT32_MAX);
    return cause;
}

static bool was_busy(const struct findings *findings, const struct suspect *suspect)
{
    return busy_ms(suspect) >= fmax(findings->needed_ms, 3 * suspect->noise_ms);
}

static bool is_always_busy(const struct suspect *suspect)
{
    return suspect->usual_busy_share > ALWAYS_BUSY_SHARE;
}

static bool stands_alone(const struct findings *findings)
{
    return findings->excess_ms >= fmax(2 * findings->others_ms, 2 * findings->least_ms);
}

/* A short suspension leaves no trace in a game without an idle thread. */
static bool rules_out_stop(const struct hitch_samples *around)
{
    bool was_seen_running = false, has_unwoken_thread = true;

    for (size_t i = around->first; i < around->end; i++) {
        was_seen_running |= sample_is_well_inside(around, i);
        has_unwoken_thread &= around->samples[i]->has_unwoken_thread;
    }
    return was_seen_running || has_unwoken_thread;
}

/* A suspension in the same samples that is not this hitch's leaves it unclear. */
static bool was_stopped(const struct findings *findings, struct cause *cause)
{
    const struct hitch_samples *around = findings->around;
    bool has_sign =
        around->first > 0 && around->samples[around->first - 1]->state == GAME_SUSPENDED;
    bool is_own = false;

    for (size_t i = around->first; i < around->end; i++) {
        const struct probe_sample *sample = around->samples[i];

        has_sign |= sample->state == GAME_SUSPENDED || sample->was_woken_whole;
        if (sample->state == GAME_SUSPENDED)
            is_own |= sample_is_well_inside(around, i) || stands_alone(findings);
        else if (sample->was_woken_whole)
            is_own |= stands_alone(findings) && findings->rest == REST_UNSEEN &&
                      findings->presenter->extra[RUN_MS] < findings->needed_ms;
    }
    cause->kind = is_own ? CAUSE_STOPPED : CAUSE_UNCLEAR;
    return has_sign;
}

/* The sample that finds the game gone holds none of its threads. */
static bool has_exited(const struct findings *findings, struct cause *cause)
{
    cause->kind = CAUSE_UNCLEAR;
    return findings->around->samples[findings->around->end - 1]->state == GAME_EXITED;
}

static bool lacked_memory(const struct findings *findings, struct cause *cause)
{
    *cause = cause_of(CAUSE_MEMORY, "", findings->presenter);
    return findings->presenter->extra[MEMORY_MS] >= findings->needed_ms;
}

/* Games stream all the time, and a little reading does not explain a hitch spent running. */
static bool has_read(const struct findings *findings, const struct suspect *suspect)
{
    double run_ms = suspect->extra[RUN_MS];

    for (size_t i = 0; suspect->thread->id == THREAD_ID_WHOLE && i < findings->count; i++)
        run_ms = fmax(run_ms, findings->suspects[i].extra[RUN_MS]);

    const double times =
        run_ms > (findings->step_ms > 0 ? 0.5 : 0.85) * findings->excess_ms ? 8 : 1;
    return stands_alone(findings) && suspect->extra[READ_KIB] >= 1.5 * suspect->burst_kib &&
           (suspect->extra[READ_KIB] > times * DISK_LEAST_KIB ||
            suspect->extra[FAULTS] >= times * DISK_LEAST_FAULTS);
}

static bool presenter_read(const struct findings *findings, struct cause *cause)
{
    *cause = cause_of(CAUSE_DISK, findings->presenter->thread->name, findings->presenter);
    return has_read(findings, findings->presenter) ||
           (findings->rest == REST_ON_DISK && findings->presenter->extra[READ_KIB] > 0);
}

static bool gpu_grew(const struct findings *findings, struct cause *cause)
{
    const double logged_ms = findings->around->gpu_extra_ms;

    *cause = cause_of(CAUSE_GPU, "", findings->presenter);
    if (logged_ms < findings->excess_ms / 2)
        return findings->presenter->extra[GPU_MS] >= findings->needed_ms;
    cause->clues[CLUE_GPU_MS] = (uint32_t)round(logged_ms);
    return true;
}

static bool presenter_slept(const struct findings *findings, struct cause *cause)
{
    *cause = cause_of(CAUSE_WAITING, "", findings->presenter);
    return findings->rest == REST_ON_TIMER && stands_alone(findings) &&
           busy_ms(findings->presenter) < findings->excess_ms / 2;
}

/* A process that was last read long ago, and ran for longer than this sample, began before it. */
static double run_ms_within(const struct probe_sample *sample, const struct process_sample *process)
{
    const bool began_before =
        process->span_ns > sample->span_ns && process->run_ns > sample->span_ns;

    return ns_to_ms(process->run_ns) *
           (began_before ? (double)sample->span_ns / (double)process->span_ns : 1);
}

static double run_ms_of(const struct hitch_samples *around, const char *name, size_t first,
                        size_t end)
{
    double run_ms = 0;

    for (size_t i = first; i < end; i++)
        for (size_t other = 0; other < around->samples[i]->other_count; other++)
            if (strcmp(around->samples[i]->others[other].name, name) == 0)
                run_ms += run_ms_within(around->samples[i], &around->samples[i]->others[other]);
    return run_ms;
}

/* The other process that stands out during the hitch. What it ran just before counts little. */
static void name_competitor(const struct findings *findings, struct cause *cause)
{
    const struct hitch_samples *around = findings->around;
    const size_t before = MIN(around->first, around->end - around->first);
    const char *best = "";
    double best_ms = 0, next_ms = 0;

    for (size_t i = around->first; i < around->end; i++) {
        for (size_t other = 0; other < around->samples[i]->other_count; other++) {
            const char *name = around->samples[i]->others[other].name;
            const double run_ms = run_ms_of(around, name, around->first, around->end);
            const double earlier_ms =
                run_ms_of(around, name, around->first - before, around->first);
            const double score_ms = run_ms - 0.9 * fmin(earlier_ms, run_ms);

            if (run_ms < fmax(findings->excess_ms / 3, findings->least_ms) ||
                strcmp(name, best) == 0)
                continue;
            next_ms = fmax(next_ms, fmin(score_ms, best_ms));
            best = score_ms > best_ms ? name : best;
            best_ms = fmax(best_ms, score_ms);
        }
    }
    if (best_ms <= 2 * next_ms)
        return;
    text_format(cause->name, sizeof cause->name, "%s", best);
    cause->clues[CLUE_OTHER_MS] = (uint32_t)run_ms_of(around, best, around->first, around->end);
}

/* What a thread's extra time went on. */
static struct cause blame(const struct findings *findings, const struct suspect *busy)
{
    const char *name = busy->thread->name;

    if (has_read(findings, busy))
        return cause_of(CAUSE_DISK, name, busy);
    if (busy->extra[RUN_MS] >=
        fmax(0.3 * fmin(findings->excess_ms, busy_ms(busy)) + findings->others_ms,
             findings->least_ms))
        return cause_of(thread_name_compiles_shaders(name) ? CAUSE_SHADER : CAUSE_GAME, name, busy);
    if (busy->extra[WAIT_MS] < fmax(2 * busy->extra[RUN_MS], findings->least_ms))
        return (struct cause){.kind = CAUSE_UNCLEAR};

    struct cause cause = cause_of(CAUSE_STARVED, "", busy);
    name_competitor(findings, &cause);
    return cause;
}

/* One that is always busy may have spun while it waited for another, so it comes later. */
static bool presenter_was_busy(const struct findings *findings, struct cause *cause)
{
    *cause = blame(findings, findings->presenter);
    return was_busy(findings, findings->presenter) &&
           (!is_always_busy(findings->presenter) || cause->kind == CAUSE_STARVED);
}

/* By how much a coarse clock may misstate a thread's time in one sample. */
static double blur_ms_of(const struct findings *findings, const struct suspect *suspect)
{
    return findings->step_ms > 0 ? fmax(findings->step_ms, 1.5 * suspect->noise_ms) : 0;
}

/* A thread that has been as busy without a hitch must match this one closely. So must any, if the
 * game may have been suspended instead. */
static bool fits(const struct findings *findings, const struct suspect *suspect)
{
    const struct hitch_samples *around = findings->around;
    const double usual_ms = ns_to_ms(around->usual_ns), excess_ms = findings->excess_ms;
    const bool is_doubted = suspect->burst_ms >= fmin(excess_ms, 50) / 2 || !rules_out_stop(around);
    const double blur_ms = (double)(around->end - around->first) * blur_ms_of(findings, suspect);

    return !is_always_busy(suspect) && was_busy(findings, suspect) && stands_alone(findings) &&
           suspect->misfit_ms - blur_ms <= (is_doubted
                                                ? 0.15 * excess_ms + fmin(usual_ms, 0.3 * excess_ms)
                                                : 0.5 * excess_ms + 3 * usual_ms);
}

static bool is_of_a_pool(const struct findings *findings, const struct suspect *suspect)
{
    struct task_load loads[SUSPECTS_MAX];

    for (size_t i = 0; i < findings->count; i++) {
        const struct suspect *each = &findings->suspects[i];

        loads[i] = (struct task_load){.run_pct = (uint16_t)(100 * fmin(each->usual_busy_share, 1)),
                                      .presents = each == findings->presenter};
        memcpy(loads[i].name, each->thread->name, sizeof loads[i].name);
    }
    return thread_is_of_a_pool(&loads[suspect - findings->suspects], loads, findings->count);
}

/* A thread that sets the pace rests now and then, as a spinning one does not. It would have rested
 * during a hitch that was another's. Where waits for a core are not counted, they pass for rests.
 */
static const struct suspect *find_busy_pacer(const struct findings *findings)
{
    for (const struct suspect *each = findings->suspects;
         each < findings->suspects + findings->count; each++)
        if (each != findings->presenter && is_always_busy(each) &&
            each->rest_share >= RESTS_LEAST_SHARE && !is_of_a_pool(findings, each) &&
            was_busy(findings, each) && stands_alone(findings) && !findings->is_capped &&
            findings->step_ms == 0)
            return each;
    return NULL;
}

static bool other_thread_fits(const struct findings *findings, struct cause *cause)
{
    const struct suspect *pacer = find_busy_pacer(findings), *best = NULL;

    for (const struct suspect *each = findings->suspects;
         each < findings->suspects + findings->count; each++)
        if (fits(findings, each) &&
            (best == NULL || each->misfit_ms + each->burst_ms < best->misfit_ms + best->burst_ms))
            best = each;
    if (best == NULL && pacer == NULL)
        return false;
    if (best != NULL && pacer != NULL)
        cause->kind = CAUSE_UNCLEAR;
    else
        *cause = blame(findings, best != NULL ? best : pacer);
    return true;
}

static bool busy_presenter_went_on(const struct findings *findings, struct cause *cause)
{
    *cause = blame(findings, findings->presenter);
    return was_busy(findings, findings->presenter);
}

static bool other_thread_read(const struct findings *findings, struct cause *cause)
{
    for (const struct suspect *each = findings->suspects;
         each < findings->suspects + findings->count; each++) {
        *cause = cause_of(CAUSE_DISK, each->thread->name, each);
        if (each->burst_kib < DISK_LEAST_KIB && has_read(findings, each))
            return rules_out_stop(findings->around);
    }
    return false;
}

/* A hog makes many short hitches that share their samples, and holds up the thread that presents
 * and the one that it waits for in turn. Those two waits must cover much of all the time lost. */
static bool all_were_starved(const struct findings *findings, struct cause *cause)
{
    const struct suspect *presenter = findings->presenter;
    const double lost_ms = findings->excess_ms + findings->others_ms;
    double wait_ms = 0, run_ms = presenter->extra[RUN_MS];

    for (const struct suspect *each = findings->suspects;
         each < findings->suspects + findings->count; each++) {
        if (each == presenter || each->usual_busy_share < WORKING_LEAST_SHARE ||
            (is_always_busy(each) && each->rest_share < RESTS_LEAST_SHARE))
            continue;
        wait_ms = fmax(wait_ms, each->extra[WAIT_MS]);
        run_ms = fmax(run_ms, each->extra[RUN_MS]);
    }
    wait_ms += presenter->extra[WAIT_MS];
    *cause = cause_of(CAUSE_STARVED, "", presenter);
    name_competitor(findings, cause);
    if (run_ms >= 0.3 * lost_ms || wait_ms < 2 * findings->least_ms ||
        cause->clues[CLUE_OTHER_MS] < fmax(lost_ms, findings->span_ms / 2))
        return false;
    if (stands_alone(findings))
        return wait_ms >= 0.7 * lost_ms && rules_out_stop(findings->around);
    /* It holds up the display server too, whose wait is not counted. */
    return wait_ms >=
           (cause->clues[CLUE_OTHER_MS] > 0.7 * findings->span_ms ? 0.35 : 0.7) * lost_ms;
}

/* The main thread stands in for the one that presents. */
static bool busy_main_thread_went_on(const struct findings *findings, struct cause *cause)
{
    for (const struct suspect *each = findings->suspects;
         each < findings->suspects + findings->count; each++) {
        if (strcmp(each->thread->name, MAIN_THREAD_NAME) != 0 || !is_always_busy(each))
            continue;
        *cause = blame(findings, each);
        return findings->step_ms > 0 && was_busy(findings, each) && stands_alone(findings);
    }
    return false;
}

/* Whether a sample well inside the hitch found a thread that works on frames ready and without a
 * core; REST_UNSEEN if none has any thread's state. */
static enum thread_rest rest_of_workers(const struct findings *findings)
{
    const struct hitch_samples *around = findings->around;
    enum thread_rest found = REST_UNSEEN;

    for (size_t i = around->first; i < around->end; i++) {
        for (const struct suspect *each = findings->suspects;
             sample_is_well_inside(around, i) && each < findings->suspects + findings->count;
             each++) {
            const enum thread_rest rest =
                sample_find_thread(around->samples[i], each->thread->id)->rest;

            if (rest == REST_FOR_CORE && each->usual_busy_share >= WORKING_LEAST_SHARE)
                return REST_FOR_CORE;
            if (rest != REST_UNSEEN)
                found = REST_OTHER;
        }
    }
    return found;
}

/* Whether the machine has lately lost as much idle time without a hitch as filling it would take.
 */
static bool has_been_as_busy(const struct findings *findings, double filled_ms)
{
    const struct hitch_samples *around = findings->around;
    const double usual = samples_usual_rate(around, 0, IDLE_MS);

    for (size_t i = around->first - MIN(around->first, USUAL_SAMPLES_MAX); i < around->first; i++)
        if (around->stalled_ns[i] == 0 && usual * sample_span_ms(around->samples[i]) -
                                                  sample_count_of(around->samples[i], 0, IDLE_MS) >
                                              filled_ms / 2)
            return true;
    return false;
}

/* Where waits for a core are not counted, other programs must have filled the machine while the
 * game hardly ran. One sign of that without the other leaves it unclear. */
static bool machine_was_full(const struct findings *findings, struct cause *cause)
{
    const struct probe_sample *sample = findings->around->samples[findings->around->first];
    const double cores = ns_to_ms(sample->coarse.total_ns) / sample_span_ms(sample);
    const enum thread_rest rest = rest_of_workers(findings);
    const bool was_full =
        findings->presenter->extra[IDLE_MS] <
        fmax(FULL_IDLE_SHARE * cores, 0.5) * (findings->excess_ms + findings->others_ms);
    bool hardly_ran = true;

    if (findings->step_ms == 0 || (!was_full && rest != REST_FOR_CORE))
        return false;
    for (const struct suspect *each = findings->suspects;
         each < findings->suspects + findings->count; each++)
        hardly_ran &= each->extra[RUN_MS] < 0.4 * (findings->excess_ms + findings->others_ms);
    *cause = (struct cause){.kind = CAUSE_UNCLEAR};
    if (was_full && hardly_ran &&
        (rest == REST_FOR_CORE ||
         (rest == REST_UNSEEN && !has_been_as_busy(findings, cores * findings->excess_ms))) &&
        findings->excess_ms + findings->others_ms >= 2 * findings->least_ms) {
        cause->kind = CAUSE_STARVED;
        name_competitor(findings, cause);
    }
    return true;
}

static bool nothing_was_busy(const struct findings *findings, struct cause *cause)
{
    for (const struct suspect *each = findings->suspects;
         each < findings->suspects + findings->count; each++) {
        const bool only_spins = is_always_busy(each) && each != findings->presenter &&
                                findings->rest != REST_OTHER && findings->is_capped;

        if ((busy_ms(each) >= 0.4 * findings->excess_ms && !only_spins) ||
            blur_ms_of(findings, each) >= 0.4 * findings->excess_ms)
            return false;
    }
    *cause = cause_of(CAUSE_WAITING, "", findings->presenter);
    return stands_alone(findings) && rules_out_stop(findings->around) &&
           findings->rest != REST_NONE &&
           (findings->presenter->thread->presents || findings->step_ms > 0);
}

/* Mesa stores each shader that it has compiled, on a thread of low priority that may run late. */
static struct cause with_cache_work(const struct hitch_samples *around, struct cause cause)
{
    uint32_t writes = around->next != NULL && around->next->cache == CACHE_AT_WORK;

    for (size_t i = around->first; i < around->end; i++)
        writes += around->samples[i]->cache == CACHE_AT_WORK;
    if (cause.kind == CAUSE_GAME && writes > 0) {
        cause.kind = CAUSE_SHADER;
        cause.clues[CLUE_CACHE_WRITES] = writes;
    }
    return cause;
}

struct cause cause_judge(const struct hitch_samples *around)
{
    /* The first that holds gives the cause. */
    static bool (*const tests[])(const struct findings *findings,
                                 struct cause *cause) = {was_stopped,
                                                         has_exited,
                                                         lacked_memory,
                                                         presenter_read,
                                                         gpu_grew,
                                                         presenter_slept,
                                                         presenter_was_busy,
                                                         other_thread_fits,
                                                         busy_presenter_went_on,
                                                         other_thread_read,
                                                         busy_main_thread_went_on,
                                                         all_were_starved,
                                                         machine_was_full,
                                                         nothing_was_busy};
    struct findings findings;

    ASSERT(around->first < around->end);
    findings_gather(&findings, around);
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        struct cause cause = {0};

        if (tests[i](&findings, &cause))
            return with_cache_work(around, cause);
    }
    return (struct cause){.kind = CAUSE_UNCLEAR};
}
