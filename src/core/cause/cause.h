/* What the game and the machine were doing during a hitch. */
#ifndef FRAMETAIL_CORE_CAUSE_CAUSE_H
#define FRAMETAIL_CORE_CAUSE_CAUSE_H

#include "base/base.h"

/* The kernel keeps 15 bytes of a name. Making them safe to show can lengthen them. */
#define TASK_NAME_SIZE 32
#define CAUSE_NAMES_KEPT 4

enum cause_kind {
    CAUSE_NOT_PROBED,
    CAUSE_GAME,
    CAUSE_SHADER,
    CAUSE_STARVED,
    CAUSE_DISK,
    CAUSE_MEMORY,
    CAUSE_STOPPED,
    CAUSE_GPU,
    CAUSE_WAITING,
    CAUSE_UNCLEAR,
    CAUSE_COUNT,
    CAUSE_FIRST = CAUSE_GAME
};

struct cause_info {
    const char *key;   /* in JSON, CSV, Prometheus and recordings; NULL for not probed */
    const char *label; /* for a narrow list */
    /* They follow "12 hitches" or a length. The second is followed by a name, and may be NULL. */
    const char *phrase, *before_name, *after_name;
    const char *advice; /* or NULL */
};

extern const struct cause_info cause_info[CAUSE_COUNT];

/* How much more of something there was than usual. */
enum clue {
    CLUE_RUN_MS,   /* the thread ran */
    CLUE_WAIT_MS,  /* the thread waited for a core */
    CLUE_OTHER_MS, /* the named process ran */
    CLUE_READ_KIB,
    CLUE_FAULTS,    /* major ones */
    CLUE_MEMORY_MS, /* the system stalled on memory */
    CLUE_GPU_MS,
    /* The Vulkan layer measures these three. They are all there was in the frame. */
    CLUE_PIPELINES,
    CLUE_CREATING_MS, /* pipelines and shaders */
    CLUE_ALLOCATING_MS,
    CLUE_CACHE_WRITES, /* samples in which the driver's shader cache was at work */
    CLUE_COUNT
};

/* All zeros is a hitch that was not probed. */
struct cause {
    enum cause_kind kind;
    char name[TASK_NAME_SIZE];  /* of the thread or process; may be empty */
    uint32_t clues[CLUE_COUNT]; /* 0 where there was no more than usual, or it was not measured */
};

/* Whether the Vulkan layer gave it, and not the probe. */
static inline bool cause_is_timed(const struct cause *cause)
{
    return cause->clues[CLUE_CREATING_MS] > 0 || cause->clues[CLUE_ALLOCATING_MS] > 0;
}

/* A cause on its way to the hitch that it belongs to. */
struct cause_report {
    struct cause cause;
    int64_t frame_ns; /* the length of one of the hitch's frames */
    int64_t ago_ns;   /* from that frame's end to the end of its stream's latest frame */
};

/* The hitches of one kind. */
struct cause_tally {
    uint64_t count;
    int64_t total_ns, excess_ns;
    struct {
        char name[TASK_NAME_SIZE];
        uint64_t count;
    } names[CAUSE_NAMES_KEPT];
};

void cause_tally_add(struct cause_tally *tally, const char *name, int64_t length_ns,
                     int64_t excess_ns);
void cause_tally_merge(struct cause_tally *tally, const struct cause_tally *more);
/* The name that most of its hitches have, and at least how many; NULL if none has most. */
const char *cause_tally_name(const struct cause_tally *tally, uint64_t *count);

#endif
