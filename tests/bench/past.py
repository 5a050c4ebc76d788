"""What it costs a live dashboard to keep the last hour, and to go back in it."""

import re
import statistics
from pathlib import Path
from typing import NamedTuple

from common import Bench, generate, run, say
from live import Screen, cpu_s, peak_resident_mib

FPS = 240
HOUR_ROWS = 3600 * FPS
SHAPES = ("mangohud", "game", "telemetry")


class Visit(NamedTuple):
    live_mib: float
    past_mib: float
    first_s: float
    later_s: float
    reach: str


def settle(screen: Screen, keys: bytes) -> float:
    """The CPU seconds until it is idle again."""
    before_s = cpu_s(screen.process.pid)
    screen.press(keys)
    while True:
        so_far_s = cpu_s(screen.process.pid)
        screen.drain(0.3)
        if cpu_s(screen.process.pid) - so_far_s < 0.01:
            return cpu_s(screen.process.pid) - before_s


def visit(bench: Bench, log: Path) -> Visit:
    with Screen([bench.frametail, str(log)]) as screen:
        screen.time_until(b"Trends")
        settle(screen, b"")
        live_mib = peak_resident_mib(screen.process.pid)
        first_s = settle(screen, b"N")
        later_s = statistics.median(settle(screen, b"N") for _ in range(9))
        settle(screen, b"\x1bOHa\x1bOCb\x1bOH")
        screen.press(b"\x0c")
        screen.time_until(b"IN THE PAST")
        reach = re.findall(rb"paused (.*?) IN THE PAST", screen.recent)[-1].decode()
        return Visit(live_mib, peak_resident_mib(screen.process.pid), first_s, later_s, reach)


def bench_past(bench: Bench) -> None:
    for shape in SHAPES:
        start_mib = visit(bench, generate(bench, shape, 60 * FPS, FPS)).live_mib
        for hours in (1, 10) if shape == "mangohud" else (1,):
            log = generate(bench, shape, hours * HOUR_ROWS, FPS)
            hour_s = run([bench.frametail, "report", "--json", str(log)]).cpu_s / hours
            found = visit(bench, log)
            say(
                f"{shape}, {hours} h: added",
                f"{found.live_mib - start_mib:.1f} MiB, {found.past_mib - start_mib:.1f} in the past; "
                f"back to {found.reach}",
                "20",
            )
            say(
                f"{shape}, {hours} h: going back",
                f"first {found.first_s / hour_s:.2f} x report on an hour ({hour_s:.2f} s), "
                f"then {found.later_s / hour_s:.2f}",
            )
            log.unlink()
