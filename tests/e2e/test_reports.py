"""Reports and comparisons, as text and in every export."""

import csv
import io
import json
import re
import xml.etree.ElementTree
from html.parser import HTMLParser

from harness import FIXTURES, HEADER, Case, codes, jittery, rows

TYPED = "--a-fps 120 --a-sd 3 --a-runs 10 --b-fps 135 --b-sd 3.5 --b-runs 10".split()


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


class Reports(Case):
    def test_one_log_is_a_screenful_with_everything(self):
        self.write("log.csv", HEADER + rows([10] * 1500 + [80] + [10] * 1400 + [20] * 46))
        text = self.frametail("report", "log.csv", "--cap", "144").stdout
        for pattern in (
            r"\A98.2 FPS average, 1% low 50.0, GPU-bound\nGame.exe · PresentMon · presented frames · 30 s\n",
            r"presented +2,947 +98.2 +10.18 +50.0 +50.0 +80.0 +1\n",
            r"percentile \(above\) +average +time\n1% low +50.0 +45.5 +50.0\n",
            r"ms +10.00 +10.00 +10.00 +10.00 +20.00 +20.00\n",
            "Smoothness +some hitches; [^;]+;\\s+the\\s+1%\\s+low\\s+is\\s+51%",
            r"Worst +80 ms at 0:15.0 \(GPU\)",
            "Time below +30 FPS 0.3%, 60 FPS 3%, 144 FPS 100%",
            "Limit shares +GPU 100%",
            "FPS by time +█",
            "Distribution",
        ):
            self.assertRegex(text, pattern)
        self.assertLess(len(text.splitlines()), 40)

    def test_a_rare_stall_is_described_without_contradiction(self):
        said = " ".join(
            self.frametail("report", "-", stdin="16.667\n" * 900 + "700\n500\n" + "16.667\n" * 900).stdout.split()
        )
        for words in (
            "Smoothness hitching; ",
            "the 1% low is 100% of the average",
            "1.2 s in 2 frames at 0:15.0",
            "held at 60.0 FPS; the log has no GPU",
        ):
            self.assertIn(words, said)

    def test_text_fits_80_columns_and_has_no_colour(self):
        logs = [path for path in FIXTURES.iterdir() if path.is_file()] + [
            self.write("long " * 30 + ".csv", HEADER + rows([0.01, 3e6] * 600, "x" * 120))
        ]
        outputs = [self.frametail("report", log).stdout for log in logs] + [self.frametail("report", *logs).stdout]
        outputs += [
            self.frametail("compare", *logs[:5], "--vs", *logs[5:]).stdout,
            self.frametail("calc", "--table").stdout,
        ]
        for text in outputs:
            self.assertEqual([line for line in text.splitlines() if len(line) > 80 or "\x1b" in line], [])
        self.env["LC_ALL"] = "C"
        self.assertTrue(self.frametail("report", FIXTURES / "mangohud.csv").stdout.isascii())

    def test_one_bad_file_is_named_and_the_rest_are_reported(self):
        self.write("a.csv", "10\n" * 200)
        self.write("b.csv", "20\n" * 200)
        summary = FIXTURES / "refused/mangohud_summary.csv"
        done = self.frametail("report", "a.csv", "gone.csv", "b.csv", status=3)
        self.assertRegex(done.stdout, r"a.csv +0:02 +100.0 .*\nb.csv +0:04 +50.0")
        self.assertIn("gone.csv", done.stderr)
        self.assertIn("passed over", self.frametail("report", "a.csv", summary).stderr)
        self.frametail("report", summary, summary, status=3)

    def test_a_folder_stands_for_its_logs(self):
        for name, text in {
            "10.csv": "10\n",
            "9.csv": "20\n",
            "9_summary.csv": "x\n",
            "notes.txt": "Warm day.\n",
        }.items():
            self.write(f"logs/{name}", text)
        self.assertEqual([log["file"] for log in self.json("report", "logs")["logs"]], ["logs/9.csv", "logs/10.csv"])

    def test_a_failed_write_is_an_error(self):
        with open("/dev/full", "wb") as full:
            self.assertIn("cannot be written", self.refusal("report", FIXTURES / "plain.txt", stdout=full))
        self.assertIn("cannot be written", self.refusal("report", FIXTURES / "plain.txt", "--html", "/dev/full"))

    def test_csv_has_the_figures_and_leaves_unknown_empty(self):
        row = next(csv.DictReader(io.StringIO(self.frametail("report", "--csv", "-", stdin="10\n" * 200).stdout)))
        self.assertEqual(
            [row[key] for key in ("avg_fps", "low_1_time", "low_01_time", "bottleneck")], ["100", "100", "", "capped"]
        )

    def test_an_hours_page_is_small_whole_and_keeps_its_spike(self):
        self.write("log.csv", "".join(f"{ms:.3f}\n" for ms in jittery(1000, 7)) * 260 + "345\n" + "7\n" * 260000)
        self.frametail("report", "log.csv", "--html", "page.html")
        text = (self.dir / "page.html").read_text()
        charts = re.findall("(?s)<svg.*?</svg>", text)
        self.assertEqual(
            [xml.etree.ElementTree.fromstring(chart).tag for chart in charts], ["{http://www.w3.org/2000/svg}svg"] * 3
        )
        self.assertIn("345 ms", charts[0])
        self.assertLess(len(text), 100000)
        self.assertFalse(Page(text).attributes & {"src", "href"})
        self.assertIn("--force", self.refusal("report", "log.csv", "--html", "page.html"))
        self.assertIn("one of the logs", self.refusal("report", "log.csv", "--html", "log.csv", "--force"))

    def test_hostile_names_stay_plain_text_in_every_export(self):
        for name, in_csv, in_markdown in (
            ("<script>", "<script>", "&lt;script&gt;"),
            ("=1+1", "'=1+1", "=1+1"),
            ("a|b", "a|b", r"a\|b"),
        ):
            log = self.write(f"{name}.csv", HEADER + rows([10] * 200, name)).name
            for command in (["report", log], ["report", log, log], ["compare", log, "--vs", log, "--a-name", name]):
                with self.subTest(command):
                    self.assertIn(json.dumps(name), self.frametail(*command, "--json").stdout)
                    self.assertIn(in_csv, list(csv.reader(io.StringIO(self.frametail(*command, "--csv").stdout)))[1])
                    prose = re.sub("(?m)^    .*", "", self.frametail(*command, "--markdown").stdout)
                    self.assertIn(in_markdown, prose)
                    self.assertNotIn(name, prose.replace(in_markdown, ""))
                    page = Page(self.frametail(*command, "--html", "-").stdout)
                    self.assertIn(name, page.text)
                    self.assertNotIn("script", page.tags)


class Comparisons(Case):
    def side(self, folder, rates, seconds=61, extra=(), **row):
        for number, fps in enumerate(rates):
            frames = jittery(int(seconds * fps), 1, seed=fps)
            scale = 1000 / fps * len(frames) / sum(frames)
            self.write(
                f"{folder}/{number}.csv",
                HEADER + rows([ms * scale for ms in frames] + list(extra) * (number + 9), **row),
            )
        return folder

    def test_typed_figures_give_the_worked_values(self):
        self.assertEqual(
            self.frametail("compare", *TYPED).stdout.splitlines()[0], "B is 12.5% faster (95%: 9.9% to 15.1%)"
        )
        metric = self.json("compare", *TYPED)["metrics"]["avg_fps"]
        for key, value in {
            "difference": 15,
            "change_pct": 12.5,
            "frame_time_change_ms": -0.9259,
            "standard_error": 1.4577,
            "score": 10.2899,
        }.items():
            self.assertAlmostEqual(metric[key], value, 4)
        self.assertEqual(
            ([round(end, 3) for end in metric["interval"]], metric["verdict"]), ([11.932, 18.068], "better")
        )

    def test_logs_give_the_worked_values(self):
        arguments = ["compare", self.side("a", [118, 120, 122]), "--vs", self.side("b", [122.001, 124, 126])]
        text = self.frametail(*arguments).stdout
        for pattern in (
            r"\ACannot tell yet: about 5 runs a side would settle it; so far B is 3.3% faster\n",
            r"average +120.0 +124.0 +\+3.3% +-0.4..\+7.1% +1.63 +2.45 +0.070 +unclear",
            r"frame ms +8.33 +8.06 +-0.27",
            "0.1% low",
            "hitches/min",
            "A +·*●·+●·+●·",
            r"B: 2.csv .* 126.0",
            "GPU-bound 100%",
        ):
            self.assertRegex(text, pattern)
        result = self.json(*arguments)
        self.assertEqual(
            (list(result["metrics"]), result["warnings"]),
            (["avg_fps", "low_1", "low_01", "hitches_per_min", "hitch_ms_per_s"], []),
        )
        self.assertIsNone(result["metrics"]["hitches_per_min"]["change_pct"])
        self.assertEqual(Page(self.frametail(*arguments, "--html", "-").stdout).tags.count("circle"), 30)

    def test_a_faster_side_that_hitches_more_says_both(self):
        self.side("a", [100, 101, 102])
        self.side("b", [120, 121, 122], 58, extra=[8] * 40 + [40])
        self.assertRegex(
            self.json("compare", "a", "--vs", "b", "--b-name", "Patch")["headline"],
            r"\APatch is 1\d\.\d% faster .*, but its .*hitch rate and hitch time are worse",
        )
        self.frametail("compare", "a", "--vs", "b", "--fail-if-worse", "3%")
        self.frametail(
            "compare",
            "a",
            "--vs",
            "b",
            "--fail-if-worse",
            "3%",
            "--metric",
            "avg_fps",
            "--metric",
            "hitches_per_min",
            status=1,
        )

    def test_the_regression_gate_has_three_outcomes(self):
        for b_fps, b_sd, status in ((99, 0.5, 0), (94, 0.5, 1), (97.2, 0.5, 4), (94, 20, 4)):
            self.frametail(
                "compare",
                *f"--a-fps 100 --a-sd 0.5 --a-runs 5 --b-fps {b_fps} --b-sd {b_sd} --b-runs 5".split(),
                *("--fail-if-worse", "3%"),
                status=status,
            )

    def test_lowering_a_setting_gives_the_diagnosis(self):
        for b_fps, words in ((140, "the GPU was the limit."), (122, "the CPU or a frame cap")):
            self.assertIn(words, self.json("compare", *TYPED, "--b-fps", b_fps, "--changed", "resolution")["diagnosis"])
        self.side("a", [100, 101, 102], extra=[10] * 40 + [40])
        self.side("b", [100.1, 101.1, 102.1])
        self.assertIn("memory pressure", self.json("compare", "a", "--vs", "b", "--changed", "textures")["diagnosis"])

    def test_unfair_comparisons_are_warned_of(self):
        self.side("a", [211, 212, 231], 10, busy=0.3)
        self.side("b", [215, 216], 20, name="Other.exe", busy=0.3)
        self.assertEqual(
            set(codes(self.json("compare", "a", "a/0.csv", "--vs", "b", "--cap", "144"))),
            {
                "few-runs",
                "short-runs",
                "outlier",
                "duplicate-run",
                "not-comparable",
                "different-process",
                "different-duration",
                "not-gpu-bound",
                "above-cap",
            },
        )
        mixed = self.json(
            "compare",
            FIXTURES / "mangohud-sampled.csv",
            FIXTURES / "mangohud-sampled.csv",
            "--vs",
            FIXTURES / "presentmon-generated.csv",
            "--vs",
            FIXTURES / "frameview.csv",
        )
        self.assertLessEqual(
            {
                "different-basis",
                "different-sampling",
                "different-frame-generation",
                "different-context",
                "no-spread",
                "sampled",
            },
            set(codes(mixed)),
        )

    def test_each_run_of_a_capture_is_a_run_and_options_apply_to_all(self):
        runs = [{"CaptureData": {"MsBetweenPresents": [500] * 2 + [ms] * 300}} for ms in (10, 12.5, 20)]
        self.write("a.json", json.dumps({"Info": {"ProcessName": "Game.exe"}, "Runs": runs}))
        self.write("b.csv", "1000\n" + "5\n" * 300)
        metric = self.json("compare", "a.json", "--vs", "b.csv", "--skip", "1")["metrics"]["avg_fps"]
        self.assertEqual(
            (metric["a"]["values"], metric["b"]["values"], metric["interval"], metric["verdict"]),
            ([100, 80, 50], [200], None, "unclear"),
        )

    def test_mistakes_name_the_option(self):
        for arguments, named in (
            (["a.csv", "b.csv"], "--vs"),
            (TYPED[:-2], "--b-runs"),
            (TYPED + ["--a-fps", "0"], "--a-fps"),
            (TYPED + ["--a-sd", "-1"], "--a-sd"),
            (TYPED + ["--a-runs", "2.5"], "--a-runs"),
            (TYPED + ["--fail-if-worse", "0.03"], "ambiguous"),
            (TYPED + ["--metric", "low_1"], "--fail-if-worse"),
        ):
            self.assertIn(named, self.refusal("compare", *arguments, status=2))
        self.assertIn("gone.csv", self.refusal("compare", FIXTURES / "plain.txt", "--vs", "gone.csv"))
