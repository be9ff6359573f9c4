#pragma once

namespace streamscope::recorder {

/// Has the signals that would end the process finish its recording first. Those that the program
/// handles or ignores are left alone, and it remains free to take over the others.
void finishOnFatalSignals();

/// Ends the process as the signal does by default.
void dieOf(int signal);

}  // namespace streamscope::recorder
