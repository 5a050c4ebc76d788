#include "compare/trend_notes.h"

#include <stdlib.h>
#include <string.h>

#define NOTE_REACH_BUILDS 2 /* a small step is often placed a build or two off */

static bool differ(const char *a, const char *b)
{
    return a == NULL || b == NULL ? a != b : strcmp(a, b) != 0;
}

struct folded_key {
    char text[NOTE_KEY_SIZE];
};

static struct folded_key fold(const char *key)
{
    struct folded_key folded = {""};

    for (size_t i = 0; key[i] != '\0' && i + 1 < sizeof folded.text; i++)
        folded.text[i] = to_lower(key[i]);
    return folded;
}

/* How often each note has changed. */
struct change_counts {
    struct text_index keys;
    size_t *counts;
    size_t capacity;
};

static void count_change(struct change_counts *changes, const char *key)
{
    const size_t known = changes->keys.texts.count,
                 index = text_index_add(&changes->keys, fold(key).text);

    changes->counts =
        memory_grow(changes->counts, index, &changes->capacity, sizeof *changes->counts);
    changes->counts[index] = index == known ? 1 : changes->counts[index] + 1;
}

static void count_changes(struct change_counts *changes, const struct build_run *before,
                          const struct build_run *after)
{
    for (size_t i = 0; i < after->notes.count; i += 2)
        if (differ(build_run_note(before, after->notes.items[i]), after->notes.items[i + 1]))
            count_change(changes, after->notes.items[i]);
    for (size_t i = 0; i < before->notes.count; i += 2)
        if (build_run_note(after, before->notes.items[i]) == NULL)
            count_change(changes, before->notes.items[i]);
}

static void find_routine_notes(struct track *track)
{
    struct change_counts changes = {0};

    for (size_t i = 1; i < track->count; i++)
        count_changes(&changes, track->points[i - 1]->run, track->points[i]->run);
    for (size_t i = 0; changes.counts != NULL && i < changes.keys.texts.count; i++)
        if (2 * changes.counts[i] >= track->count)
            text_index_add(&track->routine_notes, changes.keys.texts.items[i]);
    text_index_free(&changes.keys);
    free(changes.counts);
}

void trend_find_routine_notes(struct trend *trend)
{
    for (size_t i = 0; i < trend->series_count; i++)
        for (size_t k = 0; k < trend->series[i].track_count; k++)
            find_routine_notes(&trend->series[i].tracks[k]);
}

/* Add the notes that differ between one build of a track and the one before it. */
static size_t add_note_changes(const struct trend *trend, const struct track *track, size_t index,
                               bool with_routine, struct note_change changes[NOTE_CHANGES_MAX],
                               size_t count)
{
    const struct build_run *const runs[] = {track->points[index]->run,
                                            track->points[index - 1]->run};

    for (size_t side = 0; side < COUNT_OF(runs); side++) {
        for (size_t i = 0; i < runs[side]->notes.count && count < NOTE_CHANGES_MAX; i += 2) {
            const char *key = runs[side]->notes.items[i];
            struct note_change change = {key, build_run_note(runs[1], key),
                                         build_run_note(runs[0], key), track->points[index]->build,
                                         false};

            if (!differ(change.before, change.after) || (side == 1 && change.after != NULL) ||
                span_equals_ignoring_case(span_of(key), DATE_NOTE) ||
                (trend->terms.varied_note != NULL &&
                 span_equals_ignoring_case(span_of(key), trend->terms.varied_note)))
                continue;
            change.is_routine = text_index_has(&track->routine_notes, fold(key).text);
            if (with_routine || !change.is_routine)
                changes[count++] = change;
        }
    }
    return count;
}

size_t step_find_notes(const struct trend *trend, struct step step,
                       struct note_change changes[NOTE_CHANGES_MAX])
{
    const size_t at = step_level(step)->first;
    size_t count = add_note_changes(trend, step.track, at, true, changes, 0);

    for (size_t index = MAX(at, NOTE_REACH_BUILDS + 1) - NOTE_REACH_BUILDS;
         index <= at + NOTE_REACH_BUILDS && index < step.track->count; index++)
        if (index != at)
            count = add_note_changes(trend, step.track, index, false, changes, count);
    return count;
}

void trend_warn_of_notes(struct trend *trend)
{
    struct strings keys = {0};

    for (const struct trend_series *series = trend->series;
         series < trend->series + trend->series_count; series++) {
        const struct track *track = series->tracks;
        struct note_change changes[NOTE_CHANGES_MAX];
        const size_t count =
            track->count > HISTORY_LEAST_BUILDS
                ? add_note_changes(trend, track, track->count - 1, false, changes, 0)
                : 0;

        for (const struct note_change *change = changes; change < changes + count; change++) {
            if (change->before == NULL || change->after == NULL ||
                strings_find(&keys, change->key) < keys.count)
                continue;
            strings_add(&keys, change->key);
            messages_add(&trend->warnings, "different-context",
                         "%s changed from %s to %s with the newest build, %s.", change->key,
                         change->before, change->after, trend->builds.items[change->build].name);
            messages_set_subject(&trend->warnings, trend->warnings.count - 1, "%s", change->key);
        }
    }
    strings_free(&keys);
}
