"""frametail.exe on files, folders, pipes and sockets."""

import json
import os
import re
import shutil
import socket
import subprocess
import urllib.request
from pathlib import Path

from harness import FIXTURES, FRAMETAIL, HEADER, PATIENCE_S, figures, frames_of, free_port, jittery, rows, wait_for
from wine import BUILD, EXE, PIPE, STAND_IN, WineCase, windows_path


def rounded(text):
    """The two C libraries may differ in the last bit of a logarithm."""
    return json.loads(text or "null", parse_float=lambda number: float(f"{float(number):.10g}"))


class Units(WineCase):
    def test_the_unit_tests_pass(self):
        names = {path.stem for path in (FIXTURES.parent / "unit").glob("test_*.c")}
        names -= {"test_giving_way", "test_machine", "test_proc"}
        self.assertGreater(len(names), 20)
        for name in sorted(names):
            with self.subTest(name):
                self.program = ["wine", BUILD / f"tests/unit/{name}.exe"]
                self.env.update(FIXTURES=str(FIXTURES), CMOCKA_MESSAGE_OUTPUT="TAP")
                self.assertRegex(self.frametail().stdout, r"(?m)^ok 1 ")


class Finished(WineCase):
    def both(self, *arguments):
        runs = [
            subprocess.run(
                [*program, *map(str, arguments)],
                cwd=self.dir,
                env=self.env,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=PATIENCE_S,
                check=False,
            )
            for program in ([FRAMETAIL], self.program)
        ]
        return [(run.returncode, rounded(run.stdout), run.stderr) for run in runs]

    def test_every_fixture_gives_the_figures_of_linux(self):
        fixtures = [path for path in sorted(FIXTURES.rglob("*")) if path.is_file() or path.suffix == ".run"]
        self.assertGreater(len(fixtures), 20)
        for path in fixtures:
            with self.subTest(path.name):
                self.assertEqual(*self.both("report", "--json", path))

    def test_comparing_and_the_calculators_give_the_figures_of_linux(self):
        for side, ms in (("a", 10), ("b", 9)):
            for run in range(3):
                self.write(f"{side}/{run}.csv", HEADER + rows(jittery(2000, ms, run)))
        for command in (("compare", "a", "--vs", "b"), ("calc", "144fps"), ("report", "a", "--min", "avg_fps=200")):
            linux, windows = self.both(*command, "--json")
            self.assertEqual(linux, windows)
            self.assertTrue(windows[1])

    def test_paths_in_any_script_with_either_separator_and_wildcards(self):
        for name in ("Журналы/ゲーム 🎮 9.csv", "Журналы/ゲーム 🎮 10.csv", "Журналы/other.csv~"):
            self.write(name, HEADER + rows([10] * 200))
        logs = self.json("report", "Жур*\\*.csv", windows_path(self.dir / "Журналы/ゲーム 🎮 9.csv"))["logs"]
        self.assertEqual([re.search(r"ゲーム 🎮 (\d+)", log["file"])[1] for log in logs], ["9", "10", "9"])
        self.assertIn("*.json: missing", self.refusal("report", "*.json"))
        self.frametail("report", "Журналы", "--html", "Журналы\\отчёт.html")
        self.assertIn("ゲーム", (self.dir / "Журналы/отчёт.html").read_text())
        self.assertIn("already exists", self.refusal("report", "Журналы", "--html", "Журналы\\отчёт.html"))

    def test_folders_are_made_on_a_share_and_behind_the_prefix_for_long_paths(self):
        server = Path(self.env["WINEPREFIX"]) / "dosdevices/unc/nas"
        server.mkdir(parents=True)
        self.addCleanup(shutil.rmtree, server.parent)
        (server / "share").symlink_to(self.dir)
        self.write("log.csv", HEADER + rows([10] * 200))
        for name, root in (("shared", "\\\\nas\\share"), ("long", "\\\\?\\" + windows_path(self.dir))):
            with self.subTest(name):
                self.frametail("report", "log.csv", "--charts", f"{root}\\{name}\\charts")
                self.assertTrue(list((self.dir / name / "charts").iterdir()))

    def test_a_draft_takes_the_name_of_no_other_file(self):
        self.write("log.csv", HEADER + rows([10] * 200))
        others = [self.write(f"page.html.{thread}", "kept") for thread in range(4, 4096, 4)]
        self.frametail("report", "log.csv", "--html", "page.html")
        self.assertEqual([path.name for path in others if not path.exists()], [])
        self.assertEqual(len(list(self.dir.glob("page.html*"))), len(others) + 1)

    def test_a_file_that_another_program_holds_for_a_moment_is_replaced(self):
        self.write("log.csv", HEADER + rows([10] * 200))
        holder = self.spawn("wine", STAND_IN, "--output_file", "held.html", stderr=subprocess.DEVNULL)
        self.presents(700, 60, "Game.exe")
        wait_for(lambda: self.traces() and (self.dir / "held.html").exists())
        arguments = ("report", "log.csv", "--html", "held.html", "--force")
        self.assertIn("held.html: cannot be written", self.refusal(*arguments))
        report = self.spawn(*self.program, *arguments, stdout=subprocess.DEVNULL)
        wait_for(lambda: list(self.dir.glob("held.html.*")) or report.poll() is not None)
        (self.dir / "PresentMon.trace").unlink()
        self.assertEqual((holder.wait(PATIENCE_S), report.wait(PATIENCE_S)), (0, 0))
        self.assertIn("<html", (self.dir / "held.html").read_text())

    def test_utf_16_as_powershell_redirects_it(self):
        text = HEADER + rows(jittery(5000, 10), name="ゲーム🎮.exe")
        self.write("plain.csv", text)
        for encoding in ("utf-16-le", "utf-16-be"):
            self.write("wide.csv", ("\ufeff" + text.replace("\n", "\r\n")).encode(encoding))
            self.assertEqual(figures(self.report("wide.csv")), figures(self.report("plain.csv")))

    def test_the_configuration_file_is_in_appdata(self):
        self.write(self.profile / "Roaming/frametail/config", "lows = nonsense\r\n")
        self.write("log.csv", HEADER + rows([10] * 200))
        self.assertIn("config:1: lows = nonsense", self.refusal("report", "log.csv", status=2))

    def test_a_tilde_in_the_configuration_is_the_users_profile(self):
        self.addCleanup(shutil.rmtree, self.profile.parent / "my tools")
        self.put_stand_in(self.profile.parent / "my tools/PresentMon.exe")
        for slash in "/\\":
            self.write(self.profile / "Roaming/frametail/config", f'presentmon = "~{slash}my tools"\r\n')
            self.assertRegex(self.json("doctor")["loggers"][0]["path"], "^C:/users/.*/my tools/PresentMon.exe$")

    def test_advice_on_the_log_folder_names_the_variable_of_windows(self):
        self.put_stand_in()
        self.write("plain", "")
        self.program = [
            "wine",
            "cmd",
            "/c",
            self.write("it.bat", f"@set LOCALAPPDATA=plain\r\n@{windows_path(EXE)}").name,
        ]
        self.assertIn("; set LOCALAPPDATA to a folder", self.refusal())


class Live(WineCase):
    def test_no_line_is_lost_without_a_temporary_folder(self):
        lines = ["@set TEMP=Z:\\missing", "@set TMP=Z:\\missing", f"@{windows_path(EXE)} %*"]
        self.program = ["wine", "cmd", "/c", self.write("it.bat", "\r\n".join(lines)).name]
        done = self.frametail("demo", "--json", "--interval", "10ms", "--duration", "1s")
        self.assertGreater(len([json.loads(line) for line in done.stdout.splitlines()]), 1)

    def test_a_growing_file_is_recorded_and_served(self):
        port = free_port(socket.SOCK_STREAM)
        self.write("log.csv", HEADER + rows([10] * 100))
        watcher = self.watch("log.csv", "--record", "kept.csv", "--metrics", f"127.0.0.1:{port}", "--until", "3s")
        watcher.until_frames(100)
        self.assertIn("another frametail is recording", self.refusal("log.csv", "--record", "kept.csv", "--force"))
        with urllib.request.urlopen(f"http://127.0.0.1:{port}/metrics", timeout=PATIENCE_S) as answer:
            self.assertRegex(answer.read().decode(), r"(?m)^frametail_\w*fps.* 100$")
        self.append("log.csv", rows([20] * 100))
        live = watcher.end()
        self.assertEqual((watcher.status, frames_of(live)), (0, 200))
        self.assertEqual(self.report("kept.csv")["series"], self.report("log.csv")["series"])
        self.assertNotIn(b"\r", (self.dir / "kept.csv").read_bytes())

    def test_a_folder_follows_a_new_log_which_can_still_be_removed(self):
        (self.dir / "logs").mkdir()
        watcher = self.watch("logs")
        self.write("logs/first.csv", HEADER + rows([10] * 100))
        watcher.until_frames(100)
        self.append("logs/first.csv", rows([10] * 50))
        watcher.until_frames(150)
        self.spawn("wine", "cmd", "/c", "del", "logs\\first.csv").wait(PATIENCE_S)
        self.write("logs/second.csv", HEADER + rows([5] * 700, name="Next.exe", pid=8))
        self.assertEqual(watcher.until_frames(700)["process"], "Next.exe")

    def test_a_pipe_is_read_to_its_end_and_gated(self):
        text = HEADER + rows(jittery(60000, 10))
        self.assertEqual(frames_of(self.report("-", stdin=text)), 60000)
        self.frametail("--min", "avg_fps=90", stdin=text)
        self.frametail("--min", "avg_fps=110", stdin=text, status=1)

    def test_a_shells_small_pipe_loses_nothing_of_1000_rows_a_second(self):
        self.presents(700, 1000, "Game.exe")
        self.program = ["wine", PIPE, f"{windows_path(STAND_IN)} --output_stdout"]
        piped = self.spawn(
            *self.program,
            f"{windows_path(EXE)} --json --interval 50ms",
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
        )
        lines = map(json.loads, piped.stdout)
        next(line for line in lines if frames_of(line) >= 3000)
        (self.dir / "PresentMon.trace").unlink()
        self.assertEqual(frames_of([*lines][-1]), self.sent("PresentMon")[700])

    def test_udp_goes_both_ways_between_windows_and_linux(self):
        text = HEADER + rows(jittery(3000, 10))
        expected = self.report(self.write("log.csv", text))["series"]["presented"]["avg_fps"]
        for receiver, sender in ((self.program, [FRAMETAIL]), ([FRAMETAIL], self.program)):
            port, self.program = free_port(), receiver
            watcher = self.watch(f"udp://127.0.0.1:{port}")
            self.program = sender
            self.frametail("send", "-", f"udp://127.0.0.1:{port}", stdin=text)
            self.assertEqual(watcher.until_frames(3000)["series"]["presented"]["avg_fps"], expected)

    def test_a_csv_that_presentmon_holds_is_explained(self):
        self.presents(700, 60, "Game.exe")
        writer = self.spawn("wine", STAND_IN, "--output_file", "held.csv", stderr=subprocess.DEVNULL)
        wait_for(self.traces)
        for command in ("watch", "report"):
            self.assertRegex(self.refusal(command, "held.csv"), "held.csv: locked.*PresentMon")
        (self.dir / "PresentMon.trace").unlink()
        writer.wait(PATIENCE_S)
        self.assertEqual(frames_of(self.report("held.csv")), self.sent("PresentMon")[700])

    def test_a_reader_that_leaves_ends_it_quietly(self):
        demo = self.spawn(
            *self.program, "demo", "--json", "--interval", "20ms", stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        self.assertTrue(os.read(demo.stdout.fileno(), 10))
        demo.stdout.close()
        self.assertEqual((demo.wait(PATIENCE_S), demo.stderr.read()), (0, b""))


class Values(WineCase):
    VALUES = ("Dust II", "R&D", "a|b>X", 'a" & b "c', "a b\\", "a\\", "%PATH%", "50%", "^", "!PATH!", "(a;b=c)")
    PLACES = {"@": "@", '"[@]"': "[@]", '"@"': "@", "@@": "@@", '"a b"@"c d"': "a b@c d", "maps\\@": "maps\\@"}

    def check(self, values, ending):
        """The bench ends after its preparation, which fails or is followed by no logger."""
        variations = [f"--vary=k{number}={value}" for number, value in enumerate(values)]
        words = [place.replace("@", f"{{k{number}}}") for number in range(len(values)) for place in self.PLACES]
        preparation = " ".join(["{exe}", *words, ending])
        options = ("--runs=1", "--warmup=0", "--vary=exe=my tools&\\say.exe", "--prepare", preparation)
        said = self.refusal("bench", *variations, *options, "game")
        wanted = [shape.replace("@", value) for value in values for shape in self.PLACES.values()]
        self.assertEqual((self.dir / "arguments").read_text().splitlines()[: len(wanted)], wanted, said)
        (self.dir / "arguments").unlink()

    def test_a_varied_value_arrives_as_typed_wherever_it_stands(self):
        self.write("my tools&/say.exe", (BUILD / "tests/wine/arguments.exe").read_bytes())
        self.check(self.VALUES, "& exit 1")
        self.check(['27" & more', '\\"'], "")
        self.assertIn("line break", self.refusal("bench", "--vary", "k=a\nb", "game {k}", status=2))
