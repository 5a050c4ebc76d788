#include "sources/decode/decoder_failures.h"

#include <inttypes.h>

void decoder_fail_at_line(struct decoder *decoder, const char *cause)
{
    decoder->failed = true;
    error_set(&decoder->error, "line %" PRIu64 ": %s", decoder->lines.ended + 1, cause);
}

void decoder_fail(struct decoder *decoder, const char *cause)
{
    decoder->failed = true;
    error_set(&decoder->error, "%s", cause);
}

void decoder_fail_without_frames(struct decoder *decoder)
{
    decoder->failed = true;
    error_set(&decoder->error, "no usable row among %" PRIu64 "; %s", decoder->skipped,
              decoder->first_skip.message);
}

void decoder_fail_for_minority(struct decoder *decoder)
{
    decoder->failed = true;
    error_set(&decoder->error, "unrecognised format: %smost of its lines are not frame times; %s",
              decoder->reader.header_was_implied ? "it has no header, and " : "",
              decoder->first_skip.message);
}

static void fail_without_column(struct decoder *decoder)
{
    char name[NAME_SIZE];

    text_clean(name, sizeof name, span_of(decoder->reader.choice.name));
    decoder->failed = true;
    error_set(&decoder->error, "no such column: no header has the \"%s\" that --column names",
              name);
}

/* --unit and --cumulative say nothing about a format that has its own. */
void decoder_fail_for_options(struct decoder *decoder, const char *format)
{
    decoder->failed = true;
    error_set(&decoder->error,
              "a %s log, which states its own units; leave out --unit and --cumulative, or give "
              "--column to read one column of it",
              format);
}

void decoder_fail_without_header(struct decoder *decoder)
{
    if (decoder->reader.choice.name != NULL && decoder->has_text)
        fail_without_column(decoder);
    else if (decoder->suspicion != NULL)
        decoder_fail(decoder, decoder->suspicion->message);
    else if (decoder->had_wide_line)
        decoder_fail(decoder,
                     "too many columns: a line has over 1,024; remove those that are not needed");
    else if (decoder->preamble_bytes > PREAMBLE_MAX_BYTES)
        decoder_fail(decoder,
                     "too much text: there is no header with a frame-time column in the first "
                     "1 MiB; remove what stands above the header");
    else if (!decoder->has_text)
        decoder_fail(decoder, decoder->had_hole || decoder->lines.nul_run > 0
                                  ? REFUSAL_BINARY
                                  : "empty: there is nothing in it");
    else if (decoder->had_hole)
        decoder_fail(decoder,
                     "unrecognised: it is binary, or another program truncated it and the header "
                     "is lost; log each run to a file of its own");
    else if (decoder->reader.clues.titles == 0)
        decoder_fail(decoder, "no frames: it ends before its header");
    else
        decoder_fail(decoder,
                     "unrecognised format: no line is a header with a frame-time column, such as "
                     "MsBetweenPresents; frametail-formats(5) lists what can be read");
    if (decoder->suspicion == NULL || decoder->suspicion->kind != REFUSAL_SUMMARY)
        titles_list_columns(&decoder->seen, &decoder->reader.choice, &decoder->error);
}
