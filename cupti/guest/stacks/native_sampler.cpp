#include "cupti/guest/stacks/native_sampler.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include <fcntl.h>
#include <pthread.h>
#include <sys/utsname.h>
#include <ucontext.h>

#include "core/1_base/descriptor.h"

namespace streamscope::recorder {
namespace {

/// Programs ignore it by default, and those that use it must expect it at any time.
constexpr int kTimerSignal = SIGURG;

#ifdef __x86_64__
constexpr const char* kFirstSafeKernel = "5.10";

spool::RawStacks::Registers registersIn(const mcontext_t& context) {
  const auto value = [&](int number) { return static_cast<std::uint64_t>(context.gregs[number]); };
  return {value(REG_RIP), value(REG_RSP), value(REG_RBP)};
}
#else
constexpr const char* kFirstSafeKernel = "5.16";

spool::RawStacks::Registers registersIn(const mcontext_t& context) {
  return {context.pc, context.sp, context.regs[29], context.regs[30]};
}
#endif

/// Earlier kernels fire CPU timers from an interrupt, which can hit a thread as it goes to sleep.
bool areCpuTimersSafe() {
  utsname system{};
  return ::uname(&system) == 0 && ::strverscmp(system.release, kFirstSafeKernel) >= 0;
}

/// The signal would stay pending, and end the thread's next `ppoll` or `sigwait`.
bool blocksTimerSignal() {
  sigset_t blocked{};
  ::pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  return sigismember(&blocked, kTimerSignal) == 1;
}

/// Returns false if the program uses the signal itself.
bool claimTimerSignal() {
  struct sigaction action {};
  ::sigaction(kTimerSignal, nullptr, &action);
  if (action.sa_handler == SIG_DFL) {
    action.sa_sigaction = NativeSampler::onTimer;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    ::sigaction(kTimerSignal, &action, nullptr);
  }
  return action.sa_sigaction == NativeSampler::onTimer;
}

/// Removes the last number from "… 0x7ffd1c 0x7f34aa".
std::uint64_t takeLastHex(std::string_view& line) {
  const std::size_t start = line.rfind(" 0x");
  std::uint64_t number = 0;
  if (start != std::string_view::npos) {
    std::from_chars(line.begin() + start + 3, line.end(), number, 16);
    line = line.substr(0, start);
  }
  return number;
}

}  // namespace

NativeSampler::NativeSampler() : thread_(static_cast<std::uint32_t>(::gettid())) {
  pthread_attr_t attributes{};
  if (::pthread_getattr_np(::pthread_self(), &attributes) == 0) {
    void* start = nullptr;
    std::size_t size = 0;
    ::pthread_attr_getstack(&attributes, &start, &size);
    ::pthread_attr_destroy(&attributes);
    stackStart_ = reinterpret_cast<Address>(start);
    stackEnd_ = stackStart_ + size;
  }
  ::pthread_getcpuclockid(::pthread_self(), &cpuClock_);

  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = kTimerSignal;
  event.sigev_value.sival_ptr = this;
  event._sigev_un._tid = ::gettid();
  if (timer_t timer{}; areCpuTimersSafe() && !blocksTimerSignal() &&
                       ::timer_create(cpuClock_, &event, &timer) == 0) {
    timer_ = timer;
  }
}

NativeSampler::~NativeSampler() {
  if (timer_) {
    ::timer_delete(*timer_);
  }
}

std::size_t NativeSampler::wordsAbove(Address stackPointer) const {
  const bool isOnOwnStack = stackStart_ <= stackPointer && stackPointer < stackEnd_;
  return isOnOwnStack ? std::min((stackEnd_ - stackPointer) / sizeof(Address), words_.size()) : 0;
}

void NativeSampler::onTimer(int /*signal*/, siginfo_t* info, void* context) {
  auto* const self = static_cast<NativeSampler*>(info->si_value.sival_ptr);
  if (info->si_code != SI_TIMER || self->isFilled_.load(std::memory_order_acquire)) {
    return;
  }
  const Registers registers = registersIn(static_cast<ucontext_t*>(context)->uc_mcontext);
  const Nanos now = spool::now();
  self->copy_ = {{now, now},
                 registers,
                 self->thread_,
                 static_cast<std::uint32_t>(self->wordsAbove(registers.stack))};
  // A sanitizer in the program would take `memcpy` of a whole stack for an overflow.
  const int error = errno;
  self->isFilled_.store(
      guardedRead(registers.stack, self->words_.data(), self->copy_.wordCount * sizeof(Address)),
      std::memory_order_release);
  errno = error;
}

void NativeSampler::runTimer(bool on) {
  constexpr timespec kCpuPeriod{0, 3 * kMillisecond};
  if (timer_ && std::exchange(isTimerRunning_, on) != on) {
    const itimerspec setting = on ? itimerspec{kCpuPeriod, kCpuPeriod} : itimerspec{};
    ::timer_settime(*timer_, 0, &setting, nullptr);
  }
}

std::optional<NativeSampler::Registers> NativeSampler::registersIfBlocked() const {
  const std::string path = "/proc/self/task/" + std::to_string(thread_) + "/syscall";
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 256> bytes{};
  const ssize_t count = ::read(file.get(), bytes.data(), bytes.size());
  std::string_view line(bytes.data(), std::max<ssize_t>(count, 0));
  const Registers registers{takeLastHex(line), takeLastHex(line)};
  return registers.stack == 0 ? std::nullopt : std::optional(registers);
}

void NativeSampler::sample(TimeRange period, StackLog& log) {
  runTimer(timer_ && claimTimerSignal());
  if (isFilled_.load(std::memory_order_acquire)) {
    copy_.time = {copy_.time.start - period.duration() / 2, copy_.time.end + period.duration() / 2};
    log.addCopy(copy_, std::span(words_).first(copy_.wordCount));
    isFilled_.store(false, std::memory_order_release);
  }

  timespec used{};
  ::clock_gettime(cpuClock_, &used);
  const Nanos cpuTime = used.tv_sec * kSecond + used.tv_nsec;
  if (blockedAt_ == cpuTime && log.extendCopy(thread_, period.end)) {
    return;
  }
  blockedAt_.reset();
  if (const std::optional<Registers> registers = registersIfBlocked()) {
    std::vector<std::uint64_t> words(wordsAbove(registers->stack));
    if (guardedRead(registers->stack, words.data(), words.size() * sizeof(Address))) {
      log.addCopy({period, *registers, thread_}, words);
      blockedAt_ = cpuTime;
    }
  }
}

void NativeSampler::pause() {
  runTimer(false);
  blockedAt_.reset();
  isFilled_ = false;
}

}  // namespace streamscope::recorder
