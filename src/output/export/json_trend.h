/* A trend as JSON. */
#ifndef FRAMETAIL_OUTPUT_EXPORT_JSON_TREND_H
#define FRAMETAIL_OUTPUT_EXPORT_JSON_TREND_H

#include "compare/trend.h"
#include "output/export/json.h"

json_t *to_json_trend(const struct trend *trend);

#endif
