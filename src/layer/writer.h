/* The layer's one thread, which does all of its I/O. Before it has started, the rest do nothing. */
#ifndef FRAMETAIL_LAYER_WRITER_H
#define FRAMETAIL_LAYER_WRITER_H

#include <stdint.h>

#include "layer/each_frame.h"

/* Call it when the library is loaded. */
void writer_set_up(void);
/* Start the thread, or wake it. A start that fails is tried again a second later at the soonest. */
void writer_start(int64_t at_ns);
/* Call it after a present. It starts the thread, or wakes it if the ring is filling. */
RUNS_EACH_FRAME void writer_note_present(int64_t at_ns);
/* Have the ring written now, without waiting for that. */
void writer_wake(void);
/* The same, but wait for it, for a short time at most. */
void writer_flush(void);
/* Flush, and end the log. */
void writer_exit(void);
/* In the child of a fork, which has no such thread and gets a log of its own if it presents. */
void writer_forget(void);

#endif
