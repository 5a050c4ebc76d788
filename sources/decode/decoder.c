#include "sources/decode/decoder.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/metadata.h"
#include "core/run/log_name.h"
#include "os/clock.h"
#include "sources/decode/encoding.h"
#include "sources/decode/gzip.h"
#include "sources/decode/header_search.h"
#include "sources/decode/lines.h"
#include "sources/decode/refusal.h"
#include "sources/decode/scenes.h"
#include "sources/formats/formats.h"

#define PREAMBLE_MAX_BYTES (1 << 20)
#define LEADING_NULS_MAX (256 << 20)
/* On a pipe, a line that is too long is taken for endless once it passes either of these. */
#define ENDLESS_LINE_BYTES (1 << 30)
#define ENDLESS_LINE_NS (4 * NS_PER_S)
#define DAMAGED_TO_DOUBT 5
#define DAMAGED_BEFORE_ANY_FRAME_MAX 1000

struct decoder {
    struct gzip gzip;
    struct encoding encoding;
    struct lines lines;
    struct reader reader;
    const struct log_format *format;   /* NULL until a header is found */
    const struct log_format *document; /* instead, when the input is one document */
    bool is_datagrams;
    bool may_be_endless;
    uint64_t unended_bytes; /* fed since the piece in which a line last ended */
    int64_t too_long_ns;    /* since when those have been too many; else 0 */
    bool has_text;
    bool had_hole;
    bool failed;
    char separator, decimal_separator;
    size_t preamble_bytes;
    struct header_search search;
    struct scene_column scenes;
    char *ending;
    char *directive; /* the text of the latest one that was a quoted cell */
    uint64_t skipped;
    struct error first_skip;
    struct error error;
    struct row row;
};

PRINTF_LIKE(2, 3) static void fail(struct decoder *decoder, const char *format, ...)
{
    va_list arguments;

    decoder->failed = true;
    va_start(arguments, format);
    vsnprintf(decoder->error.message, sizeof decoder->error.message, format, arguments);
    va_end(arguments);
}

static void fail_at_line(struct decoder *decoder, const char *cause)
{
    fail(decoder, "line %" PRIu64 ": %s", decoder->lines.ended + 1, cause);
}

static void fail_without_frames(struct decoder *decoder)
{
    fail(decoder, "no usable row among %" PRIu64 "; %s", decoder->skipped,
         decoder->first_skip.message);
}

static void fail_without_header(struct decoder *decoder)
{
    decoder->failed = true;
    refusal_without_header(
        &decoder->search, &decoder->reader,
        (struct input_signs){.has_text = decoder->has_text,
                             .had_hole = decoder->had_hole,
                             .ends_in_nuls = decoder->lines.nul_run > 0,
                             .is_too_long = decoder->preamble_bytes > PREAMBLE_MAX_BYTES},
        &decoder->error);
}

SELDOM_CALLED static void skip(struct decoder *decoder, const char *cause)
{
    const uint64_t line = decoder->lines.ended + 1;

    if (decoder->skipped++ == 0)
        error_set(&decoder->first_skip, "line %" PRIu64 ": %s", line, cause);
    reader_skip(&decoder->reader, line, cause);
    if (decoder->reader.frames == 0 && decoder->skipped == DAMAGED_BEFORE_ANY_FRAME_MAX &&
        !decoder->is_datagrams)
        fail_without_frames(decoder);
}

/* No more rows will come under the present header. */
static void end_rows(struct decoder *decoder)
{
    if (decoder->format != NULL && decoder->format->end != NULL)
        decoder->format->end(&decoder->reader);
    if (!decoder->failed)
        decoder->failed = !sample_check_end(&decoder->reader.samples, &decoder->error);
}

static void free_state(struct decoder *decoder)
{
    const struct log_format *format = decoder->format != NULL ? decoder->format : decoder->document;

    if (format != NULL && format->release != NULL)
        format->release(&decoder->reader);
    free(decoder->reader.state);
}

static void start(struct decoder *decoder, const struct found_header *found)
{
    const struct log_format *format = found->format;
    const struct header *header = &found->header;
    struct reader *reader = &decoder->reader;

    decoder_flush(decoder);
    end_rows(decoder);
    reader->separators = (struct separator_check){0};
    reader->samples = (struct sample_check){0};
    free_state(decoder);
    reader->state = memory_new(1, MAX(format->state_size, 1));
    reader->columns = header->count;
    reader->used_columns = 0;
    reader->header_was_implied = found->is_implied;
    reader->is_first_row = true;
    reader->id = reader->source;
    text_format(reader->id.format, sizeof reader->id.format, "%s", format->name);
    header_map(header, format->column_names, format->column_name_count, reader->column_of);
    scene_column_start(&decoder->scenes, header);
    if (format->start != NULL)
        format->start(reader, header);
    stream_id_seal(&reader->id);
    decoder->format = format;
    decoder->separator = found->separator;
    decoder->decimal_separator = SEPARATOR_UNKNOWN;
    reader->clues.values_separator = '\0';
    if (!format->takes_column_choice && column_choice_is_given(&reader->choice))
        fail(decoder,
             "a %s log, which states its own units; leave out --unit and --cumulative, or give "
             "--column to read one column of it",
             reader->id.format);
}

/* Start on the line if it is a header. */
static bool take_header(struct decoder *decoder, struct span line)
{
    struct found_header found;

    if (!header_search_recognise(&decoder->search, &decoder->reader, line, &found))
        return false;
    if (decoder->row.count > ROW_MAX_CELLS)
        fail_at_line(decoder, "too many columns: the header has over 1,024 columns");
    start(decoder, &found);
    return true;
}

/* Start on the header that the line's shape implies, if it implies one. */
static bool imply_header(struct decoder *decoder, struct span line)
{
    struct found_header found;

    if (!header_search_imply(&decoder->search, &decoder->reader, line, &found))
        return false;
    start(decoder, &found);
    return true;
}

/* The first row that proves a decimal separator settles it. A comma outweighs points, which can
 * still be read then. False if the row cannot be trusted. */
SELDOM_CALLED static bool learn_decimal_separator(struct decoder *decoder)
{
    const struct row *row = &decoder->row;
    bool grouped = false;

    for (int column = 0; column < MIN(row->count, ROW_MAX_CELLS); column++) {
        const char proven = number_proven_separator(row_cell(row, column));

        if (proven != SEPARATOR_UNKNOWN && decoder->decimal_separator != ',')
            decoder->decimal_separator = proven;
        grouped |= number_is_grouped(row_cell(row, column));
    }
    return decoder->decimal_separator != SEPARATOR_UNKNOWN || !grouped;
}

/* A row that the format holds back belongs before it. */
SELDOM_CALLED static void declare(struct decoder *decoder, enum log_event_kind kind,
                                  const char *name)
{
    const struct reader *reader = &decoder->reader;

    decoder_flush(decoder);
    sink_event(&reader->sink,
               (struct log_event){
                   .kind = kind,
                   .key = name,
                   .text = "",
                   .origin = (decoder->format != NULL ? &reader->id : &reader->source)->origin});
}

/* A tool that changes the separator may leave a directive's commas, or make one cell of it. */
SELDOM_CALLED static void split_directive(struct decoder *decoder, struct span line)
{
    struct row *row = &decoder->row;
    const struct span first = row_cell(row, 0);

    if (row->separator == ',' || memchr(first.text, ',', first.length) == NULL)
        return;
    if (span_starts_with(line, "\"")) {
        free(decoder->directive);
        decoder->directive = memory_copy(first.text, first.length, 1);
        line = (struct span){decoder->directive, first.length};
    }
    while (line.text[line.length - 1] == row->separator)
        line.length--;
    row_split(row, line, ',');
}

/* Two thirds of FrameView's cells come after the last that is read. */
static void split_row(struct decoder *decoder, struct span line, char separator)
{
    const struct reader *reader = &decoder->reader;
    struct row *row = &decoder->row;
    const bool needs_all = reader->used_columns == 0 || reader->samples.rows_left > 0 ||
                           (separator != ',' && decoder->decimal_separator == SEPARATOR_UNKNOWN);

    row_split_start(row, line, separator,
                    needs_all ? ROW_MAX_CELLS
                              : MAX(reader->used_columns, decoder->scenes.column + 1));
    if (row->placed < row->count && row->count != reader->columns)
        row_split(row, line, separator);
}

static enum row_result read_row(struct decoder *decoder, struct span line)
{
    struct row *row = &decoder->row;
    struct reader *reader = &decoder->reader;

    /* In a single column a comma is a decimal separator, but not in a directive or at the line's
     * end. */
    const bool keeps_commas = reader->columns == 1 && decoder->separator == ',' &&
                              !span_ends_with(line, ",") && !span_starts_with(line, "#");

    split_row(decoder, line, keeps_commas ? ';' : decoder->separator);

    /* Its texts and versions say nothing of how the rows write their numbers. */
    const bool is_directive = span_starts_with(row_cell(row, 0), "#");
    if (is_directive && decoder->format->has_directives)
        split_directive(decoder, line);
    if (row->count > ROW_MAX_CELLS)
        return reader_damaged(reader, "over 1,024 fields");
    const bool has_no_commas = row->separator == ',' && !row->has_quotes;
    if (decoder->decimal_separator == SEPARATOR_UNKNOWN && !has_no_commas && !is_directive &&
        !learn_decimal_separator(decoder))
        return reader_damaged(reader,
                              "ambiguous numbers: a spreadsheet seems to have turned decimal marks "
                              "into thousands separators; use the original log");
    row->decimal_separator = decoder->decimal_separator;
    if (has_no_commas && (is_directive || decoder->decimal_separator == SEPARATOR_UNKNOWN))
        row->decimal_separator = '.';

    if (row->count >= reader->columns && !is_directive &&
        !separator_check_row(&reader->separators, row, &reader->why))
        return ROW_REFUSED;
    if (decoder->scenes.column != NO_COLUMN && row->count >= reader->columns &&
        scene_column_read(&decoder->scenes, row))
        declare(decoder, EVENT_SCENE, decoder->scenes.name);
    reader->line = decoder->lines.ended + 1;
    const enum row_result result = decoder->format->read(reader, row);
    if (result != ROW_TAKEN)
        return result;
    reader->is_first_row = reader->follows_hole = false;
    if (reader->samples.rows_left > 0 && !sample_check_row(&reader->samples, row, &reader->why))
        return ROW_REFUSED;
    return ROW_TAKEN;
}

/* A line that is neither a known header nor a row may tell of the numbers under it. */
static void take_title(struct decoder *decoder, struct span line)
{
    header_search_keep_title(&decoder->search, &decoder->reader, line);
    if (!decoder->is_datagrams) {
        header_search_read_title(&decoder->search, &decoder->reader, line);
    } else if (decoder->search.suspicion != NULL) {
        skip(decoder, decoder->search.suspicion->message);
    } else if (decoder->reader.choice.name != NULL) {
        skip(decoder, "no header with the column that --column names has arrived from this sender");
    } else {
        skip(decoder, "not a frame time, and no header has arrived from this sender");
    }
}

/* A line that is no row: a header, a comment, or damage. */
SELDOM_CALLED static void take_other_line(struct decoder *decoder, struct span line)
{
    char name[SECTION_NAME_SIZE];

    if (scene_read_mark(formats_bare(line), name)) {
        /* A mark without a name keeps the section's, as the key's must. This line ends it. */
        if (name[0] == '\0')
            declare(decoder, EVENT_SCENE, name);
        declare(decoder, EVENT_MARK, name);
        return;
    }
    /* "# fps" is how NumPy writes a header. */
    if (decoder->format == NULL && span_starts_with(line, "#") &&
        header_key(line) == header_key(span_of("#fps")))
        line = span_of("fps");
    if (!span_starts_with(line, "//") && !span_starts_with(line, "#") && take_header(decoder, line))
        return;
    enum row_result result = formats_read_preamble(&decoder->reader, line, &decoder->row);
    /* The end of a row that was cut would pass for a log of bare frame times. */
    if (result == ROW_DAMAGED && decoder->format == NULL && decoder->reader.follows_hole &&
        !line_has_other_separator(line, '\0')) {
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
        fail_at_line(decoder, decoder->reader.why.message);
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

CALLED_EACH_FRAME static void take_line(void *context, enum line_kind kind, struct span line)
{
    struct decoder *decoder = context;

    if (decoder->failed)
        return;
    if (decoder->format == NULL && !decoder->is_datagrams) {
        const char *binary = refusal_of_binary(line);
        decoder->preamble_bytes += line.length + 1;
        if (binary != NULL)
            fail(decoder, "%s", binary);
        else if (kind == LINE_TOO_LONG)
            fail_at_line(decoder,
                         "too many columns or too much text: the line is longer than 64 KiB");
        else if (decoder->preamble_bytes > PREAMBLE_MAX_BYTES)
            fail_without_header(decoder);
        if (decoder->failed)
            return;
    }
    if (kind == LINE_HOLE) {
        take_hole(decoder, line);
    } else if (kind == LINE_TOO_LONG) {
        skip(decoder, "longer than 64 KiB");
    } else if (line.length > 0) {
        const bool may_be_row =
            decoder->format != NULL && decoder->reader.clues.values_separator == '\0';
        const enum row_result result = may_be_row ? read_row(decoder, line) : ROW_DAMAGED;
        if (result == ROW_REFUSED)
            fail_at_line(decoder, decoder->reader.why.message);
        else if (result == ROW_DAMAGED)
            take_other_line(decoder, line);
    }
}

/* Start on the document format that opens with this character, if there is one. */
static void start_document(struct decoder *decoder, char opening)
{
    for (const struct log_format *const *format = log_formats; *format != NULL; format++) {
        if ((*format)->opening != opening)
            continue;
        decoder->document = *format;
        decoder->reader.state = memory_new(1, (*format)->state_size);
        if (column_choice_is_given(&decoder->reader.choice))
            fail(decoder,
                 "JSON, to which --column, --unit and --cumulative do not apply; leave them out");
        return;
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

static void take_unpacked(void *context, struct span bytes)
{
    struct decoder *decoder = context;

    if (!decoder->failed)
        encoding_feed(&decoder->encoding, bytes);
}

static void take_file_name(struct decoder *decoder, const char *path)
{
    struct reader *reader = &decoder->reader;

    text_clean(reader->file_name, NAME_SIZE, log_name_unpacked(text_base_name(path)));
    if (reader->choice.name == NULL)
        decoder->search.suspicion = formats_refusal_of_name(reader->file_name);
    decoder->failed = decoder->search.suspicion != NULL;
    if (decoder->failed)
        refusal_explain(decoder->search.suspicion, &reader->choice, &decoder->error);
}

struct decoder *decoder_new(struct sink sink, struct decoder_options options)
{
    struct decoder *decoder = memory_new(1, sizeof *decoder);
    struct stream_id *source = &decoder->reader.source;

    decoder->gzip = (struct gzip){.deliver = take_unpacked,
                                  .context = decoder,
                                  .state = options.is_datagrams ? GZIP_ABSENT : GZIP_UNDECIDED};
    decoder->encoding = (struct encoding){.deliver = take_text, .context = decoder};
    decoder->lines = (struct lines){.deliver = take_line, .context = decoder};
    decoder->search.row = &decoder->row;
    decoder->reader.sink = sink;
    decoder->is_datagrams = options.is_datagrams;
    decoder->reader.choice = options.column;
    if (options.path != NULL)
        take_file_name(decoder, options.path);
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
    decoder->ending = memory_copy(bytes.text, bytes.length, 1);
    decoder->reader.ending = (struct span){decoder->ending, bytes.length};
}

bool decoder_reads_ending(const struct decoder *decoder)
{
    return decoder->format != NULL && decoder->format->reads_ending;
}

static bool outcome(const struct decoder *decoder, struct error *error)
{
    if (decoder->failed)
        *error = decoder->error;
    return !decoder->failed;
}

void decoder_refuse_endless_lines(struct decoder *decoder)
{
    decoder->may_be_endless = true;
}

static void check_line_ends(struct decoder *decoder, bool has_ended, uint64_t fed_bytes)
{
    /* A document has a limit of its own, until it is whole. */
    const bool is_exempt = has_ended || (decoder->document != NULL && decoder->reader.frames == 0);

    decoder->unended_bytes = is_exempt ? 0 : decoder->unended_bytes + fed_bytes;
    if (decoder->unended_bytes <= LINE_MAX_BYTES)
        decoder->too_long_ns = 0;
    else if (decoder->too_long_ns == 0)
        decoder->too_long_ns = clock_now_ns();
    else if (decoder->unended_bytes > ENDLESS_LINE_BYTES ||
             clock_now_ns() - decoder->too_long_ns > ENDLESS_LINE_NS)
        fail_at_line(decoder,
                     "an endless line: it is longer than 64 KiB, and goes on; write a line "
                     "end after each row");
}

bool decoder_feed(struct decoder *decoder, struct span bytes, struct error *error)
{
    const uint64_t ended_before = decoder->lines.ended;
    const uint64_t bytes_before = decoder->gzip.delivered_bytes;

    gzip_feed(&decoder->gzip, bytes);
    if (decoder->may_be_endless && !decoder->failed)
        check_line_ends(decoder, decoder->lines.ended != ended_before,
                        decoder->gzip.delivered_bytes - bytes_before);
    if (decoder->encoding.failure != NULL)
        fail(decoder, "%s", decoder->encoding.failure);
    if (!decoder->has_text && decoder->lines.nul_run > LEADING_NULS_MAX)
        fail(decoder, REFUSAL_BINARY);
    if (decoder->gzip.state == GZIP_FAILED)
        fail(decoder, "%s", decoder->gzip.failure);
    return outcome(decoder, error);
}

bool decoder_awaits_checksum(const struct decoder *decoder)
{
    return decoder->gzip.state == GZIP_IN_MEMBER && !decoder->may_be_endless;
}

uint64_t decoder_unpacked_bytes(const struct decoder *decoder)
{
    return decoder->gzip.delivered_bytes;
}

void decoder_flush(struct decoder *decoder)
{
    if (decoder != NULL && decoder->format != NULL && decoder->format->flush != NULL)
        decoder->format->flush(&decoder->reader);
}

bool decoder_end_line(struct decoder *decoder, struct error *error)
{
    gzip_finish(&decoder->gzip);
    encoding_finish(&decoder->encoding);
    /* What is left of a number would pass for a frame. */
    if (decoder->gzip.state == GZIP_IN_MEMBER && lines_drop_held(&decoder->lines) &&
        decoder->reader.frames > 0)
        skip(decoder, GZIP_CUT_SHORT);
    lines_flush(&decoder->lines);
    decoder_flush(decoder);
    return outcome(decoder, error);
}

void decoder_check_closed(const struct decoder *decoder)
{
    const char *doubt = NULL;

    if (decoder == NULL)
        return;
    if (decoder->gzip.state == GZIP_IN_MEMBER)
        doubt = "the log is unfinished: " GZIP_CUT_SHORT;
    else if (decoder->reader.open_parts > 0)
        doubt = "the recording is unfinished: it was never closed, or was cut short";
    if (doubt != NULL)
        sink_event(&decoder->reader.sink,
                   doubt_event(DOUBT_UNFINISHED, doubt, decoder->reader.source.origin));
}

bool decoder_check_rows(struct decoder *decoder, struct error *error)
{
    return decoder == NULL || decoder->failed || sample_check_end(&decoder->reader.samples, error);
}

bool decoder_finish(struct decoder *decoder, struct error *error)
{
    const uint64_t nul_run = decoder->lines.nul_run;

    if (!decoder_end_line(decoder, error))
        return false;
    end_rows(decoder);
    if (decoder->failed)
        return outcome(decoder, error);
    decoder->had_hole |= nul_run > 0;
    decoder_check_closed(decoder);
    if (decoder->gzip.state == GZIP_IN_MEMBER && decoder->reader.frames == 0)
        fail(decoder, "no frames: " GZIP_CUT_SHORT "; copy or compress the log again");
    else if (decoder->document != NULL)
        decoder->failed = !decoder->document->finish(&decoder->reader, &decoder->error);
    else if (decoder->format == NULL)
        fail_without_header(decoder);
    else if (decoder->format->needs_majority && decoder->skipped > decoder->reader.frames &&
             decoder->reader.frames > 0)
        fail(decoder, "unrecognised format: %smost of its lines are not frame times; %s",
             decoder->reader.header_was_implied ? "it has no header, and " : "",
             decoder->first_skip.message);
    else if (decoder->reader.frames == 0 && decoder->skipped > 0)
        fail_without_frames(decoder);
    else if (decoder->reader.frames == 0)
        fail(decoder, "no frames: it has a header and no rows; check that the game was running "
                      "while it was logged");
    return outcome(decoder, error);
}

enum decoder_progress decoder_progress(const struct decoder *decoder)
{
    if (decoder == NULL)
        return DECODER_EMPTY;
    if (decoder->reader.frames > 0)
        return DECODER_READING;
    if (decoder->format != NULL)
        return decoder->skipped >= DAMAGED_TO_DOUBT ? DECODER_DOUBTFUL : DECODER_READY;
    if (decoder->reader.clues.titles > 0 || decoder->skipped > 0)
        return DECODER_DOUBTFUL;
    if (decoder->lines.held_length > 0 || decoder->lines.nul_run > 0 || decoder->document != NULL ||
        decoder->gzip.state == GZIP_IN_MEMBER)
        return DECODER_UNFINISHED;
    return decoder->has_text ? DECODER_PENDING : DECODER_EMPTY;
}

bool decoder_found_summary(const struct decoder *decoder)
{
    return decoder->format == NULL && decoder->search.suspicion != NULL &&
           decoder->search.suspicion->is_summary && decoder->gzip.state != GZIP_FAILED;
}

void decoder_free(struct decoder *decoder)
{
    if (decoder == NULL)
        return;
    free_state(decoder);
    gzip_free(&decoder->gzip);
    lines_free(&decoder->lines);
    row_free(&decoder->row);
    free(decoder->ending);
    header_search_free(&decoder->search);
    free(decoder->directive);
    free(decoder);
}
