#include "compare/review_parts.h"

#include "compare/review_judging.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool has_gate(const struct review *review)
{
    return !isnan(review->terms.allowed_pct);
}

static struct review review_like(const struct review *review)
{
    struct review other = {.terms = review->terms,
                           .baseline = review->baseline,
                           .is_lettered = review->is_lettered,
                           .has_named_games = true};

    for (size_t i = 0; i < review->names.count; i++)
        strings_add(&other.names, review->names.items[i]);
    for (size_t i = 0; i < review->generating.count; i++)
        strings_add(&other.generating, review->generating.items[i]);
    return other;
}

static void add_run(struct review *other, const struct recorded_run *run,
                    const struct run_figures *figures)
{
    run_list_append(&other->runs, &(struct recorded_run){.record = run->record,
                                                         .figures = figures,
                                                         .configuration = run->configuration,
                                                         .game = run->game});
}

/* Judge the other review, keep its tests, and free it. */
static void add_part(struct review *review, struct review *other, const struct review_game *game,
                     const char *name)
{
    struct review_part part = {
        .game = game, .tests.standings = memory_new(review->names.count, sizeof(struct standing))};

    review_judge(other);
    text_format(part.tests.name, sizeof part.tests.name, "%s", name);
    for (size_t i = 0; i < review->names.count; i++) {
        struct standing *standing = &part.tests.standings[i];

        *standing = other->overall.standings[i];
        other->overall.standings[i].contrast.tests = NULL;
        standing->side.runs = (struct run_list){0};
        standing->side.typed = standing->contrast.tests[METRIC_AVG_FPS].b;
        memset((void *)standing->contrast.gate_doubts, 0, sizeof standing->contrast.gate_doubts);
    }
    review_free(other);
    review->parts = memory_resize(review->parts, review->part_count + 1, sizeof part);
    review->parts[review->part_count++] = part;
}

/* A guess never helps a gate, so it must hold on every frame too. */
static void add_every_frame(struct review *review)
{
    const struct recorded_run *const end = review->runs.items + review->runs.count;
    bool is_needed = false;

    for (const struct recorded_run *run = review->runs.items; run < end; run++)
        is_needed |= run->record->has_more_than_play ||
                     (has_gate(review) && run->record->is_judged_whole_too);
    if (!is_needed)
        return;

    struct review other = review_like(review);
    for (const struct recorded_run *run = review->runs.items; run < end; run++)
        add_run(&other, run, &run->record->every);
    add_part(review, &other, NULL, "every frame");
}

/* False unless every run of the game has it. It gets a part if every configuration of the game has
 * it. */
static bool add_section(struct review *review, const struct review_game *game, const char *name,
                        bool with_guesses)
{
    struct review other = review_like(review);
    char title[RUN_NAME_SIZE];
    size_t sides = 0, runs = 0;

    for (size_t i = 0; i < review->names.count; i++) {
        const struct run_list *own = &game->standings[i].side.runs;
        const size_t before = other.runs.count;

        for (const struct recorded_run *run = own->items; run < own->items + own->count; run++) {
            const struct run_figures *named = run_record_named(run->record, name, with_guesses);

            if (named != NULL)
                add_run(&other, run, named);
        }
        sides += other.runs.count > before || own->count == 0;
        runs += own->count;
    }

    const bool is_in_all = other.runs.count == runs;
    text_format(title, sizeof title, "%s%s", name[0] != '\0' ? name : "(unnamed)",
                with_guesses ? ", every frame" : "");
    if (sides == review->names.count)
        add_part(review, &other, game, title);
    else
        review_free(&other);
    return is_in_all;
}

static void add_name(struct strings *names, const char *name)
{
    if (names->count <= SECTION_NAMES_MOST)
        strings_add_once(names, name);
}

/* What the sections of a game's runs are called, each name as it first occurs. */
struct section_names {
    struct strings counted;
    struct strings guessed; /* of those that a guess sets aside */
    bool has_several;       /* a run has several that count */
    bool has_unnamed;       /* and one of those is no mere lead-in to the first name */
};

static void note_names(struct section_names *names, const struct run_record *record)
{
    size_t counted = 0;

    for (size_t i = 0; i < record->section_count; i++) {
        const struct section *section = &record->sections[i];

        counted += section_counts(section);
        if (section->name[0] == '\0')
            names->has_unnamed |= section_counts(section) && section_length_ns(section) >= HOLD_NS;
        else if (section_counts(section))
            add_name(&names->counted, section->name);
        else if (!record->traits.picks_sections && section_is_guessed_aside(section))
            add_name(&names->guessed, section->name);
    }
    names->has_several |= counted > 1;
}

/* Returns why the game's sections cannot each be judged, or NULL. */
static const char *add_sections(struct review *review, const struct review_game *game)
{
    const bool judges_each = review->terms.judges_each_section;
    struct section_names names = {0};
    const char *doubt = NULL;

    for (size_t i = 0; i < review->names.count; i++)
        for (size_t k = 0; k < game->standings[i].side.runs.count; k++)
            note_names(&names, game->standings[i].side.runs.items[k].record);
    if (judges_each && names.has_unnamed && names.counted.count > 0)
        add_name(&names.counted, "");
    for (size_t i = 0; i < MIN(names.counted.count, SECTION_NAMES_MOST); i++)
        if (!add_section(review, game, names.counted.items[i], false))
            doubt = "a run lacks a section that others have";
    for (size_t i = 0; judges_each && i < MIN(names.guessed.count, SECTION_NAMES_MOST); i++)
        add_section(review, game, names.guessed.items[i], true);
    if (MAX(names.counted.count, names.guessed.count) > SECTION_NAMES_MOST)
        doubt = "the runs have too many sections to judge each";
    else if (names.counted.count == 0 && names.has_several)
        doubt = "the sections have no names by which to match them";
    strings_free(&names.counted);
    strings_free(&names.guessed);
    return doubt;
}

static void judge_gate(struct review *review, size_t configuration, size_t slot, const char *doubt)
{
    struct contrast *overall = &review->overall.standings[configuration].contrast;
    enum status *status = &overall->gate_statuses[slot];

    for (const struct review_part *part = review->parts; part < review->parts + review->part_count;
         part++)
        if (review_part_is_gated(review, part) &&
            standing_has_runs(&part->tests.standings[configuration]) &&
            overall->gate_doubts[slot] == NULL && overall->unlikeness.text[0] == '\0')
            *status = status_graver(
                *status, part->tests.standings[configuration].contrast.gate_statuses[slot]);
    if (*status == STATUS_OK && doubt != NULL) {
        overall->gate_doubts[slot] = doubt;
        *status = STATUS_INCONCLUSIVE;
    }
    review->status = status_graver(review->status, *status);
}

void review_judge_parts(struct review *review)
{
    const char *doubt = NULL;

    add_every_frame(review);
    for (const struct review_game *game = review->games; game < review->games + review->game_count;
         game++) {
        const char *own = game->is_compared ? add_sections(review, game) : NULL;

        if (doubt == NULL && review->terms.judges_each_section)
            doubt = own;
    }
    for (size_t i = 0; review->terms.is_of_sections && i < review->runs.count; i++)
        if (review->runs.items[i].record->has_unlisted_sections)
            doubt = "a run has too many sections to judge every frame of one";
    for (size_t i = 0; i < review->names.count; i++)
        for (size_t slot = 0; i != review->baseline && slot < terms_slot_count(&review->terms);
             slot++)
            if (review->terms.gates[slot])
                judge_gate(review, i, slot, doubt);
}
