// Makes the manual's pictures by working the real window, with no GPU and no display.

#include <cstdio>

#include <QSlider>
#include <QSplitter>
#include <QStatusBar>

#include "core/3_trace/files/sstrace.h"
#include "core/4_ingest/open_trace.h"
#include "tests/window_driver/loader_recording.h"
#include "tests/window_driver/window_driver.h"
#include "tools/pictures/gallery.h"
#include "tools/pictures/small_png.h"
#include "ui/common/qt_text.h"
#include "ui/sweep/chart_plot.h"
#include "ui/timeline/picture.h"

namespace streamscope::pictures {
namespace {

using test::WindowDriver;

void showWelcome(WindowDriver& ui) {
  ui.press("home");
}

void showLoop(WindowDriver& ui) {
  const test::Folder folder;
  saveTrace(test::loaderRecording("bench/loops"), folder / "loader.sstrace");
  ui.window.resize(1500, 880);
  ui.window.statusBar()->hide();
  ui.choose("reset-layout");
  ui.find<QSplitter>("rows").setSizes({550, 280});
  ui.open(folder / "loader.sstrace");
  ui.clickFinding(toQt(titleOf(FindingKind::HostBound)));
}

void showRace(WindowDriver& ui) {
  const test::Folder folder;
  saveTrace(test::withSourcesIn("tests/races", "recorded/checked-pytorch.sstrace"),
            folder / "race.sstrace");
  ui.window.resize(1500, 800);
  ui.window.statusBar()->hide();
  ui.choose("reset-layout");
  ui.find<QSplitter>("rows").setSizes({420, 330});
  ui.open(folder / "race.sstrace");
  ui.clickFinding("Race");
}

void showJob(WindowDriver& ui) {
  const test::Folder folder;
  saveTrace(test::withSourcesIn("bench/jobs", "jobs/ddp-2.sstrace"), folder / "ddp.sstrace");
  ui.window.resize(1500, 1000);
  ui.window.statusBar()->hide();
  ui.choose("reset-layout");
  ui.find<QSplitter>("rows").setSizes({720, 230});
  ui.open(folder / "ddp.sstrace");
  ui.clickFinding(toQt(titleOf(FindingKind::Straggler)));
}

void showWaits(WindowDriver& ui) {
  ui.showLesson("chunked-pipeline");
  ui.clickText("explanation", "uploads the third chunk");
  ui.clickButton("side-by-side");
  QTest::qWait(300);
  ui.clickButton("uncover");
}

void showQuestion(WindowDriver& ui) {
  ui.open("default-stream");
}

void showExercise(WindowDriver& ui) {
  ui.open("overlap-copies");
  ui.clickButton("hint");
}

void showDrag(WindowDriver& ui) {
  const QWidget& view = *ui.timeline().viewport();
  const QPoint foot = ui.placeOf(view, QPoint(view.width() / 2, view.height() - 20));
  ui.drag(ui.placeInPalette("copy"), foot);
  ui.drag(ui.placeInPalette("kernel"), foot);
  ui.openPage("YAML");
  std::ignore =
      ui.carry(ui.placeOfBar("upload") - QPoint(80, 0), ui.placeOfBar("work") + QPoint(120, 0));
}

void showPlayback(WindowDriver& ui) {
  ui.choose("look-dark");
  ui.showLesson("chunked-pipeline");
  ui.openPage("Playback");
  ui.find<QSlider>("playhead").setValue(330);
}

void showSweep(WindowDriver& ui) {
  ui.open("chunked-pipeline");
  ui.window.workspace().document.choose({"two-chunks"});
  ui.clickButton("give-up");
  ui.clickText("explanation", "Plot the time");
  auto& chart = ui.find<ChartPlot>("chart");
  QTest::mouseClick(&chart, Qt::LeftButton, {}, chart.placeOf(14).value());
}

void showComparison(WindowDriver& ui) {
  ui.open("chunked-pipeline");
  ui.window.workspace().document.choose({"pageable"});
  ui.clickButton("give-up");
  ui.clickText("explanation", "with pinned memory");
}

QImage drawSlide() {
  const Lesson lesson = readLesson(findScenarioFile("chunked-pipeline"));
  const auto modelOf = [&](const char* variant) {
    return std::make_shared<const TimelineModel>(openTrace(lesson.recording(variant)));
  };
  return renderPicture(modelOf("pipelined"),
                       {.style = {.isSlide = true}, .other = {modelOf("one-stream")}});
}

void writePictures(const std::filesystem::path& docs) {
  for (const auto& [name, show] :
       {std::pair("welcome", &showWelcome), std::pair("loop", &showLoop),
        std::pair("job", &showJob), std::pair("race", &showRace), std::pair("window", &showWaits),
        std::pair("question", &showQuestion), std::pair("compose", &showDrag),
        std::pair("exercise", &showExercise), std::pair("playback", &showPlayback),
        std::pair("sweep", &showSweep), std::pair("compare", &showComparison)}) {
    constexpr int kSettleMs = 600;  // For the panels that fill in the background.
    WindowDriver ui;
    show(ui);
    QTest::qWait(kSettleMs);
    writeSmallPng(ui.window.grab().toImage(), (docs / "images" / name).replace_extension("png"));
    ui.drop({});
  }
  writeSmallPng(drawSlide(), docs / "images/slide.png");
  writeGallery(docs);
}

}  // namespace
}  // namespace streamscope::pictures

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("Usage: streamscope-pictures DOCS-FOLDER\n", stderr);
    return 2;
  }
  qputenv("CUDA_VISIBLE_DEVICES", "");
  qputenv("QT_SCALE_FACTOR", "2");
  try {
    const streamscope::test::TestApplication application(argc, argv);
    const std::filesystem::path docs = std::filesystem::absolute(argv[1]);
    // The window then finds a trace's source files, and names them with no path of this machine.
    std::filesystem::current_path(SOURCE_FOLDER);
    streamscope::pictures::writePictures(docs);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
