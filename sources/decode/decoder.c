#include "sources/decode/decoder.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/metadata.h"
#include "core/run/log_name.h"
#include "os/clock.h"
#include "sources/decode/encoding.h"
#include "sources/decode/gzip.h"
#include "sources/decode/lines.h"
#include "sources/decode/scenes.h"
#include "sources/formats/formats.h"

#define PREAMBLE_MAX_BYTES (1 << 20)
#define LEADING_NULS_MAX (256 << 20)
/* On a pipe, a line that is too long is taken for endless once it passes either of these. */
#define ENDLESS_LINE_BYTES (1 << 30)
#define ENDLESS_LINE_NS (4 * NS_PER_S)
#define DAMAGED_TO_DOUBT 5
#define DAMAGED_BEFORE_ANY_FRAME_MAX 1000
#define NAME_SHOWN_SIZE 48
#define ROOM_FOR_THE_REST 24
#define BINARY "a binary file, not a frame-time log"

/* The line that most looks like a header, for a refusal to list. All zeros has seen none. */
struct seen_columns {
    int count;
    bool has_rows; /* a line with a number has followed it */
    char names[480];
};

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
    bool had_wide_line; /* one of more columns than are looked at */
    bool failed;
    char separator, decimal_separator;
    size_t preamble_bytes;
    const struct refusal *suspicion; /* what the input is, should no header follow */
    struct seen_columns seen;
    struct scene_column scenes;
    char *ending;
    char *title; /* the last line that was not understood, for a column that is given by number */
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

/* Add the columns to a refusal, with the options that would read one. */
static void list_columns(const struct seen_columns *seen, const struct column_choice *choice,
                         struct error *error)
{
    if (seen->count == 0 || (seen->count == 1 && !seen->has_rows))
        return;
    text_append(error->message, sizeof error->message, ". Its column%s %s",
                seen->count > 1 ? "s are" : " is", seen->names);
    if (choice->name == NULL)
        column_choice_advise(choice, "; if one has a row for each frame, ", true, error);
}

static void fail_on_suspicion(struct decoder *decoder)
{
    const struct refusal *refusal = decoder->suspicion;
    const bool advises =
        refusal->unit_advice != NULL && decoder->reader.choice.unit == COLUMN_UNSTATED;

    fail(decoder, "%s%s", refusal->message, advises ? refusal->unit_advice : "");
}

static void fail_without_header(struct decoder *decoder)
{
    const char *column = decoder->reader.choice.name;
    char name[NAME_SIZE];

    text_clean(name, sizeof name, span_of(column != NULL ? column : ""));
    if (column != NULL && column[strspn(column, "0123456789")] == '\0' && decoder->has_text)
        fail(decoder, "no such column: no row of numbers has a column %s; they are counted from 1",
             name);
    else if (column != NULL && decoder->has_text)
        fail(decoder, "no such column: no header has the \"%s\" that --column names", name);
    else if (decoder->suspicion != NULL)
        fail_on_suspicion(decoder);
    else if (decoder->had_wide_line)
        fail(decoder, "too many columns: a line has over 1,024; remove those that are not needed");
    else if (decoder->preamble_bytes > PREAMBLE_MAX_BYTES)
        fail(decoder, "too much text: there is no header with a frame-time column in the first "
                      "1 MiB; remove what stands above the header");
    else if (!decoder->has_text)
        fail(decoder, "%s",
             decoder->had_hole || decoder->lines.nul_run > 0 ? BINARY
                                                             : "empty: there is nothing in it");
    else if (decoder->had_hole)
        fail(decoder, "unrecognised: it is binary, or another program truncated it and the header "
                      "is lost; log each run to a file of its own");
    else if (decoder->reader.clues.titles == 0)
        fail(decoder, "no frames: it ends before its header");
    else
        fail(decoder, "unrecognised format: no line is a header with a frame-time column, such as "
                      "MsBetweenPresents; frametail-formats(5) lists what can be read");
    if (decoder->suspicion == NULL || !decoder->suspicion->is_summary)
        list_columns(&decoder->seen, &decoder->reader.choice, &decoder->error);
    if (decoder->suspicion == NULL && column == NULL && decoder->seen.count == 0 &&
        decoder->seen.has_rows)
        column_choice_advise(&decoder->reader.choice,
                             ". If it has no header, count its columns from 1 and ", true,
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

static void start(struct decoder *decoder, const struct log_format *format,
                  const struct header *header, char separator, bool implied)
{
    struct reader *reader = &decoder->reader;

    decoder_flush(decoder);
    end_rows(decoder);
    reader->separators = (struct separator_check){0};
    reader->samples = (struct sample_check){0};
    free_state(decoder);
    reader->state = memory_new(1, MAX(format->state_size, 1));
    reader->columns = header->count;
    reader->header_was_implied = implied;
    reader->is_first_row = true;
    reader->id = reader->source;
    text_format(reader->id.format, sizeof reader->id.format, "%s", format->name);
    header_map(header, format->column_names, format->column_name_count, reader->column_of);
    scene_column_start(&decoder->scenes, header);
    if (format->start != NULL)
        format->start(reader, header);
    stream_id_seal(&reader->id);
    decoder->format = format;
    decoder->separator = separator;
    decoder->decimal_separator = SEPARATOR_UNKNOWN;
    reader->clues.values_separator = '\0';
    if (!format->takes_column_choice && column_choice_is_given(&reader->choice))
        fail(decoder,
             "a %s log, which states its own units; leave out --unit and --cumulative, or give "
             "--column to read one column of it",
             reader->id.format);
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
        for (const struct log_format *const *format = log_formats; *format != NULL; format++) {
            if ((has_column && !(*format)->takes_column_choice) || (*format)->recognises == NULL ||
                !(*format)->recognises(&header))
                continue;
            if (decoder->row.count > ROW_MAX_CELLS)
                fail_at_line(decoder, "too many columns: the header has over 1,024 columns");
            start(decoder, *format, &header, *separator, false);
            return true;
        }
        if (decoder->suspicion == NULL && decoder->format == NULL && !has_column)
            decoder->suspicion = formats_refusal(line, &header, &decoder->reader.clues);
    }
    return false;
}

static bool has_number(const struct row *row)
{
    for (int column = 0; column < MIN(row->count, ROW_MAX_CELLS); column++)
        if (!isnan(number_parse(row_cell(row, column), SEPARATOR_UNKNOWN)))
            return true;
    return false;
}

/* Beside any other separator, a comma is a decimal one. */
static void split_without_header(struct row *row, struct span line)
{
    for (size_t i = strlen(SEPARATORS); i-- > 0;) {
        row_split(row, line, SEPARATORS[i]);
        if (row->count > 1)
            return;
    }
}

/* Start on a row that has the column with the chosen number. A title of as many cells is its
 * header. */
static bool start_by_place(struct decoder *decoder, struct span line)
{
    struct row *row = &decoder->row;
    struct header header = {.choice = &decoder->reader.choice, .row = row, .is_by_place = true};

    split_without_header(row, line);
    if (row->count <= column_choice_place(header.choice) || row->count > ROW_MAX_CELLS ||
        !has_number(row))
        return false;

    const int count = row->count;
    row_split(row, span_of(decoder->title != NULL ? decoder->title : ""), row->separator);
    if (row->count != count)
        row_split(row, span_of(""), row->separator);
    header_read(&header, row);

    const bool has_names = header.count > 0;
    header.count = count;
    start(decoder, &log_format_plain, &header, row->separator, !has_names);
    return true;
}

/* Start on the header that the line's shape implies, if it implies one. */
static bool imply_header(struct decoder *decoder, struct span line)
{
    struct header header = {.choice = &decoder->reader.choice};

    if (header.choice->name != NULL)
        return column_choice_place(header.choice) != NO_COLUMN && start_by_place(decoder, line);
    for (const char *separator = SEPARATORS; *separator != '\0'; separator++) {
        row_split(&decoder->row, line, *separator);
        decoder->row.decimal_separator = SEPARATOR_UNKNOWN;
        for (const struct log_format *const *format = log_formats; *format != NULL; format++) {
            const char *names = (*format)->imply_header != NULL
                                    ? (*format)->imply_header(&decoder->reader, &decoder->row)
                                    : NULL;
            if (names == NULL)
                continue;
            row_split(&decoder->row, span_of(names), ',');
            header_read(&header, &decoder->row);
            start(decoder, *format, &header, *separator, true);
            return true;
        }
    }
    return false;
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

static enum row_result read_row(struct decoder *decoder, struct span line)
{
    struct row *row = &decoder->row;
    struct reader *reader = &decoder->reader;

    /* In a single column a comma is a decimal separator, but not in a directive or at the line's
     * end. */
    const bool keeps_commas = reader->columns == 1 && decoder->separator == ',' &&
                              !span_ends_with(line, ",") && !span_starts_with(line, "#");

    row_split(row, line, keeps_commas ? ';' : decoder->separator);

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

static void split_widest(struct row *row, struct span line)
{
    char widest = SEPARATORS[0];
    int most = 0;

    for (const char *separator = SEPARATORS; *separator != '\0'; separator++) {
        row_split(row, line, *separator);
        if (row->count > most) {
            most = row->count;
            widest = *separator;
        }
    }
    row_split(row, line, widest);
}

static void see_columns(struct seen_columns *seen, struct span line, struct row *row)
{
    split_widest(row, line);
    const int count = MIN(row_filled(row), ROW_MAX_CELLS);

    if (has_number(row)) {
        seen->has_rows = true;
        return;
    }
    if (count < seen->count || (count == seen->count && seen->has_rows))
        return;
    *seen = (struct seen_columns){.count = count};
    for (int column = 0; column < count; column++) {
        char name[NAME_SHOWN_SIZE];

        if (strlen(seen->names) + sizeof name + ROOM_FOR_THE_REST > sizeof seen->names) {
            text_append(seen->names, sizeof seen->names, " and %d more", count - column);
            break;
        }
        row_text(row, column, name, sizeof name);
        text_append(seen->names, sizeof seen->names, "%s\"%s\"", column > 0 ? ", " : "", name);
    }
}

static bool has_digit(struct span line)
{
    for (size_t i = 0; i < line.length; i++)
        if (is_digit(line.text[i]))
            return true;
    return false;
}

/* A title with a figure in it, such as "capped at 60 FPS", describes the run and not the numbers.
 */
static bool names_other_unit(struct span line)
{
    static const char *const signs[] = {"fps", "framerate", "frame rate", "stamp", "elapsed"};
    const enum column_unit unit = column_unit_of(line);

    if (unit == COLUMN_MS || has_digit(line))
        return false;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (span_contains(line, signs[i]))
            return true;
    return unit != COLUMN_UNSTATED || span_equals_ignoring_case(span_trim(line), "frame");
}

static void read_title_unit(struct reader *reader, struct span line, struct row *row)
{
    struct clues *clues = &reader->clues;

    row_split(row, line, ',');
    if (!isnan(number_parse(span_trim(line), SEPARATOR_UNKNOWN)) ||
        !isnan(number_parse(row_cell(row, 0), SEPARATOR_UNKNOWN)))
        return;
    clues->names_two_columns = row_filled(row) == 2;
    clues->names_ms = column_unit_of(line) == COLUMN_MS;
    clues->names_other_unit = names_other_unit(line) && !column_choice_is_given(&reader->choice);
}

/* A line that is neither a known header nor a row may tell of the numbers under it. */
static void take_title(struct decoder *decoder, struct span line)
{
    if (column_choice_place(&decoder->reader.choice) != NO_COLUMN) {
        free(decoder->title);
        decoder->title = memory_new(line.length + 1, 1);
        memcpy(decoder->title, line.text, line.length);
    }
    if (!decoder->is_datagrams) {
        decoder->reader.clues.titles++;
        read_title_unit(&decoder->reader, line, &decoder->row);
        see_columns(&decoder->seen, line, &decoder->row);
    } else if (decoder->suspicion != NULL) {
        skip(decoder, decoder->suspicion->message);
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

/* What kind of binary file a line is part of; NULL if it is text. */
static const char *binary_kind_of(struct span line)
{
    static const char *const kinds[][2] = {
        {GZIP_SIGNATURE, "a binary file, compressed with gzip twice; pipe it through zcat"},
        {"ustar", "a binary file, a tar archive; unpack it"},
        {"\x28\xB5\x2F\xFD", "a binary file, compressed with zstd; pipe it through zstdcat"},
        {"PK\x03\x04",
         "a binary file, a ZIP archive or a workbook; unpack it, or save the sheet as CSV"},
    };
    size_t controls = 0;

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_starts_with(line, kinds[i][0]))
            return kinds[i][1];
    for (size_t i = 0; i < line.length; i++) {
        const unsigned char c = (unsigned char)line.text[i];
        controls += (c < ' ' && c != '\t' && c != '\f' && c != '\x1B') || c == 0x7F;
    }
    return controls > 0 ? BINARY : NULL;
}

static void take_line(void *context, enum line_kind kind, struct span line)
{
    struct decoder *decoder = context;

    if (decoder->failed)
        return;
    if (decoder->format == NULL && !decoder->is_datagrams) {
        const char *binary = binary_kind_of(line);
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
        decoder->suspicion = formats_refusal_of_name(reader->file_name);
    if (decoder->suspicion != NULL)
        fail_on_suspicion(decoder);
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
        fail(decoder, BINARY);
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
    return decoder->format == NULL && decoder->suspicion != NULL &&
           decoder->suspicion->is_summary && decoder->gzip.state != GZIP_FAILED;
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
    free(decoder->title);
    free(decoder->directive);
    free(decoder);
}
