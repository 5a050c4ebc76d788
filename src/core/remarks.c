#include "core/remarks.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/text.h"

void remarks_add(struct remarks *remarks, const char *code, const char *format, ...)
{
    char raw[2 * REMARK_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    remarks->items =
        memory_grow(remarks->items, remarks->count, &remarks->capacity, sizeof *remarks->items);
    remarks->items[remarks->count].code = code;
    text_clean(remarks->items[remarks->count++].message, REMARK_SIZE, span_of(raw));
}

void remarks_free(struct remarks *remarks)
{
    free(remarks->items);
    *remarks = (struct remarks){0};
}
