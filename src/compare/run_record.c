#include "compare/run_record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/run/process_name.h"

#define RIVAL_SLACK 0.01
#define MIXING_FACTOR UINT64_C(0x9E3779B97F4A7C15)

static const char *program_of(const struct snapshot *snapshot)
{
    /* A launch that was renamed no longer names its program, but for this note. */
    if (process_name_is_unknown(snapshot->id->process))
        return snapshot_note(snapshot, "Command");
    return snapshot->id->process;
}

/* A run that could not pass a requirement by itself is no evidence in a comparison either. */
static char *new_doubt(const char *name, const struct snapshot *snapshot,
                       const struct comparison_terms *terms)
{
    char doubt[REASON_SIZE];

    for (size_t slot = 0; !isnan(terms->allowed_pct) && slot < terms_slot_count(terms); slot++) {
        if (!terms->gates[slot])
            continue;

        /* The run meets this by itself, but another program that could be the game may not. */
        const enum metric metric = terms_metric(terms, slot);
        const bool is_maximum = metric_row(metric)->lower_is_better;
        const struct requirement as_good = {metric, is_maximum,
                                            metric_value(snapshot, metric) *
                                                (is_maximum ? 1 + RIVAL_SLACK : 1 - RIVAL_SLACK)};
        const struct finding finding = requirement_judge(as_good, snapshot);

        if (finding.status != STATUS_OK) {
            text_format(doubt, sizeof doubt, "%s: %s", text_base_name(name), finding.reason);
            return text_copy(doubt);
        }
    }
    return NULL;
}

/* A word at a time, since span_hash would take as long as reading a short log. */
static uint64_t mix(uint64_t digest, uint64_t word)
{
    const uint64_t product = (digest ^ word) * MIXING_FACTOR;

    return product ^ product >> 32;
}

/* Runs whose frames all take the same time can be equal without being copies. */
static uint64_t digest_of(const struct snapshot *snapshot)
{
    const struct series_tally *tally = &snapshot->account->every_sums.series[snapshot->basis];
    const struct slice *slices = snapshot->series->timeline.slices;
    uint64_t digest =
        mix(mix(mix(0, tally->total.count), tally->total.sum_ns), (uint64_t)tally->change_ns);

    if (tally->change_ns <= 0)
        return 0;
    for (size_t i = 0; i < TIMELINE_SLICES; i++) {
        digest = mix(mix(digest, (uint64_t)slices[i].sum_ns), (uint64_t)slices[i].worst_ns);
        digest = mix(digest, (uint64_t)slices[i].frames << 32 | slices[i].hitches);
    }
    return digest;
}

static void take_causes(struct run_record *record, const struct snapshot *snapshot)
{
    const struct hitches *hitches = snapshot->hitches;
    int64_t excess_ns[CAUSE_COUNT] = {[CAUSE_NOT_PROBED] = hitches->excess_ns};

    for (enum cause_kind kind = CAUSE_FIRST; kind < CAUSE_COUNT; kind++) {
        excess_ns[kind] = hitches->causes[kind].excess_ns;
        excess_ns[CAUSE_NOT_PROBED] -= excess_ns[kind];
    }
    for (enum cause_kind kind = 0; kind < CAUSE_COUNT; kind++)
        record->cause_ms_per_s[kind] = snapshot_total(snapshot)->hitch_ms_per_s *
                                       (double)excess_ns[kind] / (double)MAX(hitches->excess_ns, 1);
    record->has_causes = snapshot_has_causes(snapshot) || hitches->count == 0;
}

/* The name that a side's run has only the play of; NULL if nothing of that name is left out. */
static const char *name_with_more(const struct snapshot *snapshot)
{
    for (size_t i = 0; snapshot->measure.picks_only_play && i < snapshot_section_count(snapshot);
         i++) {
        const struct section *section = account_section(snapshot->account, i);

        if (section_is_left_out_of(section, snapshot->measure.selection.picks[0]))
            return section->name;
    }
    return NULL;
}

static struct run_figures every_frame_of(const struct snapshot *snapshot)
{
    const char *name = name_with_more(snapshot);

    if (name == NULL && snapshot->measure.picks_only_play)
        return run_figures_of(snapshot);

    const struct snapshot every =
        name != NULL ? snapshot_of_name(snapshot, name, true) : snapshot_of_every_frame(snapshot);
    return run_figures_of(&every);
}

static void add_named(struct run_record *record, const struct snapshot *snapshot, const char *name,
                      bool with_guesses)
{
    struct snapshot named = snapshot_of_name(snapshot, name, with_guesses);

    named.measure.selection = (struct selection){{name}, 1};
    record->named = memory_resize(record->named, record->named_count + 1, sizeof *record->named);
    record->named[record->named_count++] =
        (struct named_figures){name, with_guesses, run_figures_of(&named)};
}

static void take_names(struct run_record *record, const struct snapshot *snapshot,
                       bool with_guesses, bool with_unnamed)
{
    for (size_t i = 0; !record->has_unlisted_sections && i < record->section_count; i++) {
        const char *name = record->sections[i].name;

        if ((with_unnamed || name[0] != '\0') &&
            section_is_named(&record->sections[i], name, with_guesses) &&
            run_record_named(record, name, with_guesses) == NULL)
            add_named(record, snapshot, name, with_guesses);
    }
}

static struct run_statements statements_of(const struct snapshot *snapshot,
                                           const struct gate *limits)
{
    struct run_statements statements = {0};

    for (enum metric metric = 0; metric <= METRIC_PERCENTILE; metric++)
        statements.why_unknown[metric] = metric_why_unknown(snapshot, metric);
    if (limits->count > 0)
        statements.findings = memory_copy(gate_judge(limits, snapshot).findings, limits->count,
                                          sizeof *statements.findings);
    return statements;
}

struct run_record *run_record_new(const char *name, const struct snapshot *snapshot,
                                  const struct comparison_terms *terms, const struct gate *limits)
{
    struct run_record *record = memory_new(1, sizeof *record);

    ASSERT(snapshot->has_frames);
    *record = (struct run_record){.name = text_copy(name),
                                  .program = text_copy(program_of(snapshot)),
                                  .doubt = new_doubt(name, snapshot, terms),
                                  .notes = run_notes_of(snapshot),
                                  .traits = run_traits_of(snapshot),
                                  .digest = digest_of(snapshot),
                                  .counted = run_figures_of(snapshot),
                                  .every = every_frame_of(snapshot),
                                  .is_judged_whole_too = snapshot_is_judged_whole_too(snapshot),
                                  .has_more_than_play = name_with_more(snapshot) != NULL,
                                  .sections = run_sections_of(snapshot),
                                  .section_count = snapshot_section_count(snapshot),
                                  .has_unlisted_sections = snapshot->account->unlisted > 0,
                                  .statements = statements_of(snapshot, limits)};
    take_causes(record, snapshot);
    take_names(record, snapshot, false, terms->judges_each_section);
    if (terms->judges_each_section)
        take_names(record, snapshot, true, false);
    return record;
}

void run_record_foresee_generation(struct run_record *record, const struct snapshot *declared,
                                   const struct gate *limits)
{
    ASSERT(declared->is_said_to_generate && record->declared == NULL);
    record->declared = memory_new(1, sizeof *record->declared);
    *record->declared = statements_of(declared, limits);
}

static void free_statements(struct run_statements *statements)
{
    free(statements->findings);
    free(statements->json_changes);
}

void run_record_declare_generation(struct run_record *record)
{
    if (record->declared == NULL)
        return;
    free_statements(&record->statements);
    record->statements = *record->declared;
    free(record->declared);
    record->declared = NULL;
    if (record->traits.marks_generated)
        return;
    record->counted.values[METRIC_ANIMATION_ERROR_MS] = NAN;
    record->every.values[METRIC_ANIMATION_ERROR_MS] = NAN;
    for (size_t i = 0; i < record->named_count; i++)
        record->named[i].figures.values[METRIC_ANIMATION_ERROR_MS] = NAN;
}

const struct run_figures *run_record_named(const struct run_record *record, const char *name,
                                           bool with_guesses)
{
    for (size_t i = 0; i < record->named_count; i++)
        if (record->named[i].with_guesses == with_guesses &&
            strcmp(record->named[i].name, name) == 0)
            return &record->named[i].figures;
    return NULL;
}

void run_record_free(struct run_record *record)
{
    free(record->name);
    free(record->program);
    free(record->doubt);
    strings_free(&record->notes);
    free(record->sections);
    free(record->named);
    free_statements(&record->statements);
    if (record->declared != NULL)
        free_statements(record->declared);
    free(record->declared);
    messages_free(&record->warnings);
    free(record->json);
    run_sketch_free(record->sketch);
    free(record);
}
