#include "output/run/report.h"

#include <math.h>
#include <stdarg.h>

#include "output/chart/text.h"
#include "output/chart/traces.h"
#include "output/run/cause_wording.h"
#include "output/run/effect_wording.h"
#include "output/run/limit_wording.h"
#include "output/run/section_wording.h"
#include "output/run/test_system.h"
#include "output/wording.h"

#define MARKS_LISTED 20
#define OTHER_STREAMS_LISTED 4
#define WORST_HITCHES_LISTED 5

/* A list of things in one table cell. */
struct listing {
    char text[2048];
};

PRINTF_LIKE(3, 4)
static void list_add(struct listing *list, const char *separator, const char *format, ...)
{
    char item[sizeof list->text];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(item, sizeof item, format, arguments);
    va_end(arguments);
    SAY(*list, "%s%s", list->text[0] != '\0' ? separator : "", item);
}

static void add_fact(struct table *facts, const char *name, const char *text)
{
    if (text[0] != '\0') {
        table_add(facts, name);
        table_add(facts, text);
    }
}

static void put_headline(struct page *page, const struct snapshot *snapshot)
{
    const struct figures *total = snapshot_total(snapshot);
    const struct sentence set_aside = wording_set_aside(&snapshot->account->set_aside),
                          blend = wording_blend(snapshot), modes = wording_mode_changes(snapshot),
                          causes = wording_cause_summary(snapshot->hitches);
    const double hidden = snapshot->account->every.totals[snapshot->basis].hitches - total->hitches;
    struct sentence line = {""};

    SAY(line, "%s FPS", format_fps(total->avg_fps).text);
    if (snapshot->generated && snapshot->basis != SERIES_DISPLAYED)
        SAY(line, " %s (%s displayed)", series_names[snapshot->basis],
            format_fps(snapshot->totals[SERIES_DISPLAYED].avg_fps).text);
    else
        SAY(line, " average");
    SAY(line, ", 1%% low %s, %s",
        wording_low(snapshot, total->low_fps[LOW_1][snapshot->display.lows]).text,
        wording_verdict(&snapshot->run.evidence));
    page_headline(page, line.text);
    page_paragraph(page, "%s · %s", wording_subject(snapshot).text,
                   format_duration(snapshot->duration_s).text);
    if (set_aside.text[0] != '\0')
        page_paragraph(
            page, "Set aside: %s.%s --section all counts every frame.", set_aside.text,
            hidden > 0
                ? format_short(" That holds %.0f hitch%s.", hidden, hidden == 1 ? "" : "es").text
                : "");
    if (blend.text[0] != '\0')
        page_paragraph(page, "%s", blend.text);
    if (modes.text[0] != '\0')
        page_paragraph(page, "%s", modes.text);
    if (snapshot_has_intervals(snapshot) && causes.text[0] != '\0')
        page_paragraph(page, "%s", causes.text);
}

static void add_marks(struct table *facts, const struct snapshot *snapshot)
{
    struct listing marks = {""};
    size_t count = 0;

    for (const struct mark *mark = NULL; (mark = snapshot_next_mark(snapshot, mark)) != NULL;)
        if (count++ < MARKS_LISTED)
            list_add(&marks, ", ", "%s", format_clock(ns_to_s(mark->at_ns), 1).text);
    if (count > MARKS_LISTED)
        list_add(&marks, " ", "and %zu more", count - MARKS_LISTED);
    add_fact(facts, "Marks", marks.text);
}

static void add_recorded_limits(struct table *facts, const struct snapshot *snapshot)
{
    const struct time_limits limits = snapshot->log.recorded_limits;
    struct listing text = {""};

    if (limits.skip_ns > 0)
        list_add(&text, " ", "--skip %.10gs", ns_to_s(limits.skip_ns));
    if (limits.until_ns > 0)
        list_add(&text, " ", "--until %.10gs", ns_to_s(limits.until_ns));
    if (text.text[0] != '\0' && (limits.skip_ns != snapshot->measure.skip_ns ||
                                 limits.until_ns != snapshot->measure.until_ns))
        list_add(&text, "; ", "others apply here");
    add_fact(facts, "Recorded with", text.text);
}

static void put_context(struct page *page, const char *name, const struct snapshot *snapshot)
{
    const struct log_summary *log = &snapshot->log;
    struct listing notes = {""}, others = {""};
    struct table facts = table_of_facts();

    add_fact(&facts, "File", page->format == PAGE_TEXT ? name : text_base_name(name));
    for (const struct note *note = NULL; (note = snapshot_next_note(snapshot, note)) != NULL;) {
        if (page->format == PAGE_TEXT)
            list_add(&notes, " · ", "%s: %s", note->key, note->text);
        else
            add_fact(&facts, note->key, note->text);
    }
    add_fact(&facts, "Context", notes.text);
    add_recorded_limits(&facts, snapshot);
    add_marks(&facts, snapshot);
    size_t other_count = 0;
    for (size_t i = 0; i < log->stream_count; i++)
        if (!log->streams[i].is_counted && other_count++ < OTHER_STREAMS_LISTED)
            list_add(&others, ", ", "%s", wording_stream_summary(&log->streams[i]).text);
    if (other_count > OTHER_STREAMS_LISTED)
        list_add(&others, " ", "and %zu more", other_count - OTHER_STREAMS_LISTED);
    add_fact(&facts, "Also in it", others.text);
    page_table(page, &facts);
}

static void put_rates(struct page *page, const struct snapshot *snapshot)
{
    struct table table =
        table_with_header("Frames|count|avg FPS|avg ms|1% low|0.1% low|worst ms|hitches");

    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++) {
        const struct figures *figures = &snapshot->totals[kind];

        if (figures->frames == 0)
            continue;
        table_add(&table, series_names[kind]);
        table_add(&table, format_count(figures->frames).text);
        table_add(&table, format_fps(figures->avg_fps).text);
        table_add(&table, format_number(figures->avg_ms, 2).text);
        for (enum low_depth depth = 0; depth < LOW_DEPTH_COUNT; depth++)
            table_add(&table,
                      wording_low(snapshot, figures->low_fps[depth][snapshot->display.lows]).text);
        table_add(&table, format_number(figures->max_ms, 1).text);
        table_add(&table, format_number(figures->hitches, 0).text);
    }
    page_table(page, &table);
}

static void put_lows(struct page *page, const struct snapshot *snapshot)
{
    struct table table = {.columns = 1 + LOW_KIND_COUNT};

    table_add(&table, "Lows, FPS");
    for (enum low_kind kind = 0; kind < LOW_KIND_COUNT; kind++)
        table_addf(&table, "%s%s", low_kind_names[kind],
                   kind == snapshot->display.lows ? " (above)" : "");
    for (enum low_depth depth = 0; depth < LOW_DEPTH_COUNT; depth++) {
        table_add(&table, depth == LOW_1 ? "1% low" : "0.1% low");
        for (enum low_kind kind = 0; kind < LOW_KIND_COUNT; kind++)
            table_add(&table,
                      wording_low(snapshot, snapshot_total(snapshot)->low_fps[depth][kind]).text);
    }
    page_table(page, &table);
}

static void put_percentiles(struct page *page, const struct histogram *histogram)
{
    struct table table = {.columns = 1 + PERCENTILE_COUNT};

    table_add(&table, "Percentile");
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        table_addf(&table, "%g%%", usual_percentiles[i]);
    table_add(&table, "ms");
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        table_add(&table,
                  format_number(histogram_percentile_ms(histogram, usual_percentiles[i]), 2).text);
    table_add(&table, "FPS");
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        table_add(&table,
                  format_fps(1000 / histogram_percentile_ms(histogram, usual_percentiles[i])).text);
    page_table(page, &table);
}

static void add_smoothness(struct table *facts, const struct snapshot *snapshot)
{
    const struct figures *total = snapshot_total(snapshot);
    const char *word = feel_info[figures_feel(total)].name;
    const double low_pct = figures_low_pct(total, snapshot->display.lows);
    struct listing text = {""};

    list_add(&text, "", "%s", word != NULL ? word : UNKNOWN_TEXT);
    if (!isnan(total->variation_ms))
        list_add(&text, "; ", "%s ms from one %s to the next%s",
                 format_ms(total->variation_ms).text, snapshot->sampled ? "sample" : "frame",
                 total->hitches > 0 ? ", with the hitches" : "");
    if (!isnan(low_pct))
        list_add(&text, "; ", "the 1%% low is %.0f%% of the average", low_pct);
    add_fact(facts, "Smoothness", text.text);
}

static void add_hitches(struct table *facts, const struct snapshot *snapshot)
{
    const struct figures *total = snapshot_total(snapshot);
    const struct hitches *hitches = snapshot->hitches;
    const struct hitches *ordinary =
        tally_hitches(&snapshot->account->ordinary_sums, snapshot->basis);
    const double period_s = hitch_list_period_s(snapshot->hitch_list);
    struct listing text = {""}, worst = {""};

    if (hitches->count == 0) {
        add_fact(facts, "Hitches", snapshot->sampled ? "none among the samples" : "none");
        return;
    }
    list_add(&text, "",
             "%.0f (%s a minute), taking %s or %s of the time; hitch time %s ms a second",
             total->hitches, format_number(total->hitches_per_min, 1).text,
             format_length(ns_to_ms(hitches->total_ns)).text, format_share(total->hitch_share).text,
             format_number(total->hitch_ms_per_s, 1).text);
    if (!isnan(period_s))
        list_add(&text, "; ", "every %.1f s", period_s);
    if (ordinary->count < hitches->count)
        list_add(&text, "; ", "%s in loads or long stalls",
                 ordinary->count == 0 ? "all"
                                      : format_count(hitches->count - ordinary->count).text);
    add_fact(facts, "Hitches", text.text);
    for (const struct hitch *hitch = hitches->worst;
         hitch < hitches->worst + MIN(hitches->count, WORST_HITCHES_LISTED); hitch++) {
        list_add(&worst, ", ", "%s at %s", wording_hitch_length(hitch).text,
                 format_clock(ns_to_s(hitch->start_ns), 1).text);
        if (hitch->slow_processor != PROCESSOR_UNKNOWN || hitch->cause.kind != CAUSE_NOT_PROBED)
            list_add(&worst, " ", "(%s)", wording_cause_label(hitch).text);
    }
    add_fact(facts, "Worst", worst.text);
    add_fact(facts, "What to try",
             wording_cause_advice(ordinary, snapshot->account->ordinary_sums.length_ns).text);
}

static void add_pacing(struct table *facts, const struct snapshot *snapshot)
{
    struct listing below = {""};
    double rates_fps[SLOW_RATES_MAX];

    add_smoothness(facts, snapshot);
    add_fact(facts, "Pacing", wording_bad_pacing(&snapshot_total(snapshot)->bad_pacing).text);
    add_hitches(facts, snapshot);
    for (size_t i = 0, count = snapshot_slow_rates(snapshot, rates_fps); i < count; i++)
        list_add(&below, ", ", "%g FPS %s", rates_fps[i],
                 format_share(snapshot_share_below(snapshot, rates_fps[i])).text);
    add_fact(facts, "Time below", below.text);
}

static void add_limit(struct table *facts, const struct snapshot *snapshot)
{
    const struct evidence *evidence = &snapshot->run.evidence;
    struct sentence advice = wording_dissent(evidence);

    if (advice.text[0] == '\0')
        SAY(advice, "%s.", wording_advice(evidence));
    add_fact(facts, "Scaler", wording_scaler(snapshot).text);
    if (evidence_shows_software(evidence))
        add_fact(facts, "Renderer", WORDING_SOFTWARE);
    table_add(facts, "Limit");
    table_addf(facts, "%s: %s. %s", wording_verdict(evidence), wording_evidence(evidence).text,
               advice.text);
    if (evidence->verdict != VERDICT_UNKNOWN || snapshot->run.shares[VERDICT_UNKNOWN] < 1)
        add_fact(facts, "Limit shares", wording_shares(&snapshot->run, ", ", PAGE_COLUMNS).text);
}

/* Latency and power stand among the readings. */
static void add_derived(struct table *facts, const struct snapshot *snapshot)
{
    const struct percentiles *chosen = &snapshot->measure.percentiles;
    struct listing list = {""};

    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        const struct metric_info *info = metric_row(metric);
        const double value = metric_value(snapshot, metric);

        if (info->fact_name != NULL && !isnan(value))
            add_fact(facts, info->fact_name,
                     format_unit(value, info->decimals, info->fact_unit).text);
    }
    for (size_t slot = METRIC_COUNT; slot < metric_slot_count(chosen); slot++) {
        const enum metric metric = metric_in_slot(chosen, slot);

        list_add(&list, ", ", "%s %s", metric_name(metric, "p#").text,
                 format_unit(metric_value(snapshot, metric), 2, "ms").text);
    }
    add_fact(facts, "Percentiles", list.text);
}

static void add_readings(struct table *facts, const char *name, const double *means,
                         enum value_kind first, enum value_kind end)
{
    struct listing list = {""};

    for (enum value_kind kind = first; kind < end; kind++)
        if (!isnan(means[kind]) && !value_is_latency(kind) && kind != VALUE_ANIMATION_ERROR_MS)
            list_add(&list, ", ", "%s %s", value_info[kind].label,
                     format_reading(means[kind], kind).text);
    add_fact(facts, name, list.text);
}

static void add_animation_error(struct listing *display, const struct snapshot *snapshot)
{
    const double error_ms = metric_value(snapshot, METRIC_ANIMATION_ERROR_MS);

    if (!isnan(error_ms))
        list_add(display, "; ", "animation error %.2f ms, or %s of a frame", error_ms,
                 format_share(error_ms / snapshot_total(snapshot)->avg_ms).text);
    else if (!isnan(snapshot->dropped_share))
        list_add(display, "; ", "animation error unknown: %s",
                 metric_why_unknown(snapshot, METRIC_ANIMATION_ERROR_MS));
}

static void add_display(struct table *facts, const struct snapshot *snapshot)
{
    struct mode_share modes[MODE_COUNT];
    const size_t count =
        snapshot->usual_mode != MODE_UNKNOWN ? snapshot_mode_shares(snapshot, modes) : 0;
    struct listing display = {""}, latencies = {""};

    for (size_t i = 0; i < count; i++) {
        list_add(&display, ", ", "%s", modes[i].name);
        if (count > 1)
            list_add(&display, " ", "(%s)", format_share(modes[i].share).text);
    }
    if (!isnan(snapshot->dropped_share))
        list_add(&display, "; ", "%s dropped (%s)", format_count(snapshot->dropped_rows).text,
                 format_share(snapshot->dropped_share).text);
    add_animation_error(&display, snapshot);
    add_fact(facts, "Display", display.text);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (metric_own_latency(metric) != VALUE_COUNT && !isnan(metric_value(snapshot, metric)))
            list_add(&latencies, "; ", "%s %.1f ms (%s)", metric_info[metric].phrase,
                     metric_value(snapshot, metric),
                     wording_latency(snapshot_latency(snapshot, metric_own_latency(metric))).text);
    add_fact(facts, "Mean latency", latencies.text);
}

static void put_facts(struct page *page, const struct snapshot *snapshot)
{
    struct table facts = table_of_facts();

    if (snapshot_has_intervals(snapshot))
        add_pacing(&facts, snapshot);
    add_limit(&facts, snapshot);
    add_fact(&facts, "Threads", wording_thread_loads(snapshot).text);
    add_display(&facts, snapshot);
    add_readings(&facts, "Mean times", snapshot->means, 0, VALUE_FIRST_SENSOR);
    add_readings(&facts, "Mean sensors", snapshot->means, VALUE_FIRST_SENSOR, VALUE_COUNT);
    add_derived(&facts, snapshot);
    page_table(page, &facts);
}

static void put_warnings(struct page *page, const struct snapshot *snapshot)
{
    struct messages warnings = {0};

    wording_warnings(snapshot, &warnings);
    wording_strain(&snapshot->strain, &warnings);
    page_messages(page, "Warning", &warnings);
    messages_free(&warnings);
}

void report_run(struct page *page, const char *name, const struct snapshot *snapshot)
{
    const bool has_intervals = snapshot_has_intervals(snapshot);
    struct test_system system = {0};

    test_system_add(&system, snapshot);
    test_system_give(&system, page);
    put_headline(page, snapshot);
    put_warnings(page, snapshot);
    section_table_put(page, snapshot);
    effect_put(page, snapshot);
    if (page->format != PAGE_HTML)
        put_context(page, name, snapshot);
    put_rates(page, snapshot);
    if (has_intervals) {
        chart_svg_run(page, text_base_name(name), snapshot);
        page_heading(page, "Lows and percentiles");
        put_lows(page, snapshot);
        put_percentiles(page, snapshot->histogram);
    }
    page_heading(page, "Pacing and limit");
    put_facts(page, snapshot);
    if (has_intervals)
        chart_text_run(page, snapshot);
    hitch_table_put(page, NULL, snapshot);
    if (page->format == PAGE_HTML) {
        page_heading(page, "What was measured");
        put_context(page, name, snapshot);
    }
}

void report_briefly(struct page *page, const struct snapshot *snapshot)
{
    const struct figures *total = snapshot_total(snapshot);

    put_headline(page, snapshot);
    page_paragraph(page, "%s frames, 0.1%% low %s (%s lows), worst %s, hitches %s",
                   format_count(total->frames).text,
                   wording_low(snapshot, total->low_fps[LOW_01][snapshot->display.lows]).text,
                   low_kind_names[snapshot->display.lows], format_length(total->max_ms).text,
                   format_number(total->hitches, 0).text);
    put_warnings(page, snapshot);
}

void hitch_table_put(struct page *page, const char *name, const struct snapshot *snapshot)
{
    if ((!snapshot->measure.keeps_hitches && page->format != PAGE_HTML) ||
        !snapshot_has_intervals(snapshot) || snapshot->hitches->count == 0)
        return;

    const struct hitches *hitches = snapshot->hitches;
    const bool has_all = snapshot->hitch_list->count == hitches->count;
    const struct hitch *listed = has_all ? snapshot->hitch_list->items : hitches->worst;
    const size_t count = has_all ? hitches->count : MIN(hitches->count, HITCHES_WORST);
    /* Text has no room for the evidence. */
    const bool has_clues =
        page->format != PAGE_TEXT && hitches_not_probed(hitches) < hitches->count;
    struct table table =
        table_with_header(has_clues ? "Hitch at|length|frames|waited for|cause|evidence"
                                    : "Hitch at|length|frames|waited for|cause");

    table.left_columns = 1U << 3 | 1U << 4 | 1U << 5;
    table.is_unbounded = true;
    for (size_t i = 0; i < count; i++) {
        const struct hitch *hitch = &listed[i];

        table_add(&table, format_clock(ns_to_s(hitch->start_ns), 2).text);
        table_add(&table, format_length(ns_to_ms(hitch->length_ns)).text);
        table_add(&table, format_count(hitch->frames).text);
        table_add(&table, hitch->slow_processor != PROCESSOR_UNKNOWN
                              ? processor_names[hitch->slow_processor]
                              : UNKNOWN_TEXT);
        table_add(&table, wording_cause(&hitch->cause).text);
        if (has_clues)
            table_add(&table, wording_clues(&hitch->cause).text);
    }
    page_heading(page, count == hitches->count ? "Every hitch" : "The longest hitches");
    if (count < hitches->count)
        page_paragraph(page, "%s shorter ones are left out; --hitches lists all %s.",
                       format_count(hitches->count - count).text,
                       format_count(hitches->count).text);
    if (name != NULL)
        page_paragraph(page, "%s", name);
    page_table(page, &table);
}
