#include "core/section/section_rule.h"

#include <math.h>
#include <stdlib.h>

/*
 * With these, nothing was set aside in 652 FrameView runs or in the scenes of glmark2, while a real
 * capture lost its menus and another its loading screen. Ratios of 3 lost play.
 */
#define ASIDE_RATIO 4
#define FAST_MS 5.0     /* 200 FPS */
#define BUSY_SHARE 0.75 /* no uncapped FrameView run loads the GPU less */
#define IDLE_SHARE 0.15 /* the lightest capped one loads it by 34% */
#define OPENING_NS (30 * NS_PER_S)
#define BACKGROUND_LEAST_FRAMES 5
#define LIGHT_LEAST_NS NS_PER_S
#define LIGHT_LEAST_FRAMES 8 /* so that a freeze is none */
#define OFF_PACE_RATIO 2.5
/* Going into a menu or out of it takes a few slow frames, and a load reading lags by a second. */
#define EDGE_NS (1250 * NS_PER_MS)
#define EDGE_GAP_NS (250 * NS_PER_MS)
/* Threefold, with room for limiters such as 60 and 20 FPS to be a little off. */
#define STEP_RATIO 2.95
/* A stream that replaces one this brief does not begin a section. */
#define STREAM_LEAST_NS NS_PER_S

#define USUAL_STEPS_PER_DOUBLING 4
#define USUAL_LEAST_MS 0.001

struct ruling {
    enum section_kind kind;
    bool is_candidate; /* for the kind that is being looked for */
    bool is_edge;      /* it has its kind only from its neighbour */
    double step;       /* the logarithm of the change in frame time at its start; else 0 */
};

struct judging {
    const struct traits *pieces;
    struct ruling *rulings;
    size_t count;
    const struct usual *earlier;
};

/* Medians by time; NAN when unknown. */
struct norm {
    double frame_ms, work_ms;
    double length_s;
};

static void spread_add(struct time_spread *spread, double ms, double weight_s)
{
    if (isnan(ms))
        return;

    const int step = clamp_int((int)(USUAL_STEPS_PER_DOUBLING * log2(fmax(ms / USUAL_LEAST_MS, 1))),
                               0, USUAL_STEPS - 1);
    spread->sum_ms[step] += ms * weight_s;
    spread->weight_s[step] += weight_s;
    spread->total_s += weight_s;
}

static double spread_median_ms(const struct time_spread *spread)
{
    double left_s = spread->total_s / 2;

    for (size_t step = 0; step < USUAL_STEPS; step++) {
        left_s -= spread->weight_s[step];
        if (left_s < 0)
            return spread->sum_ms[step] / spread->weight_s[step];
    }
    return NAN;
}

void usual_add(struct usual *usual, const struct traits *piece)
{
    if (traits_are_held(piece) || piece->is_unfocused || piece->is_stall)
        return;
    spread_add(&usual->frame, traits_frame_ms(piece), ns_to_s(traits_length_ns(piece)));
    spread_add(&usual->work, traits_work_ms(piece), ns_to_s(traits_length_ns(piece)));
}

static bool is_set_aside(enum section_kind kind)
{
    return section_kind_info[kind].phrase != NULL;
}

/* Of the pieces from one on that are not set aside so far. */
static struct norm norm_from(const struct judging *run, size_t first)
{
    struct usual usual = {0};

    if (run->earlier != NULL)
        usual = *run->earlier;
    for (size_t i = first; i < run->count; i++)
        if (!is_set_aside(run->rulings[i].kind))
            usual_add(&usual, &run->pieces[i]);
    return (struct norm){spread_median_ms(&usual.frame), spread_median_ms(&usual.work),
                         usual.frame.total_s};
}

static enum section_kind first_kind_of(const struct traits *piece)
{
    if (piece->is_fixed)
        return piece->fixed_kind;
    if (piece->is_unfocused)
        return SECTION_BACKGROUND;
    if (piece->is_startup)
        return SECTION_STARTUP;
    return piece->is_stall ? SECTION_STALL : SECTION_PART;
}

/* Give a kind to each row of candidates that is long enough. */
static void mark_rows(const struct judging *run, enum section_kind kind, int64_t least_ns,
                      uint64_t least_frames)
{
    for (size_t first = 0, end = 0; first < run->count; first = end + 1) {
        uint64_t frames = 0;

        for (end = first; end < run->count && run->rulings[end].is_candidate; end++)
            frames += run->pieces[end].frames;

        const bool goes_on =
            first > 0 && run->pieces[first - 1].is_fixed && run->rulings[first - 1].kind == kind;
        if (end == first ||
            (!goes_on && (frames < least_frames ||
                          run->pieces[end - 1].to_ns - run->pieces[first].from_ns < least_ns)))
            continue;
        for (size_t i = first; i < end; i++)
            if (!is_set_aside(run->rulings[i].kind))
                run->rulings[i].kind = kind;
    }
}

/* A steady, usual limit at a quarter of the usual rate or less, on a GPU that is not busy. */
static void find_background(const struct judging *run, struct norm norm)
{
    for (size_t i = 0; i < run->count; i++) {
        const struct traits *piece = &run->pieces[i];

        run->rulings[i].is_candidate =
            !piece->is_fixed && norm.length_s >= ns_to_s(HOLD_NS) && traits_are_held(piece) &&
            traits_frame_ms(piece) >= (1 - 0.02) * ASIDE_RATIO * norm.frame_ms &&
            !(traits_gpu_share(piece) > BUSY_SHARE);
    }
    mark_rows(run, SECTION_BACKGROUND, HOLD_NS - HOLD_NS / 50, BACKGROUND_LEAST_FRAMES);
}

static bool is_fast_and_easy(const struct traits *piece)
{
    return traits_frame_ms(piece) <= FAST_MS && traits_gpu_share(piece) <= BUSY_SHARE;
}

/* A quarter of the usual work or less, on a GPU that is nearly idle, or at a menu's rate. */
static bool is_light(const struct traits *piece, struct norm norm)
{
    /* A load falls while the game stalls, whatever it draws. */
    if (!traits_have_busy_time(piece) &&
        (piece->is_stall || traits_frame_ms(piece) > OFF_PACE_RATIO * norm.frame_ms))
        return false;
    return ASIDE_RATIO * traits_work_ms(piece) <= norm.work_ms &&
           (traits_gpu_share(piece) <= IDLE_SHARE ||
            (is_fast_and_easy(piece) && norm.frame_ms > FAST_MS));
}

/* How many pieces at the run's start could be one light screen; 0 if that goes on for too long. */
static size_t count_opening(const struct judging *run)
{
    size_t count = 0;

    for (size_t i = 0; run->earlier == NULL && i < run->count; i++) {
        const struct traits *piece = &run->pieces[i];

        if (traits_gpu_share(piece) <= IDLE_SHARE || is_fast_and_easy(piece) || piece->is_startup)
            count = i + 1;
        else if (!piece->is_stall && piece->to_ns - run->pieces[count].from_ns >= LIGHT_LEAST_NS)
            break;
    }
    return count > 0 && run->pieces[count - 1].to_ns - run->pieces[0].from_ns <= OPENING_NS ? count
                                                                                            : 0;
}

/* The opening may be most of a short log, so it is held against what follows it too. */
static void find_light_screens(const struct judging *run, struct norm norm)
{
    const size_t opening = count_opening(run);
    const struct norm later = norm_from(run, opening);

    for (size_t i = 0; i < run->count; i++)
        run->rulings[i].is_candidate = !run->pieces[i].is_fixed &&
                                       (is_light(&run->pieces[i], norm) ||
                                        (i < opening && later.length_s >= ns_to_s(LIGHT_LEAST_NS) &&
                                         is_light(&run->pieces[i], later)));
    mark_rows(run, SECTION_LIGHT, LIGHT_LEAST_NS, LIGHT_LEAST_FRAMES);
}

/* Take in the pieces on one side, up to the outermost that is a hitch or far off the usual pace.
 * A long stall stays where it counts, unless it ends the run's opening and so must be a load. */
static void widen(const struct judging *run, size_t from, int direction, struct norm norm,
                  bool is_opening)
{
    const size_t step = (size_t)direction;
    int64_t total_ns = 0, on_pace_ns = 0;
    size_t taken = from;

    for (size_t i = from + step; i < run->count; i += step) {
        const struct traits *piece = &run->pieces[i];
        const bool is_off_pace = piece->is_hitch || piece->is_stall ||
                                 is_off_by(traits_frame_ms(piece), norm.frame_ms, OFF_PACE_RATIO);

        total_ns += is_opening && piece->is_stall ? 0 : traits_length_ns(piece);
        on_pace_ns += is_off_pace ? 0 : traits_length_ns(piece);
        if (is_set_aside(run->rulings[i].kind) || piece->is_fixed || total_ns > EDGE_NS ||
            on_pace_ns > EDGE_GAP_NS || run->pieces[direction > 0 ? i : i + 1].cut == CUT_DECLARED)
            return;
        while (is_off_pace && taken != i) {
            taken += step;
            run->rulings[taken] = (struct ruling){.kind = run->rulings[from].kind, .is_edge = true};
        }
    }
}

static void find_edges(const struct judging *run)
{
    const struct norm norm = norm_from(run, 0);
    int64_t parts_ns = 0;

    for (size_t i = 0; i < run->count; i++) {
        const struct ruling ruling = run->rulings[i];

        parts_ns += ruling.kind == SECTION_PART ? traits_length_ns(&run->pieces[i]) : 0;
        if (ruling.is_edge || (ruling.kind != SECTION_LIGHT && ruling.kind != SECTION_BACKGROUND))
            continue;

        const bool is_opening =
            ruling.kind == SECTION_LIGHT && run->earlier == NULL && parts_ns < BLOCK_NS;
        widen(run, i, -1, norm, is_opening);
        widen(run, i, 1, norm, is_opening);
    }
}

/* A part that is shorter than a block goes with a stall beside it, or else with what follows. */
static void join_brief_parts(const struct judging *run)
{
    for (size_t first = 0, end = 0; first < run->count; first = end + 1) {
        for (end = first; end < run->count && run->rulings[end].kind == SECTION_PART;)
            end++;
        if (end == first || run->pieces[first].is_fixed ||
            run->pieces[end - 1].to_ns - run->pieces[first].from_ns >= BLOCK_NS)
            continue;

        enum section_kind kind = end < run->count ? run->rulings[end].kind : SECTION_PART;
        if (first > 0 && run->rulings[first - 1].kind == SECTION_STALL)
            kind = SECTION_STALL;
        for (size_t i = first; i < end; i++)
            run->rulings[i] = (struct ruling){.kind = kind, .is_edge = true};
    }
}

/* The mean logarithm of the frame time over HOLD_NS on one side of a piece's start, within the
 * same part. NAN if there is not half of that. */
static double log_pace(const struct judging *run, size_t at, int direction)
{
    int64_t total_ns = 0;
    double sum = 0;

    for (size_t i = direction > 0 ? at : at - 1;
         i < run->count && total_ns < HOLD_NS && run->rulings[i].kind == SECTION_PART &&
         run->pieces[direction > 0 ? i : i + 1].cut != CUT_DECLARED;
         i += (size_t)direction) {
        const int64_t length_ns = MIN(traits_length_ns(&run->pieces[i]), HOLD_NS - total_ns);
        const double frame_ms = traits_frame_ms(&run->pieces[i]);

        if (!isnan(frame_ms)) {
            sum += log(frame_ms) * (double)length_ns;
            total_ns += length_ns;
        }
    }
    return 2 * total_ns >= HOLD_NS ? sum / (double)total_ns : NAN;
}

static void find_steps(const struct judging *run)
{
    for (size_t i = 1; i < run->count; i++) {
        const double step = log_pace(run, i, 1) - log_pace(run, i, -1);

        run->rulings[i].step = fabs(step) >= log(STEP_RATIO) ? step : 0;
    }
}

/* One step shows at every start of a piece near it, and most at its own. */
static bool is_steepest(const struct judging *run, size_t at)
{
    const double step = run->rulings[at].step;

    for (size_t i = 1; step != 0 && i < run->count; i++) {
        const double ratio = run->rulings[i].step / step;

        if (llabs(run->pieces[i].from_ns - run->pieces[at].from_ns) < HOLD_NS &&
            (ratio > 1 || (ratio == 1 && i < at)))
            return false;
    }
    return step != 0;
}

/* `has_core` says that the section before has a piece that is no edge, and so is known or guessed.
 */
static bool begins_section(const struct judging *run, size_t at, const struct section *before,
                           bool has_core)
{
    const struct traits *piece = &run->pieces[at];

    if (run->rulings[at].kind != before->kind || piece->choice != before->choice ||
        piece->cut == CUT_DECLARED)
        return true;
    if (has_core && !run->rulings[at].is_edge && piece->is_unfocused != before->is_known)
        return true;
    if (piece->cut == CUT_STREAM && before->kind == SECTION_PART &&
        section_length_ns(before) >= STREAM_LEAST_NS)
        return true;
    return is_steepest(run, at);
}

static struct section_plan list_sections(const struct judging *run)
{
    struct section_plan plan = {memory_resize(NULL, run->count, sizeof *plan.sections),
                                memory_resize(NULL, run->count + 1, sizeof *plan.first_pieces), 0};
    bool has_core = false;

    for (size_t i = 0; i < run->count; i++) {
        const struct traits *piece = &run->pieces[i];

        if (i == 0 || begins_section(run, i, &plan.sections[plan.count - 1], has_core)) {
            has_core = false;
            plan.first_pieces[plan.count] = i;
            plan.sections[plan.count++] = (struct section){
                .kind = run->rulings[i].kind, .from_ns = piece->from_ns, .choice = piece->choice};
        }
        plan.sections[plan.count - 1].to_ns = piece->to_ns;
        plan.sections[plan.count - 1].is_known |= piece->is_unfocused;
        has_core |= !run->rulings[i].is_edge;
    }
    plan.first_pieces[plan.count] = run->count;
    return plan;
}

struct section_plan section_plan_of(const struct traits *pieces, size_t count,
                                    const struct usual *earlier)
{
    const struct judging run = {pieces, memory_new(count, sizeof *run.rulings), count, earlier};

    ASSERT(count > 0);
    for (size_t i = 0; i < count; i++)
        run.rulings[i].kind = first_kind_of(&pieces[i]);

    const struct norm norm = norm_from(&run, 0);
    find_background(&run, norm);
    find_light_screens(&run, norm);
    find_edges(&run);
    join_brief_parts(&run);
    find_steps(&run);

    const struct section_plan plan = list_sections(&run);
    free(run.rulings);
    return plan;
}

void section_plan_free(struct section_plan *plan)
{
    free(plan->sections);
    free(plan->first_pieces);
}
