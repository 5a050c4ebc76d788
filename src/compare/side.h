/* One side of a comparison: its runs, or the figures that were typed in for them. */
#ifndef FRAMETAIL_COMPARE_SIDE_H
#define FRAMETAIL_COMPARE_SIDE_H

#include "compare/run_list.h"
#include "compare/welch.h"
#include "core/metric.h"

struct side {
    char name[RUN_NAME_SIZE];
    struct run_list runs; /* copies, which do not own their monitors; none when it was typed in */
    struct sample typed;
};

double run_value(const struct recorded_run *run, enum metric metric);
double run_duration_s(const struct recorded_run *run);
/* The median of a figure over a side's runs, of which there is at least one. */
double side_median(const struct side *side, double (*figure)(const struct recorded_run *run));
/* The verdict with the largest share over a side's runs, and that share. */
enum verdict side_verdict(const struct side *side, double *share);
/* That verdict, with no figures. Its reason is a measured one only if it is so in every run. */
struct evidence side_limit(const struct side *side, double *share);
/* How many of its runs have generated frames, or seem to. */
size_t side_generating_runs(const struct side *side);
/* Of two sides, the only one in which most runs do; else NULL. */
const struct side *side_alone_generating(const struct side *sides);
/* A metric over a side's runs. A side that was typed in has only the average. */
struct sample side_sample(const struct side *side, enum metric metric);

#endif
