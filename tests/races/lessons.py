"""Exports each variant of each lesson as a CUDA program, and checks both. Needs a GPU.

The program must have a race if and only if the scenario has one between two operations of the GPU.
Variants with other problems, which can hang or crash, and those for several GPUs are left out.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from gpu import skip_without_gpu

TIMEOUT = 60


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False, timeout=TIMEOUT)


def expectation(streamscope, lesson, variant, folder):
    """Whether the program should race, or None if it is left out."""
    choice = (lesson, "--variant", variant)
    problems = json.loads(run(streamscope, "check", *choice, "--json").stdout)["problems"]
    if any(problem["id"] in ("deadlock", "use_after_free") for problem in problems):
        return None
    if run(streamscope, "export", *choice, "-o", folder / "program.cu").returncode != 0:
        return None
    if "cudaSetDevice(1)" in (folder / "program.cu").read_text():
        return None
    simulated = run(streamscope, "run", *choice, "--backend", "sim", "--ops", "--json").stdout
    on_gpu = {op["label"] for op in json.loads(simulated)["ops"] if op["kind"] != "callback"}
    return any(
        problem["id"] == "race" and on_gpu.issuperset(problem["labels"]) for problem in problems
    )


def build(streamscope, lesson, variant, scratch):
    folder = scratch / f"{lesson}.{variant}"
    folder.mkdir()
    races = expectation(streamscope, lesson, variant, folder)
    if races is not None:
        source, program = folder / "program.cu", folder / "program"
        subprocess.run(["nvcc", "-arch=native", "-g", source, "-o", program], check=True)
    return folder, races


def judge(streamscope, folder, races):
    """Returns whether the verdict is right."""
    try:
        result = run(streamscope, "check", "--", folder / "program")
    except subprocess.TimeoutExpired:
        print(f"WRONG {folder.name}: timed out", flush=True)
        return False
    is_right = result.returncode == (1 if races else 0)
    print("ok   " if is_right else "WRONG", folder.name, "races" if races else "is clean")
    print("" if is_right else result.stderr, end="", flush=True)
    return is_right


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("streamscope")
    parser.add_argument("lessons", nargs="*", help="by default, all")
    args = parser.parse_args()
    skip_without_gpu()
    variants = [
        (lesson["name"], variant)
        for lesson in json.loads(run(args.streamscope, "lessons", "--json").stdout)
        for variant in lesson["variants"]
        if not lesson["exercise"] and (not args.lessons or lesson["name"] in args.lessons)
    ]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        built = pool.map(lambda each: build(args.streamscope, *each, Path(scratch)), variants)
        verdicts = [judge(args.streamscope, *each) for each in built if each[1] is not None]
    print(f"{verdicts.count(False)} of {len(verdicts)} wrong, of {len(variants)} variants")
    sys.exit(0 if verdicts and all(verdicts) else 1)


if __name__ == "__main__":
    main()
