/* Reading many logs on all cores, and handing them over in their order. */
#ifndef FRAMETAIL_BATCH_LOG_QUEUE_H
#define FRAMETAIL_BATCH_LOG_QUEUE_H

#include "batch/log_reading.h"
#include "core/gate/gate_sink.h"

struct log_queue_options {
    struct log_options log;
    enum splitting splitting;
    bool has_gate;
};

struct log_queue;

/* The paths must outlive it. */
struct log_queue *log_queue_start(const struct strings *paths, struct log_queue_options options);

/* As log_read, for the next of the paths. */
enum load_state log_queue_next(struct log_queue *queue, struct run_list *runs, struct error *error);

/* What a gate needs to know of the log last handed over. It lasts until the next is asked for. */
struct gate_sink *log_queue_gate_sink(const struct log_queue *queue);

/* Logs that have not been asked for are abandoned. */
void log_queue_end(struct log_queue *queue);

#endif
