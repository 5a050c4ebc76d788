#include "compare/run_figures.h"

#include <string.h>

static const struct figures *test_of(const struct snapshot *snapshot)
{
    return snapshot_is_judged_whole_too(snapshot)
               ? &snapshot->account->every.totals[snapshot->basis]
               : snapshot_total(snapshot);
}

struct run_figures run_figures_of(const struct snapshot *snapshot)
{
    const struct percentiles *chosen = &snapshot->measure.percentiles;
    const struct figures *test = test_of(snapshot);
    const char *key = picture_keys[PICTURE_RESOLUTION];
    const char *resolution = run_note_if_telling(key, snapshot_note(snapshot, key));
    struct run_figures figures = {.duration_s = snapshot->duration_s,
                                  .test_s = test->duration_s,
                                  .test_frames = test->avg_fps * test->duration_s,
                                  .verdict = snapshot->run.evidence.verdict,
                                  .reason = snapshot->run.evidence.reason,
                                  .latency_kind = metric_latency_kind(snapshot),
                                  .has_resolution = resolution != NULL};

    for (size_t slot = 0; slot < metric_slot_count(chosen); slot++)
        figures.values[slot] = metric_value(snapshot, metric_in_slot(chosen, slot));
    memcpy(figures.verdict_shares, snapshot->run.shares, sizeof figures.verdict_shares);
    memcpy(figures.latencies, snapshot->latencies, sizeof figures.latencies);
    if (resolution != NULL)
        text_format(figures.resolution, sizeof figures.resolution, "%s", resolution);
    return figures;
}

struct run_traits run_traits_of(const struct snapshot *snapshot)
{
    struct run_traits traits = {.basis = snapshot->basis,
                                .is_sampled = snapshot->sampled,
                                .marks_generated = snapshot->generated,
                                .has_uneven_presents = snapshot->warnings[WARNING_UNEVEN_PRESENTS],
                                .skips_start = snapshot->measure.skip_ns > 0,
                                .has_until = snapshot->measure.has_until,
                                .picks_sections = snapshot->measure.selection.count > 0,
                                .set_aside = snapshot->account->set_aside,
                                .display = snapshot->display,
                                .percentiles = snapshot->measure.percentiles};

    text_format(traits.process, sizeof traits.process, "%s", snapshot->id->process);
    return traits;
}

struct strings run_notes_of(const struct snapshot *snapshot)
{
    struct strings notes = {0};

    for (const struct note *note = NULL; (note = snapshot_next_note(snapshot, note)) != NULL;) {
        strings_add(&notes, note->key);
        strings_add(&notes, note->text);
    }
    return notes;
}

const char *run_notes_find(const struct strings *notes, const char *key)
{
    for (size_t i = 0; i < notes->count; i += 2)
        if (span_equals_ignoring_case(span_of(notes->items[i]), key))
            return notes->items[i + 1];
    return NULL;
}

/* FrameView gives no size for a game in a window, or for the first rows of some full-screen runs.
 */
const char *run_note_if_telling(const char *key, const char *text)
{
    if (text != NULL && picture_kind_of(key) == PICTURE_RESOLUTION &&
        span_contains(span_of(text), "windowed"))
        return NULL;
    return text;
}
