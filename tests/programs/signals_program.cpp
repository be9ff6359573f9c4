// A program for `record` to record with no GPU: NVTX loads the recorder, as CUDA would. Its first
// argument picks what it does, with the signal whose number is the second.

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>

#include <dlfcn.h>
#include <nvtx3/nvToolsExt.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

using Action = struct sigaction;

Action previous;
std::atomic<int> handled = 0;

void lastWork() {
  nvtxRangePushA("last work");
  nvtxRangePop();
}

void handleWith(int signal, void (*handler)(int), unsigned flags = 0) {
  Action own{};
  own.sa_handler = handler;
  own.sa_flags = static_cast<int>(flags);
  ::sigaction(signal, &own, &previous);
}

void die(int signal) {
  lastWork();
  std::raise(signal);
}

void callPrevious(int signal) {
  if (previous.sa_handler != SIG_DFL && previous.sa_handler != SIG_IGN) {
    previous.sa_handler(signal);
  }
  ++handled;
}

void chain(int signal) {
  handleWith(signal, callPrevious);
  die(signal);
  std::printf("handled %d, after %s\n", handled.load(),
              previous.sa_handler == SIG_DFL ? "the default" : "another");
}

/// As Go does, it asks the kernel and not the C library.
void chainUnseen(int signal) {
  std::array<sighandler_t, 4> old{};
  ::syscall(SYS_rt_sigaction, signal, nullptr, old.data(), sizeof(std::uint64_t));
  handleWith(signal, callPrevious);
  previous.sa_handler = old.front();
  die(signal);
  std::printf("handled %d\n", handled.load());
}

/// As Python does after Ctrl-C. It finds the function late, as a library that is loaded late does.
void reset(int signal) {
  const auto set = reinterpret_cast<decltype(&std::signal)>(::dlsym(RTLD_DEFAULT, "signal"));
  set(signal, [](int /*signal*/) { ++handled; });
  std::raise(signal);
  set(signal, SIG_DFL);
  lastWork();
  ::kill(::getpid(), signal);
}

void handleOnce(int signal) {
  handleWith(
      signal, [](int again) { std::raise(again); }, SA_RESETHAND);
  die(signal);
}

void abortPastHandler(int signal) {
  handleWith(signal, [](int /*signal*/) {});
  lastWork();
  std::abort();
}

void exitFromHandler(int signal) {
  handleWith(signal, [](int /*signal*/) { ::_exit(7); });
  die(signal);
}

void becomeAnother(int /*signal*/) {
  lastWork();
  std::string name = "false";
  const std::array<char*, 2> arguments{name.data()};
  ::execvp(name.c_str(), arguments.data());
}

int descend(const volatile char* above) {
  const volatile char here = *above;
  return here == 0 ? 0 : descend(&here) + here;
}

void overflow(int /*signal*/) {
  lastWork();
  const char top = 1;
  std::printf("%d\n", descend(&top));
}

/// The signal comes from outside, most likely while the recorder holds a lock.
void beInterrupted(int signal) {
  lastWork();
  if (const pid_t parent = ::getpid(); ::fork() == 0) {
    ::usleep(20'000);
    ::kill(parent, signal);
    ::_exit(0);
  }
  for (int i = 0; i < 900'000; ++i) {
    nvtxMarkA("busy");
  }
  ::pause();
}

/// Has another process send a signal to its whole group, or to its parent alone.
template <bool ToGroup>
void countSignals(int signal) {
  handleWith(signal, [](int /*signal*/) { ++handled; });
  if (const pid_t target = ToGroup ? 0 : ::getppid(); ::fork() == 0) {
    ::kill(target, signal);
    ::_exit(0);
  }
  for (int i = 0; i < 1000 && handled == 0; ++i) {
    ::usleep(10'000);
  }
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  std::printf("handled %d\n", handled.load());
}

/// Does what `cuInit` does to a profiler.
void startCuda(int /*signal*/) {
  nvtxRangePushA("last work");
  const char* const path = std::getenv("CUDA_INJECTION64_PATH");
  if (void* const start = ::dlsym(::dlopen(path, RTLD_NOW), "InitializeInjection")) {
    reinterpret_cast<int (*)()>(start)();
  }
  nvtxRangePop();
  std::puts("survived");
}

void threads(int /*signal*/) {
  for (const char* name : {"loader", "solver", "writer"}) {
    std::thread([name] {
      ::pthread_setname_np(::pthread_self(), name);
      lastWork();
    }).join();
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(int)> modes{{"die", die},
                                                   {"chain", chain},
                                                   {"chain-unseen", chainUnseen},
                                                   {"reset", reset},
                                                   {"handle-once", handleOnce},
                                                   {"abort", abortPastHandler},
                                                   {"exit", exitFromHandler},
                                                   {"exec", becomeAnother},
                                                   {"overflow", overflow},
                                                   {"interrupted", beInterrupted},
                                                   {"count-of-group", countSignals<true>},
                                                   {"count-of-parent", countSignals<false>},
                                                   {"start-cuda", startCuda},
                                                   {"threads", threads}};
  if (argc != 3 || !modes.contains(argv[1])) {
    return 2;
  }
  nvtxMarkA("start");
  modes.at(argv[1])(std::stoi(argv[2]));
  return 0;
}
