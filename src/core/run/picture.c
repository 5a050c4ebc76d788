#include "core/run/picture.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define VALUES_LISTED 3
#define VALUE_SHOWN_BYTES 48 /* so that those listed fit in a note */
/* It stands for values that are too many to name. */
#define VARIOUS "various"

const char *const picture_keys[PICTURE_COUNT] = {"Resolution", "Present mode"};

enum picture_kind picture_kind_of(const char *key)
{
    enum picture_kind kind = 0;

    while (kind < PICTURE_COUNT && !span_equals_ignoring_case(span_of(key), picture_keys[kind]))
        kind++;
    return kind;
}

static void join_briefest(struct picture_history *history)
{
    struct picture_change *const end = history->items + history->count;
    struct picture_change *first = history->items;

    for (struct picture_change *item = history->items; item + 2 < end; item++)
        if (item[2].from_ns - item->from_ns < first[2].from_ns - first->from_ns)
            first = item;
    text_format(first->text, sizeof first->text, VARIOUS);
    memmove(first + 1, first + 2, (size_t)(end - first - 2) * sizeof *first);
    history->count--;
}

void picture_history_set(struct picture_history *history, int64_t from_ns, const char *text)
{
    while (history->count > 0 && history->items[history->count - 1].from_ns >= from_ns)
        history->count--;
    if (strcmp(picture_history_at(history, from_ns), text) == 0)
        return;
    if (history->count == PICTURE_CHANGES_MAX)
        join_briefest(history);
    history->items =
        memory_grow(history->items, history->count, &history->capacity, sizeof *history->items);

    struct picture_change *change = &history->items[history->count++];
    change->from_ns = from_ns;
    text_format(change->text, sizeof change->text, "%s", text);
}

const char *picture_history_at(const struct picture_history *history, int64_t start_ns)
{
    for (size_t i = history->count; i-- > 0;)
        if (history->items[i].from_ns <= start_ns)
            return history->items[i].text;
    return "";
}

void picture_history_unshare(struct picture_history *history)
{
    history->items = memory_copy(history->items, history->capacity, sizeof *history->items);
}

void picture_tally_add(struct picture_tally *tally, int64_t from_ns, int64_t to_ns)
{
    for (enum picture_kind kind = 0; kind < PICTURE_COUNT; kind++) {
        const struct picture_history *history = &tally->histories[kind];
        int64_t end_ns = to_ns;

        for (size_t i = history->count; i-- > 0 && end_ns > from_ns;) {
            const int64_t start_ns = MAX(history->items[i].from_ns, from_ns);

            if (history->items[i].text[0] != '\0')
                tally->lengths_ns[kind][i] += MAX(end_ns - start_ns, 0);
            end_ns = MIN(end_ns, start_ns);
        }
    }
}

static void append_value(char text[NOTE_TEXT_SIZE], const char *value, int64_t length_ns,
                         int64_t total_ns)
{
    const int64_t share_pct = round_to_int64(100 * (double)length_ns / (double)total_ns);
    char shown[VALUE_SHOWN_BYTES];

    text_clean(shown, sizeof shown, span_of(value));
    text_append(text, NOTE_TEXT_SIZE, "%s%s (%d%%)", text[0] != '\0' ? ", " : "", shown,
                (int)MIN(MAX(share_pct, 1), 99));
}

/* The longest come first. */
static void write_values(char text[NOTE_TEXT_SIZE], const struct picture_history *history,
                         const int64_t *lengths_ns)
{
    int64_t sums_ns[PICTURE_CHANGES_MAX] = {0}; /* at the first change to each value */
    int64_t total_ns = 0;

    for (size_t i = 0; i < history->count; i++) {
        size_t first = 0;

        while (lengths_ns[i] > 0 && strcmp(history->items[first].text, history->items[i].text) != 0)
            first++;
        if (strcmp(history->items[i].text, VARIOUS) != 0)
            sums_ns[first] += lengths_ns[i];
        total_ns += lengths_ns[i];
    }

    int64_t rest_ns = total_ns;
    for (int listed = 0; listed < VALUES_LISTED; listed++) {
        size_t longest = 0;

        for (size_t i = 1; i < history->count; i++)
            if (sums_ns[i] > sums_ns[longest])
                longest = i;
        if (sums_ns[longest] == 0)
            break;
        if (sums_ns[longest] == total_ns)
            text_format(text, NOTE_TEXT_SIZE, "%s", history->items[longest].text);
        else
            append_value(text, history->items[longest].text, sums_ns[longest], total_ns);
        rest_ns -= sums_ns[longest];
        sums_ns[longest] = 0;
    }
    if (rest_ns > 0 && rest_ns == total_ns)
        text_format(text, NOTE_TEXT_SIZE, VARIOUS);
    else if (rest_ns > 0)
        append_value(text, VARIOUS, rest_ns, total_ns);
}

void picture_tally_write(const struct picture_tally *tally, struct note notes[PICTURE_COUNT])
{
    for (enum picture_kind kind = 0; kind < PICTURE_COUNT; kind++) {
        notes[kind] = (struct note){0};
        text_format(notes[kind].key, sizeof notes[kind].key, "%s", picture_keys[kind]);
        write_values(notes[kind].text, &tally->histories[kind], tally->lengths_ns[kind]);
    }
}

int picture_text_next(const char **rest, char value[NOTE_TEXT_SIZE])
{
    const char *text = *rest, *open = strstr(text, " (");
    char *end = NULL;
    const long share_pct = open != NULL ? strtol(open + 2, &end, 10) : 0;

    if (share_pct < 1 || share_pct > 99 || !span_starts_with(span_of(end), "%)")) {
        text_format(value, NOTE_TEXT_SIZE, "%s", text);
        *rest += strlen(text);
        return text[0] != '\0' ? 100 : 0;
    }
    text_format(value, NOTE_TEXT_SIZE, "%.*s", (int)(open - text), text);
    *rest = end + strspn(end, "%), ");
    return (int)share_pct;
}
