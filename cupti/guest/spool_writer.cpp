#include "cupti/guest/spool_writer.h"

#include <array>
#include <charconv>
#include <cstdio>
#include <cstring>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

namespace streamscope::recorder {
namespace {

void complain(const char* what) {
  std::fprintf(stderr, "streamscope: process %d %s: %s\n", ::getpid(), what, std::strerror(errno));
}

}  // namespace

SpoolWriter::SpoolWriter(std::string folder)
    : folder_(std::move(folder)), isOnDemand_(isAsked(spool::kOnDemandFile)) {}

std::string SpoolWriter::pathOf(std::string_view name) const {
  return folder_ + "/" + std::string(name);
}

bool SpoolWriter::isAsked(std::string_view file) const {
  return ::access(pathOf(file).c_str(), F_OK) == 0;
}

bool SpoolWriter::isCaptureStopped() const {
  return isAsked(within_ + "/" + std::string(spool::kStopFile));
}

std::string SpoolWriter::startOf(std::string_view file) const {
  const Descriptor opened(::open(pathOf(file).c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 128> bytes{};
  const ssize_t count = opened ? ::read(opened.get(), bytes.data(), bytes.size()) : 0;
  return {bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

StackChoice SpoolWriter::stackChoice() const {
  return enumFromName<StackChoice>(startOf(spool::kStacksFile)).value_or(StackChoice::Auto);
}

std::optional<SpoolWriter::Request> SpoolWriter::takeRequest() {
  const std::string line = startOf(spool::kRequestFile);
  Request request{line.substr(line.find(' ') + 1)};
  std::from_chars(line.data(), line.data() + line.size(), request.until);
  const bool isNew = std::exchange(lastRequest_, line) != line;
  return isNew && spool::now() < request.until ? std::optional(request) : std::nullopt;
}

SpoolWriter::Request SpoolWriter::requestOfProfiler() {
  // A folder from before this process began, or one that is being saved, is another program's.
  const auto isTaken = [this](const std::string& folder) {
    struct stat status {};
    return isAsked(folder + "/" + std::string(spool::kStopFile)) ||
           (::stat(pathOf(folder).c_str(), &status) == 0 &&
            status.st_mtim.tv_sec * kSecond + status.st_mtim.tv_nsec < madeAt_);
  };
  std::string folder;
  while (folder.empty() || isTaken(folder)) {
    folder = std::string(spool::kProfilerFolder) + std::to_string(++profilerStarts_);
  }
  const std::string title(spool::kTitleFile);
  // Another process may have come first, so only `open` can tell whether the folder is there.
  if (::mkdir(pathOf(folder).c_str(), 0777) == 0) {
    std::ignore = ::symlink(("../" + title).c_str(), pathOf(folder + "/" + title).c_str());
  }
  return {folder};
}

bool SpoolWriter::open(const std::string& within) {
  within_ = within;
  const std::string path = pathOf(within + "/" + std::to_string(spool::now()) + "-" +
                                  std::to_string(::getpid()) + std::string(spool::kExtension));
  file_ = Descriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file_) {
    complain("cannot write to the recording's folder");
    return false;
  }
  ::flock(file_.get(), LOCK_EX);
  append(lasting_);
  append(spool::encode({.records = {.graphEdges = {latestEdges_.begin(), latestEdges_.end()}}}));
  return true;
}

void SpoolWriter::write(const spool::Batch& batch) {
  if (file_) {
    append(spool::encode(batch));
  }
  if (!isOnDemand_) {
    return;
  }
  spool::Batch lasting = spool::lastingPartOf(batch);
  lasting.loss = file_ ? "" : batch.loss;  // Otherwise it is that capture's own.
  lasting_ += spool::encode(lasting);
  // A program can make a new graph in every step.
  constexpr std::size_t kMostEdges = 1'000'000;
  for (const GraphEdge& edge : batch.records.graphEdges) {
    latestEdges_.push_back(edge);
    if (latestEdges_.size() > kMostEdges) {
      latestEdges_.pop_front();
    }
  }
}

void SpoolWriter::append(std::string_view bytes) {
  while (file_ && !bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(file_.get(), bytes.data(), bytes.size()));
    if (count < 0) {
      complain("is no longer recorded");
      file_.close();
    }
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
  }
}

}  // namespace streamscope::recorder
