/* What a game's threads and the machine did since the probe's previous sample. */
#ifndef FRAMETAIL_CORE_CAUSE_PROBE_SAMPLE_H
#define FRAMETAIL_CORE_CAUSE_PROBE_SAMPLE_H

#include "core/cause/load.h"

#define SAMPLE_THREADS_MAX 24
#define SAMPLE_OTHERS_MAX 4

/* It stands for the whole game, where reads and faults are not counted by thread. */
#define THREAD_ID_WHOLE (-2)

enum thread_rest { REST_UNSEEN, REST_NONE, REST_ON_TIMER, REST_ON_DISK, REST_OTHER, REST_FOR_CORE };

/* The threads that store a driver's shaders. They are not watched where the Vulkan layer is. */
enum shader_cache { CACHE_UNWATCHED, CACHE_IDLE, CACHE_AT_WORK };

/* Counts are since the previous sample. A wait is counted only when it has ended. */
struct thread_sample {
    int32_t id;
    int32_t inner_id; /* in the game's own PID namespace */
    char name[TASK_NAME_SIZE];
    int64_t run_ns, wait_ns;
    /* These three are read only for some threads, and always for the one that presents. */
    uint32_t read_kib, major_faults;
    enum thread_rest rest; /* at the moment of the sample */
    bool presents;
};

struct process_sample {
    char name[TASK_NAME_SIZE];
    int64_t run_ns;
    int64_t span_ns; /* over which that was counted, if longer than the sample's own */
};

/* Windows charges run time in whole steps, counts no waits for a core, and does not say which
 * thread presents. All zeros is a sample of Linux's. */
struct coarse_sample {
    int64_t step_ns;
    int64_t idle_ns, total_ns; /* of all cores */
};

struct probe_sample {
    int64_t at_ns, span_ns;  /* on the clock with which frames are stamped as they are read */
    int64_t log_age_ns;      /* how long before that the log was last written, or else read */
    enum game_state state;   /* at that moment; unknown when the game no longer has its log open */
    bool is_last;            /* the probing ends with it */
    bool was_woken_whole;    /* idle threads were scheduled too, as they are by a suspension */
    bool has_unwoken_thread; /* one was never scheduled, so no suspension came and went */
    enum shader_cache cache;
    /* Every thread that ran or waited, or the busiest of them, and always the one that presents. */
    struct thread_sample threads[SAMPLE_THREADS_MAX];
    size_t thread_count;
    struct process_sample others[SAMPLE_OTHERS_MAX]; /* busiest first */
    size_t other_count;
    int64_t memory_stall_ns; /* of the whole system; -1 when unknown */
    int64_t gpu_busy_ns;     /* the game's own; -1 when unknown */
    struct coarse_sample coarse;
    struct frame readings; /* the latest of the sensors; only values and limit flags count */
};

/* Keep a sample's threads sorted: the one that presents, and then the busiest. */
void probe_sample_add_thread(struct probe_sample *sample, const struct thread_sample *thread);
/* Fill in a sample's other programs. A program's processes count together. It changes the list. */
void probe_sample_keep_busiest(struct probe_sample *sample, struct process_sample *processes,
                               size_t count);

#endif
