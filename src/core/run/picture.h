/* The resolution and the present mode of a run's frames, which can change as it goes on. */
#ifndef FRAMETAIL_CORE_RUN_PICTURE_H
#define FRAMETAIL_CORE_RUN_PICTURE_H

#include "core/metadata.h"

#define PICTURE_CHANGES_MAX 128

enum picture_kind { PICTURE_RESOLUTION, PICTURE_MODE, PICTURE_COUNT };

/* The keys of their notes. */
extern const char *const picture_keys[PICTURE_COUNT];

/* PICTURE_COUNT for the key of any other note. */
enum picture_kind picture_kind_of(const char *key);

/* The values of one kind, each from a moment of the run's clock on. All zeros is none. */
struct picture_history {
    struct picture_change {
        int64_t from_ns;
        char text[NOTE_TEXT_SIZE]; /* empty where it is not known */
    } * items;
    size_t count, capacity;
};

/* It replaces what was known of that time. In a full history, two brief values become one. */
void picture_history_set(struct picture_history *history, int64_t from_ns, const char *text);
/* The value of a frame that starts at this moment. */
const char *picture_history_at(const struct picture_history *history, int64_t start_ns);
/* Give a struct that was copied by assignment its own memory. */
void picture_history_unshare(struct picture_history *history);

/* How long each value of a run's histories holds in some stretches of time. */
struct picture_tally {
    const struct picture_history *histories; /* one for each kind */
    int64_t lengths_ns[PICTURE_COUNT][PICTURE_CHANGES_MAX];
};

void picture_tally_add(struct picture_tally *tally, int64_t from_ns, int64_t to_ns);
/* Each text is one value, or several with their shares: "800x600 (60%), 640x480 (40%)". It is
 * empty if none is known. */
void picture_tally_write(const struct picture_tally *tally, struct note notes[PICTURE_COUNT]);

/* Take the first value off such a text. Returns its share in percent; 0 at the end. */
int picture_text_next(const char **rest, char value[NOTE_TEXT_SIZE]);

#endif
