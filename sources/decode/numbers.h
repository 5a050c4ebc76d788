/* Numbers as logs and spreadsheets write them, read the same way in every locale. */
#ifndef FRAMETAIL_SOURCES_DECODE_NUMBERS_H
#define FRAMETAIL_SOURCES_DECODE_NUMBERS_H

#include "base/text.h"

/* The decimal separator of a file that has not shown it yet: a lone point or comma is taken as one.
 */
#define SEPARATOR_UNKNOWN '\0'

/* What number_parse_within does for a text that is not empty. */
double number_parse_present(struct span text, char decimal_separator, size_t readable_before);

/*
 * NAN for anything but a finite number. A point or comma that is not the decimal separator may
 * group thousands, and so may blanks and apostrophes.
 */
static inline double number_parse_within(struct span text, char decimal_separator,
                                         size_t readable_before)
{
    /* A third of PresentMon's cells are "NA". */
    return text.length == 0 || text.text[0] == 'N'
               ? __builtin_nan("")
               : number_parse_present(text, decimal_separator, readable_before);
}

/* The same, for text with nothing before it that may be read for the sake of speed. */
static inline double number_parse(struct span text, char decimal_separator)
{
    return number_parse_within(text, decimal_separator, 0);
}

/* Whether a cell is one of the ways to say "no value". */
bool number_is_missing(struct span text);

/* The decimal separator that a cell proves. "16,811" proves none; "16,8" and "1.234,5" do. */
char number_proven_separator(struct span text);

/* Whether a cell has two or more groups of thousands, as "10.907.744" does. */
bool number_is_grouped(struct span text);

/* Up to 16 hexadecimal digits after "0x", or a decimal number. */
bool number_parse_address(struct span text, uint64_t *address);

#endif
