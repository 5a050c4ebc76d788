#include "sources/decode/decoder.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sources/decode/decoder_failures.h"

#define LEADING_NULS_MAX (256 << 20)
#define GALLIUM_LOG_NAME "frametime_(ms)"
#define DAMAGED_TO_DOUBT 5
#define DAMAGED_BEFORE_ANY_FRAME_MAX 1000

static const struct log_format *const formats[] = {
    &log_format_recording, &log_format_unreal, &log_format_mangohud, &log_format_presentmon,
    &log_format_mesa,      &log_format_fraps,  &log_format_plain,    &log_format_capframex,
};

SELDOM_CALLED static void skip(struct decoder *decoder, const char *cause)
{
    const uint64_t line = decoder->lines.ended + 1;

    if (decoder->skipped++ == 0)
        error_set(&decoder->first_skip, "line %" PRIu64 ": %s", line, cause);
    sink_event(&decoder->reader.sink,
               (struct log_event){.kind = EVENT_SKIPPED, .text = cause, .line = line, .count = 1});
    if (decoder->reader.frames == 0 && decoder->skipped == DAMAGED_BEFORE_ANY_FRAME_MAX &&
        !decoder->is_datagrams)
        decoder_fail_without_frames(decoder);
}

static void start(struct decoder *decoder, const struct log_format *format,
                  const struct header *header, char separator, bool implied)
{
    struct reader *reader = &decoder->reader;

    decoder_flush(decoder);
    free(reader->state);
    reader->state = memory_new(1, MAX(format->state_size, 1));
    reader->columns = header->count;
    reader->header_was_implied = implied;
    reader->is_first_row = true;
    const char *name = format->start(reader, header);
    reader->id = reader->source;
    text_format(reader->id.format, sizeof reader->id.format, "%s", name);
    stream_id_seal(&reader->id);
    decoder->format = format;
    decoder->separator = separator;
    decoder->decimal_separator = SEPARATOR_UNKNOWN;
    decoder->preamble = (struct preamble){0};
    if (format != &log_format_plain && column_choice_is_given(&reader->choice))
        decoder_fail_for_options(decoder, format == &log_format_recording ? "frametail" : name);
}

static bool has_other_separator(struct span line, char own)
{
    for (const char *separator = SEPARATORS; *separator != '\0'; separator++)
        if (*separator != own && memchr(line.text, *separator, line.length) != NULL)
            return true;
    return false;
}

/* Start on the line if it is a header, under whichever separator makes it one. */
static bool take_header(struct decoder *decoder, struct span line)
{
    struct header header = {.choice = &decoder->reader.choice};
    const bool has_column = header.choice->name != NULL;

    for (const char *separator = SEPARATORS; *separator != '\0'; separator++) {
        row_split(&decoder->row, line, *separator);
        /* Punctuation does not count in a name, so "Frame;Time (ms)" would pass for one column. */
        if (decoder->row.count == 1 && has_other_separator(line, *separator))
            continue;
        decoder->had_wide_line |= decoder->row.count > ROW_MAX_CELLS;
        header_read(&header, &decoder->row);
        for (size_t i = 0; i < COUNT_OF(formats); i++) {
            if ((has_column && formats[i] != &log_format_plain) || formats[i]->recognises == NULL ||
                !formats[i]->recognises(&header))
                continue;
            if (decoder->row.count > ROW_MAX_CELLS)
                decoder_fail_at_line(decoder,
                                     "too many columns: the header has over 1,024 columns");
            start(decoder, formats[i], &header, *separator, false);
            return true;
        }
        const struct refusal *suspicion =
            decoder->format == NULL && !has_column
                ? refusal_for_text(line, &header, &decoder->reader.clues)
                : NULL;
        if (decoder->suspicion == NULL)
            decoder->suspicion = suspicion;
    }
    return false;
}

/* Start on the header that the line's shape implies, if it implies one. */
static bool imply_header(struct decoder *decoder, struct span line)
{
    struct header header = {.choice = &decoder->reader.choice};

    if (header.choice->name != NULL)
        return false;
    for (const char *separator = SEPARATORS; *separator != '\0'; separator++) {
        row_split(&decoder->row, line, *separator);
        decoder->row.decimal_separator = SEPARATOR_UNKNOWN;
        for (size_t i = 0; i < COUNT_OF(formats); i++) {
            const char *names =
                formats[i]->imply_header != NULL
                    ? formats[i]->imply_header(&decoder->row, &decoder->reader.clues)
                    : NULL;
            if (names == NULL)
                continue;
            row_split(&decoder->row, span_of(names), ',');
            header_read(&header, &decoder->row);
            start(decoder, formats[i], &header, *separator, true);
            return true;
        }
    }
    return false;
}

/* The first row that proves a decimal mark settles it. A comma outweighs points, which can still be
 * read then. False if the row cannot be trusted. */
SELDOM_CALLED static bool learn_decimal_separator(struct decoder *decoder)
{
    const struct row *row = &decoder->row;
    bool grouped = false;

    for (int column = 0; column < MIN(row->count, ROW_MAX_CELLS); column++) {
        const char mark = number_proven_separator(row_cell(row, column));

        if (mark != SEPARATOR_UNKNOWN && decoder->decimal_separator != ',')
            decoder->decimal_separator = mark;
        grouped |= number_is_grouped(row_cell(row, column));
    }
    return decoder->decimal_separator != SEPARATOR_UNKNOWN || !grouped;
}

static enum row_result read_row(struct decoder *decoder, struct span line)
{
    struct row *row = &decoder->row;
    struct reader *reader = &decoder->reader;

    /* In a single column a comma is a decimal mark, but not in a directive or at the line's end. */
    const bool keeps_commas = reader->columns == 1 && decoder->separator == ',' &&
                              !span_ends_with(line, ",") && !span_starts_with(line, "#");

    row_split(row, line, keeps_commas ? ';' : decoder->separator);
    if (row->count > ROW_MAX_CELLS)
        return reader_damaged(reader, "over 1,024 fields");
    const bool has_no_commas = row->separator == ',' && !row->has_quotes;
    if (decoder->decimal_separator == SEPARATOR_UNKNOWN && !has_no_commas &&
        !learn_decimal_separator(decoder))
        return reader_damaged(reader,
                              "ambiguous numbers: a spreadsheet seems to have turned decimal marks "
                              "into thousands separators; use the original log");
    row->decimal_separator = decoder->decimal_separator == SEPARATOR_UNKNOWN && has_no_commas
                                 ? '.'
                                 : decoder->decimal_separator;

    reader->line = decoder->lines.ended + 1;
    const enum row_result result = decoder->format->read(reader, row);
    if (result == ROW_TAKEN)
        reader->is_first_row = reader->follows_hole = false;
    return result;
}

static void take_title(struct decoder *decoder, struct span line)
{
    if (decoder->is_datagrams) {
        skip(decoder,
             decoder->suspicion != NULL ? decoder->suspicion->message
             : decoder->reader.choice.name != NULL
                 ? "no header with the column that --column names has arrived from this sender"
                 : "not a frame time, and no header has arrived from this sender");
        return;
    }
    decoder->reader.clues.titles++;
    titles_read_unit(&decoder->reader, line, &decoder->row);
    titles_see_columns(&decoder->seen, line, &decoder->row);
}

/* A line that is no row: a header, a comment, or damage. */
SELDOM_CALLED static void take_other_line(struct decoder *decoder, struct span line)
{
    if (decoder->format == NULL && titles_is_comment_on_rates(line))
        line = span_of("fps");
    if (!span_starts_with(line, "//") && !span_starts_with(line, "#") && take_header(decoder, line))
        return;
    enum row_result result =
        preamble_read(&decoder->preamble, &decoder->reader, line, &decoder->row);
    /* The end of a row that was cut would pass for a log of bare frame times. */
    if (result == ROW_DAMAGED && decoder->format == NULL && decoder->reader.follows_hole &&
        !has_other_separator(line, '\0')) {
        decoder->reader.follows_hole = false;
        skip(decoder, CUT_BY_TRUNCATION);
        return;
    }
    if (result == ROW_DAMAGED && decoder->format == NULL) {
        if (!imply_header(decoder, line)) {
            take_title(decoder, line);
            return;
        }
        if (decoder->failed)
            return;
        result = read_row(decoder, line);
    }
    if (result == ROW_REFUSED)
        decoder_fail_at_line(decoder, decoder->reader.why.message);
    else if (result == ROW_DAMAGED)
        skip(decoder, decoder->reader.why.message);
}

SELDOM_CALLED static void take_hole(struct decoder *decoder, struct span cut_line)
{
    decoder_flush(decoder);
    decoder->had_hole = decoder->reader.follows_hole = true;
    if (cut_line.length > 0 && decoder->format != NULL)
        skip(decoder, CUT_BY_TRUNCATION);
    sink_event(&decoder->reader.sink,
               (struct log_event){.kind = EVENT_HOLE, .line = decoder->lines.ended + 1});
}

static void take_line(void *context, enum line_kind kind, struct span line)
{
    struct decoder *decoder = context;

    if (decoder->failed)
        return;
    if (decoder->format == NULL && !decoder->is_datagrams) {
        const char *binary = refusal_for_binary(line);
        decoder->preamble_bytes += line.length + 1;
        if (binary != NULL)
            decoder_fail(decoder, binary);
        else if (kind == LINE_TOO_LONG)
            decoder_fail_at_line(
                decoder, "too many columns or too much text: the line is longer than 64 KiB");
        else if (decoder->preamble_bytes > PREAMBLE_MAX_BYTES)
            decoder_fail_without_header(decoder);
        if (decoder->failed)
            return;
    }
    if (kind == LINE_HOLE) {
        take_hole(decoder, line);
    } else if (kind == LINE_TOO_LONG) {
        skip(decoder, "longer than 64 KiB");
    } else if (line.length > 0) {
        const bool may_be_row =
            decoder->format != NULL && decoder->preamble.system_separator == '\0';
        const enum row_result result = may_be_row ? read_row(decoder, line) : ROW_DAMAGED;
        if (result == ROW_REFUSED)
            decoder_fail_at_line(decoder, decoder->reader.why.message);
        else if (result == ROW_DAMAGED)
            take_other_line(decoder, line);
    }
}

/* Start on the document format that opens with this character, if there is one. */
static void start_document(struct decoder *decoder, char opening)
{
    for (size_t i = 0; decoder->document == NULL && i < COUNT_OF(formats); i++) {
        if (formats[i]->opening != opening)
            continue;
        decoder->document = formats[i];
        decoder->reader.state = memory_new(1, formats[i]->state_size);
        if (column_choice_is_given(&decoder->reader.choice))
            decoder_fail(
                decoder,
                "JSON, to which --column, --unit and --cumulative do not apply; leave them out");
    }
}

static void take_text(void *context, struct span text)
{
    struct decoder *decoder = context;

    for (size_t i = 0; !decoder->has_text && i < text.length; i++) {
        decoder->has_text = text.text[i] != '\0' && strchr(" \t\r\n", text.text[i]) == NULL;
        if (decoder->has_text && !decoder->is_datagrams)
            start_document(decoder, text.text[i]);
    }
    if (decoder->failed)
        return;
    if (decoder->document != NULL)
        decoder->failed = !decoder->document->feed(&decoder->reader, text, &decoder->error);
    else
        lines_feed(&decoder->lines, text);
}

struct decoder *decoder_new(struct sink sink, struct decoder_options options)
{
    struct decoder *decoder = memory_new(1, sizeof *decoder);
    struct stream_id *source = &decoder->reader.source;

    decoder->encoding = (struct encoding){.deliver = take_text, .context = decoder};
    decoder->lines = (struct lines){.deliver = take_line, .context = decoder};
    decoder->reader.sink = sink;
    decoder->is_datagrams = options.is_datagrams;
    decoder->reader.choice = options.column;
    decoder->reader.clues.names_ms =
        options.path != NULL && strcmp(text_base_name(options.path), GALLIUM_LOG_NAME) == 0;
    source->pid = PID_UNKNOWN;
    if (options.origin != NULL)
        text_clean(source->origin, sizeof source->origin, span_of(options.origin));
    if (options.process != NULL)
        text_clean(source->process, sizeof source->process, span_of(options.process));
    return decoder;
}

void decoder_preview_ending(struct decoder *decoder, struct span bytes)
{
    free(decoder->ending);
    decoder->ending = memory_new(bytes.length + 1, 1);
    memcpy(decoder->ending, bytes.text, bytes.length);
    decoder->reader.ending = (struct span){decoder->ending, bytes.length};
}

static bool outcome(const struct decoder *decoder, struct error *error)
{
    if (decoder->failed)
        *error = decoder->error;
    return !decoder->failed;
}

bool decoder_feed(struct decoder *decoder, struct span bytes, struct error *error)
{
    if (!decoder->failed)
        encoding_feed(&decoder->encoding, bytes);
    if (decoder->encoding.failure != NULL)
        decoder_fail(decoder, decoder->encoding.failure);
    if (!decoder->has_text && decoder->lines.nul_run > LEADING_NULS_MAX)
        decoder_fail(decoder, REFUSAL_BINARY);
    return outcome(decoder, error);
}

void decoder_flush(struct decoder *decoder)
{
    if (decoder != NULL && decoder->format != NULL && decoder->format->flush != NULL)
        decoder->format->flush(&decoder->reader);
}

bool decoder_end_line(struct decoder *decoder, struct error *error)
{
    encoding_finish(&decoder->encoding);
    lines_flush(&decoder->lines);
    decoder_flush(decoder);
    return outcome(decoder, error);
}

bool decoder_finish(struct decoder *decoder, struct error *error)
{
    const uint64_t nul_run = decoder->lines.nul_run;

    if (!decoder_end_line(decoder, error))
        return false;
    decoder->had_hole |= nul_run > 0;
    if (decoder->document != NULL)
        decoder->failed = !decoder->document->finish(&decoder->reader, &decoder->error);
    else if (decoder->format == NULL)
        decoder_fail_without_header(decoder);
    else if (decoder->format->needs_majority && decoder->skipped > decoder->reader.frames &&
             decoder->reader.frames > 0)
        decoder_fail_for_minority(decoder);
    else if (decoder->reader.frames == 0 && decoder->skipped > 0)
        decoder_fail_without_frames(decoder);
    else if (decoder->reader.frames == 0)
        decoder_fail(decoder,
                     "no frames: it has a header and no rows; check that the game was running "
                     "while it was logged");
    return outcome(decoder, error);
}

enum decoder_progress decoder_progress(const struct decoder *decoder)
{
    if (decoder->reader.frames > 0)
        return DECODER_READING;
    if (decoder->format != NULL)
        return decoder->skipped >= DAMAGED_TO_DOUBT ? DECODER_DOUBTFUL : DECODER_READY;
    if (decoder->reader.clues.titles > 0 || decoder->skipped > 0)
        return DECODER_DOUBTFUL;
    if (decoder->lines.held_length > 0 || decoder->lines.nul_run > 0 || decoder->document != NULL)
        return DECODER_UNFINISHED;
    return decoder->has_text ? DECODER_PENDING : DECODER_EMPTY;
}

bool decoder_found_summary(const struct decoder *decoder)
{
    return decoder->format == NULL && decoder->suspicion != NULL &&
           decoder->suspicion->kind == REFUSAL_SUMMARY;
}

void decoder_free(struct decoder *decoder)
{
    if (decoder == NULL)
        return;
    if (decoder->document != NULL)
        decoder->document->release(&decoder->reader);
    lines_free(&decoder->lines);
    row_free(&decoder->row);
    free(decoder->reader.state);
    free(decoder->ending);
    free(decoder);
}
