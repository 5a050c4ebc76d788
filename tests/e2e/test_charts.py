"""--charts: each chart as an SVG file that can be published."""

import re
from xml.etree import ElementTree

from harness import Case, lasting, recording, words

SVG = "{http://www.w3.org/2000/svg}"
SYSTEM = {"CPU": "Ryzen 7", "Driver": "555"}


class Charts(Case):
    def chart(self, name):
        return ElementTree.parse(self.dir / "out/charts" / f"{name}.svg").getroot()

    def texts(self, name):
        return ["".join(each.itertext()) for each in self.chart(name).iter(SVG + "text")]

    def bars(self, name):
        return [
            (each.get("class").split()[1], float(each.get("width"))) for each in self.chart(name).iter(SVG + "rect")
        ]

    def names(self):
        return sorted(path.stem for path in (self.dir / "out/charts").glob("*.svg"))

    def review(self, fps, *options, games=("Quarry",), status=0):
        for game, (config, rate) in ((game, item) for game in games for item in fps.items()):
            notes = {**SYSTEM, "GPU": config}
            log = recording([1000 / rate] * round(30 * rate), "Game.exe", notes, animation_error_ms=1.5)
            self.write(f"review/{game}/{config}/1.csv", log)
        arguments = ["review", "--layout", "{game}/{config}", "--baseline", next(iter(fps)), "--charts", "out/charts"]
        return self.frametail("compare", *arguments, *options, status=status)

    def test_a_bar_chart_has_all_that_a_reader_needs(self):
        fps = {"Native 4K": 40, "DLSS Quality": 64, "DLSS FG": 125, "FSR Quality": 50}
        self.review(fps, "--title", "Upscalers <&> more", "--generated", "*FG", "--lows", "average")
        texts = self.texts("avg-fps")
        self.assertEqual(
            texts[:4],
            [
                "Upscalers <&> more",
                "Frames per second (higher is better)",
                "Quarry",
                "Test system: Ryzen 7 · driver 555",
            ],
        )
        for text in ("0.1% low", "frames per second", "0", "100", "64.0", "+60.0%", "Native 4K (baseline)"):
            self.assertIn(text, texts)
        self.assertIn("Lows are of the average kind.", " ".join(texts))
        self.assertEqual(texts[texts.index("With frame generation") + 1], "DLSS FG")
        (quality, _), (fsr, _), (native, native_width), (generated, generated_width) = self.bars("avg-fps")[::3]
        self.assertEqual((quality == generated, len({quality, fsr, native})), (True, 3))
        self.assertAlmostEqual(generated_width / native_width, 125 / 40, 2)
        self.assertEqual(len(self.chart("avg-fps").findall(f".//{SVG}g/{SVG}path[@fill]")), 3)
        self.assertIn("1.50", self.texts("animation-error-ms"))

    def test_each_game_has_files_of_its_own_whatever_its_name(self):
        self.review({"a": 40, "b": 50, "c": 60}, games=("Half-Life 2", "half life 2", "原神™", "Longish " * 20 + "x"))
        names = self.names()
        self.assertEqual(
            [name for name in names if "avg" in name],
            ["avg-fps", "half-life-2-avg-fps", "half-life-2-avg-fps-2", "longish-" * 9 + "avg-fps", "原神-avg-fps"],
        )
        self.assertIn("原神™", self.texts("原神-avg-fps"))
        self.assertEqual({self.chart(name).tag for name in names}, {SVG + "svg"})

    def test_a_title_stays_as_it_was_typed_and_the_page_may_go_beside_the_charts(self):
        title = "RTX /w DLSS, https://example.org/review"
        self.review(
            {"a": 40, "b": 50},
            "--title",
            title,
            "--name",
            "a",
            "--name",
            "FSR /Quality",
            "--html",
            "out/charts/index.html",
        )
        self.assertEqual(self.texts("avg-fps")[0], title)
        self.assertIn("FSR /Quality", self.texts("avg-fps"))
        self.assertIn(f"<title>{title}</title>", (self.dir / "out/charts/index.html").read_text())

    def test_with_a_missing_game_the_bars_follow_the_order_and_say_what_it_hides(self):
        cells = {"Calm": {"a": (50, 0.2), "b": (55, 0.2)}, "Wild": {"a": (50, 3), "b": (100, 2.8), "c": (90, 2)}}
        for game, config, (fps, error_ms) in ((game, *item) for game, row in cells.items() for item in row.items()):
            self.write(f"review/{game}/{config}/1.csv", recording(lasting(8, fps), animation_error_ms=error_ms))
        self.frametail("compare", "review", "--layout", "{game}/{config}", "--baseline", "a", "--charts", "out/charts")
        widths = [width for _, width in self.bars("animation-error-ms")]
        self.assertEqual((len(widths), widths), (3, sorted(widths)))
        self.assertIn("2.00 ms; in 1 of 2 games", self.texts("animation-error-ms"))
        self.assertRegex(
            words(" ".join(self.texts("avg-fps"))),
            r"percentage of the baseline.*c ranks above b only because.* (89|90)\.\d FPS; in 1 of 2 games",
        )

    def test_two_outliers_flatten_no_chart(self):
        self.review({"a": 40, "b": 50, "c": 60, "d": 70, "menu": 900, "other menu": 1000})
        widths = [width for _, width in self.bars("avg-fps")[::3]]
        self.assertGreater(min(widths), max(widths) / 3)

    def test_one_outlier_flattens_no_chart(self):
        self.review({"a": 40, "b": 50, "c": 60, "menu": 2000})
        widths = [width for _, width in self.bars("avg-fps")[::3]]
        self.assertGreater(widths[1] / widths[0], 0.6)
        self.assertIn("2000.0", self.texts("avg-fps"))
        self.write(
            "stall.csv",
            recording(lasting(10, 100) + [3000] * 3 + lasting(10, 100, 2), animation_error_ms=[1, -1] * 1001 + [900]),
        )
        self.frametail("report", "stall.csv", "--charts", "out/charts", "--force")
        for name in ("frame-time", "percentiles", "animation-error"):
            ticks = [float(text) for text in self.texts(name) if re.fullmatch(r"-?[\d.]+", text)]
            self.assertLess(max(ticks), 100, name)
        self.assertIn("▲ up to 3.0 s", self.texts("percentiles"))

    def test_a_report_of_several_logs_has_bars(self):
        for name, rate in (("slow", 50), ("fast", 100)):
            self.write(f"logs/{name}.csv", recording([1000 / rate] * 1200, notes=SYSTEM))
        self.frametail("report", "logs", "--charts", "out/charts", "--html", "page.html")
        self.assertEqual([text for text in self.texts("avg-fps") if text.endswith(".csv")], ["fast.csv", "slow.csv"])
        self.assertEqual((self.dir / "page.html").read_text().count("<svg"), len(self.names()))

    def test_nothing_is_replaced_unasked_and_nothing_private_is_written(self):
        log = self.write("home/alice/runs/run.csv", recording(lasting(10, 100), notes={"GPU": "/home/alice/gpu"}))
        self.write("out/charts/percentiles.svg", "mine")
        self.assertIn("percentiles.svg: it already exists", self.refusal("report", log, "--charts", "out/charts"))
        self.assertEqual(self.names(), ["percentiles"])
        self.frametail("report", log, "--charts", "out/charts", "--force")
        self.assertIn("Test system: gpu", self.texts("percentiles"))
        self.assertEqual([name for name in self.names() if "alice" in " ".join([name, *self.texts(name)])], [])
        self.assertIn("needs a folder", self.refusal("report", log, "--charts", log))
        self.assertIn("--title is the heading", self.refusal("report", log, "--title", "x", status=2))
