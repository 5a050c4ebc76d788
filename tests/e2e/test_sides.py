"""Which logs make up the sides of a comparison, and when a gate accepts them."""

import json
import os
import shutil

from harness import FIXTURES, HEADER, Case, codes, jittery, rows

GATE = ("--fail-if-worse", "3%")
LAUNCH = FIXTURES / "stored-1.1.0/vkcube_2026-12-31_07-07-52.run"


class Sides(Case):
    def side(self, folder, ms=10, seconds=5, program="Game.exe", bursts=False, **notes):
        for run in range(3):
            frames_ms = jittery(round(1000 * seconds / ms), ms, f"{folder}{run}")
            if bursts:
                frames_ms = [part for ms in frames_ms for part in (0.98 * ms, 0.02 * ms)]
            self.write(
                f"{folder}/{run}.csv",
                "#frametail-recording,1\nprocess,presented_ms\n"
                + "".join(f"#note,{key},{value},*\n" for key, value in notes.items())
                + "".join(f"{program},{ms:.4f}\n" for ms in frames_ms),
            )
        return folder

    def gate(self, *arguments, status):
        return " ".join(self.frametail("compare", *arguments, *GATE, status=status).stdout.split())


class Likeness(Sides):
    def test_runs_that_end_before_the_heavy_part_do_not_pass(self):
        for run in range(3):
            self.write(f"a/{run}.csv", HEADER + rows(jittery(500, 10, run) + [25] * 40))
        sides = ("a", "--vs", self.side("b", 10.5))
        self.assertRegex(self.gate(*sides, status=4), r"inconclusive: .*6\.0 s and 540 frames \(A\) against 5\.0 s")
        self.assertIn("not-comparable", codes(self.json("compare", *sides)))
        self.gate(*sides, "--until", "4.9s", status=1)
        self.gate(self.side("timed-demo", 10), "--vs", self.side("faster", 8, 4), status=0)

    def test_a_difference_neither_passes_nor_fails_unless_it_is_what_is_compared(self):
        self.side("a", Resolution="1920x1080")
        for changed, words, side in (
            ("program", "Game.exe (A) against Other.exe (B)", {"program": "Other.exe"}),
            ("resolution", "1920x1080 (A) against 1280x720 (B)", {"Resolution": "1280x720"}),
            ("frame-generation", "0 of 3 runs (A) against 3 of 3 (B)", {"bursts": True}),
        ):
            for ms, status in ((8, 0), (30, 1)):
                self.assertIn(words, self.gate("a", "--vs", self.side("b", ms, **side), status=4).split("measured")[1])
                self.gate("a", "--vs", "b", "--changed", changed, "--changed", "textures", status=status)

    def test_by_allows_the_trait_that_it_names(self):
        self.side("all/a", Resolution="1080p", Frame_Gen="off")
        self.side("all/b", 8, bursts=True, Resolution="1080p", Frame_Gen="on")
        self.gate("all", "--by", "Frame_Gen", "--baseline", "off", status=0)
        self.side("all/b", 8, bursts=True, Resolution="720p", Frame_Gen="on")
        self.assertIn("720p", self.gate("all", "--by", "Frame_Gen", "--baseline", "off", status=4))
        self.gate("all", "--by", "resolution", "--baseline", "1080p", "--changed", "frame-generation", status=0)

    def test_the_runs_of_one_side_must_be_alike_whatever_is_compared(self):
        self.side("a", Resolution="1080p")
        sides = ("a", "--vs", self.side("b", 8, Resolution="720p"), self.side("c", 8, Resolution="480p"))
        self.assertIn("720p (B) against 480p (B)", self.gate(*sides, "--changed", "resolution", status=4))

    def test_the_same_run_is_no_evidence(self):
        shutil.copytree(self.dir / self.side("a"), self.dir / "copy")
        for run in range(3):
            self.write(f"even/{run}.csv", f"{10 + run / 100}\n" * 500)
        os.symlink("even", self.dir / "link")
        for a, b in (("a", "copy"), ("even", "link")):
            self.assertIn(f"{a}/0.csv (A) and {b}/0.csv (B)", self.gate(a, "--vs", b, status=4))
        self.assertIn("given twice [", self.gate("a", "copy", "--vs", self.side("b", 8), "--name", "a", status=4))
        self.gate("a", "copy", "--vs", self.side("b", 12), status=1)

    def test_it_holds_in_each_game_and_for_each_configuration(self):
        for game, config in ((game, config) for game in ("One", "Two", "Six") for config in ("old", "new", "next")):
            self.side(f"all/{game}/{config}", 10 if config == "old" else 8)
        review = ("all", "--layout", "{game}/{config}", "--baseline", "old")
        self.gate(*review, status=0)
        self.side("all/Two/next", 8, program="Other.exe")
        self.assertRegex(self.gate(*review, status=4), r"pass: .* inconclusive: .*another program was set aside \[next")
        self.assertIn("other-program", codes(self.json("compare", *review, *GATE, status=4)))
        self.gate(*review, "--changed", "program", status=0)


class Baseline(Sides):
    def test_a_gate_does_not_guess(self):
        self.side("all/before", build="old")
        self.side("all/after", 12, build="new")
        self.assertIn("assumed-baseline", codes(self.json("compare", "all", "--layout", "{config}")))
        self.write("all/after/unread.csv", "no log\n")
        self.assertIn('"after", "before"', self.refusal("compare", "all", "--layout", "{config}", *GATE, status=2))
        for key in ("build", "Configuration"):
            self.assertIn(f"a value of the note {key}", self.refusal("compare", "all", "--by", key, *GATE, status=2))


class Folders(Sides):
    def files(self, *arguments):
        done = self.frametail("report", "--json", *arguments)
        return [log["file"] for log in json.loads(done.stdout)["logs"]], done.stderr

    def test_a_folder_with_logs_stands_for_those_alone(self):
        sides = (self.side("before"), "--vs", self.side("after", 11.4))
        self.side("before/old/deeper", 30)
        self.write("before/pictures/notes.txt", "no log\n")
        done = self.frametail("compare", *sides, *GATE, status=1)
        self.assertEqual(done.stderr, "frametail: passed over before/old: before holds logs itself\n")
        self.assertEqual(self.files("before"), ([f"before/{run}.csv" for run in range(3)], done.stderr))

    def test_logs_and_launches_count_together(self):
        shutil.copytree(LAUNCH, self.dir / "both" / LAUNCH.name)
        self.side("both/old")
        self.assertEqual(self.files("both")[0], [f"both/{LAUNCH.name}"])
        self.side("both")
        self.assertEqual(len(self.files("both")[0]), 4)

    def test_only_a_folder_without_logs_is_searched_deeper(self):
        self.side("all/one")
        self.side("all/two/deep")
        self.side("all/two/deep/old")
        self.write("all/table.csv", self.frametail("report", "all/one", "--csv").stdout)
        self.write("all/result.json", self.frametail("compare", "all/one", "--vs", "all/two", "--json").stdout)
        for refused in (FIXTURES / "refused").glob("*summary*"):
            shutil.copy(refused, self.dir / "all/two")
        found, said = self.files("all")
        self.assertEqual({os.path.dirname(file) for file in found}, {"all/one", "all/two/deep"})
        self.assertIn("passed over all/result.json", said)

    def test_logs_that_went_wrong_are_not_replaced_by_older_ones(self):
        self.side("after/old")
        for text in ("", HEADER):
            self.write("after/0.csv", text)
            self.assertIn("after/0.csv", self.refusal("compare", self.side("before"), "--vs", "after", *GATE))

    def test_a_layout_decides_the_depth(self):
        self.side("all/before")
        self.side("all/before/old", 30)
        self.side("all/after", 11.4)
        self.side("all", 5)
        done = self.frametail("compare", "all", "--layout", "{config}", "--baseline", "before", *GATE, status=1)
        self.assertIn("passed over all/before/old", done.stderr)

    def test_a_matching_folder_whose_logs_lie_deeper_stands_in_the_way_of_a_pass(self):
        self.side("all/runs/before")
        self.side("all/runs/after", 8)
        self.side("all/other/next/day1", 30)
        review = ("all", "--layout", "runs/{config}", "--baseline", "before")
        self.gate(*review, status=0)
        self.side("all/runs/next/day1", 30)
        self.assertIn("lie deeper, as all/runs/next/day1/0.csv", self.gate(*review, status=4))

    def test_a_link_to_a_log_that_is_gone_is_not_overlooked(self):
        os.symlink("gone.csv", self.dir / self.side("after") / "3.csv")
        self.assertIn("after/3.csv: missing", self.refusal("compare", self.side("before"), "--vs", "after", *GATE))
