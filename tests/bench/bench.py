"""Measures frametail against its peers, in one run. Usage: bench.py FRAMETAIL ROWS FAKE_GAME [PART...]

README.md beside this file gives the method, and the current figures.
"""

import os
import random
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable

from causes import measure_cost, play, print_scores
from common import EARLIER, Bench, generate, run, say
from evenings import bench_evenings, bench_long, bench_scale
from impact import bench_impact
from layer_cost import bench_layer_cost
from live import Screen, Usage, measure_live, peak_resident_mib
from many import bench_many
from past import bench_past
from reading import bench_cores, bench_instructions, bench_report
from shaders import bench_shaders
from trend import bench_steps, bench_trend
from windows import bench_windows

LIVE_S = 15
FILL_S = 31
REPLAY_FRAMES = 2 * 3600 * 240
SEEKS = 20


def free_port() -> int:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def bench_live(bench: Bench) -> None:
    header, *table = generate(bench, "game", 50_000, 1000).read_bytes().splitlines(keepends=True)
    column = header.split(b",").index(b"MsBetweenPresents")
    values = [b"%.3f\n" % float(row.split(b",")[column]) for row in table]
    file, port = bench.folder / "live.csv", free_port()

    def measure(command: list[str], lines: list[bytes], way: Path | int | None = None) -> Usage:
        return measure_live(command, lines, way, FILL_S if command[0] in (bench.frametail, EARLIER) else 2, LIVE_S)

    pipe = measure([bench.frametail, "-"], values)
    if shutil.which("ttyplot"):
        peer = measure(["ttyplot"], values)
        say(
            "dashboard: CPU",
            f"1/{peer.cpu_pct / pipe.cpu_pct:.0f} of ttyplot ({pipe.cpu_pct:.2f}%, {peer.cpu_pct:.1f}%)",
            "1/30",
        )
        say("ttyplot: traffic", f"{peer.kb_per_s:.0f} kB/s")
    else:
        say("dashboard: CPU", f"{pipe.cpu_pct:.2f}%; ttyplot is not on the PATH")
    peers = {"cat": measure(["cat"], values)}
    for period_ms in (2000, 100) if shutil.which("btop") else ():
        (bench.folder / "btop").mkdir(exist_ok=True)
        (bench.folder / "btop/btop.conf").write_text(f"update_ms = {period_ms}\n")
        peers[f"btop every {period_ms} ms"] = measure(
            ["env", f"XDG_CONFIG_HOME={bench.folder}", "sh", "-c", "exec btop <&1"], []
        )
    for name, peer in peers.items():
        say(
            f"against {name}",
            f"{pipe.cpu_pct / peer.cpu_pct:.2f} x its CPU ({peer.cpu_pct:.2f}%); "
            f"it has {peer.resident_mib:.1f} MiB and {peer.kb_per_s:.1f} kB/s",
        )
    if not shutil.which("btop"):
        say("against btop", "not measured: btop is not on the PATH")
    say("dashboard: resident", f"{pipe.resident_mib:.1f} MiB")
    say("dashboard: traffic", f"{pipe.kb_per_s:.1f} kB/s in {pipe.pictures_per_s:.1f} pictures", "20")
    for name, usage in (
        ("a file", measure([bench.frametail, str(file)], values, file)),
        ("UDP", measure([bench.frametail, f"udp://:{port}"], values, port)),
    ):
        say(f"from {name}: CPU", f"{usage.cpu_pct / pipe.cpu_pct:.2f} x the pipe's", "1.5")
    say(
        "--low-bandwidth: traffic",
        f"{measure([bench.frametail, '-', '--low-bandwidth'], values).kb_per_s:.1f} kB/s",
        "3",
    )
    full = measure([bench.frametail, "-"], [header] + table)
    say("with 32 columns", f"{full.cpu_pct:.2f}% CPU, {full.resident_mib:.1f} MiB, {full.kb_per_s:.1f} kB/s")
    for title, lines, own in (("bare numbers", values, pipe), ("32 columns", [header] + table, full)):
        start = measure_live([bench.frametail, "-"], lines, None, 1, 1)
        say(f"{title}: at the start", f"{start.resident_mib:.1f} MiB", "8")
        if EARLIER:
            earlier = measure([EARLIER, "-"], lines)
            say(f"{title}: CPU", f"{own.cpu_pct / earlier.cpu_pct:.2f} x version 1.1.0's ({earlier.cpu_pct:.2f}%)", "1")
        else:
            say("against version 1.1.0", "not measured: EARLIER_FRAMETAIL is not set")


def bench_idle(bench: Bench) -> None:
    (bench.folder / "many").mkdir()
    for number in range(10_000):
        (bench.folder / "many" / f"{number}.csv").write_text("10\n")
    for name, source in (("waiting", "never.csv"), ("stale", "many/0.csv"), ("stale, 10,000 files", "many")):
        usage = measure_live([bench.frametail, str(bench.folder / source)], [], None, 5, LIVE_S)
        say(
            name,
            f"{usage.wakeups_per_s:.1f} wake-ups/s, {1000 * usage.kb_per_s:.0f} B/s, {usage.cpu_pct:.2f}% CPU",
            "10 wake-ups",
        )


def bench_latency(bench: Bench) -> None:
    """Each trial is a second of frames at another rate than the last, so the picture must change."""
    for title, ending in (("a row", b""), ("a hitch", b"200\n")):
        delays_ms, chance = [], random.Random(1)
        with Screen([bench.frametail, "-"]) as screen:
            screen.feed(b"10.5\n" * 1000)
            screen.drain(1)
            for trial in range(100):
                screen.drain(0.01)
                before = screen.bytes
                screen.drain(chance.uniform(0, 0.2))
                if screen.bytes != before:
                    raise RuntimeError("the picture changed without a row")
                screen.feed((b"10.0\n", b"11.0\n")[trial % 2] * 100 + ending + b"10.5\n" * 3)
                delays_ms.append(1000 * screen.time_until_output())
        say(f"{title} to screen, 95th percentile", f"{statistics.quantiles(delays_ms, n=20)[-1]:.0f} ms", "150")


def bench_flood(bench: Bench) -> None:
    log, url = generate(bench, "game", 1_000_000, 1000), f"udp://127.0.0.1:{free_port()}"
    delays_ms: list[float] = []
    with Screen([bench.frametail, url]) as screen:
        screen.drain(0.5)
        sender = subprocess.Popen([bench.frametail, "send", str(log), url, "--speed", "100.5"])
        screen.time_until(b"BenchmarkGame")
        start = time.monotonic()
        while sender.poll() is None:
            screen.press(b"?")
            delays_ms.append(1000 * screen.time_until(b"Figures"))
            screen.press(b"?")
            screen.drain(0.2)
        seconds = time.monotonic() - start
        screen.press(b"q")
        screen.time_until(b"hitches ")
        screen.drain(0.3)
        counted = int(screen.recent.rpartition(b" frames, ")[0].split()[-1].replace(b",", b""))
    say(
        f"{1e6 / seconds:,.0f} frames/s over UDP",
        f"{1_000_000 - counted} lost; keys answered within {max(delays_ms):.0f} ms",
        "0 lost",
    )


def two_hours(bench: Bench, has_sensors: bool) -> Path:
    """A MangoHud log at 240 FPS with a hitch every 8 s or so. Its sensors change twice a second."""
    path, chance, elapsed_ns, sensors = bench.folder / "two-hours.csv", random.Random(1), 0, ""
    names = "cpu_load,gpu_load,cpu_temp,gpu_temp,gpu_core_clock,gpu_power," if has_sensors else ""
    with open(path, "w") as out:
        out.write(f"fps,frametime,{names}elapsed\n")
        for frame in range(REPLAY_FRAMES):
            ms = chance.uniform(20, 90) if chance.random() < 0.0005 else chance.uniform(3.6, 4.7)
            elapsed_ns += round(ms * 1e6)
            if has_sensors and frame % 120 == 0:
                sensors = "".join(f"{chance.randint(40, 90)}," for _ in range(6))
            out.write(f"{1000 / ms:.2f},{ms:.5f},{sensors}{elapsed_ns}\n")
    return path


def bench_replay(bench: Bench) -> None:
    for title, has_sensors in (("replay", False), ("sensors", True)):
        log, chance = two_hours(bench, has_sensors), random.Random(2)
        pass_s = statistics.median(run([bench.frametail, "report", "--json", str(log)]).cpu_s for _ in range(3))
        with Screen([bench.frametail, "replay", str(log)]) as screen:

            def go_to() -> bytes:
                return b"t%d\r" % chance.randrange(7000)

            screen.time_until(b"Trends")
            screen.press(b" ")
            screen.drain(4)
            seeks_s = [screen.cost_s(go_to()) for _ in range(SEEKS)]
            screen.cost_s(b"t7000\r")
            lefts_s = screen.cost_s(b"\x1bOD" * 30)
            screen.cost_s(b"at7000\r")
            range_s = statistics.median(screen.cost_s(b"b") for _ in range(5))
            screen.cost_s(b"t0\rat7200\r")
            whole_s = screen.cost_s(b"b")
            resident_mib = peak_resident_mib(screen.process.pid)
            screen.cost_s(b"+" * 10)
            screen.drain(3)
            wide_s = [screen.cost_s(go_to()) for _ in range(SEEKS)]
            wide_mib = peak_resident_mib(screen.process.pid)
        say(
            f"{title}: a seek",
            f"{statistics.median(seeks_s) / pass_s:.3f} of a full pass, "
            f"at most {max(seeks_s) / pass_s:.3f} (of {pass_s:.2f} s)",
            "0.1",
        )
        say(f"{title}: 30 x Left", f"{lefts_s / pass_s:.3f} of a full pass")
        say(f"{title}: a range of 150 s", f"{range_s / pass_s:.3f} of a full pass")
        say(f"{title}: a range of it all", f"{whole_s / pass_s:.3f} of a full pass")
        say(
            f"{title}: 10 min window",
            f"a seek {statistics.median(wide_s) / pass_s:.3f}, at most {max(wide_s) / pass_s:.3f}; {wide_mib:.0f} MiB",
        )
        say(
            f"{title}: resident",
            f"{resident_mib:.0f} MiB, {resident_mib * 2**20 / REPLAY_FRAMES:.0f} bytes a frame",
            "" if has_sensors else "100",
        )


def score_causes(bench: Bench, title: str, seconds: int, options: list[str], hogs: int = 0, target: str = "") -> None:
    print_scores(title, *play(bench.frametail, bench.game, bench.folder, seconds, options, hogs), target)


def bench_causes(bench: Bench) -> None:
    score_causes(bench, "quiet", 45, ["idle=95"], target="90%")


def bench_loaded(bench: Bench) -> None:
    score_causes(bench, "a hog on each core", 30, ["idle=95", "seed=2"], hogs=len(os.sched_getaffinity(0)))


def bench_single(bench: Bench) -> None:
    kinds = "kinds=present,sleep,read,fault,stop,hog"
    score_causes(
        bench,
        "one thread",
        30,
        ["split=0", "idle=0", "decoy=0", "spinner=0", "fps=144", "format=plain", "seed=3", kinds],
    )


def bench_probe(bench: Bench) -> None:
    cost = measure_cost(bench.frametail, bench.game, bench.folder, 5, LIVE_S)
    sampling_pct = cost.with_pct - cost.without_pct
    say(
        "probe, 100 threads: CPU",
        f"{sampling_pct / cost.without_pct:.2f} x --no-probe ({sampling_pct:.2f}%, {cost.without_pct:.2f}%)",
        "under 1",
    )
    say("probe: growth in memory", f"{cost.growth_kib} KiB more than --no-probe in {LIVE_S} s", "flat")


PARTS: dict[str, Callable[[Bench], None]] = {
    "report": bench_report,
    "instructions": bench_instructions,
    "cores": bench_cores,
    "steps": bench_steps,
    "trend": bench_trend,
    "many": bench_many,
    "evenings": bench_evenings,
    "long": bench_long,
    "scale": bench_scale,
    "impact": bench_impact,
    "live": bench_live,
    "idle": bench_idle,
    "latency": bench_latency,
    "flood": bench_flood,
    "replay": bench_replay,
    "past": bench_past,
    "causes": bench_causes,
    "loaded": bench_loaded,
    "single": bench_single,
    "probe": bench_probe,
    "windows": bench_windows,
    "shaders": bench_shaders,
    "layer": bench_layer_cost,
}


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="frametail-bench-") as folder:
        bench = Bench(
            os.path.abspath(sys.argv[1]), os.path.abspath(sys.argv[2]), os.path.abspath(sys.argv[3]), Path(folder)
        )
        for name in sys.argv[4:] or PARTS:
            PARTS[name](bench)


if __name__ == "__main__":
    main()
