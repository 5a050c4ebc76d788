"""Any engine's log: --column, --unit and --cumulative, names that state a unit, and Unreal."""

import itertools
import json
import re
import subprocess

from harness import FIXTURES, FRAMETAIL, Case, codes, frames_of, free_port, jittery, words

FRAMES_MS = [8, 12, 9, 11] * 50
PER_MS = {"s": 1e-3, "ms": 1, "us": 1e3, "ns": 1e6}


def lines(numbers, head=""):
    return head + "".join(f"{number:.6f}\n" for number in numbers)


def table(head, numbers):
    return head + "\n" + "".join(f"{i},{number:.6f}\n" for i, number in enumerate(numbers))


def frames_in(unit):
    return [ms * PER_MS[unit] for ms in FRAMES_MS]


def clock_in(unit, start_ms=0):
    return [ms * PER_MS[unit] for ms in itertools.accumulate([start_ms, *FRAMES_MS])]


class Columns(Case):
    def assert_right(self, log):
        self.assertEqual((frames_of(log), log["skipped_rows"]), (200, 0))
        self.assertAlmostEqual(log["series"]["presented"]["avg_fps"], 100, 2)
        self.assertNotIn("doubtful-unit", codes(log))

    def test_each_unit_of_intervals_and_of_clocks(self):
        for unit in PER_MS:
            with self.subTest(unit):
                self.assert_right(self.report("-", "--unit", unit, stdin=lines(frames_in(unit))))
                for start_ms in (0, 1.7e12):
                    self.assert_right(
                        self.report(
                            "-", "--unit", unit, "--cumulative", stdin=lines(clock_in(unit, start_ms), "timestamp\n")
                        )
                    )
        self.assert_right(self.report("-", "--unit", "fps", stdin=lines((1000 / ms for ms in FRAMES_MS), "FPS\n")))

    def test_doubtful_numbers_warn_and_pass_no_gate(self):
        for option, text in [
            ("--unit s", lines(frames_in("s"))),
            ("--unit us", lines(frames_in("us"))),
            ("--cumulative", lines(clock_in("s", 50))),
            ("--cumulative", lines(clock_in("ms", 50))),
            ("--cumulative", table("frame,ms", clock_in("ms", 50))),
        ]:
            with self.subTest(option):
                warnings = {warning["code"]: warning["message"] for warning in self.report("-", stdin=text)["warnings"]}
                self.assertIn(option, warnings["doubtful-unit"])
                gate = json.loads(self.gated_report(text))["logs"][0]["gate"]
                self.assertEqual(gate["result"], "inconclusive")

    def gated_report(self, text):
        with open(self.dir / "out.json", "w", encoding="utf-8") as out:
            self.assertNotEqual(
                self.spawn(
                    FRAMETAIL,
                    "report",
                    "--json",
                    "--min",
                    "avg_fps=0.0001",
                    self.write("log.txt", text),
                    stdout=out,
                    stderr=subprocess.DEVNULL,
                ).wait(),
                0,
            )
        return (self.dir / "out.json").read_text()

    def test_numbers_that_cannot_be_milliseconds_are_refused_with_the_option(self):
        for option, numbers in [
            ("--unit", frames_in("ns")),
            ("--unit ns", [n / 5 for n in frames_in("ns")]),
            ("--cumulative", clock_in("s", 1.7e12)),
            ("--cumulative", clock_in("us", 3000)),
        ]:
            self.assertIn(option, self.refusal("report", "-", stdin=lines(numbers)))

    def test_a_stated_unit_is_not_doubted(self):
        fast = jittery(300, 0.1)
        self.assertIn("doubtful-unit", codes(self.report("-", stdin=lines(fast))))
        for log in (
            self.report(self.write("frametime_(ms)", lines(fast))),
            self.report("-", "--unit", "ms", stdin=lines(fast)),
            self.report("-", stdin=lines(fast, "frametime_ms\n")),
            self.report("-", stdin=lines(fast).replace("\n", " ms\n")),
        ):
            self.assertNotIn("doubtful-unit", codes(log))

    def test_names_that_state_a_frame_time_and_its_unit(self):
        for name, unit in {
            "ms": "ms",
            "frame_time_us": "us",
            "Frametime [s]": "s",
            "delta_ms": "ms",
            "frameTimeNs": "ns",
            "Frame time (µs)": "us",
            "DeltaSeconds": "s",
            "ms/frame": "ms",
            "FRAMETIMEMS": "ms",
        }.items():
            with self.subTest(name):
                self.assert_right(self.report("-", stdin=table("frame," + name, frames_in(unit))))

    def test_other_names_are_refused_and_listed(self):
        for name in ("frametimes", "frames", "delta", "gpu_ms", "seconds", "frametime"):
            self.assertIn(f'"n", "{name}"', self.refusal("report", "-", stdin=table("A title\nn," + name, FRAMES_MS)))
        self.assertIn('"n", "value"', self.refusal("report", "-", stdin="n,value\n1,16\n2,17\n3,16\n"))
        self.assertRegex(self.refusal("report", "-", "--column", "x", stdin=table("n,dt", FRAMES_MS)), '"x".*"n", "dt"')

    def test_rates_are_refused(self):
        for name in ("FPS", "Framerate", "frames/s", "Frames per second", "current_fps", "Hz"):
            for text in (lines([60] * 20, name + "\n"), table("second," + name, [60] * 20)):
                self.assertIn("list of rates", self.refusal("report", "-", stdin=text))
        self.assertIn("list of rates", self.refusal("report", "-", stdin=lines([60] * 20, "# fps\n")))
        self.assert_right(self.report("-", stdin=lines(FRAMES_MS, "Second run, capped at 120 FPS\n")))
        self.assertIn("--unit fps", self.refusal("report", "-", "--column", "fps", stdin=table("n,fps", [60] * 20)))

    def test_options_that_do_not_fit_the_log_are_refused(self):
        for name in ("presentmon-2.csv", "recording-v1.csv", "capframex.json", "unreal.csv"):
            for options in (["--unit", "s"], ["--cumulative"]):
                self.assertIn("--unit", self.refusal("report", FIXTURES / name, *options))
        self.assertIn("leave out --cumulative", self.refusal("report", "-", "--cumulative", stdin=lines(FRAMES_MS)))
        self.assertIn("ambiguous", self.refusal("report", "-", "--unit", "us", stdin="16,667\n" * 9))
        self.refusal("report", "-", "--cumulative", "--unit", "fps", status=2)

    def test_a_damaged_reading_makes_no_hitch(self):
        log = self.report("-", "--cumulative", "--unit", "ms", stdin="0\n10\nx\n30\n40\n50\n60\n")
        self.assertEqual((frames_of(log), log["series"]["presented"]["max_ms"], log["skipped_rows"]), (4, 10, 2))

    def test_every_command_and_transport_takes_the_options(self):
        text = 'My engine\n"n";"Zeit"\n' + "".join(
            f'{i};"{s:.4f}"\n'.replace(".", ",") for i, s in enumerate(clock_in("s"))
        )
        path, options = self.write("logs/a.txt", text), ["--column", "zeit", "--unit", "s", "--cumulative"]
        self.assert_right(self.report(path.parent, *options))
        self.assertAlmostEqual(
            self.json("compare", path, "--vs", path, *options)["metrics"]["avg_fps"]["a"]["mean"], 100, 2
        )
        self.assertAlmostEqual(self.json("estimate", "--from", path, *options)["midpoint"], 100, 2)
        self.assert_right(self.report("-", stdin=self.frametail("send", "-", "-", *options, stdin=text).stdout))
        self.assert_right(self.report("-", stdin=self.frametail("send", path, "-", "--speed", "100", *options).stdout))
        self.assert_right(
            json.loads(self.frametail("replay", path, "--json", "--speed", "100", *options).stdout.splitlines()[-1])
        )
        for source in (path, path.parent):
            self.assert_right(self.watch(source, *options).until_frames(200))
        port = free_port()
        watcher = self.watch(f"udp://127.0.0.1:{port}", *options)
        self.udp_socket().sendto(text.partition("\n")[2].encode(), ("127.0.0.1", port))
        self.assert_right(watcher.until_frames(200))


class Unreal(Case):
    def test_late_columns_threads_and_metadata(self):
        log = self.report(FIXTURES / "unreal.csv")
        self.assertEqual((log["format"], frames_of(log), log["skipped_rows"]), ("Unreal", 200, 0))
        self.assertAlmostEqual(log["series"]["presented"]["avg_fps"], 50, 1)
        self.assertEqual(log["bottleneck"]["verdict"], "cpu")
        self.assertAlmostEqual(log["sensors"]["gpu_busy_ms"]["mean"], 6.25)
        self.assertAlmostEqual(log["sensors"]["cpu_busy_ms"]["mean"], 19.8, 1)
        self.assertEqual((log["notes"]["CPU"], log["notes"]["Platform"]), ("Sample CPU", "Linux"))

    def test_compare_calls_a_measured_limit_certain(self):
        log = FIXTURES / "unreal.csv"
        self.assertIn("FPS; CPU-bound 100%", self.frametail("compare", log, "--vs", log).stdout)

    def test_a_recording_keeps_the_measured_limit_with_or_without_its_flag(self):
        log = FIXTURES / "unreal.csv"
        self.frametail("watch", "-", "--json", "--record", "new.csv", stdin=log.read_text())
        recorded = (self.dir / "new.csv").read_text()
        self.assertEqual(recorded.count(",W,"), 200)
        expected = self.report("-", stdin=log.read_text())["bottleneck"]
        for text in (recorded.replace(",Unreal,", ",Other,"), recorded.replace(",W,", ",,")):
            self.assertEqual(self.report(self.write("edited.csv", text))["bottleneck"], expected)
        neither = self.write("edited.csv", recorded.replace(",Unreal,", ",Other,").replace(",W,", ",,"))
        self.assertNotEqual(self.report(neither)["bottleneck"], expected)

    def test_a_capture_is_followed_as_it_is_written(self):
        rows = (FIXTURES / "unreal.csv").read_text().splitlines(keepends=True)
        watcher = self.watch(self.write("live.csv", "".join(rows[:51])))
        watcher.until_frames(50)
        self.append("live.csv", "".join(rows[51:]))
        log = watcher.until(lambda line: "Platform" in line["notes"])
        self.assertEqual((frames_of(log), log["skipped_rows"]), (200, 0))


class Numbered(Case):
    assert_right = Columns.assert_right

    def test_a_column_is_given_by_its_number(self):
        bare = table("", FRAMES_MS).lstrip()
        for text in (
            bare,
            "Second try\n" + bare,
            bare.replace(",", ";").replace(".", ","),
            bare.replace(",", "\t").replace("\n", "\tx, y\n"),
            table("n,my_time_us", frames_in("us")),
        ):
            self.assert_right(self.report("-", "--column", "2", stdin=text))
        clock = table("", clock_in("s")).lstrip()
        self.assert_right(self.report("-", "--column", "2", "--unit", "s", "--cumulative", stdin=clock))
        self.assert_right(self.report("-", "--column", "1", stdin=table("0,1", FRAMES_MS)))
        self.assertEqual(self.report("-", "--column", "2", stdin="0,NA\n" + bare + "7,NA\n")["skipped_rows"], 2)
        self.assertIn("count its columns from 1 and give --column", self.refusal("report", "-", stdin=bare))
        self.assertNotIn("--column", self.refusal("report", FIXTURES / "refused/afterburner.hml"))
        for number in ("0", "3", "99999999999999999999"):
            self.assertIn("counted from 1", self.refusal("report", "-", "--column", number, stdin="5,16.5\n" * 9))


class Advice(Case):
    def test_no_option_is_advised_that_was_given(self):
        logs = [
            table("n,value", FRAMES_MS),
            table("n,current_fps", FRAMES_MS),
            table("n,frametime", FRAMES_MS),
            table("", FRAMES_MS),
            lines(clock_in("ms", 5000)),
            lines(clock_in("s", 1.7e12)),
            lines(n * 1e12 for n in clock_in("s")),
        ]
        for options in ("--unit ms", "--unit fps", "--cumulative", "--unit s --cumulative", "--column 2 --unit s"):
            for text in logs:
                path = self.write("log.txt", text)
                output = self.spawn(
                    FRAMETAIL,
                    "report",
                    path,
                    "--min",
                    "avg_fps=1",
                    *options.split(),
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                ).communicate()[0]
                for option in re.findall("--[a-z]+", options):
                    self.assertNotRegex(words(output.decode()), f"(give|with|and|or) {option}", (options, text[:30]))

    def test_nor_one_that_chooses_the_frames(self):
        unended = "#frametail-layer,1\npresent_ns,swap_chain,thread,gpu_ns\n"
        unended += "".join(f"{row * 10_000_000},1,7,\n" for row in range(300))
        blend = "scene,frametime_ms\n" + "a,5\n" * 2000 + "b,20\n" * 500
        bursts = "MsBetweenPresents,MsBetweenDisplayChange\n" + "19.8,10\n0.2,10\n" * 200
        for text, status, advice, options in (
            (unended, 4, "--until judges", ["--until", "1:00"]),
            (blend, 0, "--section picks", ["--section", "all"]),
            (bursts, 0, "--frames displayed", ["--frames", "displayed"]),
        ):
            for given in ([], options):
                output = self.frametail("report", "-", "--min", "avg_fps=1", *given, stdin=text, status=status).stdout
                self.assertEqual(advice in words(output), not given, output)
