"""A launch as one thing: its folder, @N, its journal, and how it stands against the last one."""

import json
import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

import test_probe
import test_run
from harness import FRAMETAIL, HEADER, Case, frames_of, is_running, needs, rows, wait_for
from screens import Tmux
from test_probe import judged
from test_run import MESA_GAME

OLD_LAUNCH = next((Path(__file__).parent.parent / "fixtures/launches-1.0.0").iterdir())
STEADY_GAME = MESA_GAME + 'yes "0, 0, 1, $(cat us)" | head -n 301 >>"$log"'


class Launches(Case):
    def launch(self, name, day, **logs):
        folder = self.store / f"{name}_2025-01-{day:02}_12-00-00.run"
        for number, (program, frames_ms) in enumerate(logs.items()):
            log = self.write(
                folder / f"{program}_2025-01-{day:02}_12-00-0{number}.csv",
                "fps,frametime,gpu_load\n" + "".join(f"{1000 / ms},{ms},97\n" for ms in frames_ms),
            )
            os.utime(log, (1e9 + number, 1e9 + number))
        return folder


class Naming(Launches):
    def test_numbers_count_back_from_the_latest_and_a_real_file_wins(self):
        self.assertIn("no launches", self.refusal("report", "@1"))
        self.launch("zeta", 1, zeta=[10] * 200)
        self.launch("alpha", 2, alpha=[20] * 100)
        self.assertEqual([self.report(name)["process"] for name in ("@1", "@last", "@2")], ["alpha", "alpha", "zeta"])
        for command in (
            ["report"],
            ["replay"],
            ["watch"],
            ["estimate", "--gpu", "2", "--from"],
            ["compare", "@1", "--vs"],
        ):
            self.assertIn("@3: there are only 2 launches", self.refusal(*command, "@3"))
        self.assertIn("the latest is @1", self.refusal("send", "@0", "-"))
        self.write("@1", HEADER + rows([5] * 50))
        self.assertEqual(self.report("@1")["process"], "Game.exe")

    def test_launches_within_one_second_keep_their_order(self):
        for name in "aab":
            self.frametail("run", "--with", "mesa", "--json", "--", self.script(name, MESA_GAME + "frames 9"))
        self.assertEqual([self.report(f"@{number}")["process"] for number in (1, 2, 3)], list("baa"))

    def test_several_logs_are_one_run_for_every_command(self):
        folder = self.launch("steam", 1, quarry=[10] * 400, launcher=[50] * 30, silent=[])
        self.write(folder / "mine.csv", "#frametail-recording,1\npresented_ms\n" + "1\n" * 900)
        sent = self.frametail("send", "--speed", "1000", "@1", "-").stdout
        replayed = json.loads(
            self.frametail("replay", "--speed", "1000", "--json", f"{folder}/").stdout.splitlines()[-1]
        )
        watcher = self.watch("@1")
        watcher.until(frames_of)
        self.assertEqual(len(self.json("report", folder)["logs"]), 1)
        for log in (self.report(folder), self.report("-", stdin=sent), replayed, watcher.stop()):
            self.assertEqual((log["process"], frames_of(log)), ("quarry", 400))
        self.assertEqual(frames_of(self.report("@1", "--process", "launcher")), 30)
        self.assertIn("100", self.frametail("estimate", "--from", "@1", "--gpu", "1", "--check", "@last").stdout)

    def test_the_log_folder_reports_each_launch_that_logged(self):
        self.launch("zeta", 1, zeta=[10] * 200, launcher=[50] * 9)
        self.launch("alpha", 2, alpha=[20] * 100)
        self.write(self.store / "broken_2025-01-03_12-00-00.run/game.out", "no display")
        self.assertEqual([log["process"] for log in self.json("report", self.store)["logs"]], ["zeta", "alpha"])
        self.assertIn("no logs", self.refusal("report", "@1"))

    def test_a_folder_of_release_1_0_0_opens_whole(self):
        shutil.copytree(OLD_LAUNCH, self.store / OLD_LAUNCH.name)
        log = self.report("@1")
        self.assertEqual(
            (log["process"], frames_of(log)), ("glxgears", len((OLD_LAUNCH / "frametime_(ms)").read_text().split()))
        )
        self.assertNotIn("frametime_(ms)", self.frametail("report", "@1").stdout)


class LastRun(Launches):
    def play(self, name, frame_us, *options):
        self.write("us", str(frame_us))
        return " ".join(
            self.frametail(
                "run", "--with", "mesa", "--min", "avg_fps=1", *options, "--", self.script(name, STEADY_GAME)
            ).stdout.split()
        )

    def test_the_summary_compares_with_the_same_game_only(self):
        self.assertNotIn("last run", self.play("quarry", 10000))
        self.assertNotIn("last run", self.play("other", 5000))
        self.assertRegex(
            self.play("quarry", 12500),
            r"last run of quarry .*average 100.0 to 80.0 FPS \(-20.0%\), "
            r"1% low 100.0 to 80.0 FPS \(-20.0%\).*one run each",
        )
        self.assertIn("average 80.0 to 100.0 FPS (+25.0%)", self.play("quarry", 10000))
        self.assertNotIn("last run", self.play("quarry", 10000, "--json"))

    def test_another_game_behind_the_same_wrapper_is_not_compared(self):
        self.launch("quarry", 1, elsewhere=[10] * 200)
        self.assertNotIn("last run", self.play("quarry", 10000))

    def test_the_same_game_is_found_behind_another(self):
        self.launch("quarry", 1, quarry=[20] * 200)
        self.launch("quarry", 2, elsewhere=[5] * 200)
        self.assertIn("average 50.0 to 100.0 FPS", self.play("quarry", 10000))

    def test_a_long_last_run_is_read_while_the_game_plays(self):
        folder = self.launch("quarry", 1, quarry=[20] * 300_000)
        watcher = self.spawn(
            FRAMETAIL,
            "run",
            "--with",
            "mesa",
            "--min",
            "avg_fps=1",
            "--",
            self.script("quarry", MESA_GAME + "frames 300; until [ -e end ]; do sleep 0.02; done"),
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        log = str(next(folder.glob("*.csv")).resolve())

        def is_reading():
            return log in map(os.path.realpath, Path(f"/proc/{watcher.pid}/fd").iterdir())

        wait_for(is_reading)
        wait_for(lambda: not is_reading())
        self.write("end", "")
        self.assertIn("average 50.0 to 100.0 FPS (+100.0%)", " ".join(watcher.communicate()[0].split()))

    def test_quitting_does_not_wait_for_a_long_last_run(self):
        folder = self.launch("quarry", 1, quarry=[20] * 300_000)
        log = next(folder.glob("*.csv"))
        for minute in range(1, 60):
            os.link(log, folder / f"quarry_2025-01-01_12-{minute:02}-00.csv")
        self.assertIn("The last run of quarry has not been read yet", self.play("quarry", 10000))

    def test_the_stored_figures_of_release_1_1_0_are_passed_over_and_pruned(self):
        folder = self.launch("quarry", 1, quarry=[20] * 200)
        self.write(folder / ".figures", "#frametail-figures,1.1.0,2423,0,0,3,0\n1 0 0 0 4 7 7 7 7\n")
        self.assertIn("average 50.0 to 100.0 FPS", self.play("quarry", 10000))
        self.frametail("run", "--keep", "1k", "--no-probe", "--", "true")
        self.assertFalse(folder.exists())


class Journal(Launches):
    def test_notes_are_kept_watched_or_not(self):
        for watching in ([], ["--json"]):
            self.frametail(
                "run",
                "--with",
                "mesa",
                "--note",
                "scene=docks, night",
                *watching,
                "--",
                self.script("game", MESA_GAME + "frames 9"),
                "a b",
            )
            notes = self.report("@1")["notes"]
            self.assertEqual((notes["scene"], notes["Logger"], notes["Command"]), ("docks, night", "Mesa", "game"))
            self.assertRegex(notes["Date"], r"^\d{4}-\d\d-\d\dT")

    def test_damaged_lines_and_those_of_another_log_are_left_out(self):
        folder = self.launch("quarry", 1, quarry=[10] * 200)
        self.write(
            folder / ".journal",
            b"\0\xff\n7\n7,\n0,0,#later,1\n0,0,#restart\n50,1,#mark,quarry,,0\n0,0,#note,kept,yes,*\n0,0,#note,cut,sh",
        )
        log = self.report(folder)
        self.assertEqual(
            (log["notes"].get("kept"), log["notes"].get("cut"), log["marks"], log["skipped_rows"], frames_of(log)),
            ("yes", None, [], 0, 200),
        )

    @needs("tmux")
    def test_the_marks_of_two_watchers_are_both_kept(self):
        folder = self.launch("quarry", 1, quarry=[10] * 200)
        self.mark(folder, 1)
        self.append(next(folder.glob("*.csv")), "100,10,97\n" * 100)
        self.mark(folder, 2)
        self.assertEqual([mark["at_s"] for mark in self.report("@1")["marks"]], [2, 3])

    def mark(self, folder, count):
        screen = Tmux.of(self)
        screen.shows(f"quarry.* 0:0{count + 1}")
        screen.press("m")
        wait_for(lambda: len(self.report(folder)["marks"]) == count)


@unittest.skipUnless(Path("/proc/self/schedstat").exists(), "needs schedstat")
class Causes(Case):
    def setUp(self):
        super().setUp()
        self.write("game.py", test_probe.GAME)
        self.game = [
            "--with",
            "mesa",
            "--",
            sys.executable,
            "game.py",
            "game",
            "$PRESSURE_VESSEL_FILESYSTEMS_RW/mesa-overlay.csv",
        ]

    def kept(self):
        done = subprocess.run([FRAMETAIL, "report", "--json", "@1"], env=self.env, capture_output=True, check=False)
        return next(iter(json.loads(done.stdout)["logs"]), {"pacing": None})

    def lines(self, kind):
        return [line for line in next(self.store.glob("*/.journal")).read_text().splitlines() if f",#{kind}," in line]

    def test_a_watched_launch_reports_the_causes_that_were_shown(self):
        watcher = self.watch(*self.game, command="run")
        watcher.until(judged)
        self.write("game.end", "")
        live = watcher.end()
        self.assertEqual(self.kept()["pacing"]["causes"], live["pacing"]["causes"])
        self.assertEqual(self.kept()["bottleneck"], live["bottleneck"])

    def test_an_unwatched_launch_keeps_causes_and_watchers_double_nothing(self):
        game = self.spawn(FRAMETAIL, "run", *self.game)
        # The last may yet be withdrawn, if slow frames follow it.
        early = wait_for(lambda: max(judged(self.kept()) - 1, 0))
        watchers = [self.watch(), self.watch("@1")]
        for watcher in watchers:
            self.assertGreaterEqual(judged(watcher.until(frames_of)), early)
            watcher.until(lambda line: judged(line) >= early + 3)
            watcher.stop()
        causes = len(self.lines("cause"))
        self.assertLessEqual(causes, self.report("@1", "--section", "all")["metrics"]["hitches"])
        sampler = wait_for(self.journal_holders)[0]
        game.kill()
        game.wait()
        wait_for(lambda: not is_running(sampler))

    def journal_holders(self):
        journal = str(next(self.store.glob("*/.journal")).resolve())
        return [int(path.parts[2]) for path in Path("/proc").glob("[0-9]*/fd/0") if os.path.realpath(path) == journal]

    def test_no_probe_keeps_none_until_someone_watches(self):
        self.spawn(FRAMETAIL, "run", "--no-probe", *self.game)
        wait_for(lambda: self.kept()["pacing"] and frames_of(self.kept()) > 200)
        self.assertEqual(self.lines("cause") + self.lines("load"), [])
        self.watch()
        wait_for(lambda: judged(self.kept()))


@needs("xvfb-run", "vkcube")
class RealGame(Case):
    def test_vkcube_unwatched_keeps_its_threads(self):
        self.env.update(XDG_RUNTIME_DIR=str(self.dir), LP_NUM_THREADS="1")
        script = '"$@" & until [ -e end ]; do sleep 0.05; done; kill $!'
        game = self.spawn(
            "xvfb-run",
            "-a",
            FRAMETAIL,
            "run",
            "--with",
            "mesa",
            "--",
            "sh",
            "-c",
            script,
            "sh",
            *test_run.RealGames.CUBE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.addCleanup(game.wait)
        self.addCleanup(self.write, "end", "")
        wait_for(lambda: any(",presenter,vkcube," in path.read_text() for path in self.store.glob("*/.journal")))
        self.assertIs(self.report("@1")["bottleneck"]["measured"], True)
