"""Causes, thread loads and the measured limit, from a recording to every output."""

import csv
import io
import json
import socket
import subprocess

from harness import Case, free_port, jittery, wait_for
from screens import Tmux
from test_metrics import get

RIVAL = '=<b>"x\\,\x1b[2J'
SHOWN_RIVAL = '=<b>"x\\,'
CAUSES = [("shader", "dxvk-shader-h"), ("starved", RIVAL), ("shader", "dxvk-shader-h"), ("unclear", "")]


def recording():
    """Twelve CPU-bound seconds with five hitches, of which the last has no cause."""
    out = io.StringIO()
    lines = csv.writer(out, lineterminator="\n")
    lines.writerows([["#frametail-recording", 1], ["process", "pid", "source", "format", "presented_ms"]])
    for number, ms in enumerate(jittery(1200, 10)):
        hitch, is_hitch = number // 200, number % 200 == 100 and number < 1000
        lines.writerow(
            [
                "Game.exe",
                7,
                "log",
                "MangoHud",
                60 + hitch if is_hitch else f"{ms * (0.85 + number % 7 / 20 + number / 9000):.3f}",
            ]
        )
        if is_hitch and hitch < len(CAUSES):
            lines.writerow(["#cause", "log", *CAUSES[hitch], (60 + hitch) * 1000, 0, 48])
        if number % 50 == 49:
            lines.writerow(
                [
                    "#load",
                    "log",
                    "running",
                    0,
                    0,
                    "presenter",
                    "RenderThread",
                    98,
                    1,
                    "thread",
                    "Audio",
                    6,
                    0,
                    "other",
                    RIVAL,
                    40,
                    0,
                    "game_cpu_pct",
                    104000,
                ]
            )
    return out.getvalue()


def findings(log):
    return log["pacing"]["causes"], log["pacing"]["worst_hitches"], log["threads"], log["bottleneck"]


class SoftwareRenderer(Case):
    def test_the_load_of_a_gpu_that_draws_nothing_proves_nothing(self):
        second = "".join(f"{ms:.3f},14\n" for ms in jittery(43, 23)) + "#load,,running,0,0,presenter,game,98,1\n"
        slower = "".join(f"{ms:.3f},14\n" for ms in jittery(37, 27)) + "#load,,running,0,0,presenter,game,98,1\n"
        for gpu, advice in (("Radeon", "A faster GPU would not help"), ("llvmpipe (LLVM 15)", "Check that it uses")):
            head = f"#frametail-recording,1\npresented_ms,gpu_load_pct\n#note,GPU,{gpu},*\n"
            self.assertIn(
                advice, self.report(self.write("run.csv", head + (second + slower) * 2))["bottleneck"]["advice"]
            )


class Causes(Case):
    def setUp(self):
        super().setUp()
        self.path = self.write("run.csv", recording())

    def test_a_report_sums_them_up_and_lists_them(self):
        text = " ".join(self.frametail("report", self.path, "--hitches").stdout.split())
        self.assertIn(f"5 hitches: 2 while shaders compiled, 1 while {SHOWN_RIVAL}", text)
        self.assertIn("took the CPU, 1 unclear, 1 not probed", text)
        self.assertIn("CPU-bound: RenderThread is 98% busy", text)
        self.assertIn("0:05.25 62 ms 1 unknown while shaders compiled (dxvk-shader-h)", text)
        self.assertNotIn("\x1b", text)

    def test_json_has_each_hitch_and_the_measured_limit(self):
        log = self.report(self.path, "--hitches")
        self.assertEqual(
            [hitch["cause"] and hitch["cause"]["kind"] for hitch in log["hitches"]],
            [kind for kind, _ in CAUSES] + [None],
        )
        self.assertEqual(log["pacing"]["causes"]["shader"], {"count": 2, "total_ms": 122})
        self.assertEqual((log["bottleneck"]["verdict"], log["bottleneck"]["measured"]), ("cpu", True))
        self.assertEqual(
            (log["bottleneck"]["thread"]["name"], log["bottleneck"]["thread"]["busy_share"]), ("RenderThread", 0.98)
        )
        self.assertEqual(log["sensors"]["game_cpu_pct"]["mean"], 104)

    def test_a_log_that_was_not_probed_has_no_causes_rather_than_none_of_each(self):
        self.write("plain.csv", "10\n" * 200 + "90\n" + "10\n" * 9)
        log = self.report("plain.csv", "--hitches")
        self.assertEqual(
            (log["hitches"][0]["cause"], log["bottleneck"]["measured"], log["bottleneck"]["thread"]),
            (None, False, None),
        )
        self.assertEqual(
            next(csv.DictReader(io.StringIO(self.frametail("report", "plain.csv", "--csv").stdout)))["hitches_shader"],
            "",
        )

    def test_another_programs_name_stays_text(self):
        rows = list(csv.DictReader(io.StringIO(self.frametail("report", self.path, "--hitches", "--csv").stdout)))
        self.assertEqual([row["cause"] for row in rows], [kind for kind, _ in CAUSES] + [""])
        self.assertTrue(rows[1]["name"].startswith("'" + SHOWN_RIVAL))
        self.assertNotIn(
            "<b>",
            self.frametail("report", self.path, "--hitches", "--markdown", "--html", "run.html").stdout.replace(
                "\\<", ""
            ),
        )
        page = (self.dir / "run.html").read_text()
        self.assertIn("while =&lt;b&gt;", page)
        self.assertIn("RenderThread is 98% busy", page)
        self.assertNotIn('<b>"x', page)

    def test_they_survive_a_pipe_a_second_recording_and_a_replay(self):
        wanted = findings(self.report(self.path))
        sent = self.frametail("send", "-", "-", stdin=recording()).stdout
        last = json.loads(
            self.frametail("watch", "-", "--json", "--record", "again.csv", stdin=sent).stdout.splitlines()[-1]
        )
        self.assertEqual(findings(last), wanted)
        self.assertEqual(findings(self.report("again.csv")), wanted)
        self.assertEqual(
            findings(
                json.loads(self.frametail("replay", self.path, "--json", "--speed", "64").stdout.splitlines()[-1])
            ),
            wanted,
        )

    def test_they_survive_udp(self):
        port = free_port()
        watcher = self.watch(f"udp://:{port}")
        self.frametail("send", self.path, f"udp://127.0.0.1:{port}", "--speed", "64")
        watcher.until_frames(1200)
        self.assertEqual(findings(watcher.stop())[:2], findings(self.report(self.path))[:2])

    def test_prometheus_counts_them(self):
        port = free_port(socket.SOCK_STREAM)
        watcher = self.watch("-", "--metrics", port, stdin=subprocess.PIPE)
        watcher.write(recording())
        wait_for(lambda: 'series="presented",cause="unclear"} 1' in get(port, "/metrics"))
        self.assertIn(
            'frametail_hitch_causes_total{process="Game.exe",series="presented",cause="shader"} 2',
            get(port, "/metrics"),
        )

    def test_waits_that_the_system_does_not_count_are_unknown(self):
        lines = recording().splitlines()
        self.write(self.path, "".join(line + ",waits_unknown,1000" * line.startswith("#load") + "\n" for line in lines))
        log = self.report(self.path)
        self.assertEqual({each["waiting_share"] for each in (*log["threads"], log["bottleneck"]["thread"])}, {None})
        Tmux.of(self, "replay", self.path, "--speed", "64", size=(160, 48)).shows("waiting for a core +unknown")

    def test_a_small_screen_shows_threads_causes_and_evidence(self):
        screen = Tmux.of(self, "replay", self.path, "--speed", "64")
        screen.shows("ended")
        for pattern in ("╭ Threads", r"RenderThread .*98%", "CPU-bound", "shader"):
            screen.shows(pattern)
        screen.press("Home", "n").shows(r"ran \+48 ms")
