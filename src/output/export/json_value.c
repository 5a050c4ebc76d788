#include "output/export/json_value.h"

#include <math.h>

#include "base/text.h"

json_t *to_json_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *to_json_text(const char *text)
{
    char clean[8192];

    if (text == NULL || text[0] == '\0')
        return json_null();
    text_clean(clean, sizeof clean, span_of(text));
    return json_string(clean);
}
