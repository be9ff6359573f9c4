#include "core/4_scenario/syntax/yaml_reader.h"

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <unordered_set>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include "core/1_base/text.h"
#include "core/4_scenario/program/limits.h"
#include "core/4_scenario/syntax/expression.h"
#include "core/4_scenario/syntax/scenario_error.h"
#include "core/4_scenario/syntax/yaml_comments.h"
#include "core/4_scenario/syntax/yaml_slips.h"

namespace streamscope {
namespace {

constexpr const char* kMergeKey = "<<";

[[noreturn]] void nestedTooDeeply(SourcePosition position) {
  throw ScenarioError(position, "nested more than {} levels deep", limits::kNesting);
}

[[noreturn]] void tooManyValues(SourcePosition position) {
  throw ScenarioError(position,
                      "more than {} values, with aliases expanded; use "
                      "'repeat' for long scenarios",
                      limits::kNodes);
}

/// yaml-cpp scans a whole bracketed collection before it reports any of it, at a few hundred bytes
/// of memory for each token. So the depth and the entries are first counted by their punctuation.
void checkPunctuation(std::string_view text) {
  constexpr std::size_t kSlackForProse = 1000;
  std::size_t depth = 0;
  std::size_t entries = 0;
  int line = 1;
  char before = '\n';
  for (const char c : text) {
    const bool closes = c == ']' || c == '}';
    line += c == '\n' ? 1 : 0;
    depth -= closes && depth > 0 ? 1 : 0;
    if ((c == '[' || c == '{') && ++depth > limits::kNesting + kSlackForProse) {
      nestedTooDeeply({line, 1});
    }
    const bool startsEntry =
        before == '[' || before == '{' || ((before == ',' || before == ':') && depth > 0);
    if (c != ' ' && ((startsEntry && !closes) || (c == '-' && before == '\n')) &&
        ++entries > limits::kNodes) {
      tooManyValues({line, 1});
    }
    before = c == ' ' ? before : c;
  }
}

/// Turns yaml-cpp's marks, which count bytes, into positions, which count characters. Marks mostly
/// come in order, so it goes on from the last one and stays linear on a file of one long line.
class Locator {
 public:
  explicit Locator(std::string_view text) : text_(text) {}

  SourcePosition operator()(const YAML::Mark& mark) {
    if (mark.is_null()) {
      return {1, 1};
    }
    const std::size_t offset = std::min<std::size_t>(mark.pos, text_.size());
    if (mark.line + 1 != last_.line || offset < lastOffset_) {
      last_ = {mark.line + 1, 1};
      lastOffset_ = offset - std::min<std::size_t>(mark.column, offset);
    }
    last_.column +=
        static_cast<int>(characterCount(text_.substr(lastOffset_, offset - lastOffset_)));
    lastOffset_ = offset;
    return last_;
  }

 private:
  std::string_view text_;
  SourcePosition last_;
  std::size_t lastOffset_ = 0;
};

class TreeBuilder final : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::string_view text) : locate_(text) {}

  Node takeRoot() { return std::move(root_); }
  [[nodiscard]] const std::vector<std::size_t>& quotedScalars() const { return quotedScalars_; }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add({.at = locate_(mark)}, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    const SourcePosition position = locate_(mark);
    if (tag != "?") {
      quotedScalars_.push_back(mark.pos);
    } else if (!open_.empty() && open_.back().bracketed) {
      checkNotSplitAtComma(value, position);
    }
    add({.text = value, .at = position}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto original = anchors_.find(anchor);
    if (original == anchors_.end()) {
      throw ScenarioError(locate_(mark), "an alias cannot stand inside the value that it names");
    }
    Node copy = original->second;
    relocate(copy, locate_(mark), open_.size());
    add(std::move(copy), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(Node::list(), mark, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(Node::map(), mark, anchor, style);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct OpenCollection {
    Node node;
    YAML::anchor_t anchor;
    bool bracketed;
    std::optional<Node> key;  ///< Of a map, while its value is being read.
    std::unordered_set<std::string> keys;
  };

  static void checkNotSplitAtComma(std::string_view value, SourcePosition position) {
    try {
      checkExpressionsClosed(value);
    } catch (const ValueError& error) {
      throw ScenarioError(position, error.what());
    }
  }

  /// Counts a value against the limits. Text counts too, since aliases and anchors copy it.
  void spend(const Node& node) {
    constexpr std::size_t kBytesPerNode = 256;
    spent_ += 1 + (node.text.size() + node.key.size()) / kBytesPerNode;
    if (spent_ > limits::kNodes) {
      tooManyValues(node.at);
    }
  }

  void spendOnChildren(const Node& node) {
    for (const Node& child : node.children) {
      spend(child);
      spendOnChildren(child);
    }
  }

  void relocate(Node& node, SourcePosition position, std::size_t depth) {
    if (depth > limits::kNesting) {
      nestedTooDeeply(position);
    }
    node.at = node.keyAt = position;
    for (Node& child : node.children) {
      spend(child);
      relocate(child, position, depth + 1);
    }
  }

  void open(Node node, const YAML::Mark& mark, YAML::anchor_t anchor,
            YAML::EmitterStyle::value style) {
    node.at = locate_(mark);
    if (open_.size() >= limits::kNesting) {
      nestedTooDeeply(node.at);
    }
    open_.push_back({std::move(node), anchor, style == YAML::EmitterStyle::Flow});
  }

  void close() {
    OpenCollection finished = std::move(open_.back());
    open_.pop_back();
    if (finished.keys.contains(kMergeKey)) {
      merge(finished);
    }
    add(std::move(finished.node), finished.anchor);
  }

  /// Puts the entries of the maps that "<<" names in its place. A map's own win, and then the
  /// first.
  static void merge(OpenCollection& map) {
    std::vector<Node>& entries = map.node.children;
    auto place = std::ranges::find(entries, kMergeKey, &Node::key);
    Node named = std::move(*place);
    place = entries.erase(place);
    std::vector<Node> added;
    for (Node& source :
         named.shape == Node::Shape::List ? std::span(named.children) : std::span(&named, 1)) {
      if (source.shape != Node::Shape::Map) {
        throw ScenarioError(source.at, "'<<' takes a map or a list of maps, as in '<<: *defaults'");
      }
      for (Node& entry : source.children) {
        if (map.keys.insert(entry.key).second) {
          added.push_back(std::move(entry));
        }
      }
    }
    entries.insert(place, std::move_iterator(added.begin()), std::move_iterator(added.end()));
  }

  void add(Node node, YAML::anchor_t anchor) {
    spend(node);
    if (anchor != YAML::NullAnchor) {
      spendOnChildren(node);
      anchors_[anchor] = node;
    }
    node.keyAt = node.at;
    if (open_.empty()) {
      root_ = std::move(node);
      return;
    }
    OpenCollection& parent = open_.back();
    if (parent.node.shape == Node::Shape::List) {
      parent.node.children.push_back(std::move(node));
    } else if (parent.key) {
      node.key = std::move(parent.key->text);
      node.keyAt = parent.key->at;
      if (node.empty()) {  // yaml-cpp places a missing value at whatever follows it.
        node.at = node.keyAt;
      }
      parent.key.reset();
      parent.node.children.push_back(std::move(node));
    } else if (node.text.empty()) {
      throw ScenarioError(node.at, "expected a name here");
    } else if (!parent.keys.insert(node.text).second) {
      throw ScenarioError(node.at, "'{}' is given twice", node.text);
    } else {
      parent.key = std::move(node);
    }
  }

  Locator locate_;
  Node root_;
  std::vector<OpenCollection> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::vector<std::size_t> quotedScalars_;
  std::size_t spent_ = 0;
};

YamlDocument parse(const std::string& text, TreeBuilder& builder) {
  checkPunctuation(text);
  std::istringstream input(text);
  YamlDocument document;
  try {
    YAML::Parser parser(input);
    parser.HandleNextDocument(builder);
    document.root = builder.takeRoot();
    if (parser.HandleNextDocument(builder)) {
      if (const Node second = builder.takeRoot(); !second.empty()) {
        throw ScenarioError(second.at,
                            "a second YAML document starts here; a file holds one scenario");
      }
    }
  } catch (const YAML::Exception& error) {
    throw explainSyntaxError(text, Locator(text)(error.mark), error.msg);
  }
  return document;
}

}  // namespace

YamlDocument readYaml(const std::string& original) {
  const std::string text = withSurrogatesJoined(original);
  TreeBuilder builder(text);
  YamlDocument document = parse(text, builder);
  attachComments(text, builder.quotedScalars(), document);
  return document;
}

std::string eraseComments(const std::string& original) {
  const std::string text = withSurrogatesJoined(original);
  TreeBuilder builder(text);
  parse(text, builder);
  return textBetweenComments(text, builder.quotedScalars());
}

}  // namespace streamscope
