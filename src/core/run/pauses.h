/* The times in which a game presented nothing between two swap chains. They are on no clock. */
#ifndef FRAMETAIL_CORE_RUN_PAUSES_H
#define FRAMETAIL_CORE_RUN_PAUSES_H

#include "core/section/account.h"

#define PAUSES_PLACED 16

/* A pause is a gap if a live view would have gone stale in it. */
struct pause_total {
    double longest_ms, gap_s;
    uint64_t gaps;
};

/* All zeros is none. */
struct pauses {
    size_t count;
    struct placed_pause {
        int64_t at_ns; /* on the run's clock */
        double length_ms;
    } longest[PAUSES_PLACED];
    struct pause_total others; /* these count wherever they were */
};

void pauses_add(struct pauses *pauses, struct placed_pause pause);
/* With sections that the user picked, a pause that touches any other section is left out. */
struct pause_total pauses_total(const struct pauses *pauses, const struct account *picked_or_null);

#endif
