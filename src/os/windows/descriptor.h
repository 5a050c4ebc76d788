/* The C library's descriptors, and the threads that serve those that are pipes. */
#ifndef FRAMETAIL_OS_WINDOWS_DESCRIPTOR_H
#define FRAMETAIL_OS_WINDOWS_DESCRIPTOR_H

#include "os/file.h"
#include "os/windows/win32.h"

#define PIPE_READER_BYTES (4 << 20)
#define PIPE_WRITER_BYTES (64 << 10)

/* Open a path so that others can still read, write, rename and remove it. -1 on failure. */
int descriptor_open(const char *path, DWORD access, DWORD disposition);
/* A descriptor that takes a handle over. -1 on failure. */
int descriptor_of_handle(HANDLE handle);
/* As GetFileType. */
DWORD descriptor_type(int fd);
bool descriptor_is_on_disk(int fd);

/* As file_read, file_pipe_state and output_write, for what is not on a disk. */
int64_t descriptor_read_pipe(int fd, char *bytes, size_t size, int wait_ms);
enum pipe_state descriptor_pipe_state(int fd);
int64_t descriptor_write_pipe(int fd, const char *bytes, size_t size, int wait_ms);
/* Whether such a write has yet to end. */
bool descriptor_is_writing(int fd);
/* Note that a descriptor is a copy of standard input, whose reader it must share. */
void descriptor_share_standard_input(int fd);
/* Stop its threads, before it is closed. */
void descriptor_release(int fd);

#endif
