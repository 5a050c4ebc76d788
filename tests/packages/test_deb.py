"""The Debian package. dpkg installs it in a scratch root, so the machine does not change."""

import os
import shutil

from built import PackageCase, files_under
from harness import ROOT, needs

INSTALLED = {
    "bin/frametail",
    "share/bash-completion/completions/frametail",
    "share/fish/vendor_completions.d/frametail.fish",
    "share/zsh/vendor-completions/_frametail",
    *(f"share/doc/frametail/{name}" for name in ("README.md", "CHANGELOG.md", "changelog.gz", "copyright")),
    *(f"share/man/man{page.suffix[1:]}/{page.name}.gz" for page in ROOT.glob("man/*.[157]")),
}


class Deb(PackageCase):
    def setUp(self):
        super().setUp()
        self.package = shutil.copy(self.newest("frametail_*.deb"), self.dir)

    def dpkg(self, *arguments):
        return self.output(
            "dpkg",
            f"--root={self.dir}/root",
            f"--log={self.dir}/dpkg.log",
            "--force-not-root",
            "--force-bad-path",
            "--force-depends",
            "--path-include=*",
            *arguments,
        )

    def test_it_installs_runs_and_leaves_nothing_behind(self):
        self.write("root/var/lib/dpkg/status", "")
        self.dpkg("--install", self.package)
        self.assertEqual(files_under(self.dir / "root/usr"), INSTALLED)
        self.assertEqual(self.dpkg("--verify", "frametail"), "")
        self.assertIn("144.00 FPS", self.output("root/usr/bin/frametail", "calc", "144fps"))
        self.check_layer(self.dir / "root/usr/bin/frametail", ROOT / "build")
        self.dpkg("--remove", "frametail")
        self.assertEqual(os.listdir(self.dir / "root"), ["var"])

    def test_it_depends_on_each_library(self):
        depends = self.output("dpkg-deb", "--field", self.package, "Depends")
        for library in ("libc6", "libevent-core", "libevent-extra", "libjansson4", "libncursesw6", "zlib1g"):
            self.assertIn(library, depends)

    @needs("lintian")
    def test_lintian_finds_no_error(self):
        self.output("lintian", "--fail-on", "error", self.package)
