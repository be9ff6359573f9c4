#pragma once

#include <string>
#include <utility>

#include "core/1_base/frames.h"
#include "core/1_base/json.h"
#include "core/1_base/overloaded.h"
#include "core/3_trace/trace.h"

// A trace's rows as JSON objects: names and enumerators as text, references as row numbers, and
// members at their defaults left out, except for `kind`. Private to core.
namespace streamscope {

template <class Row>
Json rowToJson(const Row& row, const StringPool& strings) {
  const Overloaded toJson{[&](StringId id) { return Json(strings[id]); },
                          []<class T>(Index<T> id) { return Json(id.value()); },
                          [](NamedEnum auto value) { return Json(nameOf(value)); },
                          [](std::integral auto number) { return Json(number); }};
  Json object = Json::object();
  forEachField(row, [&]<class T>(std::string_view name, const T& value) {
    if (value != T{} || name == "kind") {
      object[std::string(name)] = toJson(value);
    }
  });
  return object;
}

template <std::integral T>
T wholeFromJson(const Json& json) {
  const bool fits = json.is_number_unsigned()
                        ? std::in_range<T>(json.get<std::uint64_t>())
                        : json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>());
  if (!fits) {
    throw FormatError("{:.40} is not a whole number in range", serialised(json));
  }
  return json.get<T>();
}

template <NamedEnum Enum>
Enum enumFromJson(const Json& json) {
  if (const auto value = enumFromName<Enum>(json.get<std::string>())) {
    return *value;
  }
  throw FormatError("{:.40} is not a known kind", serialised(json));
}

template <class Row>
Row rowFromJson(const Json& object, StringPool& strings) {
  const Overloaded read{
      [&](const Json& json, StringId& id) { id = strings.intern(json.get<std::string>()); },
      []<class T>(const Json& json, Index<T>& id) {
        id = Index<T>(wholeFromJson<std::uint32_t>(json));
      },
      []<NamedEnum Enum>(const Json& json, Enum& value) { value = enumFromJson<Enum>(json); },
      []<std::integral T>(const Json& json, T& number) { number = wholeFromJson<T>(json); }};
  Row row;
  forEachField(row, [&](std::string_view name, auto& value) {
    if (const auto member = object.find(name); member != object.end()) {
      read(*member, value);
    }
  });
  return row;
}

}  // namespace streamscope
