#!/usr/bin/env python3
"""Runs clang-tidy on everything that a finished build has compiled, unless it has passed before.

The build compiles the files of a folder as one unit, by including them. Some checks look only at
the main file, so here those files are pasted into one instead.
"""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "streamscope/clang-tidy")
# The later one skips the system's headers, and so takes well under half the time.
CLANG_TIDY = shutil.which("clang-tidy-22") or "clang-tidy-16"
# After a macro, an include does not count as a repeat of one in the file before.
SEPARATOR = "#define NEXT_FILE\n#undef NEXT_FILE\n"
# Flags that only GCC understands.
GCC_FLAGS = re.compile(r"-include \S+cmake_pch\.hxx|--param=\S+")


@dataclass
class Unit:
    sources: list[Path]
    headers: list[Path]
    flags: list[str]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def units_of(build: Path) -> list[Unit]:
    """The largest come first, so that none is left to run alone at the end."""
    inputs = {}
    for block in output_of("ninja", "-C", build, "-t", "deps").strip().split("\n\n"):
        target, *lines = block.splitlines()
        paths = (Path(os.path.normpath(build / line.strip())) for line in lines)
        inputs[target.split(":")[0]] = [path for path in paths if path.is_relative_to(ROOT)]
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        # COMPILER FLAGS -o TARGET -c FILE
        *flags, _, target, _, _ = shlex.split(GCC_FLAGS.sub("", entry["command"]))[1:]
        if entry["file"].endswith((".cpp", ".cxx")):
            files = inputs[os.path.relpath(Path(entry["directory"], target), build)]
            own = [path for path in files if not path.is_relative_to(build)]
            if sources := [path for path in own if path.suffix == ".cpp"]:
                units.append(Unit(sources, files, flags))
    return sorted(units, key=lambda unit: -sum(path.stat().st_size for path in unit.sources))


@cache
def settings() -> bytes:
    files = [Path(__file__), ROOT / ".clang-tidy", ROOT / "tests/.clang-tidy"]
    return output_of(CLANG_TIDY, "--version").encode() + b"".join(f.read_bytes() for f in files)


def key_of(unit: Unit) -> str:
    """Changes with everything that could change the result."""
    digest = hashlib.sha256(settings() + " ".join(unit.flags).encode())
    for path in unit.headers:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def check(unit: Unit, build: Path) -> bool:
    passed = PASSED / key_of(unit)
    if passed.exists():
        return True
    pasted = build / "tidy" / unit.sources[0].relative_to(ROOT)
    pasted.parent.mkdir(parents=True, exist_ok=True)
    text, places = "", []
    for source in unit.sources:
        piece = source.read_text() + SEPARATOR
        text += piece
        places += [f"{source}:{line + 1}" for line in range(piece.count("\n"))]
    pasted.write_text(text)
    result = subprocess.run(
        [CLANG_TIDY, "--quiet", pasted, "--", *unit.flags],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    name = unit.sources[0].parent if len(unit.sources) > 1 else unit.sources[0]
    report = f"clang-tidy {name.relative_to(ROOT)}\n"
    if result.returncode == 0:
        passed.touch()
    else:
        place = rf"{re.escape(str(pasted))}:(\d+)"
        report += re.sub(place, lambda match: places[int(match[1]) - 1], result.stdout)
    print(report, end="", flush=True)
    return result.returncode == 0


def main(build: Path) -> int:
    units = units_of(build)
    PASSED.mkdir(parents=True, exist_ok=True)
    (build / "tidy/tests").mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "tests/.clang-tidy", build / "tidy/tests")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda unit: check(unit, build), units))
    files = sum(len(unit.sources) for unit in units)
    print(f"clang-tidy: {sum(results)} of {len(units)} units pass, with {files} files")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
