#include "sources/decode/reader.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "core/metadata.h"

enum row_result reader_damaged(struct reader *reader, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(reader->why.message, sizeof reader->why.message, format, arguments);
    va_end(arguments);
    return ROW_DAMAGED;
}

enum row_result reader_refuse(struct reader *reader, const char *cause)
{
    reader_damaged(reader, "%s", cause);
    return ROW_REFUSED;
}

enum row_result reader_bad_interval(struct reader *reader, struct span cell)
{
    char shown[32];

    text_clean(shown, sizeof shown, span_trim(cell));
    if (number_is_missing(cell))
        return reader_damaged(reader, "the frame time is missing");
    if (isnan(number_parse(cell, SEPARATOR_UNKNOWN)))
        return reader_damaged(reader, "the frame time \"%s\" is not a number", shown);
    return reader_damaged(reader,
                          "the frame time \"%s\" is not between a microsecond and an hour, or has "
                          "the wrong decimal mark",
                          shown);
}

bool reader_fits(struct reader *reader, const struct row *row)
{
    if (row->count == reader->columns ||
        (row->count > reader->columns && row_filled(row) <= reader->columns))
        return true;
    reader_damaged(reader, "%d field%s under a header of %d", row->count,
                   text_plural((uint64_t)row->count), reader->columns);
    return false;
}

void reader_count(struct reader *reader, const struct frame *frame)
{
    reader->frames++;
    if (reader->samples.rows_left > 0)
        sample_check_frame(&reader->samples, reader->id.key, frame);
}

enum row_result reader_emit(struct reader *reader, const struct frame *frame)
{
    reader_count(reader, frame);
    sink_frame(&reader->sink, &reader->id, frame);
    return ROW_TAKEN;
}

void reader_skip(struct reader *reader, uint64_t line, const char *why)
{
    sink_event(&reader->sink,
               (struct log_event){.kind = EVENT_SKIPPED, .text = why, .line = line, .count = 1});
}

void reader_note_as(struct reader *reader, const char *key, struct span text)
{
    char clean[NOTE_TEXT_SIZE];

    if (number_is_missing(text))
        return;
    text_clean(clean, sizeof clean, span_trim(text));
    sink_event(&reader->sink,
               (struct log_event){
                   .kind = EVENT_NOTE, .key = key, .text = clean, .origin = reader->source.origin});
}

void reader_note(struct reader *reader, struct span key, struct span text)
{
    static const char *const names[][2] = {
        {"GameName", "Game"},
        {"CPU", "CPU"},
        {"Processor", "CPU"},
        {"GPU", "GPU"},
        {"RAM", "RAM"},
        {"System RAM", "RAM"},
        {"Motherboard", "Motherboard"},
        {"OS", "OS"},
        {"Kernel", "Kernel"},
        {"Driver", "Driver"},
        {"Driver Package", "Driver"},
        {"GPUDriverVersion", "Driver"},
        {"Base Driver Version", "Base driver"},
        {"cpuscheduler", "CPU governor"},
        {"Resolution", "Resolution"},
        {"ResolutionInfo", "Resolution"},
        {"ApiInfo", "API"},
        {"HAGS", "GPU scheduling"},
        {"ResizableBar", "Resizable BAR"},
        {"WinGameMode", "Game mode"},
        {"MangoHud", "MangoHud"},
        {"CreationDate", "Date"},
        {"Comment", "Comment"},
    };
    const uint64_t wanted = header_key(key);

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (header_key(span_of(names[i][0])) == wanted)
            reader_note_as(reader, names[i][1], text);
}
