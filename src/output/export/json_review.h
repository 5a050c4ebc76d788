/* A review as JSON. */
#ifndef FRAMETAIL_OUTPUT_EXPORT_JSON_REVIEW_H
#define FRAMETAIL_OUTPUT_EXPORT_JSON_REVIEW_H

#include "compare/review.h"
#include "output/export/json.h"

json_t *to_json_review(const struct review *review);

#endif
