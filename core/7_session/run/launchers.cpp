#include "core/7_session/run/launchers.h"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include <fmt/format.h>

#include "core/1_base/environment.h"
#include "core/1_base/files.h"
#include "core/1_base/text.h"

namespace streamscope {
namespace {

namespace fs = std::filesystem;

/// For Slurm's `--export`, which takes ALL, NONE or a list of names.
std::string exportingToo(std::string_view choice, const std::vector<std::string>& names) {
  if (lowerCase(choice) == "all" || lowerCase(choice).starts_with("all,")) {
    return std::string(choice);
  }
  const bool isEmpty = lowerCase(choice) == "none" || lowerCase(choice) == "nil";
  return fmt::format("{}{}", isEmpty ? "" : fmt::format("{},", choice), fmt::join(names, ","));
}

void throughSlurm(Launch& launch, const std::vector<std::string>& names) {
  for (const char* variable : {"SLURM_EXPORT_ENV", "SRUN_EXPORT_ENV", "SBATCH_EXPORT"}) {
    if (const std::string_view choice = environmentVariable(variable); !choice.empty()) {
      launch.variables.push_back(fmt::format("{}={}", variable, exportingToo(choice, names)));
    }
  }
  std::vector<std::string>& words = launch.command;
  const fs::path program = fs::path(words.front()).filename();
  if (program != "srun" && program != "sbatch") {
    return;
  }
  // The launcher's own options end at the first word that is neither one nor directly after one.
  constexpr std::string_view kOption = "--export=";
  for (std::size_t i = 1;
       i < words.size() && (words[i].starts_with('-') ||
                            (words[i - 1].starts_with('-') && !contains(words[i - 1], "=")));
       ++i) {
    if (words[i].starts_with(kOption)) {
      words[i] = std::string(kOption) + exportingToo(words[i].substr(kOption.size()), names);
    } else if (words[i - 1] == "--export") {
      words[i] = exportingToo(words[i], names);
    }
  }
  if (program == "sbatch") {
    words.insert(words.begin() + 1, "--wait");
  }
}

/// Other launchers of MPI have the same names, forward everything, and refuse `-x`.
bool isOfOpenMpi(const fs::path& program) {
  const std::string name = program.filename();
  if (!name.starts_with("mpirun") && !name.starts_with("mpiexec") && name != "orterun") {
    return false;
  }
  std::error_code error;
  fs::path found = program.has_parent_path() ? fs::canonical(program, error) : fs::path();
  for (const auto folder : std::views::split(environmentVariable("PATH"), ':')) {
    if (found.empty()) {
      found = fs::canonical(fs::path(folder.begin(), folder.end()) / program, error);
    }
  }
  return !found.empty() && !contains(found.filename().native(), "hydra") &&
         isPresent(found.parent_path() / "ompi_info");
}

void throughOpenMpi(Launch& launch, const std::vector<std::string>& names) {
  constexpr const char* kList = "OMPI_MCA_mca_base_env_list";  // It cannot be used with `-x`.
  if (const std::string_view list = environmentVariable(kList); !list.empty()) {
    launch.variables.push_back(fmt::format("{}={};{}", kList, list, fmt::join(names, ";")));
  } else if (isOfOpenMpi(launch.command.front()) &&
             std::ranges::count(launch.command, "mca_base_env_list") == 0) {
    for (const std::string& name : names) {
      launch.command.insert(launch.command.begin() + 1, {"-x", name});
    }
  }
}

}  // namespace

Launch throughLaunchers(Launch launch) {
  std::vector<std::string> names(launch.variables.size());
  std::ranges::transform(launch.variables, names.begin(), [](const std::string& variable) {
    return variable.substr(0, variable.find('='));
  });
  throughSlurm(launch, names);
  throughOpenMpi(launch, names);
  return launch;
}

}  // namespace streamscope
