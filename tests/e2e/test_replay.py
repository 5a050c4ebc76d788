"""A replay as an instrument: the time axis, ranges, the hitch list, the overlay and the mouse."""

import re

from harness import HEADER, Case, jittery, rows
from screens import Pty, Tmux
from test_causes import recording


def long_run():
    """Two minutes with a hitch of 30 ms every second, and one stall."""
    frames_ms = jittery(12000, 10)
    frames_ms[50::100] = [30] * 120
    frames_ms[7025] = 900
    return HEADER + rows(frames_ms)


class Replay(Case):
    def at_end(self, *logs, size=(80, 24)):
        screen = Tmux.of(self, "replay", *logs, size=size)
        screen.shows("replay")
        screen.press("End").shows("ended")
        return screen


class Times(Replay):
    def test_times_are_taken_as_reports_print_them(self):
        log = self.write("run.csv", long_run())
        self.assertEqual(
            self.report(log, "--skip", "1:11.8", "--until", "0:01:30"),
            self.report(log, "--skip", "71.8", "--until", "90"),
        )
        for time in ("1:60", "1:5", ":30", "1:02:03:04", "1:11s"):
            self.assertIn("not a time such as", self.refusal("report", log, "--skip", time, status=2))

    def test_a_typed_time_is_gone_to_and_the_axis_and_the_trends_follow(self):
        screen = self.at_end(self.write("run.csv", long_run()))
        screen.press("Home", "Space", "t", "1:7", "Enter").shows("╭ Go to")
        screen.press("BSpace", "07", "Enter").shows("1:07 / 2:03")
        screen.shows("┴0:40─+┴0:45─+┴0:50")
        screen.press("Up", "Up", "Up").shows(r"(?s)last 2 s.*┴1:05\.5.*Trends ─+ last 2 s")

    def test_seeks_that_come_together_add_up(self):
        screen = self.at_end(self.write("run.csv", long_run()))
        screen.press("Home", "Space", "Left", *["Right"] * 20, *["Left"] * 3).shows("1:25 / 2:03")

    def test_one_stall_stands_out_among_many_hitches(self):
        strip = self.at_end(self.write("run.csv", long_run())).shows("whole run (.*) worst 900 ms")[1].strip()
        self.assertEqual((strip.count("█"), set(strip) - set("█▃▄")), (1, set()))
        self.assertAlmostEqual(strip.index("█") / len(strip), 0.585, delta=0.03)


class Ranges(Replay):
    def check_range(self, screen, log):
        start, end, average, low = screen.shows(r"range (\S+) to (\S+) .*\n average (\S+)  1% low (\S+)").groups()
        wanted = self.report(log, "--skip", start, "--until", end)
        series = wanted["series"]["presented"]
        self.assertEqual((average, low), (f"{series['avg_fps']:.1f}", f"{series['low_1']['percentile']:.1f}"))
        return wanted

    def test_a_range_by_keys_equals_a_report_and_can_be_saved(self):
        log = self.write("run.csv", recording())
        screen = self.at_end(log)
        screen.press("Home", "Space", "t", "2", "Enter", "a", "t", "8", "Enter", "b").shows(r"to 0:08\.")
        screen.shows(r"CPU-bound.*\n 3 hitches: 1 while shaders compiled")
        wanted = self.check_range(screen, log)
        screen.press("s", "run.csv", "Enter").shows("Not saved: run.csv")
        self.assertEqual(log.read_text(), recording())
        screen.press("s", "pärt.csv", "Enter").shows(r"Saved \d+ frames in pärt.csv")
        saved = self.report("pärt.csv")
        self.assertEqual(
            (saved["series"], saved["pacing"]["causes"], saved["bottleneck"]["thread"]),
            (wanted["series"], wanted["pacing"]["causes"], wanted["bottleneck"]["thread"]),
        )
        screen.press("Escape").lacks("range 0:")

    def test_dragging_over_the_graph_or_the_whole_run_selects(self):
        log = self.write("run.csv", long_run())
        screen = self.at_end(log)
        screen.drag(screen.place_of("┴1:40", up=1), screen.place_of("┴1:50", up=1)).shows(
            r"range 1:(39|40)\.\d+ to 1:50\."
        )
        self.check_range(screen, log)
        x, y = screen.place_of("whole run")
        screen.drag((x + 45, y), (x + 35, y)).shows("worst 900 ms  GPU-bound")
        self.check_range(screen, log)


class Mouse(Replay):
    def test_the_wheel_zooms_and_a_click_seeks_or_puts_the_cursor(self):
        screen = self.at_end(self.write("run.csv", long_run()))
        x, y = screen.place_of("whole run")
        screen.press("Home", "Space").click((x + 10 + 33, y)).shows(r"1:2[01] / 2:03")
        screen.click(screen.place_of("▲900", up=-2)).shows(r"took 900.00 ms")
        screen.wheel((40, 10), up=True).shows("10 s up to")
        screen.wheel((40, 10), up=False).shows("last 30 s")

    def test_a_click_on_a_listed_hitch_selects_it(self):
        screen = self.at_end(self.write("run.csv", recording()))
        screen.click(screen.place_of("62 ms shader")).shows(r"hitch at 0:05\.2  62 ms")

    def test_the_mouse_is_given_back(self):
        screen = self.at_end(self.write("run.csv", recording()))
        for keys, flag in (([], "1"), (["M"], "0"), (["M"], "1"), (["q"], "0")):
            screen.press(*keys).until(lambda: screen.ask("mouse_button_flag") == flag)

    def test_a_terminal_without_a_mouse_is_not_asked_for_one(self):
        terminal = Pty(self, "demo", term="vt100")
        terminal.until(b"quit")
        self.assertNotIn(b"?1002", terminal.output)


class HitchList(Replay):
    def test_it_is_sorted_by_keys_and_enter_goes_there(self):
        screen = self.at_end(self.write("run.csv", long_run()))
        screen.press("h").shows(r"(?s)Every hitch \(121\).*▼time.*\n│ +0:00\.\d\d +30 ms")
        screen.press("End").shows("121 of 121")
        screen.press("s").shows(r"▼length.*\n│ +1:11\.\d\d +900 ms")
        screen.press("Enter").shows("took 900.00 ms")
        screen.press("h").shows("Every hitch")
        screen.press("q").shows("Frame time")

    def test_it_is_sorted_and_opened_by_the_mouse(self):
        screen = self.at_end(self.write("run.csv", recording()))
        screen.press("h").click(screen.place_of("cause")).shows(r"(?s)▼cause.*62 ms.*60 ms.*61 ms.*63 ms.*64 ms")
        screen.wheel((5, 5), up=False).shows("4 of 5")
        screen.click(screen.place_of("took the CPU")).shows("3 of 5")
        screen.click(screen.place_of("took the CPU")).shows(r"hitch at 0:03\.1  61 ms while .* took the CPU")

    def test_live_it_has_them_all(self):
        screen = Tmux.of(self, self.write("run.csv", long_run()))
        screen.shows(r"Hitches \(121\)")
        screen.press("h").shows(r"Every hitch \(121\)")
        screen.press("s", "Enter").shows("(?s)PAST  1:13.*took 900")


class Overlay(Replay):
    def test_two_logs_have_their_figures_side_by_side_and_one_can_be_shifted(self):
        slower = jittery(1000, 12.5)
        slower[500] = 70
        screen = Tmux.of(
            self,
            "replay",
            self.write("a.csv", HEADER + rows(jittery(1200, 10))),
            self.write("b.csv", HEADER + rows(slower)),
            before="NO_COLOR=1",
        )
        screen.shows("B ●●●")
        screen.press("End").shows("ended")
        for name, mark in (("a.csv", "A ███"), ("b.csv", "B ●●●")):
            screen.shows(rf"{mark} +{self.report(name)['series']['presented']['avg_fps']:.1f} ")
        screen.shows(r"change +-20\.\d%")

        def spike():
            return len(re.search(r"Frame time.*\n(.*)▲", screen.text())[1])

        before = spike()
        screen.press(">", ">", ">").shows("B is drawn 3 s later")
        self.assertAlmostEqual(spike() - before, 73 * 3 / 30, delta=1)

    def test_a_second_log_that_cannot_be_read_is_named(self):
        Tmux.of(self, "replay", self.write("a.csv", "10\n" * 200), self.write("b.csv", "no frames\n")).shows(
            r"(?s)b\.csv: .*exit 3"
        )

    def test_two_logs_need_a_terminal(self):
        self.assertIn("only on a terminal", self.refusal("replay", "a.csv", "b.csv", status=2))
