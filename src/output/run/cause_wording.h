/* The causes of hitches, and the loads of threads, in words. */
#ifndef FRAMETAIL_OUTPUT_RUN_CAUSE_WORDING_H
#define FRAMETAIL_OUTPUT_RUN_CAUSE_WORDING_H

#include "output/wording.h"

/* "while baloo_file took the CPU", "while shaders compiled (dxvk-shader-h)". */
struct sentence wording_cause(const struct cause *cause);
/* For a list: "CPU taken: baloo", or without samples the processor that was slow, or "?". */
struct short_text wording_cause_label(const struct hitch *hitch);
/* What was measured during it; empty if nothing stood out. */
struct sentence wording_clues(const struct cause *cause);
/* "31 hitches: 22 while shaders compiled, 9 unclear"; empty if none has a cause. */
struct sentence wording_cause_summary(const struct hitches *hitches);
/* What to try for the commonest causes; empty if there is nothing. */
struct sentence wording_cause_advice(const struct hitches *hitches, int64_t length_ns);
/* The busiest threads over the run, and the busiest other process; empty without samples. */
struct sentence wording_thread_loads(const struct snapshot *snapshot);

#endif
