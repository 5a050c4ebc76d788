/* A launch's record of itself: its name, its place among launches, and which files are its own. */
#ifndef FRAMETAIL_SOURCES_LAUNCH_RECORD_H
#define FRAMETAIL_SOURCES_LAUNCH_RECORD_H

#include "core/metadata.h"

/* Hidden, so that no reader of folders takes one for a log. */
#define LAUNCH_JOURNAL_NAME ".journal"
#define LAUNCH_RECORD_NAME ".launch"
#define LAUNCH_LOGS_NAME ".logs"
#define LAUNCH_CHOICES_NAME ".sections"
/* Hidden files whose names start so hold frames that the launch has saved from its logger. */
#define LAUNCH_KEPT_PREFIX ".kept-"

/* Times are seconds since 1970, and 0 where they are not known. */
struct launch_record {
    const char *folder;
    char *text; /* NULL for a launch without a record, of which its journal tells what it can */
    int64_t place_s; /* a later launch has a greater one */
    int64_t started_s;
    int64_t local_start_s; /* as the clock on the wall read, which is how logs are named */
    bool is_closed;        /* it lists the launch's files */
    bool is_removed;       /* the launch is gone, and the files that remain are the user's */
    bool is_renamed;       /* by the user */
};

/* Whose a file in a launch's folder is. One that is in doubt is read, and never removed. */
enum file_claim { CLAIM_USERS, CLAIM_IN_DOUBT, CLAIM_OWN };

/* Write the record of a new launch. After a failure, errno says why. */
bool launch_record_begin(const char *folder, int64_t started_s, int64_t place_s);
/* The launch has ended: add the names of the files that it has by now. Only the first call counts.
 */
void launch_record_close(const char *folder);
/* Replace the record with one that claims no file, so that those which remain stay the user's. */
void launch_record_disown(const char *folder);

/* The folder's name must outlive the record. */
struct launch_record launch_record_read(const char *folder);
void launch_record_free(struct launch_record *record);
enum file_claim launch_record_claim(const struct launch_record *record, const char *name);

/* Whether a file of this name in the folder is, or may be, a part of the launch. */
bool launch_record_owns(const char *folder, const char *name);
/* Whether a file is a recording, which is the user's whatever it is called. */
bool launch_file_is_recording(const char *file);
/* Whether a name is that of a hidden file that frametail keeps in a launch's folder. */
bool launch_record_is_side_file(const char *name);

#endif
