/* The context of a test, as keys and values: from the log itself, or from --note. */
#ifndef FRAMETAIL_CORE_METADATA_H
#define FRAMETAIL_CORE_METADATA_H

#include "core/sink.h"

#define NOTES_MAX 128
#define NOTE_KEY_SIZE 48
#define NOTE_TEXT_SIZE 200

/* A log begins with its game's launch if it has notes of a command and a logger, and none that it
 * is an excerpt. */
#define LOGGER_NOTE "Logger"
#define EXCERPT_NOTE "Excerpt"

#define DATE_NOTE "Date"

/* The count of an EVENT_NOTE. Recordings store these numbers. */
enum note_rank {
    NOTE_PLAIN,
    NOTE_YIELDS, /* it replaces no note that is there */
    NOTE_HOLDS,  /* only another that holds replaces it */
};

struct note {
    char key[NOTE_KEY_SIZE];
    char text[NOTE_TEXT_SIZE];
    char origin[ORIGIN_SIZE];
    bool holds;
};

struct metadata {
    struct note *items;
    size_t count, capacity;
};

/* Keep an EVENT_NOTE. When the list is full, the oldest note from a log is dropped. */
void metadata_set(struct metadata *notes, const struct log_event *event);

/* The note with this key for a stream's origin, or NULL. The user's word beats the log's. */
const struct note *metadata_find(const struct metadata *notes, const char *origin, const char *key);

/* Whether it is the user's word, which no log's replaces. */
bool note_is_users(const struct note *note);

/* Pass every note on, as an EVENT_NOTE. */
void metadata_send(const struct metadata *notes, const struct sink *sink);

struct metadata metadata_copy(const struct metadata *notes);
void metadata_free(struct metadata *notes);

/* What no log shows of a run that is not whole. Each is stored as a note, which says it in words.
 */
enum doubt_kind {
    DOUBT_GAME_FAILURE,
    DOUBT_FULL_DISK,
    DOUBT_ERASED,
    DOUBT_INCOMPLETE,
    DOUBT_SILENT_END,
    DOUBT_UNFINISHED,
    DOUBT_ABRUPT_END,
    DOUBT_COUNT
};

extern const struct doubt_info {
    const char *note_key;
    bool is_of_end; /* so it does not bear on frames that reach --until */
} doubt_info[DOUBT_COUNT];

static inline struct log_event doubt_event(enum doubt_kind kind, const char *text,
                                           const char *origin)
{
    return (struct log_event){
        .kind = EVENT_NOTE, .key = doubt_info[kind].note_key, .text = text, .origin = origin};
}

#endif
