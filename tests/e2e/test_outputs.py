"""Outputs: when they are touched, readers that stall, and what a recording keeps."""

import os
import platform
import select
import subprocess

from harness import (
    FIXTURES,
    FRAMETAIL,
    HEADER,
    PATIENCE_S,
    Case,
    codes,
    frames_of,
    free_port,
    is_running,
    jittery,
    rows,
    wait_for,
)


class WithGame(Case):
    def setUp(self):
        super().setUp()
        self.script(
            "bin/mangohud", '[ "$1" = --version ] && echo v0.8.2 && exit\n[ "$1" = --dlsym ] && shift\nexec "$@"\n'
        )
        self.script("game", "echo $$ > pid.new; mv pid.new pid; exec sleep 600\n")
        self.env["PATH"] = f"{self.dir}/bin:{self.env['PATH']}"


class Untouched(WithGame):
    def test_a_session_without_frames_touches_no_file(self):
        kept = self.write("keep.csv", "mine\n")
        for command, rest in (("run", ["--", "./typo"]), ("watch", ["missing.csv", "--duration", "100ms"])):
            self.refusal(command, "--record", "keep.csv", "--force", "--note", "a=b", *rest)
            self.refusal(command, "--record", "new.csv", *rest)
            self.assertEqual((kept.read_text(), (self.dir / "new.csv").exists()), ("mine\n", False), command)

    def test_a_page_without_logs_touches_no_file(self):
        kept = self.write("keep.html", "mine\n")
        self.write("empty.csv", HEADER)
        for command in (
            ["report", "empty.csv"],
            ["report", "missing.csv"],
            ["compare", "empty.csv", "--vs", "missing.csv"],
        ):
            self.refusal(*command, "--html", "keep.html", "--force")
            self.refusal(*command, "--html", "new.html")
        self.assertEqual((kept.read_text(), (self.dir / "new.html").exists()), ("mine\n", False))

    def test_a_bad_path_is_refused_before_the_game_starts(self):
        self.write("keep.csv", "mine\n")
        for arguments, cause in (
            (["keep.csv"], "--force"),
            (["no/rec.csv"], "No such"),
            (["bin", "--force"], "directory"),
            (["keep.csv/x"], "Not a"),
        ):
            self.assertIn(cause, self.refusal("run", "--duration", "1s", "--record", *arguments, "--", "./game"))
        self.assertFalse((self.dir / "pid").exists())

    def test_a_file_that_appears_meanwhile_is_kept(self):
        watcher = self.watch("-", "--record", "rec.csv", stdin=subprocess.PIPE)
        kept = self.write("rec.csv", "mine\n")
        watcher.write("10\n")
        watcher.until_frames(1)
        watcher.stop()
        self.assertEqual((watcher.status, kept.read_text()), (3, "mine\n"))
        self.assertIn("already exists", watcher.errors)


class Stalled(WithGame):
    def setUp(self):
        super().setUp()
        self.write("big.csv", HEADER + rows([10] * 200000))
        os.mkfifo(self.dir / "fifo")

    def pipe(self):
        ends = os.pipe()
        for end in ends:
            self.addCleanup(os.close, end)
        return ends

    def until_full(self, end):
        wait_for(lambda: not select.select([], [end], [], 0)[1])

    def check_gives_up(self, process, cause):
        self.assertEqual(process.wait(PATIENCE_S), 3)
        with process.stderr:
            self.assertRegex(process.stderr.read().decode(), cause)

    def test_send_ends_and_leaves_its_output_blocking(self):
        for limit in ([], ["--duration", "1s"]):
            _, end = self.pipe()
            sender = self.spawn(FRAMETAIL, "send", "big.csv", "-", *limit, stdout=end, stderr=subprocess.PIPE)
            self.until_full(end)
            self.assertTrue(os.get_blocking(end))
            if not limit:
                sender.terminate()
            self.check_gives_up(sender, r"(?s)\d+ lines could not be written.*rest was not read")

    def test_send_loses_nothing_to_a_slow_reader(self):
        start, end = os.pipe()
        source = self.spawn("cat", "big.csv", stdout=subprocess.PIPE)
        with source.stdout:
            sender = self.spawn(FRAMETAIL, "send", "-", stdin=source.stdout, stdout=end)
        self.until_full(end)
        os.close(end)
        with open(start, "rb") as reader:
            self.assertEqual(frames_of(self.report("-", stdin=reader.read())), 200000)
        self.assertEqual(sender.wait(PATIENCE_S), 0)

    def test_a_fifo_that_is_not_opened_or_not_read_stops_no_monitoring(self):
        for cause in ("no program opened it", "did not keep up"):
            watcher = self.watch("big.csv", "--record", "fifo")
            watcher.until_frames(200000)
            watcher.stop()
            self.assertEqual(watcher.status, 3)
            self.assertRegex(watcher.errors, rf"fifo: \d+ lines could not be written: .*{cause}")
            self.addCleanup(os.close, os.open(self.dir / "fifo", os.O_RDONLY | os.O_NONBLOCK))

    def test_a_fifo_that_is_opened_late_gets_everything(self):
        watcher = self.watch("big.csv", "--record", "fifo")
        watcher.until_frames(200000)
        with open(self.dir / "copy.csv", "wb") as copy:
            reader = self.spawn("cat", "fifo", stdout=copy)
        wait_for((self.dir / "copy.csv").read_bytes)
        watcher.stop()
        reader.wait(PATIENCE_S)
        self.assertEqual((watcher.status, frames_of(self.report("copy.csv"))), (0, 200000))

    def test_json_into_a_stalled_pipe_ends_on_a_signal(self):
        _, end = self.pipe()
        demo = self.spawn(FRAMETAIL, "demo", "--json", "--interval", "20ms", stdout=end, stderr=subprocess.PIPE)
        self.until_full(end)
        demo.terminate()
        self.check_gives_up(demo, "standard output: .* could not be written")

    def test_a_game_is_ended_though_both_outputs_are_stalled(self):
        _, end = self.pipe()
        while select.select([], [end], [], 0)[1]:
            os.write(end, b"x" * 4096)
        run = self.spawn(FRAMETAIL, "run", "--json", "--duration", "1s", "--", "./game", stdout=end, stderr=end)
        self.assertEqual(run.wait(PATIENCE_S), 3)
        wait_for(lambda: not is_running(int((self.dir / "pid").read_text())))


class Context(Case):
    def record(self, *arguments):
        watcher = self.watch(*arguments, "--record", "rec.csv", "--force")
        watcher.until(frames_of)
        watcher.stop()
        return self.report("rec.csv")["notes"]

    def test_this_machine_is_named_only_for_its_own_logs(self):
        self.write("logs/a.csv", HEADER + rows([10] * 5))
        self.write("home/game_2025-01-01_12-00-00.csv", "fps,frametime,gpu_load\n100,10,97\n")
        for source in (["logs/a.csv"], ["logs"], []):
            notes = self.record(*source)
            self.assertEqual(notes["Kernel"], platform.release())
            self.assertRegex(notes["Date"], r"^\d{4}-\d\d-\d\dT")
        self.frametail("--record", "piped.csv", stdin="10\n")
        self.frametail("demo", "--record", "demo.csv", "--duration", "100ms")
        for name in ("piped.csv", "demo.csv"):
            self.assertEqual({"Date", "Kernel"} & set(self.report(name)["notes"]), {"Date"})

    def test_the_logs_own_notes_win(self):
        own = self.report(FIXTURES / "mangohud.csv")["notes"]
        notes = self.record(FIXTURES / "mangohud.csv")
        self.assertEqual((notes["Kernel"], notes["CPU"]), (own["Kernel"], own["CPU"]))

    def test_limits_are_named_and_every_frame_is_kept(self):
        self.frametail("--record", "rec.csv", "--skip", "1.5s", "--until", "20s", stdin="10\n" * 500)
        self.assertEqual(frames_of(self.report("rec.csv", "--skip", "0")), 500)
        self.assertRegex(
            self.frametail("report", "rec.csv", "--skip", "0").stdout, "Recorded with +--skip 1.5s --until 20s; others"
        )
        self.assertEqual(self.report("rec.csv")["recorded_with"], {"skip_s": 1.5, "until_s": 20})
        self.assertNotIn("others apply", self.frametail("report", "rec.csv").stdout)

    def test_date_and_command_are_no_difference_of_context(self):
        for side in (1, 2):
            self.frametail(
                "--record",
                f"{side}.csv",
                "--note",
                f"Date={side}",
                "--note",
                f"Command=game -{side}",
                stdin=HEADER + rows(jittery(2000, 10)),
            )
        self.write("plain.csv", HEADER + rows(jittery(2000, 10)))
        self.assertEqual(
            codes(self.json("compare", "1.csv", "--vs", "2.csv")),
            codes(self.json("compare", "plain.csv", "--vs", "2.csv")),
        )

    def test_marks_are_relayed_and_bounded(self):
        text = "process,presented_ms\n" + "A,1000\n#mark,A,,0\n" * 300
        url = f"udp://127.0.0.1:{free_port()}"
        watcher = self.watch(url, "--record", "rec.csv")
        self.frametail("send", "-", url, stdin=text)
        watcher.until_frames(300)
        watcher.stop()
        self.assertEqual(self.report("rec.csv")["marks"], [{"at_s": at_s} for at_s in range(45, 301)])
        self.assertRegex(self.frametail("report", "rec.csv").stdout, r"(?s)Marks +0:45.0, 0:46.0,.*and\s+236\s+more")
