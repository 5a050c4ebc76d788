"""The logs of one launch are one run, the same live and later: side by side, in turn, or repeating the layer's."""

import re
import shutil
import sys
from pathlib import Path

from harness import Case, frames_of

# What the made-up games share. `step` waits until the test has seen what was written so far.
PRELUDE = """
import os, time
os.chdir(os.environ["FRAMETAIL_LAYER_FOLDER"])
DATE = time.strftime("_%Y-%m-%d_%H-%M-%S.csv")
presents = 0

def log(name, head):
    file = open(name, "w", buffering=1)
    file.write(head)
    return file

def hud(name):
    return log(name + DATE, "fps,frametime,gpu_load,gpu_power,gpu_temp\\n")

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
open(".twin-game" + DATE, "w").close()
one, two = layer(), hud("game")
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
import ctypes, glob
ctypes.CDLL(glob.glob(os.environ["XDG_DATA_DIRS"].split(":")[0] + "/*-64.so")[0])
one = None
for name in "ab":
    with log("frametime_(ms)", "20.0\\n" * 50) as two:
        time.sleep(0.15)
        open(".twin-frametime_(ms)", "w").close()
        one = one or layer()
        present(one, 100)
        step(name)
    os.truncate("frametime_(ms)", 0)
    os.remove(".twin-frametime_(ms)")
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
marker = log(".twin-game" + DATE, f"0\\n{two.tell()}\\n")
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

    def test_a_script_that_draws_keeps_its_name(self):
        self.assertEqual(self.play("racer", "env", self.drawing, "sh", "./draw.sh"), ["draw.sh"] * 2)

    def test_a_program_that_only_writes_the_log_gives_it_no_name(self):
        self.assertEqual(self.play("racer", self.script("start.sh", "exec ./racer draw.sh")), ["start.sh"] * 2)
