// streamscope: the command line. It needs neither Qt nor CUDA.

#include <csignal>

#include <CLI/CLI.hpp>

#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/cli/usage.h"
#include "core/1_base/files.h"
#include "core/1_base/installation.h"
#include "core/1_base/scratch.h"
#include "core/1_base/text.h"
#include "core/4_scenario/document/json_schema.h"
#include "core/6_experiment/export/export.h"
#include "core/6_experiment/export/picture_style.h"
#include "core/6_experiment/lessons/lessons.h"
#include "core/7_session/remote/serve.h"
#include "core/7_session/remote/ssh.h"

namespace streamscope::cli {
namespace {

void addChoices(CLI::App& command, Choices& choices) {
  command.add_option("--variant", choices.variant, "The variant; by default, the first")
      ->type_name("NAME");
  command.add_option("--set", choices.overrides, "Give a parameter another value")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void addScenarioOptions(CLI::App& command, ScenarioOptions& options) {
  command.add_option("SCENARIO", options.scenario, "A scenario file, or a lesson's name")
      ->required();
  addChoices(command, options.choices);
  command
      .add_option("--profile", options.profile, "The GPU to simulate: see 'streamscope profiles'")
      ->type_name("NAME|FILE");
  command.add_flag("--json", options.json, "Print the result as JSON");
}

CLI::Option* addOutput(CLI::App& command, OutputOptions& options, const std::string& type,
                       const std::string& help) {
  CLI::Option* const output =
      command.add_option("-o,--output", options.output, help)->type_name(type);
  command.add_flag("--overwrite", options.overwrite,
                   "Let -o replace the input, a scenario, a source file or another tool's trace");
  return output;
}

void addRemote(CLI::App& command, std::string& host) {
  command.add_option("--remote", host, "Use another machine's GPU, over ssh")
      ->type_name("HOST")
      ->each(checkHost);
}

void addRunOptions(CLI::App& command, RunOptions& options) {
  addScenarioOptions(command, options);
  command.add_option("--backend", options.backend, "With no GPU, auto simulates and gpu fails")
      ->check(CLI::IsMember({"auto", "gpu", "sim"}));
  command.add_option("--runs", options.runs, "On a GPU, run N times and take the median run")
      ->type_name("N")
      ->check(CLI::Range(1U, kMostRuns));
  command.add_option("--timeout", options.timeout, "Stop a run on a GPU that takes longer (30s)")
      ->type_name("TIME");
  addRemote(command, options.remote);
}

void addRange(CLI::App& command, RangeOptions& options) {
  command.add_option("--from", options.from, "Start here, such as 1.5ms")->type_name("TIME");
  command.add_option("--to", options.to, "End here")->type_name("TIME");
  command
      .add_option("--range", options.range,
                  "Take a typical range of this name, or a typical 'iteration'")
      ->type_name("NAME")
      ->excludes("--from", "--to");
}

void addDrawing(CLI::App& command, DrawingOptions& options) {
  command.add_flag("--slide", options.slide,
                   "Draw a slide: 1280x720, with large text and no clutter");
  command.add_option("--size", options.size, "A picture's size in pixels, such as 1920x1080")
      ->type_name("WxH")
      ->each(parsePictureSize);
  command.add_option("--text-size", options.textSize, "In pixels (12, or 22 on a slide)")
      ->type_name("N")
      ->check(CLI::Range(PictureStyle::kLeastText, PictureStyle::kMostText));
  command.add_option("--theme", options.theme, "A picture's colours (light)")
      ->check(CLI::IsMember({"light", "dark"}));
}

void addTimelineDrawing(CLI::App& command, DrawingOptions& options) {
  addDrawing(command, options);
  command
      .add_option("--width", options.width, "A picture's width (1400); a PNG has twice the pixels")
      ->type_name("N")
      ->check(CLI::Range(600, 8000))
      ->excludes("--size", "--slide");
  command.add_flag("--waits", options.waits, "Draw the waits, with arrows from their blockers");
  command.add_flag("--critical-path", options.criticalPath, "Highlight the critical path");
}

CLI::App* addRun(CLI::App& app, RunOptions& options) {
  CLI::App* command =
      app.add_subcommand("run", "Run or simulate a scenario, and show its timeline");
  addRunOptions(*command, options);
  addOutput(*command, options, "FILE.sstrace", "Save the trace");
  command->add_flag("--force", options.force, "Go to the GPU even if the scenario would deadlock");
  command->add_flag("--ops", options.ops, "List every operation too");
  return command;
}

CLI::App* addSweep(CLI::App& app, SweepOptions& options) {
  CLI::App* command =
      app.add_subcommand("sweep", "Run a scenario with several values of its parameters");
  addRunOptions(*command, options);
  command->add_option("--vary", options.axes, "A parameter and its values; give several for a grid")
      ->type_name("KEY=A,B,C")
      ->required()
      ->allow_extra_args(false);
  addOutput(*command, options, "FILE", "A .csv, or a plot as .png, .svg or .pdf");
  command
      ->add_option("--plot", options.figure,
                   "What to plot: wall_ns, or TIMER.elapsed_ns, .gb_per_s or .ns_per_item")
      ->type_name("FIGURE");
  addDrawing(*command, options.drawing);
  return command;
}

CLI::App* addCheck(CLI::App& app, CheckOptions& options) {
  CLI::App* command = app.add_subcommand(
      "check",
      "Find a scenario's races and deadlocks with no GPU, or with -- PROGRAM a program's races");
  addScenarioOptions(*command, options);
  command->get_option("SCENARIO")->required(false);
  addOutput(*command, options, "FILE.sstrace", "For a program: save a trace that marks its races");
  command->add_option("--report", options.report, "For a program: save the report as JSON")
      ->type_name("FILE.json");
  command->add_flag("--every-launch", options.everyLaunch,
                    "For a program: instrument even the launches that repeat");
  return command;
}

/// Takes what follows "--" off the arguments of `check`, unless that is only a scenario.
std::vector<std::string> takeProgramToCheck(int& argc, char** argv) {
  const std::vector<std::string> words(argv, argv + argc);
  const auto mark = std::ranges::find(words, "--");
  if (argc < 2 || words[1] != "check" || mark == words.end()) {
    return {};
  }
  std::vector<std::string> command(mark + 1, words.end());
  if (command.size() == 1 &&
      (formatNamedBy(command.front()) == ExportFormat::Yaml ||
       std::ranges::count(listLessons(), command.front(), &Lesson::name) > 0)) {
    return {};
  }
  argc = static_cast<int>(mark - words.begin());
  return command;
}

int checkEither(const CLI::App& command, const CheckOptions& options) {
  const bool isOfProgram = !options.command.empty();
  const std::vector<std::string> ofProgram{"--output", "--overwrite", "--report", "--every-launch"};
  for (const CLI::Option* given : command.parse_order()) {
    if (const std::string name = given->get_name();
        (std::ranges::count(ofProgram, name) > 0) != isOfProgram) {
      throw Error(Fault::BadInput, "{} is only for the check of a {}; see --help", name,
                  isOfProgram ? "scenario" : "program, which comes after --");
    }
  }
  if (!isOfProgram && command.get_option("SCENARIO")->empty()) {
    throw Error(Fault::BadInput, "SCENARIO is required, or -- and a program; see --help");
  }
  return isOfProgram ? checkProgram(options) : check(options);
}

CLI::App* addRecord(CLI::App& app, RecordOptions& options) {
  CLI::App* command = app.add_subcommand("record", "Run a CUDA program, and save a trace of it");
  command
      ->add_option("PROGRAM", options.command,
                   "The program or .cu file, and its arguments, best after --")
      ->required();
  addOutput(*command, options, "FILE.sstrace", "The trace; by default, after the program");
  command->add_option("--delay", options.delay, "Start recording after this long, such as 10s")
      ->type_name("TIME");
  command->add_option("--duration", options.duration, "Record for this long; the program continues")
      ->type_name("TIME");
  command->add_flag("--gpu-only", options.gpuOnly,
                    "Record no calls or ranges: it costs less, and explains less");
  command->add_option("--cwd", options.folder, "Run the program in this folder")
      ->type_name("FOLDER");
  addRemote(*command, options.remote);
  command->add_option("--stacks", options.stacks, "Which call stacks to take (auto)")
      ->check(CLI::IsMember({"auto", "all", "none"}));
  command
      ->add_flag("--on-demand", options.onDemand,
                 "Record only when 'capture' or cudaProfilerStart asks")
      ->excludes("--delay", "--duration", "--gpu-only", "--remote");
  command->add_flag("--served", options.served)->group("");
  return command->positionals_at_end();
}

CLI::App* addCapture(CLI::App& app, CaptureOptions& options) {
  CLI::App* command = app.add_subcommand(
      "capture", "Take a trace from a program that was started with --on-demand");
  command->add_option("PID", options.target, "A process of the program, or its recording's folder")
      ->required();
  command->add_option("--duration", options.duration, "Record for this long, such as 2s")
      ->type_name("TIME")
      ->required();
  addOutput(*command, options, "FILE.sstrace", "The trace; by default, as 'record' would name it");
  return command;
}

CLI::App* addExplain(CLI::App& app, ExplainOptions& options) {
  CLI::App* command = app.add_subcommand(
      "explain", "Say why a trace's work waited, what that cost, and how to fix it");
  command
      ->add_option("TRACE", options.traces,
                   "A trace, or - for standard input; several, or a folder, are taken as one job")
      ->required();
  command->add_flag("--json", options.json, "Print the result as JSON");
  command->add_flag("--ops", options.ops, "List every operation with its cause too");
  command->add_flag("--kernels", options.kernels, "Add up the operations of each name too");
  addRange(*command, options);
  command->add_option("--fail-on", options.failOn, "Exit with 1 if any of these is found")
      ->type_name("FINDING,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  command->add_option("--profile", options.profile, "The GPU on which to simulate fixes")
      ->type_name("NAME|FILE");
  return command;
}

CLI::App* addCompare(CLI::App& app, CompareOptions& options) {
  CLI::App* command = app.add_subcommand("compare", "Say what changed from one trace to another");
  command->add_option("BEFORE", options.before, "A trace, or the folder of a job")->required();
  command->add_option("AFTER", options.after, "Another")->required();
  command->add_flag("--json", options.json, "Print the result as JSON");
  command
      ->add_option("--fail-if-slower", options.failIfSlower,
                   "Exit with 1 if an iteration, or else the wall time, grew by more than this")
      ->type_name("PERCENT")
      ->check([](const std::string& text) { return text.empty() ? "give a percentage" : ""; });
  addOutput(*command, options, "FILE", "Draw both on one scale, as .png, .svg, .pdf or .html");
  addTimelineDrawing(*command, options.drawing);
  return command;
}

CLI::App* addLessons(CLI::App& app, LessonsOptions& options) {
  CLI::App* command = app.add_subcommand(
      "lessons", "List the lessons and exercises, check your own, or write them as web pages");
  command->add_option("FOLDER", options.folder, "Your own course, to list and to check");
  command->add_flag("--json", options.json, "Print the list as JSON");
  addOutput(*command, options, "FOLDER", "Write the course as web pages, starting at index.html");
  return command;
}

CLI::App* addExport(CLI::App& app, ExportOptions& options) {
  CLI::App* command = app.add_subcommand(
      "export",
      "Turn a trace into a picture, a web page, data or a scenario, or a scenario into CUDA");
  command
      ->add_option(
          "INPUT", options.traces,
          "Traces, or a folder of them; for a .cu or a handout, a scenario or a lesson's name")
      ->required();
  addOutput(*command, options, "FILE",
            "A .png, .svg, .pdf, .gif, .html, .json, .json.gz, .csv, .sqlite, "
            ".sstrace, .yaml or .cu")
      ->required();
  addChoices(*command, options.choices);
  addRange(*command, options);
  addTimelineDrawing(*command, options.drawing);
  command->add_flag("--handout", options.handout, "Write a lesson's questions as a .pdf, for paper")
      ->excludes("--variant", "--set", "--from", "--to", "--range", "--slide", "--size",
                 "--text-size", "--theme", "--width", "--waits", "--critical-path");
  command->add_flag("--answers", options.answers, "Add the answers and timelines to the handout")
      ->needs("--handout");
  return command;
}

CLI::App* addGrade(CLI::App& app, GradeOptions& options) {
  CLI::App* command = app.add_subcommand("grade", "Mark students' answers to an exercise");
  command->add_option("EXERCISE", options.exercise, "A scenario with a goal, or an exercise's name")
      ->required();
  command->add_option("SUBMISSION", options.submissions, "Scenarios, or folders of them")
      ->required();
  addOutput(*command, options, "FILE.csv", "Save the table");
  command->add_flag("--json", options.json, "Print the table as JSON");
  return command;
}

Usage::Option usageOf(const CLI::Option& option) {
  Usage::Option usage{.help = option.get_description(), .required = option.get_required()};
  for (const std::string& name : option.get_snames()) {
    usage.names.push_back("-" + name);
  }
  for (const std::string& name : option.get_lnames()) {
    usage.names.push_back("--" + name);
  }
  const std::string type = option.get_type_name();  // "TEXT:{a,b}", or "N:UINT in [1 - 9]".
  usage.value = usage.names.empty() ? option.get_name() : type.substr(0, type.find(':'));
  if (const std::size_t brace = type.find('{'); brace != std::string::npos) {
    usage.choices = CLI::detail::split(type.substr(brace + 1, type.find('}') - brace - 1), ',');
  }
  return usage;
}

Usage usageOf(const CLI::App& app) {
  Usage usage;
  for (const CLI::App* command : app.get_subcommands({})) {
    usage.commands.push_back({command->get_name(), command->get_description()});
    for (const CLI::Option* option : command->get_options()) {
      if (option != command->get_help_ptr() && !option->get_group().empty()) {
        usage.commands.back().options.push_back(usageOf(*option));
      }
    }
  }
  return usage;
}

/// What ssh, the build and the shells' completion ask of this program. None if `words` are not
/// that.
std::optional<int> serveAnotherProgram(std::span<const std::string> words, const CLI::App& app) {
  const std::string first = words.empty() ? "" : words.front();
  if (first == "--serve") {
    return serve();
  }
  if (first == "--manual-page") {
    print(manualPage(usageOf(app)));
  } else if (first == "--json-schema") {
    print(scenarioJsonSchema());
  } else if (first == "--complete") {
    print(completions(usageOf(app), words.subspan(1)));
  } else {
    return std::nullopt;
  }
  return 0;
}

/// A bare word that is neither a file nor a lesson is most likely a mistyped command.
void rejectMistypedCommand(const std::string& word, CLI::App& app) {
  if (word.empty() || word.find_first_of("./") != std::string::npos || isPresent(word)) {
    return;
  }
  const std::vector<Lesson> all = listLessonsAndExercises();
  std::vector<std::string_view> known;
  for (const CLI::App* command : app.get_subcommands({})) {
    known.emplace_back(command->get_name());
  }
  std::ranges::copy(namesOf(all, &Lesson::name), std::back_inserter(known));
  if (std::ranges::find(known, word) == known.end()) {
    throw Error(Fault::BadInput, "'{}' is not a command, a file or a lesson{}", word,
                suggestion(word, known));
  }
}

int dispatch(int argc, char** argv) {
  CLI::App app("Streamscope shows what your CUDA streams really did.", "streamscope");
  app.set_version_flag("--version", installation::producer());
  app.require_subcommand(0, 1);
  std::vector<std::string> files;
  app.add_option("FILE", files,
                 "With no command: a scenario, a lesson, a .cu file, a folder or traces to open in "
                 "the window");
  const auto firstFile = [&] { return files.empty() ? "" : files.front(); };
  std::function<int()> chosen;
  const auto when = [&](CLI::App* command, const std::function<int()>& action) {
    return command->callback([&chosen, action] { chosen = action; });
  };
  RunOptions runOptions;
  when(addRun(app, runOptions), [&] { return run(runOptions); });
  CheckOptions checkOptions{};
  checkOptions.command = takeProgramToCheck(argc, argv);
  CLI::App* const checking = addCheck(app, checkOptions);
  when(checking, [&] { return checkEither(*checking, checkOptions); });
  SweepOptions sweepOptions;
  when(addSweep(app, sweepOptions), [&] { return sweep(sweepOptions); });
  RecordOptions recordOptions;
  CLI::App* const recording = addRecord(app, recordOptions);
  when(recording, [&] {
    // As they were given, since CLI11 takes an argument such as "[1,2]" for a list.
    const auto count =
        std::ranges::count(recording->parse_order(), recording->get_option("PROGRAM"));
    recordOptions.command.assign(argv + argc - count, argv + argc);
    return recordOptions.remote.empty() ? record(recordOptions) : recordRemotely(recordOptions);
  });
  CaptureOptions captureOptions;
  when(addCapture(app, captureOptions), [&] { return capture(captureOptions); });

  ExplainOptions explainOptions;
  when(addExplain(app, explainOptions), [&] { return explain(explainOptions); });
  CompareOptions compareOptions;
  when(addCompare(app, compareOptions), [&] { return compare(compareOptions); });
  ExportOptions exportOptions;
  when(addExport(app, exportOptions), [&] { return exportTrace(exportOptions); });
  GradeOptions gradeOptions;
  when(addGrade(app, gradeOptions), [&] { return grade(gradeOptions); });
  OutputOptions output;
  std::string host;
  CLI::App* const calibration =
      when(app.add_subcommand("calibrate", "Measure a GPU for the simulator"),
           [&] { return calibrate(output, host); });
  addOutput(*calibration, output, "FILE.yaml", "The profile to write")->required();
  addRemote(*calibration, host);
  std::string bundle;
  CLI::App* const deployment =
      when(app.add_subcommand("deploy", "Copy Streamscope to another machine, for --remote"),
           [&] { return deploy(host, bundle); });
  deployment->add_option("HOST", host, "The machine, as ssh takes it")->required()->each(checkHost);
  deployment
      ->add_option("--bundle", bundle, "The archive to copy; by default, this Streamscope's own")
      ->type_name("FILE");
  bool json = false;
  when(app.add_subcommand("profiles", "List the GPUs that can be simulated"), [&] {
    return profiles(json);
  })->add_flag("--json", json, "Print the list as JSON");
  LessonsOptions course;
  when(addLessons(app, course), [&] { return lessons(course); });
  addRemote(
      *when(app.add_subcommand("doctor", "Say what works on this machine, and how to fix the rest"),
            [&] { return doctor(host); }),
      host);

  if (const std::optional<int> code =
          serveAnotherProgram(std::vector<std::string>(argv + 1, argv + argc), app)) {
    return *code;
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& helpOrVersion) {
    return app.exit(helpOrVersion);
  } catch (const CLI::ParseError& error) {
    rejectMistypedCommand(firstFile(), app);
    throw Error(Fault::BadInput, "{}; see --help", error.what());
  }
  if (!files.empty() && !app.get_subcommands().empty()) {
    throw Error(Fault::BadInput, "the command must come before '{}'", firstFile());
  }
  if (chosen) {
    const CLI::Option* remote = app.get_subcommands().front()->get_option_no_throw("--remote");
    return remote == nullptr || remote->empty() ? chosen()
                                                : offeringBundle(remote->as<std::string>(), chosen);
  }
  rejectMistypedCommand(firstFile(), app);
  return openWindow(files);
}

}  // namespace
}  // namespace streamscope::cli

int main(int argc, char** argv) {
  using namespace streamscope;
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit then gives an error, as a full disk does.
  removeScratchOnSignals();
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
