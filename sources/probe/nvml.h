/*
 * The sensors of an NVIDIA card, from its driver's library. A call there can hang, so all are made
 * on one thread of their own, which the whole program shares.
 */
#ifndef FRAMETAIL_SOURCES_PROBE_NVML_H
#define FRAMETAIL_SOURCES_PROBE_NVML_H

#include "core/frame.h"

#define NVML_NO_CARD (-1)

/* Have card N, which is /dev/nvidiaN, read once a second. NVML_NO_CARD lets go of it. It never
 * waits. */
void nvml_follow(int32_t card, int64_t now_ns);
/* Add that card's readings and limit flags, if there are fresh ones. */
void nvml_add_readings(int64_t now_ns, struct frame *readings);
/* End the thread. One that is stuck is left behind after a moment, and no other is started. */
void nvml_finish(void);

#endif
