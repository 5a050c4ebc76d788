#include "compare/builds.h"

#include <stdlib.h>
#include <string.h>

#include "compare/likeness.h"
#include "compare/review_parts.h"

struct build *builds_named(struct builds *builds, const char *name)
{
    char clean[RUN_NAME_SIZE];

    text_clean(clean, sizeof clean, span_of(name));
    for (size_t i = builds->count; i-- > 0;)
        if (strcmp(builds->items[i].name, clean) == 0)
            return &builds->items[i];
    builds->items =
        memory_grow(builds->items, builds->count, &builds->capacity, sizeof *builds->items);
    builds->items[builds->count] = (struct build){.name = text_copy(clean)};
    return &builds->items[builds->count++];
}

static struct build_run *add_run(struct build *build, const char *file, const char *place,
                                 const char *program, const char *flaw, const char *doubt)
{
    build->runs = memory_resize(build->runs, build->run_count + 1, sizeof *build->runs);
    build->runs[build->run_count] = (struct build_run){.file = text_copy(file),
                                                       .place = text_copy(place),
                                                       .program = text_copy(program),
                                                       .flaw = text_copy(flaw),
                                                       .doubt = text_copy(doubt)};
    return &build->runs[build->run_count++];
}

static void add_part(struct build_run *run, enum frames_kind kind, const char *section,
                     const struct snapshot *snapshot, const struct comparison_terms *terms)
{
    run->parts = memory_resize(run->parts, run->part_count + 1, sizeof *run->parts);

    struct run_part_figures *part = &run->parts[run->part_count++];
    *part = (struct run_part_figures){.kind = kind, .section = text_copy(section)};
    for (size_t slot = 0; slot < terms_slot_count(terms); slot++)
        part->values[slot] = metric_value(snapshot, terms_metric(terms, slot));
}

static void add_sections(struct build_run *run, const struct snapshot *snapshot,
                         const struct comparison_terms *terms)
{
    struct strings names = {0};

    for (size_t i = 0; i < snapshot_section_count(snapshot) && names.count <= SECTION_NAMES_MOST;
         i++) {
        const struct section *section = account_section(snapshot->account, i);

        if (section_counts(section) && section->name[0] != '\0')
            strings_add_once(&names, section->name);
    }

    const bool are_too_many = names.count > SECTION_NAMES_MOST || snapshot->account->unlisted > 0;
    for (size_t i = 0; !are_too_many && i < names.count; i++) {
        const struct snapshot named = snapshot_of_name(snapshot, names.items[i], false);

        add_part(run, FRAMES_SECTION, names.items[i], &named, terms);
    }
    if (terms->judges_each_section && run->doubt[0] == '\0' &&
        (are_too_many || (names.count == 0 && snapshot_section_count(snapshot) > 1))) {
        free(run->doubt);
        run->doubt = text_copy(are_too_many ? "the run has too many sections to judge each"
                                            : "the sections have no names by which to match them");
    }
    strings_free(&names);
}

static void add_notes(struct build_run *run, const struct snapshot *snapshot)
{
    for (const struct note *note = NULL; (note = snapshot_next_note(snapshot, note)) != NULL;) {
        if (likeness_note_of(snapshot, note->key) == NULL)
            continue;
        strings_add(&run->notes, note->key);
        strings_add(&run->notes, note->text);
    }
}

void build_add_run(struct build *build, const struct recorded_run *recorded, const char *place,
                   const struct comparison_terms *terms, const struct gate *limits)
{
    const struct snapshot *snapshot = &recorded->snapshot;
    const char *program = likeness_program_of(snapshot);
    struct build_run *run = add_run(build, recorded->name, place, program != NULL ? program : "",
                                    gate_judge_whole(snapshot).reason, recorded->doubt);

    if (recorded->date_s > 0 && (build->date_s == 0 || recorded->date_s < build->date_s))
        build->date_s = recorded->date_s;
    run->duration_s = run_duration_s(recorded);
    run->frames = run_frames(recorded);
    run->basis = snapshot->basis;
    run->latency_kind = metric_latency_kind(snapshot);
    run->is_sampled = snapshot->sampled;
    run->generates = snapshot_may_have_generated(snapshot);
    add_notes(run, snapshot);
    add_part(run, FRAMES_COUNTED, "", snapshot, terms);
    if (snapshot_is_judged_whole_too(snapshot)) {
        const struct snapshot every = snapshot_of_every_frame(snapshot);

        add_part(run, FRAMES_EVERY, "", &every, terms);
    }
    add_sections(run, snapshot, terms);
    if (limits->count > 0)
        run->findings = memory_copy(gate_judge(limits, snapshot).findings, limits->count,
                                    sizeof *run->findings);
}

void build_add_failure(struct build *build, const char *file, const char *place, const char *reason)
{
    add_run(build, file, place, "", reason, "")->is_left_out = true;
}

const struct build_run *build_first_run(const struct build *build)
{
    for (size_t i = 0; i < build->run_count; i++)
        if (build->runs[i].part_count > 0)
            return &build->runs[i];
    return NULL;
}

const char *build_run_note(const struct build_run *run, const char *key)
{
    for (size_t i = 0; i < run->notes.count; i += 2)
        if (span_equals_ignoring_case(span_of(run->notes.items[i]), key))
            return run->notes.items[i + 1];
    return NULL;
}

static void close_gap(void *items, size_t *count, size_t index, size_t size)
{
    ASSERT(index < *count);
    memmove((char *)items + index * size, (char *)items + (index + 1) * size,
            (--*count - index) * size);
}

void build_run_remove_part(struct build_run *run, size_t index)
{
    free(run->parts[index].section);
    close_gap(run->parts, &run->part_count, index, sizeof *run->parts);
}

void build_remove_run(struct build *build, size_t index)
{
    struct build_run *run = &build->runs[index];
    void *const blocks[] = {run->file, run->place, run->program,  run->game,
                            run->flaw, run->doubt, run->findings, run->parts};

    while (run->part_count > 0)
        build_run_remove_part(run, run->part_count - 1);
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    strings_free(&run->notes);
    close_gap(build->runs, &build->run_count, index, sizeof *build->runs);
}

void builds_remove(struct builds *builds, size_t index)
{
    struct build *build = &builds->items[index];

    while (build->run_count > 0)
        build_remove_run(build, build->run_count - 1);
    free(build->runs);
    free(build->name);
    close_gap(builds->items, &builds->count, index, sizeof *builds->items);
}

void builds_free(struct builds *builds)
{
    while (builds->count > 0)
        builds_remove(builds, builds->count - 1);
    free(builds->items);
}
