/* Short strings, and making untrusted bytes safe to show. */
#ifndef FRAMETAIL_BASE_TEXT_H
#define FRAMETAIL_BASE_TEXT_H

#include <stdarg.h>
#include <string.h>

#include "base/base.h"

#define REPLACEMENT_CHARACTER 0xFFFD

/* Bytes that belong to someone else and need not end in a NUL. */
struct span {
    const char *text;
    size_t length;
};

struct span span_of(const char *text);

/* Without its first bytes, of which it has at least so many. */
static inline struct span span_after(struct span span, size_t count)
{
    return (struct span){span.text + count, span.length - count};
}

/* Without blanks at either end; the no-break space counts as one. */
struct span span_trim(struct span span);

/* Comparisons that ignore ASCII letter case. */
bool span_equals_ignoring_case(struct span span, const char *word);
bool span_starts_with(struct span span, const char *prefix);
bool span_ends_with(struct span span, const char *suffix);
bool span_contains(struct span span, const char *word);

/* FNV-1a, continuing from `hash`; start from 0. */
uint64_t span_hash(struct span span, uint64_t hash);

/*
 * Copy as valid UTF-8 with no control characters, cut at a character if it does not fit.
 * A byte that is not UTF-8 becomes U+FFFD.
 */
void text_clean(char *out, size_t size, struct span raw);
/* The same, but what does not fit is cut after a word, and ends in an ellipsis. */
void text_clean_words(char *out, size_t size, const char *raw);

/* snprintf for text that may be cut short; the cut falls between characters. */
void text_format(char *out, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);
void text_format_list(char *out, size_t size, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);
void text_append(char *out, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);

/* Take one character from the front of a non-empty span; U+FFFD for a byte that is not UTF-8. */
uint32_t text_next(struct span *span);
/* The same, but such a byte is given as it is, since a figure may depend on it. */
uint32_t text_next_or_byte(struct span *span);

/* Write a character as one to four bytes of UTF-8, and return how many. */
size_t text_encode(char *out, uint32_t character);

/* A copy that the caller frees; NULL for NULL. */
char *text_copy(const char *text);

/* A folder and a name in it, with one slash between them. */
void text_join_path(char *out, size_t size, const char *folder, const char *name);

/* What follows the last slash. */
const char *text_base_name(const char *path);

/* "s" unless the count is one. */
const char *text_plural(uint64_t count);

/* Byte for byte. */
static inline bool span_equals(struct span a, struct span b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}
static inline char to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}
static inline bool is_letter(char c)
{
    return to_lower(c) >= 'a' && to_lower(c) <= 'z';
}

/* Room for the cell of any text that fits in `size` bytes. */
#define CSV_CELL_SIZE(size) (2 * (size) + 4)

/* Write text as a CSV cell that no spreadsheet runs as a formula, cut short if it does not fit.
 * Returns its length. */
size_t csv_cell(char *out, size_t size, const char *text);

/* Undo the guard that csv_cell put in front of an unquoted cell. */
struct span csv_unguard(struct span cell);

/* "71.8", "1:11.8" or "1:02:03", in seconds; NAN for anything else. */
double clock_text_seconds(const char *text);

#endif
