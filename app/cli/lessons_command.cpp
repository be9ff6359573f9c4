#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/1_base/error.h"
#include "core/1_base/text.h"
#include "core/7_session/report/json_report.h"

namespace streamscope::cli {

int lessons(bool json, const std::string& folder) {
  const auto [all, complaints] = folder.empty() ? Course{listLessons()} : readCourse(folder);
  for (const std::string& complaint : complaints) {
    tell("error: " + complaint);
  }
  const int status = complaints.empty() ? 0 : exitCode(Fault::BadInput);
  if (json) {
    print(jsonLessons(all));
    return status;
  }
  for (const Lesson& lesson : all) {
    print(fmt::format("{:<20} {}\n{:<20} variants: {}\n", printable(lesson.name),
                      printable(lesson.title), "",
                      printable(fmt::to_string(fmt::join(lesson.variants, ", ")))));
  }
  tell("");
  tell(fmt::format("Run one with: streamscope run {} [--variant VARIANT]",
                   folder.empty() ? "NAME" : "FILE"));
  return status;
}

}  // namespace streamscope::cli
