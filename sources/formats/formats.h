/* The formats that are read, and the files that people mistake for them. */
#ifndef FRAMETAIL_SOURCES_FORMATS_FORMATS_H
#define FRAMETAIL_SOURCES_FORMATS_FORMATS_H

#include "sources/decode/reader.h"

/* In the order in which they are tried, with NULL after the last. */
extern const struct log_format *const log_formats[];

extern const struct log_format log_format_recording, log_format_layer, log_format_mangohud,
    log_format_presentmon, log_format_mesa, log_format_fraps, log_format_unreal,
    log_format_adrenalin, log_format_plain, log_format_capframex;

/* Read a line that is no row and no header: a comment, or what a logger writes above its header.
 * ROW_DAMAGED if it is neither. `row` is scratch space. */
enum row_result formats_read_preamble(struct reader *reader, struct span line, struct row *row);

/* Read the first line of one of frametail's own formats; ROW_DAMAGED if it is not that. */
enum row_result formats_read_signature(struct reader *reader, struct span text,
                                       const char *signature, const char *what, unsigned newest);

struct refusal {
    const char *message;     /* what it is, and what to use instead */
    const char *unit_advice; /* follows it, unless --unit was given; or NULL */
    bool is_summary;         /* a tool writes it beside the log of a run */
};

/* What a file's name shows it to be; NULL if nothing. */
const struct refusal *formats_refusal_of_name(const char *name);

/* What the names in a header show the file to be; NULL if nothing. */
const struct refusal *formats_refusal_of_header(const struct header *header);

/* What a line of text that is no header shows the file to be; NULL if nothing. */
const struct refusal *formats_refusal(struct span line, const struct header *header,
                                      const struct clues *clues);

/* Without the quotes and spare separators that a spreadsheet puts around a line of one cell. */
struct span formats_bare(struct span line);

#endif
