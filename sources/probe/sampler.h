/* Takes whole samples of one game: its threads, the other processes and the machine. Linux
 * has sampler.c, and Windows sampler_windows.c. */
#ifndef FRAMETAIL_SOURCES_PROBE_SAMPLER_H
#define FRAMETAIL_SOURCES_PROBE_SAMPLER_H

#include "core/cause/probe_sample.h"

struct sampler;

struct process_identity {
    char name[NAME_SIZE];
    int64_t started; /* tells it from a later process with that PID */
};

/* False if the process is hidden or has ended. */
bool sampler_identify(int32_t pid, struct process_identity *identity);

/* NULL if the process cannot be seen. */
struct sampler *sampler_open(int32_t pid, int64_t now_ns);
/* The log says which thread presents, by its id in the game's own PID namespace. */
void sampler_name_presenter(struct sampler *sampler, int32_t inner_id);
/* So many rows have come in the game's log since the last sample. */
void sampler_take(struct sampler *sampler, int64_t now_ns, uint64_t rows,
                  struct probe_sample *sample);
/* How far apart samples must be, to keep their cost down. */
int64_t sampler_spacing_ns(const struct sampler *sampler);
void sampler_close(struct sampler *sampler);

#endif
