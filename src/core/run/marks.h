/* The moments that the user has marked. */
#ifndef FRAMETAIL_CORE_RUN_MARKS_H
#define FRAMETAIL_CORE_RUN_MARKS_H

#include "base/base.h"

#define MARKS_MAX 256

struct mark {
    uint64_t run_key;
    int64_t at_ns; /* on that run's clock */
};

/* In the order in which they were set. All zeros is an empty list. */
struct marks {
    struct mark items[MARKS_MAX];
    size_t count;
};

/* A mark that is there already is not added again. When the list is full, the oldest is dropped. */
void marks_add(struct marks *marks, struct mark mark);

/* Walk the marks of one run: the one after `mark`, or the first for NULL. */
const struct mark *marks_next(const struct marks *marks, uint64_t run_key, const struct mark *mark);

#endif
