/* The calculator's and the estimator's results, with their working, as text and as JSON. */
#ifndef FRAMETAIL_OUTPUT_CALC_CALC_REPORT_H
#define FRAMETAIL_OUTPUT_CALC_CALC_REPORT_H

#include <jansson.h>

#include "calc/calc.h"
#include "calc/estimate.h"
#include "output/page.h"

/* For `precision`: as many decimals as suit each figure. */
#define PRECISION_USUAL (-1)

void calc_report_run(struct page *page, const struct calc_input *input, int precision);
json_t *calc_report_run_json(const struct calc_input *input);
void calc_report_two_rates(struct page *page, double from_fps, double to_fps, int precision);
json_t *calc_report_two_rates_json(double from_fps, double to_fps);
/* The reference tables, computed. */
void calc_report_tables(struct page *page, int precision);
json_t *calc_report_tables_json(void);

/* The check may be NULL. */
void calc_report_estimate(struct page *page, const struct estimate *estimate,
                          const struct estimate_check *check);
json_t *calc_report_estimate_json(const struct estimate *estimate,
                                  const struct estimate_check *check);

#endif
