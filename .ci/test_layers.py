#!/usr/bin/env python3
"""Each rule of layers.py fails on a made-up tree that breaks it."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

GOOD = {
    "src/base/base.h": "<stdint.h>",
    "src/layer/log_format.h": "",
    "src/layer/ring.h": '"layer/log_format.h" <unistd.h> <vulkan/vk_layer.h>',
    "sources/formats/layer.c": '"layer/log_format.h"',
    "src/os/clock.h": '"base/base.h"',
    "src/os/posix/clock.c": '"os/clock.h" <unistd.h>',
    "src/core/frame.h": '"base/base.h" <math.h>',
    "src/core/frame.c": '"core/frame.h"',
    "src/core/stream.h": '"core/frame.h"',
    "src/core/monitor.h": '"core/stream.h"',
    "sources/source.h": '"os/clock.h" "core/frame.h" <event2/event.h>',
    "src/output/json.h": "<jansson.h> <stdio.h>",
    "tui/terminal.h": '"output/json.h" <curses.h>',
    "src/main.c": '"tui/terminal.h" "sources/source.h"',
}
BROKEN = [
    ("src/base/text.c", '"core/frame.h"', "later layer"),
    ("sources/file.c", '"output/json.h"', "later layer"),
    ("src/sinks/relay.c", "<tui/terminal.h>", "later layer"),
    *(
        (f"src/{folder}/a.c", header, fault)
        for folder in ("core", "compare", "calc")
        for header, fault in (
            ('"os/clock.h"', "does not use the system"),
            ("<stdio.h>", "no I/O"),
            ("<time.h>", "no I/O"),
            ("<event2/event.h>", "no I/O"),
            ("<jansson.h>", "no I/O"),
            ("<curses.h>", "only tui/"),
        )
    ),
    ("src/output/csv.c", '"sources/source.h"', "knows no source"),
    ("tui/panes/rate.c", '"sources/source.h"', "knows no source"),
    ("src/os/posix/terminal.c", "<ncursesw/curses.h>", "only tui/"),
    ("src/cmd/run.c", "<sys/wait.h>", "system headers"),
    ("tui/keys.c", '"unistd.h"', "system headers"),
    ("src/os/socket.h", "<netinet/in.h>", "system headers"),
    ("src/layer/ring.c", '"base/base.h"', "shares only"),
    ("sources/file.c", '"layer/ring.h"', "shares only"),
    ("src/layer/ring.c", "<jansson.h>", "only libc"),
    ("src/other/a.c", "<math.h>", "in no layer"),
    ("src/core/frame.c", '"core/monitor.h"', "src/core/frame, src/core/monitor, src/core/stream"),
]


def check(tree: dict[str, str]) -> tuple[int, list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        for name, headers in tree.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("".join(f"#include {header}\n" for header in headers.split()))
        done = subprocess.run(
            [sys.executable, Path(__file__).resolve().with_name("layers.py")],
            cwd=folder,
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        )
    return done.returncode, done.stdout.splitlines()


class Layers(unittest.TestCase):
    def test_a_good_tree_passes(self) -> None:
        self.assertEqual(check(GOOD), (0, []))

    def test_an_empty_tree_fails(self) -> None:
        self.assertEqual(check({}), (1, ["there are no C files here"]))

    def test_each_rule_fails(self) -> None:
        for path, header, fault in BROKEN:
            with self.subTest(path=path, header=header):
                status, lines = check({**GOOD, path: header})
                self.assertEqual((status, len(lines)), (1, 1), lines)
                self.assertIn(fault, lines[0])


if __name__ == "__main__":
    unittest.main()
