#include "layer/drawing.h"

#include <stdatomic.h>

#include "layer/settings.h"

static _Atomic uint32_t open_count, openings;
USED_EACH_FRAME static _Atomic uint32_t turns; /* odd while the game presents */
static _Atomic int64_t first_opened_ns, opened_ns, began_ns, closed_ns;

struct drawing drawing_now(void)
{
    struct drawing now;

    do {
        now.turns = turns;
        /* In the opposite order to drawing_open, so that a new swap chain shows in one of them. */
        now.openings = openings;
        now.has_swap_chain = open_count > 0;
        now.first_opened_ns = first_opened_ns;
        now.opened_ns = opened_ns;
        now.began_ns = began_ns;
        now.closed_ns = closed_ns;
    } while (now.turns != turns);
    now.is_presenting = now.turns % 2 != 0;
    return now;
}

bool drawing_open(void)
{
    const int64_t at_ns = now_ns();
    const bool is_only = open_count++ == 0;

    if (is_only)
        opened_ns = at_ns;
    if (openings++ == 0)
        first_opened_ns = at_ns;
    return is_only;
}

bool drawing_close(void)
{
    closed_ns = now_ns();
    return --open_count == 0;
}

bool drawing_begin(int64_t at_ns)
{
    uint32_t before = turns;

    if (before % 2 != 0)
        return false;
    began_ns = at_ns;
    return atomic_compare_exchange_strong(&turns, &before, before + 1);
}

bool drawing_end(void)
{
    uint32_t before = turns;

    return before % 2 != 0 && atomic_compare_exchange_strong(&turns, &before, before + 1);
}

void drawing_forget(void)
{
    open_count = 0;
    openings = 0;
    turns = 0;
}
