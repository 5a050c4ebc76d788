#include "batch/build_filter.h"

#include <stdlib.h>
#include <string.h>

/* The names of one kind, each once, and which of them stay. */
struct verdicts {
    struct strings names;
    bool *stays;
};

/* What has no name of this kind stays. */
static bool stays(const struct verdicts *verdicts, const char *name)
{
    return name[0] == '\0' || verdicts->stays[strings_find(&verdicts->names, name)];
}

static void drop_warnings(struct messages *warnings, const char *build)
{
    size_t kept = 0;

    for (size_t i = 0; i < warnings->count; i++)
        if (strcmp(warnings->items[i].subject, build) != 0)
            warnings->items[kept++] = warnings->items[i];
    warnings->count = kept;
}

/* Returns how many runs it took out. */
static size_t filter_runs(struct build *build, const struct verdicts *games,
                          const struct verdicts *sections)
{
    const size_t before = build->run_count;

    for (size_t i = build->run_count; i-- > 0;) {
        struct build_run *run = &build->runs[i];

        for (size_t k = run->part_count; k-- > 0;)
            if (!stays(sections, run->parts[k].section))
                build_run_remove_part(run, k);
        if (!stays(games, run->game))
            build_remove_run(build, i);
    }
    return before - build->run_count;
}

/* A build that is left without runs lacks the games that were kept, if games are tested side by
 * side. Otherwise it was another game's build. */
static void filter_builds(struct builds *builds, const struct verdicts *games,
                          const struct verdicts *sections, const bool *stays,
                          struct messages *warnings)
{
    bool are_side_by_side = false;
    char reason[REASON_SIZE];

    for (size_t i = 0; i < builds->count; i++)
        are_side_by_side |=
            filter_runs(&builds->items[i], games, sections) > 0 && builds->items[i].run_count > 0;
    for (size_t i = builds->count; i-- > 0;) {
        struct build *build = &builds->items[i];

        if (!stays[i] || (build->run_count == 0 && !are_side_by_side)) {
            drop_warnings(warnings, build->name);
            builds_remove(builds, i);
        } else if (build->run_count == 0) {
            text_format(reason, sizeof reason, "%s has no run of a game that is kept", build->name);
            build_add_failure(build, build->name, "", reason);
            build->runs[0].game = text_copy("");
        }
    }
}

bool build_filter_apply(const struct name_filter *filter, struct trend *trend, struct error *error)
{
    struct builds *builds = &trend->builds;
    struct name_sieve sieve = {.filter = filter};
    struct verdicts games = {0}, sections = {0}, names = {0};
    struct verdicts *const kinds[] = {&games, &sections, &names};

    if (!name_filter_is_given(filter))
        return true;
    for (const struct build *build = builds->items; build < builds->items + builds->count;
         build++) {
        strings_add(&names.names, build->name);
        for (const struct build_run *run = build->runs; run < build->runs + build->run_count;
             run++) {
            strings_add_once(&games.names, run->game);
            for (size_t i = 0; i < run->part_count; i++)
                strings_add_once(&sections.names, run->parts[i].section);
        }
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        kinds[i]->stays = name_sieve_apply(&sieve, &kinds[i]->names, NULL);
    filter_builds(builds, &games, &sections, names.stays, &trend->warnings);
    /* A section that is asked for by name is gated. */
    for (size_t i = 0; i < sections.names.count; i++)
        for (size_t k = 0; sections.names.items[i][0] != '\0' && k < filter->only.count; k++)
            trend->terms.judges_each_section |=
                pattern_takes(filter->only.items[k], sections.names.items[i]);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        strings_free(&kinds[i]->names);
        free(kinds[i]->stays);
    }
    return name_sieve_end(&sieve, error);
}
