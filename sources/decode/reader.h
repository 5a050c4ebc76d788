/* What a format provides, and what the decoder gives it to work with. */
#ifndef FRAMETAIL_SOURCES_DECODE_READER_H
#define FRAMETAIL_SOURCES_DECODE_READER_H

#include "core/sink.h"
#include "sources/decode/column_choice.h"
#include "sources/decode/sample_check.h"
#include "sources/decode/separator_check.h"

#define CUT_BY_TRUNCATION "cut off where another program truncated the log"

enum row_result {
    ROW_TAKEN,
    ROW_DAMAGED, /* skip it and count it; the reader's `why` says why */
    ROW_REFUSED, /* the whole input is unusable; likewise */
};

/* What the lines above a header have shown. */
struct clues {
    const struct log_format *preamble_of; /* the format that knew some of them as its own */
    char values_separator;  /* of the next line, if the last one named values that it holds */
    bool names_other_unit;  /* a title speaks of FPS, seconds or the like */
    bool names_ms;          /* the last title says milliseconds */
    bool names_two_columns; /* so that a comma under the last title may separate them */
    unsigned titles;        /* lines that were not understood */
};

struct reader {
    struct sink sink;
    struct stream_id source; /* the origin, and the process for a log that names none */
    struct stream_id id;     /* of the row being read */
    struct clues clues;
    struct column_choice choice;
    char file_name[NAME_SIZE]; /* without ".gz"; empty if the input is no file */
    struct span ending;        /* the last bytes of the file, where they could be read ahead */
    int columns;               /* in the header */
    int used_columns; /* the format reads only the first so many of a row that fits; 0 for all */
    int column_of[FIELDS_MAX]; /* each of the format's fields, or NO_COLUMN */
    bool header_was_implied;
    bool is_first_row; /* under this header */
    bool follows_hole;
    int64_t open_parts; /* recordings in the text that have begun and not been closed */
    uint64_t line;      /* of the row being read */
    uint64_t frames;
    /* The decoder makes these checks, once the format's `start` has asked for them. */
    struct separator_check separators;
    struct sample_check samples;
    struct error why;
    void *state; /* the format's own: state_size bytes, zeroed at each header */
};

/* A format is read either line by line or as one document, and fills in that part. */
struct log_format {
    const char *name;
    size_t state_size;

    /* Line by line. */

    const struct column_name *column_names; /* optional */
    size_t column_name_count;
    /* Read a line above the header; ROW_DAMAGED for one that is not this format's. `text` is the
     * line without what a spreadsheet puts around it, and `row` is scratch space. Optional. */
    enum row_result (*read_preamble)(struct reader *reader, struct span text, struct span line,
                                     struct row *row);
    /* Whether this line is the format's header. */
    bool (*recognises)(const struct header *header);
    /* For a row that came without a header: the header that its shape implies, or NULL. Optional.
     */
    const char *(*imply_header)(const struct reader *reader, const struct row *row);
    /* Set the state up, once column_of is filled in. It may rename id.format. Optional. */
    void (*start)(struct reader *reader, const struct header *header);
    enum row_result (*read)(struct reader *reader, struct row *row);
    /* Pass on a row that waits for the next one. Optional. */
    void (*flush)(struct reader *reader);
    /* After that, when no more rows will come under this header. Optional. */
    void (*end)(struct reader *reader);
    /* Any text with a few numbers would match, so most lines must be frames. */
    bool needs_majority;
    bool takes_column_choice; /* --column, --unit and --cumulative apply to it */
    bool reads_ending;        /* it looks at the reader's `ending` */
    bool has_directives;      /* lines that start with "#" and have cells */

    /* As one document. */

    /* The input's first character that is not blank. */
    char opening;
    /* Take more text, and pass on the frames once the document is whole. */
    bool (*feed)(struct reader *reader, struct span text, struct error *error);
    /* The input has ended. False if the document was not whole. */
    bool (*finish)(const struct reader *reader, struct error *error);

    /* For both: free what the state points to. Optional. */
    void (*release)(struct reader *reader);
};

/* Have the marks in this column of frame times checked. */
static inline void reader_check_separators(struct reader *reader, int column,
                                           enum column_scale scale)
{
    reader->separators = (struct separator_check){.column = column, .scale = scale};
}

/* Give a reason, and return ROW_DAMAGED. */
enum row_result reader_damaged(struct reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

/* Give a reason, and return ROW_REFUSED. */
enum row_result reader_refuse(struct reader *reader, const char *cause);

/* ROW_DAMAGED, for a cell that should have held a frame time. */
enum row_result reader_bad_interval(struct reader *reader, struct span cell);

/* Whether a row has the header's number of cells, spare separators aside. Gives the reason if not.
 */
bool reader_fits(struct reader *reader, const struct row *row);

/* Pass on a frame of the stream in `id`, and return ROW_TAKEN. */
enum row_result reader_emit(struct reader *reader, const struct frame *frame);
/* Only count it, for a format that gives it to the sink itself. */
void reader_count(struct reader *reader, const struct frame *frame);

/* Tell the sink of a row that is left out. `line` is 0 where there are no lines. */
void reader_skip(struct reader *reader, uint64_t line, const char *why);

/* Pass on a note, unless it is empty. */
void reader_note_as(struct reader *reader, const char *key, struct span text);

/* Pass on a note under its usual name. Empty ones and those of no interest are dropped. */
void reader_note(struct reader *reader, struct span key, struct span text);

#endif
