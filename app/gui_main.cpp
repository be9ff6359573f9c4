// streamscope-gui: the desktop program. With --picture it draws one for `export` or `sweep`
// instead; those options are private to the two programs.

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <span>
#include <string_view>

#include <QApplication>
#include <QCommandLineParser>

#include "core/base/installation.h"
#include "core/formats/open_trace.h"
#include "ui/appearance.h"
#include "ui/sweep/chart_plot.h"
#include "ui/timeline/picture.h"
#include "ui/window/main_window.h"

namespace streamscope {
namespace {

void drawPicture(const QCommandLineParser& arguments, const std::string& trace) {
  const Theme& theme = arguments.value("theme") == "dark" ? Theme::dark() : Theme::light();
  if (arguments.isSet("chart")) {
    exportChart(readChart(std::cin), theme, arguments.value("picture").toStdString());
    return;
  }
  PictureOptions options{.width = arguments.value("picture-width").toInt(),
                         .theme = &theme,
                         .view = {arguments.isSet("waits"), arguments.isSet("critical-path")}};
  if (arguments.isSet("from-ns")) {
    options.range = {arguments.value("from-ns").toLongLong(),
                     arguments.value("to-ns").toLongLong()};
  }
  exportPicture(std::make_shared<const TimelineModel>(openTrace(trace)), options,
                arguments.value("picture").toStdString());
}

int showWindow(const std::string& file) {
  MainWindow window;
  window.show();
  if (!file.empty()) {
    window.workspace().open(file);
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
  arguments.addPositionalArgument("FILE",
                                  "A scenario, a lesson's name, a folder of lessons or a trace.");
  for (const char* name : {"picture", "picture-width", "theme", "from-ns", "to-ns", "chart",
                           "waits", "critical-path"}) {
    QCommandLineOption option(name, {}, "VALUE");
    option.setFlags(QCommandLineOption::HiddenFromHelp);
    arguments.addOption(option);
  }
  arguments.process(application);

  const std::string file = arguments.positionalArguments().value(0).toStdString();
  if (!arguments.isSet("picture")) {
    return showWindow(file);
  }
  drawPicture(arguments, file);
  return 0;
}

}  // namespace
}  // namespace streamscope

int main(int argc, char** argv) {
  using namespace streamscope;
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit then gives an error, as a full disk does.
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
