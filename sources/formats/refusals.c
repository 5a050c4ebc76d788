#include "sources/formats/refusals.h"

#include <string.h>

#define IS_SUMMARY " summary, not frame data; use "
#define SUMMARY_OF(tool, instead) "a " tool IS_SUMMARY instead
#define OLD_MANGOHUD \
    "a log from MangoHud before 0.6, which has no frame times; update MangoHud and log again"

/* A header with both names is that kind of file. The first match wins. */
static const struct {
    const char *names[2];
    const char *refusal;
} impostors[] = {
    {{"1% Min FPS", "Average FPS"},
     SUMMARY_OF("MangoHud", "the log beside it, whose name lacks _summary")},
    {{"Log Name", "Avg FPS"},
     SUMMARY_OF("FrameView", "the FrameView_..._Log.csv file that it names")},
    {{"Total Frames", "Average FPS"},
     SUMMARY_OF("PresentMon", "the capture beside it, whose name lacks -stats")},
    {{"File", "Average FPS (Application)"},
     SUMMARY_OF("capture", "the OCAT-....csv file that it names")},
    {{"Frames", "Avg"}, SUMMARY_OF("Fraps", "the frametimes.csv file of the same run")},
    {{"Average FPS", "Average FPS"}, SUMMARY_OF("benchmark", "the log of single frames")},
    {{"Avg FPS", "Avg FPS"}, SUMMARY_OF("benchmark", "the log of single frames")},
    {{"MsBetweenAppPresents", "AppMissed"},
     "a VR compositor log; use the ordinary capture of the same run"},
    {{"frametime", "frametime"},
     "its frametime column could be in milliseconds or microseconds, and no other column tells; "
     "keep the logger's other columns, or name it frametime_ms"},
    {{"fps", "cpu_load"}, OLD_MANGOHUD},
    {{"fps", "fps"},
     "rates, not frame times, so no low can be had from it; log the time of every frame instead"},
};

bool refusal_is_summary(const char *refusal)
{
    return strstr(refusal, IS_SUMMARY) != NULL;
}

const char *refusal_for_text(struct span line, const struct header *header,
                             const struct clues *clues)
{
    if (span_contains(line, "Hardware monitoring log"))
        return "an MSI Afterburner log, whose rows are polls and not frames; capture with "
               "PresentMon or CapFrameX instead";
    if (span_starts_with(line, "fps="))
        return "gamescope statistics, which have no frame times; log with MangoHud (gamescope "
               "--mangoapp) instead";
    for (size_t i = 0; i < COUNT_OF(impostors); i++)
        if (header_has(header, impostors[i].names[0]) && header_has(header, impostors[i].names[1]))
            return impostors[i].refusal;
    return clues->from_mangohud && header->count == 4 && is_digit(line.text[0]) ? OLD_MANGOHUD
                                                                                : NULL;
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
