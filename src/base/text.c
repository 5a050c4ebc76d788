#include "base/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_BREAK_SPACE "\xC2\xA0"

struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

struct span span_trim(struct span span)
{
    while (span.length > 0) {
        if (is_blank(span.text[0])) {
            span = span_after(span, 1);
        } else if (span_starts_with(span, NO_BREAK_SPACE)) {
            span = span_after(span, 2);
        } else if (is_blank(span.text[span.length - 1])) {
            span.length--;
        } else if (span_ends_with(span, NO_BREAK_SPACE)) {
            span.length -= 2;
        } else {
            break;
        }
    }
    return span;
}

bool span_starts_with(struct span span, const char *prefix)
{
    for (size_t i = 0; prefix[i] != '\0'; i++)
        if (i == span.length || to_lower(span.text[i]) != to_lower(prefix[i]))
            return false;
    return true;
}

bool span_equals_ignoring_case(struct span span, const char *word)
{
    return span_starts_with(span, word) && strlen(word) == span.length;
}

bool span_ends_with(struct span span, const char *suffix)
{
    const size_t length = strlen(suffix);

    return span.length >= length &&
           span_starts_with((struct span){span.text + span.length - length, length}, suffix);
}

bool span_contains(struct span span, const char *word)
{
    for (; span.length > 0; span.text++, span.length--)
        if (span_starts_with(span, word))
            return true;
    return false;
}

uint64_t span_hash(struct span span, uint64_t hash)
{
    hash ^= UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < span.length; i++)
        hash = (hash ^ (unsigned char)span.text[i]) * UINT64_C(0x100000001b3);
    return hash;
}

uint32_t text_next_or_byte(struct span *span)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)span->text;
    size_t length = 1U + (bytes[0] >= 0xC0) + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t character = bytes[0] & (0x7FU >> length);
    bool valid = length > 1 && length <= span->length && bytes[0] < 0xF8;

    for (size_t i = 1; valid && i < length; i++) {
        valid = (bytes[i] & 0xC0) == 0x80;
        character = character << 6 | (bytes[i] & 0x3FU);
    }
    if (!valid || character < least[length] || character > 0x10FFFF ||
        (character >= 0xD800 && character <= 0xDFFF)) {
        character = bytes[0];
        length = 1;
    }
    *span = span_after(*span, length);
    return character;
}

uint32_t text_next(struct span *span)
{
    const size_t before = span->length;
    const uint32_t character = text_next_or_byte(span);

    return character >= 0x80 && before - span->length == 1 ? REPLACEMENT_CHARACTER : character;
}

size_t text_encode(char *out, uint32_t character)
{
    static const uint32_t lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    const size_t length = 1U + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);

    for (size_t i = length - 1; i > 0; i--) {
        out[i] = (char)(0x80 | (character & 0x3F));
        character >>= 6;
    }
    out[0] = (char)(lead[length] | character);
    return length;
}

/* Control codes, and the invisible characters that reorder or break the text around them. */
static bool is_control(uint32_t c)
{
    return c < 0x20 || (c >= 0x7F && c < 0xA0) || c == 0x200E || c == 0x200F ||
           (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

void text_clean(char *out, size_t size, struct span raw)
{
    size_t used = 0;

    ASSERT(size > 0);
    while (raw.length > 0) {
        char bytes[4];
        const uint32_t character = text_next(&raw);
        if (character == 0xFEFF)
            continue;
        const size_t length = text_encode(bytes, is_control(character) ? '?' : character);
        if (used + length >= size)
            break;
        memcpy(out + used, bytes, length);
        used += length;
    }
    out[used] = '\0';
}

void text_format_list(char *out, size_t size, const char *format, va_list arguments)
{
    if (vsnprintf(out, size, format, arguments) < (int)size)
        return;
    size_t end = size - 1;
    while (end > 0 && (out[end - 1] & 0xC0) == 0x80)
        end--;
    if (end > 0 && (out[end - 1] & 0x80) != 0)
        end--;
    out[end] = '\0';
}

void text_format(char *out, size_t size, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    text_format_list(out, size, format, arguments);
    va_end(arguments);
}

void text_append(char *out, size_t size, const char *format, ...)
{
    const size_t used = strlen(out);
    va_list arguments;

    va_start(arguments, format);
    text_format_list(out + used, size - used, format, arguments);
    va_end(arguments);
}

void text_clean_words(char *out, size_t size, const char *raw)
{
    static const char ending[] = "…";
    const bool fits = strlen(raw) < size;

    ASSERT(size > sizeof ending);
    text_clean(out, fits ? size : size - strlen(ending), span_of(raw));
    if (fits)
        return;

    char *blank = strrchr(out, ' ');
    if (blank != NULL)
        *blank = '\0';
    text_append(out, size, "%s", ending);
}

char *text_copy(const char *text)
{
    return text != NULL ? memory_copy(text, strlen(text) + 1, 1) : NULL;
}

void text_join_path(char *out, size_t size, const char *folder, const char *name)
{
    text_format(out, size, "%s%s%s", folder, span_ends_with(span_of(folder), "/") ? "" : "/", name);
}

const char *text_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash != NULL ? slash + 1 : path;
}

const char *text_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

size_t csv_cell(char *out, size_t size, const char *text)
{
    /* Spreadsheets of other locales split at these too. "#" would start a directive in a recording.
     */
    const bool quoted = strpbrk(text, ",;\t|\"") != NULL;
    const bool guarded = text[0] != '\0' && strchr("=+-@'# \t", text[0]) != NULL;
    size_t used = 0;

    if (quoted)
        out[used++] = '"';
    if (guarded)
        out[used++] = '\'';
    for (; *text != '\0' && used + 4 <= size; text++) {
        if (*text == '"')
            out[used++] = '"';
        out[used++] = *text;
    }
    if (quoted)
        out[used++] = '"';
    out[used] = '\0';
    return used;
}

struct span csv_unguard(struct span cell)
{
    return span_starts_with(cell, "'") ? span_after(cell, 1) : cell;
}

#define DIGITS "0123456789"
#define PARTS_MAX 3
#define FIRST_DIGITS_MAX 6

double clock_text_seconds(const char *text)
{
    double seconds = 0;

    for (int part = 0; part < PARTS_MAX; part++) {
        const size_t digits = strspn(text, DIGITS);
        const char *rest = text + digits;

        if (part == 0 ? digits == 0 || digits > FIRST_DIGITS_MAX : digits != 2 || text[0] > '5')
            return NAN;
        if (*rest != ':') {
            rest += *rest == '.' ? 1 + strspn(rest + 1, DIGITS) : 0;
            return *rest == '\0' ? 60 * seconds + strtod(text, NULL) : NAN;
        }
        seconds = 60 * seconds + strtod(text, NULL);
        text = rest + 1;
    }
    return NAN;
}
