"""Scores the causes of a Vulkan game's hitches against what it did, under frametail's own layer."""

import json
import os
import shutil
import subprocess
from collections import Counter
from pathlib import Path

from common import Bench, say

SECONDS = 100
KINDS = "own,waited,spin-beside,sleep-beside,spin,background,allocate"
COMPILER = "Compiler"


def play(bench: Bench, game: Path) -> tuple[dict[str, Counter[str]], int, int]:
    """The answers for each kind of event, the frames that were counted, and the presents that were made."""
    home, truth = bench.folder / "shaders", bench.folder / "shaders.txt"
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "XDG_RUNTIME_DIR": str(home), "LP_NUM_THREADS": "1"}
    home.mkdir()
    run = [bench.frametail, "run", "--json", "--", str(game), str(truth), f"seconds={SECONDS}", f"kinds={KINDS}"]
    subprocess.run(["xvfb-run", "-a", *run], env=env, stdout=subprocess.DEVNULL, check=True)
    report = [bench.frametail, "report", "@1", "--hitches", "--json", "--section", "all"]
    log = json.loads(subprocess.check_output(report, env=env))["logs"][0]
    *events, (_, presents) = map(str.split, truth.read_text().splitlines())
    table: dict[str, Counter[str]] = {}
    for _, at_s, length_ms, kind, *_ in events:
        middle_s = float(at_s) + float(length_ms) / 2000
        found = [each for each in log["hitches"] if 0 <= middle_s - each["at_s"] <= each["length_ms"] / 1000]
        cause = found[0]["cause"] if found else {"kind": "no hitch", "name": None}
        answer = f"{cause['kind']} {cause['name'] or ''}".strip() if cause else "not probed"
        table.setdefault(kind, Counter())[answer] += 1
    return table, log["series"]["presented"]["frames"], int(presents)


def bench_shaders(bench: Bench) -> None:
    game = Path(bench.frametail).parent / "tests/layer/game"
    if not game.exists() or not shutil.which("xvfb-run"):
        say("shader stutter", "not measured: it needs xvfb-run and the scripted Vulkan game")
        return
    table, frames, presents = play(bench, game)
    own, waited, beside = table["own"], table["waited"], table["spin-beside"] + table["sleep-beside"]
    blamed = sum(count for answer, count in beside.items() if answer.startswith("shader") or COMPILER in answer)
    say("own-thread compiles named", f"{own['shader RenderThread'] / own.total():.0%} of {own.total()}", "95%")
    say("waited-for compiles named", f"{waited[f'shader {COMPILER}'] / waited.total():.0%} of {waited.total()}")
    say("blamed on a background compile", f"{blamed / beside.total():.0%} of {beside.total()} stalls", "5%")
    say("presents counted", f"{frames + 1:,} of {presents:,}; the first is no frame", "all")
    for kind, answers in table.items():
        say(f"  {kind}", ", ".join(f"{count} {answer}" for answer, count in answers.most_common()))
