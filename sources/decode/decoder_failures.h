/* A decoder's state, and the ways in which it gives up. For the decoder's own files only. */
#ifndef FRAMETAIL_FORMATS_DECODER_FAILURES_H
#define FRAMETAIL_FORMATS_DECODER_FAILURES_H

#include "sources/decode/encoding.h"
#include "sources/decode/lines.h"
#include "sources/decode/preamble.h"
#include "sources/decode/refusals.h"
#include "sources/decode/titles.h"

#define PREAMBLE_MAX_BYTES (1 << 20)

struct decoder {
    struct encoding encoding;
    struct lines lines;
    struct preamble preamble;
    struct reader reader;
    const struct log_format *format;   /* NULL until a header is found */
    const struct log_format *document; /* instead, when the input is one document */
    bool is_datagrams;
    bool has_text;
    bool had_hole;
    bool had_wide_line; /* one of more columns than are looked at */
    bool failed;
    char separator, decimal_separator;
    size_t preamble_bytes;
    const struct refusal *suspicion; /* what the input is, should no header follow */
    struct seen_columns seen;
    char *ending;
    uint64_t skipped;
    struct error first_skip;
    struct error error;
    struct row row;
};

/* Each marks the decoder as failed, and words its error. */
void decoder_fail_at_line(struct decoder *decoder, const char *cause);
void decoder_fail(struct decoder *decoder, const char *cause);
void decoder_fail_without_frames(struct decoder *decoder);
void decoder_fail_for_minority(struct decoder *decoder);
void decoder_fail_for_options(struct decoder *decoder, const char *format);
void decoder_fail_without_header(struct decoder *decoder);

#endif
