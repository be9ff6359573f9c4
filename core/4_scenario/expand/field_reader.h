#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/4_scenario/document/schema.h"
#include "core/4_scenario/expand/scope.h"

namespace streamscope {

/// Evaluates the fields of one step, stream or region, with the schema's defaults and bounds.
/// Every failure is a `ScenarioError` at the field concerned.
///
/// It remembers where each field is, and the values that depend on no name, so a loop should keep
/// its steps' readers from round to round.
class FieldReader {
 public:
  FieldReader(const Node& fields, const FormSpec& form, Scope& scope);

  [[nodiscard]] bool has(std::string_view name) const {
    const Slot* slot = find(name);
    return slot != nullptr && slot->isGiven;
  }
  [[nodiscard]] bool hasFallback(std::string_view name) const {
    const Slot* slot = find(name);
    return slot != nullptr && !slot->spec->fallback.empty();
  }
  /// The field as written; an empty node if it is absent and not required.
  [[nodiscard]] const Node& node(std::string_view name) const { return *slotOf(name).node; }

  /// Valid until the field is evaluated again.
  [[nodiscard]] const Value& value(std::string_view name) const { return evaluated(slotOf(name)); }
  [[nodiscard]] std::string text(std::string_view name) const { return value(name).asText(); }
  [[nodiscard]] bool truth(std::string_view name) const;
  /// A whole number, nanoseconds or bytes, as the schema says.
  [[nodiscard]] std::int64_t number(std::string_view name) const;
  /// One of the schema's choices, in the schema's spelling.
  [[nodiscard]] std::string_view choice(std::string_view name) const;

  [[noreturn]] void fail(std::string_view name, std::string_view cause) const;

 private:
  struct Slot {
    std::uint32_t key;
    bool isGiven;
    bool isMissing;  ///< Although it is required.
    bool isConstant;
    const FieldSpec* spec;
    const Node* node;
    mutable std::optional<Value> value;
  };

  static constexpr std::size_t kBuckets = 61;

  /// Tells apart the fields of any one form, at less cost than comparing their names.
  static constexpr std::uint32_t keyOf(std::string_view name) {
    return static_cast<std::uint32_t>(name.size() << 24U) | name.front() << 16U |
           name[name.size() / 2] << 8U | name.back();
  }
  static constexpr std::size_t bucketOf(std::uint32_t key) { return key % kBuckets; }
  [[nodiscard, gnu::always_inline]] const Slot* find(std::string_view name) const {
    const std::uint32_t key = keyOf(name);
    for (std::size_t at = bucketOf(key); buckets_[at] != 0; at = (at + 1) % kBuckets) {
      if (const Slot& slot = slots_[buckets_[at] - 1]; slot.key == key) {
        return &slot;
      }
    }
    return nullptr;
  }
  /// Throws if the field is required and absent.
  [[nodiscard]] const Slot& slotOf(std::string_view name) const {
    const Slot* slot = find(name);
    if (slot == nullptr || slot->isMissing) {
      refuse(name);
    }
    return *slot;
  }
  [[noreturn]] void refuse(std::string_view name) const;
  [[nodiscard]] const Value& evaluated(const Slot& slot) const;

  const Node& fields_;
  const FormSpec& form_;
  Scope& scope_;
  std::vector<Slot> slots_;
  std::array<std::uint8_t, kBuckets> buckets_{};  ///< A hash table of the slots, counted from 1.
};

}  // namespace streamscope
