"""Early hitches and unmarked frame generation, as the commands show them."""

from harness import HEADER, Case, codes, jittery, rows
from screens import Tmux


def generating(seed):
    presents = [ms + (1 if i % 2 else -1) for i, ms in enumerate(jittery(3000, 5, seed))]
    return "Application,MsBetweenPresents,MsBetweenDisplayChange\n" + "".join(
        f"Game.exe,{ms:.3f},5\n" for ms in presents
    )


class Pacing(Case):
    def test_a_hitch_in_the_first_frames_fails_a_gate_and_is_found_in_a_replay(self):
        log = self.write("log.txt", "10\n10\n153\n" + "10\n" * 500)
        self.assertIn("measured 1", self.frametail("report", log, "--max", "hitches=0", status=1).stdout)
        screen = Tmux.of(self, "replay", log, "--speed", "64")
        screen.shows("ended")
        screen.press("N").shows("frame at 0:00.173")

    def test_generation_is_a_suspicion_with_the_displayed_low_beside_it(self):
        (warning,) = self.report(self.write("log.csv", generating(1)))["warnings"]
        self.assertRegex(warning["message"], r"^Possibly frame generation.* 1% low of 200\.0 FPS")

    def test_compare_and_estimate_say_when_only_one_side_has_it(self):
        for run in range(3):
            self.write(f"off/{run}.csv", HEADER + rows(jittery(1500, 10, run)))
            self.write(f"on/{run}.csv", generating(run))
        result = self.json("compare", "off", "--vs", "on")
        self.assertRegex(result["headline"], "faster.*; only B seems to use frame generation$")
        self.assertIn("different-frame-generation", codes(result))
        self.assertNotIn("different-frame-generation", codes(self.json("compare", "on/0.csv", "--vs", "on/1.csv")))
        for start, check, differs in (
            ("off", "on", True),
            ("on", "off", True),
            ("on", "on", False),
            ("off", "off", False),
        ):
            found = codes(self.json("estimate", "--from", f"{start}/0.csv", "--check", f"{check}/1.csv"))
            self.assertEqual("different-frame-generation" in found, differs)
