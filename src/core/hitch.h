/* Hitches: one, a list of them, and what many add up to. */
#ifndef FRAMETAIL_CORE_HITCH_H
#define FRAMETAIL_CORE_HITCH_H

#include "core/cause/cause.h"

#define HITCHES_RECENT 100
#define HITCHES_WORST 10

enum processor { PROCESSOR_UNKNOWN, PROCESSOR_CPU, PROCESSOR_GPU };

/* In capitals for people, and in lower case for JSON and CSV. NULL for unknown. */
extern const char *const processor_names[], *const processor_keys[];

/* A hitch belongs to the section in which its longest frame ends. */
struct hitch {
    int64_t start_ns, end_ns;       /* on the run's clock */
    int64_t first_end_ns;           /* of its first frame */
    int64_t length_ns;              /* its frames added up */
    int64_t excess_ns;              /* what they took beyond the baseline */
    int64_t worst_ns, worst_end_ns; /* its longest frame */
    uint32_t frames;
    enum processor slow_processor;
    bool is_uncounted; /* it lies in a retired section that does not count */
    struct cause cause;
};

/* Oldest first. All zeros is an empty list. */
struct hitch_list {
    struct hitch *items;
    size_t count, capacity;
    size_t filed; /* the first so many have been added to the tallies of their sections */
};

/* All zeros is none. */
struct hitches {
    uint64_t count, frames;
    int64_t total_ns, excess_ns;
    struct hitch worst[HITCHES_WORST];      /* longest first */
    struct cause_tally causes[CAUSE_COUNT]; /* none for those that were not probed */
};

/* Returns the list's copy. */
struct hitch *hitch_list_add(struct hitch_list *list, const struct hitch *hitch);
/* The latest hitch for age 0, the one before it for 1, and so on; NULL past the first. */
const struct hitch *hitch_list_recent(const struct hitch_list *list, size_t age);
/* The index of the first hitch whose longest frame ends after a moment. */
size_t hitch_list_find(const struct hitch_list *list, int64_t after_ns);
/* The hitch that a moment lies in, or NULL. */
struct hitch *hitch_list_at(const struct hitch_list *list, int64_t at_ns);
/* The period at which the latest hitches recur; NAN when they keep none. */
double hitch_list_period_s(const struct hitch_list *list);

void hitches_add(struct hitches *hitches, const struct hitch *hitch);
void hitches_merge(struct hitches *hitches, const struct hitches *more);
/* How many have no cause. */
uint64_t hitches_not_probed(const struct hitches *hitches);

#endif
