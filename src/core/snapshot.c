#include "core/snapshot.h"

#include <math.h>

#include "base/base.h"
#include "core/monitor.h"
#include "core/series.h"

#define SHORT_FRAMES 100
#define SMOOTH_MOST_HITCH_SHARE 0.01
#define LEAST_COVERAGE 0.8

const char *const live_state_names[STATE_COUNT] = {"waiting", "live", "stale", "ended"};

static enum series_kind natural_basis(const struct stream *stream)
{
    if (stream->series[SERIES_RENDERED] != NULL &&
        (stream->generated_rows > 0 || stream->series[SERIES_PRESENTED] == NULL))
        return SERIES_RENDERED;
    return stream->series[SERIES_PRESENTED] != NULL ? SERIES_PRESENTED : SERIES_DISPLAYED;
}

static bool has_uneven_presents(const struct stream *stream)
{
    const struct series *presented = stream->series[SERIES_PRESENTED];

    return presented != NULL &&
           cadence_is_uneven(&stream->cadence, histogram_quantile_ms(&presented->histogram, 0.5));
}

static struct strain strain_since(const struct stream *stream, int64_t after_ns)
{
    return (struct strain){
        .power_limited = stream->power_limited_ns > after_ns,
        .heat_limited = stream->heat_limited_ns > after_ns,
        .clock_fell = stream->sensors.clock_fell_ns > after_ns,
        .memory_pressed = stream->memory_pressed_ns > after_ns,
    };
}

/* Samples add up to less than the time in which they were taken. */
static void set_duration(struct figures *figures, double duration_s)
{
    figures->duration_s = duration_s;
    figures->hitches_per_min = duration_s > 0 ? 60 * figures->hitches / duration_s : NAN;
}

static void take_totals(struct snapshot *snapshot, const struct stream *stream)
{
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        if (stream->series[kind] != NULL)
            snapshot->totals[kind] = series_total_figures(stream->series[kind]);
    if (snapshot->sampled)
        set_duration(&snapshot->totals[SERIES_PRESENTED],
                     ns_to_s(stream->to_ns - stream->first_end_ns));
    if (snapshot->display_faulty)
        snapshot->totals[SERIES_DISPLAYED] =
            figures_from_count(stream->shown_rows, ns_to_s(stream->to_ns - stream->from_ns));
    snapshot->duration_s = snapshot_total(snapshot)->duration_s;
}

/* A window's frames of the last so long, by count alone. */
static struct figures count_frames(const struct stream *stream, const struct window *window,
                                   int64_t span_ns)
{
    return figures_from_count(window->count - window_find(window, stream->to_ns - span_ns),
                              ns_to_s(MIN(span_ns, stream->to_ns - stream->from_ns)));
}

static void take_window(struct snapshot *snapshot, const struct stream *stream, int64_t window_ns)
{
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++) {
        if (stream->series[kind] == NULL)
            continue;
        snapshot->current_fps[kind] =
            kind == SERIES_DISPLAYED && snapshot->display_faulty
                ? count_frames(stream, &stream->series[kind]->window, NS_PER_S).avg_fps
                : window_rate_fps(&stream->series[kind]->window, stream->to_ns - NS_PER_S);
    }
    if (snapshot->series == NULL || snapshot->series->window.count == 0)
        return;

    const struct window *window = &snapshot->series->window;
    const int64_t held_ns = stream->to_ns - window_at(window, 0)->end_ns;
    snapshot->window = snapshot_has_intervals(snapshot) ? series_window_figures(snapshot->series)
                                                        : count_frames(stream, window, held_ns);
    if (snapshot->sampled)
        set_duration(&snapshot->window, ns_to_s(held_ns));
    snapshot->present = bottleneck_present(&stream->bottleneck);
    snapshot->window_strain = strain_since(stream, MAX(stream->to_ns - window_ns, 0));
}

static void take_scaler(struct snapshot *snapshot, const struct stream *scaler)
{
    if (scaler == NULL)
        return;
    snapshot->scaler = &scaler->id;
    snapshot->scaler_fps = (double)scaler->kept_rows / ns_to_s(scaler->to_ns - scaler->from_ns);
}

static void take_stream(struct snapshot *snapshot, const struct stream_table *table,
                        const struct stream *stream)
{
    const enum series_kind asked = snapshot->display.frames;
    const bool has_asked = asked != SERIES_AUTOMATIC && stream->series[asked] != NULL;
    const struct stream *rival = stream_table_rival(table, stream);
    const uint64_t placed_rows = stream->shown_rows + stream->dropped_rows;

    snapshot->has_frames = true;
    snapshot->id = &stream->id;
    snapshot->warnings[WARNING_IMPOSSIBLE_FRAME] = stream->has_impossible_frame;
    snapshot->gaps = stream->gaps;
    snapshot->gap_s = stream->gap_s;
    snapshot->unit_doubt = unit_doubt_of(&stream->unit_signs);
    snapshot->rival = rival != NULL ? &rival->id : NULL;
    snapshot->sensors = &stream->sensors;
    snapshot->loads = stream->loads;
    snapshot->from_ns = stream->from_ns;
    snapshot->to_ns = stream->to_ns;
    snapshot->generated_rows = stream->generated_rows;
    snapshot->dropped_rows = stream->dropped_rows;
    snapshot->latest_mode = stream->mode;
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        snapshot->has_series[kind] = stream->series[kind] != NULL;
    snapshot->basis = has_asked ? asked : natural_basis(stream);
    snapshot->series = stream->series[snapshot->basis];
    snapshot->sampled = stream->consecutive_rows * 2 < stream->clocked_rows;
    snapshot->generated = stream->generated_rows > 0;
    snapshot->display_faulty = stream->series[SERIES_DISPLAYED] != NULL &&
                               stream->dropped_yet_timed_rows * 100 > stream->dropped_rows;
    snapshot->run = bottleneck_run_verdict(&stream->bottleneck);
    snapshot->strain = strain_since(stream, 0);
    snapshot->dropped_share =
        stream->shown_rows > 0 ? (double)stream->dropped_rows / (double)placed_rows : NAN;
    snapshot->coverage = stream_table_coverage(table, stream);
    for (enum present_mode mode = 0; mode < MODE_COUNT; mode++)
        if (stream->mode_rows[mode] > stream->mode_rows[snapshot->usual_mode])
            snapshot->usual_mode = mode;
    take_totals(snapshot, stream);
    take_scaler(snapshot, stream_table_scaler(table, stream));
    if (snapshot->measure.window_ns > 0)
        take_window(snapshot, stream, snapshot->measure.window_ns);

    bool *warnings = snapshot->warnings;
    warnings[WARNING_SAMPLED] = snapshot->sampled;
    warnings[WARNING_SHORT] = snapshot_total(snapshot)->frames < SHORT_FRAMES;
    warnings[WARNING_UNEVEN_PRESENTS] =
        !snapshot->generated && !snapshot->sampled && has_uneven_presents(stream);
    warnings[WARNING_DISPLAY_TIMES] = snapshot->display_faulty || stream->bad_display_rows > 0;
    warnings[WARNING_SEVERAL_PROGRAMS] = rival != NULL;
    warnings[WARNING_DOUBTFUL_UNIT] = snapshot->unit_doubt != UNIT_PLAUSIBLE;
    warnings[WARNING_GAPS] = snapshot->gaps > 0;
    warnings[WARNING_PARTIAL] = snapshot->coverage < LEAST_COVERAGE;
    warnings[WARNING_NO_SUCH_SERIES] = asked != SERIES_AUTOMATIC && !has_asked;
}

static void take_log(struct log_summary *log, const struct monitor *monitor)
{
    const struct stream_table *table = &monitor->stream_table;
    const struct stream *main = stream_table_main(table), *followed = stream_table_followed(table);
    const struct stream *sorted[STREAMS_MAX];

    stream_table_sorted(table, sorted);
    for (size_t i = 0; i < table->count; i++)
        log->streams[i] =
            (struct stream_summary){&sorted[i]->id, sorted[i]->rows, sorted[i]->kept_rows};
    log->stream_count = table->count;
    log->picked_key = table->picked_key;
    log->wanted = table->wanted;
    log->rows = monitor_rows(monitor);
    log->evicted_streams = table->evicted_streams;
    log->evicted_rows = table->evicted_rows;
    log->runs = monitor->further_runs + 1;
    log->damage = monitor->damage;
    log->notes = &monitor->notes;
    log->marks = &monitor->marks;
    log->recorded_limits = monitor->recorded_limits;
    log->empty_reason = main != NULL && main->kept_rows == 0    ? EMPTY_OUT_OF_RANGE
                        : main == NULL && table->wanted != NULL ? EMPTY_NO_SUCH_PROCESS
                                                                : EMPTY_NO_FRAME_TIMES;
    log->main_length_ns = main != NULL ? main->axis.now_ns : 0;
    log->is_skipping = followed != NULL && followed->axis.now_ns <= monitor->measure.skip_ns;
}

struct snapshot snapshot_take(const struct monitor *monitor, const struct stream *stream,
                              struct display_options display)
{
    static const struct stream_id no_id = {.pid = PID_UNKNOWN};
    const struct figures none = figures_from_count(0, 0);
    struct snapshot snapshot = {
        .measure = monitor->measure,
        .id = &no_id,
        .display = display,
        .basis = display.frames != SERIES_AUTOMATIC ? display.frames : SERIES_PRESENTED,
        .duration_s = NAN,
        .totals = {none, none, none},
        .window = none,
        .current_fps = {NAN, NAN, NAN},
        .run = {.evidence = evidence_none()},
        .present = evidence_none(),
        .dropped_share = NAN,
        .coverage = NAN,
        .scaler_fps = NAN,
    };

    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        snapshot.run.shares[verdict] = NAN;
    take_log(&snapshot.log, monitor);
    if (stream != NULL && stream->series[natural_basis(stream)] != NULL)
        take_stream(&snapshot, &monitor->stream_table, stream);
    snapshot.warnings[WARNING_SKIPPED_ROWS] = monitor->damage.skipped_rows > 0;
    snapshot.warnings[WARNING_LOST_DATAGRAMS] = monitor->damage.lost_datagrams > 0;
    snapshot.warnings[WARNING_TRUNCATED] = monitor->damage.holes > 0;
    snapshot.warnings[WARNING_STREAMS_DROPPED] = monitor->stream_table.evicted_streams > 0;
    snapshot.warnings[WARNING_SEVERAL_RUNS] = monitor->further_runs > 0;
    return snapshot;
}

struct run_outline snapshot_outline(const struct snapshot *snapshot, const struct monitor *whole)
{
    const struct stream *stream =
        whole != NULL ? stream_table_find(&whole->stream_table, snapshot->id->key) : NULL;

    ASSERT(snapshot->has_frames);
    if (stream == NULL || stream->series[snapshot->basis] == NULL)
        return (struct run_outline){&snapshot->series->timeline, &snapshot->series->hitches,
                                    snapshot->from_ns, snapshot->to_ns};
    return (struct run_outline){&stream->series[snapshot->basis]->timeline,
                                &stream->series[snapshot->basis]->hitches, stream->from_ns,
                                stream->to_ns};
}

double snapshot_smoothness_pct(const struct snapshot *snapshot, const struct figures *figures)
{
    const double pct =
        smoothness_pct(figures->low_fps[LOW_1][snapshot->display.lows], figures->avg_fps);

    /* A rare stall lowers the average, and leaves a percentile where it was. */
    return pct > 100 ? 100 : pct;
}

const struct smoothness_band *snapshot_smoothness(const struct snapshot *snapshot,
                                                  const struct figures *figures)
{
    const double pct = snapshot_smoothness_pct(snapshot, figures);

    return smoothness_band(
        figures->hitch_share > SMOOTH_MOST_HITCH_SHARE && pct > HITCHING_PCT ? HITCHING_PCT : pct);
}

size_t snapshot_slow_rates(const struct snapshot *snapshot, double rates_fps[SLOW_RATES_MAX])
{
    const double cap_fps = snapshot->measure.cap_fps;

    rates_fps[0] = 30;
    rates_fps[1] = 60;
    rates_fps[2] = cap_fps;
    return cap_fps > 0 && cap_fps != 30 && cap_fps != 60 ? 3 : 2;
}

const char *snapshot_note(const struct snapshot *snapshot, const char *key)
{
    const struct note *note = metadata_find(snapshot->log.notes, snapshot->id->origin, key);

    return note != NULL ? note->text : NULL;
}

const struct note *snapshot_next_note(const struct snapshot *snapshot, const struct note *note)
{
    const struct metadata *notes = snapshot->log.notes;

    for (size_t i = note == NULL ? 0 : (size_t)(note - notes->items) + 1; i < notes->count; i++)
        if (metadata_applies(notes, snapshot->id->origin, &notes->items[i]))
            return &notes->items[i];
    return NULL;
}
