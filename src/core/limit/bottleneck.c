#include "core/limit/bottleneck.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define STRETCH_NS (2 * NS_PER_S)
#define STRETCH_MOST_FRAMES 16384 /* bounds memory at absurd rates */
#define LOOKS_TO_REPLACE 4        /* the first, and 1.5 s more */
#define SAME_CAP_SHARE 0.01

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

/* The tally of this cap. With none free, the least held cap is replaced. */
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

static void tally_add(struct tallies *tallies, const struct evidence *evidence)
{
    struct reason_tally *tally = evidence->verdict == VERDICT_CAPPED
                                     ? cap_tally(tallies->groups + REASON_COUNT, evidence)
                                     : &tallies->groups[evidence->reason];

    tallies->stretches[evidence->verdict]++;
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

static void tally_recent(struct tallies *tallies, const struct bottleneck *bottleneck, size_t at)
{
    struct pace paces[STRETCHES_KEPT];

    for (size_t i = 0; i < bottleneck->recent_count; i++)
        paces[i] = bottleneck->recent[i].pace;
    const struct evidence evidence =
        verdict_judge(&bottleneck->recent[at],
                      hold_find(paces, bottleneck->recent_count, at, bottleneck->cap_fps));
    tally_add(tallies, &evidence);
}

static struct signals measure_from(const struct bottleneck *bottleneck, size_t from,
                                   int64_t span_ns)
{
    struct signals signals = signals_measure(bottleneck->samples + from, bottleneck->count - from);

    signals.threads = thread_looks_since(&bottleneck->thread_looks, bottleneck->now_ns - span_ns);
    return signals;
}

/* Samples come seldom, so a stretch of them goes on until it has enough. */
static bool is_whole_stretch(double span_ms, double frames_ms, size_t count)
{
    return span_ms >= ns_to_ms(STRETCH_NS) &&
           (count >= SIGNALS_LEAST_FRAMES || frames_ms * 2 >= span_ms);
}

SELDOM_CALLED static void close_stretch(struct bottleneck *bottleneck)
{
    if (bottleneck->recent_count == STRETCHES_KEPT)
        memmove(bottleneck->recent, bottleneck->recent + 1,
                --bottleneck->recent_count * sizeof *bottleneck->recent);
    bottleneck->recent[bottleneck->recent_count++] =
        measure_from(bottleneck, bottleneck->open_from, bottleneck->open_ns);
    if (++bottleneck->waiting == HOLD_SPAN)
        tally_recent(&bottleneck->tallies, bottleneck,
                     bottleneck->recent_count - bottleneck->waiting--);

    const size_t kept = bottleneck->follows_present ? bottleneck->count - bottleneck->open_from : 0;
    memmove(bottleneck->samples, bottleneck->samples + bottleneck->open_from,
            kept * sizeof *bottleneck->samples);
    bottleneck->count = bottleneck->open_from = kept;
    bottleneck->open_ns = 0;
    bottleneck->open_frames_ms = 0;
}

/* Judge the last stretch's worth of frames beside the earlier looks that do not overlap it. */
static struct evidence judge_present(struct bottleneck *bottleneck)
{
    const size_t ring = COUNT_OF(bottleneck->look_paces);
    const uint64_t look = bottleneck->looks++;
    /* The first looks saw less than a stretch, and count only while there is nothing else. */
    const size_t count = (size_t)MIN(MAX(bottleneck->looks / LOOKS_PER_STRETCH, 1), HOLD_SPAN);
    struct pace paces[HOLD_SPAN];
    size_t from = bottleneck->count;
    double span_ms = 0, frames_ms = 0;

    while (from > 0 && !is_whole_stretch(span_ms, frames_ms, bottleneck->count - from)) {
        span_ms += bottleneck->samples[--from].step_ms;
        frames_ms += bottleneck->samples[from].interval_ms;
    }
    const struct signals signals = measure_from(bottleneck, from, (int64_t)(span_ms * 1e6));
    bottleneck->look_paces[look % ring] = signals.pace;
    for (size_t age = 0; age < count; age++)
        paces[count - 1 - age] = bottleneck->look_paces[(look - age * LOOKS_PER_STRETCH) % ring];
    return verdict_judge(&signals, hold_find(paces, count, count - 1, bottleneck->cap_fps));
}

SELDOM_CALLED static void look_at_present(struct bottleneck *bottleneck)
{
    const struct evidence evidence = judge_present(bottleneck);

    bottleneck->since_look_ns = 0;

    bottleneck->challenger_looks =
        evidence.verdict == bottleneck->challenger ? bottleneck->challenger_looks + 1 : 1;
    bottleneck->challenger = evidence.verdict;
    const bool replaces =
        bottleneck->challenger_looks >= LOOKS_TO_REPLACE || isnan(bottleneck->present.rate_fps);
    if (replaces || evidence.verdict == bottleneck->present.verdict) {
        bottleneck->present = evidence;
        bottleneck->challenger_looks = 0;
    }
}

void bottleneck_add(struct bottleneck *bottleneck, struct load_sample sample, int64_t step_ns)
{
    if (bottleneck->count == bottleneck->capacity)
        bottleneck->samples = memory_grow(bottleneck->samples, bottleneck->count,
                                          &bottleneck->capacity, sizeof sample);
    bottleneck->samples[bottleneck->count++] = sample;
    bottleneck->now_ns += step_ns;
    bottleneck->open_ns += step_ns;
    bottleneck->open_frames_ms += sample.interval_ms;
    bottleneck->since_look_ns += step_ns;
    if (bottleneck->follows_present && bottleneck->since_look_ns >= STRETCH_NS / LOOKS_PER_STRETCH)
        look_at_present(bottleneck);
    if (is_whole_stretch(ns_to_ms(bottleneck->open_ns), bottleneck->open_frames_ms,
                         bottleneck->count - bottleneck->open_from) ||
        bottleneck->count - bottleneck->open_from == STRETCH_MOST_FRAMES)
        close_stretch(bottleneck);
}

void bottleneck_add_load(struct bottleneck *bottleneck, const struct load_report *report)
{
    thread_looks_add(&bottleneck->thread_looks, report, bottleneck->now_ns);
}

/* Add what would be added if the run ended here. */
static void tally_rest(struct tallies *tallies, const struct bottleneck *bottleneck)
{
    for (size_t left = bottleneck->waiting; left > 0; left--)
        tally_recent(tallies, bottleneck, bottleneck->recent_count - left);
    if (bottleneck->recent_count == 0 && bottleneck->count > 0) {
        const struct signals signals = measure_from(bottleneck, 0, bottleneck->open_ns);
        const struct evidence evidence =
            verdict_judge(&signals, hold_find(&signals.pace, 1, 0, bottleneck->cap_fps));

        tally_add(tallies, &evidence);
    }
}

struct run_verdict bottleneck_run_verdict(const struct bottleneck *bottleneck)
{
    struct tallies tallies = bottleneck->tallies;
    struct run_verdict run = {.evidence = evidence_none()};
    enum verdict leader = VERDICT_GPU;
    uint64_t stretches = 0, most = 0;

    tally_rest(&tallies, bottleneck);
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        stretches += tallies.stretches[verdict];
        /* A tie goes to a verdict that says something. */
        if (tallies.stretches[verdict] >= tallies.stretches[leader] + (leader != VERDICT_UNKNOWN))
            leader = verdict;
    }
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        run.shares[verdict] =
            stretches > 0 ? (double)tallies.stretches[verdict] / (double)stretches : NAN;
    for (size_t i = 0; i < COUNT_OF(tallies.groups); i++) {
        const struct reason_tally *tally = &tallies.groups[i];

        if (reason_info[tally->reason].verdict == leader && tally->stretches > most) {
            most = tally->stretches;
            run.evidence = tally_evidence(tally);
        }
    }
    return run;
}

struct evidence bottleneck_present(const struct bottleneck *bottleneck)
{
    if (bottleneck->looks == 0)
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
