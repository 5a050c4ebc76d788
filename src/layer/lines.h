/* Records as the lines of the log, in batches. Only the writer's thread uses it. */
#ifndef FRAMETAIL_LAYER_LINES_H
#define FRAMETAIL_LAYER_LINES_H

#include "layer/record.h"

void lines_add(const struct record *record);
/* Append the batch to the log. If that fails, its lines are counted as dropped. */
void lines_write(void);
/* Write the last lines, for which a full disk still has room. */
void lines_end(int64_t exited_ns);
/* In the child of a fork. */
void lines_forget(void);

#endif
