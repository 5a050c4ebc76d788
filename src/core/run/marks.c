#include "core/run/marks.h"

#include <string.h>

void marks_add(struct marks *marks, struct mark mark)
{
    for (const struct mark *old = NULL; (old = marks_next(marks, mark.run_key, old)) != NULL;)
        if (old->at_ns == mark.at_ns)
            return;
    if (marks->count == MARKS_MAX)
        memmove(marks->items, marks->items + 1, --marks->count * sizeof mark);
    marks->items[marks->count++] = mark;
}

const struct mark *marks_next(const struct marks *marks, uint64_t run_key, const struct mark *mark)
{
    for (size_t i = mark == NULL ? 0 : (size_t)(mark - marks->items) + 1; i < marks->count; i++)
        if (marks->items[i].run_key == run_key)
            return &marks->items[i];
    return NULL;
}
