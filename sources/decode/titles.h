/* What the lines that are neither a known header nor a row say about the numbers under them. */
#ifndef FRAMETAIL_SOURCES_DECODE_TITLES_H
#define FRAMETAIL_SOURCES_DECODE_TITLES_H

#include "sources/decode/reader.h"

/* The line that most looks like a header, for a refusal to list. All zeros has seen none. */
struct seen_columns {
    int count;
    bool has_rows; /* a line with a number has followed it */
    char names[480];
};

/* `row` is scratch space. */
void titles_see_columns(struct seen_columns *seen, struct span line, struct row *row);

/* Add the columns to a refusal, with the options that would read one. */
void titles_list_columns(const struct seen_columns *seen, const struct column_choice *choice,
                         struct error *error);

/* Take note of a unit that a title names. */
void titles_read_unit(struct reader *reader, struct span line, struct row *row);

/* Whether it is "# fps", which is how NumPy writes a header. */
bool titles_is_comment_on_rates(struct span line);

#endif
