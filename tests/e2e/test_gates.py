"""Requirements pass, fail, or lack the evidence for either."""

import os
import signal
import subprocess

from harness import FIXTURES, FRAMETAIL, HEADER, Case, codes, free_port, is_running, jittery, rows, wait_for
from screens import Pty, Tmux

GOOD = "10\n" * 495 + "50\n" * 5


class Gates(Case):
    def test_each_requirement_is_printed_with_its_measured_value(self):
        text = self.frametail(
            "report", "-", "--min", "avg_fps=90", "--max", "max_ms=40", "--max", "hitches=1", stdin=GOOD, status=1
        ).stdout
        self.assertEqual(
            text.splitlines()[-3:],
            [
                "pass: avg_fps >= 90, measured 96.15",
                "fail: max_ms <= 40, measured 50.00",
                "pass: hitches <= 1, measured 1",
            ],
        )

    def test_outcomes_are_the_same_recorded_and_piped(self):
        cases = [
            (["--min", "low_1=90"], 0),
            (["--min", "low_1=90", "--lows", "average"], 1),
            (["--min", "low_01=1"], 4),
            (["--min", "low_01=1", "--min", "avg_fps=200"], 1),
            (["--max", "hitches_per_min=0", "--until", "4"], 0),
            (["--max", "avg_fps=21", "--skip", "4.95"], 0),
            (["--min", "fps=1"], 2),
            (["--min", "low_1=many"], 2),
        ]
        for arguments, status in cases:
            for command in ("report", "watch"):
                self.frametail(command, "-", *arguments, stdin=GOOD, status=status)

    def test_json_holds_the_findings(self):
        self.assertEqual(
            self.report("-", "--min", "avg_fps=101", stdin="10\n", status=1)["gate"],
            {
                "result": "fail",
                "coverage": 1,
                "source": "frame times",
                "requirements": [
                    {"key": "avg_fps", "min": 101, "measured": 100, "result": "fail", "reason": None, "scope": None}
                ],
            },
        )

    def test_a_sampled_log_has_an_average_and_no_lows(self):
        text = "fps,frametime,elapsed\n" + "".join(f"100,10,{i}00000000\n" for i in range(1, 300))
        self.frametail("report", "-", "--min", "avg_fps=60", stdin=text)
        self.assertIn("log_interval=0", self.frametail("report", "-", "--min", "low_1=60", stdin=text, status=4).stdout)

    def test_no_frames_never_pass(self):
        self.assertIn("no frames", self.frametail("-", "--max", "hitches=0", stdin="", status=4).stdout)
        self.frametail("never.csv", "--max", "hitches=0", "--duration", "0.2", status=4)
        self.frametail("report", FIXTURES / "refused/mesa-summed.csv", "--max", "hitches=0", status=3)

    def test_yesterdays_log_counts_only_when_asked(self):
        os.utime(self.write("logs/old.csv", GOOD), (1e9, 1e9))
        for source in ("logs", "logs/old.csv"):
            arguments = [source, "--min", "avg_fps=60", "--duration", "0.3"]
            self.assertIn("--from-start", self.frametail(*arguments, status=4).stdout)
            self.frametail(*arguments, "--from-start")

    def test_a_live_log_passes_on_its_new_frames_alone(self):
        self.write("log.csv", "500\n" * 10)
        self.keep_doing(lambda: self.append("log.csv", "10\n" * 20))
        self.frametail("log.csv", "--max", "max_ms=10", "--duration", "2")

    def test_a_stream_that_goes_silent_or_ends_early_does_not_pass(self):
        watcher = self.watch("-", "--min", "avg_fps=60", "--duration", "4", stdin=subprocess.PIPE)
        watcher.write(GOOD)
        self.assertIn("silent", watcher.end()["gate"]["requirements"][0]["reason"])
        self.assertEqual(watcher.status, 4)
        self.assertIn(
            "before the time was up",
            self.frametail("-", "--min", "avg_fps=60", "--duration", "60", stdin=GOOD, status=4).stdout,
        )


# A game that writes logs of bare frame times where Mesa's HUD would: frames COUNT MS [NAME].
GAME = """echo $$ >pid
frames() { yes "$2" | head -n "$1" >>"$GALLIUM_HUD_DUMP_DIR/${3:-game}_2025-01-01_12-00-00.csv"; }
"""


class WholeTests(Case):
    def run_game(self, body, *arguments):
        return ["run", "--with", "mesa", *arguments, "--", self.script("game", GAME + body)]

    def test_a_failure_outlives_a_new_log(self):
        for source in ("logs", "logs/a.csv"):
            self.write("logs/a.csv", "")
            watcher = self.watch(source, "--max", "max_ms=50")
            self.append("logs/a.csv", "100\n" * 10)
            watcher.until_frames(10)
            self.write("new", "10\n" * 3000).rename(self.dir / ("logs/b.csv" if source == "logs" else source))
            watcher.until_frames(3010)
            gate = watcher.stop()["gate"]
            self.assertEqual((watcher.status, gate["requirements"][0]["measured"]), (1, 100))
            self.assertIn("2 streams", gate["source"])

    def test_a_failure_outlives_the_truncation_of_mesas_log(self):
        with open(self.dir / "mesa.csv", "wb", buffering=0) as log:
            watcher = self.watch("mesa.csv", "--max", "max_ms=50")
            log.write(b"device, format, fps, frame_timing(us)\n" + b"0, 0, 10.00, 100000\n" * 21)
            watcher.until_frames(20)
            watcher.process.send_signal(signal.SIGSTOP)
            log.write(b"0, 0, 60.00, 16667\n")
            self.write("mesa.csv", "")
            log.write(b"0, 0, 60.00, 16667\n" * 600)
            watcher.process.send_signal(signal.SIGCONT)
        watcher.until_frames(620)
        watcher.stop()
        self.assertEqual(watcher.status, 1)

    def test_a_failure_outlives_a_restart_of_the_sender(self):
        port = free_port()
        watcher = self.watch(f"udp://:{port}", "--max", "max_ms=50")
        for count, ms in ((10, 100), (3000, 10)):
            self.frametail("send", "-", f"udp://127.0.0.1:{port}", stdin=HEADER + rows([ms] * count))
        watcher.until(lambda line: sum(stream["frames"] for stream in line["streams"]) == 3010)
        watcher.stop()
        self.assertEqual(watcher.status, 1)

    def test_resetting_the_picture_keeps_a_failure(self):
        self.write("log.csv", "")
        screen = Tmux.of(self, "log.csv", "--max", "max_ms=50")
        screen.shows("waiting")
        self.append("log.csv", "100\n" * 10)
        screen.shows("100 ms")
        screen.press("r").shows("waiting")
        self.append("log.csv", "10\n" * 3000)
        screen.shows("10.0 ms")
        screen.press("q").shows("fail: max_ms <= 50, measured 100.00\nexit 1")

    def test_a_game_that_starts_late_or_freezes_does_not_pass(self):
        late = self.frametail(
            *self.run_game(
                "sleep 2.4; while frames 5 10; do sleep 0.05; done", "--duration", "3", "--min", "avg_fps=60"
            ),
            status=4,
        )
        self.assertRegex(
            late.stdout, r"judged: game, frame times; coverage [12]?\d% \(.* of 3 s\)\ninconclusive: avg_fps|no frames"
        )
        frozen = self.frametail(*self.run_game("frames 50 10; sleep 4", "--min", "avg_fps=60"), status=4)
        self.assertIn("under half of the time", frozen.stdout)

    def test_a_test_that_lacked_frames_does_not_pass_when_read_back(self):
        for limit, status in ((["--duration", "1m"], 4), ([], 0)):
            self.frametail(
                *self.run_game("frames 500 10", "--min", "avg_fps=60", "--record", "kept.csv", "--force", *limit),
                status=status,
            )
            for log in ("kept.csv", "@1"):
                said = " ".join(self.frametail("report", log, "--min", "avg_fps=60", status=status).stdout.split())
                self.assertEqual("before the time was up" in said.partition("judged:")[2], status == 4, said)

    def test_a_launcher_beside_the_game_needs_a_choice(self):
        body = "for i in 1 2 3 4 5 6; do frames 100 10 launcher; frames 10 100; sleep 0.2; done"
        self.assertRegex(
            self.frametail(*self.run_game(body, "--min", "avg_fps=60"), status=4).stdout,
            "either (launcher or game|game or launcher) .*--process",
        )
        self.assertIn(
            "measured 10.00",
            self.frametail(*self.run_game(body, "--min", "avg_fps=60", "--process", "game"), status=1).stdout,
        )

    def test_two_programs_in_one_log_are_warned_of(self):
        text = HEADER + (rows([10] * 10, "Launcher.exe", 1) + rows([100], "Game.exe", 2)) * 50
        self.assertIn("several-programs", codes(self.report("-", stdin=text)))
        self.assertNotIn("several-programs", codes(self.report("-", "--process", "game", stdin=text)))
        self.frametail("report", "-", "--min", "avg_fps=60", stdin=text, status=4)

    def test_a_short_menu_does_not_stand_for_the_game(self):
        text = HEADER + rows([2] * 1500) + rows([50] * 1200).replace("0x10", "0x20")
        for command in ("report", "watch"):
            self.assertIn(
                "measured 20.00", self.frametail(command, "-", "--min", "low_1=60", stdin=text, status=1).stdout
            )

    def test_a_comparison_with_runs_cut_short_does_not_pass(self):
        for run in range(3):
            self.write(f"a/{run}.csv", HEADER + rows(jittery(6000, 10, run)))
            self.write(f"b/{run}.csv", HEADER + rows(jittery(60, 8, run)))
        for sides in (["a", "--vs", "b"], ["b", "--vs", "a"]):
            self.assertIn(
                "under half as long",
                " ".join(self.frametail("compare", *sides, "--fail-if-worse", "3%", status=4).stdout.split()),
            )

    def test_a_timed_test_ends_its_game_however_it_stops(self):
        arguments = self.run_game("while frames 50 10; do sleep 0.05; done", "--duration", "10m")
        for ending in ("closed pipe", signal.SIGTERM, signal.SIGHUP, "lost terminal"):
            (self.dir / "pid").unlink(missing_ok=True)
            terminal = Pty(self, *arguments) if ending == "lost terminal" else None
            monitor = (
                terminal.process
                if terminal
                else self.spawn(FRAMETAIL, "--interval", "20ms", *arguments, stdout=subprocess.PIPE)
            )
            pid = int(wait_for(lambda: (self.dir / "pid").exists() and (self.dir / "pid").read_text()))
            self.addCleanup(lambda pid=pid: is_running(pid) and os.kill(pid, signal.SIGKILL))
            if terminal:
                terminal.until(b"FPS")
                terminal.hang_up()
            elif ending == "closed pipe":
                monitor.stdout.close()
            else:
                monitor.send_signal(ending)
            wait_for(lambda: monitor.poll() is not None)
            self.assertFalse(is_running(pid), ending)

    def test_json_names_the_logs_that_could_not_be_read(self):
        result = self.json("report", "missing.csv", status=3)
        self.assertEqual((result["logs"], [error["file"] for error in result["errors"]]), ([], ["missing.csv"]))
