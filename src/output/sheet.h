/* Results as CSV for a spreadsheet. Unknown is an empty cell. */
#ifndef FRAMETAIL_OUTPUT_SHEET_H
#define FRAMETAIL_OUTPUT_SHEET_H

#include <stdio.h>

#include "core/comparison.h"

void sheet_log_header(FILE *out);
void sheet_log_row(FILE *out, const char *file, const struct snapshot *snapshot);
/* A header, and one row a metric. */
void sheet_comparison(FILE *out, const struct comparison *comparison);

#endif
