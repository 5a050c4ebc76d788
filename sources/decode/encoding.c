#include "sources/decode/encoding.h"

#include "os/system.h"

static void convert_utf16(struct encoding *encoding, struct span bytes)
{
    const bool is_big_endian = encoding->kind == ENCODING_UTF16_BE;
    char in[UTF16_MAX_BYTES], out[UTF8_MAX_BYTES];

    while (bytes.length > 0) {
        const size_t taken = MIN(bytes.length, sizeof in - encoding->held_count);
        const size_t count = encoding->held_count + taken;
        size_t whole = count - count % 2;

        memcpy(in, encoding->held, encoding->held_count);
        memcpy(in + encoding->held_count, bytes.text, taken);
        bytes = span_after(bytes, taken);
        /* The first of two surrogates waits for the second. */
        if (whole > 0 && (in[whole - 1 - is_big_endian] & 0xFC) == 0xD8)
            whole -= 2;
        encoding->held_count = count - whole;
        memcpy(encoding->held, in + whole, encoding->held_count);
        for (size_t at = 0; is_big_endian && at < whole; at += 2)
            memcpy(in + at, (char[]){in[at + 1], in[at]}, 2);

        const int64_t length = system_utf16_to_utf8((struct span){in, whole}, out);
        if (length < 0) {
            encoding->failure =
                "the text is in UTF-16, which this system cannot convert; save it as UTF-8";
            return;
        }
        encoding->deliver(encoding->context, (struct span){out, (size_t)length});
    }
}

static void convert(struct encoding *encoding, struct span bytes)
{
    if (encoding->kind == ENCODING_BYTES)
        encoding->deliver(encoding->context, bytes);
    else if (encoding->failure == NULL)
        convert_utf16(encoding, bytes);
}

static void settle(struct encoding *encoding, enum encoding_kind kind, size_t bom_length)
{
    const struct encoding before = *encoding;

    encoding->kind = kind;
    encoding->held_count = 0;
    convert(encoding,
            (struct span){(const char *)before.held + bom_length, before.held_count - bom_length});
}

static bool begins(const struct encoding *encoding, const char *bom, size_t length)
{
    return encoding->held_count >= length && memcmp(encoding->held, bom, length) == 0;
}

/* PresentMon writes no BOM after ">>" in cmd.exe. UTF-16LE then shows in the NUL after each letter.
 */
static void decide(struct encoding *encoding)
{
    const unsigned char *first = encoding->held;
    const bool whole = encoding->held_count == sizeof encoding->held;

    if (begins(encoding, "\xFF\xFE\0\0", 4) || begins(encoding, "\0\0\xFE\xFF", 4))
        encoding->failure = "the text is in UTF-32; save it as UTF-8";
    else if (begins(encoding, "\xEF\xBB\xBF", 3))
        settle(encoding, ENCODING_BYTES, 3);
    else if (begins(encoding, "\xFF\xFE", 2))
        settle(encoding, ENCODING_UTF16_LE, 2);
    else if (begins(encoding, "\xFE\xFF", 2))
        settle(encoding, ENCODING_UTF16_BE, 2);
    else if (whole && first[0] != 0 && first[1] == 0 && first[2] != 0 && first[3] == 0)
        settle(encoding, ENCODING_UTF16_LE, 0);
    else
        settle(encoding, ENCODING_BYTES, 0);
}

static bool is_ascii(unsigned char byte)
{
    return byte > 0 && byte < 0x80;
}

void encoding_feed(struct encoding *encoding, struct span bytes)
{
    while (encoding->kind == ENCODING_UNDECIDED && encoding->failure == NULL && bytes.length > 0) {
        encoding->held[encoding->held_count++] = (unsigned char)bytes.text[0];
        bytes = span_after(bytes, 1);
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
