#!/usr/bin/env python3
"""Check what each C file includes. Run it from the top of the source tree."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A file may include its own row and the rows above it.
LAYERS = [
    ("src/base/",),
    ("src/layer/",),
    ("src/os/",),
    ("src/core/",),
    ("src/compare/", "src/calc/"),
    ("sources/",),
    ("src/output/",),
    ("src/sinks/", "src/launch/"),
    ("src/history/",),
    ("tui/",),
    ("src/session/",),
    ("src/batch/",),
    ("src/cli/", "src/cmd/", "src/main.c", "src/packaging/"),
]
PURE = ("src/core/", "src/compare/", "src/calc/")
# The Vulkan layer is a library of its own. It shares one header with the program.
LIBRARY = "src/layer/"
LIBRARY_FORMAT = "src/layer/log_format.h"
KNOWS_NO_SOURCE = ("src/output/", "tui/")

# The only outside headers allowed beyond src/os/. The compiler provides emmintrin.h.
PURE_HEADERS = {
    "assert.h",
    "ctype.h",
    "emmintrin.h",
    "errno.h",
    "float.h",
    "inttypes.h",
    "limits.h",
    "math.h",
    "stdalign.h",
    "stdarg.h",
    "stdbool.h",
    "stddef.h",
    "stdint.h",
    "stdlib.h",
    "stdnoreturn.h",
    "string.h",
}
IO_HEADERS = {"locale.h", "stdatomic.h", "stdio.h", "time.h", "wchar.h", "wctype.h"}
LIBRARY_HEADERS = re.compile(r"event2/\w+\.h|jansson\.h|zlib\.h")
CURSES_HEADERS = re.compile(r"(ncursesw?/)?(n?curses|term)\.h")

INCLUDE = re.compile(r'(?m)^[ \t]*#[ \t]*include[ \t]*[<"]([^>"]+)[>"]')

Tree = dict[str, str]  # each file's text, by its path
Graph = dict[str, set[str]]


def layer_of(path: str) -> int | None:
    return next((index for index, folders in enumerate(LAYERS) if path.startswith(folders)), None)


def module_of(path: str) -> str:
    return path.rpartition(".")[0]


def fault_in_own(path: str, header: str) -> str | None:
    """What is wrong with including one of the project's headers."""
    layer, header_layer = layer_of(path), layer_of(header)
    if layer is not None and header_layer is not None and header_layer > layer:
        return "which is in a later layer"
    if path.startswith(LIBRARY) != header.startswith(LIBRARY) and header != LIBRARY_FORMAT:
        return "but the Vulkan layer shares only the header of its log format"
    if path.startswith(PURE) and header.startswith("src/os/"):
        return "but this layer does not use the system"
    if path.startswith(KNOWS_NO_SOURCE) and header.startswith("sources/"):
        return "but this layer knows no source"
    return None


def fault_in_outside(path: str, header: str) -> str | None:
    """What is wrong with including a header that is not the project's."""
    if CURSES_HEADERS.fullmatch(header):
        return None if path.startswith("tui/") else "but only tui/ uses curses"
    if path.startswith(LIBRARY):
        return "but the Vulkan layer uses only libc" if LIBRARY_HEADERS.fullmatch(header) else None
    if header in PURE_HEADERS or path.startswith("src/os/") and path.count("/") > 2:
        return None
    if header in IO_HEADERS or LIBRARY_HEADERS.fullmatch(header):
        return "but this layer does no I/O" if path.startswith(PURE) else None
    # A header directly in src/os/ would pass a system header on to every file that uses it.
    if path.startswith("src/os/") and path.endswith(".c"):
        return None
    return "but system headers belong to the implementations in src/os/"


def reachable(graph: Graph, start: str) -> set[str]:
    found: set[str] = set()
    waiting = [start]
    while waiting:
        new = graph.get(waiting.pop(), set()) - found
        found |= new
        waiting += new
    return found


def cycles(graph: Graph) -> list[tuple[str, ...]]:
    """Each group of modules that all depend on one another."""
    reach = {module: reachable(graph, module) for module in graph}
    return sorted(
        {
            tuple(sorted(other for other in found if module in reach.get(other, ())))
            for module, found in reach.items()
            if module in found
        }
    )


def faults(tree: Tree) -> Iterator[str]:
    graph: Graph = {}
    for path, text in sorted(tree.items()):
        if layer_of(path) is None:
            yield f"{path} is in no layer"
        for name in INCLUDE.findall(text):
            beside = f"{path.rpartition('/')[0]}/{name}"
            own = next((header for header in (beside, f"src/{name}", name) if header in tree), None)
            if fault := fault_in_own(path, own) if own else fault_in_outside(path, name):
                yield f"{path} includes {name}, {fault}"
            if own and module_of(own) != module_of(path):
                graph.setdefault(module_of(path), set()).add(module_of(own))
    for cycle in cycles(graph):
        yield f"these modules include one another: {', '.join(cycle)}"


def main() -> int:
    tree = {
        path.as_posix(): path.read_text(encoding="utf-8")
        for folder in ("src", "sources", "tui")
        for path in Path(folder).rglob("*.[ch]")
    }
    found = list(faults(tree)) if tree else ["there are no C files here"]
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
