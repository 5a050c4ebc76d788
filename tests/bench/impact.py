"""How much a CPU-bound game slows down while the dashboard and the probe watch it."""

import json
import os
import shlex
import shutil
import subprocess

from common import Bench, say

RUNS = 60
GAME = "vkcube --width 600 --height 600"


def bench_impact(bench: Bench) -> None:
    missing = [name for name in ("xvfb-run", "vkcube", "tmux") if not shutil.which(name)]
    if missing:
        say("a watched game", f"not measured: {', '.join(missing)} not on the PATH")
        return
    tmux = ["tmux", "-f", os.devnull, "-S", str(bench.folder / "tmux")]
    stop, start = shlex.join([*tmux, "kill-session"]), shlex.join(
        [*tmux, "new-session", "-d", "-x", "120", "-y", "40", bench.frametail]
    )
    home = bench.folder / "home"
    home.mkdir()
    try:
        done = subprocess.run(
            [
                "xvfb-run",
                "-a",
                bench.frametail,
                "bench",
                "--json",
                "--no-probe",
                "--runs",
                str(RUNS),
                "--skip",
                "1.5s",
                "--duration",
                "4s",
                "--vary",
                "state=alone,watched",
                "--prepare",
                f"{stop} 2>/dev/null; sleep 0.5; [ {{state}} = alone ] || {start}",
                f"STATE={{state}} {GAME}",
            ],
            env={"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"},
            stdout=subprocess.PIPE,
            check=True,
        )
    finally:
        subprocess.run([*tmux, "kill-session"], stderr=subprocess.DEVNULL, check=False)
    if not any("#load" in journal.read_text() for journal in home.rglob(".journal")):
        raise RuntimeError("the dashboard never sampled the game")
    alone, watched = json.loads(done.stdout)["configurations"]
    for key in ("avg_fps", "low_1"):
        result = watched["metrics"][key]
        low_pct, high_pct = result["interval_pct"]
        say(
            f"a watched game: {key}",
            f"{result['change_pct']:+.1f}% (95%: {low_pct:+.1f}% to {high_pct:+.1f}%) "
            f"of {alone['metrics'][key]['mean']:.0f} FPS",
        )
