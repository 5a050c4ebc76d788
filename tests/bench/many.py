"""What compare and trend cost for many runs, and for ten times as many."""

import random
import subprocess
from pathlib import Path

from common import Bench, measure, say

RUNS = 1800
DISTINCT_LOGS = 200
RUN_S = 60
FPS = 60
SCENES = (b"street", b"market", b"chase")
CONFIGURATIONS = 20
REPEATS = 3


def make_logs(bench: Bench) -> list[Path]:
    """A minute of PresentMon's rows in three named scenes. Each log has a rate of its own, within 2% of the others'."""
    logs = []
    for number in range(DISTINCT_LOGS):
        fps = FPS * (1 + 0.02 * number / DISTINCT_LOGS)
        printed = subprocess.run(
            [bench.rows, "game", str(round(RUN_S * fps)), str(fps)], capture_output=True, check=True
        )
        header, *rows = printed.stdout.splitlines(keepends=True)
        for index, scene in enumerate(SCENES):
            rows.insert(index * len(rows) // len(SCENES), b"# mark %s\n" % scene)
        logs.append(bench.folder / f"minute-{number}.csv")
        logs[-1].write_bytes(header + b"".join(rows))
    return logs


def lay_out(folder: Path, logs: list[Path], runs: int) -> None:
    """The same runs as games of twenty configurations, as two sides, and as builds."""
    chance = random.Random(1)
    for run in range(runs):
        log, cell = chance.choice(logs), run // REPEATS
        for name in (
            f"review/game{cell // CONFIGURATIONS}/setting{cell % CONFIGURATIONS}/{run}.csv",
            f"sides/{'ab'[run % 2]}/{run}.csv",
            f"nightly/{run}.csv",
        ):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).hardlink_to(log)


def bench_many(bench: Bench) -> None:
    logs, folders = make_logs(bench), {runs: bench.folder / f"{runs}-runs" for runs in (RUNS, 10 * RUNS)}
    for runs, folder in folders.items():
        lay_out(folder, logs, runs)
    for title, arguments in (
        ("ranking", ["compare", "review", "--layout", "{game}/{config}"]),
        ("two sides as JSON", ["compare", "sides/a", "--vs", "sides/b", "--json"]),
        ("ranking as HTML", ["compare", "review", "--layout", "{game}/{config}", "--html", "-"]),
        ("two sides as HTML", ["compare", "sides/a", "--vs", "sides/b", "--html", "-"]),
        ("trend", ["trend", "nightly"]),
    ):
        usual, tenfold = (measure([bench.frametail, *arguments], folder) for folder in folders.values())
        say(f"{title}, {RUNS:,} runs", f"{usual.resident_mib:.0f} MiB, {usual.cpu_s:.1f} s of CPU", "50 MiB")
        memory, cpu = tenfold.resident_mib / usual.resident_mib, tenfold.cpu_s / usual.cpu_s
        say(f"{title}, 10 x as many", f"{memory:.1f} x the memory, {cpu:.1f} x the CPU", "10")
