/*
 * The sections that lie far enough back to be judged for good. Each keeps only its figures, and
 * its frames go into one of three tallies, so that memory stays flat however long a run lasts.
 */
#ifndef FRAMETAIL_CORE_SECTION_LEDGER_H
#define FRAMETAIL_CORE_SECTION_LEDGER_H

#include "core/section/cutter.h"
#include "core/section/section_rule.h"
#include "core/series.h"

/* Past this many, the oldest are no longer listed. They still count. */
#define RETIRED_LISTED_MOST 1000

/* The ordinary sections count, and tell the limit. Loading ones count, and do not. */
enum section_class { CLASS_ORDINARY, CLASS_LOADING, CLASS_UNCOUNTED, CLASS_COUNT };

struct retired_section {
    struct section section;
    struct measures measures;
    struct tally *tally; /* if the options keep sections; else NULL */
};

/* Copies of a run share it until one of them changes it. */
struct ledger {
    size_t sharers;
    struct retired_section *sections; /* the latest */
    size_t count, capacity;
    uint64_t retired;                  /* all of them */
    int64_t next_from_ns;              /* the start of the first section that is not retired */
    struct tally tallies[CLASS_COUNT]; /* only the uncounted one has its intervals */
    struct usual usual;
    struct set_aside set_aside;
    int64_t counted_by_default_ns;
    uint32_t matched_picks;
};

/* All that is kept of a run's sections. All zeros has seen nothing. */
struct sections {
    struct cutter cutter;
    struct ledger *ledger; /* NULL until a piece is retired */
};

/* What the sections need to know of the rest of their run. */
struct section_context {
    struct series *const *series; /* each NULL until it has a frame */
    enum series_kind basis;       /* whose hitches tell a stall */
    struct tally_terms terms;
    const struct measure_options *measure;
};

enum section_class section_class_of(const struct section *section);
/* The hitches of the context's basis. */
const struct hitch_list *section_context_hitches(const struct section_context *context);
/* The plan of some pieces that follow the ledger's, with numbers. The ledger may be NULL. */
struct section_plan ledger_plan(const struct ledger *ledger, const struct traits *pieces,
                                size_t count);

/* Place the blocks that are due, file old hitches, and retire pieces if they take too much room. */
void sections_review(struct sections *sections, const struct section_context *context);

size_t sections_bytes(const struct sections *sections);
/* Give a struct that was copied by assignment its own memory. */
void sections_unshare(struct sections *sections);
void sections_free(struct sections *sections);

#endif
