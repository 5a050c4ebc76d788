"""A ranking with missing cells, generated and dropped frames and misfiled runs; and compare's limits."""

from xml.etree import ElementTree

from harness import Case, codes, lasting, recording, words

FPS = {"Native": 40, "DLSS": 80, "FSR": 70, "DLSS FG": 120}
GAMES = {"Quarry": 1, "Tundra": 2, "Delta": 0.5}


class Ranking(Case):
    COMPARE = ("compare", "review", "--layout", "{game}/{config}", "--baseline", "Native")

    def setUp(self):
        super().setUp()
        for game, config in ((game, config) for game in GAMES for config in FPS):
            self.cell(game, config, lasting(8, FPS[config] * GAMES[game], game + config))

    def cell(self, game, config, frames_ms, name="1.csv", process=None, **columns):
        return self.write(f"review/{game}/{config}/{name}", recording(frames_ms, process or game + ".exe", **columns))

    def remove(self, game, config):
        (self.dir / "review" / game / config / "1.csv").unlink()

    def text(self, *options, status=0):
        return self.frametail(*self.COMPARE, *options, status=status).stdout

    def test_each_configuration_is_ranked_on_the_games_that_it_shares_with_the_baseline(self):
        for game, config in (("Quarry", "FSR"), ("Tundra", "DLSS"), ("Delta", "DLSS FG")):
            self.remove(game, config)
        result = self.json(*self.COMPARE)
        self.assertEqual(result["ranking"], ["DLSS FG", "DLSS", "FSR", "Native"])
        for each in result["configurations"]:
            self.assertEqual(each["games"], 3 if each["baseline"] else 2)
            self.assertAlmostEqual(
                each["metrics"]["avg_fps"]["change_pct"] or 0, FPS[each["name"]] / 0.4 - 100, delta=2
            )
        self.assertRegex(self.text(), r"\nConfiguration +games +avg FPS.*\nDLSS FG \D*2 .*\nDLSS \D*2 ")

    def test_a_lead_that_comes_only_from_a_missing_game_is_named_and_makes_no_headline(self):
        self.remove("Delta", "FSR")
        self.cell("Delta", "DLSS", lasting(8, 20))
        text = words(self.text("--exclude", "*FG"))
        self.assertRegex(text, r"^DLSS, the fastest, .*By average: FSR ")
        self.assertRegex(text, r"FSR ranks above DLSS only because their games differ: .* DLSS is 1[345]\.\d% faster")

    def test_declared_generation_is_ranked_apart_and_no_other_is(self):
        for game in GAMES:
            self.cell(game, "FSR", [27, 1] * 290)
        self.assertEqual(self.json(*self.COMPARE)["ranking"], ["DLSS FG", "DLSS", "Native", "FSR"])
        result = self.json(*self.COMPARE, "--generated", "* fg")
        self.assertEqual(result["ranking"], ["DLSS", "FSR", "Native", "DLSS FG"])
        self.assertEqual([each["name"] for each in result["configurations"] if each["generated"]], ["DLSS FG"])
        self.assertIn("DLSS, the fastest without frame generation, is", result["headline"])
        self.assertRegex(self.text("--generated", "*FG"), r"\nNative .*\nWith frame generation:\nDLSS FG \(g\) ")
        self.assertIn('there are "DLSS"', self.refusal(*self.COMPARE, "--generated", "XeSS*", status=2))

    def test_one_suspected_run_marks_no_configuration(self):
        self.cell("Quarry", "Native", [48, 2] * 160)
        self.assertNotRegex(self.text(), r"\(g\)|Only Native")
        self.assertIn("uneven-presents", codes(self.json(*self.COMPARE)))

    def test_declared_generation_stops_a_gate_unless_it_is_what_is_compared(self):
        gate = ["--only", "DLSS FG", "--generated", "*FG", "--fail-if-worse", "3%"]
        self.assertIn("only one side seems to use frame generation", words(self.text(*gate, status=4)))
        self.text(*gate, "--changed", "frame-generation")

    def test_dropped_frames_stand_beside_the_average_and_a_new_order_is_named(self):
        for game in GAMES:
            for config, fps in FPS.items():
                frames_ms = lasting(8, fps * GAMES[game], game + config)
                lost = [int(config == "DLSS FG" and row % 2) for row in range(len(frames_ms))]
                rows = "".join(f"{game}.exe,{ms},{flag}\n" for ms, flag in zip(frames_ms, lost))
                self.write(f"review/{game}/{config}/1.csv", "Application,MsBetweenPresents,Dropped\n" + rows)
        result, text = self.json(*self.COMPARE), self.text()
        self.assertEqual(codes(result).count("dropped-frames"), 3)
        self.assertRegex(result["headline"], r"\(50% dropped, (59|60)\.\d FPS displayed\)")
        self.assertRegex(text, r"avg FPS +displayed.*\nDLSS FG \D*1[12]\d\.\d +(59|60)\.\d ")
        self.assertIn("changes the order: it is number 1 of 4 by its average, and number 3 by what", words(text))

    def test_a_run_of_another_program_is_set_aside_and_comes_first(self):
        self.cell("Quarry", "FSR", lasting(8, 300), "2.csv", "Tundra.exe")
        self.cell("Delta", "DLSS", lasting(8, 300), process="Benchmark.exe")
        result, text = self.json(*self.COMPARE), self.text()
        fsr, dlss = (
            next(each for each in result["configurations"] if each["name"] == name) for name in ("FSR", "DLSS")
        )
        self.assertAlmostEqual(fsr["metrics"]["avg_fps"]["change_pct"], 75, delta=2)
        self.assertEqual((dlss["games"], codes(result).count("other-program")), (2, 2))
        self.assertRegex(text, r"\nProblem +cases +where\nRun of another program set aside +2 ")
        self.assertIn(
            "Quarry/FSR/2.csv was set aside: it is a run of Tundra.exe, where Quarry.exe is usual", words(text)
        )
        self.assertIn(
            "another program was set aside", words(self.text("--only", "FSR", "--min", "avg_fps=1", status=4))
        )

    def test_misfiled_runs_never_outvote_the_right_ones(self):
        def set_aside():
            result = self.json(*self.COMPARE, "--only", "FSR")
            self.assertAlmostEqual(result["configurations"][0]["metrics"]["avg_fps"]["change_pct"], 75, delta=2)
            return [each["message"].split()[0] for each in result["warnings"] if each["code"] == "other-program"]

        strays = [f"review/Quarry/FSR/{number}.csv" for number in (2, 3, 4)]
        for count in (2, 3):
            for path in strays[:count]:
                self.write(path, recording(lasting(8, 300, path), "Tundra.exe"))
            self.assertEqual(set_aside(), strays[:count])
        self.remove("Quarry", "FSR")
        self.assertEqual(set_aside(), strays)
        self.cell("Delta", "Native", lasting(8, 300), process="Tundra.exe")
        self.assertEqual(set_aside(), ["review/Delta/Native/1.csv", *strays])

    def test_a_misfiled_run_is_named_where_games_go_by_process(self):
        self.cell("Quarry", "FSR", lasting(8, 300), "2.csv", "Tundra.exe")
        text = self.frametail("compare", "review/Quarry/Native", "--vs", "review/Quarry/FSR").stdout
        self.assertIn("FSR/2.csv was set aside: it is a run of Tundra.exe, which only B has", words(text))

    def drop(self, game, config, every, factor=1):
        frames_ms = lasting(8, factor * FPS[config] * GAMES[game], game + config)
        rows = "".join(f"{game}.exe,{ms},{int(row % every == every - 1)}\n" for row, ms in enumerate(frames_ms))
        self.write(f"review/{game}/{config}/1.csv", "Application,MsBetweenPresents,Dropped\n" + rows)

    def test_a_new_order_is_named_below_a_tenth_dropped_and_among_those_ranked_together(self):
        for game, config in ((game, config) for game in GAMES for config in FPS):
            self.drop(game, config, 10**6)
        self.assertNotIn("were dropped", self.text())
        self.drop("Delta", "FSR", 10**6, 1.37)
        self.drop("Quarry", "DLSS", 4)
        self.assertIn(
            "DLSS: 8% of its frames were dropped. That changes the order: it is number 1 of 3 by its average, "
            "and number 2 by what",
            words(self.text("--generated", "*FG")),
        )

    def test_the_headline_says_so_when_it_is_the_baseline_that_drops_frames(self):
        self.drop("Quarry", "DLSS", 2)
        self.drop("Quarry", "FSR", 10**6)
        result = self.json("compare", "review/Quarry/DLSS", "--vs", "review/Quarry/FSR")
        self.assertRegex(result["headline"], r"slower.*but A does not get all its frames to the screen \(50% dropped")

    def test_declared_generation_leaves_animation_error_unknown(self):
        for game in GAMES:
            self.cell(game, "DLSS FG", lasting(8, 120 * GAMES[game]), animation_error_ms=2)
        limit = ["--only", "*FG", "--max", "animation_error_ms=5"]
        self.text(*limit)
        self.assertIn("frames may be generated", words(self.text(*limit, "--generated", "*FG", status=4)))

    def test_generation_may_be_declared_of_one_that_is_left_out(self):
        for game in GAMES:
            self.cell(game, "FSR", [27, 1] * 290)
        result = self.json(*self.COMPARE, "--generated", "*FG", "--exclude", "*FG")
        self.assertEqual(result["ranking"], ["DLSS", "FSR", "Native"])

    def test_one_run_in_each_game_shows_that_the_sides_were_not_interleaved(self):
        for months, is_warned in (("111222", True), ("123123", False)):
            for month, (config, game) in zip(months, ((a, b) for a in ("Native", "FSR") for b in GAMES)):
                self.cell(game, config, lasting(8, 60, game + config), notes={"Date": f"2026-0{month}-01 12:00"})
            self.assertEqual("not-interleaved" in codes(self.json(*self.COMPARE, "--only", "FSR")), is_warned)

    def test_a_configuration_that_is_always_another_program_is_kept(self):
        for game in GAMES:
            self.cell(game, "FSR", lasting(8, 70 * GAMES[game]), process=game + "_dx12.exe")
        result = self.json(*self.COMPARE)
        self.assertEqual(("FSR" in result["ranking"], "other-program" in codes(result)), (True, False))

    def test_many_warnings_are_one_line_a_kind_and_an_unknown_figure_has_its_reason(self):
        text = self.text()
        self.assertRegex(text, r"\nFewer than 3 runs +12 .*\nRuns under 60 s +12 .*\n\n--json has all 2\d ")
        self.assertNotIn("Warning", text)
        self.assertRegex(words(text), r"\? 0.1% low is unknown in \d+ of 12 runs: the 0.1% low needs 1,000 frames")

    def test_a_long_warning_ends_after_a_word(self):
        sides = [" ".join([word] * 25) for word in ("longitude", "latitudes")]
        for side, size in zip(sides, ("800x600", "640x480")):
            self.write(f"long/{side}/1.csv", recording(lasting(8, 60, side), notes={"Resolution": size}))
        result = self.json("compare", "long", "--layout", "{config}")
        said = next(each["message"] for each in result["warnings"] if each["code"] == "not-comparable")
        self.assertRegex(said, r" longitude…\. To compare")

    def test_only_and_exclude_pick_games_and_configurations_without_reading_the_rest(self):
        self.write("review/Delta/FSR/1.csv", "broken\n")
        result = self.json(*self.COMPARE, "--only", "dlss*", "--exclude", "Tundra")
        self.assertEqual(
            ([game["name"] for game in result["games"]], result["ranking"]),
            (["Delta", "Quarry"], ["DLSS FG", "DLSS", "Native"]),
        )
        self.assertEqual(len(self.json(*self.COMPARE, "--only", "[QT]*")["ranking"]), 4)
        self.assertIn(
            "--exclude Detla matches no name",
            self.refusal(*self.COMPARE, "--exclude", "Detla", "--exclude", "FSR", status=2),
        )
        self.assertIn("leave no two", self.refusal(*self.COMPARE, "--exclude", "*S*"))

    def test_they_also_pick_values_of_a_note_and_programs(self):
        for number, (process, preset) in enumerate((a, b) for a in ("A.exe", "B.exe") for b in ("Low", "Mid", "High")):
            self.write(f"runs/{number}.csv", recording(lasting(8, 60, number), process, {"preset": preset}))
        result = self.json("compare", "runs", "--by", "preset", "--exclude", "Mid", "--only", "B*")
        self.assertEqual([each["files"] for each in result["configurations"]], [["runs/3.csv"], ["runs/5.csv"]])


class Limits(Case):
    def sides(self, freezing, dates=("", "")):
        for side, date in zip("ab", dates):
            for run in range(3):
                frames_ms = lasting(60, 100, f"{side}{run}") + [900] * (f"{side}{run}" in freezing) + [10] * 99
                self.write(f"{side}/{run}.csv", recording(frames_ms, notes=date and {"Date": date.format(run)}))
        return ["compare", "a", "--vs", "b"]

    def test_a_freeze_in_the_new_runs_fails_in_the_same_step(self):
        gate = [*self.sides(["b0", "b1", "b2"]), "--fail-if-worse", "3%"]
        self.frametail(*gate)
        result = self.json(*gate, "--max", "max_ms=100", "--junit", "out.xml", status=1)
        found = result["configurations"][1]["requirements"][0]
        self.assertEqual((result["gate"], found["measured"], found["failed_runs"]), ("fail", 900, 3))
        cases = ElementTree.parse(self.dir / "out.xml").iter("testcase")
        self.assertEqual(
            [(case.get("name"), case[0].tag) for case in cases],
            [("avg_fps at most 3% worse", "system-out"), ("max_ms <= 100", "failure")],
        )

    def test_one_run_is_enough_to_fail_and_the_baseline_is_not_judged(self):
        self.assertIn(
            "that is 1.csv, the worst of 3 runs, of which 1 failed",
            words(self.frametail(*self.sides(["b1"]), "--max", "max_ms=100", status=1).stdout),
        )
        self.frametail(*self.sides(["a0", "a1", "a2"]), "--max", "max_ms=100")

    def test_limits_need_whole_runs_a_named_baseline_and_logs(self):
        compare = self.sides([])
        self.write("b/3.csv", recording([10] * 200))
        self.assertIn("under half as long", words(self.frametail(*compare, "--min", "avg_fps=60", status=4).stdout))
        self.assertIn(
            "needs --baseline", self.refusal("compare", ".", "--layout", "{config}", "--min", "avg_fps=60", status=2)
        )
        self.assertIn("need logs", self.refusal("compare", "--a-fps", "9", "--min", "avg_fps=60", status=2))

    def test_sides_that_were_recorded_one_after_the_other_are_named(self):
        warnings = self.json(*self.sides([], ("2026-03-01T03:0{}:00Z", "2026-03-02T03:0{}:00Z")))["warnings"]
        self.assertEqual(
            [each["message"][:63] for each in warnings],
            ["The sides were not interleaved: B was recorded 1 day after A. T"],
        )
        for dates in (("2026-03-01T03:0{}:00Z", "2026-03-01T03:0{}:30Z"), ("2026-03-01T03:0{}:00Z", "")):
            self.assertEqual(codes(self.json(*self.sides([], dates))), [])
