#include "sources/decode/refusals.h"

#define SUMMARY_OF(tool, instead)                                                              \
    {                                                                                          \
        .kind = REFUSAL_SUMMARY, .message = "a " tool " summary, not frame data; use " instead \
    }
#define OTHER_DATA(text)                              \
    {                                                 \
        .kind = REFUSAL_OTHER_DATA, .message = (text) \
    }
#define OLD_MANGOHUD \
    "a log from MangoHud before 0.6, which has no frame times; update MangoHud and log again"

/* A header with both names is that kind of file. The first match wins. */
static const struct {
    const char *names[2];
    struct refusal refusal;
} refused_headers[] = {
    {.names = {"1% Min FPS", "Average FPS"},
     .refusal = SUMMARY_OF("MangoHud", "the log beside it, whose name lacks _summary")},
    {.names = {"Log Name", "Avg FPS"},
     .refusal = SUMMARY_OF("FrameView", "the FrameView_..._Log.csv file that it names")},
    {.names = {"Total Frames", "Average FPS"},
     .refusal = SUMMARY_OF("PresentMon", "the capture beside it, whose name lacks -stats")},
    {.names = {"File", "Average FPS (Application)"},
     .refusal = SUMMARY_OF("capture", "the OCAT-....csv file that it names")},
    {.names = {"Frames", "Avg"},
     .refusal = SUMMARY_OF("Fraps", "the frametimes.csv file of the same run")},
    {.names = {"Average FPS", "Average FPS"},
     .refusal = SUMMARY_OF("benchmark", "the log of single frames")},
    {.names = {"Avg FPS", "Avg FPS"},
     .refusal = SUMMARY_OF("benchmark", "the log of single frames")},
    {.names = {"MsBetweenAppPresents", "AppMissed"},
     .refusal = OTHER_DATA("a VR compositor log; use the ordinary capture of the same run")},
    {.names = {"frametime", "frametime"},
     .refusal = OTHER_DATA("its frametime column could be in milliseconds or microseconds, and no "
                           "other column tells; keep the logger's other columns, or give "
                           "--unit")},
    {.names = {"fps", "cpu_load"}, .refusal = OTHER_DATA(OLD_MANGOHUD)},
};

const struct refusal *refusal_for_text(struct span line, const struct header *header,
                                       const struct clues *clues)
{
    static const struct refusal afterburner =
        OTHER_DATA("an MSI Afterburner log, whose rows are polls and not frames; capture with "
                   "PresentMon or CapFrameX instead");
    static const struct refusal gamescope =
        OTHER_DATA("gamescope statistics, which have no frame times; log with MangoHud (gamescope "
                   "--mangoapp) instead");
    static const struct refusal rates = OTHER_DATA(
        "a list of rates, not frame times, so no low can be had from it; log the time of "
        "every frame instead, or give --unit fps if each row is one frame's rate");
    static const struct refusal old_mangohud = OTHER_DATA(OLD_MANGOHUD);

    if (span_contains(line, "Hardware monitoring log"))
        return &afterburner;
    if (span_starts_with(line, "fps="))
        return &gamescope;
    for (size_t i = 0; i < COUNT_OF(refused_headers); i++)
        if (header_has(header, refused_headers[i].names[0]) &&
            header_has(header, refused_headers[i].names[1]))
            return &refused_headers[i].refusal;
    if (clues->from_mangohud && header->count == 4 && is_digit(line.text[0]))
        return &old_mangohud;
    for (int column = 0; column < header->count; column++)
        if (column_unit_of(row_cell(header->row, column)) == COLUMN_FPS)
            return &rates;
    return NULL;
}

const char *refusal_for_binary(struct span line)
{
    static const char *const kinds[][2] = {
        {"\x1F\x8B", "a binary file, compressed with gzip; pipe it through zcat"},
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
    return controls > 0 ? REFUSAL_BINARY : NULL;
}
