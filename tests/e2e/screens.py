"""Terminals for tests: a tmux of the test's own, and a bare pseudo-terminal."""

import fcntl
import os
import pty
import re
import select
import shlex
import struct
import subprocess
import termios

from harness import FRAMETAIL, PATIENCE_S, wait_for


class Tmux:
    def __init__(self, case, command, size=(80, 24)):
        self.case = case
        self.socket = case.dir / f"tmux-{len(list(case.dir.glob('tmux-*')))}"
        settings = case.write("tmux.conf", "set -g status off\nset -s escape-time 0\nset -g default-shell /bin/sh\n")
        self.tmux("-f", settings, "new-session", "-d", "-x", size[0], "-y", size[1], command)
        case.addCleanup(self.tmux, "kill-server")

    @classmethod
    def of(cls, case, *arguments, before="", size=(80, 24)):
        """frametail, and then its exit status on a line that stays."""
        command = shlex.join([FRAMETAIL, *map(str, arguments)])
        return cls(case, f'{before} {command}; echo "exit $?"; exec cat', size)

    def tmux(self, *arguments):
        return subprocess.run(
            ["tmux", "-u", "-S", self.socket, *map(str, arguments)],
            cwd=self.case.dir,
            env=self.case.env,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            timeout=PATIENCE_S,
            check=True,
        ).stdout

    def text(self, *options):
        return self.tmux("capture-pane", "-p", *options)

    def ask(self, name):
        return self.tmux("display-message", "-p", f"#{{{name}}}").strip()

    def press(self, *keys):
        self.tmux("send-keys", *keys)
        return self

    def shows(self, pattern):
        return wait_for(lambda: re.search(pattern, self.text()), lambda: f"for {pattern!r} in\n{self.text()}")

    def until(self, condition):
        wait_for(condition, self.text)

    def place_of(self, words, up=0):
        """The cell at which some words start, or one so many rows above it."""
        before = self.shows(re.escape(words))
        lines = before.string[: before.start()].split("\n")
        return len(lines[-1]), len(lines) - 1 - up

    def mouse(self, button, place, end="M"):
        return self.press(
            "-H", *(f"{byte:x}" for byte in f"\033[<{button};{place[0] + 1};{place[1] + 1}{end}".encode())
        )

    def click(self, place):
        return self.mouse(0, place).mouse(0, place, "m")

    def drag(self, start, end):
        return self.mouse(0, start).mouse(32, end).mouse(0, end, "m")

    def wheel(self, place, up):
        return self.mouse(64 if up else 65, place)

    def lacks(self, pattern):
        wait_for(lambda: not re.search(pattern, self.text()), lambda: f"for {pattern!r} to leave\n{self.text()}")


class Pty:
    """A terminal that reads and answers only when the test says so."""

    def __init__(self, case, *arguments, size=(80, 24), term="xterm-256color", launcher=()):
        self.master, self.slave = pty.openpty()
        case.addCleanup(os.close, self.slave)
        case.addCleanup(self.hang_up)
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        self.modes = termios.tcgetattr(self.slave)
        self.output = b""
        self.process = case.spawn(
            *launcher,
            FRAMETAIL,
            *arguments,
            env={**case.env, "TERM": term},
            start_new_session=True,
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
        )

    def read(self):
        while select.select([self.master], [], [], 0)[0]:
            self.output += os.read(self.master, 65536)
        return self.output

    def until(self, wanted):
        wait_for(lambda: wanted in self.read(), lambda: self.output[-2000:])

    def end(self):
        wait_for(lambda: self.read() is not None and self.process.poll() is not None)
        self.read()
        return self.process.returncode

    def is_stalled(self):
        return not select.select([], [self.slave], [], 0)[1]

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
        self.master = None
