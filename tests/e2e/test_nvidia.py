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
"""
READINGS = {
    "gpu_temp_c": 60,
    "gpu_clock_mhz": 2000,
    "vram_clock_mhz": 2002,
    "gpu_power_w": 215,
    "vram_used_gib": 3,
    "vram_size_gib": 8,
}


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
        subprocess.run(["cc", "-shared", "-fPIC", "-o", "libnvidia-ml.so.1", "nvml.c"], cwd=self.dir, check=True)
        self.env["LD_LIBRARY_PATH"] = str(self.dir)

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
        watcher = self.play()
        watcher.until(lambda line: "gpu_temp_c" in gpu_readings(line))
        watcher.stop()
        self.assertNotIn("gpu_load_pct", "".join(self.loads()))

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
