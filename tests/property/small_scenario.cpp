#include "tests/property/small_scenario.h"

#include <set>

#include <fmt/format.h>

namespace streamscope::test {
namespace {

class Chooser {
 public:
  explicit Chooser(const std::vector<unsigned>& choices) : choices_(choices) {}

  std::string scenario() {
    const bool perThread = below(6) == 5;
    const bool blocking = below(12) == 11;
    return fmt::format(R"(settings: {{default_stream: {}, launch_blocking: {}}}
streams: {{A: {{}}, B: {{}}, N: {{non_blocking: true}}}}
buffers: {{d: {{memory: device, size: 24}}, h: {{memory: pinned, size: 24}}, p: {{memory: pageable, size: 24}}}}
steps: {}
)",
                       perThread ? "per_thread" : "legacy", blocking, steps(2 + below(6), 0));
  }

 private:
  unsigned below(std::size_t count) {
    return next_ < choices_.size() ? static_cast<unsigned>(choices_[next_++] % count) : 0;
  }
  std::string oneOf(const std::vector<std::string>& words) { return words[below(words.size())]; }
  std::string stream() { return oneOf({"A", "N", "default", "B", "legacy"}); }
  bool once(const std::string& what) { return used_.insert(what).second; }

  /// Always of six bytes.
  std::string region(const std::string& buffer) {
    const unsigned offset = below(8);
    return fmt::format(
        "{{buffer: {}, offset: {}, {}}}", buffer, offset,
        below(2) == 0 ? "size: 6" : fmt::format("width: 2, rows: 3, pitch: {}", 2 + below(6)));
  }
  std::string access(const std::vector<std::string>& buffers) {
    const std::string kind = oneOf({"writes", "reads"});
    return fmt::format("{}: [{}]", kind, region(oneOf(buffers)));
  }
  /// Each flag has one signaller, since the checker does not try every order of several.
  std::string signalled() {
    const std::string flag = oneOf({"f", "g"});
    return once(flag) ? flag : "unheard";
  }

  std::string steps(unsigned count, int depth) {
    std::vector<std::string> all;
    while (count-- > 0 && made_++ < kMostSteps) {
      all.push_back(step(depth));
    }
    return fmt::format("[{}]", fmt::join(all, ", "));
  }

  std::string kernel() {
    std::string fields = "duration: 20us, stream: " + stream();
    fields += ", " + access({"d", "d", "h"});
    const unsigned extra = below(12);
    fields += extra == 8 || extra == 9 ? ", awaits: " + oneOf({"f", "g"}) : "";
    fields += extra == 9 || extra == 10 ? ", signals: " + signalled() : "";
    return fmt::format("kernel: {{{}, cold: {}}}", fields, extra == 11 || below(20) == 19);
  }

  std::string copy() {
    const std::string host = region(oneOf({"h", "p"}));
    const std::string device = region("d");
    const bool up = below(2) == 0;
    return fmt::format("copy: {{from: {}, to: {}, {}}}", up ? host : device, up ? device : host,
                       below(3) == 2 ? "sync: true" : "stream: " + stream());
  }

  std::string lifetime() {
    const std::string kind = oneOf({"free", "alloc"});
    return once(kind) ? fmt::format("{}: {{buffer: d{}}}", kind,
                                    below(2) == 0 ? "" : ", stream: " + stream())
                      : "sync";
  }

  std::string eventStep(std::string_view kind) {
    const std::string event = oneOf({"x", "x", "y"});
    return fmt::format("{}: {{event: {}, stream: {}}}", kind, event, stream());
  }

  std::string group(int depth) {
    if (below(3) == 0) {
      return fmt::format("timer: {{steps: {}}}", steps(1 + below(2), depth + 1));
    }
    const std::string first = steps(1 + below(3), depth + 1);
    return fmt::format("threads: {{each: [{}, {}]}}", first, steps(1 + below(3), depth + 1));
  }

  std::string step(int depth) {
    switch (below(depth == 0 ? 19 : 16)) {
      case 4:
      case 5:
        return copy();
      case 6:
        return fmt::format("host: {{duration: 5us, {}}}", access({"h", "p"}));
      case 7: {
        const std::string touched = access({"h", "p"});
        return fmt::format("callback: {{{}, stream: {}}}", touched, stream());
      }
      case 8:
      case 9:
        return eventStep("record");
      case 10:
        return eventStep("wait");
      case 11:
        return fmt::format("sync: {{{}}}", below(2) == 0 ? "stream: " + stream()
                                                         : oneOf({"device: all", "event: x"}));
      case 12:
      case 13: {
        const std::string flag = signalled();
        return fmt::format("signal: {{flag: {}{}}}", flag,
                           below(2) == 0 ? "" : ", stream: " + stream());
      }
      case 14:
        return fmt::format("await: {{flag: {}}}", oneOf({"f", "g"}));
      case 15:
        return lifetime();
      case 16:
      case 17:
      case 18:
        return group(depth);
      default:
        return kernel();
    }
  }

  static constexpr int kMostSteps = 9;

  const std::vector<unsigned>& choices_;
  std::size_t next_ = 0;
  int made_ = 0;
  std::set<std::string> used_;
};

}  // namespace

std::string smallScenario(const std::vector<unsigned>& choices) {
  return Chooser(choices).scenario();
}

}  // namespace streamscope::test
