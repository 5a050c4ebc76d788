#include "os/names.h"

#include <fnmatch.h>
#include <string.h>

int name_order(const char *a, const char *b)
{
    return strverscmp(a, b);
}

bool name_matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, FNM_CASEFOLD) == 0;
}
