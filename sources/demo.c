#include "sources/demo.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "os/clock.h"
#include "sources/source.h"

const char simulation_header[] =
    "Application,ProcessID,SwapChainAddress,PresentMode,TimeInMs,MsBetweenPresents,"
    "MsBetweenDisplayChange,"
    "MsUntilDisplayed,MsBetweenAppStart,MsCPUBusy,MsGPUBusy,GPUPower,GPUFrequency,GPUTemperature,"
    "GPUUtilization,GPUMemorySize,GPUMemorySizeUsed,CPUUtilization\n";

/* What a frame asks of each side, and any limiter. */
struct scene {
    double length_s, gpu_ms, cpu_ms, cap_fps;
    double loading_ms; /* more of the CPU, for each frame of a load */
};

static const struct scene scenes[] = {
    {7, 7.0, 4.6, 0, 0},     /* open country: the GPU */
    {4, 7.0, 4.6, 10, 0},    /* another window is in front */
    {10, 7.0, 4.6, 0, 0},    /* open country again */
    {0.6, 7.0, 4.6, 0, 320}, /* through the town's gate */
    {14.4, 5.2, 9.6, 0, 0},  /* a crowded town: the CPU */
    {10, 4.1, 3.5, 120, 0},  /* a cut scene, under a limiter */
    {18, 8.6, 5.0, 0, 0},    /* a forest */
};

static const struct scene *scene_at(double time_s)
{
    double round_s = 0;
    size_t i = 0;

    for (size_t k = 0; k < COUNT_OF(scenes); k++)
        round_s += scenes[k].length_s;
    for (time_s = fmod(time_s, round_s); i < COUNT_OF(scenes) - 1 && time_s >= scenes[i].length_s;
         i++)
        time_s -= scenes[i].length_s;
    return &scenes[i];
}

/* Move a value part of the way to its goal, as after so many milliseconds. */
static void ease(double *value, double goal, double step_ms, double settling_ms)
{
    *value = *value == 0 ? goal : *value + (goal - *value) * fmin(step_ms / settling_ms, 1);
}

static struct cause invent_cause(unsigned number, uint32_t extra_ms)
{
    const struct cause causes[] = {
        {CAUSE_SHADER, "dxvk-shader-h", {[CLUE_RUN_MS] = extra_ms}},
        {CAUSE_STARVED, "baloo_file", {[CLUE_WAIT_MS] = extra_ms, [CLUE_OTHER_MS] = 2 * extra_ms}},
        {CAUSE_SHADER, "dxvk-shader-h", {[CLUE_RUN_MS] = extra_ms}},
        {CAUSE_DISK, "GameThread", {[CLUE_READ_KIB] = 190 * extra_ms}},
        {CAUSE_SHADER, "dxvk-shader-h", {[CLUE_RUN_MS] = extra_ms}},
        {CAUSE_GPU, "", {[CLUE_GPU_MS] = extra_ms}},
        {CAUSE_SHADER, "dxvk-shader-h", {[CLUE_RUN_MS] = extra_ms}},
        {CAUSE_GAME, "GameThread", {[CLUE_RUN_MS] = extra_ms}},
    };

    return causes[number % COUNT_OF(causes)];
}

/* What a probe would report of it now. */
static struct load_report simulation_load(const struct simulation *game)
{
    const double busy_pct = 99 * game->cpu_share, sway = sin(game->time_ms / 1700);
    struct load_report report = {
        .state = GAME_RUNNING,
        .threads = {{"RenderThread", (uint16_t)busy_pct, 1, true},
                    {"GameThread", (uint16_t)(busy_pct * (0.64 + 0.06 * sway)), 0, false},
                    {"dxvk-cs", (uint16_t)(busy_pct * 0.35), 0, false},
                    {"AudioMixer", 6, 0, false}},
        .thread_count = 4,
        .other = {"firefox", (uint16_t)(11 + 5 * sway), 0, false},
        .timer_pct = game->is_capped ? (uint16_t)(100 - busy_pct) : 0,
    };

    frame_set(&report.readings, VALUE_GAME_CPU_PCT, 2 * busy_pct + 6);
    return report;
}

size_t simulation_next(struct simulation *game, char line[SIMULATION_LINE_SIZE])
{
    const double time_s = game->time_ms / 1000;
    const struct scene *scene = scene_at(time_s);
    const double sway = 1 + 0.07 * sin(time_s * 0.9) + 0.04 * sin(time_s * 2.3);

    ease(&game->gpu_work_ms, scene->gpu_ms * sway, 1, 40);
    ease(&game->cpu_work_ms, scene->cpu_ms * sway, 1, 40);
    double gpu_ms = game->gpu_work_ms * random_normal(&game->random, 1, 0.035);
    double cpu_ms = game->cpu_work_ms * random_normal(&game->random, 1, 0.06);
    game->hitch = (struct cause_report){0};
    if (scene->loading_ms > 0) {
        game->hitch.cause = (struct cause){CAUSE_DISK, "GameThread", {[CLUE_READ_KIB] = 96000}};
        cpu_ms += scene->loading_ms;
    } else if (game->time_ms >= game->next_hitch_ms) {
        const double extra_ms =
            game->time_ms > 0 ? 20 + 45 * pow(random_uniform(&game->random), 3) : 0;
        if (extra_ms > 0)
            game->hitch.cause = invent_cause(game->hitches++, (uint32_t)extra_ms);
        *(game->hitch.cause.kind == CAUSE_GPU ? &gpu_ms : &cpu_ms) += extra_ms;
        game->next_hitch_ms = game->time_ms + 3000 + 14000 * random_uniform(&game->random);
    }
    double frame_ms = fmax(gpu_ms * 1.02, cpu_ms);
    if (scene->cap_fps > 0) {
        const double lateness_ms = random_normal(&game->random, 0, 0.06);
        frame_ms = fmax(frame_ms, 1000 / scene->cap_fps + lateness_ms - game->lateness_ms);
        game->lateness_ms = lateness_ms;
    }
    game->time_ms += frame_ms;
    game->hitch.frame_ns = interval_from_ms(frame_ms);
    game->is_capped = scene->cap_fps > 0;
    ease(&game->cpu_share, cpu_ms / frame_ms, frame_ms, 300);
    ease(&game->gpu_load, gpu_ms / frame_ms, frame_ms, 400);
    ease(&game->warmth_c, 48 + 24 * game->gpu_load, frame_ms, 12000);

    const int length = snprintf(
        line, SIMULATION_LINE_SIZE,
        "Simulated.exe,4242,0x1F0,Hardware: Independent "
        "Flip,%.4f,%.4f,%.4f,%.4f,%.4f,%.4f,%.4f,%.1f,%.0f,%.0f,%.0f,12884901888,%.0f,%.0f\n",
        game->time_ms, frame_ms, frame_ms, gpu_ms + 3 + 5 * game->gpu_load, frame_ms,
        frame_ms * 0.99, gpu_ms, 60 + 165 * game->gpu_load, 2380 + 330 * game->gpu_load,
        game->warmth_c, 100 * game->gpu_load, (7.2 + 0.9 * sin(time_s / 19)) * 0x1p30,
        12 + 38 * game->cpu_work_ms / fmax(frame_ms, game->cpu_work_ms));
    return (size_t)clamp_int(length, 0, SIMULATION_LINE_SIZE - 1);
}

/* The transport plays the game through the real PresentMon decoder. */
struct demo {
    struct simulation game;
    struct decoder *decoder;
    double next_load_ms;
};

static bool demo_open(struct source *source, const char *name)
{
    struct demo *demo = memory_new(1, sizeof *demo);

    (void)name;
    demo->decoder = source_start_log(source, NULL, NULL);
    source->state = demo;
    return decoder_feed(demo->decoder, span_of(simulation_header), &source->error);
}

static void report_probed(struct demo *demo, const struct sink *sink)
{
    if (demo->game.hitch.cause.kind != CAUSE_NOT_PROBED)
        sink_event(sink, (struct log_event){
                             .kind = EVENT_CAUSE, .origin = "", .cause = &demo->game.hitch});
    if (demo->game.time_ms >= demo->next_load_ms) {
        const struct load_report load = simulation_load(&demo->game);

        demo->next_load_ms += ns_to_ms(LOAD_REPORT_NS);
        sink_event(sink, (struct log_event){.kind = EVENT_LOAD, .origin = "", .load = &load});
    }
}

static struct read_progress demo_read(struct source *source)
{
    struct demo *demo = source->state;
    const double due_ms =
        ns_to_ms(source->options.head_start_ns + clock_now_ns() - source->opened_ns);
    char line[SIMULATION_LINE_SIZE];

    while (demo->game.time_ms < due_ms && source->status == SOURCE_OPEN) {
        const size_t length = simulation_next(&demo->game, line);
        if (!decoder_feed(demo->decoder, (struct span){line, length}, &source->error))
            source_fail(source);
        report_probed(demo, &source->options.sink);
    }
    return (struct read_progress){0};
}

static void demo_close(struct source *source)
{
    struct demo *demo = source->state;

    decoder_free(demo->decoder);
    free(demo);
}

const struct transport transport_demo = {
    .name = "the demo",
    .open = demo_open,
    .read = demo_read,
    .close = demo_close,
};
