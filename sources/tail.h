/* Following one file as it appears, grows, is truncated, or is replaced. */
#ifndef FRAMETAIL_SOURCES_TAIL_H
#define FRAMETAIL_SOURCES_TAIL_H

#include "sources/source.h"
#include "sources/twin.h"

#define ANCHOR_BYTES 256

/* A lone file's next log takes the place of the last. In a folder each log is a stream apart. */
enum tail_place { TAIL_ALONE, TAIL_IN_FOLDER };

struct tail {
    char path[PATH_SIZE];
    int fd; /* -1 while it rests */
    enum tail_place place;
    size_t log;         /* in a folder: its place in the source's logs, once it has a decoder */
    int64_t written_ns; /* as the source's, for this file alone */
    struct file_status seen;
    int64_t offset;
    int64_t backlog_end;
    struct decoder *decoder; /* NULL until the file has something in it */
    /* The last bytes read. While the file still has them there, it is still the same log. */
    char anchor[ANCHOR_BYTES];
    size_t anchor_length;
    int64_t shrunk_ns;      /* when it was found shorter than what has been read; else 0 */
    bool shrunk_has_frames; /* of a new log, which wait until it is known to be one */
    int64_t grew_ns;
    int64_t intact_ns;     /* when it was last seen to hold what has been read; 0 after a rest */
    struct log_copy *copy; /* NULL unless the source keeps erased logs */
    int64_t until_bytes;   /* where its turn ends, while a launch's past is read */
    char program[NAME_SIZE];
    struct twin twin;
    /* The bytes before `offset` that wait for the layer's word, safe from an erasure. */
    char *held;
    size_t held_bytes, held_capacity;
    int64_t marker_due_ns; /* until when a new log waits for a marker */
    /* A twin's offsets at two moments. The layer has had time to speak of the earlier one. */
    int64_t settled_bytes, settling_bytes, settling_ns;
    bool has_second_writer;
};

/* `old_bytes` is how much of the file is known to be older than the source. NULL on failure. */
struct tail *tail_open(struct source *source, const char *path, int64_t old_bytes,
                       enum tail_place place);

/* False, with the source's error set, when the file has proved unusable. */
bool tail_read(struct tail *tail, struct source *source, struct read_progress *progress);

/* The same for a file that gets no more time to make sense. */
bool tail_finish(struct tail *tail, struct source *source);

/* Whether the file has bytes that have not been decoded. */
bool tail_is_behind(const struct tail *tail);

/* Give up the descriptor. The next read takes one again, and goes on where this left off. */
void tail_rest(struct tail *tail);

/* Whether a file's date is later than the present, and so says nothing of its age. */
bool tail_date_is_ahead(int64_t date_ns);

/* Whether a file's date is from before the source was opened. */
bool tail_date_is_old(const struct source *source, int64_t date_ns);

void tail_close(struct tail *tail);

#endif
