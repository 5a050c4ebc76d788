/* A list of warnings or notes, each a code for scripts and a message for people. */
#ifndef FRAMETAIL_CORE_REMARKS_H
#define FRAMETAIL_CORE_REMARKS_H

#include "core/base.h"

#define REMARK_SIZE 600

struct remark {
    const char *code;
    char message[REMARK_SIZE];
};

/* All zeros is an empty list. */
struct remarks {
    struct remark *items;
    size_t count, capacity;
};

/* The code must outlive the list. */
void remarks_add(struct remarks *remarks, const char *code, const char *format, ...)
    PRINTF_LIKE(3, 4);
void remarks_free(struct remarks *remarks);

#endif
