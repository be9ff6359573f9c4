#include "core/4_ingest/importers/spool_folder.h"

#include <algorithm>
#include <thread>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include "core/1_base/descriptor.h"
#include "core/1_base/files.h"
#include "core/1_base/installation.h"
#include "core/1_base/name_table.h"
#include "core/1_base/text.h"
#include "core/3_trace/names.h"
#include "core/3_trace/records/spool.h"
#include "core/4_ingest/assembly/program_trace.h"
#include "core/4_ingest/assembly/tidy_records.h"
#include "core/4_ingest/stacks/raw_stack_reader.h"

namespace streamscope {
namespace {

namespace fs = std::filesystem;

/// Their names start with the time at which they were made.
std::vector<fs::path> spoolsIn(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().extension() == spool::kExtension) {
      files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

bool isBeingWritten(const fs::path& file) {
  const Descriptor opened(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
  return opened && ::flock(opened.get(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

void touch(const fs::path& file) {
  const Descriptor made(::open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
}

/// Adds up one process's batches.
class SpoolReader {
 public:
  explicit SpoolReader(TraceInfo& info) : info_(info) {}

  void feed(std::string_view bytes) {
    waiting_ += isDamaged_ ? "" : bytes;
    std::string_view rest = waiting_;
    for (auto length = spool::lengthOf(rest); !isDamaged_ && length && *length <= rest.size();
         length = spool::lengthOf(rest)) {
      std::optional<spool::Batch> batch = spool::decode(rest.substr(0, *length));
      isDamaged_ = !batch;
      if (batch) {
        add(*batch);
      }
      rest.remove_prefix(*length);
    }
    waiting_.erase(0, waiting_.size() - rest.size());
  }

  [[nodiscard]] bool isDamaged() const { return isDamaged_; }
  ProcessRecords process;

 private:
  void add(spool::Batch& batch) {
    process.pid = std::max(process.pid, batch.facts.pid);
    process.rank = batch.facts.rank ? batch.facts.rank : process.rank;
    process.worldSize = std::max(process.worldSize, batch.facts.worldSize);
    process.host = batch.host.empty() ? process.host : batch.host;
    process.stoppedAt = batch.facts.stoppedAt;
    process.name = batch.processName.empty() ? process.name : batch.processName;
    info_.cuptiVersion = std::max(info_.cuptiVersion, batch.facts.cuptiVersion);
    if (!batch.loss.empty()) {
      info_.warn(WarningKind::NotTraced, batch.loss);
    }
    process.records.dropped += batch.records.dropped;
    stacks_.resolve(batch);
    std::vector<StringId> names;
    for (const StringId id : Indices<std::string>(batch.records.names.size())) {
      names.push_back(intern(batch.records.names[id]));
    }
    renumberNames(batch.records, names);
    activity::forEachList(
        [&]<class Record>(std::vector<Record>& from, std::vector<Record>& to) {
          to.insert(to.end(), from.begin(), from.end());
        },
        batch.records, process.records);
  }

  StringId intern(std::string_view name) {
    if (!name.starts_with("_Z")) {
      return process.records.names.intern(name);
    }
    const auto known = symbols_.find(name);
    return known != symbols_.end()
               ? known->second
               : symbols_.emplace(name, process.records.names.intern(demangled(name)))
                     .first->second;
  }

  TraceInfo& info_;
  RawStackReader stacks_{process.records};
  std::string waiting_;
  NameTable<StringId> symbols_;
  bool isDamaged_ = false;
};

}  // namespace

fs::path makeSpoolFolder(const fs::path& output, std::string_view title) {
  std::error_code error;
  const bool isDevice = fs::exists(output, error) && !fs::is_regular_file(output, error);
  fs::path folder = makeUniqueFolder(
      (isDevice ? fs::temp_directory_path() / "streamscope" : fs::absolute(output)).native() +
      ".parts-");
  writeAtomically(folder / spool::kTitleFile, title);
  return folder;
}

bool isSpoolFolder(const fs::path& path) {
  return isPresent(path / spool::kTitleFile) && !spoolsIn(path).empty();
}

bool hasOpenSpools(const fs::path& folder) {
  return std::ranges::any_of(spoolsIn(folder), isBeingWritten);
}

void interruptRecorders(const fs::path& folder) {
  touch(folder / spool::kInterruptFile);
}

void stopRecorders(const fs::path& folder) {
  using namespace std::chrono_literals;
  touch(folder / spool::kStopFile);
  const auto deadline = std::chrono::steady_clock::now() + 2s;
  while (hasOpenSpools(folder) && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(10ms);
  }
}

Trace readSpoolFolder(const fs::path& folder, ReadMonitor monitor) {
  constexpr Bytes kLongestTitle = 4096;
  TraceInfo info{.title = readFileStart(folder / spool::kTitleFile, kLongestTitle),
                 .producer = installation::producer()};
  const std::vector<fs::path> files = spoolsIn(folder);
  std::uint64_t total = 0;
  for (const fs::path& file : files) {
    total += fs::file_size(file);
  }
  std::uint64_t done = 0;
  std::size_t abrupt = 0;
  std::vector<ProcessRecords> processes;
  for (const fs::path& file : files) {
    SpoolReader reader(info);
    reader.process.clockOrigin = 0;
    readInPieces(file, [&](std::string_view piece) {
      monitor.reached(done += piece.size(), total);
      reader.feed(piece);
    });
    if (reader.isDamaged()) {
      info.warn(
          WarningKind::DamagedFile,
          fmt::format(
              "only the first part of {} could be read: it is damaged, or from another Streamscope",
              file.filename().native()));
    }
    abrupt += reader.process.stoppedAt == 0 ? 1 : 0;
    processes.push_back(std::move(reader.process));
  }
  if (abrupt > 0) {
    info.warn(WarningKind::EndedAbruptly,
              fmt::format("{} ended unexpectedly, so the last moments are missing",
                          counted(abrupt, "process", "processes")));
  }
  if (isPresent(folder / spool::kCheckedFile)) {
    info.warn(WarningKind::Checked,
              "the program was being checked for races, so its times are not those of a plain run");
  }
  const auto made =
      std::chrono::file_clock::to_sys(fs::last_write_time(folder / spool::kTitleFile));
  info.recordedAt = formatUtc(std::chrono::nanoseconds(made.time_since_epoch()).count());
  processes.resize(std::max<std::size_t>(processes.size(), 1));
  return traceOfProgram(std::move(processes), std::move(info));
}

}  // namespace streamscope
