#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

#define USUAL_PIPE_BYTES (64 << 10)
#define WANTED_PIPE_BYTES (1 << 20)

static int64_t date_ns(struct timespec date)
{
    return MAX(MIN(date.tv_sec, INT64_MAX / NS_PER_S - 1), 0) * NS_PER_S + date.tv_nsec;
}

static enum file_kind kind_of(mode_t mode)
{
    if (S_ISREG(mode))
        return FILE_REGULAR;
    if (S_ISDIR(mode))
        return FILE_FOLDER;
    if (S_ISFIFO(mode))
        return FILE_PIPE;
    return S_ISCHR(mode) ? FILE_DEVICE : FILE_OTHER;
}

static bool convert(int result, const struct stat *raw, struct file_status *status)
{
    if (result != 0)
        return false;
    *status = (struct file_status){
        .kind = kind_of(raw->st_mode),
        .id = {raw->st_dev, raw->st_ino},
        .size_bytes = raw->st_size,
        .written_ns = date_ns(raw->st_mtim),
        .changed_ns = date_ns(raw->st_ctim),
    };
    return true;
}

bool file_status_of(const char *path, struct file_status *status)
{
    struct stat raw;

    return convert(stat(path, &raw), &raw, status);
}

bool file_status_of_entry(const char *path, struct file_status *status)
{
    struct stat raw;

    return convert(lstat(path, &raw), &raw, status);
}

bool file_status_of_open(int fd, struct file_status *status)
{
    struct stat raw;

    return convert(fstat(fd, &raw), &raw, status);
}

bool file_is_terminal(int fd)
{
    return isatty(fd) == 1;
}

int file_open(const char *path)
{
    return strcmp(path, "-") == 0 ? file_duplicate(STANDARD_INPUT)
                                  : open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
}

int file_duplicate(int fd)
{
    return fcntl(fd, F_DUPFD_CLOEXEC, STANDARD_ERROR + 1);
}

bool file_drop_standard_input(void)
{
    return freopen("/dev/null", "r", stdin) != NULL;
}

bool file_close(int fd)
{
    return fd >= 0 && close(fd) == 0;
}

static int64_t count_or_failure(ssize_t count)
{
    if (count >= 0)
        return count;
    return errno == EINTR || errno == EAGAIN ? FILE_NOT_READY : FILE_FAILED;
}

int64_t file_read(int fd, char *bytes, size_t size, int wait_ms)
{
    if (poll(&(struct pollfd){fd, POLLIN, 0}, 1, wait_ms) <= 0)
        return FILE_NOT_READY;
    return count_or_failure(read(fd, bytes, size));
}

int64_t file_read_at(int fd, char *bytes, size_t size, int64_t offset)
{
    return count_or_failure(pread(fd, bytes, size, offset));
}

enum pipe_state file_pipe_state(int fd)
{
    struct pollfd watched = {fd, POLLIN, 0};

    poll(&watched, 1, 0);
    if (watched.revents & POLLIN)
        return PIPE_HAS_BYTES;
    return watched.revents != 0 ? PIPE_CLOSED : PIPE_EMPTY;
}

size_t file_enlarge_pipe(int fd)
{
    const int granted = fcntl(fd, F_SETPIPE_SZ, WANTED_PIPE_BYTES);

    return granted > 0 ? (size_t)granted : USUAL_PIPE_BYTES;
}

intptr_t file_waitable(int fd)
{
    return fd;
}

bool file_has_access_to_write(const char *path)
{
    return access(path, W_OK) == 0;
}

int file_open_to_write(const char *path, enum file_opening opening)
{
    static const int flags[] = {[OPENING_NEW] = O_CREAT | O_EXCL,
                                [OPENING_ANY] = O_CREAT,
                                [OPENING_REPLACING] = O_CREAT | O_TRUNC};

    return open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY | flags[opening], 0666);
}

int file_open_draft(const char *path, char draft[PATH_SIZE])
{
    text_format(draft, PATH_SIZE, "%s.XXXXXX", path);
    return mkostemp(draft, O_CLOEXEC);
}

int file_open_to_append(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY, 0666);
}

bool file_write(int fd, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t wrote = write(fd, bytes + done, size - done);

        if (wrote >= 0)
            done += (size_t)wrote;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool file_reader_has_left(int fd)
{
    return poll(&(struct pollfd){fd, 0, 0}, 1, 0) > 0;
}

char *file_capture(void (*print)(void *context, FILE *out), void *context, size_t *length)
{
    char *text = NULL;
    FILE *out = open_memstream(&text, length);

    if (out == NULL)
        return NULL;
    print(context, out);
    fclose(out);
    return text;
}

bool file_remove(const char *path)
{
    return unlink(path) == 0;
}

bool file_rename(const char *path, const char *new_path)
{
    return rename(path, new_path) == 0;
}

bool file_try_lock(int fd)
{
    return flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void file_follow_links(const char *path, char target[PATH_SIZE])
{
    char *followed = realpath(path, NULL);

    text_format(target, PATH_SIZE, "%s", followed != NULL ? followed : path);
    free(followed);
}

void file_take_permissions(int fd, const char *path)
{
    const mode_t mask = umask(0);
    struct stat status;

    umask(mask);
    fchmod(fd, stat(path, &status) == 0 ? status.st_mode & 0777 : 0666 & ~mask);
}

bool file_replace_ending(int fd, int64_t offset, struct span text)
{
    /* In this order, what another program appends during the write is kept. */
    return ftruncate(fd, offset + (int64_t)text.length) == 0 &&
           pwrite(fd, text.text, text.length, offset) == (ssize_t)text.length;
}

bool file_error_is_full(int fault)
{
    return fault == ENOSPC || fault == EDQUOT;
}
