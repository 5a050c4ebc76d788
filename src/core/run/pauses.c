#include "core/run/pauses.h"

static void total_add(struct pause_total *total, double length_ms)
{
    total->longest_ms = MAX(total->longest_ms, length_ms);
    if (length_ms > ns_to_ms(STALE_AFTER_NS)) {
        total->gaps++;
        total->gap_s += length_ms / 1000;
    }
}

void pauses_add(struct pauses *pauses, struct placed_pause pause)
{
    if (pauses->count < PAUSES_PLACED) {
        pauses->longest[pauses->count++] = pause;
        return;
    }
    for (size_t i = 0; i < PAUSES_PLACED; i++) {
        const struct placed_pause kept = pauses->longest[i];

        if (kept.length_ms < pause.length_ms) {
            pauses->longest[i] = pause;
            pause = kept;
        }
    }
    total_add(&pauses->others, pause.length_ms);
}

static bool is_left_out(const struct account *account, int64_t end_ns)
{
    const struct section *section = account_section_at(account, end_ns);

    return section != NULL && !section_counts(section);
}

struct pause_total pauses_total(const struct pauses *pauses, const struct account *picked_or_null)
{
    struct pause_total total = pauses->others;

    for (const struct placed_pause *pause = pauses->longest;
         pause < pauses->longest + pauses->count; pause++)
        if (picked_or_null == NULL || (!is_left_out(picked_or_null, pause->at_ns) &&
                                       !is_left_out(picked_or_null, pause->at_ns + 1)))
            total_add(&total, pause->length_ms);
    return total;
}
