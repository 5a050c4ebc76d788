/* The configurations of a bench: its commands, with each varied value put in. */
#ifndef FRAMETAIL_BATCH_BENCH_PLAN_H
#define FRAMETAIL_BATCH_BENCH_PLAN_H

#include "base/lists.h"

#define BENCH_CONFIGURATIONS_MAX 256

/* Each list has an item for each configuration. */
struct bench_plan {
    struct strings names, commands, preparations; /* a preparation may be empty */
    struct strings folders;                       /* names that are safe and distinct */
};

/* Whether a text is KEY=A,B. */
bool bench_plan_check_variation(const char *text, struct error *error);
/* Free the plan whatever the result. */
bool bench_plan_make(struct bench_plan *plan, char *const *commands, const char *preparation,
                     const struct strings *variations, struct error *error);
void bench_plan_free(struct bench_plan *plan);

#endif
