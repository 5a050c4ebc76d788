#include "os/windows/win32.h"

#include <errno.h>
#include <io.h>

static const struct {
    DWORD code;
    int number;
} faults[] = {
    {ERROR_FILE_NOT_FOUND, ENOENT},
    {ERROR_PATH_NOT_FOUND, ENOENT},
    {ERROR_INVALID_NAME, ENOENT},
    {ERROR_INVALID_DRIVE, ENOENT},
    {ERROR_BAD_NETPATH, ENOENT},
    {ERROR_BAD_NET_NAME, ENOENT},
    {ERROR_DELETE_PENDING, ENOENT},
    {ERROR_ACCESS_DENIED, EACCES},
    {ERROR_WRITE_PROTECT, EROFS},
    {ERROR_SHARING_VIOLATION, EBUSY},
    {ERROR_LOCK_VIOLATION, EBUSY},
    {ERROR_PIPE_BUSY, EBUSY},
    {ERROR_FILE_EXISTS, EEXIST},
    {ERROR_ALREADY_EXISTS, EEXIST},
    {ERROR_DIRECTORY, ENOTDIR},
    {ERROR_DIR_NOT_EMPTY, ENOTEMPTY},
    {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
    {ERROR_DISK_FULL, ENOSPC},
    {ERROR_HANDLE_DISK_FULL, ENOSPC},
    {ERROR_BROKEN_PIPE, EPIPE},
    {ERROR_NO_DATA, EPIPE},
    {ERROR_PIPE_NOT_CONNECTED, EPIPE},
    {ERROR_OPERATION_ABORTED, EINTR},
    {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
    {ERROR_INVALID_HANDLE, EBADF},
    {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
};

bool win32_fail_with(DWORD code)
{
    errno = EIO;
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (faults[i].code == code)
            errno = faults[i].number;
    return false;
}

bool win32_fail(void)
{
    return win32_fail_with(GetLastError());
}

HANDLE win32_handle_of(int fd)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C library keeps handles as integers. */
    return (HANDLE)(fd >= 0 ? _get_osfhandle(fd) : -1);
}

HANDLE win32_duplicate(HANDLE handle)
{
    HANDLE copy = NULL;

    DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), &copy, 0, FALSE,
                    DUPLICATE_SAME_ACCESS);
    return copy;
}

struct wide_path win32_widen(const char *path)
{
    struct wide_path wide = {{0}};

    MultiByteToWideChar(CP_UTF8, 0, path, -1, wide.text, PATH_SIZE - 1);
    return wide;
}
