#include "core/3_trace/distinct_names.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/3_trace/names.h"

namespace streamscope {
namespace {

using Words = std::vector<std::string_view>;
using Group = std::vector<std::size_t>;  ///< Of names, by their positions.

/// What follows the short name: the template's arguments, and the parameters.
std::string_view tailOf(std::string_view name) {
  const std::string_view brief = shortName(name);
  return name.substr(brief.data() + brief.size() - name.data());
}

/// With their angle brackets; empty if there are none.
std::string_view argumentsOf(std::string_view name) {
  const std::string_view tail = tailOf(name);
  int depth = 0;
  for (std::size_t at = 0; at < tail.size() && tail[0] == '<'; ++at) {
    depth += (tail[at] == '<' ? 1 : 0) - (tail[at] == '>' ? 1 : 0);
    if (depth == 0) {
      return tail.substr(0, at + 1);
    }
  }
  return {};
}

/// With `onlyOwn`, it leaves out namespaces, and whatever is in parentheses.
Words wordsOf(std::string_view text, bool onlyOwn) {
  const auto isOfWord = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  Words words;
  int depth = 0;
  while (!text.empty()) {
    const std::size_t length = std::ranges::find_if_not(text, isOfWord) - text.begin();
    if (length > 0 && (!onlyOwn || (depth == 0 && !text.substr(length).starts_with("::")))) {
      words.push_back(text.substr(0, length));
    }
    depth += (text[0] == '(' ? 1 : 0) - (text[0] == ')' ? 1 : 0);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return words;
}

/// The most telling first: functors and the like, then types and numbers, then everything.
Words cluesOf(std::string_view name) {
  const Words arguments = wordsOf(argumentsOf(name), true);
  Words clues;
  std::ranges::copy_if(arguments, std::back_inserter(clues), [](std::string_view word) {
    return word.size() > std::string_view("unsigned").size();
  });
  for (const Words& more : {arguments, wordsOf(name, false)}) {
    clues.emplace_back();  // Which keeps the next ones in step.
    clues.insert(clues.end(), more.begin(), more.end());
  }
  return clues;
}

/// Splits `group` by each one's clue at `at`. Those that have no more drop out.
std::map<std::string_view, Group> byClue(const Group& group, std::span<const Words> clues,
                                         std::size_t at) {
  std::map<std::string_view, Group> parts;
  for (const std::size_t each : group) {
    if (at < clues[each].size()) {
      parts[clues[each][at]].push_back(each);
    }
  }
  return parts;
}

/// For each name, the first few clues at which it parts from the others.
std::vector<Words> differencesOf(std::span<const std::string_view> names) {
  constexpr std::size_t kMostWords = 3;
  std::vector<Words> clues;
  std::ranges::transform(names, std::back_inserter(clues), cluesOf);
  std::vector<Words> chosen(names.size());
  std::vector<Group> alike(1, Group(names.size()));
  std::iota(alike[0].begin(), alike[0].end(), 0);
  for (std::size_t at = 0; !alike.empty(); ++at) {
    for (const Group& group : std::exchange(alike, {})) {
      for (auto& [word, part] : byClue(group, clues, at)) {
        for (const std::size_t each : part) {
          if (part.size() < group.size() && !word.empty() && chosen[each].size() < kMostWords) {
            chosen[each].push_back(word);
          }
        }
        if (part.size() > 1) {
          alike.push_back(std::move(part));
        }
      }
    }
  }
  return chosen;
}

bool haveBriefDistinctArguments(std::span<const std::string_view> names) {
  constexpr std::size_t kLongest = 56;
  std::set<std::string_view> seen;
  return std::ranges::all_of(names, [&](std::string_view name) {
    const std::string_view arguments = argumentsOf(name);
    return arguments.size() <= kLongest && seen.insert(arguments).second;
  });
}

}  // namespace

std::vector<std::string> distinctNames(std::span<const std::string_view> names) {
  std::vector<std::string> distinct;
  if (haveBriefDistinctArguments(names)) {
    for (const std::string_view name : names) {
      distinct.push_back(fmt::format("{}{}", shortName(name), argumentsOf(name)));
    }
    return distinct;
  }
  const std::vector<Words> differences = differencesOf(names);
  std::map<std::string, int> uses;
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::string& name = distinct.emplace_back(shortName(names[i]));
    name += differences[i].empty() ? "" : fmt::format(" [{}]", fmt::join(differences[i], ", "));
    const int use = ++uses[name];
    name += use > 1 ? fmt::format(" #{}", use) : "";
  }
  return distinct;
}

}  // namespace streamscope
