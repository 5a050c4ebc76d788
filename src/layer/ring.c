#include "layer/ring.h"

#include <stdatomic.h>

#define RARE_RECORDS 32

_Static_assert((RING_RECORDS & (RING_RECORDS - 1)) == 0, "places wrap around at 2^32");

static struct {
    _Atomic uint32_t place_after; /* the place + 1, once it is filled */
    struct record record;
} cells[RING_RECORDS];

USED_EACH_FRAME static _Atomic uint32_t reserved, taken;
/* Presents in the high half, and other lines in the low half. */
USED_EACH_FRAME static _Atomic uint64_t unplaced_losses;

static struct record record_of_losses(uint64_t losses)
{
    return (struct record){.kind = RECORD_DROPPED, .dropped = {losses >> 32, losses & UINT32_MAX}};
}

bool ring_reserve(uint32_t count, bool is_rare, uint32_t *first_place)
{
    const uint32_t room = is_rare ? RING_RECORDS : RING_RECORDS - RARE_RECORDS;
    const bool has_losses = unplaced_losses != 0;
    uint32_t place;

    if (count >= room)
        return false;
    count += has_losses;
    do {
        const uint32_t oldest = taken;

        place = reserved;
        if (place - oldest > room - count)
            return false;
    } while (!atomic_compare_exchange_weak(&reserved, &place, place + count));
    if (has_losses) {
        const struct record record = record_of_losses(atomic_exchange(&unplaced_losses, 0));

        ring_fill(place++, &record);
    }
    *first_place = place;
    return true;
}

void ring_fill(uint32_t place, const struct record *record)
{
    cells[place % RING_RECORDS].record = *record;
    atomic_store_explicit(&cells[place % RING_RECORDS].place_after, place + 1,
                          memory_order_release);
}

void ring_lose(uint32_t presents, uint32_t other_lines)
{
    unplaced_losses += (uint64_t)presents << 32 | other_lines;
}

bool ring_is_half_full(void)
{
    const uint32_t oldest = taken;

    return reserved - oldest >= RING_RECORDS / 2;
}

void ring_touch(void)
{
    for (uint32_t i = 0; i < RING_RECORDS; i++) {
        uint32_t unfilled = 0;

        atomic_compare_exchange_strong(&cells[i].place_after, &unfilled, 0);
    }
}

bool ring_take(struct record *record)
{
    const uint32_t place = taken;

    if (cells[place % RING_RECORDS].place_after == place + 1) {
        *record = cells[place % RING_RECORDS].record;
        atomic_store_explicit(&taken, place + 1, memory_order_release);
        return true;
    }

    /* Losses that no record has followed come after all that has been taken. */
    uint64_t losses = unplaced_losses;
    if (losses == 0 || reserved != place ||
        !atomic_compare_exchange_strong(&unplaced_losses, &losses, 0))
        return false;
    *record = record_of_losses(losses);
    return true;
}

void ring_forget(void)
{
    taken = reserved;
    unplaced_losses = 0;
}
