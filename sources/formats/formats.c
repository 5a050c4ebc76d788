#include "sources/formats/formats.h"

#include "core/run/log_name.h"

const struct log_format *const log_formats[] = {
    &log_format_recording,
    &log_format_layer,
    &log_format_unreal,
    &log_format_mangohud,
    &log_format_presentmon,
    &log_format_mesa,
    &log_format_fraps,
    &log_format_adrenalin,
    &log_format_plain,
    &log_format_capframex,
    NULL,
};

struct span formats_bare(struct span line)
{
    if (span_starts_with(line, "\xEF\xBB\xBF"))
        line = span_after(line, 3);
    while (line.length > 0 && strchr(",;\t| \"", line.text[line.length - 1]) != NULL)
        line.length--;
    while (line.length > 0 && strchr(",;\t| \"", line.text[0]) != NULL)
        line = span_after(line, 1);
    return line;
}

enum row_result formats_read_signature(struct reader *reader, struct span text,
                                       const char *signature, const char *what, unsigned newest)
{
    size_t at = strlen(signature);
    unsigned version = 0;

    if (!span_starts_with(text, signature))
        return ROW_DAMAGED;
    while (at < text.length && !is_digit(text.text[at]))
        at++;
    for (; at < text.length && is_digit(text.text[at]) && version < 1000; at++)
        version = version * 10 + (unsigned)(text.text[at] - '0');
    if (version >= 1 && version <= newest)
        return ROW_TAKEN;
    reader_damaged(reader,
                   "%s of format version %u, where this frametail reads up to %u; use a newer "
                   "frametail",
                   what, version, newest);
    return ROW_REFUSED;
}

enum row_result formats_read_preamble(struct reader *reader, struct span line, struct row *row)
{
    static const char *const ignored[] = {"#", "---", "```", "sep=", "[ETW Status]"};
    const struct span text = formats_bare(line);

    if (text.length == 0)
        return ROW_TAKEN;
    for (const struct log_format *const *format = log_formats; *format != NULL; format++) {
        if ((*format)->read_preamble == NULL)
            continue;

        const enum row_result result = (*format)->read_preamble(reader, text, line, row);
        if (result != ROW_DAMAGED)
            return result;
    }
    /* "#VALUE!" and "#N/A" are a spreadsheet's errors, and no comments. */
    for (size_t i = 0; i < COUNT_OF(ignored); i++)
        if (span_starts_with(text, ignored[i]) && !span_ends_with(text, "!") &&
            !span_equals_ignoring_case(text, "#N/A"))
            return ROW_TAKEN;
    return ROW_DAMAGED;
}

#define SUMMARY_OF(tool, instead) \
    .is_summary = true, .message = "a " tool " summary, not frame data; use " instead
#define OLD_MANGOHUD \
    "a log from MangoHud before 0.6, which has no frame times; update MangoHud and log again"
#define ADRENALIN_POLLS                                                                      \
    .is_summary = true,                                                                      \
    .message =                                                                               \
        "an AMD Adrenalin log whose rows are polls and not frames; use the .FrameTime file " \
        "of the same run"

/* A header with both names is that kind of file. The first match wins. */
static const struct {
    const char *names[2];
    struct refusal refusal;
} refused_headers[] = {
    {.names = {"1% Min FPS", "Average FPS"},
     .refusal = {SUMMARY_OF("MangoHud", "the log beside it, whose name lacks _summary")}},
    {.names = {"Log Name", "Avg FPS"},
     .refusal = {SUMMARY_OF("FrameView", "the FrameView_..._Log.csv file that it names")}},
    {.names = {"Total Frames", "Average FPS"},
     .refusal = {SUMMARY_OF("PresentMon", "the capture beside it, whose name lacks -stats")}},
    {.names = {"File", "Average FPS (Application)"},
     .refusal = {SUMMARY_OF("capture", "the OCAT-....csv file that it names")}},
    {.names = {"Frames", "Avg"},
     .refusal = {SUMMARY_OF("Fraps", "the frametimes.csv file of the same run")}},
    {.names = {"TIME STAMP", "MICRO STUTTER"}, .refusal = {ADRENALIN_POLLS}},
    {.names = {"TIME STAMP", "AVG FRAME TIME"}, .refusal = {ADRENALIN_POLLS}},
    {.names = {"TIME STAMP", "GPU SCLK"}, .refusal = {ADRENALIN_POLLS}},
    {.names = {"Average FPS", "Average FPS"},
     .refusal = {SUMMARY_OF("benchmark", "the log of single frames")}},
    {.names = {"Avg FPS", "Avg FPS"},
     .refusal = {SUMMARY_OF("benchmark", "the log of single frames")}},
    {.names = {"MsBetweenAppPresents", "AppMissed"},
     .refusal = {.message = "a VR compositor log; use the ordinary capture of the same run"}},
    {.names = {"frametime", "frametime"},
     .refusal = {.message = "its frametime column could be in milliseconds or microseconds, and no "
                            "other column tells; keep the logger's other columns",
                 .unit_advice = ", or give --unit"}},
    {.names = {"fps", "cpu_load"}, .refusal = {.message = OLD_MANGOHUD}},
};

const struct refusal *formats_refusal_of_name(const char *name)
{
    static const struct refusal adrenalin = {ADRENALIN_POLLS};

    return log_name_is_adrenalin_polls(name) ? &adrenalin : NULL;
}

const struct refusal *formats_refusal_of_header(const struct header *header)
{
    for (size_t i = 0; i < COUNT_OF(refused_headers); i++)
        if (header_has(header, refused_headers[i].names[0]) &&
            header_has(header, refused_headers[i].names[1]))
            return &refused_headers[i].refusal;
    return NULL;
}

const struct refusal *formats_refusal(struct span line, const struct header *header,
                                      const struct clues *clues)
{
    static const struct refusal afterburner = {
        .message = "an MSI Afterburner log, whose rows are polls and not frames; capture with "
                   "PresentMon or CapFrameX instead"};
    static const struct refusal gamescope = {
        .message = "gamescope statistics, which have no frame times; log with MangoHud (gamescope "
                   "--mangoapp) instead"};
    static const struct refusal rates = {
        .message =
            "a list of rates, not frame times, so no low can be had from it; log the time of "
            "every frame instead",
        .unit_advice = ", or give --unit fps if each row is one frame's rate"};
    static const struct refusal rtss = {
        SUMMARY_OF("RivaTuner (RTSS) benchmark", "a capture by PresentMon or CapFrameX")};
    static const struct refusal old_mangohud = {.message = OLD_MANGOHUD};
    const struct refusal *of_header = formats_refusal_of_header(header);

    if (span_contains(line, "Hardware monitoring log"))
        return &afterburner;
    if (span_contains(line, "benchmark completed") && span_contains(line, "frames rendered in"))
        return &rtss;
    if (span_starts_with(line, "fps="))
        return &gamescope;
    if (of_header != NULL)
        return of_header;
    if (clues->preamble_of == &log_format_mangohud && header->count == 4 && is_digit(line.text[0]))
        return &old_mangohud;
    for (int column = 0; column < header->count; column++)
        if (column_unit_of(row_cell(header->row, column)) == COLUMN_FPS)
            return &rates;
    return NULL;
}
