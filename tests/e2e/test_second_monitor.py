"""The dashboard as a player uses it: going back, the glance view, the bell, clicks, and the first minute."""

import re
import shutil
import socket
import subprocess
from pathlib import Path

from harness import HEADER, Case, frames_of, free_port, jittery, rows, wait_for
from screens import Pty, Tmux

# 100 s at 100 FPS, with hitches at 20 s and at 70 s.
HITCHY = HEADER + rows([10] * 2000 + [80] + [10] * 4992 + [120] + [10] * 2988)


class Watching(Case):
    def watching(self, text, *arguments, **options):
        self.write("log.csv", text)
        screen = Tmux.of(self, "log.csv", *arguments, **options)
        screen.shows("FPS")
        return screen


class Past(Watching):
    def test_the_graph_goes_to_the_hitch_while_recording_goes_on(self):
        screen = self.watching(HITCHY, "--record", "rec.csv")
        screen.press("N", "N", "Up").shows(r"(?s)paused \d+ s IN THE PAST  0:20.*▲.*0:1\d.*frame at 0:20.080")
        self.assertRegex(screen.text("-e"), r"\A\x1b\[7m")
        self.append("log.csv", rows([20] * 1000))
        wait_for(lambda: frames_of(self.report("rec.csv")) == 10982)
        screen.shows(r"(?s)PAST  0:20.*0:20 / 2:00.*Esc back to live")
        screen.press("Escape").shows(r"(?s)2:00\n.*Hitches \(2\).*N last hitch")
        self.assertNotIn("PAST", screen.text())

    def test_a_range_of_the_past_is_saved(self):
        screen = self.watching(HITCHY)
        screen.press("t", "1:08", "Enter", "a", "Right", "b").shows("1 hitch")
        screen.press("s", "part.csv", "Enter").shows("Saved 48\\d frames in part.csv")
        self.assertEqual(self.report("part.csv")["series"]["presented"]["max_ms"], 120)

    def test_a_click_on_the_whole_run_goes_there(self):
        screen = self.watching(HITCHY)
        x, y = screen.place_of("whole run")
        screen.click((x + 10 + 34, y)).shows("IN THE PAST  0:5")

    def test_without_a_hitch_it_says_so_and_stays_live(self):
        screen = self.watching(HEADER + rows([10] * 300))
        screen.press("N").shows("No hitch to go back to")
        self.assertNotIn("PAST", screen.text())

    def test_it_keeps_to_one_programs_time_and_ends_with_that(self):
        head = "#frametail-recording,1\nprocess,presented_ms\n"
        screen = self.watching(head + "one,10\n" * 2000 + "one,80\n" + "one,10\n" * 200)
        screen.press("N").shows("(?s)one .*PAST")
        self.append("log.csv", "two,20\n" * 3000)
        screen.shows("0:20 / 1:22")
        screen.press("Right").shows(r"\A frametail  two ")
        screen.press("Left").shows("(?s)PAST.*0:55 / 1:00")
        screen.press("p", "Down").shows("(?s)one .*PAST.*1:17 / 1:22")

    def test_a_reset_forgets_the_past_too(self):
        screen = self.watching(HITCHY)
        screen.press("N", "r", "N").shows("PAST  0:20")
        screen.press("Escape").lacks("PAST")
        screen.press("r").shows("waiting")
        self.append("log.csv", rows([20] * 500))
        screen.shows("0:10\n")
        screen.press("Home").shows(r"(?s)PAST.*average +50.0 +50.0.*0:00 / 0:10")

    def test_a_mark_gets_its_name_afterwards(self):
        screen = self.watching(HEADER + rows([10] * 300), "--record", "rec.csv")
        screen.press("m").shows("Marked. +Enter name it")
        self.append("log.csv", rows([5] * 800))
        screen.shows("0:07")
        screen.press("Enter", "half size", "Enter")
        wait_for(lambda: [each["name"] for each in self.report("rec.csv")["sections"]] == [None, "half size"])

    def test_and_in_a_replay(self):
        screen = Tmux.of(self, "replay", self.write("log.csv", HITCHY))
        screen.shows("replay")
        screen.press("n", "m", "Enter", "7", "Enter").shows('Since "mark 7" at 0:20')


class Glance(Watching):
    def test_it_has_a_graph_and_the_last_hitch_and_no_unknown_limit(self):
        frames_ms = jittery(2000, 10) + [80] + jittery(1200, 10)
        screen = self.watching("".join(f"{ms:.2f}\n" for ms in frames_ms), "--pane", "glance")
        self.keep_doing(lambda: self.append("log.csv", "10\n"), 0.5)
        screen.shows(r"(?s)FPS.*1% low.*▲80.*last hitch 1\d s ago: 80 ms\n")
        self.assertNotRegex(screen.text(), r"\?|limit")

    def test_it_answers_keys_and_stays_after_a_look_back(self):
        screen = self.watching(HITCHY, "--pane", "glance", "--no-config")
        screen.press("S").shows("Not saved")
        screen.press("N").shows("(?s)PAST.*120 ms.*Esc back to live")
        screen.press("Escape").lacks("PAST")
        self.assertIn("last hitch", screen.text())
        self.assertNotIn("Lows", screen.text())

    def test_the_bell_rings_for_a_new_hitch_only_when_asked_for(self):
        self.write("log.csv", HITCHY)
        terminals = [Pty(self, "log.csv", *options) for options in (["--bell"], ["--bell", "--json"], ["--json"])]
        for terminal in terminals:
            terminal.until(b"100.0")
        self.append("log.csv", rows([10] * 100))
        for terminal in terminals:
            self.assertNotIn(b"\a", terminal.read())
        self.append("log.csv", rows([95] + [10] * 50))
        for terminal in terminals[:2]:
            terminal.until(b"\a")
        terminals[2].until(b"10133")
        self.assertNotIn(b"\a", terminals[2].read())


class Clicks(Watching):
    def test_the_footers_keys_and_the_titles(self):
        screen = self.watching(HITCHY)
        screen.click(screen.place_of("Trends")).shows("\\A.*\n╭ Trends")
        screen.click(screen.place_of("Trends")).shows("Lows")
        screen.click(screen.place_of("list")).shows("Every hitch")
        screen.click(screen.place_of("go there")).shows("PAST  1:10")
        screen.click(screen.place_of("Right")).shows("PAST  1:15")
        screen.click(screen.place_of("back to live")).lacks("PAST")
        screen.click(screen.place_of("quit")).shows("exit 0")

    def test_the_saved_view_is_that_of_the_next_start(self):
        real = self.write("dotfiles/config", "# mine\nwindow = 10s  ; short\nkeep = 5G\n")
        link = self.dir / "home/.config/frametail/config"
        link.parent.mkdir(parents=True)
        link.symlink_to(real)
        self.watching(HITCHY).press("+", "u", "z", "S").shows("View saved in")
        self.assertEqual(real.read_text(), "# mine\nwindow = 30s  ; short\nkeep = 5G\ngraph = fps\npane = graph\n")
        self.assertTrue(link.is_symlink())
        self.watching(HITCHY).shows("\\A.*\n╭ Frame rate, FPS")
        self.watching(HITCHY, "--no-config").press("S").shows("Not saved: --no-config")

    def test_a_scripted_runs_defaults_do_not_replace_the_users_figures(self):
        config = self.write("home/.config/frametail/config", "window = 2m\nlows = average\n")
        self.watching(HITCHY, "--metrics", free_port(socket.SOCK_STREAM)).press("u", "S").shows("View saved in")
        self.assertEqual(config.read_text(), "window = 2m\nlows = average\ngraph = fps\n")

    def test_a_view_that_cannot_be_saved_says_why(self):
        self.write("home/.config/frametail", "a file where the folder should be")
        self.watching(HITCHY).press("u", "S").shows("Not saved: .*config")


class FirstMinute(Case):
    def start_game(self, name, *libraries, **variables):
        """A busy program that has loaded libraries of these names. Any library will do for each."""
        library = re.search(r"/\S*/libm\.so\S*", Path("/proc/self/maps").read_text())[0]
        loaded = " ".join(str(shutil.copy(library, self.dir / each)) for each in libraries)
        program = shutil.copy("/bin/sh", self.dir / name)
        environment = {**self.env, "LD_PRELOAD": loaded, **variables}
        return self.spawn(program, "-c", "while :; do :; done", env=environment)

    def test_it_says_what_the_doctor_knows_and_its_keys_work(self):
        found = self.json("doctor")
        screen = Tmux.of(self, "--no-probe")
        screen.shows("(?s)Waiting for a game.*MangoHud.*Vulkan layer: .*Next step")
        self.assertIn(found["next_step"], " ".join(screen.text().replace("│", " ").split()))
        self.assertEqual(screen.text().splitlines()[-1].split("  "), [" q quit", "? help", "d demo", "H history"])
        screen.press("d").shows("demo Simulated.exe")
        screen.press("q").shows("Waiting for a game")
        screen.press("H").shows("no launches")

    def test_a_pipe_is_not_left_for_the_demo_and_its_silence_blames_no_game(self):
        subprocess.run(["mkfifo", self.dir / "link"], check=True)
        screen = Tmux.of(self, "link")
        with open(self.dir / "link", "w", encoding="ascii", buffering=1) as link:
            screen.shows("Waiting for frames")
            self.assertNotRegex(screen.text(), "demo|PresentMon")
            link.write("10\n" * 300)
            screen.shows("no data arriving for [3-9] s")

    def test_a_game_is_frozen_only_while_its_sender_says_so(self):
        subprocess.run(["mkfifo", self.dir / "link"], check=True)
        screen = Tmux.of(self, "link")
        with open(self.dir / "link", "w", encoding="ascii", buffering=1) as link:
            link.write("#frametail-recording,1\nprocess,presented_ms\n" + "game,10\n" * 300)
            reporting = self.keep_doing(lambda: link.write("#load,,running,0,0\n"), 0.2)
            screen.shows("frozen")
            reporting.set()
            screen.shows("no data arriving")

    def test_a_game_without_a_log_is_noticed_beside_the_last_launch(self):
        self.write(self.store / "old_2026-01-01_12-00-00.run/frametime_(ms)", "10.0\n" * 300)
        screen = Tmux.of(self, size=(240, 24))
        screen.shows("average +100.0")
        self.start_game("compositor", "libGL.so", "libinput.so")
        game = self.start_game("racer", "libvulkan.so", SteamGameId="7")
        screen.shows('! A game has no log. In Steam, set the launch option ".*frametail run -- %command%" to log racer')
        game.kill()
        screen.lacks("has no log")
        self.assertNotIn("compositor", screen.text())
