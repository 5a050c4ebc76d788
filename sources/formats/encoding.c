#include "sources/formats/encoding.h"

#include <string.h>

static uint32_t combine(struct encoding *encoding, uint32_t unit)
{
    const uint32_t high = encoding->high_surrogate;

    encoding->high_surrogate = 0;
    if (unit < 0xDC00 || unit > 0xDFFF)
        return unit;
    return high != 0 ? 0x10000 + ((high - 0xD800) << 10) + (unit - 0xDC00) : 0xFFFD;
}

static void convert(struct encoding *encoding, struct span bytes)
{
    char out[4096];
    size_t used = 0;

    if (encoding->kind == ENCODING_BYTES) {
        encoding->deliver(encoding->context, bytes);
        return;
    }
    for (size_t i = 0; i < bytes.length && encoding->kind != ENCODING_UTF32; i++) {
        encoding->held[encoding->held_count++] = (unsigned char)bytes.text[i];
        if (encoding->held_count < 2)
            continue;
        const size_t high = encoding->kind == ENCODING_UTF16_LE;
        const uint32_t unit = (uint32_t)encoding->held[high] << 8 | encoding->held[1 - high];
        encoding->held_count = 0;
        if (unit >= 0xD800 && unit < 0xDC00)
            encoding->high_surrogate = unit;
        else
            used += text_encode(out + used, combine(encoding, unit));
        if (used > sizeof out - 4) {
            encoding->deliver(encoding->context, (struct span){out, used});
            used = 0;
        }
    }
    if (used > 0)
        encoding->deliver(encoding->context, (struct span){out, used});
}

static void settle(struct encoding *encoding, enum encoding_kind kind, size_t mark_length)
{
    char first[sizeof encoding->held];
    const size_t count = encoding->held_count;

    memcpy(first, encoding->held, sizeof first);
    encoding->kind = kind;
    encoding->held_count = 0;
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
