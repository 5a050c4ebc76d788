"""What the tests under Wine share. They run what ./bootstrap package windows --with-tests has built.

They compare it with the Linux program in build:
    PYTHONPATH=tests/e2e python3 -m unittest discover tests/wine
"""

import atexit
import ctypes
import functools
import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import PATIENCE_S, ROOT, Case
from screens import Tmux

ADDR_NO_RANDOMIZE = 0x40000
BUILD = Path(os.environ.get("WINDOWS_BUILD", ROOT / "build/packages/work/windows/program"))
EXE = BUILD / "frametail.exe"
STAND_IN, GAME, HAND, PIPE = (BUILD / f"tests/wine/{name}.exe" for name in ("fake_presentmon", "game", "hand", "pipe"))


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


@functools.cache
def wine_variables():
    """A Wine of this file's own, which is ended with it."""
    # One start in a few thousand fails, when Linux puts Wine's heap where Windows has its shared data.
    ctypes.CDLL(None).personality(ADDR_NO_RANDOMIZE)
    prefix = tempfile.mkdtemp(prefix="frametail-wine-")
    variables = {
        "WINEPREFIX": prefix,
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=",
        "LC_ALL": "C.UTF-8",
    }
    options = {
        "env": {"PATH": os.environ["PATH"], "HOME": prefix, **variables},
        "check": False,
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.DEVNULL,
        "stderr": subprocess.DEVNULL,
    }
    atexit.register(shutil.rmtree, prefix, ignore_errors=True)
    atexit.register(subprocess.run, ["wineserver", "-k"], **options)
    subprocess.run(["wineserver", "-p"], **options)
    subprocess.run(["wineboot", "-i"], timeout=10 * PATIENCE_S, **options)
    return variables


class WineCase(Case):
    def setUp(self):
        super().setUp()
        self.env.update(wine_variables(), FAKE_FOLDER=windows_path(self.dir))
        # With another temporary folder, Wine would start another server.
        del self.env["TMPDIR"]
        # Wine sets these two itself, whatever the environment has.
        self.profile = next(Path(self.env["WINEPREFIX"]).glob("drive_c/users/*/AppData"))
        self.store = self.profile / "Local/frametail/logs"
        for part in ("Local", "Roaming"):
            self.addCleanup(shutil.rmtree, self.profile / part / "frametail", ignore_errors=True)
        self.program = ["wine", EXE]

    def put_stand_in(self, name="tools/PresentMon-2.5.1-x64.exe"):
        self.env.setdefault("WINEPATH", windows_path(self.dir / "tools"))
        return self.write(name, STAND_IN.read_bytes())

    def presents(self, pid, fps, name):
        self.write("new", f"{fps} {name}").rename(self.dir / f"{pid}.presents")

    def sent(self, session="frametail-1"):
        return dict(tuple(map(int, line.split())) for line in (self.dir / f"{session}.sent").read_text().splitlines())

    def traces(self):
        return sorted(path.stem for path in self.dir.glob("*.trace"))

    def screen(self, *arguments, before="", after="", size=(100, 30)):
        return Tmux(
            self,
            f'{before} {shlex.join(map(str, [*self.program, *arguments]))} {after}; echo "exit $?"; exec cat',
            size,
        )
