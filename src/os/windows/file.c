#include "os/file.h"

#include <errno.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "os/thread.h"
#include "os/windows/descriptor.h"

#define LONGEST_CALL_BYTES (1 << 30)
#define CAPTURE_PIPE_BYTES (64 << 10)
#define TICKS_BEFORE_1970 INT64_C(116444736000000000)
#define NS_PER_TICK 100
#define RENAME_PATIENCE_MS 2000
#define RENAME_AGAIN_MS 20

static int64_t date_ns(LARGE_INTEGER ticks)
{
    return MAX(MIN(ticks.QuadPart - TICKS_BEFORE_1970, (INT64_MAX - NS_PER_S) / NS_PER_TICK), 0) *
           NS_PER_TICK;
}

static bool status_of_handle(HANDLE handle, DWORD type, struct file_status *status)
{
    BY_HANDLE_FILE_INFORMATION about;
    FILE_BASIC_INFO dates;

    if (type == FILE_TYPE_PIPE || type == FILE_TYPE_CHAR) {
        *status = (struct file_status){.kind = type == FILE_TYPE_PIPE ? FILE_PIPE : FILE_DEVICE,
                                       .id = {UINT64_MAX, (uintptr_t)handle}};
        return true;
    }
    if (!GetFileInformationByHandle(handle, &about) ||
        !GetFileInformationByHandleEx(handle, FileBasicInfo, &dates, sizeof dates))
        return win32_fail();
    *status = (struct file_status){
        .kind = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR,
        .id = {about.dwVolumeSerialNumber,
               (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow},
        .size_bytes = (int64_t)((uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow),
        .written_ns = date_ns(dates.LastWriteTime),
        /* FAT keeps no date of change. */
        .changed_ns = MAX(date_ns(dates.ChangeTime), date_ns(dates.LastWriteTime)),
    };
    return true;
}

static bool is_link(HANDLE handle)
{
    FILE_ATTRIBUTE_TAG_INFO about;

    /* Files that OneDrive keeps are reparse points too, but they stand for no other name. */
    return GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &about, sizeof about) &&
           (about.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
           IsReparseTagNameSurrogate(about.ReparseTag);
}

static bool status_of_path(const char *path, bool follows_links, struct file_status *status)
{
    /* Opening a named pipe would use up the connection that its server is waiting for. */
    if (span_starts_with(span_of(path), "//./pipe/")) {
        *status = (struct file_status){.kind = FILE_PIPE,
                                       .id = {UINT64_MAX, span_hash(span_of(path), 0)}};
        return true;
    }
    HANDLE handle = CreateFileA(
        path, FILE_READ_ATTRIBUTES, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
        OPEN_EXISTING,
        FILE_FLAG_BACKUP_SEMANTICS | (follows_links ? 0 : FILE_FLAG_OPEN_REPARSE_POINT), NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return win32_fail();

    const bool is_known = status_of_handle(handle, GetFileType(handle), status);
    if (is_known && !follows_links && is_link(handle))
        status->kind = FILE_OTHER;
    CloseHandle(handle);
    return is_known;
}

bool file_status_of(const char *path, struct file_status *status)
{
    return status_of_path(path, true, status);
}

bool file_status_of_entry(const char *path, struct file_status *status)
{
    return status_of_path(path, false, status);
}

bool file_status_of_open(int fd, struct file_status *status)
{
    return status_of_handle(win32_handle_of(fd), descriptor_type(fd), status);
}

bool file_is_terminal(int fd)
{
    DWORD mode = 0;

    return descriptor_type(fd) == FILE_TYPE_CHAR && GetConsoleMode(win32_handle_of(fd), &mode);
}

int file_open(const char *path)
{
    if (strcmp(path, "-") == 0)
        return file_duplicate(STANDARD_INPUT);

    const int fd = descriptor_open(path, GENERIC_READ, OPEN_EXISTING);
    if (fd < 0 && errno == EACCES)
        errno = file_is(path, FILE_FOLDER) ? EISDIR : EACCES;
    return fd;
}

int file_duplicate(int fd)
{
    const int copy = descriptor_of_handle(win32_duplicate(win32_handle_of(fd)));

    if (copy >= 0 && fd == STANDARD_INPUT)
        descriptor_share_standard_input(copy);
    return copy;
}

bool file_drop_standard_input(void)
{
    descriptor_release(STANDARD_INPUT);
    return freopen("NUL", "rb", stdin) != NULL;
}

bool file_close(int fd)
{
    if (fd < 0)
        return false;
    descriptor_release(fd);
    return _close(fd) == 0;
}

static int64_t read_from_disk(int fd, char *bytes, size_t size, OVERLAPPED *place)
{
    DWORD got = 0;

    if (ReadFile(win32_handle_of(fd), bytes, (DWORD)MIN(size, LONGEST_CALL_BYTES), &got, place) ||
        GetLastError() == ERROR_HANDLE_EOF)
        return got;
    win32_fail();
    return FILE_FAILED;
}

int64_t file_read(int fd, char *bytes, size_t size, int wait_ms)
{
    return fd < 0 || descriptor_is_on_disk(fd) ? read_from_disk(fd, bytes, size, NULL)
                                               : descriptor_read_pipe(fd, bytes, size, wait_ms);
}

/* Unlike pread, ReadFile moves the file's position, so that is put back. */
int64_t file_read_at(int fd, char *bytes, size_t size, int64_t offset)
{
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    LARGE_INTEGER position = {0};

    if (!descriptor_is_on_disk(fd)) {
        errno = ESPIPE;
        return FILE_FAILED;
    }
    SetFilePointerEx(win32_handle_of(fd), position, &position, FILE_CURRENT);

    const int64_t got = read_from_disk(fd, bytes, size, &place);
    SetFilePointerEx(win32_handle_of(fd), position, NULL, FILE_BEGIN);
    return got;
}

/* Keys that are typed into a console must be left for the dashboard. */
enum pipe_state file_pipe_state(int fd)
{
    if (descriptor_is_on_disk(fd))
        return PIPE_HAS_BYTES;
    return file_is_terminal(fd) ? PIPE_EMPTY : descriptor_pipe_state(fd);
}

size_t file_enlarge_pipe(int fd)
{
    (void)fd;
    return PIPE_READER_BYTES;
}

intptr_t file_waitable(int fd)
{
    (void)fd;
    return -1;
}

bool file_has_access_to_write(const char *path)
{
    /* Asking for a named pipe's attributes would open it too. */
    if (file_is(path, FILE_PIPE) || file_is(path, FILE_DEVICE))
        return true;

    const DWORD attributes = GetFileAttributesA(path);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return win32_fail();
    return (attributes & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_DIRECTORY)) !=
               FILE_ATTRIBUTE_READONLY ||
           win32_fail_with(ERROR_ACCESS_DENIED);
}

int file_open_to_write(const char *path, enum file_opening opening)
{
    static const DWORD dispositions[] = {[OPENING_EXISTING] = OPEN_EXISTING,
                                         [OPENING_NEW] = CREATE_NEW,
                                         [OPENING_ANY] = OPEN_ALWAYS,
                                         [OPENING_REPLACING] = CREATE_ALWAYS};

    return descriptor_open(path, GENERIC_WRITE | FILE_READ_ATTRIBUTES, dispositions[opening]);
}

int file_open_draft(const char *path, char draft[PATH_SIZE])
{
    for (DWORD number = GetCurrentThreadId();; number++) {
        text_format(draft, PATH_SIZE, "%s.%lu", path, number);

        const int fd = file_open_to_write(draft, OPENING_NEW);
        /* A name that was cut short would be the same for every number. */
        if (fd >= 0 || errno != EEXIST || strlen(draft) == PATH_SIZE - 1)
            return fd;
    }
}

/* Locking needs the right to read. */
int file_open_to_append(const char *path)
{
    return descriptor_open(path, GENERIC_READ | FILE_APPEND_DATA, OPEN_ALWAYS);
}

bool file_write(int fd, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        DWORD wrote = 0;

        if (!WriteFile(win32_handle_of(fd), bytes + done,
                       (DWORD)MIN(size - done, LONGEST_CALL_BYTES), &wrote, NULL))
            return win32_fail();
        done += wrote;
    }
    return true;
}

/* Only a write shows it, and an empty one would look like the end to many readers. */
bool file_reader_has_left(int fd)
{
    (void)fd;
    return false;
}

struct captured {
    HANDLE pipe;
    char *text;
    size_t length, capacity;
};

/* It leaves room for the zero at the end. */
static void collect(void *context)
{
    struct captured *captured = context;
    DWORD got = 0;

    do {
        captured->length += got;
        captured->text = memory_grow(captured->text, captured->length, &captured->capacity, 1);
    } while (ReadFile(captured->pipe, captured->text + captured->length,
                      (DWORD)MIN(captured->capacity - captured->length, CAPTURE_PIPE_BYTES), &got,
                      NULL));
    captured->text[captured->length] = '\0';
}

/* The C library has no stream in memory, so a thread collects the text from a pipe. */
char *file_capture(void (*print)(void *context, FILE *out), void *context, size_t *length)
{
    struct captured captured = {0};
    HANDLE writing_end = NULL;

    if (!CreatePipe(&captured.pipe, &writing_end, NULL, CAPTURE_PIPE_BYTES))
        return NULL;

    FILE *out = file_stream(descriptor_of_handle(writing_end), "wb");
    struct thread *collector = out != NULL ? thread_start(collect, &captured) : NULL;
    if (collector != NULL)
        print(context, out);
    if (out != NULL)
        fclose(out);
    thread_join(collector);
    CloseHandle(captured.pipe);
    *length = captured.length;
    return captured.text;
}

bool file_remove(const char *path)
{
    return DeleteFileA(path) || win32_fail();
}

/* It fails while either file is open elsewhere, and scanners and indexers open every new file. */
bool file_rename(const char *path, const char *new_path)
{
    const ULONGLONG deadline_ms = GetTickCount64() + RENAME_PATIENCE_MS;

    while (!MoveFileExA(path, new_path, MOVEFILE_REPLACE_EXISTING)) {
        const DWORD fault = GetLastError();

        if ((fault != ERROR_SHARING_VIOLATION && fault != ERROR_ACCESS_DENIED) ||
            GetTickCount64() >= deadline_ms)
            return win32_fail_with(fault);
        Sleep(RENAME_AGAIN_MS);
    }
    return true;
}

/* A locked byte cannot be read or written, so it is one that no file reaches. */
bool file_try_lock(int fd)
{
    OVERLAPPED place = {.OffsetHigh = INT32_MAX};

    /* Some file systems, such as WSL's, have no locks. */
    return LockFileEx(win32_handle_of(fd), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0,
                      1, 0, &place) ||
           GetLastError() != ERROR_LOCK_VIOLATION;
}

void file_follow_links(const char *path, char target[PATH_SIZE])
{
    const int fd = file_open(path);
    const DWORD length =
        fd >= 0 ? GetFinalPathNameByHandleA(win32_handle_of(fd), target, PATH_SIZE, 0) : 0;

    if (length == 0 || length >= PATH_SIZE)
        text_format(target, PATH_SIZE, "%s", path);
    file_close(fd);
}

/* A new file takes the rights of its folder. */
void file_take_permissions(int fd, const char *path)
{
    (void)fd, (void)path;
}

bool file_replace_ending(int fd, int64_t offset, struct span text)
{
    return _lseeki64(fd, offset, SEEK_SET) == offset && file_write(fd, text.text, text.length) &&
           (SetEndOfFile(win32_handle_of(fd)) || win32_fail());
}

bool file_error_is_full(int fault)
{
    return fault == ENOSPC;
}
