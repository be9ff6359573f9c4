#pragma once

#include <filesystem>
#include <string_view>

namespace streamscope {

/// NVIDIA's library, which its licence does not let Streamscope pass on. It is the one that
/// $STREAMSCOPE_SANITIZER_API names, or else that of a wheel, a toolkit or the build. Empty if
/// there is none.
std::filesystem::path findSanitizerApi();

inline constexpr std::string_view kNoSanitizerApi =
    "NVIDIA's Sanitizer API (libsanitizer-public.so) was not found";
inline constexpr std::string_view kSanitizerApiAdvice =
    "It comes with the CUDA Toolkit's compute-sanitizer, and in the wheel "
    "nvidia-cuda-sanitizer-api. Put compute-sanitizer on the PATH, or set "
    "STREAMSCOPE_SANITIZER_API to the file";

}  // namespace streamscope
