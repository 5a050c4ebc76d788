#include "batch/build_order.h"

#include <stdlib.h>

#include "os/file.h"
#include "os/names.h"
#include "sources/dates.h"

int64_t build_order_guess_date_s(const char *path)
{
    struct file_status status;

    if (date_of_name_s(path) > 0)
        return date_of_name_s(path);
    return file_status_of(path, &status) ? status.written_ns / NS_PER_S : 0;
}

static int by_name(const void *left, const void *right)
{
    const struct build *a = left, *b = right;

    return name_order(a->name, b->name);
}

static int by_date(const void *left, const void *right)
{
    const struct build *a = left, *b = right;

    return a->date_s != b->date_s ? (a->date_s > b->date_s) - (a->date_s < b->date_s)
                                  : by_name(a, b);
}

/* Where the names and the dates agree, a build that failed and has no date keeps its place by name.
 */
void build_order_sort(struct builds *builds, struct messages *warnings)
{
    const struct build *undated = NULL;
    int64_t latest_s = 0;
    bool do_agree = true;

    if (builds->count == 0)
        return;
    qsort(builds->items, builds->count, sizeof *builds->items, by_name);
    for (const struct build *build = builds->items; build < builds->items + builds->count;
         build++) {
        if (build->date_s == 0 && build_first_run(build) != NULL)
            undated = build;
        do_agree &= build->date_s == 0 || build->date_s >= latest_s;
        latest_s = MAX(latest_s, build->date_s);
    }
    if (do_agree)
        return;
    if (undated != NULL) {
        messages_add(warnings, "unordered-builds",
                     "The builds are in the order of their names, since %s has no date; but the "
                     "dates of others give another order.",
                     undated->name);
        messages_set_subject(warnings, warnings->count - 1, "%s", undated->name);
        return;
    }
    for (struct build *build = builds->items; build < builds->items + builds->count; build++)
        if (build->date_s == 0)
            build->date_s = build_order_guess_date_s(build->runs[0].file);
    qsort(builds->items, builds->count, sizeof *builds->items, by_date);
}
