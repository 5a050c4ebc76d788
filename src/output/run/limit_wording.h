/* The limit of a run, and its evidence, in words. */
#ifndef FRAMETAIL_OUTPUT_RUN_LIMIT_WORDING_H
#define FRAMETAIL_OUTPUT_RUN_LIMIT_WORDING_H

#include "core/snapshot.h"
#include "output/format.h"

#define WORDING_SOFTWARE "The game is rendering in software, on the CPU. Check the graphics driver."

/* "GPU-bound", "likely CPU-bound", and so on. */
const char *wording_verdict(const struct evidence *evidence);
/* The longest form of it that fits a width, or else the shortest. */
const char *wording_verdict_within(const struct evidence *evidence, int width);
/* One line of at most 28 characters: what to do about it, or what is missing. */
const char *wording_advice(const struct evidence *evidence);
/* The figures behind a verdict. */
struct sentence wording_evidence(const struct evidence *evidence);
/* The advice with how the readings disagree. Empty if they do not. */
struct sentence wording_dissent(const struct evidence *evidence);
/* The rate of a scaler that presents beside the game. Empty if there is none. */
struct sentence wording_scaler(const struct snapshot *snapshot);
/* Those two for a whole run, with their codes. */
void wording_limit_notes(const struct snapshot *snapshot, struct messages *messages);
/* The verdicts' shares of a run, largest first, as many as fit in a width. */
struct sentence wording_shares(const struct run_verdict *run, const char *separator, int width);

#endif
