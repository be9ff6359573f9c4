"""Builds the wheel, installs it in a fresh virtual environment, and uses it there.

The argument is the build's folder. The rest go to unittest.
"""

import html
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

from environments import SOURCE, Environment, succeed

BUILD = Path(sys.argv.pop(1)).resolve()
FAKE_CUPTI = next(BUILD.glob("tests/fake/libcupti.so.*"), None)
needs_cuda = unittest.skipUnless(FAKE_CUPTI, "needs a build with CUDA")


def setUpModule():
    global user, wheel, native
    folder = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory(" é")))
    succeed(SOURCE / "tools/wheel.sh", folder)
    (wheel,) = folder.glob("*.whl")
    user = Environment(folder)
    user.install(wheel, "nbconvert", "ipykernel")
    native = user.site / "streamscope/_native"


class Contents(unittest.TestCase):
    def test_it_has_the_version_of_the_build_and_suits_any_python(self):
        version = succeed(BUILD / "bin/streamscope", "--version")
        self.assertEqual(user.output("streamscope", "--version"), version)
        number = version.split()[1]
        self.assertRegex(wheel.name, rf"^streamscope-{number}-py3-none-manylinux_2_\d+_")
        code = "import streamscope; print(streamscope.__version__)"
        self.assertEqual(user.output("python", "-c", code).strip(), number)
        self.assertTrue((user.site / "streamscope/py.typed").exists())

    def test_it_needs_only_the_libraries_that_every_linux_has(self):
        everywhere = r"lib(c|m|dl|rt|pthread|util|z|gcc_s|stdc\+\+)\.so|libcu(pti|dart)\.so"
        programs = [*native.glob("bin/*"), *native.glob("lib/streamscope/*")]
        found = dict(re.findall(r"(\S+) => (.*)", user.output("ldd", *programs)))
        self.assertTrue(any("yaml-cpp" in name for name in found))
        for name, path in found.items():
            if not re.match(everywhere, name):
                self.assertTrue(path.startswith(str(user.site)), f"{name} is {path}")

    def test_it_has_no_window_and_nothing_of_nvidias(self):
        with zipfile.ZipFile(wheel) as archive:
            names = [Path(name).name for name in archive.namelist()]
        self.assertEqual([name for name in names if re.match("libcu|libnv|libQt|.*-gui", name)], [])
        if FAKE_CUPTI:
            symbols = succeed("nm", "--dynamic", native / "bin/streamscope-worker")
            self.assertRegex(symbols, r" U cudaStreamSynchronize\b")

    def test_each_library_has_its_licence(self):
        (notice,) = user.site.glob("streamscope-*.dist-info/licenses/NOTICE")
        self.assertIn("section 7", notice.read_text())
        licences = native / "share/doc/streamscope/third-party"
        names = [file.name for file in (user.site / "streamscope.libs").iterdir()]
        for name in ("libcli11", *(re.match(r"[a-z]+", name)[0] for name in names)):
            self.assertTrue(any(licences.glob(f"{name}*/copyright")), name)
            self.assertIn(f"\n{name}", (licences / "SOURCES").read_text())
        self.assertTrue((licences / "common-licenses/LGPL-3").exists())


class NextToPyTorch(unittest.TestCase):
    def to_install(self, pins):
        """What pip would install where a PyTorch has pinned those packages."""
        other = Environment(self.enterContext(tempfile.TemporaryDirectory()))
        for name, version in {"torch": "2.9.1", "pandas": "2.2.2", **pins}.items():
            info = other.site / f"{name.replace('-', '_')}-{version}.dist-info"
            info.mkdir()
            lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
            if name == "torch":
                lines += [f"Requires-Dist: {each}=={pin}" for each, pin in pins.items()]
            (info / "METADATA").write_text("\n".join(lines))
        report = other.folder / "report.json"
        succeed(*other.pip("install", "--dry-run", "--report", report, wheel))
        return {each["metadata"]["name"] for each in json.loads(report.read_text())["install"]}

    def test_the_libraries_of_cuda_13_are_kept(self):
        pins = {"nvidia-cuda-cupti": "13.0.48", "nvidia-cuda-runtime": "13.0.48"}
        self.assertEqual(self.to_install(pins), {"streamscope", "nvidia-cuda-sanitizer-api"})

    def test_those_of_cuda_12_are_neither_replaced_nor_overwritten(self):
        pins = {"nvidia-cuda-cupti-cu12": "12.8.90", "nvidia-cuda-runtime-cu12": "12.8.90"}
        added = {
            "streamscope",
            "nvidia-cuda-cupti",
            "nvidia-cuda-runtime",
            "nvidia-cuda-sanitizer-api",
        }
        self.assertEqual(self.to_install(pins), added)
        self.assertEqual([each.name for each in (user.site / "nvidia").iterdir()], ["cu13"])


class Command(unittest.TestCase):
    def add_program(self, name, script):
        program = user.python.with_name(name)
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        self.addCleanup(program.unlink)

    def test_it_runs_a_lesson(self):
        self.assertIn("simulated", user.output("streamscope", "run", "chunked-pipeline"))
        self.assertIn("two-kernels", user.output("python", "-m", "streamscope", "lessons"))
        result = user.result("streamscope", "run", "chunked-pipelin")
        self.assertEqual(result.returncode, 2)
        self.assertIn("chunked-pipeline", result.stderr)

    def test_what_needs_the_window_suggests_a_web_page(self):
        trace = SOURCE / "tests/data/version1/run.sstrace"
        for words in ([], [trace], ["export", trace, "-o", "t.png"]):
            for display in ("", ":0"):
                result = user.result("streamscope", *words, DISPLAY=display)
                self.assertEqual(result.returncode, 3)
                self.assertRegex(result.stderr, r"^error: .*window.* -o \w+\.html")
        self.assertRegex(user.output("streamscope", "doctor"), r"missing  pictures.*\n.*\.html")

    @needs_cuda
    def test_the_worker_loads_nvidias_wheels_here_and_over_ssh(self):
        self.add_program("ssh", 'unset STREAMSCOPE_CUDA_LIBRARIES; shift $(($# - 1)); eval "$1"')
        for place, options in ("here", []), ("there", ["--remote", "localhost"]):
            debug = {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": f"loader-{place}"}
            self.assertIn("missing  GPU", user.output("streamscope", "doctor", *options, **debug))
            log = "".join(file.read_text() for file in user.folder.glob(f"loader-{place}.*"))
            for name in ("libcupti.so.13", "libcudart.so.13"):
                self.assertIn(f"calling init: {user.site}/nvidia/cu13/lib/{name}", log)

    @needs_cuda
    def test_launchers_pass_those_on_and_can_start_each_rank(self):
        self.add_program("srun", 'echo "$1"')
        result = user.result("streamscope", "record", "--", "srun", "--export=NONE", "true")
        self.assertIn("STREAMSCOPE_RECORD_LIBRARIES", result.stdout)
        # torchrun starts a script with Python, unless it is given --no-python.
        script = user.python.with_name("streamscope")
        for rank, command in enumerate([[script], ["python", "-u", script]]):
            user.output(*command, "record", "--", "true", RANK=str(rank), WORLD_SIZE="2")
            self.assertTrue((user.folder / f"true-rank{rank}.sstrace").exists())

    @needs_cuda
    def test_if_those_are_damaged_it_says_so_and_simulates(self):
        cupti = user.site / "nvidia/cu13/lib/libcupti.so.13"
        self.addCleanup(cupti.rename(user.folder / "sound").replace, cupti)
        cupti.touch()  # If it were only absent, the system's might be loaded.
        self.assertRegex(user.output("streamscope", "doctor"), "missing  CUPTI.*\n.*nvidia-cuda")
        self.assertIn("simulated", user.output("streamscope", "run", "two-kernels"))

    @needs_cuda
    def test_a_program_gets_one_cupti_and_keeps_its_own(self):
        code = """import ctypes, os, re, sys
for library in sys.argv[1:]: ctypes.CDLL(library)
ctypes.CDLL(os.environ["CUDA_INJECTION64_PATH"]).InitializeInjection()
print(*set(re.findall("/.*libcupti.*", open("/proc/self/maps").read())))"""
        record = ["streamscope", "record", "--", "python", "-c", code]
        ours = user.site / "nvidia/cu13/lib/libcupti.so.13"
        self.assertEqual(user.result(*record).stdout, f"{ours}\n")
        self.assertEqual(user.result(*record, FAKE_CUPTI).stdout, f"{FAKE_CUPTI}\n")

    @needs_cuda
    def test_a_program_starts_as_under_the_native_command(self):
        def start(command, *program):
            return user.result(command, "record", "--", *program)

        for program in (
            ["grep", "^Sig[BI]", "/proc/self/status"],
            ["sh", "-c", "env | grep -v -e ^STREAMSCOPE_ -e _INJECTION64_ | sort"],
            ["printf", "%s|", "", "-o", "a b", "$HOME", "[1,2]", os.fsdecode(b"\xc3\xa9")],
            ["sh", "-c", "exit 7"],
            ["sh", "-c", "kill -USR1 $$"],
        ):
            with self.subTest(program):
                ours = start("streamscope", *program)
                native = start(BUILD / "bin/streamscope", *program)
                self.assertEqual((ours.returncode, ours.stdout), (native.returncode, native.stdout))

    @needs_cuda
    def test_a_signal_reaches_the_program(self):
        command = ["streamscope", "record", "--", "sh", "-c", "echo ready; exec sleep 60"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, **pipes, **user.settings()) as process:
            process.stdout.readline()
            process.terminate()
        self.assertEqual(process.returncode, -signal.SIGTERM)


class InPython(unittest.TestCase):
    def test_the_package(self):
        tests = Path(__file__).resolve().with_name("api_test.py")
        report = user.output("python", tests, FAKE_CUPTI=str(FAKE_CUPTI or ""))
        self.assertRegex(report, r"Ran [1-9]\d+ tests")

    def test_the_example_notebook(self):
        shutil.copy(SOURCE / "examples/streams.ipynb", user.folder)
        user.output("jupyter", "nbconvert", "--execute", "--inplace", "streams.ipynb")
        cells = json.loads((user.folder / "streams.ipynb").read_text())["cells"]
        *outputs, last = [output for cell in cells for output in cell.get("outputs", [])]
        self.assertNotIn("error", [output["output_type"] for output in outputs])
        self.assertRegex(last["evalue"], "compiles, but there is no GPU|nvcc|without CUDA")

        shown = ["".join(output.get("data", {}).get("text/html", "")) for output in outputs]
        self.assertEqual(sum("<table" in each and "<iframe" not in each for each in shown), 1)
        frames = [each for each in shown if each.startswith("<iframe")]
        self.assertEqual(len(frames), 3)
        for frame in frames:
            self.assertIn('sandbox="allow-scripts"', frame)
            page = html.unescape(re.fullmatch(r'.* srcdoc="([^"]*)"></iframe>', frame)[1])
            self.assertIn("<script", page)
            self.assertIn("simulated", frame.partition(" srcdoc=")[0])


if __name__ == "__main__":
    unittest.main()
