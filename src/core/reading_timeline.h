/* A whole run's readings in a fixed number of slices, which double in length as the run grows. */
#ifndef FRAMETAIL_CORE_READING_TIMELINE_H
#define FRAMETAIL_CORE_READING_TIMELINE_H

#include "core/frame.h"

#define READING_SLICES 2048

struct reading_slice {
    double thousandths; /* the readings added up, each times its weight */
    double weight;
    int32_t least, most; /* with their signs, in thousandths */
};

/* All zeros has seen nothing. */
struct reading_timeline {
    int doublings;
    int64_t first_ns;                          /* where the first slice starts */
    bool has_frames[READING_SLICES];           /* whether any ended in the slice */
    struct reading_slice *slices[VALUE_COUNT]; /* NULL until there is such a reading */
};

/* One reading over a stretch of time. */
struct reading_column {
    bool has_frames;
    double mean, least, most; /* NAN if no frame there had it */
};

/* In a mean, sizes count and not signs. */
void reading_timeline_add(struct reading_timeline *timeline, const struct timed_frame *row);
/* Take back the readings with these bits, from the slice of a moment on. */
void reading_timeline_forget(struct reading_timeline *timeline, uint32_t kinds, int64_t since_ns);
/* Cut the time between two moments into equal columns. */
void reading_timeline_columns(const struct reading_timeline *timeline, enum value_kind kind,
                              int64_t from_ns, int64_t to_ns, struct reading_column *columns,
                              size_t count);

/* These two take NULL as well. */
struct reading_timeline *reading_timeline_copy(const struct reading_timeline *timeline);
void reading_timeline_free(struct reading_timeline *timeline);

#endif
