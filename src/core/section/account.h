/* A run's sections as they would be if it ended now, and what those that count add up to. */
#ifndef FRAMETAIL_CORE_SECTION_ACCOUNT_H
#define FRAMETAIL_CORE_SECTION_ACCOUNT_H

#include "core/section/ledger.h"

/* It points into its run, and so holds only until that changes. */
struct account {
    struct measures counted, every;
    struct tally counted_sums, every_sums;
    /* Of the counted sections without loads and stalls, unless little else is there. */
    struct tally ordinary_sums;
    const struct histogram *histograms[SERIES_COUNT]; /* of what counts; NULL for no such series */
    struct hitch_list hitches[SERIES_COUNT];          /* those that count: all, or the latest */
    struct set_aside set_aside;
    const char *unmatched_pick; /* a value of --section that no section has, or NULL */
    uint64_t unlisted;          /* sections before the first that is listed */
    size_t count;               /* of the listed ones */

    /* The rest is its own business. */
    const struct ledger *ledger;
    struct series *const *series;
    struct tally_terms terms;
    struct ended_pieces pieces;
    struct section_plan plan;
    struct judged_stretch stretches[STRETCHES_KEPT];
    size_t stretch_count;
    struct histogram *own_histograms[SERIES_COUNT];
};

/* The sections must have had a row. */
struct account *account_new(const struct sections *sections, const struct bottleneck *bottleneck,
                            const struct section_context *context);

const struct section *account_section(const struct account *account, size_t index);
/* The index of the listed section in which a frame that ends at this moment lies, or the nearest.
 */
size_t account_find(const struct account *account, int64_t end_ns);
/* The section in which such a frame lies; NULL if that is too far back to be listed. */
const struct section *account_section_at(const struct account *account, int64_t end_ns);
/* How much of the time between two moments counts, from 0 to 1. */
double account_counted_share(const struct account *account, int64_t from_ns, int64_t to_ns);
/* One section by itself. A retired one has other percentiles than the run's only if it was kept. */
struct measures account_measure(const struct account *account, size_t index,
                                const struct percentiles *percentiles);
/* Those that section_is_named() takes, together. The options must keep sections. */
struct measures account_measure_named(const struct account *account, const char *name,
                                      bool with_guesses);

void account_free(struct account *account);

#endif
