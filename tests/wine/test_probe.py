"""The probe on Windows, on a game whose rows come late. The benchmark says how often its causes are right."""

import json
import subprocess
from pathlib import Path

from harness import frames_of, wait_for
from wine import BUILD, EXE, GAME, PIPE, STAND_IN, WineCase, windows_path

HITCHING = BUILD / "tests/wine/hitching_game.exe"
# Two cards, of which the second draws for the process in the file "drawing".
NVML = r"""
#include <stdio.h>
static int cards[] = {0, 1};
struct process { unsigned pid; unsigned long long bytes; unsigned instances[2]; };
static int note(const char *name)
{
    FILE *calls = fopen("calls", "a");

    fprintf(calls, "%s\n", name);
    return fclose(calls);
}
int nvmlInit_v2(void) { return note("init"); }
int nvmlShutdown(void) { return note("shutdown"); }
int nvmlDeviceGetCount_v2(unsigned *count) { *count = 2; return 0; }
int nvmlDeviceGetHandleByIndex_v2(unsigned index, int **card) { *card = &cards[index]; return 0; }
int nvmlDeviceGetTemperature(int *card, int sensor, unsigned *c) { *c = 60 + *card; return note("read"); }
int nvmlDeviceGetGraphicsRunningProcesses_v2(int *card, unsigned *count, struct process *processes)
{
    FILE *drawing = fopen("drawing", "r");

    processes[0].pid = processes[1].pid = 4;
    if (*card == 1)
        fscanf(drawing, "%u", &processes[1].pid);
    *count = 2;
    return fclose(drawing) + note("list");
}
"""


def threads(line):
    return {thread["name"]: thread["waiting_share"] for thread in line["threads"] or []}


def causes(hitches):
    return {(hitch["cause"]["kind"], hitch["cause"]["name"]) for hitch in hitches if hitch["cause"]}


class Probe(WineCase):
    def setUp(self):
        super().setUp()
        self.put_stand_in()

    def start(self, *command, end):
        game = self.spawn("wine", *command)
        self.addCleanup(game.wait)
        self.addCleanup(self.write, end, "")
        return game

    def hitching(self, *options):
        return self.start(HITCHING, "least=300", "most=500", "decoy=0", *options, end="hitching.end")

    def piped(self, options, arguments):
        self.addCleanup((self.dir / "PresentMon.trace").unlink)
        command = (f"{windows_path(STAND_IN)} --output_stdout {options}", f"{windows_path(EXE)} {arguments}")
        with open(self.dir / "out", "wb") as out, open(self.dir / "errors", "wb") as errors:
            self.spawn("wine", PIPE, *command, stdout=out, stderr=errors)

    def test_causes_and_threads_are_shown_and_kept_with_the_launch(self):
        game = self.hitching("kinds=worker,hog,gpu")
        watcher = self.watch()
        live = watcher.until(lambda line: "main thread" in threads(line) and "game_ram_gib" in line["sensors"])
        self.assertEqual(set(threads(live).values()), {None})
        wanted = {("game", "thread #2"), ("starved", "Hog.exe"), ("gpu", None)}
        wait_for(lambda: wanted <= causes(self.report("@1", "--hitches")["hitches"]))
        self.assertEqual(threads(self.report("@1"))["thread #2"], None)
        self.write("hitching.end", "")
        game.wait()
        watcher.until(lambda line: line["silence"] == "exited")

    def test_a_pipe_needs_the_counter_for_causes(self):
        self.hitching("kinds=gpu")
        self.piped("", "--json")
        wait_for(lambda: "give PresentMon --qpc_time" in (self.dir / "errors").read_text())

        def line_with_hitches():
            lines = map(json.loads, (self.dir / "out").read_text().split("\n")[:-1])
            return next((line for line in lines if line["pacing"] and line["series"]["presented"]["hitches"] > 2), None)

        line = wait_for(line_with_hitches)
        self.assertIn("main thread", threads(line))
        self.assertFalse(line["pacing"]["causes"])

    def test_send_probes_the_game_and_not_the_compositor(self):
        self.presents(4, 144, "dwm.exe")
        self.hitching("kinds=gpu")
        self.piped("--qpc_time", "send - -")
        wait_for(lambda: "#cause,,gpu," in (self.dir / "out").read_text(), (self.dir / "errors").read_text)

    def pid_of_game(self):
        self.start(self.write("Game.exe", GAME.read_bytes()), "Game", 100, end="Game.end")
        return wait_for(lambda: next(self.dir.glob("*.presents"), None)).stem

    def test_another_machines_process_with_the_same_pid_is_not_probed(self):
        pid = self.pid_of_game()
        for name, is_probed in (("Game.exe", True), ("Remote.exe", False)):
            log = self.write("log.csv", "Application,ProcessID,SwapChainAddress,MsBetweenPresents\n")
            watcher = self.watch("log.csv")
            writing = self.keep_doing(lambda: self.append(log, f"{name},{pid},0x1,20\n"))
            line = watcher.until(
                lambda line: frames_of(line) > 200 and ("game_ram_gib" in line["sensors"]) >= is_probed
            )
            self.assertIs("game_ram_gib" in line["sensors"], is_probed)
            writing.set()
            watcher.stop()

    def test_a_browser_is_probed_if_it_is_named(self):
        self.start(self.write("chrome.exe", GAME.read_bytes()), "chrome", 100, end="chrome.end")
        self.watch("--process", "chrome").until(lambda line: "game_ram_gib" in line["sensors"])

    def test_the_nvidia_card_that_the_game_draws_on_is_read_and_no_other(self):
        library = Path(self.env["WINEPREFIX"]) / "drive_c/windows/system32/nvml.dll"
        self.addCleanup(library.unlink)
        subprocess.run(["x86_64-w64-mingw32-gcc", "-shared", self.write("nvml.c", NVML), "-o", library], check=True)
        pid = self.pid_of_game()
        self.write("drawing", "8")
        watcher = self.watch()
        wait_for(lambda: (self.dir / "calls").exists() and "shutdown" in (self.dir / "calls").read_text())
        self.assertNotIn("gpu_temp_c", watcher.until(lambda line: "game_ram_gib" in line["sensors"])["sensors"])
        watcher.stop()
        self.assertEqual((self.dir / "calls").read_text().split(), ["init", "list", "list", "shutdown"])
        self.write("drawing", pid)
        line = self.watch().until(lambda line: "gpu_temp_c" in line["sensors"])
        self.assertEqual(line["sensors"]["gpu_temp_c"]["mean"], 61)
        self.assertEqual((self.dir / "calls").read_text().count("list"), 4)
