#include "app/cli/commands.h"
#include "app/cli/scenario_input.h"
#include "app/cli/terminal.h"
#include "core/1_base/text.h"
#include "core/4_scenario/check/check.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/expand/expand.h"
#include "core/7_session/report/json_report.h"
#include "core/7_session/report/text_report.h"

namespace streamscope::cli {

int check(const ScenarioOptions& options) {
  const ScenarioInput input = readScenario(options.scenario, options.choices);
  const ProgressLine progress("checking");
  const Scenario scenario = parseScenario(input.source.text, input.source.name);
  const Program program = expand(scenario, options.choices);
  tellIfMachineIsIgnored(input.source, options.profile);
  const Profile profile =
      profileFor(program, {.profile = options.profile, .folder = input.file.parent_path()});
  const std::vector<Problem> problems = findProblems(scenario, program, profile);
  if (options.json) {
    print(jsonProblems(problems));
  } else {
    for (const std::string& line : problemLines(problems)) {
      print(printable(line) + "\n");
    }
    print(problems.empty() ? "no problems\n" : counted(problems.size(), "problem") + "\n");
  }
  return problems.empty() ? 0 : 1;
}

}  // namespace streamscope::cli
