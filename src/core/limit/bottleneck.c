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

static struct mean mean_of(double value)
{
    return isnan(value) ? (struct mean){0} : (struct mean){value, 1};
}

static void mean_add(struct mean *mean, struct mean more)
{
    mean->sum += more.sum;
    mean->count += more.count;
}

static double mean_value(struct mean mean)
{
    return mean.count > 0 ? mean.sum / (double)mean.count : NAN;
}

/* The place of this cap. With none free, the one with the fewest stretches is emptied. */
static struct reason_tally **place_of_cap(struct reason_tally **caps,
                                          const struct reason_tally *like)
{
    struct reason_tally **least = caps;

    for (struct reason_tally **cap = caps; cap < caps + CAPS_KEPT; cap++) {
        if (*cap == NULL ||
            ((*cap)->reason == like->reason &&
             fabs(mean_value((*cap)->rate_fps) / mean_value(like->rate_fps) - 1) <= SAME_CAP_SHARE))
            return cap;
        if ((*cap)->stretches < (*least)->stretches)
            least = cap;
    }
    **least = (struct reason_tally){0};
    return least;
}

static void add_group(struct limit_tally *tally, const struct reason_tally *more)
{
    struct reason_tally **place = reason_info[more->reason].verdict == VERDICT_CAPPED
                                      ? place_of_cap(tally->groups + REASON_COUNT, more)
                                      : &tally->groups[more->reason];

    if (*place == NULL)
        *place = memory_new(1, sizeof **place);

    struct reason_tally *group = *place;
    group->reason = more->reason;
    group->stretches += more->stretches;
    group->from_busy_time += more->from_busy_time;
    group->doubtful += more->doubtful;
    mean_add(&group->gpu_share, more->gpu_share);
    mean_add(&group->gpu_ceiling_fps, more->gpu_ceiling_fps);
    mean_add(&group->load_share, more->load_share);
    mean_add(&group->thread_share, more->thread_share);
    mean_add(&group->spread, more->spread);
    mean_add(&group->rate_fps, more->rate_fps);
    thread_total_merge(&group->threads, &more->threads);
}

void limit_tally_add(struct limit_tally *tally, const struct judged_stretch *stretch)
{
    const struct evidence *evidence = &stretch->evidence;
    struct reason_tally one = {.reason = evidence->reason,
                               .stretches = 1,
                               .from_busy_time = evidence->gpu_from_busy_time,
                               .doubtful = evidence->is_gpu_doubtful,
                               .gpu_share = mean_of(evidence->gpu_share),
                               .gpu_ceiling_fps = mean_of(evidence->gpu_ceiling_fps),
                               .load_share = mean_of(evidence->load_share),
                               .thread_share = mean_of(evidence->thread_share),
                               .spread = mean_of(evidence->spread),
                               .rate_fps = mean_of(evidence->rate_fps)};

    thread_total_add(&one.threads, &evidence->threads);
    add_group(tally, &one);
    /* Neither a stall nor a gap in the log lengthens a stretch, but a low rate does. */
    tally->length_ms[evidence->verdict] += fmax(stretch->frames_ms, ns_to_ms(STRETCH_NS));
}

void limit_tally_merge(struct limit_tally *tally, const struct limit_tally *more)
{
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        tally->length_ms[verdict] += more->length_ms[verdict];
    for (size_t i = 0; i < COUNT_OF(more->groups); i++)
        if (more->groups[i] != NULL)
            add_group(tally, more->groups[i]);
}

size_t limit_tally_bytes(const struct limit_tally *tally)
{
    size_t bytes = tally != NULL ? sizeof *tally : 0;

    for (size_t i = 0; tally != NULL && i < COUNT_OF(tally->groups); i++)
        bytes += tally->groups[i] != NULL ? sizeof *tally->groups[i] : 0;
    return bytes;
}

struct limit_tally *limit_tally_copy(const struct limit_tally *tally)
{
    struct limit_tally *copy = memory_copy(tally, 1, sizeof *tally);

    for (size_t i = 0; copy != NULL && i < COUNT_OF(copy->groups); i++)
        copy->groups[i] = memory_copy(copy->groups[i], 1, sizeof *copy->groups[i]);
    return copy;
}

void limit_tally_delete(struct limit_tally *tally)
{
    for (size_t i = 0; tally != NULL && i < COUNT_OF(tally->groups); i++)
        if (tally->groups[i] != NULL)
            free(tally->groups[i]);
    free(tally);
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
    const size_t count = MIN(bottleneck->recent_count, VERDICT_SPAN);
    const size_t first = MIN(at - MIN(at, VERDICT_SPAN / 2), bottleneck->recent_count - count);

    return verdict_judge(&(struct neighbourhood){bottleneck->recent + first, count,
                                                 &bottleneck->recent[at], bottleneck->cap_fps});
}

static struct judged_stretch judge_next(struct bottleneck *bottleneck)
{
    const size_t at = bottleneck->recent_count - bottleneck->unjudged--;

    return (struct judged_stretch){judge_recent(bottleneck, at), bottleneck->recent[at].frames_ms,
                                   bottleneck->middles_ns[at]};
}

bool bottleneck_take(struct bottleneck *bottleneck, int64_t sure_until_ns,
                     struct judged_stretch *judged)
{
    if (bottleneck->recent_count < VERDICT_SPAN || bottleneck->unjudged <= VERDICT_SPAN / 2)
        return false;
    if (bottleneck->middles_ns[bottleneck->recent_count - bottleneck->unjudged] > sure_until_ns &&
        bottleneck->unjudged + VERDICT_SPAN / 2 < STRETCHES_KEPT)
        return false;
    *judged = judge_next(bottleneck);
    return true;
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

    const size_t needed = bottleneck->unjudged + VERDICT_SPAN / 2;
    if (bottleneck->recent_count > needed) {
        const size_t spare = bottleneck->recent_count - needed;

        memmove(bottleneck->recent, bottleneck->recent + spare, needed * sizeof stretch);
        memmove(bottleneck->middles_ns, bottleneck->middles_ns + spare,
                needed * sizeof *bottleneck->middles_ns);
        bottleneck->recent_count = needed;
    }
    ASSERT(bottleneck->recent_count < STRETCHES_KEPT);
    bottleneck->middles_ns[bottleneck->recent_count] = bottleneck->end_ns - bottleneck->open_ns / 2;
    bottleneck->recent[bottleneck->recent_count++] = stretch;
    bottleneck->unjudged++;
    bottleneck->open_ns = 0;
    if (bottleneck->follows_present)
        follow_present(bottleneck);
}

bool bottleneck_add(struct bottleneck *bottleneck, struct load_sample sample, int64_t step_ns,
                    int64_t end_ns)
{
    if (bottleneck->count == bottleneck->capacity)
        bottleneck->samples = memory_grow(bottleneck->samples, bottleneck->count,
                                          &bottleneck->capacity, sizeof sample);
    bottleneck->samples[bottleneck->count++] = sample;
    bottleneck->open_ns += step_ns;
    bottleneck->end_ns = end_ns;
    if ((bottleneck->open_ns < STRETCH_NS || bottleneck->count < STRETCH_LEAST_FRAMES) &&
        bottleneck->count < STRETCH_MOST_FRAMES)
        return false;
    close_stretch(bottleneck);
    return true;
}

void bottleneck_forget_gpu_load(struct bottleneck *bottleneck, int64_t since_ns)
{
    for (size_t i = 0; i < bottleneck->count; i++)
        bottleneck->samples[i].gpu_load_pct = NAN;
    for (size_t i = 0; i < bottleneck->recent_count; i++)
        if (bottleneck->middles_ns[i] > since_ns)
            bottleneck->recent[i].load_share = NAN;
    if (bottleneck->follows_present && bottleneck->recent_count > 0)
        bottleneck->present = judge_recent(bottleneck, bottleneck->recent_count - 1);
}

void bottleneck_add_load(struct bottleneck *bottleneck, const struct load_report *report)
{
    if (report->state == GAME_RUNNING) {
        const struct thread_shares shares = thread_shares_of(report);

        thread_total_add(&bottleneck->threads, &shares);
    }
}

size_t bottleneck_rest(const struct bottleneck *bottleneck, int64_t after_ns,
                       struct judged_stretch judged[STRETCHES_KEPT])
{
    struct bottleneck ended = *bottleneck; /* its samples are only read */
    size_t count = 0;

    if (ended.recent_count == 0 ? ended.count > 0
                                : ended.count >= STRETCH_LEAST_FRAMES &&
                                      ended.middles_ns[ended.recent_count - 1] <= after_ns)
        close_stretch(&ended);
    while (ended.unjudged > 0)
        judged[count++] = judge_next(&ended);
    return count;
}

struct run_verdict limit_tally_verdict(const struct limit_tally *tally)
{
    static const struct limit_tally none;
    const struct limit_tally *all = tally != NULL ? tally : &none;
    const double *length_ms = all->length_ms;
    struct run_verdict run = {.evidence = evidence_none()};
    enum verdict leader = VERDICT_UNKNOWN;
    double total_ms = 0;
    uint64_t most = 0;

    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        total_ms += length_ms[verdict];
        if (length_ms[verdict] > length_ms[leader])
            leader = verdict;
    }
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        run.shares[verdict] = total_ms > 0 ? length_ms[verdict] / total_ms : NAN;
    for (size_t i = 0; i < COUNT_OF(all->groups); i++) {
        const struct reason_tally *group = all->groups[i];

        if (group != NULL && reason_info[group->reason].verdict == leader &&
            group->stretches > most) {
            most = group->stretches;
            run.evidence = tally_evidence(group);
        }
    }
    return run;
}

struct evidence bottleneck_present(const struct bottleneck *bottleneck)
{
    struct judged_stretch judged[STRETCHES_KEPT];

    if (bottleneck->recent_count > 0 || bottleneck_rest(bottleneck, 0, judged) == 0)
        return bottleneck->present;
    return judged[0].evidence;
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
