#include "core/limit/verdict.h"

#include <math.h>

/*
 * The thresholds of the rule; FULL_SHARE and HITCH_RATIO are with the stretch. "The FrameView runs"
 * are 83 capped and 107 uncapped runs of four games, from the repository
 * bc17ef71/rtx4060ti-dlss-fsr-xess-comparison-frameview-data. Their owner labelled 129 of them, and
 * the other 61 are model-labelled. tests/bench/README.md gives how the rule does on them.
 */

/* Naraka's limiter holds 59.3 FPS for 60, and so does Minecraft's. */
#define NEAR_SHARE 0.015
/* Cyberpunk and RoboCop stay about 0.02% from their caps. Far Cry wanders by 0.1% around 80 FPS. */
#define EXACT_SHARE 0.0003
/* Vsync at 59.94 Hz is 0.1% under 60. RoboCop without a cap stands at 59.8 on a full GPU. */
#define RIGHT_ON_SHARE 0.0015
/* Vsync at 144 Hz spreads by 0.009, and MangoHud's limiter by 0.003 to 0.008 on a quiet machine. */
#define EVEN_SPREAD 0.01
/* Of the capped FrameView runs, 70 spread less. Far Cry, Doom and uncapped OpenArena, more. */
#define STEADY_SPREAD 0.03
/* No capped FrameView run has a mean GPU load above 94%, and 89 uncapped ones reach this. */
#define SATURATED_SHARE 0.95
/* No uncapped FrameView run has a GPU load under 76%, which those with frame generation reach. */
#define SPARE_SHARE 0.75
/* PresentMon's test program keeps a GPU 4% busy, and OpenArena at 10 FPS gives llvmpipe 6%. */
#define LEAST_SHARE 0.02
/* The FrameView runs at 30 FPS still load the GPU by 37%, and a 2021 one of a light game by 26%. */
#define LEAST_LOAD_SHARE 0.10

/* A limiter of whole milliseconds makes 62.5 of 60. Each further rate would take in some uncapped
 * runs: with 50, Naraka at 49.8 FPS on a full GPU reads as capped. */
static const double usual_caps_fps[] = {30, 40, 60, 62.5, 90, 120, 144, 165, 240};

const struct verdict_info verdict_info[VERDICT_COUNT] = {
    [VERDICT_UNKNOWN] = {.key = "unknown",
                         .label = "unknown",
                         .phrase = "limit unknown",
                         .shorter = "limit unknown",
                         .shortest = "limit ?",
                         .banner = " ? ",
                         .advice = "The GPU's load is not known",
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

const struct reason_info reason_info[REASON_COUNT] = {
    [REASON_TOO_FEW_FRAMES] = {.verdict = VERDICT_UNKNOWN, .advice = "Needs 15 frames"},
    [REASON_NO_GPU_READING] = {.verdict = VERDICT_UNKNOWN},
    [REASON_GPU_DOUBTFUL] = {.verdict = VERDICT_UNKNOWN,
                             .advice = "GPU load is not believable",
                             .dissent_code = "doubtful-load",
                             .dissent = "a reading so low may be stuck, or of another GPU"},
    [REASON_NEITHER_BUSY] =
        {.verdict = VERDICT_UNKNOWN,
         .advice = "Look for a cap or other wait",
         .dissent_code = "neither-busy",
         .dissent = "neither the CPU nor the GPU fills the frame, yet the rate is not steady"},
    [REASON_THREADS_IDLE] = {.verdict = VERDICT_UNKNOWN,
                             .advice = "No thread is the limit",
                             .dissent_code = "threads-idle",
                             .dissent = "the game waits for something else"},
    [REASON_CAP] = {.verdict = VERDICT_CAPPED},
    [REASON_CAP_GPU_FULL] = {.verdict = VERDICT_CAPPED,
                             .advice = "GPU reads full under the cap",
                             .dissent_code = "busy-under-cap",
                             .dissent =
                                 "it may be waiting or clocked down, or have nothing to spare"},
    [REASON_CAP_THREAD_FULL] =
        {.verdict = VERDICT_CAPPED,
         .advice = "CPU reads full under the cap",
         .dissent_code = "busy-under-cap",
         .dissent = "the limiter may be spinning, or a thread have nothing to spare"},
    [REASON_ASLEEP] = {.verdict = VERDICT_CAPPED, .advice = "It sleeps between frames"},
    [REASON_GPU] = {.verdict = VERDICT_GPU},
    [REASON_GPU_SHARED] = {.verdict = VERDICT_GPU,
                           .advice = "Something else loads the GPU",
                           .dissent_code = "gpu-shared",
                           .dissent = "it is fully busy, but only partly with this game's work"},
    [REASON_GPU_LOAD_LOW] =
        {.verdict = VERDICT_GPU,
         .advice = "GPU busy and load disagree",
         .dissent_code = "load-disagrees",
         .dissent = "busy time fills the frame, and the low load may be another GPU's"},
    [REASON_SOFTWARE] = {.verdict = VERDICT_CPU,
                         .is_measured = true,
                         .advice = "Rendering in software"},
    [REASON_THREAD] = {.verdict = VERDICT_CPU,
                       .is_measured = true,
                       .advice = "A faster GPU would not help"},
    [REASON_THREAD_GPU_UNKNOWN] = {.verdict = VERDICT_CPU,
                                   .is_measured = true,
                                   .advice = "Check that it uses the GPU"},
    [REASON_THREAD_STARVED] = {.verdict = VERDICT_CPU,
                               .is_measured = true,
                               .advice = "The game waits for a core",
                               .dissent_code = "waits-for-core",
                               .dissent = "other work takes the CPU, so close or pause it"},
    [REASON_GPU_SPARE] = {.verdict = VERDICT_CPU},
    [REASON_BOTH_FULL] = {.verdict = VERDICT_MIXED, .advice = "Both are near their limit"},
    [REASON_GPU_NEARLY_FULL] = {.verdict = VERDICT_MIXED},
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

bool evidence_shows_software(const struct evidence *evidence)
{
    return evidence->threads.software_share >= LEAST_SHARE;
}

/* From here on, a comparison with an unknown figure is false, and fmax() passes over one. */

static bool is_within(double fps, double of_fps, double share)
{
    return fabs(fps - of_fps) <= share * of_fps;
}

static double near_share(const struct stretch *stretch)
{
    return NEAR_SHARE + fmin(stretch->error_share, NEAR_SHARE);
}

/* The median finds the rate of a stretch that has a few slow frames, or that a cap begins in. */
static bool runs_at(const struct stretch *stretch, double fps)
{
    return is_within(stretch->rate_fps, fps, near_share(stretch)) ||
           is_within(stretch->median_fps, fps, near_share(stretch));
}

/* The mean rate of the stretches within a share of this one, if most are and the own runs at it. */
static double majority_rate(const struct neighbourhood *around, double fps, double share)
{
    double sum_fps = 0;
    size_t count = 0;

    if (!runs_at(around->own, fps))
        return NAN;
    for (size_t i = 0; i < around->count; i++) {
        if (is_within(around->stretches[i].rate_fps, fps, share)) {
            sum_fps += around->stretches[i].rate_fps;
            count++;
        }
    }
    return count * 2 > around->count ? sum_fps / (double)count : NAN;
}

/* The given cap if a rate is near it, and else the closest usual one. */
static double usual_cap(const struct neighbourhood *around, double fps)
{
    double closest = usual_caps_fps[0];

    if (is_within(fps, around->given_cap_fps, near_share(around->own)))
        return around->given_cap_fps;
    for (size_t i = 1; i < COUNT_OF(usual_caps_fps); i++)
        if (fabs(usual_caps_fps[i] - fps) < fabs(closest - fps))
            closest = usual_caps_fps[i];
    return closest;
}

/* Each of the three signs of a cap gives its rate, or NAN. */

static double exact_rate(const struct neighbourhood *around)
{
    double fps = NAN;

    /* Of fewer stretches two would be a majority, and two can agree by chance. */
    if (around->count < 4)
        return NAN;
    for (size_t i = 0; i < around->count && isnan(fps); i++)
        fps = majority_rate(around, around->stretches[i].rate_fps, EXACT_SHARE);
    return fps;
}

static double usual_rate(const struct neighbourhood *around, double share)
{
    const double fps = majority_rate(around, usual_cap(around, around->own->rate_fps), share);

    return isnan(fps) ? majority_rate(around, usual_cap(around, around->own->median_fps), share)
                      : fps;
}

/* No limiter of whole milliseconds allows more than 1000 FPS. */
static double whole_ms_rate(double fps)
{
    return 1000 / fmax(round(1000 / fps), 1);
}

/* From 333 FPS on every rate is that close to a whole number, which then shows nothing. */
static bool is_whole_fps(double fps)
{
    return RIGHT_ON_SHARE * fps < 0.5 && is_within(fps, round(fps), RIGHT_ON_SHARE);
}

static bool is_even_at_whole_rate(const struct stretch *stretch)
{
    const double fps = stretch->median_fps;

    return stretch->spread <= EVEN_SPREAD &&
           (is_whole_fps(fps) || is_within(fps, whole_ms_rate(fps), RIGHT_ON_SHARE));
}

/* This sign needs only one stretch, so it finds a cap that holds for seconds at a time. */
static double even_rate(const struct neighbourhood *around)
{
    const size_t own = (size_t)(around->own - around->stretches);

    for (size_t i = MAX(own, 1) - 1; i <= own + 1 && i < around->count; i++) {
        const struct stretch *stretch = &around->stretches[i];

        if (is_even_at_whole_rate(stretch) && runs_at(around->own, stretch->median_fps))
            return stretch->median_fps;
    }
    return NAN;
}

/* The busiest thread's share of the time, whether it was logged or probed. */
static double thread_share(const struct evidence *evidence)
{
    const struct thread_shares *threads = &evidence->threads;

    return fmax(evidence->thread_share,
                threads->is_probed ? threads->run_share + threads->wait_share : NAN);
}

/* The rate at which a limiter or vsync holds a stretch, or NAN. */
static double find_cap(const struct neighbourhood *around, const struct evidence *evidence)
{
    /* Uneven frames on a full GPU or thread may be work, so their rate must be closer. */
    const bool may_be_work = fmax(evidence->gpu_share, thread_share(evidence)) >= FULL_SHARE &&
                             !evidence_is_steady(evidence);
    double fps = exact_rate(around);

    if (isnan(fps))
        fps = usual_rate(around, may_be_work ? RIGHT_ON_SHARE : near_share(around->own));
    /* Starfield stands at 19 ms on a full GPU, so a log that tells nothing else is not enough. */
    if (isnan(fps) && (evidence->gpu_share < FULL_SHARE ||
                       (isnan(evidence->gpu_share) && evidence->threads.is_probed)))
        fps = majority_rate(around, whole_ms_rate(around->own->rate_fps), RIGHT_ON_SHARE);
    /* A GPU that is the limit makes even frames too, and on a still scene an exact rate. */
    if (isnan(fps) && !(evidence->gpu_share >= SPARE_SHARE))
        fps = even_rate(around);
    if (evidence->gpu_share >= SATURATED_SHARE &&
        !is_within(fps, usual_cap(around, fps), RIGHT_ON_SHARE))
        return NAN;
    return fps;
}

static enum reason reason_under_cap(const struct evidence *evidence)
{
    if (fmax(evidence->gpu_share, evidence->load_share) >= FULL_SHARE)
        return REASON_CAP_GPU_FULL;
    return thread_share(evidence) >= FULL_SHARE ? REASON_CAP_THREAD_FULL : REASON_CAP;
}

static enum reason reason_for_full_gpu(const struct evidence *evidence)
{
    if (evidence->gpu_share < SPARE_SHARE)
        return REASON_GPU_SHARED;
    return evidence->load_share < SPARE_SHARE ? REASON_GPU_LOAD_LOW : REASON_GPU;
}

static enum reason reason_for_full_thread(const struct evidence *evidence)
{
    if (evidence->gpu_share >= FULL_SHARE)
        return REASON_BOTH_FULL;
    if (evidence_shows_software(evidence))
        return REASON_SOFTWARE;
    if (evidence->threads.is_probed && evidence->threads.run_share < SPARE_SHARE)
        return REASON_THREAD_STARVED;
    /* With one core, a software renderer has no threads of its own, and works on the game's. */
    return isnan(evidence->gpu_share) ? REASON_THREAD_GPU_UNKNOWN : REASON_THREAD;
}

static enum reason reason_with_nothing_full(const struct evidence *evidence)
{
    const struct thread_shares *threads = &evidence->threads;
    /* Threads that wait for each other can be the limit with none of them full. */
    const bool is_cpu_idle =
        fmax(evidence->thread_share, threads->is_probed ? threads->chain_share : NAN) < SPARE_SHARE;

    if (evidence->gpu_share >= SPARE_SHARE)
        return is_cpu_idle ? REASON_GPU : REASON_GPU_NEARLY_FULL;
    if (is_cpu_idle && threads->is_probed)
        return REASON_THREADS_IDLE;
    if (isnan(evidence->gpu_share))
        return evidence->is_gpu_doubtful ? REASON_GPU_DOUBTFUL : REASON_NO_GPU_READING;
    return is_cpu_idle ? REASON_NEITHER_BUSY : REASON_GPU_SPARE;
}

static enum reason reason_without_cap(const struct evidence *evidence)
{
    const double gpu_share = fmax(evidence->gpu_share, evidence->load_share);

    /* A driver may spin while it waits for the GPU, so a saturated GPU outweighs a full thread. */
    if (thread_share(evidence) >= FULL_SHARE && !(gpu_share >= SATURATED_SHARE))
        return reason_for_full_thread(evidence);
    if (gpu_share >= FULL_SHARE)
        return reason_for_full_gpu(evidence);
    if (evidence->threads.timer_share * 2 >= 1)
        return REASON_ASLEEP;
    if (evidence_shows_software(evidence))
        return REASON_SOFTWARE;
    return reason_with_nothing_full(evidence);
}

static struct evidence evidence_of(const struct stretch *stretch)
{
    struct evidence evidence = {
        .gpu_from_busy_time = stretch->busy_share > LEAST_SHARE,
        .gpu_share = NAN,
        .load_share = stretch->load_share,
        .thread_share = stretch->thread_share,
        .threads = stretch->threads,
        .spread = stretch->spread,
        .rate_fps = stretch->rate_fps,
    };

    if (evidence.gpu_from_busy_time)
        evidence.gpu_share = stretch->busy_share;
    else if (stretch->load_share > LEAST_LOAD_SHARE)
        evidence.gpu_share = stretch->load_share;
    else
        evidence.is_gpu_doubtful = !isnan(stretch->busy_share) || !isnan(stretch->load_share);
    evidence.gpu_ceiling_fps = stretch->mean_fps / evidence.gpu_share;
    return evidence;
}

struct evidence verdict_judge(const struct neighbourhood *around)
{
    ASSERT(around->count <= VERDICT_SPAN);
    ASSERT(around->own >= around->stretches && around->own < around->stretches + around->count);

    struct evidence evidence = evidence_of(around->own);
    const double cap_fps = find_cap(around, &evidence);

    if (isnan(evidence.rate_fps)) {
        evidence.reason = REASON_TOO_FEW_FRAMES;
    } else if (isnan(cap_fps)) {
        evidence.reason = reason_without_cap(&evidence);
    } else {
        evidence.reason = reason_under_cap(&evidence);
        evidence.rate_fps = cap_fps;
    }
    evidence.verdict = reason_info[evidence.reason].verdict;
    return evidence;
}
