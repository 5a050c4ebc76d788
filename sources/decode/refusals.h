/* Naming the files that people mistake for frame logs, with what to use instead. */
#ifndef FRAMETAIL_FORMATS_REFUSALS_H
#define FRAMETAIL_FORMATS_REFUSALS_H

#include "sources/formats/format.h"

#define REFUSAL_BINARY "a binary file, not a frame-time log"

enum refusal_kind {
    REFUSAL_OTHER_DATA,
    REFUSAL_SUMMARY, /* a tool's summary of a run */
};

struct refusal {
    enum refusal_kind kind;
    const char *message;
};

/* What a line of text that is no header shows the file to be; NULL if nothing. */
const struct refusal *refusal_for_text(struct span line, const struct header *header,
                                       const struct clues *clues);

/* What kind of binary file a line is part of; NULL if it is text. */
const char *refusal_for_binary(struct span line);

#endif
