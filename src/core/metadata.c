#include "core/metadata.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

const struct doubt_info doubt_info[DOUBT_COUNT] = {
    [DOUBT_GAME_FAILURE] = {"Game failure", false}, [DOUBT_FULL_DISK] = {"Full disk", false},
    [DOUBT_ERASED] = {"Erased frames", false},      [DOUBT_INCOMPLETE] = {"Incomplete test", false},
    [DOUBT_SILENT_END] = {"Silent end", true},      [DOUBT_UNFINISHED] = {"Unfinished", true},
    [DOUBT_ABRUPT_END] = {"Abrupt end", true},
};

static struct note *find_exactly(const struct metadata *notes, const char *origin, const char *key)
{
    for (size_t i = 0; i < notes->count; i++)
        if (span_equals_ignoring_case(span_of(notes->items[i].key), key) &&
            strcmp(notes->items[i].origin, origin) == 0)
            return &notes->items[i];
    return NULL;
}

static struct note *append(struct metadata *notes)
{
    if (notes->count == NOTES_MAX) {
        size_t oldest = 0;
        while (oldest < NOTES_MAX - 1 && strcmp(notes->items[oldest].origin, ORIGIN_ANY) == 0)
            oldest++;
        notes->count--;
        memmove(&notes->items[oldest], &notes->items[oldest + 1],
                (notes->count - oldest) * sizeof *notes->items);
    }
    notes->items = memory_grow(notes->items, notes->count, &notes->capacity, sizeof *notes->items);
    return &notes->items[notes->count++];
}

void metadata_set(struct metadata *notes, const struct log_event *event)
{
    struct note *note = find_exactly(notes, event->origin, event->key);

    if (note != NULL &&
        (event->count == NOTE_YIELDS || (note->holds && event->count != NOTE_HOLDS)))
        return;
    if (note == NULL)
        note = append(notes);
    note->holds = event->count == NOTE_HOLDS;
    text_format(note->key, sizeof note->key, "%s", event->key);
    text_format(note->text, sizeof note->text, "%s", event->text);
    text_format(note->origin, sizeof note->origin, "%s", event->origin);
}

const struct note *metadata_find(const struct metadata *notes, const char *origin, const char *key)
{
    const struct note *note = find_exactly(notes, ORIGIN_ANY, key);

    return note != NULL ? note : find_exactly(notes, origin, key);
}

bool note_is_users(const struct note *note)
{
    return note->holds || strcmp(note->origin, ORIGIN_ANY) == 0;
}

void metadata_send(const struct metadata *notes, const struct sink *sink)
{
    for (size_t i = 0; i < notes->count; i++) {
        const struct note *note = &notes->items[i];

        sink_event(sink, (struct log_event){.kind = EVENT_NOTE,
                                            .key = note->key,
                                            .text = note->text,
                                            .origin = note->origin,
                                            .count = note->holds ? NOTE_HOLDS : NOTE_PLAIN});
    }
}

struct metadata metadata_copy(const struct metadata *notes)
{
    return (struct metadata){memory_copy(notes->items, notes->capacity, sizeof *notes->items),
                             notes->count, notes->capacity};
}

void metadata_free(struct metadata *notes)
{
    free(notes->items);
    *notes = (struct metadata){0};
}
