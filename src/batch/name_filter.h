/* --only and --exclude: shell patterns for the names of games, configurations or builds. */
#ifndef FRAMETAIL_BATCH_NAME_FILTER_H
#define FRAMETAIL_BATCH_NAME_FILTER_H

#include "base/lists.h"

struct name_filter {
    struct strings only, excluded;
};

static inline bool name_filter_is_given(const struct name_filter *filter)
{
    return filter->only.count + filter->excluded.count > 0;
}

/* A filter as it is applied to one kind of name after another. Start with the rest all zeros. */
struct name_sieve {
    const struct name_filter *filter;
    struct strings matched; /* patterns */
    struct strings seen;    /* names */
};

/* Whether a name matches a pattern, or is that very text. */
bool pattern_takes(const char *pattern, const char *name);

/* Which of some names of one kind stay. --only narrows only a kind in which it matches a name, and
 * never leaves out `spared`, which may be NULL. The caller frees the answers. */
bool *name_sieve_apply(struct name_sieve *sieve, const struct strings *names, const char *spared);
/* Free it. False if a pattern has matched no name of any kind. */
bool name_sieve_end(struct name_sieve *sieve, struct error *error);

#endif
