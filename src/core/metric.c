#include "core/metric.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double read_mean(const struct snapshot *snapshot, enum value_kind kind)
{
    return kind != VALUE_COUNT ? snapshot->means[kind] : NAN;
}

enum value_kind metric_latency_kind(const struct snapshot *snapshot)
{
    static const enum value_kind kinds[] = {VALUE_PC_LATENCY_MS, VALUE_INPUT_LATENCY_MS,
                                            VALUE_DISPLAY_LATENCY_MS};

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (!isnan(read_mean(snapshot, kinds[i])))
            return kinds[i];
    return VALUE_COUNT;
}

enum value_kind metric_own_latency(enum metric metric)
{
    switch (metric) {
    case METRIC_PC_LATENCY_MS:
        return VALUE_PC_LATENCY_MS;
    case METRIC_INPUT_LATENCY_MS:
        return VALUE_INPUT_LATENCY_MS;
    case METRIC_DISPLAY_LATENCY_MS:
        return VALUE_DISPLAY_LATENCY_MS;
    default:
        return VALUE_COUNT;
    }
}

/* clang-format off */
const struct metric_info metric_info[METRIC_COUNT + 1] = {
    [METRIC_AVG_FPS] = {
        .key = "avg_fps", .label = "average", .phrase = "average",
        .chart_title = "Average FPS",
        .prometheus_name = "run_average_fps", .prometheus_scale = 1,
        .unit = METRIC_UNIT_FPS, .decimals = 2, .table_decimals = 1,
        .why_unknown = "too few frames",
        .from_samples = SAMPLES_TELL_VALUE, .is_compared = true,
    },
    [METRIC_LOW_1] = {
        .key = "low_1", .label = "1% low", .phrase = "1% low",
        .chart_title = "1% low, FPS",
        .prometheus_name = "run_low_1_fps", .prometheus_scale = 1,
        .unit = METRIC_UNIT_FPS, .decimals = 2, .table_decimals = 1,
        .why_unknown = "the 1% low needs 100 frames",
        .is_compared = true,
    },
    [METRIC_LOW_01] = {
        .key = "low_01", .label = "0.1% low", .phrase = "0.1% low",
        .chart_title = "0.1% low, FPS",
        .prometheus_name = "run_low_01_fps", .prometheus_scale = 1,
        .unit = METRIC_UNIT_FPS, .decimals = 2, .table_decimals = 1,
        .why_unknown = "the 0.1% low needs 1,000 frames",
        .is_compared = true,
    },
    [METRIC_HITCHES_PER_MIN] = {
        .key = "hitches_per_min", .label = "hitches/min", .phrase = "hitch rate",
        .chart_title = "Hitches a minute (lower is better)",
        .prometheus_name = "run_hitches_per_second", .prometheus_scale = 1.0 / 60,
        .unit = METRIC_UNIT_NONE, .decimals = 2, .table_decimals = 1,
        .why_unknown = "too few frames",
        .lower_is_better = true, .is_compared = true, .can_be_zero = true,
    },
    [METRIC_MAX_MS] = {
        .key = "max_ms", .label = "worst ms", .phrase = "longest frame",
        .chart_title = "Longest frame, ms (lower is better)",
        .prometheus_name = "run_max_frame_time_seconds", .prometheus_scale = 1e-3,
        .unit = METRIC_UNIT_MS, .decimals = 2, .table_decimals = 1,
        .why_unknown = "too few frames",
        .from_samples = SAMPLES_TELL_AT_LEAST, .lower_is_better = true, .only_grows = true,
    },
    [METRIC_HITCHES] = {
        .key = "hitches", .label = "hitches", .phrase = "hitch count",
        .chart_title = "Hitches (lower is better)",
        .prometheus_name = "hitches_total", .prometheus_scale = 1,
        .unit = METRIC_UNIT_NONE, .decimals = 0, .table_decimals = 1,
        .why_unknown = "too few frames",
        .lower_is_better = true, .only_grows = true,
    },
    [METRIC_LATENCY_MS] = {
        .key = "latency_ms", .label = "latency ms", .phrase = "latency",
        .chart_title = "Latency, ms (lower is better)",
        .prometheus_name = "run_latency_seconds", .prometheus_scale = 1e-3,
        .unit = METRIC_UNIT_MS, .decimals = 1, .table_decimals = 1,
        .reading_kind = metric_latency_kind, .why_unknown = "the log has no latency",
        .from_samples = SAMPLES_TELL_VALUE, .lower_is_better = true, .is_compared = true,
        .needs_readings = true,
    },
    [METRIC_GPU_POWER_W] = {
        .key = "gpu_power_w", .label = "GPU W", .phrase = "GPU power",
        .chart_title = "GPU power, W (lower is better)",
        .prometheus_name = "run_gpu_power_watts", .prometheus_scale = 1,
        .unit = METRIC_UNIT_WATTS, .decimals = 1, .table_decimals = 1,
        .why_unknown = "the log has no GPU power",
        .from_samples = SAMPLES_TELL_VALUE, .lower_is_better = true, .is_compared = true,
        .needs_readings = true,
    },
    [METRIC_CPU_POWER_W] = {
        .key = "cpu_power_w", .label = "CPU W", .phrase = "CPU power",
        .chart_title = "CPU power, W (lower is better)",
        .prometheus_name = "run_cpu_power_watts", .prometheus_scale = 1,
        .unit = METRIC_UNIT_WATTS, .decimals = 1, .table_decimals = 1,
        .why_unknown = "the log has no CPU power",
        .from_samples = SAMPLES_TELL_VALUE, .lower_is_better = true, .is_compared = true,
        .needs_readings = true,
    },
    [METRIC_FRAMES_PER_JOULE] = {
        .key = "frames_per_joule", .label = "frames/J", .phrase = "efficiency",
        .chart_title = "Frames per joule of GPU energy", .is_charted = true,
        .fact_name = "Efficiency", .fact_unit = "frames per joule of GPU energy",
        .prometheus_name = "run_frames_per_joule", .prometheus_scale = 1,
        .unit = METRIC_UNIT_NONE, .decimals = 3, .table_decimals = 3,
        .why_unknown = "the log has no GPU power",
        .from_samples = SAMPLES_TELL_VALUE, .is_compared = true, .needs_readings = true,
    },
    [METRIC_HITCH_MS_PER_S] = {
        .key = "hitch_ms_per_s", .label = "hitch ms/s", .phrase = "hitch time",
        .chart_title = "Hitch time, ms a second (lower is better)",
        .prometheus_name = "run_hitch_time_ratio", .prometheus_scale = 1e-3,
        .unit = METRIC_UNIT_NONE, .decimals = 2, .table_decimals = 1,
        .why_unknown = "too few frames",
        .lower_is_better = true, .is_compared = true, .can_be_zero = true,
    },
    [METRIC_ANIMATION_ERROR_MS] = {
        .key = "animation_error_ms", .label = "anim. error", .phrase = "animation error",
        .chart_title = "Mean animation error, ms (lower is better)", .is_charted = true,
        .prometheus_name = "run_animation_error_seconds", .prometheus_scale = 1e-3,
        .unit = METRIC_UNIT_MS, .decimals = 2, .table_decimals = 2,
        .why_unknown = "the log has no animation error, nor the times that it follows from",
        .lower_is_better = true, .is_compared = true, .can_be_zero = true, .needs_readings = true,
    },
    [METRIC_DISPLAYED_FPS] = {
        .key = "displayed_fps", .label = "displayed", .phrase = "displayed rate",
        .chart_title = "Displayed FPS (higher is better)",
        .prometheus_name = "run_displayed_fps", .prometheus_scale = 1,
        .unit = METRIC_UNIT_FPS, .decimals = 2, .table_decimals = 1,
        .why_unknown = "the log does not say which frames were displayed",
        .is_compared = true, .needs_readings = true,
    },
    [METRIC_DROPPED_PCT] = {
        .key = "dropped_pct", .label = "dropped %", .phrase = "share of dropped frames",
        .chart_title = "Frames that never reached the screen, % (lower is better)",
        .prometheus_name = "run_dropped_frames_ratio", .prometheus_scale = 1e-2,
        .unit = METRIC_UNIT_PERCENT, .decimals = 2, .table_decimals = 1,
        .why_unknown = "the log does not say which frames were displayed",
        .lower_is_better = true, .is_compared = true, .can_be_zero = true, .needs_readings = true,
    },
    [METRIC_PC_LATENCY_MS] = {
        .key = "pc_latency_ms", .label = "PC latency", .phrase = "PC latency",
        .chart_title = "Mean PC latency, ms (lower is better)", .is_charted = true,
        .prometheus_name = "run_pc_latency_seconds", .prometheus_scale = 1e-3,
        .unit = METRIC_UNIT_MS, .decimals = 1, .table_decimals = 1,
        .why_unknown = "the log has no PC latency",
        .from_samples = SAMPLES_TELL_VALUE, .lower_is_better = true, .is_compared = true,
        .needs_readings = true,
    },
    [METRIC_INPUT_LATENCY_MS] = {
        .key = "input_latency_ms", .label = "input lag", .phrase = "input lag",
        .chart_title = "Mean input lag, ms (lower is better)", .is_charted = true,
        .prometheus_name = "run_input_latency_seconds", .prometheus_scale = 1e-3,
        .unit = METRIC_UNIT_MS, .decimals = 1, .table_decimals = 1,
        .why_unknown = "the log has no input lag",
        .from_samples = SAMPLES_TELL_VALUE, .lower_is_better = true, .is_compared = true,
        .needs_readings = true,
    },
    [METRIC_DISPLAY_LATENCY_MS] = {
        .key = "display_latency_ms", .label = "display lag", .phrase = "display lag",
        .chart_title = "Mean display lag, ms (lower is better)", .is_charted = true,
        .prometheus_name = "run_display_latency_seconds", .prometheus_scale = 1e-3,
        .unit = METRIC_UNIT_MS, .decimals = 1, .table_decimals = 1,
        .why_unknown = "the log has no display lag",
        .from_samples = SAMPLES_TELL_VALUE, .lower_is_better = true, .is_compared = true,
        .needs_readings = true,
    },
    [METRIC_PERCENTILE] = {
        .key = "p#_ms", .label = "p# ms", .phrase = "p# frame time",
        .chart_title = "Frame time at percentile #, ms (lower is better)",
        .prometheus_name = "run_frame_time_percentile_seconds", .prometheus_scale = 1e-3,
        .unit = METRIC_UNIT_MS, .decimals = 2, .table_decimals = 2,
        .why_unknown = "too few frames for that percentile",
        .lower_is_better = true, .is_compared = true,
    },
};
/* clang-format on */

static double percent_of(enum metric metric)
{
    return (double)(metric - METRIC_PERCENTILE) / PER_PERCENT;
}

struct metric_name metric_name(enum metric metric, const char *name)
{
    const int before = (int)strcspn(name, "#");
    struct metric_name filled;

    text_format(filled.text, sizeof filled.text, "%.*s", before, name);
    if (name[before] == '#')
        text_append(filled.text, sizeof filled.text, "%g%s", percent_of(metric), name + before + 1);
    return filled;
}

bool metric_of_percentile(double percent, enum metric *metric)
{
    const double steps = round(percent * PER_PERCENT);

    if (!(steps >= 1 && steps <= METRIC_LAST_PERCENTILE - METRIC_PERCENTILE) ||
        fabs(steps - percent * PER_PERCENT) > 1e-6)
        return false;
    *metric = (enum metric)(METRIC_PERCENTILE + (int)steps);
    return true;
}

bool metric_of_key(struct span key, enum metric *metric)
{
    struct metric_name name;

    for (*metric = 0; *metric < METRIC_COUNT; (*metric)++)
        if (span_equals_ignoring_case(key, metric_info[*metric].key))
            return true;
    text_clean(name.text, sizeof name.text, key);
    return key.length > 1 && metric_of_percentile(strtod(name.text + 1, NULL), metric) &&
           span_equals_ignoring_case(key, metric_key(*metric).text);
}

static double percentile_ms(const struct snapshot *snapshot, enum metric metric)
{
    const struct percentiles *chosen = &snapshot->measure.percentiles;

    for (size_t i = 0; i < chosen->count; i++)
        if (chosen->items[i] == metric - METRIC_PERCENTILE)
            return snapshot->percentiles_ms[i];
    return snapshot_has_intervals(snapshot) && snapshot->histogram != NULL
               ? histogram_percentile_ms(snapshot->histogram, percent_of(metric))
               : NAN;
}

double metric_value(const struct snapshot *snapshot, enum metric metric)
{
    const struct figures *total = snapshot_total(snapshot);

    /* With no default, the compiler names a metric that has no case. */
    switch (metric) {
    case METRIC_AVG_FPS:
        return total->avg_fps;
    case METRIC_LOW_1:
        return total->low_fps[LOW_1][snapshot->display.lows];
    case METRIC_LOW_01:
        return total->low_fps[LOW_01][snapshot->display.lows];
    case METRIC_HITCHES_PER_MIN:
        return total->hitches_per_min;
    case METRIC_MAX_MS:
        return total->max_ms;
    case METRIC_HITCHES:
        return total->hitches;
    case METRIC_LATENCY_MS:
        return read_mean(snapshot, metric_latency_kind(snapshot));
    case METRIC_GPU_POWER_W:
        return read_mean(snapshot, VALUE_GPU_POWER_W);
    case METRIC_CPU_POWER_W:
        return read_mean(snapshot, VALUE_CPU_POWER_W);
    case METRIC_FRAMES_PER_JOULE:
        return total->avg_fps / read_mean(snapshot, VALUE_GPU_POWER_W);
    case METRIC_HITCH_MS_PER_S:
        return total->hitch_ms_per_s;
    case METRIC_ANIMATION_ERROR_MS:
        return read_mean(snapshot, VALUE_ANIMATION_ERROR_MS);
    case METRIC_DISPLAYED_FPS:
        return known_or(snapshot->totals[SERIES_DISPLAYED].avg_fps,
                        snapshot->totals[SERIES_PRESENTED].avg_fps * (1 - snapshot->dropped_share));
    case METRIC_DROPPED_PCT:
        return 100 * snapshot->dropped_share;
    case METRIC_PC_LATENCY_MS:
    case METRIC_INPUT_LATENCY_MS:
    case METRIC_DISPLAY_LATENCY_MS:
        return read_mean(snapshot, metric_own_latency(metric));
    case METRIC_PERCENTILE:
    case METRIC_LAST_PERCENTILE:
        break;
    }
    return percentile_ms(snapshot, metric);
}

bool metric_is_mostly_stale(const struct snapshot *snapshot, enum metric metric)
{
    if ((metric != METRIC_GPU_POWER_W && metric != METRIC_FRAMES_PER_JOULE) ||
        !snapshot->has_stale_gpu_power)
        return false;

    const struct tally *sums = &snapshot->account->counted_sums;
    return isnan(read_mean(snapshot, VALUE_GPU_POWER_W)) ||
           2 * readings_total(&sums->readings, VALUE_GPU_POWER_W).weight < (double)sums->length_ns;
}

const char *metric_why_unknown(const struct snapshot *snapshot, enum metric metric)
{
    const bool is_animation = metric == METRIC_ANIMATION_ERROR_MS;

    if (metric_is_mostly_stale(snapshot, metric))
        return "the GPU's readings stood still for most of the run, as when a logger stops polling";
    if (!snapshot_has_intervals(snapshot) || (is_animation && snapshot->display_faulty))
        return "the log's display times are faulty";
    if (is_animation && (snapshot_may_have_generated(snapshot) || snapshot->is_said_to_generate))
        return "it cannot be worked out where frames may be generated";
    if ((is_animation || metric == METRIC_DISPLAYED_FPS || metric == METRIC_DROPPED_PCT) &&
        snapshot->dropped_rows > 0 && isnan(snapshot->dropped_share))
        return "the log has no frame as displayed, as when a window is hidden";
    return metric_row(metric)->why_unknown;
}

enum metric metric_in_slot(const struct percentiles *chosen, size_t slot)
{
    ASSERT(slot < metric_slot_count(chosen));
    return (enum metric)(
        slot < METRIC_COUNT ? slot : METRIC_PERCENTILE + chosen->items[slot - METRIC_COUNT]);
}

bool metric_find_slot(struct percentiles *chosen, enum metric metric, size_t *slot)
{
    for (*slot = 0; *slot < metric_slot_count(chosen); (*slot)++)
        if (metric_in_slot(chosen, *slot) == metric)
            return true;
    if (chosen->count == PERCENTILES_MAX)
        return false;
    chosen->items[chosen->count++] = metric - METRIC_PERCENTILE;
    return true;
}
