"""The static Linux program: its archive, a root with nothing else in it, and the Steam Deck recipe."""

import json
import os
import re
import shlex
import shutil
from pathlib import Path

from built import LIBRARY_NOTICES, PACKAGES, PackageCase
from harness import HEADER, ROOT, frames_of, needs, rows
from screens import Tmux

LIBRARIES = Path(os.environ.get("LIBRARY_CACHE", PACKAGES / "work"))
STATIC = PACKAGES / "static" / "frametail"
BRAILLE = "[\u2801-\u28ff]"


class Archive(PackageCase):
    def test_it_holds_the_program_and_every_notice(self):
        self.output("tar", "-xzf", self.newest("frametail-*-linux-*.tar.gz"), "-C", "home", "--strip-components=1")
        self.check_contents(
            self.dir / "home", STATIC, {**LIBRARY_NOTICES, "ncurses.txt": "Thomas E. Dickey", "musl.txt": "Rich Felker"}
        )

    def test_the_program_is_small_static_and_hardened(self):
        self.assertLess(STATIC.stat().st_size, 2_450_000)
        headers = self.output("readelf", "--wide", "--program-headers", "--dynamic", STATIC)
        self.assertNotRegex(headers, "INTERP|NEEDED")
        self.assertRegex(headers, "(?s)GNU_STACK[^\n]* RW .*GNU_RELRO.*PIE")

    def test_the_program_carries_the_vulkan_layer(self):
        self.check_layer(STATIC, PACKAGES / "work/static/program")

    def test_a_second_run_builds_no_library(self):
        def build_times():
            return {path.name: path.stat().st_mtime_ns for path in LIBRARIES.glob("static/prefix/lib/*.a")}

        before = build_times()
        self.assertIn("libncursesw.a", before)
        environment = {**self.env, "LIBRARY_CACHE": str(LIBRARIES)}
        self.output(ROOT / "bootstrap", "package", "static", env=environment)
        self.assertEqual(build_times(), before)


@needs("unshare", "tmux")
class EmptyRoot(PackageCase):
    def setUp(self):
        super().setUp()
        (self.dir / "root").mkdir()
        shutil.copy(STATIC, self.dir / "root")
        self.command = ["unshare", "--map-root-user", f"--root={self.dir}/root", "/frametail"]

    def test_logs_in_utf_8_and_utf_16_are_read(self):
        for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
            self.write("root/log.csv", ("\ufeff" + HEADER + rows([10] * 250, name="ゲーム🎮.exe")).encode(encoding))
            log = json.loads(self.output(*self.command, "report", "--json", "log.csv"))["logs"][0]
            self.assertEqual((frames_of(log), log["process"]), (250, "ゲーム🎮.exe"))

    def test_the_dashboard_draws_with_the_built_in_descriptions(self):
        for term, graph, colours in (
            ("xterm-256color", BRAILLE, {"38;5"}),
            ("tmux-256color", BRAILLE, {"38;5"}),
            ("no-such-terminal", BRAILLE, {"38;5"}),
            ("screen", BRAILLE, {"3"}),
            ("linux", "█", {"3"}),
            ("vt100", BRAILLE, set()),
        ):
            with self.subTest(term):
                screen = Tmux(self, f'TERM={term} {shlex.join(self.command)} demo; echo "exit $?"; exec cat')
                screen.shows(f"(?s)Frame time.*{graph}.*q quit")
                self.assertEqual(set(re.findall(r"\x1b\[(38;5|3(?=[0-7]m))", screen.text("-e"))), colours)
                screen.press("q").shows("exit 0")
                # cat would end at once if the terminal had been left without blocking.
                screen.press("still", "Enter").shows(r"still\s+still")


@needs("tmux")
class SteamDeck(PackageCase):
    """The manual's commands, with stand-ins for SSH and for the log that mangoapp writes."""

    def setUp(self):
        super().setUp()
        self.recipe = re.findall(r"(?m)^(?:scp|ssh) .*", (ROOT / "man/frametail-install.7").read_text())
        (self.dir / "build").symlink_to(ROOT / "build")
        self.script("bin/scp", 'cp "$1" "$HOME"')
        self.script(
            "bin/ssh",
            'case $1 in -n) exec </dev/null; shift ;; -t) shift ;; esac; shift; cd; SSH_CONNECTION=stand-in exec "$@"',
        )
        self.script(
            "bin/mangohudctl",
            "printf 'os,cpu,gpu,ram,kernel,driver,cpuscheduler\\n,,,,,,\\nfps,frametime,gpu_load\\n'"
            " >mangoapp_2026-01-01_12-00-00.csv",
        )
        self.script("bin/frametail", f"exec {STATIC}")
        self.env["PATH"] = f"{self.dir}/bin:{self.env['PATH']}"

    def test_both_ways_of_watching_show_the_games_rate(self):
        copy, start_log, *ways_to_watch = self.recipe
        self.output("sh", "-ec", f"{copy}; {start_log}")
        self.keep_doing(lambda: self.append("home/mangoapp_2026-01-01_12-00-00.csv", "40,25,97\n"))
        self.assertEqual(len(ways_to_watch), 2)
        for watch in ways_to_watch:
            Tmux(self, watch).shows(r"(?s)40\.0.*q quit")
