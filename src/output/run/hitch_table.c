#include "output/run/hitch_table.h"

#include "output/run/cause_wording.h"

/* One of those that the table lists. */
static const struct hitch *listed(const struct hitches *hitches, size_t index)
{
    if (hitches->keeps_all)
        return &hitches->all[index];
    return hitches->count <= HITCHES_RECENT ? hitches_recent(hitches, hitches->count - 1 - index)
                                            : &hitches->worst[index];
}

void hitch_table_put(struct page *page, const char *name, const struct snapshot *snapshot)
{
    if ((!snapshot->measure.keeps_hitches && page->format != PAGE_HTML) ||
        !snapshot_has_intervals(snapshot) || snapshot->series->hitches.count == 0)
        return;

    const struct hitches *hitches = &snapshot->series->hitches;
    const size_t count =
        hitches->keeps_all || hitches->count <= HITCHES_RECENT ? hitches->count : HITCHES_WORST;
    /* Text has no room for the evidence. */
    const bool has_clues =
        page->format != PAGE_TEXT && hitches_not_probed(hitches) < hitches->count;
    struct table table =
        table_with_header(has_clues ? "Hitch at|length|frames|slow side|cause|more than usual"
                                    : "Hitch at|length|frames|slow side|cause");

    table.left_columns = 1U << 3 | 1U << 4 | 1U << 5;
    for (size_t i = 0; i < count; i++) {
        const struct hitch *hitch = listed(hitches, i);

        table_add(&table, format_clock(ns_to_s(hitch->start_ns), 2).text);
        table_add(&table, format_length(ns_to_ms(hitch->length_ns)).text);
        table_add(&table, format_count(hitch->frames).text);
        table_add(&table, hitch->slow_processor != PROCESSOR_UNKNOWN
                              ? processor_name(hitch->slow_processor)
                              : UNKNOWN_TEXT);
        table_add(&table, wording_cause(&hitch->cause).text);
        if (has_clues)
            table_add(&table, wording_clues(&hitch->cause).text);
    }
    page_heading(page, count == hitches->count ? "Every hitch" : "The longest hitches");
    if (count < hitches->count)
        page_paragraph(page, "%s shorter ones are left out; --hitches lists all %s.",
                       format_count(hitches->count - count).text,
                       format_count(hitches->count).text);
    if (name != NULL)
        page_paragraph(page, "%s", name);
    page_table(page, &table);
}
