"""Finding, starting, reading and stopping PresentMon, against a stand-in."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

from harness import PATIENCE_S, frames_of, wait_for
from wine import EXE, GAME, PIPE, WineCase, windows_path


def complaints(watcher):
    """On a busy machine the first frame comes late, and frametail says that it waits."""
    return [line for line in watcher.errors.splitlines() if "PresentMon is running" not in line]


class Finding(WineCase):
    def found(self, *arguments):
        return self.json("doctor", *arguments)["loggers"][0]["path"]

    def test_each_place_in_its_order(self):
        drive = Path(self.env["WINEPREFIX"]) / "drive_c"
        self.addCleanup(shutil.rmtree, drive / "Program Files/Intel", ignore_errors=True)
        self.addCleanup(shutil.rmtree, self.profile / "Local/Microsoft/WinGet", ignore_errors=True)
        self.program = ["wine", self.write("own/frametail.exe", EXE.read_bytes())]
        self.assertIsNone(self.found())
        for place in (
            self.profile / "Local/Microsoft/WinGet/Packages/Intel.PresentMon.Console_x/presentmon.exe",
            drive / "Program Files/Intel/PresentMon/PresentMonConsoleApplication/PresentMon-2.3.0-x64.exe",
            "tools/PresentMon.exe",
            "own/PresentMon-2.9.0-x64.exe",
            "own/PresentMon-2.10.0-x64.exe",
        ):
            path = self.put_stand_in(place)
            self.assertTrue(self.found().endswith(f"{path.parent.name}/{path.name}"), place)
        self.put_stand_in("other/pm.exe")
        self.assertEqual(self.found("--presentmon", "other\\pm.exe"), "other/pm.exe")
        self.assertRegex(self.frametail("doctor").stdout, "(?s)PresentMon 2.5.1: .*may trace.*start a game")

    def test_the_program_with_windows_is_not_taken(self):
        program = bytearray(self.put_stand_in("tools/PresentMon.exe").read_bytes())
        program[int.from_bytes(program[60:64], "little") + 92] = 2  # the subsystem
        self.write("tools/PresentMon.exe", bytes(program))
        self.assertIn("winget install Intel.PresentMon.Console", self.refusal())
        self.assertIn("winget install", self.json("doctor")["next_step"])
        self.assertIn("not a console program", self.refusal("--presentmon", "tools/PresentMon.exe"))
        self.assertIn("no such file", self.refusal("--presentmon", "nothing.exe"))


class Capturing(WineCase):
    def setUp(self):
        super().setUp()
        self.put_stand_in()
        self.presents(4, 144, "dwm.exe")

    def interrupt(self, watcher):
        watcher.process.send_signal(signal.SIGINT)
        return watcher.end()

    def test_1000_rows_a_second_are_read_whole_and_the_trace_is_stopped(self):
        self.presents(700, 1000, "Game, The.exe")
        watcher = self.watch()
        watcher.until(lambda line: frames_of(line) >= 4000)
        self.assertEqual(self.traces(), ["frametail-1"])
        last = self.interrupt(watcher)
        self.assertEqual((watcher.status, complaints(watcher), self.traces()), (0, [], []))
        kept = self.report("@1")
        self.assertEqual(
            [(log["process"], frames_of(log)) for log in (last, kept)], [("Game, The.exe", self.sent()[700])] * 2
        )
        self.assertEqual(kept["notes"]["Logger"], "PresentMon 2.5.1")
        self.assertIn("Game, The.exe", self.frametail("history").stdout)

    def test_each_game_gets_a_launch_that_is_closed_when_it_exits_and_holds_no_other_rows(self):
        self.presents(12, 60, "chrome.exe")
        self.presents(16, 2, "Notes.exe")
        watcher = self.watch()
        for name, fps in (("First", 100), ("Second", 200)):
            self.spawn("wine", GAME, name, fps)
            watcher.until(lambda line: line["process"] == f"{name}.exe")
            if name == "First":
                self.write("First.end", "")
                wait_for(lambda: "closed" in next(self.store.glob("First.exe_*/.launch")).read_text())
                self.frametail("report", "@1", "--min", "avg_fps=90")
        self.interrupt(watcher)
        self.write("Second.end", "")
        self.assertEqual(sorted(name.split("_")[0] for name in os.listdir(self.store)), ["First.exe", "Second.exe"])
        for launch, name in (("@2", "First.exe"), ("@1", "Second.exe")):
            kept = self.report(launch)
            self.assertEqual(
                [(each["process"], frames_of(kept)) for each in kept["streams"]],
                [(name, self.sent()[kept["streams"][0]["pid"]])],
            )

    def test_a_game_that_starts_again_gets_a_new_launch_and_passes_no_gate(self):
        watcher = self.watch("--min", "avg_fps=50", "--until", "100s")
        for count in (1, 2):
            game = self.spawn("wine", GAME, "Game", 100)
            watcher.until(lambda line: len(line["streams"]) == count)
            self.write("Game.end", "")
            game.wait(PATIENCE_S)
        last = self.interrupt(watcher)
        self.assertEqual((watcher.status, len(os.listdir(self.store))), (4, 2))
        self.assertIn("began again", json.dumps(last["gate"]))

    def test_a_game_that_hung_before_it_was_ended_passes_no_later_gate(self):
        watcher = self.watch()
        self.spawn("wine", GAME, "Game", 100)
        pid = watcher.until(frames_of)["streams"][0]["pid"]
        (self.dir / f"{pid}.presents").unlink()
        watcher.until(lambda line: line["age_s"] > 9)
        self.write("Game.end", "")
        wait_for(lambda: "#closed" in next(self.store.glob("*/.journal")).read_text())
        self.assertIn(
            "as when it hangs", self.frametail("report", "@1", "--json", "--min", "avg_fps=90", status=4).stdout
        )

    def test_past_launches_are_pruned_while_it_runs(self):
        watcher = self.watch("--keep", "1k")
        for name in ("First", "Second"):
            self.spawn("wine", GAME, name, 100)
            watcher.until(lambda line: line["process"] == f"{name}.exe")
            self.write(f"{name}.end", "")
        wait_for(lambda: not any(self.store.glob("First*")), lambda: list(self.store.rglob("*")))
        self.interrupt(watcher)
        self.assertIn("First", watcher.errors)

    def test_programs_that_presentmon_cannot_name_get_their_names(self):
        self.presents(4, 144, "<unknown>")
        self.frametail("--duration", "3s", "--min", "avg_fps=50", status=4)
        (self.dir / "4.presents").unlink()
        self.env["FAKE_FAULT"] = "names"
        self.spawn("wine", self.write("Guarded.exe", GAME.read_bytes()), "Guarded", 70)
        watcher = self.watch()
        watcher.until(lambda line: line["process"] == "Guarded.exe")
        self.interrupt(watcher)
        self.assertEqual(self.report("@1")["process"], "Guarded.exe")
        piped = self.spawn(
            "wine",
            PIPE,
            "tools\\PresentMon-2.5.1-x64.exe --output_stdout",
            f"{windows_path(EXE)} --json",
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.assertEqual(
            next(line for line in map(json.loads, piped.stdout) if frames_of(line))["process"], "Guarded.exe"
        )
        (self.dir / "PresentMon.trace").unlink()
        self.write("Guarded.end", "")

    def test_a_mark_from_another_process_is_shown_and_kept(self):
        self.assertIn("no game is being logged", self.refusal("mark"))
        self.presents(700, 100, "Game.exe")
        watcher = self.watch()
        watcher.until(lambda line: line["process"] == "Game.exe")
        mark = [*self.program, "mark", "low\\é*"]
        said = wait_for(lambda: subprocess.run(mark, env=self.env, capture_output=True, check=False).stdout)
        self.assertEqual(said.decode().strip(), "Marked Game.exe: low\\é*")
        watcher.until(lambda line: line["sections"][-1]["name"])
        for log in (self.interrupt(watcher), self.report("@1")):
            self.assertEqual((len(log["marks"]), log["sections"][-1]["name"]), (1, "low\\é*"))

    def test_version_1_gets_its_own_options_and_does_not_elevate_itself(self):
        self.env["FAKE_VERSION"] = "1"
        self.presents(700, 100, "Game.exe")
        watcher = self.watch()
        watcher.until(frames_of)
        self.assertEqual(frames_of(self.interrupt(watcher)), self.sent()[700])
        self.assertEqual((complaints(watcher), self.traces()), ([], []))

    def test_a_second_copy_leaves_the_first_alone_and_a_killed_ones_trace_is_taken_over(self):
        self.presents(700, 100, "Game.exe")
        first = self.watch()
        first.until(frames_of)
        second = self.watch()
        self.assertEqual(self.traces(), ["frametail-1", "frametail-2"])
        self.interrupt(second)
        self.assertEqual(self.traces(), ["frametail-1"])
        first.process.kill()
        first.end()
        third = self.watch()
        third.until(frames_of)
        self.interrupt(third)
        self.assertEqual((third.status, self.traces()), (0, []))

    def test_without_rights_it_says_what_to_do_and_starts_no_game(self):
        self.env["FAKE_FAULT"] = "rights"
        for arguments in ((), ("run", "--json", "--", GAME, "Game", 60)):
            self.assertRegex(
                self.refusal(*arguments), r"Add-LocalGroupMember -SID S-1-5-32-559 -Member S-1-5-21-[-\d]+., .*sign out"
            )
        self.assertEqual(os.listdir(self.store), [])

    def test_as_a_launch_option_it_starts_the_game_without_rights(self):
        self.env["FAKE_FAULT"] = "rights"
        self.write("Game.end", "")
        self.assertIn("without logging", self.refusal("run", "--", GAME, "Game", 60, 7, status=7))
        self.assertIn("PresentMon", self.json("doctor")["unlogged_launch"]["reason"])

    def test_no_gate_passes_when_presentmon_fails(self):
        self.presents(700, 100, "Game.exe")
        for fault, status, words in (
            ("loss", 4, "12 ETW events were lost"),
            ("crash", 3, "ended by itself"),
            ("deaf", 4, "logman stop frametail-1"),
        ):
            self.env["FAKE_FAULT"] = fault
            self.assertIn(words, self.refusal("--until", "2s", "--min", "avg_fps=50", status=status))
            self.assertEqual(self.traces(), [])
        del self.env["FAKE_FAULT"]
        self.frametail("--until", "2s", "--min", "avg_fps=50")

    def test_output_that_nobody_reads_does_not_hold_presentmon_up(self):
        self.presents(700, 3000, "Game.exe")
        stalled = self.spawn(
            *self.program, "--json", "--interval", "10ms", stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        wait_for(lambda: sum(path.stat().st_size for path in self.store.glob("*/*.csv")) > 2 << 20)
        stalled.send_signal(signal.SIGINT)
        stalled.wait(PATIENCE_S)
        self.assertEqual(frames_of(self.report("@1")), self.sent()[700])

    def test_run_keeps_its_own_games_frames_to_the_end(self):
        self.presents(700, 500, "Other.exe")
        self.write("start it.bat", f"@{windows_path(GAME)} %1 100\r\n")
        watcher = self.watch("--min", "avg_fps=90", "--", ".\\start it.bat", "Mine", command="run")
        watcher.until(lambda line: frames_of(line) >= 200)
        self.write("Mine.end", "")
        last = watcher.end()
        self.assertEqual((watcher.status, last["process"], self.traces()), (0, "Mine.exe", []))
        kept = self.report("@1")
        self.assertEqual((len(kept["streams"]), frames_of(kept)), (1, self.sent()[kept["streams"][0]["pid"]]))
        self.assertRegex(os.listdir(self.store)[0], r"^start_it.bat_\d")

    def test_a_game_that_fails_passes_no_gate(self):
        for status, words in (("5", "status 5"), ("0xC0000005", "crashed or was killed (status 0xC0000005)")):
            watcher = self.watch("--min", "avg_fps=90", "--", GAME, "Game", 100, status, command="run")
            watcher.until(frames_of)
            self.write("Game.end", "")
            watcher.end()
            self.assertEqual(watcher.status, 4)
            self.assertIn(words, watcher.errors)

    def test_a_game_that_dies_behind_a_launcher_passes_no_gate(self):
        self.write("launcher.bat", f"@{windows_path(GAME)} Game 100 %1 %2\r\n@exit 0\r\n")
        for ending in (["0xE06D7363", "raise"], ["0x80000003", "raise"], ["3"]):
            watcher = self.watch("--min", "avg_fps=90", "--", "launcher.bat", *ending, command="run")
            watcher.until(lambda line: frames_of(line) >= 200)
            self.write("Game.end", "")
            watcher.end()
            self.assertEqual(watcher.status, 4)
            self.assertIn(f"status {ending[0]}", watcher.errors)

    def test_bench_runs_each_configuration_and_ends_its_game(self):
        done = self.frametail(
            "bench",
            "--json",
            "--runs",
            2,
            "--warmup",
            0,
            "--until",
            "2s",
            "--out",
            "results",
            "--prepare",
            "echo x>>prepared",
            "--vary",
            "fps=100,200",
            f"{windows_path(GAME)} Game {{fps}}",
        )
        self.assertAlmostEqual(json.loads(done.stdout)["metrics"]["avg_fps"]["change_pct"], 100)
        self.assertEqual(len((self.dir / "prepared").read_text().split()), 4)
        self.assertEqual(
            (self.traces(), sorted(path.name for path in self.dir.glob("*.presents"))), ([], ["4.presents"])
        )
