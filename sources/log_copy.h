/* A copy of a launch's log, made as it is read, for when its logger erases it. */
#ifndef FRAMETAIL_SOURCES_LOG_COPY_H
#define FRAMETAIL_SOURCES_LOG_COPY_H

#include "base/text.h"

struct log_copy;

/* It goes on with a copy that another process has left unfinished. */
struct log_copy *log_copy_open(const char *log_path);
/* Whether the log still has all that the copy has. */
bool log_copy_fits_log(const struct log_copy *copy);
/* Take the bytes that the log has at an offset. Those that the copy has already are passed over. */
void log_copy_add(struct log_copy *copy, int64_t offset, struct span bytes);
/* The log starts afresh, so the copy becomes a log of the launch. False if it lacks some bytes. */
bool log_copy_keep(struct log_copy *copy);
/* The launch is over. The copy is removed, unless it has what the log has lost. False if some bytes
 * are in neither. */
bool log_copy_finish(struct log_copy *copy);
/* An unfinished copy stays for the next process. It may be NULL. */
void log_copy_close(struct log_copy *copy);

#endif
