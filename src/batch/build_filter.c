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

static void filter_runs(struct build *build, const struct verdicts *games,
                        const struct verdicts *sections)
{
    for (size_t i = build->run_count; i-- > 0;) {
        struct build_run *run = &build->runs[i];

        for (size_t k = run->part_count; k-- > 0;)
            if (!stays(sections, run->parts[k].section))
                build_run_remove_part(run, k);
        if (!stays(games, run->game))
            build_remove_run(build, i);
    }
}

bool build_filter_apply(const struct name_filter *filter, struct builds *builds,
                        struct messages *warnings, struct error *error)
{
    struct name_sieve sieve = {.filter = filter};
    struct verdicts games = {0}, sections = {0}, names = {0};
    struct verdicts *const kinds[] = {&games, &sections, &names};

    if (filter->only.count + filter->excluded.count == 0)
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
    for (size_t i = builds->count; i-- > 0;) {
        filter_runs(&builds->items[i], &games, &sections);
        if (names.stays[i] && builds->items[i].run_count > 0)
            continue;
        drop_warnings(warnings, builds->items[i].name);
        builds_remove(builds, i);
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        strings_free(&kinds[i]->names);
        free(kinds[i]->stays);
    }
    return name_sieve_end(&sieve, error);
}
