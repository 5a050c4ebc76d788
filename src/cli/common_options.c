#include "cli/common_options.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "cli/option_values.h"
#include "history/launches.h"
#include "os/proc.h"
#include "output/export/public_text.h"

const struct common_options common_defaults = {
    .review.terms = {.tolerance_pct = 1, .allowed_pct = NAN},
    .launch = {.logger = LOGGER_AUTOMATIC, .keep_bytes = LAUNCHES_DEFAULT_BYTES},
    .session = {.log = {.display = {SERIES_AUTOMATIC, LOW_PERCENTILE},
                        .measure = {.window_ns = 30 * NS_PER_S}},
                .interval_ns = NS_PER_S,
                .view.glyphs = GLYPHS_AUTOMATIC},
};

static bool parse_skip(const struct argument *argument, struct error *error)
{
    struct measure_options *measure = argument->target;

    measure->has_skip = true;
    return parse_offset_ns(&(struct argument){.text = argument->text, .target = &measure->skip_ns},
                           error);
}

static bool parse_until(const struct argument *argument, struct error *error)
{
    struct measure_options *measure = argument->target;

    measure->has_until = true;
    measure->until_ns = 0;
    return strcmp(argument->text, "end") == 0 ||
           parse_time_ns(&(struct argument){.text = argument->text, .target = &measure->until_ns},
                         error);
}

static bool parse_section(const struct argument *argument, struct error *error)
{
    struct selection *selection = argument->target;

    if (span_trim(span_of(argument->text)).length == 0)
        return error_set(error, "needs " PICK_AUTO ", " PICK_ALL ", or a section's name or number");
    if (selection->count == PICKS_MAX)
        return error_set(error, "can be given %d times", PICKS_MAX);
    selection->picks[selection->count++] = argument->text;
    return true;
}

static bool parse_each_section(const struct argument *argument, struct error *error)
{
    struct common_options *common = argument->target;

    (void)error;
    common->session.gate.judges_each_section = common->review.terms.judges_each_section = true;
    common->session.log.measure.keeps_sections = true;
    return true;
}

static bool parse_hitch_factor(const struct argument *argument, struct error *error)
{
    const double *factor = argument->target;

    return parse_multiple(argument, error) &&
           ((*factor >= HITCH_FACTOR_LEAST && *factor <= HITCH_FACTOR_MOST) ||
            error_set(error, "must be from %g to %d", HITCH_FACTOR_LEAST, HITCH_FACTOR_MOST));
}

/* A bare number is in milliseconds, as a frame's time is everywhere. */
static bool parse_hitch_floor(const struct argument *argument, struct error *error)
{
    double floor_ms = 0;

    if (!quantity_read(argument->text, units_ms, ZERO_ALLOWED, &floor_ms, error))
        return false;
    if (floor_ms > ns_to_ms(INTERVAL_MAX_NS))
        return error_set(error, "must be an hour at most");
    *(int64_t *)argument->target = MAX(round_to_int64(floor_ms * NS_PER_MS), 1);
    return true;
}

static const char *series_name(unsigned kind)
{
    return series_names[kind];
}

static const char *low_kind_name(unsigned kind)
{
    return low_kind_names[kind];
}

static bool parse_note(const struct argument *argument, struct error *error)
{
    struct metadata *notes = argument->target;
    const size_t length = strcspn(argument->text, "=");
    char key[NOTE_KEY_SIZE + 4], value[NOTE_TEXT_SIZE + 4];

    text_clean(key, sizeof key, span_trim((struct span){argument->text, length}));
    text_clean(value, sizeof value,
               span_trim(span_of(argument->text + length + (argument->text[length] != '\0'))));
    if (key[0] == '\0' || value[0] == '\0')
        return error_set(error, "needs a key and a value");
    if (strlen(key) >= NOTE_KEY_SIZE || strlen(value) >= NOTE_TEXT_SIZE ||
        notes->count == NOTES_MAX / 2)
        return error_set(error, "there can be %d notes, with %d bytes in a key and %d in a value",
                         NOTES_MAX / 2, NOTE_KEY_SIZE - 1, NOTE_TEXT_SIZE - 1);
    metadata_set(notes, &(struct log_event){
                            .kind = EVENT_NOTE, .key = key, .text = value, .origin = ORIGIN_ANY});
    return true;
}

static bool add_requirement(struct gate *gate, const char *text, bool is_maximum,
                            struct error *error)
{
    static const struct unit units_watts[] = {{"", 1}, {"w", 1}, {0}};
    static const struct unit *const units[] = {[METRIC_UNIT_NONE] = units_none,
                                               [METRIC_UNIT_FPS] = units_fps,
                                               [METRIC_UNIT_MS] = units_ms,
                                               [METRIC_UNIT_WATTS] = units_watts,
                                               [METRIC_UNIT_PERCENT] = units_percent};
    struct requirement requirement = {.is_maximum = is_maximum};
    const struct span key = {text, strcspn(text, "=")};

    if (!metric_of_key(span_trim(key), &requirement.metric) || text[key.length] != '=')
        return metric_keys_refuse("needs KEY=N, where KEY is", false, error);
    if (gate->count == REQUIREMENTS_MAX)
        return error_set(error, "there can be %d requirements", REQUIREMENTS_MAX);
    if (!quantity_read(text + key.length + 1, units[metric_row(requirement.metric)->unit],
                       ZERO_ALLOWED, &requirement.limit, error))
        return false;
    gate->requirements[gate->count++] = requirement;
    return true;
}

static bool parse_minimum(const struct argument *argument, struct error *error)
{
    return add_requirement(argument->target, argument->text, false, error);
}

static bool parse_maximum(const struct argument *argument, struct error *error)
{
    return add_requirement(argument->target, argument->text, true, error);
}

static bool parse_allowed(const struct argument *argument, struct error *error)
{
    return allow_list_add(argument->target, argument->text, error);
}

const struct option options_measure[] = {
    {.name = "process",
     .value = "NAME",
     .example = "game.exe",
     .help = "which program is the game, by name or PID",
     .parse = parse_text,
     .offset = COMMON(session.log.process)},
    {.name = "frames",
     .help = "which series is the headline",
     .parse = parse_choice,
     .offset = COMMON(session.log.display.frames),
     .choice_name = series_name,
     .choice_count = SERIES_COUNT},
    {.name = "lows",
     .help = "which kind of low is shown and gated",
     .parse = parse_choice,
     .offset = COMMON(session.log.display.lows),
     .role = ROLE_FIGURE_PREFERENCE,
     .choice_name = low_kind_name,
     .choice_count = LOW_KIND_COUNT},
    {.name = "skip",
     .value = "TIME",
     .example = "10s",
     .help = "leave out the start, by the log's own time",
     .parse = parse_skip,
     .offset = COMMON(session.log.measure)},
    {.name = "until",
     .value = "TIME",
     .example = "70s",
     .help = "leave out what follows, by log time; or \"end\"",
     .parse = parse_until,
     .offset = COMMON(session.log.measure)},
    {.name = "section",
     .value = "WHICH",
     .example = "all",
     .help = "count auto, all, a name or a number; may repeat",
     .parse = parse_section,
     .offset = COMMON(session.log.measure.selection)},
    {.name = "hitch-factor",
     .value = "N",
     .example = "2",
     .help = "a hitch is over N times the baseline (2.5)",
     .parse = parse_hitch_factor,
     .offset = COMMON(session.log.measure.hitch_rule.factor)},
    {.name = "hitch-floor",
     .value = "TIME",
     .example = "4ms",
     .help = "and at least this much over it (8ms)",
     .parse = parse_hitch_floor,
     .offset = COMMON(session.log.measure.hitch_rule.floor_ns)},
    {.name = "cap",
     .value = "FPS",
     .example = "144",
     .help = "a known frame cap; also the graph's budget line",
     .parse = parse_fps,
     .offset = COMMON(session.log.measure.cap_fps)},
    {.name = "vram",
     .value = "GB",
     .example = "8",
     .help = "the size of video memory, if the log lacks it",
     .parse = parse_gigabytes,
     .offset = COMMON(session.log.measure.vram_gib)},
    {0},
};

const struct option options_column[] = {
    {.name = "column",
     .value = "NAME",
     .example = "delta",
     .help = "the column of frames in any CSV: a name, or from 1",
     .parse = parse_text,
     .offset = COMMON(session.log.column.name)},
    {.name = "unit",
     .help = "the unit of that column, or of bare numbers",
     .parse = parse_choice,
     .offset = COMMON(session.log.column.unit),
     .choice_name = column_unit_name,
     .choice_count = COLUMN_UNIT_COUNT},
    {.name = "cumulative",
     .help = "the numbers are a running clock",
     .parse = parse_flag,
     .offset = COMMON(session.log.column.is_cumulative)},
    {0},
};

const struct option options_hitches[] = {
    {.name = "hitches",
     .help = "list every hitch, with its cause",
     .parse = parse_flag,
     .offset = COMMON(session.log.measure.keeps_hitches)},
    {0},
};

static bool parse_pid(const struct argument *argument, struct error *error)
{
    *(int32_t *)argument->target = proc_parse_id(argument->text);
    return *(int32_t *)argument->target != 0 || error_set(error, "not a process ID");
}

const struct option options_probe[] = {
    {.name = "pid",
     .value = "PID",
     .example = "4242",
     .help = "the game's process, if its log does not lead to it",
     .parse = parse_pid,
     .offset = COMMON(session.probe.pid)},
    {.name = "no-probe",
     .help = "do not probe the game's threads",
     .parse = parse_flag,
     .offset = COMMON(session.probe.is_off)},
    {0},
};

const struct option options_json[] = {
    {.name = "json",
     .help = "print JSON",
     .parse = parse_flag,
     .offset = COMMON(session.json),
     .role = ROLE_SCRIPT_OUTPUT},
    {0},
};

const struct option options_export[] = {
    {.name = "csv",
     .help = "print CSV",
     .parse = parse_flag,
     .offset = COMMON(csv),
     .role = ROLE_SCRIPT_OUTPUT},
    {.name = "markdown", .help = "print Markdown", .parse = parse_flag, .offset = COMMON(markdown)},
    {.name = "html",
     .value = "FILE",
     .example = "result.html",
     .help = "also write a page with charts",
     .parse = parse_text,
     .offset = COMMON(html_path),
     .is_path = true},
    {.name = "charts",
     .value = "FOLDER",
     .example = "charts",
     .help = "also write each chart as an SVG file",
     .parse = parse_text,
     .offset = COMMON(charts_folder),
     .is_path = true},
    {.name = "title",
     .value = "TEXT",
     .example = "Upscalers",
     .help = "the charts' heading",
     .parse = parse_text,
     .offset = COMMON(title)},
    {.name = "force",
     .help = "overwrite those files; in bench, old runs too",
     .parse = parse_flag,
     .offset = COMMON(session.force)},
    {0},
};

const struct option options_prometheus[] = {
    {.name = "prometheus",
     .help = "print Prometheus's text format",
     .parse = parse_flag,
     .offset = COMMON(prometheus),
     .role = ROLE_SCRIPT_OUTPUT},
    {0},
};

const struct option options_gate[] = {
    {.name = "min",
     .value = "KEY=N",
     .example = "low_1=60",
     .help = "require at least this; may repeat",
     .parse = parse_minimum,
     .offset = COMMON(session.gate),
     .role = ROLE_REQUIREMENT},
    {.name = "max",
     .value = "KEY=N",
     .example = "hitches=0",
     .help = "require at most this; may repeat",
     .parse = parse_maximum,
     .offset = COMMON(session.gate),
     .role = ROLE_REQUIREMENT},
    {.name = "junit",
     .value = "FILE",
     .example = "gate.xml",
     .help = "also write each requirement as a test case",
     .parse = parse_text,
     .offset = COMMON(session.junit_path),
     .is_path = true},
    {0},
};

const struct option options_each_section[] = {
    {.name = "each-section",
     .help = "every counted section must pass by itself",
     .parse = parse_each_section},
    {0},
};

const struct option options_session[] = {
    {.name = "record",
     .value = "FILE",
     .example = "run1.csv",
     .help = "save the frames of every stream",
     .parse = parse_text,
     .offset = COMMON(session.record_path),
     .is_path = true},
    {.name = "force",
     .help = "allow that file to be overwritten",
     .parse = parse_flag,
     .offset = COMMON(session.force)},
    {.name = "from-start",
     .help = "let --min and --max count what a file held",
     .parse = parse_flag,
     .offset = COMMON(session.from_start)},
    {0},
};

const struct option options_following[] = {
    {.name = "duration",
     .value = "TIME",
     .example = "60s",
     .help = "stop after so long, by the clock",
     .parse = parse_time_ns,
     .offset = COMMON(session.duration_ns)},
    {.name = "note",
     .value = "KEY=VALUE",
     .example = "preset=Ultra",
     .help = "the test's context; may repeat",
     .parse = parse_note,
     .offset = COMMON(session.notes)},
    {0},
};

const struct option options_launching[] = {
    {.name = "with",
     .help = "the only logger to use",
     .parse = parse_choice,
     .offset = COMMON(launch.logger),
     .choice_name = logger_choice_name,
     .choice_count = LOGGERS_MAX},
    {.name = "gpu-timing",
     .help = "let the Vulkan layer measure the GPU's time too",
     .parse = parse_flag,
     .offset = COMMON(launch.times_gpu)},
    {.name = "keep",
     .value = "SIZE",
     .example = "500M",
     .help = "how much past launches may hold (1G)",
     .parse = parse_bytes,
     .offset = COMMON(launch.keep_bytes),
     .role = ROLE_PREFERENCE},
    {0},
};

const struct option options_presentmon[] = {
    {.name = "presentmon",
     .value = "FILE",
     .example = "PresentMon-2.5.1-x64.exe",
     .help = "on Windows, PresentMon's console program",
     .parse = parse_text,
     .offset = COMMON(launch.presentmon_path),
     .role = ROLE_PREFERENCE,
     .is_path = true},
    {0},
};

const struct option options_listening[] = {
    {.name = "allow",
     .value = "ADDR",
     .example = "192.168.1.20",
     .help = "accept datagrams only from here; may repeat",
     .parse = parse_allowed,
     .offset = COMMON(session.allowed)},
    {0},
};

const struct option options_speed[] = {
    {.name = "speed",
     .value = "N",
     .example = "2",
     .help = "play a recording at N times its own pace",
     .parse = parse_multiple,
     .offset = COMMON(session.speed)},
    {0},
};

const struct option options_estimate_logs[] = {
    {.name = "process",
     .value = "NAME",
     .example = "game.exe",
     .help = "which stream of those logs",
     .parse = parse_text,
     .offset = COMMON(session.log.process)},
    {.name = "skip",
     .value = "TIME",
     .example = "10s",
     .help = "leave out their start",
     .parse = parse_skip,
     .offset = COMMON(session.log.measure)},
    {.name = "until",
     .value = "TIME",
     .example = "70s",
     .help = "leave out what follows this",
     .parse = parse_until,
     .offset = COMMON(session.log.measure)},
    {0},
};

const struct option options_copying[] = {
    {.name = "process",
     .value = "NAME",
     .example = "game.exe",
     .help = "which program is the game, by name or PID",
     .parse = parse_text,
     .offset = COMMON(session.log.process)},
    {.name = "frames",
     .help = "the series in a trace or MangoHud's layout",
     .parse = parse_choice,
     .offset = COMMON(session.log.display.frames),
     .choice_name = series_name,
     .choice_count = SERIES_COUNT},
    {.name = "skip",
     .value = "TIME",
     .example = "10s",
     .help = "leave out the start, by the log's own time",
     .parse = parse_skip,
     .offset = COMMON(session.log.measure)},
    {.name = "until",
     .value = "TIME",
     .example = "70s",
     .help = "leave out what follows, by log time; or \"end\"",
     .parse = parse_until,
     .offset = COMMON(session.log.measure)},
    {.name = "section",
     .value = "WHICH",
     .example = "all",
     .help = "write auto, all, a name or a number; may repeat",
     .parse = parse_section,
     .offset = COMMON(session.log.measure.selection)},
    {.name = "hitch-factor",
     .value = "N",
     .example = "2",
     .help = "a hitch is over N times the baseline (2.5)",
     .parse = parse_hitch_factor,
     .offset = COMMON(session.log.measure.hitch_rule.factor)},
    {.name = "hitch-floor",
     .value = "TIME",
     .example = "4ms",
     .help = "and at least this much over it (8ms)",
     .parse = parse_hitch_floor,
     .offset = COMMON(session.log.measure.hitch_rule.floor_ns)},
    {.name = "force",
     .help = "allow the file to be overwritten",
     .parse = parse_flag,
     .offset = COMMON(session.force)},
    {0},
};

const struct option options_everywhere[] = {
    {.name = "no-config",
     .help = "ignore the configuration file",
     .parse = parse_flag,
     .offset = COMMON(ignores_config)},
    {0},
};

struct exports common_exports(const struct common_options *options)
{
    /* A log's name on a page may keep a folder, and lose the "/home" that shows it to be a user's.
     */
    for (size_t i = 0; i < options->operand_count; i++)
        public_text_learn(options->operands[i]);
    return (struct exports){.json = options->session.json,
                            .csv = options->csv,
                            .markdown = options->markdown,
                            .prometheus = options->prometheus,
                            .force = options->session.force,
                            .are_files_checked = options->are_files_checked,
                            .html_path = options->html_path,
                            .svg_path = options->svg_path,
                            .charts_folder = options->charts_folder,
                            .title = options->title,
                            .junit_path = options->session.junit_path};
}

void common_options_free(struct common_options *options)
{
    metadata_free(&options->session.notes);
    strings_free(&options->review.names);
    strings_free(&options->review.generated);
    strings_free(&options->review.filter.only);
    strings_free(&options->review.filter.excluded);
    strings_free(&options->variations);
}
