"""tools/layers.py refuses each kind of include that it is there to refuse."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "tools/layers.py"


class Layers(unittest.TestCase):
    def check(self, includes):
        """What the script says of a tree in which each file has one include."""
        with tempfile.TemporaryDirectory() as root:
            for source, header in includes.items():
                path = Path(root, source)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(f'#include <vector>\n#include "{header}"\n')
            result = subprocess.run([sys.executable, SCRIPT, root], capture_output=True, text=True)
        self.assertEqual(result.returncode != 0, result.stderr != "")
        return result.stderr

    def test_allows_includes_that_point_down(self):
        includes = {
            "core/4_ingest/a.cpp": "core/3_trace/b.h",
            "core/4_ingest/c.cpp": "core/4_ingest/inner/d.h",
            "cupti/recorder/a.cpp": "core/3_trace/b.h",
            "cupti/runner/a.cu": "core/4_scenario/b.h",
            "app/a.cpp": "ui/window/b.h",
        }
        self.assertEqual(self.check(includes), "")

    def test_refuses_each_other_direction(self):
        for source, header, reason in [
            ("core/3_trace/a.h", "core/4_scenario/b.h", "higher"),
            ("core/4_analysis/inner/a.cpp", "core/4_scenario/b.h", "same number"),
            ("core/7_session/a.cpp", "ui/common/b.h", "core/ may not use ui/"),
            ("ui/window/a.cpp", "cupti/tracer/b.h", "ui/ may not use cupti/"),
            ("cupti/tracer/a.cpp", "core/4_ingest/b.h", "the recorder"),
            ("core/loose/a.cpp", "core/1_base/b.h", "numbered layer"),
            ("core/1_base/a.cpp", "../3_trace/b.h", "whole path"),
        ]:
            with self.subTest(source=source, header=header):
                self.assertIn(reason, self.check({source: header}))

    def test_names_the_includes_of_a_cycle(self):
        for part in ["core/4_scenario", "ui", "cupti", "app"]:
            includes = {f"{part}/{a}/x.h": f"{part}/{b}/y.h" for a, b in ["ab", "bc", "ca"]}
            said = self.check(includes)
            for source, header in includes.items():
                self.assertIn(f"{source} includes {header}", said)


if __name__ == "__main__":
    unittest.main()
