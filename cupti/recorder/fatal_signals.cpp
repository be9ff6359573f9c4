#include "cupti/recorder/fatal_signals.h"

#include <csignal>

#include "cupti/recorder/recording.h"

namespace streamscope::recorder {
namespace {

void onFatalSignal(int signal) {
  if (Recording* recording = Recording::existing()) {
    recording->finishFromSignal();
  }
  dieOf(signal);
}

}  // namespace

void finishOnFatalSignals() {
  for (const int signal :
       {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
    struct sigaction action {};
    if (::sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) {
      action.sa_handler = onFatalSignal;
      action.sa_flags = SA_ONSTACK;
      ::sigaction(signal, &action, nullptr);
    }
  }
}

void dieOf(int signal) {
  std::signal(signal, SIG_DFL);
  sigset_t only{};
  sigemptyset(&only);
  sigaddset(&only, signal);
  ::pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(signal);
}

}  // namespace streamscope::recorder
