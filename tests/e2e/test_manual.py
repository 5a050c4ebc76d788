"""The manual, the README and the completions keep in step with the program."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

from harness import (
    FIXTURES,
    FRAMETAIL,
    HEADER,
    PATIENCE_S,
    ROOT,
    Case,
    Watcher,
    frames_of,
    free_port,
    jittery,
    needs,
    rows,
    wait_for,
)
from screens import Tmux

COMMAND_PAGES = sorted(ROOT.glob("man/frametail*.1"))
MANUAL = "".join(page.read_text() for page in [*COMMAND_PAGES, ROOT / "man/frametail-requirements.7"])
FORMATS = (ROOT / "man/frametail-formats.5").read_text()
MANUAL_MOST_WORDS = 18794  # the length of the manual of release 1.1.0, by wc -w
README = (ROOT / "README.md").read_text()
TRANSCRIPT = r"(?ms)^```console\n\$ (.*?)\n(.*?)^```"
COMPLETIONS = Path(FRAMETAIL).parent / "completions"


def displays(page):
    return [block.replace("\\e", "\\") for block in re.findall(r"(?ms)^\.Bd -literal.*?\n(.*?)^\.Ed", page)]


def between(page, start, end):
    return page.partition(f"\n{start}\n")[2].partition(f"\n{end}")[0]


def literal_words(text):
    """The words that are set as literals, in a display or with Li or Ql. Prose does not count."""
    return set(re.findall(r"\w+", " ".join(displays(text) + re.findall(r"(?m)^\.(?:It )?(?:Li|Ql) (.*)", text))))


def examples():
    readme = "\n".join(re.findall(r"(?m)^    (?!\./bootstrap)(.*)", re.sub(TRANSCRIPT, "", README)))
    sections = "".join(re.findall(r"(?ms)^\.Sh EXAMPLES\n(.*?)^\.Sh ", MANUAL))
    return [line for block in displays(sections) + [readme] for line in block.replace("\\\n", " ").splitlines()]


class Examples(Case):
    """Other machines and programs are stood in for. Whatever would show a dashboard prints JSON."""

    def setUp(self):
        super().setUp()
        for number, name in enumerate(
            ["run.csv", "logs/a.csv", "home/logs/a.csv", *(f"before/{run}.csv" for run in range(3))]
        ):
            self.write(name, HEADER + rows(jittery(2000, 10, number)))
        for run in range(3):
            self.write(f"after/{run}.csv", HEADER + rows(jittery(2000, 9, run)))
        for number, folder in enumerate(
            f"{game}/{config}" for game in ("Quarry", "Tundra") for config in ("Native", "DLSS", "FSR")
        ):
            self.write(f"review/{folder}/1.csv", HEADER + rows(jittery(300, 12 - number, number)))
        for build in range(1, 13):
            self.write(f"nightly/{build}.csv", HEADER + rows(jittery(9000, 10, build)))
        self.write("mangohud.csv", "fps,frametime,gpu_load\n" + "100,10,97\n" * 9000)
        self.write("home/game_2025-01-01_12-00-00.csv", "fps,frametime,gpu_load\n" + "100,10,97\n" * 100)
        # As on a real rig, the command starts in the home folder, and -n gives it a pipe that is closed.
        self.script(
            "bin/ssh",
            "flag=$1; shift 2; cd; export SSH_CONNECTION=stand-in; "
            '[ "$flag" = -n ] || exec "$@"; trap : TERM; : | "$@"\n',
        )
        self.script("bin/mangohud", '[ "$1" = --version ] && echo v0.8.2 && exit\nexec "$@"\n')
        for game in ("bin/vkcube", "game"):
            self.script(
                game,
                "folder=${PRESSURE_VESSEL_FILESYSTEMS_RW##*:}\n"
                'cp mangohud.csv "$folder/game_2025-01-01_12-00-00.csv"\n',
            )
        self.script(
            "bin/frametail",
            f"""case $1 in
report|export|compare|bench|trend|calc|estimate|send) exec {FRAMETAIL} "$@" ;;
watch|demo|replay|run) command=$1; shift ;;
esac
exec {FRAMETAIL} $command --json --interval 20ms "$@"
""",
        )
        self.env["PATH"] = f"{self.dir}/bin:{self.env['PATH']}"

    def check_prints_figures(self, line):
        done = subprocess.run(
            ["sh", "-c", line],
            cwd=self.dir,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE_S,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn("FPS", done.stdout)

    def check_gets_frames(self, line, port):
        """Run it until frames have arrived, then stop it unless it ends with its game."""
        receiver = self.watch(f"udp://:{port}") if re.search(r"send .*udp://", line) else None
        if "udp://" in line and not receiver:
            sender = self.udp_socket()
            self.keep_doing(lambda: sender.sendto(b"10\n", ("127.0.0.1", port)))
        # The shell outlasts the signal, and gives the status of the last command.
        shell = self.spawn(
            "sh",
            "-c",
            f"trap : TERM; {line}",
            encoding="utf-8",
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        self.addCleanup(lambda: shell.poll() is None and os.killpg(shell.pid, signal.SIGKILL))
        example = Watcher(shell)
        lines = (receiver or example).lines
        wait_for(lambda: shell.poll() is not None or any(map(frames_of, lines)), lambda: lines[-1:])
        if "frametail run " not in line and shell.poll() is None:
            os.killpg(shell.pid, signal.SIGTERM)
        shell.wait(PATIENCE_S)
        example.reader.join()
        errors = shell.stderr.read()
        self.assertEqual(shell.returncode, 0, errors)
        self.assertTrue(any(map(frames_of, lines)), errors)

    def test_every_example_succeeds(self):
        self.assertGreater(len(examples()), 20)
        for example in examples():
            with self.subTest(example):
                port = free_port()
                line = re.sub(r"0\.0\.0\.0|desk|(?<=--allow )rig", "127.0.0.1", example)
                line = re.sub(
                    r"7777|9713", lambda usual: str(port if usual[0] == "7777" else free_port(socket.SOCK_STREAM)), line
                )
                for name in ("new.csv", "run.html", "bars.svg", "gate.xml"):
                    (self.dir / name).unlink(missing_ok=True)
                shutil.rmtree(self.dir / "charts", ignore_errors=True)
                if re.search(r"frametail (report|export|compare|bench|trend|calc|estimate)\b", line):
                    self.check_prints_figures(line)
                else:
                    self.check_gets_frames(line, port)


class Manual(Case):
    def test_the_readme_shows_what_its_recipes_print(self):
        self.env["PATH"] = f"{Path(FRAMETAIL).parent}:{self.env['PATH']}"
        transcripts = re.findall(TRANSCRIPT, README)
        self.assertEqual(len(transcripts), README.count("```") / 2)
        for command, shown in transcripts:
            printed = subprocess.check_output(command, shell=True, cwd=FIXTURES / "recipes", env=self.env, text=True)
            self.assertRegex(printed, r"(?s)\A" + r"(.*\n)".join(map(re.escape, shown.split("...\n"))) + r"\Z")

    def test_the_manual_stays_short(self):
        """Thresholds, their reasons and how the code works belong in comments beside the code."""
        words = sum(len(page.read_text().split()) for page in ROOT.glob("man/*.[157]"))
        self.assertLessEqual(words, MANUAL_MOST_WORDS)

    def commands(self):
        listed = re.search(r"(?m)^Commands:\n((?:.+\n)+)", self.frametail("--help").stdout)[1]
        return set(re.findall(r"(?m)^  ([\w-]+)", listed))

    def options(self):
        """Each command's options, from its help."""
        return {
            name: set(re.findall(r"(?m)^  (--[\w-]+)", self.frametail(name, "--help").stdout))
            for name in self.commands()
        }

    def test_the_manual_has_exactly_the_commands(self):
        synopses = "".join(re.findall(r"(?ms)^\.Sh SYNOPSIS\n(.*?)^\.Sh ", MANUAL))
        self.assertEqual(set(re.findall(r"(?m)^\.Nm.*\n\.(?:Op )?Cm ([\w-]+)", synopses)), self.commands())
        own_pages = {page.stem.partition("-")[2] for page in COMMAND_PAGES} - {""}
        self.assertEqual(own_pages | {"demo"}, self.commands())
        self.assertEqual(
            set(re.findall(r"(?m)^\.It Xr (\S+) (\d)$", (ROOT / "man/frametail.1").read_text())),
            {(page.stem, page.suffix[1:]) for page in ROOT.glob("man/frametail-*")},
        )

    def test_the_manual_has_exactly_the_options(self):
        called = re.findall(r"(?m)^\.(?:It |Nm |Cm |Fl ).*", MANUAL)
        documented = {"-" + name for line in called for name in re.findall(r" (-[a-z][\w-]+)", line)}
        self.assertEqual(documented, set().union(*self.options().values()))

    def test_the_manual_has_exactly_the_keys(self):
        screen = Tmux.of(self, "replay", self.write("log.csv", "10\n"), "log.csv")
        screen.shows("ended")
        screen.press("?").shows("again for the keys")
        box = screen.press("?").shows("(?s)╭ Keys[^\n]*\n(.*)Esc closes")[1].splitlines()[:-1]
        shown = {name for line in box for name in (line[2:13].strip(), line[40:51].strip())} - {""}
        self.assertEqual(set(re.findall(r"(?m)^\.It Ic (\S+)$", MANUAL.replace("\\&", ""))), shown)

    def test_the_sender_and_the_datagram_in_the_manual_work(self):
        port = free_port()
        watcher = self.watch(f"udp://:{port}")
        program, datagram = (
            next(block for block in displays(FORMATS) if block.startswith(start))
            for start in ("import", "#frametail-datagram")
        )
        subprocess.run([sys.executable, "-c", program.replace("7777", str(port))], check=True)
        self.assertEqual(watcher.until_frames(3)["window"]["max_ms"], 33.4)
        self.udp_socket().sendto(datagram.encode(), ("127.0.0.1", port))
        watcher.until(lambda line: [stream["process"] for stream in line["streams"]] == [None, "Quarry.exe"])

    def test_every_json_key_and_metric_is_documented(self):
        def keys(value):
            if isinstance(value, dict):
                return set(value).union(*map(keys, value.values()))
            return set().union(*map(keys, value)) if isinstance(value, list) else set()

        port = free_port(socket.SOCK_STREAM)
        watcher = self.watch("--metrics", port, "--min", "avg_fps=1", command="demo")
        with socket.create_connection(("127.0.0.1", port)) as client:
            client.sendall(b"GET /metrics HTTP/1.0\r\n\r\n")
            names = set(re.findall(r"# TYPE frametail_(\w+)", client.makefile().read()))
        self.assertGreater(len(names), 20)
        for number in range(4):
            self.write(f"{number}.csv", HEADER + rows(jittery(2000, 10, number)))
        finished = self.frametail("report", "0.csv", "--prometheus", "--percentile", "95", "--min", "avg_fps=1").stdout
        names |= set(re.findall(r"# TYPE frametail_(\w+)", finished))
        self.assertEqual(names - literal_words(between(FORMATS, ".Sh PROMETHEUS", ".Sh ")), set())
        printed = [
            watcher.stop(),
            self.json("report", "0.csv", "--min", "avg_fps=1"),
            self.json("compare", "0.csv", "1.csv", "--vs", "2.csv", "3.csv"),
            self.json("trend", "0.csv", "1.csv", "--min", "avg_fps=1", "--fail-if-worse", "3%", "--accept", "1"),
            self.json("calc", "144fps"),
            self.json("calc", "30fps", "60fps"),
        ]
        documented = literal_words(between(FORMATS, ".Sh JSON", ".Sh ")) | literal_words(
            between(FORMATS, ".It The readings", ".El")
        )
        self.assertEqual({key for key in keys(printed) if not key[0].isdigit() and " " not in key} - documented, set())

    def test_usage_mistakes_get_status_2(self):
        for arguments, named in (
            (["--windw", "5"], "--windw"),
            (["--window", "11m"], "10 min"),
            (["reprot", "a.csv"], "not a command"),
            (["report"], "needs a log"),
            (["report", "a", "--json", "--csv"], "only one"),
            (["--skip", "5", "--until", "5"], "--until"),
            (["--lows", "p99"], "percentile|average|time"),
        ):
            self.assertIn(named, self.refusal(*arguments, status=2))

    def complete(self, *command):
        return set(
            re.findall(r"(?m)^[\w-]+", subprocess.check_output(command, env=self.env, cwd=self.dir / "home", text=True))
        )

    def test_bash_completes_commands_options_and_choices(self):
        def words(line):
            return self.complete(
                "bash",
                "-c",
                f". {COMPLETIONS}/frametail; COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1));"
                "_frametail; printf '%s\\n' \"${COMPREPLY[@]}\"",
            )

        self.assertEqual(words("frametail ''"), set(self.options()))
        self.assertEqual(words("frametail --lows ''"), {"percentile", "average", "time"})
        for name, options in self.options().items():
            self.assertEqual(words(f"frametail {name} --"), options)

    @needs("fish")
    def test_fish_completes_commands_options_and_choices(self):
        def words(line):
            return self.complete(
                "fish", "--no-config", "-c", f"source {COMPLETIONS}/frametail.fish; complete -C '{line}'"
            )

        self.assertEqual(words("frametail "), set(self.options()))
        self.assertEqual(words("frametail run --with "), {"layer", "mangohud", "mesa"})
        for name, options in self.options().items():
            self.assertEqual(words(f"frametail {name} --"), options)

    @needs("zsh")
    def test_zsh_completes_commands_options_and_choices(self):
        self.write(
            "home/.zshrc",
            f"LISTMAX=1000; PS1='ready> '; fpath=({COMPLETIONS} $fpath); autoload compinit; compinit -u\n",
        )
        screen = Tmux(self, "zsh -d -i", size=(120, 70))
        screen.shows("ready>")
        for typed, completed in (
            ("frametail est", "frametail estimate"),
            ("frametail report --lows perc", "--lows percentile"),
            ("frametail --low-b", "--low-bandwidth"),
        ):
            screen.press("C-u", typed, "Tab").shows(completed)
        for name, options in self.options().items():
            screen.press("C-u", "C-l", f"frametail {name} --", "C-d").shows(
                rf"(?s)\Aready> frametail {name} --\s.*--help.*--version"
            )
            self.assertEqual(set(re.findall(r"--[\w-]+", screen.text())), options)
