#include <fmt/format.h>

#include "app/cli/usage.h"
#include "core/1_base/installation.h"

namespace streamscope::cli {
namespace {

constexpr std::string_view kOpening = R"(.SH NAME
streamscope \- show what CUDA streams did, and why each operation waited
.SH SYNOPSIS
.B streamscope
.RI [ FILE ]
.br
.B streamscope
.I COMMAND
.RI [ ARGUMENT ]...
.SH DESCRIPTION
Streamscope runs a scenario of kernels, copies, events and callbacks on a GPU, or simulates it, or
records a CUDA program. It draws a lane for each stream, and says what each operation waited for.
.PP
With no command it opens its window, on
.I FILE
if one is given: a scenario, a trace, a lesson's name or a folder of lessons.
.SH COMMANDS
)";

constexpr std::string_view kClosing = R"(.SH EXIT STATUS
.TP
0
Fine.
.TP
1
A problem, a failed expectation, or a gate that was asked about.
.TP
2
Bad input or usage.
.TP
3
The machine could not do it.
.PP
.B record
ends as its program did.
.SH ENVIRONMENT
.TP
.B CUDA_VISIBLE_DEVICES
The GPUs. A scenario's GPU 0 is the first visible one.
.TP
.B NO_COLOR
Turns colour off.
.TP
.B STREAMSCOPE_BUNDLE
The bundle to copy to a remote machine.
.TP
.B STREAMSCOPE_WORKER
A program to start in place of streamscope\-worker.
.SH EXAMPLES
.nf
streamscope run chunked\-pipeline \-o run.sstrace
streamscope explain run.sstrace
streamscope record \-\-remote gpu\-box \-\- python train.py
.fi
.SH SEE ALSO
.BR ssh (1),
and the manual in
.IR share/doc/streamscope .
)";

std::string roff(std::string_view text) {
  std::string escaped = "\\&";  // Or a line that starts with a point would be a request.
  for (const char c : text) {
    escaped += c == '-' ? "\\-" : std::string(1, c);
  }
  return escaped;
}

std::string spelling(const Usage::Option& option) {
  const std::string value =
      option.choices.empty() ? option.value : fmt::format("{}", fmt::join(option.choices, "|"));
  return fmt::format(R"(\fB{}\fR{}\fI{}\fR)",
                     roff(fmt::format("{}", fmt::join(option.names, ", "))),
                     option.names.empty() ? "" : " ", roff(value));
}

}  // namespace

std::string manualPage(const Usage& usage) {
  std::string page =
      fmt::format(".TH STREAMSCOPE 1 \"\" \"{}\"\n{}", installation::producer(), kOpening);
  for (const Usage::Command& command : usage.commands) {
    page += fmt::format(".SS {}\n{}.\n", command.name, roff(command.help));
    for (const Usage::Option& option : command.options) {
      page += fmt::format(".TP\n{}\n{}.{}\n", spelling(option), roff(option.help),
                          option.required && !option.names.empty() ? " Required." : "");
    }
  }
  return page + std::string(kClosing);
}

}  // namespace streamscope::cli
