"""What a release stored opens whole. The figures are those that it gave for these fixtures."""

import shutil

from harness import FIXTURES, Case, frames_of

STORED = FIXTURES / "stored-1.1.0"
LAUNCH = "vkcube_2026-12-31_07-07-52.run"


class Stored(Case):
    def check(self, log):
        self.assertEqual((frames_of(log), log["series"]["presented"]["avg_fps"]), (399, 137.093285624))
        self.assertEqual(log["pacing"]["causes"]["starved"], {"count": 1, "total_ms": 21.529})
        self.assertEqual((log["notes"]["preset"], log["threads"][0]["name"]), ("Low", "llvmpipe-0"))
        self.assertEqual(log["gate"]["result"], "pass")

    def test_a_launch_with_its_journal(self):
        shutil.copytree(STORED / LAUNCH, self.store / LAUNCH)
        self.check(self.report("@1", "--min", "avg_fps=100"))

    def test_a_launch_of_a_bench_does_not_show_its_arguments(self):
        shutil.copytree(STORED / LAUNCH, self.store / LAUNCH)
        self.append(self.store / LAUNCH / ".journal", "0,0,#note,Configuration,./game --token SECRET,*\n")
        self.assertNotIn("SECRET", self.frametail("report", "@1", "--json").stdout)

    def test_a_recording_with_causes(self):
        self.check(self.report(STORED / "recording.csv", "--skip", "0", "--min", "avg_fps=100"))

    def test_a_bench_folder(self):
        average = self.json("compare", STORED / "bench", "--by", "Configuration", "--section", "all")["metrics"][
            "avg_fps"
        ]
        self.assertEqual((average["a"]["mean"], average["b"]["mean"]), (140.928885706, 102.096445503))

    def test_a_launch_with_a_layers_log_and_a_dropped_section(self):
        log = self.report(*(FIXTURES / "stored-1.2.0").glob("game_*"), "--hitches", "--min", "avg_fps=1")
        self.assertEqual((log["streams"][0]["frames"], frames_of(log), log["set_aside_s"]), (168, 143, 0.94528642))
        self.assertEqual(
            [hitch["cause"]["evidence"].partition(",")[0] for hitch in log["hitches"]],
            ["pipelines created: 31", "pipelines created: 59"],
        )

    def test_a_launch_with_turns_a_twin_and_a_named_mark(self):
        log = self.report(*(FIXTURES / "stored-1.2.0").glob("gears_*"), "--section", "all")
        self.assertEqual([each["frames"] for each in log["streams"]], [491, 257])
        self.assertEqual((log["last_mark"]["name"], log["notes"]["Build"]), ("zink", "7"))
        self.assertEqual((log["process"], log["notes"]["CPU"]), ("glxgears.x86_64-linux-gnu", "AMD EPYC"))

    def test_a_configuration_file(self):
        self.write("home/.config/frametail/config", (STORED / "config").read_text())
        done = self.frametail("report", STORED / "recording.csv")
        self.assertEqual(done.stderr, "")
        self.assertIn("average (above)", done.stdout)
