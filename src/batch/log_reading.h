/* Reading recorded logs whole, on all cores, with their progress on a terminal. */
#ifndef FRAMETAIL_BATCH_LOG_READING_H
#define FRAMETAIL_BATCH_LOG_READING_H

#include "core/loaded_run.h"
#include "history/log_figures.h"

enum splitting { RUNS_JOINED, RUNS_APART };

/* Send all of a log to a sink. Never LOAD_GOING. */
enum load_state log_load(const char *path, struct column_choice column, struct sink sink,
                         struct error *error);

/* Add a log's runs to a list: none unless all have figures. */
enum load_state log_read(const char *path, const struct log_options *options,
                         struct loaded_runs *runs, struct error *error);

/* Reads many logs ahead, and hands them over in their order. */
struct log_queue;

/* The paths must outlive it. */
struct log_queue *log_queue_start(const struct strings *paths, const struct log_options *options,
                                  enum splitting splitting);
/* As log_read, for the next of the paths. */
enum load_state log_queue_next(struct log_queue *queue, struct loaded_runs *runs,
                               struct error *error);
/* Logs that have not been asked for are abandoned. */
void log_queue_end(struct log_queue *queue);

#endif
