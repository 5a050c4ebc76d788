/* Takes whole samples of one game: its threads, the other processes and the machine. */
#ifndef FRAMETAIL_SOURCES_PROBE_SAMPLER_H
#define FRAMETAIL_SOURCES_PROBE_SAMPLER_H

#include "core/cause/probe_sample.h"

struct sampler;

/* NULL if the process cannot be seen. */
struct sampler *sampler_open(int32_t pid, int64_t now_ns);
/* The log says which thread presents, by its id in the game's own PID namespace. */
void sampler_name_presenter(struct sampler *sampler, int32_t inner_id);
/* So many rows have come in the game's log since the last sample. */
void sampler_take(struct sampler *sampler, int64_t now_ns, uint64_t rows,
                  struct probe_sample *sample);
void sampler_close(struct sampler *sampler);

#endif
