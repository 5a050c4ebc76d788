#include "core/hitch.h"

#include <math.h>
#include <string.h>

#define BASELINE_LEAST_FRAMES 8
#define OPENING_LEAST_FRAMES 3
#define BURST_MOST_FRAMES 7
#define LEAST_BURSTS 2
#define LEAST_EXCESS_NS (4 * NS_PER_MS)
#define PERIOD_LEAST_GAPS 4
#define PERIOD_MOST_GAPS 12

const char *const processor_names[] = {[PROCESSOR_CPU] = "CPU", [PROCESSOR_GPU] = "GPU"};
const char *const processor_keys[] = {[PROCESSOR_CPU] = "cpu", [PROCESSOR_GPU] = "gpu"};

/* CPU busy time includes waiting for the GPU, so the GPU is asked first. */
static enum processor slow_processor_of(const struct busy_growth *growth, double excess_ms)
{
    if (growth->gpu_ms >= excess_ms / 2)
        return PROCESSOR_GPU;
    if (isnan(growth->gpu_ms) || growth->cpu_ms < excess_ms / 2)
        return PROCESSOR_UNKNOWN;
    return PROCESSOR_CPU;
}

/* Put a new or grown hitch in its place among the worst. */
static void rank(struct hitches *hitches, const struct hitch *hitch)
{
    size_t place = 0;

    while (place < HITCHES_WORST - 1 && hitches->worst[place].frames > 0 &&
           hitches->worst[place].start_ns != hitch->start_ns)
        place++;
    if (hitches->worst[place].length_ns >= hitch->length_ns)
        return;
    for (; place > 0 && hitches->worst[place - 1].length_ns < hitch->length_ns; place--)
        hitches->worst[place] = hitches->worst[place - 1];
    hitches->worst[place] = *hitch;
}

SELDOM_CALLED static enum hitch_step record(struct hitches *hitches, int64_t interval_ns,
                                            int64_t end_ns, enum processor processor)
{
    const bool begins = !hitches->open;

    if (begins)
        hitches->recent[hitches->count++ % HITCHES_RECENT] =
            (struct hitch){.start_ns = MAX(end_ns - interval_ns, 0), .first_end_ns = end_ns};
    struct hitch *hitch = &hitches->recent[(hitches->count - 1) % HITCHES_RECENT];
    if (hitch->slow_processor == PROCESSOR_UNKNOWN ||
        (processor != PROCESSOR_UNKNOWN && interval_ns > hitch->length_ns))
        hitch->slow_processor = processor;
    hitch->end_ns = end_ns;
    hitch->length_ns += interval_ns;
    hitch->frames++;
    hitches->frames++;
    hitches->total_ns += interval_ns;
    if (hitch->cause.kind != CAUSE_NOT_PROBED)
        hitches->causes[hitch->cause.kind].total_ns += interval_ns;
    rank(hitches, hitch);
    if (hitches->keeps_all) {
        hitches->all =
            memory_grow(hitches->all, hitches->count - 1, &hitches->all_capacity, sizeof *hitch);
        hitches->all[hitches->count - 1] = *hitch;
    }
    return begins ? HITCH_BEGINS : HITCH_GOES_ON;
}

enum hitch_step hitches_add(struct hitches *hitches, int64_t interval_ns, int64_t end_ns,
                            const struct busy_growth *growth)
{
    /* The baseline is sum / n; both sides of each test are multiplied by n. */
    const bool is_opening = hitches->seen < BASELINE_LEAST_FRAMES;
    const int64_t n = is_opening ? 1 : (int64_t)MIN(hitches->seen, HITCH_BASELINE_FRAMES);
    const int64_t sum_ns = is_opening ? hitches->opening_ns : hitches->baseline_sum_ns;
    enum hitch_step step = HITCH_NONE;

    if (sum_ns > 0 && (interval_ns + hitches->carried_ns) * n * 10 < sum_ns) {
        hitches->carried_ns += interval_ns;
        return HITCH_NONE;
    }
    interval_ns += hitches->carried_ns;
    hitches->carried_ns = 0;
    if (sum_ns > 0 && interval_ns * n * 2 > sum_ns * 5 &&
        (interval_ns - LEAST_EXCESS_NS) * n >= sum_ns) {
        step = record(hitches, interval_ns, end_ns,
                      slow_processor_of(growth, ns_to_ms(interval_ns - sum_ns / n)));
        interval_ns = sum_ns * 5 / (2 * n);
    }
    hitches->open = step != HITCH_NONE;
    int64_t *oldest_ns = &hitches->baseline_ns[hitches->seen++ % HITCH_BASELINE_FRAMES];
    hitches->baseline_sum_ns += interval_ns - *oldest_ns;
    *oldest_ns = interval_ns;
    return step;
}

static size_t age_at(const struct hitches *hitches, int64_t at_ns)
{
    const struct hitch *hitch = NULL;
    size_t age = 0;

    while ((hitch = hitches_recent(hitches, age)) != NULL && hitch->start_ns >= at_ns)
        age++;
    return hitch != NULL && at_ns <= hitch->end_ns ? age : HITCHES_RECENT;
}

const struct hitch *hitches_at(const struct hitches *hitches, int64_t at_ns)
{
    return hitches_recent(hitches, age_at(hitches, at_ns));
}

void hitches_set_cause(struct hitches *hitches, const struct cause *cause, int64_t frame_ns,
                       int64_t end_ns)
{
    /* The middle of the frame, since times are rounded on the way and series end a little apart. */
    const size_t age = age_at(hitches, end_ns - frame_ns / 2);

    if (age == HITCHES_RECENT || cause->kind == CAUSE_NOT_PROBED)
        return;

    const uint64_t number = hitches->count - 1 - age;
    struct hitch *hitch = &hitches->recent[number % HITCHES_RECENT];
    if (hitch->cause.kind != CAUSE_NOT_PROBED)
        return;
    hitch->cause = *cause;
    cause_tally_add(&hitches->causes[cause->kind], cause->name, hitch->length_ns);
    if (hitches->keeps_all)
        hitches->all[number] = *hitch;
    for (struct hitch *worst = hitches->worst; worst < hitches->worst + HITCHES_WORST; worst++)
        if (worst->frames > 0 && worst->start_ns == hitch->start_ns)
            *worst = *hitch;
}

uint64_t hitches_not_probed(const struct hitches *hitches)
{
    uint64_t count = hitches->count;

    for (enum cause_kind kind = CAUSE_FIRST; kind < CAUSE_COUNT; kind++)
        count -= hitches->causes[kind].count;
    return count;
}

void hitches_restart(struct hitches *hitches, const struct hitches *before, int64_t opening_ns)
{
    struct hitches restarted = before != NULL ? *before : (struct hitches){0};

    memset(restarted.baseline_ns, 0, sizeof restarted.baseline_ns);
    restarted.baseline_sum_ns = restarted.carried_ns = 0;
    restarted.seen = 0;
    restarted.open = false;
    restarted.opening_ns = opening_ns;
    restarted.keeps_all = hitches->keeps_all;
    restarted.all = hitches->all;
    restarted.all_capacity = hitches->all_capacity;
    *hitches = restarted;
}

/* Add each burst of tiny intervals to the long one after it. False if they make no such pattern. */
static bool join_bursts(const int64_t *intervals_ns, size_t count, double tiny_ns,
                        double *joined_ns, size_t *joined)
{
    size_t bursts = 0, run = 0;
    double carried_ns = 0;

    *joined = 0;
    for (size_t i = 0; i < count && run <= BURST_MOST_FRAMES; i++) {
        carried_ns += (double)intervals_ns[i];
        if ((double)intervals_ns[i] < tiny_ns) {
            run++;
            continue;
        }
        bursts += run > 0;
        joined_ns[(*joined)++] = carried_ns;
        carried_ns = 0;
        run = 0;
    }
    return run <= BURST_MOST_FRAMES && bursts >= LEAST_BURSTS && 2 * bursts >= *joined;
}

int64_t hitches_opening_ns(const int64_t *intervals_ns, size_t count)
{
    double sorted_ns[HITCH_BASELINE_FRAMES], joined_ns[HITCH_BASELINE_FRAMES];
    size_t joined = 0;

    ASSERT(count <= HITCH_BASELINE_FRAMES);
    if (count < OPENING_LEAST_FRAMES)
        return 0;
    for (size_t i = 0; i < count; i++)
        sorted_ns[i] = (double)intervals_ns[i];

    const double median_ns = median_of(sorted_ns, count);
    /* With up to eight frames for each rendered one, the longest eighth are no part of a burst. */
    const double long_ns = sorted_ns[count - 1 - count / 9];
    return (int64_t)(join_bursts(intervals_ns, count, long_ns / 10, joined_ns, &joined)
                         ? median_of(joined_ns, joined)
                         : median_ns);
}

const struct hitch *hitches_recent(const struct hitches *hitches, size_t age)
{
    if (age >= MIN(hitches->count, HITCHES_RECENT))
        return NULL;
    return &hitches->recent[(hitches->count - 1 - age) % HITCHES_RECENT];
}

double hitches_period_s(const struct hitches *hitches)
{
    double gaps_s[PERIOD_MOST_GAPS];
    size_t count = 0;
    size_t regular = 0;

    for (; count < PERIOD_MOST_GAPS && count + 1 < hitches->count; count++) {
        const uint64_t later = hitches->count - 1 - count;
        gaps_s[count] = ns_to_s(hitches->recent[later % HITCHES_RECENT].start_ns -
                                hitches->recent[(later - 1) % HITCHES_RECENT].start_ns);
    }
    if (count < PERIOD_LEAST_GAPS)
        return NAN;
    const double period_s = median_of(gaps_s, count);
    for (size_t i = 0; i < count; i++)
        regular += fabs(gaps_s[i] - period_s) <= 0.1 * period_s;
    return regular >= PERIOD_LEAST_GAPS && regular * 4 >= count * 3 ? period_s : NAN;
}
