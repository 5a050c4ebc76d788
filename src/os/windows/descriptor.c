#include "os/windows/descriptor.h"

#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DESCRIPTORS_MAX 2048 /* the C library's limit */
#define THREAD_STACK_BYTES (256 << 10)
#define READ_BYTES (64 << 10)
#define CANCEL_AGAIN_MS 10
#define CANCEL_TRIES 20
/* How long a write that has just begun is given, even when the caller would not wait. */
#define USUAL_WRITE_MS 5

/*
 * Windows cannot wait on a pipe, and a shell's pipe holds only 4 KiB. So a thread empties it into a
 * larger buffer, and the writer does not have to wait for the next tick.
 */
struct pipe_reader {
    HANDLE pipe, thread;
    SRWLOCK lock;
    CONDITION_VARIABLE changed;
    size_t start, count; /* of what the ring holds */
    bool has_ended, is_stopping;
    DWORD fault; /* why it ended; 0 if the writer closed it */
    char ring[PIPE_READER_BYTES];
};

/* A write to a pipe or a console may wait for ever, so a thread does it. */
struct pipe_writer {
    HANDLE pipe, thread;
    HANDLE asked, done; /* events, which pass the fields below from one thread to the other */
    DWORD size, wrote, fault;
    atomic_bool is_stopping;
    atomic_int holders; /* the caller and the thread; the last to let go frees it */
    bool is_writing;    /* only the caller's thread uses this */
    char bytes[PIPE_WRITER_BYTES];
};

static struct served {
    struct pipe_reader *reader;
    struct pipe_writer *writer;
    DWORD type; /* kept from before a thread was started */
    bool is_standard_input;
} served[DESCRIPTORS_MAX];

int descriptor_of_handle(HANDLE handle)
{
    if (handle == NULL || handle == INVALID_HANDLE_VALUE) {
        win32_fail();
        return -1;
    }
    const int fd = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);
    if (fd < 0)
        CloseHandle(handle);
    else
        served[fd] = (struct served){0};
    return fd;
}

int descriptor_open(const char *path, DWORD access, DWORD disposition)
{
    return descriptor_of_handle(CreateFileA(path, access,
                                            FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                            NULL, disposition, FILE_ATTRIBUTE_NORMAL, NULL));
}

static struct served *served_for(int fd)
{
    return &served[served[fd].is_standard_input ? STANDARD_INPUT : fd];
}

/* While a thread waits on a pipe, a question about that pipe may wait behind it. */
DWORD descriptor_type(int fd)
{
    const struct served *entry = fd >= 0 ? served_for(fd) : NULL;

    return entry != NULL && (entry->reader != NULL || entry->writer != NULL)
               ? entry->type
               : GetFileType(win32_handle_of(fd));
}

bool descriptor_is_on_disk(int fd)
{
    return descriptor_type(fd) == FILE_TYPE_DISK;
}

/* It ends the program if there can be none. The caller closes the handle. */
static HANDLE start_thread(LPTHREAD_START_ROUTINE work, void *context)
{
    HANDLE thread = CreateThread(NULL, THREAD_STACK_BYTES, work, context,
                                 STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);

    if (thread == NULL) {
        fputs("frametail: cannot start a thread; memory may have run out\n", stderr);
        exit(STATUS_UNUSABLE);
    }
    return thread;
}

/* Under Wine, a pipe of the host's ends with an empty read. On Windows, that is an empty write. */
static bool is_open_after_empty_read(HANDLE pipe)
{
    return PeekNamedPipe(pipe, NULL, 0, NULL, NULL, NULL);
}

static DWORD WINAPI fill(void *context)
{
    struct pipe_reader *reader = context;

    AcquireSRWLockExclusive(&reader->lock);
    while (!reader->has_ended && !reader->is_stopping) {
        if (reader->count == PIPE_READER_BYTES) {
            SleepConditionVariableSRW(&reader->changed, &reader->lock, INFINITE, 0);
            continue;
        }
        const size_t end = (reader->start + reader->count) % PIPE_READER_BYTES;
        const size_t room = PIPE_READER_BYTES - MAX(end, reader->count);
        DWORD got = 0;

        ReleaseSRWLockExclusive(&reader->lock);
        const DWORD fault =
            ReadFile(reader->pipe, reader->ring + end, (DWORD)MIN(room, READ_BYTES), &got, NULL)
                ? 0
                : GetLastError();
        const bool has_ended = got == 0 && (fault != 0 || !is_open_after_empty_read(reader->pipe));
        AcquireSRWLockExclusive(&reader->lock);
        reader->count += got;
        reader->has_ended = has_ended;
        reader->fault = fault == ERROR_BROKEN_PIPE || fault == ERROR_HANDLE_EOF ? 0 : fault;
        WakeAllConditionVariable(&reader->changed);
    }
    ReleaseSRWLockExclusive(&reader->lock);
    return 0;
}

/* It is started when it is first asked for. */
static struct pipe_reader *reader_of(int fd)
{
    struct served *entry = served_for(fd);

    if (entry->reader != NULL)
        return entry->reader;
    entry->type = descriptor_type(fd);

    struct pipe_reader *reader = entry->reader = memory_new(1, sizeof *reader);
    reader->pipe = win32_duplicate(win32_handle_of(fd));
    InitializeSRWLock(&reader->lock);
    InitializeConditionVariable(&reader->changed);
    reader->thread = start_thread(fill, reader);
    return reader;
}

int64_t descriptor_read_pipe(int fd, char *bytes, size_t size, int wait_ms)
{
    struct pipe_reader *reader = reader_of(fd);

    AcquireSRWLockExclusive(&reader->lock);
    if (reader->count == 0 && !reader->has_ended && wait_ms != 0)
        SleepConditionVariableSRW(&reader->changed, &reader->lock, (DWORD)wait_ms, 0);

    const size_t taken = MIN(size, MIN(reader->count, PIPE_READER_BYTES - reader->start));
    int64_t result = (int64_t)taken;

    memcpy(bytes, reader->ring + reader->start, taken);
    reader->start = (reader->start + taken) % PIPE_READER_BYTES;
    reader->count -= taken;
    if (taken == 0 && !reader->has_ended) {
        result = FILE_NOT_READY;
    } else if (taken == 0 && reader->fault != 0) {
        win32_fail_with(reader->fault);
        result = FILE_FAILED;
    }
    WakeAllConditionVariable(&reader->changed);
    ReleaseSRWLockExclusive(&reader->lock);
    return result;
}

enum pipe_state descriptor_pipe_state(int fd)
{
    struct pipe_reader *reader = reader_of(fd);

    AcquireSRWLockExclusive(&reader->lock);
    enum pipe_state state = reader->has_ended ? PIPE_CLOSED : PIPE_EMPTY;
    if (reader->count > 0)
        state = PIPE_HAS_BYTES;
    ReleaseSRWLockExclusive(&reader->lock);
    return state;
}

static void stop_reader(struct pipe_reader *reader)
{
    if (reader == NULL)
        return;
    AcquireSRWLockExclusive(&reader->lock);
    reader->is_stopping = true;
    WakeAllConditionVariable(&reader->changed);
    ReleaseSRWLockExclusive(&reader->lock);
    /* A read that cannot be cancelled keeps its thread, and its memory, until the program ends. */
    for (int i = 0; i < CANCEL_TRIES; i++) {
        CancelSynchronousIo(reader->thread);
        if (WaitForSingleObject(reader->thread, CANCEL_AGAIN_MS) == WAIT_OBJECT_0) {
            CloseHandle(reader->thread);
            CloseHandle(reader->pipe);
            free(reader);
            return;
        }
    }
}

static void let_go(struct pipe_writer *writer)
{
    if (--writer->holders > 0)
        return;
    CloseHandle(writer->thread);
    CloseHandle(writer->pipe);
    CloseHandle(writer->asked);
    CloseHandle(writer->done);
    free(writer);
}

static DWORD WINAPI write_when_asked(void *context)
{
    struct pipe_writer *writer = context;

    while (WaitForSingleObject(writer->asked, INFINITE) == WAIT_OBJECT_0 && !writer->is_stopping) {
        writer->fault = WriteFile(writer->pipe, writer->bytes, writer->size, &writer->wrote, NULL)
                            ? 0
                            : GetLastError();
        SetEvent(writer->done);
    }
    let_go(writer);
    return 0;
}

/* It is started when it is first asked for. */
static struct pipe_writer *writer_of(int fd)
{
    if (served[fd].writer != NULL)
        return served[fd].writer;
    served[fd].type = descriptor_type(fd);

    struct pipe_writer *writer = served[fd].writer = memory_new(1, sizeof *writer);
    writer->holders = 2;
    writer->pipe = win32_duplicate(win32_handle_of(fd));
    writer->asked = CreateEventA(NULL, FALSE, FALSE, NULL);
    writer->done = CreateEventA(NULL, FALSE, FALSE, NULL);
    writer->thread = start_thread(write_when_asked, writer);
    return writer;
}

int64_t descriptor_write_pipe(int fd, const char *bytes, size_t size, int wait_ms)
{
    struct pipe_writer *writer = writer_of(fd);

    if (!writer->is_writing) {
        writer->size = (DWORD)MIN(size, sizeof writer->bytes);
        memcpy(writer->bytes, bytes, writer->size);
        writer->is_writing = true;
        wait_ms = MAX(wait_ms, USUAL_WRITE_MS);
        SetEvent(writer->asked);
    }
    if (WaitForSingleObject(writer->done, (DWORD)wait_ms) != WAIT_OBJECT_0)
        return FILE_NOT_READY;
    writer->is_writing = false;
    if (writer->fault == 0)
        return writer->wrote;
    win32_fail_with(writer->fault);
    return FILE_FAILED;
}

bool descriptor_is_writing(int fd)
{
    return served[fd].writer != NULL && served[fd].writer->is_writing;
}

/* A write that cannot be cancelled keeps its thread until it ends. */
static void stop_writer(struct pipe_writer *writer)
{
    if (writer == NULL)
        return;
    writer->is_stopping = true;
    SetEvent(writer->asked);
    if (writer->is_writing)
        CancelSynchronousIo(writer->thread);
    else
        WaitForSingleObject(writer->thread, INFINITE);
    let_go(writer);
}

void descriptor_share_standard_input(int fd)
{
    served[fd].is_standard_input = true;
}

void descriptor_release(int fd)
{
    stop_reader(served[fd].reader);
    stop_writer(served[fd].writer);
    served[fd] = (struct served){0};
}
