"""The pages of `export` and `compare`."""

import base64
import gzip
import html
import json
import random
import re
import zlib

from browser import DATA, RECORDINGS, InBrowser, main, nanoseconds
from selenium.webdriver import Keys

PIPELINE = RECORDINGS / "chunked-pipeline/pipelined.sstrace"
LOADER = DATA / "loops/loader.sstrace"
KERNEL, UPLOAD = "--fill-0", "--fill-1"
HOSTILE = [
    "</script><script>console.error('ran')</script>",
    "<img src=http://example.invalid/x onerror=console.error('ran')>",
    "<!--<script> &lt;b&gt; \"'`${0}` </title></noscript><b>",
    "__proto__",
    "名前 😀",
]


def pytorch_trace(names, in_a_step=10):
    """A launch and a kernel for each name, within a range of that name."""
    pitch = 100
    events = []
    for at, name in enumerate(names):
        host = {"ph": "X", "pid": 1, "tid": 1, "ts": at * pitch}
        link = {"correlation": at + 1, "device": 0, "stream": 7}
        if at % in_a_step == 0:
            step = {"name": f"ProfilerStep#{at // in_a_step}", "dur": in_a_step * pitch}
            events.append({**host, "cat": "user_annotation", **step})
        events += [
            {**host, "cat": "user_annotation", "name": name, "dur": 30},
            {**host, "cat": "cuda_runtime", "name": "cudaLaunchKernel", "dur": 5, "args": link},
            {**host, "cat": "kernel", "name": name, "pid": 0, "tid": 7, "args": link}
            | {"ts": at * pitch + 10, "dur": 80},
        ]
    return json.dumps({"deviceProperties": [{"id": 0, "name": names[0]}], "traceEvents": events})


class Scenario(InBrowser):
    def test_a_click_explains_the_wait_and_links_to_the_blocker(self):
        self.export(PIPELINE)
        self.assertEqual(self.text(".badge"), "measured on NVIDIA H200")
        self.assertIn("critical path", self.text(".why"))
        self.click_at(self.bars(UPLOAD)[1])
        self.assertEqual(self.selected(), "upload3")
        self.assertRegex(self.text(".source"), r"chunked-pipeline:\d+\n- copy: \{from: \{buf")
        self.click("download0")
        self.assertEqual(self.selected(), "download0")
        self.assertEqual(self.details()["moved"].split(",")[0], "32 MiB")

    def test_every_operation_has_the_time_and_the_cause_that_explain_gives(self):
        self.export(PIPELINE)
        ops = json.loads(self.streamscope("explain", PIPELINE, "--json", "--ops"))["ops"]
        self.assertEqual(len(ops), 18)
        for op in ops:
            self.press("/", op["label"], Keys.ENTER, Keys.ESCAPE)
            details = self.details()
            self.assertEqual(self.selected(), op["label"])
            start, end = map(nanoseconds, details["from"].split(" to "))
            self.assertAlmostEqual(start, op["start_ns"], delta=50)
            self.assertAlmostEqual(nanoseconds(details["took"]), end - start, delta=end / 200)
            self.assertAlmostEqual(end, op["end_ns"], delta=50)
            self.assertEqual(details["cause"] == "copy engine", op["cause"] == "copy_engine")

    def test_the_wheel_zooms_at_the_pointer_and_a_drag_pans(self):
        self.export(PIPELINE)
        _, whole = self.view()
        x, y = self.bars(KERNEL)[1]
        self.mouse("mouseWheel", (x, y), deltaX=0, deltaY=-500, button="none")
        start, length = self.view()
        self.assertLess(length, whole / 3)
        self.click_at((x, y))
        self.assertEqual(self.selected(), "work3")
        self.mouse("mousePressed", (x, y), clickCount=1)
        self.mouse("mouseMoved", (x + 200, y))
        self.mouse("mouseReleased", (x + 200, y), clickCount=1)
        self.assertLess(self.view()[0], start - length / 10)
        self.assertEqual(self.selected(), "work3")

    def test_keys_alone_reach_everything(self):
        self.export(PIPELINE)
        _, whole = self.view()
        while self.browser.switch_to.active_element.tag_name != "canvas":
            self.press(Keys.TAB)
        for key, item in [
            (Keys.RIGHT, "upload0"),
            (".", "work0"),
            (Keys.DOWN, "upload1"),
            ("b", "upload0"),
            ("[", "cudaMemcpyAsync"),
            (".", "cudaLaunchKernel"),
            ("]", "work0"),
            (",", "upload0"),
        ]:
            self.press(key)
            self.assertEqual(self.selected(), item)
        self.press(".f")
        start, length = self.view()
        self.assertLess(length, whole / 4)
        self.press("d")
        self.assertGreater(self.view()[0], start)
        self.press("w")
        self.assertLess(self.view()[1], length * 0.8)
        self.press(Keys.HOME, Keys.ESCAPE)
        self.assertAlmostEqual(self.view()[1], whole, delta=whole / 20)
        self.assertEqual(self.selected(), "This run")

    def test_a_search_counts_veils_and_goes_round(self):
        self.export(PIPELINE)
        self.press("/", "S1 Upload")
        self.assertEqual(self.text(".matches"), "2 matches")
        self.assertEqual(self.bars(KERNEL), [])
        for item in ("upload1", "upload4", "upload1"):
            self.press(Keys.ENTER)
            self.assertEqual(self.selected(), item)
        self.press(Keys.ENTER, holding=Keys.SHIFT)
        self.assertEqual(self.selected(), "upload4")
        self.press("x")
        self.assertEqual(self.text(".matches"), "No matches")
        self.press(Keys.ESCAPE)
        self.assertEqual(len(self.bars(KERNEL)), 2)

    def test_it_follows_the_theme_while_it_is_open(self):
        self.export(PIPELINE)
        light = self.one("body").value_of_css_property("background-color")
        self.emulate(theme="dark")
        self.settle()
        self.assertNotEqual(self.one("body").value_of_css_property("background-color"), light)
        self.assertEqual(len(self.bars(KERNEL)), 2)

    def test_fingers_select_pinch_and_pan_on_a_phone(self):
        self.emulate(360, 740, phone=True)
        self.export(PIPELINE)
        self.assertFalse(self.is_wider_than_the_screen())
        _, whole = self.view()
        x, y = self.bars(KERNEL)[1]
        self.touch([(x, y)])
        self.assertEqual(self.selected(), "work3")
        self.touch(*([(x - apart, y), (x + apart, y)] for apart in (20, 40, 60)))
        start, length = self.view()
        self.assertAlmostEqual(length, whole / 3, delta=whole / 15)
        self.touch([(x, y)], [(x - 40, y)], [(x - 80, y)])
        self.assertGreater(self.view()[0], start + length / 5)

    def test_a_simulated_race_is_marked_as_both(self):
        run = ("run", "missing-event", "--backend", "sim", "-o", "race.sstrace")
        self.streamscope(*run)
        problem = json.loads(self.streamscope("explain", "race.sstrace", "--json"))["problems"][0]
        self.export("race.sstrace")
        self.assertIn("simulated", self.text(".badge"))
        self.click("Race")
        self.assertIn(problem["message"], self.text(".advice"))
        self.assertIn(self.selected(), problem["labels"])

    def test_it_works_in_a_sandboxed_frame(self):
        self.streamscope("export", PIPELINE, "-o", "page.html")
        page = html.escape((self.folder / "page.html").read_text())
        frame = f'<iframe sandbox="allow-scripts" width=900 height=600 srcdoc="{page}"></iframe>'
        (self.folder / "outer.html").write_text(f"<meta charset=utf-8><main>{frame}</main>")
        self.open("outer.html")
        self.browser.switch_to.frame(0)
        self.settle()
        self.one("[type=search]").send_keys("work2", Keys.ENTER)
        self.assertEqual(self.selected(), "work2")


class Program(InBrowser):
    def test_a_loop_opens_on_its_typical_iteration_and_a_finding_goes_to_its_line(self):
        self.emulate(height=1040)
        self.export(LOADER)
        report = json.loads(self.streamscope("explain", LOADER, "--json"))
        site = report["findings"][0]["sites"][0]
        self.assertAlmostEqual(self.view()[1], report["iterations"]["median_ns"], delta=3e6)
        self.assertIn(f":{site['line']}", self.text(".verdict"))
        typical = int(self.text(".iteration").split()[1])
        self.press("n")
        self.assertRegex(self.text(".iteration"), f"^iteration {typical + 1} of")
        self.all(".bars > div")[19].click()
        self.settle()
        self.assertRegex(self.text(".iteration"), "^iteration 20 of")
        self.click("Slow host code")
        self.assertRegex(self.text(".iteration"), f"^iteration {typical} of")
        self.assertIn("num_workers", self.text(".advice"))
        self.assertEqual(self.selected(), site["function"])
        self.assertIn(f":{site['line']} in {site['function']}", self.text(".source"))
        self.keep_picture("page.png")
        start, _ = self.view()
        self.click("Next case")
        self.click("Next case")
        self.assertGreater(self.view()[0], start)

    def test_a_job_opens_on_the_late_rank(self):
        self.export(DATA / "jobs/pytorch-ddp-2")
        self.assertIn("rank 2", self.text(".verdict"))
        shown = [box.is_selected() for box in self.all(".ranks input")]
        self.assertEqual((len(shown), sum(shown), shown[2]), (4, 2, True))
        cells = self.all(".map > div > div")
        max(cells, key=lambda cell: float(cell.value_of_css_property("opacity"))).click()
        self.assertEqual(self.selected(), "rank 2")
        hidden = shown.index(False)
        self.press("/", f"rank {hidden} nccldevkernel", Keys.ENTER)
        self.assertTrue(self.all(".ranks input")[hidden].is_selected())
        self.assertIn(f"rank {hidden}", self.details()["process"])

    def test_a_phone_shows_a_case_with_its_buttons_and_its_explanation(self):
        self.emulate(375, 667, phone=True)
        self.export(DATA / "loops/loss_item.sstrace")
        self.assertFalse(self.is_on_the_screen(".why"))
        self.click("Slow host code")
        self.assertTrue(self.is_on_the_screen("[aria-expanded=true] + .advice"))
        self.click("Show it on the timeline")
        self.click("Next case")
        for part in (".cases", "canvas", ".brief", ".why"):
            self.assertTrue(self.is_on_the_screen(part), part)

    def test_a_job_that_hangs_leads_to_the_hang(self):
        trace = DATA / "jobs/hang-2.sstrace"
        self.export(trace)
        report = json.loads(self.streamscope("explain", trace, "--json"))
        self.assertRegex(self.text(".verdict"), "^The job hangs: rank 2 never entered")
        self.assertGreater(self.view()[1], report["summary"]["wall_ns"])
        self.press("t")
        self.click("A hang")
        self.assertGreater(self.view()[1], 9e9)

    def test_a_job_keeps_its_hosts_names_to_itself(self):
        for file in (DATA / "jobs/pytorch-ddp-2").iterdir():
            trace = json.loads(gzip.decompress(file.read_bytes())) | {"host_name": "secret-node"}
            (self.folder / file.stem).write_text(json.dumps(trace))
        self.streamscope("export", ".", "-o", "page.html")
        page = (self.folder / "page.html").read_text()
        data = zlib.decompress(base64.b64decode(re.search('text/plain">(.*?)<', page)[1] + "=="))
        self.assertIn(b"late by", data)
        self.assertNotIn(b"secret-node", data + page.encode())

    def test_hostile_names_stay_text(self):
        (self.folder / "<b>.json").write_text(pytorch_trace([*HOSTILE, "x" * 100_000]))
        self.export("<b>.json")
        self.assertIn(HOSTILE[0], self.text(".badge"))
        for at, name in enumerate(HOSTILE):
            self.click_at(self.bars(KERNEL)[at])
            self.assertIn(name, self.text(".details"))
            self.press(Keys.DOWN * 3)
            self.assertEqual(self.selected(), name)
        self.mouse("mouseMoved", self.bars(KERNEL)[2], button="none")
        self.assertRegex(self.text(".tip"), "<b>.* took 80 µs$")
        self.assertEqual(self.all("img, b, script[src]"), [])
        self.emulate(360, 740, phone=True)
        self.press(".")
        self.assertRegex(self.selected(), "^x{100}")
        self.assertFalse(self.is_wider_than_the_screen())

    def test_the_check_for_requests_and_messages_sees_one(self):
        self.export(PIPELINE)
        self.browser.execute_script("new Image().src = 'missing.png'")
        self.settle()
        self.assertIn("Content Security Policy", " ".join(self.loads_and_messages()))

    def test_a_large_trace_is_summarised_away_from_the_typical_iteration(self):
        dice = random.Random(1)
        names = [f"k{at:04}_{dice.randbytes(800).hex()}" for at in range(6000)]
        (self.folder / "large.json").write_text(pytorch_trace(names, in_a_step=30))
        self.export("large.json")
        self.assertLess((self.folder / "page.html").stat().st_size, 5_000_000)
        self.assertRegex(self.text(".omission"), r"has \d+ of its 6000 operations in full")
        self.assertRegex(self.text(".iteration"), "of 200 ")
        self.press(".")
        for _ in range(29):
            self.press(".")
            self.assertIn(self.selected(), names)
            self.assertIn("cudaLaunchKernel", self.text(".why"))
        self.press("/", "cudaLaunchKernel")
        self.assertRegex(self.text(".matches"), r"^[\d,]+ matches outside the summaries")
        self.press(Keys.ESCAPE, Keys.ESCAPE)
        self.all(".bars > div")[-2].click()
        self.press("...")
        self.assertRegex(self.text(".details"), r"^\d+ items summarised")

    def test_a_comparison_has_both_runs_on_one_scale(self):
        before = RECORDINGS / "chunked-pipeline/one-stream.sstrace"
        self.streamscope("compare", before, PIPELINE, "-o", "both.html")
        self.open("both.html")
        self.assertRegex(self.text("h1"), r"11.6 ms → 5.44 ms, 53.\d% less time")
        self.assertIn("gone", self.text(".changes"))
        self.click_at(self.bars(KERNEL, 0)[5])
        self.assertEqual((self.selected(), self.text(".inspector h2 span")), ("work5", "Before"))
        self.press("f")
        self.assertLess(self.view(0)[1], 2e6)
        self.assertEqual(self.view(0), self.view(1))

    def test_a_damaged_page_says_so(self):
        self.streamscope("export", PIPELINE, "-o", "page.html")
        page = (self.folder / "page.html").read_text()
        start = page.index('type="text/plain">') + 200
        (self.folder / "page.html").write_text(page[:start] + page[start + 400 :])
        self.open("page.html")
        self.assertIn("cannot be shown", self.text("[role=alert]"))


if __name__ == "__main__":
    main()
