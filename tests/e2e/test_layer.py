"""Launches under frametail's own Vulkan layer: the frames, their causes, and how the game ended."""

import os
import statistics
import subprocess
import unittest
from pathlib import Path

from harness import FRAMETAIL, PATIENCE_S, Case, codes, frames_of, needs, wait_for
from test_mangohud import CUBE, LIVE

GAME = Path(FRAMETAIL).parent / "tests/layer/game"
GATE = ("--min", "avg_fps=1")


@needs("Xvfb")
@unittest.skipUnless(GAME.exists(), "needs the scripted game")
class OnLavapipe(Case):
    def setUp(self):
        super().setUp()
        command = "Xvfb -displayfd 1 -nolisten tcp -noreset".split()
        server = self.spawn(*command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.addCleanup(server.wait)
        self.addCleanup(server.terminate)
        self.env.update(DISPLAY=f":{int(server.stdout.readline())}", XDG_RUNTIME_DIR=str(self.dir), LP_NUM_THREADS="1")

    def play(self, options, *more, game=(GAME,), status=0):
        command = ["run", "--json", "--interval", "1h", "--section", "all", *more, "--", *game, "truth"]
        self.frametail(*command, *options.split(), status=status)
        return self.report("@1", "--section", "all", "--hitches")

    def truth(self):
        return [line.split() for line in (self.dir / "truth").read_text().splitlines()]

    def play_unwatched(self, options):
        """As under Steam, where nobody sees the exit status."""
        self.spawn(FRAMETAIL, "run", "--", GAME, "truth", *options.split(), stdout=subprocess.DEVNULL).wait(PATIENCE_S)


class Frames(OnLavapipe):
    def test_every_present_counts_and_the_launch_has_the_games_name(self):
        log = self.play("frames=60 fps=0 recreate=25", "--record", "a.csv", game=("env", "X=1", GAME))
        self.assertEqual(self.truth()[-1], ["presents", str(frames_of(log) + 1)])
        self.assertEqual((log["format"], log["process"], log["notes"]["Command"]), ("Vulkan layer", "game", "game"))
        self.assertRegex(log["notes"]["GPU"] + log["notes"]["Resolution"], r"llvmpipe.*\d+x\d+$")
        self.assertEqual([path.name for path in self.store.glob("game_*/*.csv")], ["vulkan-0001.csv"])
        self.assertNotIn("gpu_busy_ms", log["sensors"])
        self.assertEqual(self.report("a.csv", "--section", "all")["series"], log["series"])

    def test_nothing_of_ours_is_loaded_when_another_logger_is_asked_for(self):
        self.assertEqual(self.play("frames=20", "--with", "mesa")["format"], "Mesa overlay")
        self.env["FRAMETAIL_NO_LAYER"] = "1"
        self.assertEqual(self.play("frames=20")["format"], "Mesa overlay")
        self.assertEqual([*self.store.glob("*/vulkan-*"), *self.store.parent.glob("layer")], [])
        self.assertIn("FRAMETAIL_NO_LAYER", self.refusal("run", "--json", "--with", "layer", "--", "true"))
        self.assertIn("not in use", self.refusal("run", "--json", "--gpu-timing", "--", "true"))
        self.assertIn("leaves out", self.refusal("bench", "--gpu-timing", "--with", "mesa", "true", status=2))

    def test_its_log_is_not_written_twice(self):
        watcher = self.watch("--duration", "600", "--", GAME, "truth", "seconds=600", command="run")
        self.addCleanup(watcher.stop)
        watcher.until(frames_of)
        self.assertEqual([path.name for path in self.store.glob("*/*vulkan*")], ["vulkan-0001.csv"])

    def test_gpu_time_is_measured_when_asked_for(self):
        log = self.play("frames=40 fps=0 heavy=4", "--gpu-timing", "--with", "layer")
        self.assertEqual(log["bottleneck"]["gpu_share_from"], "busy-time")
        self.assertGreater(log["sensors"]["gpu_busy_ms"]["mean"], 0)

    def test_pruning_takes_the_whole_launch(self):
        self.play("frames=5")
        (first,) = self.store.iterdir()
        self.write(first / ".twin-a.csv", "")
        with open(first / ".launch", "r+") as record:
            text = record.read()
            record.seek(0)
            record.write(text.replace("closed", "file,.twin-a.csv\nclosed"))
        self.play("frames=5", "--keep", "0")
        self.assertFalse(first.exists())


class Causes(OnLavapipe):
    def test_compiles_are_named_and_compared(self):
        events = "fps=50 seconds=2.5 first=800 gap=300 least=250 most=300 kinds="
        log = self.play(events + "own", "--no-probe")
        causes = [hitch["cause"] for hitch in log["hitches"] if hitch["cause"]]
        self.assertEqual({(cause["kind"], cause["name"]) for cause in causes}, {("shader", "RenderThread")})
        self.assertIn(f"pipelines created: {int(self.truth()[0][4]):,},", " ".join(each["evidence"] for each in causes))
        text = " ".join(self.frametail("report", "@1", "--hitches", "--section", "all").stdout.split())
        self.assertRegex(text, r"while [\d,]+ pipelines were created on RenderThread, \d+ ms")

        self.play(events + "sleep", "--no-probe")
        sides = "compare", "@2", "--vs", "@1", "--section", "all"
        self.assertRegex(self.frametail(*sides).stdout, r"Hitch ms/s +shader +not probed\nA +\d+\.\d .*\nB +\?")
        first, second = self.json(*sides)["configurations"]
        self.assertGreater(first["hitch_ms_per_s_by_cause"]["shader"], 0)
        self.assertLessEqual(first["hitch_ms_per_s_by_cause"]["shader"], log["metrics"]["hitch_ms_per_s"] + 1e-6)
        self.assertIsNone(second["hitch_ms_per_s_by_cause"])


class Endings(OnLavapipe):
    def reason(self, *more):
        return self.report("@1", *GATE, *more, status=4)["gate"]["requirements"][0]["reason"]

    def test_a_slow_exit_passes(self):
        self.play("frames=30 end=slow wait=4", *GATE)
        self.report("@1", *GATE)

    def test_a_slow_exit_is_not_called_frozen(self):
        watcher = self.watch(
            "--duration", "600", "--", GAME, "truth", "seconds=2", "end=slow", "wait=600", command="run"
        )
        self.addCleanup(watcher.stop)
        watcher.until(lambda line: line["silence"] == "closing")

    def test_a_slow_exit_passes_unwatched(self):
        self.play_unwatched("frames=30 end=slow wait=4")
        self.report("@1", *GATE)

    def test_a_hang_does_not(self):
        self.play("frames=30 end=hang wait=4", *GATE, status=4)
        self.assertRegex(self.reason(), r"^the stream was silent for its last \d+\.\d s[^;]*; --until[^;]*$")

    def test_a_crash_is_known_where_nobody_watched(self):
        self.play_unwatched("frames=100 end=crash")
        self.assertIn("gone before it had ended its drawing", self.reason())
        self.report("@1", *GATE, "--until", "0.2s", "--section", "all")

    def test_a_launcher_hides_no_crash(self):
        crash, clean = (f"{GAME} truth frames=60 end={how}" for how in ("crash", "clean"))
        for script, words in ((f"{crash}; true", "gone before"), (f"{crash}; {clean}", "began again")):
            self.frametail("run", *GATE, "--", "sh", "-c", script, status=4)
            self.assertIn(words, self.reason())
        self.frametail("run", *GATE, "--", "sh", "-c", f"{clean}; {clean}")
        self.assertEqual(frames_of(self.report("@1", *GATE, "--section", "all")), 118)

    def test_a_test_that_is_ended_by_its_duration_passes_later_too(self):
        self.play("seconds=600", "--until", "1s", *GATE)
        self.report("@1", *GATE)


@unittest.skipUnless(LIVE, "needs LIVE_MANGOHUD")
class BesideMangoHud(OnLavapipe):
    def test_one_run_has_the_layers_frames_and_mangohuds_cap(self):
        self.env.update(PATH=f"{LIVE}/bin{os.pathsep}{self.env['PATH']}", XDG_DATA_DIRS=f"{LIVE}/share")
        self.write("home/.config/MangoHud/MangoHud.conf", "fps_limit=20\n")
        # This MangoHud writes to a closed pipe as the game exits.
        game = "sh", "-c", f"trap '' PIPE; exec {CUBE} --c 101"
        watcher = self.watch("--section", "all", *GATE, "--", *game, command="run")
        twin = wait_for(lambda: next(self.store.glob("*/vkcube_*[0-9].csv"), None))
        wait_for(lambda: twin.read_text().count("\n") > 20)
        for log in (watcher.end(), self.report("@1", "--section", "all", *GATE)):
            self.assertEqual((log["format"], len(log["streams"]), log["gate"]["result"]), ("Vulkan layer", 1, "pass"))
            self.assertEqual(frames_of(log), 100)
            self.assertNotIn("several-programs", codes(log))
        rows = [row.split(",") for row in next(self.store.glob("*/vulkan-0001.csv")).read_text().splitlines()[2:]]
        times_ns = [int(row[0]) for row in rows if row[0].isdigit()]
        self.assertGreater(statistics.median(b - a for a, b in zip(times_ns, times_ns[1:])), 45e6)
