#include "core/snapshot.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "core/monitor.h"

#define SHORT_FRAMES 100
#define WINDOW_GAPS_MOST 64
#define LEAST_COVERAGE 0.8

const char *const live_state_names[STATE_COUNT] = {"waiting", "live", "stale", "ended"};

static struct strain strain_since(const struct run *run, int64_t after_ns)
{
    return (struct strain){
        .power_limited = run->power_limited_ns > after_ns,
        .heat_limited = run->heat_limited_ns > after_ns,
        .clock_fell = run->sensors.clock_fell_ns > after_ns,
        .memory_pressed = run->memory_pressed_ns > after_ns,
        .has_stale_readings = run->stale_ns > after_ns,
    };
}

/* A window's frames of the last so long, by count alone. */
static struct figures count_frames(const struct run *run, const struct window *window,
                                   int64_t span_ns)
{
    return figures_from_count(window->count - window_find(window, run->to_ns - span_ns),
                              ns_to_s(MIN(span_ns, run->to_ns - run->from_ns)));
}

/* The times in the window that do not count, unless the present is one. Returns how many. */
static size_t find_gaps(const struct snapshot *snapshot, struct period gaps[WINDOW_GAPS_MOST])
{
    const struct account *account = snapshot->account;
    size_t count = 0;

    if (!section_counts(snapshot_last_section(snapshot)))
        return 0;
    for (size_t i = account_find(account, window_at(&snapshot->series->window, 0)->end_ns);
         i < account->count; i++) {
        const struct section *section = account_section(account, i);

        if (section_counts(section))
            continue;
        if (count > 0 && gaps[count - 1].to_ns == section->from_ns)
            gaps[count - 1].to_ns = section->to_ns;
        else if (count < WINDOW_GAPS_MOST)
            gaps[count++] = (struct period){section->from_ns, section->to_ns};
    }
    return count;
}

static void weigh_window_by_time(struct snapshot *snapshot, const struct period *gaps, size_t count)
{
    const struct window *window = &snapshot->series->window;
    struct sample_sums sums = {0};
    int64_t length_ns = 0;

    for (size_t i = 1, gap = 0; i < window->count; i++) {
        const struct window_entry *entry = window_at(window, i);
        const int64_t step_ns = entry->end_ns - window_at(window, i - 1)->end_ns;

        while (gap < count && gaps[gap].to_ns < entry->end_ns)
            gap++;
        if (entry->interval_ns == 0 || (gap < count && gaps[gap].from_ns < entry->end_ns))
            continue;
        sample_sums_add(&sums, (int64_t)entry->interval_ns, step_ns);
        length_ns += step_ns;
    }
    figures_set_sampled(&snapshot->window, snapshot->window.frames, sample_sums_frames(&sums),
                        ns_to_s(length_ns));
}

static void take_window_figures(struct snapshot *snapshot, const struct run *run)
{
    const struct series *displayed = run->series[SERIES_DISPLAYED];
    struct period gaps[WINDOW_GAPS_MOST];
    const size_t count = find_gaps(snapshot, gaps);

    snapshot->window = window_figures(&snapshot->series->window, gaps, count);
    if (snapshot->sampled)
        weigh_window_by_time(snapshot, gaps, count);
    if (snapshot->basis != SERIES_PRESENTED || !snapshot->account->terms.has_uneven_presents)
        return;

    const struct figures seen = displayed != NULL && !snapshot->display_faulty
                                    ? window_figures(&displayed->window, gaps, count)
                                    : figures_from_count(0, 0);
    figures_borrow_pacing(&snapshot->window, &seen);
}

/* For its first seconds, the latest stretches are not those of the present section. */
static struct evidence present_evidence(const struct snapshot *snapshot, const struct run *run)
{
    const struct account *account = snapshot->account;
    const struct section *last = snapshot_last_section(snapshot);

    if (account->count < 2 || last->kind != SECTION_PART || section_length_ns(last) >= HOLD_NS ||
        account_section(account, account->count - 2)->kind == SECTION_PART)
        return bottleneck_present(&run->bottleneck);
    return account_measure(account, account->count - 1, &snapshot->measure.percentiles)
        .run.evidence;
}

/* By the same series as for the whole run. */
static void find_bad_pacing_in_window(struct snapshot *snapshot, const struct run *run)
{
    const enum series_kind seen = tally_paced_series(snapshot->totals, &snapshot->account->terms);

    if (seen == SERIES_COUNT)
        return;

    const struct window *window = &run->series[seen]->window;
    const struct bad_pacing pacing = bad_pacing_of(&window->histogram, &snapshot->present);
    if (bad_pacing_is_seen(&pacing) &&
        bad_pacing_is_scattered(&pacing, window_figures(window, NULL, 0).variation_ms))
        snapshot->window.bad_pacing = pacing;
}

static void take_window(struct snapshot *snapshot, const struct run *run, int64_t window_ns)
{
    const struct window *window = &snapshot->series->window;

    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++) {
        if (run->series[kind] == NULL)
            continue;
        snapshot->current_fps[kind] =
            kind == SERIES_DISPLAYED && snapshot->display_faulty
                ? count_frames(run, &run->series[kind]->window, NS_PER_S).avg_fps
                : window_rate_fps(&run->series[kind]->window, run->to_ns - NS_PER_S);
    }
    if (window->count == 0)
        return;
    if (snapshot_has_intervals(snapshot))
        take_window_figures(snapshot, run);
    else
        snapshot->window = count_frames(run, window, run->to_ns - window_at(window, 0)->end_ns);
    snapshot->present = present_evidence(snapshot, run);
    find_bad_pacing_in_window(snapshot, run);
    snapshot->window_strain = strain_since(run, MAX(run->to_ns - window_ns, 0));
}

/* A logger may give the load of a GPU that draws nothing, beside the renderer's name. */
static void doubt_gpu(const struct snapshot *snapshot, struct evidence *evidence)
{
    const char *gpu = snapshot_note(snapshot, "GPU");

    if (evidence->reason == REASON_THREAD && gpu != NULL && strstr(gpu, "llvmpipe") != NULL)
        evidence->reason = REASON_THREAD_GPU_UNKNOWN;
}

static void take_measures(struct snapshot *snapshot, const struct measures *measures)
{
    memcpy(snapshot->totals, measures->totals, sizeof snapshot->totals);
    memcpy(snapshot->percentiles_ms, measures->percentiles_ms[snapshot->basis],
           sizeof snapshot->percentiles_ms);
    memcpy(snapshot->means, measures->means, sizeof snapshot->means);
    memcpy(snapshot->latencies, measures->latencies, sizeof snapshot->latencies);
    snapshot->dropped_share = measures->dropped_share;
    snapshot->duration_s = snapshot_total(snapshot)->duration_s;
    snapshot->run = measures->run;
    doubt_gpu(snapshot, &snapshot->run.evidence);
}

static void take_sums(struct snapshot *snapshot, const struct tally *sums)
{
    snapshot->hitches = tally_hitches(sums, snapshot->basis);
    snapshot->generated_rows = sums->generated_rows;
    snapshot->dropped_rows = sums->dropped_rows;
    for (enum present_mode mode = 0; mode < MODE_COUNT; mode++)
        if (sums->mode_ns[mode] > sums->mode_ns[snapshot->usual_mode])
            snapshot->usual_mode = mode;
}

static void take_pictures(struct snapshot *snapshot, int64_t from_ns, int64_t to_ns)
{
    struct picture_tally tally = {.histories = snapshot->pictures};

    picture_tally_add(&tally, from_ns, to_ns);
    picture_tally_write(&tally, snapshot->picture_notes);
}

/* Of the sections with a name, or for NULL of those that count. */
static void take_pictures_of_sections(struct snapshot *snapshot, const char *name,
                                      bool with_guesses)
{
    const struct account *account = snapshot->account;
    struct picture_tally tally = {.histories = snapshot->pictures};

    if (name == NULL && account->unlisted > 0)
        picture_tally_add(&tally, snapshot->from_ns, account_section(account, 0)->from_ns);
    for (size_t i = 0; i < account->count; i++) {
        const struct section *section = account_section(account, i);

        if (name != NULL ? section_is_named(section, name, with_guesses) : section_counts(section))
            picture_tally_add(&tally, section->from_ns, section->to_ns);
    }
    picture_tally_write(&tally, snapshot->picture_notes);
}

static void take_figures(struct snapshot *snapshot, const struct run *run)
{
    const enum series_kind asked = snapshot->display.frames;
    const bool has_asked = asked != SERIES_AUTOMATIC && run->series[asked] != NULL;
    const struct account *account = run->account;
    const struct pause_total pauses =
        pauses_total(&run->pauses, snapshot->measure.selection.count > 0 ? account : NULL);

    snapshot->has_frames = true;
    snapshot->account = account;
    snapshot->gaps = run->gaps + pauses.gaps;
    snapshot->gap_s = run->gap_s + pauses.gap_s;
    snapshot->longest_pause_ms = pauses.longest_ms;
    snapshot->unit_doubt = unit_doubt_of(&run->unit_signs);
    snapshot->sensors = &run->sensors;
    snapshot->loads = run->loads;
    snapshot->from_ns = run->from_ns;
    snapshot->to_ns = run->to_ns;
    snapshot->latest_marks = run->latest_marks;
    snapshot->latest_mode = run->modes.latest;
    snapshot->modes =
        run->modes.history.count > 0 ? &run->modes.history : &run->pictures[PICTURE_MODE];
    if (run->drawing.tells_end)
        snapshot->ending = run->drawing.ended_at_row == run->rows ? ENDING_SEEN : ENDING_AWAITED;
    snapshot->has_unended_log = run->drawing.unended_logs > 0;
    snapshot->last_idle_s = (double)run->drawing.idle_ms / 1000;
    for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
        snapshot->has_series[kind] = run->series[kind] != NULL;
    snapshot->basis = has_asked ? asked : run_natural_basis(run);
    snapshot->series = run->series[snapshot->basis];
    snapshot->histogram = account->histograms[snapshot->basis];
    snapshot->hitch_list = &account->hitches[snapshot->basis];
    snapshot->sampled = account->terms.is_sampled;
    snapshot->generated = run->generated_rows > 0;
    snapshot->display_faulty = account->terms.has_faulty_display;
    snapshot->whole_duration_s = account->every.totals[snapshot->basis].duration_s;
    snapshot->strain = strain_since(run, 0);
    snapshot->has_stale_gpu_power = (run->stale_values >> VALUE_GPU_POWER_W & 1) != 0;
    take_measures(snapshot, &account->counted);
    take_sums(snapshot, &account->counted_sums);
    snapshot->pictures = run->pictures;
    take_pictures_of_sections(snapshot, NULL, false);
    if (snapshot->measure.window_ns > 0)
        take_window(snapshot, run, snapshot->measure.window_ns);
    doubt_gpu(snapshot, &snapshot->present);

    bool *warnings = snapshot->warnings;
    warnings[WARNING_IMPOSSIBLE_FRAME] = run->has_impossible_frame;
    warnings[WARNING_SAMPLED] = snapshot->sampled;
    warnings[WARNING_SHORT] =
        snapshot_total(snapshot)->frames < SHORT_FRAMES && account->unmatched_pick == NULL;
    warnings[WARNING_UNEVEN_PRESENTS] = !snapshot->generated && account->terms.has_uneven_presents;
    warnings[WARNING_DISPLAY_TIMES] = snapshot->display_faulty || run->bad_display_rows > 0;
    warnings[WARNING_DOUBTFUL_UNIT] = snapshot->unit_doubt != UNIT_PLAUSIBLE;
    warnings[WARNING_GAPS] = snapshot->gaps > 0;
    warnings[WARNING_NO_SUCH_SERIES] = asked != SERIES_AUTOMATIC && !has_asked;
}

static void take_run(struct snapshot *snapshot, const struct stream *stream)
{
    const struct run *ended = run_ended(stream->run, &snapshot->measure);

    snapshot->key = stream_run_key(stream);
    snapshot->mark_key = stream->run_key;
    snapshot->id = &stream->id;
    snapshot->stream_count = (size_t)__builtin_popcountll(stream->members);
    snapshot->length_ns = stream->run->axis.now_ns;
    snapshot->activity = stream->activity;
    snapshot->is_game = !stream->is_background || snapshot->log.wanted != NULL;
    if (ended != NULL)
        take_figures(snapshot, ended);
}

/* A stream beside it may have gone on for longer, and one of its own may lack the basis. */
static double find_coverage(const struct snapshot *snapshot, const struct streams *streams)
{
    const double counted_s = ns_to_s(snapshot->to_ns - snapshot->from_ns) - snapshot->gap_s;
    int64_t longest_ns = MAX(snapshot->length_ns, 1);

    for (size_t i = 0; i < streams->count; i++) {
        const struct stream *other = streams->items[i];

        if (other->run_key == snapshot->mark_key && !other->is_continued && !stream_is_idle(other))
            longest_ns = MAX(longest_ns, other->run->axis.now_ns);
    }

    const double coverage = (double)MAX(snapshot->length_ns, 1) / (double)longest_ns;
    if (snapshot->stream_count == 1 || snapshot->sampled || counted_s <= 0)
        return coverage;
    return coverage * fmin(snapshot->whole_duration_s / counted_s, 1);
}

/* What the other streams of the log mean for a run's figures. */
static void take_neighbours(struct snapshot *snapshot, const struct monitor *monitor,
                            const struct stream *stream)
{
    const struct streams *streams = &monitor->streams;
    const struct stream *scaler = game_scaler(streams, stream);

    if (scaler != NULL) {
        snapshot->scaler = &scaler->id;
        snapshot->scaler_fps =
            (double)scaler->run->kept_rows / ns_to_s(scaler->run->to_ns - scaler->run->from_ns);
    }
    if (snapshot->is_game)
        snapshot->rival_count =
            game_rivals(streams, stream, monitor->following.is_live, snapshot->rivals);
    for (size_t i = snapshot->rival_count; i-- > 0;)
        if (snapshot->rivals[i].is_beside ||
            !stream_is_of_program(snapshot->rivals[i].stream, stream))
            snapshot->other_program = &snapshot->rivals[i].stream->id;
    snapshot->coverage = find_coverage(snapshot, streams);
    snapshot->warnings[WARNING_SEVERAL_PROGRAMS] = snapshot->other_program != NULL;
    snapshot->warnings[WARNING_PARTIAL] = snapshot->coverage < LEAST_COVERAGE;
}

static void list_stream(struct log_summary *log, const struct stream *stream,
                        const struct stream *shown)
{
    size_t place = log->stream_count++;

    for (; place > 0 && log->streams[place - 1].rows < stream->rows; place--)
        log->streams[place] = log->streams[place - 1];
    log->streams[place] = (struct stream_summary){&stream->id, stream->rows, stream->kept_rows,
                                                  shown != NULL && stream_is_in(stream, shown)};
    if (stream->is_continued)
        return;
    for (place = log->choice_count++; place > 0 && log->choices[place - 1].rows < stream->run->rows;
         place--)
        log->choices[place] = log->choices[place - 1];
    log->choices[place] =
        (struct run_summary){stream_run_key(stream), &stream->id, stream->run->rows};
}

static void take_log(struct log_summary *log, const struct monitor *monitor,
                     const struct stream *shown)
{
    const struct stream *game = monitor_game(monitor), *followed = monitor_followed(monitor);

    for (size_t i = 0; i < monitor->streams.count; i++)
        list_stream(log, monitor->streams.items[i], shown);
    log->picked_key = monitor->picked_key;
    log->wanted = monitor->wanted;
    log->rows = monitor_rows(monitor);
    log->evicted_streams = monitor->evictions.streams;
    log->evicted_rows = monitor->evictions.rows;
    log->evicted_a_game = monitor->evictions.had_game;
    log->runs = monitor->further_runs + 1;
    log->damage = monitor->damage;
    log->notes = &monitor->notes;
    log->marks = &monitor->marks;
    log->recorded_limits = monitor->recorded_limits;
    log->empty_reason = EMPTY_NO_FRAME_TIMES;
    if (game != NULL && game->run->kept_rows == 0)
        log->empty_reason = EMPTY_OUT_OF_RANGE;
    else if (game == NULL && monitor->wanted != NULL)
        log->empty_reason = EMPTY_NO_SUCH_PROCESS;
    log->game_length_ns = game != NULL ? game->run->axis.now_ns : 0;
    log->now_ns = monitor->now_ns;
    log->is_skipping = followed != NULL && followed->run->axis.now_ns <= monitor->measure.skip_ns;
}

static struct snapshot snapshot_of_nothing(const struct measure_options *measure,
                                           struct display_options display)
{
    static const struct stream_id no_id = {.pid = PID_UNKNOWN};
    const struct figures none = figures_from_count(0, 0);
    struct snapshot snapshot = {
        .measure = *measure,
        .id = &no_id,
        .display = display,
        .basis = display.frames != SERIES_AUTOMATIC ? display.frames : SERIES_PRESENTED,
        .duration_s = NAN,
        .whole_duration_s = NAN,
        .totals = {none, none, none},
        .window = none,
        .current_fps = {NAN, NAN, NAN},
        .run = limit_tally_verdict(NULL),
        .present = evidence_none(),
        .dropped_share = NAN,
        .coverage = NAN,
        .scaler_fps = NAN,
    };

    for (enum value_kind kind = 0; kind < VALUE_COUNT; kind++)
        snapshot.means[kind] = NAN;
    for (int i = 0; i < LATENCY_KINDS; i++)
        snapshot.latencies[i].median_ms = NAN;
    for (size_t i = 0; i < PERCENTILES_MAX; i++)
        snapshot.percentiles_ms[i] = NAN;
    return snapshot;
}

static struct snapshot snapshot_of(const struct monitor *monitor, const struct stream *stream,
                                   struct display_options display)
{
    struct snapshot snapshot = snapshot_of_nothing(&monitor->measure, display);

    take_log(&snapshot.log, monitor, stream);
    if (stream != NULL)
        take_run(&snapshot, stream);
    if (snapshot.has_frames)
        take_neighbours(&snapshot, monitor, stream);
    snapshot.warnings[WARNING_UNFINISHED] =
        snapshot_noted_doubt(&snapshot, DOUBT_UNFINISHED) != NULL;
    snapshot.warnings[WARNING_SKIPPED_ROWS] = monitor->damage.skipped_rows > 0;
    snapshot.warnings[WARNING_LOST_DATAGRAMS] = monitor->damage.lost_datagrams > 0;
    snapshot.warnings[WARNING_TRUNCATED] = monitor->damage.holes > 0;
    snapshot.warnings[WARNING_STREAMS_DROPPED] = monitor->evictions.streams > 0;
    snapshot.warnings[WARNING_SEVERAL_RUNS] = monitor->further_runs > 0;
    return snapshot;
}

struct snapshot snapshot_of_game(const struct monitor *monitor, struct display_options display)
{
    return snapshot_of(monitor, monitor_game(monitor), display);
}

struct snapshot snapshot_of_followed(const struct monitor *monitor, struct display_options display)
{
    return snapshot_of(monitor, monitor_followed(monitor), display);
}

struct snapshot snapshot_of_run(const struct monitor *monitor, uint64_t key,
                                struct display_options display)
{
    return snapshot_of(monitor, streams_find_run(&monitor->streams, key), display);
}

struct snapshot snapshot_of_rival(const struct snapshot *snapshot, const struct rival *rival)
{
    struct snapshot other = snapshot_of_nothing(&snapshot->measure, snapshot->display);

    other.log = snapshot->log;
    take_run(&other, rival->stream);
    return other;
}

static struct snapshot snapshot_with(const struct snapshot *snapshot,
                                     const struct measures *measures)
{
    struct snapshot other = *snapshot;

    take_measures(&other, measures);
    other.histogram = NULL;
    other.hitches = NULL;
    other.hitch_list = NULL;
    return other;
}

struct snapshot snapshot_of_every_frame(const struct snapshot *snapshot)
{
    struct snapshot every = snapshot_with(snapshot, &snapshot->account->every);

    take_sums(&every, &snapshot->account->every_sums);
    take_pictures(&every, snapshot->from_ns, snapshot->to_ns);
    every.histogram = &snapshot->series->histogram;
    return every;
}

struct snapshot snapshot_of_section(const struct snapshot *snapshot, size_t index)
{
    const struct measures measures =
        account_measure(snapshot->account, index, &snapshot->measure.percentiles);
    const struct section *section = account_section(snapshot->account, index);
    struct snapshot own = snapshot_with(snapshot, &measures);

    take_pictures(&own, section->from_ns, section->to_ns);
    return own;
}

struct snapshot snapshot_of_name(const struct snapshot *snapshot, const char *name,
                                 bool with_guesses)
{
    const struct measures measures = account_measure_named(snapshot->account, name, with_guesses);
    struct snapshot named = snapshot_with(snapshot, &measures);

    take_pictures_of_sections(&named, name, with_guesses);
    return named;
}

struct run_outline snapshot_outline(const struct snapshot *snapshot, const struct monitor *whole)
{
    const struct stream *stream =
        whole != NULL ? streams_find_run(&whole->streams, snapshot->key) : NULL;
    const struct run *run = stream != NULL ? run_ended(stream->run, &whole->measure) : NULL;
    const enum series_kind basis = snapshot->basis;

    ASSERT(snapshot->has_frames);
    if (run == NULL || run->series[basis] == NULL)
        return (struct run_outline){&snapshot->series->timeline, snapshot->account,
                                    snapshot->hitch_list,        snapshot->hitches->count,
                                    snapshot->from_ns,           snapshot->to_ns};
    return (struct run_outline){&run->series[basis]->timeline,
                                run->account,
                                &run->account->hitches[basis],
                                tally_hitches(&run->account->counted_sums, basis)->count,
                                run->from_ns,
                                run->to_ns};
}

bool outline_has_hitch(const struct run_outline *run, int64_t from_ns, int64_t to_ns)
{
    const struct hitch_list *list = run->hitch_list;
    const size_t next = hitch_list_find(list, from_ns);

    return (next < list->count && list->items[next].start_ns < to_ns) ||
           (next > 0 && list->items[next - 1].end_ns > from_ns);
}

bool outline_counts_worst(const struct run_outline *run, int64_t from_ns, int64_t to_ns)
{
    return account_counted_share(run->account, from_ns, to_ns) == 1 ||
           outline_has_hitch(run, from_ns, to_ns);
}

enum feel snapshot_feel_after(const struct snapshot *snapshot, int64_t after_ns)
{
    const struct window *window = &snapshot->series->window;

    if (window_find(window, after_ns) == 0)
        return figures_feel(&snapshot->window);

    struct figures later = window_figures(window, &(struct period){0, after_ns}, 1);
    /* These intervals do not show the pacing by themselves. */
    if (snapshot->sampled || snapshot->account->terms.has_uneven_presents)
        later.calm_variation_ms = later.calm_low_share = NAN;
    return figures_feel(&later);
}

double snapshot_max_reading(const struct snapshot *snapshot, enum value_kind kind)
{
    if (isnan(snapshot->means[kind]))
        return NAN;
    return readings_max(&snapshot->account->counted_sums.readings, kind);
}

double snapshot_share_below(const struct snapshot *snapshot, double fps)
{
    const double limit_ms = 1000 / fmax(fps - 0.5, fps / 2);
    const struct bucket all = snapshot->histogram->total,
                        slow = histogram_above(snapshot->histogram, limit_ms);

    if (all.count == 0)
        return NAN;
    /* Samples that have not been weighed each stand for the same time. */
    if (snapshot->sampled && all.count == snapshot_total(snapshot)->frames)
        return (double)slow.count / (double)all.count;
    return (double)slow.sum_ns / (double)all.sum_ns;
}

size_t snapshot_slow_rates(const struct snapshot *snapshot, double rates_fps[SLOW_RATES_MAX])
{
    const double cap_fps = snapshot->measure.cap_fps;

    rates_fps[0] = 30;
    rates_fps[1] = 60;
    rates_fps[2] = cap_fps;
    return cap_fps > 0 && cap_fps != 30 && cap_fps != 60 ? 3 : 2;
}

bool snapshot_has_causes(const struct snapshot *snapshot)
{
    return snapshot->loads != NULL ||
           (snapshot->has_frames && snapshot->hitches != NULL &&
            hitches_not_probed(snapshot->hitches) < snapshot->hitches->count);
}
