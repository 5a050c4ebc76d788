/* What the files in this folder share. The program's manifest makes "ANSI" calls take UTF-8. */
#ifndef FRAMETAIL_OS_WINDOWS_WIN32_H
#define FRAMETAIL_OS_WINDOWS_WIN32_H

#include <winsock2.h>

#include <windows.h>

#include "base/base.h"

/* Set errno from one of the system's error codes. Always false. */
bool win32_fail_with(DWORD code);
/* The same for the last call's code. */
bool win32_fail(void);
/* INVALID_HANDLE_VALUE if the descriptor is not open. */
HANDLE win32_handle_of(int fd);
/* A second handle that no child inherits. */
HANDLE win32_duplicate(HANDLE handle);

struct wide_path {
    wchar_t text[PATH_SIZE];
};

struct wide_path win32_widen(const char *path);

#endif
