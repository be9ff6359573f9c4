#include "core/7_session/run/on_demand.h"

#include <algorithm>
#include <charconv>
#include <ranges>
#include <thread>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include "core/1_base/error.h"
#include "core/1_base/files.h"
#include "core/1_base/process/descendants.h"
#include "core/3_trace/records/spool.h"
#include "core/4_ingest/importers/spool_folder.h"

namespace streamscope {
namespace {

namespace fs = std::filesystem;

constexpr Bytes kLongestNote = 4096;

/// Empty if another process holds the lock and `how` says not to wait.
Descriptor lockOf(const fs::path& folder, int how) {
  Descriptor file(::open((folder / spool::kOnDemandFile).c_str(), O_RDWR | O_CLOEXEC));
  return file && ::flock(file.get(), how) != 0 && errno == EWOULDBLOCK ? Descriptor()
                                                                       : std::move(file);
}

bool isOnDemand(const fs::path& folder) {
  return !folder.empty() && isPresent(folder / spool::kOnDemandFile);
}

std::optional<unsigned> wholeNumberIn(std::string_view text) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

/// From the environment of the process, or else of a child, as `record` itself does not have it.
fs::path folderOfProcess(pid_t pid) {
  constexpr Bytes kLargestEnvironment = Bytes{16} << 20;
  if (!isPresent(fmt::format("/proc/{}", pid))) {
    throw Error(Fault::BadInput, "there is no process {} on this machine", pid);
  }
  const std::string key = fmt::format("{}{}=", '\0', spool::kFolderVariable);
  std::vector<pid_t> processes = childrenOf(pid);
  processes.insert(processes.begin(), pid);
  for (const pid_t each : processes) {
    const std::string variables =
        '\0' + readFile(fmt::format("/proc/{}/environ", each), kLargestEnvironment);
    if (const std::size_t at = variables.find(key); at != std::string::npos) {
      return &variables[at + key.size()];
    }
  }
  return {};
}

fs::path onlyRecordingIn(const fs::path& folder) {
  std::vector<fs::path> recordings;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (isOnDemand(entry) && !isPresent(entry.path() / spool::kStopFile)) {
      recordings.push_back(entry);
    }
  }
  if (recordings.size() > 1) {
    throw Error(Fault::BadInput, "{} holds several recordings; name one, such as {}",
                folder.native(), std::ranges::min(recordings).native());
  }
  return recordings.empty() ? fs::path() : recordings.front();
}

fs::path recordingOf(const std::string& target) {
  const std::optional<unsigned> pid = wholeNumberIn(target);
  fs::path folder = target;
  if (!isOnDemand(folder)) {
    folder = pid ? folderOfProcess(static_cast<pid_t>(*pid)) : onlyRecordingIn(target);
  }
  if (!isOnDemand(folder)) {
    throw Error(Fault::BadInput, "{} {} does not belong to 'streamscope record --on-demand'",
                pid ? "process" : "the folder", target);
  }
  return folder;
}

}  // namespace

OnDemandRecording::OnDemandRecording(fs::path folder, const fs::path& output)
    : folder_(std::move(folder)) {
  writeAtomically(folder_ / spool::kOnDemandFile, fs::absolute(output).native());
}

std::map<unsigned, fs::path> OnDemandRecording::profilerFolders() const {
  std::map<unsigned, fs::path> folders;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
    if (const std::string name = entry.path().filename();
        name.starts_with(spool::kProfilerFolder) && isSpoolFolder(entry)) {
      const unsigned number = wholeNumberIn(name.substr(spool::kProfilerFolder.size())).value_or(0);
      if (std::ranges::count(taken_, number) == 0) {
        folders[number] = entry;
      }
    }
  }
  return folders;
}

std::vector<fs::path> OnDemandRecording::takeEnded() {
  std::erase_if(taken_, [this](unsigned number) {
    return !isPresent(folder_ / fmt::format("{}{}", spool::kProfilerFolder, number));
  });
  std::vector<fs::path> ended;
  for (const auto& [number, folder] : profilerFolders()) {
    // Other ranks get a moment to begin the same capture.
    if (hasOpenSpools(folder)) {
      closedSince_.erase(number);
    } else if (spool::now() - closedSince_.try_emplace(number, spool::now()).first->second >
               spool::kGrace) {
      closedSince_.erase(number);
      taken_.push_back(number);
      ended.push_back(folder);
    }
  }
  return ended;
}

std::vector<fs::path> OnDemandRecording::finish() {
  stopRecorders(folder_);
  lock_ = lockOf(folder_, LOCK_EX);
  const std::map<unsigned, fs::path> folders = profilerFolders();
  return {std::views::values(folders).begin(), std::views::values(folders).end()};
}

CaptureRequest::CaptureRequest(const std::string& target)
    : folder_(recordingOf(target)), lock_(lockOf(folder_, LOCK_EX | LOCK_NB)) {
  if (!lock_) {
    throw Error(Fault::BadInput, "another capture of that program is under way");
  }
}

fs::path CaptureRequest::defaultOutput() const {
  return readFileStart(folder_ / spool::kOnDemandFile, kLongestNote);
}

fs::path CaptureRequest::run(Nanos duration, const std::stop_token& stop) const {
  fs::path own = makeSpoolFolder(folder_ / "capture",
                                 readFileStart(folder_ / spool::kTitleFile, kLongestNote));
  const Nanos until = spool::now() + spool::kTick + duration;
  writeAtomically(folder_ / spool::kRequestFile,
                  fmt::format("{} {}", until, own.filename().native()));

  const auto isUnderWay = [&] {
    return spool::now() < until + (hasOpenSpools(own) ? 2 * spool::kGrace : 0);
  };
  while (isUnderWay() && !stop.stop_requested() && !isPresent(folder_ / spool::kStopFile)) {
    std::this_thread::sleep_for(std::chrono::nanoseconds(spool::kTick));
  }
  std::error_code ignored;
  fs::remove(folder_ / spool::kRequestFile, ignored);
  stopRecorders(own);
  if (!isSpoolFolder(own)) {
    fs::remove_all(own, ignored);
    throw Error(Fault::Machine,
                "no process answered: the program has not started CUDA, has ended, or is within a "
                "capture of its own");
  }
  return own;
}

}  // namespace streamscope
