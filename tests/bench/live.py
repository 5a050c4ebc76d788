"""Runs a full-screen program on a 120x40 pseudo-terminal, feeds it, and reads what it costs."""

import fcntl
import os
import pty
import select
import socket
import struct
import subprocess
import termios
import time
from pathlib import Path
from typing import NamedTuple

QUESTION, ANSWER = b"\x1b[5n", b"\x1b[0n"
ROWS_PER_S = 1000


class Usage(NamedTuple):
    cpu_pct: float
    wakeups_per_s: float
    kb_per_s: float
    pictures_per_s: float
    resident_mib: float


def status_figure(pid: int, key: str) -> int:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(key + ":"))


def peak_resident_mib(pid: int) -> float:
    return status_figure(pid, "VmHWM") / 1024


def cpu_s(pid: int) -> float:
    # The id that clock_getcpuclockid(3) gives on Linux.
    return time.clock_gettime(~pid << 3 | 2)


class Screen:
    """It answers status requests at once, as a local terminal does."""

    def __init__(self, command: list[str]) -> None:
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 120, 0, 0))
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=slave,
            stderr=slave,
            bufsize=0,
            start_new_session=True,
            env={**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8"},
            preexec_fn=lambda: fcntl.ioctl(1, termios.TIOCSCTTY, 0),
        )
        self.slave = slave
        self.recent = b""
        self.bytes = self.pictures = 0
        self.read_at = 0.0

    def __enter__(self) -> "Screen":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.communicate()
        os.close(self.master)
        os.close(self.slave)

    def feed(self, data: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(data)

    def press(self, keys: bytes) -> None:
        os.write(self.master, keys)

    def read(self, wait_s: float) -> None:
        if select.select([self.master], [], [], max(wait_s, 0))[0]:
            data = os.read(self.master, 1 << 16)
            questions = (self.recent[1 - len(QUESTION) :] + data).count(QUESTION)
            self.recent = self.recent[-8192:] + data
            self.bytes += len(data)
            self.pictures += time.monotonic() - self.read_at > 0.03
            self.read_at = time.monotonic()
            self.press(ANSWER * questions)

    def drain(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        self.read(0)
        while time.monotonic() < end:
            self.read(end - time.monotonic())

    def cost_s(self, keys: bytes) -> float:
        """The CPU seconds from pressing these until it is idle again."""
        before_s = cpu_s(self.process.pid)
        self.press(keys)
        while True:
            so_far_s = cpu_s(self.process.pid)
            self.drain(0.2)
            if cpu_s(self.process.pid) - so_far_s < 0.005:
                return cpu_s(self.process.pid) - before_s

    def time_until_output(self) -> float:
        self.recent = b""
        return self.time_until(b"\x1b")

    def time_until(self, wanted: bytes) -> float:
        start, self.recent = time.monotonic(), self.recent[1 - len(QUESTION) :]
        while wanted not in self.recent:
            if time.monotonic() - start > 60:
                raise TimeoutError(f"{wanted!r} never showed")
            self.read(1)
        return time.monotonic() - start


def measure_live(
    command: list[str], lines: list[bytes], way: Path | int | None, settle_s: float, measure_s: float
) -> Usage:
    """Write one line a millisecond: to a file, to a UDP port, or for None to standard input."""
    with Screen(command) as screen, socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender, open(
        way if isinstance(way, Path) else os.devnull, "wb", buffering=0
    ) as file:
        pid, start, sent = screen.process.pid, time.monotonic() + 0.3, 0
        marks = []
        for end_s in (settle_s, settle_s + measure_s):
            while (now := time.monotonic()) < start + end_s:
                while sent < min((now - start) * ROWS_PER_S, len(lines)):
                    if isinstance(way, int):
                        sender.sendto(lines[sent], ("127.0.0.1", way))
                    else:
                        (file.write if way else screen.feed)(lines[sent])
                    sent += 1
                screen.drain(1 / ROWS_PER_S if lines else 0.1)
            marks.append(
                (100 * cpu_s(pid), status_figure(pid, "voluntary_ctxt_switches"), screen.bytes / 1000, screen.pictures)
            )
        cpu, wakeups, traffic, pictures = ((after - before) / measure_s for before, after in zip(*marks))
        return Usage(cpu, wakeups, traffic, pictures, peak_resident_mib(pid))
