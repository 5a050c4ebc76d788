/* A review as JSON. */
#ifndef FRAMETAIL_OUTPUT_EXPORT_JSON_REVIEW_H
#define FRAMETAIL_OUTPUT_EXPORT_JSON_REVIEW_H

#include <jansson.h>

#include "compare/review.h"

json_t *to_json_review(const struct review *review);

#endif
