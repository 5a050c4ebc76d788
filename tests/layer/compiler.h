/* Real pipelines for the scripted game to create, each from a shader that is new to the driver. */
#ifndef FRAMETAIL_TESTS_LAYER_COMPILER_H
#define FRAMETAIL_TESTS_LAYER_COMPILER_H

#include "graphics.h"

/* Each pipeline has one shader module. */
struct compiled {
    unsigned pipelines;
    double creating_ms; /* inside the calls that create */
};

/* At least one, and more until that time. Compute and graphics pipelines take turns. */
struct compiled compile_until(VkDevice device, double until_ms);

#endif
