/* What a snapshot shows, in the words that every output shares. */
#ifndef FRAMETAIL_OUTPUT_WORDING_H
#define FRAMETAIL_OUTPUT_WORDING_H

#include "base/lists.h"
#include "core/gate/gate.h"
#include "core/snapshot.h"
#include "output/format.h"

/* A metric's value for a table, in which a question mark stands for unknown. */
struct short_text wording_metric(enum metric metric, double value);
/* "42% dropped, 46.4 FPS displayed" */
struct short_text wording_dropped(double dropped_pct, double displayed_fps);
/* "median 52.0 ms of 30 samples" */
struct short_text wording_latency(struct latency latency);
#define WORDING_LATENCY_CELL \
    "A latency is the mean in ms, with (the median; the number of samples)."
struct short_text wording_latency_cell(double mean_ms, struct latency latency);
/* When the present mode changed, and to what; empty if it did not. */
struct sentence wording_mode_changes(const struct snapshot *snapshot);
/* Empty if there is none. */
struct sentence wording_bad_pacing(const struct bad_pacing *pacing);
/* A low in FPS, with "~" in front when it comes from samples. */
struct short_text wording_low(const struct snapshot *snapshot, double fps);
struct short_text wording_low_of(double fps, bool is_sampled);
/* "84 ms", or "1.0 s in 3 frames". */
struct short_text wording_hitch_length(const struct hitch *hitch);
/* "Game.exe · PresentMon · presented frames" */
struct sentence wording_subject(const struct snapshot *snapshot);
/* A stream, told apart from the others of its name. */
struct sentence wording_stream_summary(const struct stream_summary *stream);
/* Why a log that has had rows has no figures: --process, --skip or --until left none. */
struct sentence wording_no_frames(const struct snapshot *snapshot);
/* "low_1 >= 60", and "avg_fps at most 3% worse" */
struct short_text wording_requirement(struct requirement requirement);
struct short_text wording_allowance(enum metric metric, double allowed_pct);
/* A requirement with its measured value, and whether it is met. */
struct sentence wording_finding(const struct finding *finding);
/* The same for the worst of several runs, which has this path. */
struct sentence wording_finding_tally(const struct finding_tally *tally, const char *path);
/* What a gate judged, and how much of the time asked for that covers. Empty if it was nothing. */
struct sentence wording_coverage(const struct gate_result *result);
/* "pass", "fail" or "inconclusive". */
const char *wording_status(enum status status);
/* One line of the present figures, for a log file or a terminal that cannot draw. */
struct sentence wording_progress(const struct snapshot *snapshot);

/* The code of WARNING_UNEVEN_PRESENTS. */
#define WORDING_UNEVEN_PRESENTS "uneven-presents"

void wording_warnings(const struct snapshot *snapshot, struct messages *messages);
/* The same for a run among others, with what its own report has among its figures. */
void wording_listed_warnings(const struct snapshot *snapshot, struct messages *messages);
/* Those, each after the name of its run. */
void wording_run_warnings(const struct snapshot *snapshot, const char *name,
                          struct messages *messages);
void wording_strain(const struct strain *strain, struct messages *messages);

#endif
