/* Joins one stream's frames with samples of its game, and reports causes and loads. */
#ifndef FRAMETAIL_CORE_CAUSE_CAUSE_FINDER_H
#define FRAMETAIL_CORE_CAUSE_CAUSE_FINDER_H

#include "core/cause/probe_sample.h"
#include "core/hitch_finder.h"
#include "core/sink.h"

struct cause_finder;

/* It sends EVENT_CAUSE and EVENT_LOAD for the streams of this origin. */
struct cause_finder *cause_finder_new(struct sink sink, const char *origin, struct hitch_rule rule);
void cause_finder_add_frame(struct cause_finder *finder, const struct frame *frame);
/* Rows come long after their frames, so their arrival does not say when a hitch was. */
void cause_finder_expect_stamps(struct cause_finder *finder);
/* The counter of the latest frame, as a time of the samples' clock. */
void cause_finder_add_stamp(struct cause_finder *finder, const struct frame *frame, int64_t at_ns);
/* The game did not wait for this thread in the latest frame but one. */
void cause_finder_add_bystander(struct cause_finder *finder, int32_t inner_id);
/* The frames so far must all have been read before the sample was taken, and not long before. */
void cause_finder_add_sample(struct cause_finder *finder, const struct probe_sample *sample);
void cause_finder_free(struct cause_finder *finder);

#endif
