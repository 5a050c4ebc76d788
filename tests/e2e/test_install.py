"""Installing from a clone into a fresh prefix. "make distcheck" does the same from the tarball."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from harness import FRAMETAIL, ROOT, Case, frames_of, needs

INSTALLED = sorted(
    [
        "bin/frametail",
        "share/bash-completion/completions/frametail",
        "share/fish/vendor_completions.d/frametail.fish",
        "share/zsh/site-functions/_frametail",
        *(f"share/man/man{page.suffix[1:]}/{page.name}" for page in ROOT.glob("man/*.[157]")),
    ]
)


def files_under(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


class Install(Case):
    def shell(self, command, cwd, status=0):
        done = subprocess.run(
            ["sh", "-ec", command],
            cwd=cwd,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout[-3000:] + done.stderr)
        return done

    def check_installed(self, prefix):
        self.assertEqual(files_under(prefix), INSTALLED)
        self.write("elsewhere/log.csv", "10\n" * 250)
        lines = self.shell(
            f"{prefix}/bin/frametail log.csv --json --duration 0.1", self.dir / "elsewhere"
        ).stdout.splitlines()
        self.assertEqual(frames_of(json.loads(lines[-1])), 250)

    def copy_working_tree(self):
        """The files as they are now, committed or not, without those that git ignores."""
        origin = self.dir / "origin"
        if not (ROOT / ".git").exists():
            return shutil.copytree(ROOT, origin, ignore=shutil.ignore_patterns("_build", "_inst"))
        names = self.shell(
            "git config --global safe.directory '*'; git ls-files -z --cached --others --exclude-standard", ROOT
        ).stdout
        for name in names.split("\0"):
            if (ROOT / name).is_file():
                (origin / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, origin / name)
        return origin

    def test_the_tarball_configures_without_cmocka(self):
        self.shell(
            f"make dist distdir=frametail-{os.getpid()}; mv frametail-{os.getpid()}.tar.gz {self.dir}/dist.tar.gz",
            Path(FRAMETAIL).parent,
        )
        self.shell("mkdir source build; tar -xzf dist.tar.gz -C source --strip-components=1", self.dir)
        build = self.dir / "build"
        self.shell("../source/configure --disable-tests; make -n install", build)
        self.assertNotIn("cmocka", (build / "config.log").read_text())
        errors = self.shell("PKG_CONFIG_LIBDIR=/nowhere ../source/configure", build, status=1).stderr
        self.assertRegex(errors, "(?s)libncurses-dev.*libevent-dev.*libjansson-dev")

    @needs("git", "autoreconf")
    def test_from_a_clone_by_the_readmes_commands(self):
        origin = self.copy_working_tree()
        self.shell(
            "chmod -R u+w .; git init -q; git add -A; "
            "git -c user.name=test -c user.email=test@localhost commit -qm test",
            origin,
        )
        self.shell(f"git clone -q file://{origin} clone", self.dir)
        self.assertIn("144.00 FPS", self.shell("CFLAGS=-O0 ./bootstrap run calc 144fps", self.dir / "clone").stdout)
        self.assertEqual(self.shell("git status --porcelain", self.dir / "clone").stdout, "")
        staged = f"prefix=/opt/ft DESTDIR={self.dir}/stage"
        self.shell(f"make -C build install {staged}", self.dir / "clone")
        self.check_installed(self.dir / "stage/opt/ft")
        self.shell(f"make -C build uninstall {staged}", self.dir / "clone")
        self.assertEqual(files_under(self.dir / "stage"), [])
        self.shell(f"make -C build install prefix={self.dir}/prefix", self.dir / "clone")
        shutil.rmtree(self.dir / "clone")
        self.check_installed(self.dir / "prefix")
