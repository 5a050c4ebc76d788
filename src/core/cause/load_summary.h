/* Sums a run of samples up as one report. */
#ifndef FRAMETAIL_CORE_CAUSE_LOAD_SUMMARY_H
#define FRAMETAIL_CORE_CAUSE_LOAD_SUMMARY_H

#include "core/cause/probe_sample.h"

/* At least one sample, oldest first. */
struct load_report load_summary(const struct probe_sample *const *samples, size_t count);

#endif
