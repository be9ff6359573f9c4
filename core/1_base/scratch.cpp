#include "core/1_base/scratch.h"

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>

#include <unistd.h>

#include "core/1_base/files.h"

namespace streamscope {
namespace {

/// Far more than are ever in use at once.
std::array<std::atomic<const char*>, 64> paths;

void removeAndDie(int signal) {
  for (const auto remove : {::unlink, ::rmdir}) {
    for (const std::atomic<const char*>& slot : paths) {
      if (const char* path = slot) {
        remove(path);
      }
    }
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void removeScratchOnSignals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    if (std::signal(signal, removeAndDie) == SIG_IGN) {
      std::signal(signal, SIG_IGN);
    }
  }
}

Scratch::Scratch(std::filesystem::path path) : path_(std::move(path)) {
  for (const char* none = nullptr;
       slot_ < paths.size() && !paths.at(slot_).compare_exchange_strong(none, path_.c_str());
       none = nullptr) {
    ++slot_;
  }
}

Scratch::~Scratch() {
  std::remove(path_.c_str());
  if (slot_ < paths.size()) {
    paths.at(slot_) = nullptr;
  }
}

ScratchFolder::ScratchFolder()
    : folder_(makeUniqueFolder(std::filesystem::temp_directory_path() / "streamscope-")) {}

}  // namespace streamscope
