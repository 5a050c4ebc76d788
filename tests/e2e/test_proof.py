"""A gate passes only on a run that is known to be whole, live and when it is read back."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from harness import FRAMETAIL, HEADER, PATIENCE_S, Case, codes, frames_of, is_running, jittery, needs, rows, wait_for
from screens import Tmux

GATE = ("--max", "max_ms=100")
# It logs where Mesa's HUD would. "step N" waits until the test has made the file go-N, or is over.
GAME = """echo $$ >pid; log="$GALLIUM_HUD_DUMP_DIR/frametime_(ms)"
frames() { yes "$2" | head -n "$1" >>"$log"; }
step() { until [ -e "go-$1" ]; do [ -e pid ] || exit; sleep 0.02; done; }
"""


class Launching(Case):
    def launch(self, body, *options):
        return [
            "run",
            "--with",
            "mesa",
            *options,
            "--",
            self.script(f"game{len(list(self.dir.glob('game*')))}", GAME + body),
        ]

    def start(self, *arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        return self.spawn(FRAMETAIL, *arguments, **{**pipes, **options})

    def ends(self, process, status):
        said = " ".join(process.communicate(timeout=PATIENCE_S)[0].split())
        self.assertEqual(process.returncode, status, said)
        return said

    def reason(self, *arguments):
        return self.report(*arguments, *GATE, status=4)["gate"]["requirements"][0]["reason"]

    def folder(self):
        return wait_for(lambda: next(self.store.glob("*.run"), None))

    def copied(self, count):
        """Wait until whoever looks after the launch has read so many frames of its present log."""
        copy = self.folder() / ".kept-open-frametime_(ms)"
        wait_for(lambda: copy.exists() and copy.read_bytes().count(b"\n") == count)

    def helper(self):
        def has_journal(process):
            try:
                return any(link.resolve().name == ".journal" for link in (process / "fd").iterdir())
            except OSError:
                return False

        def find():
            ours = (path for path in Path("/proc").glob("[0-9]*") if has_journal(path))
            return next((int(path.name) for path in ours if (path / "cwd").resolve() == self.dir), None)

        return wait_for(find)


class HangAtTheEnd(Launching):
    def test_it_passes_nowhere_and_until_is_the_way_out(self):
        hang = "frames 600 10; sleep 5"
        self.script("bin/mangohud", "echo v0.6.8")
        self.env["PATH"] = f"{self.dir}/bin:{self.env['PATH']}"

        def start(name, *arguments, **options):
            return self.start(*arguments, env={**self.env, "XDG_STATE_HOME": str(self.dir / name)}, **options)

        feeder = self.spawn("sh", "-c", "yes 10 | head -n 600; sleep 5", stdout=subprocess.PIPE)
        piped = start("piped", "-", *GATE, "--record", "piped.csv", stdin=feeder.stdout)
        gated = start("gated", *self.launch(hang, *GATE, "--junit", "junit.xml"))
        recorded = start("recorded", *self.launch(hang, "--record", "run.csv"))
        unwatched = start("unwatched", *self.launch(hang, "--no-probe"))
        limited = start("limited", *self.launch(hang, *GATE, "--until", "5s"))
        restart = 'frames 400 10; sleep 5; : >"$log"; frames 20 9'
        restarted = start("restarted", *self.launch(restart, *GATE))
        splashed = start("splashed", *self.launch(restart.replace("400", "40").replace("20", "500"), *GATE))
        helped = start("helped", *self.launch("frames 600 10; sleep 1; frames 1 10; sleep 5 &", *GATE))
        slow, quick = (self.script(name, GAME + body) for name, body in (("slow", hang), ("quick", "frames 600 10")))
        bench = start("bench", "bench", "--runs", "1", "--warmup", "0", "--fail-if-worse", "5%", quick, slow)
        for process in (piped, gated, bench):
            self.assertIn("--until or --duration suits a game that is slow to exit", self.ends(process, 4))
        for process in (recorded, unwatched, limited, splashed, helped):
            self.ends(process, 0)
        self.assertIn("went silent for a while", self.ends(restarted, 4))
        self.assertIn("was silent for its last", ElementTree.parse(self.dir / "junit.xml").find(".//error").text)
        launches = [next(self.dir.glob(f"{name}/*/logs/*.run")) for name in ("gated", "recorded", "unwatched")]
        for log in ("piped.csv", "run.csv", *launches, launches[0] / "frametime_(ms)"):
            self.assertIn("was silent for its last", self.reason(log), log)
            self.report(log, *GATE, "--until", "5s")


class Unfinished(Launching):
    def test_a_killed_test_passes_no_later_gate(self):
        test = self.start(*self.launch("frames 100 10; step 1", *GATE, "--duration", "60s", "--record", "run.csv"))
        wait_for(lambda: (self.dir / "run.csv").exists() and (self.dir / "run.csv").read_text().count("\n") > 100)
        test.kill()
        wait_for(lambda: not is_running(int((self.dir / "pid").read_text())))
        for log in ("run.csv", "@1"):
            report = self.report(log, *GATE, status=4)
            self.assertIn("unfinished", codes(report))
            self.assertIn("unfinished", report["gate"]["requirements"][0]["reason"])
            self.frametail(log, *GATE, "--from-start", "--duration", "0.3", status=4)
        text = (self.dir / "run.csv").read_text()
        self.frametail("-", *GATE, "--record", "copy.csv", stdin=text, status=4)
        self.assertIn("unfinished", self.reason("copy.csv"))
        self.frametail("-", *GATE, stdin=self.frametail("send", "-", "-", stdin=text).stdout, status=4)

    def test_a_recording_that_was_cut_short_is_unfinished(self):
        self.frametail("-", "--record", "run.csv", stdin="10\n" * 500)
        lines = (self.dir / "run.csv").read_text().splitlines(keepends=True)
        self.assertNotIn("unfinished", codes(self.report("run.csv", *GATE)))
        self.assertIn("unfinished", self.reason(self.write("cut.csv", "".join(lines[:400]))))
        self.assertIn("unfinished", self.reason(self.write("joined.csv", "".join(lines[:400] + lines))))
        self.report("cut.csv", *GATE, "--until", "3s")

    def test_a_test_that_a_signal_stops_is_unfinished(self):
        test = self.start(*self.launch("frames 100 10; step 1", *GATE, "--record", "run.csv"))
        self.copied(100)
        test.terminate()
        self.assertIn("stopped before its game ended", self.ends(test, 4))
        self.assertIn("stopped before its game ended", self.reason("run.csv"))

    def test_frames_must_reach_until(self):
        self.assertIn("end at 4.0 s, before --until 6s", self.reason(self.write("a.csv", "10\n" * 400), "--until", "6"))
        self.report("a.csv", *GATE, "--until", "4.1")

    def test_a_good_unwatched_launch_passes_as_soon_as_its_game_has_ended(self):
        for lingering in ("", "sleep 600 >/dev/null 2>&1 & echo $! >service"):
            self.frametail(*self.launch(f"frames 300 10; {lingering}"))
            self.assertEqual(frames_of(self.report("@1", *GATE)), 300)
        os.kill(int((self.dir / "service").read_text()), signal.SIGKILL)

    def test_an_unwatched_game_that_fails_does_not_pass(self):
        """Its parent asks after it only at the end, as any kernel allows, or at once."""
        kernel = tuple(map(int, re.findall(r"\d+", os.uname().release)[:2]))
        for number, (ending, words) in enumerate((("kill -SEGV $$", "crashed"), ("exit 9", "status 9"))):
            game = self.start(*self.launch(f"ulimit -c 0; frames 300 10; step {number}; {ending}"))
            wait_for(lambda: len(list(self.store.glob("*.run/.kept-open-*"))) == 1)
            self.write(f"go-{number}", "")
            if number == 1 and kernel >= (6, 15):
                game.wait(PATIENCE_S)
            wait_for(lambda: not list(self.store.glob("*.run/.kept-open-*")))
            self.assertIn(words, self.reason("@1"))
        self.frametail(*self.launch("frames 300 10; exit 9", "--until", "2s"), status=9)
        self.report("@1", *GATE)


class ErasedLogs(Launching):
    SCENES = 'frames 300 10; step 1; : >"$log"; frames 200 20; step 2; : >"$log"; frames 50 40'

    def play_scenes(self):
        for step, count in ((1, 300), (2, 200)):
            self.copied(count)
            self.write(f"go-{step}", "")

    def check_whole(self):
        log = self.report("@1", *GATE)
        self.assertEqual((frames_of(log), log["duration_s"], codes(log)), (550, 9, []))
        return log

    def test_a_watched_launch_keeps_them(self):
        game = self.start(*self.launch(self.SCENES, *GATE))
        self.play_scenes()
        self.assertIn("550 frames", self.ends(game, 0))
        self.check_whole()
        self.assertEqual(frames_of(self.watch("@1").until_frames(550)), 550)
        self.assertEqual(len(list(self.folder().glob(".kept-*"))), 2)

    def test_an_unwatched_launch_keeps_them_and_their_marks(self):
        game = self.start(*self.launch(self.SCENES, "--no-probe"))
        self.copied(300)
        screen = Tmux.of(self, "@1")
        screen.shows("100")
        screen.press("m")
        wait_for(lambda: "#mark" in (self.folder() / ".journal").read_text())
        self.play_scenes()
        self.ends(game, 0)
        self.assertEqual(self.check_whole()["marks"], [{"at_s": 3}])

    def test_a_launch_keeps_them_after_its_dashboard_is_closed(self):
        screen = Tmux.of(self, *self.launch(self.SCENES))
        self.copied(300)
        screen.press("q").shows("exit 0")
        self.helper()
        self.play_scenes()
        wait_for(lambda: not is_running(int((self.dir / "pid").read_text())))
        self.check_whole()

    def test_a_log_that_another_program_truncates_is_kept_whole(self):
        self.start(*self.launch('exec 3<>"$log"; yes 10 | head -n 300 >&3; step 1; : >"$log"; echo 10 >&3'))
        self.copied(300)
        self.write("go-1", "")
        wait_for(lambda: not is_running(int((self.dir / "pid").read_text())))
        self.assertEqual(frames_of(self.report("@1", *GATE)), 301)

    def test_frames_that_were_erased_unread_pass_no_gate(self):
        self.start(*self.launch('frames 300 10; step 1; frames 1 900; sleep 1.1; : >"$log"; frames 400 9; : >done'))
        self.copied(300)
        helper = self.helper()
        os.kill(helper, signal.SIGSTOP)
        self.write("go-1", "")
        wait_for((self.dir / "done").exists)
        os.kill(helper, signal.SIGCONT)
        self.assertIn("erased before it was read", self.reason("@1"))

    def test_a_long_output_keeps_its_start_and_its_end(self):
        self.frametail(*self.launch("frames 100 10; seq 1000000", *GATE))
        output = (self.folder() / "game.out").read_text()
        self.assertLess(len(output), 1 << 20)
        self.assertEqual((output[:4], output[-16:]), ("1\n2\n", "\n999999\n1000000\n"))
        self.assertTrue("left out the middle" in output)


class OwnLimits(Launching):
    def test_they_apply_unless_others_are_given(self):
        self.frametail(*self.launch("frames 20 500; frames 900 10", "--skip", "10s", "--until", "15s", "--record", "a"))
        for log in ("a", "@1"):
            self.assertEqual(frames_of(self.report(log, *GATE)), 500)
            self.assertEqual(frames_of(self.report(log, "--until", "12s")), 200)
            self.assertEqual(frames_of(self.report(log, "--skip", "0", "--until", "end", "--section", "all")), 920)
            replayed = self.frametail("replay", log, "--speed", "1000", "--json").stdout.splitlines()[-1]
            self.assertEqual(frames_of(json.loads(replayed)), 500)
        self.assertEqual(self.json("history")["runs"][0]["avg_fps"], 100)
        self.frametail("-", "--record", "b", "--until", "12s", stdin=(self.dir / "a").read_text())
        self.assertEqual(frames_of(self.report("b")), 200)

    def test_a_run_with_its_start_is_not_compared_with_one_without(self):
        for side, limits in (("a", []), ("b", ["--skip", "0.1s"])):
            for run in range(3):
                (self.dir / side).mkdir(exist_ok=True)
                log = HEADER + rows(jittery(2000, 10, f"{side}{run}"))
                self.frametail("-", *limits, "--record", f"{side}/{run}.csv", stdin=log)
        gate = ("compare", "a", "--vs", "b", "--fail-if-worse", "3%")
        self.assertIn("not-comparable", codes(self.json(*gate, status=4)))
        self.frametail(*gate, "--skip", "1s")

    def test_a_loading_screen_does_not_make_a_slower_build_faster(self):
        for side, loading, ms in (("a", [500] * 20, 10), ("b", [5] * 2000, 11)):
            for run in range(3):
                log = HEADER + rows(loading + jittery(20000 // ms, ms, run + ms))
                (self.dir / side).mkdir(exist_ok=True)
                self.frametail("-", "--skip", "10s", "--record", f"{side}/{run}.csv", stdin=log)
        self.assertRegex(
            self.frametail("compare", "a", "--vs", "b", "--fail-if-worse", "3%", status=1).stdout, "slower"
        )


class Outputs(Launching):
    def on_small_disk(self, commands):
        """Run shell commands, in which "disk" is a folder of 256 KiB."""
        (self.dir / "disk").mkdir()
        script = f'mount -t tmpfs -o size=256k none disk; ft="{FRAMETAIL}"\n{commands}'
        process = self.spawn("unshare", "-rm", "sh", "-c", script, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        return " ".join(process.communicate(timeout=PATIENCE_S)[0].decode().split())

    @needs("unshare")
    def test_a_full_disk_is_named_with_or_without_a_gate(self):
        self.script("game", GAME + "frames 300 10; cat /dev/zero >disk/filler; frames 3000 10; true")
        said = self.on_small_disk(
            """export XDG_STATE_HOME=$PWD/disk
            for options in '--max max_ms=100' --json ''; do
                $ft run --with mesa $options -- ./game >/dev/null; echo "live $?"
                $ft report @1 --max max_ms=100 | tail -n 3; rm -r disk/*
            done"""
        )
        named = f"the disk was full, so the logger may have lost frames: {self.dir}/disk"
        self.assertRegex(
            said, f"{named} live 4 .*inconclusive.*{named}.* {named} live 4 .* live 0 .*inconclusive.*{named}"
        )

    @needs("unshare")
    def test_a_full_disk_destroys_no_export(self):
        self.write("a.csv", "10\n" * 500), self.write("b.csv", "11\n" * 500)
        said = self.on_small_disk(
            """for name in html svg junit; do echo old >disk/$name; done; cat /dev/zero >disk/filler 2>/dev/null
            $ft compare a.csv --vs b.csv --fail-if-worse 1% --force --html disk/html --svg disk/svg --junit disk/junit \
                >/dev/null; echo "status $?"; ls -A disk; cat disk/html disk/svg disk/junit"""
        )
        self.assertRegex(said, "(No space left on device.*){3}status 3 filler html junit svg old old old$")

    def test_an_export_keeps_a_link_and_the_permissions(self):
        self.write("real.html", "old").chmod(0o640)
        (self.dir / "link.html").symlink_to("real.html")
        self.frametail("report", "-", "--html", "link.html", "--force", stdin="10\n" * 500)
        self.assertTrue((self.dir / "link.html").is_symlink())
        self.assertIn("<html", (self.dir / "real.html").read_text())
        self.assertEqual((self.dir / "real.html").stat().st_mode & 0o777, 0o640)

    def test_a_second_recording_into_one_file_is_refused(self):
        first, early = (self.watch("-", "--record", "run.csv", "--force", stdin=subprocess.PIPE) for _ in range(2))
        first.write("10\n" * 200)
        wait_for(lambda: (self.dir / "run.csv").exists() and (self.dir / "run.csv").stat().st_size > 0)
        self.assertIn("another frametail", self.refusal("-", "--record", "run.csv", "--force", stdin="20\n" * 9))
        early.write("20\n" * 9)
        for watcher, status in ((early, 3), (first, 0)):
            watcher.process.stdin.close()
            watcher.end()
            self.assertEqual(watcher.status, status)
        self.assertEqual(frames_of(self.report("run.csv", *GATE)), 200)

    def test_markdown_starts_with_the_result(self):
        text = self.frametail("report", "-", "--markdown", "--min", "avg_fps=200", stdin="10\n" * 500, status=1).stdout
        self.assertRegex(text, r"\Afail: avg")
