/* What a snapshot shows, in the words that every output shares. */
#ifndef FRAMETAIL_OUTPUT_PHRASE_H
#define FRAMETAIL_OUTPUT_PHRASE_H

#include "core/gate.h"
#include "core/remarks.h"
#include "core/snapshot.h"
#include "output/word.h"

struct sentence {
    char text[REMARK_SIZE];
};

/* Add to a sentence. */
#define SAY(sentence, ...) text_append((sentence).text, sizeof(sentence).text, __VA_ARGS__)

/* GPU, CPU, capped, mixed, unknown. */
extern const char *const verdict_labels[VERDICT_COUNT];

/* A low in FPS, with "~" in front when it comes from samples. */
struct word phrase_low(const struct snapshot *snapshot, double fps);
/* "GPU-bound", "likely CPU-bound", and so on. */
const char *phrase_verdict(const struct evidence *evidence);
/* One line of at most 28 characters: what to do about it, or what is missing. */
const char *phrase_advice(const struct evidence *evidence);
/* The figures behind a verdict. */
struct sentence phrase_evidence(const struct evidence *evidence);
/* The verdicts' shares of a run, largest first, as many as fit in a width. */
struct sentence phrase_shares(const struct run_verdict *run, const char *separator, int width);
/* "Game.exe · PresentMon · presented frames" */
struct sentence phrase_subject(const struct snapshot *snapshot);
/* A stream, told apart from the others of its name. */
struct sentence phrase_stream(const struct stream *stream);
/* Why a monitor that has had rows has no figures: --process, --skip or --until left none. */
struct sentence phrase_nothing_kept(const struct monitor *monitor);
/* A requirement with its measured value, and whether it is met. */
struct sentence phrase_finding(const struct finding *finding);
/* "pass", "fail" or "inconclusive". */
const char *phrase_status(enum status status);
/* One line of the present figures, for a log file or a terminal that cannot draw. */
struct sentence phrase_progress(const struct snapshot *snapshot);

void phrase_warnings(const struct snapshot *snapshot, struct remarks *remarks);
/* The same, each after the name of its run. */
void phrase_run_warnings(const struct snapshot *snapshot, const char *name,
                         struct remarks *remarks);
void phrase_strain(const struct strain *strain, struct remarks *remarks);

#endif
