#include "app/cli/commands.h"
#include "app/cli/interruption.h"
#include "app/cli/output_guard.h"
#include "app/cli/recording_output.h"
#include "app/cli/terminal.h"
#include "core/1_base/error.h"
#include "core/7_session/run/on_demand.h"

namespace streamscope::cli {

int capture(const CaptureOptions& options) {
  const Nanos duration = parseTime("--duration", options.duration);
  if (duration == 0) {
    throw Error(Fault::BadInput, "--duration must be greater than 0");
  }
  const CaptureRequest request(options.target);
  const auto output = [&] {
    return options.output.empty() ? unusedName(request.defaultOutput()).native() : options.output;
  };
  checkTraceName(output());
  checkOutput({output(), options.overwrite});

  const Interruption interruption;
  const ProgressLine line("capturing");
  const std::filesystem::path spools = request.run(duration, interruption.stop());
  return saveSpools(spools, output()) ? 0 : exitCode(Fault::Machine);
}

}  // namespace streamscope::cli
