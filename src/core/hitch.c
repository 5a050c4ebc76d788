#include "core/hitch.h"

#include <math.h>

#define PERIOD_LEAST_GAPS 4
#define PERIOD_MOST_GAPS 12

const char *const processor_names[] = {[PROCESSOR_CPU] = "CPU", [PROCESSOR_GPU] = "GPU"};
const char *const processor_keys[] = {[PROCESSOR_CPU] = "cpu", [PROCESSOR_GPU] = "gpu"};

struct hitch *hitch_list_add(struct hitch_list *list, const struct hitch *hitch)
{
    list->items = memory_grow(list->items, list->count, &list->capacity, sizeof *hitch);
    list->items[list->count] = *hitch;
    return &list->items[list->count++];
}

const struct hitch *hitch_list_recent(const struct hitch_list *list, size_t age)
{
    return age < list->count ? &list->items[list->count - 1 - age] : NULL;
}

size_t hitch_list_find(const struct hitch_list *list, int64_t after_ns)
{
    size_t low = 0, high = list->count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if (list->items[middle].worst_end_ns > after_ns)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

struct hitch *hitch_list_at(const struct hitch_list *list, int64_t at_ns)
{
    const size_t next = hitch_list_find(list, at_ns);

    if (next < list->count && list->items[next].start_ns < at_ns)
        return &list->items[next];
    return next > 0 && at_ns <= list->items[next - 1].end_ns ? &list->items[next - 1] : NULL;
}

double hitch_list_period_s(const struct hitch_list *list)
{
    double gaps_s[PERIOD_MOST_GAPS];
    size_t count = 0, regular = 0;

    for (; count < PERIOD_MOST_GAPS && count + 1 < list->count; count++) {
        const struct hitch *later = &list->items[list->count - 1 - count];

        gaps_s[count] = ns_to_s(later->start_ns - later[-1].start_ns);
    }
    if (count < PERIOD_LEAST_GAPS)
        return NAN;

    const double period_s = median_of(gaps_s, count);
    for (size_t i = 0; i < count; i++)
        regular += fabs(gaps_s[i] - period_s) <= 0.1 * period_s;
    return regular >= PERIOD_LEAST_GAPS && regular * 4 >= count * 3 ? period_s : NAN;
}

/* Of two that are equally long, the earlier is the worse, in whichever order they are added. */
static bool is_worse(const struct hitch *hitch, const struct hitch *other)
{
    if (hitch->length_ns != other->length_ns)
        return hitch->length_ns > other->length_ns;
    return hitch->start_ns < other->start_ns;
}

static void rank(struct hitches *hitches, const struct hitch *hitch)
{
    size_t place = HITCHES_WORST - 1;

    if (!is_worse(hitch, &hitches->worst[place]))
        return;
    for (; place > 0 && is_worse(hitch, &hitches->worst[place - 1]); place--)
        hitches->worst[place] = hitches->worst[place - 1];
    hitches->worst[place] = *hitch;
}

void hitches_add(struct hitches *hitches, const struct hitch *hitch)
{
    hitches->count++;
    hitches->frames += hitch->frames;
    hitches->total_ns += hitch->length_ns;
    hitches->excess_ns += hitch->excess_ns;
    rank(hitches, hitch);
    if (hitch->cause.kind != CAUSE_NOT_PROBED)
        cause_tally_add(&hitches->causes[hitch->cause.kind], hitch->cause.name, hitch->length_ns,
                        hitch->excess_ns);
}

void hitches_merge(struct hitches *hitches, const struct hitches *more)
{
    hitches->count += more->count;
    hitches->frames += more->frames;
    hitches->total_ns += more->total_ns;
    hitches->excess_ns += more->excess_ns;
    for (size_t i = 0; i < MIN(more->count, HITCHES_WORST); i++)
        rank(hitches, &more->worst[i]);
    for (enum cause_kind kind = CAUSE_FIRST; kind < CAUSE_COUNT; kind++)
        cause_tally_merge(&hitches->causes[kind], &more->causes[kind]);
}

uint64_t hitches_not_probed(const struct hitches *hitches)
{
    uint64_t count = hitches->count;

    for (enum cause_kind kind = CAUSE_FIRST; kind < CAUSE_COUNT; kind++)
        count -= hitches->causes[kind].count;
    return count;
}
