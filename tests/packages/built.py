"""What the tests of the packages share. They test what ./bootstrap package has left in build/packages.

They install nothing on the machine. With all three packages built, and lintian and tmux installed:
    PYTHONPATH=tests/e2e python3 -m unittest discover tests/packages
"""

import subprocess

from harness import PATIENCE_S, ROOT, Case

PACKAGES = ROOT / "build" / "packages"
LIBRARY_NOTICES = {"libevent.txt": "Niels Provos", "jansson.txt": "Petri Lehtinen", "zlib.txt": "Mark Adler"}


class PackageCase(Case):
    def newest(self, pattern):
        found = sorted(PACKAGES.glob(pattern), key=lambda path: path.stat().st_mtime)
        self.assertTrue(found, f"no {pattern} in {PACKAGES}; run ./bootstrap package")
        return found[-1]

    def output(self, *command, **options):
        options = {"cwd": self.dir, "env": self.env, "timeout": 5 * PATIENCE_S, **options}
        done = subprocess.run(
            [str(part) for part in command],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            check=False,
            **options,
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def check_layer(self, program, build):
        """The program carries the Vulkan layer for both kinds of game, built for glibc."""
        for bits in (64, 32):
            library = build / "layer" / f"libframetail-layer-{bits}.so"
            self.assertRegex(self.output("readelf", "-hd", library), rf"(?s)ELF{bits}.*\[libc\.so\.6\]")
            self.assertTrue(library.read_bytes() in program.read_bytes(), f"{program} lacks {library.name}")

    def check_contents(self, folder, program, notices):
        """An unpacked archive has the program, our documents, and each notice with its copyright holder."""
        self.assertEqual(
            files_under(folder),
            {program.name, "README.md", "CHANGELOG.md", "LICENSE", *(f"licences/{name}" for name in notices)},
        )
        self.assertTrue((folder / program.name).read_bytes() == program.read_bytes(), "the archive has another program")
        for name, holder in notices.items():
            self.assertIn(holder, (folder / "licences" / name).read_text(encoding="utf-8"))


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}
