/* The probe's readings, from made-up /proc and /sys trees. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/directory.h"
#include "sources/probe/drm.h"
#include "sources/probe/machine.h"
#include "tests/unit/support.h"

#define CARD "0000:03:00.0"
#define BUILT_IN "0000:00:02.0"
#define ON_CARD "sys/bus/pci/devices/" CARD "/"
#define AMDGPU "drm-memory-vram:\t1048576 KiB\ndrm-engine-gfx:\t"
#define I915 "drm-resident-local0:\t512 MiB\ndrm-engine-copy:\t7 ns\ndrm-engine-render:\t"
#define MACHINE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

static char root[32];
static struct strings made;
static struct machine *machine;
static struct probe_sample sample;

/* Make the folders above a file, and give its whole path. */
static const char *place(const char *name)
{
    static char path[PATH_SIZE];

    text_join_path(path, sizeof path, root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        if (directory_make(path))
            strings_add(&made, path);
        *slash = '/';
    }
    strings_add(&made, path);
    return path;
}

static void put(const char *name, const char *text)
{
    FILE *file = fopen(place(name), "w");

    assert_true(file != NULL && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void open_device(int fd, const char *target)
{
    char name[64];

    text_format(name, sizeof name, "proc/7/fd/%d", fd);
    assert_int_equal(symlink(target, place(name)), 0);
}

/* As long as amdgpu's text is, with its many lines on memory. */
static void put_client(int fd, const char *device, int client, const char *lines, int busy_ms)
{
    char name[64], text[2048];

    text_format(name, sizeof name, "proc/7/fdinfo/%d", fd);
    text_format(text, sizeof text,
                "pos:\t%01100d\ndrm-client-id:\t%d\ndrm-pdev:\t%s\n%s%d000000%s\n", 0, client,
                device, lines, busy_ms, strstr(lines, "cycles") != NULL ? "" : " ns");
    put(name, text);
}

static void look(int after_ms)
{
    if (machine == NULL)
        machine = machine_open(root, 7);
    sample = (struct probe_sample){.at_ns = sample.at_ns + after_ms * NS_PER_MS,
                                   .span_ns = after_ms * NS_PER_MS};
    machine_sample(machine, &sample);
}

#define assert_reading(kind, value) assert_near(frame_value(&sample.readings, kind), value, 0.002)

static int set_up(void **state)
{
    (void)state;
    text_format(root, sizeof root, "/tmp/frametail-XXXXXX");
    return mkdtemp(root) == NULL;
}

static int tear_down(void **state)
{
    (void)state;
    if (machine != NULL)
        machine_close(machine);
    machine = NULL;
    /* A file that was written again is listed again. */
    for (size_t i = made.count; i-- > 0;)
        (void)remove(made.items[i]);
    strings_free(&made);
    made = (struct strings){0};
    return !directory_remove(root);
}

static void the_machine_is_read_once_a_second(void **state)
{
    (void)state;
    put("proc/stat", "cpu  100 0 100 700 100 0 0 0 50 0\ncpu0 1\n");
    put("proc/meminfo", "MemTotal: 8388608 kB\nMemFree: 1 kB\nMemAvailable: 2097152 kB\n");
    put("proc/7/status", "Name:\tgame\nVmHWM:\t9 kB\nVmRSS:\t 524288 kB\n");
    put("proc/pressure/cpu", "some avg10=0.00 total=0\n");
    put("proc/pressure/io", "some avg10=0.00 total=0\n");
    put("proc/pressure/memory", "some avg10=0.00 total=0\n");
    put("sys/class/hwmon/hwmon0/name", "acpitz\n");
    put("sys/class/hwmon/hwmon0/temp1_input", "90000\n");
    put("sys/class/hwmon/hwmon1/name", "k10temp\n");
    put("sys/class/hwmon/hwmon1/temp1_input", "61500\n");
    put("sys/devices/system/cpu/cpufreq/policy0/scaling_cur_freq", "4200000\n");
    put("sys/devices/system/cpu/cpufreq/policy1/scaling_cur_freq", "800000\n");
    look(100);
    put("proc/stat", "cpu  150 0 125 720 105 0 0 0 90 0\n");
    put("proc/pressure/cpu", "some avg10=0.00 total=300000\n");
    put("proc/pressure/io", "some avg10=0.00 total=20000\nfull avg10=0.00 total=5\n");
    put("proc/pressure/memory", "some avg10=0.00 total=50000\n");
    look(100);
    assert_int_equal(sample.memory_stall_ns, 50 * NS_PER_MS);
    assert_true(isnan(frame_value(&sample.readings, VALUE_CPU_LOAD_PCT)));
    look(900);
    assert_reading(VALUE_CPU_LOAD_PCT, 75);
    assert_reading(VALUE_RAM_USED_GIB, 6);
    assert_reading(VALUE_GAME_RAM_GIB, 0.5);
    assert_reading(VALUE_CPU_PRESSURE_PCT, 30);
    assert_reading(VALUE_IO_PRESSURE_PCT, 2);
    assert_reading(VALUE_MEMORY_PRESSURE_PCT, 5);
    assert_reading(VALUE_CPU_TEMP_C, 61.5);
    assert_reading(VALUE_CPU_CLOCK_MHZ, 4200);
}

static void missing_and_garbled_files_give_nothing(void **state)
{
    (void)state;
    put("proc/stat", "cpu  1 2 x\n");
    put("proc/meminfo", "MemTotal: 8388608 kB\n");
    put("proc/7/status", "VmRSS:");
    put("sys/class/hwmon/hwmon0/name", "coretemp\n");
    put("sys/class/hwmon/hwmon0/temp1_input", "hot\n");
    for (int fd = 3; fd < 7; fd++)
        open_device(fd, "/dev/dri/card0");
    put("proc/7/fdinfo/3", "drm-client-id:\ndrm-pdev:\xff");
    for (int i = 0; i < 4; i++) {
        put_client(4, "../..", 1, AMDGPU, i * 100);
        put_client(5, CARD, 2, "drm-cycles-rcs:\t", i * 100);
        look(1000);
        assert_true(sample.readings.known == 0 && sample.gpu_busy_ns == -1 &&
                    sample.memory_stall_ns == -1);
    }
}

static void amdgpu_clients_count_once_on_the_busier_gpu(void **state)
{
    (void)state;
    put(ON_CARD "hwmon/hwmon4/temp1_input", "70000\n");
    put(ON_CARD "hwmon/hwmon4/temp2_input", "95000\n");
    put(ON_CARD "hwmon/hwmon4/freq1_input", "2400000000\n");
    put(ON_CARD "hwmon/hwmon4/power1_average", "180000000\n");
    for (int fd = 3; fd < 7; fd++)
        open_device(fd, "/dev/dri/renderD128");
    for (int i = 0; i < 4; i++) {
        put_client(3, BUILT_IN, 1, I915, 9000 + i * 50);
        put_client(4, CARD, 1, AMDGPU, i * 600);
        put_client(5, CARD, 1, AMDGPU, i * 600);
        put_client(6, CARD, 2, AMDGPU, i * 200);
        look(1000);
    }
    assert_reading(VALUE_GPU_LOAD_PCT, 80);
    assert_reading(VALUE_VRAM_USED_GIB, 2);
    assert_reading(VALUE_GPU_TEMP_C, 70);
    assert_reading(VALUE_GPU_CLOCK_MHZ, 2400);
    assert_reading(VALUE_GPU_POWER_W, 180);
    put_client(6, CARD, 2, AMDGPU, 550);
    look(100);
    assert_int_equal(sample.gpu_busy_ns, 0);
    put_client(6, CARD, 2, AMDGPU, 630);
    look(100);
    assert_int_equal(sample.gpu_busy_ns, 30 * NS_PER_MS);
}

static void an_i915_client_is_followed_from_opening_to_closing(void **state)
{
    char energy[32];

    (void)state;
    put(ON_CARD "drm/card1/gt_act_freq_mhz", "1300\n");
    look(100);
    open_device(9, "/dev/dri/renderD128");
    for (int i = 0; i < 5; i++) {
        text_format(energy, sizeof energy, "%d\n", i * 45000000);
        put(ON_CARD "hwmon/hwmon2/energy1_input", energy);
        put_client(9, CARD, 1, I915, 5000 + i * 400);
        look(1000);
    }
    assert_reading(VALUE_GPU_LOAD_PCT, 40);
    assert_reading(VALUE_VRAM_USED_GIB, 0.5);
    assert_reading(VALUE_GPU_CLOCK_MHZ, 1300);
    assert_reading(VALUE_GPU_POWER_W, 45);
    put("proc/7/fdinfo/9", "pos:\t0\n");
    look(1000);
    assert_true(sample.gpu_busy_ns == -1 &&
                isnan(frame_value(&sample.readings, VALUE_GPU_LOAD_PCT)));
}

static void xe_cycles_become_time(void **state)
{
    char lines[128];

    (void)state;
    put(ON_CARD "tile0/gt0/freq0/act_freq", "2850\n");
    put(ON_CARD "hwmon/hwmon2/temp2_input", "58000\n");
    open_device(3, "/dev/dri/renderD128");
    for (int i = 0; i < 4; i++) {
        text_format(lines, sizeof lines,
                    "drm-resident-vram0:\t268435456\ndrm-total-cycles-rcs:\t%d\ndrm-cycles-rcs:\t",
                    i * 20000000);
        put_client(3, CARD, 1, lines, i * 19);
        look(1000);
    }
    assert_int_equal(sample.gpu_busy_ns, 950 * NS_PER_MS);
    assert_reading(VALUE_GPU_LOAD_PCT, 95);
    assert_reading(VALUE_VRAM_USED_GIB, 0.25);
    assert_reading(VALUE_GPU_CLOCK_MHZ, 2850);
    assert_reading(VALUE_GPU_TEMP_C, 58);
}

static void an_idle_gpu_is_not_the_games(void **state)
{
    (void)state;
    put("sys/bus/pci/devices/" BUILT_IN "/drm/card0/gt_act_freq_mhz", "300\n");
    open_device(3, "/dev/dri/renderD128");
    for (int i = 0; i < 30; i++) {
        if (i == 10)
            open_device(4, "/dev/nvidia0");
        put_client(3, BUILT_IN, 1, I915, 40 + MAX(i - 10, 0) * 20);
        look(1000);
        assert_true(sample.gpu_busy_ns == -1 && sample.readings.known == 0);
    }
}

/* Every scan sees what was put there before. */
static int32_t nvidia_card_after(struct drm *drm, int *scans, int built_in_ms)
{
    put_client(3, BUILT_IN, 1, I915, built_in_ms);
    drm_sample(drm, ++*scans * 10 * NS_PER_S);
    return drm_sample(drm, *scans * 10 * NS_PER_S + 1).nvidia_card;
}

static void an_nvidia_card_is_the_games_unless_another_gpu_works(void **state)
{
    struct drm *drm = drm_open(root, 7);
    int scans = 0;

    (void)state;
    open_device(3, "/dev/dri/renderD128");
    open_device(4, "/dev/nvidiactl");
    open_device(5, "/dev/nvidia1");
    assert_int_equal(nvidia_card_after(drm, &scans, 0), -1);
    assert_int_equal(nvidia_card_after(drm, &scans, 5000), -1);
    assert_int_equal(nvidia_card_after(drm, &scans, 5100), 1);
    open_device(6, "/dev/nvidia0");
    assert_int_equal(nvidia_card_after(drm, &scans, 5200), -1);
    open_device(7, "/dev/nvidia0");
    assert_int_equal(nvidia_card_after(drm, &scans, 5300), 0);
    drm_close(drm);
}

static void an_idle_nvidia_card_is_not_that_of_a_game_that_works_elsewhere(void **state)
{
    struct drm *drm = drm_open(root, 7);
    int scans = 0;

    (void)state;
    open_device(3, "/dev/dri/renderD128");
    open_device(4, "/dev/nvidia0");
    nvidia_card_after(drm, &scans, 0);
    nvidia_card_after(drm, &scans, 300);

    struct drm_sample gpu = drm_sample(drm, scans * 10 * NS_PER_S + 2);
    assert_false(drm_draws_on_nvidia(&gpu, 0) || drm_draws_on_nvidia(&gpu, NAN));
    assert_true(drm_draws_on_nvidia(&gpu, 4));
    nvidia_card_after(drm, &scans, 300);
    gpu = drm_sample(drm, scans * 10 * NS_PER_S + 2);
    assert_true(drm_draws_on_nvidia(&gpu, 0));
    drm_close(drm);
}

RUN_TESTS(MACHINE_TEST(an_idle_nvidia_card_is_not_that_of_a_game_that_works_elsewhere),
          MACHINE_TEST(an_nvidia_card_is_the_games_unless_another_gpu_works),
          MACHINE_TEST(the_machine_is_read_once_a_second),
          MACHINE_TEST(missing_and_garbled_files_give_nothing),
          MACHINE_TEST(amdgpu_clients_count_once_on_the_busier_gpu),
          MACHINE_TEST(an_i915_client_is_followed_from_opening_to_closing),
          MACHINE_TEST(xe_cycles_become_time), MACHINE_TEST(an_idle_gpu_is_not_the_games))
