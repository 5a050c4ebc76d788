"""What reading finished logs costs."""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from common import EARLIER, Bench, Cost, generate, run, say
from live import peak_resident_mib

REPORT_ROWS = 2_000_000
ROUNDS = 7
SHAPES = ("desktop", "telemetry", "mangohud", "frameview")
FPS = 90
COUNTED_ROWS = 200_000
LOGS = 300


def medians(commands: dict[str, list[str]]) -> dict[str, Cost]:
    rounds = [{name: run(command) for name, command in commands.items()} for _ in range(ROUNDS)]
    return {name: Cost(*map(statistics.median, zip(*(each[name] for each in rounds)))) for name in commands}


def through_pipe(bench: Bench, log: Path, times: int) -> tuple[float, float]:
    """CPU seconds and peak memory. The pipe is held open until the peak has been read."""
    report = subprocess.Popen([bench.frametail, "report", "--json", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert report.stdin and report.stdout
    subprocess.run(["cat"] + [str(log)] * times, stdout=report.stdin, check=True)
    resident_mib = peak_resident_mib(report.pid)
    report.stdin.close()
    frames = sum(stream["frames"] for stream in json.load(report.stdout)["logs"][0]["streams"])
    _, report.returncode, usage = os.wait4(report.pid, 0)
    if frames != times * REPORT_ROWS:
        sys.exit(f"report counted {frames} frames")
    return usage.ru_utime + usage.ru_stime, resident_mib


def bench_report(bench: Bench) -> None:
    for shape in SHAPES:
        log = generate(bench, shape, REPORT_ROWS, FPS)
        commands = {"frametail": [bench.frametail, "report", "--json", str(log)], "wc": ["wc", "-l", str(log)]}
        if shutil.which("duckdb"):
            column = "frametime" if shape == "mangohud" else "MsBetweenPresents"
            commands["duckdb"] = [
                "duckdb",
                "-c",
                f"select avg({column}), quantile_cont({column}, [0.99, 0.999]) from '{log}'",
            ]
        if EARLIER:
            commands["earlier"] = [EARLIER, *commands["frametail"][1:]]
        costs = medians(commands)
        own, wc, duckdb = costs["frametail"], costs["wc"], costs.get("duckdb")
        say(
            f"{shape}, {log.stat().st_size / 1e6:.0f} MB: CPU",
            f"{own.cpu_s / wc.cpu_s:.1f} x wc -l ({own.cpu_s:.3f} s, {wc.cpu_s:.3f} s)",
        )
        say(
            f"{shape}: wall time",
            f"{own.wall_s / duckdb.wall_s:.2f} x DuckDB ({own.wall_s:.2f} s, {duckdb.wall_s:.2f} s)"
            if duckdb
            else "not measured: duckdb is not on the PATH",
        )
        if EARLIER:
            say(f"{shape}: wall time", f"{own.wall_s / costs['earlier'].wall_s:.2f} x version 1.1.0's", "0.7")
        if shape == "desktop":
            once, tenfold = through_pipe(bench, log, 1), through_pipe(bench, log, 10)
            say(f"{shape}: resident", f"{once[1]:.1f} MiB", "12")
            say(
                f"{shape}: ten times the rows",
                f"{tenfold[0] / once[0]:.1f} x the CPU, {tenfold[1]:.1f} MiB",
                "10, the same",
            )
        log.unlink()


def instructions_a_row(bench: Bench, program: str, shape: str) -> float:
    valgrind = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={bench.folder}/callgrind"]
    log = generate(bench, shape, COUNTED_ROWS, FPS)
    done = subprocess.run([*valgrind, program, "report", "--json", log], capture_output=True, text=True, check=True)
    return int(re.findall(r"Collected : (\d+)", done.stderr)[0]) / COUNTED_ROWS


def bench_instructions(bench: Bench) -> None:
    if not shutil.which("valgrind"):
        say("instructions a row", "not measured: valgrind is not on the PATH")
        return
    for shape in SHAPES:
        own = instructions_a_row(bench, bench.frametail, shape)
        say(f"{shape}: instructions a row", f"{own:,.0f}")
        if EARLIER:
            say(f"{shape}: against 1.1.0", f"{own / instructions_a_row(bench, EARLIER, shape):.3f}", "1.1")


def bench_cores(bench: Bench) -> None:
    """Runs of one to two minutes, as in a review of 20 games in 5 configurations."""
    review, cores = bench.folder / "review", os.sched_getaffinity(0)
    for number in range(LOGS):
        folder = review / f"game{number // 15}/config{number // 3 % 5}"
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(
            generate(bench, "telemetry", FPS * (60 + 10 * (number % 7)), FPS + number % 3), folder / f"{number}.csv"
        )
    for arguments in (
        ["report", *map(str, review.glob("*/*"))],
        ["compare", str(review), "--layout", "{game}/{config}"],
        ["history", str(review)],
    ):
        command = [bench.frametail, *arguments]
        costs = medians({"one": ["taskset", "-c", str(min(cores)), *command], "all": command})
        say(
            f"{arguments[0]}, {LOGS} logs",
            f"{costs['one'].wall_s / costs['all'].wall_s:.2f} times as fast on {len(cores)} cores as on one "
            f"({costs['all'].wall_s:.2f} s, {costs['one'].wall_s:.2f} s)",
            "1.7 on two",
        )
