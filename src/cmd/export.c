/* frametail export: a copy of a run that is safe to share. */

#include "batch/log_reading.h"
#include "cli/option_values.h"
#include "cmd/commands.h"
#include "core/gate/completeness.h"
#include "history/launches.h"
#include "output/export/mangohud.h"
#include "output/export/trace.h"
#include "output/run/section_wording.h"
#include "sinks/anonymiser.h"
#include "sinks/public_copy.h"
#include "sinks/recorder.h"
#include "sources/launch_folder.h"

#define KEPT_NOTES_MAX 32

enum export_format { AS_RECORDING, AS_MANGOHUD, AS_TRACE, AS_COUNT, AS_NAME_SAYS = AS_COUNT };

struct export_options {
    enum export_format format;
    struct kept_notes {
        char *keys[KEPT_NOTES_MAX];
        size_t count;
    } kept_notes;
};

struct export_job {
    struct public_copy copy;
    uint64_t rows; /* that MangoHud's layout has got */
};

static void send_parts(const struct public_copy *copy, struct sink sink)
{
    excerpt_send_parts(&copy->buffer,
                       streams_find_run(&copy->buffer.whole->streams, copy->snapshot.key),
                       &copy->parts, EXCERPT_RUN_CLOCK, sink);
}

static void print_recording(void *context, FILE *out)
{
    const struct export_job *job = context;

    recorder_print(out, &job->copy.buffer);
}

static void print_mangohud(void *context, FILE *out)
{
    struct export_job *job = context;
    struct mangohud_writer writer = {.out = out, .snapshot = &job->copy.snapshot};

    send_parts(&job->copy, mangohud_begin(&writer));
    job->rows = writer.rows;
}

static void print_trace(void *context, FILE *out)
{
    const struct export_job *job = context;
    struct trace_writer writer = {.out = out, .snapshot = &job->copy.snapshot};

    send_parts(&job->copy, trace_begin(&writer));
    trace_end(&writer);
}

static const struct {
    const char *name, *phrase;
    void (*print)(void *context, FILE *out);
} formats[AS_COUNT] = {
    [AS_RECORDING] = {"recording", "as a recording", print_recording},
    [AS_MANGOHUD] = {"mangohud", "in MangoHud's layout", print_mangohud},
    [AS_TRACE] = {"trace", "as a trace for Perfetto", print_trace},
};

static const char *format_name(unsigned format)
{
    return formats[format].name;
}

static bool parse_kept_note(const struct argument *argument, struct error *error)
{
    struct kept_notes *notes = argument->target;

    if (notes->count == KEPT_NOTES_MAX)
        return error_set(error, "can be given %d times", KEPT_NOTES_MAX);
    notes->keys[notes->count++] = (char *)argument->text;
    return true;
}

static const struct export_options defaults = {.format = AS_NAME_SAYS};

#define OWN(member) offsetof(struct export_options, member)

static const struct option options[] = {
    {.name = "as",
     .help = "the format (recording, or trace for .json)",
     .parse = parse_choice,
     .offset = OWN(format),
     .choice_name = format_name,
     .choice_count = AS_COUNT},
    {.name = "keep-note",
     .value = "KEY",
     .example = "scene",
     .help = "keep this note of your own too; may repeat",
     .parse = parse_kept_note,
     .offset = OWN(kept_notes)},
    {0},
};

/* What MangoHud's layout has no place for. */
static void warn_of_layout(const struct export_job *job, const struct snapshot *game,
                           struct messages *warnings)
{
    if (job->rows > MANGOHUD_UPLOAD_ROWS_MAX)
        messages_add(warnings, "rows",
                     "FlightlessSomething takes %s rows a run, and this has %s. --skip, --until "
                     "or --section makes it shorter.",
                     format_count(MANGOHUD_UPLOAD_ROWS_MAX).text, format_count(job->rows).text);
    if (snapshot_is_judged_whole_too(game))
        messages_add(warnings, "sections",
                     "Other tools will count what frametail sets aside: %s. --section auto leaves "
                     "that out.",
                     wording_set_aside(&game->account->set_aside).text);
    if (game->longest_pause_ms > snapshot_total(game)->max_ms)
        messages_add(warnings, "pause",
                     "It has no place for a pause of %s between two swap chains, which is longer "
                     "than any frame.",
                     format_length(game->longest_pause_ms).text);
    if (game->generated && game->basis == SERIES_RENDERED)
        messages_add(warnings, "frames",
                     "It has only the rendered frames. --frames presented gives the generated "
                     "ones too.");
}

static struct messages find_warnings(const struct export_job *job, enum export_format format,
                                     const struct snapshot *game)
{
    const struct snapshot *copy = &job->copy.snapshot;
    const struct completeness completeness = completeness_of(copy);
    struct messages warnings = {0};

    if (completeness.count > 0)
        messages_add(&warnings, "doubt", "A gate would be in doubt: %s. The file %s.",
                     completeness.doubts[0].text,
                     format == AS_MANGOHUD ? "has no place to say so" : "says so");
    if (game->other_program != NULL)
        messages_add(&warnings, "programs", "%s could be the game too; %s.",
                     stream_id_name(game->other_program), snapshot_process_advice(game));
    if (format == AS_MANGOHUD)
        warn_of_layout(job, game, &warnings);
    if (job->copy.has_context)
        messages_add(&warnings, "context",
                     "Alone, these frames would give other figures. So the frames around them are "
                     "in the file too, as dropped sections. A gate on it needs --section auto to "
                     "pass over those.");
    return warnings;
}

static void put_removals(struct page *page, const struct messages *removals)
{
    struct table table = table_of_facts();

    for (size_t i = 0; i < removals->count; i++) {
        if (strcmp(removals->items[i].code, REMOVAL_KEPT) == 0)
            continue;
        table_add(&table, table.cells.count == 0 ? "Removed" : "");
        table_add(&table, removals->items[i].text);
    }
    if (table.cells.count == 0) {
        table_add(&table, "Removed");
        table_add(&table, "Nothing: no private text was found.");
    }
    for (size_t i = 0; i < removals->count; i++) {
        if (strcmp(removals->items[i].code, REMOVAL_KEPT) != 0)
            continue;
        table_add(&table, "Kept");
        table_add(&table, removals->items[i].text);
    }
    page_table(page, &table);
}

static void tell_outcome(const struct export_job *job, enum export_format format,
                         const struct snapshot *game, const char *path)
{
    const bool takes_output = export_is_standard(path) || path_is_file("-", STANDARD_OUTPUT, path);
    struct messages warnings = find_warnings(job, format, game);
    struct page page = console_page();
    char name[PATH_SIZE];

    if (takes_output)
        page = (struct page){.out = stderr, .glyphs = page.glyphs};
    text_clean(name, sizeof name, span_of(export_is_standard(path) ? "standard output" : path));
    page_paragraph(&page, "Exported %s at %s FPS to %s, %s.",
                   format_duration(game->duration_s).text,
                   format_fps(snapshot_total(game)->avg_fps).text, name, formats[format].phrase);
    put_removals(&page, &job->copy.removals);
    page_messages(&page, "Warning", &warnings);
    messages_free(&warnings);
}

/* A name may ask for what another command writes. Returns how, or NULL. */
static const char *advice_for_name(const char *path)
{
    static const struct {
        const char *ending, *advice;
    } others[] = {
        {".html", "a page, use frametail report LOG --html FILE"},
        {".htm", "a page, use frametail report LOG --html FILE"},
        {".md", "Markdown, use frametail report LOG --markdown > FILE"},
        {".svg",
         "charts, use frametail report LOG --html FILE, or frametail compare with --svg FILE"},
    };

    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (span_ends_with(span_of(path), others[i].ending))
            return others[i].advice;
    return NULL;
}

/* Not even --force replaces what is being read. */
static bool check_target(const char *log, const char *path, bool force, struct error *error)
{
    char folder[PATH_SIZE];

    if (export_is_standard(path))
        return true;
    if (path_is_file(log, STANDARD_INPUT, path))
        return error_set(error, "%s is the log itself; give the copy a name of its own", path);
    if (launch_folder_of(path, folder) && path_is_file(log, STANDARD_INPUT, folder))
        return error_set(error, "%s would be a part of the launch; write it to another folder",
                         path);
    return file_may_create(path, force, error);
}

static bool export_game(const struct common_options *common, struct export_options *own,
                        struct copy_request request, struct error *error)
{
    const char *path = common->operands[1];
    const struct strings kept_notes = {own->kept_notes.keys, own->kept_notes.count, KEPT_NOTES_MAX};
    enum export_format format = own->format;
    struct export_job job = {0};

    if (request.game->measure.selection.count > 0 && request.game->account->unlisted > 0)
        return error_set(error,
                         "%s: the run has too many sections to pick from; give --skip and "
                         "--until",
                         path_label(request.path));
    if (format == AS_NAME_SAYS)
        format = span_ends_with(span_of(path), ".json") ? AS_TRACE : AS_RECORDING;
    if (format != AS_RECORDING && !snapshot_has_intervals(request.game))
        return error_set(error, "%s: the log's display times are faulty; try --frames presented",
                         path_label(request.path));
    request.kept_notes = &kept_notes;
    request.stands_alone = format == AS_RECORDING;
    public_copy_make(&job.copy, &request);

    const bool is_written =
        log_has_figures(&job.copy.snapshot, request.path, error) &&
        file_export(path, common->session.force, formats[format].print, &job, error);
    if (is_written)
        tell_outcome(&job, format, request.game, path);
    public_copy_free(&job.copy);
    return is_written;
}

static enum status run(const struct common_options *common, void *own)
{
    const struct log_options *reading = &common->session.log;
    const struct export_options *chosen = own;
    struct replay_buffer log;
    char path[PATH_SIZE];
    struct error error;

    if (common->operand_count != 2)
        return command_misused(&command_export, "export needs a log and a file to write, as in: "
                                                "frametail export @1 run.csv");

    const char *advice =
        chosen->format == AS_NAME_SAYS ? advice_for_name(common->operands[1]) : NULL;
    if (advice != NULL)
        return command_misused(
            &command_export, "export writes frames; for %s. --as writes the frames under any name",
            advice);
    if (!launches_resolve(common->operands[0], path, &error) ||
        !check_target(path, common->operands[1], common->session.force, &error))
        return complain_unusable(&error);

    replay_buffer_init(&log, reading->measure, reading->process);
    bool is_done = log_load(path, reading->column, replay_buffer_sink(&log), &error) == LOAD_DONE;
    if (is_done) {
        const struct snapshot game = snapshot_of_game(log.whole, reading->display);

        is_done =
            log_has_figures(&game, path, &error) &&
            export_game(common, own,
                        (struct copy_request){.log = &log, .game = &game, .path = path}, &error);
    }
    replay_buffer_free(&log);
    return is_done ? STATUS_OK : complain_unusable(&error);
}

const struct command command_export = {
    .name = "export",
    .synopsis = "LOG FILE",
    .summary = "write a copy of a run that is safe to share",
    .examples = "  frametail export @1 run.csv\n"
                "  frametail export @1 boss.csv --section boss --as mangohud\n"
                "  frametail export run.csv hitch.json --skip 1:10 --until 1:20\n",
    .own_options = options,
    .own_defaults = &defaults,
    .own_size = sizeof defaults,
    .common_options = {options_copying, options_column},
    .run = run,
};
