"""Did that help: frametail mark, before and since, two sections compared, and what send says."""

import os
import signal
import subprocess
from pathlib import Path

from harness import FRAMETAIL, HEADER, Case, codes, frames_of, free_port, jittery, needs, rows, wait_for
from screens import Tmux
from test_run import MESA_GAME, PLAYS_ON


def changed(seed=1):
    """30 s at 100 FPS, a mark, a stall, and 25 s at 200 FPS."""
    return HEADER + rows(jittery(3000, 10, seed)) + "# mark half res\n" + rows([900] + jittery(5000, 5, seed))


class Marking(Case):
    def mark(self, *name):
        """On a busy machine the answer can be late, and the request is then withdrawn."""
        command = [FRAMETAIL, "mark", *name]
        return wait_for(lambda: subprocess.run(command, env=self.env, capture_output=True, text=True).stdout)

    def launch(self, body):
        game = self.spawn(
            FRAMETAIL, "run", "--with", "mesa", "--", self.script("quarry", MESA_GAME + body), stdout=subprocess.DEVNULL
        )
        wait_for(lambda: any(log.stat().st_size > 100 for log in self.store.glob("*/*.csv")))
        return game

    def names(self, log):
        return [name for name in dict.fromkeys(section["name"] for section in log["sections"]) if name]

    def growing_log(self):
        self.write("log.csv", HEADER)
        return self.keep_doing(lambda: self.append("log.csv", rows([10] * 5)))

    def test_a_launch_that_nobody_watches_keeps_it_while_its_game_draws_nothing(self):
        game = self.launch("frames 301; until [ -e go ]; do sleep 0.05; done; frames 200")
        wait_for(lambda: frames_of(self.report("@1")) == 300)
        self.assertEqual(self.mark("low,", '"é"\x1b'), 'Marked quarry: low, "é"?\n')
        self.write("go", "")
        game.wait()
        log = self.report("@1")
        self.assertEqual((log["marks"], self.names(log)), ([{"at_s": 3}], ['low, "é"?']))

    def test_on_a_full_machine_the_key_marks_the_latest_frame(self):
        game = self.launch(
            "frames 301; exec >>$log; until [ -e go ]; do echo '0, 0, 100.00, 10000'; sleep 0.01; done\n"
            "frames 300; : >go.done; until [ -e end ]; do sleep 0.05; done"
        )
        for _ in range(os.cpu_count()):
            self.spawn("yes", stdout=subprocess.DEVNULL)
        debug = self.write("debug", "")
        self.env["FRAMETAIL_DEBUG"] = str(debug)
        screen = Tmux.of(self, "watch")
        wait_for(lambda: "the machine is full" in debug.read_text())
        shown = screen.text()
        screen.until(lambda: screen.text() != shown)
        self.write("go", "")
        wait_for((self.dir / "go.done").exists)
        screen.press("m").shows("Marked")
        self.write("end", "")
        game.wait()
        log = self.report("@1", "--section", "all")
        self.assertAlmostEqual(log["marks"][0]["at_s"], log["duration_s"], delta=0.02)

    def test_every_follower_of_a_launch_has_it_once(self):
        game = self.launch(PLAYS_ON)
        port = free_port()
        sender = self.spawn(FRAMETAIL, "send", "@1", "-", stdout=subprocess.PIPE)
        watchers = [self.watch("--record", "kept.csv"), self.watch("@1", "--no-probe"), self.watch(f"udp://:{port}")]
        watchers.append(self.watch("-", stdin=sender.stdout))
        self.spawn(FRAMETAIL, "send", "@1", f"udp://127.0.0.1:{port}")
        for watcher in watchers:
            watcher.until(frames_of)
        for name, shown in (("2", "mark 2"), ("last", "last")):
            self.mark(name)
            for watcher in watchers:
                watcher.until(lambda line, shown=shown: shown in self.names(line))
            frames = max(frames_of(watcher.lines[-1]) for watcher in watchers)
            for watcher in watchers:
                watcher.until(lambda line, frames=frames: frames_of(line) > frames + 200)
        game.terminate()
        for log in [watcher.stop() for watcher in watchers] + [self.report("@1")]:
            self.assertEqual(len(log["marks"]), 2)
        for path in (self.dir / "kept.csv", next(self.store.glob("*/.journal"))):
            marks = [line.rpartition(",")[2] for line in path.read_text().splitlines() if "#mark," in line]
            self.assertEqual(marks, ["mark 2", "last"])

    def test_a_watched_log_gets_it_and_not_again_from_a_sender_beside_it(self):
        self.growing_log()
        sender = self.spawn(FRAMETAIL, "send", "log.csv", "-", stdout=subprocess.PIPE)
        watcher = self.watch("-", "--record", "kept.csv", stdin=sender.stdout)
        watcher.until(frames_of)
        self.assertEqual(self.mark(), "Marked Game.exe\n")
        frames = frames_of(watcher.until(lambda line: line["marks"]))
        watcher.until(lambda line: frames_of(line) > frames + 200)
        watcher.stop()
        self.assertEqual((self.dir / "kept.csv").read_text().count("#mark,"), 1)

    def test_send_carries_it_to_another_machine(self):
        self.growing_log()
        port = free_port()
        desk = {**self.env, "HOME": str(self.dir / "desk")}
        pipe = self.spawn(FRAMETAIL, "send", "log.csv", "-", stdout=subprocess.PIPE).stdout
        watchers = [self.watch(f"udp://:{port}", env=desk), self.watch("-", stdin=pipe, env=desk)]
        self.spawn(FRAMETAIL, "send", "log.csv", f"udp://127.0.0.1:{port}")
        for watcher in watchers:
            watcher.until(frames_of)
        self.mark("boss")
        for watcher in watchers:
            self.assertEqual(len(watcher.until(lambda line: self.names(line) == ["boss"])["marks"]), 1)

    def test_a_game_that_has_ended_is_not_marked(self):
        self.launch("frames 300").wait()
        wait_for(lambda: "#closed" in next(self.store.glob("*/.journal")).read_text())
        os.utime(next(self.store.glob("*/*.csv")), (1e9, 1e9))
        self.write("desktop.csv", HEADER)
        self.keep_doing(lambda: self.append("desktop.csv", rows([10], "dwm.exe")))
        watchers = [self.watch("@1"), self.watch("desktop.csv"), self.watch(command="demo")]
        for watcher in watchers:
            watcher.until(frames_of)
        self.assertIn("no game is being logged", self.refusal("mark"))
        self.assertEqual([log["marks"] for log in (self.report("@1"), *(each.stop() for each in watchers))], [[]] * 4)

    def test_a_request_that_failed_is_not_carried_out_later(self):
        self.growing_log()
        watcher = self.watch("log.csv", "--record", "kept.csv")
        watcher.until(frames_of)
        watcher.process.send_signal(signal.SIGSTOP)
        wait_for(lambda: "\nState:\tT" in Path(f"/proc/{watcher.process.pid}/status").read_text())
        self.refusal("mark", "late")
        watcher.process.send_signal(signal.SIGCONT)
        self.mark("next")
        watcher.until(lambda line: "next" in self.names(line))
        watcher.stop()
        self.assertEqual((self.dir / "kept.csv").read_text().count("#mark,"), 1)

    def test_the_mailbox_does_not_grow_without_end(self):
        mailbox = self.write("home/.local/state/frametail/marks", "\nasked,1,old\n" * 4000)
        self.growing_log()
        watcher = self.watch("log.csv")
        self.mark("new")
        watcher.until(lambda line: self.names(line) == ["new"])
        self.assertLess(mailbox.stat().st_size, 1000)


class BeforeAndSince(Case):
    def test_json_and_the_summary_have_it(self):
        self.assertIsNone(self.report("-", stdin="10\n" * 200)["last_mark"])
        effect = self.report("-", stdin=changed())["last_mark"]
        self.assertEqual((effect["name"], effect["outcome"]), ("half res", "faster"))
        self.assertEqual([round(effect[side]["avg_fps"]) for side in ("before", "since")], [100, 200])
        self.assertRegex(
            self.frametail("-", stdin=changed()).stdout,
            r'(?s)2 half res, load or stall.*Since the mark "half res" at 0:30: faster.*average.*\+100%.*no proof',
        )

    def test_a_log_of_samples_has_rates_and_no_hitch_time(self):
        def samples(ms, first):
            return "".join(f"{1000 / ms},{ms + i % 7 / 99},{(first + i) * 10**8}\n" for i in range(1, 301))

        log = "fps,frametime,elapsed\n" + samples(10, 0) + "# mark\n" + samples(8, 300)
        since = self.report("-", stdin=log)["last_mark"]["since"]
        self.assertEqual(
            (round(since["avg_fps"]), round(since["duration_s"]), since["hitch_ms_per_s"]), (125, 29, None)
        )

    @needs("tmux")
    def test_the_dashboard_shows_it_beside_the_graph_and_later_puts_the_lows_back(self):
        self.write("log.csv", changed())
        screens = [Tmux.of(self, "log.csv", size=size) for size in ((80, 24), (160, 48))]
        screens.append(Tmux.of(self, "replay", "--speed", "1000", "log.csv"))
        for screen in screens:
            screen.shows(r'(?s)Since "half res" at 0:30.*average +\S+ +\S+ +\+100%.*FASTER.*no proof.*Frame time')
        self.assertNotIn("Lows", screens[0].text())
        self.append("log.csv", rows([50] * 3600))
        screens[0].shows("Lows")


class TwoSections(Case):
    def compare(self, *arguments, **options):
        return self.json("compare", *arguments, "--a-section", "1", "--b-section", "Half Res", **options)

    def test_one_run_gives_both_sides_without_the_stall(self):
        self.write("log.csv", changed())
        result = self.compare("log.csv")
        self.assertNotIn("same run", str(result))
        text = self.frametail("compare", "log.csv", "--a-section", "1", "--b-section", "half res").stdout
        self.assertRegex(text, r"(?s)section 1.*half res.*\+100\.")
        self.assertIn("few-runs", codes(result))

    def test_repeated_runs_can_pass_a_gate(self):
        for seed in range(3):
            frames = rows(jittery(2000, 10, seed)), rows(jittery(2000, 8, seed + 3))
            self.write(f"runs/{seed}.csv", HEADER + "# mark half res\n".join(frames))
        self.compare("runs", "--fail-if-worse", "3%")

    def test_freezes_in_a_section_are_shown_and_fail_a_gate(self):
        for seed in range(3):
            freezing = (jittery(1000, 10, seed + 3) + [1000]) * 3 + jittery(300, 10, seed)
            self.write(
                f"runs/{seed}.csv", HEADER + rows(jittery(3300, 10, seed)) + "# mark half res\n" + rows(freezing)
            )
        sides = ("compare", "runs", "--a-section", "1", "--b-section", "half res")
        self.assertRegex(self.frametail(*sides).stdout, r"(?s)changes\sby\s-8\.\d%.*every frame +100\.\d +91\.\d")
        self.assertRegex(self.frametail(*sides, "--fail-if-worse", "3%", status=1).stdout, r"on\severy\sframe\s-8")

    def test_mistakes_are_named(self):
        self.write("log.csv", changed())
        both = ("--a-section", "3", "--b-section")
        self.assertIn('named "half res"', self.refusal("compare", "log.csv", *both, "nothing"))
        self.assertIn("same run is on both sides", self.frametail("compare", "log.csv", *both, "half res").stdout)
        for arguments in (
            ("log.csv", *both[:2]),
            ("log.csv", *both, "3"),
            ("-", *both, "1"),
            ("log.csv", "--vs", "log.csv", *both, "1"),
            ("log.csv", "--section", "1", *both, "1"),
        ):
            self.assertIn("section", self.refusal("compare", *arguments, status=2))


class SendersMessages(Case):
    @needs("tmux")
    def test_the_monitor_shows_what_the_sender_waits_for_and_ends_with_its_error(self):
        screen = Tmux.of(self, before=f"{FRAMETAIL} send log.csv - 2>said |")
        screen.shows(r"(?s)sender.*log\.csv")
        self.assertEqual((self.dir / "said").read_text(), "")
        self.write("new", "Dear diary,\nhello\n").rename(self.dir / "log.csv")
        screen.shows("(?s)the sender failed: log.csv.*unrecognised.*exit 3")
        self.assertIn("unrecognised", (self.dir / "said").read_text())

    def test_into_a_file_it_says_so_itself(self):
        with open(self.dir / "out", "w", encoding="utf-8") as out:
            sender = self.spawn(FRAMETAIL, "send", "log.csv", "-", stdout=out, stderr=subprocess.PIPE, text=True)
        self.assertIn("log.csv", sender.stderr.readline())
        self.assertNotIn("#note", (self.dir / "out").read_text())
