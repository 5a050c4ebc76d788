/* Sampling the threads of one process. */
#ifndef FRAMETAIL_SOURCES_PROBE_THREADS_H
#define FRAMETAIL_SOURCES_PROBE_THREADS_H

#include "core/cause/probe_sample.h"

struct threads;

/* NULL if the process's threads cannot be read. */
struct threads *threads_open(int32_t pid);
/* The log says which thread presents, by its id in the process's own PID namespace. */
void threads_name_presenter(struct threads *threads, int32_t inner_id);
/* So many rows have come in the log since the last sample. */
void threads_count_rows(struct threads *threads, uint64_t rows);
/*
 * Add what its threads did since the last call to a sample, and give its state. Open files go
 * stale when a process ends, so another that gets its PID is never taken for it.
 */
enum game_state threads_sample(struct threads *threads, struct probe_sample *sample, bool presents);
void threads_close(struct threads *threads);

#endif
