/* Following the newest log on a shelf. */
#ifndef FRAMETAIL_SOURCES_FOLDER_H
#define FRAMETAIL_SOURCES_FOLDER_H

#include "sources/shelf.h"
#include "sources/source.h"

/* Make a shelf the source's state, for transport_folder's hooks to work on. It takes the shelf
 * over. */
void folder_start(struct source *source, const struct shelf *shelf, const char *waiting);

struct intake folder_read(struct source *source);
void folder_finish(struct source *source);
void folder_close(struct source *source);

#endif
