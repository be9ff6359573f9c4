#pragma once

namespace streamscope::recorder {

/// Has every signal that would end the process finish its recording first, and `_exit` and `execv`
/// too. The program cannot tell: it is shown the default wherever the recorder's handler stands,
/// and if it puts the default back, as Python does after Ctrl-C, it gets that handler again.
void finishOnFatalSignals();

/// Gives the calling thread a stack on which that can be done after its own has overflowed.
void prepareForOverflow();

/// Ends the process as the signal does by default.
void dieOf(int signal);

/// Does that if a signal has come whose handler is still waiting for the recording.
void dieOfPendingSignal();

}  // namespace streamscope::recorder
