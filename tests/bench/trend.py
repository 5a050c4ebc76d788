"""How often trend is right about simulated builds, and what it costs beside report."""

import random
import subprocess
from pathlib import Path

from common import Bench, generate, say
from reading import FPS, medians

BUILDS = 1000
RUN_S = 60


def bench_steps(bench: Bench) -> None:
    printed = subprocess.run([Path(bench.rows).with_name("builds")], capture_output=True, text=True, check=True).stdout
    for line in printed.splitlines():
        say(*line.split("\t"))


def bench_trend(bench: Bench) -> None:
    """The builds differ in rate by 1% or so, and by 4% at two steps."""
    nightly, chance = bench.folder / "nightly", random.Random(1)
    nightly.mkdir()
    for number in range(BUILDS):
        fps = round(chance.gauss(FPS, 1)) - 4 * (300 <= number < 700)
        (nightly / f"{number}.csv").hardlink_to(generate(bench, "game", RUN_S * fps, fps))
    costs = medians({name: [bench.frametail, name, str(nightly)] for name in ("report", "trend")})
    say(
        f"trend, {BUILDS:,} builds",
        f"{costs['trend'].wall_s / costs['report'].wall_s:.2f} x report's time, "
        f"{costs['trend'].cpu_s / costs['report'].cpu_s:.2f} x its CPU ({costs['report'].wall_s:.2f} s)",
        "2",
    )
