// From a key in the real window until the timeline that follows from it has been painted.

#include <QPlainTextEdit>
#include <QThread>
#include <fmt/core.h>

#include "bench/speed/paint_watch.h"
#include "bench/speed/percentiles.h"
#include "core/4_scenario/expand/expand.h"
#include "core/6_experiment/lessons/lessons.h"
#include "tests/support/support.h"
#include "tests/window_driver/window_driver.h"

namespace streamscope::bench {
namespace {

constexpr std::string_view kDeclarations = R"(streams: {s: {count: 4}}
buffers: {h: {memory: pinned, size: 1MiB, count: 4}, d: {memory: device, size: 1MiB, count: 4}}
steps:
  - kernel: {name: edited, stream: s0, duration: 1ms}
)";

/// Three operations for a round, whose stream and buffers are the `n`th.
std::string roundOf(std::string_view indent, std::string_view round, std::string_view n) {
  return fmt::format(
      "{0}- copy: {{from: h{2}, to: d{2}, stream: s{2}, label: up{1}}}\n"
      "{0}- kernel: {{name: work{1}, stream: s{2}, duration: 30us, writes: [d{2}]}}\n"
      "{0}- copy: {{from: d{2}, to: h{2}, stream: s{2}, label: down{1}}}\n",
      indent, round, n);
}

std::string inALoop(std::int64_t operations) {
  return fmt::format("{}  - repeat:\n      times: {}\n      as: i\n      steps:\n{}", kDeclarations,
                     operations / 3, roundOf("        ", "$i", "$(i % 4)"));
}

std::string writtenOut(std::int64_t operations) {
  std::string text(kDeclarations);
  for (int i = 0; i < operations / 3; ++i) {
    text += roundOf("  ", std::to_string(i), std::to_string(i % 4));
  }
  return text;
}

/// Types a kernel's duration anew, with the given panel open below the timeline.
void edit(benchmark::State& state, std::string (*scenario)(std::int64_t), const char* panel) {
  const test::Folder folder;
  test::WindowDriver ui;
  ui.open(folder.with("s.yaml", scenario(state.range(0))));
  ui.openPage(panel);
  ui.clickRow("edited");
  ui.type("duration", "1ms");
  ui.waitUntilIdle();
  PaintWatch watch(ui);
  std::vector<double> milliseconds;
  double longestKey = 0;
  for (int digit = 0; state.KeepRunning(); ++digit) {
    QTest::qWait(30);
    QWidget* field = ui.window.focusWidget();
    QTest::keyClick(field, Qt::Key_Home);
    QTest::keyClick(field, Qt::Key_Right, Qt::ShiftModifier);
    milliseconds.push_back(millisecondsOf([&] {
      watch.follow([&] {
        longestKey = std::max(longestKey, millisecondsOf([&] {
                                QTest::keyClick(field, static_cast<char>('2' + digit % 8));
                              }));
      });
    }));
  }
  reportPercentiles(state, milliseconds);
  state.counters["longest_key_ms"] = longestKey;
}

/// Types the same into the YAML, at ten keys a second.
void typeYaml(benchmark::State& state) {
  const test::Folder folder;
  test::WindowDriver ui;
  ui.open(folder.with("s.yaml", writtenOut(state.range(0))));
  ui.openPage("YAML");
  auto* view = ui.window.findChild<QPlainTextEdit*>("yaml");
  view->setFocus();
  view->find("duration: 1");
  view->moveCursor(QTextCursor::Right);
  std::vector<double> milliseconds;
  for (int digit = 0; state.KeepRunning(); ++digit) {
    milliseconds.push_back(millisecondsOf([&] {
      view->moveCursor(QTextCursor::Left);
      QTest::keyClick(view, Qt::Key_Delete);
      QTest::keyClick(view, static_cast<char>('2' + digit % 8));
      QCoreApplication::processEvents();
    }));
    QThread::msleep(100);
  }
  reportPercentiles(state, milliseconds);
}

void sizesOfScenario(benchmark::internal::Benchmark* each) {
  each->ArgName("ops")->Arg(1000)->Arg(17'000)->Iterations(40);
}
BENCHMARK_CAPTURE(edit, loop, inALoop, "Findings")->Apply(sizesOfScenario);
BENCHMARK_CAPTURE(edit, loop_yaml, inALoop, "YAML")->Apply(sizesOfScenario);
BENCHMARK_CAPTURE(edit, loop_cuda, inALoop, "CUDA Code")->Apply(sizesOfScenario);
BENCHMARK_CAPTURE(edit, flat, writtenOut, "Findings")->Apply(sizesOfScenario);
BENCHMARK_CAPTURE(edit, flat_yaml, writtenOut, "YAML")->Apply(sizesOfScenario);
BENCHMARK_CAPTURE(edit, flat_cuda, writtenOut, "CUDA Code")->Apply(sizesOfScenario);
BENCHMARK(typeYaml)->Name("edit/typed_yaml")->Apply(sizesOfScenario);

/// Presses Run on a GPU, and returns the time beyond that of the run itself.
double overheadOfRun(test::WindowDriver& ui) {
  QTest::qWait(100);
  const double whole = millisecondsOf([&] { PaintWatch(ui).follow([&] { ui.press("run"); }); });
  return whole - static_cast<double>(ui.trace().info.runWallTimes.at(0)) / kMillisecond;
}

/// Each lesson's first variant, unchanged or with a step added, after a first run.
void runAgain(benchmark::State& state, bool edited) {
  if (const std::string reason = test::whyNoGpu(); !reason.empty()) {
    return state.SkipWithError(reason.c_str());
  }
  test::WindowDriver ui;
  std::vector<double> milliseconds;
  while (state.KeepRunning()) {
    for (const Lesson& lesson : listLessons()) {
      ui.showLesson(lesson.name);
      if (expand(ui.window.workspace().document.source()).devices > 1) {
        continue;
      }
      ui.run();
      if (edited) {
        ui.openPage("Composer");
        ui.addStep("host");
        ui.waitUntilIdle();
      }
      milliseconds.push_back(overheadOfRun(ui));
      fmt::print("{:<24}{:>7.1f} ms\n", lesson.name, milliseconds.back());
    }
  }
  reportPercentiles(state, milliseconds);
}
BENCHMARK_CAPTURE(runAgain, unchanged, false)->Iterations(1);
BENCHMARK_CAPTURE(runAgain, edited, true)->Iterations(1);

}  // namespace
}  // namespace streamscope::bench
