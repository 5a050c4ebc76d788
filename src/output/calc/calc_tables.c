#include "output/calc/calc_tables.h"

#include <math.h>

#include "core/series.h"
#include "output/calc/calc_report.h"
#include "output/export/json.h"
#include "output/format.h"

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

void calc_tables_page(struct page *page, int precision)
{
    const int decimals = precision == PRECISION_USUAL ? 2 : precision;
    struct table table = table_with_header("Frames|time|FPS|typical of");

    table.left_columns = 1U << 3;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        table_add(&table, format_count((uint64_t)counts[i].frames).text);
        table_addf(&table, "%g s", counts[i].time_s);
        table_add(&table, format_number(counts[i].frames / counts[i].time_s, decimals).text);
        table_add(&table, counts[i].use);
    }
    page_table(page, &table);

    table = table_with_header("FPS|budget, ms|typical of");
    table.left_columns = 1U << 2;
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        table_addf(&table, "%g", budgets[i].fps);
        table_add(&table, format_number(calc_invert(budgets[i].fps), decimals).text);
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

json_t *calc_tables_json(void)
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
