"""Installing from the tarball and from a clone, each into a fresh prefix."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from harness import FRAMETAIL, ROOT, Case, frames_of, needs

INSTALLED = ["bin/frametail", "share/bash-completion/completions/frametail", "share/fish/vendor_completions.d/frametail.fish",
             "share/man/man1/frametail.1", "share/man/man5/frametail-formats.5", "share/man/man7/frametail-metrics.7",
             "share/zsh/site-functions/_frametail"]


def files_under(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


class Install(Case):
    def shell(self, command, cwd, status=0):
        done = subprocess.run(["sh", "-ec", command], cwd=cwd, env=self.env, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout[-3000:] + done.stderr)
        return done

    def check_installed(self, prefix):
        self.assertEqual(files_under(prefix), INSTALLED)
        self.write("elsewhere/log.csv", "10\n" * 250)
        lines = self.shell(f"{prefix}/bin/frametail log.csv --json --duration 0.1", self.dir / "elsewhere").stdout.splitlines()
        self.assertEqual(frames_of(json.loads(lines[-1])), 250)

    def test_from_the_tarball_without_cmocka(self):
        self.shell(f"make dist distdir=frametail-{os.getpid()}; mv frametail-{os.getpid()}.tar.gz {self.dir}/dist.tar.gz", Path(FRAMETAIL).parent)
        self.shell("mkdir source build; tar -xzf dist.tar.gz -C source --strip-components=1", self.dir)
        build = self.dir / "build"
        self.shell("../source/configure --prefix=/opt/ft --disable-tests CFLAGS=-O0; make -j2 install DESTDIR=$PWD/../stage", build)
        self.assertNotIn("cmocka", (build / "config.log").read_text())
        self.check_installed(self.dir / "stage/opt/ft")
        self.shell("make uninstall DESTDIR=$PWD/../stage", build)
        self.assertEqual(files_under(self.dir / "stage"), [])
        errors = self.shell("PKG_CONFIG_LIBDIR=/nowhere ../source/configure", build, status=1).stderr
        self.assertRegex(errors, "(?s)libncurses-dev.*libevent-dev.*libjansson-dev")

    @needs("git", "autoreconf", "readelf")
    def test_from_a_clone_by_the_readmes_commands(self):
        origin = ROOT
        if not (ROOT / ".git").exists():
            origin = shutil.copytree(ROOT, self.dir / "origin", ignore=shutil.ignore_patterns("_build", "_inst"))
            self.shell("chmod -R u+w .; git init -q; git add -A; git -c user.name=test -c user.email=test@localhost commit -qm test", origin)
        self.shell(f"git config --global safe.directory '*'; git clone -q file://{origin} clone", self.dir)
        self.assertIn("144.00 FPS", self.shell("./bootstrap run calc 144fps", self.dir / "clone").stdout)
        self.assertEqual(self.shell("git status --porcelain", self.dir / "clone").stdout, "")
        self.shell(f"make -C build install prefix={self.dir}/prefix", self.dir / "clone")
        shutil.rmtree(self.dir / "clone")
        self.check_installed(self.dir / "prefix")
        binary = self.shell("readelf --wide --dynamic --dyn-syms prefix/bin/frametail", self.dir).stdout
        for mark in ("BIND_NOW", "PIE", "__stack_chk_fail", "printf_chk"):
            self.assertIn(mark, binary)
