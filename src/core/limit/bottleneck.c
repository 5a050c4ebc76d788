#include "core/limit/bottleneck.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define STRETCH_NS NS_PER_S
#define SAME_CAP_SHARE 0.01 /* capped stretches whose rates are this close share a tally */

void bottleneck_init(struct bottleneck *bottleneck, double cap_fps, bool follows_present)
{
    *bottleneck = (struct bottleneck){
        .cap_fps = cap_fps,
        .follows_present = follows_present,
        .present = evidence_none(),
    };
}

static void mean_add(struct mean *mean, double value)
{
    if (!isnan(value)) {
        mean->sum += value;
        mean->count++;
    }
}

static double mean_value(struct mean mean)
{
    return mean.count > 0 ? mean.sum / (double)mean.count : NAN;
}

/* The tally of this cap. With none free, the one with the fewest stretches is replaced. */
static struct reason_tally *cap_tally(struct reason_tally *caps, const struct evidence *evidence)
{
    struct reason_tally *least = caps;

    for (struct reason_tally *cap = caps; cap < caps + CAPS_KEPT; cap++) {
        if (cap->reason == evidence->reason &&
            fabs(mean_value(cap->rate_fps) / evidence->rate_fps - 1) <= SAME_CAP_SHARE)
            return cap;
        if (cap->stretches < least->stretches)
            least = cap;
    }
    *least = (struct reason_tally){0};
    return least;
}

static void tally_add(struct tallies *tallies, const struct evidence *evidence, double frames_ms)
{
    struct reason_tally *tally = evidence->verdict == VERDICT_CAPPED
                                     ? cap_tally(tallies->groups + REASON_COUNT, evidence)
                                     : &tallies->groups[evidence->reason];

    /* Neither a stall nor a gap in the log lengthens a stretch, but a low rate does. */
    tallies->length_ms[evidence->verdict] += fmax(frames_ms, ns_to_ms(STRETCH_NS));
    tally->reason = evidence->reason;
    tally->stretches++;
    tally->from_busy_time += evidence->gpu_from_busy_time;
    tally->doubtful += evidence->is_gpu_doubtful;
    mean_add(&tally->gpu_share, evidence->gpu_share);
    mean_add(&tally->gpu_ceiling_fps, evidence->gpu_ceiling_fps);
    mean_add(&tally->load_share, evidence->load_share);
    mean_add(&tally->thread_share, evidence->thread_share);
    mean_add(&tally->spread, evidence->spread);
    mean_add(&tally->rate_fps, evidence->rate_fps);
    thread_total_add(&tally->threads, &evidence->threads);
}

static struct evidence tally_evidence(const struct reason_tally *tally)
{
    const bool is_doubtful = tally->doubtful * 2 > tally->stretches;

    return (struct evidence){
        .verdict = reason_info[tally->reason].verdict,
        .reason = tally->reason,
        .gpu_from_busy_time = tally->from_busy_time * 2 > tally->stretches,
        .is_gpu_doubtful = is_doubtful,
        .gpu_share = is_doubtful ? NAN : mean_value(tally->gpu_share),
        .gpu_ceiling_fps = is_doubtful ? NAN : mean_value(tally->gpu_ceiling_fps),
        .load_share = mean_value(tally->load_share),
        .thread_share = mean_value(tally->thread_share),
        .spread = mean_value(tally->spread),
        .rate_fps = mean_value(tally->rate_fps),
        .threads = thread_total_mean(&tally->threads),
    };
}

static struct evidence judge_recent(const struct bottleneck *bottleneck, size_t at)
{
    return verdict_judge(&(struct neighbourhood){bottleneck->recent, bottleneck->recent_count,
                                                 &bottleneck->recent[at], bottleneck->cap_fps});
}

static void tally_until(struct bottleneck *bottleneck, size_t left)
{
    for (; bottleneck->untallied > left; bottleneck->untallied--) {
        const size_t at = bottleneck->recent_count - bottleneck->untallied;
        const struct evidence evidence = judge_recent(bottleneck, at);

        tally_add(&bottleneck->tallies, &evidence, bottleneck->recent[at].frames_ms);
    }
}

static void follow_present(struct bottleneck *bottleneck)
{
    const struct evidence latest = judge_recent(bottleneck, bottleneck->recent_count - 1);

    if (bottleneck->recent_count == 1 || latest.verdict == bottleneck->latest_verdict ||
        latest.verdict == bottleneck->present.verdict)
        bottleneck->present = latest;
    bottleneck->latest_verdict = latest.verdict;
}

SELDOM_CALLED static void close_stretch(struct bottleneck *bottleneck)
{
    struct stretch stretch = stretch_measure(bottleneck->samples, bottleneck->count);

    /* A logger may write seconds of frames at once, with no report on the threads between them. */
    stretch.threads = thread_total_mean(&bottleneck->threads);
    if (stretch.threads.is_probed)
        bottleneck->stretches_unprobed = 0;
    else if (bottleneck->recent_count > 0 && bottleneck->stretches_unprobed < VERDICT_SPAN / 2) {
        stretch.threads = bottleneck->recent[bottleneck->recent_count - 1].threads;
        bottleneck->stretches_unprobed++;
    }
    bottleneck->threads = (struct thread_total){0};
    bottleneck->count = 0;
    bottleneck->open_ns = 0;

    if (bottleneck->recent_count == VERDICT_SPAN)
        memmove(bottleneck->recent, bottleneck->recent + 1,
                --bottleneck->recent_count * sizeof stretch);
    bottleneck->recent[bottleneck->recent_count++] = stretch;
    bottleneck->untallied++;
    if (bottleneck->recent_count == VERDICT_SPAN)
        tally_until(bottleneck, VERDICT_SPAN / 2);
    if (bottleneck->follows_present)
        follow_present(bottleneck);
}

void bottleneck_add(struct bottleneck *bottleneck, struct load_sample sample, int64_t step_ns)
{
    if (bottleneck->count == bottleneck->capacity)
        bottleneck->samples = memory_grow(bottleneck->samples, bottleneck->count,
                                          &bottleneck->capacity, sizeof sample);
    bottleneck->samples[bottleneck->count++] = sample;
    bottleneck->open_ns += step_ns;
    if ((bottleneck->open_ns >= STRETCH_NS && bottleneck->count >= STRETCH_LEAST_FRAMES) ||
        bottleneck->count == STRETCH_MOST_FRAMES)
        close_stretch(bottleneck);
}

void bottleneck_add_load(struct bottleneck *bottleneck, const struct load_report *report)
{
    if (report->state == GAME_RUNNING) {
        const struct thread_shares shares = thread_shares_of(report);

        thread_total_add(&bottleneck->threads, &shares);
    }
}

struct run_verdict bottleneck_run_verdict(const struct bottleneck *bottleneck)
{
    struct bottleneck ended = *bottleneck; /* as if the run ended here; its samples are only read */
    const double *length_ms = ended.tallies.length_ms;
    struct run_verdict run = {.evidence = evidence_none()};
    enum verdict leader = VERDICT_UNKNOWN;
    double total_ms = 0;
    uint64_t most = 0;

    if (ended.recent_count == 0 && ended.count > 0)
        close_stretch(&ended);
    tally_until(&ended, 0);
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        total_ms += length_ms[verdict];
        if (length_ms[verdict] > length_ms[leader])
            leader = verdict;
    }
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        run.shares[verdict] = total_ms > 0 ? length_ms[verdict] / total_ms : NAN;
    for (size_t i = 0; i < COUNT_OF(ended.tallies.groups); i++) {
        const struct reason_tally *tally = &ended.tallies.groups[i];

        if (reason_info[tally->reason].verdict == leader && tally->stretches > most) {
            most = tally->stretches;
            run.evidence = tally_evidence(tally);
        }
    }
    return run;
}

struct evidence bottleneck_present(const struct bottleneck *bottleneck)
{
    if (!bottleneck->follows_present || bottleneck->recent_count == 0)
        return bottleneck_run_verdict(bottleneck).evidence;
    return bottleneck->present;
}

size_t bottleneck_bytes(const struct bottleneck *bottleneck)
{
    return bottleneck->capacity * sizeof *bottleneck->samples;
}

void bottleneck_unshare(struct bottleneck *bottleneck)
{
    bottleneck->samples =
        memory_copy(bottleneck->samples, bottleneck->capacity, sizeof *bottleneck->samples);
}

void bottleneck_free(struct bottleneck *bottleneck)
{
    free(bottleneck->samples);
}
