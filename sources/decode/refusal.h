/* What to tell the user of an input that is no log. */
#ifndef FRAMETAIL_SOURCES_DECODE_REFUSAL_H
#define FRAMETAIL_SOURCES_DECODE_REFUSAL_H

#include "sources/decode/header_search.h"

#define REFUSAL_BINARY "a binary file, not a frame-time log"

/* What an input has shown beside its lines. */
struct input_signs {
    bool has_text, had_hole, ends_in_nuls;
    bool is_too_long; /* for a header still to come */
};

/* What kind of binary file a line is part of; NULL if it is text. */
const char *refusal_of_binary(struct span line);
/* Of a kind of file that is known and cannot be used. */
void refusal_explain(const struct refusal *refusal, const struct column_choice *choice,
                     struct error *error);
/* Of an input in which the search found nothing. */
void refusal_without_header(const struct header_search *search, const struct reader *reader,
                            struct input_signs signs, struct error *error);

#endif
