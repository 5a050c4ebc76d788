/* The dates that runs carry in their notes and names. Each is in seconds since 1970, or 0 for none.
 */
#ifndef FRAMETAIL_SOURCES_DATES_H
#define FRAMETAIL_SOURCES_DATES_H

#include "core/snapshot.h"

/* As the clock on the wall read: a date that starts here, year first, with or without marks in its
 * time of day. */
int64_t date_wall_s(const char *text);
/* The last such date in a name. */
int64_t date_wall_in_name_s(const char *name);

/* In the rest, a date that names no time zone is in the local one. */

/* ISO 8601, in which the seconds or the whole time may be left out. */
int64_t date_of_note_s(const char *text);
/* That in the last name of a path, or failing that a day such as 2026-03-01. */
int64_t date_of_name_s(const char *path);
/* When a run was recorded. A file's own date tells only when it was copied, and is not used. */
int64_t date_of_run_s(const struct snapshot *snapshot, const char *path);

#endif
