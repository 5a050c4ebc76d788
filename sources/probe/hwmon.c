#include "sources/probe/hwmon.h"

#include <math.h>

#include "os/directory.h"
#include "os/file.h"
#include "os/proc.h"

struct sensor {
    const char *pattern;
    double scale;
    enum value_kind kind;
    bool is_counter;
};

/* Best first. */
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
        if (hwmon->files[i].kind == sensor->kind)
            return;
    text_join_path(pattern, sizeof pattern, folder, sensor->pattern);
    directory_match(pattern, &paths);
    for (size_t i = 0; i < paths.count && hwmon->count < HWMON_FILES_MAX; i++) {
        const int fd = file_open(paths.items[i]);

        if (read_number(fd) >= 0)
            hwmon->files[hwmon->count++] = (struct hwmon_file){.fd = fd,
                                                               .kind = sensor->kind,
                                                               .scale = sensor->scale,
                                                               .is_counter = sensor->is_counter,
                                                               .count = -1};
        else if (fd >= 0)
            file_close(fd);
    }
    strings_free(&paths);
}

void hwmon_open_cpu(struct hwmon *hwmon, const char *root)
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

void hwmon_open_gpu(struct hwmon *hwmon, const char *root, const char *device)
{
    char folder[PATH_SIZE];

    text_format(folder, sizeof folder, "%s/sys/bus/pci/devices/%s", root, device);
    for (size_t i = 0; i < COUNT_OF(gpu_sensors); i++)
        add_sensor(hwmon, folder, &gpu_sensors[i]);
}

static double read_file(struct hwmon_file *file, int64_t now_ns)
{
    const struct hwmon_file before = *file;

    file->count = read_number(file->fd);
    file->read_ns = now_ns;
    if (file->count < 0 || (file->is_counter && (before.count < 0 || now_ns <= before.read_ns)))
        return NAN;
    if (!file->is_counter)
        return file->scale * (double)file->count;
    return file->scale * ((double)(file->count - before.count) / ns_to_s(now_ns - before.read_ns));
}

void hwmon_read(struct hwmon *hwmon, int64_t now_ns, struct frame *readings)
{
    for (struct hwmon_file *file = hwmon->files; file < hwmon->files + hwmon->count; file++)
        frame_set(readings, file->kind,
                  fmax(read_file(file, now_ns), frame_value(readings, file->kind)));
}

void hwmon_close(struct hwmon *hwmon)
{
    while (hwmon->count > 0)
        file_close(hwmon->files[--hwmon->count].fd);
}
