#include "compare/run_sketch.h"

#include <stdlib.h>

/* A number is packed seven bits to a byte, lowest first. The top bit says that more follow. */
#define PACKED_BITS 7
#define PACKED_MORE 0x80U
#define PACKED_NUMBER_MOST 10
#define NUMBERS_PER_SLICE 3
#define LINE_DOUBLINGS 2 /* that leaves 256 to 512 slices, for a line of 150 points */

static uint8_t *pack(uint8_t *at, uint64_t number)
{
    for (; number >= PACKED_MORE; number >>= PACKED_BITS)
        *at++ = (uint8_t)(number | PACKED_MORE);
    *at++ = (uint8_t)number;
    return at;
}

static uint64_t unpack(const uint8_t **at)
{
    uint64_t number = 0;

    for (int shift = 0;; shift += PACKED_BITS) {
        const uint8_t byte = *(*at)++;

        number |= (uint64_t)(byte & ~PACKED_MORE) << shift;
        if (byte < PACKED_MORE)
            return number;
    }
}

/* Empty slices at the end are left out. */
static void pack_slices(struct run_sketch *sketch, const struct timeline *timeline)
{
    uint8_t bytes[TIMELINE_SLICES * NUMBERS_PER_SLICE * PACKED_NUMBER_MOST];
    uint8_t *end = bytes;

    sketch->doublings = timeline->doublings;
    sketch->slice_count = TIMELINE_SLICES;
    while (sketch->slice_count > 1 && timeline->slices[sketch->slice_count - 1].frames == 0)
        sketch->slice_count--;
    for (size_t i = 0; i < sketch->slice_count; i++) {
        end = pack(end, timeline->slices[i].frames);
        end = pack(end, (uint64_t)timeline->slices[i].sum_ns);
        end = pack(end, (uint64_t)timeline->slices[i].worst_ns);
    }
    sketch->slices = memory_copy(bytes, (size_t)(end - bytes), 1);
}

void run_sketch_columns(const struct run_sketch *sketch, int64_t to_ns, struct slice *columns,
                        size_t count)
{
    struct timeline timeline = {.doublings = sketch->doublings};
    const uint8_t *at = sketch->slices;

    for (size_t i = 0; i < sketch->slice_count; i++) {
        timeline.slices[i].frames = (uint32_t)unpack(&at);
        timeline.slices[i].sum_ns = (int64_t)unpack(&at);
        timeline.slices[i].worst_ns = (int64_t)unpack(&at);
    }
    timeline_columns(&timeline, sketch->from_ns, to_ns, columns, count);
}

struct section *run_sections_of(const struct snapshot *snapshot)
{
    struct section *sections = memory_new(snapshot->account->count, sizeof *sections);

    for (size_t i = 0; i < snapshot->account->count; i++)
        sections[i] = *account_section(snapshot->account, i);
    return sections;
}

static struct sketch_detail *new_detail(const struct snapshot *snapshot)
{
    const struct hitch_list *list = snapshot->hitch_list;
    struct sketch_detail *detail = memory_new(1, sizeof *detail);

    *detail = (struct sketch_detail){
        .histogram = histogram_copy(snapshot->histogram),
        .max_ms = snapshot_total(snapshot)->max_ms,
        .hitch_list = {.items = memory_copy(list->items, list->count, sizeof *list->items),
                       .count = list->count,
                       .capacity = list->count},
        .hitches = *snapshot->hitches,
        .sections = run_sections_of(snapshot),
        .section_count = snapshot->account->count};
    return detail;
}

struct run_sketch *run_sketch_new(const struct snapshot *snapshot, enum sketch_extent extent)
{
    if (extent == SKETCH_NONE || !snapshot_has_intervals(snapshot))
        return NULL;

    struct run_sketch *sketch = memory_new(1, sizeof *sketch);
    *sketch = (struct run_sketch){.from_ns = snapshot->from_ns,
                                  .to_ns = snapshot->to_ns,
                                  .p90_ms = histogram_quantile_ms(snapshot->histogram, 0.9),
                                  .p99_ms = histogram_quantile_ms(snapshot->histogram, 0.99),
                                  .detail = extent == SKETCH_FULL ? new_detail(snapshot) : NULL};

    struct timeline timeline = snapshot->series->timeline;
    for (int i = 0; extent == SKETCH_LINE && i < LINE_DOUBLINGS; i++)
        timeline_halve(&timeline);
    pack_slices(sketch, &timeline);
    return sketch;
}

void run_sketch_free(struct run_sketch *sketch)
{
    if (sketch == NULL)
        return;
    if (sketch->detail != NULL) {
        histogram_delete(sketch->detail->histogram);
        free(sketch->detail->hitch_list.items);
        free(sketch->detail->sections);
    }
    free(sketch->detail);
    free(sketch->slices);
    free(sketch);
}
