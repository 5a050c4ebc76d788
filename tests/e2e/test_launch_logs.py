"""The logs of one launch are one run, the same live and later: side by side, in turn, or repeating the layer's."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from harness import FRAMETAIL, PATIENCE_S, Case, codes, frames_of, wait_for

# What the made-up games share. `step` waits until the test has seen what was written so far.
PRELUDE = """
import glob, os, time
os.chdir(os.environ["FRAMETAIL_LAYER_FOLDER"])
DATE = time.strftime("_%Y-%m-%d_%H-%M-%S.csv")
presents = 0

def log(name, head):
    file = open(name, "w", buffering=1)
    file.write(head)
    return file

def hud(name):
    return log(name + DATE, "fps,frametime,gpu_load,gpu_power,gpu_temp\\n")

def mark(name, offsets=""):
    number = 1 + len(glob.glob(".twin-*-" + name))
    return log(f".twin-{number:04}-{name}", f"{offsets}={open(name, 'rb').read(1024).hex()}\\n")

def layer():
    head = "#frametail-layer,1\\npresent_ns,swap_chain,thread,gpu_ns\\n#process,1,game\\n"
    return log("vulkan-0001.csv", head + "0,1,1,\\n")

def present(file, count):
    global presents
    file.write("".join(f"{(presents + 1 + i) * 10**7},1,1,\\n" for i in range(count)))
    presents += count

def draw(file, count, ms):
    file.write(f"{1000 / ms},{ms},97,123,0\\n" * count)

def is_asked(name):
    return os.path.exists(os.path.join(os.environ["HOME"], name))

def step(name):
    while not is_asked(name):
        time.sleep(0.01)
"""


def lengths(log):
    return round(log["duration_s"], 3), sorted(each["frames"] for each in log["streams"])


class LaunchCase(Case):
    def start(self, body, *options):
        self.write("game.py", PRELUDE + body)
        watcher = self.watch("--with", "layer", *options, "--", sys.executable, "game.py", command="run")
        self.addCleanup(lambda: [self.ask(name) for name in "abcd"])
        return watcher

    def ask(self, name):
        self.write(f"home/{name}", "")

    def later(self, *options, status=0):
        """The launch as it is read from its folder, followed from its start, and read from a copy."""
        launch = next(self.store.glob("*.run"))
        followed = self.watch(launch)
        report = self.report(launch, *options, status=status)
        followed.until(lambda line: line["streams"] and lengths(line)[1] == lengths(report)[1])
        copy = shutil.copytree(launch, self.dir / "copy" / launch.name, copy_function=shutil.copy)
        return [report, followed.stop(), self.report(copy, *options, status=status)]


class SideBySide(LaunchCase):
    def test_two_logs_of_one_program_are_not_joined(self):
        body = """
one, two = layer(), hud("game")
for _ in range(30):
    present(one, 10)
    draw(two, 2, 50)
    time.sleep(0.1)
one.write(f"#exited,{presents * 10**7}\\n")
"""
        live = self.start(body).end()
        self.assertEqual(lengths(live)[1], [60, 300])
        self.assertLess(live["duration_s"], 4.5)
        for log in self.later("--min", "avg_fps=30", status=4):
            self.assertEqual((lengths(log), log["series"]), (lengths(live), live["series"]))

    def test_two_programs_leave_a_gate_open_until_one_is_named(self):
        body = """
one, two = hud("menu"), hud("game")
for _ in range(30):
    draw(one, 10, 10)
    draw(two, 2, 50)
    time.sleep(0.1)
"""
        self.start(body).end()
        self.assertIn("--process", self.frametail("report", "@1", "--min", "avg_fps=1", status=4).stdout)
        self.assertEqual(frames_of(self.report("@1", "--min", "avg_fps=1", "--process", "game")), 60)

    def test_a_marks_name_goes_on_into_the_next_log(self):
        body = """
draw(hud("game"), 300, 10)
step("a")
while os.path.exists("game" + DATE):
    time.sleep(0.01)
    DATE = time.strftime("_%Y-%m-%d_%H-%M-%S.csv")
draw(hud("game"), 600, 5)
"""
        watcher = self.start(body)
        watcher.until_frames(300)
        self.frametail("mark", "half size")
        self.ask("a")
        for log in (watcher.end(), self.report("@1")):
            self.assertEqual([each["name"] for each in log["sections"]], [None, "half size"])

    def test_damaged_notes_of_turns_lose_no_frame(self):
        launch = "game_2026-01-01_12-00-00.run"
        for second in (1, 2):
            self.write(f"{launch}/game_2026-01-01_12-00-0{second}.csv", "fps,frametime\n" + "100,10\n" * 100)
        name = "game_2026-01-01_12-00-01.csv"
        turns = [f"turn\t{name}\t{value}" for value in ("-5", "x", "20", "3", "9" * 30)]
        self.write(f"{launch}/.logs", "\n".join(["junk", "turn\tgone.csv\t5", *turns, "turn\t"]))
        self.assertEqual(frames_of(self.report(launch)), 200)
        self.watch(launch).until_frames(200)


class Twins(LaunchCase):
    def check_sensors(self, *options):
        body = """
one, two = layer(), hud("game")
mark("game" + DATE)
while not is_asked("a"):
    present(one, 1)
    draw(two, 1, 10)
    time.sleep(0.01)
one.write(f"#exited,{presents * 10**7}\\n")
print(presents)
"""
        watcher = self.start(body, *options)
        watcher.until(lambda line: "gpu_power_w" in (line["sensors"] or {}))
        self.ask("a")
        logs = [watcher.end(), self.report("@1")]
        for log in logs:
            self.assertEqual(frames_of(log), int(next(self.store.glob("*/game.out")).read_text()))
            self.assertEqual((len(log["streams"]), log["sensors"]["gpu_power_w"]["mean"]), (1, 123))
            self.assertNotIn("gpu_temp_c", log["sensors"])
        return logs

    def test_a_twins_sensors_go_with_the_layers_frames(self):
        self.check_sensors()

    def test_and_without_the_probe(self):
        self.assertEqual([log["threads"] for log in self.check_sensors("--no-probe")], [None, None])

    def test_a_twin_that_comes_before_the_layers_word_and_is_begun_again_counts_nowhere(self):
        body = """
import ctypes
ctypes.CDLL(glob.glob(os.environ["XDG_DATA_DIRS"].split(":")[0] + "/*-64.so")[0])
one = None
for name in "ab":
    with log("frametime_(ms)", f"20.{ord(name)}\\n" * 50) as two:
        time.sleep(0.15)
        mark("frametime_(ms)")
        one = one or layer()
        present(one, 100)
        step(name)
    os.truncate("frametime_(ms)", 0)
"""
        watcher = self.start(body)
        for name, count in zip("ab", (100, 200)):
            watcher.until_frames(count)
            self.ask(name)
        self.assertEqual(lengths(watcher.end()), (2, [200]))

    def test_opengl_frames_before_and_after_vulkans_count_once(self):
        body = """
two = hud("game")
draw(two, 100, 20)
step("a")
marker = mark("game" + DATE, f"0\\n{two.tell()}\\n")
one = layer()
present(one, 300)
draw(two, 300, 10)
one.write(f"#ended,{presents * 10**7}\\n")
step("b")
ended = two.tell()
draw(two, 50, 40)
marker.write(f"{ended}\\n")
step("c")
"""
        watcher = self.start(body)
        for name, count in zip("abc", (100, 400, 450)):
            watcher.until_frames(count)
            self.ask(name)
        for log in [watcher.end(), *self.later()]:
            self.assertEqual(lengths(log), (7, [50, 100, 300]))
            self.assertEqual([each["from_s"] for each in log["sections"]], [0, 2, 5])


class InTurn(LaunchCase):
    """Mesa's HUD erases its log for each process, and the layer sees only those that draw through Vulkan."""

    GAME = """
NAME = "frametime_(ms)"

def rows(count):
    return f"{10 + count / 10**6}\\n" * count

def copied():
    try:
        return open(".kept-open-" + NAME).read()
    except FileNotFoundError:  # it is renamed whenever the log is erased
        return None

def wait_until_read():
    while copied() != open(NAME).read():
        time.sleep(0.01)

def opengl(count):
    log(NAME, rows(count)).close()
    wait_until_read()

def vulkan(count, opengl_count=0):
    with log(NAME, rows(opengl_count)) as file:
        own_bytes = file.tell()
        if opengl_count:
            wait_until_read()
        else:
            file.write(rows(count)[:100])
        mark(NAME, f"0\\n{own_bytes}\\n" if opengl_count else "")
        file.write(rows(count)[0 if opengl_count else 100:])
    head = f"#frametail-layer,1\\npresent_ns,swap_chain,thread,gpu_ns\\n#process,{count},python\\n"
    times = "".join(f"{i * 10**7},1,1,\\n" for i in range(count + 1))
    log(f"vulkan-{count:04}.csv", f"{head}{times}#exited,{count * 10**7}\\n").close()
    wait_until_read()
"""

    def check(self, steps, frames):
        watcher = self.start(self.GAME + steps)
        for log in [watcher.end(), *self.later()]:
            self.assertEqual(lengths(log)[1], frames)
            self.assertNotIn("truncated", " ".join(codes(log)))

    def test_opengl_and_then_vulkan(self):
        self.check("opengl(100); vulkan(200)", [100, 200])

    def test_vulkan_and_then_opengl(self):
        self.check("vulkan(100); opengl(200)", [100, 200])

    def test_a_log_that_waits_for_a_marker_loses_nothing_when_it_is_erased(self):
        self.check("opengl(100); vulkan(200); opengl(300); opengl(400); vulkan(500)", [100, 200, 300, 400, 500])

    def test_the_copy_of_a_log_that_partly_repeats(self):
        self.check("vulkan(200, 100); vulkan(300); opengl(400)", [100, 200, 300, 400])

    def test_a_launch_that_nobody_watches_but_from_elsewhere(self):
        self.write("game.py", PRELUDE + self.GAME + 'vulkan(100); step("a"); opengl(200); step("b"); vulkan(300)')
        self.addCleanup(lambda: [self.ask(name) for name in "ab"])
        command = "run", "--with", "layer", "--", sys.executable, "game.py"
        game = self.spawn(FRAMETAIL, *command, stdout=subprocess.DEVNULL)
        follower = self.watch(wait_for(lambda: next(self.store.glob("*.run/vulkan-0100.csv"), None)).parent)
        for name, frames in (("a", [100]), ("b", [100, 200]), ("c", [100, 200, 300])):
            follower.until(lambda line: line["streams"] and lengths(line)[1] == frames)
            self.ask(name)
        game.wait(PATIENCE_S)
        for log in [follower.stop(), *self.later()]:
            self.assertEqual(lengths(log)[1], [100, 200, 300])

    def test_each_log_keeps_its_program_when_one_between_only_repeats(self):
        launch, name = "game_2026-01-01_12-00-00.run", "frametime_(ms)"
        for file, row in ((f".kept-0001-{name}", "10.0\n"), (f".kept-0002-{name}", "20.0\n"), (name, "30.0\n")):
            self.write(f"{launch}/{file}", row * 100)
        self.write(f"{launch}/.twin-0001-{name}", f"={b'20.0'.hex()}\n")
        programs = {name: "menu", f"{name} #2": "intro", f"{name} #3": "racer"}
        self.write(f"{launch}/.logs", "".join(f"program\t{log}\t{who}\n" for log, who in programs.items()))
        followed = self.watch(launch).until(lambda line: len(line["streams"] or []) == 2)
        for log in (self.report(launch), followed):
            self.assertEqual(sorted(each["process"] for each in log["streams"]), ["menu", "racer"])

    def check_gate(self, intrusion, status):
        body = f"""
one, two = layer(), log(NAME, rows(50))
mark(NAME)
present(one, 300)
wait_until_read()
{intrusion}
two.write(rows(50))
while os.path.getsize(".kept-open-" + NAME) < os.path.getsize(NAME):
    time.sleep(0.01)
one.write(f"#exited,{{presents * 10**7}}\\n")
"""
        self.write("game.py", PRELUDE + self.GAME + body)
        gate = "--min", "avg_fps=1"
        self.frametail("run", "--with", "layer", *gate, "--", sys.executable, "game.py", status=status)
        self.assertEqual(frames_of(self.report("@1", *gate, status=status)), 300)

    def test_a_second_writer_at_the_start_leaves_the_run_in_doubt(self):
        self.check_gate('with open(NAME, "r+") as file: file.write(rows(5))', 4)

    def test_a_second_writer_past_the_end_leaves_the_run_in_doubt(self):
        self.check_gate("two.seek(5000)", 4)

    def test_a_process_that_only_truncates_the_log_leaves_no_doubt(self):
        self.check_gate("os.truncate(NAME, 0); two.seek(600)", 0)


class Ending(LaunchCase):
    def test_what_a_game_draws_while_it_is_being_ended_counts_nowhere(self):
        body = """
import signal, sys
file = hud("game")
signal.signal(signal.SIGTERM, lambda *_: (draw(file, 50, 100), sys.exit()))
while True:
    draw(file, 1, 10)
    time.sleep(0.01)
"""
        live = self.start(body, "--duration", "2s").end()
        for log in self.later():
            self.assertEqual(lengths(log), lengths(live))


class Names(Case):
    def setUp(self):
        super().setUp()
        # Any library will do, under the name of one that draws.
        mapped = re.search(r"/\S*/libm\.so\S*", Path("/proc/self/maps").read_text())
        self.drawing = f"LD_PRELOAD={shutil.copy(mapped[0], self.dir / 'libGL.so')}"

    def play(self, program, *command):
        """A game that logs as Mesa's HUD does, with no name in its log."""
        body = 'exec >"$GALLIUM_HUD_DUMP_DIR/frametime_(ms)"; for n in $(seq 200); do echo 10.0; done\n'
        self.write("draw.sh", body + 'until [ -e "$HOME/stop" ]; do sleep 0.01; done; rm "$HOME/stop"')
        (self.dir / "draw.sh").chmod(0o755)
        shutil.copy("/bin/sh", self.dir / program)
        watcher = self.watch("--with", "mesa", "--", *command, command="run")
        watcher.until_frames(200)
        self.write("home/stop", "")
        return [watcher.end()["process"], self.report("@1")["process"]]

    def test_a_log_of_mesas_is_named_after_the_process_that_draws(self):
        self.script("start.sh", f'{self.drawing} exec "./$1" draw.sh')
        for program in ("racer", "shooter"):
            self.assertEqual(self.play(program, "./start.sh", program), [program] * 2)
        rows = self.json("history")["runs"]
        self.assertEqual([row["process"] for row in rows], ["shooter", "racer"])

    def test_the_name_is_the_executables_as_the_layer_and_mangohud_give_it(self):
        (self.dir / "link").symlink_to("racer")
        self.assertEqual(self.play("racer", "env", self.drawing, "./link", "draw.sh"), ["racer"] * 2)
        self.write("link.sh", f"#!{self.dir}/racer\n. ./draw.sh")
        (self.dir / "link.sh").chmod(0o755)
        self.assertEqual(self.play("racer", "env", self.drawing, "./link.sh"), ["racer"] * 2)

    def test_a_second_program_does_not_take_the_name_of_the_first(self):
        for program in ("menu", "racer"):
            shutil.copy("/bin/sh", self.dir / program)
        body = """exec >"$GALLIUM_HUD_DUMP_DIR/frametime_(ms)"; for n in $(seq 200); do echo $1; done
until [ -e "$HOME/$1" ]; do sleep 0.01; done; [ $1 = 20.0 ] || exec ./racer draw.sh 20.0"""
        self.write("draw.sh", body)
        watcher = self.watch("--with", "mesa", "--", "env", self.drawing, "./menu", "draw.sh", "10.0", command="run")
        self.addCleanup(lambda: [self.write(f"home/{name}", "") for name in ("10.0", "20.0")])
        for count, name in ((1, "10.0"), (2, "20.0")):
            watcher.until(lambda line: len(line["streams"] or []) == count)
            self.write(f"home/{name}", "")
        for log in (watcher.end(), self.report("@1")):
            self.assertEqual(sorted(each["process"] for each in log["streams"]), ["menu", "racer"])

    def test_a_program_that_only_writes_the_log_gives_it_no_name(self):
        self.assertEqual(self.play("racer", self.script("start.sh", "exec ./racer draw.sh")), ["start.sh"] * 2)
