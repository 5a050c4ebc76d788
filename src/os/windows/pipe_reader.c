#include "os/windows/pipe_reader.h"

#include <stdlib.h>
#include <string.h>

#define READ_BYTES (64 << 10)
#define CANCEL_AGAIN_MS 10
#define CANCEL_TRIES 20

struct pipe_reader {
    HANDLE pipe, thread;
    SRWLOCK lock;
    CONDITION_VARIABLE changed;
    size_t start, count; /* of what the ring holds */
    bool has_ended, is_stopping;
    DWORD fault; /* why it ended; 0 if the writer closed it */
    char ring[PIPE_READER_BYTES];
};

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

struct pipe_reader *pipe_reader_start(HANDLE pipe)
{
    struct pipe_reader *reader = memory_new(1, sizeof *reader);

    reader->pipe = win32_duplicate(pipe);
    InitializeSRWLock(&reader->lock);
    InitializeConditionVariable(&reader->changed);
    reader->thread = win32_start_thread(fill, reader);
    return reader;
}

int64_t pipe_reader_take(struct pipe_reader *reader, char *bytes, size_t size, int wait_ms)
{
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

enum pipe_state pipe_reader_state(struct pipe_reader *reader)
{
    AcquireSRWLockExclusive(&reader->lock);
    enum pipe_state state = reader->has_ended ? PIPE_CLOSED : PIPE_EMPTY;
    if (reader->count > 0)
        state = PIPE_HAS_BYTES;
    ReleaseSRWLockExclusive(&reader->lock);
    return state;
}

void pipe_reader_stop(struct pipe_reader *reader)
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
