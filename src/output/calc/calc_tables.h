/* The calculator's reference tables, computed. */
#ifndef FRAMETAIL_OUTPUT_CALC_CALC_TABLES_H
#define FRAMETAIL_OUTPUT_CALC_CALC_TABLES_H

#include <jansson.h>

#include "output/page.h"

void calc_tables_page(struct page *page, int precision);
json_t *calc_tables_json(void);

#endif
