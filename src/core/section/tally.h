/* All that is counted about some frames of a run. Tallies add up, so any sections can be joined. */
#ifndef FRAMETAIL_CORE_SECTION_TALLY_H
#define FRAMETAIL_CORE_SECTION_TALLY_H

#include "core/figures.h"
#include "core/hitch.h"
#include "core/limit/bottleneck.h"
#include "core/median.h"
#include "core/options.h"
#include "core/readings.h"
#include "core/run/samples.h"

/* Its intervals are in the list while they are few, and then in the histogram. */
struct series_tally {
    struct bucket total;
    int64_t max_ns, change_ns;
    int64_t first_change_ns; /* the part of that which leads into its first frame */
    struct hitches *hitches; /* NULL for none */
    int64_t *list_ns;
    size_t listed, capacity;
    struct histogram *histogram;
};

/* All zeros is an empty tally. */
struct tally {
    uint64_t rows, generated_rows, shown_rows, dropped_rows;
    int64_t length_ns;
    int64_t mode_ns[MODE_COUNT];
    uint64_t sample_rows;
    struct sample_sums samples;
    int64_t unclocked_ns; /* of the run's first row, which in a sampled log stands for no time */
    struct series_tally series[SERIES_COUNT];
    struct readings readings;
    struct median_tally latencies[LATENCY_KINDS];
    struct limit_tally *limit; /* NULL until a stretch has been judged */
};

/* What only the run as a whole tells about how its tallies are to be read. */
struct tally_terms {
    bool is_sampled, has_faulty_display;
    bool has_uneven_presents; /* through frame generation, so they are not what the eye sees */
    bool marks_generation;
    struct percentiles percentiles;
};

/* A latency is often known for only a few frames, and a few of those can be very long. */
struct latency {
    double median_ms;
    uint64_t samples;
};

/* What a tally comes to. Whatever is unknown is NAN. */
struct measures {
    struct figures totals[SERIES_COUNT]; /* no frames where the log lacks that series */
    double percentiles_ms[SERIES_COUNT][PERCENTILES_MAX]; /* those of the terms */
    double means[VALUE_COUNT];
    struct latency latencies[LATENCY_KINDS];
    double dropped_share;
    struct run_verdict run;
};

enum tally_depth { TALLY_SUMS, TALLY_INTERVALS_TOO };

/* `previous_ns` holds each series' last interval, and is brought up to date. */
void tally_add_row(struct tally *tally, const struct timed_frame *row,
                   int64_t previous_ns[SERIES_COUNT]);
void tally_add_hitch(struct tally *tally, enum series_kind kind, const struct hitch *hitch);
void tally_add_stretch(struct tally *tally, const struct judged_stretch *stretch);
void tally_merge(struct tally *tally, const struct tally *more, enum tally_depth depth);
/* Merge, and free, the frames that come next at much the same pace. */
void tally_extend(struct tally *tally, struct tally *next);

/* Give the change that leads into `first`, which `tally` holds, to another tally, or none for NULL.
 */
void tally_move_first_change(struct tally *tally, const struct tally *first, struct tally *to);

/* Take a series' intervals out of a histogram that holds them. */
void tally_take_out_of(const struct tally *tally, enum series_kind kind,
                       struct histogram *histogram);
/* Never NULL. */
const struct hitches *tally_hitches(const struct tally *tally, enum series_kind kind);

/*
 * In a sampled log most samples stand for several frames, but a freeze for itself alone. Returns a
 * copy of their histogram in which that is so, or NULL if the samples are all alike in this.
 */
struct histogram *tally_weigh_samples(const struct tally *tally, const struct histogram *histogram);
/* The series that is held against a cap: the nearest to the screen whose pacing is known.
 * SERIES_COUNT if there is none, or if the cap is that of other frames than are displayed. */
enum series_kind tally_paced_series(const struct figures totals[SERIES_COUNT],
                                    const struct tally_terms *terms);
/* With the intervals in these histograms, which may be NULL for a series without frames. */
struct measures tally_measure_with(const struct tally *tally,
                                   const struct histogram *const histograms[SERIES_COUNT],
                                   const struct tally_terms *terms);
/* With its own intervals, which are moved into its histograms. */
struct measures tally_measure(struct tally *tally, const struct tally_terms *terms);

/* The memory that it holds beside its struct. */
size_t tally_bytes(const struct tally *tally);
/* Give a struct that was copied by assignment its own memory. */
void tally_unshare(struct tally *tally);
/* It is empty afterwards. */
void tally_free(struct tally *tally);

#endif
