#include "core/4_scenario/syntax/yaml_writer.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/1_base/text.h"

namespace streamscope {
namespace {

constexpr std::size_t kLineWidth = 120;

bool isControl(char c) {
  return static_cast<unsigned char>(c) < 0x20 || c == 0x7F;
}

bool isWord(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_';
  });
}

bool canGoUnquoted(std::string_view text, bool inBrackets) {
  if (isWord(text)) {  // As nearly all are.
    return text != "null";
  }
  const bool negativeNumber = text.size() > 1 && text[0] == '-' && text[1] >= '0' && text[1] <= '9';
  const bool unbalanced = std::ranges::count(text, '(') != std::ranges::count(text, ')');
  return !text.empty() && trimmed(text) == text && lowerCase(text) != "null" && !unbalanced &&
         (negativeNumber ||
          std::string_view("-?&*!|>%@`~,[]{}\"'").find(text[0]) == std::string_view::npos) &&
         text.find_first_of(inBrackets ? ":#,[]{}?\"'" : ":#") == std::string_view::npos &&
         (!inBrackets || text.find('(') <= text.find(')')) && std::ranges::none_of(text, isControl);
}

std::string scalarText(std::string_view text, bool inBrackets) {
  if (canGoUnquoted(text, inBrackets)) {
    return std::string(text);
  }
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '\n') {
      quoted += "\\n";
    } else if (isControl(c)) {
      quoted += fmt::format("\\x{:02x}", static_cast<int>(c));
    } else {
      quoted += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
    }
  }
  return quoted + '"';
}

/// YAML sees a key by itself only within 1,024 characters. A longer one needs a "?" before it.
bool isLongKey(std::string_view key) {
  return key.size() > 200 && scalarText(key, true).size() > 1000;
}

/// Whether text of several lines survives being written after "|".
bool suitsBlock(std::string_view text) {
  const std::string_view body = text.substr(0, text.size() - (text.ends_with('\n') ? 1 : 0));
  return text.find('\n') != std::string_view::npos && !body.empty() && trimmed(body) == body &&
         std::ranges::none_of(text, [](char c) { return c != '\n' && isControl(c); });
}

/// A list in a list is a thread's steps.
bool holdsSteps(const Node& node) {
  const bool inList = node.key.empty() && node.shape == Node::Shape::List;
  return (node.key == "steps" || node.key == "each" || inList) && !node.empty();
}

/// Adds `node` in brackets. Stops and returns false if something inside needs a line of its own.
bool addBracketed(const Node& node, std::string& text) {
  if (node.isScalar()) {
    text += scalarText(node.text, true);
    return !suitsBlock(node.text);
  }
  const bool map = node.shape == Node::Shape::Map;
  if (holdsSteps(node)) {
    return false;
  }
  text += map ? '{' : '[';
  for (const Node& child : node.children) {
    text += &child == node.children.data() ? "" : ", ";
    if (map) {
      (text += scalarText(child.key, true)) += ": ";
    }
    if (!child.comments.empty() || isLongKey(child.key) || !addBracketed(child, text)) {
      return false;
    }
  }
  text += map ? '}' : ']';
  return true;
}

class Writer {
 public:
  std::string write(const YamlDocument& document, std::vector<int>* stepLines) {
    stepLines_ = stepLines;
    comments(document.root.comments.above, 0);
    children(document.root, 0);
    comments(document.closingComments, 0);
    return std::move(out_);
  }

 private:
  void comments(const std::vector<std::string>& lines, std::size_t indent) {
    for (const std::string& line : lines) {
      out_ += fmt::format("{:{}}#{}\n", "", indent, line);
    }
  }

  void noteStep() {
    if (stepLines_ != nullptr) {
      const auto passed = std::ranges::count(std::string_view(out_).substr(counted_), '\n');
      stepLines_->push_back((stepLines_->empty() ? 1 : stepLines_->back()) +
                            static_cast<int>(passed));
      counted_ = out_.size();
    }
  }

  void children(const Node& parent, std::size_t indent) {
    for (const Node& child : parent.children) {
      comments(child.comments.above, indent);
      if (parent.shape == Node::Shape::List && holdsSteps(parent)) {
        noteStep();
      }
      out_.append(indent, ' ');
      if (parent.shape == Node::Shape::Map) {
        const std::string key = scalarText(child.key, false);
        out_ += isLongKey(child.key) ? fmt::format("? {}\n{:{}}:", key, "", indent) : key + ":";
        value(child, child.comments.beside, indent);
      } else if (child.shape == Node::Shape::Map && child.children.size() == 1 &&
                 child.children[0].comments.empty() && !isLongKey(child.children[0].key)) {
        out_ += "- " + scalarText(child.children[0].key, false) + ":";
        value(child.children[0], child.comments.beside, indent + 2);
      } else if (holdsSteps(child) && child.comments.beside.empty() &&
                 child.children[0].comments.above.empty()) {
        const std::size_t line = out_.size() - indent;
        out_.resize(line);
        children(child, indent + 2);
        out_[line + indent] = '-';
      } else {
        out_ += "-";
        value(child, child.comments.beside, indent);
      }
    }
  }

  /// Finishes a line that has been written up to its ":" or "-".
  void value(const Node& node, const std::string& beside, std::size_t indent) {
    const std::string lineEnd = beside.empty() ? "\n" : "  #" + beside + "\n";
    if (node.isScalar() && suitsBlock(node.text)) {
      out_ += (node.text.ends_with('\n') ? " |" : " |-") + lineEnd;
      blockText(node.text, indent + 2);
      return;
    }
    if (node.isScalar()) {
      out_ += " " + scalarText(node.text, false) + lineEnd;
      return;
    }
    const bool section = indent == 0 && !std::ranges::all_of(node.children, &Node::isScalar);
    const std::size_t lineStart = out_.rfind('\n') + 1;
    const std::size_t before = out_.size();
    out_ += ' ';
    if (addBracketed(node, out_) &&
        (node.empty() || (!section && out_.size() - lineStart <= kLineWidth))) {
      out_ += lineEnd;
    } else {
      out_.resize(before);
      out_ += lineEnd;
      children(node, indent + 2);
    }
  }

  void blockText(std::string_view text, std::size_t indent) {
    while (!text.empty()) {
      const std::string_view line = text.substr(0, text.find('\n'));
      out_ += fmt::format("{:{}}{}\n", "", line.empty() ? 0 : indent, line);
      text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
  }

  std::string out_;
  std::vector<int>* stepLines_ = nullptr;
  std::size_t counted_ = 0;  ///< Where in `out_` the last noted step starts.
};

}  // namespace

std::string writeYaml(const YamlDocument& document, std::vector<int>* stepLines) {
  return Writer().write(document, stepLines);
}

}  // namespace streamscope
