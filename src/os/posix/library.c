#include "os/library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct library *library_open(const char *name)
{
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

library_function library_find(struct library *library, const char *name)
{
    const void *address = dlsym(library, name);
    library_function function = NULL;

    memcpy((void *)&function, (const void *)&address, sizeof function);
    return function;
}

#ifdef __GLIBC__
static void exit_at_once(int status, void *unused)
{
    (void)unused;
    fflush(stdout);
    _exit(status);
}
#endif

/* The handler that is added last runs first. Only glibc tells one the exit status. */
void library_skip_exit_code(void)
{
#ifdef __GLIBC__
    on_exit(exit_at_once, NULL);
#endif
}
