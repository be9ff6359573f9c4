#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace streamscope {

/// Brief names, no two alike, for functions that share a `shortName`. Each has its template's
/// arguments if those are brief, as in "fft<float, 5u>"; or else the first words that set it apart,
/// as in "elementwise_kernel [FillFunctor, long]".
std::vector<std::string> distinctNames(std::span<const std::string_view> names);

}  // namespace streamscope
