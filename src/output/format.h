/* Numbers as people read them, and text measured in terminal cells. NAN is always "unknown". */
#ifndef FRAMETAIL_OUTPUT_FORMAT_H
#define FRAMETAIL_OUTPUT_FORMAT_H

#include "base/lists.h"
#include "base/text.h"
#include "core/value.h"

#define MIB_PER_GIB 1024

#define UNKNOWN_TEXT "unknown"

struct sentence {
    char text[MESSAGE_SIZE];
};

/* Add to a sentence. */
#define SAY(sentence, ...) text_append((sentence).text, sizeof(sentence).text, __VA_ARGS__)

/* Returned by value, so that `format_fps(x).text` can stand among a printf's arguments. */
struct short_text {
    char text[64];
};

struct short_text format_short(const char *format, ...) PRINTF_LIKE(1, 2);
struct short_text format_number(double value, int decimals);
struct short_text format_signed(double value, int decimals);
/* +12.5% */
struct short_text format_change(double change_pct);
/* With its unit after it, unless it is unknown. */
struct short_text format_unit(double value, int decimals, const char *unit);
/* Whether a value in this unit is memory that is shown in MiB: what fits in three digits. */
bool format_is_in_mib(double value, const char *unit);
/* With its unit, or in MiB. */
struct short_text format_reading(double value, enum value_kind kind);
/* 12,345 */
struct short_text format_count(uint64_t count);
/* 812 bytes, 1.5 KiB, 2.0 GiB */
struct short_text format_bytes(uint64_t bytes);
struct short_text format_fps(double fps);
/* 6.94, 16.7, 120: three digits, without the unit. */
struct short_text format_ms(double ms);
/* One frame's length with its unit: 8.3 ms, 84 ms, 7.2 s. */
struct short_text format_length(double ms);
/* A share of one as a percentage. Only nothing reads 0%. */
struct short_text format_share(double share);
/* A place in a run: 0:07, 12:34, 1:02:03. */
struct short_text format_clock(double seconds, int decimals);
/* A length of time: 0.5 s, 30 s, 2 min, 1:30, 3 days. */
struct short_text format_duration(double seconds);
/* Seconds since 1970 in the local time zone, in a format of strftime; empty if it cannot be had. */
struct short_text format_date(int64_t date_s, const char *format);

/* Text measured, wrapped and shortened in terminal cells. */

/* How many terminal cells a character or a text takes. */
int character_width(uint32_t character);
int text_width(const char *text);
/* The length in bytes of the first line, when the text is wrapped at blanks to a width. */
size_t text_line_length(const char *text, int width);
/* Cut a text to a width by taking out its middle, since logs' names differ at either end. */
void text_shorten(char *out, size_t size, const char *text, int width);

#endif
