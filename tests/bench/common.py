"""What the parts of the benchmark share."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

POLL_S = 0.005
# The program of version 1.1.0, as a peer.
EARLIER = os.environ.get("EARLIER_FRAMETAIL", "")


class Bench(NamedTuple):
    frametail: str
    rows: str
    game: str
    folder: Path


class Cost(NamedTuple):
    cpu_s: float
    wall_s: float


class Usage(NamedTuple):
    cpu_s: float
    resident_mib: float


def say(what: str, result: str, target: str = "") -> None:
    print(f"{what:<34}{result}{f'  (target: {target})' if target else ''}", flush=True)


def run(command: list[str]) -> Cost:
    start = time.monotonic()
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - start)


def measure(command: list[str], folder: Path) -> Usage:
    """The peak is read from /proc, since the one that wait4 gives starts at this script's own."""
    process = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    peak_kib = 0
    while found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
        peak_kib = int(found[1])
        time.sleep(POLL_S)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode != 0:
        sys.exit(f"{command[1]} failed")
    return Usage(usage.ru_utime + usage.ru_stime, peak_kib / 1024)


def generate(bench: Bench, shape: str, count: int, fps: int) -> Path:
    path = bench.folder / f"{shape}-{count}-{fps}.csv"
    if not path.exists():
        with open(path, "wb") as out:
            subprocess.run([bench.rows, shape, str(count), str(fps)], stdout=out, check=True)
    return path
