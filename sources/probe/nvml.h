/*
 * The sensors of an NVIDIA card, from its driver's library. A call there can hang, so all are made
 * on one thread of their own, which the whole program shares.
 */
#ifndef FRAMETAIL_SOURCES_PROBE_NVML_H
#define FRAMETAIL_SOURCES_PROBE_NVML_H

#include "core/frame.h"

#define NVML_NO_CARD (-1)

/* Card N, which is /dev/nvidiaN. On Windows, the card on which a process draws. */
struct nvml_target {
    int32_t card, pid;
};

#define NVML_NO_TARGET ((struct nvml_target){NVML_NO_CARD, 0})

/* Have a card read once a second. NVML_NO_TARGET lets go of it. It never waits. */
void nvml_follow(struct nvml_target target, int64_t now_ns);
/* Add that card's readings and limit flags, if there are fresh ones. */
void nvml_add_readings(int64_t now_ns, struct frame *readings);
/* End the thread. One that is stuck is left behind after a moment, and no other is started. */
void nvml_finish(void);

#endif
