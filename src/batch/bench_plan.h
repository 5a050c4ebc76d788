/* The configurations of a bench: its commands, with each varied value put in. */
#ifndef FRAMETAIL_BATCH_BENCH_PLAN_H
#define FRAMETAIL_BATCH_BENCH_PLAN_H

#include "base/lists.h"

#define BENCH_CONFIGURATIONS_MAX 256
/* What the key of a variation, and the name of a configuration's folder, are made of. */
#define BENCH_NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

struct bench_plan {
    /* Each of these has an item for each configuration. The first three may be shown and stored. */
    struct strings names, programs;
    struct strings folders;                /* names that are safe and distinct */
    struct strings commands, preparations; /* for the shell; a preparation may be empty */
    /* With the values put in as mere text, as folders of format 1 hold them. */
    struct strings unquoted_commands, unquoted_preparations;
    struct strings whole_names; /* the command as it was typed, and the values */

    struct strings variables; /* that the commands need; see shell_set_variables */
};

/* Whether a text is KEY=A,B. */
bool bench_plan_check_variation(const char *text, struct error *error);
/* Free the plan whatever the result. */
bool bench_plan_make(struct bench_plan *plan, char *const *commands, const char *preparation,
                     const struct strings *variations, struct error *error);
/* The first configuration that has this for its whole command; their count if none has. */
size_t bench_plan_find_command(const struct bench_plan *plan, const char *command);
void bench_plan_free(struct bench_plan *plan);

#endif
