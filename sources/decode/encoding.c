#include "sources/decode/encoding.h"

#include <assert.h>
#include <string.h>

#define CHUNK_BYTES 4096

static void convert_utf16(struct encoding *encoding, struct span bytes)
{
    char in[CHUNK_BYTES], out[CHARSET_UTF8_MAX_BYTES(CHUNK_BYTES)];

    while (bytes.length > 0) {
        const size_t taken = MIN(bytes.length, sizeof in - encoding->held_count);
        struct span rest = {in, encoding->held_count + taken};

        memcpy(in, encoding->held, encoding->held_count);
        memcpy(in + encoding->held_count, bytes.text, taken);
        bytes = (struct span){bytes.text + taken, bytes.length - taken};
        const size_t length = charset_to_utf8(encoding->utf16, &rest, out);
        assert(rest.length < sizeof encoding->held);
        memcpy(encoding->held, rest.text, rest.length);
        encoding->held_count = rest.length;
        if (length > 0)
            encoding->deliver(encoding->context, (struct span){out, length});
    }
}

static void convert(struct encoding *encoding, struct span bytes)
{
    if (encoding->kind == ENCODING_BYTES)
        encoding->deliver(encoding->context, bytes);
    else if (encoding->utf16 != NULL)
        convert_utf16(encoding, bytes);
}

static void settle(struct encoding *encoding, enum encoding_kind kind, size_t mark_length)
{
    char first[sizeof encoding->held];
    const size_t count = encoding->held_count;

    memcpy(first, encoding->held, sizeof first);
    encoding->kind = kind;
    encoding->held_count = 0;
    if (kind == ENCODING_UTF32) {
        encoding->failure = "the text is in UTF-32; save it as UTF-8";
    } else if (kind != ENCODING_BYTES) {
        encoding->utf16 = charset_open_utf16(kind == ENCODING_UTF16_BE);
        if (encoding->utf16 == NULL)
            encoding->failure =
                "the text is in UTF-16, which this system cannot convert; save it as UTF-8";
    }
    convert(encoding, (struct span){first + mark_length, count - mark_length});
}

static bool begins(const struct encoding *encoding, const char *mark, size_t length)
{
    return encoding->held_count >= length && memcmp(encoding->held, mark, length) == 0;
}

/* Without a mark, as after ">>" in cmd.exe, UTF-16 shows in the NUL beside each ASCII letter. */
static void decide(struct encoding *encoding)
{
    const unsigned char *first = encoding->held;
    const bool whole = encoding->held_count == sizeof encoding->held;

    if (begins(encoding, "\xFF\xFE\0\0", 4) || begins(encoding, "\0\0\xFE\xFF", 4))
        settle(encoding, ENCODING_UTF32, 4);
    else if (begins(encoding, "\xEF\xBB\xBF", 3))
        settle(encoding, ENCODING_BYTES, 3);
    else if (begins(encoding, "\xFF\xFE", 2))
        settle(encoding, ENCODING_UTF16_LE, 2);
    else if (begins(encoding, "\xFE\xFF", 2))
        settle(encoding, ENCODING_UTF16_BE, 2);
    else if (whole && first[0] != 0 && first[1] == 0 && first[2] != 0 && first[3] == 0)
        settle(encoding, ENCODING_UTF16_LE, 0);
    else if (whole && first[0] == 0 && first[1] != 0 && first[2] == 0 && first[3] != 0)
        settle(encoding, ENCODING_UTF16_BE, 0);
    else
        settle(encoding, ENCODING_BYTES, 0);
}

static bool is_ascii(unsigned char byte)
{
    return byte > 0 && byte < 0x80;
}

void encoding_feed(struct encoding *encoding, struct span bytes)
{
    for (; encoding->kind == ENCODING_UNDECIDED && bytes.length > 0; bytes.text++, bytes.length--) {
        encoding->held[encoding->held_count++] = (unsigned char)bytes.text[0];
        if (encoding->held_count == sizeof encoding->held ||
            (encoding->held_count == 2 && is_ascii(encoding->held[0]) &&
             is_ascii(encoding->held[1])))
            decide(encoding);
    }
    if (bytes.length > 0)
        convert(encoding, bytes);
}

void encoding_finish(struct encoding *encoding)
{
    if (encoding->kind == ENCODING_UNDECIDED)
        decide(encoding);
}

void encoding_free(struct encoding *encoding)
{
    charset_close(encoding->utf16);
}
