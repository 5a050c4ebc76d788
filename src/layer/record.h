/*
 * What the game's threads hand to the writer. A record carries the names that it mentions, so the
 * writer can repeat a name whose line was lost.
 */
#ifndef FRAMETAIL_LAYER_RECORD_H
#define FRAMETAIL_LAYER_RECORD_H

#include <stdint.h>

#define THREAD_NAME_SIZE 16
#define GPU_NAME_SIZE 256

struct thread_label {
    int32_t id;
    char name[THREAD_NAME_SIZE];
};

/* Never freed or changed, since a record may outlive its device. */
struct gpu_label {
    char device[GPU_NAME_SIZE];
    char driver[2 * GPU_NAME_SIZE];
    struct gpu_label *next;
};

struct swap_chain_label {
    uint32_t number;   /* carried on when a swap chain is replaced */
    uint32_t creation; /* differs for each one created, from 1 */
    uint32_t width, height;
    const char *present_mode;    /* a mode always has the same pointer */
    const struct gpu_label *gpu; /* may be NULL */
};

struct present_record {
    int64_t at_ns, gpu_ns;
    struct swap_chain_label swap_chain;
};

struct work_record {
    uint32_t pipelines, shaders, submits;
    int64_t creating_ns, allocating_ns, quiet_ns;
};

struct losses {
    uint64_t presents, other_lines;
};

enum record_kind { RECORD_PRESENT, RECORD_WORK, RECORD_DROPPED, RECORD_ENDED };

struct record {
    enum record_kind kind;
    struct thread_label thread; /* of a present or of work */
    union {
        struct present_record present;
        struct work_record work;
        struct losses dropped;
        int64_t ended_ns;
    };
};

#endif
