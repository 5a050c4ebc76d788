#include "os/names.h"

#include "os/windows/win32.h"

#include <shlwapi.h>

int name_order(const char *a, const char *b)
{
    return StrCmpLogicalW(win32_widen(a).text, win32_widen(b).text);
}

bool name_matches(const char *pattern, const char *name)
{
    return PathMatchSpecW(win32_widen(name).text, win32_widen(pattern).text);
}
