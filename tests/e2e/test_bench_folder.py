"""bench: starting it again, what it stores, and how values reach its commands."""

import json
import os
import shutil
import signal
import subprocess
from xml.etree import ElementTree

import test_bench
from harness import FIXTURES, FRAMETAIL, PATIENCE_S, Case, codes, wait_for

GATE = ("--fail-if-worse", "3%", "--junit", "gate.xml")
COMPARE = ("compare", "results", "--by", "Configuration", "--fail-if-worse", "3%")


class Bench(Case):
    def setUp(self):
        super().setUp()
        self.script("game", test_bench.GAME)
        self.script("bin/mangohud", "echo v0.6.8")
        self.env["PATH"] = f"{self.dir}/bin:{self.env['PATH']}"
        self.start = ("bench", "--with", "mesa", "--out", "results", "--warmup", "0", "--no-probe", "--runs", "2")
        self.bench = (*self.start, "--vary", "us=10000,8000", "./game {us}")

    def started(self):
        return len((self.dir / "order").read_text().split())

    def junit(self):
        return [
            (case[0].tag, case[0].get("message")) for case in ElementTree.parse(self.dir / "gate.xml").iter("testcase")
        ]


class Again(Bench):
    def test_a_finished_bench_is_refused_or_extended_or_replaced(self):
        self.frametail(*self.bench, *GATE)
        self.frametail(*COMPARE)
        for runs in (1, 2):
            self.assertIn("is finished", self.refusal(*self.bench, "--runs", runs, *GATE, status=2))
        self.frametail(*self.bench, "--runs", 3)
        self.assertEqual(self.started(), 6)
        # File times move in steps of a few milliseconds.
        stored_ns = (self.dir / "results/.bench").stat().st_mtime_ns
        wait_for(lambda: self.append("game", "# a new build\n") or (self.dir / "game").stat().st_ctime_ns > stored_ns)
        self.assertIn("./game has changed", self.refusal(*self.bench, "--runs", 4, status=2))
        own = [self.write(f"results/1-us_10000/{name}", "mine") for name in ("run-1.csv.txt", ".run-1", "run-a.csv")]
        self.refusal(*self.bench, "--force", "--html", "missing/page.html")
        self.assertEqual(len(list(self.dir.glob("results/*/run-[0-9].csv"))), 6)
        self.frametail(*self.bench, "--runs", 1, "--force")
        self.assertEqual((self.started(), list(self.dir.glob("results/*/*run-[23]*"))), (8, []))
        self.assertTrue(all(path.exists() for path in own))

    def test_one_skip_holds_for_old_runs_and_new_ones(self):
        self.frametail(*self.bench, "--runs", 1, "--skip", "1s")
        logs = self.json(*self.bench)["sides"]["a"]["logs"]
        self.assertEqual([round(log["duration_s"]) for log in logs], [3, 3])

    def test_another_users_bench_is_only_ever_replaced(self):
        self.frametail(*self.bench, "--runs", 1)
        shutil.rmtree(self.dir / "home/.local")
        self.refusal(*self.bench, "--runs", 1, status=2)
        self.assertIn("cannot be resumed", self.refusal(*self.bench))
        self.frametail(*self.bench, "--runs", 1, "--force")
        self.assertEqual(self.started(), 4)

    def test_a_stopped_bench_writes_an_error_passes_no_gate_and_resumes(self):
        for hang, stop, force in ((5, signal.SIGINT, []), (7, signal.SIGKILL, ["--force"])):
            self.write(f"hang-{hang}", "")
            command = (FRAMETAIL, *self.bench, "--runs", 3, *GATE, *force)
            bench = self.spawn(*command, stderr=subprocess.DEVNULL, start_new_session=True)
            wait_for(lambda: (self.dir / "order").exists() and self.started() == hang)
            os.killpg(bench.pid, stop)
            self.assertEqual(bench.wait(PATIENCE_S), 4 if stop == signal.SIGINT else -stop)
            self.assertRegex(str(self.junit()), r"^\[\('error', '[^']*stopped[^']*'\)\]$")
            self.assertIn("unfinished", codes(self.json(*COMPARE, status=4)))
        self.frametail(*self.bench, "--runs", 3, *GATE)
        self.assertEqual((self.started(), self.junit()), (8, [("system-out", None)]))
        self.assertIn("already exists", self.refusal(*self.bench, "--runs", 4, *GATE, status=2))

    def test_an_unfinished_bench_is_not_resumed_with_a_changed_game(self):
        self.write("hang-5", "")
        bench = self.spawn(FRAMETAIL, *self.bench, "--runs", 3, stderr=subprocess.DEVNULL, start_new_session=True)
        wait_for(lambda: (self.dir / "order").exists() and self.started() == 5)
        os.killpg(bench.pid, signal.SIGKILL)
        bench.wait(PATIENCE_S)
        self.script("game", test_bench.GAME + "# another build")
        for force in ([], ["--force"]):
            self.assertIn("has changed", self.refusal(*self.bench, "--runs", 3, *force, status=2))
        self.assertEqual(self.started(), 5)

    def test_runs_with_frames_that_are_not_whole_are_inconclusive(self):
        self.script("game", test_bench.GAME + '[ "$1" = 10000 ] || exit 9')
        said = self.refusal(*self.bench, "--runs", 1, *GATE, status=4)
        self.assertRegex(said, "us=8000, run 1 went wrong twice: it was not whole .*exited with status 9")
        self.assertRegex(str(self.junit()), r"^\[\('error', .*exited with status 9")
        self.refusal(*self.bench, "--runs", 1, status=2)

    def test_a_lost_baseline_is_not_replaced_by_a_guess(self):
        self.write("crash-9000", "always")
        self.refusal(*self.start, "--vary", "us=9000,8000,10000", "./game {us}")
        self.assertIn("its baseline, has no run", " ".join(self.frametail(*COMPARE, status=4).stdout.split()))

    def test_a_folder_of_release_1_1_0_is_finished_or_resumes_in_its_own_folders(self):
        shutil.copytree(FIXTURES / "stored-1.1.0/bench", self.dir / "results")
        old = (*self.start, "--duration", "1.5s", "--vary", "w=900,1200", "vkcube --width {w} --height 700")
        self.frametail(*COMPARE, status=4)
        self.assertIn("is finished", self.refusal(*old, status=2))
        shutil.rmtree(self.dir / "results")

        plan = "frametail-bench 1\nduration_ns 0\nuntil_ns 0\n"
        for number, us in ((1, 10000), (2, 8000)):
            plan += f"folder {number}-__game_{us}_-x\nprepare \ncommand ./game {us} -x\n"
            self.write(
                f"results/{number}-__game_{us}_-x/run-1.csv",
                f"#frametail-recording,1\npresented_ms\n#note,Configuration,./game {us} -x,*\n"
                + f"{us / 1000}\n" * 300,
            )
        self.write("results/.bench", plan)
        self.refusal(*self.start, "./game 10000 -y", "./game 8000 -y")
        self.frametail(*self.start, "./game 10000 -x", "./game 8000 -x", *GATE)
        result = self.json(*COMPARE)
        self.assertEqual((self.started(), [len(each["files"]) for each in result["configurations"]]), (2, [2, 2]))


class Stored(Bench):
    def test_no_argument_is_stored_or_shown(self):
        commands = [f"ID='SECRET a' ./game {us} --id=SECRET" for us in (10000, 8000)]
        self.write("crash-8000", "")
        options = ("--prepare", "true SECRET", "--baseline", commands[1], "--json", "--html", "out.html", *GATE)
        done = self.frametail(*self.start, *commands, *options, status=1)
        self.assertEqual(
            [(each["name"], each["baseline"]) for each in json.loads(done.stdout)["configurations"]],
            [("./game 10000", False), ("./game 8000", True)],
        )
        said = done.stdout + done.stderr + self.refusal("bench", "--prepare", "false SECRET", commands[0])
        self.assertNotIn("SECRET", said)
        for path in self.dir.rglob("*"):
            self.assertNotIn(b"SECRET", bytes(path) + (path.read_bytes() if path.is_file() else b""))

    def test_launches_are_pruned(self):
        self.write("home/.config/frametail/config", "keep = 0\n")
        self.frametail(*self.bench, "--runs", 1, "--keep", "1M")
        self.assertEqual(len(list(self.store.glob("*.run"))), 2)
        self.assertIn("removed", self.frametail(*self.bench).stderr)
        self.assertEqual(len(list(self.store.glob("*.run"))), 1)


class Values(Bench):
    VALUES = ("Dust II", "R&D", "a;touch X", "'", '"', "$HOME", "$(touch X)", "`touch X`", "a\\", "\\\\n", "*", "~")
    VALUES += ("%PATH%", "^", "!", "a\nb", "#", "{k0}", "a ", "plain", "é")
    PLACES = {
        "@": "@",
        "'<@>'": "<@>",
        '"<@>"': "<@>",
        '"it\'s @"': "it's @",
        '"$(printf %s @ \'@\' "@")"': "@@@",
        "\"`printf %s @ '@'`\"": "@@",
        '"C:\\@"': "C:\\@",
        "\\@": "@",
        '"$unset@"': "@",
        "${unset:-@}": "@",
        "\"$(cat <<END\n'@'\nEND\n)\"": "'@'",
    }

    def setUp(self):
        super().setUp()
        self.script("say", "printf '%s\\0' \"$@\" >>said")

    def said(self):
        return (self.dir / "said").read_text().split("\0")[:-1]

    def test_a_value_arrives_as_typed_wherever_it_stands(self):
        fields = [f"{{k{number}}}" for number in range(len(self.VALUES))]
        command = "# it's a comment\n./say " + " ".join(place.replace("@", f) for f in fields for place in self.PLACES)
        variations = [f"--vary=k{number}={value}" for number, value in enumerate(self.VALUES)]
        self.frametail(*self.start, "--runs", 1, *variations, "--prepare", command, command + "; ./game 9000")
        wanted = [shape.replace("@", value) for value in self.VALUES for shape in self.PLACES.values()]
        self.assertEqual((self.said(), (self.dir / "X").exists()), (2 * wanted, False))

    def test_plain_empty_and_padded_values_and_programs(self):
        shutil.copy(self.dir / "game", self.dir / "my game&")
        variations = ("--vary", "n= 1, 2", "--vary", "none=", "--vary", "exe=./my game&")
        command = "./say $(({n}*2)) {none} '{none}' {n}>/dev/null; {exe} 9000"
        self.frametail(*self.start, "--runs", 1, *variations, command)
        self.assertEqual(self.said(), ["2", "", "1", "4", "", "2"])
        self.assertIn("cannot stand in", self.refusal("bench", "--vary", "n=a[$(id)]", "./game $(({n}))", status=2))
