#include "core/1_base/text.h"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "core/1_base/plain_text.h"

namespace streamscope {
namespace {

char lowered(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

bool isSpace(char c) {
  return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

bool startsCharacter(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

/// Insertions, deletions, substitutions and swaps of neighbours.
std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> twoBack(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    twoBack.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t substitution = previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, substitution});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], twoBack[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), lowered);
  return lower;
}

bool sameIgnoringCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lowered, lowered);
}

bool containsIgnoringCase(std::string_view text, std::string_view part) {
  return part.empty() || !std::ranges::search(text, part, {}, lowered, lowered).empty();
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && isSpace(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && isSpace(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

std::size_t characterCount(std::string_view text) {
  return std::ranges::count_if(text, startsCharacter);
}

std::string elided(std::string_view text, std::size_t characters) {
  if (characterCount(text) <= characters) {
    return std::string(text);
  }
  std::size_t end = 0;
  for (std::size_t seen = 0; !startsCharacter(text[end]) || ++seen < characters;) {
    ++end;
  }
  return std::string(text.substr(0, end)) + "…";
}

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const std::size_t length =
        static_cast<unsigned char>(text[0]) < 0x80 ? 1 : characterLength(text);
    const std::string_view character = text.substr(0, std::max<std::size_t>(length, 1));
    safe += length == 0 || isControl(character) ? "?" : character;
    text.remove_prefix(character.size());
  }
  return safe;
}

std::string counted(std::size_t count, std::string_view noun, std::string_view plural) {
  if (count != 1 && !plural.empty()) {
    return fmt::format("{} {}", count, plural);
  }
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string listOfChoices(std::span<const std::string_view> choices) {
  std::string list;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (i > 0) {
      list += i + 1 == choices.size() ? " or " : ", ";
    }
    list += choices[i];
  }
  return list;
}

std::string suggestion(std::string_view word, std::span<const std::string_view> known) {
  constexpr std::size_t kLongestCompared = 64;
  constexpr std::size_t kMostListed = 14;

  const std::string lower = lowerCase(word.substr(0, kLongestCompared));
  std::string_view best;
  std::size_t bestDistance = std::max<std::size_t>(1, lower.size() / 3) + 1;
  for (const std::string_view candidate : known) {
    const std::string other = lowerCase(candidate.substr(0, kLongestCompared));
    const bool abbreviates = lower.size() >= 3 && other.starts_with(lower);
    const std::size_t distance = abbreviates ? 1 : editDistance(lower, other);
    if (distance < bestDistance) {
      best = candidate;
      bestDistance = distance;
    }
  }
  if (!best.empty()) {
    return fmt::format("; did you mean '{}'?", best);
  }
  if (known.empty()) {
    return {};
  }
  std::vector<std::string_view> listed(known.begin(), known.end());
  if (listed.size() > kMostListed) {
    listed.resize(kMostListed);
    listed.back() = "another";
  }
  return "; expected " + listOfChoices(listed);
}

}  // namespace streamscope
