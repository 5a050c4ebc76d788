#include "output/compare/compare_report.h"

#include <math.h>

#include "output/chart/text.h"
#include "output/chart/traces.h"
#include "output/run/limit_wording.h"
#include "output/run/table.h"

#define STRONG_RISE_PCT 15
#define WEAK_RISE_PCT 5
#define NOTABLE_LATENCY_PCT 10

static void say_unclear(struct sentence *line, const struct welch_test *average, const char *b_name)
{
    if (!isnan(average->runs_needed))
        SAY(*line,
            "Cannot tell yet: about %.0f runs a side would settle it; so far %s is %.1f%% %s",
            average->runs_needed, b_name, fabs(average->change_pct),
            average->change_pct < 0 ? "slower" : "faster");
    else if (!isnan(average->score))
        SAY(*line, "Cannot tell: the runs vary too much for a difference this small");
    else if (isnan(average->standard_error))
        SAY(*line, "%s was %.1f%% %s %s", b_name, fabs(average->change_pct),
            average->change_pct < 0 ? "slower" : "faster",
            average->a.runs == average->b.runs ? "in one run each" : "with only one run on a side");
    else
        SAY(*line, "Cannot tell: %s is %s%%, but the runs have no spread to judge it by", b_name,
            format_signed(average->change_pct, 1).text);
}

struct short_text compare_report_latency(const struct contrast *contrast)
{
    const struct welch_test *test = &contrast->tests[METRIC_LATENCY_MS];

    if (!(fabs(test->change_pct) >= NOTABLE_LATENCY_PCT))
        return (struct short_text){""};
    return format_short("latency %s from %.0f to %.0f ms", test->difference > 0 ? "rose" : "fell",
                        test->a.mean, test->b.mean);
}

struct sentence compare_report_headline(const struct comparison *comparison)
{
    const struct welch_test *average = &comparison->contrast.tests[METRIC_AVG_FPS];
    const char *b_name = comparison->sides[1].name;
    const bool is_worse = average->outcome == OUTCOME_WORSE;
    const double *ends = average->interval_pct;
    struct sentence line = {""};
    size_t said = 0;

    if (average->outcome == OUTCOME_UNCLEAR)
        say_unclear(&line, average, b_name);
    else if (average->outcome == OUTCOME_SAME)
        SAY(line, "%s is the same as %s, within %g%% (95%%: %s%% to %s%%)", b_name,
            comparison->sides[0].name, comparison->terms->tolerance_pct,
            format_signed(ends[0], 1).text, format_signed(ends[1], 1).text);
    else
        SAY(line, "%s is %.1f%% %s (95%%: %.1f%% to %.1f%%)", b_name, fabs(average->change_pct),
            is_worse ? "slower" : "faster", fabs(ends[is_worse]), fabs(ends[!is_worse]));

    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (metric != METRIC_AVG_FPS && !metric_info[metric].needs_readings &&
            comparison_has_slot(comparison, metric) &&
            comparison->contrast.tests[metric].outcome ==
                (is_worse ? OUTCOME_BETTER : OUTCOME_WORSE))
            SAY(line, "%s %s",
                said++ > 0                            ? " and"
                : average->outcome == OUTCOME_UNCLEAR ? ", but the second side's"
                                                      : ", but its",
                metric_info[metric].phrase);
    if (said > 0)
        SAY(line, " %s %s", said > 1 ? "are" : "is", is_worse ? "better" : "worse");
    if (compare_report_latency(&comparison->contrast).text[0] != '\0')
        SAY(line, "; %s", compare_report_latency(&comparison->contrast).text);
    if (side_alone_generating(comparison->sides) != NULL)
        SAY(line, "; only %s seems to use frame generation",
            side_alone_generating(comparison->sides)->name);
    if (isnan(average->standard_error))
        SAY(line, ". One run cannot tell that from chance");
    return line;
}

struct sentence compare_report_diagnosis(const struct comparison *comparison)
{
    const struct welch_test *average = &comparison->contrast.tests[METRIC_AVG_FPS];
    const struct welch_test *hitches = &comparison->contrast.tests[METRIC_HITCHES_PER_MIN];
    const double rise_pct = average->change_pct;
    struct sentence line = {""};

    if (comparison->terms->changed == CHANGED_NOTHING)
        return line;
    SAY(line, "Lowering the %s changed the average by %s%%",
        comparison->terms->changed == CHANGED_RESOLUTION ? "resolution" : "textures",
        format_signed(rise_pct, 1).text);
    if (comparison->terms->changed == CHANGED_RESOLUTION)
        SAY(line, ": %s.",
            rise_pct >= STRONG_RISE_PCT ? "the GPU was the limit"
            : rise_pct < WEAK_RISE_PCT  ? "the limit was the CPU or a frame cap"
                                        : "the GPU was the limit only part of the time");
    else if (isnan(hitches->difference))
        SAY(line, ". Telling memory pressure needs the hitch rate, and so logs.");
    else if (hitches->change_pct <= -50 && rise_pct < WEAK_RISE_PCT)
        SAY(line, ", with far fewer hitches: that points to memory pressure.");
    else if (hitches->change_pct <= -50)
        SAY(line,
            ", with far fewer hitches: video memory was probably short enough to cost speed too.");
    else
        SAY(line, ", and did not remove the hitches: no sign of a shortage of video memory.");
    if (average->outcome == OUTCOME_UNCLEAR && !(average->interval_pct[1] < WEAK_RISE_PCT))
        SAY(line, " The runs do not establish that change yet.");
    return line;
}

struct short_text compare_report_interval(const struct welch_test *test, const char *between)
{
    const bool is_relative = !isnan(test->interval_pct[0]) && !test->lower_is_better;
    const double *ends = is_relative ? test->interval_pct : test->interval;

    if (isnan(ends[0]))
        return (struct short_text){UNKNOWN_TEXT};
    return format_short("%s%s%s%s", format_signed(ends[0], fabs(ends[0]) < 100).text, between,
                        format_signed(ends[1], fabs(ends[1]) < 100).text, is_relative ? "%" : "");
}

struct short_text compare_report_change(const struct welch_test *test)
{
    struct welch_test relative = *test;

    relative.lower_is_better = false;
    return format_short(
        "%s%s (95%%: %s)", format_signed(known_or(test->change_pct, test->difference), 1).text,
        isnan(test->change_pct) ? "" : "%", compare_report_interval(&relative, " to ").text);
}

struct sentence compare_report_finding(const struct comparison *comparison, size_t slot)
{
    const struct welch_test *test = &comparison->contrast.tests[slot];
    const char *doubt = comparison->contrast.gate_doubts[slot];
    struct sentence line = {""};

    SAY(line, "%s: %s at most %g%% worse, measured %s",
        wording_status(comparison->contrast.gate_statuses[slot]),
        metric_key(terms_metric(comparison->terms, slot)).text, comparison->terms->allowed_pct,
        compare_report_change(test).text);
    if (doubt != NULL)
        SAY(line, "; %s", doubt);
    return line;
}

/* Where a table has no room for the word, a question mark stands for unknown. */
static void add_figure(struct table *table, double value, struct short_text word)
{
    table_add(table, isnan(value) ? "?" : word.text);
}

static void add_test(struct table *table, enum metric metric, const struct welch_test *test,
                     const char *between)
{
    table_add(table, metric_name(metric, metric_row(metric)->label).text);
    table_add(table, wording_metric(metric, test->a.mean).text);
    table_add(table, wording_metric(metric, test->b.mean).text);
    if (test->lower_is_better)
        add_figure(table, test->difference, format_signed(test->difference, 1));
    else
        add_figure(table, test->change_pct,
                   format_short("%s%%", format_signed(test->change_pct, 1).text));
    add_figure(table, test->interval[0], compare_report_interval(test, between));
    add_figure(table, test->standard_error, format_ms(test->standard_error));
    add_figure(table, test->score, format_number(test->score, test->score < 99.995 ? 2 : 0));
    add_figure(table, test->p,
               test->p < 0.001 ? (struct short_text){"<.001"} : format_number(test->p, 3));
    table_add(table, outcome_names[test->outcome]);
}

static void add_frame_time(struct table *table, const struct welch_test *average)
{
    table_add(table, "frame ms");
    table_add(table, format_number(1000 / average->a.mean, 2).text);
    table_add(table, format_number(1000 / average->b.mean, 2).text);
    table_add(table, format_signed(welch_frame_time_change_ms(average), 2).text);
    while (table->count % table->columns != 0)
        table_add(table, "");
}

static void put_tests(struct page *page, const struct comparison *comparison)
{
    const struct welch_test *average = &comparison->contrast.tests[METRIC_AVG_FPS];
    struct table table =
        table_with_header(page->format == PAGE_TEXT
                              ? "|A|B|change|95% interval|SE|score|p|verdict"
                              : "Metric|A|B|change|95% interval|standard error|score|p|verdict");

    for (size_t slot = 0; slot < terms_slot_count(comparison->terms); slot++) {
        if (!comparison_has_slot(comparison, slot))
            continue;
        add_test(&table, terms_metric(comparison->terms, slot), &comparison->contrast.tests[slot],
                 page->format == PAGE_TEXT ? ".." : " to ");
        if (slot == METRIC_AVG_FPS)
            add_frame_time(&table, average);
    }
    page_table(page, &table);
    if (!comparison_has_logs(comparison) && !isnan(average->score)) {
        page_paragraph(page, "difference = %g - %g = %g FPS; 95%%: %.3f to %.3f", average->b.mean,
                       average->a.mean, average->difference, average->interval[0],
                       average->interval[1]);
        page_paragraph(page, "standard error = sqrt(%g^2 / %zu + %g^2 / %zu) = %.4f", average->a.sd,
                       average->a.runs, average->b.sd, average->b.runs, average->standard_error);
        page_paragraph(page,
                       "score = %g / %.4f = %.2f; Welch's t with %.1f degrees of freedom: p = %.2g",
                       fabs(average->difference), average->standard_error, average->score,
                       average->df, average->p);
        page_gap(page);
    }
}

static void put_sides(struct page *page, const struct comparison *comparison)
{
    struct table facts = table_of_facts();

    for (size_t s = 0; s < 2; s++) {
        const struct side *side = &comparison->sides[s];
        const struct sample average = s == 0 ? comparison->contrast.tests[METRIC_AVG_FPS].a
                                             : comparison->contrast.tests[METRIC_AVG_FPS].b;
        const char *letter = s == 0 ? "A" : "B";
        struct sentence line = {""};
        double share = 0;
        const struct evidence limit = side_limit(side, &share);

        if (!span_equals_ignoring_case(span_of(side->name), letter))
            SAY(line, "%s: ", side->name);
        SAY(line, "%zu run%s, %s FPS", average.runs, text_plural(average.runs),
            format_fps(average.mean).text);
        if (average.runs > 1)
            SAY(line, ", standard deviation %s", format_number(average.sd, 2).text);
        if (side->runs.count > 0)
            SAY(line, "; %s %s of the time", wording_verdict(&limit), format_share(share).text);
        table_add(&facts, letter);
        table_add(&facts, line.text);
    }
    page_table(page, &facts);
}

static void put_runs(struct page *page, const struct comparison *comparison)
{
    struct trace traces[CHART_TRACES_MAX];
    struct sentence labels[CHART_TRACES_MAX + 1];
    struct run_table runs = {0};
    size_t count = 0;

    for (unsigned s = 0; s < 2; s++) {
        const struct side *side = &comparison->sides[s];

        for (size_t i = 0; i < side->runs.count; i++) {
            const struct snapshot *snapshot = &side->runs.items[i].snapshot;

            text_format(labels[count].text, sizeof labels[count].text, "%c: %s", "AB"[s],
                        text_base_name(side->runs.items[i].name));
            run_table_add(&runs, labels[count].text, snapshot);
            if (i < CHART_TRACES_MAX / 2 && snapshot_has_intervals(snapshot)) {
                traces[count] = (struct trace){snapshot, labels[count].text, side->name, s};
                count++;
            }
        }
    }
    page_heading(page, "The runs");
    chart_text_sides(page, comparison);
    report_table(page, &runs);
    run_table_free(&runs);
    if (page->format == PAGE_HTML &&
        count < comparison->sides[0].runs.count + comparison->sides[1].runs.count)
        page_paragraph(page, "The charts below show %zu of the runs.", count);
    chart_svg_traces(page, traces, count);
}

void compare_report_tests(struct page *page, const struct comparison *comparison)
{
    const struct sentence diagnosis = compare_report_diagnosis(comparison);

    page_headline(page, compare_report_headline(comparison).text);
    if (diagnosis.text[0] != '\0')
        page_paragraph(page, "%s", diagnosis.text);
    page_gap(page);
    put_sides(page, comparison);
    put_tests(page, comparison);
}

void compare_report_runs(struct page *page, const struct comparison *comparison)
{
    if (page->format == PAGE_HTML) {
        page_heading(page, "Side by side");
        page_paragraph(page, "A bar is the mean of the runs, a whisker its 95%% interval, and a "
                             "dot one run. The verdicts come from Welch's t-test on the runs.");
    }
    for (size_t slot = 0; slot < terms_slot_count(comparison->terms); slot++)
        if (comparison_has_slot(comparison, slot))
            chart_svg_sides(page, comparison, slot);
    if (comparison_has_logs(comparison))
        put_runs(page, comparison);
}
