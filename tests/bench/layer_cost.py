"""What frametail's Vulkan layer costs a game in each frame, beside MangoHud and Mesa's overlay layer.

The scripted game runs on the tests' null driver, where a frame of its own costs under a microsecond, with each
logger in turn. Once the logger has started, the game reads the kernel's CPU clocks: that of its own thread around
each frame's Vulkan calls, which a player waits for, and those of all other threads, which are the logger's. A
cost is the median over the rounds, less that of the game alone.

Without a cap, this is the cost that grows with the frames. A logger's own threads also wake by the clock, and
after a sleep the caches are cold, so a second series has a cap.
"""

import json
import os
import shutil
import socket
import statistics
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from common import Bench, say

ROUNDS = 5
WARM_UP_S = 1.2  # MangoHud may take a second to start its log
MESA_MANIFEST = Path("/usr/share/vulkan/explicit_layer.d/VkLayer_MESA_overlay.json")
MANGOHUD_MANIFEST = Path("/usr/share/vulkan/implicit_layer.d/MangoHud.json")


class Pace(NamedTuple):
    title: str
    fps: int
    measured_s: float


PACES = (Pace("no cap", 0, 0.3), Pace("144 FPS", 144, 2))


class FrameCost(NamedTuple):
    thread_us: float
    process_us: float


class Setup(NamedTuple):
    name: str
    game: Path
    variables: dict[str, str]
    logs_live: bool = True
    control: str = ""  # the socket through which MangoHud is told to log


def with_libraries_of(live: Path, game: Path, copy: Path) -> Path:
    """Only a program that uses the live MangoHud's C library can load it."""
    shutil.copy(game, copy)
    for get, change in (
        ("--print-interpreter", ["--set-interpreter"]),
        ("--print-rpath", ["--force-rpath", "--set-rpath"]),
    ):
        value = subprocess.check_output(["patchelf", get, live / "bin/vkcube"], text=True).strip()
        subprocess.run(["patchelf", *change, value, copy], check=True)
    return copy


def make_setups(bench: Bench, built: Path, logs: Path) -> list[Setup]:
    game = built / "game"
    live = Path(os.environ.get("LIVE_MANGOHUD", "/nowhere"))
    has_live = (live / "bin/vkcube").exists() and shutil.which("patchelf")
    if has_live:
        game = with_libraries_of(live, game, bench.folder / "game")
    data = subprocess.check_output([built / "write_files", bench.folder / "state"], text=True).strip()
    layer = {"XDG_DATA_DIRS": data, "FRAMETAIL_LAYER": "1", "FRAMETAIL_LAYER_FOLDER": str(logs)}
    setups = [
        Setup("the game alone", game, {}, logs_live=False),
        Setup("layer", game, layer),
        Setup("layer, GPU timing", game, {**layer, "FRAMETAIL_LAYER_GPU_TIMING": "1"}),
    ]
    if MESA_MANIFEST.exists():
        settings = f"output_file={logs}/mesa.csv,fps_sampling_period=0,no_display"
        mesa = {"VK_INSTANCE_LAYERS": "VK_LAYER_MESA_overlay", "VK_LAYER_MESA_OVERLAY_CONFIG": settings}
        setups.append(Setup("Mesa's overlay", game, {"XDG_DATA_DIRS": "/usr/share", **mesa}))
    mangohud = {"MANGOHUD": "1", "MANGOHUD_CONFIG": f"output_folder={logs},log_interval=0,"}
    if has_live:
        # As a launch uses it: with its HUD hidden, which is its cheapest.
        control = bench.folder.name
        mangohud["MANGOHUD_CONFIG"] += f"no_display,control={control}"
        setups.append(Setup("MangoHud", game, {"XDG_DATA_DIRS": str(live / "share"), **mangohud}, control=control))
    elif MANGOHUD_MANIFEST.exists():
        mangohud["MANGOHUD_CONFIG"] += "fps_only,autostart_log=1"
        setups.append(Setup("MangoHud, shown", game, {"XDG_DATA_DIRS": "/usr/share", **mangohud}, logs_live=False))
    return setups


def start_mangohuds_log(connection: socket.socket, name: str, game: subprocess.Popen) -> None:
    while connection.connect_ex("\0" + name) != 0:
        if game.poll() is not None:
            raise RuntimeError("MangoHud opened no socket")
        time.sleep(0.02)
    connection.sendall(b":logging=1;")


def play(setup: Setup, folder: Path, pace: Pace) -> FrameCost:
    logs = folder / "logs"
    shutil.rmtree(logs, ignore_errors=True)
    logs.mkdir()
    options = f"headless=1 fps={pace.fps} measure={WARM_UP_S} seconds={WARM_UP_S + pace.measured_s}"
    variables = {"HOME": str(folder), "XDG_DATA_DIRS": str(folder), "VK_ICD_FILENAMES": str(folder / "driver.json")}
    game = subprocess.Popen(
        [setup.game, folder / "truth", *options.split()],
        env={**variables, "PATH": os.environ["PATH"], "NODEVICE_SELECT": "1", **setup.variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )
    with socket.socket(socket.AF_UNIX) as connection:
        if setup.control:
            start_mangohuds_log(connection, setup.control, game)
        output = game.communicate()[0]
    if game.returncode != 0:
        raise RuntimeError(f"the game failed with {setup.name}")
    frames, thread_us, others_us = map(int, output.rpartition("cost ")[2].split()[:3])
    if setup.logs_live and sum(path.read_bytes().count(b"\n") for path in logs.iterdir()) < frames / 2:
        raise RuntimeError(f"{setup.name} did not log the frames")
    return FrameCost(thread_us / frames, (thread_us + others_us) / frames)


def summary(costs_us: list[float]) -> str:
    return f"{statistics.median(costs_us):.2f} us ({min(costs_us):.2f} to {max(costs_us):.2f})"


def bench_layer_cost(bench: Bench) -> None:
    built = Path(bench.frametail).parent / "tests" / "layer"
    if not (built / "game").exists():
        say("the layer's cost", "not measured: the scripted Vulkan game is not built")
        return
    folder = bench.folder / "layer-cost"
    folder.mkdir()
    driver = {"library_path": str(built / "driver.so"), "api_version": "1.3.0"}
    (folder / "driver.json").write_text(json.dumps({"file_format_version": "1.0.0", "ICD": driver}))
    setups = make_setups(bench, built, folder / "logs")
    for pace in PACES:
        rounds = [[play(setup, folder, pace) for setup in setups] for _ in range(ROUNDS)]
        alone = FrameCost(*map(statistics.median, zip(*(costs[0] for costs in rounds))))
        for setup, costs in zip(setups, zip(*rounds)):
            less = alone if setup.variables else FrameCost(0, 0)
            say(
                f"{pace.title}: {setup.name}",
                f"{summary([cost.thread_us - less.thread_us for cost in costs])} a frame on the game's thread, "
                f"{summary([cost.process_us - less.process_us for cost in costs])} on all",
                "under 10 us, and the lowest" if setup.name == "layer" else "",
            )
