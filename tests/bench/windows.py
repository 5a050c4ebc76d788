"""The probe of frametail.exe under Wine: its causes on a fake game, and its cost."""

import os
import shutil
import statistics
import subprocess
import time
from pathlib import Path

from causes import print_scores, running, score
from common import Bench, say
from live import cpu_s

BUILD = Path(os.environ.get("WINDOWS_BUILD", Path(__file__).parents[2] / "build/packages/work/windows/program"))
PLAY_S = 120
COST_ROUNDS = 5
COST_S = 15
SETTLE_S = 6


def wine(program: str, *arguments: str) -> list[str]:
    return ["wine", str(BUILD / program), *arguments]


def watch(*options: str) -> list[str]:
    return wine("frametail.exe", "--presentmon", str(BUILD / "tests/wine/fake_presentmon.exe"), "--json", *options)


def play(bench: Bench, title: str, options: list[str], target: str = "") -> None:
    folder = Path(os.environ["FAKE_FOLDER"])
    recording, truth = folder / "game.rec", folder / "truth.txt"
    with running(watch("--record", str(recording), "--force", "--duration", f"{PLAY_S + 6}s")) as frametail:
        time.sleep(2)
        with running(wine("tests/wine/hitching_game.exe", *options)) as game:
            time.sleep(PLAY_S)
            played = truth.read_text()
            frametail.wait()
            (folder / "hitching.end").touch()
            game.wait()
    truth.write_text(played)
    next(folder.glob("*.frames")).unlink()
    print_scores(title, *score(bench.frametail, recording, truth), target)


def wineserver_pid() -> int:
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "comm").read_text().startswith(
                "wineserver"
            ) and f"WINEPREFIX={os.environ['WINEPREFIX']}\0" in (process / "environ").read_text():
                return int(process.name)
        except OSError:
            continue
    raise LookupError("wineserver is not running")


def cost_pct(*options: str) -> float:
    """Wine's server does the work of the kernel's call, so its time counts too."""
    with running(watch("--duration", f"{SETTLE_S + COST_S + 1}s", *options)) as frametail:
        marks = []
        for seconds in (SETTLE_S, COST_S):
            time.sleep(seconds)
            marks.append(cpu_s(frametail.pid) + cpu_s(wineserver_pid()))
        frametail.wait()
    return 100 * (marks[1] - marks[0]) / COST_S


def measure_cost(threads: int) -> None:
    """The game sleeps, so that it asks nothing of Wine's server."""
    folder = Path(os.environ["FAKE_FOLDER"])
    with running(wine("tests/wine/hitching_game.exe", "asleep=1", "decoy=0", f"idle={threads}")):
        added_pct = [cost_pct() - cost_pct("--no-probe") for _ in range(COST_ROUNDS)]
    next(folder.glob("*.presents")).unlink()
    say(
        f"Windows probe, {threads} threads: CPU",
        f"{statistics.median(added_pct):.2f}% of a core ({min(added_pct):.2f} to {max(added_pct):.2f})",
        "under 1%",
    )


def bench_windows(bench: Bench) -> None:
    if not shutil.which("wine") or not (BUILD / "tests/wine/hitching_game.exe").exists():
        say("Windows probe", "left out; it needs wine, and ./bootstrap package windows --with-tests")
        return
    (bench.folder / "fake").mkdir()
    before = dict(os.environ)
    os.environ.update(
        WINEPREFIX=str(bench.folder / "wine"),
        WINEDEBUG="-all",
        WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe=",
        FAKE_FOLDER=str(bench.folder / "fake"),
    )
    os.mkdir(os.environ["WINEPREFIX"])
    try:
        subprocess.run(["wineserver", "-p"], check=True)
        subprocess.run(["wineboot", "-i"], check=True, stderr=subprocess.DEVNULL)
        play(bench, "under Wine", ["seed=1"], "85%")
        play(bench, "under Wine, a spinner", ["seed=2", "spinner=1"])
        for threads in (100, 1000):
            measure_cost(threads)
    finally:
        subprocess.run(["wineserver", "-k"], check=False)
        os.environ.clear()
        os.environ.update(before)
