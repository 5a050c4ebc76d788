#include "batch/build_order.h"

#include <stdlib.h>
#include <string.h>

#include "os/file.h"
#include "os/names.h"
#include "sources/dates.h"

static int64_t written_ns(const char *path)
{
    struct file_status status;

    return file_status_of(path, &status) ? status.written_ns : 0;
}

int64_t build_order_guess_date_s(const char *path)
{
    return date_of_name_s(path) > 0 ? date_of_name_s(path) : written_ns(path) / NS_PER_S;
}

bool build_names_are_numbered_alike(const char *a, const char *b)
{
    const size_t length = strcspn(a, "0123456789");

    return strncmp(a, b, length) == 0 && is_digit(a[length]) && is_digit(b[length]);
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

/* The first build whose name is not numbered like that of the one before it of the same game; or
 * NULL. */
static const struct build *find_unnumbered(const struct builds *builds)
{
    for (const struct build *build = builds->items; build < builds->items + builds->count;
         build++) {
        const struct build_run *run = build_first_run(build);

        for (const struct build *before = build; run != NULL && before-- > builds->items;) {
            if (build_first_run(before) == NULL ||
                strcmp(build_first_run(before)->game, run->game) != 0)
                continue;
            if (!build_names_are_numbered_alike(before->name, build->name))
                return build;
            break;
        }
    }
    return NULL;
}

/* Files that were copied have the dates of the copying, often in the order of their names. So these
 * give no order, and confirm one only if each run had the time to be made after the last. */
static bool were_written_in_order(const struct builds *builds)
{
    for (size_t i = 1; i < builds->count; i++) {
        const struct build_run *run = &builds->items[i].runs[0];

        if (ns_to_s(written_ns(run->file) - written_ns(builds->items[i - 1].runs[0].file)) <
            known_or(run->duration_s, 0))
            return false;
    }
    return true;
}

static void doubt_order(struct trend *trend, const char *reason, const struct build *build)
{
    text_format(trend->order_doubt, sizeof trend->order_doubt,
                "it is not known which build is the newest: %s, such as %s", reason, build->name);
    messages_add(&trend->warnings, "unordered-builds",
                 "The builds are in the order of their names, but %s, such as %s. Number them, "
                 "give each run a note Date, or --exclude what is no build.",
                 reason, build->name);
    messages_set_subject(&trend->warnings, trend->warnings.count - 1, "%s", build->name);
}

static void sort_by_date(struct trend *trend)
{
    struct builds *builds = &trend->builds;
    const char *last_name = builds->items[builds->count - 1].name;
    const bool are_numbered = find_unnumbered(builds) == NULL;

    for (struct build *build = builds->items; build < builds->items + builds->count; build++)
        if (build->date_s == 0)
            build->date_s = build_order_guess_date_s(build->runs[0].file);
    qsort(builds->items, builds->count, sizeof *builds->items, by_date);

    const char *newest = builds->items[builds->count - 1].name;
    if (!are_numbered || newest == last_name || !build_names_are_numbered_alike(newest, last_name))
        return;
    /* Numbers that mostly rise with the dates mean an order too, so an old build was run again. */
    for (size_t i = builds->count / 2; i < builds->count; i++)
        if (builds->items[i].name == last_name)
            text_format(trend->order_doubt, sizeof trend->order_doubt,
                        "it is not known which build is the newest: %s was recorded after %s; "
                        "--exclude one",
                        newest, last_name);
    messages_add(&trend->warnings, "unordered-builds",
                 "%s is put last, since it was recorded after %s.", newest, last_name);
    messages_set_subject(&trend->warnings, trend->warnings.count - 1, "%s", newest);
}

/* Where the names and the dates agree, a build that failed and has no date keeps its place by name.
 */
void build_order_sort(struct trend *trend)
{
    struct builds *builds = &trend->builds;
    const struct build *undated = NULL;
    int64_t latest_s = 0;
    bool do_agree = true;

    ASSERT(builds->count > 0);
    qsort(builds->items, builds->count, sizeof *builds->items, by_name);
    for (struct build *build = builds->items; build < builds->items + builds->count; build++) {
        if (build->date_s == 0)
            build->date_s = date_of_name_s(build->name);
        if (build->date_s == 0 && build_first_run(build) != NULL)
            undated = build;
        do_agree &= build->date_s == 0 || build->date_s >= latest_s;
        latest_s = MAX(latest_s, build->date_s);
    }

    const struct build *unnumbered = find_unnumbered(builds);
    if (undated == NULL && !do_agree)
        sort_by_date(trend);
    else if (!do_agree)
        doubt_order(trend, "their dates give another order and some have none", undated);
    else if (undated != NULL && unnumbered != NULL && !were_written_in_order(builds))
        doubt_order(trend, "some have neither a date nor a number like the others", unnumbered);
}
