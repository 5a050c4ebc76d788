/* The calculator's reference tables, computed. */
#ifndef FRAMETAIL_OUTPUT_REFERENCE_H
#define FRAMETAIL_OUTPUT_REFERENCE_H

#include <jansson.h>

#include "output/page.h"

void reference_tables(struct page *page, int precision);
json_t *reference_tables_json(void);

#endif
