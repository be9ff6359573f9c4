#include "cupti/guest/stacks/python.h"

#include <algorithm>
#include <array>
#include <cstring>

#include <dlfcn.h>
#include <utf8/unchecked.h>

#include "cupti/guest/stacks/python_lines.h"

namespace streamscope::recorder {

/// The offsets of members in the structs of one version, on 64-bit machines.
struct Python::Layout {
  std::string_view version;
  struct {
    std::size_t frame;
    /// If set, `frame` leads to a `_PyCFrame`, which has the frame at this offset.
    std::optional<std::size_t> inCFrame;
  } thread;
  struct {
    std::size_t caller;
    std::size_t code;
    std::size_t instruction;
    std::optional<std::size_t> owner;
  } frame;
  struct {
    std::size_t firstLine;
    std::size_t file;
    std::size_t name;
    std::size_t lineTable;
    /// If not set, frames count their instruction instead of pointing to it.
    std::optional<std::size_t> instructions;
  } code;
  struct {
    std::size_t ascii;
    std::size_t other;
  } characters;
};

namespace {

constexpr std::size_t kTypeOffset = 8;
constexpr std::size_t kLengthOffset = 16;
constexpr std::size_t kBytesOffset = 32;
constexpr std::size_t kMostPythonFrames = 512;
constexpr std::size_t kLongestObject = std::size_t{1} << 20;

/// The first bytes of a struct that cannot go away while it is read.
class InPlace {
 public:
  InPlace(Address address, std::size_t /*bytes*/) : address_(address) {}

  template <class T = Address>
  [[nodiscard]] T at(std::size_t offset) const {
    T value{};
    std::memcpy(&value, pointerTo(address_ + offset), sizeof value);
    return value;
  }

 private:
  Address address_;
};

/// The same of one that can. They are zeros if they cannot be read.
class Copied {
 public:
  Copied(Address address, std::size_t bytes) {
    if (!guardedRead(address, bytes_.data(), bytes)) {
      bytes_ = {};
    }
  }

  template <class T = Address>
  [[nodiscard]] T at(std::size_t offset) const {
    return InPlace(reinterpret_cast<Address>(bytes_.data()), bytes_.size()).at<T>(offset);
  }

 private:
  std::array<char, 144> bytes_{};
};

/// The bytes up to the end of the pointer at `offset`.
constexpr std::size_t through(std::size_t offset) {
  return offset + sizeof(Address);
}

std::string bytesAt(Address address, std::size_t count) {
  std::string bytes(count < kLongestObject ? count : 0, '\0');
  return guardedRead(address, bytes.data(), bytes.size()) ? bytes : "";
}

template <class Function>
Function* pythonFunction(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_DEFAULT, name));
}

}  // namespace

const Python::Layout* Python::layoutOf(std::string_view version) {
  static constexpr auto kLayouts = std::to_array<Layout>({
      {"3.10.", {24, {}}, {24, 32, 96, {}}, {40, 104, 112, 120, {}}, {48, 72}},
      {"3.11.", {56, 8}, {48, 32, 56, 69}, {72, 112, 120, 136, 184}, {48, 72}},
      {"3.12.", {56, 0}, {8, 0, 56, 70}, {68, 112, 120, 136, 192}, {40, 56}},
      {"3.13.", {72, {}}, {8, 0, 56, 70}, {68, 112, 120, 136, 200}, {40, 56}},
      {"3.14.", {72, {}}, {8, 0, 56, 74}, {68, 112, 120, 136, 208}, {40, 56}},
  });
  const auto* const found = std::ranges::find_if(
      kLayouts, [&](const Layout& layout) { return version.starts_with(layout.version); });
  const bool hasOtherStructs = version.find("free-threading") != std::string_view::npos;
  return found == kLayouts.end() || hasOtherStructs ? nullptr : found;
}

Python::Python(const Layout& layout)
    : layout_(layout),
      isRunning_(pythonFunction<int()>("Py_IsInitialized")),
      stateOfThread_(pythonFunction<void*()>("PyGILState_GetThisThreadState")),
      codeType_(reinterpret_cast<Address>(::dlsym(RTLD_DEFAULT, "PyCode_Type"))) {}

const Python* Python::ofThisProcess() {
  static const Python* const kPython = []() -> const Python* {
    auto* const version = pythonFunction<const char*()>("Py_GetVersion");
    auto* const isRunning = pythonFunction<int()>("Py_IsInitialized");
    const bool hasOne = version != nullptr && isRunning != nullptr && isRunning() != 0;
    const Layout* const layout = hasOne ? layoutOf(version()) : nullptr;
    return layout == nullptr ? nullptr : new Python(*layout);
  }();
  return kPython;
}

Address Python::stateOfThisThread() const {
  // As it exits, Python frees the states of threads that are still running.
  return isRunning_() != 0 ? reinterpret_cast<Address>(stateOfThread_()) : 0;
}

template <class Memory>
bool Python::walk(Address state, std::vector<CodePoint>& points) const {
  constexpr std::uint8_t kOwnedByInterpreter = 3;
  constexpr Address kTagBits = 3;
  const auto& [version, inThread, inFrame, inCode, characters] = layout_;
  const auto pointerAt = [](Address address) { return Memory(address, through(0)).at(0); };

  points.clear();
  Address address = pointerAt(state + inThread.frame);
  if (address != 0 && inThread.inCFrame) {
    address = pointerAt(address + *inThread.inCFrame);
  }
  for (std::size_t depth = 0; address != 0 && depth < kMostPythonFrames; ++depth) {
    const Memory frame(address, inFrame.owner ? *inFrame.owner + 1 : through(inFrame.instruction));
    address = frame.at(inFrame.caller);
    if (inFrame.owner && frame.template at<std::uint8_t>(*inFrame.owner) >= kOwnedByInterpreter) {
      continue;
    }
    const Address object = frame.at(inFrame.code) & ~kTagBits;
    const Memory code(object, through(inCode.lineTable));
    if (code.at(kTypeOffset) != codeType_) {
      points.clear();
      return false;
    }
    // A notebook frees code and compiles more, which often gets the same addresses.
    const Memory table(code.at(inCode.lineTable), through(kBytesOffset + 8));
    std::uint64_t stamp = code.template at<std::uint32_t>(inCode.firstLine);
    for (const std::uint64_t part :
         {code.at(inCode.file), code.at(inCode.name), table.at(kLengthOffset),
          table.at(kBytesOffset), table.at(kBytesOffset + 8)}) {
      stamp = stamp * 1'000'003 + part;
    }
    points.push_back(
        {object,
         inCode.instructions
             ? frame.at(inFrame.instruction) - object - *inCode.instructions
             : std::uint64_t{2} * frame.template at<std::uint32_t>(inFrame.instruction),
         stamp});
  }
  return true;
}

void Python::walkOwn(Address state, std::vector<CodePoint>& points) const {
  if (isLayoutProven_.load(std::memory_order_relaxed)) {
    walk<InPlace>(state, points);
  } else if (walk<Copied>(state, points) && !points.empty()) {
    isLayoutProven_ = true;
  }
}

void Python::walkOther(Address state, std::vector<CodePoint>& points) const {
  std::vector<CodePoint> again;
  walk<Copied>(state, points);
  walk<Copied>(state, again);
  auto [changed, now] = std::mismatch(points.rbegin(), points.rend(), again.rbegin(), again.rend());
  if (changed != points.rend() && now != again.rend() && changed->code == now->code) {
    ++changed;  // That function has only moved on.
  }
  points.erase(points.begin(), changed.base());
}

std::string Python::textAt(Address string) const {
  constexpr std::size_t kStateOffset = 32;
  const Copied header(string, through(kStateOffset));
  const auto state = header.at<std::uint8_t>(kStateOffset);
  const std::size_t width = state >> 2U & 7U;
  const bool isCompact = (state >> 5U & 1U) != 0;
  const bool isAscii = (state >> 6U & 1U) != 0;
  if (!isCompact || width > sizeof(std::uint32_t)) {
    return {};
  }
  const std::string units =
      bytesAt(string + (isAscii ? layout_.characters.ascii : layout_.characters.other),
              header.at(kLengthOffset) * width);
  std::string text;
  for (std::size_t at = 0; at + width <= units.size() && width != 0; at += width) {
    std::uint32_t character = 0;
    std::memcpy(&character, &units[at], width);
    utf8::unchecked::append(character, std::back_inserter(text));
  }
  return text;
}

std::optional<Python::Source> Python::sourceOf(const CodePoint& point) const {
  const Copied code(point.code, through(layout_.code.lineTable));
  const Address object = code.at(layout_.code.lineTable);
  const std::string table =
      bytesAt(object + kBytesOffset, Copied(object, through(kLengthOffset)).at(kLengthOffset));
  const std::optional<std::int64_t> lines = layout_.code.instructions
                                                ? linesInLocationTable(table, point.position)
                                                : linesInLineTable(table, point.position);
  if (!lines) {
    return std::nullopt;
  }
  return Source{textAt(code.at(layout_.code.name)), textAt(code.at(layout_.code.file)),
                static_cast<std::uint32_t>(code.at<std::int32_t>(layout_.code.firstLine) + *lines)};
}

}  // namespace streamscope::recorder
