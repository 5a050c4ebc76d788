"""frametail trend: builds, their order, their steps, and the gate on the newest."""

import csv
import io
import os
import random
import shutil
from xml.etree import ElementTree

from harness import FIXTURES, Case, codes, lasting, recording, words

GATE = ("--fail-if-worse", "3%")


def noisy(count, seed=5):
    chance = random.Random(seed)
    return [chance.gauss(1, 0.005) for _ in range(count)]


def scenes(fps, seed):
    parts = [(name, lasting(4, rate, f"{name}{seed}")) for name, rate in fps.items()]
    return "Application,MsBetweenPresents,scene\n" + "".join(
        f"Game.exe,{ms},{name}\n" for name, part in parts for ms in part
    )


class TrendCase(Case):
    def build(self, name, fps=100, process="Game.exe", seconds=4, **notes):
        return self.write(f"nightly/{name}", recording(lasting(seconds, fps, name), process, notes))

    def history(self, count=12, pattern="{}.csv", **options):
        for number, factor in enumerate(noisy(count), 1):
            self.build(pattern.format(number), 100 * factor, **options)

    def said(self, *options, status=0):
        return words(self.frametail("trend", "nightly", *options, status=status).stdout)

    def order(self, *options):
        return [build["name"] for build in self.json("trend", "nightly", *options)["builds"]]


class Steps(TrendCase):
    def setUp(self):
        super().setUp()
        for number, factor in enumerate(noisy(30), 1):
            fps = 100 * factor * (0.95 if number >= 17 else 1) * (0.85 if number == 8 else 1)
            self.build(f"{number}/run.csv", fps, Driver=550 if number < 17 else 555, Commit=f"c{number}", CPU="Ryzen")

    def test_it_opens_with_the_step_and_the_notes_that_changed_there(self):
        text = self.frametail("trend", "nightly").stdout
        self.assertRegex(
            words(text),
            r"^Average fell [45]\.\d% at build 17; Driver changed from 550 to 555 there; "
            r"Commit changed from c16 to c17 there Average FPS",
        )
        self.assertLessEqual(max(map(len, text.splitlines())), 80)
        axis, names = next(pair for pair in zip(text.splitlines(), text.splitlines()[1:]) if "╰" in pair[0])
        self.assertEqual(names[axis.index("┴") :].split()[0], "17")
        self.assertRegex(text, r"as on a bad night: 8 \(-1[45]\.\d%\)\.")
        self.env["LANG"] = "C"
        self.assertTrue(self.frametail("trend", "nightly").stdout.isascii())

    def test_json_and_csv_have_the_builds_and_the_changes(self):
        result = self.json("trend", "nightly")
        self.assertEqual([build["name"] for build in result["builds"]], [str(number) for number in range(1, 31)])
        self.assertEqual([build["name"] for build in result["builds"] if build["outlier"]], ["8"])
        self.assertEqual(
            (result["builds"][0]["runs"], result["builds"][0]["notes"]["Driver"], result["gate"]), (1, "550", None)
        )
        self.assertAlmostEqual(
            result["builds"][0]["metrics"]["avg_fps"], self.report("nightly/1")["metrics"]["avg_fps"], 6
        )
        change = result["changes"][0]
        self.assertEqual(
            [change[key] for key in ("build", "metric", "verdict", "notes")],
            ["17", "avg_fps", "worse", {"Driver": ["550", "555"], "Commit": ["c16", "c17"]}],
        )
        self.assertAlmostEqual(change["change_pct"], -5, delta=0.7)
        self.assertAlmostEqual(result["noise_pct"]["avg_fps"], 0.6, delta=0.3)
        table = list(csv.DictReader(io.StringIO(self.frametail("trend", "nightly", "--csv").stdout)))
        self.assertEqual([row["build"] for row in table if "avg_fps" in row["steps"]], ["17"])
        self.assertAlmostEqual(float(table[-1]["level_fps"]), change["after"], 5)

    def test_markdown_html_svg_and_junit_have_it_too(self):
        options = [
            "--markdown",
            "--html",
            "t.html",
            "--svg",
            "t.svg",
            "--junit",
            "t.xml",
            "--charts",
            "nightly/charts",
            *GATE,
        ]
        self.assertRegex(
            self.said(*options, "--title", "Forest", status=1),
            r"^fail: .*since build 17.*\*\*Average fell .*\| average \| 17 \|",
        )
        self.assertRegex((self.dir / "t.html").read_text(), r"<h1>Average fell")
        chart = ElementTree.parse(self.dir / "t.svg")
        texts = [each.text for each in chart.iter("{http://www.w3.org/2000/svg}text")]
        self.assertEqual(texts[:4], ["Forest", "Average FPS, by build", "Game.exe", "Test system: Ryzen · driver 555"])
        self.assertEqual(len(chart.findall(".//{*}circle/{*}title") + chart.findall(".//{*}path/{*}title")), 30)
        self.assertEqual((self.dir / "t.svg").read_text(), (self.dir / "nightly/charts/avg-fps.svg").read_text())
        self.assertEqual(
            ElementTree.parse(self.dir / "t.xml").find(".//testcase").get("name"), "avg_fps at most 3% worse"
        )
        self.said(*options, "--force", "--accept", "17")

    def test_a_note_that_changed_a_build_away_is_named_as_near(self):
        self.build("17/run.csv", 95, Driver=550, Commit="c17", CPU="Ryzen")
        self.assertIn("Driver changed from 550 to 555 nearby, at build 18", self.said())


class Builds(TrendCase):
    def test_dates_order_builds_and_names_do_without_them(self):
        for name, day in (("c3", 1), ("a10", 3), ("a9", 2)):
            self.build(f"{name}/run.csv", Date=f"2026-03-0{day}T03:00:00Z")
        self.assertEqual(self.order(), ["c3", "a9", "a10"])
        self.build("b/Game_2026-03-05_03-00-00.csv")
        self.assertEqual(self.order(), ["c3", "a9", "a10", "b"])
        self.build("b2/run.csv")
        self.assertEqual(self.order(), ["a9", "a10", "b", "b2", "c3"])
        self.assertEqual(codes(self.json("trend", "nightly")), ["unordered-builds"])

    def test_a_note_names_the_build_of_logs_at_any_depth(self):
        for name, build, fps in (("x.csv", "10", 90), ("deep/y.csv", "9", 50), ("deep/er/z.csv", "10", 110)):
            self.build(name, fps, build=build)
        builds = self.json("trend", "nightly", "--by", "build")["builds"]
        self.assertEqual(
            [(each["name"], each["runs"], round(each["metrics"]["avg_fps"])) for each in builds],
            [("9", 1, 50), ("10", 2, 100)],
        )
        self.assertIn("no log has the note commit", self.refusal("trend", "nightly", "--by", "commit"))

    def test_each_game_is_a_series_by_its_program_or_its_folder(self):
        for number, factor in enumerate(noisy(14), 1):
            self.build(f"{number}/forest/1.csv", 100 * factor * (0.9 if number > 8 else 1))
            self.build(f"{number}/city/1.csv", 50 * factor)
            self.build(f"{number}/at-{number}/1.csv", 70 * factor, "Other.exe")
        result = self.json("trend", "nightly")
        self.assertEqual([each["game"] for each in result["series"]], ["Other.exe", "Game.exe city", "Game.exe forest"])
        self.assertEqual({(each["game"], each["build"]) for each in result["changes"]}, {("Game.exe forest", "9")})
        self.assertRegex(result["headline"], "^Game.exe forest: average fell")

    def test_a_program_that_is_named_after_its_build_is_one_game(self):
        for number in range(8):
            self.build(f"{number}.csv", process=f"game-{number}.exe")
            self.build(f"{number}b.csv", process=f"other_{number}f.exe")
        self.assertEqual([each["game"] for each in self.json("trend", "nightly")["series"]], ["game", "other"])

    def test_different_tests_of_one_program_are_never_averaged(self):
        for layout, by, rates, games in (
            ("{build}/{test}.csv", [], {"low": 100, "high": 101}, ["high", "low"]),
            ("{build}/{test}.csv", [], {"scene1": 40, "scene2": 100}, ["scene1", "scene2"]),
            ("{build}/{test}.csv", [], {"run1": 100, "run2": 101}, ["Game.exe"]),
            ("{build}/2026-03-0{build}/{test}/run.csv", [], {"menu": 300, "play": 60}, ["menu", "play"]),
            ("{test}/month-{month}/{build}.csv", ["--by", "build"], {"rigA": 100, "rigB": 101}, ["rigA", "rigB"]),
        ):
            shutil.rmtree(self.dir / "nightly", ignore_errors=True)
            for build, (test, fps) in ((build, item) for build in range(1, 7) for item in rates.items()):
                self.build(layout.format(build=build, test=test, month=build // 4), fps, build=build)
            self.assertEqual([each["game"] for each in self.json("trend", "nightly", *by)["series"]], games)

    def test_a_date_in_a_builds_name_orders_it_and_a_renamed_launch_keeps_its_name(self):
        for name in ("f3a_2026-03-01/run.csv", "07c_2026-03-02_03-00-00/run.csv", "b2e_2026-03-03.csv"):
            self.build(name)
        self.assertEqual([name[:3] for name in self.order()], ["f3a", "07c", "b2e"])
        shutil.copytree(next((FIXTURES / "stored-1.1.0").rglob(".journal")).parent, self.dir / "launches/1.10")
        self.assertEqual(self.json("trend", "launches")["builds"][0]["name"], "1.10")

    def test_mistakes_are_named(self):
        self.history(2, "{}/run.csv")
        self.assertIn("Too few builds", self.said())
        self.assertIn("name the folder that holds them", self.refusal("trend", "nightly/1", "nightly/2"))
        self.assertIn('the newest is "2"', self.refusal("trend", "nightly", "--accept", "3", status=2))
        self.assertIn("matches no name", self.refusal("trend", "nightly", "--exclude", "x", status=2))
        self.assertIn("no such file", self.refusal("trend", "nightlies"))
        self.assertIn("no build has a log", self.refusal("trend", "home", *GATE, "--junit", "t.xml"))
        self.assertIn("<error", (self.dir / "t.xml").read_text())
        self.refusal("trend", status=2)


class Gate(TrendCase):
    def test_the_newest_build_is_held_against_the_level_before_it(self):
        self.history(6)
        self.assertIn("the history is too short: 5 builds come before it", self.said(*GATE, status=4))
        self.build("7.csv")
        self.assertRegex(self.said(*GATE), r"pass: avg_fps at most 3% worse, measured .* \[build 7\]$")
        self.build("7.csv", 92)
        self.assertRegex(self.said(*GATE, status=1), r"The newest, build 7, is [78]\.\d% slower.* fail: avg_fps")
        self.said(*GATE, "--metric", "low_1", status=1)
        self.assertIn("needs 1,000 frames", self.said(*GATE, "--metric", "low_01", status=4))

    def test_an_intended_slowdown_is_accepted(self):
        self.history()
        for name, fps, status, accepted_status in (("13", 80, 1, 0), ("14", 80, 1, 0), ("15", 72, 1, 1)):
            self.build(f"{name}.csv", fps)
            self.said(*GATE, status=status)
            self.assertIn("at build 13, which is accepted", self.said(*GATE, "--accept", "13", status=accepted_status))

    def test_a_newest_build_that_is_not_whole_never_passes(self):
        self.history(pattern="{}/run.csv")
        whole = recording(lasting(4, 100))
        for content, reason in (
            (None, "the folder has no logs"),
            ("", "13/run.csv"),
            ("no log\n", "13/run.csv"),
            (whole.replace("presented_ms\n", "presented_ms\n#open\n"), "run.csv is not whole"),
            (recording(lasting(1, 100)), "where 4.0 s is usual"),
            (recording(lasting(3, 100)), "differs from the builds before it in length"),
            (recording(lasting(4, 100), "Other.exe"), "history is too short"),
        ):
            (self.dir / "nightly/13").mkdir(exist_ok=True)
            if content is not None:
                self.write("nightly/13/run.csv", content)
            self.assertIn(reason, self.said(*GATE, status=4).partition("inconclusive:")[2])

    def test_an_old_failure_and_files_of_other_kinds_stand_in_no_ones_way(self):
        self.history()
        self.write("nightly/3.csv", "")
        self.write("nightly/notes.txt", "The rig was moved.\n")
        (self.dir / "nightly/latest.csv").symlink_to("12.csv")
        self.write("nightly/charts/avg-fps.svg", "<svg/>")
        self.write("nightly/trend.json", self.frametail("trend", "nightly", "--json").stdout)
        result = self.json("trend", "nightly", *GATE)
        self.assertEqual(
            (result["gate"], codes(result), result["builds"][2]["metrics"]["avg_fps"]),
            ("pass", ["unreadable-run"], None),
        )

    def test_a_failed_build_without_a_date_is_placed_by_when_it_was_written(self):
        for number, factor in enumerate(noisy(9), 1):
            self.build(f"{99 - number}.csv", 100 * factor, Date=f"2026-03-0{number}T03:00:00Z", build=number)
        failed = self.write("nightly/1.csv", "")
        for options in ([], ["--by", "build"]):
            os.utime(failed, (2e9, 2e9))
            self.said(*GATE, *options, status=4)
            os.utime(failed, (1e9, 1e9))
            self.said(*GATE, *options)

    def test_names_that_give_no_order_give_no_pass(self):
        hashes = [f"{random.Random(number).getrandbits(28):07x}" for number in range(12)]
        for number, (name, factor) in enumerate(zip(hashes, noisy(12))):
            os.utime(self.build(f"{name}/run.csv", 100 * factor), (1e9, 1e9 + 3600 * number))
        self.assertIn("not known which build is the newest", self.said(*GATE, status=4))
        for apart_s, status in ((0.01, 4), (3600, 0)):
            for number, name in enumerate(self.order()):
                os.utime(self.dir / f"nightly/{name}/run.csv", (1e9, 1e9 + apart_s * number))
            self.said(*GATE, status=status)

    def test_a_failed_log_of_any_ending_and_an_empty_folder_under_by_are_seen(self):
        for number, factor in enumerate(noisy(12), 1):
            os.utime(self.build(f"build-{number}.txt", 100 * factor, build=number), (1e9, 1e9))
        self.said(*GATE, "--by", "build")
        (self.dir / "nightly/13").mkdir()
        self.assertIn("the folder has no logs", self.said(*GATE, "--by", "build", status=4))
        (self.dir / "nightly/13").rmdir()
        self.write("nightly/build-13.txt", "Segmentation fault\n")
        self.assertIn("[build-13]", self.said(*GATE, status=4))

    def test_a_file_that_is_a_log_in_no_build_is_passed_over(self):
        self.history(pattern="{}/run.csv")
        for number in range(1, 13):
            self.write(f"nightly/{number}/memory.csv", "asset,kind\nrock,mesh\n")
        self.assertEqual(self.frametail("trend", "nightly", *GATE).stderr.count("passed over"), 1)

    def test_runs_that_stay_short_never_pass_until_they_are_accepted(self):
        self.history(8)
        for number in range(9, 16):
            self.build(f"{number}.csv", seconds=1.5)
        self.assertIn("where 4.0 s is usual", self.said(*GATE, status=4))
        self.said(*GATE, "--accept", "9")

    def test_accepting_a_build_without_a_run_passes_no_other(self):
        self.history()
        self.write("nightly/13.csv", "")
        self.build("14.csv", 50)
        self.said(*GATE, "--accept", "13", status=4)

    def test_a_note_that_changed_with_the_newest_build_is_named_and_another_machine_is_no_pass(self):
        self.history(GPU="RTX 3060", CPU="Ryzen 5", Driver=550)
        self.build("13.csv", GPU="RTX 3060", CPU="Ryzen 5", Driver=555)
        self.assertIn("Driver changed from 550 to 555 with the newest build, 13", self.said(*GATE))
        self.build("13.csv", CPU="Ryzen 9")
        self.assertIn("before it in the GPU or the CPU", self.said(*GATE, status=4))
        self.build("13.csv", GPU="RTX 4090")
        self.assertIn("GPU changed from RTX 3060 to RTX 4090 with the newest build, 13", self.said(*GATE, status=4))
        self.said(*GATE, "--accept", "13")

    def test_an_old_build_that_is_recorded_again_passes_no_slow_new_one(self):
        for number, factor in enumerate([*noisy(11), 0.9], 1):
            self.build(f"{number}.csv", 100 * factor, Date=f"2026-03-{number:02} 02:00")
        self.build("5.csv", Date="2026-03-12 03:00")
        self.assertIn("5 was recorded after 12", self.said(*GATE, status=4))
        self.said(*GATE, "--exclude", "5", status=1)

    def test_a_lower_resolution_is_no_pass(self):
        self.history(13, "{}/run1.csv", Resolution="1920x1080")
        self.build("13/run2.csv", 105, Resolution="1280x720")
        self.assertIn("differs from the builds before it in resolution", self.said(*GATE, status=4))

    def test_a_game_that_is_missing_stops_a_pass_until_it_is_excluded(self):
        self.history(13, "{}/a.csv")
        self.history(10, "{}/b.csv", process="Other.exe")
        self.assertIn(
            "the build lacks this game; --exclude retires one [Other.exe, build 13]", self.said(*GATE, status=4)
        )
        self.said("--min", "avg_fps=1", status=4)
        self.said(*GATE, "--exclude", "Other*")
        self.assertIn("no run of a game that is kept", self.said(*GATE, "--only", "Other*", status=4))
        self.write("nightly/13/b.csv", "")
        self.said(*GATE, "--only", "Game*")

    def test_where_each_log_is_a_build_each_game_has_its_own_newest(self):
        self.history(pattern="{}-a.csv")
        self.history(pattern="{}-b.csv", process="Other.exe")
        self.said(*GATE)
        self.build("12-a.csv", 90)
        self.assertRegex(self.said(*GATE, status=1), r"fail: [^[]*\[Game.exe, build 12-a\]")
        self.build("13-b.csv", process="Other.exe")
        self.assertIn("the other games have run since", self.said(*GATE, status=4))

    def test_limits_hold_for_each_run_of_the_newest_build_alone(self):
        self.write("nightly/1/a.csv", recording([10] * 200 + [900] + [10] * 200))
        self.build("2/a.csv")
        self.said("--max", "max_ms=100")
        self.write("nightly/2/b.csv", recording([10] * 200 + [900] + [10] * 200))
        found = self.json("trend", "nightly", "--max", "max_ms=100", status=1)["requirements"][0]
        self.assertEqual(
            [found[key] for key in ("build", "file", "runs", "failed_runs")], ["2", "nightly/2/b.csv", 2, 1]
        )

    def test_a_section_is_a_series_and_is_gated_when_asked(self):
        for number, factor in enumerate(noisy(13), 1):
            moved = 15 * (number == 13)
            self.write(
                f"nightly/{number}.csv", scenes({"forest": 100 * factor - moved, "city": 100 * factor + moved}, number)
            )
        self.assertEqual(
            [each["section"] for each in self.json("trend", "nightly")["series"]], [None, "forest", "city"]
        )
        self.assertRegex(self.said(*GATE), r"would fail with --each-section: .*\[section forest, build 13\]")
        self.said(*GATE, "--each-section", status=1)
        self.said(*GATE, "--each-section", "--exclude", "forest")
        self.said(*GATE, "--only", "forest", status=1)

    def test_time_that_is_set_aside_does_not_hide_a_loss(self):
        for number, factor in enumerate(noisy(13), 1):
            play = [lasting(10, 100 * factor, f"{number}{half}") for half in "ab"]
            middle = [100] * 60 if number == 13 else lasting(6, 100 * factor, number)
            self.write(f"nightly/{number}.csv", recording(play[0] + middle + play[1]))
        self.assertRegex(self.said(*GATE, status=1), r"pass: .* fail: .*\[every frame, build 13\]")
