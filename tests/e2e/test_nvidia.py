"""NVIDIA's sensors, from a stand-in for its library. The game's card is a file in a /dev of its own."""

import shlex
import subprocess
import sys

from harness import Case, frames_of, needs, wait_for
from test_probe import GAME, needs_container, threads

# Files in the working folder steer it. As the driver's does, it holds a lock during a call and at exit.
LIBRARY = r"""
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned minors[] = {1, 0};
static int enter(const char *name)
{
    char hang[64];
    FILE *calls = fopen("calls", "a");

    fprintf(calls, "%s\n", name);
    fclose(calls);
    snprintf(hang, sizeof hang, "hang-%s", name);
    pthread_mutex_lock(&lock);
    if (access(hang, F_OK) == 0 && fclose(fopen("hung", "w")) == 0)
        for (;;)
            pause();
    pthread_mutex_unlock(&lock);
    snprintf(hang, sizeof hang, "fail-%s", name);
    return access(hang, F_OK) == 0 ? 3 : 0;
}
__attribute__((constructor)) static void load(void) { enter("load"); }
__attribute__((destructor)) static void unload(void) { enter("unload"); }
int nvmlInit_v2(void) { return enter("init"); }
int nvmlShutdown(void) { return enter("shutdown"); }
int nvmlDeviceGetCount_v2(unsigned *count) { *count = 2; return 0; }
int nvmlDeviceGetHandleByIndex_v2(unsigned index, unsigned **card) { *card = &minors[index]; return 0; }
int nvmlDeviceGetMinorNumber(unsigned *card, unsigned *minor) { *minor = *card; return 0; }
int nvmlDeviceGetUtilizationRates(unsigned *card, unsigned *pct) { pct[0] = 0; pct[1] = 9; return enter("use"); }
int nvmlDeviceGetTemperature(unsigned *card, int sensor, unsigned *c) { *c = 60 + *card + sensor; return 0; }
int nvmlDeviceGetClockInfo(unsigned *card, int clock, unsigned *mhz) { *mhz = 2000 + clock; return 0; }
int nvmlDeviceGetPowerUsage(unsigned *card, unsigned *mw) { *mw = 215000; return 0; }
int nvmlDeviceGetMemoryInfo(unsigned *card, unsigned long long *bytes)
{
    memcpy(bytes, (unsigned long long[]){8ULL << 30, 5ULL << 30, 3ULL << 30}, 24);
    return 0;
}
int GET_REASONS(unsigned *card, unsigned long long *reasons)
{
    char text[32] = "0";

    readlink("reasons", text, sizeof text - 1);
    sscanf(text, "%llx", reasons);
    return enter("reasons");
}
"""
OTHER_REASONS = 0x1 | 0x2 | 0x8 | 0x10 | 0x100
READINGS = {
    "gpu_temp_c": 60,
    "gpu_clock_mhz": 2000,
    "vram_clock_mhz": 2002,
    "gpu_power_w": 215,
    "vram_used_gib": 3,
    "vram_size_gib": 8,
}


def limits(line):
    notes = (line["bottleneck"] or {}).get("notes", [])
    return {note["code"] for note in notes} & {"power-limit", "heat-limit"}


def gpu_readings(line):
    sensors = line["sensors"] or {}
    return {key: each["mean"] for key, each in sensors.items() if each and key.startswith(("gpu_", "vram_"))}


@needs("cc")
@needs_container
class Nvidia(Case):
    def setUp(self):
        super().setUp()
        self.write("game.py", GAME)
        self.write("nvml.c", LIBRARY)
        self.build("nvmlDeviceGetCurrentClocksEventReasons")
        self.env["LD_LIBRARY_PATH"] = str(self.dir)

    def build(self, reasons_call):
        command = ["cc", "-shared", "-fPIC", f"-DGET_REASONS={reasons_call}", "-o", "libnvidia-ml.so.1", "nvml.c"]
        subprocess.run(command, cwd=self.dir, check=True)

    def set_reasons(self, bits):
        (self.dir / "next").symlink_to(f"{bits:x}")
        (self.dir / "next").replace(self.dir / "reasons")

    def play(self, device="nvidia0"):
        game = shlex.join([sys.executable, "game.py", "game", "a.csv"])
        script = f"mount -t tmpfs none /dev && exec {game} 7>/dev/{device}"
        self.spawn("unshare", "--user", "--map-root-user", "--mount", "sh", "-c", script)
        return self.watch("a.csv", "--record", "run.csv")

    def calls(self):
        return (self.dir / "calls").read_text().split()

    def loads(self):
        return [line for line in (self.dir / "run.csv").read_text().splitlines() if line.startswith("#load")]

    def check_goes_on_and_quits(self, watcher):
        wait_for((self.dir / "hung").exists)
        before = frames_of(watcher.lines[-1])
        watcher.until(lambda line: frames_of(line) > before + 50)
        last = watcher.stop()
        self.assertEqual(watcher.status, 0)
        return last

    def test_the_games_card_is_read_once_a_second(self):
        watcher = self.play()
        watcher.until(lambda line: "gpu_temp_c" in gpu_readings(line) and line["duration_s"] > 3)
        last = watcher.stop()
        self.assertLessEqual(READINGS.items(), gpu_readings(last).items())
        self.assertIn(",gpu_load_pct,0,", self.loads()[-1])
        self.assertLessEqual(self.calls().count("use"), len(self.loads()))
        self.assertEqual(self.calls().count("init"), 1)

    def test_a_call_that_fails_gives_no_reading(self):
        self.write("fail-use", "")
        self.write("fail-reasons", "")
        self.set_reasons(0x4 | 0x20)
        watcher = self.play()
        watcher.until(lambda line: "gpu_temp_c" in gpu_readings(line))
        watcher.stop()
        self.assertNotRegex("".join(self.loads()), "gpu_load_pct|_limited")

    def check_limit(self, bit, code):
        self.set_reasons(bit | OTHER_REASONS)
        watcher = self.play()
        watcher.until(limits)
        self.set_reasons(OTHER_REASONS)
        wait_for(lambda: "gpu_temp_c" in self.loads()[-1] and "_limited" not in self.loads()[-1])
        watcher.stop()
        self.assertEqual(set().union(*map(limits, watcher.lines)), {code})
        self.assertEqual(limits(self.report("run.csv", "--section", "all")), {code})

    def test_the_power_cap_is_a_power_limit(self):
        self.check_limit(0x4, "power-limit")

    def test_the_drivers_thermal_slowdown_is_a_heat_limit(self):
        self.check_limit(0x20, "heat-limit")

    def test_the_hardwares_limits_are_read_from_an_older_driver(self):
        self.build("nvmlDeviceGetCurrentClocksThrottleReasons")
        self.set_reasons(0x40 | 0x80)
        self.play().until(lambda line: len(limits(line)) == 2)

    def test_it_is_not_loaded_for_a_game_without_a_card(self):
        watcher = self.play("nvidiactl")
        watcher.until(lambda line: threads(line) and line["duration_s"] > 3)
        watcher.stop()
        self.assertFalse((self.dir / "calls").exists())

    def test_a_hang_in_loading_stalls_nothing(self):
        self.write("hang-load", "")
        self.assertNotIn("gpu_temp_c", gpu_readings(self.check_goes_on_and_quits(self.play())))

    def test_after_a_hang_the_readings_are_unknown(self):
        watcher = self.play()
        watcher.until(lambda line: "gpu_temp_c" in gpu_readings(line))
        self.write("hang-use", "")
        wait_for((self.dir / "hung").exists)
        before = len(self.loads())
        wait_for(lambda: len(self.loads()) > before + 1 and "gpu_temp_c" not in self.loads()[-2])
        self.check_goes_on_and_quits(watcher)
