#include "core/cause/disturbance.h"

#include "base/text.h"

#define STARVED_SHARE 0.01 /* of the run, in hitches */
#define WAITING_SHARE 0.15
#define OTHER_SHARE 0.30

/* These work for the game, and would be there in any run. */
static bool is_in_the_way(const char *name)
{
    static const char *const serving[] = {"Xorg",        "Xvfb", "Xwayland", "gamescope",
                                          "gnome-shell", "kwin", "mangoapp", "frametail"};

    for (size_t i = 0; name != NULL && i < COUNT_OF(serving); i++)
        if (span_starts_with(span_of(name), serving[i]))
            return false;
    return name != NULL;
}

const char *disturbance_culprit(const struct snapshot *snapshot)
{
    const struct load_history *loads = snapshot->loads;
    uint64_t named = 0;

    if (loads == NULL || loads->counted == 0 || !snapshot_has_intervals(snapshot))
        return NULL;

    const struct cause_tally *starved = &snapshot->series->hitches.causes[CAUSE_STARVED];
    const char *name = cause_tally_name(starved, &named);
    if (is_in_the_way(name) && ns_to_s(starved->total_ns) >= STARVED_SHARE * snapshot->duration_s)
        return name;
    if (load_history_share(loads, loads->threads[0].wait_pct) < WAITING_SHARE)
        return NULL;
    for (const struct task_total *other = loads->others; other < loads->others + LOAD_NAMES_KEPT;
         other++)
        if (load_history_share(loads, other->run_pct) >= OTHER_SHARE && is_in_the_way(other->name))
            return other->name;
    return NULL;
}
