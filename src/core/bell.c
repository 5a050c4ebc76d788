#include "core/bell.h"

#define QUIET_NS (5 * NS_PER_S)
/* Until frames have gone on for this long, long ones may turn out to be a step to a slower rate. */
#define SETTLING_NS (250 * NS_PER_MS)
/* PresentMon's rows come a second late. Older ones are a log's past, which is only being read. */
#define FRESH_NS (2 * NS_PER_S)

bool bell_is_due(struct bell *bell, const struct snapshot *snapshot, int64_t now_ns)
{
    if (!snapshot_has_intervals(snapshot))
        return false;
    if (snapshot->mark_key != bell->run_key || snapshot->to_ns < bell->heard_ns)
        *bell = (struct bell){snapshot->mark_key, snapshot->to_ns, bell->quiet_until_ns};

    const struct hitch *hitch = NULL;
    for (size_t age = 0; (hitch = hitch_list_recent(snapshot->hitch_list, age)) != NULL; age++)
        if (snapshot->to_ns - hitch->end_ns >= SETTLING_NS)
            break;
    if (hitch == NULL || hitch->end_ns <= bell->heard_ns)
        return false;
    bell->heard_ns = hitch->end_ns;
    if (now_ns < bell->quiet_until_ns || snapshot->to_ns - hitch->end_ns > FRESH_NS)
        return false;
    bell->quiet_until_ns = now_ns + QUIET_NS;
    return true;
}
