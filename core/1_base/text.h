#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace streamscope {

/// Lowers ASCII letters only, whatever the locale.
std::string lowerCase(std::string_view text);

bool sameIgnoringCase(std::string_view a, std::string_view b);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}
bool containsIgnoringCase(std::string_view text, std::string_view part);

std::string_view trimmed(std::string_view text);

/// The number of characters in UTF-8 `text`.
std::size_t characterCount(std::string_view text);

/// `text` cut to `characters`, ending in "…" if anything was cut.
std::string elided(std::string_view text, std::size_t characters);

/// `text` with a "?" for each control character and bad byte, so that a name from a file cannot
/// steer a terminal.
std::string printable(std::string_view text);

/// "1 kernel", "2 kernels"; pass `plural` where adding an "s" is wrong.
std::string counted(std::size_t count, std::string_view noun, std::string_view plural = {});

/// "a, b or c".
std::string listOfChoices(std::span<const std::string_view> choices);

/// What to add to a message about the unknown word `word`: "; did you mean 'x'?" if one of `known`
/// is close to it, or else the first few of them.
std::string suggestion(std::string_view word, std::span<const std::string_view> known);

/// Projects `items` to the names that `suggestion` takes. The names must outlive the result.
template <class Range, class Projection>
std::vector<std::string_view> namesOf(const Range& items, Projection name) {
  std::vector<std::string_view> names;
  names.reserve(items.size());
  for (const auto& item : items) {
    names.emplace_back(item.*name);
  }
  return names;
}

}  // namespace streamscope
