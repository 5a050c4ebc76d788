#include "core/cause/findings.h"

#include <math.h>

/* Run time moves in steps of up to 4 ms, at both ends of a span. */
#define LEAST_EVIDENCE_MS 8

const struct thread_sample *sample_find_thread(const struct probe_sample *sample, int32_t id)
{
    static const struct thread_sample idle;

    for (size_t i = 0; i < sample->thread_count; i++)
        if (sample->threads[i].id == id)
            return &sample->threads[i];
    return &idle;
}

double sample_count_of(const struct probe_sample *sample, int32_t id, enum counter counter)
{
    const struct thread_sample *thread = sample_find_thread(sample, id);
    const double counts[COUNTER_COUNT] = {
        [RUN_MS] = ns_to_ms(thread->run_ns),
        [WAIT_MS] = ns_to_ms(thread->wait_ns),
        [READ_KIB] = thread->read_kib,
        [FAULTS] = thread->major_faults,
        [MEMORY_MS] = ns_to_ms(MAX(sample->memory_stall_ns, 0)),
        [GPU_MS] = ns_to_ms(MAX(sample->gpu_busy_ns, 0)),
        [IDLE_MS] = ns_to_ms(sample->coarse.idle_ns),
    };

    return counts[counter];
}

double sample_span_ms(const struct probe_sample *sample)
{
    return ns_to_ms(MAX(sample->span_ns, 1));
}

static double busy_in(const struct probe_sample *sample, int32_t id)
{
    const struct thread_sample *thread = sample_find_thread(sample, id);

    return ns_to_ms(thread->run_ns + thread->wait_ns);
}

double samples_usual_rate(const struct hitch_samples *around, int32_t id, enum counter counter)
{
    double rates[USUAL_SAMPLES_MAX];
    const size_t count = MIN(around->first, USUAL_SAMPLES_MAX);

    for (size_t i = 0; i < count; i++) {
        const struct probe_sample *sample = around->samples[around->first - 1 - i];

        rates[i] = sample_count_of(sample, id, counter) / sample_span_ms(sample);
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
            busy_in(sample, id) - suspect->usual_busy_share * sample_span_ms(sample);

        if (around->stalled_ns[i] + around->stalled_ns[i + 1] > 0)
            continue;
        rest_ms += sample_span_ms(sample) - busy_in(sample, id);
        span_ms += sample_span_ms(sample);
        deviations_ms[count++] = fabs(extra_ms);
        suspect->burst_ms = fmax(suspect->burst_ms, extra_ms);
        suspect->burst_kib = fmax(suspect->burst_kib, sample_count_of(sample, id, READ_KIB));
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
                          suspect->usual_busy_share * (sample_span_ms(sample) - lost_ms));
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
        const double usual = samples_usual_rate(around, thread->id, counter);

        suspect.extra[counter] = -usual * ordinary_ms;
        for (size_t i = around->first; i < around->end; i++)
            suspect.extra[counter] += sample_count_of(around->samples[i], thread->id, counter);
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
        const enum thread_rest rest = sample_find_thread(around->samples[i], id)->rest;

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
            sample_find_thread(around->samples[i], findings->presenter->thread->id)->rest;

        on_timer += rest == REST_ON_TIMER;
        on_other += rest == REST_OTHER;
    }
    return on_timer > 2 * on_other;
}

static bool is_bystander(const struct hitch_samples *around, const struct thread_sample *thread)
{
    for (size_t i = 0; i < around->bystander_count; i++)
        if (around->bystanders[i] == thread->inner_id)
            return true;
    return false;
}

void findings_gather(struct findings *findings, const struct hitch_samples *around)
{
    static const struct thread_sample nobody = {.id = -1};

    *findings = (struct findings){.around = around};
    for (size_t i = around->first; i < around->end; i++) {
        findings->span_ms += sample_span_ms(around->samples[i]);
        findings->others_ms += ns_to_ms(around->stalled_ns[i]);
    }
    /* The samples of a very long hitch's start are gone. */
    findings->excess_ms = fmin(ns_to_ms(around->excess_ns), findings->span_ms);
    findings->step_ms = ns_to_ms(around->samples[around->first]->coarse.step_ns);
    findings->least_ms = fmax(2 * findings->step_ms, LEAST_EVIDENCE_MS);
    findings->needed_ms = fmax(findings->excess_ms / 2 + findings->others_ms, findings->least_ms);
    findings->suspects[findings->count++] = suspect_of(findings, &nobody);
    findings->presenter = &findings->suspects[0];
    ASSERT(findings->presenter->thread == &nobody);
    for (size_t i = around->end; i-- > around->first;) {
        const struct probe_sample *sample = around->samples[i];

        for (const struct thread_sample *thread = sample->threads;
             thread < sample->threads + sample->thread_count; thread++) {
            size_t known = 0;

            while (known < findings->count && findings->suspects[known].thread->id != thread->id)
                known++;
            if (known < findings->count || known == SUSPECTS_MAX || is_bystander(around, thread))
                continue;
            findings->suspects[findings->count++] = suspect_of(findings, thread);
            if (thread->presents && findings->presenter == findings->suspects)
                findings->presenter = &findings->suspects[known];
        }
    }
    findings->is_capped = is_capped(findings);
    findings->rest = rest_inside(around, findings->presenter->thread->id);
}
