/* The moments that the user has marked. */
#ifndef FRAMETAIL_CORE_RUN_MARKS_H
#define FRAMETAIL_CORE_RUN_MARKS_H

#include "core/section/section.h"

#define MARKS_MAX 256
#define MARK_HAS_NO_CUT (-1)

struct mark {
    uint64_t run_key;
    int64_t at_ns;                /* on that run's clock */
    int64_t cut_ns;               /* where the section that it began starts, or MARK_HAS_NO_CUT */
    char name[SECTION_NAME_SIZE]; /* empty for none */
};

/* The moments that bound what is compared at a run's latest mark; 0 for none. */
struct latest_marks {
    int64_t last_ns, earlier_ns;
};

/* In the order in which they were set. All zeros is an empty list. */
struct marks {
    struct mark items[MARKS_MAX];
    size_t count;
};

/* When the list is full, the oldest is dropped. */
struct mark *marks_add(struct marks *marks, uint64_t run_key, int64_t at_ns);

/* The run's mark that is nearest to a moment, if it lies within so much of it; else NULL. */
struct mark *marks_find(struct marks *marks, uint64_t run_key, int64_t at_ns, int64_t within_ns);

/* Walk the marks of one run: the one after `mark`, or the first for NULL. */
const struct mark *marks_next(const struct marks *marks, uint64_t run_key, const struct mark *mark);

#endif
