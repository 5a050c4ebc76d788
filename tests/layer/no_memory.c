/* Preloaded into the game, it refuses memory to frametail's layer and to nothing else. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* glibc's own names. NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t nmemb, size_t size);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static bool is_in_layer(const void *caller)
{
    Dl_info library;

    return dladdr(caller, &library) != 0 && strstr(library.dli_fname, "libframetail-layer") != NULL;
}

void *malloc(size_t size)
{
    return is_in_layer(__builtin_return_address(0)) ? NULL : __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    return is_in_layer(__builtin_return_address(0)) ? NULL : __libc_calloc(nmemb, size);
}
