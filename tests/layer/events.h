/* The scripted game's hitches and background compiles, and the truth about them. */
#ifndef FRAMETAIL_TESTS_LAYER_EVENTS_H
#define FRAMETAIL_TESTS_LAYER_EVENTS_H

#include <stdio.h>

#include "graphics.h"

void events_start(const struct device *device, FILE *truth);
/* Before a frame is drawn. The frames count from 0, and the first has no event. */
void events_run(unsigned frame, double first_present_ms);
/* Wait for the worker, and end it. */
void events_stop(void);

#endif
