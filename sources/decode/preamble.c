#include "sources/decode/preamble.h"

#include <math.h>
#include <string.h>

#include "sources/formats/recording_write.h"

/* Without the quotes and spare separators that a spreadsheet puts around a line of one cell. */
static struct span bare(struct span line)
{
    if (span_starts_with(line, "\xEF\xBB\xBF"))
        line = (struct span){line.text + 3, line.length - 3};
    while (line.length > 0 && strchr(",;\t| \"", line.text[line.length - 1]) != NULL)
        line.length--;
    while (line.length > 0 && strchr(",;\t| \"", line.text[0]) != NULL)
        line = (struct span){line.text + 1, line.length - 1};
    return line;
}

/* CapFrameX writes "//Key=Value". */
static void read_comment(struct reader *reader, struct span comment)
{
    const char *equals = memchr(comment.text, '=', comment.length);

    if (equals == NULL)
        return;
    const struct span key = {comment.text, (size_t)(equals - comment.text)};
    const struct span text = {equals + 1, comment.length - key.length - 1};
    if (span_equals_ignoring_case(key, "GameName") ||
        span_equals_ignoring_case(key, "ProcessName")) {
        reader->clues.from_capframex = true;
        if (reader->source.process[0] == '\0' || span_ends_with(text, ".exe"))
            text_clean(reader->source.process, sizeof reader->source.process, text);
    }
    reader_note(reader, key, text);
}

/* MangoHud quotes nothing, and it is the GPU's name that has commas in it. */
static void read_system(struct preamble *preamble, struct reader *reader, struct span line,
                        struct row *row)
{
    static const char *const names[] = {"os",     "cpu",    "gpu",         "ram",
                                        "kernel", "driver", "cpuscheduler"};
    enum { GPU = 2, RAM = 3 };

    row_split(row, line, preamble->system_separator);
    preamble->system_separator = '\0';
    for (int ram = RAM; ram < MIN(row->count, RAM + 4) && row->count <= ROW_MAX_CELLS; ram++) {
        if (row_number(row, ram) > 1e5) {
            row_join(row, GPU, ram - RAM);
            break;
        }
    }
    for (int i = 0; i < (int)COUNT_OF(names); i++) {
        char size[32];
        text_format(size, sizeof size, "%.1f GiB", row_number(row, i) / (1 << 20));
        reader_note(reader, span_of(names[i]),
                    i == RAM && row_number(row, i) > 0 ? span_of(size) : row_cell(row, i));
    }
}

static bool is_system_header(struct preamble *preamble, struct span line, struct row *row)
{
    for (const char *separator = SEPARATORS; *separator != '\0'; separator++) {
        row_split(row, line, *separator);
        if (header_key(row_cell(row, 0)) == header_key(span_of("os")) &&
            span_equals_ignoring_case(span_trim(row_cell(row, 1)), "cpu")) {
            preamble->system_separator = *separator;
            return true;
        }
    }
    return false;
}

static enum row_result check_version(struct reader *reader, struct span line)
{
    size_t at = strlen(RECORDING_SIGNATURE);
    unsigned version = 0;

    while (at < line.length && !is_digit(line.text[at]))
        at++;
    for (; at < line.length && is_digit(line.text[at]) && version < 1000; at++)
        version = version * 10 + (unsigned)(line.text[at] - '0');
    if (version >= 1 && version <= RECORDING_VERSION)
        return ROW_TAKEN;
    reader_damaged(reader,
                   "a recording of format version %u, where this frametail reads up to %d; use a "
                   "newer frametail",
                   version, RECORDING_VERSION);
    return ROW_REFUSED;
}

enum row_result preamble_read(struct preamble *preamble, struct reader *reader, struct span line,
                              struct row *row)
{
    static const char *const ignored[] = {"#", "---", "```", "sep=", "[ETW Status]"};
    const struct span text = bare(line);

    if (text.length == 0)
        return ROW_TAKEN;
    if (preamble->system_separator != '\0') {
        read_system(preamble, reader, line, row);
        return ROW_TAKEN;
    }
    if (span_starts_with(text, RECORDING_SIGNATURE))
        return check_version(reader, text);
    if (span_starts_with(text, "//")) {
        read_comment(reader, (struct span){text.text + 2, text.length - 2});
        return ROW_TAKEN;
    }
    /* "#VALUE!" and "#N/A" are a spreadsheet's errors, and no comments. */
    for (size_t i = 0; i < COUNT_OF(ignored); i++)
        if (span_starts_with(text, ignored[i]) && !span_ends_with(text, "!") &&
            !span_equals_ignoring_case(text, "#N/A"))
            return ROW_TAKEN;
    if (text.length >= 2 && text.length < 40 && text.text[0] == 'v' && is_digit(text.text[1])) {
        if (text.length > 2)
            reader_note(reader, span_of("MangoHud"), text);
        return ROW_TAKEN;
    }
    if (!is_system_header(preamble, line, row))
        return ROW_DAMAGED;
    reader->clues.from_mangohud = true;
    return ROW_TAKEN;
}
