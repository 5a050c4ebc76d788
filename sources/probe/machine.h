/* The machine's load, pressure and sensors, and the game's share of the GPU. */
#ifndef FRAMETAIL_SOURCES_PROBE_MACHINE_H
#define FRAMETAIL_SOURCES_PROBE_MACHINE_H

#include "core/cause/probe_sample.h"

struct machine;

/* `root` is what stands before "/proc" and "/sys". */
struct machine *machine_open(const char *root, int32_t game_pid);
/* Fill in a sample's stalls, GPU time and readings. It is called about ten times a second. */
void machine_sample(struct machine *machine, struct probe_sample *sample);
void machine_close(struct machine *machine);

#endif
