"""What it costs a live dashboard to keep the last hour, and to go back in it."""

import re
import statistics
from pathlib import Path
from typing import NamedTuple

from common import Bench, generate, run, say
from live import Screen, peak_resident_mib

FPS = 240
HOUR_ROWS = 3600 * FPS
SHAPES = ("mangohud", "game", "telemetry")


class Visit(NamedTuple):
    live_mib: float
    past_mib: float
    first_s: float
    later_s: float
    reach: str


def visit(bench: Bench, log: Path) -> Visit:
    with Screen([bench.frametail, str(log)]) as screen:
        screen.time_until(b"Trends")
        screen.cost_s(b"")
        live_mib = peak_resident_mib(screen.process.pid)
        first_s = screen.cost_s(b"N")
        later_s = statistics.median(screen.cost_s(b"N") for _ in range(9))
        screen.cost_s(b"\x1bOHa\x1bOCb\x1bOH")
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
