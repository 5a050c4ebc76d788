/* Names that users give: their order, and shell patterns. */
#ifndef FRAMETAIL_OS_NAMES_H
#define FRAMETAIL_OS_NAMES_H

#include <stdbool.h>

/* As strcmp, but "run9" comes before "run10". */
int name_order(const char *a, const char *b);
/* Letter case does not count. On Windows a pattern has only "*" and "?". */
bool name_matches(const char *pattern, const char *name);

#endif
