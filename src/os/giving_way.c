#include "os/giving_way.h"

#include "os/clock.h"
#include "os/debug_log.h"
#include "os/proc.h"
#include "os/system.h"

/* A game that rests for a fifth of each frame leaves 0.4 of two cores idle, and loses as much as
 * one that never rests. With a whole core to spare it loses nothing. */
#define IDLE_CORES_LEAST 0.5
#define PIECE_NS (40 * NS_PER_US)
#define REST_NS (4 * NS_PER_MS)

static bool is_full, is_hurried;
static int64_t rested_at_ns; /* by the thread's own time */

void giving_way_set_load(double load_pct)
{
    static size_t cores;
    const bool was_full = is_full;

    if (cores == 0)
        cores = system_cores();
    is_full = (1 - load_pct / 100) * (double)cores < IDLE_CORES_LEAST;
    if (is_full != was_full)
        debug_log("giving way: %s", is_full ? "the machine is full" : "no longer");
}

bool giving_way_is_on(void)
{
    return is_full;
}

void giving_way_set_hurried(bool user_waits)
{
    is_hurried = user_waits;
}

/* Windows counts a thread's time, and sleeps, only in steps of 16 ms. */
void give_way(void)
{
    if (!is_full || is_hurried || !proc_exists() || clock_thread_ns() - rested_at_ns < PIECE_NS)
        return;
    clock_sleep(REST_NS);
    rested_at_ns = clock_thread_ns();
}
