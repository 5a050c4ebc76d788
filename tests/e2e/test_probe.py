"""Finding and following the game behind a live source. Which cause a hitch gets is not tested here."""

import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import unittest
from collections import Counter
from pathlib import Path

from harness import FRAMETAIL, HEADER, Case, Watcher, frames_of, free_port, needs, rows, wait_for

# usage: game.py NAME LOG. Files in the working folder steer it. It hitches every 80 frames.
GAME = f"""
import os, sys, threading, time
name, path = sys.argv[1:]
with open("/proc/self/comm", "w") as comm:
    comm.write(name)
log = sys.stdout if path == "-" else open(os.path.expandvars(path), "a")
if not log.seekable() or os.fstat(log.fileno()).st_size == 0:
    log.write({HEADER!r})
last, count = time.monotonic(), 0

def play_sound():
    with open("/proc/thread-self/comm", "w") as comm:
        comm.write("audio")
    with open(os.devnull, "wb", buffering=0) as device:
        while device.write(b"0") + device.write(b"0"):
            time.sleep(0.002)

if name == "loud":
    threading.Thread(target=play_sound, daemon=True).start()

def frame(seconds):
    global last
    time.sleep(0 if name == "busy" and seconds > 0.1 else seconds)
    until = time.monotonic() + (seconds if name == "busy" and seconds > 0.1 else 0.001)
    while (now := time.monotonic()) < until:
        pass
    print(f"Game.exe,7,0x10,{{(now - last) * 1000:.4f}},1", file=log, flush=True)
    last = now

while os.path.exists("game.py") and not os.path.exists(name + ".freeze"):
    count += 1
    frame(0.15 if count % 80 == 0 else 0.008)
    if os.path.exists(name + ".end"):
        for seconds in [0.008] * 20 + [0.9] + [0.008] * 8:
            frame(seconds)
        sys.exit()
if os.path.exists(name + ".close"):
    log.close()
while os.path.exists("game.py"):
    time.sleep(0.05)
"""
# usage: draw.py NAME LIBRARY PAUSE. It writes no log.
DRAWING = """
import ctypes, sys, time
name, library, pause = sys.argv[1:]
with open("/proc/self/comm", "w") as comm:
    comm.write(name)
ctypes.CDLL(library)
while True:
    until = time.process_time() + 0.0005
    while time.process_time() < until:
        pass
    time.sleep(float(pause))
"""
CONTAINER = ["unshare", "--user", "--map-root-user", "--pid", "--mount-proc", "--kill-child"]
NOTICE = "Hitches get no cause"


def works(*command):
    return shutil.which(command[0]) and subprocess.run(command, capture_output=True, check=False).returncode == 0


needs_container = unittest.skipUnless(works(*CONTAINER, "true"), "needs user namespaces")


def threads(line):
    return [thread["name"] for thread in line["threads"] or []]


def judged(line):
    return (
        sum(cause["count"] for cause in line["pacing"]["causes"].values())
        if line["pacing"] and line["pacing"]["causes"]
        else 0
    )


@unittest.skipUnless(Path("/proc/self/schedstat").exists(), "needs schedstat")
class Probe(Case):
    def setUp(self):
        super().setUp()
        self.write("game.py", GAME)
        (self.dir / "logs").mkdir()

    def command(self, name="game", log="logs/a.csv"):
        return [sys.executable, "game.py", name, log]

    def game(self, name="game", log="logs/a.csv", **options):
        return self.spawn(*self.command(name, log), **options)

    def sees(self, watcher, name="game"):
        return watcher.until(lambda line: name in threads(line))

    def falls_silent(self, watcher, word):
        watcher.until(lambda line: (line["state"], line["silence"]) == ("stale", word))

    def errors_after(self, watcher, seconds):
        """What it has said once it has had so many more seconds of frames."""
        start = watcher.until(frames_of)["duration_s"]
        watcher.until(lambda line: line["duration_s"] > start + seconds)
        watcher.stop()
        return watcher.errors

    def check_says_once(self, notice, *wrapper):
        """It says so, and then goes on showing frames, with no threads."""
        errors = self.dir / "errors"
        with open(errors, "w", encoding="utf-8") as file:
            watcher = Watcher(
                self.spawn(
                    *wrapper,
                    FRAMETAIL,
                    "watch",
                    "logs/a.csv",
                    "--json",
                    "--interval",
                    "20ms",
                    stdout=subprocess.PIPE,
                    stderr=file,
                )
            )
        wait_for(lambda: notice in errors.read_text(), errors.read_text)
        before = frames_of(watcher.until(frames_of))
        self.assertEqual(threads(watcher.until(lambda line: frames_of(line) > before + 100)), [])
        self.assertEqual(errors.read_text().count(NOTICE), 1)

    def test_on_a_full_machine_it_gives_way_and_misses_nothing(self):
        self.env["FRAMETAIL_DEBUG"] = str(self.dir / "debug")
        self.write("debug", "")
        for _ in range(os.cpu_count()):
            self.spawn("yes", stdout=subprocess.DEVNULL)
        game, watcher = self.game(), self.watch("logs/a.csv", "--from-start")
        wait_for(lambda: "giving way: the machine is full" in (self.dir / "debug").read_text())
        before = judged(watcher.until(frames_of))
        watcher.until(lambda line: judged(line) > before + 1)
        self.write("game.end", "")
        game.wait()
        watcher.until_frames(len((self.dir / "logs/a.csv").read_text().splitlines()) - 1)
        wait_for(lambda: (self.dir / "debug").read_text().rpartition("giving way: ")[2].startswith("no longer"))
        watcher.stop()

    def test_a_file_and_the_three_silences(self):
        game, watcher = self.game(), self.watch("logs/a.csv")
        self.assertIsNone(watcher.until(lambda line: judged(line) and line["state"] == "live")["silence"])
        self.write("game.freeze", "")
        self.falls_silent(watcher, "frozen")
        game.send_signal(signal.SIGSTOP)
        self.falls_silent(watcher, "suspended")
        game.kill()
        self.falls_silent(watcher, "exited")
        watcher.stop()
        self.assertNotIn(NOTICE, watcher.errors)

    def test_send_carries_causes_and_silences(self):
        address = f"udp://127.0.0.1:{free_port()}"
        watcher, game = self.watch(address), self.game()
        self.spawn(FRAMETAIL, "send", "logs", address, stderr=subprocess.DEVNULL)
        watcher.until(judged)
        game.send_signal(signal.SIGSTOP)
        self.falls_silent(watcher, "suspended")
        game.kill()
        self.falls_silent(watcher, "exited")

    def test_a_stream_with_its_own_causes_is_left_alone(self):
        self.game()
        sender = self.spawn(FRAMETAIL, "send", "logs/a.csv", "-", stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        bystander = self.game("bystander", "other.csv")
        watcher = self.watch("-", "--pid", bystander.pid, stdin=sender.stdout)
        self.sees(watcher)
        bystander.kill()
        self.assertNotIn(NOTICE, self.errors_after(watcher, 4))

    def test_an_audio_thread_is_not_the_presenter(self):
        self.game("loud")
        watcher = self.watch("logs/a.csv", "--record", "run.csv")
        watcher.until(lambda line: judged(line) >= 4 and "audio" in threads(line))
        watcher.stop()
        presenters = re.findall(r",presenter,(\w+),", (self.dir / "run.csv").read_text())
        self.assertEqual(Counter(presenters).most_common(1)[0][0], "loud")

    def test_no_source(self):
        self.write("home/.config/MangoHud/MangoHud.conf", f"output_folder={self.dir}/logs\n")
        watcher = self.watch()
        self.game(log="logs/game_2026-01-02_03-04-05.csv")
        self.sees(watcher)

    def test_run_judges_the_last_hitch(self):
        launcher = self.script(
            "launcher",
            'for folder in "$HOME"/.local/state/frametail/logs/*/; do :; done\n'
            + shlex.join(self.command()[:-1])
            + ' "$folder/a.csv"\n',
        )
        watcher = self.watch("--record", "run.csv", "--", launcher, command="run")
        self.sees(watcher)
        self.write("game.end", "")
        watcher.end()
        longest = max(self.report("run.csv", "--hitches")["hitches"], key=lambda hitch: hitch["length_ms"])
        self.assertIsNotNone(longest["cause"])

    def test_a_second_watcher_shows_the_causes_that_are_kept(self):
        """The second probes another process, so that its own causes would differ."""
        launcher = self.script(
            "launcher",
            'for folder in "$HOME"/.local/state/frametail/logs/*/; do :; done\n'
            + shlex.join(self.command("busy")[:-1])
            + ' "$folder/a.csv"\n',
        )
        first = self.watch("--duration", "10m", "--", launcher, command="run")
        self.sees(first, "busy")
        folder = next(self.store.glob("*.run"))
        second = self.watch(folder, "--record", "shown.csv", "--pid", self.spawn("sleep", "600").pid)
        before = judged(second.until(judged))
        second.until(lambda line: judged(line) >= before + 4)
        second.stop()
        first.stop()
        shown, kept = (
            {hitch["at_s"]: hitch["cause"] for hitch in self.report(log, "--hitches", "--section", "all")["hitches"]}
            for log in ("shown.csv", folder)
        )
        both = [at_s for at_s in shown if shown[at_s] and at_s in kept]
        self.assertGreaterEqual(len(both), 4)
        self.assertEqual([shown[at_s] for at_s in both], [kept[at_s] for at_s in both])

    @needs_container
    def test_a_container_where_the_log_has_another_path(self):
        (self.dir / "inside").mkdir()
        self.spawn(
            *CONTAINER, "sh", "-c", "mount --bind logs inside && exec " + shlex.join(self.command(log="inside/a.csv"))
        )
        self.sees(self.watch("logs"))

    def test_idle_holders_of_the_log_are_passed_over(self):
        with open(self.dir / "logs/a.csv", "a", encoding="utf-8") as log:
            for _ in range(12):
                self.spawn("sleep", "600", stdout=log)
            game = self.game(log="-", stdout=log)
        watcher = self.watch("logs/a.csv")
        self.assertEqual(threads(self.sees(watcher)), ["game"])
        game.kill()
        self.falls_silent(watcher, "exited")

    def test_a_wineserver_that_holds_the_log_is_not_the_game(self):
        busy = "open('/proc/self/comm', 'w').write('wineserver64'); import os, time\n"
        busy += "while os.write(2, b'0') + os.write(2, b'0'): time.sleep(0.001)"
        with open(self.dir / "logs/a.csv", "a", encoding="utf-8") as log:
            server = self.spawn(sys.executable, "-c", busy, stdout=log, stderr=subprocess.DEVNULL)
        wait_for(lambda: "wineserver" in Path(f"/proc/{server.pid}/comm").read_text())
        self.game()
        self.assertEqual(threads(self.watch("logs/a.csv").until(threads)), ["game"])

    def check_restart(self, source, second_log, between=lambda: None):
        first, watcher = self.game("first"), self.watch(source)
        self.sees(watcher, "first")
        first.kill()
        first.wait()
        between()
        self.game("second", second_log)
        before = judged(self.sees(watcher, "second"))
        watcher.until(lambda line: judged(line) > before)

    def test_a_restart_that_adds_to_the_log(self):
        self.check_restart("logs/a.csv", "logs/a.csv")

    def test_a_restart_that_replaces_the_log(self):
        self.check_restart("logs/a.csv", "logs/a.csv", (self.dir / "logs/a.csv").unlink)

    def test_a_restart_with_a_new_log(self):
        self.check_restart("logs", "logs/b.csv")

    def test_a_game_that_closes_its_log_is_not_frozen_and_is_seen_to_exit(self):
        game, watcher = self.game(), self.watch("logs/a.csv")
        self.sees(watcher)
        self.write("game.close", "")
        self.write("game.freeze", "")
        self.falls_silent(watcher, None)
        game.kill()
        self.falls_silent(watcher, "exited")

    def test_old_hitches_get_no_cause(self):
        self.write("logs/a.csv", HEADER + rows(([9] * 99 + [5000]) * 3 + [9] * 99))
        watcher = self.watch("logs/a.csv", "--from-start", "--record", "run.csv")
        self.game()
        watcher.until(judged)
        watcher.stop()
        hitches = self.report("run.csv", "--hitches")["hitches"]
        self.assertEqual([hitch["cause"] for hitch in hitches[:3]], [None] * 3)

    def test_pid_for_a_pipe(self):
        game = self.game(log="-", stdout=subprocess.PIPE)
        self.sees(self.watch("-", "--pid", game.pid, stdin=game.stdout))

    def test_pid_for_udp(self):
        address = f"udp://127.0.0.1:{free_port(socket.SOCK_DGRAM)}"
        watcher = self.watch(address, "--pid", self.game().pid)
        self.spawn(FRAMETAIL, "send", "--no-probe", "logs/a.csv", address, stderr=subprocess.DEVNULL)
        self.sees(watcher)

    def test_a_pid_that_does_not_exist(self):
        ended = self.spawn("true")
        ended.wait()
        self.game()
        watcher = self.watch("logs/a.csv", "--pid", ended.pid)
        self.assertEqual(self.errors_after(watcher, 0.5).count(f"process {ended.pid} does not exist"), 1)

    @needs_container
    def test_a_reused_pid_is_not_the_game(self):
        """In a PID namespace the next PID can be chosen."""
        script = self.script(
            "reuse",
            f"""sleep 600 & old=$!
{FRAMETAIL} watch logs/a.csv --pid $old --json --interval 20ms >lines 2>errors &
until [ -s lines ]; do sleep 0.02; done
kill $old; wait $old
sleep 0.02 # start times are counted in hundredths of a second
echo $((old - 1)) >/proc/sys/kernel/ns_last_pid
{shlex.join(self.command())} &
echo $old $! >pids
wait
""",
        )
        self.spawn(*CONTAINER, script, stderr=subprocess.DEVNULL)
        wait_for(lambda: (self.dir / "pids").exists() and "has exited" in (self.dir / "errors").read_text())
        self.assertEqual(len(set((self.dir / "pids").read_text().split())), 1)
        self.assertNotIn('"game"', (self.dir / "lines").read_text())

    @needs_container
    def test_a_hidden_writer_is_mentioned_once(self):
        self.game()
        self.check_says_once("cannot see who writes the log", *CONTAINER)

    @needs_container
    def test_a_kernel_without_schedstat_is_mentioned_once(self):
        script = self.script(
            "bare",
            f"""{shlex.join(self.command())} &
mount --bind /dev/null /proc/$!/task/$!/schedstat
until [ -s logs/a.csv ]; do sleep 0.02; done
{FRAMETAIL} watch logs/a.csv --duration 3 2>errors
""",
        )
        self.assertEqual(self.spawn(*CONTAINER, script, stdout=subprocess.DEVNULL).wait(), 0)
        self.assertEqual((self.dir / "errors").read_text().count("has no schedstat"), 1)

    def test_a_program_that_copies_the_log_is_not_the_game(self):
        game = self.game(log="-", stdout=subprocess.PIPE)
        self.spawn("tee", "logs/a.csv", stdin=game.stdout, stdout=subprocess.DEVNULL)
        self.check_says_once("tee writes the log, not the game")

    @needs_container
    def test_under_gamescope_it_follows_the_busiest_game_there(self):
        self.write("draw.py", DRAWING)
        inside = "GAMESCOPE_WAYLAND_DISPLAY=gamescope-0"
        script = self.script(
            "session",
            f"""{shlex.join(self.command("mangoapp"))} &
{sys.executable} draw.py outside libvulkan.so.1 0 &
{inside} {sys.executable} draw.py compiler libm.so.6 0 &
{inside} {sys.executable} draw.py launcher libvulkan.so.1 0.004 &
(until [ -e play ]; do sleep 0.02; done; {inside} exec {sys.executable} draw.py game libvulkan.so.1 0) &
exec {FRAMETAIL} watch logs --json --interval 20ms
""",
        )
        watcher = Watcher(self.spawn(*CONTAINER, script, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        self.sees(watcher, "launcher")
        self.write("play", "")
        self.sees(watcher, "game")
        self.assertEqual({name for line in watcher.lines for name in threads(line)}, {"launcher", "game"})

    def test_a_finished_log_gets_no_notice(self):
        self.write("logs/a.csv", HEADER + rows([9] * 500))
        self.assertNotIn(NOTICE, self.frametail("watch", "logs/a.csv", "--duration", "4").stderr)

    @needs("strace")
    @unittest.skipUnless(works("strace", "true"), "needs ptrace")
    def test_no_probe_looks_at_no_other_process(self):
        self.game()
        wait_for((self.dir / "logs/a.csv").exists)
        self.env["ASAN_OPTIONS"] = "detect_leaks=0"  # that check needs ptrace for itself
        for options, check in ([], self.assertRegex), (["--no-probe"], self.assertNotRegex):
            self.spawn(
                "strace",
                "-o",
                "calls",
                "-e",
                "trace=%file",
                FRAMETAIL,
                "watch",
                "logs/a.csv",
                "--duration",
                "2",
                *options,
                stdout=subprocess.DEVNULL,
            ).wait()
            check((self.dir / "calls").read_text(), r'"/proc(/\d|")')

    def test_only_the_games_own_wineserver_is_part_of_it(self):
        shutil.copy(os.path.realpath(sys.executable), self.dir / "wine64-preloader")
        for name, prefix in ("wineserver32", "/other"), ("wineserver", "/own/"):
            self.game(name, name + ".csv", env={**self.env, "WINEPREFIX": prefix})
            wait_for((self.dir / (name + ".csv")).exists)
        self.spawn(
            "./wine64-preloader",
            *self.command()[1:],
            env={**self.env, "WINEPREFIX": "/own", "PYTHONHOME": sys.base_prefix},
        )
        self.assertEqual(sorted(threads(self.sees(self.watch("logs/a.csv"), "wineserver"))), ["game", "wineserver"])
