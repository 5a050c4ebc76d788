"""Files, folders, pipes and plain datagrams, watched without a terminal."""

import json
import os
import signal
import socket
import subprocess
import time
from pathlib import Path

from harness import FIXTURES, HEADER, Case, codes, figures, frames_of, free_port, jittery, rows

MANGOHUD_NAME = "game_2025-01-01_12-00-00.csv"


def rows_by_origin(line):
    return {stream["origin"]: stream["frames"] for stream in line["streams"]}


class Files(Case):
    def test_a_half_written_line_is_held_back(self):
        self.write("log.csv", "Application,MsBetweenPresents,Dropped\ng.exe,10,0\ng.exe,16.7")
        watcher = self.watch("log.csv")
        watcher.until_frames(1)
        self.append("log.csv", "21,0\n")
        line = watcher.until_frames(2)
        self.assertEqual((line["window"]["max_ms"], line["skipped_rows"]), (16.721, 0))

    def test_a_file_may_come_late_be_truncated_and_be_replaced(self):
        watcher = self.watch("log.csv")
        self.assertEqual((watcher.lines[0]["state"], watcher.lines[0]["window"]), ("waiting", None))
        self.write("log.csv", HEADER + rows([10] * 50))
        self.assertEqual(watcher.until_frames(50)["state"], "live")
        self.write("log.csv", HEADER + rows([20] * 7))
        watcher.until_frames(57)
        self.write("new", HEADER + rows([5] * 300)).rename(self.dir / "log.csv")
        self.assertEqual(watcher.until_frames(357)["duration_s"], 2.14)
        self.assertEqual((watcher.stop()["state"], watcher.status), ("ended", 0))

    def test_waiting_says_what_for(self):
        self.write("empty.csv", "")
        self.assertIn("missing", self.refusal("missing.csv", "--duration", "0.3"))
        self.assertIn("empty", self.refusal("empty.csv", "--duration", "0.3"))

    def test_a_file_that_is_no_log_ends_the_watch(self):
        self.assertIn("binary", self.refusal(self.write("a.csv", b"\x7fELF\x02\x01\n")))
        self.assertIn("unrecognised", self.refusal(self.write("b.csv", "Dear diary,\nhello\n")))

    def test_silence_is_stale_and_the_window_rolls(self):
        self.write("log.csv", "20\n" * 100 + "10\n" * 300)
        watcher = self.watch("log.csv", "--window", "2s")
        line = watcher.until(lambda line: line["state"] == "stale")
        self.assertEqual((line["window"]["frames"], frames_of(line), line["current_fps"]), (200, 400, None))
        # The age is rounded to a millisecond, so either state may show exactly 3.
        self.assertGreaterEqual(line["age_s"], 3)
        for line in watcher.lines[:]:
            if line["age_s"] not in (None, 3):
                self.assertEqual(line["state"], "stale" if line["age_s"] > 3 else "live", line["age_s"])

    def test_the_debug_log_says_what_happened_and_overwrites_nothing(self):
        self.env["FRAMETAIL_DEBUG"] = str(self.write("debug.txt", "earlier\n"))
        self.frametail(self.write("log.csv", "10\njunk\n10\n"), "--duration", "0.1")
        self.assertRegex(
            (self.dir / "debug.txt").read_text(),
            r"(?s)\Aearlier\n.*argument: --duration.*opening .*log.csv as a file"
            r".*first frame.*#skipped.*junk.*exit status 0\n\Z",
        )
        self.env["FRAMETAIL_DEBUG"] = "nowhere/debug.txt"
        self.assertIn("FRAMETAIL_DEBUG: nowhere/debug.txt: cannot be written", self.frametail("calc", "60fps").stderr)

    def test_a_sampled_log_is_seen_to_be_one_live(self):
        self.assertIn("sampled", codes(self.watch(FIXTURES / "mangohud-sampled.csv").until_frames(20)))


class Folders(Case):
    def test_the_newest_log_is_followed_and_summaries_are_passed_over(self):
        os.utime(self.write("logs/old.csv", "10\n" * 5), (1e9, 1e9))
        os.utime(self.write("logs/game.csv", "10\n" * 30), (1.1e9, 1.1e9))
        self.write("logs/game_summary.csv", (FIXTURES / "refused/mangohud_summary.csv").read_text())
        self.write("logs/totals.csv", (FIXTURES / "refused/frameview-summary.csv").read_text())
        watcher = self.watch("logs")
        line = watcher.until_frames(30)
        self.assertEqual((line["file"], line["state"]), ("logs/game.csv", "stale"))
        self.write("logs/next.csv", "20\n" * 12)
        line = watcher.until_frames(12)
        self.assertEqual((line["file"], line["state"]), ("logs/next.csv", "live"))

    def test_the_result_is_of_the_log_that_grew_and_not_of_a_longer_old_one(self):
        os.utime(self.write("logs/old.csv", "10\n" * 500), (1e9, 1e9))
        watcher = self.watch("logs")
        watcher.until_frames(500)
        self.write("logs/new.csv", "20\n" * 12)
        watcher.until_frames(12)
        line = watcher.stop()
        self.assertEqual((line["file"], frames_of(line), codes(line).count("partial")), ("logs/new.csv", 12, 0))

    def test_more_logs_than_may_be_open_lose_and_repeat_no_frame(self):
        (self.dir / "logs").mkdir()
        watcher = self.watch("logs")
        names = [f"{number}.csv" for number in range(30)]
        for turn in range(1, 4):
            for name in names:
                self.append(f"logs/{name}", "10\n10\n1" if turn == 1 else "0\n10\n1")
            watcher.until(lambda line, count=2 * turn: rows_by_origin(line) == dict.fromkeys(names, count))
        held = [
            link
            for link in Path(f"/proc/{watcher.process.pid}/fd").iterdir()
            if os.path.realpath(link).endswith(".csv")
        ]
        self.assertLess(len(held), 20)

    def test_a_newcomer_waits_until_the_game_stops(self):
        self.write("logs/game.csv", HEADER)
        watcher = self.watch("logs")
        game = self.keep_doing(lambda: self.append("logs/game.csv", rows([20])))
        watcher.until(lambda line: frames_of(line) > 5)
        self.write("logs/fast.csv", HEADER)
        self.keep_doing(lambda: self.append("logs/fast.csv", rows([1] * 2000, "Fast.exe", 8)))
        watcher.until(lambda line: rows_by_origin(line).get("fast.csv", 0) > 30000)
        self.assertEqual({line["file"] for line in watcher.lines if frames_of(line)}, {"logs/game.csv"})
        game.set()
        self.assertEqual(watcher.until(lambda line: line["file"] == "logs/fast.csv")["window"]["avg_fps"], 1000)

    def test_process_takes_a_files_name(self):
        for number, name in enumerate(("slow.csv", "slow")):
            (self.dir / f"{number}").mkdir()
            watcher = self.watch(number, "--process", name)
            self.write(f"{number}/slow.csv", "50\n" * 3)
            self.write(f"{number}/slower.csv", "90\n" * 30)
            line = watcher.until(lambda line: len(line["streams"]) == 2)
            self.assertEqual((line["file"], frames_of(line)), (f"{number}/slow.csv", 3))

    def test_a_rewritten_log_is_a_new_stream_and_a_renamed_one_is_not(self):
        self.write("logs/a.csv", "10\n" * 5)
        watcher = self.watch("logs")
        watcher.until_frames(5)
        self.write("logs/a.csv", "20\n" * 7)
        watcher.until_frames(7)
        (self.dir / "logs/a.csv").rename(self.dir / "logs/b.csv")
        self.append("logs/b.csv", "20\n")
        self.write("logs/c.csv", "10\n")
        line = watcher.until(lambda line: "c.csv" in rows_by_origin(line))
        self.assertEqual(rows_by_origin(line), {"a.csv": 5, "a.csv #2": 8, "c.csv": 1})

    def test_a_log_dated_ahead_is_old_unless_it_grows(self):
        ahead = time.time() + 7200
        os.utime(self.write(f"home/old_{MANGOHUD_NAME}", "10\n" * 500), (ahead, ahead))
        self.assertEqual(self.watch("home").until_frames(500)["state"], "stale")
        piped = self.watch(stdin=subprocess.PIPE)
        self.assertEqual(piped.until(lambda line: len(piped.lines) > 10)["state"], "waiting")
        self.write(f"home/{MANGOHUD_NAME}", "20\n")
        self.keep_doing(lambda: self.append(f"home/{MANGOHUD_NAME}", "20\n"))
        for watcher in (piped, self.watch("home"), self.watch()):
            self.assertEqual(watcher.until(lambda line: line["state"] == "live")["process"], "game")
            self.assertEqual(watcher.stop()["process"], "game")

    def test_logs_dated_before_1970_do_not_take_turns(self):
        for name, date in (("a", -2e8), ("b", -1e8)):
            os.utime(self.write(f"logs/{name}.csv", "10\n"), (date, date))
        watcher = self.watch("logs")
        watcher.until(lambda line: len(watcher.lines) > 10)
        self.assertEqual({line["file"] for line in watcher.lines}, {"logs/b.csv"})

    def test_a_new_log_is_found_among_ten_thousand(self):
        for number in range(10000):
            os.utime(self.write(f"logs/{number}.csv", "10\n"), (1e9, 1e9))
        watcher = self.watch("logs")
        self.write("logs/new.csv", "10\n" * 9)
        self.assertEqual(watcher.until_frames(9)["file"], "logs/new.csv")

    def test_with_no_source_mangohuds_logs_are_found(self):
        self.write("home/.config/MangoHud/MangoHud.conf", "output_folder=~/bench\n")
        self.write("home/taxes.csv", "10\n" * 99)
        (self.dir / "home/bench").mkdir()
        watcher = self.watch()
        self.assertEqual(watcher.lines[-1]["state"], "waiting")
        self.write(f"home/{MANGOHUD_NAME}", "10\n" * 3)
        self.assertEqual(watcher.until_frames(3)["process"], "game")
        self.write(f"home/bench/{MANGOHUD_NAME}", "10\n" * 4)
        watcher.until_frames(7)

    def test_a_tilde_in_a_flatpaks_settings_is_that_applications_home(self):
        home = "home/.var/app/org.example.Launcher"
        self.write(f"{home}/config/MangoHud/MangoHud.conf", "output_folder=~/bench\n")
        self.write(f"{home}/bench/{MANGOHUD_NAME}", "10\n" * 4)
        self.watch().until_frames(4)


class Pipes(Case):
    def test_a_pipe_ends_with_the_reports_figures(self):
        text = HEADER + rows(jittery(5000, 8))
        for source in ([], ["-"]):
            last = json.loads(self.frametail(*source, "--json", stdin=text.encode("utf-16")).stdout.splitlines()[-1])
            self.assertEqual((last["schema"], last["state"], last["lost_datagrams"]), (1, "ended", 0))
            self.assertEqual(figures(last), figures(self.report("-", stdin=text)))

    def test_a_fifo_is_read_until_its_writer_leaves(self):
        os.mkfifo(self.dir / "fifo")
        watcher = self.watch("fifo")
        with open(self.dir / "fifo", "w", encoding="ascii") as fifo:
            print("10\n10", file=fifo, flush=True)
            watcher.until_frames(2)
        self.assertEqual((watcher.end()["state"], watcher.status), ("ended", 0))

    def test_sigint_ends_in_order(self):
        watcher = self.watch("-", stdin=subprocess.PIPE)
        watcher.write("10\n")
        watcher.until_frames(1)
        watcher.process.send_signal(signal.SIGINT)
        self.assertEqual((watcher.end()["state"], watcher.status), ("ended", 0))

    def test_an_empty_pipe_is_unusable(self):
        self.assertIn("empty", self.refusal("-", stdin=""))

    def test_without_a_terminal_there_is_a_plain_line_an_interval(self):
        text = self.frametail("demo", "--duration", "0.5", "--interval", "50ms").stdout
        self.assertRegex(text, r"(?m)^0:00\.\d live  Simulated.exe  [\d.]+ FPS presented  avg [\d.]+  1% low [\d.]+ ")
        self.assertNotIn("\x1b", text)

    def test_the_demo_opens_with_its_window_full(self):
        self.assertGreater(self.watch("--section", "all", command="demo").lines[0]["window"]["duration_s"], 29.9)

    def test_a_replay_is_paced_and_ends_with_the_reports_figures(self):
        self.write("log.csv", HEADER + rows(jittery(3000, 10)))
        watcher = self.watch("log.csv", "--speed", "20", command="replay")
        self.assertEqual(figures(watcher.end()), figures(self.report("log.csv")))
        self.assertTrue([line for line in watcher.lines if 0 < frames_of(line) < 3000])


class Datagrams(Case):
    def test_two_plain_senders_never_mix(self):
        port = free_port()
        watcher = self.watch(f"udp://:{port}")
        first, second = self.udp_socket(), self.udp_socket()
        first.sendto(HEADER.encode(), ("127.0.0.1", port))
        for _ in range(20):
            first.sendto(rows([10, 10]).encode(), ("127.0.0.1", port))
            second.sendto(b"25", ("127.0.0.1", port))
        second.sendto(b"junk", ("127.0.0.1", port))
        line = watcher.until(lambda line: line["skipped_rows"] == 1)
        self.assertEqual([stream["frames"] for stream in line["streams"]], [40, 20])
        self.assertEqual(line["window"]["avg_fps"], 100)
        self.assertRaises(BlockingIOError, first.recv, 99, socket.MSG_DONTWAIT)

    def test_it_listens_on_loopback_alone_unless_told(self):
        port = free_port()
        self.watch(f"udp://:{port}")
        with open("/proc/net/udp", encoding="ascii") as table:
            self.assertEqual(
                [row.split()[1] for row in table if row.split()[1].endswith(f":{port:04X}")], [f"0100007F:{port:04X}"]
            )
        self.assertIn("cannot listen", self.refusal(f"udp://:{port}"))
        self.assertIn("port", self.refusal("udp://127.0.0.1", status=2))

    def test_allow_turns_other_senders_away(self):
        port = free_port()
        watcher = self.watch(f"udp://127.0.0.1:{port}", "--allow", "127.0.0.2")
        allowed = self.udp_socket()
        allowed.bind(("127.0.0.2", 0))
        self.udp_socket().sendto(b"99\n99\n", ("127.0.0.1", port))
        allowed.sendto(b"10\n", ("127.0.0.1", port))
        self.assertEqual(len(watcher.until_frames(1)["streams"]), 1)
