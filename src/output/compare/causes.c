#include "output/compare/causes.h"

#include <math.h>

#include "output/format.h"

static double time_of(const struct review *review, size_t configuration, enum cause_kind kind)
{
    return run_list_cause_ms_per_s(&review->overall.standings[configuration].side.runs, kind);
}

static bool has_column(const struct review *review, enum cause_kind kind)
{
    for (size_t i = 0; i < review->names.count; i++)
        if (time_of(review, i, kind) > 0)
            return true;
    return false;
}

/* Hitches that were not probed come last. */
static size_t list_kinds(const struct review *review, enum cause_kind kinds[CAUSE_COUNT])
{
    size_t count = 0;

    for (enum cause_kind kind = CAUSE_FIRST; kind < CAUSE_COUNT; kind++)
        if (has_column(review, kind))
            kinds[count++] = kind;
    if (count > 0 && has_column(review, CAUSE_NOT_PROBED))
        kinds[count++] = CAUSE_NOT_PROBED;
    return count;
}

void cause_table_put(struct page *page, const struct review *review)
{
    enum cause_kind kinds[CAUSE_COUNT];
    const size_t count = list_kinds(review, kinds);

    if (count == 0)
        return;

    struct table table = table_with_header("Hitch ms/s");
    for (size_t k = 0; k < count; k++)
        table_add_column(&table, kinds[k] == CAUSE_NOT_PROBED ? cause_info[kinds[k]].phrase
                                                              : cause_info[kinds[k]].label);
    for (size_t i = 0; i < review->names.count; i++) {
        table_add(&table, review->is_lettered ? format_short("%c", (int)('A' + i)).text
                                              : review->names.items[i]);
        for (size_t k = 0; k < count; k++)
            table_add(&table, isnan(time_of(review, i, kinds[k]))
                                  ? "?"
                                  : format_number(time_of(review, i, kinds[k]), 1).text);
    }
    page_heading(page, "Hitch time by cause");
    page_table(page, &table);
}
