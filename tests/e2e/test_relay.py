"""Sending frames elsewhere, and recording them."""

import csv
import random
import resource
import socket
import subprocess

from harness import FIXTURES, FRAMETAIL, HEADER, PATIENCE_S, Case, codes, figures, frames_of, free_port, jittery, rows


class Relay(Case):
    def setUp(self):
        super().setUp()
        self.port = free_port()
        self.url = f"udp://127.0.0.1:{self.port}"

    def capture(self, text):
        """The datagrams that `send` makes of a log, the last one once."""
        catcher = self.udp_socket()
        catcher.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 22)
        catcher.bind(("127.0.0.1", 0))
        catcher.settimeout(PATIENCE_S)
        self.spawn(
            FRAMETAIL,
            "send",
            self.write("sent.csv", text),
            f"udp://127.0.0.1:{catcher.getsockname()[1]}",
            "--speed",
            "100",
        )
        datagrams = [catcher.recv(65536)]
        while b",end\n" not in datagrams[-1]:
            datagrams.append(catcher.recv(65536))
        return datagrams

    def deliver(self, datagrams):
        sender = self.udp_socket()
        for datagram in datagrams:
            sender.sendto(datagram, ("127.0.0.1", self.port))

    def test_a_sent_log_and_its_recording_give_the_reports_figures(self):
        self.write("big.csv", HEADER + rows(jittery(60000, 4)) + "cut off\n" + rows([16] * 50, "dwm.exe"))
        for log in (
            "big.csv",
            *(
                FIXTURES / name
                for name in (
                    "presentmon-generated.csv",
                    "mangohud.csv",
                    "mangohud-sampled.csv",
                    "capframex.json",
                    "mesa-overlay.csv",
                )
            ),
        ):
            with self.subTest(log):
                expected = self.report(log)
                watcher = self.watch(self.url, "--record", "rec.csv", "--force")
                self.frametail("send", "-", self.url, stdin=(self.dir / log).read_bytes())
                last = watcher.stop()
                self.assertEqual((figures(last), last["lost_datagrams"]), (figures(expected), 0))
                recorded = figures(self.report("rec.csv"))
                self.assertEqual(
                    recorded, {**figures(expected), "notes": {"Date": recorded["notes"]["Date"], **expected["notes"]}}
                )
                self.assertEqual(len(self.report("rec.csv")["streams"]), len(expected["streams"]))

    def test_loss_is_counted_exactly_through_repeats_and_reordering(self):
        watcher = self.watch(self.url, "--min", "avg_fps=1")
        datagrams = self.capture(HEADER + rows(jittery(3000, 8)))
        self.assertLess(max(map(len, datagrams)), 1200)
        generator = random.Random(4)
        lost = {0, len(datagrams) - 2, *generator.sample(range(len(datagrams) - 1), 6)}
        kept = [(number, datagram) for number, datagram in enumerate(datagrams) if number not in lost]
        jumbled = sorted(kept + generator.sample(kept, 10), key=lambda item: item[0] + generator.uniform(0, 6))
        self.deliver(datagram for _, datagram in jumbled)
        expected = self.report("-", stdin=b"".join(datagram for _, datagram in kept))
        watcher.until(lambda line: (frames_of(line), line["lost_datagrams"]) == (frames_of(expected), len(lost)))
        last = watcher.stop()
        self.assertEqual((last["series"], last["lost_datagrams"]), (expected["series"], len(lost)))
        self.assertEqual((codes(last), watcher.status), (["lost-datagrams"], 4))

    def test_a_late_monitor_understands_any_datagram_and_has_lost_nothing(self):
        first, body = self.capture(HEADER + rows([10] * 500))[2].split(b"\n", 1)
        watcher = self.watch(self.url)
        self.deliver([first.rpartition(b",")[0] + b",3600000\n" + body])
        line = watcher.until(frames_of)
        self.assertEqual((line["process"], line["lost_datagrams"], line["window"]["avg_fps"]), ("Game.exe", 0, 100))

    def test_a_restarted_sender_is_another_stream(self):
        watcher = self.watch(self.url)
        self.frametail("send", "-", self.url, stdin=HEADER + rows([10] * 30))
        self.frametail("send", "-", self.url, stdin=HEADER + rows([20] * 20))
        last = watcher.stop()
        self.assertEqual(([s["frames"] for s in last["streams"]], last["lost_datagrams"]), ([30, 20], 0))

    def test_version_1_datagrams_are_still_read(self):
        watcher = self.watch(self.url)
        self.deliver(text + b"\n" for text in (FIXTURES / "datagrams-v1.txt").read_bytes().split(b"\n\n"))
        line = watcher.until_frames(20)
        self.assertEqual(
            figures(line), {**figures(self.report(FIXTURES / "presentmon-2.csv")), "notes": {"preset": "Ultra"}}
        )

    def test_a_folder_is_followed_through_a_pipe_until_the_reader_leaves(self):
        self.write("logs/a.csv", HEADER + rows([10] * 5))
        sender = self.spawn(FRAMETAIL, "send", "logs", "-", stdout=subprocess.PIPE)
        with sender.stdout:
            watcher = self.watch(stdin=sender.stdout)
        watcher.until_frames(5)
        self.write("logs/b.csv", HEADER + rows([10] * 8, "Next.exe"))
        self.assertEqual(watcher.until_frames(8)["process"], "Next.exe")
        watcher.stop()
        self.assertEqual(sender.wait(PATIENCE_S), 0)

    def test_a_sender_says_what_it_waits_for(self):
        for target in ("-", self.url):
            sender = self.spawn(
                FRAMETAIL, "send", "logs", target, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
            )
            with sender.stderr:
                self.assertIn("logs is missing", sender.stderr.readline())

    def test_an_empty_input_is_passed_over_only_in_an_ssh_session(self):
        self.write("home/game_2025-01-01_12-00-00.csv", "fps,frametime,gpu_load\n" + "100,10,97\n" * 5)
        self.assertIn("empty", self.refusal("send", "-", stdin=""))
        self.env["SSH_CONNECTION"] = "stand-in"
        watcher = self.watch(self.url)
        self.spawn(FRAMETAIL, "send", self.url, stdin=subprocess.PIPE).stdin.close()
        watcher.until_frames(5)

    def test_a_sender_with_a_bad_source_says_so(self):
        self.assertIn("binary", self.refusal("send", "-", self.url, stdin=b"\x01\x02\x03\n"))
        self.assertIn("udp://", self.refusal("send", "a.csv", "b.csv", status=2))


class Recording(Case):
    def test_it_is_a_table_that_keeps_notes_and_runs_no_formula(self):
        self.frametail("--record", "rec.csv", "--note", "preset=Ultra", stdin=HEADER + rows([10] * 5, "=1+1"))
        with open(self.dir / "rec.csv", encoding="utf-8") as file:
            table = list(csv.DictReader(line for line in file if not line.startswith("#")))
        self.assertEqual([(row["process"], row["presented_ms"]) for row in table], [("'=1+1", "10")] * 5)
        self.assertEqual(self.report("rec.csv")["process"], "=1+1")
        self.assertIn("preset: Ultra", self.frametail("report", "rec.csv").stdout)

    def test_nothing_is_overwritten_unasked(self):
        kept = self.write("rec.csv", "10\n")
        self.assertIn("--force", self.refusal("--record", "rec.csv", stdin="20\n"))
        self.assertIn("being read", self.refusal("rec.csv", "--record", "./rec.csv", "--force"))
        self.assertEqual(kept.read_text(), "10\n")

    def test_what_was_counted_survives_kill_9(self):
        watcher = self.watch("-", "--record", "rec.csv", stdin=subprocess.PIPE)
        watcher.write("10\n" * 123)
        watcher.until_frames(123)
        watcher.process.kill()
        self.assertEqual(frames_of(self.report("rec.csv")), 123)

    def test_a_recording_in_the_watched_folder_is_not_taken_for_a_log(self):
        self.write("logs/a.csv", "10\n" * 5)
        watcher = self.watch("logs", "--record", "logs/rec.csv")
        self.assertEqual(watcher.until(lambda line: line["state"] == "stale")["file"], "logs/a.csv")

    def test_a_full_disk_is_reported_and_monitoring_goes_on(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

        for target, cause, options in (
            ("/dev/full", "disk is full", {}),
            ("rec.csv", "too large", {"preexec_fn": limit}),
        ):
            watcher = self.watch("-", "--record", target, stdin=subprocess.PIPE, **options)
            for count in (500, 1000):
                watcher.write("10\n" * 500)
                watcher.until_frames(count)
            watcher.stop()
            self.assertEqual(watcher.status, 3)
            self.assertIn(cause, watcher.errors)
        self.assertGreater(frames_of(self.report("rec.csv")), 0)
