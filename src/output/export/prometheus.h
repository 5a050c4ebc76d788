/* A snapshot in Prometheus's text format. What is unknown is left out. */
#ifndef FRAMETAIL_OUTPUT_EXPORT_PROMETHEUS_H
#define FRAMETAIL_OUTPUT_EXPORT_PROMETHEUS_H

#include <stdio.h>

#include "core/snapshot.h"

/* `age_s` is that of the last frame, or NAN. */
void prometheus_write(FILE *out, const struct snapshot *snapshot, enum live_state state,
                      double age_s);

#endif
