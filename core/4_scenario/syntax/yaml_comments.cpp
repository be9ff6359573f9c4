#include "core/4_scenario/syntax/yaml_comments.h"

#include <algorithm>
#include <map>
#include <utility>

namespace streamscope {
namespace {

struct Comment {
  int line;
  std::string_view text;
};

struct Extent {
  std::size_t start;
  std::size_t end;
};

std::size_t endOfLine(std::string_view text, std::size_t from) {
  return std::min(text.find('\n', from), text.size());
}

Extent quotedExtent(std::string_view text, std::size_t open) {
  const char quote = text[open];
  std::size_t at = open + 1;
  while (at < text.size()) {
    const bool escape = quote == '"' ? text[at] == '\\' : text.substr(at).starts_with("''");
    if (!escape && text[at] == quote) {
      break;
    }
    at += escape ? 2 : 1;
  }
  return {open, at};
}

/// The lines after a "|" or ">" that are indented as far as the first of them.
Extent blockExtent(std::string_view text, std::size_t header) {
  const std::size_t headerLine = text.rfind('\n', header) + 1;  // 0 on the first line.
  const std::size_t start = endOfLine(text, header);
  std::size_t needed = text.find_first_not_of(' ', headerLine) - headerLine + 1;
  bool first = true;
  std::size_t end = start;
  while (end < text.size()) {
    const std::string_view line = text.substr(end + 1, endOfLine(text, end + 1) - end - 1);
    if (const std::size_t indent = line.find_first_not_of(' '); indent != std::string_view::npos) {
      if (indent < needed) {
        break;
      }
      needed = std::exchange(first, false) ? indent : needed;
    }
    end += line.size() + 1;
  }
  return {start, end};
}

std::vector<Comment> findComments(std::string_view text, std::span<const std::size_t> scalars) {
  std::vector<Extent> extents;
  for (const std::size_t offset : scalars) {
    // An anchor or a tag may come first.
    const std::size_t open = text.find_first_of("\"'|>\n", offset);
    if (open != std::string_view::npos && text[open] != '\n') {
      const bool block = text[open] == '|' || text[open] == '>';
      extents.push_back(block ? blockExtent(text, open) : quotedExtent(text, open));
    }
  }

  std::vector<Comment> comments;
  auto extent = extents.begin();
  int line = 1;
  for (std::size_t at = 0; at < text.size(); ++at) {
    line += text[at] == '\n' ? 1 : 0;
    while (extent != extents.end() && extent->end <= at) {
      ++extent;
    }
    const bool inScalar = extent != extents.end() && extent->start <= at;
    const bool afterSpace =
        at == 0 || std::string_view(" \t\n").find(text[at - 1]) != std::string_view::npos;
    if (text[at] == '#' && afterSpace && !inScalar) {
      const std::size_t end = endOfLine(text, at);
      comments.push_back({line, text.substr(at + 1, end - at - 1)});
      at = end - 1;
    }
  }
  return comments;
}

void indexByLine(Node& parent, std::map<int, Node*>& outermost) {
  for (Node& child : parent.children) {
    outermost.try_emplace(child.keyAt.line, &child);
    indexByLine(child, outermost);
  }
}

}  // namespace

void attachComments(std::string_view text, std::span<const std::size_t> quotedScalars,
                    YamlDocument& document) {
  std::map<int, Node*> outermost;
  indexByLine(document.root, outermost);
  for (const Comment& comment : findComments(text, quotedScalars)) {
    const auto owner = outermost.lower_bound(comment.line);
    if (owner == outermost.end()) {
      document.closingComments.emplace_back(comment.text);
    } else if (owner->first == comment.line) {
      owner->second->comments.beside = comment.text;
    } else {
      Node& node = owner == outermost.begin() ? document.root : *owner->second;
      node.comments.above.emplace_back(comment.text);
    }
  }
}

std::string textBetweenComments(std::string_view text, std::span<const std::size_t> quotedScalars) {
  std::string kept;
  const char* from = text.data();
  for (const Comment& comment : findComments(text, quotedScalars)) {
    kept.append(from, comment.text.data() - 1);
    kept.erase(kept.find_last_not_of(" \t") + 1);
    from = comment.text.data() + comment.text.size();
  }
  return kept.append(from, text.data() + text.size());
}

}  // namespace streamscope
