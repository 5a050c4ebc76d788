#include "sources/probe/machine.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "os/directory.h"
#include "os/file.h"
#include "os/proc.h"
#include "sources/probe/drm.h"
#include "sources/probe/nvml.h"

#define READINGS_EVERY_NS NS_PER_S
#define HWMON_FILES_MAX 64
#define KIB_PER_GIB 0x1p20

enum machine_file {
    CPU_PRESSURE,
    IO_PRESSURE,
    MEMORY_PRESSURE,
    STAT,
    MEMINFO,
    GAME_STATUS,
    FILE_COUNT
};

/* The first fields of /proc/stat. Those that follow are counted in these too. */
enum { TICKS_IDLE = 3, TICKS_IO_WAIT, TICKS_FIELDS = 8 };

/* A time, and the time over which it was known. */
struct share {
    int64_t part_ns, whole_ns;
};

/* One of the kernel's counters of time in which some task was stalled. */
struct pressure {
    int64_t total_us;
    struct share stalled;
};

struct cpu_ticks {
    int64_t idle, all; /* 0 when unknown */
};

struct sensor {
    const char *pattern;
    double scale;
    enum value_kind kind;
    bool is_counter; /* its rise in a second is the reading */
};

struct hwmon_file {
    int fd;
    const struct sensor *sensor;
    int64_t count, read_ns;
};

/* Temperatures, clocks and power, from /sys. All zeros has no files. */
struct hwmon {
    struct hwmon_file files[HWMON_FILES_MAX];
    size_t count;
};

struct machine {
    const char *root;
    int fds[FILE_COUNT];
    struct pressure pressures[MEMORY_PRESSURE + 1];
    struct cpu_ticks ticks;
    struct drm *drm;
    struct share gpu_busy;
    char gpu_device[DRM_DEVICE_SIZE];
    struct hwmon cpu_sensors, gpu_sensors;
    struct frame readings;
    int64_t read_ns;
    bool has_readings;
};

/* Best first. acpitz may measure the board, and not the CPU. */
static const char *const cpu_drivers[] = {"k10temp\n", "zenpower\n", "coretemp\n", "acpitz\n"};
static const struct sensor cpu_temperatures[] = {
    {.pattern = "temp1_input", .kind = VALUE_CPU_TEMP_C, .scale = 1e-3},
    {.pattern = "temp2_input", .kind = VALUE_CPU_TEMP_C, .scale = 1e-3},
};
static const struct sensor cpu_clock = {
    .pattern = "policy*/scaling_cur_freq", .kind = VALUE_CPU_CLOCK_MHZ, .scale = 1e-3};

/* Below the device's folder. The first of each kind that is there counts. */
static const struct sensor gpu_sensors[] = {
    {.pattern = "hwmon/*/temp1_input", .kind = VALUE_GPU_TEMP_C, .scale = 1e-3},
    {.pattern = "hwmon/*/temp2_input", .kind = VALUE_GPU_TEMP_C, .scale = 1e-3},
    {.pattern = "hwmon/*/freq1_input", .kind = VALUE_GPU_CLOCK_MHZ, .scale = 1e-6},
    {.pattern = "drm/card*/gt_act_freq_mhz", .kind = VALUE_GPU_CLOCK_MHZ, .scale = 1},
    {.pattern = "tile0/gt0/freq0/act_freq", .kind = VALUE_GPU_CLOCK_MHZ, .scale = 1},
    {.pattern = "hwmon/*/freq2_input", .kind = VALUE_VRAM_CLOCK_MHZ, .scale = 1e-6},
    {.pattern = "hwmon/*/power1_average", .kind = VALUE_GPU_POWER_W, .scale = 1e-6},
    {.pattern = "hwmon/*/power1_input", .kind = VALUE_GPU_POWER_W, .scale = 1e-6},
    {.pattern = "hwmon/*/energy1_input",
     .kind = VALUE_GPU_POWER_W,
     .scale = 1e-6,
     .is_counter = true},
    {.pattern = "hwmon/*/energy2_input",
     .kind = VALUE_GPU_POWER_W,
     .scale = 1e-6,
     .is_counter = true},
};

static int64_t read_number(int fd)
{
    struct proc_text text;

    return proc_parse_field(proc_read(&text, fd), "");
}

/* Open the files that match and give a number, unless there are some of that kind already. */
static void add_sensor(struct hwmon *hwmon, const char *folder, const struct sensor *sensor)
{
    char pattern[PATH_SIZE];
    struct strings paths = {0};

    for (size_t i = 0; i < hwmon->count; i++)
        if (hwmon->files[i].sensor->kind == sensor->kind)
            return;
    text_join_path(pattern, sizeof pattern, folder, sensor->pattern);
    directory_match(pattern, &paths);
    for (size_t i = 0; i < paths.count && hwmon->count < HWMON_FILES_MAX; i++) {
        const int fd = file_open(paths.items[i]);

        if (read_number(fd) >= 0)
            hwmon->files[hwmon->count++] =
                (struct hwmon_file){.fd = fd, .sensor = sensor, .count = -1};
        else
            file_close(fd);
    }
    strings_free(&paths);
}

static void hwmon_open_cpu(struct hwmon *hwmon, const char *root)
{
    char path[PATH_SIZE];
    struct strings chips = {0};
    struct proc_text text;

    text_format(path, sizeof path, "%s/sys/class/hwmon", root);
    directory_list(path, &chips);
    for (size_t driver = 0; driver < COUNT_OF(cpu_drivers); driver++)
        for (size_t i = 0; i < chips.count && hwmon->count == 0; i++)
            if (span_equals_ignoring_case(proc_read_path(&text, "%s/name", chips.items[i]),
                                          cpu_drivers[driver]))
                for (size_t k = 0; k < COUNT_OF(cpu_temperatures); k++)
                    add_sensor(hwmon, chips.items[i], &cpu_temperatures[k]);
    strings_free(&chips);
    text_format(path, sizeof path, "%s/sys/devices/system/cpu/cpufreq", root);
    add_sensor(hwmon, path, &cpu_clock);
}

static double read_file(struct hwmon_file *file, int64_t now_ns)
{
    const struct hwmon_file before = *file;
    const struct sensor *sensor = file->sensor;

    file->count = read_number(file->fd);
    file->read_ns = now_ns;
    if (file->count < 0 || (sensor->is_counter && (before.count < 0 || now_ns <= before.read_ns)))
        return NAN;
    if (!sensor->is_counter)
        return sensor->scale * (double)file->count;
    return sensor->scale *
           ((double)(file->count - before.count) / ns_to_s(now_ns - before.read_ns));
}

/* Of several files of one kind, such as the cores' clocks, the highest reading counts. */
static void hwmon_read(struct hwmon *hwmon, int64_t now_ns, struct frame *readings)
{
    for (struct hwmon_file *file = hwmon->files; file < hwmon->files + hwmon->count; file++)
        frame_set(readings, file->sensor->kind,
                  fmax(read_file(file, now_ns), frame_value(readings, file->sensor->kind)));
}

static void hwmon_close(struct hwmon *hwmon)
{
    while (hwmon->count > 0)
        file_close(hwmon->files[--hwmon->count].fd);
}

static void share_add(struct share *share, int64_t part_ns, int64_t whole_ns)
{
    if (part_ns >= 0)
        *share = (struct share){share->part_ns + part_ns, share->whole_ns + whole_ns};
}

/* Make a reading of it, and start again. */
static void share_take(struct share *share, struct frame *readings, enum value_kind kind)
{
    if (share->whole_ns > 0)
        frame_set(readings, kind, MIN(100 * (double)share->part_ns / (double)share->whole_ns, 100));
    *share = (struct share){0};
}

/* Since the last call; -1 when unknown. */
static int64_t read_stall_ns(struct machine *machine, enum machine_file file, int64_t span_ns)
{
    struct proc_text text;
    struct pressure *pressure = &machine->pressures[file];
    const int64_t before_us = pressure->total_us;

    pressure->total_us = proc_parse_field(proc_read(&text, machine->fds[file]), "total=");

    const int64_t stall_ns = before_us >= 0 && pressure->total_us >= before_us
                                 ? MIN(pressure->total_us - before_us, INT32_MAX) * NS_PER_US
                                 : -1;
    share_add(&pressure->stalled, stall_ns, span_ns);
    return stall_ns;
}

static struct cpu_ticks parse_ticks(struct span text)
{
    struct span counts = proc_parse_line(text, "cpu ");
    struct cpu_ticks ticks = {0};

    for (size_t field = 0; field < TICKS_FIELDS; field++) {
        const int64_t count = proc_take_number(&counts);

        if (count < 0)
            return (struct cpu_ticks){0};
        ticks.all += count;
        ticks.idle += field == TICKS_IDLE || field == TICKS_IO_WAIT ? count : 0;
    }
    return ticks;
}

static void read_cpu_load(struct machine *machine)
{
    struct proc_text text;
    const struct cpu_ticks before = machine->ticks;
    const struct cpu_ticks now = parse_ticks(proc_read(&text, machine->fds[STAT]));

    machine->ticks = now;
    if (before.all > 0 && now.all > before.all)
        frame_set(&machine->readings, VALUE_CPU_LOAD_PCT,
                  100 - 100 * (double)MAX(now.idle - before.idle, 0) /
                            (double)(now.all - before.all));
}

static void read_memory(struct machine *machine)
{
    struct proc_text text;
    const struct span meminfo = proc_read(&text, machine->fds[MEMINFO]);
    const int64_t total_kib = proc_parse_field(meminfo, "MemTotal:");
    const int64_t available_kib = proc_parse_field(meminfo, "MemAvailable:");
    const int64_t game_kib =
        proc_parse_field(proc_read(&text, machine->fds[GAME_STATUS]), "VmRSS:");

    if (available_kib >= 0)
        frame_set(&machine->readings, VALUE_RAM_USED_GIB,
                  (double)(total_kib - available_kib) / KIB_PER_GIB);
    if (game_kib >= 0)
        frame_set(&machine->readings, VALUE_GAME_RAM_GIB, (double)game_kib / KIB_PER_GIB);
}

static void renew_readings(struct machine *machine, const struct drm_sample *gpu, int64_t now_ns)
{
    struct frame *readings = &machine->readings;

    *readings = (struct frame){0};
    read_stall_ns(machine, CPU_PRESSURE, now_ns - machine->read_ns);
    read_stall_ns(machine, IO_PRESSURE, now_ns - machine->read_ns);
    share_take(&machine->pressures[CPU_PRESSURE].stalled, readings, VALUE_CPU_PRESSURE_PCT);
    share_take(&machine->pressures[IO_PRESSURE].stalled, readings, VALUE_IO_PRESSURE_PCT);
    share_take(&machine->pressures[MEMORY_PRESSURE].stalled, readings, VALUE_MEMORY_PRESSURE_PCT);
    share_take(&machine->gpu_busy, readings, VALUE_GPU_LOAD_PCT);
    frame_set(readings, VALUE_VRAM_USED_GIB, (double)gpu->vram_bytes / 0x1p30);
    read_cpu_load(machine);
    read_memory(machine);
    hwmon_read(&machine->cpu_sensors, now_ns, readings);
    hwmon_read(&machine->gpu_sensors, now_ns, readings);
    machine->read_ns = now_ns;
    machine->has_readings = true;
}

/* `device` is a PCI address, or empty. */
static void follow_gpu(struct machine *machine, const char device[DRM_DEVICE_SIZE])
{
    char folder[PATH_SIZE];

    if (strcmp(device, machine->gpu_device) == 0)
        return;
    memcpy(machine->gpu_device, device, sizeof machine->gpu_device);
    machine->gpu_busy = (struct share){0};
    hwmon_close(&machine->gpu_sensors);
    text_format(folder, sizeof folder, "%s/sys/bus/pci/devices/%s", machine->root, device);
    for (size_t i = 0; device[0] != '\0' && i < COUNT_OF(gpu_sensors); i++)
        add_sensor(&machine->gpu_sensors, folder, &gpu_sensors[i]);
}

struct machine *machine_open(const char *root, int32_t game_pid)
{
    struct machine *machine = memory_new(1, sizeof *machine);

    machine->root = root;
    machine->fds[CPU_PRESSURE] = proc_open("%s/proc/pressure/cpu", root);
    machine->fds[IO_PRESSURE] = proc_open("%s/proc/pressure/io", root);
    machine->fds[MEMORY_PRESSURE] = proc_open("%s/proc/pressure/memory", root);
    machine->fds[STAT] = proc_open("%s/proc/stat", root);
    machine->fds[MEMINFO] = proc_open("%s/proc/meminfo", root);
    machine->fds[GAME_STATUS] = proc_open("%s/proc/%" PRId32 "/status", root, game_pid);
    for (size_t i = 0; i < COUNT_OF(machine->pressures); i++)
        machine->pressures[i].total_us = -1;
    machine->drm = drm_open(root, game_pid);
    hwmon_open_cpu(&machine->cpu_sensors, root);
    return machine;
}

void machine_sample(struct machine *machine, struct probe_sample *sample)
{
    const struct drm_sample gpu = drm_sample(machine->drm, sample->at_ns);

    sample->memory_stall_ns = read_stall_ns(machine, MEMORY_PRESSURE, sample->span_ns);
    sample->gpu_busy_ns = gpu.busy_ns;
    follow_gpu(machine, gpu.device);
    share_add(&machine->gpu_busy, gpu.busy_ns, sample->span_ns);
    if (!machine->has_readings || sample->at_ns - machine->read_ns >= READINGS_EVERY_NS)
        renew_readings(machine, &gpu, sample->at_ns);
    sample->readings = machine->readings;
    nvml_follow((struct nvml_target){.card = gpu.nvidia_card}, sample->at_ns);

    struct frame with_card = machine->readings;
    nvml_add_readings(sample->at_ns, &with_card);
    if (drm_draws_on_nvidia(&gpu, frame_value(&with_card, VALUE_GPU_LOAD_PCT)))
        sample->readings = with_card;
}

void machine_close(struct machine *machine)
{
    for (size_t i = 0; i < FILE_COUNT; i++)
        file_close(machine->fds[i]);
    drm_close(machine->drm);
    nvml_follow(NVML_NO_TARGET, 0);
    hwmon_close(&machine->cpu_sensors);
    hwmon_close(&machine->gpu_sensors);
    free(machine);
}
