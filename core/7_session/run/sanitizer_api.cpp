#include "core/7_session/run/sanitizer_api.h"

#include <ranges>
#include <vector>

#include "core/1_base/environment.h"
#include "core/1_base/files.h"
#include "core/1_base/installation.h"
#include "core/7_session/run/nvcc.h"

namespace streamscope {

std::filesystem::path findSanitizerApi() {
  namespace fs = std::filesystem;
  std::error_code absent;
  if (const std::string_view named = environmentVariable("STREAMSCOPE_SANITIZER_API");
      !named.empty()) {
    return fs::canonical(named, absent);
  }
  // Each is a `bin` or a `lib` of NVIDIA's.
  std::vector<fs::path> folders;
  for (const auto folder : std::views::split(installation::cudaLibraries(), ':')) {
    folders.emplace_back(folder.begin(), folder.end());
  }
  for (const auto folder : std::views::split(environmentVariable("PATH"), ':')) {
    folders.push_back(
        fs::canonical(fs::path(folder.begin(), folder.end()) / "compute-sanitizer", absent)
            .parent_path());
  }
  folders.push_back(fs::canonical(findNvcc(), absent).parent_path());
  folders.push_back(installation::root() / "../sanitizer-api/nvidia/cu13/lib");
  for (const fs::path& folder : folders) {
    for (const char* near : {".", "../compute-sanitizer", "../lib"}) {
      if (const fs::path file = folder / near / "libsanitizer-public.so";
          folder.is_absolute() && isPresent(file)) {
        return fs::canonical(file, absent);
      }
    }
  }
  return {};
}

}  // namespace streamscope
