"""Records programs that have loaded the CUPTI of one of NVIDIA's wheels, with no GPU.

The arguments are the build's folder, a C++ compiler and the CUDA Toolkit's headers.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

BUILD, COMPILER, CUDA_HEADERS = (Path(sys.argv.pop(1)) for _ in range(3))
WHEELS = {
    "nvidia-cuda-cupti-cu12==12.1.105": [18],
    "nvidia-cuda-cupti-cu12==12.4.127": [22],
    "nvidia-cuda-cupti-cu12==12.8.90": [26],
    "nvidia-cuda-cupti==13.5.76": [130501, 0],  # It gives its version only with a driver.
}
SKIPPED = 77


def folder_of(wheel):
    return BUILD / "cupti-wheels" / wheel.split("==")[1]


def fetch(wheel):
    """Keeps only its headers and CUPTI itself. Returns whether they are here."""
    if not folder_of(wheel).exists():
        with tempfile.TemporaryDirectory(dir=BUILD) as scratch:
            pip = [
                sys.executable,
                "-m",
                "pip",
                "download",
                "--quiet",
                "--no-deps",
                "--retries",
                "1",
            ]
            if subprocess.run([*pip, "--dest", scratch, wheel]).returncode != 0:
                return False
            with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as archive:
                wanted = [
                    name for name in archive.namelist() if re.search(r"\.h$|libcupti\.so", name)
                ]
                archive.extractall(Path(scratch, "files"), wanted)
            folder_of(wheel).parent.mkdir(exist_ok=True)
            Path(scratch, "files").rename(folder_of(wheel))
    return True


class Versions(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def record_with(self, library):
        """Returns the trace as JSON."""
        streamscope = BUILD / "bin/streamscope"
        program = [
            "env",
            f"LD_PRELOAD={library}",
            BUILD / "tests/signals-program",
            "start-cuda",
            "0",
        ]
        quiet = {"cwd": self.folder, "capture_output": True, "text": True}
        result = subprocess.run(
            [streamscope, "record", "-o", "t.sstrace", "--", *program],
            env={**os.environ, "CUDA_VISIBLE_DEVICES": ""},
            **quiet,
        )
        self.assertEqual((result.returncode, result.stdout), (0, "survived\n"), result.stderr)
        subprocess.run([streamscope, "export", "t.sstrace", "-o", "t.json"], check=True, **quiet)
        return json.loads((self.folder / "t.json").read_text())

    def fake_of(self, wheel):
        header = next(folder_of(wheel).rglob("cupti_activity.h"))
        name = next(folder_of(wheel).rglob("libcupti.so.*")).name
        structs = []
        for kind in ("Kernel", "Device", "Context"):
            numbers = re.findall(rf"}}\s*CUpti_Activity{kind}(\d*);", header.read_text())
            latest = max(numbers, key=lambda number: int(number or 1))
            structs.append(f"-D{kind.upper()}=CUpti_Activity{kind}{latest}")
        source = Path(__file__).with_name("fake_cupti.cpp")
        options = ["-std=c++20", "-shared", "-fPIC", f"-Wl,-soname,{name}", *structs]
        headers = ["-isystem", header.parent, "-isystem", CUDA_HEADERS]
        subprocess.run([COMPILER, *options, *headers, source, "-o", self.folder / name], check=True)
        return self.folder / name

    def test_the_real_library_is_used_and_the_program_lives(self):
        for wheel, versions in WHEELS.items():
            with self.subTest(wheel):
                trace = self.record_with(next(folder_of(wheel).rglob("libcupti.so.*")))
                self.assertIn(trace["streamscope"]["cupti_version"], versions)

    def test_its_records_are_read_and_put_on_one_clock(self):
        for wheel in WHEELS:
            with self.subTest(wheel):
                trace = self.record_with(self.fake_of(wheel))
                info = trace["streamscope"]
                slices = {each["name"]: each for each in trace["traceEvents"] if each["ph"] == "X"}
                self.assertEqual(info["losses"], [])
                self.assertEqual(info["devices"][0]["multiprocessors"], 12)
                self.assertEqual(info["streams"][0]["kind"], "legacy")
                self.assertNotIn("multiprocessors", info["streams"][0])
                self.assertEqual(len(info["threads"]), 1)
                self.assertNotIn("cudaGetDevice", slices)
                kernel, around = slices["saxpy"], slices["last work"]
                self.assertEqual((kernel["dur"], kernel["args"]["blocks"]), (500, 6))
                self.assertEqual(kernel["args"]["call"], slices["cudaLaunchKernel"]["args"]["id"])
                self.assertLess(around["ts"], kernel["ts"])
                self.assertLess(kernel["ts"] + kernel["dur"], around["ts"] + around["dur"])


if __name__ == "__main__":
    if not all(fetch(wheel) for wheel in WHEELS):
        print("needs NVIDIA's wheels, which pip could not fetch")
        sys.exit(SKIPPED)
    unittest.main()
