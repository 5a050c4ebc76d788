"""frametail history: the table, the JSON, and the screen by keys and by mouse."""

import os
import re
import signal
from pathlib import Path

from harness import HEADER, Case, jittery, rows, wait_for
from screens import Pty, Tmux


def games(screen):
    return re.findall(r"(?m)^│.*?(\w+)\.exe .*│$", screen.text())


class Launches(Case):
    def launch(self, game, day, ms):
        folder = self.store / f"{game}_2025-03-0{day}_20-00-00.run"
        frames = jittery(3000, ms, day)
        frames[1500] = 90
        self.write(folder / f"{game}_2025-03-0{day}_20-00-01.csv", HEADER + rows(frames, f"{game}.exe"))
        return folder

    def setUp(self):
        super().setUp()
        self.env["TZ"] = "XXX-2"
        self.quarry, self.harbour, self.orchard = (
            self.launch("Quarry", 3, 10),
            self.launch("Harbour", 2, 20),
            self.launch("Orchard", 1, 5),
        )

    def listing(self, *arguments):
        screen = Tmux.of(self, "history", *arguments)
        screen.shows("3 (launches|runs)")
        return screen

    def test_the_figures_are_those_of_the_report(self):
        runs = self.json("history", "--lows", "time")["runs"]
        self.assertEqual(
            [(run["id"], run["path"], run["started"]) for run in runs[:2]],
            [
                ("@1", str(self.quarry), "2025-03-03T20:00:00+02:00"),
                ("@2", str(self.harbour), "2025-03-02T20:00:00+02:00"),
            ],
        )
        for run in runs:
            log = self.report(run["id"])
            series = log["series"][log["basis"]]
            self.assertEqual(
                [run[key] for key in ("process", "duration_s", "avg_fps", "low_1", "hitches", "limit")],
                [
                    log["process"],
                    log["duration_s"],
                    series["avg_fps"],
                    series["low_1"]["time"],
                    1,
                    log["bottleneck"]["verdict"],
                ],
            )
        self.assertRegex(
            self.frametail("history").stdout,
            r"\n *@2 +2025-03-02 20:00 +Harbour.exe +1:00 +(49|50)\.\d +[\d.]+ +1 +GPU\n",
        )
        self.assertEqual(
            [run["id"] for run in self.json("history", "home")["runs"] + self.json("history", self.store)["runs"]],
            ["@1", "@2", "@3"],
        )

    def test_keys_sort_filter_replay_and_overlay(self):
        screen = self.listing()
        for keys, order in (
            ("", "Quarry Harbour Orchard"),
            ("s", "Harbour Orchard Quarry"),
            ("ss", "Orchard Quarry Harbour"),
            ("r", "Harbour Quarry Orchard"),
            ("/qUAr", "Quarry"),
        ):
            screen.press("-l", keys).until(lambda order=order: games(screen) == order.split())
        screen.press("Enter", "Enter").shows("(?s)Quarry.exe.*whole run")
        screen.press("q").shows("History · /qUAr")
        screen.press("Escape").shows("2 of 3")
        screen.press("Space", "Down", "Space").shows("(?s)│A.*Quarry.*│B.*Orchard.*Enter overlay")
        screen.press("Enter").shows("shift B")
        screen.press("q").shows("3 of 3")
        screen.press("q").shows(r"\Aexit 0")

    def test_the_mouse_sorts_chooses_selects_and_replays(self):
        screen = self.listing()
        for order in ("Orchard Quarry Harbour", "Harbour Quarry Orchard"):
            screen.click(screen.place_of("average")).until(lambda order=order: games(screen) == order.split())
        screen.wheel((9, 9), up=False).shows("3 of 3")
        screen.click((1, 2)).shows("(?s)│A.*Harbour.*1 of 3")
        screen.click(screen.place_of("Quarry")).shows("2 of 3")
        screen.click(screen.place_of("Quarry")).shows("(?s)Quarry.exe.*whole run")

    def test_deleting_asks_first_and_spares_a_launch_that_is_being_written(self):
        screen = self.listing()
        screen.press("d").shows("(?s)Delete this launch.*Quarry")
        screen.press("Enter").lacks("Delete")
        with open(next(self.quarry.iterdir()), "a", encoding="utf-8"):
            screen.press("d", "y").shows(r"still[\s│]+running")
        self.assertEqual(len(list(self.quarry.iterdir())), 1)
        screen.press("Down", "d", "y").shows("(?s)2 launches.*@2 [^\n]*Orchard")
        self.assertEqual(sorted(self.store.iterdir()), [self.orchard, self.quarry])

    def test_a_recording_goes_on_under_the_list_and_is_not_ended_for_a_replay(self):
        self.write("live.csv", HEADER + rows([10] * 200))
        screen = Tmux.of(self, "watch", "live.csv", "--from-start", "--record", "kept.csv")
        screen.shows("Game.exe")
        screen.press("H").shows("3 launches")
        self.append("live.csv", rows([10] * 300))
        wait_for(lambda: (self.dir / "kept.csv").read_text().count("\n") > 500)
        screen.press("Enter").shows("which is recording")
        screen.press("q").shows("Game.exe")
        screen.press("q").shows("exit 0")
        self.assertEqual(self.report("kept.csv")["series"]["presented"]["frames"], 500)

    def test_a_live_session_ends_for_a_replay_only_when_confirmed(self):
        screen = Tmux.of(self, "demo")
        screen.shows("FPS")
        screen.press("H").shows("3 launches")
        screen.press("Enter").shows("Stop watching")
        screen.press("n").lacks("Stop watching")
        screen.press("Enter", "y").shows("(?s)Quarry.exe.*whole run")
        screen.press("q").shows("q quit +Enter replay")
        screen.press("q").shows("exit 0")

    def test_a_signal_in_a_replay_does_not_go_back_to_the_list(self):
        terminal = Pty(self, "history")
        terminal.until(b"Quarry")
        os.write(terminal.master, b"\r")
        terminal.until(b"Trends")
        terminal.process.send_signal(signal.SIGTERM)
        self.assertEqual(terminal.end(), 0)


class Folders(Case):
    def test_an_empty_history_says_how_to_get_one(self):
        self.assertIn("frametail run --", self.frametail("history").stderr)
        self.assertEqual(self.json("history"), {"schema": 1, "runs": []})
        Tmux.of(self, "history").shows("(?s)no launches yet.*frametail run --")
        self.assertIn("missing", self.refusal("history", "nowhere"))

    def test_loose_logs_are_found_at_any_depth_with_their_faults_and_never_deleted(self):
        good = self.write("logs/a/b/\033[31mred.csv", "10\n" * 500)
        os.utime(self.write("logs/empty.csv", ""), (1e9, 1e9))
        self.write("logs/notes.txt", "Run it twice.\n" * 50)
        Path(self.dir / "logs/a/circle").symlink_to("..")
        first, second = self.json("history", "logs")["runs"]
        self.assertEqual([first[key] for key in ("id", "avg_fps", "started_from", "error")], [None, 100, "file", None])
        self.assertEqual(
            [second[key] for key in ("path", "avg_fps", "hitches", "limit")], ["logs/empty.csv", None, None, None]
        )
        self.assertIn(second["error"], self.refusal("report", "logs/empty.csv"))
        table = self.frametail("history", "logs").stdout
        self.assertRegex(table, r"\n\d{4}-.* 100.0 .*a/b/.*red.csv\n")
        self.assertIn("Unreadable: empty.csv", table)
        self.assertNotIn("\033", table)
        screen = Tmux.of(self, "history", "logs")
        screen.shows("(?s)2 runs.*" + re.escape(second["error"][:20]))
        screen.press("d", "y").lacks("Only launches")
        screen.press("d").shows("Only launches")
        self.assertTrue(good.exists())

    def test_rows_fill_in_and_keys_work_while_a_huge_log_is_read(self):
        for number in range(1000):
            os.utime(
                self.write(f"logs/{number}.csv", f"{20 if number == 0 else 10}\n" * 200), (1e9 + number, 1e9 + number)
            )
        with open(self.write("logs/huge.csv", "10\n" * 200), "r+b") as huge:
            huge.truncate(1 << 39)
        screen = Tmux.of(self, "history", "logs")
        screen.shows(r"(?s)huge.csv +reading.*999.csv +0:02 +100")
        screen.press("End").shows(r" 0.csv +0:04 +50")
        screen.press("Home").shows("huge.csv +reading")
        screen.press("q").shows("exit 0")
