/* The calculator's and the estimator's results, with their working, as text and as JSON. */
#ifndef FRAMETAIL_OUTPUT_WORKING_H
#define FRAMETAIL_OUTPUT_WORKING_H

#include <jansson.h>

#include "core/calc.h"
#include "core/estimate.h"
#include "output/page.h"

/* For `precision`: as many decimals as suit each figure. */
#define PRECISION_USUAL (-1)

void working_calc(struct page *page, const struct calc_input *input, int precision);
json_t *working_calc_json(const struct calc_input *input);
void working_two_rates(struct page *page, double from_fps, double to_fps, int precision);
json_t *working_two_rates_json(double from_fps, double to_fps);

/* The check may be NULL. */
void working_estimate(struct page *page, const struct estimate *estimate,
                      const struct estimate_check *check);
json_t *working_estimate_json(const struct estimate *estimate, const struct estimate_check *check);

#endif
