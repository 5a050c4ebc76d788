"""bench, with a stand-in game and with vkcube, and --junit."""

import json
import os
import signal
import subprocess
from xml.etree import ElementTree

import test_run
from harness import FRAMETAIL, HEADER, PATIENCE_S, Case, codes, is_running, jittery, needs, rows, wait_for
from test_review import with_readings

# Its frames take as many microseconds as its first argument says, and a few more each time.
GAME = (
    test_run.MESA_GAME
    + """echo "$1" >>order; us=$(($1 + $(wc -l <order) * 7 % 30))
[ -e "crash-$1" ] && { [ -s "crash-$1" ] || rm "crash-$1"; kill -SEGV $$; }
yes "0, 0, 1, $us" | head -n 301 >>"$log"
[ ! -e "hang-$(wc -l <order)" ] || exec sleep 600
"""
)


class StandIn(Case):
    def setUp(self):
        super().setUp()
        self.script("game", GAME)
        self.script("bin/mangohud", "echo v0.6.8")
        self.env["PATH"] = f"{self.dir}/bin:{self.env['PATH']}"
        self.bench = [
            "bench",
            "--with",
            "mesa",
            "--out",
            "results",
            "--runs",
            "2",
            "--warmup",
            "0",
            "--vary",
            "us=10000,8000",
            "./game {us}",
        ]

    def order(self):
        return (self.dir / "order").read_text().split()

    def test_runs_rotate_after_a_warm_up_and_end_in_a_comparison(self):
        done = self.frametail(
            *self.bench,
            "--warmup",
            "1",
            "--json",
            "--prepare",
            "echo {us} >>prepared",
            "--fail-if-worse",
            "1%",
            "--junit",
            "gate.xml",
        )
        self.assertEqual(self.order(), ["10000", "8000", "10000", "8000", "8000", "10000"])
        self.assertEqual((self.dir / "prepared").read_text().split(), self.order())
        self.assertRegex(done.stderr, r"\[6/6\] us=10000, run 2; about 0:\d\d left")
        result = json.loads(done.stdout)
        self.assertAlmostEqual(result["metrics"]["avg_fps"]["change_pct"], 25, delta=0.5)
        self.assertEqual(
            self.json("compare", "results", "--by", "Configuration")["metrics"]["avg_fps"]["change_pct"],
            result["metrics"]["avg_fps"]["change_pct"],
        )
        self.assertEqual(
            [
                (case.get("classname"), case.get("name"))
                for case in ElementTree.parse(self.dir / "gate.xml").iter("testcase")
            ],
            [("us=8000", "avg_fps at most 1% worse")],
        )

    def test_a_limit_is_for_every_configuration_but_the_baseline_and_repeats_no_run(self):
        text = self.frametail(*self.bench, "--min", "avg_fps=130", "--charts", "charts", status=1).stdout
        self.assertRegex(text, r"\nfail: avg_fps >= 130, measured 12\d[^[]*\[us=8000\]\n$")
        self.assertEqual((len(self.order()), (self.dir / "charts/avg-fps.svg").exists()), (4, True))
        self.assertIn("avg-fps.svg: it already exists", self.refusal(*self.bench, "--out", "new", "--charts", "charts"))
        self.assertEqual(len(self.order()), 4)
        self.frametail(*self.bench, "--out", "new", "--min", "avg_fps=110")
        self.frametail(
            *self.bench[:-3], "./game 10000", "--out", "one", "--min", "avg_fps=110", "--junit", "j", status=1
        )
        self.assertIn("<failure", (self.dir / "j").read_text())

    def test_ignored_signals_stay_harmless(self):
        """As under nohup, and under a parent that ignores its children."""

        def ignore():
            for number in (signal.SIGHUP, signal.SIGCHLD):
                signal.signal(number, signal.SIG_IGN)

        self.assertIn("faster", self.frametail(*self.bench, "--prepare", "kill -HUP $PPID", preexec_fn=ignore).stdout)

    def test_ctrl_c_ends_the_game_and_a_restart_goes_on(self):
        self.write("hang-3", "")
        bench = self.spawn(FRAMETAIL, *self.bench, stderr=subprocess.PIPE, encoding="utf-8", start_new_session=True)
        wait_for(lambda: (self.dir / "results/2-us_8000/.run-2.first").exists())
        game = int((self.dir / "pid").read_text())
        os.killpg(bench.pid, signal.SIGINT)
        self.assertIn("goes on from here", bench.communicate(timeout=PATIENCE_S)[1])
        self.assertEqual((bench.returncode, is_running(game)), (4, False))
        self.assertEqual(self.json(*self.bench)["metrics"]["avg_fps"]["b"]["runs"], 2)
        self.assertEqual(self.order(), ["10000", "8000", "8000", "8000", "10000"])
        self.assertIn("other commands", self.refusal(*self.bench[:-1], "./game {us} -x"))

    def test_a_crashed_run_is_named_and_repeated_once(self):
        self.write("crash-8000", "")
        result = self.json(*self.bench)
        self.assertEqual((len(self.order()), result["metrics"]["avg_fps"]["b"]["runs"]), (5, 2))
        self.assertRegex(result["warnings"][0]["message"], "^us=8000: run 1 crashed.*was repeated")
        self.write("crash-8000", "always")
        result = self.json(*self.bench, "--runs", "3", "--fail-if-worse", "5%", status=4)
        self.assertEqual((result["gate"], "crashed-run" in codes(result), len(self.order())), ("inconclusive", True, 8))

    def test_a_configuration_that_always_crashes_is_left_out_and_blocks_every_gate(self):
        bench = [*self.bench[:-2], "us=9000,10000,8000", "--baseline", "us=10000", self.bench[-1]]
        compare = ["compare", "results", "--by", "Configuration", "--fail-if-worse", "50%"]
        self.write("crash-9000", "always")
        self.assertRegex(self.json(*bench, status=4)["headline"], r"^us=8000 is 2\d\.\d% faster")
        self.assertIn("1-us_9000", self.json(*compare, status=4)["warnings"][0]["message"])
        self.assertIn("us=9000: no run of it succeeded", self.refusal(*bench, "--baseline", "us=9000", "--force"))
        (self.dir / "crash-9000").unlink()
        self.frametail(*bench, "--runs", "3")
        self.frametail(*compare)
        self.frametail("report", "results/1-us_9000", "--min", "avg_fps=60")
        (self.dir / "results/1-us_9000/run-2.csv").unlink()
        self.assertIn(
            "crashed twice", self.frametail("report", "results/1-us_9000", "--min", "avg_fps=60", status=4).stderr
        )

    def test_a_run_that_another_program_disturbed_is_repeated(self):
        load = "#load,,running,0,0,presenter,game,50,45,other,rival,90,0\\n"
        self.script(
            "noisy",
            test_run.MESA_GAME
            + f"""echo x >>order; rm "$log"
{{ printf '#frametail-recording,1\\npresented_ms\\n'; yes 10 | head -n 300
[ -e once ] || printf '{load}'; }} >part
mv part "$log"; touch once""",
        )
        self.assertIn(
            "run 1 was disturbed by another program; repeating it",
            self.frametail("bench", "--with", "mesa", "--runs", "1", "--warmup", "0", "./noisy").stderr,
        )
        self.assertEqual(len(self.order()), 2)

    def test_values_reach_the_shell_as_typed_and_make_safe_names(self):
        self.frametail(
            "bench",
            "--with",
            "mesa",
            "--out",
            "results",
            "--runs",
            "1",
            "--warmup",
            "0",
            "--vary",
            "v='../a  b',$((1+1))",
            "v=x; echo {v} ${v} >>said; ./game 9000",
        )
        self.assertEqual((self.dir / "said").read_text(), "'../a  b' x\n$((1+1)) x\n")
        self.assertEqual(
            sorted(path.parent.name for path in self.dir.glob("results/*/run-1.csv")), ["1-v_____a__b_", "2-v____1_1__"]
        )

    def test_mistakes_are_refused_before_any_game_starts(self):
        for extra, named in (
            (["--vary", "api=a,b"], "no command has {api}"),
            (["--baseline", "x"], "no such configuration"),
            (["--runs", "0"], "above zero"),
            (["--", "--vulkan"], "in quotes"),
            (["--junit", "x.xml"], "needs a requirement"),
        ):
            self.assertIn(named, self.refusal(*self.bench, *extra, status=2))
        self.assertIn("--prepare failed", self.refusal(*self.bench, "--prepare", "false"))
        self.assertFalse((self.dir / "order").exists())


@needs("xvfb-run", "vkcube")
class RealGame(Case):
    def test_vkcube_is_slower_in_a_larger_window(self):
        self.env.update(XDG_RUNTIME_DIR=str(self.dir), LP_NUM_THREADS="1")
        done = subprocess.run(
            [
                "xvfb-run",
                "-a",
                FRAMETAIL,
                "bench",
                "--runs",
                "1",
                "--warmup",
                "0",
                "--no-probe",
                "--json",
                "--vary",
                "size=64,900",
                "vkcube --c 40 --width {size} --height {size}",
            ],
            cwd=self.dir,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=4 * PATIENCE_S,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(json.loads(done.stdout)["headline"], r"^size=900 was \d+\.\d% slower")


class JUnit(Case):
    def cases(self):
        return [(case.get("name"), case[0].tag) for case in ElementTree.parse(self.dir / "gate.xml").iter("testcase")]

    def test_each_requirement_is_a_case_and_only_a_pass_is_no_fault(self):
        log = self.write('<a>&"\uffff\x01.csv', HEADER + rows(jittery(300, 10)))
        gate = ["--min", "avg_fps=60", "--max", "max_ms=5", "--min", "low_01=30", "--junit", "gate.xml"]
        wanted = [("avg_fps >= 60", "system-out"), ("max_ms <= 5", "failure"), ("low_01 >= 30", "error")]
        self.frametail("report", log, "gone.csv", *gate, status=3)
        self.assertEqual(self.cases(), wanted + [("input", "error")])
        self.assertIn("exists", self.refusal("report", log, *gate, status=2))
        self.frametail("watch", "-", *gate, "--force", stdin=log.read_text(), status=1)
        self.assertEqual(self.cases(), wanted)
        self.assertIn("a file of its own", self.refusal("report", log, *gate, "--junit", log, "--force", status=2))


class Reports(Case):
    def test_metrics_are_in_every_export_and_many_logs_get_short_labels(self):
        logs = [
            self.write(
                f"all/Game {number}/Unlimited/High/FrameView_Game.exe_2024_04_13T18{number:02}00_Log.csv",
                with_readings([10] * 200, pc_latency_ms=40, gpu_power_w=200),
            )
            for number in range(30)
        ]
        log = self.report(logs[0], "--percentile", "97.5")
        self.assertEqual(
            [
                log["latency_kind"],
                *map(log["metrics"].get, ("latency_ms", "cpu_power_w", "frames_per_joule", "p97.5_ms")),
            ],
            ["pc_latency_ms", 40, None, 0.5, 10],
        )
        self.assertRegex(
            self.frametail("report", logs[0], "--csv", "--percentile", "95").stdout,
            r",frames_per_joule,p95_ms,sections,set_aside_s,hitch_ms_per_s,.*\n"
            r".*,pc_latency_ms,40,200,,0.5,10,1,0,0,,,40,,\n",
        )
        self.assertIn("0.500 frames per joule", self.frametail("report", logs[0]).stdout)
        self.assertRegex(
            self.frametail("report", *logs, "--html", "out.html").stdout,
            r"\nGame 29 +200.0 +0.500 +0.0 +40.0 \(40.0; \d+\)\n",
        )
        self.assertEqual((self.dir / "out.html").read_text().count('aria-label="Frame time over time"'), 30)
