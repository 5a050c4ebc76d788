"""Scores the causes that frametail gives against what the fake game did, and measures the probe's cost."""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from common import say
from live import Screen, cpu_s, status_figure

LEAST_MS = 30
CAUSES = ("game", "shader", "waiting", "disk", "stopped", "starved", "memory", "gpu", "unclear", "none")
# The cause is right, but not the name of the thread or process.
UNNAMED, MISNAMED = "unnamed", "misnamed"

Table = dict[str, Counter[str]]


class Injected(NamedTuple):
    at_s: float
    length_ms: float
    kind: str
    cause: str
    name: str


@contextmanager
def running(command: list[str]) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def play(
    frametail: str, game: str, folder: Path, seconds: int, options: list[str], hogs: int
) -> tuple[Table, Counter[str]]:
    """The answers for each kind of hitch, and how many were right, unclear and wrong."""
    log, truth, recording = folder / "game.csv", folder / "truth.txt", folder / "game.rec"
    log.unlink(missing_ok=True)
    recording.unlink(missing_ok=True)
    with ExitStack() as stack:
        for _ in range(hogs):
            stack.enter_context(running(["yes"]))
        stack.enter_context(running([game, str(log), str(truth), f"seconds={seconds}", *options]))
        subprocess.run(
            [frametail, "watch", str(log), "--json", "--duration", f"{seconds + 1}s", "--record", str(recording)],
            stdout=subprocess.DEVNULL,
            check=True,
        )
    return score(frametail, recording, truth)


def score(frametail: str, recording: Path, truth: Path) -> tuple[Table, Counter[str]]:
    hitches = json.loads(subprocess.check_output([frametail, "report", "--hitches", "--json", str(recording)]))["logs"][
        0
    ]["hitches"]
    table: Table = {}
    scores: Counter[str] = Counter()
    for at_s, length_ms, *words in (line.split(maxsplit=4) for line in truth.read_text().splitlines()):
        injected = Injected(float(at_s), float(length_ms), *words)
        if injected.length_ms < LEAST_MS:
            continue
        middle_s = injected.at_s + injected.length_ms / 2000
        cause = next(
            (each["cause"] for each in hitches if 0 <= middle_s - each["at_s"] <= each["length_ms"] / 1000), None
        )
        answer = cause["kind"] if cause else "none"
        if cause and answer == injected.cause and (cause["name"] or "-") != injected.name:
            answer = MISNAMED if cause["name"] else UNNAMED
        table.setdefault(injected.kind, Counter())[answer] += 1
        scores[
            "right" if answer == injected.cause else "unclear" if answer in ("unclear", "none", UNNAMED) else "wrong"
        ] += 1
    if not scores:
        sys.exit("the fake game injected no hitch")
    return table, scores


def print_scores(title: str, table: Table, scores: Counter[str], target: str = "") -> None:
    say(
        f"causes, {title}",
        f"{scores['right'] / scores.total():.0%} of {scores.total()} right, "
        f"{scores['unclear']} unclear, {scores['wrong']} wrong",
        target,
    )
    columns = (*CAUSES, UNNAMED, MISNAMED)
    print(f"{'injected':<10}" + "".join(f"{column:>{len(column) + 2}}" for column in columns))
    for kind, answers in table.items():
        print(f"{kind:<10}" + "".join(f"{answers[column] or '.':>{len(column) + 2}}" for column in columns))


class ProbeCost(NamedTuple):
    with_pct: float
    without_pct: float
    growth_kib: int


def measure_cost(frametail: str, game: str, folder: Path, settle_s: int, measure_s: int) -> ProbeCost:
    """Two dashboards follow the same game at the same time, one of them without the probe."""
    log = folder / "cost.csv"
    with running(
        [game, str(log), str(folder / "truth.txt"), f"seconds={settle_s + measure_s + 5}", "idle=95", "gap=1000"]
    ), Screen([frametail, str(log)]) as probing, Screen([frametail, str(log), "--no-probe"]) as plain:
        marks = []
        for seconds in (settle_s, measure_s):
            for _ in range(50 * seconds):
                probing.drain(0.01)
                plain.drain(0.01)
            marks.append(
                [(cpu_s(each.process.pid), status_figure(each.process.pid, "RssAnon")) for each in (probing, plain)]
            )
    (with_s, with_kib), (without_s, without_kib) = (
        (after[0] - before[0], after[1] - before[1]) for before, after in zip(*marks)
    )
    return ProbeCost(100 * with_s / measure_s, 100 * without_s / measure_s, int(with_kib - without_kib))
