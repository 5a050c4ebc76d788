/* Results as CSV for a spreadsheet. Unknown is an empty cell. */
#ifndef FRAMETAIL_OUTPUT_EXPORT_CSV_H
#define FRAMETAIL_OUTPUT_EXPORT_CSV_H

#include <stdio.h>

#include "compare/review.h"
#include "compare/trend.h"

void csv_log_header(FILE *out, const struct percentiles *chosen);
void csv_log_row(FILE *out, const char *file, const struct snapshot *snapshot);
/* One row a hitch, for a snapshot that has kept them all. */
void csv_hitch_header(FILE *out);
void csv_hitch_rows(FILE *out, const char *file, const struct snapshot *snapshot);
/* The overall rows, and then those of each of several games. Two sides get a row for each metric,
 * and more get one for each configuration and metric. */
void csv_review(FILE *out, const struct review *review);
/* A row for each build of each series. */
void csv_trend(FILE *out, const struct trend *trend);

#endif
