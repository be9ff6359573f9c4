// streamscope-gui: the desktop program. With --picture it draws one for `export`, `compare` or
// `sweep` instead; those options are private to the two programs.

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <span>
#include <string_view>

#include <QApplication>
#include <QCommandLineParser>

#include "core/1_base/installation.h"
#include "core/1_base/scratch.h"
#include "core/1_base/text.h"
#include "core/3_trace/ranks.h"
#include "core/4_analysis/range_choice.h"
#include "core/6_experiment/export/export.h"
#include "core/6_experiment/fix/fix.h"
#include "core/7_session/job/open_traces.h"
#include "core/7_session/run/backend.h"
#include "ui/common/appearance.h"
#include "ui/handout/handout_pdf.h"
#include "ui/sweep/chart_plot.h"
#include "ui/timeline/animation.h"
#include "ui/window/main_window.h"

namespace streamscope {
namespace {

/// Notes and progress go to the command line as lines of output.
void say(const std::string& line) {
  std::puts(printable(line).c_str());
  std::fflush(stdout);
}

/// None if its scenario is too long to check at once, or names a profile that is not here.
std::vector<Problem> problemsToMark(const Trace& trace, const std::filesystem::path& folder) {
  if (trace.calls.size() > kMostCallsToFix) {
    return {};
  }
  try {
    return problemsOf(trace, folder);
  } catch (const Error& error) {
    say(std::string("note: no problems are marked: ") + error.what());
    return {};
  }
}

void sayNotes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) {
    say("note: " + note);
  }
}

PictureOptions optionsFrom(const QCommandLineParser& arguments) {
  PictureOptions options{
      .style = {.isSlide = arguments.isSet("slide")},
      .theme = arguments.value("theme") == "dark" ? &Theme::dark() : &Theme::light(),
      .view = {arguments.isSet("waits"), arguments.isSet("critical-path")}};
  if (arguments.isSet("picture-width")) {
    options.width = arguments.value("picture-width").toInt();
  }
  if (arguments.isSet("size")) {
    options.style.size = parsePictureSize(arguments.value("size").toStdString());
  }
  if (arguments.isSet("text-size")) {
    options.style.textSize = arguments.value("text-size").toInt();
  }
  return options;
}

RangeChoice rangeFrom(const QCommandLineParser& arguments) {
  const auto timeIn = [&](const char* name) {
    return arguments.isSet(name) ? std::optional<Nanos>(arguments.value(name).toLongLong())
                                 : std::nullopt;
  };
  return {timeIn("from-ns"), timeIn("to-ns"), arguments.value("range").toStdString()};
}

/// Of a job with many ranks, or of any on a slide, it shows those that the window opens with.
PictureOptions::Other timelineOf(const std::vector<std::filesystem::path>& files, bool isSlide) {
  constexpr std::size_t kMostRanksDrawn = 8;
  const OpenedTraces opened =
      openTraces(files, [](const Progress& progress) { say(progress.activity); });
  say("drawing");
  const auto model = std::make_shared<const TimelineModel>(opened.analysed(), Grouping::Streams);
  const bool showsAll = !isSlide && ranksIn(model->trace()).size() <= kMostRanksDrawn;
  return {.model = model,
          .choice = {.ranks = showsAll ? std::set<Rank>() : firstRanksOf(*model)},
          .flaws = flawsOf(*model, problemsToMark(model->trace(), files.front().parent_path()))};
}

void drawTimeline(const QCommandLineParser& arguments,
                  const std::vector<std::filesystem::path>& files,
                  const std::filesystem::path& output) {
  PictureOptions options = optionsFrom(arguments);
  const auto [model, choice, remark, flaws] = timelineOf(files, options.style.isSlide);
  if (arguments.isSet("before")) {  // `compare` has told of the traces' warnings itself.
    options.other = timelineOf({arguments.value("before").toStdString()}, options.style.isSlide);
  } else {
    sayNotes(textsOf(model->trace().info.warnings));
  }
  options.range = rangeFrom(arguments).in(model->trace());
  options.choice = choice;
  options.flaws = flaws;
  sayNotes(exportFormatOf(output) == ExportFormat::Gif ? exportAnimation(model, options, output)
                                                       : exportPicture(model, options, output));
}

/// A chart or a lesson's text comes on standard input, which stays open.
void drawPicture(const QCommandLineParser& arguments,
                 const std::vector<std::filesystem::path>& files) {
  const std::filesystem::path output = arguments.value("picture").toStdString();
  if (arguments.isSet("chart")) {
    const PictureOptions options = optionsFrom(arguments);
    exportChart(readChart(std::cin), *options.theme, output, options.style);
  } else if (arguments.isSet("handout")) {
    std::string text(arguments.value("lesson-bytes").toULongLong(), '\0');
    std::cin.read(text.data(), std::ssize(text));
    writeHandout(
        handoutOf({files.front(), text}, files.front(), arguments.value("handout") == "answers"),
        output);
  } else {
    drawTimeline(arguments, files, output);
  }
}

int showWindow(const std::vector<std::string>& files) {
  MainWindow window;
  window.show();
  if (!files.empty()) {
    window.workspace().opener.openAll(files);
  }
  window.offerRecovery();
  return QApplication::exec();
}

int start(int argc, char** argv) {
  const bool platformGiven =
      std::ranges::count(std::span(argv, argc), std::string_view("-platform")) > 0;
  if (!platformGiven && !installation::hasDisplay()) {  // Qt would abort.
    throw Error(Fault::Machine, std::string(installation::kNoDisplayAdvice));
  }
  useBundledFonts();
  const QApplication application(argc, argv);
  applyAppearance();

  QCommandLineParser arguments;
  arguments.addHelpOption();
  arguments.addVersionOption();
  arguments.addPositionalArgument(
      "FILE", "A scenario, a lesson's name, a folder of lessons, a trace, or the traces of a job.");
  for (const char* name :
       {"picture", "picture-width", "theme", "from-ns", "to-ns", "range", "chart", "waits",
        "critical-path", "size", "text-size", "slide", "before", "handout", "lesson-bytes"}) {
    QCommandLineOption option(name, {}, "VALUE");
    option.setFlags(QCommandLineOption::HiddenFromHelp);
    arguments.addOption(option);
  }
  arguments.process(application);

  std::vector<std::string> files;
  std::ranges::transform(arguments.positionalArguments(), std::back_inserter(files),
                         &QString::toStdString);
  if (!arguments.isSet("picture")) {
    return showWindow(files);
  }
  drawPicture(arguments, {files.begin(), files.end()});
  return 0;
}

}  // namespace
}  // namespace streamscope

int main(int argc, char** argv) {
  using namespace streamscope;
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit then gives an error, as a full disk does.
  removeScratchOnSignals();
  try {
    return start(argc, argv);
  } catch (const Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return exitCode(error.fault());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return exitCode(Fault::Machine);
  }
}
