"""What is set aside in simulated evenings, where it is known which frames are play."""

import io
import json
import math
import random
import subprocess
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import IO, NamedTuple

from common import Bench, measure, say
from live import peak_resident_mib

EVENINGS = 36
EVENING_S = 40 * 60
PLAY = "play"
READINGS = ("busy time", "load", "none")
LOAD_PERIOD_MS = 500
HOURS = 12


class Frame(NamedTuple):
    doing: str
    ms: float
    gpu_ms: float


class Game(NamedTuple):
    cpu_ms: float
    gpu_ms: float
    cap_ms: float
    stalls_per_s: float


def between(chance: random.Random, least: float, most: float) -> float:
    """Every doubling is as likely as any other."""
    return math.exp(chance.uniform(math.log(least), math.log(most)))


def new_game(chance: random.Random) -> Game:
    cap_ms = 1000 / chance.choice((60, 120, 144)) if chance.random() < 0.4 else 0
    return Game(between(chance, 4, 14), between(chance, 4, 28), cap_ms, between(chance, 0.005, 0.2))


def scene(chance: random.Random, doing: str, length_s: float, game: Game) -> Iterator[Frame]:
    """The work wanders, and now and then a stall of up to 1.5 s, or a burst of them, is added."""
    left_ms, weight, stalls_left = 1000 * length_s, 0.0, 0
    while left_ms > 0:
        gpu_ms = game.gpu_ms * math.exp(weight) * chance.gauss(1, 0.03)
        cpu_ms = game.cpu_ms * math.exp(weight / 2) * chance.gauss(1, 0.06)
        ms = max(gpu_ms * 1.02, cpu_ms, game.cap_ms * chance.gauss(1, 0.003))
        weight += chance.gauss(0, 0.1 * math.sqrt(ms / 1000)) - weight * ms / 10_000
        if chance.random() < game.stalls_per_s * ms / 1000:
            stalls_left = chance.choice((1, 1, 1, 2, 6))
        if stalls_left > 0 and chance.random() < 0.5:
            stalls_left -= 1
            ms += between(chance, 15, 1500 if chance.random() < 0.1 else 200)
        left_ms -= ms
        yield Frame(doing, ms, gpu_ms)


def play(chance: random.Random, game: Game) -> Iterator[Frame]:
    """Rooms and open country differ by up to four times in work. Cutscenes are held at 30 FPS."""
    if chance.random() < 0.1:
        yield from scene(chance, PLAY, between(chance, 10, 90), game._replace(cap_ms=1000 / 30))
    for _ in range(chance.randint(1, 4)):
        weight = between(chance, 0.5, 2)
        place = game._replace(gpu_ms=game.gpu_ms * weight, cpu_ms=game.cpu_ms * math.sqrt(weight))
        yield from scene(chance, PLAY, between(chance, 10, 150), place)


def other(chance: random.Random, game: Game) -> Iterator[Frame]:
    flat = Game(between(chance, 1, 3), between(chance, 0.2, 0.9), game.cap_ms, 0)
    idle = game._replace(stalls_per_s=0)
    doing, length_s, shown = chance.choice(
        (
            ("flat menus", between(chance, 2, 60), flat),
            ("menus over the scene", between(chance, 2, 60), idle),
            ("loading screens", between(chance, 2, 25), flat._replace(stalls_per_s=between(chance, 0.3, 5))),
            (
                "background, 15 FPS or less",
                between(chance, 5, 120),
                idle._replace(cap_ms=chance.choice((200, 100, 66.7))),
            ),
            ("background, 30 FPS", between(chance, 5, 120), idle._replace(cap_ms=1000 / 30)),
        )
    )
    yield Frame(doing, between(chance, 20, 300), shown.gpu_ms)
    yield from scene(chance, doing, length_s, shown)
    yield Frame(doing, between(chance, 40, 400), game.gpu_ms)


def evening(seed: int) -> Iterator[Frame]:
    """It has no end. After one break in ten, the settings have changed."""
    chance = random.Random(seed)
    first = game = new_game(chance)
    while True:
        yield from other(chance, game)
        if chance.random() < 0.1:
            game = first._replace(gpu_ms=first.gpu_ms * between(chance, 0.6, 1.6))
        yield from play(chance, game)


def write(out: IO[bytes], frames: Iterator[Frame], reading: str, length_s: float) -> list[tuple[float, str]]:
    """When each activity ended. A load is the mean of the half second before it was read."""
    ends: list[tuple[float, str]] = []
    clock_ms = period_ms = busy_ms = load_pct = 0.0
    while clock_ms < 1000 * length_s:
        lines = []
        for frame in islice(frames, 100):
            clock_ms += frame.ms
            period_ms += frame.ms
            busy_ms += frame.gpu_ms
            if period_ms >= LOAD_PERIOD_MS:
                load_pct, period_ms, busy_ms = 100 * busy_ms / period_ms, 0, 0
            cell = {"busy time": f",{frame.gpu_ms:.3f}", "load": f",{load_pct:.0f}", "none": ""}[reading]
            lines.append(f"game,{frame.ms:.4f}{cell}\n")
            if ends and ends[-1][1] == frame.doing:
                ends.pop()
            ends.append((clock_ms / 1000, frame.doing))
        out.write("".join(lines).encode())
    out.flush()
    return ends


def start_report(bench: Bench, reading: str) -> subprocess.Popen[bytes]:
    report = subprocess.Popen([bench.frametail, "report", "--json", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert report.stdin
    column = {"busy time": ",gpu_busy_ms", "load": ",gpu_load_pct", "none": ""}[reading]
    report.stdin.write(f"process,presented_ms{column}\n".encode())
    return report


def add_spans(totals_s: dict[str, float], ends: list[tuple[float, str]], from_s: float, to_s: float) -> None:
    for end_s, doing in islice(ends, bisect_right(ends, (from_s, "")), None):
        totals_s[doing] += min(end_s, to_s) - from_s
        if end_s >= to_s:
            return
        from_s = end_s


def bench_evenings(bench: Bench) -> None:
    for reading in READINGS:
        all_s: dict[str, float] = defaultdict(float)
        aside_s: dict[str, float] = defaultdict(float)
        for seed in range(EVENINGS):
            with start_report(bench, reading) as report:
                assert report.stdin
                ends = write(report.stdin, evening(seed), reading, EVENING_S)
                sections = json.loads(report.communicate()[0])["logs"][0]["sections"]
            add_spans(all_s, ends, 0, ends[-1][0])
            for section in sections:
                if not section["counted"]:
                    add_spans(aside_s, ends, section["from_s"], section["to_s"])
        play_s, lost_s = all_s.pop(PLAY), aside_s.pop(PLAY, 0)
        say(
            f"GPU {reading}: play set aside",
            f"{lost_s / play_s:.3%} ({lost_s:.1f} s of {play_s / 3600:.1f} h)",
            "under 0.1%",
        )
        other_s = sum(all_s.values())
        say("  other time set aside", f"{sum(aside_s.values()) / other_s:.0%} of {other_s / 3600:.1f} h")
        for doing in sorted(all_s):
            say(f"    {doing}", f"{aside_s[doing] / all_s[doing]:.0%}")


def bench_long(bench: Bench) -> None:
    frames, peaks_mib = evening(0), []
    with start_report(bench, "busy time") as report:
        assert report.stdin
        for _ in range(HOURS):
            write(report.stdin, frames, "busy time", 3600)
            peaks_mib.append(peak_resident_mib(report.pid))
        log = json.loads(report.communicate()[0])["logs"][0]
    say(
        f"{HOURS} hours: resident",
        f"{', '.join(f'{peaks_mib[hour - 1]:.1f}' for hour in (1, HOURS // 2, HOURS))} MiB "
        f"after 1, {HOURS // 2} and {HOURS} hours; {log['sections'][-1]['number']} sections",
        "flat",
    )


def bench_scale(bench: Bench) -> None:
    """An evening of an hour, and the same ten times over."""
    hour, logs = io.BytesIO(), [bench.folder / f"{hours}-hours.csv" for hours in (1, 10)]
    write(hour, evening(0), "busy time", 3600)
    for log, hours in zip(logs, (1, 10)):
        log.write_bytes(b"process,presented_ms,gpu_busy_ms\n" + hour.getvalue() * hours)
    for title, command, options in (
        ("sections", "report", ["--json"]),
        ("each section gated", "report", ["--each-section", "--min", "avg_fps=0.01"]),
        ("export", "export", ["copy.csv", "--force"]),
        ("export of a trace", "export", ["copy.json", "--force"]),
    ):
        usual, tenfold = (
            min(measure([bench.frametail, command, str(log), *options], bench.folder) for _ in range(3)) for log in logs
        )
        say(
            f"{title}, an hour",
            f"{usual.cpu_s:.2f} s of CPU, {usual.resident_mib:.0f} MiB; ten hours take "
            f"{tenfold.cpu_s / usual.cpu_s:.1f} and {tenfold.resident_mib / usual.resident_mib:.1f} x those",
            "10",
        )
