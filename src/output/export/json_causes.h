/* Hitches, their causes and the loads of threads as JSON. */
#ifndef FRAMETAIL_OUTPUT_EXPORT_JSON_CAUSES_H
#define FRAMETAIL_OUTPUT_EXPORT_JSON_CAUSES_H

#include <jansson.h>

#include "core/snapshot.h"

/* An array of so many, or up to the first that has no frames. */
json_t *to_json_hitches(const struct hitch *hitches, size_t count);
/* Only the kinds that have hitches. */
json_t *to_json_causes(const struct hitches *hitches);
/* The mean loads over the run; null without samples. */
json_t *to_json_threads(const struct snapshot *snapshot);
json_t *to_json_limiting_thread(const struct thread_signal *threads);

#endif
