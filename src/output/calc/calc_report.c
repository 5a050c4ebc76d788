#include "output/calc/calc_report.h"

#include <math.h>

#include "output/export/json.h"
#include "output/format.h"

#define WHAT_TO_EXAMINE                                                                          \
    "settings, memory channels, power limits, temperature, video memory, upscaling, background " \
    "load, the scene"

static const char *const prospect_names[] = {NULL, "likely", "borderline", "unlikely"};
static const char *const limit_names[VERDICT_COUNT] = {
    [VERDICT_GPU] = "gpu", [VERDICT_CPU] = "cpu", [VERDICT_CAPPED] = "cap"};

static struct short_text figure(double value, int usual_decimals, int precision)
{
    return format_number(value, precision == PRECISION_USUAL ? usual_decimals : precision);
}

static struct short_text frames_word(double frames)
{
    return frames == floor(frames) ? format_count((uint64_t)frames) : format_number(frames, 1);
}

static void add_step(struct table *steps, const char *name, double value, const char *result,
                     const char *working)
{
    if (isnan(value))
        return;
    table_add(steps, name);
    table_add(steps, result);
    table_add(steps, working);
}

static void add_low(struct table *steps, const char *name, double fps, int precision)
{
    add_step(steps, name, fps, format_short("%s FPS", figure(fps, 1, precision).text).text,
             format_short("= 1000 / %s ms", figure(calc_invert(fps), 2, precision).text).text);
}

void calc_report_run(struct page *page, const struct calc_input *input, int precision)
{
    const struct calc_result result = calc_work(input);
    const struct smoothness_band *band = smoothness_band(result.low_ratio_pct);
    const struct short_text frames =
        isnan(result.frames) ? (struct short_text){""} : frames_word(result.frames);
    struct table steps = {.columns = 3, .left_columns = 1U << 1 | 1U << 2};

    add_step(&steps, "Average", result.avg_fps,
             format_short("%s FPS", figure(result.avg_fps, 2, precision).text).text,
             isnan(result.frames)
                 ? format_short("= 1000 / %g ms", result.avg_ms).text
                 : format_short("= %s frames / %g s", frames.text, result.time_s).text);
    add_step(&steps, "Frame time", result.avg_ms,
             format_short("%s ms", figure(result.avg_ms, 2, precision).text).text,
             format_short("= 1000 / %g FPS", result.avg_fps).text);
    add_low(&steps, "1% low", input->low_1_fps, precision);
    add_low(&steps, "0.1% low", input->low_01_fps, precision);
    if (band != NULL)
        add_step(
            &steps, "Low ratio", result.low_ratio_pct,
            format_short("%s%%, %s", figure(result.low_ratio_pct, 0, precision).text, band->name)
                .text,
            format_short("= %.4g / %g FPS", input->low_1_fps, result.avg_fps).text);
    add_step(&steps, "Target", input->target_fps, format_short("%g FPS", input->target_fps).text,
             format_short("= a budget of %s ms a frame",
                          figure(calc_invert(input->target_fps), 2, precision).text)
                 .text);
    add_step(&steps, "Playback", result.playback_s,
             format_short("%s s", figure(result.playback_s, 2, precision).text).text,
             format_short("= %s frames / %g FPS", frames.text, input->target_fps).text);
    add_step(&steps, "Export speed", result.realtime_factor,
             format_short("%sx real time", figure(result.realtime_factor, 2, precision).text).text,
             format_short("= %g / %g FPS", result.avg_fps, input->target_fps).text);
    page_table(page, &steps);
}

json_t *calc_report_run_json(const struct calc_input *input)
{
    const struct calc_result result = calc_work(input);
    const struct smoothness_band *band = smoothness_band(result.low_ratio_pct);

    return json_pack("{si so so so so so so so ss? so so so}", "schema", JSON_SCHEMA, "frames",
                     to_json_number(result.frames), "time_s", to_json_number(result.time_s),
                     "avg_fps", to_json_number(result.avg_fps), "avg_ms",
                     to_json_number(result.avg_ms), "low_1", to_json_number(input->low_1_fps),
                     "low_01", to_json_number(input->low_01_fps), "low_ratio_pct",
                     to_json_number(result.low_ratio_pct), "feel", band != NULL ? band->name : NULL,
                     "target_fps", to_json_number(input->target_fps), "playback_s",
                     to_json_number(result.playback_s), "realtime_factor",
                     to_json_number(result.realtime_factor));
}

void calc_report_two_rates(struct page *page, double from_fps, double to_fps, int precision)
{
    const double saved_ms = calc_time_saved_ms(from_fps, to_fps);

    page_headline(page, format_short("%.5g to %.5g FPS %s %s ms a frame", from_fps, to_fps,
                                     saved_ms >= 0 ? "saves" : "costs",
                                     figure(fabs(saved_ms), 2, precision).text)
                            .text);
    page_paragraph(page, "1000 / %.5g - 1000 / %.5g = %s ms - %s ms; the rate changes by %s",
                   from_fps, to_fps, figure(calc_invert(from_fps), 2, precision).text,
                   figure(calc_invert(to_fps), 2, precision).text,
                   format_change(100 * (to_fps / from_fps - 1)).text);
}

json_t *calc_report_two_rates_json(double from_fps, double to_fps)
{
    return json_pack("{si s{sf sf} s{sf sf} sf sf}", "schema", JSON_SCHEMA, "from", "avg_fps",
                     from_fps, "avg_ms", calc_invert(from_fps), "to", "avg_fps", to_fps, "avg_ms",
                     calc_invert(to_fps), "time_saved_ms", calc_time_saved_ms(from_fps, to_fps),
                     "change_pct", 100 * (to_fps / from_fps - 1));
}

static const struct {
    double frames, time_s;
    const char *use;
} counts[] = {
    {240, 10, "a film clip"},           {300, 10, "a console game"},
    {900, 20, "playable, short of 60"}, {1800, 30, "standard PC play"},
    {5400, 60, "a VR headset"},         {8640, 60, "a fast display"},
    {28800, 120, "competitive play"},
};

static const struct {
    double fps;
    const char *use;
} budgets[] = {
    {24, "cinema"},
    {30, "consoles' quality modes, video"},
    {48, "high-frame-rate film"},
    {60, "standard PC and console play"},
    {90, "VR headsets"},
    {120, "fast televisions"},
    {144, "gaming monitors"},
    {165, "fast gaming monitors"},
    {240, "competitive play"},
    {360, "tournament displays"},
};

static void put_presets(struct page *page)
{
    struct table table = table_with_header("Preset|frames|s|FPS|1%|0.1%|ratio|feel|use");

    table.left_columns = 1U << 7 | 1U << 8;
    for (const struct calc_preset *preset = calc_presets; preset < calc_presets + CALC_PRESETS;
         preset++) {
        const struct calc_result result = calc_work(&preset->input);
        const struct smoothness_band *band = smoothness_band(result.low_ratio_pct);

        table_add(&table, preset->name);
        table_add(&table, format_count((uint64_t)result.frames).text);
        table_addf(&table, "%g", result.time_s);
        table_addf(&table, "%g", result.avg_fps);
        table_add(&table, band != NULL ? format_number(preset->input.low_1_fps, 0).text : "");
        table_add(&table, band != NULL ? format_number(preset->input.low_01_fps, 0).text : "");
        table_add(&table, band != NULL ? format_unit(result.low_ratio_pct, 0, "%").text : "");
        table_add(&table, band != NULL ? band->short_name : "");
        table_add(&table, preset->use);
    }
    page_table(page, &table);
}

void calc_report_tables(struct page *page, int precision)
{
    struct table table = table_with_header("Frames|time|FPS|typical of");

    table.left_columns = 1U << 3;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        table_add(&table, format_count((uint64_t)counts[i].frames).text);
        table_addf(&table, "%g s", counts[i].time_s);
        table_add(&table, figure(counts[i].frames / counts[i].time_s, 2, precision).text);
        table_add(&table, counts[i].use);
    }
    page_table(page, &table);

    table = table_with_header("FPS|budget, ms|typical of");
    table.left_columns = 1U << 2;
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        table_addf(&table, "%g", budgets[i].fps);
        table_add(&table, figure(calc_invert(budgets[i].fps), 2, precision).text);
        table_add(&table, budgets[i].use);
    }
    page_table(page, &table);

    table = table_with_header("1% low / average|at 60 FPS|feel");
    table.left_columns = 1U << 2;
    for (const struct smoothness_band *band = smoothness_bands;
         band < smoothness_bands + SMOOTHNESS_BANDS; band++) {
        const int edge_pct = band->from_pct > 0 ? band->from_pct : band[-1].from_pct;

        table_addf(&table, "%s %d%%", band->from_pct > 0 ? "from" : "below", edge_pct);
        table_addf(&table, "%g FPS", 0.6 * edge_pct);
        table_add(&table, band->name);
    }
    page_table(page, &table);
    put_presets(page);
}

json_t *calc_report_tables_json(void)
{
    json_t *rates = json_array(), *times = json_array(), *bands = json_array(),
           *presets = json_object();

    for (size_t i = 0; i < COUNT_OF(counts); i++)
        json_array_append_new(rates,
                              json_pack("{sf sf sf ss}", "frames", counts[i].frames, "time_s",
                                        counts[i].time_s, "avg_fps",
                                        counts[i].frames / counts[i].time_s, "use", counts[i].use));
    for (size_t i = 0; i < COUNT_OF(budgets); i++)
        json_array_append_new(times, json_pack("{sf sf ss}", "fps", budgets[i].fps, "budget_ms",
                                               calc_invert(budgets[i].fps), "use", budgets[i].use));
    for (size_t i = 0; i < SMOOTHNESS_BANDS; i++)
        json_array_append_new(bands, json_pack("{si ss}", "from_pct", smoothness_bands[i].from_pct,
                                               "feel", smoothness_bands[i].name));
    for (size_t i = 0; i < CALC_PRESETS; i++)
        json_object_set_new(presets, calc_presets[i].name,
                            calc_report_run_json(&calc_presets[i].input));
    return json_pack("{si so so so so}", "schema", JSON_SCHEMA, "rates", rates, "budgets", times,
                     "smoothness", bands, "presets", presets);
}

static const char *label_of(const struct estimate *estimate)
{
    return estimate->is_upscaled ? "upscaled" : "native";
}

static struct short_text range_word(const struct estimate *estimate, double times)
{
    const int decimals = estimate->midpoint_fps < 10;

    return format_short("%s–%s FPS, midpoint %s",
                        format_number(estimate->range_fps[0] * times, decimals).text,
                        format_number(estimate->range_fps[1] * times, decimals).text,
                        format_number(estimate->midpoint_fps * times, decimals).text);
}

static void add_check(struct table *facts, const struct estimate_check *check)
{
    struct short_text place = {"within"};

    if (check->outside_pct != 0)
        place = format_short("%.1f%% %s", fabs(check->outside_pct),
                             check->outside_pct < 0 ? "below" : "above");
    table_add(facts, "Check");
    table_addf(facts, "the log's %s FPS (%s) is %s the %srange",
               format_fps(check->measured_fps).text, check->frames, place.text,
               check->against_displayed ? "displayed " : "");
    if (fabs(check->outside_pct) > CHECK_SUSPICIOUS_PCT) {
        table_add(facts, "Examine");
        table_add(facts, WHAT_TO_EXAMINE);
    }
}

void calc_report_estimate(struct page *page, const struct estimate *estimate,
                          const struct estimate_check *check)
{
    struct table steps = table_with_header("Step|factor|FPS");
    struct table facts = table_of_facts();

    for (const struct estimate_step *step = estimate->steps;
         step < estimate->steps + estimate->step_count; step++) {
        table_add(&steps, step->what);
        table_add(&steps, isnan(step->factor) ? "" : format_short("x %.4g", step->factor).text);
        table_add(&steps, format_fps(step->fps).text);
    }
    page_table(page, &steps);
    page_paragraph(page, "The factors are planning assumptions, not measurements.");
    page_messages(page, "Note", &estimate->warnings);
    page_gap(page);

    table_add(&facts, "Estimate");
    table_addf(&facts, "%s%s (rendered, %s)", estimate->is_upper_bound ? "up to " : "",
               range_word(estimate, 1).text, label_of(estimate));
    if (!isnan(estimate->framegen)) {
        table_add(&facts, "Displayed");
        table_addf(&facts, "%s, with %gx frame generation, which adds no rendered frames",
                   range_word(estimate, estimate->framegen).text, estimate->framegen);
    }
    if (estimate->limit != VERDICT_UNKNOWN) {
        table_add(&facts, "Limit");
        table_add(&facts, estimate->limit == VERDICT_CAPPED
                              ? "the frame cap"
                              : format_short("the %s", verdict_info[estimate->limit].label).text);
    }
    table_add(&facts, "1% low");
    table_addf(&facts, "about %.0f FPS, for planning; not measured", estimate->planning_low_fps);
    if (estimate->prospect != PROSPECT_NONE) {
        table_add(&facts, "Target");
        table_addf(&facts, "%g FPS is %s; its budget is %.2f ms a frame", estimate->target_fps,
                   prospect_names[estimate->prospect], calc_invert(estimate->target_fps));
    }
    if (check != NULL)
        add_check(&facts, check);
    page_table(page, &facts);
}

static json_t *check_json(const struct estimate_check *check)
{
    if (check == NULL)
        return json_null();
    return json_pack("{sf ss ss sb sf ss?}", "measured_fps", check->measured_fps, "frames",
                     check->frames, "against", check->against_displayed ? "displayed" : "rendered",
                     "within", check->outside_pct == 0, "outside_pct", check->outside_pct,
                     "examine",
                     fabs(check->outside_pct) > CHECK_SUSPICIOUS_PCT ? WHAT_TO_EXAMINE : NULL);
}

json_t *calc_report_estimate_json(const struct estimate *estimate,
                                  const struct estimate_check *check)
{
    const double *range = estimate->range_fps;
    const double times = estimate->framegen;
    json_t *steps = json_array();
    json_t *displayed = isnan(times) ? json_null()
                                     : json_pack("{ss sf s[ff]}", "label", "displayed", "midpoint",
                                                 estimate->midpoint_fps * times, "range",
                                                 range[0] * times, range[1] * times);
    json_t *target = estimate->prospect == PROSPECT_NONE
                         ? json_null()
                         : json_pack("{sf ss sf}", "fps", estimate->target_fps, "verdict",
                                     prospect_names[estimate->prospect], "budget_ms",
                                     calc_invert(estimate->target_fps));

    for (const struct estimate_step *step = estimate->steps;
         step < estimate->steps + estimate->step_count; step++)
        json_array_append_new(steps, json_pack("{so so so}", "step", to_json_text(step->what),
                                               "factor", to_json_number(step->factor), "fps",
                                               to_json_number(step->fps)));
    return json_pack("{si sf s[ff] so so ss? ss sb sf so so so so so}", "schema", JSON_SCHEMA,
                     "midpoint", estimate->midpoint_fps, "range", range[0], range[1],
                     "hardware_factor", to_json_number(estimate->hardware_factor), "cpu_weight",
                     to_json_number(estimate->cpu_weight), "limit", limit_names[estimate->limit],
                     "label", label_of(estimate), "upper_bound", estimate->is_upper_bound,
                     "planning_low_1", estimate->planning_low_fps, "displayed", displayed, "target",
                     target, "check", check_json(check), "steps", steps, "warnings",
                     to_json_messages(&estimate->warnings));
}
