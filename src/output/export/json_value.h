/* Single values as JSON. Unknown is null, and every string is valid UTF-8. */
#ifndef FRAMETAIL_OUTPUT_EXPORT_JSON_VALUE_H
#define FRAMETAIL_OUTPUT_EXPORT_JSON_VALUE_H

#include <jansson.h>

json_t *to_json_number(double value);
/* Null for NULL and for an empty text. */
json_t *to_json_text(const char *text);

#endif
