"""Every worked value of calc and estimate, through the binary."""

from harness import FIXTURES, HEADER, Case, codes, jittery, rows

EXAMPLE = "--reference 150 --cpu 0.90 --gpu 1.05 --cpu-weight 0.55"


class Calculators(Case):
    def check(self, command, cases):
        """Each expected number is written to the decimals that it must match to."""
        for arguments, expected in cases.items():
            result = self.json(command, *arguments.split())
            for key, value in expected.items():
                with self.subTest(f"{arguments}: {key}"):
                    if isinstance(value, (int, float)):
                        self.assertAlmostEqual(
                            result[key], value, delta=0.5001 * 10 ** -len(f"{value:g}".partition(".")[2])
                        )
                    else:
                        self.assertEqual(result[key], value)

    def check_mistakes(self, command, cases):
        for arguments, pattern in cases.items():
            self.assertRegex(self.refusal(command, *arguments.split(), status=2), pattern)

    def test_calc_has_its_worked_values(self):
        self.check(
            "calc",
            {
                "--frames 3600 --time 60s": {"avg_fps": 60, "avg_ms": 16.67, "low_1": None, "feel": None},
                "--frames 3,600 --time 60000ms": {"avg_fps": 60},
                "--frames 3600 --time 1 m --target 60": {"avg_fps": 60, "playback_s": 60, "realtime_factor": None},
                "--frames=5400 --time=1.5m --low1 28ms --low01 42 ms": {"avg_fps": 60, "low_1": 35.7, "low_01": 23.8},
                "60fps --low1 55fps --low01 23.8fps": {"low_ratio_pct": 92, "feel": "very smooth", "low_01": 23.8},
                "60fps --low1 36fps": {"low_ratio_pct": 60, "feel": "noticeable hitching"},
                "144fps --low1 60fps": {"low_ratio_pct": 42, "feel": "uneven pacing"},
                "--frames 7200 --time 900s --target 24 --export": {
                    "avg_fps": 8,
                    "playback_s": 300,
                    "realtime_factor": 0.33,
                },
                "--frames 3600 --target 60": {"playback_s": 60, "avg_fps": None},
                "144fps": {"avg_ms": 6.94},
                "6.94ms": {"avg_fps": 144},
                "30fps 60fps": {"time_saved_ms": 16.67},
                "120 fps to 150 fps": {"time_saved_ms": 1.67},
            },
        )

    def test_presets_fill_in_a_run(self):
        presets = {
            "film": (24, None, None),
            "console": (30, 22, 15),
            "pc": (60, 55, 48),
            "stutter": (60, 36, 24),
            "vr": (90, None, None),
            "high-refresh": (120, 96, 72),
            "esports": (144, 110, 82),
            "competitive": (240, 180, 140),
            "export-1080p": (30, None, None),
            "export-4k": (8, None, None),
            "timelapse": (25, None, None),
        }
        self.check(
            "calc",
            {f"--preset {name}": dict(zip(("avg_fps", "low_1", "low_01"), values)) for name, values in presets.items()},
        )
        self.check("calc", {"--preset pc --time 30": {"avg_fps": 120, "low_1": 55}})

    def test_calc_shows_its_working_and_its_tables(self):
        self.assertEqual(
            self.frametail("calc", "--frames", "3,600", "--time", "60 s", "--precision", "3").stdout.splitlines(),
            ["Average     60.000 FPS  = 3,600 frames / 60 s", "Frame time  16.667 ms   = 1000 / 60 FPS"],
        )
        tables = self.frametail("calc", "--table").stdout
        for fps in (24, 30, 48, 60, 90, 120, 144, 165, 240, 360):
            self.assertRegex(tables, rf"(?m)^{fps} +{1000 / fps:.2f} +\w")
        self.assertRegex(tables, "(?s)from 90%.*very smooth.*esports +8,640 +60 +144 +110 +82 +76% +smooth")

    def test_calc_names_the_option_and_an_accepted_form(self):
        self.check_mistakes(
            "calc",
            {
                "--frames 0 --time 60": "--frames 0: .*--frames 3,600",
                "--frames 3600 --time -1": "--time -1: .*--time 60s",
                "--frames 3600": "--time is missing",
                "--frames many": "--frames many: not a number",
                "--frames 3.600 --time 1": "ambiguous",
                "--frames 60 --time 1,5m": "ambiguous",
                "--frames 60 --time 1y": "unit",
                "60fps --low1 28": "--low1 28: ambiguous.*28ms",
                "144": "144fps",
                "--preset best": "--preset.*esports",
                "60fps --precision 99": "--precision",
                "--frames 9 --time 1 --export": "--target",
                "--time": "--time: the value is missing",
                "--frames nan": "--frames",
                "--frames 1e99": "range",
            },
        )

    def test_with_no_arguments_each_prints_examples_that_work(self):
        self.write("run.csv", HEADER + rows(jittery(500, 10)))
        for command in ("calc", "estimate"):
            examples = self.frametail(command).stdout.splitlines()[1:]
            self.assertGreater(len(examples), 3)
            for example in examples:
                self.assertIn("FPS", self.frametail(*example.split()[1:]).stdout)

    def test_estimate_has_its_worked_values(self):
        self.check(
            "estimate",
            {
                EXAMPLE: {"hardware_factor": 0.9646, "midpoint": 144.7, "label": "native", "limit": None},
                f"{EXAMPLE} --resolution 1440p": {"midpoint": 110.0},
                f"{EXAMPLE} --resolution 2560x1440 --upscaling 1.18": {
                    "midpoint": 129.8,
                    "label": "upscaled",
                    "planning_low_1": 101.2,
                },
                "--reference 150 --cpu 9,000/10,000 --gpu 105% --cpu-weight 55%": {"hardware_factor": 0.9646},
                "--reference 120 --pixel-scaling --resolution 1440p": {"midpoint": 67.5},
                "--reference 120 --pixel-scaling --resolution 3440x1440": {"midpoint": 50.2},
                "--reference 120 --pixel-scaling --resolution 4K": {"midpoint": 30},
                "--reference 55 --upscaling 1.25": {"midpoint": 68.75},
                "--reference 58 --factor 1.12 --factor 1.20": {"midpoint": 77.95},
                "--reference 82 --vram 8 --vram-need 10 GB": {"midpoint": 72.98, "planning_low_1": 54.3},
                "--cpu-ceiling 215 --gpu-ceiling 310 --cap 300": {"midpoint": 215, "limit": "cpu"},
                "--cpu-ceiling 215 --gpu-ceiling 400 --cap 300": {"midpoint": 215, "limit": "cpu"},
            },
        )
        self.assertRegex(
            self.frametail("estimate", *f"{EXAMPLE} --resolution 1440p --upscaling 1.18".split()).stdout,
            r"(?s)x 0.9646 +144.7.*x 0.76 +110.0.*x 1.18 +129.8.*not measurements.*113–147 FPS, midpoint 130",
        )

    def test_each_factor_is_the_manuals(self):
        factors = {
            "--resolution": {"1080p": 1, "1440p": 0.76, "4k": 0.44, "3440x1440": 0.672},
            "--quality": {
                "low": 1.34,
                "medium": 1.16,
                "high": 1,
                "ultra": 0.88,
                "rt": 0.68,
                "rt-ultra": 0.56,
                "rt-extreme": 0.46,
                "0.9": 0.9,
            },
            "--upscaling": {"quality": 1.18, "balanced": 1.28, "performance": 1.42},
            "--aa": {"off": 1.03, "fxaa": 1, "smaa": 0.98, "taa": 0.96, "msaa2": 0.94, "msaa4": 0.88, "msaa8": 0.78},
            "--storage": {"nvme": 1, "ssd": 0.995, "hdd": 0.98},
            "--memory-speed": {"2133": 0.97, "4333": 1, "7200": 1.03},
            "--vram 4 --vram-need": {"4": 1, "16": 0.68},
            "--ram 16 --ram-need": {"20": 0.9, "64": 0.72},
            "--reference-resolution 1440p --resolution": {"4k": 0.579},
            "--reference-quality ultra --quality": {"low": 1.523},
        }
        self.check(
            "estimate",
            {
                f"--reference 1000 {option} {name}": {"midpoint": round(1000 * factor)}
                for option, named in factors.items()
                for name, factor in named.items()
            },
        )
        self.check(
            "estimate",
            {
                "--reference 9": {"cpu_weight": 0.4},
                "--reference 9 --profile competitive --resolution 1440p": {"cpu_weight": 0.429},
                "--reference 9 --profile graphical --resolution 4k": {"cpu_weight": 0.1375},
                "--reference 9 --gpu 50 --cpu 4": {"midpoint": 36},
            },
        )

    def test_range_cap_target_and_generation(self):
        def estimate(arguments):
            return self.json("estimate", "--reference", "100", *arguments.split())

        self.assertEqual(
            [estimate(more)["range"] for more in ("", "--speculative", "--cap 105")], [[87, 113], [80, 120], [87, 105]]
        )
        self.assertEqual(
            [estimate(f"--target {fps}")["target"]["verdict"] for fps in (60, 100, 144)],
            ["likely", "borderline", "unlikely"],
        )
        self.assertEqual(estimate("--cap 60 --target 60")["target"]["verdict"], "likely")
        self.assertEqual(estimate("--target 125")["target"]["budget_ms"], 8)
        generated = estimate("--framegen 2")
        self.assertEqual(
            (generated["midpoint"], generated["displayed"]),
            (100, {"label": "displayed", "midpoint": 200, "range": [174, 226]}),
        )
        self.assertEqual(codes(estimate("--gpu 9 --vram 8 --vram-need 9")), ["ratio-held", "memory-short"])

    def test_a_log_gives_the_reference_and_the_limit(self):
        uneven = [9, 10, 11, 10.5, 9.5] * 20
        self.write("gpu.csv", HEADER + rows(uneven * 10))
        self.write(
            "cpu.csv",
            HEADER + rows(([ms * 0.96 for ms in uneven * 3] + [ms * 1.04 for ms in uneven * 3]) * 3, busy=0.6),
        )
        self.write("cap.csv", HEADER + rows([1000 / 60] * 600, busy=0.4))
        self.check(
            "estimate",
            {
                "--from gpu.csv --gpu 1.5": {"midpoint": 150, "limit": "gpu"},
                "--from cpu.csv --gpu 1.5": {"midpoint": 100, "limit": "cpu"},
                "--from cpu.csv --cpu 1.2": {"midpoint": 120, "limit": "cpu"},
                "--from cap.csv --gpu 1.5": {"midpoint": 60, "limit": "cap"},
                "--from cap.csv --reference-quality high --quality 0.2": {"midpoint": 30, "limit": "gpu"},
                f"--from {FIXTURES}/frameview.csv --resolution 1080p": {"midpoint": 109.6},
            },
        )
        self.assertRegex(
            self.frametail("estimate", "--from", "gpu.csv", "--gpu", "1.5").stdout, "(?s)CPU's ceiling.*unknown.*up to"
        )
        self.check_mistakes("estimate", {"--from gpu.csv --resolution 4k": "--reference-resolution"})

    def test_a_log_is_held_against_the_range(self):
        self.write("log.csv", "10\n" * 300)
        self.assertRegex(
            self.frametail("estimate", "--reference", "105", "--check", "log.csv").stdout, "within the range"
        )
        self.assertNotIn("Examine", self.frametail("estimate", "--reference", "120", "--check", "log.csv").stdout)
        self.assertRegex(
            self.frametail("estimate", "--reference", "200", "--check", "log.csv").stdout,
            "42.5% below the range\nExamine +settings",
        )
        result = self.json("estimate", "--reference", "83", "--check", FIXTURES / "presentmon-generated.csv")
        self.assertEqual(
            (result["check"]["frames"], result["check"]["within"], codes(result)),
            ("rendered", True, ["generated-frames"]),
        )

    def test_estimate_names_the_option_and_an_accepted_form(self):
        self.check_mistakes(
            "estimate",
            {
                "--gpu 1.5": "--reference is missing",
                "--reference 0": "--reference 0.*--reference 150",
                "--reference 9 --cpu-weight 55": "--cpu-weight.*0.55",
                "--reference 9 --resolution 1440": "--resolution.*1440p",
                "--reference 9 --quality epic": "--quality.*ultra",
                "--reference 9 --vram 8": "--vram-need",
                "--reference 9 --cpu 1/0": "--cpu",
                "--reference 9 --gpu 1,05": "--gpu.*ambiguous",
                "--reference 9 --factor -1": "--factor",
            },
        )
