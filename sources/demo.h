/* A made-up game, as PresentMon's capture application would log it. */
#ifndef FRAMETAIL_SOURCES_DEMO_H
#define FRAMETAIL_SOURCES_DEMO_H

#include "core/cause/load.h"

#define SIMULATION_LINE_SIZE 400

extern const char simulation_header[];

/* All zeros is the start of the game, which plays the same way every time. */
struct simulation {
    struct random random;
    double time_ms;
    double gpu_work_ms, cpu_work_ms;
    double next_hitch_ms;
    double lateness_ms;
    double gpu_load, warmth_c;
    double cpu_share; /* of the time that its busiest thread works */
    bool is_capped;
    unsigned hitches;
    struct cause_report hitch; /* of the latest frame; CAUSE_NOT_PROBED if that was no hitch */
};

/* Write the next frame's row, and return its length. */
size_t simulation_next(struct simulation *game, char line[SIMULATION_LINE_SIZE]);

#endif
