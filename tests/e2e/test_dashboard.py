"""The dashboard in tmux: its states, each key, and other terminals' looks."""

import os
import re

from harness import FIXTURES, HEADER, Case, frames_of, rows, wait_for
from screens import Tmux

BRAILLE = "[\u2801-\u28ff]"
# 100 s at 100 FPS, with hitches at 20 s and at 70 s.
HITCHY = HEADER + rows([10] * 2000 + [80] + [10] * 4992 + [120] + [10] * 2988)


class Live(Case):
    def watching(self, text, *arguments, **options):
        self.write("log.csv", text)
        screen = Tmux.of(self, "log.csv", *arguments, **options)
        screen.shows("FPS")
        return screen

    def test_waiting_live_and_stale(self):
        screen = Tmux.of(self, "log.csv")
        screen.shows("(?s)waiting.*log.csv is missing")
        self.write("log.csv", "")
        screen.shows("log.csv is empty")
        feeding = self.keep_doing(lambda: self.append("log.csv", HEADER + rows([10] * 5)))
        screen.shows(r"(?s)Game.exe · PresentMon · frames sent to screen +● live.*GPU-bound.*average +100.0 +100.0")
        self.assertRegex(screen.text("-e"), r"\x1b\[1m(\x1b\[\d+m)*100.0")
        feeding.set()
        screen.shows("stale [4-9] s")
        self.assertNotRegex(screen.text("-e"), r"\x1b\[1m(\x1b\[\d+m)*100.0")

    def test_marks_are_recorded_where_they_were_seen_and_drawn_in_a_replay(self):
        screen = self.watching(HEADER + rows([10] * 300, "osu!"), "--record", "rec.csv")
        screen.press("m").shows("◆")
        self.append("log.csv", rows([10] * 200, "osu!"))
        screen.shows("0:05")
        screen.press("Space").shows("paused")
        self.append("log.csv", rows([10] * 400, "osu!"))
        wait_for(lambda: frames_of(self.report("rec.csv")) == 900)
        screen.press("m")
        wait_for(lambda: re.search("Marks +0:03.0, 0:05.0\n", self.frametail("report", "rec.csv").stdout))
        Tmux.of(self, "replay", "rec.csv").shows("◆[^\n]*◆")

    def test_an_old_log_opens_stale_with_its_date(self):
        os.utime(self.write("logs/old.csv", HITCHY), (1e9, 1e9))
        Tmux.of(self, "logs", before="TZ=UTC").shows(r"stale \d+ days, since 2001-09-09 01:46")

    def test_a_pipes_last_picture_stays_and_q_leaves_a_summary(self):
        self.write("log.csv", HITCHY)
        screen = Tmux.of(self, before="cat log.csv |")
        screen.shows(r"(?s)ended  1:40.*Hitches \(2\).*at 1:10.0 +120 ms +GPU")
        screen.press("q").shows("exit 0")
        self.assertEqual(
            screen.text().strip().splitlines(),
            [
                "99.8 FPS average, 1% low 100.0, GPU-bound",
                "Game.exe · PresentMon · presented frames · 1:40",
                "9,982 frames, 0.1% low 100.0 (percentile lows), worst 120 ms, hitches 2",
                "exit 0",
            ],
        )
        self.assertEqual((screen.ask("alternate_on"), screen.ask("cursor_flag")), ("0", "1"))

    def test_pause_holds_the_picture_and_frames_are_still_counted(self):
        screen = self.watching(HEADER + rows([10] * 200), "--record", "rec.csv")
        screen.press("Space").shows("paused")
        self.append("log.csv", rows([20] * 400))
        self.watch("rec.csv").until_frames(600)
        screen.press("l").shows(r"(?s)Lows \(average\).*average +100.0 +100.0")
        screen.press("Space").shows(r"average +60.0 +60.0")

    def test_reset_starts_the_totals_afresh(self):
        screen = self.watching(HITCHY)
        screen.press("r").shows("waiting")
        self.append("log.csv", rows([20] * 10))
        screen.shows(r"(?s)average +50.0 +50.0.*Hitches \(0\)")

    def test_keys_change_window_lows_unit_and_zoom(self):
        screen = self.watching(HITCHY)
        for keys, pattern in (
            ("-", "10 s +total"),
            ("+", "30 s +total"),
            ("+", "last 60 s"),
            ("Up", "last 30 s"),
            ("Down", "last 60 s"),
            ("l", r"Lows \(average\)"),
            ("l", r"Lows \(time\)"),
            ("u", "Frame rate, FPS"),
            ("u", "Frame time, ms"),
            ("m", "whole run .*◆"),
            ("C-l", "whole run"),
        ):
            screen.press(keys).shows(pattern)

    def test_keys_open_help_glance_and_each_pane(self):
        screen = self.watching(HITCHY)
        screen.press("?").shows("(?s)Figures.*1% low +the rate of the slowest frames.*whole run")
        screen.press("?").shows("(?s)Keys.*pause the picture")
        screen.press("?").lacks("Keys")
        screen.press("g").lacks("Lows")
        screen.shows("(?s)████.*FPS.*1% low +GPU-bound")
        screen.press("g").shows("Lows")
        for title in ("Frame time", "Trends", "Distribution", "Hitches", "Details"):
            screen.press("z").shows(f"\\A.*\n╭ {title}")
        screen.press("Escape").shows("Lows")

    def test_the_picker_changes_the_stream(self):
        screen = self.watching(HEADER + rows([10] * 300) + rows([25] * 100, "dwm.exe", 9))
        screen.press("p").shows(r"(?s)▶ whichever.*Game.exe \(PID 7, 300 rows\).*dwm.exe")
        screen.press("p", "Down", "Enter").shows(r"(?s)\A.{12}dwm.exe.*average +40.0")
        screen.lacks("whichever")

    def test_under_frame_generation_both_rates_show(self):
        screen = self.watching((FIXTURES / "presentmon-generated.csv").read_text())
        screen.shows("(?s)FPS rendered.*displayed 167.*0% dropped")
        screen.press("f").shows("(?s)FPS displayed.*rendered 83")

    def test_warnings_strain_and_a_period_show(self):
        text = "MsBetweenPresents,GPUTemperatureLimited\n" + ("10,1\n" * 295 + "50,1\n") * 8 + "oops\n"
        screen = self.watching(text, "--record", "/dev/full", "--cap", "90")
        screen.shows(r"(?s)line: 90 FPS.*recur every 3.0 s.*! /dev/full: recording stopped: the disk is full")
        screen.press("w").shows("(?s)1 damaged row skipped.*temperature limit")
        screen.press("q").shows("exit 3")

    def test_a_resize_lays_the_panes_out_again(self):
        screen = self.watching(HITCHY)
        for columns, lines, pattern in (
            (200, 55, "Details"),
            (40, 12, "Last 30 s"),
            (20, 5, "100 FPS  1% 100\n GPU-bound"),
            (80, 24, "Distribution"),
        ):
            screen.tmux("resize-window", "-x", columns, "-y", lines)
            screen.shows(pattern)
            screen.shows(f"(?m)^╰.{{{columns - 2}}}╯$" if columns > 20 else BRAILLE)

    def test_glyphs_follow_the_locale_the_terminal_and_the_option(self):
        for locale in ("LC_ALL=C", "LC_ALL=de_DE.ISO-8859-1"):
            plain = self.watching(HITCHY, before=locale)
            plain.shows(r"(?s)\+ Frame time, ms -+.*#{60}.*q quit")
            self.assertTrue(plain.text().isascii())
            self.watching(HITCHY, "--glyphs", "braille", before=locale).shows(BRAILLE)
        for screen in (self.watching(HITCHY, "--glyphs", "blocks"), self.watching(HITCHY, before="TERM=linux")):
            screen.shows("(?s)█{60}.*q quit")
            self.assertNotRegex(screen.text(), BRAILLE)

    def test_colours_are_256_or_8_or_none(self):
        def colours(before):
            screen = self.watching(HITCHY, before=before)
            screen.shows("q quit")
            return set(re.findall(r"\x1b\[(38;5|3(?=[0-7]m))", screen.text("-e")))

        self.assertEqual(colours("TERM=xterm-256color"), {"38;5"})
        self.assertEqual(colours("TERM=no-such-terminal"), {"38;5"})
        self.assertEqual(colours("TERM=xterm"), {"3"})
        self.assertEqual(colours("TERM=xterm-256color NO_COLOR=1"), set())

    def test_wide_and_hostile_names_break_nothing(self):
        screen = self.watching(HEADER + rows([10] * 200, "原神\x1b]2;owned\x07.exe"))
        screen.shows(r"\A frametail  原神\?\]2;owned\?.exe .* 0:02\n╭ FPS")
        self.assertEqual(len(screen.text().splitlines()[0]), 79 - len("原神"))
        self.assertNotEqual(screen.ask("pane_title"), "owned")

    def test_low_bandwidth_sweeps_in_place(self):
        screen = self.watching(HEADER + rows([10] * 3500 + [80] + [10] * 100), "--low-bandwidth")
        before = screen.shows("(?m)^.*▲80")[0]
        self.append("log.csv", rows([10] * 1000))
        screen.shows("0:46")
        self.assertEqual(len(screen.shows("(?m)^.*▲80")[0]), len(before))

    def test_the_demo_says_that_it_is_one(self):
        Tmux.of(self, "demo").shows(f"(?s)demo Simulated.exe.*live.*{BRAILLE}.*GPU temp")


class Replay(Case):
    def paused(self):
        screen = Tmux.of(self, "replay", self.write("log.csv", HITCHY), "--speed", "0.25")
        screen.shows("replay")
        screen.press("Space", "Home").shows("(?s)paused.*0:00 / 1:40")
        return screen

    def test_seeking_gives_the_figures_up_to_there(self):
        screen = self.paused()
        for key, place, hitches in (
            ("Right", "0:05", 0),
            ("NPage", "1:05", 1),
            ("Right", "1:10", 1),
            ("Right", "1:15", 2),
            ("Left", "1:10", 1),
            ("PPage", "0:10", 0),
            ("End", "1:40", 2),
            ("r", "0:00", 0),
            ("End", "1:40", 2),
        ):
            screen.press(key).shows(rf"(?s)Hitches \({hitches}\).*{place} / 1:40")
        screen.shows(r"(?s)ended.*average +99.6 +99.8")
        screen.press("q").shows("exit 0")
        self.assertEqual(screen.text().splitlines()[:2], self.frametail("report", "log.csv").stdout.splitlines()[:2])

    def test_the_cursor_reads_out_hitches_and_single_frames(self):
        screen = self.paused()
        for key, pattern in (
            ("n", "frame at 0:20.080  took 80.00 ms  GPU busy 78.40 ms"),
            ("n", "frame at 1:10.120  took 120.00"),
            ("n", "no later hitch"),
            ("N", "frame at 0:20.080"),
            (",", "frame at 0:20.000  took 10.00"),
            (".", "0:20.080"),
            (".", "0:20.090"),
        ):
            screen.press(key).shows(pattern)
        screen.press(*["Up"] * 6).shows("0.2 s up to 0:20.19")

    def test_speed_runs_from_a_quarter_to_64_and_it_loops(self):
        screen = self.paused()
        screen.press("[").shows(" 0.25×")
        screen.press(*["]"] * 9).shows(" 64×")
        screen.press("Space").shows("ended")
        screen.press("o").shows("64× loop")
        screen.shows("1:[0-3]\\d / 1:40")
        screen.shows("0:[0-4]\\d / 1:40")

    def test_loading_shows_progress_and_can_be_left(self):
        os.mkfifo(self.dir / "fifo")
        screen = Tmux.of(self, "replay", "fifo")
        with open(self.dir / "fifo", "w", encoding="ascii") as fifo:
            print("10\n" * 1234, file=fifo, flush=True)
            screen.shows("Loading, 1,234 rows")
            screen.press("q").shows("exit 0")
