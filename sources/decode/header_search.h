/* Finds a log's header among its lines, or the one that its rows imply. */
#ifndef FRAMETAIL_SOURCES_DECODE_HEADER_SEARCH_H
#define FRAMETAIL_SOURCES_DECODE_HEADER_SEARCH_H

#include "sources/formats/formats.h"

/* The line that most looks like a header, for a refusal to list. All zeros has seen none. */
struct seen_columns {
    int count;
    bool has_rows; /* a line with a number has followed it */
    char names[480];
};

/* Set `row`, and leave the rest zero. */
struct header_search {
    struct row *row; /* each line is split into it, and a header that is found stays in it */
    bool has_found;
    bool had_wide_line;              /* one of more columns than are looked at */
    const struct refusal *suspicion; /* what the input is, should no header follow */
    struct seen_columns seen;
    char *title; /* the last line that was not understood, for a column that is given by number */
};

struct found_header {
    const struct log_format *format;
    struct header header;
    char separator;
    bool is_implied;
};

/* Whether the line is a header, under any separator. */
bool header_search_recognise(struct header_search *search, const struct reader *reader,
                             struct span line, struct found_header *found);
/* Whether the line is a row whose shape implies a header. */
bool header_search_imply(struct header_search *search, const struct reader *reader,
                         struct span line, struct found_header *found);

/* These two take a line that is neither. It may name a column that is given by number. */
void header_search_keep_title(struct header_search *search, const struct reader *reader,
                              struct span line);
/* It may tell of the numbers under it, and have columns for a refusal to list. */
void header_search_read_title(struct header_search *search, struct reader *reader,
                              struct span line);

void header_search_free(struct header_search *search);

/* Whether a line has any separator but this one. */
bool line_has_other_separator(struct span line, char own);

#endif
