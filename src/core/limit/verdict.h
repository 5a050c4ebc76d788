/* The rule: what limited one stretch of frames, and on what evidence. */
#ifndef FRAMETAIL_CORE_LIMIT_VERDICT_H
#define FRAMETAIL_CORE_LIMIT_VERDICT_H

#include "core/limit/stretch.h"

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

/* What is said beside a verdict. */
enum reason {
    REASON_TOO_FEW_FRAMES,
    REASON_NO_GPU_READING,
    REASON_GPU_DOUBTFUL,
    REASON_NEITHER_BUSY,
    REASON_THREADS_IDLE,
    REASON_CAP,
    REASON_CAP_GPU_FULL,
    REASON_CAP_THREAD_FULL,
    REASON_ASLEEP,
    REASON_GPU,
    REASON_GPU_SHARED,
    REASON_GPU_LOAD_LOW,
    REASON_SOFTWARE,
    REASON_THREAD,
    REASON_THREAD_GPU_UNKNOWN,
    REASON_THREAD_STARVED,
    REASON_GPU_SPARE,
    REASON_BOTH_FULL,
    REASON_GPU_NEARLY_FULL,
    REASON_COUNT
};

struct reason_info {
    enum verdict verdict;
    bool is_measured;   /* from a CPU thread's working time, rather than inferred */
    const char *advice; /* in place of the verdict's, or NULL */
    /* Where the readings disagree: a code, and a clause that says how. Otherwise NULL. */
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
    struct thread_shares threads;
    double spread;   /* interquartile range over median */
    double rate_fps; /* the cap's if capped, else that without the hitches */
};

/* How many stretches in a row are weighed together for a cap. */
#define VERDICT_SPAN 9

/* A stretch among its neighbours in time. */
struct neighbourhood {
    const struct stretch *stretches; /* oldest first, at most VERDICT_SPAN */
    size_t count;
    const struct stretch *own; /* the one of them that is judged */
    double given_cap_fps;      /* the user's, or 0 */
};

struct evidence evidence_none(void);
bool evidence_is_steady(const struct evidence *evidence);
bool evidence_shows_software(const struct evidence *evidence);

struct evidence verdict_judge(const struct neighbourhood *around);

#endif
