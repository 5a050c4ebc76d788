/* The bottleneck rule: what limited one short stretch of frames, and on what evidence. */
#ifndef FRAMETAIL_CORE_LIMIT_VERDICT_H
#define FRAMETAIL_CORE_LIMIT_VERDICT_H

#include "core/limit/signals.h"

enum verdict {
    VERDICT_UNKNOWN,
    VERDICT_GPU,
    VERDICT_CPU,
    VERDICT_CAPPED,
    VERDICT_MIXED,
    VERDICT_COUNT
};

/* How an output with colours is to set a verdict off. */
enum tone { TONE_MUTED, TONE_NEUTRAL, TONE_ACCENT, TONE_GOOD, TONE_WARN, TONE_COUNT };

struct verdict_info {
    const char *key;   /* in JSON, CSV and Prometheus */
    const char *label; /* one word, for tables */
    const char *phrase, *shorter, *shortest;
    /* What stands for `phrase` and `shorter` when the rate is steady, or NULL for no change. */
    const char *steady_phrase, *steady_shorter;
    char banner[4];
    const char *advice; /* at most 28 characters */
    enum tone tone;
    bool hides_gpu; /* a faster GPU would not show in the rate */
};

extern const struct verdict_info verdict_info[VERDICT_COUNT];

/* The lines of the rule. The first that holds for a stretch gives its verdict. */
enum reason {
    REASON_TOO_FEW_FRAMES,
    REASON_HELD_GPU_FULL,
    REASON_HELD_THREAD_FULL,
    REASON_HELD_SPINNING,
    REASON_HELD,
    REASON_SOFTWARE,
    REASON_SAMPLED_AND_GPU,
    REASON_SAMPLED_STARVED,
    REASON_SAMPLED_FULL,
    REASON_SAMPLED_ASLEEP,

    REASON_THREAD_AND_GPU,
    REASON_THREAD,
    REASON_GPU_OVER_THREAD,
    REASON_GPU_SHARED,
    REASON_NEITHER_BUSY,
    REASON_SAMPLED_IDLE,

    REASON_GPU_DOUBTFUL,
    REASON_NO_GPU_READING,
    REASON_GPU_FULL_LOAD_LOW,
    REASON_GPU_FULL,
    REASON_GPU_NEARLY_FULL,
    REASON_GPU_SPARE,
    REASON_COUNT
};

struct weighing;

struct reason_info {
    bool (*holds)(const struct weighing *weighing);
    enum verdict verdict;
    bool is_measured;   /* from a CPU thread's working time, rather than inferred */
    const char *advice; /* in place of the verdict's, or NULL */
    /* Where signals disagree: a code, and a clause that says how. Otherwise NULL. */
    const char *dissent_code, *dissent;
};

extern const struct reason_info reason_info[REASON_COUNT];

/* Whatever is unknown is NAN. */
struct evidence {
    enum verdict verdict;
    enum reason reason;
    bool gpu_from_busy_time; /* rather than from a load reading */
    bool is_gpu_doubtful;    /* the log's only GPU reading is not believable, and is not used */
    double gpu_share;
    double gpu_ceiling_fps; /* the rate that the GPU alone would allow */
    double load_share;      /* the load reading, used or not */
    double thread_share;    /* of the busiest CPU thread, as logged */
    struct thread_signal threads;
    double spread;   /* interquartile range over median */
    double rate_fps; /* the held one if capped, else the mean without the long frames */
};

struct evidence evidence_none(void);

bool evidence_is_steady(const struct evidence *evidence);

struct evidence verdict_judge(const struct signals *signals, struct hold hold);

#endif
