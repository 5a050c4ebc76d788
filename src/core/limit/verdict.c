#include "core/limit/verdict.h"

#include <math.h>

#define STEADY_SPREAD 0.03
#define JITTERY_SPREAD 0.01
#define LIMITER_MOST_SPREAD 0.08
#define SATURATED_SHARE 0.97
#define FULL_SHARE 0.90
#define NEARLY_FULL_SHARE 0.75
#define WORKING_SHARE 0.80 /* what a measured time must reach to be the limit */
#define TIE_SHARE 0.05
#define SHARED_GAP_SHARE 0.15
#define LOW_LOAD_SHARE 0.60
#define SAMPLED_FULL_SHARE 0.85 /* running and waiting for a core together */
#define STARVED_SHARE 0.20
#define SOFTWARE_SHARE 0.20
#define SPINNER_MOST_SPREAD 0.005
#define ASLEEP_SHARE 0.5
#define ASLEEP_MOST_SPREAD 0.25
#define CHAIN_LEAST_SHARE 0.60
#define BELIEVABLE_BUSY_SHARE 0.02
#define BELIEVABLE_LOAD_SHARE 0.05
#define BELIEVABLE_FLAT_LOAD_SHARE 0.105

const struct verdict_info verdict_info[VERDICT_COUNT] = {
    [VERDICT_UNKNOWN] = {.key = "unknown",
                         .label = "unknown",
                         .phrase = "limit unknown",
                         .shorter = "limit unknown",
                         .shortest = "limit ?",
                         .banner = " ? ",
                         .advice = "Log GPU load or busy time",
                         .tone = TONE_MUTED},
    [VERDICT_GPU] = {.key = "gpu",
                     .label = "GPU",
                     .phrase = "GPU-bound",
                     .shorter = "GPU-bound",
                     .shortest = "GPU",
                     .banner = "GPU",
                     .advice = "Lower resolution or settings",
                     .tone = TONE_ACCENT},
    [VERDICT_CPU] = {.key = "cpu",
                     .label = "CPU",
                     .phrase = "likely CPU-bound",
                     .shorter = "likely CPU-bound",
                     .shortest = "likely CPU",
                     .banner = "CPU",
                     .advice = "Lower crowds, view distance",
                     .tone = TONE_WARN,
                     .steady_phrase = "likely CPU-bound, or a frame cap",
                     .steady_shorter = "likely CPU-bound, or a cap",
                     .hides_gpu = true},
    [VERDICT_CAPPED] = {.key = "capped",
                        .label = "capped",
                        .phrase = "capped (limiter or vsync)",
                        .shorter = "capped",
                        .shortest = "capped",
                        .banner = "CAP",
                        .advice = "Lift the cap for more FPS",
                        .tone = TONE_GOOD,
                        .hides_gpu = true},
    [VERDICT_MIXED] = {.key = "mixed",
                       .label = "mixed",
                       .phrase = "mixed (no single limit)",
                       .shorter = "mixed",
                       .shortest = "mixed",
                       .banner = "MIX",
                       .advice = "GPU has some time to spare",
                       .tone = TONE_NEUTRAL},
};

struct evidence evidence_none(void)
{
    return (struct evidence){.gpu_share = NAN,
                             .gpu_ceiling_fps = NAN,
                             .load_share = NAN,
                             .thread_share = NAN,
                             .spread = NAN,
                             .rate_fps = NAN};
}

bool evidence_is_steady(const struct evidence *evidence)
{
    return evidence->spread <= STEADY_SPREAD;
}

/* What the lines of the rule test. A comparison with an unknown figure is false. */
struct weighing {
    struct evidence figures;
    enum grip grip;
};

static bool has_too_few_frames(const struct weighing *weighing)
{
    return isnan(weighing->figures.rate_fps);
}

static bool is_sampled_full(const struct weighing *weighing)
{
    const struct thread_signal *threads = &weighing->figures.threads;

    return threads->run_share + threads->wait_share >= SAMPLED_FULL_SHARE;
}

/* A still scene has a still rate too, so the busier a processor is, the firmer the hold must be. */
static bool is_held(const struct weighing *weighing)
{
    const struct evidence *figures = &weighing->figures;
    const double busiest = fmax(figures->gpu_share, figures->thread_share);
    const enum grip grip = weighing->grip;
    const bool near_suffices =
        !(busiest >= (evidence_is_steady(figures) ? SATURATED_SHARE : FULL_SHARE));
    /* Busy time can include the wait for a limiter, which evens out frames that vary. */
    const bool still_suffices =
        !(busiest >= FULL_SHARE) ||
        (figures->gpu_from_busy_time && figures->spread >= JITTERY_SPREAD &&
         figures->spread <= LIMITER_MOST_SPREAD && !(figures->thread_share >= FULL_SHARE));

    /* A limiter that spins looks like work, but for its even frames. */
    if (is_sampled_full(weighing) && figures->spread > LIMITER_MOST_SPREAD && grip != GRIP_STILL &&
        grip != GRIP_NEAR_AND_STILL)
        return false;
    return grip == GRIP_ON_MARK ||
           (near_suffices && (grip == GRIP_NEAR || grip == GRIP_NEAR_AND_STILL)) ||
           (still_suffices && (grip == GRIP_STILL || grip == GRIP_NEAR_AND_STILL));
}

static bool is_gpu_full(const struct weighing *weighing)
{
    return weighing->figures.gpu_share >= FULL_SHARE;
}

static bool is_held_with_gpu_full(const struct weighing *weighing)
{
    return is_held(weighing) &&
           (is_gpu_full(weighing) || weighing->figures.load_share >= FULL_SHARE);
}

static bool is_held_with_thread_full(const struct weighing *weighing)
{
    return is_held(weighing) && weighing->figures.thread_share >= FULL_SHARE;
}

static bool is_held_by_spinning(const struct weighing *weighing)
{
    return is_sampled_full(weighing) &&
           (is_held(weighing) ||
            (weighing->figures.spread <= SPINNER_MOST_SPREAD && !is_gpu_full(weighing)));
}

static bool renders_in_software(const struct weighing *weighing)
{
    return weighing->figures.threads.software_share >= SOFTWARE_SHARE;
}

/* A driver may spin while it waits for the GPU, so a saturated GPU outweighs a full thread. */
static bool is_sampled_limit(const struct weighing *weighing)
{
    return is_sampled_full(weighing) &&
           !(fmax(weighing->figures.gpu_share, weighing->figures.load_share) >= SATURATED_SHARE);
}

static bool are_sampled_and_gpu_full(const struct weighing *weighing)
{
    return is_sampled_limit(weighing) && is_gpu_full(weighing);
}

static bool is_sampled_starved(const struct weighing *weighing)
{
    return is_sampled_limit(weighing) && weighing->figures.threads.wait_share >= STARVED_SHARE;
}

static bool is_sampled_asleep(const struct weighing *weighing)
{
    const struct evidence *figures = &weighing->figures;

    return figures->threads.timer_share >= ASLEEP_SHARE && figures->spread <= ASLEEP_MOST_SPREAD &&
           !(fmax(figures->gpu_share, figures->load_share) >= FULL_SHARE);
}

/* Threads that wait for each other can be the limit with none of them full. */
static bool is_sampled_idle(const struct weighing *weighing)
{
    const struct evidence *figures = &weighing->figures;

    return figures->threads.is_probed && figures->threads.chain_share < CHAIN_LEAST_SHARE &&
           !(figures->gpu_share >= NEARLY_FULL_SHARE);
}

static bool are_thread_and_gpu_level(const struct weighing *weighing)
{
    const struct evidence *figures = &weighing->figures;

    return fabs(figures->thread_share - figures->gpu_share) < TIE_SHARE &&
           fmin(figures->thread_share, figures->gpu_share) >= WORKING_SHARE;
}

static bool is_thread_ahead(const struct weighing *weighing)
{
    const struct evidence *figures = &weighing->figures;

    return figures->thread_share >= WORKING_SHARE && !(figures->gpu_share > figures->thread_share);
}

static bool is_gpu_ahead(const struct weighing *weighing)
{
    const struct evidence *figures = &weighing->figures;

    return figures->gpu_share >= WORKING_SHARE && figures->gpu_share > figures->thread_share;
}

static bool is_gpu_shared(const struct weighing *weighing)
{
    const struct evidence *figures = &weighing->figures;

    return figures->load_share >= FULL_SHARE &&
           (figures->load_share - figures->gpu_share >= SHARED_GAP_SHARE ||
            (figures->load_share >= SATURATED_SHARE && figures->gpu_share < FULL_SHARE));
}

static bool is_neither_busy(const struct weighing *weighing)
{
    return !isnan(weighing->figures.thread_share) && !isnan(weighing->figures.gpu_share);
}

static bool is_gpu_doubtful(const struct weighing *weighing)
{
    return weighing->figures.is_gpu_doubtful;
}

static bool has_no_gpu_reading(const struct weighing *weighing)
{
    return isnan(weighing->figures.gpu_share);
}

static bool is_gpu_full_with_load_low(const struct weighing *weighing)
{
    return is_gpu_full(weighing) && weighing->figures.load_share < LOW_LOAD_SHARE;
}

static bool is_gpu_nearly_full(const struct weighing *weighing)
{
    return weighing->figures.gpu_share >= NEARLY_FULL_SHARE;
}

static bool always(const struct weighing *weighing)
{
    (void)weighing;
    return true;
}

const struct reason_info reason_info[REASON_COUNT] = {
    [REASON_TOO_FEW_FRAMES] = {.holds = has_too_few_frames, .verdict = VERDICT_UNKNOWN},
    [REASON_HELD_GPU_FULL] = {.holds = is_held_with_gpu_full,
                              .verdict = VERDICT_CAPPED,
                              .advice = "GPU reads full under the cap",
                              .dissent_code = "busy-under-cap",
                              .dissent =
                                  "it may be waiting or clocked down, or have nothing to spare"},
    [REASON_HELD_THREAD_FULL] = {.holds = is_held_with_thread_full,
                                 .verdict = VERDICT_CAPPED,
                                 .is_measured = true,
                                 .advice = "CPU reads full under the cap",
                                 .dissent_code = "busy-under-cap",
                                 .dissent = "its busiest thread may have nothing to spare"},
    [REASON_HELD_SPINNING] =
        {.holds = is_held_by_spinning,
         .verdict = VERDICT_CAPPED,
         .is_measured = true,
         .advice = "The limiter may be spinning",
         .dissent_code = "busy-under-cap",
         .dissent = "a thread is fully busy, yet the frames are as even as under a cap"},
    [REASON_HELD] = {.holds = is_held, .verdict = VERDICT_CAPPED},
    [REASON_SOFTWARE] = {.holds = renders_in_software,
                         .verdict = VERDICT_CPU,
                         .is_measured = true,
                         .advice = "Rendering in software"},
    [REASON_SAMPLED_AND_GPU] = {.holds = are_sampled_and_gpu_full,
                                .verdict = VERDICT_MIXED,
                                .is_measured = true,
                                .advice = "Both are near their limit"},
    [REASON_SAMPLED_STARVED] = {.holds = is_sampled_starved,
                                .verdict = VERDICT_CPU,
                                .is_measured = true,
                                .advice = "The game waits for a core",
                                .dissent_code = "waits-for-core",
                                .dissent = "other work takes the CPU, so close or pause it"},
    [REASON_SAMPLED_FULL] = {.holds = is_sampled_limit,
                             .verdict = VERDICT_CPU,
                             .is_measured = true,
                             .advice = "A faster GPU would not help"},
    [REASON_SAMPLED_ASLEEP] = {.holds = is_sampled_asleep,
                               .verdict = VERDICT_CAPPED,
                               .is_measured = true,
                               .advice = "It sleeps between frames"},
    [REASON_THREAD_AND_GPU] = {.holds = are_thread_and_gpu_level,
                               .verdict = VERDICT_MIXED,
                               .is_measured = true,
                               .advice = "Both are near their limit"},
    [REASON_THREAD] = {.holds = is_thread_ahead, .verdict = VERDICT_CPU, .is_measured = true},
    [REASON_GPU_OVER_THREAD] = {.holds = is_gpu_ahead, .verdict = VERDICT_GPU, .is_measured = true},
    [REASON_GPU_SHARED] = {.holds = is_gpu_shared,
                           .verdict = VERDICT_GPU,
                           .advice = "Something else loads the GPU",
                           .dissent_code = "gpu-shared",
                           .dissent = "it is fully busy, but only partly with this game's work"},
    [REASON_NEITHER_BUSY] =
        {.holds = is_neither_busy,
         .verdict = VERDICT_UNKNOWN,
         .is_measured = true,
         .advice = "Look for a cap or other wait",
         .dissent_code = "neither-busy",
         .dissent = "neither the CPU nor the GPU fills the frame, yet the rate is not steady"},
    [REASON_SAMPLED_IDLE] = {.holds = is_sampled_idle,
                             .verdict = VERDICT_UNKNOWN,
                             .is_measured = true,
                             .advice = "No thread is the limit",
                             .dissent_code = "threads-idle",
                             .dissent = "the game waits for something else"},
    [REASON_GPU_DOUBTFUL] = {.holds = is_gpu_doubtful,
                             .verdict = VERDICT_UNKNOWN,
                             .advice = "GPU load is not believable",
                             .dissent_code = "doubtful-load",
                             .dissent = "a reading so low may be stuck, or of another GPU"},
    [REASON_NO_GPU_READING] = {.holds = has_no_gpu_reading, .verdict = VERDICT_UNKNOWN},
    [REASON_GPU_FULL_LOAD_LOW] =
        {.holds = is_gpu_full_with_load_low,
         .verdict = VERDICT_GPU,
         .advice = "GPU busy and load disagree",
         .dissent_code = "load-disagrees",
         .dissent = "busy time fills the frame, and the low load may be another GPU's"},
    [REASON_GPU_FULL] = {.holds = is_gpu_full, .verdict = VERDICT_GPU},
    [REASON_GPU_NEARLY_FULL] = {.holds = is_gpu_nearly_full, .verdict = VERDICT_MIXED},
    [REASON_GPU_SPARE] = {.holds = always, .verdict = VERDICT_CPU},
};

static struct evidence figures_of(const struct signals *signals)
{
    const bool trusts_busy = signals->busy_share > BELIEVABLE_BUSY_SHARE;
    const bool trusts_load =
        signals->load_share >
        (signals->is_load_flat ? BELIEVABLE_FLAT_LOAD_SHARE : BELIEVABLE_LOAD_SHARE);
    const double gpu_share = trusts_busy   ? signals->busy_share
                             : trusts_load ? signals->load_share
                                           : NAN;

    return (struct evidence){
        .gpu_from_busy_time = trusts_busy,
        .is_gpu_doubtful =
            isnan(gpu_share) && !(isnan(signals->busy_share) && isnan(signals->load_share)),
        .gpu_share = gpu_share,
        .gpu_ceiling_fps = signals->pace.mean_fps / gpu_share,
        .load_share = signals->load_share,
        .thread_share = signals->thread_share,
        .threads = signals->threads,
        .spread = signals->pace.spread,
        .rate_fps = signals->pace.rate_fps,
    };
}

struct evidence verdict_judge(const struct signals *signals, struct hold hold)
{
    const struct weighing weighing = {.figures = figures_of(signals), .grip = hold.grip};
    struct evidence evidence = weighing.figures;

    while (!reason_info[evidence.reason].holds(&weighing))
        evidence.reason++;
    evidence.verdict = reason_info[evidence.reason].verdict;
    if (evidence.verdict == VERDICT_CAPPED && hold.grip != GRIP_NONE)
        evidence.rate_fps = hold.rate_fps;
    return evidence;
}
