/* What a snapshot says of the circumstances of its run: notes, doubts and present modes. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "core/run/log_name.h"
#include "core/snapshot.h"

static const struct note *find_note(const struct snapshot *snapshot, const char *key)
{
    const struct note *note = metadata_find(snapshot->log.notes, snapshot->id->origin, key);
    const enum picture_kind kind = picture_kind_of(key);

    if (kind == PICTURE_COUNT || (note != NULL && note_is_users(note)))
        return note;
    return snapshot->picture_notes[kind].text[0] != '\0' ? &snapshot->picture_notes[kind] : NULL;
}

const char *snapshot_note(const struct snapshot *snapshot, const char *key)
{
    const struct note *note = find_note(snapshot, key);

    return note != NULL ? note->text : NULL;
}

bool snapshot_is_picture_note(const struct snapshot *snapshot, const struct note *note)
{
    const enum picture_kind kind = picture_kind_of(note->key);

    return kind < PICTURE_COUNT && note == &snapshot->picture_notes[kind];
}

/* A recording or a relay holds streams whose origins follow its own. A number makes another log. */
static bool is_noted_for_run(const struct snapshot *snapshot, const struct note *note)
{
    const size_t length = strlen(note->origin);

    for (size_t i = 0; i < snapshot->log.stream_count; i++) {
        const char *origin = snapshot->log.streams[i].id->origin;

        if (snapshot->log.streams[i].is_counted && strncmp(origin, note->origin, length) == 0 &&
            (length == 0 || origin[length] == '\0' || origin[length] == ' ') &&
            !span_starts_with(span_of(origin + length), LOG_NAME_NUMBER_PREFIX))
            return true;
    }
    return strcmp(note->origin, ORIGIN_ANY) == 0;
}

const char *snapshot_noted_doubt(const struct snapshot *snapshot, enum doubt_kind kind)
{
    const struct metadata *notes = snapshot->log.notes;

    if (doubt_info[kind].is_of_end && snapshot_reaches_until(snapshot))
        return NULL;
    for (size_t i = 0; i < notes->count; i++)
        if (strcmp(notes->items[i].key, doubt_info[kind].note_key) == 0 &&
            is_noted_for_run(snapshot, &notes->items[i]))
            return notes->items[i].text;
    return NULL;
}

const struct note *snapshot_next_note(const struct snapshot *snapshot, const struct note *note)
{
    const struct metadata *notes = snapshot->log.notes;
    size_t next = 0; /* the picture's notes follow the log's */

    if (note != NULL && snapshot_is_picture_note(snapshot, note))
        next = notes->count + picture_kind_of(note->key) + 1;
    else if (note != NULL)
        next = (size_t)(note - notes->items) + 1;
    for (; next < notes->count + PICTURE_COUNT; next++) {
        note = next < notes->count ? &notes->items[next]
                                   : &snapshot->picture_notes[next - notes->count];
        if (find_note(snapshot, note->key) == note)
            return note;
    }
    return NULL;
}

void snapshot_declare_generation(struct snapshot *snapshot)
{
    snapshot->is_said_to_generate = true;
    if (!snapshot->generated)
        snapshot->means[VALUE_ANIMATION_ERROR_MS] = NAN;
}

size_t snapshot_mode_changes(const struct snapshot *snapshot,
                             struct mode_change changes[PICTURE_CHANGES_MAX])
{
    const struct picture_history *modes = snapshot->modes;
    const char *before = NULL;
    size_t count = 0;

    for (size_t i = 0; modes != NULL && i < modes->count; i++) {
        const char *mode = modes->items[i].text;
        const int64_t from_ns = MAX(modes->items[i].from_ns, snapshot->from_ns);
        const int64_t to_ns = i + 1 < modes->count
                                  ? MIN(modes->items[i + 1].from_ns, snapshot->to_ns)
                                  : snapshot->to_ns;

        if (mode[0] == '\0' ||
            account_counted_share(snapshot->account, from_ns, to_ns) * (double)(to_ns - from_ns) <
                (double)MODE_HOLDS_NS)
            continue;
        if (before != NULL && strcmp(before, mode) != 0)
            changes[count++] = (struct mode_change){from_ns, before, mode};
        before = mode;
    }
    return count;
}

static size_t add_share(struct mode_share *shares, size_t count, const char *name, double share)
{
    size_t place = count;

    for (; place > 0 && shares[place - 1].share < share; place--)
        shares[place] = shares[place - 1];
    text_format(shares[place].name, sizeof shares[place].name, "%s", name);
    shares[place].share = share;
    return count + 1;
}

size_t snapshot_mode_shares(const struct snapshot *snapshot, struct mode_share shares[MODE_COUNT])
{
    const char *noted = snapshot->picture_notes[PICTURE_MODE].text;
    char name[NOTE_TEXT_SIZE];
    size_t count = 0;

    if (!snapshot->has_frames)
        return 0;

    const struct tally *sums = &snapshot->account->counted_sums;
    for (enum present_mode mode = MODE_UNKNOWN + 1; mode < MODE_COUNT; mode++)
        if (sums->mode_ns[mode] > 0)
            count = add_share(shares, count, present_mode_names[mode],
                              (double)sums->mode_ns[mode] /
                                  (double)(sums->length_ns - sums->mode_ns[MODE_UNKNOWN]));
    if (count > 0)
        return count;
    for (int share_pct; count < MODE_COUNT && (share_pct = picture_text_next(&noted, name)) > 0;)
        count = add_share(shares, count, name, share_pct / 100.0);
    return count;
}
