#include "batch/review_filter.h"

#include <stdlib.h>

#define LEFT_OUT SIZE_MAX

/* Keep only the configurations that stay. Returns each one's new index, which the caller frees. */
static size_t *keep_configurations(struct name_sieve *sieve, const char *baseline,
                                   struct review *review)
{
    struct strings all = review->names;
    bool *stays = name_sieve_apply(sieve, &all, baseline);
    size_t *places = memory_new(all.count, sizeof *places);

    review->names = (struct strings){0};
    for (size_t i = 0; i < all.count; i++) {
        places[i] = stays[i] ? review_configuration(review, all.items[i]) : LEFT_OUT;
        if (!stays[i])
            strings_add(&review->left_out, all.items[i]);
    }
    strings_free(&all);
    free(stays);
    return places;
}

void review_filter_logs(struct name_sieve *sieve, const char *baseline, struct review *review,
                        struct review_logs *logs)
{
    struct review_logs all = *logs;
    const bool has_configurations = review->names.count > 0;
    size_t *places = keep_configurations(sieve, baseline, review);
    bool *stays = name_sieve_apply(sieve, &all.games, NULL);

    *logs = (struct review_logs){0};
    for (size_t i = 0; i < all.paths.count; i++) {
        const size_t place = has_configurations ? places[all.configurations[i]] : 0;

        if (stays[i] && place != LEFT_OUT)
            review_logs_add(logs, all.paths.items[i], place, all.games.items[i]);
    }
    review_logs_free(&all);
    free(places);
    free(stays);
}

void review_filter_runs(struct name_sieve *sieve, const char *baseline, bool by_note,
                        struct review *review)
{
    struct run_list *runs = &review->runs;
    size_t *places = by_note ? keep_configurations(sieve, baseline, review) : NULL;
    struct strings programs = {0};
    size_t kept = 0;

    for (size_t i = 0; i < runs->count; i++)
        strings_add(&programs,
                    review->has_named_games ? "" : runs->items[i].record->traits.process);

    bool *stays = name_sieve_apply(sieve, &programs, NULL);
    for (size_t i = 0; i < runs->count; i++) {
        struct recorded_run run = runs->items[i];

        run.configuration = places != NULL ? places[run.configuration] : run.configuration;
        if (stays[i] && run.configuration != LEFT_OUT)
            runs->items[kept++] = run;
    }
    runs->count = kept;
    strings_free(&programs);
    free(places);
    free(stays);
}
