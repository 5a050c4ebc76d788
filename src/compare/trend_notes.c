#include "compare/trend_notes.h"

#include <string.h>

#define NOTE_REACH_BUILDS 2 /* a small step is often placed a build or two off */

static bool differ(const char *a, const char *b)
{
    return a == NULL || b == NULL ? a != b : strcmp(a, b) != 0;
}

static bool is_routine(const struct track *track, const char *key)
{
    size_t changes = 0;

    for (size_t i = 1; i < track->count; i++)
        changes += differ(build_run_note(track->points[i - 1]->run, key),
                          build_run_note(track->points[i]->run, key));
    return 2 * changes >= track->count;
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
            change.is_routine = is_routine(track, key);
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
