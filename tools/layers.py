#!/usr/bin/env python3
"""Checks that every include points down the layers, and that no folders include each other."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path, PurePath

# The parts of the tree that each part may include, besides itself.
PARTS = {"core": set(), "cupti": {"core"}, "ui": {"core"}, "app": {"core", "cupti", "ui"}}

# These folders are loaded into users' programs, so they may use only the bottom layers.
INJECTED = {
    PurePath("cupti", name) for name in ("guest", "patches", "recorder", "tracer", "watcher")
}
HIGHEST_INJECTED_LAYER = 3

SOURCE_ENDINGS = {".cpp", ".cu", ".cuh", ".h"}
INCLUDE = re.compile(r'^\s*#\s*include\s*(?:"(.+?)"|<((?:app|core|cupti|ui)/.+?)>)', re.MULTILINE)


def includes(root: Path) -> Iterator[tuple[PurePath, PurePath]]:
    """Each source file, with each of the project's files that it includes."""
    for part in PARTS:
        for path in sorted((root / part).rglob("*")):
            if path.suffix in SOURCE_ENDINGS:
                for quoted, bracketed in INCLUDE.findall(path.read_text(encoding="utf-8")):
                    yield path.relative_to(root), PurePath(quoted or bracketed)


def layer_of(path: PurePath) -> int | None:
    """3 for core/3_trace/trace.h."""
    numbered = re.match(r"core/(\d+)_\w+/", path.as_posix())
    return int(numbered[1]) if numbered else None


def objection(source: PurePath, header: PurePath) -> str | None:
    """Why the source may not include the header."""
    part, header_part = source.parts[0], header.parts[0]
    if header_part not in PARTS or ".." in header.parts:
        return "an include gives the whole path from the top of the repository"
    if header_part != part and header_part not in PARTS[part]:
        return f"{part}/ may not use {header_part}/"
    if header_part != "core":
        return None
    own, used = layer_of(source), layer_of(header)
    if used is None or (part == "core" and own is None):
        return "every file of core/ belongs in a numbered layer"
    if INJECTED.intersection(source.parents) and used > HIGHEST_INJECTED_LAYER:
        return f"the recorder may use only layers 1 to {HIGHEST_INJECTED_LAYER}"
    if own is not None and used > own:
        return "that layer is higher"
    if used == own and source.parts[1] != header.parts[1]:
        return "layers with the same number do not know each other"
    return None


def problems(root: Path) -> Iterator[str]:
    # For each pair of folders, one include that joins them.
    uses: dict[PurePath, dict[PurePath, str]] = defaultdict(dict)
    for source, header in includes(root):
        if reason := objection(source, header):
            yield f"{source} includes {header}, but {reason}"
        elif source.parent != header.parent:
            uses[source.parent][header.parent] = f"{source} includes {header}"
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        cycle = error.args[1]
        steps = (uses[user][used] for used, user in zip(cycle, cycle[1:], strict=False))
        yield "these folders form a cycle:\n  " + "\n  ".join(steps)


if __name__ == "__main__":
    found = list(problems(Path(sys.argv[1] if len(sys.argv) > 1 else ".")))
    sys.exit("\n".join(found) if found else 0)
