#pragma once

#include <string>
#include <vector>

namespace streamscope {

/// A program, and what is added to its environment, as NAME=VALUE.
struct Launch {
  std::vector<std::string> command;
  std::vector<std::string> variables;
};

/// Makes Slurm and Open MPI pass the variables on to other machines, and makes sbatch wait for its
/// job. They forward nothing else that they would not have forwarded anyway.
Launch throughLaunchers(Launch launch);

}  // namespace streamscope
