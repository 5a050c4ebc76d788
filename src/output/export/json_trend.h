/* A trend as JSON. */
#ifndef FRAMETAIL_OUTPUT_EXPORT_JSON_TREND_H
#define FRAMETAIL_OUTPUT_EXPORT_JSON_TREND_H

#include "compare/trend.h"
#include "output/export/json_writer.h"

void json_print_trend(FILE *out, const struct trend *trend);

#endif
