/* A run's sections in words, and as a table. */
#ifndef FRAMETAIL_OUTPUT_RUN_SECTION_WORDING_H
#define FRAMETAIL_OUTPUT_RUN_SECTION_WORDING_H

#include "core/snapshot.h"
#include "output/format.h"
#include "output/page.h"

/* "boss", "load or stall", "boss, load or stall"; empty for a part without a name. */
struct sentence wording_section(const struct section *section);
/* The advice on the present limit, which a load or a menu must not give. */
const char *wording_present_advice(const struct snapshot *snapshot);
/* "4.4 s of start-up and 12 s in the background"; empty if every frame counts. */
struct sentence wording_set_aside(const struct set_aside *set_aside);
/* That a value of --section matches no section, and which there are. */
struct sentence wording_unmatched_pick(const struct snapshot *snapshot);
/* That the counted parts differ so much that their average describes none; else empty. */
struct sentence wording_blend(const struct snapshot *snapshot);

/* Nothing for a run of one section. Of many, it lists the most telling and sums up the rest. */
void section_table_put(struct page *page, const struct snapshot *snapshot);

#endif
