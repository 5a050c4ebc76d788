"""The Windows archive, as a file. Nothing here runs the program."""

import re
import zipfile

from built import LIBRARY_NOTICES, PACKAGES, PackageCase

EXE = PACKAGES / "windows" / "frametail.exe"
PARTS_OF_WINDOWS = {
    "advapi32",
    "bcrypt",
    "iphlpapi",
    "kernel32",
    "msvcrt",
    "ntdll",
    "ole32",
    "psapi",
    "shell32",
    "shlwapi",
    "user32",
    "winmm",
    "ws2_32",
}


class Archive(PackageCase):
    def test_it_holds_the_program_and_every_notice(self):
        with zipfile.ZipFile(self.newest("frametail-*-windows-x86_64.zip")) as archive:
            archive.extractall(self.dir / "home")
        self.check_contents(
            self.dir / "home", EXE, {**LIBRARY_NOTICES, "mingw-w64-and-winpthreads.txt": "Lockless Inc."}
        )

    def test_it_is_a_console_program_that_needs_only_windows(self):
        headers = self.output("x86_64-w64-mingw32-objdump", "--private-headers", EXE)
        self.assertRegex(headers, "(?s)pei-x86-64.*Windows CUI.*DYNAMIC_BASE.*NX_COMPAT")
        imported = set(re.findall(r"dll name: (\S+)\.dll", headers.lower()))
        self.assertIn("kernel32", imported)
        self.assertEqual(imported - PARTS_OF_WINDOWS, set())
