/* What only a recording or a live session adds to a log's JSON. */
#ifndef FRAMETAIL_OUTPUT_EXPORT_JSON_RECORDING_H
#define FRAMETAIL_OUTPUT_EXPORT_JSON_RECORDING_H

#include "core/snapshot.h"
#include "output/export/json_value.h"

/* Set "marks" and "recorded_with". */
void json_add_recording(json_t *log, const struct snapshot *snapshot);

#endif
