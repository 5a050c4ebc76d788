/* Writes a seeded log in the shape of a real one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/base.h"

#define FIRST_TICK 2466961626795.0

#define PRESENTMON_HEADER                                                                    \
    "Application,ProcessID,SwapChainAddress,PresentRuntime,SyncInterval,PresentFlags,"       \
    "AllowsTearing,PresentMode,FrameType,TimeInQPC,MsBetweenSimulationStart,"                \
    "MsBetweenPresents,MsBetweenDisplayChange,MsInPresentAPI,MsRenderPresentLatency,"        \
    "MsUntilDisplayed,MsPCLatency,CPUStartQPC,MsBetweenAppStart,MsCPUBusy,MsCPUWait,"        \
    "MsGPULatency,MsGPUTime,MsGPUBusy,MsGPUWait,MsVideoBusy,MsAnimationError,AnimationTime," \
    "MsFlipDelay,MsAllInputToPhotonLatency,MsClickToPhotonLatency,MsInstrumentedLatency"

struct presenter {
    const char *identity, *mode;
    double usual_ms, dropped_share;
    double now_ms, frame_ms, shown_ms;
};

static struct random chance = {1};
static struct {
    double read_ms, gpu_pct, gpu_c, gpu_mhz, gpu_w, cpu_pct, cpu_c, cpu_mhz, cpu_w, vram_gib;
} sensors;

static void read_sensors(double now_ms)
{
    sensors.read_ms = now_ms;
    sensors.gpu_pct = random_normal(&chance, 93, 2);
    sensors.gpu_c = random_normal(&chance, 72, 1);
    sensors.gpu_mhz = random_normal(&chance, 2600, 15);
    sensors.gpu_w = random_normal(&chance, 150, 5);
    sensors.cpu_pct = random_normal(&chance, 40, 4);
    sensors.cpu_c = random_normal(&chance, 60, 2);
    sensors.cpu_mhz = random_normal(&chance, 4400, 50);
    sensors.cpu_w = random_normal(&chance, 65, 4);
    sensors.vram_gib = random_normal(&chance, 6, 0.1);
}

/* All of PresentMon's usual columns, without the line's end. */
static void put_present(struct presenter *presenter)
{
    const double ms = presenter->frame_ms, now_ms = presenter->now_ms;
    const double shown_ms = now_ms + random_normal(&chance, 12, 0.02);
    const bool is_shown = random_uniform(&chance) >= presenter->dropped_share;
    char change[32] = "NA", until[32] = "NA", animation[64] = "NA,NA";

    if (is_shown) {
        snprintf(change, sizeof change, "%.4f0000000000", shown_ms - presenter->shown_ms);
        snprintf(until, sizeof until, "%.4f", shown_ms - now_ms);
        snprintf(animation, sizeof animation, "%.4f,%.4f", random_normal(&chance, 0, 0.5), now_ms);
        presenter->shown_ms = shown_ms;
    }
    printf(
        "%s,DXGI,0,512,1,%s,Application,%.0f,NA,%.4f0000000000,%s,0.08930000000000,"
        "%.4f0000000000,%s,NA,%.0f,%.4f,%.4f,0.0893,0.8529,%.4f,%.4f,0.0312,0.0000,%s,NA,NA,NA,NA",
        presenter->identity, presenter->mode, FIRST_TICK + now_ms * 1e4, ms, change, 0.9 * ms,
        until, FIRST_TICK + (now_ms - ms) * 1e4, ms, ms - 0.0893, ms, 0.97 * ms, animation);
}

static void put_presentmon(struct presenter *presenter)
{
    put_present(presenter);
    putchar('\n');
}

static void put_telemetry(struct presenter *presenter)
{
    put_present(presenter);
    printf(",%.4f,NA,%.0f.0000,%.0f.0000,%.0f.0000,NA,NA,9001.0000,8589934592,%.0f,NA,NA,NA,NA,0,0,"
           "%.4f,NA,NA,%.4f\n",
           sensors.gpu_w, sensors.gpu_mhz, sensors.gpu_c, sensors.gpu_pct,
           sensors.vram_gib * 0x1p30, sensors.cpu_pct, sensors.cpu_mhz);
}

static void put_mangohud(struct presenter *presenter)
{
    printf("%g,%g,%g,%g,%.0f,%.0f,%.0f,%.0f,1250,%g,%.0f,9.40678,0,0,%.0f,%.0f\n",
           1000 / presenter->frame_ms, presenter->frame_ms, sensors.cpu_pct, sensors.cpu_w,
           sensors.gpu_pct, sensors.cpu_c, sensors.gpu_c, sensors.gpu_mhz, sensors.vram_gib,
           sensors.gpu_w, sensors.cpu_mhz, presenter->now_ms * 1e6);
}

/* FrameView gives other readings on every row. */
static void put_frameview(struct presenter *presenter)
{
    const double ms = presenter->frame_ms;

    read_sensors(presenter->now_ms);
    printf("BenchmarkGame.exe,NVIDIA GeForce RTX 4070,AMD Ryzen 7 7700 8-Core "
           "Processor,2560x1440,D3D12,"
           "1,6920,0x0000021946759D40,0,512,%s,0,%.6f,0.089,%.3f,%.3f,%.3f,%.3f,0.950,%.3f,%.0f,"
           "9001,%.0f,"
           "%.0f,NA,NA,NA,NA,NA,%.3f,%.0f,%.0f,%.0f,%.3f,105",
           presenter->mode, presenter->now_ms / 1000, ms, ms, 0.9 * ms, 2 * ms, 3 * ms,
           sensors.gpu_mhz, sensors.gpu_pct, sensors.gpu_c, sensors.gpu_w, sensors.cpu_mhz,
           sensors.cpu_pct, sensors.cpu_c, sensors.cpu_w);
    for (int core = 0; core < 64; core++)
        printf(core < 16 ? ",%.2f" : ",NA", random_normal(&chance, 40, 8));
    putchar('\n');
}

static const struct shape {
    const char *name, *header;
    void (*put)(struct presenter *presenter);
    size_t presenters;
    double sensors_every_ms;
    int core_columns;
} shapes[] = {
    {.name = "desktop", .header = PRESENTMON_HEADER, .put = put_presentmon, .presenters = 4},
    {.name = "game", .header = PRESENTMON_HEADER, .put = put_presentmon, .presenters = 1},
    {.name = "telemetry",
     .header = PRESENTMON_HEADER
     ",GPUPower,GPUVoltage,GPUFrequency,GPUTemperature,GPUUtilization,"
     "GPUMemoryPower,GPUMemoryVoltage,GPUMemoryFrequency,GPUMemorySize,GPUMemorySizeUsed,"
     "GPUFanSpeed[0],GPUFanSpeed[1],GPUFanSpeed[2],GPUFanSpeed[3],GPUPowerLimited,"
     "GPUTemperatureLimited,CPUUtilization,CPUPower,CPUTemperature,CPUFrequency",
     .put = put_telemetry,
     .presenters = 1,
     .sensors_every_ms = 100},
    {.name = "mangohud",
     .header =
         "fps,frametime,cpu_load,cpu_power,gpu_load,cpu_temp,gpu_temp,gpu_core_clock,"
         "gpu_mem_clock,gpu_vram_used,gpu_power,ram_used,swap_used,process_rss,cpu_mhz,elapsed",
     .put = put_mangohud,
     .presenters = 1,
     .sensors_every_ms = 500},
    {.name = "frameview",
     .header =
         "Application,GPU,CPU,Resolution,Runtime,AllowsTearing,ProcessID,SwapChainAddress,"
         "SyncInterval,PresentFlags,PresentMode,Dropped,TimeInSeconds,MsInPresentAPI,"
         "MsBetweenPresents,MsBetweenDisplayChange,MsRenderPresentLatency,MsUntilDisplayed,"
         "Render Queue Depth,MsPCLatency,GPU0Clk(MHz),GPU0MemClk(MHz),GPU0Util(%),GPU0Temp(C),"
         "GPU1Clk(MHz),GPU1MemClk(MHz),GPU1Util(%),GPU1Temp(C),PCAT Power Total(W),"
         "NV Pwr(W) (API),CPUClk(MHz),CPUUtil(%),CPU Package Temp(C),CPU Package Power(W),CPU TDP "
         "(W)",
     .put = put_frameview,
     .presenters = 1,
     .core_columns = 64},
};

static void advance(struct presenter *presenter)
{
    presenter->frame_ms = presenter->usual_ms * random_normal(&chance, 1, 0.08) +
                          (random_uniform(&chance) < 0.0002 ? 20 : 0);
    presenter->now_ms += presenter->frame_ms;
}

static void put_log(const struct shape *shape, long rows, double fps)
{
    struct presenter all[] = {
        {.identity = "BenchmarkGame.exe,6920,0x21946759D40",
         .mode = shape->presenters > 1 ? "Composed: Flip" : "Hardware: Independent Flip",
         .usual_ms = 1000 / fps,
         .dropped_share = shape->presenters > 1 ? 0.3 : 0},
        {.identity = "dwm.exe,2656,0x19D7F1BA8F0",
         .mode = "Hardware: Legacy Flip",
         .usual_ms = 16.67},
        {.identity = "dwm.exe,2656,0x19D7EF5E390",
         .mode = "Hardware: Legacy Flip",
         .usual_ms = 16.67},
        {.identity = "browser.exe,14236,0x1E2C4A07B60",
         .mode = "Composed: Copy with GPU GDI",
         .usual_ms = 100},
    };

    fputs(shape->header, stdout);
    for (int core = 0; core < shape->core_columns; core++)
        printf(",CPUCoreUtil%%[%2d]", core);
    putchar('\n');
    read_sensors(0);
    for (size_t i = 0; i < shape->presenters; i++)
        advance(&all[i]);
    for (long row = 0; row < rows; row++) {
        struct presenter *next = all;

        for (size_t i = 1; i < shape->presenters; i++)
            next = all[i].now_ms < next->now_ms ? &all[i] : next;
        if (shape->sensors_every_ms > 0 &&
            next->now_ms - sensors.read_ms >= shape->sensors_every_ms)
            read_sensors(next->now_ms);
        shape->put(next);
        advance(next);
    }
}

int main(int argc, char **argv)
{
    const long rows = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    const double fps = argc == 4 ? strtod(argv[3], NULL) : 0;

    for (size_t i = 0; rows > 0 && fps > 0 && i < COUNT_OF(shapes); i++) {
        if (strcmp(argv[1], shapes[i].name) == 0) {
            put_log(&shapes[i], rows, fps);
            return fflush(stdout) != 0;
        }
    }
    fputs("usage: rows desktop|game|telemetry|mangohud|frameview COUNT FPS\n", stderr);
    return 2;
}
