#pragma once

#include <filesystem>
#include <stop_token>
#include <string>

#include "core/1_base/progress.h"
#include "core/7_session/remote/remote.h"

// Putting Streamscope on a machine that lacks it, from the archive that `./dev bundle` makes.
namespace streamscope {

/// Where the far side keeps this version's bundle: for its shell, and for a message.
std::string remoteBundleFolder();
std::string describeRemoteBundleFolder();

/// What $STREAMSCOPE_BUNDLE names; or else this installation, if it is an unpacked bundle; or else
/// the archive of this build. Empty if there is none.
std::filesystem::path findBundle();

inline constexpr std::string_view kNoBundleAdvice =
    "'./dev bundle' makes one, on a machine with the CUDA Toolkit";

/// Copies and unpacks an archive, or the folder that one was unpacked into. It replaces an earlier
/// copy only once it has proved to run there, and to be of this version. Throws `Error`.
void copyBundle(const std::filesystem::path& bundle, const Remote& remote,
                const ProgressSink& onProgress = {}, const std::stop_token& stop = {});

}  // namespace streamscope
