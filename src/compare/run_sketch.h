/* What charts draw of a run, copied out of its monitor. */
#ifndef FRAMETAIL_COMPARE_RUN_SKETCH_H
#define FRAMETAIL_COMPARE_RUN_SKETCH_H

#include "core/snapshot.h"

enum sketch_extent {
    SKETCH_NONE,
    SKETCH_LINE, /* enough for one line among those of other runs */
    SKETCH_FULL
};

/* What only the charts of a few runs have room for. */
struct sketch_detail {
    struct histogram *histogram;
    double max_ms;
    struct hitch_list hitch_list;
    struct hitches hitches;
    struct section *sections;
    size_t section_count;
};

struct run_sketch {
    int64_t from_ns, to_ns;
    double p90_ms, p99_ms;
    struct sketch_detail *detail; /* NULL unless it is SKETCH_FULL */

    /* The timeline, packed to a third of its size. */
    uint8_t *slices;
    size_t slice_count;
    int doublings;
};

/* NULL for SKETCH_NONE, and for a snapshot without intervals. */
struct run_sketch *run_sketch_new(const struct snapshot *snapshot, enum sketch_extent extent);
/* As timeline_columns from the run's start, but without counts of hitches. */
void run_sketch_columns(const struct run_sketch *sketch, int64_t to_ns, struct slice *columns,
                        size_t count);
/* It takes NULL too. */
void run_sketch_free(struct run_sketch *sketch);

/* A copy of the listed sections, which the caller frees. The snapshot must have frames. */
struct section *run_sections_of(const struct snapshot *snapshot);

#endif
