#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace streamscope {

struct NameHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view name) const {
    return std::hash<std::string_view>()(name);
  }
};

/// A map from names that can be searched without building a `std::string`.
template <class Value>
using NameTable = std::unordered_map<std::string, Value, NameHash, std::equal_to<>>;

}  // namespace streamscope
