#include "core/cause/cause_findings.h"

#include <math.h>

#define USUAL_SAMPLES_MAX 40

static const struct thread_sample *find_thread(const struct probe_sample *sample, int32_t id)
{
    static const struct thread_sample idle;

    for (size_t i = 0; i < sample->thread_count; i++)
        if (sample->threads[i].id == id)
            return &sample->threads[i];
    return &idle;
}

static double count_of(const struct probe_sample *sample, int32_t id, enum counter counter)
{
    const struct thread_sample *thread = find_thread(sample, id);
    const double counts[COUNTER_COUNT] = {
        [RUN_MS] = ns_to_ms(thread->run_ns),
        [WAIT_MS] = ns_to_ms(thread->wait_ns),
        [READ_KIB] = thread->read_kib,
        [FAULTS] = thread->major_faults,
        [MEMORY_MS] = ns_to_ms(MAX(sample->memory_stall_ns, 0)),
        [GPU_MS] = ns_to_ms(MAX(sample->gpu_busy_ns, 0)),
    };

    return counts[counter];
}

static double span_ms_of(const struct probe_sample *sample)
{
    return ns_to_ms(MAX(sample->span_ns, 1));
}

static double busy_in(const struct probe_sample *sample, int32_t id)
{
    const struct thread_sample *thread = find_thread(sample, id);

    return ns_to_ms(thread->run_ns + thread->wait_ns);
}

/* For each millisecond. The median passes over earlier hitches. */
static double usual_rate(const struct hitch_samples *around, int32_t id, enum counter counter)
{
    double rates[USUAL_SAMPLES_MAX];
    const size_t count = MIN(around->first, USUAL_SAMPLES_MAX);

    for (size_t i = 0; i < count; i++) {
        const struct probe_sample *sample = around->samples[around->first - 1 - i];

        rates[i] = count_of(sample, id, counter) / span_ms_of(sample);
    }
    return count > 0 ? median_of(rates, count) : 0;
}

/* What a thread does while frames are smooth. A hitch's work can begin a sample before it. */
static void learn_habits(const struct hitch_samples *around, struct suspect *suspect)
{
    const int32_t id = suspect->thread->id;
    double deviations_ms[USUAL_SAMPLES_MAX], rest_ms = 0, span_ms = 0;
    size_t count = 0;

    for (size_t i = around->first - MIN(around->first, USUAL_SAMPLES_MAX); i + 1 < around->first;
         i++) {
        const struct probe_sample *sample = around->samples[i];
        const double extra_ms =
            busy_in(sample, id) - suspect->usual_busy_share * span_ms_of(sample);

        if (around->stalled_ns[i] + around->stalled_ns[i + 1] > 0)
            continue;
        rest_ms += span_ms_of(sample) - busy_in(sample, id);
        span_ms += span_ms_of(sample);
        deviations_ms[count++] = fabs(extra_ms);
        suspect->burst_ms = fmax(suspect->burst_ms, extra_ms);
        suspect->burst_kib = fmax(suspect->burst_kib, count_of(sample, id, READ_KIB));
    }
    suspect->rest_share = span_ms >= 500 ? rest_ms / span_ms : 0;
    suspect->noise_ms = count > 0 ? median_of(deviations_ms, count) : 0;
}

static double misfit_of(const struct hitch_samples *around, const struct suspect *suspect)
{
    const double lost_share =
        (double)around->excess_ns / (double)MAX(around->end_ns - around->start_ns, 1);
    double misfit_ms = 0;

    for (size_t i = around->first; i < around->end; i++) {
        const struct probe_sample *sample = around->samples[i];
        const int64_t overlap_ns = MIN(sample->at_ns, around->end_ns) -
                                   MAX(sample->at_ns - sample->span_ns, around->start_ns);
        const double lost_ms = lost_share * ns_to_ms(MAX(overlap_ns, 0));

        misfit_ms += fabs(busy_in(sample, suspect->thread->id) - lost_ms -
                          suspect->usual_busy_share * (span_ms_of(sample) - lost_ms));
    }
    return misfit_ms;
}

static struct suspect suspect_of(const struct findings *findings,
                                 const struct thread_sample *thread)
{
    const struct hitch_samples *around = findings->around;
    const double ordinary_ms =
        fmax(findings->span_ms - findings->excess_ms - findings->others_ms, 0);
    struct suspect suspect = {.thread = thread};

    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
        const double usual = usual_rate(around, thread->id, counter);

        suspect.extra[counter] = -usual * ordinary_ms;
        for (size_t i = around->first; i < around->end; i++)
            suspect.extra[counter] += count_of(around->samples[i], thread->id, counter);
        suspect.usual_busy_share += counter == RUN_MS || counter == WAIT_MS ? usual : 0;
    }
    learn_habits(around, &suspect);
    suspect.misfit_ms = misfit_of(around, &suspect);
    return suspect;
}

bool sample_is_well_inside(const struct hitch_samples *around, size_t i)
{
    return around->samples[i]->at_ns > around->start_ns + around->usual_ns &&
           around->samples[i]->at_ns < around->end_ns - around->usual_ns / 2;
}

static enum thread_rest rest_inside(const struct hitch_samples *around, int32_t id)
{
    enum thread_rest agreed = REST_UNSEEN;

    for (size_t i = around->first; i < around->end; i++) {
        const enum thread_rest rest = find_thread(around->samples[i], id)->rest;

        if (!sample_is_well_inside(around, i) || rest == REST_UNSEEN)
            continue;
        if (agreed != REST_UNSEEN && rest != agreed)
            return REST_UNSEEN;
        agreed = rest;
    }
    return agreed;
}

static bool is_capped(const struct findings *findings)
{
    const struct hitch_samples *around = findings->around;
    size_t on_timer = 0, on_other = 0;

    for (size_t i = 0; i < around->first; i++) {
        const enum thread_rest rest =
            find_thread(around->samples[i], findings->presenter->thread->id)->rest;

        on_timer += rest == REST_ON_TIMER;
        on_other += rest == REST_OTHER;
    }
    return on_timer > 2 * on_other;
}

void findings_gather(struct findings *findings, const struct hitch_samples *around)
{
    static const struct thread_sample nobody = {.id = -1};

    *findings = (struct findings){.around = around};
    for (size_t i = around->first; i < around->end; i++) {
        findings->span_ms += span_ms_of(around->samples[i]);
        findings->others_ms += ns_to_ms(around->stalled_ns[i]);
    }
    /* The samples of a very long hitch's start are gone. */
    findings->excess_ms = fmin(ns_to_ms(around->excess_ns), findings->span_ms);
    findings->needed_ms = fmax(findings->excess_ms / 2 + findings->others_ms, LEAST_EVIDENCE_MS);
    findings->suspects[findings->count++] = suspect_of(findings, &nobody);
    findings->presenter = &findings->suspects[0];
    for (size_t i = around->end; i-- > around->first;) {
        const struct probe_sample *sample = around->samples[i];

        for (const struct thread_sample *thread = sample->threads;
             thread < sample->threads + sample->thread_count; thread++) {
            size_t known = 0;

            while (known < findings->count && findings->suspects[known].thread->id != thread->id)
                known++;
            if (known < findings->count || known == SUSPECTS_MAX)
                continue;
            findings->suspects[findings->count++] = suspect_of(findings, thread);
            if (thread->presents && findings->presenter == findings->suspects)
                findings->presenter = &findings->suspects[known];
        }
    }
    findings->is_capped = is_capped(findings);
    findings->rest = rest_inside(around, findings->presenter->thread->id);
}
