/* Reading many logs on all cores, and handing them over in their order. */
#ifndef FRAMETAIL_BATCH_LOG_QUEUE_H
#define FRAMETAIL_BATCH_LOG_QUEUE_H

#include "batch/log_reading.h"

struct log_queue_options {
    struct log_options log;
    enum splitting splitting;
};

struct log_queue;

/* The paths must outlive it. */
struct log_queue *log_queue_start(const struct strings *paths, struct log_queue_options options);

/* As log_read, for the next of the paths. */
enum load_state log_queue_next(struct log_queue *queue, struct run_list *runs, struct error *error);

/* Logs that have not been asked for are abandoned. */
void log_queue_end(struct log_queue *queue);

#endif
