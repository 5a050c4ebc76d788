"""What other tools write: Adrenalin's files, RTSS's summary, and columns that need care."""

import itertools

from harness import FIXTURES, Case, codes, frames_of, lasting

FRAMES_MS = [9, 10, 11, 10] * 50
ADRENALIN = "Frame Time\r\n" + "".join(f"{ms * 1000}\r\n" for ms in FRAMES_MS)


def average_fps(log):
    return round(log["series"][log["basis"]]["avg_fps"], 2)


class Adrenalin(Case):
    POLLS = "TIME STAMP,PROCESS,FPS,AVG FRAME TIME,MICRO STUTTER\n2026-01-01 12:00:00.250,Game.exe,100,10,0\n"

    def test_frames_are_microseconds_by_the_title_or_the_name(self):
        for log in (
            self.report("-", stdin=ADRENALIN),
            self.report("-", stdin=ADRENALIN.replace("\n9000", "\nFrame Time\r\n9000", 3)),
            self.report(self.write("a.FrameTime", ADRENALIN.partition("\n")[2])),
        ):
            self.assertEqual((log["format"], frames_of(log), average_fps(log), codes(log)), ("Adrenalin", 200, 100, []))
        self.assertEqual(average_fps(self.report(self.write("a.FrameTime", "Frame Time\n" + "500\n" * 200))), 2000)
        self.assertEqual(average_fps(self.report("-", "--unit", "us", stdin=ADRENALIN)), 100)

    def test_a_damaged_first_row_is_counted(self):
        log = self.report("-", stdin="Run 2\n" + ADRENALIN.replace("9000", "n/a", 1))
        self.assertEqual((log["format"], frames_of(log), log["skipped_rows"]), ("Adrenalin", 199, 1))
        log = self.report(self.write("a.FrameTime", ADRENALIN.replace("9000", "0", 1)))
        self.assertEqual((log["format"], frames_of(log), log["skipped_rows"]), ("Adrenalin", 199, 1))

    def test_milliseconds_under_that_title_are_not_taken_for_microseconds(self):
        numbers = "".join(f"{ms}\n" for ms in FRAMES_MS)
        self.assertEqual(average_fps(self.report(self.write("a.FrameTime", "Frame Time\n" + numbers))), 100)
        self.assertIn("give --unit", self.refusal("report", "-", stdin="Frame Time\n1500\n" + numbers))

    def test_numbers_that_fit_both_units_pass_no_gate_until_one_is_given(self):
        for start in ("Frame Time\n", "Frame Time\n90\n", ""):
            text = start + "480\n520\n" * 100
            self.assertIn("doubtful-unit", codes(self.report("-", stdin=text)))
            self.frametail("report", "-", "--min", "avg_fps=1", stdin=text, status=4)
            self.frametail("report", "-", "--min", "avg_fps=1900", "--unit", "us", stdin=text)
            self.frametail("report", "-", "--min", "avg_fps=3", "--unit", "ms", stdin=text, status=1)

    def test_its_folder_stands_for_the_frames(self):
        self.write("CN/20260101-120000.FrameTime", ADRENALIN)
        self.write("CN/FPS.Latency.20260101-120000.CSV", self.POLLS)
        self.write("CN/Hardware.20260101-120000.CSV", "TIME STAMP,GPU UTIL\nN/A,97\n")
        self.assertEqual([average_fps(log) for log in self.json("report", "CN")["logs"]], [100])
        self.assertEqual([run["avg_fps"] for run in self.json("history", "CN")["runs"]], [100])
        self.assertEqual(self.watch("CN").until_frames(200)["format"], "Adrenalin")

    def test_its_polls_are_refused_by_their_name_or_their_header(self):
        named = self.write("FPS.Latency.20260101-120000.CSV", "FPS,FRAME TIME\n" + "100,10\n" * 200)
        for errors in (self.refusal("report", named), self.refusal("report", "-", stdin=self.POLLS)):
            self.assertRegex(errors, r"Adrenalin.*polls.*\.FrameTime")


class Rates(Case):
    def test_one_rate_a_frame_is_read_where_a_clock_bears_that_out(self):
        ends_s = itertools.accumulate(ms / 1000 for ms in FRAMES_MS)
        text = "".join(f"{i}, {1000 / ms:.4f}, {s:.6f}\n" for i, (ms, s) in enumerate(zip(FRAMES_MS, ends_s)))
        log = self.report("-", stdin="frame, fps, time\n" + text)
        self.assertEqual((frames_of(log), average_fps(log), codes(log)), (200, 100, []))

    def test_rates_beside_a_clock_that_stands_still_pass_no_live_gate(self):
        path = self.write("polls.csv", "date,fps\n" + "2026-01-01,60\n" * 200)
        errors = self.refusal("watch", path, "--from-start", "--duration", "0.2s", "--min", "avg_fps=1", "--json")
        self.assertIn("no clock shows that its rows are frames", errors)


class Compiles(Case):
    def test_presentmons_compile_is_the_cause_in_a_report_and_in_a_recording(self):
        smooth = "Game.exe,10,NA,0,0\ndwm.exe,10,NA,0,0\n" * 200
        text = "Application,MsBetweenPresents,MsBetweenSimulationStart,PSOCompileCount,MsPSOCompileTime\n"
        text += smooth + "Game.exe,90,NA,4,75\n" + smooth + "Game.exe,60,NA,1,2\n" + smooth
        self.frametail("watch", "-", "--json", "--record", "recorded.csv", stdin=text)
        self.frametail("export", self.write("log.csv", text), "exported.csv")
        for name in ("log.csv", "recorded.csv", "exported.csv"):
            causes = [hitch["cause"] for hitch in self.report(name, "--hitches")["hitches"]]
            self.assertEqual([cause and cause["kind"] for cause in causes], ["shader", None], name)
            self.assertRegex(causes[0]["evidence"], "pipelines created: 4.*75 ms")


class HiddenMangoapp(Case):
    def test_its_last_gpu_readings_give_no_verdict_and_no_chart(self):
        text = "fps,frametime,cpu_load,gpu_load,gpu_temp,gpu_core_clock,gpu_power\n" + "".join(
            f"{1000 / ms:.4f},{ms:.4f},{40 + i // 20 % 5},35,55,800,3\n" for i, ms in enumerate(lasting(20, 37))
        )
        log = self.report("-", "--html", "page.html", stdin=text)
        self.assertEqual((log["bottleneck"]["verdict"], list(log["sensors"])), ("unknown", ["cpu_load_pct"]))
        self.assertEqual([note["code"] for note in log["bottleneck"]["notes"]], ["stale-readings"])
        self.assertNotIn("GPU temp", (self.dir / "page.html").read_text())

    def test_a_gate_on_power_that_was_mostly_stale_says_so(self):
        for moving_rows, status in ((0, 4), (300, 4), (1200, 0)):
            text = "fps,frametime,cpu_load,gpu_load,gpu_temp,gpu_power\n" + "".join(
                f"40,25,{40 + i // 20 % 5},35,55,{30 + min(i, moving_rows) // 20 % 2}\n" for i in range(1600)
            )
            for limit in (("--max", "gpu_power_w=50"), ("--min", "frames_per_joule=1")):
                done = self.frametail("report", "-", "--json", *limit, stdin=text, status=status)
                self.assertEqual("stood still for most of the run" in done.stdout, status == 4)


class Memory(Case):
    def test_a_little_is_shown_in_mib(self):
        text = "fps,frametime,gpu_vram_used,ram_used\n" + "100,10,0.039,7.5\n" * 200
        self.assertRegex(self.frametail("report", "-", stdin=text).stdout, r"VRAM 40 MiB, RAM 7.5 GiB")


class CapFrameX(Case):
    def test_bare_infinities_and_no_break_spaces_change_nothing(self):
        text = (FIXTURES / "capframex.json").read_text("utf-8")
        expected = self.report("-", stdin=text)["sensors"]
        self.assertIn("gpu_temp_c", expected)
        changed = text.replace("GPU Core", "GPU\u00a0Core").replace("{", '{"x": [Infinity, -Infinity, NaN], ', 1)
        self.assertEqual(self.report("-", stdin=changed)["sensors"], expected)


class Rtss(Case):
    def test_its_benchmark_text_is_named_as_a_summary(self):
        text = "05-03-2026, 09:30:00 Quarry.exe benchmark completed, 900 frames rendered in 10.000 s\n"
        summary = self.write("Benchmark.txt", text + "    Average framerate  :   90.0 FPS\n")
        for options in ([], ["--unit", "fps"]):
            self.assertRegex(self.refusal("report", summary, *options), r"RTSS\) benchmark summary[^-]*$")
        self.assertEqual(len(self.json("report", summary, self.write("a.FrameTime", ADRENALIN))["logs"]), 1)
