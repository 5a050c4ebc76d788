/*
 * The rule that makes sections of a run's pieces. It holds each piece against what is usual in the
 * run, so it is applied again whenever figures are asked for.
 */
#ifndef FRAMETAIL_CORE_SECTION_SECTION_RULE_H
#define FRAMETAIL_CORE_SECTION_SECTION_RULE_H

#include "core/section/piece_rule.h"

#define USUAL_STEPS 128

/* Times in milliseconds, by how long each held. */
struct time_spread {
    double sum_ms[USUAL_STEPS], weight_s[USUAL_STEPS];
    double total_s;
};

/* What tells the usual frame time and the usual work. All zeros has seen nothing. */
struct usual {
    struct time_spread frame, work;
};

/* A piece that is at a background limit, in the background or in a stall is passed over. */
void usual_add(struct usual *usual, const struct traits *piece);

/* Sections with no number, name or omission yet. */
struct section_plan {
    struct section *sections;
    size_t *first_pieces; /* of each, and then the number of pieces */
    size_t count;
};

/* There must be a piece. `earlier` is of the retired pieces before them, or NULL. */
struct section_plan section_plan_of(const struct traits *pieces, size_t count,
                                    const struct usual *earlier);
void section_plan_free(struct section_plan *plan);

#endif
