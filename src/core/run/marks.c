#include "core/run/marks.h"

#include <stdlib.h>
#include <string.h>

struct mark *marks_add(struct marks *marks, uint64_t run_key, int64_t at_ns)
{
    if (marks->count == MARKS_MAX)
        memmove(marks->items, marks->items + 1, --marks->count * sizeof *marks->items);
    marks->items[marks->count] = (struct mark){run_key, at_ns, MARK_HAS_NO_CUT, ""};
    return &marks->items[marks->count++];
}

struct mark *marks_find(struct marks *marks, uint64_t run_key, int64_t at_ns, int64_t within_ns)
{
    struct mark *found = NULL;

    for (struct mark *mark = marks->items; mark < marks->items + marks->count; mark++) {
        if (mark->run_key == run_key && llabs(mark->at_ns - at_ns) <= within_ns) {
            within_ns = llabs(mark->at_ns - at_ns);
            found = mark;
        }
    }
    return found;
}

const struct mark *marks_next(const struct marks *marks, uint64_t run_key, const struct mark *mark)
{
    for (size_t i = mark == NULL ? 0 : (size_t)(mark - marks->items) + 1; i < marks->count; i++)
        if (marks->items[i].run_key == run_key)
            return &marks->items[i];
    return NULL;
}
