#include "output/export/trace.h"

#include <inttypes.h>
#include <math.h>

#include "core/gate/completeness.h"
#include "core/metric.h"
#include "output/run/cause_wording.h"
#include "output/run/section_wording.h"

/* Each is a thread of one process. The slices of one thread must not overlap. */
enum track {
    TRACK_SECTIONS = 2, /* Perfetto names a thread with the process's number after the process */
    TRACK_MARKS,
    TRACK_HITCHES,
    TRACK_COMPILES,
    TRACK_FRAMES,
    TRACK_END
};

static const struct {
    const char *name, *category;
} tracks[TRACK_END] = {
    [TRACK_SECTIONS] = {"Sections", "section"}, [TRACK_MARKS] = {"Marks", "mark"},
    [TRACK_HITCHES] = {"Hitches", "hitch"},     [TRACK_COMPILES] = {"Compiles", "compile"},
    [TRACK_FRAMES] = {"Frames", "frame"},
};

/* The text must be clean, and so has no control character. */
static void put_string(FILE *out, const char *text)
{
    fputc('"', out);
    for (const char *at = text; *at != '\0'; at++) {
        if (*at == '"' || *at == '\\')
            fputc('\\', out);
        fputc(*at, out);
    }
    fputc('"', out);
}

/* Nothing for an empty text. */
static void put_member(FILE *out, const char *key, const char *text)
{
    if (text[0] == '\0')
        return;
    fputc(',', out);
    put_string(out, key);
    fputc(':', out);
    put_string(out, text);
}

/* Times are whole microseconds, so that no reader's rounding makes neighbours overlap. */
static void open_event(FILE *out, char phase, const char *name, int64_t at_ns)
{
    fprintf(out, ",\n{\"ph\":\"%c\",\"pid\":1,\"ts\":%" PRId64, phase, at_ns / NS_PER_US);
    put_member(out, "name", name);
}

/* The caller writes the arguments, and closes two braces. */
static void open_slice(FILE *out, enum track track, const char *name, int64_t from_ns,
                       int64_t to_ns)
{
    open_event(out, 'X', name, from_ns);
    fprintf(out, ",\"dur\":%" PRId64 ",\"tid\":%d,\"cat\":\"%s\",\"args\":{",
            to_ns / NS_PER_US - from_ns / NS_PER_US, (int)track, tracks[track].category);
}

static void put_instant(FILE *out, const char *name, int64_t at_ns)
{
    open_event(out, 'I', name, at_ns);
    fprintf(out, ",\"s\":\"t\",\"tid\":%d,\"cat\":\"%s\"}", TRACK_MARKS,
            tracks[TRACK_MARKS].category);
}

/* Perfetto calls its track by the name and the unit. */
static void put_counter(FILE *out, const char *name, const char *unit, int64_t at_ns, double value)
{
    open_event(out, 'C', name, at_ns);
    fprintf(out, ",\"args\":{\"%s\":%.13g}}", unit, value);
}

static void put_section(FILE *out, const struct snapshot *snapshot, size_t index, int64_t from_ns,
                        int64_t to_ns)
{
    const struct section *section = account_section(snapshot->account, index);
    const struct snapshot own = snapshot_of_section(snapshot, index);
    const double avg_fps = metric_value(&own, METRIC_AVG_FPS);
    const struct sentence name = wording_section(section);

    open_slice(out, TRACK_SECTIONS,
               name.text[0] != '\0' ? name.text
                                    : format_short("section %" PRIu64, section->number).text,
               MAX(section->from_ns, from_ns), MIN(section->to_ns, to_ns));
    fprintf(out, "\"number\":%" PRIu64 ",\"set_aside\":%s", section->number,
            section_counts_by_default(section) ? "false" : "true");
    put_member(out, "kind", section_kind_info[section->kind].key);
    if (isfinite(avg_fps))
        fprintf(out, ",\"avg_fps\":%.2f", avg_fps);
    fputs("}}", out);
}

/* No log says when in its frame a compile began, so the slice is the hitch's. */
static void put_compile(FILE *out, const struct cause *cause, int64_t from_ns, int64_t to_ns)
{
    const uint32_t pipelines = cause->clues[CLUE_PIPELINES];

    open_slice(out, TRACK_COMPILES,
               pipelines > 0
                   ? format_short("%" PRIu32 " pipeline%s", pipelines, text_plural(pipelines)).text
                   : "shaders",
               from_ns, to_ns);
    fprintf(out, "\"timed\":%s", cause_is_timed(cause) ? "true" : "false");
    if (cause_is_timed(cause))
        fprintf(out, ",\"pipelines\":%" PRIu32 ",\"creating_ms\":%" PRIu32, pipelines,
                cause->clues[CLUE_CREATING_MS]);
    put_member(out, "thread", cause->name);
    fputs("}}", out);
}

static void put_hitch(struct trace_writer *writer, const struct hitch *hitch)
{
    const struct cause *cause = &hitch->cause;
    const bool is_probed = cause->kind != CAUSE_NOT_PROBED;
    const int64_t from_ns = MAX(hitch->start_ns, writer->hitch_end_ns);
    FILE *out = writer->out;

    writer->hitch_end_ns = MAX(hitch->end_ns, from_ns);
    open_slice(out, TRACK_HITCHES,
               is_probed ? format_short("hitch: %s", cause_info[cause->kind].label).text : "hitch",
               from_ns, writer->hitch_end_ns);
    fprintf(out, "\"length_ms\":%.3f,\"worst_ms\":%.3f,\"excess_ms\":%.3f,\"frames\":%" PRIu32,
            ns_to_ms(hitch->length_ns), ns_to_ms(hitch->worst_ns), ns_to_ms(hitch->excess_ns),
            hitch->frames);
    if (hitch->slow_processor != PROCESSOR_UNKNOWN)
        put_member(out, "slow_side", processor_keys[hitch->slow_processor]);
    if (is_probed) {
        put_member(out, "cause", cause_info[cause->kind].key);
        put_member(out, "description", wording_cause(cause).text);
        put_member(out, "evidence", wording_clues(cause).text);
    }
    fputs("}}", out);
    if (cause->kind == CAUSE_SHADER)
        put_compile(out, cause, from_ns, writer->hitch_end_ns);
}

static void begin_part(struct trace_writer *writer, int64_t from_ns, int64_t to_ns)
{
    const struct snapshot *snapshot = writer->snapshot;
    const struct hitch_list *hitches = snapshot->hitch_list;

    writer->now_ns = writer->frame_end_ns = writer->load_ns = from_ns;
    for (size_t i = account_find(snapshot->account, from_ns + 1);
         i < snapshot->account->count && account_section(snapshot->account, i)->from_ns < to_ns;
         i++)
        put_section(writer->out, snapshot, i, from_ns, to_ns);
    for (size_t i = hitch_list_find(hitches, from_ns);
         i < hitches->count && hitches->items[i].worst_end_ns <= to_ns; i++)
        put_hitch(writer, &hitches->items[i]);
    /* A mark's time is in whole milliseconds, and so may lie just before its section. */
    for (const struct mark *mark = NULL; (mark = snapshot_next_mark(snapshot, mark)) != NULL;)
        if (mark->at_ns + NS_PER_MS > from_ns && mark->at_ns + NS_PER_MS <= to_ns)
            put_instant(writer->out, mark->name[0] != '\0' ? mark->name : "mark", mark->at_ns);
}

/* A counter holds its value, so only a change is written. */
static void put_readings(struct trace_writer *writer, const struct frame *frame, uint32_t known)
{
    struct frame *written = &writer->written;

    for (; known != 0; known &= known - 1) {
        const enum value_kind kind = (enum value_kind)__builtin_ctz(known);

        if (frame_has(written, kind) && written->thousandths[kind] == frame->thousandths[kind])
            continue;
        written->known |= 1U << kind;
        written->thousandths[kind] = frame->thousandths[kind];
        put_counter(writer->out, value_info[kind].label, value_info[kind].unit, writer->now_ns,
                    frame_value(frame, kind));
    }
}

static void on_frame(void *context, const struct stream_id *id, const struct frame *frame)
{
    struct trace_writer *writer = context;
    const enum series_kind basis = writer->snapshot->basis;
    const int64_t interval_ns = frame->interval_ns[basis];
    const int64_t from_ns = MAX(frame->elapsed_ns - interval_ns, writer->frame_end_ns);

    (void)id;
    for (uint32_t left = frame->known & ~writer->readable; left != 0; left &= left - 1)
        if (frame->thousandths[__builtin_ctz(left)] != 0 ||
            !value_info[__builtin_ctz(left)].is_zero_until_readable)
            writer->readable |= left & -left;
    put_readings(writer, frame, frame->known & writer->readable);
    writer->now_ns = frame->elapsed_ns;
    if (interval_ns == 0 || (basis == SERIES_DISPLAYED && (frame->flags & FRAME_DROPPED)))
        return;
    writer->frame_end_ns = MAX(frame->elapsed_ns, from_ns);
    open_slice(writer->out, TRACK_FRAMES, writer->snapshot->sampled ? "sampled frame" : "frame",
               from_ns, writer->frame_end_ns);
    fprintf(writer->out, "\"ms\":%.13g%s%s}}", ns_to_ms(interval_ns),
            (frame->flags & FRAME_GENERATED) ? ",\"generated\":true" : "",
            (frame->flags & FRAME_DROPPED) ? ",\"dropped\":true" : "");
    put_counter(writer->out, "Frame time", "ms", from_ns, ns_to_ms(interval_ns));
}

static bool has_thread(const struct load_report *report, const char *name)
{
    for (size_t i = 0; i < report->thread_count; i++)
        if (strcmp(report->threads[i].name, name) == 0)
            return true;
    return false;
}

static void put_thread(FILE *out, const char *name, int64_t at_ns, double run_pct)
{
    put_counter(out, format_short("Thread %s", name).text, "% of a core", at_ns, run_pct);
}

/* A report is of the time since the one before. It has only the busiest threads. */
static void put_load(struct trace_writer *writer, const struct load_report *report)
{
    const struct load_report *before = &writer->load;
    const int64_t from_ns = MAX(writer->now_ns - LOAD_REPORT_NS, writer->load_ns);

    put_readings(writer, &report->readings, report->readings.known & ~writer->readable);
    if (load_is_only_readings(report))
        return;
    for (size_t i = 0; i < before->thread_count; i++)
        if (load_report_namesakes(before, i) == 0 && !has_thread(report, before->threads[i].name))
            put_thread(writer->out, before->threads[i].name, from_ns, 0);
    for (size_t i = 0; i < report->thread_count; i++)
        if (load_report_namesakes(report, i) == 0)
            put_thread(writer->out, report->threads[i].name, from_ns, report->threads[i].run_pct);
    if (report->other.name[0] != '\0' || before->other.name[0] != '\0')
        put_counter(writer->out, "Busiest other program", "% of a core", from_ns,
                    report->other.run_pct);
    writer->load = *report;
    writer->load_ns = writer->now_ns;
}

static void on_event(void *context, const struct log_event *event)
{
    struct trace_writer *writer = context;

    if (event->kind == EVENT_LIMITS)
        begin_part(writer, event->limits.skip_ns, event->limits.until_ns);
    else if (event->kind == EVENT_LOAD)
        put_load(writer, event->load);
}

struct sink trace_begin(struct trace_writer *writer)
{
    const char *process = writer->snapshot->id->process;
    FILE *out = writer->out;

    fputs(
        "{\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":",
        out);
    put_string(out, process[0] != '\0' ? process : "game");
    fputs("}}", out);
    for (enum track track = TRACK_SECTIONS; track < TRACK_END; track++)
        fprintf(out,
                ",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%d,\"name\":\"thread_name\",\"args\":{\"name\":"
                "\"%s\"}}",
                (int)track, tracks[track].name);
    return (struct sink){writer, on_frame, on_event};
}

void trace_end(const struct trace_writer *writer)
{
    const struct snapshot *snapshot = writer->snapshot;
    const struct completeness completeness = completeness_of(snapshot);
    FILE *out = writer->out;

    for (size_t i = 0; i < completeness.count; i++) {
        struct sentence name = {""};

        SAY(name, "Not whole: %s", completeness.doubts[i].text);
        put_instant(out, name.text, writer->now_ns);
    }
    fputs("\n],\n\"displayTimeUnit\":\"ms\",\n\"metadata\":{\"generator\":"
          "\"frametail " PACKAGE_VERSION "\"",
          out);
    put_member(out, "frames", series_names[snapshot->basis]);
    for (const struct note *note = NULL; (note = snapshot_next_note(snapshot, note)) != NULL;)
        put_member(out, note->key, note->text);
    fputs("}}\n", out);
}
