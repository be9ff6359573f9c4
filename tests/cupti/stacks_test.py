"""Records stacks and captures on demand, with a fake CUPTI and no GPU.

The arguments are the command line, the fake CUPTI and a C++ compiler. Python's stacks are tested in
this Python, and in those that STREAMSCOPE_PYTHONS lists, with colons between them.
"""

import json
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
import unittest
from collections import Counter
from pathlib import Path

STREAMSCOPE, CUPTI, COMPILER = (Path(sys.argv.pop(1)) for _ in range(3))
PYTHONS = [sys.executable, *filter(None, os.environ.get("STREAMSCOPE_PYTHONS", "").split(":"))]
IN_PYTHON = Path(__file__).with_name("stacks_program.py")
IN_CPP = Path(__file__).with_name("stacks_program.cpp")
KERNEL = tuple(map(int, re.findall(r"\d+", platform.release())[:2]))


def line(source, mark):
    lines = source.read_text(encoding="utf-8").splitlines()
    return next(n for n, text in enumerate(lines, 1) if text.endswith(f"here: {mark}"))


class Recorded(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_here(self, *arguments):
        result = subprocess.run(arguments, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def record(self, *program, options=()):
        return self.run_here(STREAMSCOPE, "record", "-o", "t.sstrace", *options, "--", *program)

    def report(self, trace="t.sstrace"):
        return json.loads(self.run_here(STREAMSCOPE, "explain", trace, "--json", "--ops"))

    def exported(self):
        self.run_here(STREAMSCOPE, "export", "t.sstrace", "-o", "t.json")
        return json.loads((self.folder / "t.json").read_text(encoding="utf-8"))

    def usual_stack(self, function):
        """The lines of the user's frames in most calls of that function, innermost first."""
        trace = self.exported()
        frames = trace["streamscope"]["frames"]
        calls = [each["args"] for each in trace["traceEvents"] if each["name"] == function]
        frame = Counter(call.get("stack") for call in calls).most_common(1)[0][0]
        lines = []
        while frame is not None:
            lines += [frames[frame]["line"]] if frames[frame].get("author") == "user" else []
            frame = frames[frame].get("caller")
        return lines

    def site_of_host_work(self):
        findings = self.report()["findings"]
        return next(each for each in findings if each["id"] == "host_bound")["sites"][0]


class InPython(Recorded):
    def test_calls_samples_and_backward_passes_have_their_lines(self):
        for python in PYTHONS:
            with self.subTest(python):
                self.record(python, IN_PYTHON, CUPTI, "train")
                marks = [line(IN_PYTHON, mark) for mark in ("launch", "lambda", "lambda")]
                self.assertEqual(self.usual_stack("cuLaunchKernel")[:3], marks)
                self.assertEqual(
                    self.usual_stack("cuCtxSynchronize")[0], line(IN_PYTHON, "backward")
                )
                site = self.site_of_host_work()
                self.assertEqual(
                    (site["function"], site["line"]), ("läuft", line(IN_PYTHON, "sleep"))
                )
                self.assertEqual(site["stack"][2]["line"], line(IN_PYTHON, "generator"))

    def test_code_at_a_reused_address_is_told_apart(self):
        for python in PYTHONS:
            with self.subTest(python):
                self.record(python, IN_PYTHON, CUPTI, "reuse_addresses")
                lines = [op["site"]["line"] for op in self.report()["ops"]]
                self.assertEqual(lines, list(range(1, 51)))

    def test_there_are_none_if_none_are_wanted(self):
        self.record(sys.executable, IN_PYTHON, CUPTI, "train", options=["--stacks", "none"])
        self.assertEqual(self.exported()["streamscope"]["frames"], [])
        self.assertEqual(self.report()["findings"][0]["id"], "host_bound")


class InCpp(Recorded):
    def compile(self, *options):
        link = [CUPTI, f"-Wl,-rpath,{CUPTI.parent}"]
        self.run_here(COMPILER, "-std=c++20", *options, IN_CPP, *link, "-o", "program")

    def test_calls_and_samples_have_their_lines(self):
        can_sample = {"sleep": Path("/proc/self/syscall").exists(), "compute": KERNEL >= (5, 16)}
        for level in ("-O0", "-O2"):
            self.compile("-g", level)
            for mode in filter(can_sample.get, can_sample):
                with self.subTest(level=level, mode=mode):
                    self.record("./program", mode)
                    self.assertEqual(self.site_of_host_work()["line"], line(IN_CPP, mode))
            for mode in ("blocked", "both"):
                self.assertEqual(self.record("./program", mode), "disturbed 0 times\n")
            marks = [line(IN_CPP, "launch"), line(IN_CPP, "inlined")]
            self.assertEqual(self.usual_stack("cuLaunchKernel"), marks)
            self.assertEqual(self.usual_stack("cuCtxSynchronize"), [line(IN_CPP, "sync")])
            self.assertTrue(all(op["site"] for op in self.report()["ops"]))

    def test_without_debug_information_a_site_is_a_function(self):
        self.compile("-O2")
        self.record("./program", "sleep")
        site = self.report()["ops"][0]["site"]
        self.assertEqual(
            (Path(site["file"]).name, site["line"], site["function"]), ("program", 0, "main")
        )


class OnDemand(Recorded):
    def setUp(self):
        super().setUp()
        program = [sys.executable, IN_PYTHON, CUPTI, "serve"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.job = self.enterContext(
            subprocess.Popen(
                [STREAMSCOPE, "record", "--on-demand", "-o", "t.sstrace", "--", *program],
                cwd=self.folder,
                text=True,
                **pipes,
            )
        )
        self.job.stdout.readline()

    def call(self, function):
        print(function, file=self.job.stdin, flush=True)
        self.job.stdout.readline()

    def files_at_end(self):
        self.job.communicate()
        self.assertEqual(self.job.returncode, 0)
        return sorted(each.name for each in self.folder.iterdir())

    def test_nothing_is_written_unless_asked(self):
        time.sleep(0.2)
        self.assertEqual(list(self.folder.rglob("*.spool")), [])
        self.assertEqual(self.files_at_end(), [])

    def test_each_capture_is_a_whole_trace(self):
        for target in (str(self.job.pid), ".", next(self.folder.iterdir())):
            self.run_here(STREAMSCOPE, "capture", target, "--duration", "400ms")
        self.assertEqual(self.files_at_end(), ["t-2.sstrace", "t-3.sstrace", "t.sstrace"])
        for trace in ("t.sstrace", "t-3.sstrace"):
            report = self.report(trace)
            self.assertTrue(report["complete"])
            self.assertEqual(report["source"]["device"], "Made-up GPU")
            self.assertEqual(report["ops"][-1]["site"]["line"], line(IN_PYTHON, "launch"))

    def test_a_capture_makes_way_for_the_programs_own(self):
        command = [STREAMSCOPE, "capture", ".", "--duration", "2s"]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL) as capture:
            while not any(self.folder.rglob("*.spool")) and capture.poll() is None:
                time.sleep(0.02)
            for function in ("cuProfilerStart", "cuCtxSynchronize", "cuProfilerStop"):
                self.call(function)
        self.assertEqual(self.files_at_end(), ["t-2.sstrace", "t.sstrace"])

    def test_the_program_can_ask_again_and_again(self):
        for syncs in (2, 3):
            self.call("cuCtxSynchronize")
            for function in ("cuProfilerStart", *["cuCtxSynchronize"] * syncs, "cuProfilerStop"):
                self.call(function)
        self.assertEqual(self.files_at_end(), ["t-2.sstrace", "t.sstrace"])
        names = [each["name"] for each in self.exported()["traceEvents"]]
        self.assertEqual(names.count("cuCtxSynchronize"), 2)


if __name__ == "__main__":
    unittest.main()
