"""What the end-to-end tests share: the binary, a scratch home, and waiting for conditions."""

import json
import os
import random
import shutil
import socket
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
FRAMETAIL = os.environ.get("FRAMETAIL", str(ROOT / "build" / "frametail"))
PATIENCE_S = float(os.environ.get("PATIENCE_S", 60))
HEADER = "Application,ProcessID,SwapChainAddress,MsBetweenPresents,MsGPUBusy\n"


def wait_for(condition, explain=lambda: ""):
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting\n{explain()}")
        time.sleep(0.02)
    return value


def needs(*programs):
    path = os.environ["PATH"] + ":/usr/sbin"
    missing = [name for name in programs if not shutil.which(name, path=path)]
    return unittest.skipIf(missing, f"needs {', '.join(missing)}")


def free_port(kind=socket.SOCK_DGRAM):
    with socket.socket(socket.AF_INET, kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def rows(frames_ms, name="Game.exe", pid=7, busy=0.98):
    return "".join(f"{name},{pid},0x10,{ms:.4f},{ms * busy:.4f}\n" for ms in frames_ms)


def jittery(count, ms, seed=1):
    generator = random.Random(seed)
    return [ms * generator.gauss(1, 0.05) for _ in range(count)]


def lasting(seconds, fps, seed=1):
    return jittery(round(seconds * fps), 1000 / fps, seed)


def recording(frames_ms, process="Game.exe", notes=None, **columns):
    """A column is one value for every frame, or a list with one for each."""
    cells = [value if isinstance(value, list) else [value] * len(frames_ms) for value in columns.values()]
    lines = ["#frametail-recording,1", ",".join(["process", "presented_ms", *columns])]
    lines += [f"#note,{key},{text},*" for key, text in (notes or {}).items()]
    lines += [",".join([process, f"{ms:.4f}", *map(str, rest)]) for ms, *rest in zip(frames_ms, *cells)]
    return "\n".join(lines) + "\n"


def words(text):
    """As one line, however it was wrapped."""
    return " ".join(text.split())


def frames_of(log):
    series = log["series"][log["basis"]] if log["basis"] else None
    return series["frames"] if series else 0


def codes(result):
    return [warning["code"] for warning in result["warnings"]]


def figures(log):
    """All that must not depend on how the frames arrived."""
    keys = "format process basis sampled duration_s skipped_rows series pacing bottleneck sensors notes"
    return {key: log[key] for key in keys.split()}


class Watcher:
    """A running `--json` session."""

    def __init__(self, process):
        self.process = process
        self.lines = []
        self.reader = threading.Thread(target=lambda: self.lines.extend(map(json.loads, process.stdout)))
        self.reader.start()

    def until(self, condition):
        return wait_for(lambda: self.lines and condition(line := self.lines[-1]) and line, lambda: self.lines[-1:])

    def until_frames(self, count):
        return self.until(lambda line: frames_of(line) == count)

    def write(self, text):
        self.process.stdin.write(text)
        self.process.stdin.flush()

    def end(self):
        """Wait for it to end by itself, and return its last line."""
        self.status = self.process.wait(PATIENCE_S)
        self.reader.join()
        self.errors = self.process.stderr.read()
        return self.lines[-1]

    def stop(self):
        self.process.terminate()
        return self.end()


class Case(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.dir = Path(tempfile.mkdtemp(prefix="frametail-"))
        self.addCleanup(shutil.rmtree, self.dir, ignore_errors=True)
        (self.dir / "home").mkdir()
        self.store = self.dir / "home/.local/state/frametail/logs"
        self.env = {key: value for key, value in os.environ.items() if key == "PATH" or key.endswith("SAN_OPTIONS")}
        self.program = [FRAMETAIL]
        self.env.update(HOME=str(self.dir / "home"), TMPDIR=str(self.dir), LANG="C.UTF-8")

    def write(self, name, content):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def append(self, name, text):
        with open(self.dir / name, "a", encoding="utf-8") as file:
            file.write(text)

    def script(self, name, body):
        path = self.write(name, "#!/bin/sh\n" + body)
        path.chmod(0o755)
        return path

    def spawn(self, *command, **options):
        options = {"cwd": self.dir, "env": self.env, "stdin": subprocess.DEVNULL, **options}
        process = subprocess.Popen([str(part) for part in command], **options)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def frametail(self, *arguments, status=0, stdin=None, **options):
        """Run it to its end. `stdin` is text or bytes to pipe in."""
        piped = {"input": stdin.encode() if isinstance(stdin, str) else stdin}
        options = {
            "stdout": subprocess.PIPE,
            **(piped if stdin is not None else {"stdin": subprocess.DEVNULL}),
            **options,
        }
        done = subprocess.run(
            [*self.program, *map(str, arguments)],
            cwd=self.dir,
            env=self.env,
            stderr=subprocess.PIPE,
            timeout=PATIENCE_S,
            check=False,
            **options,
        )
        done.stdout, done.stderr = (done.stdout or b"").decode(), done.stderr.decode()
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def json(self, *arguments, **options):
        return json.loads(self.frametail(*arguments, "--json", **options).stdout)

    def report(self, *arguments, **options):
        return self.json("report", *arguments, **options)["logs"][0]

    def refusal(self, *arguments, status=3, **options):
        return self.frametail(*arguments, status=status, **options).stderr

    def watch(self, *arguments, command="watch", **options):
        watcher = Watcher(
            self.spawn(
                *self.program,
                command,
                "--json",
                "--interval",
                "20ms",
                *arguments,
                encoding="utf-8",
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                **options,
            )
        )
        watcher.until(lambda line: True)
        return watcher

    def keep_doing(self, action, every_s=0.02):
        """Repeat an action in the background until the returned event is set, or the test ends."""
        stop = threading.Event()

        def repeat():
            while not stop.wait(every_s):
                action()

        thread = threading.Thread(target=repeat)
        thread.start()
        self.addCleanup(thread.join)
        self.addCleanup(stop.set)
        return stop

    def udp_socket(self, family=socket.AF_INET):
        sender = socket.socket(family, socket.SOCK_DGRAM)
        self.addCleanup(sender.close)
        return sender
