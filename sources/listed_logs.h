/* The transport that follows the logs that are named to it, one by one. */
#ifndef FRAMETAIL_SOURCES_LISTED_LOGS_H
#define FRAMETAIL_SOURCES_LISTED_LOGS_H

#include "sources/source.h"

extern const struct transport transport_listed;

/* Follow a log from its start. The source fails if it cannot be read. */
void listed_logs_add(struct source *source, const char *path);
/* Let go of a log that will not grow again. False, and it stays, until all of it has been read. */
bool listed_logs_end(struct source *source, const char *path);

#endif
