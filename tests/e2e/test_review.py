"""compare with many configurations and games, the metrics from readings, and the bar chart."""

import csv
import io
import math
import re
import statistics
from xml.etree import ElementTree

from harness import HEADER, Case, codes, jittery, recording, rows

T_95 = {1: 12.706205, 2: 4.302653, 3: 3.182446}
MS = {
    "Quarry": {"Native 4k": 20, "Up Fast": 10, "Up Fine": 14},
    "Tundra": {"Native 4k": 8, "Up Fast": 4.4, "Up Fine": 6},
    "Delta": {"Native 4k": 30, "Up Fast": 14, "Up Fine": 20},
    "Ridge": {"Native 4k": 12, "Up Fast": 12},
}
LAYOUT = ("review", "--layout", "{game}/runs/{config}/{config}")


def average(frames_ms):
    return 1000 * len(frames_ms) / sum(frames_ms)


def with_readings(frames_ms, **readings):
    return (
        "#frametail-recording,1\n"
        + ",".join(["presented_ms", *readings])
        + "\n"
        + "".join(",".join(map(str, [ms, *readings.values()])) + "\n" for ms in frames_ms)
    )


def by_name(result):
    return {each["name"]: each["metrics"] for each in result["configurations"]}


class Games(Case):
    def setUp(self):
        super().setUp()
        self.fps = {}
        for seed, (game, config) in enumerate((game, config) for game in MS for config in MS[game]):
            frames_ms = jittery(round(5000 / MS[game][config]), MS[game][config], seed)
            self.fps[game, config] = average(frames_ms)
            self.write(
                f"review/{game}/runs/{config.replace(' ', '/')}/log.csv", HEADER + rows(frames_ms, game + ".exe")
            )
        self.write("review/Quarry/old/log.csv", "10\n" * 200)

    def test_the_overall_figures_match_a_calculation_from_the_ratios(self):
        result = self.json("compare", *LAYOUT, "--baseline", "Native 4k")
        for config in ("Up Fast", "Up Fine"):
            shared = [game for game in MS if config in MS[game]]
            ratios = [math.log(self.fps[game, config] / self.fps[game, "Native 4k"]) for game in shared]
            margin = T_95[len(shared) - 1] * statistics.stdev(ratios) / math.sqrt(len(shared))
            found = by_name(result)[config]["avg_fps"]
            self.assertAlmostEqual(
                found["mean"], statistics.geometric_mean(self.fps[game, config] for game in shared), 2
            )
            for value, change in zip([found["change_pct"], *found["interval_pct"]], (0, -margin, margin)):
                self.assertAlmostEqual(value, 100 * math.expm1(statistics.mean(ratios) + change), 2)
            self.assertGreaterEqual(found["p"], found["uncorrected_p"])
        self.assertEqual([each["games"] for each in result["configurations"]], [4, 4, 3])
        self.assertEqual(
            {game["name"]: len(game["configurations"]) for game in result["games"]},
            {game: len(MS[game]) for game in MS},
        )

    def test_the_text_ranks_them_and_names_what_is_left_out(self):
        text = self.frametail("compare", *LAYOUT).stdout
        self.assertLessEqual(max(map(len, text.splitlines())), 80)
        self.assertRegex(
            " ".join(text.split()),
            r"^Up Fast, the fastest, was 6\d\.\d% faster than Native 4k over 4 games .*"
            r"By average: Up Fast .*, Up Fine \(\+4\d\.\d% in 3 of 4 games\), Native 4k \(the baseline\)",
        )
        for words in ("No run of a game 1 Up Fine in Ridge", "1 log is left out for not matching --layout"):
            self.assertIn(words, " ".join(text.split()))
        self.assertRegex(text, r"\nTundra\nConfig.*\nUp Fast +█+ .*\nUp Fine .*\nNative 4k .* base\n")

    def test_games_are_told_apart_by_process_and_never_pooled(self):
        sides = [
            [f"review/{game}/runs/{config}" for game in ("Quarry", "Tundra", "Delta")]
            for config in ("Native", "Up/Fine")
        ]
        result = self.json("compare", *sides[0], "--vs", *sides[1])
        self.assertEqual([game["name"] for game in result["games"]], ["Quarry.exe", "Tundra.exe", "Delta.exe"])
        self.assertEqual(
            (result["metrics"]["avg_fps"]["verdict"], result["metrics"]["avg_fps"]["df"], result["sides"]["b"]["name"]),
            ("better", 2, "B"),
        )

    def test_a_game_that_is_left_out_stands_in_the_way_of_a_pass_and_not_of_a_failure(self):
        self.assertIn(
            "a game was left out [Up Fine against Native 4k]",
            " ".join(
                self.frametail(
                    "compare", *LAYOUT, "--fail-if-worse", "3%", "--baseline", "Native 4k", status=4
                ).stdout.split()
            ),
        )
        self.frametail("compare", *LAYOUT, "--fail-if-worse", "3%", "--baseline", "up fast", status=1)

    def test_csv_has_a_row_for_each_game_configuration_and_metric(self):
        table = {
            (row["game"], row["configuration"], row["metric"]): row
            for row in csv.DictReader(io.StringIO(self.frametail("compare", *LAYOUT, "--csv").stdout))
        }
        self.assertAlmostEqual(float(table["Ridge", "Up Fast", "avg_fps"]["mean"]), self.fps["Ridge", "Up Fast"], 2)
        self.assertEqual(
            (table["", "Native 4k", "low_1"]["baseline"], table["", "Native 4k", "low_1"]["change_pct"]), ("true", "")
        )

    def test_mistakes_are_named(self):
        self.assertIn(
            'there are "Native 4k", "Up Fast"',
            " ".join(self.refusal("compare", *LAYOUT, "--baseline", "x", status=2).split()),
        )
        self.assertIn("no log lies in a folder that matches", self.refusal("compare", "review", "--layout", "{config}"))
        self.assertIn("is no field", self.refusal("compare", "review", "--layout", "{gpu}/{config}", status=2))
        self.assertIn("one of --vs, --by", self.refusal("compare", "review", "--layout", "{game}", status=2))
        self.assertIn("no log has the note preset", self.refusal("compare", "review", "--by", "preset"))


class TwoSidesInSeveralGames(Case):
    """Every output has each game, and what two sides of one game would get."""

    NEW_MS = {"Delta": 12.5, "Quarry": 5, "Tundra": 20}
    COMPARE = ("compare", "all", "--layout", "{game}/{config}", "--baseline", "old")

    def setUp(self):
        super().setUp()
        for seed, (game, run) in enumerate((game, run) for game in self.NEW_MS for run in range(3)):
            self.write(f"all/{game}/old/{run}.csv", HEADER + rows(jittery(500, 10, seed)))
            self.write(
                f"all/{game}/new/{run}.csv",
                HEADER + rows(jittery(round(5000 / self.NEW_MS[game]), self.NEW_MS[game], seed + 9)),
            )

    def test_csv_has_each_games_rows_and_names_the_game_in_a_column(self):
        self.write("all/Ridge/new/0.csv", HEADER + rows([8] * 500))
        table = csv.DictReader(io.StringIO(self.frametail(*self.COMPARE, "--csv").stdout))
        self.assertEqual((table.fieldnames[0], table.fieldnames[18:]), ("metric", ["verdict", "game", "section"]))
        found = {(row["game"], row["metric"]): row for row in table}
        self.assertEqual(list(found)[0], ("", "avg_fps"))
        for game, ms in self.NEW_MS.items():
            self.assertAlmostEqual(float(found[game, "avg_fps"]["change_pct"]), 1000 / ms - 100, delta=2)
        self.assertEqual([found["Ridge", "low_1"][column] for column in ("a_mean", "b_mean")], ["", "125"])

    def test_every_output_has_the_games_and_the_diagnosis(self):
        for form in ([], ["--json"], ["--markdown"], ["--html", "-"]):
            text = " ".join(self.frametail(*self.COMPARE, "--changed", "resolution", *form).stdout.split())
            self.assertIn("Lowering the resolution changed the average by -", text, form)
            self.assertRegex(text, r"new was \d\.\d% slower than old over 3 games")
            self.assertRegex(text, r"Delta.*\b(79|80)\.\d.*Quarry.*\b(199|200)\.\d.*Tundra.*\b(49|50)\.\d")

    def test_a_chart_says_which_mean_it_takes_over_the_games(self):
        page = self.frametail(*self.COMPARE, "--html", "-").stdout
        self.assertEqual(
            re.findall(r'"title">(\w+).*\n.*>([\w ]+) of 3 games', page),
            [("Frames", "Geometric mean"), ("Hitches", "Mean"), ("Hitch", "Mean")],
        )

    def test_a_finding_names_every_game_that_is_worse(self):
        self.frametail(*self.COMPARE, "--fail-if-worse", "5%", "--junit", "out.xml", status=1)
        self.assertRegex(
            ElementTree.parse(self.dir / "out.xml").find(".//failure").get("message"),
            r"; in Delta alone -(19|20)\.\d% [^;]*; in Tundra alone -(49|50)\.\d% [^;]*$",
        )

    def test_a_finding_counts_the_worse_games_that_it_has_no_room_for(self):
        for game, side in ((game, side) for game in range(5) for side in ("old", "new")):
            self.write(f"all/A{game}/{side}/0.csv", HEADER + rows([10 if side == "old" else 12] * 400))
        self.assertRegex(
            " ".join(self.frametail(*self.COMPARE, "--fail-if-worse", "5%", status=1).stdout.split()),
            r"\); in Delta alone .*; in Tundra alone .*; in A2 alone [^;]*; and in 2 more \[new against old\]$",
        )


class Configurations(Case):
    def side(self, name, ms, runs=3, **readings):
        for run in range(runs):
            self.write(f"{name}/deep/{run}.csv", with_readings(jittery(1200, ms, f"{ms}{run}"), **readings))
        return name

    def test_repeated_vs_names_them_after_their_folders(self):
        sides = [self.side("low", 8), "--vs", self.side("high", 10), "--vs", self.side("ultra", 12)]
        (self.dir / "low/loop").symlink_to(self.dir / "low")
        result = self.json("compare", *sides, "--name", "Low")
        self.assertEqual(
            [
                (
                    each["name"],
                    each["baseline"],
                    each["metrics"]["avg_fps"]["runs"],
                    each["metrics"]["avg_fps"]["verdict"],
                )
                for each in result["configurations"]
            ],
            [("Low", True, 3, None), ("high", False, 3, "worse"), ("ultra", False, 3, "worse")],
        )
        self.assertNotIn("sides", result)
        self.assertRegex(self.frametail("compare", *sides).stdout, r"\nConfiguration +avg FPS")
        self.assertIn("for two configurations", self.refusal("compare", *sides, "--b-name", "High", status=2))
        self.assertNotIn("Lowering", self.frametail("compare", *sides, "--changed", "textures").stdout)
        self.assertRegex(result["headline"], r"^high, the best of the others, is (19|20)\.\d% slower than Low")

    def test_both_of_two_long_sides_are_charted(self):
        for number in range(40):
            preset = "High" if number < 20 else "Low"
            log = with_readings(jittery(300, 10, number)) + f"#note,preset,{preset},*\n"
            self.write(f"runs/{preset}/{number:02}.csv", log)
        for sides in (["runs", "--by", "preset"], ["runs/High", "--vs", "runs/Low"]):
            self.assertIn("show 16 of the runs", self.frametail("compare", *sides, "--html", "-").stdout)

    def test_a_program_that_is_read_last_is_charted_when_it_is_picked(self):
        for side, number in ((side, number) for side in "ab" for number in range(30)):
            program = "First.exe" if number < 20 else "Last.exe"
            self.write(f"{side}/{number:02}.csv", recording(jittery(300, 10, number + ord(side) * 50), program))
        page = self.frametail("compare", "a", "--vs", "b", "--only", "Last*", "--html", "-").stdout
        self.assertIn("show 16 of the runs", page)

    def test_a_note_groups_runs(self):
        for number, preset in enumerate(["High", "Low", "High", "Low", None]):
            self.write(
                f"runs/{number}.csv",
                with_readings(jittery(500, 10 if preset == "High" else 8, number))
                + (f"#note,preset,{preset},*\n" if preset else ""),
            )
        result = self.json("compare", "runs", "--by", "preset")
        self.assertEqual(
            {name: metrics["avg_fps"]["runs"] for name, metrics in by_name(result).items()}, {"High": 2, "Low": 2}
        )
        self.assertIn("unmatched-logs", codes(result))
        self.assertNotIn("different-context", codes(result))

    def test_an_aborted_run_is_set_aside_and_named(self):
        self.write("a/deep/stopped.csv", with_readings([16] * 20))
        result = self.json("compare", self.side("a", 10), "--vs", self.side("b", 10.2))
        self.assertAlmostEqual(result["metrics"]["avg_fps"]["change_pct"], -2, delta=0.4)
        self.assertIn("A: a/deep/stopped.csv was set aside", result["warnings"][0]["message"])
        self.frametail("compare", "a", "--vs", "b", "--fail-if-worse", "10%", status=4)

    def test_one_run_each_leads_with_what_was_measured_and_shows_latency(self):
        result = self.json(
            "compare",
            self.side("a", 10, 1, pc_latency_ms=39, gpu_power_w=200),
            "--vs",
            self.side("b", 8, 1, pc_latency_ms=87, gpu_power_w=200),
            "--percentile",
            "95",
        )
        self.assertRegex(
            result["headline"],
            r"^B was 2\d\.\d% faster in one run each; PC latency rose from 39 to 87 ms\. One run cannot",
        )
        self.assertAlmostEqual(result["metrics"]["frames_per_joule"]["b"]["mean"], 125 / 200, 2)
        self.assertAlmostEqual(
            result["metrics"]["p95_ms"]["a"]["mean"],
            statistics.quantiles(jittery(1200, 10, "100"), n=20, method="inclusive")[-1],
            2,
        )
        self.assertEqual(result["latency_kind"], "pc_latency_ms")
        self.assertEqual(
            [key for key, metric in result["metrics"].items() if metric["frame_time_change_ms"] is not None],
            ["avg_fps", "low_1", "low_01"],
        )

    def test_two_sides_get_one_bar_chart_of_each_metric_with_a_dot_for_each_run(self):
        sides = [self.side("a", 10, pc_latency_ms=39), "--vs", self.side("b", 8, 2, pc_latency_ms=30)]
        page = self.frametail("compare", *sides, "--html", "-").stdout
        charts = re.findall(r'(?s)class="title">(.*?)[,(](.*?)</svg>', page)
        self.assertEqual(
            [(title.strip(), body.count('<circle class="run"')) for title, body in charts],
            [("Frames per second", 15), ("Hitches a minute", 5), ("Hitch time", 5), ("Mean PC latency", 5)],
        )

    def test_different_kinds_of_latency_are_never_compared(self):
        sides = [self.side("a", 10, pc_latency_ms=39), "--vs", self.side("b", 8, display_latency_ms=12)]
        result = self.json("compare", *sides)
        self.assertEqual(
            (result["metrics"]["latency_ms"]["b"]["mean"], "different-latency" in codes(result)), (None, True)
        )
        self.assertIn(
            "different kinds of latency",
            " ".join(
                self.frametail(
                    "compare", *sides, "--fail-if-worse", "5%", "--metric", "latency_ms", status=4
                ).stdout.split()
            ),
        )

    def test_new_metrics_can_be_required(self):
        log = self.write("run.csv", with_readings(jittery(1200, 10), input_latency_ms=30, gpu_power_w=100))
        for option, requirement, status in (
            ("--max", "latency_ms=31", 0),
            ("--max", "latency_ms=29ms", 1),
            ("--max", "gpu_power_w=99W", 1),
            ("--max", "cpu_power_w=99", 4),
            ("--min", "frames_per_joule=0.9", 0),
            ("--max", "p95_ms=10", 1),
            ("--max", "p99.5_ms=20", 0),
            ("--max", "p99.99_ms=20", 4),
            ("--max", "p100_ms=20", 2),
        ):
            self.frametail("report", log, option, requirement, status=status)
        self.frametail(
            "compare",
            self.side("a", 10),
            "--vs",
            self.side("b", 12),
            "--fail-if-worse",
            "5%",
            "--metric",
            "p99_ms",
            status=1,
        )

    def test_thirty_hostile_names_are_all_in_the_chart_whole_and_as_text(self):
        names = [f'<script>&"{number} ]]> ' + "long " * 20 + "名" for number in range(30)]
        for number, name in enumerate(names):
            self.side(f"tree/{name}", 5 + number / 3, 1)
        self.frametail("compare", "tree", "--layout", "{config}/*", "--svg", "bars.svg", "--html", "out.html")
        texts = [
            "".join(each.itertext())
            for each in ElementTree.parse(self.dir / "bars.svg").iter("{http://www.w3.org/2000/svg}text")
        ]
        self.assertEqual(
            [text for text in texts if text and text.startswith("<")], [names[0] + " (baseline)", *names[1:]]
        )
        self.assertNotIn("<script", (self.dir / "out.html").read_text())
        self.assertIn("exists", self.refusal("compare", "tree", "--layout", "{config}/*", "--svg", "bars.svg"))


class RegressionGate(Case):
    def tree(self, runs, last_game_ms):
        for game, run in ((game, run) for game in range(6) for run in range(runs)):
            self.write(f"all/g{game}/old/{run}.csv", HEADER + rows(jittery(500, 10, 10 * game + run)))
            self.write(
                f"all/g{game}/new/{run}.csv", HEADER + rows(jittery(500, last_game_ms if game == 5 else 7, run + 9))
            )
        return ["compare", "all", "--layout", "{game}/{config}", "--fail-if-worse", "5%"]

    def said(self, *arguments, status):
        return " ".join(self.frametail(*arguments, status=status).stdout.split())

    def test_gains_in_other_games_do_not_hide_a_loss(self):
        for runs, status in ((1, 4), (3, 1)):
            self.assertRegex(
                self.said(*self.tree(runs, 12.5), "--baseline", "old", status=status),
                r"measured \+\d\d.*; in g5 alone -(19|20)\.\d% .*\[new against old\]",
            )
        self.assertNotIn("alone", self.said(*self.tree(3, 10), "--baseline", "old", status=0))

    def test_a_baseline_that_was_not_chosen_is_named(self):
        self.assertIn("new is the baseline only because", self.said(*self.tree(3, 7)[:-2], status=0))
        self.assertNotIn("assumed-baseline", codes(self.json(*self.tree(3, 7), "--baseline", "old")))

    def test_a_change_and_its_interval_have_one_unit(self):
        self.tree(3, 15)
        self.assertRegex(
            self.said(
                "compare", "all/g5/old", "--vs", "all/g5/new", "--fail-if-worse", "5%", "--metric", "p99_ms", status=1
            ),
            r"measured \+[45]\d\.\d% \(95%: \+[45]\d\.\d to \+[45]\d\.\d%\)",
        )


class WholeLogs(Case):
    """A comparison takes the game's run from each log, and its gate looks at the other programs too."""

    def gate(self, make_log, *options, status):
        for run in range(3):
            self.write(f"a/{run}.csv", HEADER + rows(jittery(3000, 10, run)))
            self.write(f"b/{run}.csv", HEADER + make_log(run + 3))
        return " ".join(
            self.frametail("compare", "a", "--vs", "b", "--fail-if-worse", "3%", *options, status=status).stdout.split()
        )

    def test_another_program_does_not_pass_for_the_game(self):
        def beside(seed):
            return "".join(rows([ms]) + rows([ms / 5] * 5, "Companion.exe", 8) for ms in jittery(900, 33, seed))

        self.assertIn("could be the game", self.gate(beside, status=4))
        self.gate(beside, "--process", "Game", status=1)
        self.assertIn("not games", self.gate(lambda seed: rows(jittery(4000, 7, seed), "dwm.exe"), status=4))

    def test_a_second_swap_chain_is_compared_too(self):
        def two_chains(later_ms):
            return lambda seed: rows(jittery(1000, 10, seed)) + rows(
                jittery(20_000 // later_ms, later_ms, seed)
            ).replace("0x10", "0x20")

        self.assertIn("B is 53.", self.gate(two_chains(50), status=1))
        self.gate(two_chains(10), status=0)

    def test_no_output_takes_the_place_of_a_log_or_of_another_output(self):
        self.gate(lambda seed: rows(jittery(3000, 10, seed)), status=0)
        self.assertIn(
            "is a log", self.refusal("report", "a", "--min", "avg_fps=1", "--junit", "a/1.csv", "--force", status=2)
        )
        self.assertIn(
            "same file",
            self.refusal("compare", "a", "--vs", "b", "--html", "out", "--svg", "a/../out", "--force", status=2),
        )
