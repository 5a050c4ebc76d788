"""The dashboard in Wine's console: inside tmux, and beside windows."""

import subprocess

from harness import HEADER, PATIENCE_S, rows, wait_for
from wine import BUILD, EXE, GAME, HAND, PIPE, STAND_IN, WineCase, windows_path

BRAILLE = "[\u2801-\u28ff]"
HOME, END = "\033[H", "\033[F"  # Wine does not know the sequences that tmux has for these
LINE_INPUT, QUICK_EDIT, EXTENDED_FLAGS = 0x2, 0x40, 0x80
WAYS = ({}, {"before": "FRAMETAIL_CONSOLE=escapes", "after": "| cat"})


class InTmux(WineCase):
    def setUp(self):
        super().setUp()
        self.write("log.csv", HEADER + rows([10] * 1500 + [80] + [10] * 1500))

    def test_keys_open_each_screen_with_cells_and_with_escapes(self):
        for way in WAYS:
            screen = self.screen("replay", "log.csv", **way)
            screen.shows("(?s)Frame time, ms.*█.*q quit")
            self.assertNotRegex(screen.text(), BRAILLE)
            screen.press("?").shows("Figures")
            screen.press("Escape").lacks("Figures")
            screen.press(END).shows("ended")
            screen.press(HOME).lacks("ended")
            screen.press("Space", "t").shows("Go to")
            screen.press("1", "9", "BSpace", "2", "Enter").shows("0:12")
            screen.press("q").shows("(?s)FPS average.*exit 0")
            screen.lacks("q quit")

    def test_escapes_have_colour_and_windows_terminal_has_braille(self):
        screen = self.screen("demo", before="WT_SESSION=1 FRAMETAIL_CONSOLE=escapes", after="| cat")
        screen.shows(BRAILLE)
        self.assertIn("\033[38;5;", screen.text("-e"))
        self.assertEqual((screen.ask("alternate_on"), screen.ask("cursor_flag")), ("1", "0"))
        screen.press("q").shows("exit 0")
        self.assertEqual((screen.ask("alternate_on"), screen.ask("wrap_flag")), ("0", "1"))

    def test_ctrl_c_stops_presentmon_and_gives_the_summary(self):
        self.put_stand_in()
        screen = self.screen()
        screen.shows("PresentMon is running")
        self.presents(700, 125, "Game.exe")
        screen.shows(r"(?s)Game\.exe.*125")
        screen.press("C-c").shows("FPS average")
        self.assertEqual(self.traces(), [])

    def test_keys_work_while_frames_come_through_a_pipe(self):
        self.presents(700, 125, "Game.exe")
        self.program = ["wine", PIPE, f"{windows_path(STAND_IN)} --output_stdout", windows_path(EXE)]
        screen = self.screen()
        screen.shows(r"(?s)Game\.exe.*q quit")
        screen.press("q").shows("(?s)FPS average.*exit 0")

    def test_the_mouse_works_and_the_picture_follows_the_size(self):
        def order(*words):
            self.write("next", " ".join(map(str, words))).rename(self.dir / "hand")
            wait_for(lambda: not (self.dir / "hand").exists())

        self.program = ["wine", HAND, f"{windows_path(EXE)} replay log.csv"]
        screen = self.screen()
        screen.shows("q quit")
        screen.press(END).shows("ended")
        x, y = screen.place_of("Frame time, ms", up=-3)
        for place, buttons, flags in ((x + 20, 1, 0), (x + 40, 1, 1), (x + 40, 0, 0)):
            order("m", place, y, buttons, flags)
        screen.shows(r"range 0:\d+\.\d+ to 0:")
        order("m", x + 20, y, 120 << 16, 4)
        screen.shows("10 s")
        order("s", 70, 20)
        screen.shows(r"(?m)^┌ Frame time.{57}┐")

    def console_after(self, screen):
        """Whether it reads whole lines, lets the user select text, and has its own code page."""
        screen.shows("exit 0")
        mode, has_code_page = map(int, (self.dir / "console").read_text().split())
        selects = mode & EXTENDED_FLAGS == 0 or mode & QUICK_EDIT != 0
        return mode & LINE_INPUT != 0, selects, has_code_page == 1

    def test_quitting_restores_the_console(self):
        self.program = ["wine", HAND, f"{windows_path(EXE)} replay log.csv"]
        screen = self.screen()
        screen.shows("q quit")
        self.assertEqual(self.console_after(screen.press("q")), (True, True, True))

    def test_ctrl_c_outside_a_dashboard_restores_the_console(self):
        self.program = ["wine", HAND, f"{windows_path(EXE)} report -"]
        screen = self.screen(before="FRAMETAIL_DEBUG=debug.log")
        wait_for((self.dir / "debug.log").exists)
        self.write("next", "c").rename(self.dir / "hand")
        self.assertEqual(self.console_after(screen), (True, True, True))

    def test_a_failed_assertion_restores_the_console(self):
        self.program = ["wine", HAND, windows_path(BUILD / "tests/wine/assertion.exe")]
        self.assertEqual(self.console_after(self.screen()), (True, True, True))

    def test_the_history_replays_a_log(self):
        screen = self.screen("history", ".")
        screen.shows(r"Game\.exe")
        screen.press("Enter").shows("Frame time, ms")

    def test_a_double_clicks_window_stays_until_its_advice_is_read(self):
        screen = self.screen()
        screen.shows("(?s)winget.*Press Enter to close")
        self.assertNotIn("exit", screen.text())
        screen.press("Enter").shows("exit 3")


class InWindow(WineCase):
    """With a display, games have windows, of which one is in front."""

    def setUp(self):
        super().setUp()
        server = self.spawn(
            "Xvfb",
            "-displayfd",
            1,
            "-noreset",
            "-screen",
            0,
            "1280x1024x24",
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.addCleanup(server.wait)
        self.addCleanup(server.terminate)
        self.env["DISPLAY"] = ":" + server.stdout.readline().decode().strip()
        # Wine chooses its display driver once, when its server starts.
        for command in ("-k", "-w"):
            self.spawn("wineserver", command).wait(PATIENCE_S)
        self.addCleanup(subprocess.run, ["wineserver", "-k"], env=self.env, check=False)
        self.put_stand_in()

    def test_the_game_in_front_is_followed_and_one_that_never_was_is_not_kept(self):
        self.spawn("wine", GAME, "Calm", 60)
        self.write("Calm.front", "")
        wait_for(lambda: not (self.dir / "Calm.front").exists())
        for name, fps in (("Busy", 300), ("Wallpaper", 500)):
            self.spawn("wine", GAME, name, fps)
        watcher = self.watch()
        for name in ("Calm", "Busy", "Calm"):
            self.write(f"{name}.front", "")
            watcher.until(lambda line: line["process"] == f"{name}.exe")
        self.assertEqual(sorted(path.name.split("_")[0] for path in self.store.iterdir()), ["Busy.exe", "Calm.exe"])
