/* Reading a recorded log, or all the logs of a launch, from start to end. */
#ifndef FRAMETAIL_SOURCES_LOADER_H
#define FRAMETAIL_SOURCES_LOADER_H

#include "os/file.h"
#include "sources/decode/decoder.h"
#include "sources/launch_logs.h"

enum load_state { LOAD_GOING, LOAD_DONE, LOAD_FAILED, LOAD_FOUND_SUMMARY };

/* It must not be moved while it is open. */
struct loader {
    const char *path; /* "-" for standard input */
    struct column_choice column;
    struct sink sink;
    struct launch_logs files; /* the path itself, unless it is a launch */
    struct loaded_log *logs;  /* one for each of those */
    struct log_turn turn;
    size_t ended; /* how many are done with */
    bool is_launch, has_frames;
    uint64_t read_bytes;
    uint64_t step_bytes; /* unpacked; 0 for a few megabytes; it may be set after opening */
};

/* The path may be a launch's folder. Errors name the file.
 * A loader that failed to open needs no closing. */
bool loader_open(struct loader *loader, const char *path, struct column_choice column,
                 struct sink sink, struct error *error);

/* Read one step. It waits only briefly for a pipe. */
enum load_state loader_step(struct loader *loader, struct error *error);

/* From 0 to 1; NAN for a pipe. */
double loader_progress(const struct loader *loader);

void loader_close(struct loader *loader);

/* Show a decoder the end of the file that it is about to read. */
void loader_preview_ending(struct decoder *decoder, int fd);

enum sniff { SNIFF_LOG, SNIFF_TOO_EARLY, SNIFF_NOT_A_LOG };

/* Judge a file by its start. For SNIFF_NOT_A_LOG the error says why. */
enum sniff loader_sniff(const char *path, struct column_choice column, struct error *error);
/*
 * Whether a file that was found in a folder is to be read. A folder may hold notes beside its logs.
 * Only a CSV, JSON or .FrameTime file must prove to be one, and so must a link of such a name that
 * leads nowhere.
 */
bool loader_may_be_log(const char *path, struct column_choice column);
/* Whether it is what "gzip --keep" leaves beside a log, and so no run of its own. */
bool loader_is_packed_copy(const char *path);

/* How to speak of a path in a message. */
const char *path_label(const char *path);

/* Whether a name, in which "-" stands for a standard file, leads to the same file as a path. */
bool path_is_file(const char *name, enum standard_file standard, const char *path);
/* Word a failure of open or stat, going by errno. Always false. */
bool path_error(struct error *error, const char *path);

#endif
