#include "output/export/prometheus.h"

#include <math.h>
#include <stdlib.h>

#include "core/metric.h"
#include "output/export/public_text.h"
#include "output/format.h"

#define LABELS_SIZE 1024

struct exposition {
    FILE *out;
    char labels[LABELS_SIZE]; /* those of the stream; empty for the monitor's own metrics */
    const char *name;
    char help[128];
    bool is_announced;
};

static void family(struct exposition *to, const char *name, const char *help)
{
    to->name = name;
    text_format(to->help, sizeof to->help, "%s", help);
    to->is_announced = false;
}

/* By Prometheus's rules for names. Only the samples of a histogram have a suffix. */
static const char *type_of(const char *name, const char *suffix)
{
    if (suffix[0] != '\0')
        return "histogram";
    return span_ends_with(span_of(name), "_total") ? "counter" : "gauge";
}

static void sample(struct exposition *to, const char *suffix, const char *labels, double value)
{
    const bool has_own = to->labels[0] != '\0', has_more = labels[0] != '\0';

    if (isnan(value))
        return;
    if (!to->is_announced)
        fprintf(to->out, "# HELP frametail_%s %s\n# TYPE frametail_%s %s\n", to->name, to->help,
                to->name, type_of(to->name, suffix));
    to->is_announced = true;
    fprintf(to->out, "frametail_%s%s", to->name, suffix);
    if (has_own || has_more)
        fprintf(to->out, "{%s%s%s}", to->labels, has_own && has_more ? "," : "", labels);
    fprintf(to->out, " %.12g\n", value);
}

static void single(struct exposition *to, const char *name, const char *help, const char *labels,
                   double value)
{
    family(to, name, help);
    sample(to, "", labels, value);
}

static struct short_text series_label(enum series_kind kind)
{
    return format_short("series=\"%s\"", series_names[kind]);
}

static void add_label(char *out, size_t size, const char *name, const char *text)
{
    text_append(out, size, "%s%s=\"", out[0] != '\0' ? "," : "", name);
    for (; *text != '\0'; text++)
        text_append(out, size, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
    text_append(out, size, "\"");
}

static void write_histogram(struct exposition *to, const struct histogram *histogram,
                            const char *basis)
{
    /* Each lies just above a common budget, so that a capped game's frames fall on one side. */
    static const double bounds_ms[] = {1.05, 2.1,  2.9,  4.3,  6.25, 7.2, 8.6, 11.5, 14,
                                       17.2, 20.5, 25.5, 34.5, 50,   100, 250, 1000};

    family(to, "frame_time_seconds", "Frame times of the headline series.");
    for (size_t i = 0; i < COUNT_OF(bounds_ms); i++)
        sample(to, "_bucket", format_short("%s,le=\"%g\"", basis, bounds_ms[i] / 1000).text,
               (double)(histogram->total.count - histogram_above(histogram, bounds_ms[i]).count));
    sample(to, "_bucket", format_short("%s,le=\"+Inf\"", basis).text,
           (double)histogram->total.count);
    sample(to, "_sum", basis, (double)histogram->total.sum_ns / NS_PER_S);
    sample(to, "_count", basis, (double)histogram->total.count);
}

static void write_probed(struct exposition *to, const struct snapshot *snapshot, const char *basis,
                         bool is_live)
{
    const struct load_report *latest = load_history_at(snapshot->loads, 0);

    family(to, "hitch_causes_total", "Hitches, by what was going on during them.");
    for (enum cause_kind kind = CAUSE_FIRST; kind < CAUSE_COUNT; kind++)
        sample(to, "", format_short("%s,cause=\"%s\"", basis, cause_info[kind].key).text,
               (double)snapshot->series->finder.settled_causes[kind]);
    family(to, "thread_busy_ratio",
           "The share of a core that each of the game's busiest threads takes.");
    for (size_t i = 0; is_live && latest != NULL && i < latest->thread_count; i++) {
        char label[2 * TASK_NAME_SIZE + 16] = "";

        add_label(label, sizeof label, "thread", latest->threads[i].name);
        if (load_report_namesakes(latest, i) == 0)
            sample(to, "", label, latest->threads[i].run_pct / 100.0);
    }
}

/* The percentiles are left to the histogram. */
static void write_metrics(struct exposition *to, const struct snapshot *snapshot, const char *basis)
{
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        const struct metric_info *info = metric_row(metric);
        /* A counter must never fall, so it has every hitch that can no longer be withdrawn. */
        const double value = metric == METRIC_HITCHES && snapshot_has_intervals(snapshot)
                                 ? (double)snapshot->series->finder.settled_count
                                 : metric_value(snapshot, metric);
        struct sentence help = {""}, labels = {""};

        ASSERT(info->prometheus_name != NULL && info->prometheus_scale > 0);
        SAY(help, "The run's %s.", info->phrase);
        SAY(labels, "%s", basis);
        if (info->reading_kind != NULL && !isnan(value))
            SAY(labels, ",kind=\"%s\"", value_info[info->reading_kind(snapshot)].key);
        single(to, info->prometheus_name, help.text, labels.text, value * info->prometheus_scale);
    }
}

static void write_stream(struct exposition *to, const struct snapshot *snapshot, bool is_live)
{
    const struct short_text basis = series_label(snapshot->basis);
    const struct snapshot every = snapshot_of_every_frame(snapshot);
    const struct trend_point *latest = is_live ? sensors_point(snapshot->sensors, 0) : NULL;

    add_label(to->labels, sizeof to->labels, "process", snapshot->id->process);
    family(to, "frames_total", "Every frame, in whichever section.");
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        sample(to, "", series_label(kind).text,
               every.totals[kind].frames > 0 ? (double)every.totals[kind].frames : NAN);
    write_metrics(to, snapshot, basis.text);
    single(to, "dropped_frames_total", "Frames that never reached the screen.", "",
           isnan(every.dropped_share) ? NAN : (double)every.dropped_rows);
    single(to, "set_aside_seconds", "Time that the run's figures leave out.", "",
           snapshot_set_aside_s(snapshot));
    single(to, "section", "The number of the present section.",
           format_short("kind=\"%s\"", section_kind_info[snapshot_last_section(snapshot)->kind].key)
               .text,
           (double)snapshot_last_section(snapshot)->number);
    if (snapshot_has_intervals(snapshot))
        write_histogram(to, every.histogram, basis.text);
    if (snapshot_has_causes(snapshot))
        write_probed(to, snapshot, basis.text, is_live);
    single(to, "sampled", "1 if the log holds samples and not every frame.", "", snapshot->sampled);
    single(to, "current_fps", "Frames a second over the last second, while frames come.",
           basis.text, is_live ? snapshot->current_fps[snapshot->basis] : NAN);
    single(to, "window_average_fps", "Frames a second over the rolling window.", basis.text,
           snapshot->window.avg_fps);
    single(to, "window_max_frame_time_seconds", "The longest frame in the rolling window.",
           basis.text, snapshot->window.max_ms / 1000);
    family(to, "window_low_fps", "The 1% and 0.1% lows over the rolling window.");
    for (enum low_depth depth = 0; depth < LOW_DEPTH_COUNT; depth++)
        for (enum low_kind kind = 0; kind < LOW_KIND_COUNT; kind++)
            sample(to, "",
                   format_short("%s,low=\"%s\",kind=\"%s\"", basis.text,
                                depth == LOW_1 ? "1%" : "0.1%", low_kind_names[kind])
                       .text,
                   snapshot->window.low_fps[depth][kind]);
    family(to, "bottleneck", "1 for the present verdict.");
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        sample(to, "", format_short("verdict=\"%s\"", verdict_info[verdict].key).text,
               verdict == snapshot->present.verdict);
    for (enum value_kind kind = 0; latest != NULL && kind < VALUE_COUNT; kind++)
        if (value_info[kind].prometheus_name != NULL)
            single(to, value_info[kind].prometheus_name, "The mean reading over the last second.",
                   "", latest->values[kind] * value_info[kind].prometheus_scale);
    if (latest != NULL && latest->values[VALUE_GPU_POWER_W] > 0)
        single(to, "frames_per_joule", "Frames for each joule of GPU energy over the last second.",
               basis.text,
               snapshot->current_fps[snapshot->basis] / latest->values[VALUE_GPU_POWER_W]);
}

void prometheus_write(FILE *out, const struct snapshot *snapshot, enum live_state state,
                      double age_s)
{
    struct exposition to = {.out = out};

    single(&to, "build_info", "Always 1; the label gives the version.",
           "version=\"" PACKAGE_VERSION "\"", 1);
    family(&to, "state", "1 for the monitor's present state.");
    for (enum live_state each = 0; each < STATE_COUNT; each++)
        sample(&to, "", format_short("state=\"%s\"", live_state_names[each]).text, each == state);
    single(&to, "last_frame_age_seconds", "Time since the last frame arrived.", "", age_s);
    single(&to, "window_seconds", "The length of the rolling window.", "",
           ns_to_s(snapshot->measure.window_ns));
    single(&to, "skipped_rows_total", "Damaged rows that were skipped.", "",
           (double)snapshot->log.damage.skipped_rows);
    single(&to, "lost_datagrams_total", "Datagrams that never arrived.", "",
           (double)snapshot->log.damage.lost_datagrams);
    if (snapshot->has_frames)
        write_stream(&to, snapshot, state == STATE_LIVE);
}

#define RUN_NAME_MOST_BYTES 200

enum run_fact { FACT_DATE, FACT_DURATION, FACT_SET_ASIDE, FACT_WHOLE, FACT_PASSED, FACT_COUNT };

static const struct {
    const char *name, *help;
} run_facts[FACT_COUNT] = {
    [FACT_DATE] = {"run_start_time_seconds", "When the run was recorded, since 1970."},
    [FACT_DURATION] = {"run_duration_seconds", "The time that the run's figures are of."},
    [FACT_SET_ASIDE] = {"set_aside_seconds", "Time that the run's figures leave out."},
    [FACT_WHOLE] = {"run_whole", "1 if nothing suggests that frames of the run are missing."},
    [FACT_PASSED] = {"run_passed", "1 if the run met every requirement."},
};

/* The notes that frametail_run_info has, each with its label. */
static const char *const info_labels[][2] = {
    {"CPU", "cpu"}, {"GPU", "gpu"}, {"Driver", "driver"}, {"Resolution", "resolution"}};

struct prometheus_run {
    char *labels, *info;
    enum series_kind basis;
    enum value_kind latency_kind;
    double facts[FACT_COUNT], values[METRIC_SLOTS_MAX];
};

/* Finished runs are pushed to a server that others read. */
static void add_public_label(char *out, size_t size, const char *name, const char *text)
{
    char shown[NOTE_TEXT_SIZE];

    public_text(shown, sizeof shown, text);
    add_label(out, size, name, shown);
}

/* Two series with the same labels would make a scrape fail. */
static void add_log_label(struct prometheus_runs *runs, const char *name, char labels[LABELS_SIZE])
{
    char shown[PATH_SIZE], clean[RUN_NAME_MOST_BYTES], unique[sizeof clean + 24];

    public_text(shown, sizeof shown, name);
    text_clean(clean, sizeof clean, span_of(shown));
    text_format(unique, sizeof unique, "%s", clean);
    for (size_t number = 2; strings_find(&runs->names, unique) < runs->names.count; number++)
        text_format(unique, sizeof unique, "%s (%zu)", clean, number);
    strings_add(&runs->names, unique);
    add_label(labels, LABELS_SIZE, "log", unique);
}

void prometheus_runs_add(struct prometheus_runs *runs, const char *name,
                         const struct snapshot *snapshot, int64_t date_s,
                         const struct gate_result *gate)
{
    char labels[LABELS_SIZE] = "", info[COUNT_OF(info_labels) * 2 * (NOTE_TEXT_SIZE + 8)] = "";

    add_log_label(runs, name, labels);
    add_public_label(labels, sizeof labels, "process", snapshot->id->process);
    for (size_t i = 0; i < COUNT_OF(info_labels); i++)
        if (snapshot_note(snapshot, info_labels[i][0]) != NULL)
            add_public_label(info, sizeof info, info_labels[i][1],
                             snapshot_note(snapshot, info_labels[i][0]));
    runs->percentiles = snapshot->measure.percentiles;
    runs->items = memory_grow(runs->items, runs->count, &runs->capacity, sizeof *runs->items);

    struct prometheus_run *run = &runs->items[runs->count++];
    *run = (struct prometheus_run){
        .labels = text_copy(labels),
        .info = text_copy(info),
        .basis = snapshot->basis,
        .latency_kind = metric_latency_kind(snapshot),
        .facts = {[FACT_DATE] = date_s > 0 ? (double)date_s : NAN,
                  [FACT_DURATION] = snapshot->duration_s,
                  [FACT_SET_ASIDE] = snapshot_set_aside_s(snapshot),
                  [FACT_WHOLE] = gate_judge_whole(snapshot).status == STATUS_OK,
                  [FACT_PASSED] = gate->count > 0 ? (double)(gate->status == STATUS_OK) : NAN}};
    for (size_t slot = 0; slot < metric_slot_count(&runs->percentiles); slot++)
        run->values[slot] = metric_value(snapshot, metric_in_slot(&runs->percentiles, slot));
}

static void sample_run(struct exposition *to, const struct prometheus_run *run, const char *labels,
                       double value)
{
    text_format(to->labels, sizeof to->labels, "%s", run->labels);
    sample(to, "", labels, value);
}

static void write_slot(struct exposition *to, const struct prometheus_runs *runs, size_t slot)
{
    const enum metric metric = metric_in_slot(&runs->percentiles, slot);
    const struct metric_info *info = metric_row(metric);

    if (metric < METRIC_PERCENTILE)
        family(to, info->prometheus_name, format_short("The run's %s.", info->phrase).text);
    else if (slot == METRIC_COUNT)
        family(to, info->prometheus_name, "The run's frame time at a percentile.");
    for (const struct prometheus_run *run = runs->items; run < runs->items + runs->count; run++) {
        struct short_text labels = series_label(run->basis);

        if (info->reading_kind != NULL && run->latency_kind != VALUE_COUNT)
            SAY(labels, ",kind=\"%s\"", value_info[run->latency_kind].key);
        if (metric >= METRIC_PERCENTILE)
            SAY(labels, ",percentile=\"%s\"", metric_name(metric, "#").text);
        sample_run(to, run, labels.text, run->values[slot] * info->prometheus_scale);
    }
}

void prometheus_runs_finish(struct prometheus_runs *runs, FILE *out)
{
    struct exposition to = {.out = out};

    family(&to, "run_info", "Always 1; the labels give the test system.");
    for (size_t i = 0; i < runs->count; i++)
        sample_run(&to, &runs->items[i], runs->items[i].info, 1);
    for (enum run_fact fact = 0; fact < FACT_COUNT; fact++) {
        family(&to, run_facts[fact].name, run_facts[fact].help);
        for (size_t i = 0; i < runs->count; i++)
            sample_run(&to, &runs->items[i], "", runs->items[i].facts[fact]);
    }
    for (size_t slot = 0; slot < metric_slot_count(&runs->percentiles); slot++)
        write_slot(&to, runs, slot);
    for (size_t i = 0; i < runs->count; i++) {
        free(runs->items[i].labels);
        free(runs->items[i].info);
    }
    free(runs->items);
    strings_free(&runs->names);
    *runs = (struct prometheus_runs){0};
}
