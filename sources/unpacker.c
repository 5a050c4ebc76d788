#include "sources/unpacker.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/file.h"
#include "sources/decode/gzip.h"

#define PACKED_PIECE_BYTES (4 << 10)

struct unpacker {
    int fd;
    int64_t offset;
    struct gzip gzip;
    char *held; /* what the latest piece of the file gave */
    size_t held_bytes, given_bytes, capacity;
};

static void hold(void *context, struct span bytes)
{
    struct unpacker *unpacker = context;

    while (unpacker->capacity < unpacker->held_bytes + bytes.length)
        unpacker->held = memory_grow(unpacker->held, unpacker->capacity, &unpacker->capacity, 1);
    memcpy(unpacker->held + unpacker->held_bytes, bytes.text, bytes.length);
    unpacker->held_bytes += bytes.length;
}

struct unpacker *unpacker_new(int fd)
{
    struct unpacker *unpacker = memory_new(1, sizeof *unpacker);

    *unpacker = (struct unpacker){.fd = fd, .gzip = {.deliver = hold, .context = unpacker}};
    return unpacker;
}

/* Hold more bytes, or none at the end. */
static bool refill(struct unpacker *unpacker, struct error *error)
{
    char piece[PACKED_PIECE_BYTES];

    unpacker->held_bytes = unpacker->given_bytes = 0;
    while (unpacker->held_bytes == 0) {
        const int64_t got = file_read_at(unpacker->fd, piece, sizeof piece, unpacker->offset);

        if (got < 0)
            return error_set(error, "cannot be read: %s", strerror(errno));
        if (got == 0) {
            gzip_finish(&unpacker->gzip);
            return unpacker->gzip.state != GZIP_IN_MEMBER ||
                   error_set(error, GZIP_CUT_SHORT "; copy or compress the log again");
        }
        unpacker->offset += got;
        gzip_feed(&unpacker->gzip, (struct span){piece, (size_t)got});
        if (unpacker->gzip.state == GZIP_FAILED)
            return error_set(error, "%s", unpacker->gzip.failure);
    }
    return true;
}

int64_t unpacker_read(struct unpacker *unpacker, char *bytes, size_t size, struct error *error)
{
    if (unpacker->given_bytes == unpacker->held_bytes && !refill(unpacker, error))
        return FILE_FAILED;

    const size_t length = MIN(size, unpacker->held_bytes - unpacker->given_bytes);
    if (length > 0)
        memcpy(bytes, unpacker->held + unpacker->given_bytes, length);
    unpacker->given_bytes += length;
    return (int64_t)length;
}

void unpacker_free(struct unpacker *unpacker)
{
    if (unpacker == NULL)
        return;
    gzip_free(&unpacker->gzip);
    free(unpacker->held);
    free(unpacker);
}

size_t unpacked_start(const char *path, char *bytes, size_t size)
{
    const int fd = file_is(path, FILE_REGULAR) ? file_open(path) : -1;
    struct error error;

    if (fd < 0)
        return 0;

    struct unpacker *unpacker = unpacker_new(fd);
    const int64_t got = unpacker_read(unpacker, bytes, size, &error);
    unpacker_free(unpacker);
    file_close(fd);
    return (size_t)MAX(got, 0);
}

uint32_t unpacked_size_bytes(const char *path)
{
    struct file_status status;
    unsigned char size[4]; /* lowest byte first */
    uint32_t size_bytes = 0;

    if (!file_status_of(path, &status) || status.kind != FILE_REGULAR)
        return 0;

    const int fd = file_open(path);
    const bool has_size =
        fd >= 0 && file_read_at(fd, (char *)size, sizeof size,
                                status.size_bytes - (int64_t)sizeof size) == sizeof size;
    file_close(fd);
    for (size_t i = 0; has_size && i < sizeof size; i++)
        size_bytes |= (uint32_t)size[i] << 8 * i;
    return size_bytes;
}
