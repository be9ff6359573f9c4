// streamscope: the command line. It needs neither Qt nor CUDA.

#include <csignal>
#include <filesystem>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/base/text.h"
#include "core/lessons/lessons.h"

namespace streamscope::cli {
namespace {

CLI::App* addRun(CLI::App& app, RunOptions& options) {
  CLI::App* command = app.add_subcommand("run", "Run a scenario on the GPU and show its timeline");
  command->add_option("SCENARIO", options.scenario, "A scenario file, or a lesson's name")
      ->required();
  command->add_option("--variant", options.choices.variant, "The variant; by default, the first")
      ->type_name("NAME");
  command->add_option("--set", options.choices.overrides, "Give a parameter another value")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command->add_option("-o,--output", options.output, "Save the trace")->type_name("FILE.sstrace");
  command
      ->add_option("--backend", options.backend,
                   "With no GPU, auto shows a lesson's recording and gpu fails")
      ->check(CLI::IsMember({"auto", "gpu"}));
  command->add_option("--runs", options.runs, "Run N times; show the median run and the spread")
      ->type_name("N")
      ->check(CLI::Range(1U, kMostRuns));
  command->add_option("--timeout", options.timeout, "Stop a run that takes longer (30s)")
      ->type_name("TIME");
  command->add_flag("--json", options.json, "Print the report as JSON");
  command->add_flag("--ops", options.ops, "List every operation too");
  return command;
}

CLI::App* addExport(CLI::App& app, ExportOptions& options) {
  CLI::App* command = app.add_subcommand("export", "Turn a trace into a picture or into data");
  command->add_option("TRACE", options.trace, "A .sstrace file, or JSON that Streamscope exported")
      ->required();
  command->add_option("-o,--output", options.output, "A .png, .svg, .pdf, .json, .csv or .sstrace")
      ->type_name("FILE")
      ->required();
  command->add_option("--from", options.from, "Start here, such as 1.5ms")->type_name("TIME");
  command->add_option("--to", options.to, "End here")->type_name("TIME");
  command
      ->add_option("--width", options.width, "A picture's width (1400); a PNG has twice the pixels")
      ->type_name("N")
      ->check(CLI::Range(600, 8000));
  command->add_option("--theme", options.theme, "A picture's colours (light)")
      ->check(CLI::IsMember({"light", "dark"}));
  return command;
}

/// A bare word that is neither a file nor a lesson is most likely a mistyped command.
void rejectMistypedCommand(const std::string& word, CLI::App& app) {
  if (word.empty() || word.find_first_of("./") != std::string::npos || isPresent(word)) {
    return;
  }
  const std::vector<Lesson> all = listLessons();
  std::vector<std::string_view> known;
  for (const CLI::App* command : app.get_subcommands({})) {
    known.emplace_back(command->get_name());
  }
  std::ranges::copy(namesOf(all, &Lesson::name), std::back_inserter(known));
  if (std::ranges::find(known, word) == known.end()) {
    throw Error(Fault::BadInput, fmt::format("'{}' is not a command, a file or a lesson{}", word,
                                             suggestion(word, known)));
  }
}

int dispatch(int argc, char** argv) {
  CLI::App app("Streamscope shows what your CUDA streams really did.", "streamscope");
  app.set_version_flag("--version", fmt::format("Streamscope {}", installation::version()));
  app.require_subcommand(0, 1);
  std::string file;
  app.add_option("FILE", file,
                 "With no command: a scenario, lesson or trace to open in the window");
  RunOptions runOptions;
  const CLI::App* runCommand = addRun(app, runOptions);
  ExportOptions exportOptions;
  const CLI::App* exportCommand = addExport(app, exportOptions);
  bool json = false;
  CLI::App* lessonsCommand = app.add_subcommand("lessons", "List the lessons");
  lessonsCommand->add_flag("--json", json, "Print the list as JSON");
  const CLI::App* doctorCommand =
      app.add_subcommand("doctor", "Say what works on this machine, and how to mend the rest");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& helpOrVersion) {
    return app.exit(helpOrVersion);
  } catch (const CLI::ParseError& error) {
    rejectMistypedCommand(file, app);
    throw Error(Fault::BadInput, fmt::format("{}; see --help", error.what()));
  }
  if (!file.empty() && !app.get_subcommands().empty()) {
    throw Error(Fault::BadInput, fmt::format("the command must come before '{}'", file));
  }
  if (runCommand->parsed()) {
    return run(runOptions);
  }
  if (exportCommand->parsed()) {
    return exportTrace(exportOptions);
  }
  if (lessonsCommand->parsed()) {
    return lessons(json);
  }
  if (doctorCommand->parsed()) {
    return doctor();
  }
  rejectMistypedCommand(file, app);
  return openWindow(file);
}

}  // namespace
}  // namespace streamscope::cli

int main(int argc, char** argv) {
  using namespace streamscope;
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit then gives an error, as a full disk does.
  try {
    return cli::dispatch(argc, argv);
  } catch (const Error& error) {
    cli::tell(std::string("error: ") + error.what());
    return exitCode(error.fault());
  } catch (const std::bad_alloc&) {
    cli::tell("error: out of memory");
  } catch (const std::exception& error) {
    cli::tell(std::string("error: ") + error.what());
  }
  return exitCode(Fault::Machine);
}
