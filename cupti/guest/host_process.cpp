#include "cupti/guest/host_process.h"

#include <array>
#include <climits>
#include <csignal>
#include <thread>

#include <pthread.h>
#include <unistd.h>

#include "core/1_base/environment.h"
#include "core/3_trace/records/rank_variables.h"

namespace streamscope::recorder {

spool::Batch describeProcess() {
  std::array<char, HOST_NAME_MAX + 1> host{};
  ::gethostname(host.data(), HOST_NAME_MAX);
  const auto [rank, worldSize] = placeInJob(environmentVariable);
  return {.facts = {.pid = static_cast<std::uint32_t>(::getpid()),
                    .startedAt = spool::now(),
                    .rank = rank,
                    .worldSize = worldSize},
          .processName = program_invocation_short_name,
          .host = host.data()};
}

clockid_t startOwnThread(const std::function<void()>& work) {
  sigset_t all{};
  sigset_t before{};
  sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread thread(work);
  ::pthread_setname_np(thread.native_handle(), "streamscope");
  clockid_t clock{};
  ::pthread_getcpuclockid(thread.native_handle(), &clock);
  thread.detach();
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return clock;
}

}  // namespace streamscope::recorder
