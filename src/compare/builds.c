#include "compare/builds.h"

#include <stdlib.h>
#include <string.h>

#include "compare/review_parts.h"

void builds_add(struct builds *builds, const char *name)
{
    builds->items =
        memory_grow(builds->items, builds->count, &builds->capacity, sizeof *builds->items);
    builds->items[builds->count++] = (struct build){.name = text_copy(name)};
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
                     const struct run_figures *figures)
{
    run->parts = memory_resize(run->parts, run->part_count + 1, sizeof *run->parts);

    struct run_part_figures *part = &run->parts[run->part_count++];
    *part = (struct run_part_figures){.kind = kind, .section = text_copy(section)};
    memcpy(part->values, figures->values, sizeof part->values);
}

static bool is_followed(const struct named_figures *named)
{
    return !named->with_guesses && named->name[0] != '\0';
}

static void add_sections(struct build_run *run, const struct run_record *record,
                         const struct comparison_terms *terms)
{
    size_t names = 0;

    for (size_t i = 0; i < record->named_count; i++)
        names += is_followed(&record->named[i]);

    const bool are_too_many = names > SECTION_NAMES_MOST || record->has_unlisted_sections;
    for (size_t i = 0; !are_too_many && i < record->named_count; i++)
        if (is_followed(&record->named[i]))
            add_part(run, FRAMES_SECTION, record->named[i].name, &record->named[i].figures);
    if (terms->judges_each_section && run->doubt[0] == '\0' &&
        (are_too_many || (names == 0 && record->section_count > 1))) {
        free(run->doubt);
        run->doubt = text_copy(are_too_many ? "the run has too many sections to judge each"
                                            : "the sections have no names by which to match them");
    }
}

static void add_notes(struct build_run *run, const struct strings *notes)
{
    for (size_t i = 0; i < notes->count; i += 2) {
        if (run_note_if_telling(notes->items[i], notes->items[i + 1]) == NULL)
            continue;
        strings_add(&run->notes, notes->items[i]);
        strings_add(&run->notes, notes->items[i + 1]);
    }
}

void build_add_run(struct build *build, const struct run_record *record, const char *place,
                   const char *flaw, const struct comparison_terms *terms, size_t limit_count)
{
    struct build_run *run =
        add_run(build, record->name, place, record->program != NULL ? record->program : "", flaw,
                record->doubt != NULL ? record->doubt : "");

    if (record->date_s > 0 && (build->date_s == 0 || record->date_s < build->date_s))
        build->date_s = record->date_s;
    run->duration_s = record->counted.test_s;
    run->frames = record->counted.test_frames;
    run->basis = record->traits.basis;
    run->latency_kind = record->counted.latency_kind;
    run->is_sampled = record->traits.is_sampled;
    run->generates = run_traits_may_generate(&record->traits);
    run->findings = memory_copy(record->statements.findings, limit_count, sizeof *run->findings);
    add_notes(run, &record->notes);
    add_part(run, FRAMES_COUNTED, "", &record->counted);
    if (record->is_judged_whole_too)
        add_part(run, FRAMES_EVERY, "", &record->every);
    add_sections(run, record, terms);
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
    return run_notes_find(&run->notes, key);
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
