#include "os/library.h"

#include <windows.h>

struct library *library_open(const char *name)
{
    return (struct library *)LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
}

library_function library_find(struct library *library, const char *name)
{
    return (library_function)GetProcAddress((HMODULE)library, name);
}

/* Windows ends all other threads before it runs any library's exit code. */
void library_skip_exit_code(void)
{
}
