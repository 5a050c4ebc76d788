"""The manual, the README and the completions keep in step with the program."""

import re
import socket
import subprocess
import sys
from pathlib import Path

from harness import FRAMETAIL, HEADER, PATIENCE_S, ROOT, Case, free_port, jittery, needs, rows
from screens import Tmux

MANUAL = (ROOT / "man/frametail.1").read_text()
FORMATS = (ROOT / "man/frametail-formats.5").read_text()
COMPLETIONS = Path(FRAMETAIL).parent / "completions"


def displays(page):
    return [block.replace("\\e", "\\") for block in re.findall(r"(?ms)^\.Bd -literal.*?\n(.*?)^\.Ed", page)]


class Manual(Case):
    def options(self):
        """Each command's options, from its help."""
        names = re.findall(r"(?m)^  (\w+)  ", self.frametail("--help").stdout)
        self.assertEqual(len(names), 9)
        return {name: set(re.findall(r"(?m)^  (--[\w-]+)", self.frametail(name, "--help").stdout)) for name in names}

    def test_the_manual_has_exactly_the_options(self):
        called = re.findall(r"(?m)^\.(?:It |Nm |Cm |Fl ).*", MANUAL)
        documented = {"-" + name for line in called for name in re.findall(r" (-[a-z][\w-]+)", line)}
        self.assertEqual(documented, set().union(*self.options().values()))

    def test_the_manual_has_exactly_the_keys(self):
        screen = Tmux.of(self, "replay", self.write("log.csv", "10\n"))
        screen.shows("ended")
        box = screen.press("?").shows("(?s)╭ Keys[^\n]*\n(.*)Esc closes")[1].splitlines()[:-1]
        shown = {name for line in box for name in (line[5:16].strip(), line[40:51].strip())} - {""}
        self.assertEqual(set(re.findall(r"(?m)^\.It Ic (\S+)$", MANUAL.replace("\\&", ""))), shown)

    def test_every_example_runs(self):
        readme = "\n".join(re.findall(r"(?m)^    (?!\./bootstrap)(.*)", (ROOT / "README.md").read_text()))
        examples = [line for block in displays(MANUAL) + [readme] for line in block.replace("\\\n", " ").splitlines()]
        self.assertGreater(len(examples), 20)
        for number, name in enumerate(["run.csv", "logs/a.csv"] + [f"{side}/{run}.csv" for side in ("before", "after") for run in range(3)]):
            self.write(name, HEADER + rows(jittery(2000, 10, number)))
        # Other machines and programs are stood in for, and whatever watches gets half a second.
        self.script("bin/ssh", 'shift 2; exec "$@"\n')
        self.script("bin/PresentMon.exe", "exec cat run.csv\n")
        for game in ("bin/vkcube", "game"):
            self.script(game, 'cp run.csv "${GALLIUM_HUD_DUMP_DIR:-.}/game.csv"\n')
        self.script("bin/frametail", f'case $1 in report|compare|calc|estimate) ;; *) set -- --duration 0.5 "$@" ;; esac\nexec {FRAMETAIL} "$@"\n')
        self.env["PATH"] = f"{self.dir}/bin:{self.env['PATH']}"
        for example in examples:
            local = re.sub(r"0\.0\.0\.0|desk|(?<=--allow )rig", "127.0.0.1", example)
            local = local.replace("7777", str(free_port())).replace("9713", str(free_port(socket.SOCK_STREAM)))
            done = subprocess.run(["sh", "-c", f"rm -f new.csv run.html; {local}"], cwd=self.dir, env=self.env, stdin=subprocess.DEVNULL,
                                  capture_output=True, text=True, timeout=PATIENCE_S, check=False)
            self.assertTrue(done.returncode in (0, 4) or "no frames came" in done.stderr, f"{example}\n{done.stderr}")

    def test_the_sender_and_the_datagram_in_the_manual_work(self):
        port = free_port()
        watcher = self.watch(f"udp://:{port}")
        program, datagram = (next(block for block in displays(FORMATS) if block.startswith(start)) for start in ("import", "#frametail-datagram"))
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
        self.assertEqual({name for name in names | keys(watcher.stop()) if not name[0].isdigit()} - set(re.findall(r"\w+", FORMATS)), set())

    def test_usage_mistakes_get_status_2(self):
        for arguments, named in ((["--windw", "5"], "--windw"), (["--window", "11m"], "10 min"), (["reprot", "a.csv"], "not a command"), (["report"], "needs a log"),
                                 (["report", "a", "--json", "--csv"], "only one"), (["--skip", "5", "--until", "5"], "--until"), (["--lows", "p99"], "percentile|average|time")):
            self.assertIn(named, self.refusal(*arguments, status=2))

    def complete(self, *command):
        return set(re.findall(r"(?m)^[\w-]+", subprocess.check_output(command, env=self.env, cwd=self.dir / "home", text=True)))

    def test_bash_completes_commands_options_and_choices(self):
        def words(line):
            return self.complete("bash", "-c", f". {COMPLETIONS}/frametail; COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1));"
                                 "_frametail; printf '%s\\n' \"${COMPREPLY[@]}\"")

        self.assertEqual(words("frametail ''"), set(self.options()))
        self.assertEqual(words("frametail --lows ''"), {"percentile", "average", "time"})
        for name, options in self.options().items():
            self.assertEqual(words(f"frametail {name} --"), options)

    @needs("fish")
    def test_fish_completes_commands_options_and_choices(self):
        def words(line):
            return self.complete("fish", "--no-config", "-c", f"source {COMPLETIONS}/frametail.fish; complete -C '{line}'")

        self.assertEqual(words("frametail "), set(self.options()))
        self.assertEqual(words("frametail run --with "), {"mangohud", "mesa"})
        for name, options in self.options().items():
            self.assertEqual(words(f"frametail {name} --"), options)

    @needs("zsh")
    def test_zsh_completes_commands_options_and_choices(self):
        self.write("home/.zshrc", f"PS1='ready> '; fpath=({COMPLETIONS} $fpath); autoload compinit; compinit -u\n")
        screen = Tmux(self, "zsh -d -i", size=(120, 60))
        screen.shows("ready>")
        for typed, completed in (("frametail est", "frametail estimate"), ("frametail report --lows perc", "--lows percentile"), ("frametail --low-b", "--low-bandwidth")):
            screen.press("C-u", typed, "Tab").shows(completed)
        for name, options in self.options().items():
            screen.press("C-u", "C-l", f"frametail {name} --", "C-d").shows(rf"(?s)\Aready> frametail {name} --\s.*--help.*--version")
            self.assertEqual(set(re.findall(r"--[\w-]+", screen.text())), options)
