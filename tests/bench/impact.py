"""How much a game slows down under frametail, beside MangoHud's HUD and btop."""

import json
import math
import os
import random
import shutil
import statistics
import subprocess
from pathlib import Path
from typing import NamedTuple

from common import Bench, say
from layer_cost import with_libraries_of

SKIP_S, TIMED_S = 2, 4
FRAME_MS = 2
IDLE_THREADS = 40
CORES = len(os.sched_getaffinity(0))


class Game(NamedTuple):
    title: str
    workers: int
    rest_ms: float
    rounds: int
    target: str


GAMES = (
    Game("full", CORES, 0, 20, "under 3%, and the least"),
    Game("full, resting", CORES, FRAME_MS / 5, 12, "under 3%, and the least"),
    Game("a spare core", CORES - 1, 0, 8, "within 1%"),
)


class Watcher(NamedTuple):
    name: str
    wrapper: list[str] = []
    variables: dict[str, str] = {}
    in_terminal: list[str] = []


class Rates(NamedTuple):
    average: float
    low_1: float


class Stage(NamedTuple):
    game: Path
    folder: Path


def play(stage: Stage, game: Game, watcher: Watcher) -> Rates:
    """The game and the terminal each have a session of their own, as on a desktop."""
    home = stage.folder / "home"
    shutil.rmtree(home, ignore_errors=True)
    home.mkdir()
    variables = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8", "XDG_DATA_DIRS": str(home)}
    variables |= {"VK_ICD_FILENAMES": str(stage.folder / "driver.json"), "NODEVICE_SELECT": "1"}
    tmux = ["tmux", "-f", os.devnull, "-S", str(stage.folder / "tmux")]
    options = f"headless=1 workers={game.workers} idle={IDLE_THREADS} rest={game.rest_ms} skip={SKIP_S}"
    options += f" seconds={TIMED_S} work={FRAME_MS - game.rest_ms}"
    if watcher.in_terminal:
        subprocess.run([*tmux, "new", "-d", "-x", "120", "-y", "40", *watcher.in_terminal], env=variables, check=True)
    said = open(home / "said", "wb")
    try:
        subprocess.run(
            [*watcher.wrapper, stage.game, *options.split(), f"times={home}/times"],
            env=variables | watcher.variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=said,
            start_new_session=True,
            check=True,
        )
        shown = subprocess.check_output([*tmux, "capture-pane", "-p"], text=True) if watcher.in_terminal else None
    finally:
        said.close()
        subprocess.run([*tmux, "kill-server"], stderr=subprocess.DEVNULL, check=False)
    if shown is not None and stage.game.name[:8] not in shown:
        raise RuntimeError(f"{watcher.name} did not show the game")
    if "MANGOHUD" in watcher.variables and b"MANGOHUD" not in (home / "said").read_bytes():
        raise RuntimeError("MangoHud was not loaded")
    if watcher.wrapper and not any("#load" in journal.read_text() for journal in home.rglob(".journal")):
        raise RuntimeError(f"{watcher.name} did not sample the game")
    times_ms = list(map(float, (home / "times").read_text().split()))
    return Rates(
        1000 / statistics.fmean(times_ms), 1000 / statistics.quantiles(times_ms, n=100, method="inclusive")[-1]
    )


def change(watched: list[float], alone: list[float]) -> str:
    """The Hodges-Lehmann estimate from the pairs of each round, with Wilcoxon's 95% interval."""
    ratios, count = [a / b for a, b in zip(watched, alone)], len(alone)
    means = sorted(50 * (a + b) - 100 for i, a in enumerate(ratios) for b in ratios[i:])
    outside = max(int(len(means) / 2 - 1.96 * math.sqrt(count * (count + 1) * (2 * count + 1) / 24)), 0)
    return f"{statistics.median(means):+.1f}% ({means[outside]:+.1f} to {means[-1 - outside]:+.1f})"


def measure(stage: Stage, game: Game, watchers: list[Watcher]) -> None:
    alone, chance = Watcher("alone"), random.Random(1)
    rates: dict[str, list[Rates]] = {watcher.name: [] for watcher in (alone, *watchers)}
    for _ in range(game.rounds):
        for watcher in chance.sample([alone, *watchers], len(rates)):
            rates[watcher.name].append(play(stage, game, watcher))
    averages, lows = map(list, zip(*rates[alone.name]))
    say(f"{game.title}: alone", f"{statistics.median(averages):.0f} FPS, 1% low {statistics.median(lows):.0f}")
    for watcher in watchers:
        own_averages, own_lows = map(list, zip(*rates[watcher.name]))
        say(
            f"{game.title}: {watcher.name}",
            f"average {change(own_averages, averages)}, 1% low {change(own_lows, lows)}",
            game.target if watcher.wrapper else "",
        )


def prepare(bench: Bench) -> tuple[Stage, list[Watcher]]:
    built, live = Path(bench.frametail).parent / "tests", Path(os.environ.get("LIVE_MANGOHUD", "/nowhere"))
    stage = Stage(built / "bench/busy_game", bench.folder / "impact")
    stage.folder.mkdir()
    driver = {"library_path": str(built / "layer/driver.so"), "api_version": "1.3.0"}
    (stage.folder / "driver.json").write_text(json.dumps({"file_format_version": "1.0.0", "ICD": driver}))
    launch = [bench.frametail, "run", "--"]
    watchers = [Watcher("launch", launch), Watcher("watched", launch, in_terminal=[bench.frametail, "watch"])]
    if (live / "bin/vkcube").exists() and shutil.which("patchelf"):
        stage = stage._replace(game=with_libraries_of(live, stage.game, stage.folder / "busy_game"))
        watchers.append(
            Watcher(
                "MangoHud's HUD",
                variables={"MANGOHUD": "1", "MANGOHUD_LOG_LEVEL": "info", "XDG_DATA_DIRS": str(live / "share")},
            )
        )
    else:
        say("against MangoHud's HUD", "not measured: LIVE_MANGOHUD is not set")
    if shutil.which("btop"):
        watchers.append(Watcher("btop", in_terminal=["btop"]))
    else:
        say("against btop", "not measured: btop is not on the PATH")
    return stage, watchers


def bench_impact(bench: Bench) -> None:
    if CORES < 2 or not shutil.which("tmux") or not (Path(bench.frametail).parent / "tests/bench/busy_game").exists():
        say("a watched game", "not measured: it needs two cores, tmux and Vulkan's headers")
        return
    stage, watchers = prepare(bench)
    for game in GAMES:
        measure(stage, game, watchers)
