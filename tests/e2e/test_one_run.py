"""A program's swap chains, logs and restarts are one run, and every command gives its figures."""

import json

import test_run
from harness import HEADER, Case, codes, frames_of, rows, words
from screens import Tmux


def chain(address, frames_ms, name="Game.exe", pid=7):
    return rows(frames_ms, name, pid).replace(",0x10,", f",{address:#x},")


# Each is a log, and its game's frames and seconds.
CASES = {
    "recreated": (chain(1, [10] * 1000) + chain(2, [20] * 1000), 2000, 30),
    "launcher": (chain(1, [2] * 4000, "Launch.exe", 3) + chain(2, [40] * 750), 750, 30),
    "holes": ((chain(1, [10] * 990) + chain(0, [10] * 10)) * 3, 3000, 30),
    "misleading": (chain(1, [10] * 3000) + chain(0, [13000]), 3000, 30),
    "restart": (chain(1, [10] * 1000) + chain(1, [25] * 800, pid=8), 1800, 30),
    "beside": ((chain(1, [10] * 5) + chain(2, [50])) * 600, 3000, 30),
}

# Two scenes, each in a log of its own. The second has as many more frames as the argument says.
SCENES = (
    test_run.MESA_GAME
    + """frames 301
{ head -n 1 "$log"; yes '0, 0, 50.00, 20000' | head -n $((101 + $1)); } >"$log.2.csv"
"""
)


class EveryCommand(Case):
    def each_case(self):
        for name, (log, frames, seconds) in CASES.items():
            yield self.write(f"{name}/1.csv", HEADER + log), frames, frames / seconds

    def check(self, log, frames, fps):
        self.assertEqual((log["process"], frames_of(log)), ("Game.exe", frames))
        self.assertAlmostEqual(log["series"]["presented"]["avg_fps"], fps, places=3)
        self.assertNotIn("partial", codes(log))

    def last_line(self, *arguments, **options):
        return json.loads(self.frametail(*arguments, "--json", **options).stdout.splitlines()[-1])

    def test_a_report_and_its_gate(self):
        for path, frames, fps in self.each_case():
            log = self.report(path, "--min", "avg_fps=1")
            self.check(log, frames, fps)
            self.assertAlmostEqual(log["gate"]["requirements"][0]["measured"], fps, places=3)
            self.assertRegex(self.frametail("report", path).stdout, f"^{fps:.1f} FPS average")

    def test_watching_recording_and_relaying(self):
        for path, frames, fps in self.each_case():
            saved = path.with_name("saved.csv")
            line = self.last_line("-", "--min", "avg_fps=1", "--record", saved, stdin=path.read_text())
            self.check(line, frames, fps)
            self.assertAlmostEqual(line["gate"]["requirements"][0]["measured"], fps, places=3)
            self.check(self.report(saved), frames, fps)
            relayed = self.frametail("send", "-", "-", stdin=path.read_text()).stdout
            self.check(self.last_line("-", stdin=relayed), frames, fps)

    def test_a_replay(self):
        for path, frames, fps in self.each_case():
            self.check(self.last_line("replay", path, "--speed", "1000"), frames, fps)

    def test_a_history_and_a_comparison(self):
        for path, _, fps in self.each_case():
            self.assertAlmostEqual(self.json("history", path.parent)["runs"][0]["avg_fps"], fps, places=3)
            other = self.write("other.csv", HEADER + rows([10] * 3000))
            compared = self.json("compare", path, "--vs", other)
            self.assertAlmostEqual(compared["metrics"]["avg_fps"]["a"]["mean"], fps, places=3)

    def test_skip_and_until_count_from_the_games_first_frame(self):
        for name, frames in (("recreated", 500 + 250), ("launcher", 250), ("restart", 500 + 200)):
            path = self.write("log.csv", HEADER + CASES[name][0])
            limits = ("--skip", "5s", "--until", "15s")
            self.check(self.report(path, *limits), frames, frames / 10)
            self.check(self.last_line("-", *limits, stdin=path.read_text()), frames, frames / 10)


class Live(Case):
    def test_the_totals_go_on_through_a_change_of_resolution(self):
        self.write("log.csv", HEADER + chain(1, [10] * 500))
        watcher = self.watch("log.csv")
        watcher.until_frames(500)
        self.append("log.csv", chain(2, [20]))
        line = watcher.until_frames(501)
        self.assertEqual([stream["selected"] for stream in line["streams"]], [True, True])
        self.assertEqual(line["window"]["frames"], 501)

    def test_a_reset_picture_does_not_reset_a_test(self):
        self.write("log.csv", HEADER)
        screen = Tmux.of(self, "log.csv", "--max", "max_ms=50")
        screen.shows("(?i)waiting")
        self.append("log.csv", chain(1, [10] * 100 + [90]))
        screen.shows("Game.exe")
        screen.press("r").shows("(?i)waiting")
        self.append("log.csv", chain(2, [10] * 100))
        screen.shows("Game.exe")
        screen.press("q").shows(r"(?s)fail: max_ms <= 50, measured 90.*exit 1")

    def test_a_bench_measures_every_scene_of_every_run(self):
        self.script("game", SCENES)
        self.script("bin/mangohud", "echo v0.6.8")
        self.env["PATH"] = f"{self.dir}/bin:{self.env['PATH']}"
        done = self.json("bench", "--with", "mesa", "--runs", "2", "--warmup", "0", "--vary", "n=0,300", "./game {n}")
        values = [done["metrics"]["avg_fps"][side]["values"] for side in "ab"]
        self.assertEqual([[round(fps, 1) for fps in side] for side in values], [[80.0] * 2, [63.6] * 2])


class UnnamedPrograms(Case):
    """Without an administrator's rights, PresentMon cannot name the compositor, nor a guarded game."""

    def log(self, *programs, seconds=10):
        frames = sorted(
            (1000 * i / fps, f"{name},{pid},0x{pid},{mode},{1000 / fps:.4f},{900 / fps if fps < 40 else 1:.4f}\n")
            for name, pid, mode, fps in (("<unknown>", 1200, "Hardware: Legacy Flip", 144), *programs)
            for i in range(seconds * fps)
        )
        header = "Application,ProcessID,SwapChainAddress,PresentMode,MsBetweenPresents,MsGPUBusy\n"
        return self.write("log.csv", header + "".join(row for _, row in frames))

    def test_the_game_is_the_other_program(self):
        for name, mode in (("game.exe", "Hardware: Legacy Flip"), ("<unknown>", "Hardware: Independent Flip")):
            log = self.report(self.log((name, 9000, mode, 50)), "--min", "avg_fps=45")
            self.assertEqual((log["process"], log["series"]["presented"]["avg_fps"], log["warnings"]), (name, 50, []))
            self.frametail("report", "log.csv", "--min", "avg_fps=100", status=1)

    def test_with_no_game_no_gate_passes_unless_the_process_is_named(self):
        for others in ((), (("chrome.exe", 8, "Composed: Flip", 60),)):
            self.log(*others)
            for command in ("report", "watch"):
                done = self.frametail(
                    command, "-", "--min", "avg_fps=30", status=4, stdin=(self.dir / "log.csv").read_text()
                )
                self.assertIn("such as <unknown> (PID 1200)", words(done.stdout))
            self.frametail("report", "log.csv", "--min", "avg_fps=100", "--process", 1200)

    def test_an_unnamed_game_that_fills_the_gpu_is_not_passed_over_for_another_program(self):
        self.log(("<unknown>", 9000, "Hardware: Legacy Flip", 30), ("Player.exe", 8, "Composed: Flip", 60))
        self.frametail("report", "log.csv", "--min", "avg_fps=50", status=4)

    def test_nor_is_one_that_leaves_the_gpu_idle(self):
        self.log(("<unknown>", 9000, "Hardware: Legacy Flip", 45), ("Player.exe", 8, "Composed: Flip", 60))
        done = self.frametail("report", "log.csv", "--min", "avg_fps=50", status=4)
        self.assertIn("either Player.exe or <unknown> (PID 1200)", words(done.stdout))
        self.frametail("report", "log.csv", "--min", "avg_fps=50", "--process", "Player.exe")
        self.frametail("report", "log.csv", "--min", "avg_fps=50", "--process", 9000, status=1)

    def test_an_empty_name_is_no_name(self):
        self.frametail(
            "report", "-", "--min", "avg_fps=30", status=4, stdin=self.log().read_text().replace("<unknown>", "")
        )
