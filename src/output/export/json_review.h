/* A review as JSON. */
#ifndef FRAMETAIL_OUTPUT_EXPORT_JSON_REVIEW_H
#define FRAMETAIL_OUTPUT_EXPORT_JSON_REVIEW_H

#include "compare/review.h"
#include "output/export/json_writer.h"

/* The runs of two sides must have been kept as JSON. */
void json_print_review(FILE *out, const struct review *review);

#endif
