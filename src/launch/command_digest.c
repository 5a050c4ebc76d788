#include "launch/command_digest.h"

#include <errno.h>
#include <event2/util.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "launch/log_dir.h"
#include "os/file.h"

#define SECRET_NAME "secret"

static uint64_t little_endian(const unsigned char *bytes, size_t count)
{
    uint64_t word = 0;

    while (count-- > 0)
        word = word << 8 | bytes[count];
    return word;
}

static uint64_t rotate(uint64_t word, int bits)
{
    return word << bits | word >> (64 - bits);
}

static void mix(uint64_t v[4], int rounds)
{
    while (rounds-- > 0) {
        v[0] += v[1];
        v[2] += v[3];
        v[1] = rotate(v[1], 13) ^ v[0];
        v[3] = rotate(v[3], 16) ^ v[2];
        v[0] = rotate(v[0], 32) + v[3];
        v[2] += v[1];
        v[1] = rotate(v[1], 17) ^ v[2];
        v[3] = rotate(v[3], 21) ^ v[0];
        v[2] = rotate(v[2], 32);
    }
}

uint64_t digest_of_bytes(const unsigned char key[DIGEST_KEY_BYTES], struct span bytes)
{
    const uint64_t k0 = little_endian(key, 8), k1 = little_endian(key + 8, 8);
    uint64_t v[4] = {k0 ^ UINT64_C(0x736f6d6570736575), k1 ^ UINT64_C(0x646f72616e646f6d),
                     k0 ^ UINT64_C(0x6c7967656e657261), k1 ^ UINT64_C(0x7465646279746573)};

    for (size_t at = 0; at <= bytes.length; at += 8) {
        const size_t count = MIN(bytes.length - at, 8);
        uint64_t word = little_endian((const unsigned char *)bytes.text + at, count);

        if (count < 8)
            word |= (uint64_t)bytes.length << 56;
        v[3] ^= word;
        mix(v, 2);
        v[0] ^= word;
    }
    v[2] ^= 0xFF;
    mix(v, 4);
    return v[0] ^ v[1] ^ v[2] ^ v[3];
}

static bool read_secret(const char *path, unsigned char key[DIGEST_KEY_BYTES])
{
    const int fd = file_open(path);
    const bool is_read =
        fd >= 0 && file_read_at(fd, (char *)key, DIGEST_KEY_BYTES, 0) == DIGEST_KEY_BYTES;

    file_close(fd);
    return is_read;
}

static bool find_secret(unsigned char key[DIGEST_KEY_BYTES], struct error *error)
{
    char folder[PATH_SIZE], path[PATH_SIZE];

    if (!log_dir_state_folder(folder, error))
        return false;
    text_join_path(path, sizeof path, folder, SECRET_NAME);
    if (read_secret(path, key))
        return true;
    if (!log_dir_make(folder, error))
        return false;
    if (evutil_secure_rng_init() != 0)
        return error_set(error, "%s: the system gives no random numbers for it", path);
    evutil_secure_rng_get_bytes(key, DIGEST_KEY_BYTES);
    /* Only this user can read a file that is made so. Another launch may have made one meanwhile.
     */
    return (file_replace(path, (const char *)key, DIGEST_KEY_BYTES) && read_secret(path, key)) ||
           error_set(error, "%s: cannot be written: %s", path, strerror(errno));
}

bool command_digest(char *const *words, char digest[COMMAND_DIGEST_SIZE], struct error *error)
{
    unsigned char key[DIGEST_KEY_BYTES] = {0};
    size_t length = 0;

    digest[0] = '\0';
    if (!find_secret(key, error))
        return false;
    for (size_t i = 0; words[i] != NULL; i++)
        length += strlen(words[i]) + 1;

    /* Each word keeps its NUL, so that "a b" differs from "a" "b". */
    char *joined = memory_new(length + 1, 1);
    for (size_t i = 0, at = 0; words[i] != NULL; at += strlen(words[i++]) + 1)
        memcpy(joined + at, words[i], strlen(words[i]) + 1);
    text_format(digest, COMMAND_DIGEST_SIZE, "%016" PRIx64,
                digest_of_bytes(key, (struct span){joined, length}));
    free(joined);
    return true;
}
